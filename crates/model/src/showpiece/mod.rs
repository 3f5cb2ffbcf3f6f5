//! The showpiece: one large iolite in near darkness, whose colour changes as it turns. It is stylised, and has its own
//! render pass in place of the physical integrator.

mod orbit;
#[cfg(test)]
mod tests;

pub use orbit::Orbit;

use crate::{cut, material::Gem, scene::Scene, shape::HalfSpaces};
use anyhow::Result;
use glam::{DVec3, DVec4};

/// The table's height and the culet's depth.
const CAPS: [f64; 2] = [0.4, 0.86];
/// Each tier of eight: its slope from the table in degrees, its turn from the girdle facets, and a
/// point that it passes through, as a distance from the axis and a height.
const TIERS: [(f64, f64, [f64; 2]); 5] = [
    (90.0, 0.0, [1.0, 0.0]),      // girdle
    (36.0, 0.0, [1.0, 0.05]),     // crown
    (50.0, 22.5, [1.05, 0.03]),   // star
    (128.0, 0.0, [1.0, -0.05]),   // pavilion
    (143.0, 22.5, [0.72, -0.43]), // lower pavilion
];
const AXIS_TILT_DEGREES: f64 = 20.0;

fn facet((slope, turn, [reach, height]): (f64, f64, [f64; 2]), step: u32) -> DVec4 {
    let (sin, cos) = slope.to_radians().sin_cos();
    DVec3::new(sin, cos, 0.0).rotate_y(-(turn + 45.0 * f64::from(step)).to_radians()).extend(sin * reach + cos * height)
}

/// The table, the culet, and as many facets of each tier as `steps` gives for the tier's turn.
fn planes(steps: impl Fn(f64) -> u32) -> Vec<DVec4> {
    let tiers = TIERS.into_iter().flat_map(|tier| (0..steps(tier.1)).map(move |step| facet(tier, step)));
    [DVec3::Y.extend(CAPS[0]), DVec3::NEG_Y.extend(CAPS[1])].into_iter().chain(tiers).collect()
}

/// The showpiece's stone as a mesh, for framing and for export.
pub fn scene() -> Result<Scene> {
    let shape = cut::shape("showpiece", HalfSpaces { planes: planes(|_| 8), mirrored_in_x: false })?;
    Ok(Scene::of_stone(shape, Gem::named("iolite").unwrap_or_else(Gem::diamond)))
}

/// The crystal axes that transmit violet-indigo, straw-gold and ice-blue.
pub fn crystal_axes() -> [DVec3; 3] {
    [0.0, 120.0, 240.0].map(|azimuth: f64| orbit::direction(glam::DVec2::new(azimuth, AXIS_TILT_DEGREES)))
}

/// Each axis's share of the colour, seen from a unit direction. At least one is always zero.
pub fn colour_weights(toward_eye: DVec3) -> DVec3 {
    // From overhead all three weights are equal, and the first axis must win.
    const TIE_BREAK: DVec3 = DVec3::new(2e-4, 1e-4, 0.0);
    let weights = DVec3::from(crystal_axes().map(|axis| axis.dot(toward_eye).powi(4))) + TIE_BREAK;
    let above_least = weights - weights.min_element();
    if above_least == DVec3::ZERO { DVec3::X } else { above_least / above_least.element_sum() }
}

/// The planes of one eighth of a turn, into which the shader folds space.
pub fn wedge() -> Vec<DVec4> {
    planes(|turn| if turn == 0.0 { 2 } else { 1 })
}
