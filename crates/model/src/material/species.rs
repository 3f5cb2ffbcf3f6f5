//! The gems that we know by name.

use super::opaque::{OpaqueForm, Phenomenon};
use super::spectrum::Band;
use crate::InclusionSet;

/// A row of the gem table. Index, dispersion and specific gravity are trade values.
#[derive(Debug, PartialEq, serde::Serialize)]
pub struct Species {
    pub name: &'static str,
    pub ior: f32,
    /// The gemmologist's dispersion: the difference in index between 686.7 nm (B) and 430.8 nm (G).
    pub dispersion: f32,
    pub specific_gravity: f32,
    /// Beer–Lambert coefficients per half width of the stone.
    pub absorption: [f32; 3],
    /// The coefficients for light polarised along each crystal axis. `absorption` is their mean.
    pub pleochroism: Option<[[f32; 3]; 3]>,
    /// The colour that the gem emits under ultraviolet light.
    pub fluorescence: [f32; 3],
    /// The extraordinary index minus the ordinary one; 0 where the difference is too small to see.
    pub birefringence: f32,
    #[serde(skip)]
    pub inclusions: InclusionSet,
    /// Absorption bands. A gem that has any is drawn by its spectrum, and shows about `absorption` face up in daylight.
    #[serde(skip)]
    pub bands: &'static [Band],
    /// How often light is scattered, per half width of the stone.
    pub scattering: f32,
    #[serde(skip)]
    pub phenomenon: Phenomenon,
    /// Set for a gem that is not clear. If it has no scattering, no light enters it, and `absorption` only encodes the
    /// colour of its surface.
    #[serde(skip)]
    pub opaque: Option<OpaqueForm>,
}

const fn gem(name: &'static str, ior: f32, dispersion: f32, specific_gravity: f32, absorption: [f32; 3]) -> Species {
    Species {
        name,
        ior,
        dispersion,
        specific_gravity,
        absorption,
        pleochroism: None,
        fluorescence: [0.0; 3],
        birefringence: 0.0,
        inclusions: InclusionSet::Crystals,
        bands: &[],
        scattering: 0.0,
        phenomenon: Phenomenon::None,
        opaque: None,
    }
}

const fn opaque(
    name: &'static str,
    ior: f32,
    specific_gravity: f32,
    absorption: [f32; 3],
    form: OpaqueForm,
) -> Species {
    Species { opaque: Some(form), ..gem(name, ior, 0.0, specific_gravity, absorption) }
}

const fn milky(
    name: &'static str,
    ior: f32,
    specific_gravity: f32,
    (absorption, scattering): ([f32; 3], f32),
    phenomenon: Phenomenon,
) -> Species {
    let form = if matches!(phenomenon, Phenomenon::Lustre) { OpaqueForm::Ball } else { OpaqueForm::Dome };
    Species { scattering, phenomenon, ..opaque(name, ior, specific_gravity, absorption, form) }
}

const fn pleochroic(
    name: &'static str,
    ior: f32,
    dispersion: f32,
    specific_gravity: f32,
    axes: [[f32; 3]; 3],
) -> Species {
    let [a, b, c] = axes;
    let mean = [(a[0] + b[0] + c[0]) / 3.0, (a[1] + b[1] + c[1]) / 3.0, (a[2] + b[2] + c[2]) / 3.0];
    Species { pleochroism: Some(axes), ..gem(name, ior, dispersion, specific_gravity, mean) }
}

