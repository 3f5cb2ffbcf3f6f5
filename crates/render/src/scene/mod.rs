//! Resources that depend on a scene and not on its look. Each is cached for as long as its inputs live.

mod bakes;
mod geometry;
mod merged;
mod prop_records;
mod prop_tree;

pub use bakes::{Bakes, ShapeBake, TracedShape};
pub use geometry::{Draw, Geometry, Instance, matrix_rows, shape_vertices};
pub use prop_records::{OPAQUE, PropRecord, detail_record, prop_records};
pub use prop_tree::{PropTree, Sides, oct_encode};

use crate::device::{Cache, Gpu, Id};
use anyhow::Result;
use gemcube_model::{
    GroundShadow, Scene,
    options::{Ground, Stance},
};
use geometry::MeshBuffers;
use glam::{DMat4, UVec2};
use image::{RgbaImage, imageops};
use std::sync::Arc;
use wgpu::{TextureFormat, TextureView};

const MAX_TEXTURE_SIDE: u32 = 2048;
/// Each move of a prop builds a new BVH from meshes that stay alive, so sweeping alone would not bound the cache.
const CACHE_CAPACITY: usize = 4;
/// At most nine 16-byte rows a triangle, and two more to leave space for the stones' rows.
const BVH_BYTES_PER_TRIANGLE: u64 = 176;
/// The most triangles in the props' BVH. Links are stored as f32, which is exact only up to 2²⁴.
const MAX_BVH_TRIANGLES: u64 = 1_500_000;

/// How a ring rests, and the bits of the up vector.
type GroundKey = (Stance, Option<[u64; 3]>);

pub struct SceneCache {
    gpu: Gpu,
    meshes: Cache<(), MeshBuffers>,
    geometry: Cache<(), Arc<Geometry>>,
    /// Keyed by the bits of each prop's transform.
    prop_trees: Cache<Vec<[u64; 12]>, Arc<PropTree>>,
    grounds: Cache<GroundKey, (DMat4, TextureView)>,
    /// Keyed by whether the texture is sRGB.
    colours: Cache<bool, TextureView>,
}

impl SceneCache {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            gpu: gpu.clone(),
            meshes: Cache::default(),
            geometry: Cache::default(),
            prop_trees: Cache::with_capacity(CACHE_CAPACITY),
            grounds: Cache::with_capacity(CACHE_CAPACITY),
            colours: Cache::default(),
        }
    }

    pub fn sweep(&self) {
        self.meshes.sweep();
        self.geometry.sweep();
        self.prop_trees.sweep();
        self.grounds.sweep();
        self.colours.sweep();
    }

    pub fn forget(&self) {
        self.meshes.clear();
        self.geometry.clear();
        self.grounds.clear();
        self.colours.clear();
    }

    pub fn geometry(&self, scene: &Arc<Scene>) -> Result<Arc<Geometry>> {
        let gpu = &self.gpu;
        self.geometry.get_or_try((vec![Id::of(scene)], ()), || {
            let shapes = (scene.shapes.iter())
                .map(|shape| self.meshes.get_or_try((vec![Id::of(shape)], ()), || geometry::shape_buffers(gpu, shape)));
            let meshes = (scene.meshes.iter())
                .map(|mesh| self.meshes.get_or_try((vec![Id::of(mesh)], ()), || geometry::mesh_buffers(gpu, mesh)));
            let (shapes, meshes) = (shapes.collect::<Result<Vec<_>>>()?, meshes.collect::<Result<Vec<_>>>()?);
            Geometry::new(gpu, scene, &shapes, &meshes).map(Arc::new)
        })
    }

    pub fn prop_tree(&self, scene: &Scene) -> Arc<PropTree> {
        let limit =
            (self.gpu.device.limits().max_storage_buffer_binding_size / BVH_BYTES_PER_TRIANGLE).min(MAX_BVH_TRIANGLES);
        self.prop_trees.get_or(placements(scene), || Arc::new(PropTree::of(scene, limit as usize)))
    }

    /// The transform from the shaders' world to the ground shadow's uv and height, and the shadow's texture. With no
    /// ground, a dummy texture fills the binding.
    pub fn ground(&self, scene: &Arc<Scene>, geometry: &Geometry, ground: Option<Ground>) -> (DMat4, TextureView) {
        let Some(ground) = ground else { return (DMat4::ZERO, self.colours(None)) };
        let up = ground.up.map(|up| up.to_array().map(f64::to_bits));
        self.grounds.get_or((vec![Id::of(scene)], (ground.stance, up)), || {
            let GroundShadow { ground_from_world, darkness } = GroundShadow::of(scene, ground);
            let texture = self.gpu.texture_view(
                "ground shadow",
                darkness.dimensions().into(),
                TextureFormat::R8Unorm,
                &[&darkness],
            );
            ((ground_from_world * geometry.centred_from_world.inverse()).into(), texture)
        })
    }

    /// An sRGB texture with mip levels, or plain white if there is no image.
    pub fn colours(&self, image: Option<&Arc<RgbaImage>>) -> TextureView {
        self.texels(image, true)
    }

    pub fn texels(&self, image: Option<&Arc<RgbaImage>>, is_srgb: bool) -> TextureView {
        let format = if is_srgb { TextureFormat::Rgba8UnormSrgb } else { TextureFormat::Rgba8Unorm };
        self.colours.get_or((image.map(Id::of).into_iter().collect(), is_srgb), || {
            let levels =
                image.map_or_else(|| vec![RgbaImage::from_pixel(1, 1, [255; 4].into())], |image| mip_levels(image));
            let bytes: Vec<&[u8]> = levels.iter().map(|level| &level.as_raw()[..]).collect();
            self.gpu.texture_view("prop texture", levels[0].dimensions().into(), format, &bytes)
        })
    }
}

fn placements(scene: &Scene) -> (Vec<Id>, Vec<[u64; 12]>) {
    (scene.props.iter())
        .map(|prop| (Id::of(&scene.meshes[prop.mesh]), prop.world_from_mesh.to_cols_array().map(f64::to_bits)))
        .unzip()
}

fn mip_levels(image: &RgbaImage) -> Vec<RgbaImage> {
    let shrunk = |image: &RgbaImage, size: UVec2| {
        if size == image.dimensions().into() { image.clone() } else { imageops::thumbnail(image, size.x, size.y) }
    };
    let first = shrunk(image, UVec2::from(image.dimensions()).min(UVec2::splat(MAX_TEXTURE_SIDE)));
    let halved = |level: &RgbaImage| {
        let size = UVec2::from(level.dimensions());
        (size != UVec2::ONE).then(|| shrunk(level, (size / 2).max(UVec2::ONE)))
    };
    std::iter::successors(Some(first), halved).collect()
}
