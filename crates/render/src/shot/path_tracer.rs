//! Adds path traced samples to a film, in submissions that are sized by measured time.

use super::prepared::PreparedScene;
use crate::{
    device::dispatch,
    passes::{Aovs, Film, PathFilm, Resolver, Timestamps, TracePipelines},
};
use anyhow::Result;
use gemcube_model::options::Sampling;
use gemcube_shaders::{Switch, layout};
use std::time::Duration;

/// The pixels a second that a film's first sample is sliced for, whose cost is not known yet: those of a weak GPU, and
/// of a software adapter.
const FIRST_SPEED: f32 = 3e6;
const FIRST_SPEED_IN_SOFTWARE: f32 = 3e5;
const PIXELS_PER_GROUP: u32 = 64;
const MAX_SAMPLES_PER_WAIT: u32 = 32;
/// A sample traces one photon for every two pixels, clamped to this range.
const PHOTONS: [u32; 2] = [1 << 12, 1 << 19];
/// Sampling until clean takes at least this many samples, and stops a tile at a power of two.
const MIN_SAMPLES: u32 = 16;
/// Paused paths are followed to their ends at each power of two, and at least once in this many samples.
const MAX_SAMPLES_IN_FLIGHT: u32 = 64;
/// That takes this many more rounds of dispatches. In the last, no path pauses.
const DRAINING_ROUNDS: u32 = 4;

/// When a tile stops: at an error below `tolerance`, as `convergence.wgsl` measures it, or else at `max_samples`.
struct Clean {
    tolerance: f32,
    max_samples: u32,
}

const RAW: Clean = Clean { tolerance: 0.01, max_samples: 512 };
const DENOISED: Clean = Clean { tolerance: 0.014, max_samples: 128 };
/// A lone stone has edges to antialias, and no noise.
const WITHOUT_BRANCHES: Clean = Clean { tolerance: 0.016, max_samples: 32 };

pub struct PathTracer {
    pipelines: TracePipelines,
    aovs: Aovs,
    /// Whether paths go on from a stone's exits, and so have noise.
    pub has_branches: bool,
}

/// Records the G-buffer pass that starts a sample.
pub type Rasterise<'a> = &'a dyn Fn(&mut wgpu::CommandEncoder, &Film);

impl PathTracer {
    pub fn new(prepared: &PreparedScene) -> Self {
        let (context, variant) = (&prepared.context, prepared.records.variant);
        let pipelines = context.pipelines.piece.tracing(prepared.variants());
        let [photons, guides] = [Switch::Photons, Switch::Aovs].map(|switch| variant.has(switch));
        Self {
            aovs: Aovs { photons, guides, late_light: pipelines.late_light.is_some() },
            pipelines,
            has_branches: variant.has(Switch::Branches),
        }
    }

    /// Whether the film has `samples` or, for [`Sampling::UNTIL_CLEAN`], needs no more.
    pub fn is_done(&self, film: &Film, samples: u32) -> bool {
        if samples != Sampling::UNTIL_CLEAN {
            return film.samples >= samples;
        }
        film.samples >= self.clean(film).max_samples || film.path_film.as_ref().is_some_and(PathFilm::is_clean)
    }

    fn clean(&self, film: &Film) -> Clean {
        match (self.has_branches, self.aovs.guides && film.will_be_denoised) {
            (false, _) => WITHOUT_BRANCHES,
            (true, false) => RAW,
            (true, true) => DENOISED,
        }
    }

    /// Works toward `samples` for about `budget`, and waits for the GPU.
    pub fn advance(
        &self,
        prepared: &PreparedScene,
        rasterise: Rasterise,
        film: &mut Film,
        samples: u32,
        budget: Duration,
    ) -> Result<()> {
        self.paths(prepared, film, true).count_time();
        let (gpu, before, pixels) = (&prepared.context.gpu, film.samples, film.size.element_product());
        let is_adaptive = samples == Sampling::UNTIL_CLEAN;
        let next_check = if is_adaptive { (before + 1).next_power_of_two().max(MIN_SAMPLES / 2) } else { samples };
        let drained_at =
            (before + 1).next_power_of_two().min((before + 1).next_multiple_of(MAX_SAMPLES_IN_FLIGHT)).min(next_check);
        let paths = self.paths(prepared, film, true);
        let mut whole_samples = 1;
        if paths.steps_done == 0 {
            let first_speed = if gpu.is_software() { FIRST_SPEED_IN_SOFTWARE } else { FIRST_SPEED };
            let seconds = if before == 0 { pixels as f32 / first_speed } else { paths.sample_time.as_secs_f32() };
            let budgets = seconds / budget.as_secs_f32();
            paths.slices = (budgets.ceil() as u32).clamp(1, pixels.div_ceil(PIXELS_PER_GROUP));
            if paths.slices == 1 && before > 0 {
                whole_samples = (budgets.recip() as u32).clamp(1, MAX_SAMPLES_PER_WAIT).min(drained_at - before);
            }
        }
        let is_sliced = paths.slices > 1;
        let step = |film: &mut Film| {
            let is_due = film.is_awaited || film.samples + 1 == drained_at;
            if let Some(paths) = film.path_film.as_mut().filter(|paths| paths.steps_done == 0) {
                paths.drains = is_due || paths.slots == 0;
            }
            gpu.submit("path tracing", |encoder| {
                self.record_step(prepared, rasterise, encoder, film, Timestamps::NONE);
                if is_adaptive && film.samples == next_check && !self.is_done(film, samples) {
                    let tolerance = self.clean(film).tolerance;
                    let mut resolver = Resolver { pipelines: &prepared.context.pipelines.piece, film };
                    if next_check < MIN_SAMPLES {
                        resolver.keep_first_half(encoder)
                    } else {
                        resolver.stop_clean_tiles(encoder, tolerance)
                    }
                }
            })
        };
        let elapsed = gpu.timed(|| {
            step(film);
            while !is_sliced && film.samples < before + whole_samples {
                step(film);
            }
        })?;
        let added = film.samples - before;
        self.paths(prepared, film, true).last_work = Some((elapsed, added));
        Ok(())
    }

