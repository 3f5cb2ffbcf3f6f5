//! How much light a cut loses through its pavilion, and the critical angle that would keep it.

use crate::scene::Shape;
use gemcube_bake::Bvh;
use glam::Vec3;

const RAYS_ACROSS: u32 = 48;
const BOUNCES: usize = 7;
/// A well-cut stone of a low index, such as quartz, loses about this much.
const TOLERABLE: f32 = 0.25;
const LOWERED_DEGREES: [f32; 4] = [10.0, 7.0, 5.0, 3.0];

#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Leak {
    /// The share of face-up rays that leave downward.
    pub share: f32,
    /// For a cut that leaks: the highest lowered angle that stops most of it.
    pub suggested_critical_angle: Option<f32>,
}

impl Leak {
    pub fn of(shape: &Shape, ior: f32) -> Self {
        let bvh = Bvh::new(&shape.mesh.faces().collect::<Vec<_>>());
        let share_at = |degrees: f32| leaking_share(&bvh, shape.axes.up.as_vec3(), ior, degrees);
        let physical = ior.recip().asin().to_degrees();
        let share = share_at(physical);
        let lowered = || LOWERED_DEGREES.into_iter().find(|&degrees| share_at(degrees) < share / 2.0);
        Self { share, suggested_critical_angle: (share > TOLERABLE).then(lowered).flatten() }
    }
}

/// Each ray leaves at the first facet where it can.
fn leaking_share(bvh: &Bvh, up: Vec3, ior: f32, critical_degrees: f32) -> f32 {
    let (right, forward) = up.any_orthonormal_pair();
    let leaks = |ray: u32| {
        let [x, y] =
            [ray % RAYS_ACROSS, ray / RAYS_ACROSS].map(|step| (step as f32 + 0.37) / RAYS_ACROSS as f32 * 2.0 - 1.0);
        // Where an upward line leaves the stone, the downward ray enters.
        let start = right * x + forward * y - up;
        let (distance, entry) = bvh.exit(start, up)?;
        let (mut position, mut direction) = (start + distance * up, (-up).refract(entry.truncate(), ior.recip()));
        for _ in 0..BOUNCES {
            let (distance, plane) = bvh.exit(position, direction)?;
            let normal = plane.truncate();
            if direction.dot(normal) > critical_degrees.to_radians().cos() {
                return Some(direction.refract(-normal, ior).dot(up) < 0.0);
            }
            (position, direction) = (position + distance * direction, direction.reflect(normal));
        }
        Some(false)
    };
    let rays: Vec<bool> = (0..RAYS_ACROSS * RAYS_ACROSS).filter_map(leaks).collect();
    rays.iter().filter(|&&leaks| leaks).count() as f32 / rays.len().max(1) as f32
}
