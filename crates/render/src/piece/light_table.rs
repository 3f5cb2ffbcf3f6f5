//! The alias table for importance sampling an environment's lights, as `light_sampling.wgsl` reads it.

use super::softening;
use crate::{device::Gpu, scene::oct_encode};
use gemcube_bake::cube;
use gemcube_model::environment::Environment;
use glam::{UVec2, Vec2, Vec3, Vec4};
use half::f16;
use rayon::prelude::*;
use std::sync::OnceLock;

const SIDE: usize = 256;
/// The side of the largest mip level that is searched for lights.
const MAX_SOURCE_SIDE: u32 = 512;
/// A texel counts as a light if it is more than this many times as bright as the mean.
const LIGHT_THRESHOLD: f32 = 4.0;
/// Texture filtering spills a light into the cells around it, so those cells get this fraction of its weight.
const SPILL: f32 = 0.2;

/// The default table has no lights.
#[derive(Default)]
pub struct LightTable {
    size: u32,
    texels: Vec<[f16; 4]>,
    mean: f32,
    table: OnceLock<(wgpu::TextureView, bool)>,
}

impl LightTable {
    pub const WIDTH: usize = SIDE;

    pub fn of(environment: &Environment) -> Self {
        Self::of_level(environment, environment.size.min(MAX_SOURCE_SIDE))
    }

    /// The table for the environment's mip level of this side.
    pub fn of_level(environment: &Environment, size: u32) -> Self {
        let texels = environment.levels[(environment.size / size).ilog2() as usize].clone();
        Self { size, texels, mean: environment.mean_texel().max_element(), table: OnceLock::new() }
    }

    /// The table's texture, created on first use, and whether the environment has any light.
    pub fn table(&self, gpu: &Gpu) -> &(wgpu::TextureView, bool) {
        self.table.get_or_init(|| {
            let cells = self.cells();
            let has_lights = cells[..SIDE * SIDE].iter().any(|cell| cell.z > 0.0);
            let size = UVec2::new(SIDE as u32, (cells.len() / SIDE) as u32);
            let format = wgpu::TextureFormat::Rgba32Float;
            (gpu.texture_view("light table", size, format, &[bytemuck::cast_slice(&cells)]), has_lights)
        })
    }

    /// The texture's texels, in rows of [`Self::WIDTH`].
    pub fn cells(&self) -> Vec<Vec4> {
        let mut cells = alias_table(&self.weights());
        for row in softening::spread_excess(&self.texels, self.size, self.mean).chunks(softening::SIDE) {
            cells.extend(row.iter().cycle().take(SIDE));
        }
        cells
    }

    fn weights(&self) -> Vec<f32> {
        if self.texels.is_empty() {
            return vec![0.0; SIDE * SIDE];
        }
        let lamp = |texel: usize| {
            let brightness = self.texels[texel][..3].iter().map(|channel| channel.to_f32()).fold(0.0, f32::max);
            if brightness > LIGHT_THRESHOLD * self.mean { brightness } else { 0.0 }
        };
        // Both gather from the cubemap and scatter from it, since either grid may be the finer.
        let mut peaks: Vec<f32> =
            (0..SIDE * SIDE).into_par_iter().map(|cell| lamp(cube::texel(oct_decode(cell, SIDE), self.size))).collect();
        for (texel, brightness) in (0..self.texels.len()).map(lamp).enumerate().filter(|(_, lamp)| *lamp > 0.0) {
            let [x, y] = (oct_encode(cube::direction(texel, self.size)) * SIDE as f32).to_array().map(|at| at as usize);
            let peak = &mut peaks[y.min(SIDE - 1) * SIDE + x.min(SIDE - 1)];
            *peak = peak.max(brightness);
        }
        let weight = |cell: usize| {
            let near = |at: usize| at.saturating_sub(1)..SIDE.min(at + 2);
            let around = near(cell / SIDE).flat_map(|y| near(cell % SIDE).map(move |x| y * SIDE + x));
            around.map(|other| SPILL * peaks[other]).fold(peaks[cell], f32::max)
                / oct_decode(cell, SIDE).length().powi(3)
        };
        (0..SIDE * SIDE).into_par_iter().map(weight).collect()
    }
}

/// The direction of a cell's centre, as a point on the unit octahedron.
pub(super) fn oct_decode(cell: usize, side: usize) -> Vec3 {
    let signed = (Vec2::new((cell % side) as f32, (cell / side) as f32) + 0.5) * 2.0 / side as f32 - 1.0;
    let height = 1.0 - signed.abs().element_sum();
    (signed - signed.signum() * (-height).max(0.0)).extend(height)
}

/// Vose's alias method. For each cell: the probability of keeping it, its alias, and its overall probability.
fn alias_table(weights: &[f32]) -> Vec<Vec4> {
    let total = weights.iter().map(|&weight| f64::from(weight)).sum::<f64>().max(1e-300);
    let mut left: Vec<f64> = weights.iter().map(|&weight| f64::from(weight) / total * weights.len() as f64).collect();
    let mut cells: Vec<Vec4> =
        weights.iter().map(|&weight| Vec4::new(1.0, 0.0, (f64::from(weight) / total) as f32, 0.0)).collect();
    let (mut small, mut large): (Vec<usize>, Vec<usize>) = (0..weights.len()).partition(|&cell| left[cell] < 1.0);
    while let (Some(underfull), Some(&overfull)) = (small.pop(), large.last()) {
        (cells[underfull].x, cells[underfull].y) = (left[underfull] as f32, overfull as f32);
        left[overfull] -= 1.0 - left[underfull];
        if left[overfull] < 1.0 {
            small.extend(large.pop());
        }
    }
    cells
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_alias_table_draws_each_cell_with_its_stated_probability() {
        let weights: Vec<f32> = (0..500u32).map(|cell| (cell * 7919 % 13).saturating_sub(5).pow(3) as f32).collect();
        let (cells, mut drawn) = (alias_table(&weights), vec![0.0; 500]);
        for (own, cell) in cells.iter().enumerate() {
            drawn[own] += cell.x / 500.0;
            drawn[cell.y as usize] += (1.0 - cell.x) / 500.0;
        }
        let total: f32 = weights.iter().sum();
        for cell in 0..500 {
            assert!((drawn[cell] - weights[cell] / total).abs() < 1e-6 && (drawn[cell] - cells[cell].z).abs() < 1e-6);
        }
    }

    #[test]
    fn only_the_cells_at_a_lamp_have_weight() {
        for toward in [Vec3::Z, Vec3::NEG_Z, Vec3::new(0.6, -0.48, -0.64)] {
            let room = Environment::from_fn(64, |d| Vec3::splat(if d.dot(toward) > 0.998 { 500.0 } else { 1.0 }));
            for (cell, weight) in LightTable::of(&room).weights().into_iter().enumerate() {
                let cosine = oct_decode(cell, SIDE).normalize().dot(toward);
                assert!(if weight > 0.0 { cosine > 0.99 } else { cosine < 0.999 }, "{toward}: {cosine}");
            }
        }
    }
}
