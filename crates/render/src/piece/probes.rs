//! Sizes and bakes the stones' visibility probes. `probe.wgsl` has their format.

use crate::{
    device::{Gpu, dispatch, view_as},
    passes::PiecePipelines,
};
use anyhow::Result;
use gemcube_shaders::{TableForm, Variant};

/// The budget for all probes together, at 16 bytes a texel.
const MAX_TEXELS: u32 = 4 << 20;
/// The side of the probe of a stone as large as the whole subject, before clamping to `SIDES`.
const SIDE_PER_RADIUS: f32 = 512.0;
const SIDES: [u32; 2] = [16, 192];
/// The texels baked in one submission, which keeps it short on any GPU.
const BAND: u32 = 1 << 18;

/// Where one stone's square octahedral map lies in the shared array of texels.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Probe {
    pub first_texel: u32,
    pub side: u32,
}

/// All of a scene's visibility probes, read back from the GPU.
pub struct SavedProbes {
    pub texels: Vec<[u32; 4]>,
    /// One for each stone, in the scene's order.
    pub probes: Vec<Probe>,
    /// Maps a stone's number in a texel to its index in the scene.
    pub stone_order: Vec<usize>,
}

impl SavedProbes {
    /// The texels, little-endian.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.texels.as_flattened().iter().flat_map(|word| word.to_le_bytes()).collect()
    }
}

/// Allocates probes for stones of these radii, given as fractions of the subject's. Also returns whether their
/// resolution was lowered to fit the budget.
pub fn plan(radii: &[f32]) -> (Vec<Probe>, bool) {
    let sides = |halvings: u32| {
        radii
            .iter()
            .map(move |radius| (((radius * SIDE_PER_RADIUS) as u32).clamp(SIDES[0], SIDES[1]) >> halvings).max(1))
    };
    let fits = |&halvings: &u32| sides(halvings).map(|side| u64::from(side * side)).sum::<u64>() <= MAX_TEXELS.into();
    let halvings = (0..8).find(fits).unwrap_or(8);
    let place =
        |next: &mut u32, side: u32| Some(Probe { first_texel: std::mem::replace(next, *next + side * side), side });
    (sides(halvings).scan(0, place).collect(), halvings > 0)
}

pub fn texel_count(probes: &[Probe]) -> u32 {
    probes.last().map_or(0, |last| last.first_texel + last.side * last.side)
}

/// Bakes the probes into a new texture. `groups` are the shot's bind group and the piece's.
pub fn bake(
    gpu: &Gpu,
    pipelines: &PiecePipelines,
    variant: Variant,
    groups: [&wgpu::BindGroup; 2],
    texels: u32,
) -> Result<wgpu::TextureView> {
    use wgpu::TextureUsages as Usage;
    let width = TableForm::WIDTH as u32;
    let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
        label: Some("probes"),
        size: wgpu::Extent3d { width, height: texels / width + 1, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba32Uint,
        usage: Usage::STORAGE_BINDING | Usage::TEXTURE_BINDING | Usage::COPY_SRC,
        view_formats: &[],
    });
    let view = view_as("probes", &texture, wgpu::TextureViewDimension::D2);
    let nothing = gpu.bind_group("empty", &pipelines.empty_layout, &[]);
    for first in (0..texels).step_by(BAND as usize) {
        let band = gpu.uniform("probe band", &first);
        let resources = [wgpu::BindingResource::TextureView(&view), band.as_entire_binding()];
        let own = gpu.bind_group("probes", &pipelines.probes_layout, &resources);
        let size = [(texels - first).min(BAND).div_ceil(64), 1];
        let pipeline = pipelines.probes(variant);
        gpu.submit("bake probes", |encoder| {
            dispatch("bake probes", encoder, &pipeline, &[groups[0], &nothing, &own, groups[1]], size, None)
        });
    }
    gpu.count(|work| work.surroundings += 1);
    gpu.check().map(|()| view)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn probes_lie_end_to_end_and_get_coarser_to_fit() {
        for (count, radius, is_coarser) in
            [(1, 1.0, false), (10_000, 0.005, false), (10_000, 0.2, true), (900_000, 0.001, true)]
        {
            let (probes, found) = plan(&vec![radius; count]);
            assert!(found == is_coarser && texel_count(&probes) <= MAX_TEXELS, "{count}");
            assert_eq!(texel_count(&probes), count as u32 * probes[0].side.pow(2));
        }
    }
}
