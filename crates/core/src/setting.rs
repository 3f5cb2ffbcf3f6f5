//! The description of each setting. Flags, the viewer's panel and Python's keywords are all made from these.

use crate::Settings;
use gemcube_model::{
    names,
    options::{Field, Kind, Section, Slider},
};
use serde_json::Value;
use std::sync::LazyLock;

/// The step of the work that reads a setting. Each is a field of [`Settings`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each is named after its field")]
pub enum Stage {
    Reading,
    Cut,
    Materials,
    Light,
    Tracing,
    Backdrop,
    Framing,
    Sampling,
    Developing,
    Sale,
}

/// The description of one setting.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Setting {
    /// The setting's flag without the dashes, which is also its name in a preset.
    pub key: String,
    /// Another spelling of the key.
    pub alias: Option<&'static str>,
    /// The setting's name for people, where the key will not do.
    pub label: Option<&'static str>,
    /// The help text, of one or two sentences.
    pub help: &'static str,
    /// The word that stands for the setting's value in help.
    pub placeholder: Option<&'static str>,
    /// The heading that the setting is listed under.
    pub section: Section,
    /// The step of the work that reads the setting.
    pub stage: Stage,
    /// The sort of control that suits the setting.
    pub kind: Kind,
    /// The useful range of a numeric setting, for a slider.
    pub slider: Option<Slider>,
    /// Lists the values worth offering, each as a name and a description. Other values may be valid too.
    pub suggestions: fn() -> Vec<(String, String)>,
    /// The default value, as a preset holds it.
    pub default: Value,
    /// Whether the setting holds a list of values.
    pub is_list: bool,
    /// Whether the setting's list is typed as one word, with commas.
    pub has_commas: bool,
    /// Whether the setting is left out of help, since only a preset should set it.
    pub is_hidden: bool,
}

impl Setting {
    /// Every setting, section by section, in the order in which they must be set.
    pub fn all() -> &'static [Self] {
        static ALL: LazyLock<Vec<Setting>> =
            LazyLock::new(|| Settings::default().staged_fields().into_iter().map(Setting::of).collect());
        &ALL
    }

    /// Finds a setting by its key, however the key is typed: `part-gem`, `part_gem` or `Part Gem`.
    pub fn named(key: &str) -> Option<&'static Self> {
        let key = names::canonical(key);
        Self::all().iter().find(|setting| setting.key == key || setting.alias == Some(&key))
    }

    fn of((stage, field): (Stage, Field)) -> Self {
        let Field { about, value, .. } = &field;
        Self {
            key: field.key.clone(),
            alias: about.alias,
            label: about.label,
            help: field.help(),
            placeholder: about.placeholder,
            section: about.section,
            stage,
            kind: value.kind(),
            slider: about.slider,
            suggestions: about.suggestions,
            default: value.to_json(),
            is_list: value.is_list(),
            has_commas: about.has_commas,
            is_hidden: about.is_hidden,
        }
    }
}
