use crate::{
    environments::Environments,
    error::{Error, public},
    integrator,
    internal::{RendererInternals, SceneInternals, SettingsInternals},
    scene::Scene,
    settings::Settings,
    shot::{Picture, Shot, Stones},
};
use anyhow::ensure;
use gemcube_bake::{Bake, GemMesh};
use gemcube_model::environment::Purpose;
use gemcube_model::{
    ErrorKind::{BadFile, BadValue, Gpu as GpuError, NoAdapter},
    options::{Background, Srgb, Tracer},
};
use gemcube_render::{Context, Cubemap, Forward, Gpu, Target, Work};
use std::{borrow::Cow, fmt, sync::Arc};

/// Draws scenes on one device.
///
/// It keeps the bakes and tables of every scene that is still alive, and its shaders and environments. So after a
/// first picture, another camera, exposure, gem or placement bakes nothing and compiles nothing. Clones share all that.
#[derive(Clone)]
pub struct Renderer {
    pub(crate) context: Context,
    pub(crate) environments: Arc<Environments>,
    pub(crate) cubemap: Option<Cubemap>,
}

impl Renderer {
    /// Opens the fastest adapter, with no window.
    pub fn headless() -> Result<Self, Error> {
        public(NoAdapter, || Ok(Self::from_context(Context::new(Gpu::open()?))))
    }

    /// Opens the adapter that has this in its name or in its backend's, such as `nvidia` or `llvmpipe`.
    pub fn on_adapter(name: &str) -> Result<Self, Error> {
        public(NoAdapter, || Ok(Self::from_context(Context::new(Gpu::open_named(Some(name))?))))
    }

    /// Opens the fastest adapter that can present to a window, or the one of a name.
    pub async fn for_surface(
        instance: &wgpu::Instance,
        surface: Option<&wgpu::Surface<'_>>,
        name: Option<&str>,
    ) -> Result<(Self, wgpu::Adapter), Error> {
        let opened = Gpu::open_for(instance, surface, name).await;
        public(NoAdapter, || opened.map(|(gpu, adapter)| (Self::from_context(Context::new(gpu)), adapter)))
    }

