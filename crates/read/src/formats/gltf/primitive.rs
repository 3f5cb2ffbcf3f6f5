//! One glTF primitive as a list of triangles.

use super::accessor::Accessor;
use super::buffers::Buffers;
use super::document::item;
use super::{draco, materials};
use crate::formats::grid;
use crate::formats::source::{Alternative, Primitive};
use anyhow::{Context, Result, bail, ensure};
use glam::{DVec3, Vec2, Vec3};
use gltf::json::mesh::{self, Mode, Semantic};
use gltf::json::validation::Checked::Valid;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde_json::Value;
use std::sync::atomic::AtomicU64;

/// How many triangles the JSON declares, or `None` for lines and points.
pub(super) fn declared_triangles(buffers: &Buffers, json: &mesh::Primitive) -> Result<Option<u64>> {
    let Valid(mode) = json.mode else { bail!("a primitive has an unknown mode") };
    let Some(&positions) = json.attributes.get(&Valid(Semantic::Positions)) else { return Ok(Some(0)) };
    let corners = item(&buffers.document.accessors, json.indices.unwrap_or(positions).value(), "accessor")?.count.0;
    Ok(match mode {
        Mode::Triangles => Some(corners / 3),
        Mode::TriangleStrip | Mode::TriangleFan => Some(corners.saturating_sub(2)),
        _ => None,
    })
}

pub(super) fn read(buffers: &Buffers, mesh: usize, json: &mesh::Primitive, decoded: &AtomicU64) -> Result<Primitive> {
    let materials = &buffers.document.materials;
    let material = json.material.map(|index| item(materials, index.value(), "material")).transpose()?;
    let mut primitive =
        Primitive { mesh, material: json.material.map_or(materials.len(), |i| i.value()), ..Primitive::default() };
    let compressed = json.extensions.as_ref().and_then(|all| all.others.get(draco::EXTENSION));
    let draco = compressed.map(|extension| draco::Decoded::new(buffers, extension, decoded)).transpose()?;
    let attributes = Attributes { buffers, json, draco: draco.as_ref() };
    let Some(positions) = attributes.open::<3>(Semantic::Positions)? else { return Ok(primitive) };

    primitive.triangles = match &draco {
        Some(draco) => triangles(Some(draco.indices()?), positions.count, Mode::Triangles)?,
        None => {
            let indices = json.indices.map(|index| Accessor::open(buffers, index.value())).transpose()?;
            triangles(indices, positions.count, json.mode.unwrap())?
        }
    };
    let used = keep_used(&mut primitive.triangles, positions.count);
    primitive.positions = used.par_iter().map(|&i| positions.get(i).into()).collect();
    primitive.check_positions()?;
    let compression_step = if draco.is_some() { draco::grid_step(&primitive.positions) } else { 0.0 };
    let integer_step =
        if positions.step() > 0.0 { grid::integer_step(&primitive.positions, positions.step()) } else { 0.0 };
    primitive.grid_step = integer_step.max(compression_step);

    if let Some(normals) = attributes.open::<3>(Semantic::Normals)?.filter(|all| all.count >= positions.count) {
        primitive.normals = used.par_iter().map(|&i| DVec3::from(normals.get(i)).as_vec3()).collect();
    }
    if let Some(colours) = attributes.colours::<3>(&used).or_else(|_| attributes.colours::<4>(&used))? {
        primitive.colour_by_vertex(|vertex| colours[vertex]);
    }
    let uvs = |material: Option<&Value>| -> Result<Vec<Vec2>> {
        let Some((set, transform)) = material.and_then(materials::texture_coordinates) else { return Ok(Vec::new()) };
        let uvs = attributes.open::<2>(Semantic::TexCoords(set))?.filter(|all| all.count >= positions.count);
        let all =
            |uvs: Accessor<2>| used.iter().map(|&i| transform.transform_point2(uvs.get(i).into()).as_vec2()).collect();
        Ok(uvs.map(all).unwrap_or_default())
    };
    primitive.uvs = uvs(material)?;
    let variants = json.extensions.as_ref().and_then(|all| all.others.get(materials::VARIANTS));
    for mapping in variants.and_then(|variants| variants["mappings"].as_array()).into_iter().flatten() {
        let index = |value: &Value| value.as_f64().map(|index| index as usize);
        let material = index(&mapping["material"]).context("a variant names no material")?;
        let variants = mapping["variants"].as_array().into_iter().flatten().filter_map(index).collect();
        let uvs = uvs(Some(item(materials, material, "material")?))?;
        primitive.alternatives.push(Alternative { variants, material, uvs });
    }
    Ok(primitive)
}

struct Attributes<'a> {
    buffers: &'a Buffers<'a>,
    json: &'a mesh::Primitive,
    draco: Option<&'a draco::Decoded>,
}

impl<'a> Attributes<'a> {
    /// The colours of the `used` vertices. `N` is 3 for an accessor without alpha, and 4 for one with.
    fn colours<const N: usize>(&self, used: &[usize]) -> Result<Option<Vec<Vec3>>> {
        let all = self.open::<N>(Semantic::Colors(0))?.filter(|all| used.iter().all(|&vertex| vertex < all.count));
        Ok(all.map(|all| used.iter().map(|&vertex| DVec3::from_slice(&all.get(vertex)).as_vec3()).collect()))
    }

    fn open<const N: usize>(&self, semantic: Semantic) -> Result<Option<Accessor<'a, N>>> {
        let name = semantic.to_string();
        let Some(index) = self.json.attributes.get(&Valid(semantic)) else { return Ok(None) };
        let open = || {
            let normalized = item(&self.buffers.document.accessors, index.value(), "accessor")?.normalized;
            match self.draco.map(|draco| draco.attribute(&name, normalized)).transpose()?.flatten() {
                Some(accessor) => Ok(accessor),
                None => Accessor::open(self.buffers, index.value()),
            }
        };
        open().map(Some).with_context(|| name.clone())
    }
}

fn triangles(indices: Option<Accessor<1>>, vertices: usize, mode: Mode) -> Result<Vec<[u32; 3]>> {
    let corners = indices.as_ref().map_or(vertices, |indices| indices.count);
    let vertex = |corner: usize| {
        let index = indices.as_ref().map_or(corner as f64, |indices| indices.get(corner)[0]);
        ensure!((0.0..vertices as f64).contains(&index), "vertex index {index} is out of range: there are {vertices}");
        Ok(index as u32)
    };
    let count = if mode == Mode::Triangles { corners / 3 } else { corners.saturating_sub(2) };
    let mut triangles = Vec::with_capacity(count);
    for i in 0..count {
        let [a, b, c] = match mode {
            Mode::TriangleStrip => [i, i + 1 + i % 2, i + 2 - i % 2],
            Mode::TriangleFan => [i + 1, i + 2, 0],
            _ => [3 * i, 3 * i + 1, 3 * i + 2],
        };
        triangles.push([vertex(a)?, vertex(b)?, vertex(c)?]);
    }
    Ok(triangles)
}

/// Renumbers the vertices that the triangles use, and returns their old numbers. Many primitives may share one long
/// accessor, so the cost must not depend on the accessor's length.
fn keep_used(triangles: &mut [[u32; 3]], vertices: usize) -> Vec<usize> {
    let mut used = Vec::new();
    let mut renumbered = FxHashMap::with_capacity_and_hasher(vertices.min(3 * triangles.len()), Default::default());
    for vertex in triangles.as_flattened_mut() {
        *vertex = *renumbered.entry(*vertex).or_insert_with(|| {
            used.push(*vertex as usize);
            used.len() as u32 - 1
        });
    }
    used
}
