//! The passes over a path traced film's sums: stopping its clean tiles, evening out their samples, denoising and fading.

use super::{
    film::Film,
    path_film::{PathFilm, TILE_SIDE},
    piece_pipelines::PiecePipelines,
};
use crate::device::dispatch;
use gemcube_shaders::layout;
use glam::UVec2;
use std::sync::{Arc, OnceLock};
use wgpu::{Buffer, BufferUsages, CommandEncoder};

/// The distance between taps in each à-trous pass.
pub const DENOISER_SPACINGS: [i32; 5] = [1, 2, 4, 8, 16];
/// A frame in motion takes only the first passes, and has its history for the rest.
const MOVING_PASSES: usize = 3;
/// How many pixels away the denoiser reads: all its spacings, and one more for the variance.
pub const DENOISER_REACH: u32 = 32;

/// Records passes over a film. They do nothing to one that was not path traced.
pub struct Resolver<'a> {
    pub pipelines: &'a PiecePipelines,
    pub film: &'a mut Film,
}

impl Resolver<'_> {
    /// Makes the film's output that of a film whose tiles all have its number of samples.
    pub fn even_out(&mut self, encoder: &mut CommandEncoder) {
        if let Some(paths) = self.film.path_film.as_ref().filter(|paths| paths.is_uneven()) {
            let output = self.scratch(paths, 0);
            self.run(encoder, "raw", Default::default(), [&self.film.sums, &output], self.film.size);
            self.show(output);
        }
    }

    /// As [`Self::even_out`], and filters the noise if the film has guides.
    pub fn denoise(&mut self, encoder: &mut CommandEncoder) {
        let film = &*self.film;
        let Some(paths) = film.path_film.as_ref().filter(|paths| paths.aovs.guides) else {
            return self.even_out(encoder);
        };
        let mut buffers = [0, 1].map(|number| self.scratch(paths, number));
        self.run(encoder, "start_denoising", Default::default(), [&film.sums, &buffers[0]], film.size);
        let spacings =
            if film.earlier_samples.is_some() { &DENOISER_SPACINGS[..MOVING_PASSES] } else { &DENOISER_SPACINGS };
        for &spacing in spacings {
            let is_last = u32::from(Some(&spacing) == spacings.last());
            let record = layout::Resolve { spacing, is_last, ..Default::default() };
            self.run(encoder, "denoise_step", record, buffers.each_ref(), film.size);
            buffers.reverse();
        }
        let [output, _] = buffers;
        self.show(output);
    }

    /// Mixes the film's output with that of another of the same size. `weight` is this film's.
    pub fn fade_from(&mut self, encoder: &mut CommandEncoder, other: &Film, weight: f32) {
        let film = &*self.film;
        let Some(paths) = &film.path_film else { return };
        let output = paths.resolved.clone().unwrap_or_else(|| {
            let copy = self.scratch(paths, 0);
            encoder.copy_buffer_to_buffer(&film.sums, 0, &copy, 0, None);
            copy
        });
        let other_weight = (1.0 - weight) * film.samples as f32 / other.samples.max(1) as f32;
        let record = layout::Resolve { other_weight, own_weight: weight, ..Default::default() };
        self.run(encoder, "fade", record, [other.output_sums(), &output], film.size);
        self.show(output);
    }

    /// Keeps the film's sums for the first [`Self::stop_clean_tiles`], at twice as many samples.
    pub fn keep_first_half(&mut self, encoder: &mut CommandEncoder) {
        if let Some(paths) = &self.film.path_film {
            encoder.copy_buffer_to_buffer(&self.film.sums, 0, self.earlier_sums(paths), 0, None);
        }
    }

    /// Call this each time that the samples have doubled.
    pub fn stop_clean_tiles(&mut self, encoder: &mut CommandEncoder, tolerance: f32) {
        let film = &*self.film;
        let Some(paths) = &film.path_film else { return };
        let counter = paths.tiles.size() - 4;
        encoder.clear_buffer(&paths.tiles, counter, None);
        let tiles = film.size.map(|side| side.div_ceil(TILE_SIDE));
        let record = layout::Resolve { tolerance, ..Default::default() };
        self.run(encoder, "stop_clean_tiles", record, [&film.sums, self.earlier_sums(paths)], tiles);

        let usage = BufferUsages::MAP_READ | BufferUsages::COPY_DST;
        let descriptor =
            wgpu::BufferDescriptor { label: Some("noisy tiles"), size: 4, usage, mapped_at_creation: false };
        let (staging, count) = (film.gpu.device.create_buffer(&descriptor), Arc::new(OnceLock::new()));
        encoder.copy_buffer_to_buffer(&paths.tiles, counter, &staging, 0, 4);
        let (mapped, own) = (staging.clone(), count.clone());
        encoder.map_buffer_on_submit(&staging, wgpu::MapMode::Read, .., move |_| {
            _ = mapped.get_mapped_range(..).map(|bytes| own.set(bytemuck::pod_read_unaligned(&bytes)));
        });
        self.film.path_film.iter_mut().for_each(|paths| paths.noisy_tiles = Some(count.clone()));
    }

    fn earlier_sums<'a>(&self, paths: &'a PathFilm) -> &'a Buffer {
        paths.earlier_sums.get_or_init(|| self.film.gpu.empty_storage("earlier sums", self.film.sums.size()))
    }

    pub(super) fn scratch(&self, paths: &PathFilm, number: usize) -> Buffer {
        paths.scratch[number].get_or_init(|| self.film.gpu.empty_storage("resolved", self.film.sums.size())).clone()
    }

    fn show(&mut self, output: Buffer) {
        self.film.path_film.iter_mut().for_each(|paths| paths.resolved = Some(output.clone()));
    }

    fn run(
        &self,
        encoder: &mut CommandEncoder,
        entry: &'static str,
        record: layout::Resolve,
        [before, after]: [&Buffer; 2],
        threads: UVec2,
    ) {
        let (film, Some(paths)) = (&*self.film, &self.film.path_film) else { return };
        let record =
            film.gpu.uniform(entry, &layout::Resolve { size: film.size, samples: film.samples as f32, ..record });
        let buffers = [&record, &film.sums, &paths.guide_sums, &paths.clean_sums, &paths.tiles, before, after];
        let group =
            film.gpu.bind_group(entry, self.pipelines.resolve_layout(), &buffers.map(Buffer::as_entire_binding));
        let groups = threads.map(|side| side.div_ceil(8)).into();
        dispatch(entry, encoder, &self.pipelines.resolving(entry), &[&group], groups, None);
    }
}
