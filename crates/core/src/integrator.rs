//! The one place that chooses the showpiece, a stone and an integrator that only work together.

use crate::{Error, Scene, Settings, error::public, internal::SceneInternals};
use gemcube_model::{ErrorKind::BadValue, options::Integrator};
use std::sync::OnceLock;

pub fn chosen(settings: &Settings) -> Integrator {
    if settings.reading.showpiece { Integrator::Showpiece } else { Integrator::Physical }
}

/// The showpiece's scene, which replaces any input, or `None` if the settings do not ask for the showpiece.
pub fn own_scene(settings: &Settings) -> Result<Option<&'static Scene>, Error> {
    static SCENE: OnceLock<Scene> = OnceLock::new();
    match (chosen(settings), SCENE.get()) {
        (Integrator::Physical, _) => Ok(None),
        (_, None) => public(BadValue, gemcube_model::showpiece::scene)
            .map(|made| Some(SCENE.get_or_init(|| Scene::from_model(made)))),
        (_, kept) => Ok(kept),
    }
}
