//! One value of a setting, as it is typed and as a preset holds it.

use glam::{DVec2, DVec3};
use serde_json::{Value as Json, json};

/// What sort of control suits a value.
#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Switch,
    /// One of these names only, each with its description.
    OneOf(Vec<(String, String)>),
    Colour,
    Text,
}

pub trait Item: Sized {
    fn parse(text: &str) -> Result<Self, String>;

    fn to_json(&self) -> Json;

    fn kind() -> Kind {
        Kind::Text
    }

    /// The numbers in the value, which are checked against the setting's range.
    fn numbers(&self) -> Vec<f64> {
        Vec::new()
    }

    fn from_json(json: &Json) -> Result<Self, String> {
        match json {
            Json::String(text) => Self::parse(text),
            Json::Bool(_) | Json::Number(_) => Self::parse(&json.to_string()),
            _ => Err(format!("{json} is not a single value")),
        }
    }
}

/// Widens a float by way of its decimal text, so that 0.3 stays 0.3 and does not become 0.30000001192092896.
pub(super) fn as_written(number: impl ToString) -> f64 {
    number.to_string().parse().unwrap_or(f64::NAN)
}

macro_rules! floats {
    ($($float:ty),*) => {$(
        impl Item for $float {
            fn parse(text: &str) -> Result<Self, String> {
                text.trim().parse().map_err(|_| format!("`{text}` is not a number"))
            }

            fn to_json(&self) -> Json {
                json!(as_written(self))
            }

            fn numbers(&self) -> Vec<f64> {
                vec![as_written(self)]
            }
        }
    )*};
}
floats!(f32, f64);

impl Item for u32 {
    fn parse(text: &str) -> Result<Self, String> {
        text.trim().parse().map_err(|_| format!("`{text}` is not a whole number from 0 up"))
    }

    fn to_json(&self) -> Json {
        json!(self)
    }

    fn numbers(&self) -> Vec<f64> {
        vec![f64::from(*self)]
    }
}

impl Item for bool {
    fn parse(text: &str) -> Result<Self, String> {
        text.trim().to_lowercase().parse().map_err(|_| format!("`{text}` is neither true nor false"))
    }

    fn to_json(&self) -> Json {
        json!(self)
    }

    fn kind() -> Kind {
        Kind::Switch
    }
}

impl Item for String {
    fn parse(text: &str) -> Result<Self, String> {
        Ok(text.into())
    }

    fn to_json(&self) -> Json {
        json!(self)
    }
}

macro_rules! vectors {
    ($($vector:ty: $count:literal, $example:literal;)*) => {$(
        /// Finite numbers, with commas between them.
        impl Item for $vector {
            fn parse(text: &str) -> Result<Self, String> {
                let numbers: Option<Vec<f64>> = text.split(',').map(|number| number.trim().parse().ok()).collect();
                let vector = numbers.and_then(|numbers| Some(Self::from_array(numbers.try_into().ok()?)));
                vector.filter(|vector| vector.is_finite()).ok_or_else(|| {
                    format!("`{text}` is not {} numbers with commas between them, such as {}", $count, $example)
                })
            }

            fn to_json(&self) -> Json {
                self.to_array().map(|number| number.to_string()).join(",").into()
            }

            fn numbers(&self) -> Vec<f64> {
                self.to_array().into()
            }
        }
    )*};
}
vectors! {
    DVec2: "two", "0.2,0";
    DVec3: "three", "0,1.5,-2";
}

/// An enum whose names serve as flags' values, preset values, labels and shader constants.
#[macro_export]
macro_rules! choice {
    ($(#[$about:meta])* pub enum $name:ident { $($body:tt)* }) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize, strum::Display, strum::EnumMessage, strum::VariantArray)]
        #[serde(rename_all = "kebab-case")]
        #[strum(serialize_all = "kebab-case")]
        #[non_exhaustive]
        pub enum $name { $($body)* }

        impl $crate::options::Item for $name {
            fn parse(text: &str) -> Result<Self, String> {
                let all = <Self as strum::VariantArray>::VARIANTS;
                all.iter().copied().find(|choice| $crate::names::is_same(&choice.to_string(), text)).ok_or_else(|| {
                    format!("`{text}` is not one of {}", all.iter().map(Self::to_string).collect::<Vec<_>>().join(", "))
                })
            }

            fn to_json(&self) -> serde_json::Value {
                self.to_string().into()
            }

            fn kind() -> $crate::options::Kind {
                let about = |choice| strum::EnumMessage::get_documentation(choice).unwrap_or_default().into();
                let all = <Self as strum::VariantArray>::VARIANTS.iter();
                $crate::options::Kind::OneOf(all.map(|choice| (choice.to_string(), about(choice))).collect())
            }
        }
    };
}
