//! Cube arrays, with one cube for each shape.

use crate::{
    device::{Gpu, view_as},
    scene::{Bakes, TracedShape},
};
use anyhow::Result;
use gemcube_bake::{Bake, DEFAULT_RESOLUTION, FacetMap, cube};
use gemcube_model::{require, wording};
use glam::{UVec2, Vec4};
use rayon::prelude::*;
use wgpu::{TextureFormat, TextureViewDimension::CubeArray};

/// The texels that all shapes' normal cubemaps share: 64 MB.
const TEXEL_BUDGET: usize = 8 << 20;
const COARSE_SIZE: u32 = 64;

pub fn limit(gpu: &Gpu) -> usize {
    gpu.device.limits().max_texture_array_layers as usize / 6
}

fn require_room(gpu: &Gpu, count: usize) -> Result<()> {
    require!(
        count <= limit(gpu),
        TooLarge,
        "this tracer can draw {} distinct shapes on this GPU, not {count}: use {} auto",
        limit(gpu),
        wording::setting("tracer")
    );
    Ok(())
}

/// One cube for each facet map, or one blank cube if there are none, since the binding needs a texture.
fn of_maps(
    gpu: &Gpu,
    maps: &[&FacetMap],
    size: u32,
    texel: impl Fn(&FacetMap, usize) -> Vec4 + Sync,
) -> wgpu::TextureView {
    let format = TextureFormat::Rgba32Float;
    if maps.is_empty() {
        return view_as("facet cubes", &gpu.target("facet cubes", UVec2::ONE, 6, format), CubeArray);
    }
    let count = cube::texel_count(size);
    let texels: Vec<Vec4> =
        (0..count * maps.len()).into_par_iter().map(|number| texel(maps[number / count], number % count)).collect();
    view_as(
        "facet cubes",
        &gpu.texture(
            "facet cubes",
            UVec2::splat(size),
            6 * maps.len() as u32,
            format,
            &[bytemuck::cast_slice(&texels)],
        ),
        CubeArray,
    )
}

/// Cubes of each cell's entry. Sizes are powers of two, so a smaller map's cells are whole blocks of texels.
pub fn entries(gpu: &Gpu, maps: &[&FacetMap]) -> Result<wgpu::TextureView> {
    require_room(gpu, maps.len())?;
    let size = maps.iter().map(|map| map.size()).max().unwrap_or(1);
    let entry = |map: &FacetMap, texel: usize| {
        let (side, own) = (size as usize, map.size() as usize);
        map.entries()[map.cells()[texel / side * own / side * own + texel % side * own / side] as usize]
    };
    Ok(of_maps(gpu, maps, size, entry))
}

/// Small cubes of the facet plane under each texel's centre, for the baked walk's first step, which skips the splits.
pub fn coarse_planes(gpu: &Gpu, maps: &[&FacetMap]) -> wgpu::TextureView {
    let size = maps.iter().map(|map| map.size() / 2).max().unwrap_or(1).clamp(1, COARSE_SIZE);
    of_maps(gpu, maps, size, |map, texel| map.facet_toward(cube::direction(texel, size)))
}

/// The baked normals and distances.
pub fn normals(gpu: &Gpu, bakes: &Bakes, shapes: &[TracedShape]) -> Result<wgpu::TextureView> {
    let count = shapes.len();
    require_room(gpu, count)?;
    let saved = |shape: usize| shapes[shape].bake.as_ref().and_then(|bake| bake.saved.as_deref());
    let affordable = ((TEXEL_BUDGET / 6 / count).isqrt() as u32).min(DEFAULT_RESOLUTION);
    let size = (0..count).filter_map(saved).map(Bake::resolution).max().unwrap_or(affordable);
    let texture = gpu.target("baked normals", UVec2::splat(size), 6 * count as u32, Bake::TEXEL_FORMAT);
    for (number, TracedShape { shape, .. }) in shapes.iter().enumerate() {
        let first_layer = 6 * number as u32;
        match saved(number).filter(|bake| bake.resolution() == size) {
            Some(bake) => gpu.queue.write_texture(
                wgpu::TexelCopyTextureInfo {
                    origin: wgpu::Origin3d { x: 0, y: 0, z: first_layer },
                    ..texture.as_image_copy()
                },
                bytemuck::cast_slice(bake.texels()),
                wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(8 * size), rows_per_image: Some(size) },
                wgpu::Extent3d { width: size, height: size, depth_or_array_layers: 6 },
            ),
            None => bakes.baker().draw(&shape.mesh, &texture, first_layer),
        }
    }
    Ok(view_as("baked normals", &texture, CubeArray))
}
