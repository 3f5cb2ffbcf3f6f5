//! The `dimensions` view, whose picture has the piece's sizes marked on it.

use crate::{Camera, Scene, Settings};
use anyhow::Result;
use gemcube_core::internal::SceneInternals;
use gemcube_export::reports::drawing::listing;
use gemcube_model::size::Scale;
use image::DynamicImage;

/// Refuses a camera that would show no size truly. Call it before the picture is drawn.
pub fn check(scene: &Scene, settings: &Settings, camera: &Camera) -> Result<()> {
    if settings.framing.is_dimensioned() { listing::check_square_on(scene.model(), camera) } else { Ok(()) }
}

/// The picture with its sizes, if the settings' view has them. Linear light is left as it is.
pub fn marked(mut picture: DynamicImage, scene: &Scene, settings: &Settings, camera: &Camera) -> Result<DynamicImage> {
    if settings.framing.is_dimensioned() && picture.as_rgba32f().is_none() {
        check(scene, settings, camera)?;
        listing::mark(&mut picture, scene.model(), Scale::of(scene.model(), &settings.materials), camera)?;
    }
    Ok(picture)
}
