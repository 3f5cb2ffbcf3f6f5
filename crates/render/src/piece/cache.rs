//! Builds a piece's bind group, and caches its visibility probes and texture array.

use super::{
    layout::{PieceInputs, PieceLayout},
    probes::{self, Probe, SavedProbes},
};
use crate::{
    device::{Cache, Gpu, Id},
    passes::PiecePipelines,
    scene::{Geometry, PropTree},
    tables::ShaderArray,
};
use anyhow::Result;
use gemcube_model::{Scene, Surface};
use gemcube_shaders::{Switch, TableForm};
use glam::{DAffine3, UVec2};
use wgpu::{BindingResource::TextureView as View, TextureFormat, TextureView};

/// Each move of a part bakes new probes, so the cache is bounded.
const CACHE_CAPACITY: usize = 4;

/// A part's shape or mesh index, the bits of its transform, and those of its alpha and cutoff if it is see-through.
type Placement = (usize, [u64; 12], Option<(u32, Option<u32>)>);

pub struct PieceCache {
    gpu: Gpu,
    probes: Cache<Vec<Placement>, TextureView>,
    /// Keyed by whether each layer is sRGB.
    colours: Cache<Vec<bool>, TextureView>,
}

pub struct PieceBindings {
    pub group: wgpu::BindGroup,
    pub has_panes: bool,
    pub notes: Vec<String>,
    probes: Vec<Probe>,
    probe_texels: TextureView,
}

impl PieceCache {
    pub fn new(gpu: &Gpu) -> Self {
        Self { gpu: gpu.clone(), probes: Cache::with_capacity(CACHE_CAPACITY), colours: Cache::default() }
    }

    pub fn sweep(&self) {
        self.probes.sweep();
        self.colours.sweep();
    }

    pub fn forget(&self) {
        self.probes.clear();
        self.colours.clear();
    }

    /// `lights` are the stones' and the props' light tables, for the path tracer.
    pub fn piece(
        &self,
        pipelines: &PiecePipelines,
        inputs: &PieceInputs,
        shot_group: &wgpu::BindGroup,
        lights: Option<[&TextureView; 2]>,
    ) -> Result<PieceBindings> {
        let (gpu, PieceInputs { scene, tree, stones, variant, .. }) = (&self.gpu, inputs);
        let PieceLayout { rows, record, probes, are_probes_coarser, layers, has_panes } = PieceLayout::new(inputs);
        let images = layers.images.iter().map(|(image, is_srgb)| (Id::of(image), *is_srgb)).unzip();
        let colours = self.colours.get_or(images, || layers.upload(gpu));
        let rows = ShaderArray::new(gpu, TableForm::Textures, "parts", TextureFormat::Rgba32Float, rows)?;
        let record = gpu.uniform("piece", &record);

        let unused = |format| gpu.texture_view("unused", UVec2::ONE, format, &[&[0; 16]]);
        let (no_probes, no_lights) = (unused(TextureFormat::Rgba32Uint), unused(TextureFormat::Rgba32Float));
        let [stone_lights, prop_lights] = lights.unwrap_or([&no_lights; 2]).map(View);
        let group = |probes| {
            let (lights, more_lights) = (stone_lights.clone(), prop_lights.clone());
            let resources =
                [record.as_entire_binding(), rows.binding(), View(&colours), View(probes), lights, more_lights];
            gpu.bind_group("piece", &pipelines.piece_layout, &resources)
        };
        let bakes = variant.has(Switch::Probes) && !stones.is_empty();
        let bake = || {
            let texels = probes::texel_count(&probes);
            probes::bake(gpu, pipelines, *variant, [shot_group, &group(&no_probes)], texels)
        };
        let probe_texels =
            if bakes { self.probes.get_or_try(placements(scene, inputs.surfaces), bake)? } else { no_probes.clone() };

        let notes = [
            (
                bakes && are_probes_coarser,
                "there are so many stones that each sees its surroundings more coarsely".into(),
            ),
            (
                tree.is_some_and(PropTree::is_coarser),
                "the metal has so many triangles that its reflections and shadows use a coarser copy".into(),
            ),
            (layers.has_more, format!("reflections show only the first {} textures", layers.images.len())),
        ];
        Ok(PieceBindings {
            group: group(&probe_texels),
            has_panes,
            notes: notes.into_iter().filter_map(|(applies, note)| applies.then_some(note)).collect(),
            probe_texels: probe_texels.clone(),
            probes,
        })
    }
}

impl PieceBindings {
    pub fn read_probes(&self, gpu: &Gpu, geometry: &Geometry) -> Result<SavedProbes> {
        let mut texels = gemcube_bake::internal::read_texture(&gpu.device, &gpu.queue, self.probe_texels.texture())?;
        texels.truncate(probes::texel_count(&self.probes) as usize);
        let mut probes = self.probes.clone();
        geometry.stone_order.iter().zip(&self.probes).for_each(|(&stone, &probe)| probes[stone] = probe);
        Ok(SavedProbes { texels, probes, stone_order: geometry.stone_order.clone() })
    }
}

/// The probes' cache key: only what stops a ray, since probes hold no colour and no lighting.
fn placements(scene: &Scene, surfaces: &[Surface]) -> (Vec<Id>, Vec<Placement>) {
    let bits = |transform: DAffine3| transform.to_cols_array().map(f64::to_bits);
    let stones = scene.stones.iter().map(|stone| (stone.shape, bits(stone.world_from_shape), None));
    let props = scene.props.iter().zip(surfaces).map(|(prop, surface)| {
        let opacity = surface.opacity.map(|own| (own.factor.to_bits(), own.cutoff.map(f32::to_bits)));
        (scene.shapes.len() + prop.mesh, bits(prop.world_from_mesh), opacity)
    });
    let alphas = surfaces.iter().filter(|surface| surface.opacity.is_some()).flat_map(|surface| &surface.texture);
    let ids = scene.shapes.iter().map(Id::of).chain(scene.meshes.iter().map(Id::of)).chain(alphas.map(Id::of));
    (ids.collect(), stones.chain(props).collect())
}
