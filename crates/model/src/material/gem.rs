//! The optics of one stone.

use super::species::{SPECIES, Species};
use glam::Vec3;

/// What a stone is made of: a gem that is known by name, or one of your own.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Gem {
    /// The refractive index, from 1 to 5.
    pub ior: f32,
    /// The gemmologist's interval from B to G, from 0 to 1. Diamond has 0.044.
    pub dispersion: f32,
    /// The extraordinary index less the ordinary one, from −0.5 to 0.5. It doubles the back facets.
    pub birefringence: f32,
    /// The body colour.
    pub absorption: Absorption,
    pub(crate) species: Option<&'static Species>,
}

impl Gem {
    /// A gem of your own.
    pub const fn custom(ior: f32, dispersion: f32, absorption: Absorption) -> Self {
        Self { ior, dispersion, absorption, birefringence: 0.0, species: None }
    }

    /// Such as `ruby`, in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        Species::named(name).map(Species::gem)
    }

    /// Colourless, with an index of 2.417.
    pub fn diamond() -> Self {
        SPECIES[0].gem()
    }

    /// Every gem that has a name.
    pub fn all() -> impl Iterator<Item = Self> {
        SPECIES.iter().map(Species::gem)
    }

    /// The named gem that this is, or was changed from.
    pub fn name(&self) -> Option<&'static str> {
        self.species.map(|species| species.name)
    }

    /// Such as a pearl. It is drawn by its surface alone.
    pub fn is_opaque(&self) -> bool {
        self.species.is_some_and(|species| species.opaque.is_some())
    }
}

impl Species {
    /// The one that a gem is, or was changed from.
    pub fn of(gem: &Gem) -> Option<&'static Self> {
        gem.species
    }

    /// A gem with optics of its own, which still counts as this species.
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
        }
    }
}

/// Beer–Lambert coefficients for red, green and blue.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Absorption {
    /// The stone keeps its colour at any size.
    PerHalfWidth(Vec3),
    /// A larger copy is deeper, as in glTF.
    PerWorldLength(Vec3),
}

impl Absorption {
    /// The path, in half widths, that gives a brilliant's face-up colour. It is shorter than the true
    /// one, to make up for the white that the surface reflects.
    pub const FACE_UP_PATH: f32 = 2.4;

    /// The absorption with which a stone shows about this linear colour face up.
    pub fn showing(colour: Vec3) -> Self {
        Self::PerHalfWidth(colour.map(|channel| -channel.clamp(0.002, 1.0).ln()) / Self::FACE_UP_PATH)
    }

    /// The reverse of [`Self::showing`].
    pub fn shown(self) -> Vec3 {
        (-Self::FACE_UP_PATH * self.coefficients()).exp()
    }

    /// In the unit that the variant names.
    pub fn coefficients(self) -> Vec3 {
        let (Self::PerHalfWidth(coefficients) | Self::PerWorldLength(coefficients)) = self;
        coefficients
    }
}
