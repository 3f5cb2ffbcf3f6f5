//! A body's facets, and the measures that every test of a cut takes of them. Lengths are in radii.
//!
//! A facet's *cosine* is that of the angle between its normal and an axis: 1 faces up, 0 sideways and −1 down.

use crate::topology::body::Body;
use gemcube_model::shape::upright::{self, Facet};
use glam::Vec3;
use std::ops::Range;

/// The cosines of every facet that is seen from above. The upper end leaves room for rounding.
pub(super) const FACING_UP: Range<f32> = 0.0..2.0;
/// The fewest facets of a cut: a table, and four facets each above and below the girdle.
pub(super) const MIN_CUT_FACETS: usize = 9;
/// A cut's least volume at a radius of 1: half that of a baguette four times as long as it is wide.
pub(super) const MIN_CUT_VOLUME: f32 = 0.07;

/// A body has few facets if this many of its largest make up [`FEW_FACETS_SHARE`] of its area.
const FEW_FACETS: usize = 100;
const FEW_FACETS_SHARE: f32 = 0.75;
/// Convexity is tested on this many of the largest facets.
const CONVEXITY_FACETS: usize = 48;
/// How far a vertex may stand out of the plane of an outermost facet.
const MAX_OVERHANG: f32 = 0.08;
/// The least fraction of the tested area that must be outermost. Real stones are seldom quite convex,
/// and a heart has a cleft.
const MIN_OUTERMOST_SHARE: f32 = 0.7;
/// With this share of its surface patched over holes, a body's shape is no evidence of a cut.
const MAX_PATCHED_SHARE: f64 = 0.3;

pub(super) struct Facets {
    pub largest_first: Vec<Facet>,
    pub area: f32,
    /// Whether most of the area is in a few facets, unlike a finely meshed dome's.
    pub are_few: bool,
}

impl Facets {
    pub fn measure(body: &Body) -> Self {
        let largest_first = upright::facets_despite(&body.mesh, body.noise);
        let area = total_area(&largest_first);
        let are_few = total_area(largest_first.iter().take(FEW_FACETS)) > FEW_FACETS_SHARE * area;
        Self { largest_first, area, are_few }
    }

    /// The facets whose cosine with `up` is in a range.
    pub fn facing(&self, up: Vec3, cosines: Range<f32>) -> impl Iterator<Item = &Facet> {
        self.largest_first.iter().filter(move |facet| cosines.contains(&facet.normal.dot(up)))
    }

    /// The area, projected along `up`, of the facets whose cosine is in a range.
    pub fn projected_area(&self, up: Vec3, cosines: Range<f32>) -> f32 {
        self.facing(up, cosines).map(|facet| facet.normal.dot(up).abs() * facet.area).sum()
    }

    pub fn are_whole_and_nearly_convex(&self, body: &Body) -> bool {
        let largest = || self.largest_first.iter().take(CONVEXITY_FACETS);
        let is_outermost =
            |facet: &&Facet| body.mesh.positions().iter().all(|p| p.dot(facet.normal) < facet.distance + MAX_OVERHANG);
        body.patched_share < MAX_PATCHED_SHARE
            && total_area(largest().filter(is_outermost)) > MIN_OUTERMOST_SHARE * total_area(largest())
    }
}

pub(super) fn total_area<'a>(facets: impl IntoIterator<Item = &'a Facet>) -> f32 {
    facets.into_iter().map(|facet| facet.area).sum()
}

/// The lowest and the highest point along `up`, from the centre of mass.
pub(super) fn bottom_and_top(body: &Body, up: Vec3) -> [f32; 2] {
    upright::span(body.mesh.positions().iter().map(|point| point.dot(up))).to_array()
}
