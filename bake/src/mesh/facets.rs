//! Groups triangles into flat facets.
//!
//! Facets grow outward from the largest triangles. A neighbour joins by its distance from the plane
//! and not by its normal, since a sliver's normal is mostly noise.

use super::neighbours;
use glam::{DVec3, Vec3, Vec4};
use std::collections::BinaryHeap;

/// Returns the facets' planes, and each triangle's facet.
pub(super) fn group(positions: &[Vec3], triangles: &[[u32; 3]], tolerance: f32) -> (Vec<Vec4>, Vec<u32>) {
    let corners = |triangle: usize| triangles[triangle].map(|i| positions[i as usize].as_dvec3());
    let area_vectors: Vec<DVec3> = (0..triangles.len()).map(corners).map(|[a, b, c]| (b - a).cross(c - a)).collect();
    let mut largest_first: Vec<usize> = (0..triangles.len()).collect();
    largest_first.sort_by(|&a, &b| area_vectors[b].length_squared().total_cmp(&area_vectors[a].length_squared()));

    let across = neighbours(triangles);
    // Positive floats are ordered as their bits are.
    let by_area = |triangle: u32| (area_vectors[triangle as usize].length_squared().to_bits(), triangle as usize);
    let around = |triangle: usize| across[triangle].into_iter().flatten().map(by_area);
    let mut planes = Vec::new();
    let mut facet_of = vec![u32::MAX; triangles.len()];
    for seed in largest_first {
        if facet_of[seed] != u32::MAX {
            continue;
        }
        let facet = planes.len() as u32;
        facet_of[seed] = facet;
        let mut fit = PlaneFit::default();
        fit.add(area_vectors[seed], corners(seed));
        // Add slivers last: a sliver of the next facet would tilt the fitted plane away from this facet's triangles.
        let mut waiting: BinaryHeap<_> = around(seed).collect();
        while let Some((_, other)) = waiting.pop() {
            let (normal, distance) = fit.plane();
            let on_plane = |corner: &DVec3| (normal.dot(*corner) - distance).abs() <= f64::from(tolerance);
            if facet_of[other] == u32::MAX && corners(other).iter().all(on_plane) {
                facet_of[other] = facet;
                fit.add(area_vectors[other], corners(other));
                waiting.extend(around(other));
            }
        }
        let (normal, distance) = fit.plane();
        planes.push(normal.extend(distance).as_vec4());
    }
    (planes, facet_of)
}

/// The area-weighted mean plane of some triangles.
#[derive(Default)]
struct PlaneFit {
    area_vector: DVec3,
    moment: DVec3,
    weight: f64,
}

impl PlaneFit {
    fn add(&mut self, area_vector: DVec3, [a, b, c]: [DVec3; 3]) {
        // The minimum weight gives even a zero-area triangle a position.
        let weight = area_vector.length().max(1e-30);
        self.area_vector += area_vector;
        self.moment += weight * (a + b + c) / 3.0;
        self.weight += weight;
    }

    fn plane(&self) -> (DVec3, f64) {
        let point = self.moment / self.weight;
        let normal = self.area_vector.normalize_or(point.normalize_or(DVec3::Y));
        (normal, normal.dot(point))
    }
}
