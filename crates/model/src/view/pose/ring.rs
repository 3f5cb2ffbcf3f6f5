//! A ring stands with its head up and its hole toward the front.

use super::{Pose, Posture, snapped, stones};
use crate::{
    options::Stance,
    points::{mean, surface_samples},
    scene::Scene,
    size::Hole,
};
use glam::DVec3;

/// A stone narrower than this share of the hole's radius is an accent, and need not be on the head.
const MIN_CENTRE_STONE: f64 = 0.35;

/// How far a lying ring's head may tip it up.
const MAX_TIP_DEGREES: i32 = 25;
/// How far a leaning ring is rolled about its hole, and then tipped back.
const LEAN_DEGREES: [f64; 2] = [26.0, 14.0];

pub(super) fn standing(scene: &Scene) -> Option<Pose> {
    let (hole @ Hole { centre, axis: front, radius, .. }, samples) = Hole::with_samples(scene)?;
    let outward = |point: DVec3| (point - centre).reject_from(front);
    // A stone far from the hole is on another ring, so it votes by its table's normal and not by its position.
    let by_stones = stones::vote(scene, |one| {
        if outward(one.place).length() < 2.5 * radius { outward(one.place).normalize_or_zero() } else { one.up }
    });
    let by_stones = Some(by_stones.reject_from(front)).filter(|head| head.length() > 0.1);
    let has_centre_stone = stones::placed(scene).any(|one| one.area.sqrt() > MIN_CENTRE_STONE * radius);
    let head = match (by_stones, bulge(&samples, outward, radius)) {
        (Some(stones), Some(bulge)) if !has_centre_stone && stones.angle_between(bulge) > 0.2 => Some(bulge),
        // A cuff's gap is under the wrist.
        (None, _) if hole.is_open => Some(outward(mean(&samples))),
        (stones, bulge) => stones.or(bulge),
    };
    let up = head.and_then(DVec3::try_normalize).or(DVec3::Y.reject_from(front).try_normalize()).unwrap_or(DVec3::X);
    // A nearly symmetric ring that was modelled on an axis should stand exactly on that axis.
    let (up, front) = (snapped(up), snapped(front));
    Some(Pose { up, front: front.reject_from(up).normalize(), hole: Some(hole), posture: Posture::Ring(Stance::Stand) })
}

/// The direction in which a ring is heavier than elsewhere, as under a signet or a pearl.
fn bulge(samples: &[DVec3], outward: impl Fn(DVec3) -> DVec3, radius: f64) -> Option<DVec3> {
    let mean = samples.iter().map(|&point| outward(point)).sum::<DVec3>() / samples.len() as f64;
    // The hole's centre is known only roughly. That error skews the mean, but hardly affects the outermost points.
    let mut outermost: Vec<DVec3> =
        samples.iter().map(|&point| outward(point)).filter(|way| way.dot(mean) > 0.0).collect();
    outermost.sort_by(|a, b| b.length_squared().total_cmp(&a.length_squared()));
    (mean.length() > 0.06 * radius).then(|| outermost.iter().take(samples.len() / 8).sum())
}

impl Pose {
    pub(super) fn leaning(&self) -> (DVec3, DVec3) {
        let [roll, tip] = LEAN_DEGREES.map(f64::to_radians);
        let up = self.up.rotate_axis(self.front, -roll);
        let right = up.cross(self.front);
        (up.rotate_axis(right, tip), self.front.rotate_axis(right, tip))
    }

    /// On its side, a ring is tipped up by its head to where its centroid is lowest.
    pub(super) fn lying(&self, scene: &Scene) -> (DVec3, DVec3) {
        let Self { up, front, .. } = *self;
        let all = scene.samples();
        let middle = mean(&surface_samples(|| scene.prop_triangles()));
        let leant = |way: DVec3, degrees: i32| way.rotate_axis(up.cross(front), f64::from(degrees).to_radians());
        let height = |down: DVec3| all.iter().map(|&point| (point - middle).dot(down)).fold(0.0, f64::max);
        let heights = (-MAX_TIP_DEGREES..=MAX_TIP_DEGREES).map(|degrees| (height(leant(front, degrees)), degrees));
        let lean = heights.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |lowest| lowest.1);
        (leant(-front, lean), leant(up, lean))
    }
}
