//! The settings as the panel sees them. Each row is made from its setting's description.

use anyhow::Result;
use gemcube_operations::{
    Overrides, Settings,
    options::{Kind, Section, Setting, Slider},
};
use serde_json::Value;

pub struct Field {
    pub section: Section,
    /// The setting's name in a preset, which is also its flag.
    pub key: String,
    pub label: String,
    pub help: &'static str,
    pub default: Value,
    pub control: Control,
}

#[derive(Debug)]
pub enum Control {
    Switch,
    /// A list to choose from: each entry's name and description.
    Choice(Vec<(String, String)>),
    Slider(Slider),
    Colour,
    List,
    Text,
}

/// One field for each setting, in the order of the flags.
pub fn all() -> Vec<Field> {
    let field = |setting: &Setting| Field {
        section: setting.section,
        label: gemcube_operations::wording::as_title(setting.label.unwrap_or(&setting.key)),
        help: setting.help,
        default: setting.default.clone(),
        control: control(setting),
        key: setting.key.clone(),
    };
    Setting::all().iter().map(field).collect()
}

fn control(setting: &Setting) -> Control {
    let suggested = (setting.suggestions)();
    match (setting.kind.clone(), setting.slider) {
        (_, Some(slider)) => Control::Slider(slider),
        (Kind::Switch, _) if setting.default.is_boolean() => Control::Switch,
        (Kind::Switch, _) => Control::Choice(["true", "false"].map(|name| (name.into(), String::new())).into()),
        (Kind::OneOf(choices), _) => Control::Choice(choices),
        (Kind::Colour, _) => Control::Colour,
        _ if !suggested.is_empty() => Control::Choice(suggested),
        _ if setting.is_list => Control::List,
        _ => Control::Text,
    }
}

/// Each setting's value, by its key.
pub fn values(settings: &Settings) -> Value {
    settings.values().into()
}

/// A value as it would be typed after its flag.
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
    /// The settings with this one changed, if they then pass their checks. A typed value overrides as its flag would.
    pub fn edited(&self, settings: &Settings, edit: Edit) -> Result<Settings> {
        let mut edited = match edit {
            Edit::Typed(text) => Overrides::default().with(&self.key, text)?.over(settings.clone())?,
            Edit::Value(value) => settings.clone().with(&self.key, value)?,
        };
        if matches!(self.key.as_str(), "view" | "margin") {
            edited.framing.forget_place();
        }
        Ok(edited)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_setting_has_a_row_with_help() {
        let (fields, defaults) = (all(), values(&Settings::default()));
        assert!(fields.len() > 20 && fields.len() == defaults.as_object().unwrap().len(), "no two share a key");
        assert!(fields.iter().all(|field| !field.help.is_empty() && defaults[&field.key] == field.default));
    }

    #[test]
    fn every_choice_and_both_ends_of_every_slider_are_taken_and_change_that_setting_alone() {
        let mut tried = 0;
        for field in all() {
            let texts = match &field.control {
                Control::Choice(choices) => choices.iter().map(|choice| choice.0.clone()).collect(),
                Control::Slider(Slider { low, high, .. }) => vec![low.to_string(), high.to_string()],
                _ => Vec::new(),
            };
            for typed in texts {
                let edited = field.edited(&Settings::default(), Edit::Typed(typed.clone())).unwrap();
                assert_eq!(text(&values(&edited)[&field.key]).to_lowercase(), typed.to_lowercase());
                assert_eq!(field.edited(&edited, Edit::Value(field.default.clone())).unwrap(), Settings::default());
                tried += 1;
            }
        }
        assert!(tried > 50);
    }

    #[test]
    fn a_bad_value_is_refused_with_its_cause() {
        let size = all().into_iter().find(|field| field.key == "size").unwrap();
        let refusal =
            |typed: &str| size.edited(&Settings::default(), Edit::Typed(typed.into())).unwrap_err().to_string();
        assert!(refusal("big").contains("1920x1080") && refusal("0x5").contains("out of range"));
    }
}
