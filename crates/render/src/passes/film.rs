//! The film: the buffer in which samples accumulate, with its G-buffer.

use super::{
    path_film::{Aovs, PathFilm},
    piece_pipelines::PiecePipelines,
    pipelines::{self, Pipelines},
    shading::Sorted,
};
use crate::device::{Gpu, view_as};
use anyhow::Result;
use gemcube_bake::internal as transfer;
use gemcube_shaders::layout;
use glam::{DVec2, UVec2, Vec4};
use std::sync::OnceLock;
use wgpu::{BindingResource, TextureViewDimension::D2};

pub struct Film {
    pub size: UVec2,
    /// The size of the whole picture, of which this film may be one tile.
    pub picture_size: UVec2,
    /// Where the tile's top left pixel lies in the picture.
    pub corner: UVec2,
    /// The number of samples accumulated so far.
    pub samples: u32,
    pub(super) gpu: Gpu,
    gbuffer_texture: wgpu::Texture,
    pub(crate) gbuffer: wgpu::TextureView,
    depth: OnceLock<wgpu::TextureView>,
    pub(super) visibility_group: OnceLock<wgpu::BindGroup>,
    pub(super) sorted: OnceLock<Sorted>,
    pub(super) sums: wgpu::Buffer,
    pub(crate) view: wgpu::Buffer,
    pub(crate) view_group: wgpu::BindGroup,
    pub(crate) film_group: wgpu::BindGroup,
    pub(crate) path_film: Option<PathFilm>,
}

impl Film {
    /// The most pixels that fit WebGPU's default limit for a storage buffer.
    pub const MAX_PIXELS: u32 = 8 << 20;

    pub(crate) fn new(layouts: &Pipelines, size: UVec2) -> Self {
        let gpu = &layouts.gpu;
        let gbuffer_texture = gpu.target("G-buffer", size, 1, pipelines::GBUFFER_FORMAT);
        let gbuffer = view_as("G-buffer", &gbuffer_texture, D2);
        let sums = gpu.empty_storage("film", size.as_u64vec2().element_product() * size_of::<Vec4>() as u64);
        let view = gpu.uniform("view", &layout::View::default());
        Self {
            size,
            picture_size: size,
            corner: UVec2::ZERO,
            samples: 0,
            gpu: gpu.clone(),
            depth: OnceLock::new(),
            visibility_group: OnceLock::new(),
            sorted: OnceLock::new(),
            view_group: gpu.bind_group("view", &layouts.view_layout, &[view.as_entire_binding()]),
            film_group: gpu.bind_group(
                "film",
                &layouts.film_layout,
                &[BindingResource::TextureView(&gbuffer), sums.as_entire_binding()],
            ),
            gbuffer_texture,
            gbuffer,
            sums,
            view,
            path_film: None,
        }
    }

    pub(crate) fn depth(&self) -> &wgpu::TextureView {
        self.depth.get_or_init(|| self.gpu.target_view("depth", self.size, pipelines::DEPTH_FORMAT))
    }

    pub fn restart(&mut self) {
        self.samples = 0;
        self.path_film.iter_mut().for_each(|paths| (paths.steps_done, paths.denoised_at) = (0, None));
    }

    /// The path tracer's buffers, created on first use and again when `aovs` changes.
    pub(crate) fn paths(&mut self, pipelines: &PiecePipelines, aovs: Aovs) -> &mut PathFilm {
        self.path_film.take_if(|paths| paths.aovs != aovs);
        self.path_film.get_or_insert_with(|| PathFilm::new(&self.gpu, pipelines, &self.gbuffer, &self.sums, aovs))
    }

    /// Denoises the film: reads and post-processing use the result until the next sample. It does nothing unless the
    /// film was path traced with the normal and albedo AOVs.
    pub(crate) fn denoise(&mut self, pipelines: &PiecePipelines) {
        if let Some(paths) = self.path_film.as_mut().filter(|paths| paths.aovs.features && paths.denoised_at.is_none())
        {
            paths.denoise(&self.gpu, pipelines, &self.sums, self.size, self.samples);
        }
    }

    pub(crate) fn output_sums(&self) -> &wgpu::Buffer {
        let denoised = self.path_film.as_ref().filter(|paths| paths.denoised_at == Some(self.samples));
        denoised.map_or(&self.sums, PathFilm::denoised)
    }

    /// The next sample's subpixel offset: Roberts' R2 sequence, starting at the pixel's centre.
    pub(crate) fn next_offset(&self) -> DVec2 {
        const STEP: DVec2 = DVec2::new(0.754_877_666_246_692_7, 0.569_840_290_998_053_2);
        (0.5 + STEP * f64::from(self.samples)).fract()
    }

    /// Each pixel's instance index in the last sample's G-buffer, as `packing.wgsl` stores it. Stones come first.
    pub fn read_instances(&self) -> Result<Vec<Option<usize>>> {
        pollster::block_on(self.read_instances_async())
    }

    pub fn read_instances_async(&self) -> impl Future<Output = Result<Vec<Option<usize>>>> + use<> {
        let (gpu, gbuffer) = (self.gpu.clone(), self.gbuffer_texture.clone());
        async move {
            let texels: Vec<[u32; 4]> = transfer::read_texture_async(&gpu.device, &gpu.queue, &gbuffer).await?;
            Ok(texels.iter().map(|texel| (texel[0] as usize % (1 << 24)).checked_sub(1)).collect())
        }
    }

    /// Each pixel's mean radiance and coverage, row by row.
    pub fn read(&self) -> Result<Vec<Vec4>> {
        pollster::block_on(self.read_async())
    }

    pub async fn read_async(&self) -> Result<Vec<Vec4>> {
        self.gpu.finish()?;
        let mut pixels: Vec<Vec4> =
            transfer::read_buffer_async(&self.gpu.device, &self.gpu.queue, self.output_sums()).await?;
        pixels.iter_mut().for_each(|sum| *sum /= self.samples.max(1) as f32);
        Ok(pixels)
    }
}
