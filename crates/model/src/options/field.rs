//! A setting as the front ends see it: its key, its help, its range and its value.

use super::item::{Item, Kind};
use crate::{require, wording};
use anyhow::Result;
use serde_json::Value as Json;
use std::{fmt::Display, ops::RangeInclusive};

/// Where a setting is listed: its heading among the flags and in the panel, and its group in a preset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display, strum::VariantArray)]
pub enum Section {
    Tracing,
    Stones,
    Cut,
    Grades,
    Parts,
    Light,
    Camera,
    Picture,
    Sale,
}

impl Section {
    /// The section's key in a preset.
    pub fn key(self) -> String {
        self.to_string().to_lowercase()
    }
}

/// The useful span of a number. A value past it can still be typed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slider {
    pub low: f64,
    pub high: f64,
    pub decimals: usize,
}

/// A setting's metadata, from which its flag and its control are made.
#[derive(Clone, Debug)]
pub struct About {
    pub section: Section,
    /// The value's placeholder in the help, such as `DEG`.
    pub placeholder: Option<&'static str>,
    /// The label in a panel, where the key would not read well.
    pub label: Option<&'static str>,
    pub alias: Option<&'static str>,
    pub range: RangeInclusive<f64>,
    pub slider: Option<Slider>,
    /// Names worth offering, each with its description. Other values may be valid too.
    pub suggestions: fn() -> Vec<(String, String)>,
    /// Whether the value is a list that is typed as one word, with commas.
    pub has_commas: bool,
    pub is_hidden: bool,
}

impl About {
    pub(super) fn new(section: Section) -> Self {
        Self {
            section,
            placeholder: None,
            label: None,
            alias: None,
            range: f64::MIN..=f64::MAX,
            slider: None,
            suggestions: Vec::new,
            has_commas: false,
            is_hidden: false,
        }
    }

    pub(super) fn takes(self, placeholder: &'static str) -> Self {
        Self { placeholder: Some(placeholder), ..self }
    }

    pub(super) fn label(self, label: &'static str) -> Self {
        Self { label: Some(label), ..self }
    }

    pub(super) fn alias(self, alias: &'static str) -> Self {
        Self { alias: Some(alias), ..self }
    }

    pub(super) fn within(self, low: f64, high: f64) -> Self {
        Self { range: low..=high, ..self }
    }

    pub(super) fn slider(self, low: f64, high: f64, decimals: usize) -> Self {
        Self { slider: Some(Slider { low, high, decimals }), ..self }
    }

    /// A slider over the setting's whole range.
    pub(super) fn whole_slider(self, decimals: usize) -> Self {
        let (low, high) = self.range.clone().into_inner();
        self.slider(low, high, decimals)
    }

    pub(super) fn suggests(self, suggestions: fn() -> Vec<(String, String)>) -> Self {
        Self { suggestions, ..self }
    }

    pub(super) fn with_commas(self) -> Self {
        Self { has_commas: true, ..self }
    }

    pub(super) fn hidden(self) -> Self {
        Self { is_hidden: true, ..self }
    }
}

pub struct Field<'a> {
    /// The setting's flag without the dashes, which is also its name in a preset.
    pub key: String,
    pub about: About,
    pub value: &'a mut dyn Value,
    comment: &'static str,
}

impl<'a> Field<'a> {
    pub(super) fn new(name: &str, comment: &'static str, about: About, value: &'a mut dyn Value) -> Self {
        Self { key: name.replace('_', "-"), about, value, comment }
    }

    pub fn help(&self) -> &'static str {
        self.comment.trim()
    }

    /// Sets the value from JSON, written as in a preset or as a flag's text.
    pub fn set(&mut self, json: &Json) -> Result<(), String> {
        match json.as_str().filter(|_| self.about.has_commas) {
            Some(list) => self.value.set_words(&list.split(',').map(str::trim).collect::<Vec<_>>()),
            None => self.value.set_json(json),
        }
    }

    pub fn check(&self) -> Result<()> {
        let range = &self.about.range;
        if *range == About::new(self.about.section).range {
            require!(
                self.value.numbers().iter().all(|number| number.is_finite()),
                BadValue,
                "{} is not finite",
                wording::setting(&self.key)
            );
        }
        within(&self.key, self.value.numbers(), range.clone())
    }
}

