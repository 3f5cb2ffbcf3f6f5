//! The gems that we know by name, and the optics of one stone.

use glam::Vec3;

/// A row of the gem table. Index, dispersion and specific gravity are trade values.
#[derive(Debug, PartialEq)]
pub struct Gem {
    pub name: &'static str,
    pub ior: f32,
    /// The gemmologist's interval, from 686.7 nm (B) to 430.8 nm (G).
    pub dispersion: f32,
    pub specific_gravity: f32,
    /// Beer–Lambert coefficients per half width of the stone.
    pub absorption: [f32; 3],
}

const fn gem(name: &'static str, ior: f32, dispersion: f32, specific_gravity: f32, absorption: [f32; 3]) -> Gem {
    Gem { name, ior, dispersion, specific_gravity, absorption }
}

#[rustfmt::skip]
pub static GEMS: [Gem; 18] = [
    gem("diamond",        2.417, 0.044, 3.52, [0.0, 0.0, 0.0]),
    gem("moissanite",     2.65,  0.104, 3.2,  [0.004, 0.002, 0.016]),
    gem("cubic-zirconia", 2.16,  0.060, 5.8,  [0.0, 0.0, 0.0]),
    gem("zircon",         1.93,  0.039, 4.7,  [0.62, 0.14, 0.05]),
    gem("demantoid",      1.88,  0.057, 3.84, [0.55, 0.14, 1.10]),
    gem("garnet",         1.79,  0.027, 4.1,  [0.45, 1.90, 1.90]),
    gem("ruby",           1.768, 0.018, 4.0,  [0.14, 1.90, 1.20]),
    gem("sapphire",       1.768, 0.018, 4.0,  [1.70, 1.10, 0.20]),
    gem("spinel",         1.716, 0.020, 3.60, [0.07, 1.00, 0.55]),
    gem("tanzanite",      1.695, 0.030, 3.35, [0.92, 1.05, 0.18]),
    gem("topaz",          1.62,  0.014, 3.55, [0.72, 0.24, 0.04]),
    gem("emerald",        1.58,  0.014, 2.71, [1.60, 0.26, 0.68]),
    gem("aquamarine",     1.58,  0.014, 2.71, [0.27, 0.08, 0.04]),
    gem("morganite",      1.58,  0.014, 2.71, [0.02, 0.19, 0.22]),
    gem("iolite",         1.54,  0.017, 2.61, [0.78, 0.80, 0.30]),
    gem("amethyst",       1.544, 0.013, 2.65, [0.42, 0.98, 0.22]),
    gem("citrine",        1.544, 0.013, 2.65, [0.03, 0.28, 1.20]),
    gem("quartz",         1.544, 0.013, 2.65, [0.0, 0.0, 0.0]),
];

impl Gem {
    pub fn named(name: &str) -> Option<&'static Self> {
        GEMS.iter().find(|gem| gem.name.eq_ignore_ascii_case(name))
    }

    pub fn material(&'static self) -> GemMaterial {
        GemMaterial {
            gem: Some(self),
            ior: self.ior,
            dispersion: self.dispersion,
            absorption: Absorption::PerHalfWidth(self.absorption.into()),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GemMaterial {
    /// The named gem that this is, if any.
    pub gem: Option<&'static Gem>,
    pub ior: f32,
    /// The interval from B to G, as in [`Gem`].
    pub dispersion: f32,
    pub absorption: Absorption,
}

impl GemMaterial {
    pub fn diamond() -> Self {
        GEMS[0].material()
    }
}

/// Beer–Lambert coefficients for red, green and blue.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Absorption {
    /// The stone keeps its colour at any size.
    PerHalfWidth(Vec3),
    /// A larger copy is deeper, as in glTF.
    PerWorldLength(Vec3),
}

impl Absorption {
    /// The mean path of the light that a brilliant returns face up, in half widths.
    const FACE_UP_PATH: f32 = 3.0;

    /// The absorption with which a stone shows about this linear colour face up.
    pub fn showing(colour: Vec3) -> Self {
        Self::PerHalfWidth(colour.map(|channel| -channel.clamp(0.002, 1.0).ln()) / Self::FACE_UP_PATH)
    }
}
