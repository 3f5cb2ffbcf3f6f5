//! Cheap measures of a solid's raw triangles, which hold for any winding and need no mended body.

use crate::formats::source::{Source, bounds};
use crate::topology::solid::Solid;
use crate::topology::surface::{area_and_middle, area_vector, coverage};
use glam::DVec3;
use rayon::prelude::*;
use std::ops::Range;

/// The least volume of a solid with depth, over its area to the power of 1.5. A ball has 0.094.
const MIN_VOLUME_FOR_AREA: f64 = 1e-3;
/// How many times a compact solid's surface covers the sphere of directions from its middle. A convex solid has 1.
const COMPACT_COVERAGE: Range<f64> = 0.7..1.3;
/// The same for a dome with no base. Half a ball has an openness of 0.5.
const DOME_COVERAGE: Range<f64> = 0.45..0.9;
const MIN_DOME_OPENNESS: f64 = 0.4;
/// A pane's greatest thickness, over the square root of its face's area.
const THICKEST_PANE: f64 = 0.08;
/// A solid of fewer triangles than a box is a scrap.
const BOX_TRIANGLES: usize = 12;
/// A solid is a speck if its area is below this fraction of that of the largest solid in its primitive.
const SPECK_SHARE: f64 = 1e-6;
/// The same limit for a scrap.
const SCRAP_SPECK_SHARE: f64 = 1e-3;

#[derive(Clone, Copy)]
pub(super) struct Silhouette {
    /// The surface area. This field and the next three are in the space of the solid's mesh.
    pub area: f64,
    pub middle: DVec3,
    pub radius: f64,
    pub bounds: (DVec3, DVec3),
    /// The fraction of the area that faces one way with nothing facing back: 0 if closed, and 1 for a flat sheet.
    pub openness: f64,
    pub is_thin: bool,
    /// Whether the solid has no depth, or is one of the closed specks that tessellation leaves beside real solids.
    pub is_flat: bool,
    /// Whether the surface is seen once in every direction from the middle: closed, and neither a ring nor a cup.
    pub is_compact: bool,
    pub is_open_dome: bool,
}

/// The silhouette of each solid.
pub(super) fn measure(source: &Source, solids: &[Solid]) -> Vec<Silhouette> {
    let mut outlines: Vec<Silhouette> = solids.par_iter().map(|solid| measure_alone(source, solid)).collect();
    let mut largest = vec![0f64; source.primitives.len()];
    for (solid, outline) in solids.iter().zip(&outlines).filter(|(_, outline)| !outline.is_flat) {
        let largest = &mut largest[solid.patches[0].primitive];
        *largest = largest.max(outline.area);
    }
    for (solid, outline) in solids.iter().zip(&mut outlines) {
        let speck_share = if solid.triangle_count() < BOX_TRIANGLES { SCRAP_SPECK_SHARE } else { SPECK_SHARE };
        outline.is_flat |= outline.area < speck_share * largest[solid.patches[0].primitive];
    }
    outlines
}

fn measure_alone(source: &Source, solid: &Solid) -> Silhouette {
    let ((area, middle), bounds) =
        rayon::join(|| area_and_middle(solid.corners(source)), || bounds(solid.corners(source).flatten()));
    let (mut volume, mut covered, mut opening, mut farthest) = (0.0, 0.0, DVec3::ZERO, 0f64);
    solid.corners(source).for_each(|[a, b, c]| {
        let corners @ [a, b, c] = [a - middle, b - middle, c - middle];
        volume += a.dot(b.cross(c)).abs() / 6.0;
        covered += coverage(corners);
        opening += area_vector(corners);
        farthest = corners.map(DVec3::length_squared).into_iter().fold(farthest, f64::max);
    });
    let has_depth = volume > MIN_VOLUME_FOR_AREA * area.powf(1.5);
    Silhouette {
        area,
        middle,
        radius: farthest.sqrt(),
        bounds,
        openness: opening.length() / area,
        is_thin: volume < THICKEST_PANE * (area / 2.0).powf(1.5),
        is_flat: !has_depth,
        is_compact: has_depth && COMPACT_COVERAGE.contains(&covered),
        is_open_dome: has_depth && opening.length() > MIN_DOME_OPENNESS * area && DOME_COVERAGE.contains(&covered),
    }
}
