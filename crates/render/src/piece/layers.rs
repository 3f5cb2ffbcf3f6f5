//! The props' textures and maps as the layers of one array, since a ray may hit any prop.

use crate::device::{Gpu, view_as};
use gemcube_model::{Surface, options::Srgb};
use glam::{UVec2, Vec3};
use image::{RgbaImage, imageops};
use rayon::prelude::*;
use std::{collections::HashSet, sync::Arc};

/// WebGPU's default limit.
const MAX_LAYERS: usize = 256;
const MAX_TEXELS: usize = 16 << 20;
const MAX_SIDE: u32 = 2048;

pub struct Layers {
    /// Each image, and whether it is a base colour, which is sRGB. The colours come first.
    pub images: Vec<(Arc<RgbaImage>, bool)>,
    /// Whether some images did not fit.
    pub has_more: bool,
}

impl Layers {
    pub fn of(surfaces: &[Surface], with_maps: bool) -> Self {
        let colours = surfaces.iter().flat_map(|surface| &surface.texture).map(|image| (image.clone(), true));
        let maps = surfaces.iter().filter(|_| with_maps).flat_map(Self::maps_of).flatten();
        let mut visited = HashSet::new();
        let all = colours.chain(maps.map(|image| (image.clone(), false)));
        let mut images: Vec<_> =
            all.filter(|(image, is_srgb)| visited.insert((Arc::as_ptr(image), *is_srgb))).collect();
        let has_more = images.len() > MAX_LAYERS;
        images.truncate(MAX_LAYERS);
        Self { images, has_more }
    }

    /// A surface's normal, metallic-roughness and occlusion maps.
    pub fn maps_of(surface: &Surface) -> [Option<&Arc<RgbaImage>>; 3] {
        let maps = surface.detail.as_ref().map(|detail| [&detail.normals, &detail.finish, &detail.occlusion]);
        maps.map_or([None; 3], |maps| maps.map(Option::as_ref))
    }

    /// An image's layer, or -1.
    pub fn number(&self, image: Option<&Arc<RgbaImage>>, is_srgb: bool) -> f32 {
        let is_it =
            |layer: &(Arc<RgbaImage>, bool)| image.is_some_and(|own| Arc::ptr_eq(own, &layer.0)) && layer.1 == is_srgb;
        self.images.iter().position(is_it).map_or(-1.0, |layer| layer as f32)
    }

    /// The layers' texels end to end, each scaled to this side.
    pub fn texels(&self, side: u32) -> Vec<u8> {
        // The array is sRGB, so a linear map is encoded to come back as it was.
        let encoded: [u8; 256] = std::array::from_fn(|byte| Srgb::from_linear(Vec3::splat(byte as f32 / 255.0)).0[0]);
        let sized = |(image, is_srgb): &(Arc<RgbaImage>, bool)| {
            let fits = image.dimensions() == (side, side);
            let mut bytes = if fits { image.to_vec() } else { imageops::thumbnail(&**image, side, side).into_raw() };
            bytes.iter_mut().filter(|_| !is_srgb).for_each(|byte| *byte = encoded[usize::from(*byte)]);
            bytes
        };
        self.images.par_iter().map(sized).collect::<Vec<_>>().concat()
    }

    pub fn upload(&self, gpu: &Gpu) -> wgpu::TextureView {
        let layers = self.images.len().max(1);
        let largest = self.images.iter().map(|(image, _)| image.width().max(image.height())).fold(1, u32::max);
        let side = largest.min((MAX_TEXELS / layers).isqrt() as u32).min(MAX_SIDE);
        let mut bytes = self.texels(side);
        bytes.resize(4 * layers * (side * side) as usize, 255);
        let format = wgpu::TextureFormat::Rgba8UnormSrgb;
        let texture = gpu.texture("prop textures", UVec2::splat(side), layers as u32, format, &[&bytes]);
        view_as("prop textures", &texture, wgpu::TextureViewDimension::D2Array)
    }
}
