//! Mends T-junctions: edges that are open only because the other side has more vertices along them.
//!
//! Left alone, the two sides of such a seam would each be taken for a hole, and capped inside the stone.

use super::{edges, neighbours};
use glam::DVec3;

/// How far off an edge a vertex may lie, as fractions of the stone's extent. The first tolerance is for exact
/// positions, and the others for rounded ones.
const TOLERANCES: [f64; 6] = [5e-5, 2e-4, 6e-4, 1.5e-3, 3e-3, 6e-3];
/// Bounds the search in a mesh that is nearly all open edges.
const MAX_TESTS: usize = 50_000_000;
/// A mesh with more triangles than this is not a faceted stone, and gets only the first tolerance.
const MAX_RETRIED: usize = 20_000;
/// The sweep direction: along no axis or diagonal, so that few vertices have the same sort key.
const SWEEP: DVec3 = DVec3::new(0.48, 0.6, 0.64);

/// Stitches T-junctions, with the tightest tolerance that closes what can be closed. Returns the widest crack that was
/// closed, or 0 if only the tolerance for exact positions was used.
pub(super) fn stitch(points: &mut Vec<DVec3>, triangles: &mut Vec<[u32; 3]>) -> f64 {
    let open_edges =
        |triangles: &[[u32; 3]]| neighbours(triangles).iter().flatten().filter(|one| one.is_none()).count();
    if open_edges(triangles) == 0 {
        return 0.0;
    }
    let given = (points.clone(), triangles.clone());
    stitch_within(points, triangles, TOLERANCES[0]);
    let (mut open, mut widest) = (open_edges(triangles), 0.0);
    for &tolerance in TOLERANCES[1..].iter().filter(|_| given.1.len() <= MAX_RETRIED) {
        if open == 0 {
            break;
        }
        let (mut more_points, mut stitched) = given.clone();
        let crack = stitch_within(&mut more_points, &mut stitched, tolerance);
        let left = open_edges(&stitched);
        if 2 * left < open {
            (*points, *triangles, open, widest) = (more_points, stitched, left, crack);
        }
    }
    widest
}

/// Inserts into each triangle the vertices that lie on its open edges, as a fan about its centroid. Returns the
/// greatest distance of such a vertex from its edge.
fn stitch_within(points: &mut Vec<DVec3>, triangles: &mut Vec<[u32; 3]>, tolerance: f64) -> f64 {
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

    let (mut tests, mut widest) = (0, 0f64);
    for (number, across) in across.iter().enumerate().filter(|(_, across)| across.contains(&None)) {
        let triangle = triangles[number];
        let mut outline = Vec::new();
        for ((from, to), other) in edges(triangle).into_iter().zip(across) {
            outline.push(from);
            if other.is_none() && tests < MAX_TESTS {
                let [start, end] = [from, to].map(|vertex| points[vertex as usize]);
                let [low, high] = [
                    start.dot(SWEEP).min(end.dot(SWEEP)) - tolerance,
                    start.dot(SWEEP).max(end.dot(SWEEP)) + tolerance,
                ];
                let near =
                    &rim[rim.partition_point(|place| place.0 < low)..rim.partition_point(|place| place.0 <= high)];
                tests += near.len();
                let others = near.iter().map(|place| place.1).filter(|vertex| !triangle.contains(vertex));
                let mut between: Vec<(f64, u32)> = others
                    .filter_map(|vertex| {
                        let (share, off) = beside(start, end, points[vertex as usize]).filter(|at| at.1 < tolerance)?;
                        widest = widest.max(off);
                        Some((share, vertex))
                    })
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
    widest
}

/// If `point` projects between `start` and `end`: its parameter along that segment, and its distance from the segment.
fn beside(start: DVec3, end: DVec3, point: DVec3) -> Option<(f64, f64)> {
    let share = (point - start).dot(end - start) / start.distance_squared(end);
    (share > 0.0 && share < 1.0).then(|| (share, start.lerp(end, share).distance(point)))
}