/// Refuses a value that is out of range, naming its setting.
pub fn within<T: PartialOrd + Display>(
    key: &str,
    values: impl IntoIterator<Item = T>,
    range: RangeInclusive<T>,
) -> Result<()> {
    for value in values {
        let (low, high) = (range.start(), range.end());
        require!(
            range.contains(&value),
            BadValue,
            "{} {value} is out of range: use {low} to {high}",
            wording::setting(key)
        );
    }
    Ok(())
}

/// A setting's value: an [`Item`], an optional item, or a list of items.
pub trait Value {
    fn kind(&self) -> Kind;
    fn numbers(&self) -> Vec<f64>;
    fn to_json(&self) -> Json;
    fn set_json(&mut self, json: &Json) -> Result<(), String>;

    fn is_list(&self) -> bool {
        false
    }

    /// Sets the value from typed words: one word for each item of a list.
    fn set_words(&mut self, words: &[&str]) -> Result<(), String> {
        self.set_json(&if self.is_list() { words.into() } else { words.last().copied().into() })
    }
}

impl<T: Item> Value for T {
    fn kind(&self) -> Kind {
        T::kind()
    }

    fn numbers(&self) -> Vec<f64> {
        Item::numbers(self)
    }

    fn to_json(&self) -> Json {
        Item::to_json(self)
    }

    fn set_json(&mut self, json: &Json) -> Result<(), String> {
        T::from_json(json).map(|item| *self = item)
    }
}

impl<T: Item> Value for Option<T> {
    fn kind(&self) -> Kind {
        T::kind()
    }

    fn numbers(&self) -> Vec<f64> {
        self.iter().flat_map(Item::numbers).collect()
    }

    fn to_json(&self) -> Json {
        self.as_ref().map_or(Json::Null, Item::to_json)
    }

    fn set_json(&mut self, json: &Json) -> Result<(), String> {
        (!json.is_null()).then(|| T::from_json(json)).transpose().map(|item| *self = item)
    }
}

impl<T: Item> Value for Vec<T> {
    fn kind(&self) -> Kind {
        T::kind()
    }

    fn numbers(&self) -> Vec<f64> {
        self.iter().flat_map(Item::numbers).collect()
    }

    fn to_json(&self) -> Json {
        self.iter().map(Item::to_json).collect()
    }

    fn set_json(&mut self, json: &Json) -> Result<(), String> {
        let items = json.as_array().map_or(std::slice::from_ref(json), Vec::as_slice);
        items.iter().map(T::from_json).collect::<Result<_, _>>().map(|items| *self = items)
    }

    fn is_list(&self) -> bool {
        true
    }
}

pub trait Options {
    fn fields(&mut self) -> Vec<Field<'_>>;
}

/// Declares one stage's options. A field's comment is also its help. After a field's default come its
/// [`Section`] and its [`About`].
macro_rules! options {
    ($(#[$about:meta])* pub struct $name:ident {
        $($(#[doc = $help:literal])+ $field:ident: $kind:ty = $default:expr => $section:ident $(.$more:ident($($with:expr),*))*;)*
    }) => {
        $(#[$about])*
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        pub struct $name {$(
            $(#[doc = $help])+
            pub $field: $kind,
        )*}

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }

        impl $crate::options::field::Options for $name {
            fn fields(&mut self) -> Vec<$crate::options::field::Field<'_>> {
                use $crate::options::field::{About, Field, Section};
                vec![$({
                    let about = About::new(Section::$section)$(.$more($($with),*))*;
                    Field::new(stringify!($field), concat!($($help),+), about, &mut self.$field)
                },)*]
            }
        }
    };
}
pub(super) use options;