    /// Records a whole sample as one slice.
    pub fn record_sample(
        &self,
        prepared: &PreparedScene,
        rasterise: Rasterise,
        encoder: &mut wgpu::CommandEncoder,
        film: &mut Film,
        timestamps: Timestamps,
    ) {
        let paths = self.paths(prepared, film, false);
        (paths.slices, paths.steps_done) = (1, 0);
        self.record_step(prepared, rasterise, encoder, film, timestamps);
    }

    /// The film's buffers for path tracing, created on first use. Other AOVs need new ones, and so restart the film.
    fn paths<'a>(&self, prepared: &PreparedScene, film: &'a mut Film, pauses: bool) -> &'a mut PathFilm {
        let aovs = Aovs { late_light: self.aovs.late_light && pauses, ..self.aovs };
        if film.path_film.take_if(|paths| paths.aovs != aovs).is_some() {
            film.samples = 0;
        }
        let paths =
            film.path_film.take().unwrap_or_else(|| PathFilm::new(film, &prepared.context.pipelines.piece, aovs));
        film.path_film.insert(paths)
    }

    /// Records one step of a sample. All photons must be splatted before a pixel reads them, so a sample of several
    /// slices runs all its photon steps first.
    fn record_step(
        &self,
        prepared: &PreparedScene,
        rasterise: Rasterise,
        encoder: &mut wgpu::CommandEncoder,
        film: &mut Film,
        timestamps: Timestamps,
    ) {
        let (Some(paths), Some(piece)) = (&film.path_film, &prepared.piece) else { return };
        let TracePipelines { sort, size_dispatches, empty_pixels, pixels, photons, late_light } = &self.pipelines;
        let (step, slices, lists) = (paths.steps_done, paths.slices, film.lists());
        let (slots, drains) = (paths.slots, paths.drains && paths.slots > 0);
        let own_steps = if photons.is_some() && slices > 1 { 2 * slices } else { slices };
        let steps = own_steps + if drains { DRAINING_ROUNDS * slices } else { 0 };
        let slice = layout::Slice {
            first_group: step % slices,
            group_step: slices,
            slots,
            starts_paths: (step < own_steps).into(),
            keeps_paths: (!drains || step < steps - slices).into(),
            ..slice(prepared, film)
        };
        prepared.context.gpu.queue.write_buffer(&paths.slice, 0, bytemuck::bytes_of(&slice));
        let [groups, path_groups] =
            [&paths.group, &paths.paths_group].map(|own| [&prepared.group, &film.view_group, own, &piece.group]);
        if step == 0 {
            rasterise(encoder, film);
            if film.samples == 0 {
                encoder.clear_buffer(&film.sums, 0, None);
                paths.clear(encoder);
            }
        }
        if step == 0 || (step >= own_steps && step % slices == 0) {
            paths.clear_for_round(encoder);
            // In software a texture lookup's last bit depends on the other lanes, and a path magnifies it.
            let in_fixed_order = prepared.context.gpu.is_software();
            lists.fill(encoder, [sort, size_dispatches], (&groups, in_fixed_order), timestamps.shading_start());
        }
        let own = [
            photons.as_ref().filter(|_| step < slices).zip(Some(1)),
            (step >= own_steps - slices).then_some((pixels, 0)),
        ];
        lists.dispatch("paths", encoder, own.into_iter().flatten(), &path_groups, timestamps.shading_end());
        if step + 1 == own_steps && prepared.draws_empty_pixels() {
            dispatch("empty pixels", encoder, empty_pixels, &groups, lists.groups_of(32, 4), None);
        }
        let is_last = step + 1 == steps;
        if let Some(late_light) = late_light.as_ref().filter(|_| drains && is_last) {
            dispatch("late light", encoder, late_light, &groups, lists.groups_of(32, 4), None);
        }
        film.samples += u32::from(is_last);
        if let Some(paths) = &mut film.path_film {
            (paths.steps_done, paths.resolved) = ((step + 1) % steps, None);
        }
    }
}

/// The fields that all slices of a sample share.
fn slice(PreparedScene { lighting, metal_lighting, records, .. }: &PreparedScene, film: &Film) -> layout::Slice {
    layout::Slice {
        offset: film.next_offset().as_vec2(),
        corner: film.corner,
        photons: (film.size.element_product() / 2).clamp(PHOTONS[0], PHOTONS[1]),
        room_count: if lighting.cubemap.texels == metal_lighting.cubemap.texels { 1 } else { 2 },
        mean_light: (lighting.cubemap.mean * lighting.scale).max_element().max(1e-20),
        samples: film.samples,
        tail_bounces: records.tail_bounces,
        is_moving: film.earlier_samples.is_some().into(),
        ..Default::default()
    }
}
