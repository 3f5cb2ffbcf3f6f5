//! Scene to pixels, on a device that the caller gives. Knows no file and no window.
//!
//! A [`Stage`] is a scene on the GPU. With settings it gives a [`Shot`], which adds samples to a
//! [`Film`]: it rasterises the surfaces, then runs the light loop once for each pixel. The
//! [`Darkroom`] turns a film into a picture.

mod bakes;
mod darkroom;
mod film;
mod geometry;
mod gpu;
mod layout;
mod pipelines;
pub mod shader;
mod shot;
mod stage;
mod still;
mod table;
mod tables;
mod timing;

#[cfg(test)]
mod tests;

pub use bakes::{ShapeBake, bake_shapes, resolved_tracer};
pub use darkroom::{Darkroom, Glow};
pub use film::Film;
pub use gpu::Gpu;
pub use shot::Shot;
pub use stage::Stage;
pub use timing::{Spread, Timing};

use crate::environment::Environment;
use anyhow::Result;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// The pipelines and environments of one device. Clones share them.
#[derive(Clone)]
pub struct Renderer {
    pub gpu: Gpu,
    pub darkroom: Arc<Darkroom>,
    pipelines: Arc<pipelines::Pipelines>,
    environments: Arc<Mutex<Vec<(String, Lighting)>>>,
}

/// An environment on the GPU.
#[derive(Clone)]
pub struct Lighting {
    texels: wgpu::TextureView,
    scale: f32,
    follows_camera: bool,
}

impl Renderer {
    /// Enough to switch back and forth without reading a file again.
    const KEPT_ENVIRONMENTS: usize = 4;

    pub fn new(gpu: Gpu) -> Self {
        let pipelines = Arc::new(pipelines::Pipelines::new(&gpu));
        Self { darkroom: Arc::new(Darkroom::new(&gpu)), pipelines, environments: Arc::default(), gpu }
    }

    /// The environment that settings call by this name, opened on first use.
    pub fn lighting(&self, name: &str) -> Result<Lighting> {
        let known = locked(&self.environments).iter().find(|known| known.0 == name).map(|known| known.1.clone());
        known.map_or_else(|| Ok(self.set_environment(name, &Environment::open(name)?)), Ok)
    }

    /// Gives settings an environment by this name, in place of any earlier one.
    pub fn set_environment(&self, name: &str, environment: &Environment) -> Lighting {
        let texels = self.gpu.cubemap(environment.size, &environment.levels);
        let lighting = Lighting { texels, scale: environment.scale, follows_camera: environment.follows_camera };
        let mut environments = locked(&self.environments);
        environments.retain(|known| known.0 != name);
        environments.insert(0, (name.into(), lighting.clone()));
        environments.truncate(Self::KEPT_ENVIRONMENTS);
        lighting
    }
}

#[cfg(test)]
impl Renderer {
    /// Shares the pipelines only, so that tests running side by side keep their environments.
    pub fn with_own_environments(&self) -> Self {
        Self { environments: Arc::default(), ..self.clone() }
    }
}

/// The caches hold whole entries only, so they stay usable after a panic elsewhere.
fn locked<T>(cache: &Mutex<T>) -> MutexGuard<'_, T> {
    cache.lock().unwrap_or_else(PoisonError::into_inner)
}
