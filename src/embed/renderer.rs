use super::{Error, Scene, Settings, Target, public};
use crate::{
    render::{self, Forward, Gpu, Shot, Stage},
    scene::Camera,
    settings,
};
use anyhow::ensure;
use glam::Mat4;
use std::fmt;

/// Draws scenes on one device. It keeps compiled pipelines and opened environments, and clones share them.
#[derive(Clone)]
pub struct Renderer {
    inner: render::Renderer,
    environment: Option<wgpu::TextureView>,
}

/// A rendered picture.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Picture<Channel> {
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// Red, green, blue and alpha for each pixel, row by row from the top.
    pub rgba: Vec<Channel>,
}

/// A scene's stones, baked and ready to draw in your own render pass.
pub struct Stones(Forward);

impl Renderer {
    /// Opens the fastest adapter, with no window.
    pub fn headless() -> Result<Self, Error> {
        public(|| Ok(Self { inner: render::Renderer::new(Gpu::open()?), environment: None }))
    }

    /// On your device, which needs no more than WebGPU's default features and limits. Its errors
    /// go to your own handler.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        Self { inner: render::Renderer::new(Gpu::new(device, queue)), environment: None }
    }

    /// Lights scenes with your cubemap, in place of the `env` setting. It is a `Cube` view of a
    /// filterable float texture of linear light, which a direction in your world samples as it is.
    /// You may draw into it between frames.
    #[must_use]
    pub fn with_environment(self, cubemap: &wgpu::TextureView) -> Self {
        Self { environment: Some(cubemap.clone()), ..self }
    }

    /// The picture that `gemcube render` writes as PNG: sRGB, with straight alpha.
    pub fn render(&self, scene: &Scene, settings: &Settings) -> Result<Picture<u8>, Error> {
        self.picture(scene, settings, |shot, camera| Ok(shot.picture(camera, &mut |_| {})?.into_raw()))
    }

    /// The picture that `gemcube render` writes as EXR: linear radiance before exposure, bloom and
    /// tone mapping, with premultiplied alpha.
    pub fn render_linear(&self, scene: &Scene, settings: &Settings) -> Result<Picture<f32>, Error> {
        self.picture(scene, settings, |shot, camera| Ok(shot.linear_picture(camera, &mut |_| {})?.into_raw()))
    }

    /// Bakes a scene's stones and compiles their shader, so call it once and not in every frame.
    /// The scene's metal is left for you to draw.
    pub fn prepare_stones(&self, scene: &Scene, settings: &Settings, target: Target) -> Result<Stones, Error> {
        public(|| {
            ensure!(!settings.0.tracing.showpiece, "the showpiece is a whole picture, and cannot be drawn in a pass");
            let forward = Forward::new(self.shot(scene, &settings.0)?, target);
            self.inner.gpu.check()?;
            Ok(Stones(forward))
        })
    }

    fn picture<Channel>(
        &self,
        scene: &Scene,
        Settings(settings): &Settings,
        draw: impl FnOnce(&Shot, &Camera) -> anyhow::Result<Vec<Channel>>,
    ) -> Result<Picture<Channel>, Error> {
        public(|| {
            let (shot, size) = (self.shot(scene, settings)?, settings.picture.size);
            let rgba = draw(&shot, &Camera::new(&scene.0, &settings.camera, size.aspect()))?;
            Ok(Picture { width: size.0.x, height: size.0.y, rgba })
        })
    }

    fn shot(&self, scene: &Scene, settings: &settings::Settings) -> anyhow::Result<Shot> {
        ensure!(scene.bounds().is_some(), "the scene is empty, so there is nothing to draw");
        let lit = self.environment.as_ref().map(|cubemap| self.inner.with_cubemap(&settings.light.env, cubemap));
        Shot::new(&Stage::baked(lit.as_ref().unwrap_or(&self.inner), scene.0.clone())?, settings)
    }
}

impl Stones {
    /// Records the stones into a pass that fits their [`Target`]. It sets the pipeline, bind groups
    /// 0 and 1, and the vertex and index buffers, so set yours again afterwards.
    ///
    /// `clip_from_world` is your projection times your view: perspective or orthographic, of either
    /// handedness. `world_from_scene` may turn, mirror, move and scale evenly. Call it as often as
    /// you like in a pass, with other matrices each time.
    pub fn draw(&self, pass: &mut wgpu::RenderPass, clip_from_world: Mat4, world_from_scene: Mat4) {
        self.0.draw(pass, clip_from_world.as_dmat4(), world_from_scene.as_dmat4());
    }

    /// What you should know about how they are drawn, such as a shape that takes a slower tracer.
    pub fn notes(&self) -> &[String] {
        &self.0.shot.notes
    }
}

impl fmt::Debug for Renderer {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Renderer").field("adapter", &self.inner.gpu.name()).finish_non_exhaustive()
    }
}

impl fmt::Debug for Stones {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Stones").finish_non_exhaustive()
    }
}
