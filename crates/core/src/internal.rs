//! The way from the public types to the layers below, for the crates that measure, write and operate.
//!
//! No front end depends on this crate, so none can take it.

pub use crate::error::public;
use crate::{Error, Picture, Renderer, Scene, Settings, Shot, Subject, integrator};
use gemcube_model::{
    self as model,
    environment::Environment,
    options::{Ground, Look, Recipe, Surroundings},
};
use gemcube_render::Context;
use image::{ImageBuffer, Pixel};
use std::{path::PathBuf, sync::Arc};

/// Under a [`Scene`].
pub trait SceneInternals {
    /// Wraps the model's scene.
    fn from_model(scene: impl Into<Arc<model::Scene>>) -> Self;
    /// The model's scene.
    fn model(&self) -> &Arc<model::Scene>;
}

impl SceneInternals for Scene {
    fn from_model(scene: impl Into<Arc<model::Scene>>) -> Self {
        Self(scene.into())
    }

    fn model(&self) -> &Arc<model::Scene> {
        &self.0
    }
}

/// Under a [`Subject`].
pub trait SubjectInternals {
    /// What the reader made of the input.
    fn as_read(&self) -> &gemcube_read::Subject;
}

impl SubjectInternals for Subject {
    fn as_read(&self) -> &gemcube_read::Subject {
        &self.read
    }
}

/// Under [`Settings`].
pub trait SettingsInternals {
    /// All that a scene is made from, beside its subject.
    fn recipe(&self) -> Recipe;
    /// All that a shot is prepared from, beside its scene.
    fn look(&self) -> Look;
    /// As another engine draws them.
    #[must_use]
    fn without_surroundings(&self) -> Self;
    /// The environments, the backdrop and the cuts that they name. Some may be built in, and no files.
    fn files(&self) -> Vec<PathBuf>;
}

impl SettingsInternals for Settings {
    fn recipe(&self) -> Recipe {
        Recipe::new(&self.reading, &self.cut, &self.materials)
    }

    fn look(&self) -> Look {
        let Self { materials, light, tracing, backdrop, .. } = self.clone();
        let ground = if backdrop.has_ground() { Ground::of(&self.framing) } else { Ground::default() };
        Look { materials, light, tracing, backdrop, ground, integrator: integrator::chosen(self) }
    }

    fn without_surroundings(&self) -> Self {
        let mut settings = self.clone();
        settings.tracing.surroundings = Surroundings::None;
        settings
    }

    fn files(&self) -> Vec<PathBuf> {
        self.clone().files_mut().map(|name| name.as_str().into()).collect()
    }
}

/// Under a [`Renderer`].
pub trait RendererInternals {
    /// Wraps what is kept on a device.
    fn from_context(context: Context) -> Self;
    /// What is kept on its device.
    fn context(&self) -> &Context;
    /// Makes a name stand for an environment.
    fn set_environment(&self, name: &str, environment: &Environment) -> Result<(), Error>;
}

impl RendererInternals for Renderer {
    fn from_context(context: Context) -> Self {
        Self { context, environments: Arc::default(), cubemap: None }
    }

    fn context(&self) -> &Context {
        &self.context
    }

    fn set_environment(&self, name: &str, environment: &Environment) -> Result<(), Error> {
        let cubemap = self.guarded(|| gemcube_render::Cubemap::new(&self.context.gpu, environment))?;
        self.environments.give(name, cubemap);
        Ok(())
    }
}

/// Under a [`Shot`].
pub trait ShotInternals {
    /// The renderer's shot.
    fn drawing(&self) -> &gemcube_render::Shot;
}

impl ShotInternals for Shot {
    fn drawing(&self) -> &gemcube_render::Shot {
        &self.drawing
    }
}

/// Under a [`Picture`].
pub trait PictureInternals<Channel> {
    /// As the `image` crate has it.
    fn into_image<P: Pixel<Subpixel = Channel>>(self) -> ImageBuffer<P, Vec<Channel>>;
}

impl<Channel> PictureInternals<Channel> for Picture<Channel> {
    fn into_image<P: Pixel<Subpixel = Channel>>(self) -> ImageBuffer<P, Vec<Channel>> {
        ImageBuffer::from_raw(self.width, self.height, self.rgba).expect("a picture has all its pixels")
    }
}
