//! A scene on the GPU.

use super::{
    Renderer, ShapeBake,
    geometry::Geometry,
    gpu::view_as,
    locked,
    tables::{Contents, Tables},
};
use crate::{
    scene::{GroundShadow, Scene},
    settings::Settings,
};
use anyhow::Result;
use gemcube_bake::Bvh;
use glam::{DMat4, DVec3, UVec2};
use image::{RgbaImage, imageops};
use std::{
    collections::HashMap,
    sync::{Arc, Mutex, OnceLock},
};

const WIDEST_TEXTURE: u32 = 2048;
/// Their BVH takes some 80 bytes a triangle, and this many fit WebGPU's default limit for a buffer.
pub(super) const MOST_OCCLUDERS: usize = 1_000_000;

pub struct Stage {
    pub scene: Arc<Scene>,
    pub renderer: Renderer,
    pub(super) geometry: Arc<Geometry>,
    bakes: Vec<Option<ShapeBake>>,
    tables: Mutex<HashMap<Contents, Arc<Tables>>>,
    occluders: OnceLock<Option<Bvh>>,
    ground: OnceLock<(DMat4, wgpu::TextureView)>,
    /// By the address of the scene's image; 0 is plain white.
    colour_textures: Mutex<HashMap<usize, wgpu::BindGroup>>,
}

impl Stage {
    /// With no bakes yet, so that a first frame need not wait for them.
    pub fn new(renderer: &Renderer, scene: Arc<Scene>) -> Result<Self> {
        Ok(Self {
            renderer: renderer.clone(),
            geometry: Arc::new(Geometry::new(&renderer.gpu, &scene)?),
            bakes: vec![None; scene.shapes.len()],
            tables: Mutex::default(),
            occluders: OnceLock::new(),
            ground: OnceLock::new(),
            colour_textures: Mutex::default(),
            scene,
        })
    }

    /// With every shape baked.
    pub fn baked(renderer: &Renderer, scene: Arc<Scene>) -> Result<Self> {
        let (bakes, stage) = rayon::join(|| super::bake_shapes(&scene), || Self::new(renderer, scene.clone()));
        Ok(Self { bakes, ..stage? })
    }

    /// One for each shape. Shots made from now on use them.
    pub fn set_bakes(&mut self, bakes: Vec<Option<ShapeBake>>) {
        assert_eq!(bakes.len(), self.scene.shapes.len());
        self.bakes = bakes;
        self.tables = Mutex::default();
    }

    pub fn bakes(&self) -> &[Option<ShapeBake>] {
        &self.bakes
    }

    /// For each instance that [`super::Film::read_instances`] can give: its part and, if it is one, its stone.
    pub fn instances(&self) -> impl Iterator<Item = (usize, Option<usize>)> {
        let stones = self.geometry.stone_order.iter().map(|&stone| (self.scene.stones[stone].part, Some(stone)));
        stones.chain(self.geometry.prop_order.iter().map(|&prop| (self.scene.props[prop].part, None)))
    }

    pub(super) fn tables(&self, settings: &Settings) -> Result<Arc<Tables>> {
        let contents = Contents {
            tracer: settings.tracing.tracer,
            clarity: settings.grades.clarity,
            occlusion: settings.light.occlusion,
        };
        if let Some(tables) = locked(&self.tables).get(&contents) {
            return Ok(tables.clone());
        }
        let tables = Arc::new(Tables::new(self, contents)?);
        let mut kept = locked(&self.tables);
        // Switching tracers stays instant, and trying every grade does not pile up tables.
        kept.retain(|other, _| Contents { tracer: contents.tracer, ..*other } == contents);
        kept.insert(contents, tables.clone());
        Ok(tables)
    }

    /// All props' triangles in the shaders' world, unless there are too many.
    pub(super) fn occluders(&self) -> Option<&Bvh> {
        let face = |corners: [DVec3; 3]| {
            let [a, b, c] = corners.map(|corner| self.geometry.centred_from_world.transform_point3(corner));
            let normal = (b - a).cross(c - a).normalize_or(DVec3::Y);
            ([a, b, c].map(|corner| corner.as_vec3()), normal.extend(normal.dot(a)).as_vec4())
        };
        let count = self.scene.prop_triangles().take(MOST_OCCLUDERS + 1).count();
        let build = || Bvh::new(&self.scene.prop_triangles().map(face).collect::<Vec<_>>());
        self.occluders.get_or_init(|| (1..=MOST_OCCLUDERS).contains(&count).then(build)).as_ref()
    }

    /// From the shaders' world to the ground shadow, and its texture.
    pub(super) fn ground(&self) -> &(DMat4, wgpu::TextureView) {
        self.ground.get_or_init(|| {
            let GroundShadow { ground_from_world, darkness } = GroundShadow::of(&self.scene);
            let texture =
                self.renderer.gpu.texture(darkness.dimensions().into(), 1, wgpu::TextureFormat::R8Unorm, &[&darkness]);
            (
                (ground_from_world * self.geometry.centred_from_world.inverse()).into(),
                view_as(&texture, wgpu::TextureViewDimension::D2),
            )
        })
    }

    pub(super) fn colour_texture(&self, image: Option<&Arc<RgbaImage>>) -> wgpu::BindGroup {
        let upload = || {
            let gpu = &self.renderer.gpu;
            let levels =
                image.map_or_else(|| vec![RgbaImage::from_pixel(1, 1, [255; 4].into())], |image| mip_levels(image));
            let bytes: Vec<&[u8]> = levels.iter().map(|level| &level.as_raw()[..]).collect();
            let texture = gpu.texture(levels[0].dimensions().into(), 1, wgpu::TextureFormat::Rgba8UnormSrgb, &bytes);
            let (view, sampler) =
                (view_as(&texture, wgpu::TextureViewDimension::D2), gpu.linear_sampler(wgpu::AddressMode::Repeat));
            let resources = [wgpu::BindingResource::TextureView(&view), wgpu::BindingResource::Sampler(&sampler)];
            gpu.bind_group(&self.renderer.pipelines.colour_layout, &resources)
        };
        locked(&self.colour_textures)
            .entry(image.map_or(0, |image| Arc::as_ptr(image).addr()))
            .or_insert_with(upload)
            .clone()
    }
}

fn mip_levels(image: &RgbaImage) -> Vec<RgbaImage> {
    let shrunk = |image: &RgbaImage, size: UVec2| imageops::thumbnail(image, size.x, size.y);
    let first = shrunk(image, UVec2::from(image.dimensions()).min(UVec2::splat(WIDEST_TEXTURE)));
    let halved = |level: &RgbaImage| {
        let size = UVec2::from(level.dimensions());
        (size != UVec2::ONE).then(|| shrunk(level, (size / 2).max(UVec2::ONE)))
    };
    std::iter::successors(Some(first), halved).collect()
}
