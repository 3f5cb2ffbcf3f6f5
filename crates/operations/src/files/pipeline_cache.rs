//! The compiled pipelines of each adapter, kept in the user's cache folder.

use crate::Renderer;
use gemcube_core::internal::RendererInternals;
use gemcube_export::output;
use gemcube_render::Gpu;
use std::path::PathBuf;

/// A driver's cache only grows, so one past this size starts again.
const MAX_BYTES: usize = 32 << 20;

/// Gives a renderer the pipelines of earlier runs, and saves its own when it is dropped.
pub struct PipelineCache {
    gpu: Gpu,
    path: PathBuf,
    saved: Vec<u8>,
}

impl PipelineCache {
    /// Opens the cache of a renderer that has compiled nothing yet. `None` if its adapter or the user has none.
    pub fn open(renderer: &Renderer) -> Option<Self> {
        let gpu = renderer.context().gpu.clone();
        let path = dirs::cache_dir()?.join("gemcube/pipelines-1").join(gpu.pipeline_cache_name()?);
        let saved = std::fs::read(&path).ok().filter(|saved| saved.len() <= MAX_BYTES).unwrap_or_default();
        gpu.keep_pipelines(&saved);
        Some(Self { gpu, path, saved })
    }
}

impl Drop for PipelineCache {
    fn drop(&mut self) {
        // A driver may write the same pipelines in another order. A cache that cannot be written is no error.
        let is_new = |kept: &Vec<u8>| kept.len() != self.saved.len();
        self.gpu.kept_pipelines().filter(is_new).iter().for_each(|kept| _ = output::write(&self.path, kept));
    }
}
