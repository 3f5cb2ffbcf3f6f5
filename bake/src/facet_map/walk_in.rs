//! Whether rays can enter a stone by its facet map. That is exact for a convex stone, and nearly all modelled stones
//! miss being one only by a sliver or a bent facet.

use super::{DIAMETER, FacetMap, MAX_FETCHES, ON_SURFACE};
use crate::{GemMesh, bvh::Bvh, cube};
use glam::Vec3;

/// Normals within about 1° of each other give the same reflection of a stone.
const SAME_NORMAL: f32 = 0.02;
const MIN_SHARE_RIGHT: f32 = 0.995;

/// Whether the walk suits a stone. One with a cleft never does: light that leaves one lobe enters the other.
pub fn suits_walk_in(map: &FacetMap, mesh: &GemMesh) -> bool {
    map.cleft() == Vec3::ZERO && share_right(map, mesh) >= MIN_SHARE_RIGHT
}

/// Of the rays between evenly spread points of the unit sphere that meet the stone, or that the walk says do.
fn share_right(map: &FacetMap, mesh: &GemMesh) -> f32 {
    let inside_out = Bvh::new(&mesh.faces().map(|(corners, plane)| (corners, -plane)).collect::<Vec<_>>());
    let (mut right, mut all) = (0u16, 0);
    for number in 0..cube::texel_count(16) {
        let origin = cube::direction(number, 16);
        let direction = (cube::direction(number * 389 % cube::texel_count(15), 15) - origin).normalize();
        let want = inside_out.exit(origin, direction).map(|(_, plane)| -plane.truncate());
        let got = entered(map, origin, direction);
        all += u16::from(got.or(want).is_some());
        right += u16::from(got.zip(want).is_some_and(|(got, want)| got.distance(want) < SAME_NORMAL));
    }
    f32::from(right) / f32::from(all.max(1))
}

/// The normal that `walk_in` in `rays.wgsl` finds.
fn entered(map: &FacetMap, origin: Vec3, direction: Vec3) -> Option<Vec3> {
    let (mut distance, mut normal) = (0.0, Vec3::ZERO);
    for _ in 0..MAX_FETCHES {
        let point = origin + distance * direction;
        let plane = map.facet_toward(point);
        normal = plane.truncate();
        let (cosine, height) = (normal.dot(direction), normal.dot(point) - plane.w);
        distance -= height / cosine;
        if cosine >= 0.0 || !(0.0..=DIAMETER).contains(&distance) {
            return None;
        } else if height.abs() < ON_SURFACE {
            break;
        }
    }
    Some(normal)
}
