//! The settings as the panel sees them. They are read off the flags, so a new setting has its row, its
//! help and its checks with no more code. Only a slider's range or a list of names is added here.

use crate::{
    environment::ROOMS,
    scene::{GEMS, METALS},
    settings::{Cut, MAX_BOUNCES, Settings},
};
use anyhow::{Result, anyhow};
use clap::{Arg, Args, Command, FromArgMatches};
use serde_json::Value;

pub struct Field {
    /// Its group and its key in a preset. The key is also its flag.
    pub group: String,
    pub key: String,
    pub heading: String,
    pub help: String,
    pub default: Value,
    pub control: Control,
}

#[derive(Debug)]
pub enum Control {
    Switch,
    /// Each name, and what to say of it.
    Choice(Vec<(String, String)>),
    Slider {
        low: f64,
        high: f64,
        decimals: usize,
    },
    Colour,
    List,
    Text,
}

/// The useful span of each number, and its decimals. A value past the span can still be typed.
const SLIDERS: &[(&str, f64, f64, usize)] = &[
    ("bounces", 0.0, MAX_BOUNCES as f64, 0),
    ("critical-angle", 0.0, 45.0, 1),
    ("ior", 1.0, 3.0, 3),
    ("dispersion", 0.0, 0.3, 3),
    ("env-rotation", -180.0, 180.0, 0),
    ("env-gain", 0.0, 4.0, 2),
    ("temperature", 1800.0, 12_000.0, 0),
    ("margin", 0.0, 0.45, 2),
    ("fov", 2.0, 70.0, 1),
    ("samples", 1.0, 256.0, 0),
    ("exposure", -4.0, 4.0, 2),
    ("bloom", 0.0, 2.0, 2),
    ("glints", 0.0, 3.0, 2),
    ("shadow", 0.0, 1.0, 2),
];

fn names(key: &str) -> Vec<(String, String)> {
    let bare = |name: &str| (name.into(), String::new());
    match key {
        "gem" => GEMS
            .iter()
            .map(|gem| (gem.name.into(), format!("n = {}, dispersion {}", gem.ior, gem.dispersion)))
            .collect(),
        "metal" => METALS.iter().map(|metal| bare(metal.name)).collect(),
        "env" | "metal-env" => ROOMS.iter().map(|room| (room.name.into(), room.about.into())).collect(),
        "background" => ["env", "transparent", "#ffffff", "#000000"].map(bare).into(),
        _ => Vec::new(),
    }
}

fn flags() -> Command {
    Settings::augment_args_for_update(Command::new("panel").no_binary_name(true))
}

/// One for each setting, in the order of the flags.
pub fn all() -> Vec<Field> {
    let defaults = values(&Settings::default());
    let field = |flag: &Arg| {
        let key = flag.get_long()?;
        let (group, default) = defaults.as_object()?.iter().find_map(|(name, group)| Some((name, group.get(key)?)))?;
        let heading = flag.get_help_heading().unwrap_or_default();
        Some(Field {
            group: group.clone(),
            key: key.into(),
            heading: heading.split_once(" (").map_or(heading, |(short, _)| short).into(),
            help: flag.get_help().map(ToString::to_string).unwrap_or_default(),
            default: default.clone(),
            control: control(flag, key, default),
        })
    };
    flags().get_arguments().filter_map(field).collect()
}

fn control(flag: &Arg, key: &str, default: &Value) -> Control {
    let listed = flag.get_possible_values().into_iter().filter(|value| !value.is_hide_set());
    let listed =
        listed.map(|value| (value.get_name().into(), value.get_help().map(ToString::to_string).unwrap_or_default()));
    let choices: Vec<_> = listed.chain(names(key)).collect();
    let proportions = Cut::default().proportions().map(|(key, _, range)| (key, *range.start(), *range.end(), 2));
    match (default, SLIDERS.iter().chain(&proportions).find(|slider| slider.0 == key)) {
        (Value::Bool(_), _) => Control::Switch,
        (_, Some(&(_, low, high, decimals))) => Control::Slider { low, high, decimals },
        _ if !choices.is_empty() => Control::Choice(choices),
        _ if flag.get_value_names().is_some_and(|names| names == ["#RRGGBB"]) => Control::Colour,
        (Value::Array(_), _) => Control::List,
        _ => Control::Text,
    }
}

