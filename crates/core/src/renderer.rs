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
use std::{
    borrow::Cow,
    fmt,
    sync::{Arc, atomic::AtomicBool},
};

/// Draws scenes on one device.
///
/// A renderer keeps its shaders and environments, and the bakes and tables of every scene that is still alive. So after
/// a first picture, another camera, exposure, gem or placement bakes nothing and compiles nothing. Clones share these
/// caches.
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

    /// Opens the adapter whose name, or whose backend's name, contains `name`, such as `nvidia` or `llvmpipe`.
    pub fn on_adapter(name: &str) -> Result<Self, Error> {
        public(NoAdapter, || Ok(Self::from_context(Context::new(Gpu::open_named(Some(name))?))))
    }

    /// Opens the fastest adapter that can present to a window's surface, or the adapter that `name` picks.
    pub async fn for_surface(
        instance: &wgpu::Instance,
        surface: Option<&wgpu::Surface<'_>>,
        name: Option<&str>,
    ) -> Result<(Self, wgpu::Adapter), Error> {
        let opened = Gpu::open_for(instance, surface, name).await;
        public(NoAdapter, || opened.map(|(gpu, adapter)| (Self::from_context(Context::new(gpu)), adapter)))
    }

    /// Makes a renderer on your own device, which needs no more than WebGPU's default features and limits. The device
    /// keeps its own error handlers.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        Self::from_context(Context::new(Gpu::new(device, queue)))
    }

    /// Lights scenes with your cubemap, in place of the `env` setting. Pass a `Cube` view of a filterable float texture
    /// of linear light; directions in your world sample it unchanged. You may draw into the texture between frames.
    #[must_use]
    pub fn with_environment(self, cubemap: &wgpu::TextureView) -> Self {
        Self { cubemap: Some(Cubemap::of_view(cubemap)), ..self }
    }

    /// Compiles shaders only for the gems in each scene, and skips the general shader that suits any gem. A first
    /// picture comes sooner, but a change of gem may compile a shader.
    #[must_use]
    pub fn compiling_on_demand(mut self) -> Self {
        self.context.compiles_ahead = false;
        self
    }

    /// Makes the renderer never wait for a bake: `auto` draws an unbaked shape with a slower tracer. [`Self::bake`] can
    /// make the bakes meanwhile, on another thread.
    #[must_use]
    pub fn without_baking(mut self) -> Self {
        self.context.waits_for_bakes = false;
        self
    }

    /// Makes this renderer's pictures fail as [`Cancelled`](crate::ErrorKind::Cancelled) once any thread sets the flag.
    /// Earlier clones go on drawing.
    #[must_use]
    pub fn cancelled_by(mut self, flag: Arc<AtomicBool>) -> Self {
        self.context.is_cancelled = flag;
        self
    }

    /// Loads an `.hdr`, `.exr` or `.ktx2` file from memory, under a name that the `env` setting can then take. The
    /// extension of `name` tells the format.
    pub fn load_environment(&self, name: &str, bytes: &[u8]) -> Result<(), Error> {
        let environment = public(BadFile, || gemcube_read::environment::from_bytes(name, bytes))?;
        self.set_environment(name, &environment)
    }

    /// Likewise for an equirectangular picture of linear RGB, row by row from the top.
    pub fn load_environment_pixels(&self, name: &str, width: u32, rgb: Vec<f32>) -> Result<(), Error> {
        self.set_environment(name, &public(BadValue, || gemcube_read::environment::from_pixels(name, width, rgb))?)
    }

    /// Frees an environment that was loaded from memory.
    pub fn unload_environment(&self, name: &str) {
        self.environments.take_back(name);
    }

    /// Uses a saved bake in place of baking, for each of the scene's shapes that it fits. Fails if it fits none.
    pub fn load_bake(&self, scene: &Scene, bake: &Bake) -> Result<(), Error> {
        public(BadValue, || {
            let fitting: Vec<_> = scene.model().shapes.iter().filter(|shape| bake.fits(&shape.mesh)).collect();
            ensure!(!fitting.is_empty(), "the bake was made from another mesh");
            let bake = Arc::new(bake.clone());
            fitting.into_iter().for_each(|shape| self.context.bakes.load(shape, &bake));
            Ok(())
        })
    }

    /// Bakes now whatever drawing the scene would bake later. This work needs only the CPU.
    pub fn bake(&self, scene: &Scene) {
        self.context.bakes.traced_shapes(scene.model(), Tracer::Auto, true, usize::MAX);
    }

    /// Makes a complete bake of a mesh, to save or to give to another engine.
    pub fn bake_mesh(&self, mesh: &GemMesh, resolution: u32) -> Result<Bake, Error> {
        pollster::block_on(self.bake_mesh_async(mesh, resolution))
    }

    /// The async form of [`Self::bake_mesh`], for a browser, which cannot block.
    pub async fn bake_mesh_async(&self, mesh: &GemMesh, resolution: u32) -> Result<Bake, Error> {
        let usual = if gemcube_bake::RESOLUTIONS.contains(&resolution) { GpuError } else { BadValue };
        let baking = async { Ok(self.context.bakes.baker().bake_async(mesh, resolution).await?) };
        let baked = self.context.gpu.guarded_async(baking).await;
        public(usual, || baked)
    }

    /// Renders the picture that `gemcube render` writes as PNG: sRGB, with straight alpha.
    pub fn render(&self, scene: &Scene, settings: &Settings) -> Result<Picture<u8>, Error> {
        self.prepare(scene, settings)?.picture(&drawn(scene, settings)?.camera(settings), drop)
    }

    /// Renders the picture that `gemcube render` writes as EXR: linear radiance before exposure, bloom and tone
    /// mapping, with premultiplied alpha.
    pub fn render_linear(&self, scene: &Scene, settings: &Settings) -> Result<Picture<f32>, Error> {
        self.prepare(scene, settings)?.linear_picture(&drawn(scene, settings)?.camera(settings), drop)
    }

    /// Prepares a [`Shot`], which draws the scene from cameras of your own, and reports progress and notes.
    pub fn prepare(&self, scene: &Scene, settings: &Settings) -> Result<Shot, Error> {
        let scene = drawn(scene, settings)?;
        let backdrop = settings.backdrop.backdrop.as_ref().filter(|_| !settings.tracing.mode.measures());
        let backdrop = public(BadFile, || backdrop.map(|name| self.environments.backdrop(name)).transpose())?;
        let drawing = self.lit(settings, |lights| {
            let mut look = settings.look();
            if backdrop.is_some() {
                look.backdrop.background = Background::Colour(Srgb([0; 3]));
            }
            gemcube_render::Shot::new(&self.context, (scene.model(), &look), lights, backdrop.as_ref())
        })?;
        Ok(Shot { drawing, sampling: settings.sampling.clone(), developing: settings.developing.clone() })
    }

    /// Prepares a scene's stones for drawing in your own render pass. The metal is left for you to draw. Call this
    /// again after any change: only the work that the change affects is redone.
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
        // The device reports an error late, so something invalid may have been cached meanwhile.
        if prepared.as_ref().is_err_and(|error| error.kind() == GpuError) {
            self.context.forget();
            self.environments.forget_opened();
        }
        prepared
    }

    /// Opens the settings' environment now, so that an error in the environment shows before any scene is read.
    pub fn check_light(&self, settings: &Settings) -> Result<(), Error> {
        let (name, purpose) = Purpose::of_stones(&settings.light, false);
        self.lit(settings, |lights| lights(name, purpose).map(drop))
    }

    /// How much the renderer has baked and compiled so far.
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

    /// The device that the renderer draws on.
    pub fn device(&self) -> &wgpu::Device {
        &self.context.gpu.device
    }

    /// The queue of the renderer's device.
    pub fn queue(&self) -> &wgpu::Queue {
        &self.context.gpu.queue
    }

    /// Runs your own work on the device. A call that the device refuses, during the work or earlier, comes back as an
    /// error and not as a panic.
    pub fn guarded<T>(&self, work: impl FnOnce() -> T) -> Result<T, Error> {
        public(GpuError, || self.context.gpu.guarded(|| Ok(work())))
    }

    /// Resolves when the GPU has done all that was submitted.
    pub async fn finished(&self) -> Result<(), Error> {
        let finished = self.context.gpu.finish_async().await;
        public(GpuError, || finished)
    }
}

/// The scene that is really drawn: the showpiece's if the settings ask for it, and with any opaque gems applied.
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
