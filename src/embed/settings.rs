use super::{Error, public};
use crate::settings;
use anyhow::Context;

/// How a scene is drawn: all that the flags of `gemcube render` can set.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings(pub(super) settings::Settings);

impl Settings {
    /// The look that `--preset` calls by this name: a preset file, or else a built-in one.
    pub fn preset(name: &str) -> Result<Self, Error> {
        public(|| settings::Preset::named(name).map(|preset| Self(preset.for_input(None).0)))
    }

    /// Changes the setting of one flag, named without its dashes. The value is what a preset file
    /// holds: a number, a `bool`, a string as on the command line, or a list for a flag that repeats.
    ///
    /// ```
    /// let settings = gemcube::Settings::default().with("gem", "ruby")?.with("bounces", 12)?;
    /// assert!(settings.with("bounces", 1000).is_err());
    /// # Ok::<(), gemcube::Error>(())
    /// ```
    pub fn with(self, flag: &str, value: impl serde::Serialize) -> Result<Self, Error> {
        public(|| {
            let mut saved = serde_json::to_value(self.0)?;
            let mut groups = saved.as_object_mut().into_iter().flat_map(|groups| groups.values_mut());
            let place = groups.find_map(|group| group.get_mut(flag));
            *place.with_context(|| format!("there is no setting called `{flag}`"))? = serde_json::to_value(value)?;
            let settings: settings::Settings =
                serde_json::from_value(saved).with_context(|| format!("cannot set `{flag}`"))?;
            settings.check()?;
            Ok(Self(settings))
        })
    }
}
