//! Analytic cuts: half-spaces, and the meshes that they enclose. Each has its table toward +Y, its
//! girdle at y = 0 and a width of 2.

mod polytope;
mod round;

use crate::scene::{Axes, HalfSpaces, Shape};
use anyhow::Result;
use glam::DVec3;

pub const NAMES: &[&str] = &["round"];

/// The built-in cut of this name, if there is one.
pub fn built_in(name: &str) -> Option<Result<Shape>> {
    let planes = name.eq_ignore_ascii_case("round").then(|| round::Round::default().planes())?;
    Some(shape("round", HalfSpaces { planes, mirrored_in_x: false }))
}

/// The stone that half-spaces enclose, with its table toward +Y.
pub fn shape(name: &str, half_spaces: HalfSpaces) -> Result<Shape> {
    let mesh = polytope::mesh(&half_spaces.planes)?;
    let axes = Axes::about(&mesh, DVec3::Y);
    Ok(Shape { name: name.into(), mesh, axes, half_spaces: Some(half_spaces), corner_normals: None })
}
