//! Turns every triangle to face outward.

use super::{edges, neighbours};
use glam::DVec3;

/// Winds each connected patch consistently, then flips any patch that faces the middle of the stone. Returns how
/// many triangles were flipped.
pub(super) fn face_outward(points: &[DVec3], triangles: &mut [[u32; 3]]) -> usize {
    let middle = points.iter().sum::<DVec3>() / points.len() as f64;
    let across = neighbours(triangles);
    let mut flips: Vec<Option<bool>> = vec![None; triangles.len()];
    for seed in 0..triangles.len() {
        if flips[seed].is_some() {
            continue;
        }
        flips[seed] = Some(false);
        let (mut patch, mut next, mut volume) = (vec![seed], 0, 0.0);
        while let Some(&current) = patch.get(next) {
            next += 1;
            let flipped = flips[current] == Some(true);
            let [a, b, c] = triangles[current].map(|i| points[i as usize] - middle);
            volume += a.dot(b.cross(c)) * if flipped { -1.0 } else { 1.0 };
            for (edge, other) in edges(triangles[current]).into_iter().zip(across[current]) {
                if let Some(other) = other.map(|i| i as usize).filter(|&i| flips[i].is_none()) {
                    // Consistently wound neighbours run along their shared edge in opposite directions.
                    flips[other] = Some(flipped ^ edges(triangles[other]).contains(&edge));
                    patch.push(other);
                }
            }
        }
        if volume < 0.0 {
            patch.iter().for_each(|&i| flips[i] = flips[i].map(|flip| !flip));
        }
    }
    let flipped = triangles.iter_mut().zip(flips).filter(|(_, flip)| *flip == Some(true));
    flipped.map(|(triangle, _)| triangle.swap(1, 2)).count()
}
