//! Cuts as a faceter makes them: tiers of planes, which enclose a stone.
//!
//! A built-in cut has its table toward +Y, its girdle at y = 0, its length along Z and a width of
//! about 2.

mod block;
mod brilliant;
mod catalogue;
mod design;
mod gear;
mod grade;
mod outline;
mod plane;
mod plane_tree;
mod polytope;
mod proportions;
mod scaling;
mod simple;
mod snapping;
mod suiting;
#[cfg(test)]
mod tests;

pub use catalogue::{BuiltIn, CATALOGUE};
pub use design::{Design, ON_MIRROR, Tier};
pub use gear::{Gear, Row};
pub use proportions::{Proportions, critical_angle};
pub use scaling::Scaling;
pub use snapping::Symmetry;
pub use suiting::MIN_BRILLIANT_IOR;

use crate::shape::{HalfSpaces, Shape};

/// The stone that half-spaces enclose, with its table toward +Y.
pub fn shape(name: &str, solid: HalfSpaces) -> anyhow::Result<Shape> {
    let mut design = Design { name: name.into(), mirrored_in_x: solid.mirrored_in_x, ..Design::default() };
    design.add("", solid.planes);
    design.shape()
}
