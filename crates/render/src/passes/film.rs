//! The film: the buffer in which samples accumulate, with its G-buffer.

use super::{
    path_film::PathFilm,
    pipelines::{self, Pipelines},
    pixel_lists::PixelLists,
    subpixel,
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
    /// Whether the picture will be denoised, and so is clean with fewer samples.
    pub will_be_denoised: bool,
    /// Whether the film should be [settled](Self::is_settled) after its next sample, which is slower.
    pub is_awaited: bool,
    /// Whether the film is read as true radiance, which no control of the look may change.
    pub(crate) is_linear: bool,
    /// For a frame in motion that reuses history: the samples of all earlier frames, after which its own follow.
    pub(crate) earlier_samples: Option<u32>,
    pub(super) gpu: Gpu,
    gbuffer_texture: wgpu::Texture,
    pub(crate) gbuffer: wgpu::TextureView,
    depth: OnceLock<wgpu::TextureView>,
    pub(super) visibility_group: OnceLock<wgpu::BindGroup>,
    lists: OnceLock<PixelLists>,
    pub(super) sorted_group: OnceLock<wgpu::BindGroup>,
    pub(crate) sums: wgpu::Buffer,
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
            will_be_denoised: false,
            is_awaited: false,
            is_linear: false,
            earlier_samples: None,
            gpu: gpu.clone(),
            depth: OnceLock::new(),
            visibility_group: OnceLock::new(),
            lists: OnceLock::new(),
            sorted_group: OnceLock::new(),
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

    pub(crate) fn lists(&self) -> &PixelLists {
        self.lists.get_or_init(|| PixelLists::new(&self.gpu, self.size))
    }

    pub fn restart(&mut self) {
        (self.samples, self.earlier_samples) = (0, None);
        self.path_film.iter_mut().for_each(PathFilm::restart);
    }

    /// Empties the film for the next frame of a motion, and keeps its history.
    pub(crate) fn next_frame(&mut self) {
        // Wrapping keeps the sample numbers within what the shaders' sequences hold.
        let earlier = self.earlier_samples.map_or(0, |_| self.sample_number() % (1 << 16));
        self.restart();
        self.earlier_samples = Some(earlier);
    }

    /// Whether no path of its samples is still under way. That holds at each power of two, and when it is done.
    pub fn is_settled(&self) -> bool {
        self.path_film.as_ref().is_none_or(|paths| paths.drains && paths.steps_done == 0)
    }

    /// The next sample's place in the sequences.
    pub(crate) fn sample_number(&self) -> u32 {
        self.earlier_samples.unwrap_or(0) + self.samples
    }

    /// The sums to read and to post-process: those that were resolved since the last sample, if any.
    pub(crate) fn output_sums(&self) -> &wgpu::Buffer {
        self.path_film.as_ref().and_then(|paths| paths.resolved.as_ref()).unwrap_or(&self.sums)
    }

    pub(crate) fn next_offset(&self) -> DVec2 {
        let sequence =
            if self.path_film.is_some() && self.earlier_samples.is_none() { subpixel::sobol } else { subpixel::r2 };
        sequence(self.sample_number())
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
        Ok(self.read_with(|mean| mean).await?.into_iter().map(Vec4::from).collect())
    }

    /// As [`Self::read`], with each pixel changed in place: a large picture's copies cost as much as many samples.
    pub(crate) async fn read_with(&self, change: impl Fn(Vec4) -> Vec4) -> Result<Vec<[f32; 4]>> {
        self.gpu.finish()?;
        let mut pixels: Vec<[f32; 4]> =
            transfer::read_buffer_async(&self.gpu.device, &self.gpu.queue, self.output_sums()).await?;
        pixels.iter_mut().for_each(|sum| *sum = change(Vec4::from(*sum) / self.samples.max(1) as f32).into());
        Ok(pixels)
    }
}
