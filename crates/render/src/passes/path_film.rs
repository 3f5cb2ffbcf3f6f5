//! What a film holds besides its sums when it is path traced: AOVs, photon splats, the tiles' state, and its progress
//! through a sample.

use super::{film::Film, history::History, piece_pipelines::PiecePipelines};
use crate::Elapsed;
use gemcube_shaders::layout;
use std::{
    sync::{Arc, OnceLock},
    time::Duration,
};
use wgpu::{BindingResource::TextureView, Buffer};

/// As in `tiles.wgsl`.
pub(super) const TILE_SIDE: u32 = 8;

/// As in `paused_paths.wgsl`: a path's size, and the counts, words for each slot and late light in `tallies`.
const PAUSED_PATH_BYTES: u64 = 96;
const COUNT_BYTES: u64 = 12;
const SLOT_BYTES: u64 = 12;
const LATE_BYTES: u64 = 16;
const SPLAT_BYTES: u64 = 12;
/// These take 200 MB. More, or more than one a pixel, are no faster.
const MAX_SLOTS: u64 = 1 << 21;

/// Which extra per-pixel buffers exist: the photon splats, the denoiser's guides, and the light of paused paths.
#[derive(Clone, Copy, PartialEq)]
pub struct Aovs {
    pub photons: bool,
    pub guides: bool,
    pub late_light: bool,
}

pub struct PathFilm {
    pub aovs: Aovs,
    /// With the tiles, and with the paused paths in their place.
    pub group: wgpu::BindGroup,
    pub paths_group: wgpu::BindGroup,
    pub slice: Buffer,
    /// How many paths can wait between dispatches.
    pub slots: u32,
    tallies: Buffer,
    splat_bytes: u64,
    /// Progress through the current sample: its number of slices, the steps done, and the time that they took.
    pub slices: u32,
    pub steps_done: u32,
    /// Whether the current sample, or else the last one, leaves no path waiting.
    pub drains: bool,
    time_so_far: Duration,
    /// The last submissions' time and the samples that they completed, until `count_time` takes them.
    pub last_work: Option<(Elapsed, u32)>,
    /// How long the last complete sample took.
    pub sample_time: Duration,
    /// The output of the passes over the film, if they have run since the last sample.
    pub resolved: Option<Buffer>,
    /// The number of tiles that the last check found not clean. In a browser it is set later, when the check completes.
    pub noisy_tiles: Option<Arc<OnceLock<u32>>>,
    pub(super) guide_sums: Buffer,
    pub(super) clean_sums: Buffer,
    pub(super) tiles: Buffer,
    /// The film's sums at the last check of its tiles.
    pub(super) earlier_sums: OnceLock<Buffer>,
    pub(super) scratch: [OnceLock<Buffer>; 2],
    pub(super) history: Option<History>,
}

impl PathFilm {
    pub fn new(film: &Film, pipelines: &PiecePipelines, aovs: Aovs) -> Self {
        let gpu = &film.gpu;
        let like_sums =
            |(label, is_kept): (&str, bool)| gpu.empty_storage(label, if is_kept { film.sums.size() } else { 16 });
        let [guide_sums, clean_sums] = [("guides", aovs.guides), ("clean light", aovs.guides)].map(like_sums);
        let (pixels, limit) =
            (film.size.as_u64vec2().element_product(), gpu.device.limits().max_storage_buffer_binding_size);
        let splat_bytes = if aovs.photons { SPLAT_BYTES * pixels } else { 0 };
        let tally_bytes =
            |slots: u64| splat_bytes + COUNT_BYTES + SLOT_BYTES * slots + LATE_BYTES * pixels * slots.min(1);
        let slots = pixels.min(MAX_SLOTS).min(limit / PAUSED_PATH_BYTES);
        let slots = if aovs.late_light && tally_bytes(slots) <= limit { slots } else { 0 };
        let tallies = gpu.empty_storage("tallies", tally_bytes(slots));
        let paused_paths = gpu.empty_storage("paused paths", PAUSED_PATH_BYTES * slots.max(1));
        let tile_count = film.size.map(|side| side.div_ceil(TILE_SIDE)).element_product();
        let tiles = gpu.empty_storage("tiles", 4 * u64::from(tile_count + 1));
        let slice = gpu.uniform("slice", &layout::Slice::default());
        let shared = [TextureView(&film.gbuffer), film.sums.as_entire_binding(), film.lists().binding()];
        let [group, paths_group] = [&tiles, &paused_paths].map(|last| {
            let own = [&slice, &tallies, &guide_sums, &clean_sums, last].map(Buffer::as_entire_binding);
            gpu.bind_group("path film", pipelines.path_film_layout(), &[&shared[..], &own].concat())
        });
        Self {
            group,
            paths_group,
            aovs,
            slice,
            slots: slots as u32,
            tallies,
            splat_bytes,
            guide_sums,
            clean_sums,
            tiles,
            slices: 1,
            steps_done: 0,
            drains: true,
            time_so_far: Duration::ZERO,
            last_work: None,
            sample_time: Duration::ZERO,
            resolved: None,
            noisy_tiles: None,
            earlier_sums: OnceLock::new(),
            scratch: Default::default(),
            history: None,
        }
    }

    pub fn restart(&mut self) {
        (self.steps_done, self.resolved, self.noisy_tiles) = (0, None, None);
        (self.time_so_far, self.last_work) = (Duration::ZERO, None);
    }

    pub fn clear(&self, encoder: &mut wgpu::CommandEncoder) {
        for sums in [&self.guide_sums, &self.clean_sums, &self.tiles, &self.tallies] {
            encoder.clear_buffer(sums, 0, None);
        }
    }

    /// Clears what each round of dispatches fills anew: the splats, and the counts of the slots.
    pub fn clear_for_round(&self, encoder: &mut wgpu::CommandEncoder) {
        encoder.clear_buffer(&self.tallies, 0, Some(self.splat_bytes + COUNT_BYTES));
    }

    pub fn is_clean(&self) -> bool {
        self.noisy_tiles.as_ref().is_some_and(|count| count.get() == Some(&0))
    }

    /// Whether a tile may have fewer samples than the film.
    pub fn is_uneven(&self) -> bool {
        self.noisy_tiles.is_some()
    }

    pub fn count_time(&mut self) {
        let Some((elapsed, added)) = self.last_work.take() else { return };
        self.time_so_far += elapsed.get().copied().unwrap_or(self.sample_time * added);
        if added > 0 {
            self.sample_time = std::mem::take(&mut self.time_so_far) / added;
        }
    }
}
