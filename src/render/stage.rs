//! A scene on the GPU.

use super::{Renderer, ShapeBake, geometry::Geometry, gpu::view_as, locked, tables::Tables};
use crate::{scene::Scene, settings::Tracer};
use anyhow::Result;
use glam::UVec2;
use image::{RgbaImage, imageops};
use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
};

const WIDEST_TEXTURE: u32 = 2048;

pub struct Stage {
    pub scene: Arc<Scene>,
    pub renderer: Renderer,
    pub(super) geometry: Arc<Geometry>,
    bakes: Vec<Option<ShapeBake>>,
    tables: Mutex<HashMap<Tracer, Arc<Tables>>>,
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

    pub(super) fn tables(&self, tracer: Tracer) -> Result<Arc<Tables>> {
        if let Some(tables) = locked(&self.tables).get(&tracer) {
            return Ok(tables.clone());
        }
        let tables = Arc::new(Tables::new(&self.renderer, &self.scene, &self.bakes, tracer)?);
        locked(&self.tables).insert(tracer, tables.clone());
        Ok(tables)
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
