//! What is said of each setting. Flags, the viewer's panel and Python's keywords are all made from this.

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
}

/// The description of one setting.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Setting {
    /// Its flag without the dashes, and its name in a preset.
    pub key: String,
    /// Another spelling of the key.
    pub alias: Option<&'static str>,
    /// Its name for people, where the key will not do.
    pub label: Option<&'static str>,
    /// One or two sentences.
    pub help: &'static str,
    /// What stands for its value in help.
    pub placeholder: Option<&'static str>,
    /// The heading that it is listed under.
    pub section: Section,
    /// The step that reads it.
    pub stage: Stage,
    /// The sort of control that suits it.
    pub kind: Kind,
    /// The useful span of a number.
    pub slider: Option<Slider>,
    /// Names worth offering, each with what to say of it. Other values may be valid too.
    pub suggestions: fn() -> Vec<(String, String)>,
    /// As a preset holds it.
    pub default: Value,
    /// Whether it holds several values.
    pub is_list: bool,
    /// Whether such a list is typed as one word, with commas.
    pub has_commas: bool,
    /// Whether only a preset should set it.
    pub is_hidden: bool,
}

impl Setting {
    /// Section by section, and in the order in which they must be set.
    pub fn all() -> &'static [Self] {
        static ALL: LazyLock<Vec<Setting>> =
            LazyLock::new(|| Settings::default().staged_fields().into_iter().map(Setting::of).collect());
        &ALL
    }

    /// By its key, however that is typed: `part-gem`, `part_gem` or `Part Gem`.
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
