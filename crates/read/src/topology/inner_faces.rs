//! Removes the spikes and walls that game gems hang inside their shell to fake sparkle. Traced
//! light would stop at them.

use super::solid::Solid;
use super::surface::{area_and_middle, area_vector, coverage};
use crate::formats::source::Source;
use glam::DVec3;

/// The largest solid that is searched: the search is quadratic, and game gems are coarse.
const MAX_TRIANGLES: usize = 6000;
/// How far a vertex may stand out of the plane of an outermost triangle, in radii.
const OVERHANG: f64 = 0.02;
/// The share of all directions that the outermost triangles cover in a solid that is nearly convex.
const MIN_OUTERMOST: f64 = 0.8;
/// A whole shell covers all directions once, to within this.
const SHELL_SLACK: f64 = 0.02;

/// Removes a solid's inner faces, if a whole and nearly convex shell is left. Returns whether any were removed.
pub(super) fn remove(source: &Source, solid: &mut Solid) -> bool {
    // Faces that hang from a shell's edges split it into several patches, so a single patch has none.
    if solid.patches.len() < 2 || solid.triangle_count() > MAX_TRIANGLES {
        return false;
    }
    let middle = area_and_middle(solid.corners(source)).1;
    let triangles: Vec<[DVec3; 3]> = solid.corners(source).map(|corners| corners.map(|point| point - middle)).collect();
    let Some(is_inner) = find(&triangles) else { return false };
    let mut is_inner = is_inner.into_iter();
    solid.patches.iter_mut().for_each(|patch| patch.triangles.retain(|_| is_inner.next() == Some(false)));
    solid.patches.retain(|patch| !patch.triangles.is_empty());
    true
}

/// Whether each triangle is an inner face. Positions are relative to the solid's middle.
fn find(triangles: &[[DVec3; 3]]) -> Option<Vec<bool>> {
    let covered = |keep: &dyn Fn(usize) -> bool| -> f64 {
        (0..triangles.len()).filter(|&number| keep(number)).map(|number| coverage(triangles[number])).sum()
    };
    let points = triangles.as_flattened();
    let slack = OVERHANG * points.iter().map(|point| point.length()).fold(0.0, f64::max);
    let is_outermost = |&corners: &[DVec3; 3]| {
        let normal = area_vector(corners).normalize_or_zero();
        let distance = normal.dot(corners[0]);
        // Stride through the points: those far apart in the list are mostly far apart on the solid, so a
        // failing triangle fails early.
        let mut scattered = (0..7).flat_map(|first| points.iter().skip(first).step_by(7));
        scattered.all(|point| point.dot(normal) * distance.signum() < distance.abs() + slack)
    };
    let whole = covered(&|_| true);
    if (whole - 1.0).abs() < 1e-3 || whole < 1.0 {
        return None;
    }
    let outermost: Vec<bool> = triangles.iter().map(is_outermost).collect();
    if covered(&|number| outermost[number]) < MIN_OUTERMOST {
        return None;
    }
    let is_hidden = |corners: &[DVec3; 3]| {
        let centre = corners.iter().sum::<DVec3>() / 3.0;
        triangles.iter().any(|&other| is_beyond(other, centre * (1.0 + 0.1 * slack / centre.length())))
    };
    let is_inner: Vec<bool> = triangles.iter().zip(outermost).map(|(own, is_out)| !is_out && is_hidden(own)).collect();
    (is_inner.contains(&true) && (covered(&|number| !is_inner[number]) - 1.0).abs() < SHELL_SLACK).then_some(is_inner)
}

/// Whether the ray from the origin through `point` hits the triangle beyond that point.
fn is_beyond([a, b, c]: [DVec3; 3], point: DVec3) -> bool {
    let shares = DVec3::new(point.dot(b.cross(c)), point.dot(c.cross(a)), point.dot(a.cross(b))) / a.dot(b.cross(c));
    shares.min_element() > -1e-9 && shares.element_sum() < 1.0
}
