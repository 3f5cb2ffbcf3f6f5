//! The path tracer's per-film state: photon splats, AOVs, progress through a sample, and the denoiser's buffers.

use super::piece_pipelines::PiecePipelines;
use crate::device::{Gpu, dispatch};
use gemcube_shaders::layout;
use glam::UVec2;
use std::time::Duration;
use wgpu::Buffer;

/// The distance between taps in each à-trous pass. The first pass only estimates the variance.
const SPACINGS: [i32; 6] = [0, 1, 2, 4, 8, 16];

/// Which extra per-pixel buffers exist: the photon splats, and the denoiser's features (normal and albedo).
#[derive(Clone, Copy, PartialEq)]
pub struct Aovs {
    pub photons: bool,
    pub features: bool,
}

pub struct PathFilm {
    pub aovs: Aovs,
    pub group: wgpu::BindGroup,
    pub slice: Buffer,
    pub splats: Buffer,
    /// Progress through the current sample: its number of slices, the steps done, and the time that they took.
    pub slices: u32,
    pub steps_done: u32,
    pub time_so_far: Duration,
    /// The last submissions' time and the samples that they completed, until `count_time` takes them.
    pub last_work: Option<(crate::Elapsed, u32)>,
    /// How long the last complete sample took.
    pub sample_time: Duration,
    /// The number of samples that `denoised` was made from.
    pub denoised_at: Option<u32>,
    normal_sums: Buffer,
    albedo_sums: Buffer,
    /// The denoiser's ping-pong buffers. The result ends in the second.
    filtered: [Buffer; 2],
}

impl PathFilm {
    pub fn count_time(&mut self) {
        let Some((elapsed, added)) = self.last_work.take() else { return };
        self.time_so_far += elapsed.get().copied().unwrap_or(self.sample_time * added);
        if added > 0 {
            self.sample_time = std::mem::take(&mut self.time_so_far) / added;
        }
    }

    pub fn new(gpu: &Gpu, pipelines: &PiecePipelines, gbuffer: &wgpu::TextureView, sums: &Buffer, aovs: Aovs) -> Self {
        let like_sums =
            |(label, is_kept): (&str, bool)| gpu.empty_storage(label, if is_kept { sums.size() } else { 16 });
        let [splats, normal_sums, albedo_sums] =
            [("splats", aovs.photons), ("normal AOV", aovs.features), ("albedo AOV", aovs.features)].map(like_sums);
        let slice = gpu.uniform("slice", &layout::Slice::default());
        let buffers = [sums, &slice, &splats, &normal_sums, &albedo_sums].map(Buffer::as_entire_binding);
        let resources = [&[wgpu::BindingResource::TextureView(gbuffer)][..], &buffers].concat();
        Self {
            group: gpu.bind_group("path film", &pipelines.path_film_layout, &resources),
            filtered: [("denoised", aovs.features); 2].map(like_sums),
            aovs,
            slice,
            splats,
            normal_sums,
            albedo_sums,
            slices: 1,
            steps_done: 0,
            time_so_far: Duration::ZERO,
            last_work: None,
            sample_time: Duration::ZERO,
            denoised_at: None,
        }
    }

    pub fn denoised(&self) -> &Buffer {
        &self.filtered[1]
    }

    pub fn denoise(&mut self, gpu: &Gpu, pipelines: &PiecePipelines, sums: &Buffer, size: UVec2, samples: u32) {
        let pipeline = pipelines.denoising();
        for (pass, spacing) in SPACINGS.into_iter().enumerate() {
            let is_last = u32::from(pass + 1 == SPACINGS.len());
            let record = gpu
                .uniform("denoise", &layout::Denoise { size, samples: samples as f32, spacing, is_last, _padding: 0 });
            let (before, after) = (&self.filtered[1 - pass % 2], &self.filtered[pass % 2]);
            let buffers = [&record, sums, &self.normal_sums, &self.albedo_sums, before, after];
            let group = gpu.bind_group("denoise", pipelines.denoise_layout(), &buffers.map(Buffer::as_entire_binding));
            gpu.submit("denoise", |encoder| {
                dispatch("denoise", encoder, &pipeline, &[&group], size.map(|side| side.div_ceil(8)).into(), None)
            });
        }
        self.denoised_at = Some(samples);
    }
}
