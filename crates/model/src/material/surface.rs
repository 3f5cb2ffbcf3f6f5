//! The materials of metal and other props, in glTF's metallic-roughness model.

use super::{Gem, Species};
use crate::options::{Finish, Srgb};
use glam::Vec3;
use std::sync::Arc;

const CUSTOM: &str = "custom";
/// The roughness that a jeweller's polish leaves.
const POLISH: f32 = 0.08;

#[derive(Clone, Debug)]
pub struct Surface {
    /// The material's name, from the file or the user. It may be empty.
    pub name: String,
    /// In linear RGB.
    pub base_colour: Vec3,
    pub metallic: f32,
    pub roughness: f32,
    /// The factor on a dielectric's specular reflection.
    pub specular: f32,
    /// An sRGB texture, which multiplies the base colour and repeats.
    pub texture: Option<Arc<image::RgbaImage>>,
    /// `None` for a fully opaque surface.
    pub opacity: Option<Opacity>,
    pub pattern: Pattern,
    pub detail: Option<Arc<Detail>>,
    /// The gem that the prop is of, such as onyx.
    pub gem: Option<&'static Species>,
}

/// glTF's extra maps and layers. The maps are linear.
#[derive(Clone, Debug, Default)]
pub struct Detail {
    pub normals: Option<Arc<image::RgbaImage>>,
    pub normal_scale: f32,
    /// The metallic-roughness map: roughness in green, and metalness in blue. [`Surface`] holds the mean of each.
    pub finish: Option<Arc<image::RgbaImage>>,
    /// The factors on the map's metalness and roughness.
    pub finish_factors: [f32; 2],
    pub occlusion: Option<Arc<image::RgbaImage>>,
    pub occlusion_strength: f32,
    pub coat: f32,
    pub coat_roughness: f32,
    pub iridescence: f32,
    pub film_nm: f32,
    pub film_ior: f32,
    pub anisotropy: f32,
    /// The direction of anisotropy, as an angle from the tangent (the direction of increasing u).
    pub grain_radians: f32,
}

/// The grain of a metal's finish. `patterns.wgsl` draws each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Pattern {
    #[default]
    None,
    Brushed,
    Hammered,
    Sandblasted,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Opacity {
    /// The factor on the texture's alpha.
    pub factor: f32,
    /// The alpha test's threshold: the surface is opaque from this alpha up, and absent below. `None` means blending.
    pub cutoff: Option<f32>,
}

impl Surface {
    pub fn plain(base_colour: Vec3, metallic: f32, roughness: f32) -> Self {
        Self {
            name: String::new(),
            base_colour,
            metallic,
            roughness,
            specular: 1.0,
            texture: None,
            opacity: None,
            pattern: Pattern::None,
            detail: None,
            gem: None,
        }
    }

    /// A gem as a polished surface, which no light enters.
    pub fn of_gem(gem: &Gem) -> Self {
        Self { gem: Species::of(gem), ..Self::plain(gem.absorption.shown(), 0.0, 0.05) }
    }

    pub fn is_gem(&self) -> bool {
        self.gem.is_some()
    }

    #[must_use]
    pub fn finished(self, finish: Finish) -> Self {
        let (roughness, pattern) = match finish {
            Finish::Polished => (POLISH, Pattern::None),
            Finish::Satin => (0.34, Pattern::None),
            Finish::Brushed => (0.2, Pattern::Brushed),
            Finish::Hammered => (POLISH, Pattern::Hammered),
            Finish::Sandblasted => (0.48, Pattern::Sandblasted),
        };
        Self { roughness, pattern, detail: None, ..self }
    }
}

/// A jeweller's metal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Metal {
    name: &'static str,
    /// In grams per cubic centimetre, or 0 if unknown.
    density: f32,
    /// Linear reflectance at normal incidence.
    reflectance: [f32; 3],
}

const fn metal(name: &'static str, density: f32, reflectance: [f32; 3]) -> Metal {
    Metal { name, density, reflectance }
}

const RHODIUM: [f32; 3] = [0.802, 0.78, 0.757];

