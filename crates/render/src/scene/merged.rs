//! A scene's meshes in one buffer, for the software rasteriser.

use super::geometry::Draw;
use crate::{
    device::Gpu,
    passes::{DrawKind, MergedMeshes},
};
use gemcube_shaders::layout;
use std::collections::BTreeMap;

/// Counting every instance's triangles.
const MAX_TRIANGLES: u64 = 1 << 30;

/// `None` for a scene that is empty, or too large.
pub fn merged(gpu: &Gpu, draws: &[Draw]) -> Option<MergedMeshes> {
    let (mut buffers, mut bytes, mut starts) = (Vec::new(), 0, BTreeMap::new());
    let mut first_word = |buffer: &wgpu::Buffer| {
        *starts.entry(buffer.clone()).or_insert_with(|| {
            buffers.push((buffer.clone(), bytes));
            let start = bytes;
            bytes += buffer.size();
            (start / 4) as u32
        })
    };
    let (mut batches, mut triangles) = (Vec::new(), 0);
    for Draw { kind, mesh, instances } in draws.iter().filter(|draw| draw.mesh.index_count > 0) {
        let positions = first_word(&mesh.vertices[0]);
        let (front, normals, uvs, vertex_words) = match kind {
            DrawKind::Stones { mirrored } => (if *mirrored { 1.0 } else { -1.0 }, positions + 3, 0, 6),
            _ => (0.0, first_word(&mesh.vertices[1]), first_word(&mesh.vertices[2]), 3),
        };
        batches.push(layout::Batch {
            first_triangle: triangles as u32,
            triangles: mesh.index_count / 3,
            first_instance: instances.start,
            front,
            indices: first_word(&mesh.indices),
            positions,
            normals,
            uvs,
            vertex_words,
        });
        triangles += u64::from(mesh.index_count / 3) * instances.len() as u64;
    }
    if !(1..=MAX_TRIANGLES).contains(&triangles) || bytes > gpu.device.limits().max_storage_buffer_binding_size {
        return None;
    }
    // With few triangles most of the GPU is idle and the slowest thread sets the time, so split more into bands.
    let max_pixels = if triangles < 10_000 { 16 } else { 256 };
    let words = gpu.empty_storage("merged meshes", bytes);
    gpu.submit("merge meshes", |encoder| {
        buffers.iter().for_each(|(buffer, start)| encoder.copy_buffer_to_buffer(buffer, 0, &words, *start, None));
    });
    Some(MergedMeshes {
        counts: layout::Counts { triangles: triangles as u32, batches: batches.len() as u32, max_pixels },
        batches: gpu.buffer("batches", wgpu::BufferUsages::STORAGE, &batches).ok()?,
        words,
    })
}
