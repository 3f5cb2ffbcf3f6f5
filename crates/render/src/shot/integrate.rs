//! A shot: a scene and a look with their pipelines. Given a camera, it adds samples to a film.

use super::{
    lighting::EnvironmentLoader, path_tracer::PathTracer, prepared::PreparedScene, projection::projection,
    rasteriser::Rasteriser, showpiece::Showpiece,
};
use crate::{
    context::Context,
    device::Gpu,
    passes::{Film, PixelKinds, Resolver, Shading, Timestamps},
    piece::SavedProbes,
    scene::Instance,
};
use anyhow::Result;
use gemcube_model::{
    Camera, Scene,
    options::{Integrator, Look, Sampling, Surroundings, Tracer},
};
use gemcube_shaders::{Switch, layout, tracer_bit};
use std::{sync::Arc, time::Duration};

/// How many shaded samples are queued before waiting for them.
const QUEUED_SAMPLES: u32 = 8;
/// Enough to antialias a picture that has no noise.
pub(super) const SAMPLES_WITHOUT_NOISE: u32 = 32;

/// The pipelines of the look's integrator.
enum Method {
    LightLoop(Shading),
    Paths(PathTracer),
    Showpiece(Showpiece),
}

pub struct Shot {
    pub(super) prepared: PreparedScene,
    rasteriser: Rasteriser,
    method: Method,
    pub(super) pixel_kinds: PixelKinds,
}

impl Shot {
    /// `backdrop` is an image to draw in place of the look's background.
    pub fn new(
        context: &Context,
        (scene, look): (&Arc<Scene>, &Look),
        environments: EnvironmentLoader,
        backdrop: Option<&Arc<image::RgbaImage>>,
    ) -> Result<Self> {
        let mut prepared = PreparedScene::new(context, (scene, look), environments, backdrop)?;
        // Only for our own pass, since other hosts place the stones themselves. `exact` is faster without the switch.
        let is_lone = matches!(prepared.records.stones[..], [stone]
            if stone.first_cell == 0 && stone.tracer != tracer_bit(Tracer::Exact));
        prepared.records.set(Switch::LoneStone, is_lone);

        let method = match (prepared.look.integrator, prepared.look.tracing.surroundings) {
            (Integrator::Showpiece, _) => Method::Showpiece(Showpiece::new(&prepared)),
            (_, Surroundings::Traced) => Method::Paths(PathTracer::new(&prepared)),
            _ => Method::LightLoop(context.pipelines.shading(prepared.variants(), prepared.route)),
        };
        let (rasteriser, pixel_kinds) = (Rasteriser::new(&prepared)?, pixel_kinds(&prepared));
        Ok(Self { rasteriser, method, pixel_kinds, prepared })
    }

    pub fn context(&self) -> &Context {
        &self.prepared.context
    }

    pub fn gpu(&self) -> &Gpu {
        &self.prepared.context.gpu
    }

    pub fn scene(&self) -> &Arc<Scene> {
        &self.prepared.scene
    }

    /// The look, after the overrides that its mode imposes.
    pub fn look(&self) -> &Look {
        &self.prepared.look
    }

    /// Notes for the user about how the shot is drawn, such as fallbacks.
    pub fn notes(&self) -> &[String] {
        &self.prepared.notes
    }

    /// The distinct tracers that draw the stones, with `auto` resolved.
    pub fn tracers(&self) -> Vec<Tracer> {
        let tracers: std::collections::BTreeSet<_> = self.prepared.shapes.iter().map(|shape| shape.tracer).collect();
        tracers.into_iter().collect()
    }

    /// The part and the stone of each instance index that [`Film::read_instances`] can give.
    pub fn instances(&self) -> Vec<Instance> {
        self.prepared.geometry.instances(&self.prepared.scene)
    }

    /// Submits one more sample of every pixel, and does not wait for it.
    pub fn add_sample(&self, camera: &Camera, film: &mut Film) {
        self.gpu().submit("sample", |encoder| self.record_sample(encoder, camera, film, Timestamps::NONE));
    }

    /// Whether paths are sampled at random, so that a frame has noise and gains from its history.
    pub fn has_noise(&self) -> bool {
        matches!(&self.method, Method::Paths(tracer) if tracer.has_branches)
    }

    /// Compiles the passes that would otherwise compile in a path traced shot's first live frames.
    pub fn compile_for_motion(&self) {
        self.context().pipelines.piece.compile_ahead();
    }

    /// Submits one frame of a camera in motion, in place of what the film holds, and does not wait for it. A frame
    /// with noise is denoised, and blended with the film's earlier frames until [`Film::restart`].
    pub fn draw_frame(&self, camera: &Camera, film: &mut Film, samples: u32) {
        self.start_frame(film);
        (1..samples).for_each(|_| self.add_sample(camera, film));
        self.gpu().submit("frame", |encoder| self.record_frame(encoder, camera, film, Timestamps::NONE));
    }

    pub(super) fn start_frame(&self, film: &mut Film) {
        if self.has_noise() { film.next_frame() } else { film.restart() }
    }

