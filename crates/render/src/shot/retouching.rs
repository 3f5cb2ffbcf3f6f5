//! Masks and maps that line up with a shot's picture.

use super::integrate::{SAMPLES_WITHOUT_NOISE, Shot};
use crate::passes::Timestamps;
use anyhow::Result;
use gemcube_model::{
    Camera,
    options::{Pass, Sampling},
};
use gemcube_shaders::sources::PassKind;
use glam::Vec4;
use image::Rgba32FImage;

impl Shot {
    /// A mask, the shadow and the depth fill red, green and blue alike. Alpha is the share of the pixel that has a
    /// value, and the values are premultiplied by it.
    pub async fn pass(&self, camera: &Camera, sampling: &Sampling, pass: &Pass) -> Result<Rgba32FImage> {
        let (gpu, pipelines) = (self.gpu(), &self.context().pipelines);
        let (kind, samples) = match pass {
            Pass::Shadow => (PassKind::Shadow, 1),
            // A mean of two depths would be that of neither surface.
            Pass::Depth => (PassKind::Depth, 1),
            Pass::Normals => (PassKind::Normals, sampling.at_most(SAMPLES_WITHOUT_NOISE)),
            _ => (PassKind::Mask, sampling.at_most(SAMPLES_WITHOUT_NOISE)),
        };
        let mask = gpu.buffer("mask", wgpu::BufferUsages::STORAGE, &self.mask(pass)?)?;
        let group = gpu.bind_group("mask", &pipelines.mask_layout, &[mask.as_entire_binding()]);
        let (shading, unit) = (pipelines.retouching(kind), self.prepared.geometry.centred_from_world.x_axis.x as f32);
        let decoded = |mean: Vec4| match kind {
            PassKind::Depth => (mean / unit).with_w(mean.w),
            PassKind::Normals => 2.0 * mean - mean.w,
            _ => mean,
        };
        self.tiled((sampling.size.0, false), &mut drop, async |film, _| {
            while film.samples < samples {
                gpu.submit("pass", |encoder| {
                    self.start_sample(encoder, camera, film, Timestamps::NONE);
                    let groups = (&self.prepared.group, Some(&group));
                    shading.record(encoder, groups, (film, self.pixel_kinds), Timestamps::NONE);
                });
                film.samples += 1;
            }
            Ok(film.read_with(decoded).await?.into_flattened())
        })
        .await
    }

    /// For each instance, 1 if a mask covers it.
    fn mask(&self, pass: &Pass) -> Result<Vec<f32>> {
        let (scene, geometry) = (self.scene(), &self.prepared.geometry);
        let parts = if let Pass::Part(selector) = pass { scene.select_parts(selector)? } else { Vec::new() };
        let (metals, is_metal) = (gemcube_model::prop_metals(scene, &self.look().materials), scene.metal_test());
        let stones = geometry
            .stone_order
            .iter()
            .map(|&stone| *pass == Pass::Stones || parts.contains(&scene.stones[stone].part));
        let props =
            geometry.prop_order.iter().map(|&number| (number, &scene.props[number])).map(|(number, prop)| match pass {
                Pass::Metal => is_metal(prop) || metals[number].is_some(),
                Pass::Stones => prop.surface.is_gem(),
                _ => parts.contains(&prop.part),
            });
        Ok(stones.chain(props).map(f32::from).collect())
    }
}
