//! A scene's triangles, compressed.

use super::pack::Bundle;
use gemcube_model::{Mesh, Scene, Shape};
use glam::Vec3;
use serde_json::{Value, json};

/// A prop's positions are quantised to this fraction of its size: about a micrometre in a ring.
const POSITION_UNIT: f32 = 1.0 / 16_384.0;
/// About a tenth of a degree, which a polished band does not show.
const NORMAL_UNIT: f32 = 1.0 / 512.0;
const UV_UNIT: f32 = 1.0 / 8192.0;

/// The shapes in their unit space, and then the props' meshes.
pub fn bundle(scene: &Scene) -> anyhow::Result<Vec<u8>> {
    let mut bundle = Bundle::default();
    let mut meshes: Vec<Value> = scene.shapes.iter().map(|shape| of_shape(&mut bundle, shape)).collect();
    meshes.extend(scene.meshes.iter().map(|mesh| of_prop(&mut bundle, mesh)));
    bundle.finish(&meshes.into())
}

/// A facet's normal has to be exact, since the light loop multiplies its error.
fn of_shape(bundle: &mut Bundle, shape: &Shape) -> Value {
    let (vertices, indices) = gemcube_render::shape_vertices(shape);
    let [positions, normals]: [Vec<Vec3>; 2] = [0, 1].map(|part| vertices.iter().map(|vertex| vertex[part]).collect());
    json!({
        "positions": bundle.delta_floats(&positions, 2f32.powi(-18)),
        "normals": bundle.delta_floats(&normals, 2f32.powi(-18)),
        "indices": bundle.delta_integers(&indices, 1),
        "sphere": shape.mesh.centre().extend(shape.mesh.radius()),
    })
}

/// Vertices are renumbered in order of first use, which keeps their deltas small.
fn of_prop(bundle: &mut Bundle, mesh: &Mesh) -> Value {
    let (mut order, mut numbers) = (Vec::new(), vec![None; mesh.positions.len()]);
    let number = |&vertex: &u32| {
        *numbers[vertex as usize].get_or_insert_with(|| {
            order.push(vertex as usize);
            order.len() as u32 - 1
        })
    };
    let indices: Vec<u32> = mesh.triangles.as_flattened().iter().map(number).collect();
    let positions: Vec<Vec3> = order.iter().map(|&vertex| mesh.positions[vertex]).collect();
    let normals: Vec<Vec3> = order.iter().map(|&vertex| mesh.normals[vertex].normalize_or_zero()).collect();
    let uvs: Vec<_> = order.iter().filter_map(|&vertex| mesh.uvs.get(vertex).copied()).collect();
    let size =
        positions.iter().map(|point| point.abs().max_element()).fold(f32::MIN_POSITIVE / POSITION_UNIT, f32::max);
    json!({
        "positions": bundle.delta_floats(&positions, 2.0 * size * POSITION_UNIT),
        "normals": bundle.delta_floats(&normals, NORMAL_UNIT),
        "uvs": (!uvs.is_empty()).then(|| bundle.delta_floats(&uvs, UV_UNIT)),
        "indices": bundle.delta_integers(&indices, 1),
    })
}
