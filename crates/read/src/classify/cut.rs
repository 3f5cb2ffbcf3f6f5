//! Tests whether a body is cut like a gem: a table, a crown that slopes away from the table, and a deeper pavilion that
//! ends in a point or a keel. Lengths are in radii.

use super::facets::{FACING_UP, Facets, MIN_CUT_FACETS, MIN_CUT_VOLUME, bottom_and_top};
use crate::topology::body::Body;
use gemcube_model::shape::upright::Facet;
use glam::Vec3;
use std::ops::Range;

/// This many of the largest facets are tried as the table.
const TABLE_CANDIDATES: usize = 12;

/// Crown facets slope 8° to 73° from the table.
const CROWN_COSINES: Range<f32> = 0.3..0.99;
/// Pavilion facets face 14° to 87° from straight down.
const PAVILION_COSINES: Range<f32> = -0.97..-0.05;
/// A flat base faces within 8° of straight down.
const BASE_COSINES: Range<f32> = -2.0..-0.99;

/// The share of the depth, from the bottom, whose vertices make the culet.
const CULET_DEPTH_SHARE: f32 = 0.05;
/// The share of the depth by which a vertex may stand above the table.
const MAX_ABOVE_TABLE: f32 = 0.05;
/// The table's least fraction of the face-up area.
const MIN_TABLE_SHARE: f32 = 0.08;
/// The crown's least fraction of the face-up area. A cone has no crown.
const MIN_CROWN_SHARE: f32 = 0.1;
/// The pavilion's least fraction of the face-up area.
const MIN_PAVILION_SHARE: f32 = 0.88;
/// How far the culet may lie off the axis. A culet lies under the table, which a prong's tip need not.
const MAX_CULET_OFFSET: f32 = 0.35;
/// A flat base's greatest area, as a fraction of the table's.
const MAX_BASE_SHARE: f32 = 0.4;
/// The top's greatest height over the centre of mass, as a fraction of the depth: the mass lies nearer to the table.
const MAX_TOP_HEIGHT: f32 = 0.45;
/// The allowed depth, over the square root of the face-up area.
const DEPTH_RATIOS: Range<f32> = 0.15..1.3;
/// A brilliant fills 0.45 of its bounding prism and a step cut up to 0.6, but a dome or a bead fills two thirds.
const MAX_PRISM_FILL: f32 = 0.67;
/// The limit on fill for a body of many small facets, which cannot be a step cut.
const MAX_PRISM_FILL_IF_FINE: f32 = 0.52;

/// A body's proportions, if one facet is taken as its table. Areas are as seen along that facet's normal.
struct CutMeasures {
    up: Vec3,
    face_up_area: f32,
    table_area: f32,
    crown_area: f32,
    pavilion_area: f32,
    /// The area that lies opposite the table, and parallel to it.
    base_area: f32,
    /// The table's height above the centre of mass.
    table_height: f32,
    /// The highest vertex's height above the centre of mass.
    top_height: f32,
    depth: f32,
    /// The culet's distance from the axis through the centre of mass.
    culet_offset: f32,
}

/// The table's normal, if the body is cut like a gem.
pub(super) fn table_normal(body: &Body, facets: &Facets) -> Option<Vec3> {
    let volume = body.volume_at_unit_radius();
    if facets.largest_first.len() < MIN_CUT_FACETS || volume < MIN_CUT_VOLUME {
        return None;
    }
    let candidates = facets.largest_first.iter().take(TABLE_CANDIDATES);
    let best = candidates
        .map(|table| CutMeasures::measure(body, facets, table))
        .filter(|measures| measures.fit_a_cut(volume, facets.are_few))
        .min_by(|a, b| a.culet_offset.total_cmp(&b.culet_offset))?;
    facets.are_whole_and_nearly_convex(body).then_some(best.up)
}

impl CutMeasures {
    fn measure(body: &Body, facets: &Facets, table: &Facet) -> Self {
        let up = table.normal;
        let [bottom, top] = bottom_and_top(body, up);
        let depth = top - bottom;
        let culet = || body.mesh.positions().iter().filter(|p| p.dot(up) < bottom + CULET_DEPTH_SHARE * depth);
        Self {
            up,
            face_up_area: facets.projected_area(up, FACING_UP),
            table_area: table.area,
            crown_area: facets.projected_area(up, CROWN_COSINES),
            pavilion_area: facets.projected_area(up, PAVILION_COSINES),
            base_area: facets.projected_area(up, BASE_COSINES),
            table_height: table.distance,
            top_height: top,
            depth,
            culet_offset: (culet().sum::<Vec3>() / culet().count() as f32).reject_from_normalized(up).length(),
        }
    }

    fn fit_a_cut(&self, volume: f32, has_few_facets: bool) -> bool {
        let max_fill = if has_few_facets { MAX_PRISM_FILL } else { MAX_PRISM_FILL_IF_FINE };
        self.top_height - self.table_height < MAX_ABOVE_TABLE * self.depth
            && self.table_area > MIN_TABLE_SHARE * self.face_up_area
            && self.crown_area > MIN_CROWN_SHARE * self.face_up_area
            && self.pavilion_area > MIN_PAVILION_SHARE * self.face_up_area
            && self.culet_offset < MAX_CULET_OFFSET
            && self.base_area < MAX_BASE_SHARE * self.table_area
            && self.top_height < MAX_TOP_HEIGHT * self.depth
            && DEPTH_RATIOS.contains(&(self.depth / self.face_up_area.sqrt()))
            && volume < max_fill * self.face_up_area * self.depth
    }
}

/// A count of the facets on a cut's crown and pavilion.
#[derive(Default)]
pub(super) struct Slopes {
    pub facets: usize,
    /// How many distinct slopes the facets have.
    pub tiers: usize,
}

impl Slopes {
    pub fn count(facets: &Facets, up: Vec3) -> Self {
        /// Slopes within this many radians are one tier.
        const SAME_TIER: f32 = 0.012;
        let sloping = facets.facing(up, CROWN_COSINES).chain(facets.facing(up, PAVILION_COSINES));
        let mut angles: Vec<f32> = sloping.map(|facet| facet.normal.dot(up).acos()).collect();
        angles.sort_by(f32::total_cmp);
        let facets = angles.len();
        angles.dedup_by(|next, kept| *next - *kept < SAME_TIER);
        Self { facets, tiers: angles.len() }
    }
}
