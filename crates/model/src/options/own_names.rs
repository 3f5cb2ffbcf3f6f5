//! The names that users give to gems and metals of their own.

use super::{Field, Item, Materials};
use crate::material::{Gem, Metal};
use serde_json::Value as Json;

/// A gem or a metal of your own: `NAME=GEM`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Named<T> {
    /// The name, which stands for the value wherever a gem or a metal is asked for, in any letter case.
    pub name: String,
    /// The gem or metal that the name stands for.
    pub value: T,
}

impl<T: Item> Item for Named<T> {
    fn parse(text: &str) -> Result<Self, String> {
        let refusal =
            || format!("`{text}` is not a name and what it stands for, such as padparadscha=sapphire:#ff9070");
        let (name, value) = text.split_once('=').filter(|(name, _)| !name.trim().is_empty()).ok_or_else(refusal)?;
        Ok(Self { name: name.trim().into(), value: T::parse(value.trim())? })
    }

    fn to_json(&self) -> Json {
        format!("{}={}", self.name, self.value.to_json().as_str().unwrap_or_default()).into()
    }
}

impl Field<'_> {
    /// Whether the setting's value can be checked only once the user's own names are known.
    pub fn takes_own_names(&self) -> bool {
        ["gem", "part-gem", "metal", "part-metal"].contains(&self.key.as_str())
    }
}

impl Materials {
    /// The user's name for a gem, or else ours.
    pub fn gem_name(&self, gem: &Gem) -> Option<&str> {
        self.own_gem.iter().rfind(|own| own.value == *gem).map(|own| own.name.as_str()).or(gem.name())
    }

    /// The user's name for a metal, or else ours.
    pub fn metal_name(&self, metal: &Metal) -> &str {
        self.own_metal.iter().rfind(|own| own.value == *metal).map_or(metal.name(), |own| &own.name)
    }
}

/// A setting's value, with each name of the user's own replaced by what it stands for.
pub fn spelled_out(materials: &Materials, key: &str, value: &Json) -> Json {
    match (key.trim_start_matches("part-"), value) {
        (_, Json::Array(items)) => items.iter().map(|item| spelled_out(materials, key, item)).collect(),
        ("gem", Json::String(text)) => replaced(text, &materials.own_gem).into(),
        ("metal", Json::String(text)) => replaced(text, &materials.own_metal).into(),
        _ => value.clone(),
    }
}

/// Expands a user's own name in `text`. `PART=` may come before the name, and changes such as `:n1.77` after it.
fn replaced<T: Item>(text: &str, known: &[Named<T>]) -> String {
    let (part, rest) = text.split_at(text.rfind('=').map_or(0, |place| place + 1));
    let (name, changes) = rest.split_at(rest.find(':').unwrap_or(rest.len()));
    let own = known.iter().rfind(|own| crate::names::is_same(&own.name, name));
    own.map_or_else(
        || text.into(),
        |own| format!("{part}{}{changes}", own.value.to_json().as_str().unwrap_or_default()),
    )
}
