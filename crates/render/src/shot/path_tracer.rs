//! Adds path traced samples to a film, in submissions that are sized by measured time.

use super::prepared::PreparedScene;
use crate::{
    device::dispatch,
    passes::{Aovs, Film, Timestamps},
};
use anyhow::Result;
use gemcube_shaders::{Switch, layout};
use std::time::Duration;

/// The workgroups in a slice of a film's first sample, whose cost is not known yet.
const FIRST_GROUPS: u32 = 512;
const FIRST_GROUPS_IN_SOFTWARE: u32 = 16;
/// WebGPU's default limit for a dispatch.
const MAX_GROUPS: u32 = 65_535;
const MAX_SAMPLES_PER_WAIT: u32 = 32;
/// A sample traces one photon for every two pixels, clamped to this range.
const PHOTONS: [u32; 2] = [1 << 12, 1 << 19];

pub struct PathTracer {
    pixels: wgpu::ComputePipeline,
    /// Present if an environment has a light, and there is a diffuse surface or a ground to receive caustics.
    photons: Option<wgpu::ComputePipeline>,
    has_features: bool,
}

/// Records the G-buffer pass that starts a sample.
pub type Rasterise<'a> = &'a dyn Fn(&mut wgpu::CommandEncoder, &Film);

impl PathTracer {
    pub fn new(prepared: &PreparedScene) -> Self {
        let (pipelines, gpu) = (&prepared.context.pipelines.piece, &prepared.context.gpu);
        let has_features = prepared.look.tracing.denoise != Some(false);
        let variant = prepared.records.variant.with(Switch::Aovs, has_features);
        let has_lights =
            [&prepared.lighting, &prepared.metal_lighting].iter().any(|light| light.cubemap.lights.table(gpu).1);
        let receives = variant.has(Switch::Ground) || prepared.surfaces.iter().any(|surface| surface.metallic < 0.5);
        Self {
            pixels: pipelines.pixels(variant),
            photons: (has_lights && receives).then(|| pipelines.photons(variant)),
            has_features,
        }
    }

    /// Works toward a total of `samples` for about `budget`, and waits for the GPU.
    pub fn advance(
        &self,
        prepared: &PreparedScene,
        rasterise: Rasterise,
        film: &mut Film,
        samples: u32,
        budget: Duration,
    ) -> Result<()> {
        let (gpu, groups, is_first) = (&prepared.context.gpu, pixel_groups(film), film.samples == 0);
        let wanted = samples - film.samples;
        let paths = film.paths(&prepared.context.pipelines.piece, self.aovs());
        paths.count_time();
        let mut whole_samples = 1;
        if paths.steps_done == 0 {
            let first_groups = if gpu.is_software() { FIRST_GROUPS_IN_SOFTWARE } else { FIRST_GROUPS };
            let budgets = paths.sample_time.div_duration_f32(budget);
            let slices = if is_first { groups.div_ceil(first_groups) } else { budgets.ceil() as u32 };
            paths.slices = slices.clamp(groups.div_ceil(MAX_GROUPS), groups);
            if paths.slices == 1 && !is_first {
                whole_samples = (budgets.recip() as u32).clamp(1, MAX_SAMPLES_PER_WAIT).min(wanted);
            }
        }
        let before = film.samples;
        let mut step = |_| {
            gpu.submit("path tracing", |encoder| self.record_step(prepared, rasterise, encoder, film, Timestamps::NONE))
        };
        let elapsed = gpu.timed(|| (0..whole_samples).for_each(&mut step))?;
        let added = film.samples - before;
        film.paths(&prepared.context.pipelines.piece, self.aovs()).last_work = Some((elapsed, added));
        Ok(())
    }

    /// Records a whole sample as one slice, for timing. The shading timestamps cover the camera paths, not the photons.
    pub fn record_sample(
        &self,
        prepared: &PreparedScene,
        rasterise: Rasterise,
        encoder: &mut wgpu::CommandEncoder,
        film: &mut Film,
        timestamps: Timestamps,
    ) {
        let paths = film.paths(&prepared.context.pipelines.piece, self.aovs());
        (paths.slices, paths.steps_done) = (1, 0);
        self.record_step(prepared, rasterise, encoder, film, timestamps);
    }

    fn aovs(&self) -> Aovs {
        Aovs { photons: self.photons.is_some(), features: self.has_features }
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
        let (step, slices) = (paths.steps_done, paths.slices);
        let steps = if self.photons.is_some() && slices > 1 { 2 * slices } else { slices };
        let photons =
            self.photons.as_ref().map_or(0, |_| (film.size.element_product() / 2).clamp(PHOTONS[0], PHOTONS[1]));
        let slice = layout::Slice {
            offset: film.next_offset().as_vec2(),
            first_group: step % slices,
            group_step: slices,
            photons,
            room_count: if prepared.lighting.cubemap.texels == prepared.metal_lighting.cubemap.texels { 1 } else { 2 },
            mean_light: (prepared.lighting.cubemap.mean * prepared.lighting.scale).max_element().max(1e-20),
            _padding: 0,
        };
        prepared.context.gpu.queue.write_buffer(&paths.slice, 0, bytemuck::bytes_of(&slice));
        if step == 0 {
            rasterise(encoder, film);
            encoder.clear_buffer(&paths.splats, 0, None);
        }
        let groups = [&prepared.group, &film.view_group, &paths.group, &piece.group];
        if let Some(pipeline) = self.photons.as_ref().filter(|_| step < slices) {
            dispatch("photons", encoder, pipeline, &groups, [photons.div_ceil(64).div_ceil(slices), 1], None);
        }
        if step >= steps - slices {
            let size = [pixel_groups(film).div_ceil(slices).min(MAX_GROUPS), 1];
            dispatch("paths", encoder, &self.pixels, &groups, size, timestamps.shading().compute());
        }
        film.samples += u32::from(step + 1 == steps);
        let paths = film.paths(&prepared.context.pipelines.piece, self.aovs());
        (paths.steps_done, paths.denoised_at) = ((step + 1) % steps, None);
    }
}

fn pixel_groups(film: &Film) -> u32 {
    film.size.map(|side| side.div_ceil(8)).element_product()
}
