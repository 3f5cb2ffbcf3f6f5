//! The thickest mandrel that a ring slides onto.

use super::hole::{SPRUE_REACH, sector};
use crate::{scene::Scene, view::Pose};
use glam::{DVec2, DVec3, DVec4, Vec3Swizzles, Vec4Swizzles};
use rayon::prelude::*;

/// The search starts with steps of this fraction of the rough radius, and halves them `HALVINGS` times.
const FIRST_STEP: f64 = 0.04;
const HALVINGS: i32 = 9;
const TRIES: usize = 160;
/// How far the mandrel may move from the first guess. Without a limit it would wander out of an open ring's gap.
const MAX_DRIFT: f64 = 0.2;
const SECTORS: usize = 32;

#[derive(Clone, Copy, Debug)]
pub struct Bore {
    pub centre: DVec3,
    pub radius: f64,
    pub has_sprue: bool,
}

impl Bore {
    /// The bore of the scene's first piece, or `None` if that is no ring or bangle.
    pub fn of(scene: &Scene, pose: &Pose) -> Option<Self> {
        let (hole, scene) = (pose.hole?, scene.piece(0));
        let (middle, rough) = (hole.centre, hole.radius);
        let (right, up) = (pose.up.cross(pose.front), pose.up);
        let local = |point: DVec3| DVec3::from([right, up, pose.front].map(|axis| (point - middle).dot(axis))) / rough;
        let triangles = scene.triangles_of(scene.metal_props()).map(|corners| corners.map(local));
        let mut edges: Vec<[DVec3; 2]> = triangles.flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]]).collect();
        // A mandrel is given by its axis: where that crosses the ring's plane (xy), and its slope (zw).
        let nearest = |axis: DVec4, edge: &[DVec3; 2]| {
            let seen = |end: DVec3| end.xy() - axis.xy() - axis.zw() * end.z;
            let (from, to) = (seen(edge[0]), seen(edge[1]));
            let along = (-from.dot(to - from) / from.distance_squared(to).max(1e-30)).clamp(0.0, 1.0);
            from.lerp(to, along)
        };
        let clearance = |axis, edge: &[DVec3; 2]| nearest(axis, edge).length();
        if hole.is_barred {
            // A sprue will be cut off, so the mandrel passes it, and the metal where it joins.
            let is_inside = |edge: &[DVec3; 2]| clearance(DVec4::ZERO, edge) < SPRUE_REACH;
            let ends = edges.iter().filter(|edge| is_inside(edge)).flatten().filter(|end| end.xy().length() > 0.6);
            let barred = ends.fold(0u32, |sectors, end| sectors | 1 << sector(end.xy(), SECTORS));
            let barred = barred | barred.rotate_left(1) | barred.rotate_right(1);
            edges.retain(|edge| !is_inside(edge) && barred >> sector(nearest(DVec4::ZERO, edge), SECTORS) & 1 == 0);
        }
        let deepest = edges.iter().flatten().map(|end| end.z.abs()).fold(0.0, f64::max);
        let (mut axis, mut random) = (DVec4::ZERO, fastrand::Rng::with_seed(1));
        let mut edges: Vec<(f64, [DVec3; 2])> =
            edges.into_par_iter().map(|edge| (clearance(axis, &edge), edge)).collect();
        let mut radius = edges.iter().map(|edge| edge.0).fold(f64::MAX, f64::min);
        for step in (0..HALVINGS).map(|halvings| FIRST_STEP / 2f64.powi(halvings)) {
            let start = axis;
            edges.par_iter_mut().for_each(|(own, edge)| *own = clearance(start, edge));
            edges.retain(|edge| edge.0 < radius + 8.0 * step);
            // The nearest edges come first, so most tries fail at once, and the rest can stop early.
            edges.par_sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
            for attempt in 0..TRIES {
                let mut way = || DVec2::from_angle(std::f64::consts::TAU * random.f64()) * step * random.f64();
                let (shift, tilt) = (way(), way() * (attempt % 2) as f64);
                let tried = axis + DVec4::new(shift.x, shift.y, tilt.x, tilt.y);
                let (moved, mut least) =
                    ((tried - start).xy().length() + deepest * (tried - start).zw().length(), f64::MAX);
                for (own, edge) in &edges {
                    if least <= radius || own - moved > least {
                        break;
                    }
                    least = least.min(clearance(tried, edge));
                }
                if tried.length() < MAX_DRIFT && least > radius {
                    (axis, radius) = (tried, least);
                }
            }
        }
        let centre = middle + rough * (right * axis.x + up * axis.y);
        (0.5..2.0).contains(&radius).then_some(Self { centre, radius: radius * rough, has_sprue: hole.is_barred })
    }
}
