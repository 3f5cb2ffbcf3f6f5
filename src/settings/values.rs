//! Values that read the same as a flag and in a preset.

use glam::{DVec3, UVec2, Vec3};
use std::{fmt, str::FromStr};

/// Gives a type with `FromStr` and `Display` the same text in presets.
macro_rules! saved_as_text {
    ($($name:ty),*) => {$(
        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }
        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
            }
        }
    )*};
}
saved_as_text!(Triple, Ior, Size, Srgb, Background, PartChoice);

/// Three finite numbers: `X,Y,Z` or `R,G,B`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Triple(pub DVec3);

impl FromStr for Triple {
    type Err = String;
    fn from_str(text: &str) -> Result<Self, String> {
        let numbers: Result<Vec<f64>, _> = text.split(',').map(|number| number.trim().parse()).collect();
        match numbers.as_deref() {
            Ok(&[x, y, z]) if (x + y + z).is_finite() => Ok(Self(DVec3::new(x, y, z))),
            _ => Err(format!("`{text}` is not three numbers with commas between them, such as 0,1.5,-2")),
        }
    }
}

impl fmt::Display for Triple {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{},{},{}", self.0.x, self.0.y, self.0.z)
    }
}

/// One refractive index, or one for each of red, green and blue.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ior {
    Single(f32),
    PerChannel(Vec3),
}

impl FromStr for Ior {
    type Err = String;
    fn from_str(text: &str) -> Result<Self, String> {
        let per_channel = |_| text.parse().map(|Triple(channels)| Self::PerChannel(channels.as_vec3()));
        let parsed = text.trim().parse().map(Self::Single).or_else(per_channel);
        parsed.map_err(|_| format!("`{text}` is not an index such as 2.417, or three such as 2.40,2.42,2.43"))
    }
}

impl fmt::Display for Ior {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Single(ior) => write!(out, "{ior}"),
            Self::PerChannel(ior) => write!(out, "{},{},{}", ior.x, ior.y, ior.z),
        }
    }
}

/// A picture's width and height: `WxH`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size(pub UVec2);

impl Size {
    /// Width over height.
    pub fn aspect(self) -> f64 {
        f64::from(self.0.x) / f64::from(self.0.y)
    }
}

impl FromStr for Size {
    type Err = String;
    fn from_str(text: &str) -> Result<Self, String> {
        let sides = text.split_once(['x', 'X', '×']).map(|(width, height)| (width.parse(), height.parse()));
        match sides {
            Some((Ok(width), Ok(height))) => Ok(Self(UVec2::new(width, height))),
            _ => Err(format!("`{text}` is not a size such as 1920x1080")),
        }
    }
}

impl fmt::Display for Size {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}x{}", self.0.x, self.0.y)
    }
}

/// A colour as on the web: `#rrggbb`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Srgb(pub [u8; 3]);

impl Srgb {
    /// Each channel from 0 to 1, still encoded.
    pub fn encoded(self) -> Vec3 {
        Vec3::from(self.0.map(f32::from)) / 255.0
    }

    pub fn linear(self) -> Vec3 {
        self.encoded().map(|c| if c < 0.04045 { c / 12.92 } else { ((c + 0.055) / 1.055).powf(2.4) })
    }
}

impl FromStr for Srgb {
    type Err = String;
    fn from_str(text: &str) -> Result<Self, String> {
        let digits = text.strip_prefix('#').unwrap_or(text);
        match u32::from_str_radix(digits, 16).map(u32::to_be_bytes) {
            Ok([_, red, green, blue]) if digits.len() == 6 && !digits.starts_with('+') => Ok(Self([red, green, blue])),
            _ => Err(format!("`{text}` is not a colour such as '#ffffff'")),
        }
    }
}

impl fmt::Display for Srgb {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "#{:02x}{:02x}{:02x}", self.0[0], self.0[1], self.0[2])
    }
}

/// What is seen where nothing is hit. It lights nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Background {
    Environment,
    Transparent,
    Colour(Srgb),
}

impl FromStr for Background {
    type Err = String;
    fn from_str(text: &str) -> Result<Self, String> {
        match text {
            "env" => Ok(Self::Environment),
            "transparent" => Ok(Self::Transparent),
            _ => text.parse().map(Self::Colour).map_err(|cause| format!("{cause}, nor `env` or `transparent`")),
        }
    }
}

impl fmt::Display for Background {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Environment => out.write_str("env"),
            Self::Transparent => out.write_str("transparent"),
            Self::Colour(colour) => colour.fmt(out),
        }
    }
}

/// A gem or a metal for one part: `PART=NAME`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PartChoice {
    pub part: String,
    pub name: String,
}

impl FromStr for PartChoice {
    type Err = String;
    fn from_str(text: &str) -> Result<Self, String> {
        let (part, name) = text.rsplit_once('=').ok_or_else(|| format!("`{text}` is not PART=NAME, such as 3=ruby"))?;
        Ok(Self { part: part.into(), name: name.into() })
    }
}

impl fmt::Display for PartChoice {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}={}", self.part, self.name)
    }
}
