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

/// Which extra per-pixel buffers exist: the photon splats, and the denoiser's guides.
#[derive(Clone, Copy, PartialEq)]
pub struct Aovs {
    pub photons: bool,
    pub guides: bool,
}

pub struct PathFilm {
    pub aovs: Aovs,
    pub group: wgpu::BindGroup,
    pub slice: Buffer,
    pub splats: Buffer,
    /// Progress through the current sample: its number of slices, the steps done, and the time that they took.
    pub slices: u32,
    pub steps_done: u32,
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
        let [splats, guide_sums, clean_sums] =
            [("splats", aovs.photons), ("guides", aovs.guides), ("clean light", aovs.guides)].map(like_sums);
        let tile_count = film.size.map(|side| side.div_ceil(TILE_SIDE)).element_product();
        let tiles = gpu.empty_storage("tiles", 4 * u64::from(tile_count + 1));
        let slice = gpu.uniform("slice", &layout::Slice::default());
        let shared = [TextureView(&film.gbuffer), film.sums.as_entire_binding(), film.lists().binding()];
        let own = [&slice, &splats, &guide_sums, &clean_sums, &tiles].map(Buffer::as_entire_binding);
        Self {
            group: gpu.bind_group("path film", pipelines.path_film_layout(), &[&shared[..], &own].concat()),
            aovs,
            slice,
            splats,
            guide_sums,
            clean_sums,
            tiles,
            slices: 1,
            steps_done: 0,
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
        [&self.guide_sums, &self.clean_sums, &self.tiles].iter().for_each(|sums| encoder.clear_buffer(sums, 0, None));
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
