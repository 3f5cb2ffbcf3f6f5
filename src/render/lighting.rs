//! Environments on the GPU, and the user's changes to their light.

use super::{Renderer, locked};
use crate::{
    environment::{Environment, Purpose, Room, tint},
    settings::Light,
};
use anyhow::Result;
use glam::{DMat3, Vec3};

/// Enough to switch back and forth without reading a file again.
const KEPT: usize = 8;

/// An environment's name, and what it was made for if it is a room.
pub(super) type Key = (String, Option<Purpose>);

#[derive(Clone)]
pub struct Lighting {
    pub texels: wgpu::TextureView,
    /// Radiance is a texel times this.
    pub scale: Vec3,
    /// The mean texel.
    pub mean: Vec3,
    /// A room turns with the camera.
    pub room: Option<&'static Room>,
    /// A room has the head's shadow in its texels, but a file needs it added at each look-up.
    pub needs_head_shadow: bool,
    turn: DMat3,
}

impl Lighting {
    pub fn environment_from_world(&self, world_from_camera: DMat3) -> DMat3 {
        if self.room.is_some() { self.turn * world_from_camera.transpose() } else { self.turn }
    }
}

impl Renderer {
    pub fn stone_lighting(&self, light: &Light) -> Result<Lighting> {
        self.adjusted(&light.env, Purpose::Stones { head_shadow: light.head_shadow != Some(false) }, light)
    }

    pub fn metal_lighting(&self, light: &Light) -> Result<Lighting> {
        self.adjusted(light.metal_env.as_ref().unwrap_or(&light.env), Purpose::Metal, light)
    }

    fn adjusted(&self, name: &str, purpose: Purpose, light: &Light) -> Result<Lighting> {
        let is_wanted = |(key, _): &&(Key, Lighting)| key.0 == name && key.1.is_none_or(|made_for| made_for == purpose);
        let known = locked(&self.environments).iter().find(is_wanted).map(|known| known.1.clone());
        let lighting =
            known.map_or_else(|| Environment::open_for(name, purpose).map(|opened| self.keep(name, &opened)), Ok)?;
        let room = lighting.room;
        let kelvin = light.temperature.or(room.map(|room| room.kelvin));
        // A room turns about the line of sight, which keeps the viewer's head in its place.
        let axis = if room.is_some() { glam::DVec3::Z } else { glam::DVec3::Y };
        Ok(Lighting {
            scale: lighting.scale * light.env_gain * kelvin.map_or(Vec3::ONE, tint),
            needs_head_shadow: room.is_none() && light.head_shadow == Some(true),
            turn: DMat3::from_axis_angle(axis, -light.env_rotation.to_radians()),
            ..lighting
        })
    }

    /// Gives settings an environment by this name, in place of any earlier one.
    pub fn set_environment(&self, name: &str, environment: &Environment) {
        locked(&self.environments).retain(|known| known.0.0 != name);
        self.keep(name, environment);
    }

    /// A renderer with the same pipelines, in which this name stands for someone else's cubemap.
    pub fn with_cubemap(&self, name: &str, texels: &wgpu::TextureView) -> Self {
        // Its mean is not known, and only the veil of a poor polish needs it.
        let (texels, mean) = (texels.clone(), Vec3::splat(0.5));
        let lighting =
            Lighting { texels, scale: Vec3::ONE, mean, room: None, needs_head_shadow: false, turn: DMat3::IDENTITY };
        Self { environments: std::sync::Arc::new(vec![((name.into(), None), lighting)].into()), ..self.clone() }
    }

    fn keep(&self, name: &str, environment: &Environment) -> Lighting {
        let lighting = Lighting {
            texels: self.gpu.cubemap(environment.size, &environment.levels),
            scale: Vec3::splat(environment.scale),
            mean: environment.mean_texel(),
            room: environment.room.map(|(room, _)| room),
            needs_head_shadow: false,
            turn: DMat3::IDENTITY,
        };
        let mut environments = locked(&self.environments);
        environments.insert(0, ((name.into(), environment.room.map(|(_, purpose)| purpose)), lighting.clone()));
        environments.truncate(KEPT);
        lighting
    }
}
