//! The optics of one stone.

use super::species::{SPECIES, Species};
use glam::Vec3;

/// What a stone is made of: a gem that is known by name, or one of your own.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Gem {
    /// The refractive index, from 1 to 5.
    pub ior: f32,
    /// The dispersion as gemmologists give it, from 0 to 1: the difference in index between the B and G Fraunhofer
    /// lines. Diamond has 0.044.
    pub dispersion: f32,
    /// The extraordinary index minus the ordinary one, from −0.5 to 0.5. Birefringence makes the
    /// back facets look doubled.
    pub birefringence: f32,
    /// The body colour.
    pub absorption: Absorption,
    /// How often light is scattered, per half width of the stone, from 0 to 50. Jade has 3, and a clear gem none.
    pub scattering: f32,
    pub(crate) species: Option<&'static Species>,
}

impl Gem {
    /// A gem with optics of your own, and no birefringence.
    pub const fn custom(ior: f32, dispersion: f32, absorption: Absorption) -> Self {
        Self { ior, dispersion, absorption, birefringence: 0.0, scattering: 0.0, species: None }
    }

    /// Looks up a built-in gem by name, such as `ruby`, in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        Species::named(name).map(Species::gem)
    }

    /// Colourless diamond, with an index of 2.417.
    pub fn diamond() -> Self {
        SPECIES[0].gem()
    }

    /// Every built-in gem.
    pub fn all() -> impl Iterator<Item = Self> {
        SPECIES.iter().map(Species::gem)
    }

    /// The name of the built-in gem that this gem is, or was derived from. A custom gem has none.
    pub fn name(&self) -> Option<&'static str> {
        self.species.map(|species| species.name)
    }

    /// Whether one cannot see through the gem: it is milky, as jade and pearl are, or no light enters it.
    pub fn is_opaque(&self) -> bool {
        self.scattering > 0.0 || self.species.is_some_and(|species| species.opaque.is_some())
    }
}

impl Species {
    /// The species that a gem is, or was derived from.
    pub fn of(gem: &Gem) -> Option<&'static Self> {
        gem.species
    }

    /// Labels `gem` as being of `species`, and keeps the gem's own optics.
    pub fn claim(species: Option<&'static Self>, gem: Gem) -> Gem {
        Gem { species, ..gem }
    }

    pub fn gem(&'static self) -> Gem {
        let absorption = Absorption::PerHalfWidth(self.absorption.into());
        Gem {
            species: Some(self),
            ior: self.ior,
            dispersion: self.dispersion,
            birefringence: self.birefringence,
            absorption,
            scattering: self.scattering,
        }
    }
}

/// A gem's body colour, as Beer–Lambert absorption coefficients for red, green and blue.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Absorption {
    /// Coefficients per half width of the stone, so the stone keeps its colour at any size.
    PerHalfWidth(Vec3),
    /// Coefficients per unit of the scene's length, so a larger stone has a deeper colour, as in glTF.
    PerWorldLength(Vec3),
}

impl Absorption {
    /// The path length, in half widths, that gives a brilliant's face-up colour. It is shorter than the true path, to
    /// make up for the white light that the surface reflects.
    pub const FACE_UP_PATH: f32 = 2.4;
    /// No channel of a colour counts as darker than this, since black would absorb without limit.
    pub const LEAST_TRANSMITTED: f32 = 0.002;

    /// The absorption with which a stone shows about this linear colour face up.
    pub fn showing(colour: Vec3) -> Self {
        Self::PerHalfWidth(colour.map(|channel| -channel.clamp(Self::LEAST_TRANSMITTED, 1.0).ln()) / Self::FACE_UP_PATH)
    }

    /// The linear colour that a stone shows face up: the inverse of [`Self::showing`].
    pub fn shown(self) -> Vec3 {
        (-Self::FACE_UP_PATH * self.coefficients()).exp()
    }

    /// The coefficients, per the unit of length that the variant names.
    pub fn coefficients(self) -> Vec3 {
        let (Self::PerHalfWidth(coefficients) | Self::PerWorldLength(coefficients)) = self;
        coefficients
    }
}
