//! Saved bakes in place of baking.

use crate::{
    Error, Renderer, Scene, Session, Settings,
    bake::{Bake, GemMesh},
    glam::DVec3,
};
use anyhow::{Context, Result, ensure};
use gemcube_core::internal::{SceneInternals, SettingsInternals, public};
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
            let fits = scene.fits(&bake);
            ensure!(
                fits || is_of_a_placed_block(scene.model(), &bake),
                "it was made from another mesh. Bake this one again, or leave out {}",
                setting("bake")
            );
            Ok(fits.then_some(bake))
        };
        public(BadFile, || {
            let paths = self.bake_files()?.into_iter();
            let bakes =
                paths.map(|path| read(&path).with_context(|| format!("cannot use the bake {}", path.display())));
            bakes.filter_map(Result::transpose).collect()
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

/// Whether a bake is of one of the stones as it stands in a file with Z up. Rhino's blocks were once baked so, and not in
/// their own space. Such a bake is made again, which gives the same picture.
fn is_of_a_placed_block(scene: &gemcube_model::Scene, bake: &Bake) -> bool {
    let z_up = |point: DVec3| DVec3::new(point.x, -point.z, point.y);
    let is_in_its_place = |stone: &&gemcube_model::Stone| {
        scene.was_z_up && z_up(scene.world_from_unit(stone).translation).distance(bake.centre()) < bake.radius()
    };
    scene.stones.iter().filter(is_in_its_place).any(|stone| {
        let (mesh, placed) = (&scene.shapes[stone.shape].mesh, scene.world_from_unit(stone));
        let points: Vec<DVec3> =
            mesh.positions().iter().map(|point| z_up(placed.transform_point3(point.as_dvec3()))).collect();
        GemMesh::new(&points, mesh.triangles()).is_ok_and(|mesh| bake.fits(&mesh))
    })
}
