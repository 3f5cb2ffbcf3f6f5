//! A camera that a model's file holds.

use super::camera::Camera;
use crate::{error, scene::Scene};
use anyhow::Result;
use glam::{DAffine3, DVec3};

#[derive(Clone, Debug)]
pub struct FileCamera {
    pub name: String,
    pub eye: DVec3,
    pub forward: DVec3,
    pub up: DVec3,
    pub fov_degrees: f64,
}

impl FileCamera {
    /// A camera that looks down its own −Z, or `None` if it has no sound place or lens.
    pub fn placed(name: &str, placed: DAffine3, fov_degrees: f64) -> Option<Self> {
        let (eye, forward) = (placed.translation, -placed.z_axis.try_normalize()?);
        let up = placed.y_axis.reject_from(forward).try_normalize()?;
        let is_sound = eye.is_finite() && (0.01..=170.0).contains(&fov_degrees);
        is_sound.then(|| Self { name: name.into(), eye, forward, up, fov_degrees })
    }
}

impl Scene {
    /// One of the file's cameras, by name or number. Its target is set at the subject's distance.
    pub fn file_camera(&self, wanted: &str) -> Result<Camera> {
        let named = self.cameras.iter().find(|own| own.name.to_lowercase() == wanted.to_lowercase());
        let Some(own) = named.or_else(|| self.cameras.get(wanted.parse::<usize>().ok()?)) else {
            let listed: Vec<_> =
                self.cameras.iter().zip(0..).map(|(own, number)| format!("{number} {:?}", own.name)).collect();
            let listed = if listed.is_empty() { "none with a perspective".into() } else { listed.join(", ") };
            return Err(error!(NotFound, "there is no camera {wanted:?}: the model has {listed}"));
        };
        let (centre, radius) = self.bounds();
        let distance = (centre - own.eye).dot(own.forward).max(0.1 * radius);
        Ok(Camera::looking(own.eye, own.eye + distance * own.forward, own.up, own.fov_degrees))
    }
}
