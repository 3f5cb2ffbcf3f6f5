//! Environment cubemaps on the GPU, with the look's gain, tint and rotation.

use crate::{device::Gpu, piece::LightTable};
use anyhow::Result;
use gemcube_model::{
    environment::{Environment, Purpose, Room, tint},
    options::{Light, Look},
};
use gemcube_shaders::Conditions;
use glam::{DMat3, DVec3, Vec3};
use std::sync::Arc;

/// Loads an environment by name. The caller decides what a name means, such as a file.
pub type EnvironmentLoader<'a> = &'a dyn Fn(&str, Purpose) -> Result<Cubemap>;

#[derive(Clone)]
pub struct Cubemap {
    pub(crate) texels: wgpu::TextureView,
    /// Radiance is a texel times this.
    scale: f32,
    /// The mean texel.
    pub(crate) mean: Vec3,
    pub(crate) key_lamp: Vec3,
    pub(crate) is_tent: bool,
    pub(crate) lights: Arc<LightTable>,
    /// The built-in room, if this is one. A room is fixed to the camera, and not to the world.
    pub room: Option<&'static Room>,
}

impl Cubemap {
    pub fn new(gpu: &Gpu, environment: &Environment) -> Self {
        Self {
            texels: gpu.cubemap(environment.size, &environment.levels),
            scale: environment.scale,
            mean: environment.mean_texel(),
            key_lamp: environment.key_lamp(),
            is_tent: environment.is_tent(),
            lights: Arc::new(LightTable::of(environment)),
            room: environment.room.map(|(room, _)| room),
        }
    }

    /// Wraps the application's cubemap. Its mean and its lights are unknown; only a poor polish, milky stones and `traced` need them.
    pub fn of_view(texels: &wgpu::TextureView) -> Self {
        Self {
            texels: texels.clone(),
            scale: 1.0,
            mean: Vec3::splat(0.5),
            key_lamp: Vec3::Y / 2.0,
            is_tent: false,
            lights: Arc::default(),
            room: None,
        }
    }
}

#[derive(Clone)]
pub struct Lighting {
    pub cubemap: Cubemap,
    /// Radiance is a texel times this, with gain and tint.
    pub scale: Vec3,
    /// Whether the shader adds the shadow of the viewer's head at each lookup. A built-in room has it in its texels.
    pub needs_head_shadow: bool,
    rotation: DMat3,
}

impl Lighting {
    pub fn new(environments: EnvironmentLoader, (name, purpose): (&str, Purpose), light: &Light) -> Result<Self> {
        let cubemap = environments(name, purpose)?;
        let kelvin = light.temperature.or(cubemap.room.map(|room| room.kelvin));
        // A room rotates about the view axis, which keeps the viewer's head in place.
        let axis = if cubemap.room.is_some() { DVec3::Z } else { DVec3::Y };
        Ok(Self {
            scale: cubemap.scale * light.env_gain * kelvin.map_or(Vec3::ONE, tint),
            needs_head_shadow: cubemap.room.is_none() && light.head_shadow == Some(true),
            rotation: DMat3::from_axis_angle(axis, -light.env_rotation.to_radians()),
            cubemap,
        })
    }

    /// This lighting's and a look's inputs to a material record, in units of texels: the shader applies `scale` last.
    pub fn conditions(&self, look: &Look) -> Conditions {
        let is_ultraviolet = self.cubemap.room.is_some_and(|room| room.is_ultraviolet);
        Conditions {
            bounces: look.tracing.bounces,
            lowered_critical_degrees: look.tracing.lowered_degrees(),
            clarity: look.materials.clarity,
            ultraviolet: f32::from(is_ultraviolet) * look.light.env_gain / self.scale.max(Vec3::splat(1e-30)),
            mean_light: self.cubemap.mean,
        }
    }

    pub fn environment_from_world(&self, world_from_camera: DMat3) -> DMat3 {
        if self.cubemap.room.is_some() { self.rotation * world_from_camera.transpose() } else { self.rotation }
    }
}
