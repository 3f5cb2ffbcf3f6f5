//! Rounds coarse props: computes smooth normals, then subdivides triangles along the curve that the normals imply.

use super::prop::with_smooth_normals;
use crate::topology::edges;
use gemcube_model::{Mesh, Scene};
use glam::Vec3;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// Props are subdivided twice, or less often if they would then have more triangles than this.
const MAX_TRIANGLES: usize = 1_000_000;

pub(crate) fn smooth(scene: &mut Scene) {
    let triangles: usize = scene.props.iter().map(|prop| scene.meshes[prop.mesh].triangles.len()).sum();
    let splits = [4, 16].iter().filter(|&&times| times * triangles <= MAX_TRIANGLES).count();
    scene.meshes.par_iter_mut().for_each(|mesh| {
        *mesh = Arc::new((0..splits).fold(with_smooth_normals(mesh, &twins(mesh)), |mesh, _| split(mesh)));
    });
}

fn twins(mesh: &Mesh) -> Vec<u32> {
    edges::first_twins(&mesh.positions.iter().map(|position| position.as_dvec3()).collect::<Vec<_>>())
}

/// Subdivides once. Each edge's midpoint moves onto the cubic that the normals at its ends give (Vlachos et
/// al., "Curved PN Triangles").
fn split(mut mesh: Mesh) -> Mesh {
    let (twins, triangles) = (twins(&mesh), std::mem::take(&mut mesh.triangles));
    let sides = |[a, b, c]: [u32; 3]| [[a, b], [b, c], [c, a]].map(|[a, b]| [a.min(b) as usize, a.max(b) as usize]);
    let welded = |[a, b]: [usize; 2]| [twins[a].min(twins[b]), twins[a].max(twins[b])];
    // The two sides of a crease must move alike, or a crack opens. Each has its own normals, so
    // both take the larger bulge.
    let mut bulges: FxHashMap<[u32; 2], Vec3> = FxHashMap::default();
    for [a, b] in triangles.iter().copied().flat_map(sides) {
        let (along, [first, second]) = (mesh.positions[b] - mesh.positions[a], [a, b].map(|end| mesh.normals[end]));
        let (bulge, kept) =
            ((along.dot(second) * second - along.dot(first) * first) / 8.0, bulges.entry(welded([a, b])).or_default());
        *kept = if bulge.length() > kept.length() { bulge } else { *kept };
    }
    let mut middles = FxHashMap::default();
    for triangle in triangles {
        let [ab, bc, ca] = sides(triangle).map(|[a, b]| {
            *middles.entry([a, b]).or_insert_with(|| {
                mesh.positions.push(mesh.positions[a].midpoint(mesh.positions[b]) + bulges[&welded([a, b])]);
                mesh.normals.push((mesh.normals[a] + mesh.normals[b]).normalize_or(mesh.normals[a]));
                if !mesh.uvs.is_empty() {
                    mesh.uvs.push(mesh.uvs[a].midpoint(mesh.uvs[b]));
                }
                mesh.positions.len() as u32 - 1
            })
        });
        let [a, b, c] = triangle;
        mesh.triangles.extend([[a, ab, ca], [ab, b, bc], [ca, bc, c], [ab, bc, ca]]);
    }
    mesh
}