/// The built-in gems. Colours are our own, chosen by eye. The third crystal axis points out of the table, as cutters
/// lay it, so a pleochroic gem shows its first two colours face up.
#[rustfmt::skip]
pub static SPECIES: [Species; 50] = [
    gem("diamond",        2.417, 0.044, 3.52, [0.0, 0.0, 0.0]).fluorescing([0.12, 0.4, 1.0]),
    gem("moissanite",     2.65,  0.104, 3.2,  [0.004, 0.002, 0.016]).fluorescing([0.3, 0.12, 0.02]).doubling(0.043),
    gem("cubic-zirconia", 2.16,  0.060, 5.8,  [0.0, 0.0, 0.0]).fluorescing([0.22, 0.24, 0.04]),
    gem("zircon",         1.93,  0.039, 4.7,  [0.8, 0.2, 0.07]).doubling(0.055),
    gem("demantoid",      1.88,  0.057, 3.84, [0.7, 0.2, 1.3]),
    gem("garnet",         1.79,  0.027, 4.1,  [0.55, 2.3, 2.3]).banded(&[[505.0, 22.0, 2.0], [527.0, 22.0, 2.0], [576.0, 25.0, 3.7], [400.0, 55.0, 3.0]]),
    pleochroic("ruby",      1.768, 0.018, 4.0,  [[0.2, 2.3, 1.3], [0.2, 2.3, 1.3], [0.12, 1.5, 1.9]]).fluorescing([2.2, 0.02, 0.06]).banded(&[[552.0, 25.0, 3.55], [406.0, 37.0, 6.1]]),
    pleochroic("sapphire",  1.768, 0.018, 4.0,  [[2.0, 1.4, 0.24], [2.0, 1.4, 0.24], [1.8, 0.75, 0.4]]).banded(&[[580.0, 52.0, 1.69], [704.0, 65.0, 1.2], [451.0, 12.0, 0.5]]),
    gem("spinel",         1.716, 0.020, 3.60, [0.08, 1.1, 0.6]).fluorescing([1.2, 0.03, 0.05]).banded(&[[540.0, 31.0, 1.54], [390.0, 33.0, 3.5]]),
    pleochroic("tanzanite", 1.695, 0.030, 3.35, [[1.8, 1.1, 0.1], [0.4, 1.4, 0.35], [0.5, 0.35, 0.9]]).banded(&[[595.0, 38.0, 1.15], [528.0, 32.0, 0.58], [455.0, 25.0, 0.57]]),
    gem("peridot",        1.67,  0.020, 3.34, [0.34, 0.16, 1.25]).doubling(0.036),
    gem("tourmaline",     1.63,  0.017, 3.06, [1.25, 0.45, 0.85]).doubling(-0.02),
    gem("topaz",          1.62,  0.014, 3.55, [0.05, 0.42, 0.8]),
    gem("emerald",        1.58,  0.014, 2.71, [1.9, 0.34, 0.8]).banded(&[[605.0, 38.0, 1.72], [430.0, 28.0, 1.58]]).with_garden(),
    gem("aquamarine",     1.58,  0.014, 2.71, [0.34, 0.1, 0.04]),
    gem("morganite",      1.58,  0.014, 2.71, [0.02, 0.21, 0.23]),
    pleochroic("iolite",    1.54,  0.017, 2.61, [[1.45, 1.55, 0.36], [0.55, 0.46, 0.24], [0.14, 0.22, 0.65]]),
    gem("amethyst",       1.544, 0.013, 2.65, [0.42, 1.1, 0.27]).banded(&[[545.0, 60.0, 1.0], [350.0, 36.0, 0.4]]),
    gem("citrine",        1.544, 0.013, 2.65, [0.03, 0.28, 1.4]),
    gem("quartz",         1.544, 0.013, 2.65, [0.0, 0.0, 0.0]),
    gem("alexandrite",        1.748, 0.015, 3.73, [1.34, 0.61, 0.58]).banded(&[[577.0, 33.0, 1.75], [415.0, 30.0, 1.7]]),
    gem("tsavorite",          1.74,  0.028, 3.61, [1.5, 0.27, 1.25]).banded(&[[610.0, 39.0, 1.33], [430.0, 32.0, 2.13]]),
    gem("rhodolite",          1.76,  0.026, 3.84, [0.33, 1.75, 0.85]),
    gem("pink-tourmaline",    1.63,  0.017, 3.06, [0.07, 1.15, 0.65]).doubling(-0.02),
    gem("paraiba-tourmaline", 1.63,  0.017, 3.06, [1.3, 0.09, 0.11]).doubling(-0.02),
    gem("blue-topaz",         1.62,  0.014, 3.55, [0.9, 0.22, 0.04]),
    gem("london-blue-topaz",  1.62,  0.014, 3.55, [1.55, 0.62, 0.42]),
    gem("pink-sapphire",      1.768, 0.018, 4.0,  [0.04, 0.75, 0.3]).fluorescing([1.2, 0.02, 0.05]),
    gem("yellow-sapphire",    1.768, 0.018, 4.0,  [0.01, 0.12, 1.15]),
    gem("white-sapphire",     1.768, 0.018, 4.0,  [0.0, 0.0, 0.0]),
    gem("yellow-diamond",     2.417, 0.044, 3.52, [0.0, 0.07, 0.75]),
    gem("pink-diamond",       2.417, 0.044, 3.52, [0.01, 0.24, 0.14]),
    gem("blue-diamond",       2.417, 0.044, 3.52, [0.36, 0.16, 0.03]),
    gem("champagne-diamond",  2.417, 0.044, 3.52, [0.06, 0.18, 0.36]),
    gem("black-diamond",      2.417, 0.044, 3.52, [9.0, 9.0, 9.0]),
    gem("glass-crystal",      1.56,  0.03,  3.1,  [0.0, 0.0, 0.0]),
    milky("pearl",         1.53,  2.72, ([0.01, 0.035, 0.06], 50.0), Phenomenon::Lustre),
    milky("pink-pearl",    1.53,  2.72, ([0.02, 0.17, 0.19], 50.0), Phenomenon::Lustre),
    milky("golden-pearl",  1.53,  2.72, ([0.02, 0.15, 0.52], 50.0), Phenomenon::Lustre),
    milky("black-pearl",   1.53,  2.72, ([0.95, 0.88, 0.86], 50.0), Phenomenon::Lustre),
    milky("opal",          1.45,  2.15, ([0.2, 0.17, 0.14], 3.5), Phenomenon::PlayOfColour),
    milky("black-opal",    1.45,  2.15, ([7.0, 5.5, 2.4], 2.0), Phenomenon::PlayOfColour),
    milky("jade",          1.66,  3.34, ([3.8, 0.45, 2.2], 1.6), Phenomenon::Veils),
    milky("moonstone",     1.52,  2.58, ([0.34, 0.31, 0.26], 0.6), Phenomenon::Adularescence),
    milky("star-sapphire", 1.768, 4.0,  ([4.6, 3.0, 0.6], 2.0), Phenomenon::Star),
    milky("star-ruby",     1.768, 4.0,  ([0.55, 5.5, 2.8], 2.0), Phenomenon::Star),
    milky("cats-eye",      1.748, 3.73, ([0.6, 1.25, 4.2], 1.2), Phenomenon::Eye),
    opaque("turquoise",    1.62,  2.76, [1.17, 0.25, 0.23], OpaqueForm::Dome),
    opaque("onyx",         1.54,  2.6,  [2.3, 2.3, 2.3], OpaqueForm::Any),
    opaque("enamel",       1.52,  2.6,  [2.0, 1.4, 0.35], OpaqueForm::Any),
];

