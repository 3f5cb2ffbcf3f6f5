//! How much light a cut loses through its pavilion, and the critical angle that would keep it.

use crate::ray::Solid;
use gemcube_model::Shape;
use glam::Vec3;

const RAYS_ACROSS: u32 = 48;
const BOUNCES: u32 = 7;
/// The leakage that needs no advice: a well-cut stone of low index, such as quartz, loses about this much.
const TOLERABLE: f32 = 0.25;
const LOWERED_DEGREES: [f32; 4] = [10.0, 7.0, 5.0, 3.0];

#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Leak {
    /// The share of face-up rays that leave downward.
    pub share: f32,
    /// For a cut that leaks: the highest lowered critical angle that stops most of the leak.
    pub suggested_critical_angle: Option<f32>,
}

impl Leak {
    pub fn of(shape: &Shape, ior: f32) -> Self {
        let solid = Solid::new(&shape.mesh);
        let share_at = |degrees| leaking_share(&solid, shape.axes.up.as_vec3(), ior, degrees);
        let share = share_at(None);
        let lowered = || LOWERED_DEGREES.into_iter().find(|&degrees| share_at(Some(degrees)) < share / 2.0);
        Self { share, suggested_critical_angle: (share > TOLERABLE).then(lowered).flatten() }
    }
}

/// The fraction of face-up rays that leave downward. Each ray leaves at the first facet where it can.
fn leaking_share(solid: &Solid, up: Vec3, ior: f32, lowered_degrees: Option<f32>) -> f32 {
    let (right, forward) = up.any_orthonormal_pair();
    let leaks = |ray: u32| {
        let [x, y] =
            [ray % RAYS_ACROSS, ray / RAYS_ACROSS].map(|step| (step as f32 + 0.37) / RAYS_ACROSS as f32 * 2.0 - 1.0);
        let hits = solid.path(right * x + forward * y + up, -up, ior, lowered_degrees, BOUNCES);
        let first_exit = hits.get(1..)?.iter().find_map(|hit| hit.leaving);
        Some(first_exit.is_some_and(|(toward, _)| toward.dot(up) < 0.0))
    };
    let rays: Vec<bool> = (0..RAYS_ACROSS * RAYS_ACROSS).filter_map(leaks).collect();
    rays.iter().filter(|&&leaks| leaks).count() as f32 / rays.len().max(1) as f32
}
