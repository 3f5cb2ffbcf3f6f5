//! Access to the lower layers behind the public types, for the crates that measure, write and operate.
//!
//! No front end depends on this crate, so none can use these traits.

pub use crate::error::public;
use crate::{Error, Picture, Renderer, Scene, Settings, Shot, Subject, integrator};
use gemcube_model::{
    self as model,
    environment::Environment,
    options::{Ground, Look, Recipe, Surroundings, Tracer},
};
use gemcube_render::Context;
use image::{ImageBuffer, Pixel};
use std::{path::PathBuf, sync::Arc};

/// Access to the model's scene behind a [`Scene`].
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

/// Access to the reader's subject behind a [`Subject`].
pub trait SubjectInternals {
    /// What the reader made of the input.
    fn as_read(&self) -> &gemcube_read::Subject;
    /// Whether the subject has no file, though its name may look like one's.
    fn is_from_memory(&self) -> bool;
    /// The scene of a recipe that no settings give.
    fn scene_of(&self, recipe: Recipe) -> Result<Scene, Error>;
}

impl SubjectInternals for Subject {
    fn as_read(&self) -> &gemcube_read::Subject {
        &self.read
    }

    fn is_from_memory(&self) -> bool {
        self.is_from_memory
    }

    fn scene_of(&self, recipe: Recipe) -> Result<Scene, Error> {
        self.made(recipe)
    }
}

/// What the lower layers take from [`Settings`].
pub trait SettingsInternals {
    /// The settings that a scene is made from, given its subject.
    fn recipe(&self) -> Recipe;
    /// The settings that a shot is prepared from, given its scene.
    fn look(&self) -> Look;
    /// A copy of the settings with surroundings turned off, which is how another engine draws stones.
    #[must_use]
    fn without_surroundings(&self) -> Self;
    /// The environments, the backdrop and the cuts that the settings name. Some names may be built in, and not files.
    fn files(&self) -> Vec<PathBuf>;
}

impl SettingsInternals for Settings {
    fn recipe(&self) -> Recipe {
        Recipe::new(&self.reading, &self.cut, &self.materials)
    }

    fn look(&self) -> Look {
        let Self { materials, light, tracing, backdrop, .. } = self.clone();
        let ground = if backdrop.has_ground() { Ground::of(&self.framing) } else { Ground::default() };
        // A named tracer is there to be compared, and a map to be measured.
        let is_as_in_engines = tracing.surroundings == Surroundings::None && tracing.tracer == Tracer::Auto;
        let filters_small_stones = is_as_in_engines && self.sampling.samples == 1 && !tracing.mode.measures();
        Look { materials, light, tracing, backdrop, ground, integrator: integrator::chosen(self), filters_small_stones }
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

/// Access to the GPU context behind a [`Renderer`].
pub trait RendererInternals {
    /// Makes a renderer from a GPU context.
    fn from_context(context: Context) -> Self;
    /// The GPU context: the device, and all that is cached on it.
    fn context(&self) -> &Context;
    /// Registers an environment under a name, for the `env` setting.
    fn set_environment(&self, name: &str, environment: &Environment) -> Result<(), Error>;
    /// Makes the next picture read its environments and its backdrop again.
    fn forget_files(&self);
}

impl RendererInternals for Renderer {
    fn from_context(context: Context) -> Self {
        Self { context, environments: Arc::default(), cubemap: None }
    }

    fn context(&self) -> &Context {
        &self.context
    }

    fn forget_files(&self) {
        self.environments.forget_opened();
    }

    fn set_environment(&self, name: &str, environment: &Environment) -> Result<(), Error> {
        let cubemap = self.guarded(|| gemcube_render::Cubemap::new(&self.context.gpu, environment))?;
        self.environments.give(name, cubemap);
        Ok(())
    }
}

/// Access to the rendering crate's shot behind a [`Shot`].
pub trait ShotInternals {
    /// The rendering crate's shot.
    fn drawing(&self) -> &gemcube_render::Shot;
}

impl ShotInternals for Shot {
    fn drawing(&self) -> &gemcube_render::Shot {
        &self.drawing
    }
}

/// Conversion of a [`Picture`] for the `image` crate.
pub trait PictureInternals<Channel> {
    /// Converts the picture to an `image` buffer.
    fn into_image<P: Pixel<Subpixel = Channel>>(self) -> ImageBuffer<P, Vec<Channel>>;
}

impl<Channel> PictureInternals<Channel> for Picture<Channel> {
    fn into_image<P: Pixel<Subpixel = Channel>>(self) -> ImageBuffer<P, Vec<Channel>> {
        ImageBuffer::from_raw(self.width, self.height, self.rgba).expect("a picture has all its pixels")
    }
}