/// The built-in metals. The first five have a catalogue's colours, chosen by eye, and their gold is 18 carat. The
/// others come from published colours and measured optical constants, as `docs/gems-and-light.md` tells. White gold is sold plated with
/// rhodium. Densities are trade values.
#[rustfmt::skip]
pub static METALS: [Metal; 26] = [
    metal("yellow-gold",         15.5,  [0.97, 0.70, 0.385]),
    metal("white-gold",          15.7,  [0.81, 0.81, 0.805]),
    metal("rose-gold",           15.1,  [0.95, 0.66, 0.48]),
    metal("platinum",            20.7,  [0.73, 0.725, 0.72]),
    metal("silver",              10.36, [0.96, 0.95, 0.92]),
    metal("9k-yellow-gold",      11.2,  [0.985, 0.844, 0.638]),
    metal("10k-yellow-gold",     11.6,  [0.985, 0.833, 0.617]),
    metal("14k-yellow-gold",     13.1,  [0.988, 0.804, 0.551]),
    metal("18k-yellow-gold",     15.5,  [0.968, 0.711, 0.468]),
    metal("22k-yellow-gold",     17.8,  [1.0, 0.758, 0.41]),
    metal("24k-yellow-gold",     19.3,  [1.0, 0.733, 0.366]),
    metal("9k-rose-gold",        11.2,  [0.947, 0.656, 0.507]),
    metal("14k-rose-gold",       13.0,  [0.971, 0.698, 0.494]),
    metal("18k-rose-gold",       15.1,  [0.948, 0.668, 0.486]),
    metal("9k-white-gold",       12.0,  RHODIUM),
    metal("14k-white-gold",      12.7,  RHODIUM),
    metal("18k-white-gold",      15.7,  RHODIUM),
    metal("palladium",           12.0,  [0.731, 0.698, 0.652]),
    metal("rhodium",             15.7,  RHODIUM),
    // The next two colours are chosen by eye. A plated metal has the density of the 18 carat white gold beneath.
    metal("unplated-white-gold", 15.7,  [0.72, 0.69, 0.62]),
    metal("black-rhodium",       15.7,  [0.13, 0.13, 0.14]),
    // White gold's other usual alloys. The 14 carat above is whitened with nickel, and the 18 carat with palladium.
    metal("14k-palladium-white-gold", 14.4, RHODIUM),
    metal("18k-nickel-white-gold",    14.7, RHODIUM),
    // Base metals, in colours that are chosen by eye.
    metal("steel",               8.0,   [0.66, 0.65, 0.63]),
    metal("titanium",            4.5,   [0.54, 0.51, 0.48]),
    metal("brass",               8.5,   [0.91, 0.76, 0.42]),
];

impl Metal {
    /// Looks up a built-in metal by name or hallmark, such as `rose-gold`, `Rose Gold` or `18K`.
    pub fn named(name: &str) -> Option<Self> {
        let name = crate::names::canonical_metal(name);
        METALS.iter().find(|metal| metal.name == name).copied()
    }

    /// A metal of your own, with this colour as its reflectance.
    pub fn custom(colour: Srgb) -> Self {
        metal(CUSTOM, 0.0, colour.linear().into())
    }

    /// The metal as a flag's value: its name, or `#rrggbb` for a custom metal.
    pub(crate) fn spelled(&self) -> String {
        if self.name == CUSTOM { Srgb::from_linear(self.reflectance.into()).to_string() } else { self.name.into() }
    }

    /// Every built-in metal.
    pub fn all() -> impl Iterator<Item = Self> {
        METALS.into_iter()
    }

    /// The alloys that jewellery is cast in, each listed once.
    pub fn alloys() -> impl Iterator<Item = Self> {
        let is_carat = |metal: &Self| metal.name.starts_with(|letter: char| letter.is_ascii_digit());
        Self::all().filter(is_carat).chain(["platinum", "palladium", "silver"].into_iter().filter_map(Self::named))
    }

    /// The metal's name, as [`Self::named`] takes it, or `custom` for a metal of your own.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The density, in grams per cubic centimetre. A metal of your own has none.
    pub fn density(&self) -> Option<f32> {
        (self.density > 0.0).then_some(self.density)
    }

    /// The reflectance at normal incidence (F0), in linear RGB.
    pub fn colour(&self) -> Vec3 {
        self.reflectance.into()
    }
}

impl From<Metal> for Surface {
    /// The metal's surface, with a jeweller's polish.
    fn from(metal: Metal) -> Self {
        let name = if metal.name == CUSTOM { "" } else { metal.name };
        Self { name: name.into(), ..Self::plain(metal.colour(), 1.0, POLISH) }
    }
}