    /// On your device, which needs no more than WebGPU's default features and limits. It keeps its own handlers.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        Self::from_context(Context::new(Gpu::new(device, queue)))
    }

    /// Lights scenes with your cubemap, in place of the `env` setting. It is a `Cube` view of a
    /// filterable float texture of linear light, which a direction in your world samples as it is.
    /// You may draw into it between frames.
    #[must_use]
    pub fn with_environment(self, cubemap: &wgpu::TextureView) -> Self {
        Self { cubemap: Some(Cubemap::of_view(cubemap)), ..self }
    }

    /// Compiles shaders for just the gems in each scene, and none that suits any gem. A first picture comes sooner,
    /// and a change of gem may compile.
    #[must_use]
    pub fn compiling_on_demand(mut self) -> Self {
        self.context.compiles_ahead = false;
        self
    }

    /// Never waits for a bake: the `auto` tracer draws a shape that has none with a slower one. [`Self::bake`]
    /// can make them meanwhile, on another thread.
    #[must_use]
    pub fn without_baking(mut self) -> Self {
        self.context.waits_for_bakes = false;
        self
    }

    /// Makes a name stand for an `.hdr`, `.exr` or `.ktx2` file in memory, for the `env` setting. Its extension
    /// tells the format.
    pub fn load_environment(&self, name: &str, bytes: &[u8]) -> Result<(), Error> {
        let environment = public(BadFile, || gemcube_read::environment::from_bytes(name, bytes))?;
        self.set_environment(name, &environment)
    }

    /// Uses a saved bake in place of baking, for each of the scene's shapes that it fits. It is an error if there is none.
    pub fn load_bake(&self, scene: &Scene, bake: &Bake) -> Result<(), Error> {
        public(BadValue, || {
            let fitting: Vec<_> = scene.model().shapes.iter().filter(|shape| bake.fits(&shape.mesh)).collect();
            ensure!(!fitting.is_empty(), "the bake was made from another mesh");
            let bake = Arc::new(bake.clone());
            fitting.into_iter().for_each(|shape| self.context.bakes.load(shape, &bake));
            Ok(())
        })
    }

    /// Bakes now what drawing the scene would bake. It needs only the CPU.
    pub fn bake(&self, scene: &Scene) {
        self.context.bakes.traced_shapes(scene.model(), Tracer::Auto, true, usize::MAX);
    }

    /// A whole bake, to save or to give to another engine.
    pub fn bake_mesh(&self, mesh: &GemMesh, resolution: u32) -> Result<Bake, Error> {
        pollster::block_on(self.bake_mesh_async(mesh, resolution))
    }

    /// [`Self::bake_mesh`], for a browser, which cannot wait.
    pub async fn bake_mesh_async(&self, mesh: &GemMesh, resolution: u32) -> Result<Bake, Error> {
        let usual = if gemcube_bake::RESOLUTIONS.contains(&resolution) { GpuError } else { BadValue };
        let baking = async { Ok(self.context.bakes.baker().bake_async(mesh, resolution).await?) };
        let baked = self.context.gpu.guarded_async(baking).await;
        public(usual, || baked)
    }

    /// The picture that `gemcube render` writes as PNG: sRGB, with straight alpha.
    pub fn render(&self, scene: &Scene, settings: &Settings) -> Result<Picture<u8>, Error> {
        self.prepare(scene, settings)?.picture(&drawn(scene, settings)?.camera(settings), drop)
    }

    /// The picture that `gemcube render` writes as EXR: linear radiance before exposure, bloom and
    /// tone mapping, with premultiplied alpha.
    pub fn render_linear(&self, scene: &Scene, settings: &Settings) -> Result<Picture<f32>, Error> {
        self.prepare(scene, settings)?.linear_picture(&drawn(scene, settings)?.camera(settings), drop)
    }

    /// For pictures from cameras of your own, with their progress and their notes.
    pub fn prepare(&self, scene: &Scene, settings: &Settings) -> Result<Shot, Error> {
        let scene = drawn(scene, settings)?;
        let backdrop = settings.backdrop.backdrop.as_ref().filter(|_| !settings.tracing.mode.measures());
        let backdrop = public(BadFile, || backdrop.map(|name| self.environments.backdrop(name)).transpose())?;
        let drawing = self.lit(settings, |lights| {
            let mut look = settings.look();
            if backdrop.is_some() {
                look.backdrop.background = Background::Colour(Srgb([0; 3]));
            }
            let mut shot = gemcube_render::Shot::new(&self.context, scene.model(), &look, lights)?;
            backdrop.iter().for_each(|picture| shot.set_backdrop(picture));
            Ok(shot)
        })?;
        Ok(Shot { drawing, sampling: settings.sampling.clone(), developing: settings.developing.clone() })
    }

    /// A scene's stones, for your own pass. Its metal is left for you to draw. Call it again after any change: only
    /// what that needs is done again.
    pub fn prepare_stones(&self, scene: &Scene, settings: &Settings, target: Target) -> Result<Stones, Error> {
        let scene = drawn(scene, settings)?;
        let options = (&settings.without_surroundings().look(), &settings.developing);
        self.lit(settings, |lights| Forward::new(&self.context, scene.model(), options, lights, target)).map(Stones)
    }

    fn lit<T>(
        &self,
        settings: &Settings,
        prepare: impl FnOnce(gemcube_render::EnvironmentLoader) -> anyhow::Result<T>,
    ) -> Result<T, Error> {
        let environments = |name: &str, purpose| match self.cubemap.clone().filter(|_| name == settings.light.env) {
            Some(cubemap) => Ok(cubemap),
            None => self.environments.get(&self.context.gpu, name, purpose),
        };
        let prepared = public(GpuError, || self.context.gpu.guarded(|| prepare(&environments)));
        // The device tells of a fault late, so something that was kept meanwhile is invalid.
        if prepared.as_ref().is_err_and(|error| error.kind() == GpuError) {
            self.context.forget();
            self.environments.forget_opened();
        }
        prepared
    }

    /// Opens the settings' environment now, so that a fault in it shows before any scene is read.
    pub fn check_light(&self, settings: &Settings) -> Result<(), Error> {
        let (name, purpose) = Purpose::of_stones(&settings.light, false);
        self.lit(settings, |lights| lights(name, purpose).map(drop))
    }

    /// How much it has baked and compiled so far.
    pub fn work(&self) -> Work {
        self.context.gpu.work()
    }

    /// The adapter's name.
    pub fn adapter(&self) -> String {
        self.context.gpu.name()
    }

    /// Whether the adapter draws on the CPU.
    pub fn is_software(&self) -> bool {
        self.context.gpu.is_software()
    }

    /// The device that it draws on.
    pub fn device(&self) -> &wgpu::Device {
        &self.context.gpu.device
    }

    /// That device's queue.
    pub fn queue(&self) -> &wgpu::Queue {
        &self.context.gpu.queue
    }

    /// Does work of your own on the device. What the device refuses, then or earlier, is an error here and no panic.
    pub fn guarded<T>(&self, work: impl FnOnce() -> T) -> Result<T, Error> {
        public(GpuError, || self.context.gpu.guarded(|| Ok(work())))
    }

    /// Resolves when the GPU has done all that was submitted.
    pub async fn finished(&self) -> Result<(), Error> {
        let finished = self.context.gpu.finish_async().await;
        public(GpuError, || finished)
    }
}

/// The scene that the settings draw when they are given this one.
fn drawn<'a>(scene: &'a Scene, settings: &Settings) -> Result<Cow<'a, Scene>, Error> {
    settings.check()?;
    let scene = integrator::own_scene(settings)?.unwrap_or(scene);
    public(BadValue, || {
        ensure!(scene.model().points().next().is_some(), "the scene is empty, so there is nothing to draw");
        let with_pearls = scene.model().with_opaque_gems(&settings.materials);
        Ok(with_pearls.map_or(Cow::Borrowed(scene), |changed| Cow::Owned(Scene::from_model(changed))))
    })
}

impl fmt::Debug for Renderer {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Renderer").field("adapter", &self.adapter()).finish_non_exhaustive()
    }
}
