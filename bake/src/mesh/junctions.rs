//! Mends T-junctions: edges that are open only because the other side has more vertices along them.
//!
//! Left alone, the two sides of such a seam would each be taken for a hole, and capped inside the stone.

use super::{edges, neighbours};
use glam::DVec3;

/// How far off an edge a vertex may lie, as a share of the stone's extent.
const ON_EDGE: f64 = 5e-5;
/// Bounds the search in a mesh that is nearly all open edges.
const MOST_TESTS: usize = 50_000_000;
/// Along no axis or diagonal, so that few vertices share a place in the sweep.
const SWEEP: DVec3 = DVec3::new(0.48, 0.6, 0.64);

/// Gives each triangle the vertices that lie on its open edges, as a fan about its middle.
pub(super) fn stitch(points: &mut Vec<DVec3>, triangles: &mut Vec<[u32; 3]>) {
    let across = neighbours(triangles);
    let open_edges =
        triangles.iter().zip(&across).flat_map(|(&triangle, across)| edges(triangle).into_iter().zip(across));
    let mut rim: Vec<(f64, u32)> = open_edges
        .filter(|(_, other)| other.is_none())
        .flat_map(|((from, to), _)| [from, to])
        .map(|vertex| (points[vertex as usize].dot(SWEEP), vertex))
        .collect();
    rim.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    rim.dedup();

    let mut tests = 0;
    for (number, across) in across.iter().enumerate().filter(|(_, across)| across.contains(&None)) {
        let triangle = triangles[number];
        let mut outline = Vec::new();
        for ((from, to), other) in edges(triangle).into_iter().zip(across) {
            outline.push(from);
            if other.is_none() && tests < MOST_TESTS {
                let [start, end] = [from, to].map(|vertex| points[vertex as usize]);
                let [low, high] =
                    [start.dot(SWEEP).min(end.dot(SWEEP)) - ON_EDGE, start.dot(SWEEP).max(end.dot(SWEEP)) + ON_EDGE];
                let near =
                    &rim[rim.partition_point(|place| place.0 < low)..rim.partition_point(|place| place.0 <= high)];
                tests += near.len();
                let others = near.iter().map(|place| place.1).filter(|vertex| !triangle.contains(vertex));
                let mut between: Vec<(f64, u32)> = others
                    .filter_map(|vertex| Some((share_along(start, end, points[vertex as usize])?, vertex)))
                    .collect();
                between.sort_by(|a, b| a.0.total_cmp(&b.0));
                outline.extend(between.iter().map(|place| place.1));
            }
        }
        if outline.len() > 3 {
            let middle = points.len() as u32;
            points.push(triangle.iter().map(|&vertex| points[vertex as usize] / 3.0).sum());
            triangles[number] = [outline[outline.len() - 1], outline[0], middle];
            triangles.extend(outline.windows(2).map(|pair| [pair[0], pair[1], middle]));
        }
    }
}

/// How far from `start` to `end` a point lies, if it lies between them.
fn share_along(start: DVec3, end: DVec3, point: DVec3) -> Option<f64> {
    let share = (point - start).dot(end - start) / start.distance_squared(end);
    (share > 0.0 && share < 1.0 && start.lerp(end, share).distance(point) < ON_EDGE).then_some(share)
}
