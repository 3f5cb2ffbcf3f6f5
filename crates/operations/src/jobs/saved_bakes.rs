//! Saved bakes in place of baking.

use crate::{Error, Renderer, Scene, Session, Settings, bake::Bake};
use anyhow::{Context, Result, ensure};
use gemcube_core::internal::{SettingsInternals, public};
use gemcube_export::bakes::manifest;
use gemcube_model::{ErrorKind::BadFile, wording::setting};
use gemcube_read::file;
use std::path::{Path, PathBuf};

/// Where a scene's bakes come from. By default they are made as they are needed.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct BakeSource {
    /// Saved bakes (.ktx2), or manifests (.json) that list them.
    pub saved: Vec<PathBuf>,
    /// Whether to bake nothing. The `auto` tracer then takes `sdf` for a cut and `exact` for a mesh.
    pub skips_baking: bool,
}

impl BakeSource {
    fn bake_files(&self) -> Result<Vec<PathBuf>> {
        Ok(self.saved.iter().map(|listed| manifest::bake_files(listed)).collect::<Result<Vec<_>>>()?.concat())
    }

    pub(crate) fn files(&self) -> Result<Vec<PathBuf>> {
        Ok([self.saved.clone(), self.bake_files()?].concat())
    }

    /// Reads the saved bakes. Each must have been made from one of the scene's stones.
    pub fn read(&self, scene: &Scene) -> Result<Vec<Bake>, Error> {
        let read = |path: &Path| {
            let bake = Bake::from_ktx2(&file::read(path)?)?;
            ensure!(
                scene.fits(&bake),
                "it was made from another mesh. Bake this one again, or leave out {}",
                setting("bake")
            );
            Ok(bake)
        };
        public(BadFile, || {
            let paths = self.bake_files()?.into_iter();
            paths.map(|path| read(&path).with_context(|| format!("cannot use the bake {}", path.display()))).collect()
        })
    }

    /// Turns on `keep-angles` if the saved bakes were made from a built-in cut at its own angles, so that the bakes
    /// still fit in a gem that would otherwise change those angles.
    pub fn keep_its_angles(&self, input: &Path, settings: &mut Settings) {
        if !self.saved.is_empty() && settings.recipe().suited_ior.is_some() && !input.is_file() {
            let mut kept = settings.clone();
            kept.cut.keep_angles = true;
            settings.cut.keep_angles = Scene::open(input, &kept).is_ok_and(|scene| self.read(&scene).is_ok());
        }
    }

    /// Makes the supply of bakes for a live view that starts on this scene. The saved bakes must fit this scene, but
    /// need not fit one that the view opens later.
    pub fn supply(&self, scene: &Scene) -> Result<crate::live::BakeSupply, Error> {
        let (saved, skips_baking) = (self.read(scene)?, self.skips_baking);
        Ok(std::sync::Arc::new(move |renderer, scene| {
            saved.iter().for_each(|bake| _ = renderer.load_bake(scene, bake));
            if !skips_baking {
                renderer.bake(scene);
            }
        }))
    }

    /// The session's renderer, with the saved bakes loaded for this scene.
    pub(crate) fn renderer(&self, session: &Session, scene: &Scene) -> Result<Renderer> {
        let (saved, renderer) = (self.read(scene)?, session.renderer()?.clone());
        saved.iter().try_for_each(|bake| renderer.load_bake(scene, bake))?;
        Ok(if self.skips_baking { renderer.without_baking() } else { renderer })
    }
}