pub fn values(settings: &Settings) -> Value {
    serde_json::to_value(settings).unwrap_or_default()
}

/// As it would be typed after its flag.
pub fn text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Number(number) => (number.as_f64().unwrap_or_default() as f32).to_string(),
        Value::Array(items) => items.iter().map(text).collect::<Vec<_>>().join(","),
        other => other.to_string(),
    }
}

/// A new value: as typed after the flag, or as held in a preset.
pub enum Edit {
    Typed(String),
    Value(Value),
}

impl Field {
    pub fn label(&self) -> String {
        match self.key.as_str() {
            "env" => "Room".into(),
            "metal-env" => "Metal's room".into(),
            "env-rotation" => "Rotation".into(),
            "env-gain" => "Gain".into(),
            "ior" => "Index".into(),
            "fov" => "Field of view".into(),
            "path" => "Shader".into(),
            key => key[..1].to_uppercase() + &key[1..].replace('-', " "),
        }
    }

    /// The settings with this one changed, if they then pass their checks.
    pub fn edited(&self, settings: &Settings, edit: Edit) -> Result<Settings> {
        let mut edited = settings.clone();
        match edit {
            Edit::Typed(text) => {
                let parsed = flags().try_get_matches_from([format!("--{}={text}", self.key)]);
                let first_line = |fault: clap::Error| {
                    anyhow!("{}", fault.to_string().trim_start_matches("error: ").lines().next().unwrap_or_default())
                };
                parsed.and_then(|matches| edited.update_from_arg_matches(&matches)).map_err(first_line)?;
            }
            Edit::Value(value) => {
                let mut all = values(settings);
                all[&self.group][&self.key] = value;
                edited = serde_json::from_value(all)?;
            }
        }
        if matches!(self.key.as_str(), "view" | "margin") {
            edited.camera.forget_place();
        }
        edited.check()?;
        Ok(edited)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_setting_has_a_row_with_help() {
        let (fields, defaults) = (all(), values(&Settings::default()));
        for (group, keys) in defaults.as_object().unwrap() {
            for key in keys.as_object().unwrap().keys() {
                let rows =
                    fields.iter().filter(|field| (&field.group, &field.key) == (group, key) && !field.help.is_empty());
                assert_eq!(rows.count(), 1, "{group}.{key}");
            }
        }
        assert!(fields.len() > 20);
    }

    #[test]
    fn every_choice_and_both_ends_of_every_slider_are_taken_and_change_that_setting_alone() {
        let mut tried = 0;
        for field in all() {
            let texts = match &field.control {
                Control::Choice(choices) => choices.iter().map(|choice| choice.0.clone()).collect(),
                Control::Slider { low, high, .. } => vec![low.to_string(), high.to_string()],
                _ => Vec::new(),
            };
            for typed in texts {
                let edited = field.edited(&Settings::default(), Edit::Typed(typed.clone())).unwrap();
                assert_eq!(text(&values(&edited)[&field.group][&field.key]).to_lowercase(), typed.to_lowercase());
                assert_eq!(field.edited(&edited, Edit::Value(field.default.clone())).unwrap(), Settings::default());
                tried += 1;
            }
        }
        assert!(tried > 50 && SLIDERS.iter().all(|slider| all().iter().any(|field| field.key == slider.0)));
    }

    #[test]
    fn a_bad_value_is_refused_with_its_cause() {
        let size = all().into_iter().find(|field| field.key == "size").unwrap();
        let refusal =
            |typed: &str| size.edited(&Settings::default(), Edit::Typed(typed.into())).unwrap_err().to_string();
        assert!(refusal("big").contains("1920x1080") && refusal("0x5").contains("out of range"));
    }
}
