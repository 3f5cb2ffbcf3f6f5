//! Rounds coarse props: computes smooth normals, then subdivides triangles along the curve that the normals imply.

use super::prop::with_smooth_normals;
use crate::topology::edges::twins_in;
use gemcube_model::{Mesh, Prop, Scene};
use glam::Vec3;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

/// Props are subdivided twice, or less often if they would then have more triangles than this.
const MAX_TRIANGLES: usize = 1_000_000;
/// A mesh is a mosaic if more than this share of its triangles are flat.
const MIN_MOSAIC_SHARE: f32 = 0.98;

pub(crate) fn smooth(scene: &mut Scene) {
    let triangles: usize = scene.props.iter().map(|prop| scene.meshes[prop.mesh].triangles.len()).sum();
    let splits = [4, 16].iter().filter(|&&times| times * triangles <= MAX_TRIANGLES).count();
    scene.meshes.par_iter_mut().for_each(|mesh| {
        *mesh = Arc::new((0..splits).fold(with_smooth_normals(mesh, &twins_in(mesh)), |mesh, _| split(mesh)));
    });
}

/// Gives smooth normals to metal that a file shades flat, one triangle at a time, which a polished shank shows as a
/// mosaic. Edges that are sharper than 35° stay, and no point moves.
pub(crate) fn smooth_mosaics(scene: &mut Scene) {
    let has_own_normals = |prop: &&Prop| prop.surface.detail.as_ref().is_none_or(|detail| detail.normals.is_none());
    let metal: FxHashSet<usize> = scene.metal_props().filter(has_own_normals).map(|prop| prop.mesh).collect();
    scene.meshes.par_iter_mut().enumerate().filter(|(number, _)| metal.contains(number)).for_each(|(_, mesh)| {
        let flat = flat_share(mesh);
        let smooth = (flat > MIN_MOSAIC_SHARE).then(|| with_smooth_normals(mesh, &twins_in(mesh)));
        if let Some(smooth) = smooth.filter(|smooth| flat_share(smooth) < flat) {
            *mesh = Arc::new(smooth);
        }
    });
}

/// The share of a mesh's triangles that have one normal at all three corners.
fn flat_share(mesh: &Mesh) -> f32 {
    let normals = mesh.triangles.iter().map(|triangle| triangle.map(|vertex| mesh.normals[vertex as usize]));
    normals.filter(|[a, b, c]| a.abs_diff_eq(*b, 1e-3) && a.abs_diff_eq(*c, 1e-3)).count() as f32
        / mesh.triangles.len() as f32
}

/// Subdivides once. Each edge's midpoint moves onto the cubic that the normals at its ends give (Vlachos et
/// al., "Curved PN Triangles").
fn split(mut mesh: Mesh) -> Mesh {
    let (twins, triangles) = (twins_in(&mesh), std::mem::take(&mut mesh.triangles));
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
