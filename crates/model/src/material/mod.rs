//! What parts are made of.

mod gem;
mod opaque;
mod species;
pub mod spectrum;
mod surface;

pub use gem::{Absorption, Gem};
pub use opaque::{OpaqueForm, Phenomenon};
pub use species::{SPECIES, Species};
pub use surface::{Detail, METALS, Metal, Opacity, Pattern, Surface};
