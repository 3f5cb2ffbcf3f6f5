//! Values that read the same as a flag and in a preset.

use super::item::{Item, Kind, as_written};
use crate::material::{Absorption, Gem, METALS, Metal, SPECIES};
use glam::{DVec3, UVec2, Vec3};
use serde_json::Value as Json;
use std::{fmt, str::FromStr};

/// The part of an [`Item`] that follows from `FromStr` and `Display`.
macro_rules! saved_as_text {
    () => {
        fn parse(text: &str) -> Result<Self, String> {
            text.parse()
        }

        fn to_json(&self) -> Json {
            self.to_string().into()
        }
    };
}

/// One refractive index, or one for each of red, green and blue.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Ior {
    /// The index for green. The dispersion gives the indices for red and blue.
    Single(f32),
    /// The indices for red, green and blue, which replace the dispersion.
    PerChannel(Vec3),
}

impl FromStr for Ior {
    type Err = String;
    fn from_str(text: &str) -> Result<Self, String> {
        let per_channel = |_| DVec3::parse(text).map(|channels| Self::PerChannel(channels.as_vec3()));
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

impl Item for Ior {
    saved_as_text!();

    fn numbers(&self) -> Vec<f64> {
        match self {
            Self::Single(ior) => vec![as_written(ior)],
            Self::PerChannel(ior) => ior.to_array().map(as_written).into(),
        }
    }
}

/// A picture's width and height: `WxH`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size(pub UVec2);

impl Size {
    /// A size in pixels.
    pub const fn new(width: u32, height: u32) -> Self {
        Self(UVec2::new(width, height))
    }

    /// Width over height.
    pub fn aspect(self) -> f64 {
        f64::from(self.0.x) / f64::from(self.0.y)
    }
}

impl FromStr for Size {
    type Err = String;
    fn from_str(text: &str) -> Result<Self, String> {
        let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
        match (width.trim().parse(), height.trim().parse()) {
            (Ok(width), Ok(height)) => Ok(Self::new(width, height)),
            _ => Err(format!("`{text}` is not a size such as 1920x1080, or 256 for a square")),
        }
    }
}

impl fmt::Display for Size {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}x{}", self.0.x, self.0.y)
    }
}

impl Item for Size {
    saved_as_text!();

    fn numbers(&self) -> Vec<f64> {
        self.0.to_array().map(f64::from).into()
    }
}

/// A colour as on the web: `#rrggbb`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Srgb(pub [u8; 3]);

impl Srgb {
    /// The sRGB colour nearest to a linear RGB colour.
    pub fn from_linear(light: Vec3) -> Self {
        let encoded = light.map(|c| if c < 0.003_130_8 { 12.92 * c } else { 1.055 * c.powf(1.0 / 2.4) - 0.055 });
        Self((255.0 * encoded).round().as_u8vec3().into())
    }

    /// The channels from 0 to 1, still sRGB-encoded.
    pub fn encoded(self) -> Vec3 {
        Vec3::from(self.0.map(f32::from)) / 255.0
    }

    /// The channels in linear RGB, from 0 to 1.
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

impl Item for Srgb {
    saved_as_text!();

    fn kind() -> Kind {
        Kind::Colour
    }
}

/// What is seen where nothing is hit. It lights nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Background {
    /// The environment, or a room's backdrop.
    Environment,
    /// Nothing, with an alpha of 0.
    Transparent,
    /// Exactly this colour.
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

impl Item for Background {
    saved_as_text!();
}

/// A name, and after colons any of a colour, an index, a dispersion, a birefringence and a scattering:
/// `sapphire:#ff88aa:n1.77:d0.02`.
impl Item for Gem {
    fn parse(text: &str) -> Result<Self, String> {
        let mut words = text.split(':');
        let name = words.next().unwrap_or_default();
        let mut gem = Self::named(name).ok_or_else(|| unknown("gem", name, SPECIES.iter().map(|gem| gem.name)))?;
        for word in words {
            match word.split_at_checked(1) {
                Some(("#", _)) => gem.absorption = Absorption::showing(word.parse::<Srgb>()?.linear()),
                Some(("n", number)) => gem.ior = f32::parse(number)?,
                Some(("d", number)) => gem.dispersion = f32::parse(number)?,
                Some(("b", number)) => gem.birefringence = f32::parse(number)?,
                Some(("s", number)) => gem.scattering = f32::parse(number)?,
                _ => {
                    return Err(format!(
                        "`{word}` is not a change to a gem, such as #ff88aa, n1.77, d0.02, b0.04 or s2"
                    ));
                }
            }
        }
        Ok(gem)
    }

    fn to_json(&self) -> Json {
        let base = self.species.unwrap_or(&SPECIES[0]).gem();
        let changes = [
            (self.absorption != base.absorption, Srgb::from_linear(self.absorption.shown()).to_string()),
            (self.ior != base.ior, format!("n{}", self.ior)),
            (self.dispersion != base.dispersion, format!("d{}", self.dispersion)),
            (self.birefringence != base.birefringence, format!("b{}", self.birefringence)),
            (self.scattering != base.scattering, format!("s{}", self.scattering)),
        ];
        let changes = changes.into_iter().filter_map(|(differs, word)| differs.then_some(word));
        base.name().map(String::from).into_iter().chain(changes).collect::<Vec<_>>().join(":").into()
    }
}

impl Item for Metal {
    fn parse(name: &str) -> Result<Self, String> {
        let custom = || name.parse().ok().map(Self::custom);
        Self::named(name).or_else(custom).ok_or_else(|| unknown("metal", name, METALS.iter().map(Self::name)))
    }

    fn to_json(&self) -> Json {
        self.spelled().into()
    }
}

fn unknown(kind: &str, name: &str, known: impl Iterator<Item = &'static str>) -> String {
    format!("there is no {kind} called `{name}`; the {kind}s are {}", known.collect::<Vec<_>>().join(", "))
}

/// A gem, a metal, a cut or the like for some parts: `PART=NAME`.
#[derive(Clone, Debug, PartialEq)]
pub struct PartChoice<T> {
    /// Which parts: a number, a range such as `3-8`, a name, a prefix and `*`, `centre`, `sides`, `head` or `band`.
    pub part: String,
    /// What the selected parts get.
    pub value: T,
}

impl<T: Item> Item for PartChoice<T> {
    fn parse(text: &str) -> Result<Self, String> {
        let (part, name) = text.rsplit_once('=').ok_or_else(|| format!("`{text}` is not PART=NAME, such as 3=ruby"))?;
        Ok(Self { part: part.into(), value: T::parse(name)? })
    }

    fn to_json(&self) -> Json {
        let value = self.value.to_json();
        format!("{}={}", self.part, value.as_str().map_or_else(|| value.to_string(), String::from)).into()
    }

    fn numbers(&self) -> Vec<f64> {
        self.value.numbers()
    }
}
