//! A band's inner face, felt with rays from the ring's axis. The bore has a radius of 1, and the head is toward +Y.

use gemcube_bake::internal::BoxTree;
use glam::{DVec2, DVec3};
use rayon::prelude::*;
use std::ops::Range;

/// The inner face ends where it falls away by more than this.
pub const MAX_FALL: f64 = 0.04;
/// No inner face lies further from the axis than this.
pub const MAX_RADIUS: f64 = 1.4;
/// The rays' spacing along the finger, and around it in radians.
const STEP: f64 = 0.01;
/// How far to each side of the palm a text may go, in steps.
const SIDE_STEPS: i32 = 230;
/// A step this deep between two rays around the finger is the edge of a hallmark or of a stone's hole.
const MAX_LEDGE: f64 = 0.003;
/// With no clear arc of this many radians, as in a rope, the whole band is as good as any part.
const MIN_CLEAR_ARC: f64 = 0.6;

pub struct Band {
    triangles: Vec<[DVec3; 3]>,
    tree: BoxTree,
}

impl Band {
    pub fn of(metal: impl Iterator<Item = [DVec3; 3]>) -> Option<Self> {
        let triangles: Vec<_> =
            metal.filter(|corners| corners.iter().any(|corner| corner.truncate().length() < MAX_RADIUS)).collect();
        triangles.first()?;
        Some(Self {
            tree: BoxTree::new(triangles.iter().map(|corners| corners.map(|corner| corner.as_vec3()))),
            triangles,
        })
    }

    /// The middle and the width of the widest face at the palm, along the finger.
    pub fn face(&self) -> Option<(f64, f64)> {
        let reaches: Vec<(f64, f64)> = (-100..=100)
            .filter_map(|step| {
                let along = STEP * f64::from(step);
                Some((along, self.reach(DVec2::Y * along)?))
            })
            .collect();
        let are_joined = |a: &(f64, f64), b: &(f64, f64)| b.0 - a.0 < 1.5 * STEP && (b.1 - a.1).abs() < MAX_FALL / 2.0;
        let faces = reaches.chunk_by(are_joined).flat_map(|surface| {
            let limit = surface.iter().map(|own| own.1).fold(f64::MAX, f64::min) + MAX_FALL;
            surface.split(move |own| own.1 > limit)
        });
        let face = faces.max_by_key(|face| face.len()).filter(|face| !face.is_empty())?;
        Some((face[0].0.midpoint(face[face.len() - 1].0), STEP * face.len() as f64))
    }

    /// The angles from the palm between which a face has no hallmark and no hole.
    pub fn clear_arc(&self, middle: f64, width: f64) -> Range<f64> {
        let across = |step: i32| {
            [-0.3, -0.15, 0.0, 0.15, 0.3]
                .map(|share| self.reach(DVec2::new(STEP * f64::from(step), middle + share * width)))
        };
        let columns: Vec<_> =
            (-SIDE_STEPS..=SIDE_STEPS).into_par_iter().map(|step| (STEP * f64::from(step), across(step))).collect();
        let is_smooth = |a: &[Option<f64>], b: &[Option<f64>]| {
            a.iter().zip(b).all(|(a, b)| a.zip(*b).is_some_and(|(a, b)| (a - b).abs() < MAX_LEDGE))
        };
        let arcs = columns.chunk_by(|a, b| is_smooth(&a.1, &b.1)).map(|arc| arc[0].0..arc[arc.len() - 1].0);
        let worth = |arc: &Range<f64>| arc.end - arc.start - 0.5 * 0f64.clamp(arc.start, arc.end).abs();
        let best = arcs.filter(|arc| arc.end - arc.start > MIN_CLEAR_ARC).max_by(|a, b| worth(a).total_cmp(&worth(b)));
        best.unwrap_or(columns[0].0..-columns[0].0)
    }

    /// The face's radius, at an angle from straight down (x) and a place along the finger (y).
    pub fn reach(&self, at: DVec2) -> Option<f64> {
        let (origin, outward) = (DVec3::Z * at.y, DVec3::NEG_Y.rotate_z(at.x));
        let distance = |number: usize| {
            let [a, b, c] = self.triangles[number].map(|corner| corner - origin);
            let shares = DVec3::new(outward.dot(b.cross(c)), outward.dot(c.cross(a)), outward.dot(a.cross(b)));
            let distance = a.dot(b.cross(c)) / shares.element_sum();
            ((shares / shares.element_sum()).cmpge(DVec3::splat(-1e-9)).all() && distance > 0.0).then_some(distance)
        };
        let near =
            self.tree.near([0.9, MAX_RADIUS].map(|radius| (origin + outward * radius).as_vec3()), 1e-4, usize::MAX);
        near.into_iter().filter_map(distance).min_by(f64::total_cmp)
    }
}
