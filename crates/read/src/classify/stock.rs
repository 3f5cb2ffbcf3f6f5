//! Tests whether a body is a piece of a goldsmith's stock: a wire, a bar or a plate. A chamfer can make any look cut.

use super::facets::{FACING_UP, Facets, bottom_and_top};
use crate::topology::body::Body;

/// A wire is at least this many times as long as it is thick. So is a long baguette, but that has a table.
const MIN_WIRE_RATIO: f32 = 2.8;
/// A wire's largest face is at most this share of its surface.
const MAX_WIRE_FACE: f32 = 0.115;
/// A bar's end covers this share of what is seen along it.
const MIN_SAWN_SHARE: f32 = 0.5;
/// A plate's two faces each cover this share of its outline, and its thickness is at most this share of its width.
const MIN_PLATE_FACE: f32 = 0.45;
const THICKEST_PLATE: f32 = 0.3;

pub(super) fn is_wire_or_plate(body: &Body, facets: &Facets) -> bool {
    let Some(largest) = facets.largest_first.first() else { return false };
    let thickness = |axis| {
        let [bottom, top] = bottom_and_top(body, axis);
        top - bottom
    };
    let (up, points) = (largest.normal, body.mesh.positions());
    let outline = facets.projected_area(up, FACING_UP);
    let faces = [0.999..2.0, -2.0..-0.999].map(|cosines| facets.projected_area(up, cosines));
    let is_plate =
        faces.iter().all(|&face| face > MIN_PLATE_FACE * outline) && thickness(up) < THICKEST_PLATE * outline.sqrt();

    let farthest_from =
        |from: glam::Vec3| points.iter().copied().max_by_key(|point| point.distance_squared(from).to_bits());
    let tip = farthest_from(glam::Vec3::ZERO).unwrap_or_default();
    let along = (farthest_from(tip).unwrap_or_default() - tip).normalize_or(glam::Vec3::X);
    // The line between two rims is askew, but the side of a wire is not.
    let along = if along.dot(up).abs() < 0.5 { along.reject_from(up).normalize() } else { along };
    let (across, other) = along.any_orthonormal_pair();
    let widths = (0..8).map(|step| (step as f32 * std::f32::consts::FRAC_PI_8).sin_cos());
    let narrowest = widths.map(|(sin, cos)| thickness(across * cos + other * sin)).fold(f32::MAX, f32::min);
    if thickness(along) < MIN_WIRE_RATIO * narrowest {
        return is_plate;
    }
    // A baguette slopes at its ends too, where a bar is sawn off square.
    let end = facets.largest_first.iter().find(|facet| facet.normal.dot(along).abs() > 0.9).map(|facet| facet.normal);
    let is_sawn = end.is_some_and(|end| {
        facets.projected_area(end, 0.98..2.0) > MIN_SAWN_SHARE * facets.projected_area(end, FACING_UP)
    });
    is_plate || is_sawn || largest.area < MAX_WIRE_FACE * facets.area && is_round(facets, along)
}

/// Whether a body shows about the same area from every side of an axis.
fn is_round(facets: &Facets, along: glam::Vec3) -> bool {
    let across = along.any_orthonormal_vector();
    let seen = (0..6).map(|step| facets.projected_area(across.rotate_axis(along, step as f32 * 0.52), FACING_UP));
    let (least, most) = seen.fold((f32::MAX, 0f32), |(least, most), area| (least.min(area), most.max(area)));
    least > 0.72 * most
}
