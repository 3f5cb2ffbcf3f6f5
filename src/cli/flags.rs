//! Settings as flags, laid over a preset.

use super::{say, usage};
use crate::settings::{Mode, Preset, Quality, Settings, View};
use anyhow::Result;
use clap::{Arg, ArgMatches, Args, Command, FromArgMatches};
use serde_json::Value;
use std::path::Path;

const PRESET: &str = "preset";
const QUALITY: &str = "quality";

/// Keeps what was typed, since only that may override the preset.
pub struct SettingsFlags(ArgMatches);

impl SettingsFlags {
    /// What all inputs have in common.
    pub fn settings(&self) -> Result<Settings> {
        self.settings_or(None, |_| {})
    }

    pub fn settings_for(&self, input: &Path) -> Result<Settings> {
        self.settings_or(Some(input), |_| {})
    }

    /// Whether the setting with this field name was typed.
    pub fn has(&self, setting: &str) -> bool {
        self.0.contains_id(setting)
    }

    #[cfg(feature = "viewer")]
    pub fn has_saved_preset(&self) -> bool {
        self.0.get_one::<String>(PRESET).is_some_and(|name| Path::new(name).is_file())
    }

    /// `adjust` gives a command its own defaults, before the flags apply.
    pub fn settings_or(&self, input: Option<&Path>, adjust: impl FnOnce(&mut Settings)) -> Result<Settings> {
        let preset = self.0.get_one::<String>(PRESET).map(|name| Preset::named(name)).transpose()?;
        let (mut settings, note) = preset.map(|preset| preset.for_input(input)).unwrap_or_default();
        say::notes(&note);
        adjust(&mut settings);
        self.0.get_one::<Quality>(QUALITY).inspect(|quality| quality.apply(&mut settings));
        if self.has("view") {
            settings.camera.forget_place();
        }
        settings.update_from_arg_matches(&self.0)?;
        if self.has("mode") && !self.has("view") && settings.tracing.mode != Mode::Beauty {
            // A map is read face up.
            settings.camera.view = vec![View::Top];
        }
        settings.check().map_err(usage)?;
        Ok(settings)
    }
}

impl Args for SettingsFlags {
    fn augment_args(command: Command) -> Command {
        let preset = Arg::new(PRESET)
            .long(PRESET)
            .value_name("FILE|NAME")
            .help("Starts from a saved or built-in look, which flags override");
        let quality = Arg::new(QUALITY)
            .long(QUALITY)
            .value_name("LEVEL")
            .value_parser(clap::value_parser!(Quality))
            .help("Sets samples, bounces, fire and occlusion together; their own flags override it");
        let defaults = serde_json::to_value(Settings::default()).unwrap_or_default();
        let about = (command.get_about().cloned(), command.get_long_about().cloned());
        let command = Settings::augment_args_for_update(command.next_help_heading(None).arg(preset).arg(quality))
            .mut_args(|arg| with_default_in_help(arg, &defaults));
        about.1.into_iter().fold(about.0.into_iter().fold(command, Command::about), Command::long_about)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

/// Clap must not know the defaults, or they would override a preset.
fn with_default_in_help(arg: Arg, defaults: &Value) -> Arg {
    let groups = defaults.as_object().into_iter().flat_map(|groups| groups.values());
    let default = match arg.get_long().and_then(|flag| groups.filter_map(|group| group.get(flag)).next()) {
        Some(Value::String(text)) => text.clone(),
        Some(Value::Number(number)) => (number.as_f64().unwrap_or_default() as f32).to_string(),
        _ => return arg,
    };
    let help = format!("{} [default: {default}]", arg.get_help().map(ToString::to_string).unwrap_or_default());
    arg.help(help)
}

impl FromArgMatches for SettingsFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self(matches.clone()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        self.0 = matches.clone();
        Ok(())
    }
}
