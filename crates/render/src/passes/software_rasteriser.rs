//! The software rasteriser's pipelines. `software_raster.wgsl` has the method.

use super::{film::Film, pipelines::GBUFFER_FORMAT, timestamps::Timestamps};
use crate::device::{
    Gpu,
    binding::{STORAGE, UNIFORM, WRITABLE_STORAGE, written},
};
use gemcube_shaders::{layout, sources};
use glam::UVec2;
use wgpu::{BindGroup, BindGroupLayout, BindingResource::TextureView, Buffer, ComputePipeline};

/// The triangles in a workgroup, the workgroups in a row of that dispatch, and the pixels in a `resolve` workgroup.
const GROUP_TRIANGLES: u32 = 64;
const GROUPS_ACROSS: u32 = 1 << 12;
const GROUP_PIXELS: UVec2 = UVec2::new(32, 4);

pub struct SoftwareRasteriser {
    gpu: Gpu,
    scene_layout: BindGroupLayout,
    film_layout: BindGroupLayout,
    draw_triangles: ComputePipeline,
    draw_bands: ComputePipeline,
    resolve: ComputePipeline,
}

/// All of a scene's triangles, in buffers that one dispatch can read.
pub struct MergedMeshes {
    pub counts: layout::Counts,
    pub batches: Buffer,
    pub words: Buffer,
}

/// [`MergedMeshes`], bound together with the instances' transforms and materials.
pub struct Triangles {
    count: u32,
    group: BindGroup,
}

impl SoftwareRasteriser {
    pub fn runs_on(gpu: &Gpu) -> bool {
        gpu.device.features().contains(Gpu::WIDE_ATOMICS)
            && gpu.device.limits().max_storage_buffers_per_shader_stage >= 6
    }

    pub fn new(gpu: &Gpu, view_layout: &BindGroupLayout) -> Self {
        let layout = |label, bindings: &[_]| gpu.bind_group_layout(label, wgpu::ShaderStages::COMPUTE, bindings);
        let scene_layout = layout("triangles", &[UNIFORM, STORAGE, STORAGE, STORAGE, STORAGE]);
        let film_layout = layout("visibility", &[written(GBUFFER_FORMAT), WRITABLE_STORAGE, WRITABLE_STORAGE]);
        let module = gpu.shader("software raster", sources::software_raster_pass());
        let layout = gpu.pipeline_layout("software raster", &[&scene_layout, view_layout, &film_layout]);
        let [draw_triangles, draw_bands, resolve] =
            ["draw_triangles", "draw_bands", "resolve"].map(|entry| gpu.compute_pipeline(&module, entry, &layout));
        Self { gpu: gpu.clone(), scene_layout, film_layout, draw_triangles, draw_bands, resolve }
    }

    pub fn triangles(&self, merged: &MergedMeshes, placements: &Buffer, materials: &Buffer) -> Triangles {
        let buffers = [
            &self.gpu.uniform("triangle counts", &merged.counts),
            &merged.batches,
            &merged.words,
            placements,
            materials,
        ];
        let group = self.gpu.bind_group("triangles", &self.scene_layout, &buffers.map(Buffer::as_entire_binding));
        Triangles { count: merged.counts.triangles, group }
    }

    pub fn record(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        triangles: &Triangles,
        film: &Film,
        timestamps: Timestamps,
    ) {
        let pixels = film.size.element_product();
        let own = film.visibility_group.get_or_init(|| {
            let [visibility, bands] = [("visibility", pixels), ("bands", pixels + 1)]
                .map(|(label, pairs)| self.gpu.empty_storage(label, 8 * u64::from(pairs)));
            let resources = [TextureView(&film.gbuffer), visibility.as_entire_binding(), bands.as_entire_binding()];
            self.gpu.bind_group("visibility", &self.film_layout, &resources)
        });
        let descriptor = wgpu::ComputePassDescriptor {
            label: Some("software raster"),
            timestamp_writes: timestamps.frame_start().compute(),
        };
        let mut pass = encoder.begin_compute_pass(&descriptor);
        for (group, index) in [&triangles.group, &film.view_group, own].into_iter().zip(0..) {
            pass.set_bind_group(index, group, &[]);
        }
        let groups = triangles.count.div_ceil(GROUP_TRIANGLES);
        let rows = groups.div_ceil(GROUPS_ACROSS);
        pass.set_pipeline(&self.draw_triangles);
        pass.dispatch_workgroups(groups.div_ceil(rows), rows, 1);
        pass.set_pipeline(&self.draw_bands);
        pass.dispatch_workgroups((pixels / 256).clamp(4, 8192), 1, 1);
        pass.set_pipeline(&self.resolve);
        pass.dispatch_workgroups(film.size.x.div_ceil(GROUP_PIXELS.x), film.size.y.div_ceil(GROUP_PIXELS.y), 1);
    }
}
