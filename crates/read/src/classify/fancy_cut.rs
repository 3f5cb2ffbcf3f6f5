//! Tests whether a body is faceted like a cut with no table or no pointed pavilion, such as a rose or a checkerboard.

use super::facets::{FACING_UP, Facets, MIN_CUT_FACETS, MIN_CUT_VOLUME, bottom_and_top, total_area};
use crate::topology::body::Body;
use gemcube_model::shape::upright;
use std::ops::Range;

/// Sloping facets face 4° to 84° from straight up.
const UPPER_SLOPE_COSINES: Range<f32> = 0.1..0.998;
const LOWER_SLOPE_COSINES: Range<f32> = -UPPER_SLOPE_COSINES.end..-UPPER_SLOPE_COSINES.start;
/// Walls are within 6° of vertical.
const WALL_COSINES: Range<f32> = LOWER_SLOPE_COSINES.end..UPPER_SLOPE_COSINES.start;

/// The greatest depth, over the square root of the face-up area. A ball has 1.13.
const MAX_DEPTH_RATIO: f32 = 0.9;
/// The sloping facets' least fraction of the face-up area.
const MIN_SLOPING_SHARE: f32 = 0.3;
/// The walls' greatest fraction of the whole surface.
const MAX_WALL_SHARE: f32 = 0.2;
/// The least spread of slopes, which rules out a cone and a chamfered plate: each has only one slope.
const MIN_SLOPE_SPREAD: f32 = 0.08;

/// A body's proportions along its own axis.
struct FancyCutMeasures {
    depth: f32,
    face_up_area: f32,
    /// The part of the face-up area that is neither level nor upright.
    sloping_area: f32,
    wall_area: f32,
    /// The difference between the cosines of the flattest and the steepest sloping facet.
    slope_spread: f32,
}

pub(super) fn is_fancy_cut(body: &Body, facets: &Facets) -> bool {
    facets.largest_first.len() > MIN_CUT_FACETS
        && facets.are_few
        && body.volume_at_unit_radius() > MIN_CUT_VOLUME
        && FancyCutMeasures::measure(body, facets).fit_a_fancy_cut(facets.area)
        && facets.are_whole_and_nearly_convex(body)
}

impl FancyCutMeasures {
    fn measure(body: &Body, facets: &Facets) -> Self {
        let up = upright::up(&body.mesh).as_vec3();
        let [bottom, top] = bottom_and_top(body, up);
        let sloping = || facets.facing(up, UPPER_SLOPE_COSINES).chain(facets.facing(up, LOWER_SLOPE_COSINES));
        let cosines = || sloping().map(|facet| facet.normal.dot(up).abs());
        Self {
            depth: top - bottom,
            face_up_area: facets.projected_area(up, FACING_UP),
            sloping_area: facets.projected_area(up, UPPER_SLOPE_COSINES),
            wall_area: total_area(facets.facing(up, WALL_COSINES)),
            slope_spread: cosines().fold(0.0, f32::max) - cosines().fold(1.0, f32::min),
        }
    }

    fn fit_a_fancy_cut(&self, whole_area: f32) -> bool {
        self.depth < MAX_DEPTH_RATIO * self.face_up_area.sqrt()
            && self.sloping_area > MIN_SLOPING_SHARE * self.face_up_area
            && self.wall_area < MAX_WALL_SHARE * whole_area
            && self.slope_spread > MIN_SLOPE_SPREAD
    }
}