    /// Records a frame's last sample, and what follows it.
    pub(super) fn record_frame(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        camera: &Camera,
        film: &mut Film,
        timestamps: Timestamps,
    ) {
        let (view, offset) = (self.view(camera, film), film.next_offset());
        self.record_sample(encoder, camera, film, timestamps);
        if self.has_noise() {
            let mut resolver = self.resolver(film);
            resolver.denoise(encoder);
            resolver.reuse_history(encoder, view.clip_from_world, offset.as_vec2());
        }
    }

    /// Whether the film has `samples`, which may be [`Sampling::UNTIL_CLEAN`].
    pub fn is_done(&self, film: &Film, samples: u32) -> bool {
        match &self.method {
            Method::Paths(tracer) => film.earlier_samples.is_none() && tracer.is_done(film, samples),
            _ => film.samples >= without_noise(samples),
        }
    }

    /// Does one short batch of work on a film that is not done, and waits for the GPU. Path tracing takes about
    /// `budget`, and may stop in the middle of a sample. Resolve the film before reading it.
    pub fn advance(&self, camera: &Camera, film: &mut Film, samples: u32, budget: Duration) -> Result<()> {
        if film.earlier_samples.is_some() {
            film.restart();
        }
        if let Method::Paths(tracer) = &self.method {
            let rasterise = |encoder: &mut _, film: &_| self.start_sample(encoder, camera, film, Timestamps::NONE);
            return tracer.advance(&self.prepared, &rasterise, film, samples, budget);
        }
        let end = without_noise(samples).min(film.samples + QUEUED_SAMPLES);
        (film.samples..end).for_each(|_| self.add_sample(camera, film));
        self.gpu().finish()
    }

    /// Readies a path traced film to be read: evens out its tiles' samples and, if [`Film::will_be_denoised`] and the
    /// look allows it, filters its noise.
    pub fn resolve(&self, film: &mut Film) {
        let resolve = if film.will_be_denoised { Resolver::denoise } else { Resolver::even_out };
        if film.path_film.is_some() {
            self.gpu().submit("resolve", |encoder| resolve(&mut self.resolver(film), encoder));
        }
    }

    /// Mixes a resolved, path traced film with another of the same size. `weight` is the first one's.
    pub fn fade_from(&self, film: &mut Film, other: &Film, weight: f32) {
        self.gpu().submit("fade", |encoder| self.resolver(film).fade_from(encoder, other, weight));
    }

    fn resolver<'a>(&'a self, film: &'a mut Film) -> Resolver<'a> {
        Resolver { pipelines: &self.context().pipelines.piece, film }
    }

    /// Reads back the stones' visibility probes, if the surroundings are baked.
    pub fn read_probes(&self) -> Result<Option<SavedProbes>> {
        let piece = self.prepared.piece.as_ref().filter(|_| self.prepared.records.variant.has(Switch::Probes));
        piece.map(|piece| piece.read_probes(self.gpu(), &self.prepared.geometry)).transpose()
    }

    /// The film has one view uniform buffer, so all samples recorded in one submission use the same view.
    fn record_sample(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        camera: &Camera,
        film: &mut Film,
        timestamps: Timestamps,
    ) {
        let rasterise = |encoder: &mut _, film: &_| self.start_sample(encoder, camera, film, timestamps);
        let (shading, group) = match &self.method {
            Method::Paths(tracer) => {
                return tracer.record_sample(&self.prepared, &rasterise, encoder, film, timestamps);
            }
            Method::LightLoop(shading) => (shading, &self.prepared.group),
            Method::Showpiece(showpiece) => {
                showpiece.aim(self.gpu(), camera);
                (&showpiece.shading, &showpiece.group)
            }
        };
        rasterise(encoder, film);
        let piece = self.prepared.piece.as_ref().map(|piece| &piece.group);
        shading.record(encoder, (group, piece), (film, self.pixel_kinds), timestamps);
        (film.samples, film.path_film) = (film.samples + 1, None);
    }

    pub(super) fn start_sample(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        camera: &Camera,
        film: &Film,
        timestamps: Timestamps,
    ) {
        let view = self.view(camera, film);
        self.gpu().queue.write_buffer(&film.view, 0, bytemuck::bytes_of(&view));
        self.rasteriser.record(&self.prepared, encoder, (film, &view), timestamps);
    }

    fn view(&self, camera: &Camera, film: &Film) -> layout::View {
        let picture = film.picture_size.as_vec2();
        let unlit = layout::View {
            picture_window: ((film.corner.as_vec2() + 0.5) / picture, picture.recip()).into(),
            sample: film.sample_number(),
            size: film.size,
            ..projection(camera, &self.prepared.geometry, film)
        };
        let lit = self.prepared.lit(camera.world_from_camera(), unlit);
        layout::View { neutral_stones: if film.is_linear { 0.0 } else { lit.neutral_stones }, ..lit }
    }
}

fn without_noise(samples: u32) -> u32 {
    if samples == Sampling::UNTIL_CLEAN { SAMPLES_WITHOUT_NOISE } else { samples }
}

fn pixel_kinds(prepared @ PreparedScene { surfaces, .. }: &PreparedScene) -> PixelKinds {
    PixelKinds {
        background: prepared.draws_empty_pixels(),
        props: !surfaces.is_empty(),
        only_metal: surfaces.iter().all(|surface| surface.metallic == 1.0 && surface.detail.is_none()),
    }
}
