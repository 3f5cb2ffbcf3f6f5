//! The public API: a thin, opaque layer over the scene, the settings and the renderer.

mod renderer;
mod scene;
mod settings;
#[cfg(test)]
mod tests;

pub use crate::render::Target;
pub use renderer::{Picture, Renderer, Stones};
pub use scene::Scene;
pub use settings::Settings;

/// Why something could not be read or drawn. Its text names the file or the setting, and the cause.
#[derive(Debug, thiserror::Error)]
#[error("{0:#}")]
pub struct Error(anyhow::Error);

/// Keeps anyhow out of the API, where a `From` would put it.
fn public<T>(work: impl FnOnce() -> anyhow::Result<T>) -> Result<T, Error> {
    work().map_err(Error)
}
