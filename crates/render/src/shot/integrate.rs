//! A shot: a scene and a look with their pipelines. Given a camera, it adds samples to a film.

use super::{
    lighting::EnvironmentLoader, path_tracer::PathTracer, prepared::PreparedScene, projection::projection,
    rasteriser::Rasteriser, showpiece::Showpiece,
};
use crate::{
    context::Context,
    device::Gpu,
    passes::{Film, PixelKinds, Shading, Timestamps},
    piece::SavedProbes,
    scene::Instance,
};
use anyhow::Result;
use gemcube_model::{
    Camera, Scene,
    options::{Background, Integrator, Look, Surroundings, Tracer},
};
use gemcube_shaders::{Switch, layout, tracer_bit};
use std::{sync::Arc, time::Duration};

/// How many shaded samples are queued before waiting for them.
const QUEUED_SAMPLES: u32 = 8;

/// The pipelines of the look's integrator.
enum Method {
    LightLoop(Shading),
    Paths(PathTracer),
    Showpiece(Showpiece),
}

pub struct Shot {
    pub(super) prepared: PreparedScene,
    rasteriser: Rasteriser,
    pub(super) backdrop: Option<wgpu::TextureView>,
    method: Method,
    pixel_kinds: PixelKinds,
}

impl Shot {
    pub fn new(context: &Context, scene: &Arc<Scene>, look: &Look, environments: EnvironmentLoader) -> Result<Self> {
        let mut prepared = PreparedScene::new(context, scene, look, environments)?;
        let Context { pipelines, compiles_ahead, .. } = context;
        // Only for our own pass, since other hosts place the stones themselves. `exact` is faster without the switch.
        let is_lone = matches!(prepared.records.stones[..], [stone]
            if stone.first_cell == 0 && stone.tracer != tracer_bit(Tracer::Exact));
        prepared.records.set(Switch::LoneStone, is_lone);
        let records = &prepared.records;

        let method = match (prepared.look.integrator, prepared.look.tracing.surroundings) {
            (Integrator::Showpiece, _) => Method::Showpiece(Showpiece::new(&prepared)),
            (_, Surroundings::Traced) => Method::Paths(PathTracer::new(&prepared)),
            _ => {
                let variants = (records.variant, compiles_ahead.then_some(records.for_any_gem));
                Method::LightLoop(pipelines.shading(variants, prepared.route))
            }
        };
        let (rasteriser, pixel_kinds) = (Rasteriser::new(&prepared)?, pixel_kinds(&prepared));
        Ok(Self { rasteriser, backdrop: None, method, pixel_kinds, prepared })
    }

    /// Sets an image to draw in place of the look's background.
    pub fn set_backdrop(&mut self, picture: &Arc<image::RgbaImage>) {
        self.backdrop = Some(self.context().scene_cache.colours(Some(picture)));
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

    /// Does one short batch of work toward a total of `samples`, and waits for the GPU. Path tracing takes about
    /// `budget`, and may stop in the middle of a sample.
    pub fn advance(&self, camera: &Camera, film: &mut Film, samples: u32, budget: Duration) -> Result<()> {
        if let Method::Paths(tracer) = &self.method {
            let rasterise = |encoder: &mut _, film: &_| self.start_sample(encoder, camera, film, Timestamps::NONE);
            return tracer.advance(&self.prepared, &rasterise, film, samples, budget);
        }
        (film.samples..samples.min(film.samples + QUEUED_SAMPLES)).for_each(|_| self.add_sample(camera, film));
        self.gpu().finish()
    }

    /// Denoises a path traced film, unless the look switches denoising off.
    pub fn denoise(&self, film: &mut Film) {
        if matches!(self.method, Method::Paths(_)) {
            film.denoise(&self.context().pipelines.piece);
        }
    }

    /// Reads back the stones' visibility probes, if the surroundings are baked.
    pub fn read_probes(&self) -> Result<Option<SavedProbes>> {
        let piece = self.prepared.piece.as_ref().filter(|_| self.prepared.records.variant.has(Switch::Probes));
        piece.map(|piece| piece.read_probes(self.gpu(), &self.prepared.geometry)).transpose()
    }

    /// The film has one view uniform buffer, so all samples recorded in one submission use the same view.
    pub(super) fn record_sample(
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

    fn start_sample(&self, encoder: &mut wgpu::CommandEncoder, camera: &Camera, film: &Film, timestamps: Timestamps) {
        let view = self.view(camera, film);
        self.gpu().queue.write_buffer(&film.view, 0, bytemuck::bytes_of(&view));
        self.rasteriser.record(&self.prepared, encoder, (film, &view), timestamps);
    }

    fn view(&self, camera: &Camera, film: &Film) -> layout::View {
        let picture = film.picture_size.as_vec2();
        let unlit = layout::View {
            picture_window: ((film.corner.as_vec2() + 0.5) / picture, picture.recip()).into(),
            sample: film.samples,
            size: film.size,
            ..projection(camera, &self.prepared.geometry, film)
        };
        self.prepared.lit(camera.world_from_camera(), unlit)
    }
}

fn pixel_kinds(PreparedScene { look, surfaces, .. }: &PreparedScene) -> PixelKinds {
    PixelKinds {
        background: look.backdrop.background == Background::Environment || look.backdrop.shadow > 0.0,
        props: !surfaces.is_empty(),
        only_metal: surfaces.iter().all(|surface| surface.metallic == 1.0 && surface.detail.is_none()),
    }
}
