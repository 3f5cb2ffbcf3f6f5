//! Scene to pixels, on a device that the caller gives. Knows no file and no window.
//!
//! A [`Stage`] is a scene on the GPU. With settings it gives a [`Shot`], which adds samples to a
//! [`Film`]: it rasterises the surfaces, then runs the light loop once for each pixel. The
//! [`Darkroom`] turns a film into a picture.

mod bakes;
mod cubes;
mod darkroom;
mod film;
mod forward;
mod geometry;
mod gpu;
#[cfg(feature = "cli")]
pub mod handover;
mod layout;
mod lighting;
mod pipelines;
mod projection;
mod records;
pub mod shader;
mod shot;
mod spectrum;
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
pub use forward::{Forward, Target};
pub use gpu::Gpu;
pub use lighting::Lighting;
pub use shot::Shot;
pub use stage::Stage;
pub use timing::{Spread, Timing};

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// The pipelines and environments of one device. Clones share them.
#[derive(Clone)]
pub struct Renderer {
    pub gpu: Gpu,
    pub darkroom: Arc<Darkroom>,
    pipelines: Arc<pipelines::Pipelines>,
    environments: Arc<Mutex<Vec<(lighting::Key, Lighting)>>>,
}

impl Renderer {
    pub fn new(gpu: Gpu) -> Self {
        let pipelines = Arc::new(pipelines::Pipelines::new(&gpu));
        Self { darkroom: Arc::new(Darkroom::new(&gpu)), pipelines, environments: Arc::default(), gpu }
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
