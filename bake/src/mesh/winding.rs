//! Turns every triangle to face outward.

use super::{edges, neighbours};
use glam::DVec3;
use std::collections::VecDeque;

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
        let (mut patch, mut reached, mut volume) = (Vec::new(), VecDeque::from([(seed, false)]), 0.0);
        while let Some((current, flipped)) = reached.pop_front() {
            if flips[current].is_some() {
                continue;
            }
            flips[current] = Some(flipped);
            patch.push(current);
            let [a, b, c] = triangles[current].map(|i| points[i as usize] - middle);
            volume += a.dot(b.cross(c)) * if flipped { -1.0 } else { 1.0 };
            for (edge, other) in edges(triangles[current]).into_iter().zip(across[current]) {
                if let Some(other) = other.map(|i| i as usize).filter(|&i| flips[i].is_none()) {
                    // Consistently wound neighbours run along their shared edge in opposite directions.
                    // They go first, so that one twisted sliver cannot turn over what the file has right.
                    if edges(triangles[other]).contains(&edge) {
                        reached.push_back((other, !flipped));
                    } else {
                        reached.push_front((other, flipped));
                    }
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

#[test]
fn a_twisted_ribbon_turns_over_nothing_of_the_tube_that_it_joins() {
    let (around, rows) = (12, 20);
    let point = |at: u32| DVec3::X.rotate_y(f64::from(at % around) * 0.52) + DVec3::Y * f64::from(at / around) * 0.1;
    let points: Vec<DVec3> = (0..around * (rows + 1)).map(point).collect();
    let quad = |a: u32| {
        let b = a / around * around + (a + 1) % around;
        [[a, b, b + around], [a, b + around, a + around]]
    };
    let (tube, top): (Vec<[u32; 3]>, u32) = ((0..around * rows).flat_map(quad).collect(), around * rows);
    let mut all = [&tube[..], &[[1, 0, top + 1], [1, top + 1, top]]].concat();
    face_outward(&points, &mut all);
    assert_eq!(all[..tube.len()], tube);
}
