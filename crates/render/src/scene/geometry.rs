//! A scene's triangles and instances on the GPU, sorted so that equal shapes are one draw.
//!
//! Instances are numbered stones first, then props.

use crate::{
    device::Gpu,
    passes::{DrawKind, MergedMeshes},
};
use anyhow::Result;
use gemcube_model::{Mesh, Prop, Scene, Shape};
use glam::{DAffine3, DVec3, Vec3, Vec4};
use std::{
    collections::HashMap,
    ops::Range,
    sync::{Arc, OnceLock},
};
use wgpu::BufferUsages;

const VERTICES: BufferUsages = BufferUsages::VERTEX.union(BufferUsages::COPY_SRC);
const INDICES: BufferUsages = BufferUsages::INDEX.union(BufferUsages::COPY_SRC);

pub struct Geometry {
    /// Into the shaders' world: the scene's, centred and scaled to radius 1.
    pub centred_from_world: DAffine3,
    /// The scene's index of each stone instance, and below of each prop instance.
    pub stone_order: Vec<usize>,
    pub prop_order: Vec<usize>,
    pub instances: wgpu::Buffer,
    pub draws: Vec<Draw>,
    merged: OnceLock<Option<MergedMeshes>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Instance {
    pub part: usize,
    pub stone: Option<usize>,
}

#[derive(Clone)]
pub struct Draw {
    pub kind: DrawKind,
    pub mesh: MeshBuffers,
    pub instances: Range<u32>,
}

#[derive(Clone)]
pub struct MeshBuffers {
    pub vertices: Vec<wgpu::Buffer>,
    pub indices: wgpu::Buffer,
    pub index_count: u32,
}

impl Geometry {
    /// `shapes` and `meshes` are the buffers of each of the scene's shapes and meshes.
    pub fn new(gpu: &Gpu, scene: &Scene, shapes: &[MeshBuffers], meshes: &[MeshBuffers]) -> Result<Self> {
        let (centre, radius) = scene.bounds();
        let centred_from_world = centring(centre, radius);
        let mut draws: Vec<Draw> = Vec::new();
        let mut add_draw = |kind, mesh: &MeshBuffers, count: usize| {
            let first = draws.last().map_or(0, |draw| draw.instances.end);
            draws.push(Draw { kind, mesh: mesh.clone(), instances: first..first + count as u32 });
        };

        let stone_key =
            |&i: &usize| (scene.stones[i].world_from_shape.matrix3.determinant() < 0.0, scene.stones[i].shape);
        let mut stone_order: Vec<usize> = (0..scene.stones.len()).collect();
        stone_order.sort_by_key(stone_key);
        for alike in stone_order.chunk_by(|a, b| stone_key(a) == stone_key(b)) {
            let (mirrored, shape) = stone_key(&alike[0]);
            add_draw(DrawKind::Stones { mirrored }, &shapes[shape], alike.len());
        }
        let prop_key = |&i: &usize| {
            let Prop { mesh, surface, .. } = &scene.props[i];
            (
                *mesh,
                surface.opacity.is_some(),
                (surface.texture.as_ref().map(Arc::as_ptr), surface.detail.as_ref().map(Arc::as_ptr)),
            )
        };
        let mut prop_order: Vec<usize> = (0..scene.props.len()).collect();
        prop_order.sort_by_key(prop_key);
        for alike in prop_order.chunk_by(|a, b| prop_key(a) == prop_key(b)) {
            let (mesh, is_see_through, _) = prop_key(&alike[0]);
            add_draw(DrawKind::Props { is_plain: !is_see_through }, &meshes[mesh], alike.len());
        }

        let stones = stone_order.iter().map(|&i| scene.world_from_unit(&scene.stones[i]));
        let placements = stones.chain(prop_order.iter().map(|&i| scene.props[i].world_from_mesh));
        let rows: Vec<[Vec4; 3]> = placements.map(|placed| matrix_rows(centred_from_world * placed)).collect();
        let instances = gpu.buffer("instances", BufferUsages::VERTEX | BufferUsages::STORAGE, &rows)?;
        Ok(Self { centred_from_world, stone_order, prop_order, instances, draws, merged: OnceLock::new() })
    }

    pub fn merged(&self, gpu: &Gpu) -> Option<&MergedMeshes> {
        self.merged.get_or_init(|| super::merged::merged(gpu, &self.draws)).as_ref()
    }

    /// Indexed by the instance numbers in the G-buffer.
    pub fn instances(&self, scene: &Scene) -> Vec<Instance> {
        let stones =
            self.stone_order.iter().map(|&stone| Instance { part: scene.stones[stone].part, stone: Some(stone) });
        stones
            .chain(self.prop_order.iter().map(|&prop| Instance { part: scene.props[prop].part, stone: None }))
            .collect()
    }
}

/// The transform that maps this sphere to the unit sphere.
pub fn centring(centre: DVec3, radius: f64) -> DAffine3 {
    DAffine3::from_scale(DVec3::splat(radius.recip())) * DAffine3::from_translation(-centre)
}

pub fn matrix_rows(transform: DAffine3) -> [Vec4; 3] {
    [0, 1, 2].map(|row| transform.matrix3.row(row).extend(transform.translation[row]).as_vec4())
}

/// Positions and normals in unit space, and indices. Each facet has its own vertices.
pub fn shape_vertices(shape: &Shape) -> (Vec<[Vec3; 2]>, Vec<u32>) {
    let mut numbers = HashMap::new();
    let mut vertices: Vec<[Vec3; 2]> = Vec::new();
    let mut indices = Vec::new();
    for (triangle, (corners, plane)) in shape.mesh.faces().enumerate() {
        let normals = shape.corner_normals.as_ref().map_or([plane.truncate(); 3], |normals| normals[triangle]);
        for vertex in [0, 1, 2].map(|corner| [corners[corner], normals[corner]]) {
            indices.push(*numbers.entry(bytemuck::cast::<_, [u32; 6]>(vertex)).or_insert_with(|| {
                vertices.push(vertex);
                vertices.len() as u32 - 1
            }));
        }
    }
    (vertices, indices)
}

pub fn shape_buffers(gpu: &Gpu, shape: &Shape) -> Result<MeshBuffers> {
    let (vertices, indices) = shape_vertices(shape);
    let vertices = vec![gpu.buffer("vertices of a stone", VERTICES, &vertices)?];
    Ok(MeshBuffers {
        vertices,
        indices: gpu.buffer("triangles", INDICES, &indices)?,
        index_count: indices.len() as u32,
    })
}

pub fn mesh_buffers(gpu: &Gpu, mesh: &Mesh) -> Result<MeshBuffers> {
    let positions = gpu.buffer("vertices of a mesh", VERTICES, &mesh.positions)?;
    let normals = gpu.buffer("normals of a mesh", VERTICES, &mesh.normals)?;
    // Without uvs no texture is sampled, so any buffer can fill the slot.
    let uvs = if mesh.uvs.is_empty() { normals.clone() } else { gpu.buffer("uvs of a mesh", VERTICES, &mesh.uvs)? };
    let indices = gpu.buffer("triangles of a mesh", INDICES, &mesh.triangles)?;
    Ok(MeshBuffers { vertices: vec![positions, normals, uvs], indices, index_count: 3 * mesh.triangles.len() as u32 })
}
