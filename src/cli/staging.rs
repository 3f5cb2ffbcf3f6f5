//! From an input to a baked scene on the GPU, as `render`, `view` and `compare` all need it.

use super::say;
use crate::{
    export::manifest,
    render::{Gpu, Renderer, ShapeBake, Stage, bake_shapes},
    scene::Scene,
    settings::{Settings, Tracer},
    subject::Subject,
};
use anyhow::{Context, Result, ensure};
use gemcube_bake::Bake;
use std::{
    cell::OnceCell,
    path::{Path, PathBuf},
    sync::Arc,
};

#[derive(clap::Args, Clone, Default)]
pub struct BakeSource {
    /// Uses a saved bake (.ktx2), or all those of a manifest (.json), in place of baking
    #[arg(long, value_name = "FILE", help_heading = "Tracing")]
    bake: Vec<PathBuf>,
    /// Skips baking: `auto` then takes `sdf` for a cut and `exact` for a mesh
    #[arg(long, conflicts_with = "bake", help_heading = "Tracing")]
    no_bake: bool,
}

impl BakeSource {
    pub fn has_saved(&self) -> bool {
        !self.bake.is_empty()
    }

    /// One for each shape. Those that no saved bake covers are baked now.
    pub fn bakes(&self, scene: &Scene) -> Result<Vec<Option<ShapeBake>>> {
        let mut bakes = if self.no_bake { vec![None; scene.shapes.len()] } else { bake_shapes(scene) };
        for listed in &self.bake {
            for path in manifest::bake_files(listed)? {
                let refusal = || format!("cannot use the bake {}", path.display());
                use_saved(&path, scene, &mut bakes).with_context(refusal)?;
            }
        }
        Ok(bakes)
    }

    pub fn stage(&self, renderer: &LazyRenderer, scene: Scene, tracer: Tracer) -> Result<Stage> {
        let needs_bakes = tracer == Tracer::Auto || self.has_saved();
        let bakes = needs_bakes.then(|| self.bakes(&scene)).transpose()?;
        let mut stage = Stage::new(renderer.get()?, Arc::new(scene))?;
        bakes.into_iter().for_each(|bakes| stage.set_bakes(bakes));
        Ok(stage)
    }
}

fn use_saved(path: &Path, scene: &Scene, bakes: &mut [Option<ShapeBake>]) -> Result<()> {
    let saved = Arc::new(Bake::from_ktx2(&std::fs::read(path)?)?);
    let mut used = false;
    for (shape, bake) in scene.shapes.iter().zip(bakes).filter(|(shape, _)| saved.fits(&shape.mesh)) {
        (*bake, used) = (Some(ShapeBake::from_saved(saved.clone(), shape)), true);
    }
    ensure!(used, "it was made from another mesh. Bake this one again, or leave out --bake");
    Ok(())
}

/// Reads an input, and tells the user what was skipped or guessed.
pub fn scene(input: &Path, settings: &Settings) -> Result<Scene> {
    let scene = Subject::open(input)?.scene(settings)?;
    say::notes(&scene.notes);
    Ok(scene)
}

/// Opens the GPU on first use, so that a bad input is refused without it.
#[derive(Default)]
pub struct LazyRenderer(OnceCell<Renderer>);

impl LazyRenderer {
    pub fn get(&self) -> Result<&Renderer> {
        if let Some(renderer) = self.0.get() {
            return Ok(renderer);
        }
        let renderer = Renderer::new(Gpu::open()?);
        Ok(self.0.get_or_init(|| renderer))
    }
}
