//! The props' base colour textures as one array, since a ray may hit any prop.

use crate::device::{Gpu, view_as};
use glam::UVec2;
use image::{RgbaImage, imageops};
use rayon::prelude::*;
use std::sync::Arc;

/// WebGPU's default limit.
pub const MAX_LAYERS: usize = 256;
const MAX_TEXELS: usize = 16 << 20;
const MAX_SIDE: u32 = 2048;

pub fn array(gpu: &Gpu, images: &[Arc<RgbaImage>]) -> wgpu::TextureView {
    let affordable = (MAX_TEXELS / images.len().max(1)).isqrt() as u32;
    let side =
        images.iter().map(|image| image.width().max(image.height())).fold(1, u32::max).min(affordable).min(MAX_SIDE);
    let sized = |image: &Arc<RgbaImage>| imageops::thumbnail(&**image, side, side).into_raw();
    let mut bytes = images.par_iter().map(sized).collect::<Vec<_>>().concat();
    let layers = images.len().max(1);
    bytes.resize(4 * layers * (side * side) as usize, 255);
    let texture =
        gpu.texture("prop colours", UVec2::splat(side), layers as u32, wgpu::TextureFormat::Rgba8UnormSrgb, &[&bytes]);
    view_as("prop colours", &texture, wgpu::TextureViewDimension::D2Array)
}
