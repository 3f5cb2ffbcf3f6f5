//! The pipelines and caches of one device.

use crate::{
    device::Gpu,
    passes::{Film, Pipelines, PostProcessor, SoftwareRasteriser},
    piece::PieceCache,
    scene::{Bakes, SceneCache},
    tables::TableCache,
};
use gemcube_shaders::TableForm;
use glam::UVec2;
use std::sync::{Arc, atomic::AtomicBool};

/// Clones share the same caches.
#[derive(Clone)]
pub struct Context {
    pub gpu: Gpu,
    pub bakes: Arc<Bakes>,
    /// Whether `auto` bakes the shapes that have no bake. If not, slower tracers draw those shapes.
    pub waits_for_bakes: bool,
    /// Whether a shader that suits any gem is compiled too, so that a change of gem compiles nothing.
    pub compiles_ahead: bool,
    /// Whether the device has what our own rasteriser needs.
    pub rasterises_in_compute: bool,
    /// Once this is set, a picture fails at its next submission.
    pub is_cancelled: Arc<AtomicBool>,
    pub(crate) pipelines: Arc<Pipelines>,
    pub(crate) post: Arc<PostProcessor>,
    pub(crate) piece_cache: Arc<PieceCache>,
    pub(crate) scene_cache: Arc<SceneCache>,
    pub(crate) tables: Arc<TableCache>,
}

impl Context {
    pub fn check_wanted(&self) -> anyhow::Result<()> {
        gemcube_model::require!(
            !self.is_cancelled.load(std::sync::atomic::Ordering::Relaxed),
            Cancelled,
            "it was cancelled"
        );
        Ok(())
    }

    /// Chooses the [`TableForm`] that this adapter reads faster.
    pub fn new(gpu: Gpu) -> Self {
        let form = if gpu.is_software() { TableForm::Textures } else { TableForm::Buffers };
        Self::with_tables(gpu, form)
    }

    pub fn with_tables(gpu: Gpu, form: TableForm) -> Self {
        Self {
            bakes: Arc::new(Bakes::new(&gpu)),
            waits_for_bakes: true,
            compiles_ahead: true,
            rasterises_in_compute: SoftwareRasteriser::runs_on(&gpu),
            is_cancelled: Arc::default(),
            pipelines: Arc::new(Pipelines::new(&gpu, form)),
            post: Arc::new(PostProcessor::new(&gpu)),
            piece_cache: Arc::new(PieceCache::new(&gpu)),
            scene_cache: Arc::new(SceneCache::new(&gpu)),
            tables: Arc::new(TableCache::new(&gpu, form)),
            gpu,
        }
    }

    pub fn film(&self, size: UVec2) -> Film {
        Film::new(&self.pipelines, size)
    }

    /// Drops the cached drawing pipelines, and the scenes' buffers and textures.
    pub fn forget(&self) {
        self.pipelines.forget();
        self.piece_cache.forget();
        self.scene_cache.forget();
        self.tables.forget();
    }

    /// Frees cached results whose scenes were dropped. Tables come last, since their keys include the other results.
    pub(crate) fn sweep(&self) {
        self.piece_cache.sweep();
        self.scene_cache.sweep();
        self.bakes.sweep();
        self.tables.sweep();
    }
}