/// How many rows of [`SPECIES`] are main gems. The later rows are varieties, or opaque.
const MAIN_GEMS: usize = 20;

impl Species {
    const fn fluorescing(self, fluorescence: [f32; 3]) -> Self {
        Self { fluorescence, ..self }
    }

    const fn doubling(self, birefringence: f32) -> Self {
        Self { birefringence, ..self }
    }

    const fn with_garden(self) -> Self {
        Self { inclusions: InclusionSet::Garden, ..self }
    }

    const fn banded(self, bands: &'static [Band]) -> Self {
        Self { bands, ..self }
    }

    /// The transparent gems.
    pub fn clear() -> impl Iterator<Item = &'static Self> + Clone {
        SPECIES.iter().filter(|gem| gem.opaque.is_none())
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        let name = if crate::names::is_same("blue-sapphire", name) { "sapphire" } else { name };
        SPECIES.iter().find(|gem| crate::names::is_same(gem.name, name))
    }

    /// The gems that can be guessed from a refractive index. An index cannot tell varieties apart.
    pub fn main() -> impl Iterator<Item = &'static Self> {
        SPECIES[..MAIN_GEMS].iter()
    }

    /// Whether the gem is a pearl, which is sold by its size and not by its weight.
    pub fn is_pearl(&self) -> bool {
        self.name.ends_with("pearl")
    }

    /// Among the main gems with about the nearest index, the one nearest in colour. `absorption` may be in any unit.
    pub fn most_like(ior: f32, absorption: glam::Vec3) -> &'static Self {
        let nearest = Self::nearest(ior);
        let unlikeness = |gem: &&Self| {
            glam::Vec3::from(gem.absorption).normalize_or_zero().distance(absorption.normalize_or_zero()).to_bits()
        };
        Self::main().filter(|gem| (gem.ior - nearest.ior).abs() < 0.005).min_by_key(unlikeness).unwrap_or(nearest)
    }

    /// The main gem whose index is nearest to `ior`. A tie goes to the earlier gem.
    pub fn nearest(ior: f32) -> &'static Self {
        Self::main().min_by_key(|gem| ((gem.ior - ior).abs() * 1e4).round() as u32).unwrap_or(&SPECIES[0])
    }
}
