//! Makes a compressed stone's facets flat again.
//!
//! Rounding positions to a grid folds each facet along its diagonals, which doubles the planes and
//! speckles the picture. Facets are found within that rounding, and their vertices are projected onto
//! them in turn until all agree.

use crate::formats::source::Source;
use crate::topology::body::Body;
use crate::topology::congruence::VertexCloud;
use crate::topology::solid::Solid;
use gemcube_bake::GemMesh;
use glam::{DVec3, Vec3};
use rustc_hash::FxHashMap;

/// The flatness to reach, in radii: well within the tolerance for one facet.
const FLAT: f64 = 1e-6;
const MAX_SWEEPS: usize = 400;
/// A mesh with more triangles is not a faceted stone, and would be slow.
const MAX_TRIANGLES: usize = 5000;

/// The mesh with flat facets. `None` if it has them already, or if its vertices would move further
/// than rounding moved them.
pub(super) fn facets(body: &Body, cloud: &VertexCloud, source: &Source, solids: &[Solid]) -> Option<GemMesh> {
    let mesh = &body.mesh;
    if body.noise < 1e-5 || mesh.triangles().len() > MAX_TRIANGLES {
        return None;
    }
    let (planes, facet_of) = mesh.facets_within(2.0 * body.noise);
    let mut facets = vec![Vec::new(); planes.len()];
    for (triangle, facet) in mesh.triangles().iter().zip(facet_of) {
        facets[facet as usize].push(triangle.map(|vertex| vertex as usize));
    }
    let mut points: Vec<DVec3> = mesh.positions().iter().map(|point| point.as_dvec3()).collect();
    let mut sweep = || facets.iter().map(|triangles| project(&mut points, triangles)).fold(0.0, f64::max);
    (0..MAX_SWEEPS).find(|_| sweep() < FLAT)?;
    let pairs = || mesh.positions().iter().zip(&points);
    if pairs().any(|(from, to)| from.distance(to.as_vec3()) > 4.0 * body.noise) {
        return None;
    }

    // Move the file's own vertices and mend again, so that the mesh's count of repairs stays true.
    let key = |point: Vec3| point.to_array().map(f32::to_bits);
    let moved: FxHashMap<_, _> = pairs().map(|(&from, &to)| (key(from), to)).collect();
    let (mut positions, triangles) = solids[body.solid].mesh(source, body.body_from_mesh);
    for position in &mut positions {
        let welded = cloud.nearest(((*position - mesh.centre()) / mesh.radius()).as_vec3(), 1e-4)?;
        *position = mesh.centre() + moved[&key(welded)] * mesh.radius();
    }
    GemMesh::new(&positions, &triangles).ok().filter(|flat| flat.planes().len() < mesh.planes().len())
}

/// Puts the triangles' corners on their mean plane. Returns the longest move.
fn project(points: &mut [DVec3], triangles: &[[usize; 3]]) -> f64 {
    let corners = triangles.as_flattened();
    let areas = triangles.iter().map(|&[a, b, c]| (points[b] - points[a]).cross(points[c] - points[a]));
    let normal = areas.sum::<DVec3>().normalize_or_zero();
    let distance = corners.iter().map(|&corner| normal.dot(points[corner])).sum::<f64>() / corners.len() as f64;
    let mut longest = 0f64;
    for &corner in corners {
        let height = normal.dot(points[corner]) - distance;
        points[corner] -= height * normal;
        longest = longest.max(height.abs());
    }
    longest
}
