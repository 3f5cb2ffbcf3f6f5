//! Settings as a preset holds them: an object of sections, each an object of keys.

use crate::{setting::Setting, settings::Settings};
use gemcube_model::options::{Field, Item, Quality, Section};
use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{DeserializeSeed, Error, MapAccess, Visitor},
};
use serde_json::Value;
use std::fmt;
use strum::VariantArray;

const QUALITY: &str = "quality";

struct Keys<'a, 'b>(&'a [Field<'b>]);

impl Serialize for Settings {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut settings = self.clone();
        let fields = settings.fields();
        let sections = fields.chunk_by(|a, b| a.about.section == b.about.section);
        serializer.collect_map(sections.map(|fields| (fields[0].about.section.key(), Keys(fields))))
    }
}

impl Serialize for Keys<'_, '_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|field| (&field.key, field.value.to_json())))
    }
}

impl<'de> Deserialize<'de> for Settings {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut found = Found::default();
        Object { found: &mut found, section: None }.deserialize(deserializer)?;
        // As with flags, a setting's own key overrides `quality`, wherever in the file `quality` stands.
        let mut settings = found.quality.into_iter().fold(Settings::default(), Settings::with_quality);
        for Setting { key, .. } in Setting::all() {
            let set = found.values.get(key).map_or(Ok(()), |value| settings.set(key, value));
            set.map_err(|cause| D::Error::custom(format!("`{key}`: {cause}")))?;
        }
        Ok(settings)
    }
}

#[derive(Default)]
struct Found {
    quality: Option<Quality>,
    values: serde_json::Map<String, Value>,
}

/// Reads a JSON object of sections, or of one section's keys. Entries are checked as they are parsed, so that an error
/// can give its line.
struct Object<'a> {
    found: &'a mut Found,
    section: Option<Section>,
}

impl<'de> DeserializeSeed<'de> for Object<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_map(self)
    }
}

impl<'de> Visitor<'de> for Object<'_> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        let mut seen = Vec::new();
        while let Some(key) = entries.next_key::<String>()? {
            if seen.contains(&key) {
                return Err(A::Error::custom(format!("duplicate field `{key}`")));
            }
            let named = |cause| A::Error::custom(format!("`{key}`: {cause}"));
            if key == QUALITY {
                self.found.quality = Some(Quality::from_json(&entries.next_value()?).map_err(named)?);
            } else if let Some(section) = self.section {
                let (mut settings, value) = (Settings::default(), entries.next_value()?);
                let mut fields = settings.fields();
                let is_meant = |field: &Field| field.key == key || field.about.alias == Some(&key);
                let Some(field) = fields.iter_mut().find(|field| is_meant(field)) else {
                    fields.retain(|field| field.about.section == section);
                    return position(fields.into_iter().map(|field| field.key).collect(), &key).map(drop);
                };
                if field.about.section != section {
                    return Err(named(format!("it belongs in the section `{}`", field.about.section.key())));
                }
                if !field.takes_own_names() {
                    field.set(&value).map_err(named)?;
                }
                self.found.values.insert(field.key.clone(), value);
            } else {
                let place = position(Section::VARIANTS.iter().map(|section| section.key()).collect(), &key)?;
                entries.next_value_seed(Object { found: self.found, section: Some(Section::VARIANTS[place]) })?;
            }
            seen.push(key);
        }
        Ok(())
    }
}

fn position<E: Error>(known: Vec<String>, key: &str) -> Result<usize, E> {
    let unknown = || E::custom(format!("unknown field `{key}`, expected one of `{}`", known.join("`, `")));
    known.iter().position(|known| known == key).ok_or_else(unknown)
}
