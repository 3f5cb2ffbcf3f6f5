//! Tests whether a body is shaped like a cabochon: smooth, convex, and wider than it is deep. Lengths are in radii.

use super::facets::{Facets, bottom_and_top};
use crate::topology::body::Body;
use gemcube_model::{Axes, shape::upright};
use glam::{Vec2, Vec3};
use std::ops::Range;

/// A dome's greatest volume at a radius of 1. A ball has 4.2, and half of one 1.7.
const MAX_VOLUME: f32 = 3.2;
/// Depth over width.
const DEPTH_RATIOS: Range<f64> = 0.15..0.8;
/// Length over width.
const MAX_LENGTH_RATIO: f64 = 2.6;
/// Where a setting touches a dome, in the dome's half widths from its axis.
const RIM: Range<f32> = 0.6..1.35;
/// The fraction of a dome's height above the girdle that a setting must reach.
const MIN_GRIP: f32 = 0.03;

#[derive(Clone, Copy)]
pub(crate) struct Dome {
    up: Vec3,
    /// The length and width axes, divided by the half length and the half width.
    across: [Vec3; 2],
    girdle: f32,
    top: f32,
}

impl Dome {
    pub(super) fn measure(body: &Body, facets: &Facets, is_smooth: impl FnOnce() -> bool) -> Option<Self> {
        if body.volume_at_unit_radius() > MAX_VOLUME || !is_smooth() || !facets.are_whole_and_nearly_convex(body) {
            return None;
        }
        let Axes { up, along, length, width, depth, .. } = Axes::about(&body.mesh, upright::up(&body.mesh));
        let across = [(along, length), (up.cross(along), width)];
        let across = across.map(|(axis, size)| (2.0 * body.mesh.radius() / size * axis).as_vec3());
        let (up, heights) = (up.as_vec3(), upright::rim_heights(body.mesh.positions(), up.as_vec3()));
        let (girdle, top) = (heights.iter().sum::<f32>() / heights.len() as f32, bottom_and_top(body, up)[1]);
        (DEPTH_RATIOS.contains(&(depth / width)) && length < MAX_LENGTH_RATIO * width).then_some(Self {
            up,
            across,
            girdle,
            top,
        })
    }

    /// Whether some of these points rise above the dome's girdle on every side, as a setting does.
    pub fn is_held_by(&self, points: impl Iterator<Item = Vec3>) -> bool {
        let heights = self.girdle + MIN_GRIP * (self.top - self.girdle)..2.0 * self.top - self.girdle;
        let seen = points.filter(|point| heights.contains(&point.dot(self.up)));
        let around = seen.map(|point| Vec2::from(self.across.map(|axis| axis.dot(point))));
        let sector = |place: Vec2| 1u16 << ((place.to_angle().to_degrees() / 22.5 + 8.0) as u32 % 16);
        let sectors = around.filter(|place| RIM.contains(&place.length())).fold(0, |all, place| all | sector(place));
        // Three prongs leave gaps of five sectors.
        (0..16).all(|turn| sectors.rotate_left(turn) & 0x3f != 0)
    }
}
