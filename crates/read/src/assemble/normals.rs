//! Smooth vertex normals from triangles alone, split at creases.

use crate::topology::disjoint_sets::DisjointSets;
use crate::topology::edges;
use glam::Vec3;

const CREASE_DEGREES: f32 = 35.0;

/// A normal for each corner of each triangle. Triangles that meet must share their vertices.
pub(super) fn at_corners(positions: &[Vec3], triangles: &[[u32; 3]]) -> Vec<[Vec3; 3]> {
    let corners = |triangle: &[u32; 3]| triangle.map(|vertex| positions[vertex as usize].as_dvec3());
    let areas: Vec<_> = triangles.iter().map(corners).map(|[a, b, c]| (b - a).cross(c - a)).collect();
    let corner_at = |triangle: u32, vertex: u32| {
        3 * triangle + triangles[triangle as usize].iter().position(|&own| own == vertex).unwrap_or(0) as u32
    };

    let mut fans = DisjointSets::new(3 * triangles.len());
    let min_cosine = f64::from(CREASE_DEGREES.to_radians().cos());
    for on_edge in edges::sides(triangles.iter().copied()).chunk_by(|a, b| a.edge == b.edge) {
        let [a, b] = on_edge else { continue };
        let [normal, other] = [a, b].map(|side| areas[side.triangle as usize].normalize_or_zero());
        if normal.dot(other) > min_cosine {
            for vertex in [(a.edge >> 32) as u32, a.edge as u32] {
                fans.join(corner_at(a.triangle, vertex), corner_at(b.triangle, vertex));
            }
        }
    }
    let (fan_of, count) = fans.numbered();
    let fan_of = fan_of.as_chunks::<3>().0;

    // Weighting by angle ignores how a face was triangulated. Weighting by area keeps a flat
    // face flat beside its bevel.
    let mut sums = vec![glam::DVec3::ZERO; count];
    for ((triangle, area), fans) in
        triangles.iter().zip(&areas).zip(fan_of).filter(|((_, area), _)| area.length() > 0.0)
    {
        let p = corners(triangle);
        for (corner, &fan) in fans.iter().enumerate() {
            let angle = area.length().atan2((p[(corner + 1) % 3] - p[corner]).dot(p[(corner + 2) % 3] - p[corner]));
            sums[fan as usize] += *area * angle;
        }
    }
    fan_of.iter().map(|fans| fans.map(|fan| sums[fan as usize].normalize_or(glam::DVec3::Y).as_vec3())).collect()
}
