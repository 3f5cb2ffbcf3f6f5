//! Makes the meshes that are drawn for what is not stone.

use super::normals;
use crate::formats::source::{Primitive, bounds};
use crate::topology::edges;
use gemcube_model::Mesh;
use glam::{DVec3, Vec2, Vec3};
use rustc_hash::FxHashMap;

/// A mesh of some of a primitive's triangles, recentred so that f32 keeps its detail, and the
/// centre that was subtracted.
pub(super) fn mesh(primitive: &Primitive, triangles: &[u32]) -> (Mesh, DVec3) {
    let (low, high) = bounds(triangles.iter().flat_map(|&triangle| primitive.corners(triangle)));
    let origin = low.midpoint(high);
    let (mut used, mut renumbered) = (Vec::new(), FxHashMap::default());
    let mut renumber = |vertex: u32| {
        *renumbered.entry(vertex).or_insert_with(|| {
            used.push(vertex as usize);
            used.len() as u32 - 1
        })
    };
    let triangles = triangles.iter().map(|&i| primitive.triangles[i as usize].map(&mut renumber)).collect();
    let positions: Vec<DVec3> = used.iter().map(|&i| primitive.positions[i] - origin).collect();
    let finite = |uv: &Vec2| if uv.is_finite() { *uv } else { Vec2::ZERO };
    let mut mesh = Mesh {
        positions: positions.iter().map(|position| position.as_vec3()).collect(),
        normals: used.iter().filter_map(|&i| primitive.normals.get(i)?.try_normalize()).collect(),
        uvs: used.iter().filter_map(|&i| primitive.uvs.get(i).map(finite)).collect(),
        triangles,
    };
    if mesh.normals.len() != mesh.positions.len() {
        mesh = with_smooth_normals(&mesh, &edges::first_twins(&positions));
    }
    (mesh, origin)
}

pub(super) fn with_smooth_normals(mesh: &Mesh, twins: &[u32]) -> Mesh {
    let welded: Vec<[u32; 3]> = mesh.triangles.iter().map(|triangle| triangle.map(|i| twins[i as usize])).collect();
    let (mut smooth, mut renumbered) = (Mesh::default(), FxHashMap::default());
    for (triangle, normals) in mesh.triangles.iter().zip(normals::at_corners(&mesh.positions, &welded)) {
        let mut vertex = |vertex: u32, normal: Vec3| {
            *renumbered.entry((vertex, normal.to_array().map(f32::to_bits))).or_insert_with(|| {
                smooth.positions.push(mesh.positions[vertex as usize]);
                smooth.uvs.extend(mesh.uvs.get(vertex as usize));
                smooth.normals.push(normal);
                smooth.positions.len() as u32 - 1
            })
        };
        let corners = [0, 1, 2].map(|corner| vertex(triangle[corner], normals[corner]));
        smooth.triangles.push(corners);
    }
    smooth
}
