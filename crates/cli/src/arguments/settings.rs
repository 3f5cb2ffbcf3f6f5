//! A flag for each setting. Only what was typed overrides a preset, so clap is told no defaults.

use super::names::listed;
use crate::usage::before_work;
use anyhow::Result;
use clap::{Arg, ArgAction, ArgMatches, Command};
use gemcube_operations::{
    Overrides,
    options::{Item, Kind, Quality, Section, Setting},
};
use serde_json::Value;

/// How a command offers a setting.
#[derive(Clone, Copy, PartialEq)]
pub enum Offer {
    /// The command has the flag, and its help lists the flag.
    Listed,
    /// The flag takes several values with commas, and the command does its job for each.
    EachOfSeveral,
    /// The command has the flag, but help leaves it out, since the setting seldom matters.
    Unlisted,
    /// The command has no such flag.
    Absent,
}

impl Offer {
    pub fn listed_if(matters: bool) -> Self {
        if matters { Self::Listed } else { Self::Unlisted }
    }
}

pub fn add_flags(command: Command, offer: fn(&Setting) -> Offer) -> Command {
    let offered =
        || Setting::all().iter().map(|setting| (setting, offer(setting))).filter(|(_, offer)| *offer != Offer::Absent);
    let preset = Arg::new("preset").long("preset").value_name("FILE|NAME");
    let preset = preset.help("Starts from a saved or built-in look, which flags override");
    let quality = offered().find(|(setting, _)| setting.key == "samples").map(|(_, offer)| {
        let levels = if let Kind::OneOf(levels) = Quality::kind() { levels } else { Vec::new() };
        let flag = Arg::new("quality").long("quality").value_name("LEVEL").value_parser(listed(levels)).hide(offer == Offer::Unlisted);
        flag.help("One of draft, standard, high and final. It sets samples, bounces, fire, occlusion and surroundings, and their own flags override it")
    });
    command.next_help_heading(None).arg(preset).args(quality).args(offered().map(flag))
}

fn flag((setting, offer): (&Setting, Offer)) -> Arg {
    let default = match &setting.default {
        Value::String(text) => format!(" [default: {text}]"),
        Value::Number(number) => format!(" [default: {}]", number.as_f64().unwrap_or_default()),
        _ => String::new(),
    };
    let heading = match setting.section {
        Section::Parts => "Parts (centre, sides, head, band, or a name or number that `inspect --parts` lists)".into(),
        section => section.to_string(),
    };
    let (key, is_several) = (&setting.key, offer == Offer::EachOfSeveral);
    let flag = Arg::new(key)
        .long(key)
        .visible_aliases(setting.alias)
        .help(format!("{}{default}", setting.help))
        .help_heading(heading)
        .hide(setting.is_hidden || offer == Offer::Unlisted)
        .value_name(setting.placeholder.map_or_else(|| key.to_uppercase().replace('-', "_"), String::from))
        .value_delimiter((setting.has_commas || is_several).then_some(','))
        .allow_negative_numbers(true)
        .allow_hyphen_values(setting.placeholder == Some("X,Y,Z"))
        .action(if setting.is_list || is_several { ArgAction::Append } else { ArgAction::Set });
    match &setting.kind {
        Kind::OneOf(names) => flag.value_parser(listed(names.clone())),
        Kind::Switch => flag.value_name("BOOL").num_args(0..=1).require_equals(true).default_missing_value("true"),
        Kind::Colour | Kind::Text => flag,
    }
}

/// The words that were typed after a flag. The list is empty if the command has no such flag.
pub fn words<'a>(matches: &'a ArgMatches, key: &str) -> Vec<&'a str> {
    matches.try_get_many::<String>(key).into_iter().flatten().flatten().map(String::as_str).collect()
}

/// The settings that were typed as flags. For an `EachOfSeveral` flag, only the first value is taken.
pub fn overrides(matches: &ArgMatches) -> Result<Overrides> {
    let settings = Setting::all().iter().map(|setting| (setting.key.as_str(), setting.is_list));
    let mut chosen = Overrides::default();
    for (key, is_list) in settings.chain([("preset", false), ("quality", false)]) {
        let words = words(matches, key);
        if let Some(&first) = words.first() {
            chosen = chosen.with(key, if is_list { Value::from(words) } else { first.into() }).map_err(before_work)?;
        }
    }
    Ok(chosen)
}
