//! The part of baking that writes a stone's shadow and caustic.

use crate::{files::guard::key, options::Materials};
use anyhow::{Result, ensure};
use gemcube_export::{
    images::radiance,
    output::{self, Together},
};
use gemcube_measure::shadow::Shadow;
use gemcube_model::{Scene, stone_optics, wording::setting};
use glam::{DMat4, DVec3};
use image::DynamicImage;
use std::path::Path;

/// The material settings that change a caustic, but no bake.
pub const TINTING: [&str; 5] = ["dispersion", "absorption", "colour", "colour-grade", "part-colour"];

/// A texture of the factor on a light's colour, to project along that light.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct Caustic {
    /// The file that the texture was written to.
    pub file: String,
    /// From the scene's space to the texture's u, and its v from the top.
    pub texture_from_world: DMat4,
}

pub fn check(path: &Path, bake: &Path, toward_light: DVec3) -> Result<()> {
    output::require_extension(path, &["exr", "hdr"])?;
    ensure!(key(path) != key(bake), "{} names the bake's own file: give it another name", setting("caustic"));
    let is_above = toward_light.try_normalize().is_some_and(|toward| toward.y > 0.05);
    ensure!(is_above, "{} must point above the ground, where +Y is up", setting("light"));
    Ok(())
}

impl Caustic {
    /// Stages the texture of a shape's first stone.
    pub(super) fn add(
        files: &mut Together,
        path: &Path,
        (scene, materials): (&Scene, &Materials),
        shape: usize,
        toward_light: DVec3,
    ) -> Result<Option<Self>> {
        let Some(stone) = scene.stones.iter().position(|stone| stone.shape == shape) else { return Ok(None) };
        let Shadow { factors, texture_from_world } =
            Shadow::of(scene, stone, &stone_optics(scene, materials)[stone], toward_light);
        let is_exr = output::extension(path) == "exr";
        files.add(
            path,
            &if is_exr {
                radiance::exr(&DynamicImage::from(factors).into_rgba32f())?
            } else {
                radiance::hdr(&factors)?
            },
        )?;
        Ok(Some(Self { file: path.display().to_string(), texture_from_world }))
    }
}
