//! The BVH for the props' self-occlusion and self-reflection, when there are no baked or traced surroundings.

use gemcube_bake::internal::Bvh;
use gemcube_model::{Scene, points::corners};
use glam::{DAffine3, DVec3};

/// The BVH takes some 80 bytes a triangle, and this many triangles fit WebGPU's default limit for a buffer.
pub const MAX_OCCLUDERS: usize = 1_000_000;

pub struct Occluders {
    pub bvh: Bvh,
    /// Into the BVH's own unit space, which does not depend on the stones.
    pub tree_from_world: DAffine3,
}

impl Occluders {
    /// There must be at least one triangle.
    pub fn of(scene: &Scene) -> Self {
        let triangles = || scene.triangles_of(scene.solid_props());
        let (low, high) = corners(triangles().flatten());
        let tree_from_world = super::geometry::centring(low.midpoint(high), (low.distance(high) / 2.0).max(1e-30));
        let face = |corners: [DVec3; 3]| {
            let [a, b, c] = corners.map(|corner| tree_from_world.transform_point3(corner));
            let normal = (b - a).cross(c - a).normalize_or(DVec3::Y);
            ([a, b, c].map(|corner| corner.as_vec3()), normal.extend(normal.dot(a)).as_vec4())
        };
        Self { bvh: Bvh::new(&triangles().map(face).collect::<Vec<_>>()), tree_from_world }
    }
}
