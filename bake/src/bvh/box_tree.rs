//! Overlap queries among boxes.

use glam::{Vec3, Vec3A};
use obvhs::{BvhBuildParams, aabb::Aabb, bvh2::Bvh2, ploc::PlocBuilder};

/// A hierarchy of boxes, for finding those that overlap another.
pub struct BoxTree(Bvh2);

impl BoxTree {
    /// Each box is that around some points.
    pub fn new<const N: usize>(shapes: impl Iterator<Item = [Vec3; N]>) -> Self {
        let boxes: Vec<Aabb> = shapes.map(|points| Aabb::from_points(&points.map(Vec3A::from))).collect();
        let BvhBuildParams { ploc_search_distance, sort_precision, .. } = BvhBuildParams::fastest_build();
        let numbers = (0..boxes.len() as u32).collect();
        Self(PlocBuilder::with_capacity(boxes.len()).build(ploc_search_distance, &boxes, numbers, sort_precision, 0))
    }

    /// The numbers of up to `limit` boxes that lie within `margin` of the box around some points.
    pub fn near<const N: usize>(&self, points: [Vec3; N], margin: f32, limit: usize) -> Vec<usize> {
        let (around, mut found) = (Aabb::from_points(&points.map(Vec3A::from)), Vec::new());
        self.0.aabb_traverse(Aabb::new(around.min - margin, around.max + margin), |tree, leaf| {
            found.push(tree.primitive_indices[tree.nodes[leaf as usize].first_index as usize] as usize);
            found.len() < limit
        });
        found
    }
}
