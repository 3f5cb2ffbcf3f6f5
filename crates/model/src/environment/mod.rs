//! The environment light around a scene. A pixel samples it many times, so every kind is baked into one cubemap.

mod room;
mod rooms;
mod splinters;
mod tent;

pub use room::{HEAD_SHADOW_DEGREES, Purpose, Room};
pub use rooms::ROOMS;

use gemcube_bake::cube;
use glam::Vec3;
use half::f16;
use rayon::prelude::*;

/// The name of the test environment for counting correct pixels: each direction has its own colour.
pub const PROBE: &str = "probe";
const ROOM_SIZE: u32 = 256;
/// The key lamp is found in the mip level of this size, where a broad lamp outshines a pinpoint.
const KEY_SEARCH_SIZE: u32 = 8;
/// The brightest texel is scaled to at most this, well inside a half float.
const STORED_PEAK: f32 = 16_384.0;

#[derive(Clone, Debug)]
pub struct Environment {
    pub size: u32,
    /// The mip levels, down to one texel a face.
    pub levels: Vec<Vec<[f16; 4]>>,
    /// The factor from a texel's value to radiance.
    pub scale: f32,
    /// The built-in room that the cubemap shows, if any. A room turns with the camera; a file is fixed in the world.
    pub room: Option<(&'static Room, Purpose)>,
}

impl Environment {
    /// The built-in room of this name, or the [`PROBE`] environment.
    pub fn built_in(name: &str, purpose: Purpose) -> Option<Self> {
        if name == PROBE {
            let waves = [Vec3::new(7.0, 2.0, 5.0), Vec3::new(3.0, 8.0, 1.0), Vec3::new(1.0, 4.0, 9.0)];
            return Some(Self::from_fn(ROOM_SIZE, |d| Vec3::from(waves.map(|wave| 0.5 + 0.5 * wave.dot(d).sin()))));
        }
        let room = ROOMS.iter().find(|room| crate::names::is_same(room.name, name))?;
        let size = if room.is_splintered && purpose != Purpose::Metal { 2 * ROOM_SIZE } else { ROOM_SIZE };
        Some(Self { room: Some((room, purpose)), ..Self::from_fn(size, room.radiance(purpose)) })
    }

    /// Builds the cubemap from the radiance in each unit direction. `size`, the width of a face, is a power of two.
    pub fn from_fn(size: u32, radiance: impl Fn(Vec3) -> Vec3 + Sync) -> Self {
        let texels = (0..cube::texel_count(size)).into_par_iter().map(|texel| radiance(cube::direction(texel, size)));
        Self::from_texels(size, texels.collect())
    }

    /// Builds the mip chain from radiances in the order of [`gemcube_bake::cube`].
    pub fn from_texels(size: u32, mut texels: Vec<Vec3>) -> Self {
        let peak = texels.iter().fold(1e-20, |peak: f32, texel| peak.max(texel.max_element()));
        // Scaling by a power of two loses no precision.
        let scale = (peak / STORED_PEAK).log2().ceil().exp2();
        let mut levels = Vec::new();
        for level in 0..=size.ilog2() {
            if level > 0 {
                texels = halved(&texels, (size >> level) as usize);
            }
            levels.push(
                texels.par_iter().map(|&texel| (texel / scale).extend(1.0).to_array().map(f16::from_f32)).collect(),
            );
        }
        Self { size, levels, scale, room: None }
    }

    pub fn is_tent(&self) -> bool {
        matches!(self.room, Some((Room { tent: Some(_), .. }, Purpose::Metal)))
    }

    /// Toward the brightest part of the environment. The length says how far that stands out: it is 0 in even light, and
    /// nears 1 for a sun.
    pub fn key_lamp(&self) -> Vec3 {
        if self.is_tent() {
            return 0.5 * tent::KEY_LAMP.normalize();
        }
        let size = self.size.min(KEY_SEARCH_SIZE);
        let texels = self.levels[(self.size / size).ilog2() as usize].iter().enumerate();
        let lamps = texels.map(|(texel, light)| (cube::direction(texel, size), light[1].to_f32()));
        let (toward, peak) = lamps.clone().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();
        let near = lamps.filter(|lamp| lamp.0.dot(toward) > 0.9);
        let middle: Vec3 = near.map(|(direction, light)| direction * (light / peak).powi(4)).sum();
        let mean = self.mean_texel().y;
        middle.normalize_or_zero() * ((peak - mean) / (peak + mean)).max(0.0)
    }

    pub fn mean_texel(&self) -> Vec3 {
        let faces = self.levels.last().into_iter().flatten();
        faces.map(|&[red, green, blue, _]| Vec3::new(red.into(), green.into(), blue.into()) / 6.0).sum()
    }
}

/// Box-filters a mip level down to the next, whose faces are `size` wide.
fn halved(texels: &[Vec3], size: usize) -> Vec<Vec3> {
    let mean = |texel: usize| {
        let first = texel / size * 4 * size + texel % size * 2;
        [0, 1, 2 * size, 2 * size + 1].map(|offset| texels[first + offset] / 4.0).iter().sum()
    };
    (0..6 * size * size).map(mean).collect()
}

/// The colour of white under light of this colour temperature, for an eye that has mostly adapted to the light.
pub fn tint(kelvin: f32) -> Vec3 {
    const UNADAPTED: f32 = 0.22;
    let tint = Vec3::ONE.lerp(black_body(kelvin) / black_body(6500.0), UNADAPTED);
    tint / tint.dot(Vec3::new(0.2126, 0.7152, 0.0722))
}

/// A black body's colour, from 0 to 255, by Tanner Helland's fit.
fn black_body(kelvin: f32) -> Vec3 {
    let t = kelvin / 100.0;
    let colour = if t <= 66.0 {
        Vec3::new(255.0, 99.4708 * t.ln() - 161.1196, 138.5177 * (t - 10.0).max(1.0).ln() - 305.0448)
    } else {
        Vec3::new(329.6987 * (t - 60.0).powf(-0.133_204_76), 288.1222 * (t - 60.0).powf(-0.075_514_85), 255.0)
    };
    colour.clamp(Vec3::ZERO, Vec3::splat(255.0))
}
