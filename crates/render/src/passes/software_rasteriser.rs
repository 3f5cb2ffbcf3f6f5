//! The software rasteriser's pipelines. `software_raster.wgsl` has the method.

use super::{film::Film, pipelines::GBUFFER_FORMAT, timestamps::Timestamps};
use crate::device::{
    Gpu,
    binding::{STORAGE, UNIFORM, WRITABLE_STORAGE, written},
};
use gemcube_shaders::{layout, sources};
use glam::UVec2;
use std::sync::OnceLock;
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
    resolve_varied: OnceLock<ComputePipeline>,
    module: wgpu::ShaderModule,
    layout: wgpu::PipelineLayout,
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
    /// The bind groups of the textures and of the triangles: for each run of varied props, and for all the rest.
    varied: Vec<[BindGroup; 2]>,
    plain: [BindGroup; 2],
}

impl SoftwareRasteriser {
    pub fn runs_on(gpu: &Gpu) -> bool {
        gpu.device.features().contains(Gpu::WIDE_ATOMICS)
            && gpu.device.limits().max_storage_buffers_per_shader_stage >= 6
    }

    pub fn new(gpu: &Gpu, [colour_layout, view_layout]: [&BindGroupLayout; 2]) -> Self {
        let layout = |label, bindings: &[_]| gpu.bind_group_layout(label, wgpu::ShaderStages::COMPUTE, bindings);
        let scene_layout = layout("triangles", &[UNIFORM, STORAGE, STORAGE, STORAGE, STORAGE, UNIFORM]);
        let film_layout = layout("visibility", &[written(GBUFFER_FORMAT), WRITABLE_STORAGE, WRITABLE_STORAGE]);
        let module = gpu.shader("software raster", sources::software_raster_pass());
        let layout = gpu.pipeline_layout("software raster", &[colour_layout, view_layout, &film_layout, &scene_layout]);
        let [draw_triangles, draw_bands, resolve] =
            ["draw_triangles", "draw_bands", "resolve"].map(|entry| gpu.compute_pipeline(&module, entry, &layout));
        let (gpu, resolve_varied) = (gpu.clone(), OnceLock::new());
        Self { gpu, scene_layout, film_layout, draw_triangles, draw_bands, resolve, resolve_varied, module, layout }
    }

    /// `plain` and each of `varied` come with a bind group of their textures.
    pub fn triangles(
        &self,
        (merged, placements, materials): (&MergedMeshes, &Buffer, &Buffer),
        plain: BindGroup,
        varied: Vec<(layout::VariedRun, BindGroup)>,
    ) -> Triangles {
        if !varied.is_empty() {
            self.resolve_varied.get_or_init(|| self.gpu.compute_pipeline(&self.module, "resolve_varied", &self.layout));
        }
        let counts = self.gpu.uniform("triangle counts", &merged.counts);
        let groups = |(run, textures): (layout::VariedRun, BindGroup)| {
            let run = self.gpu.uniform("varied run", &run);
            let buffers = [&counts, &merged.batches, &merged.words, placements, materials, &run];
            [textures, self.gpu.bind_group("triangles", &self.scene_layout, &buffers.map(Buffer::as_entire_binding))]
        };
        let (plain, varied) = (groups((Default::default(), plain)), varied.into_iter().map(groups).collect());
        Triangles { count: merged.counts.triangles, varied, plain }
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
        let bind = |pass: &mut wgpu::ComputePass, [textures, scene]: &[BindGroup; 2]| {
            for (group, index) in [textures, &film.view_group, own, scene].into_iter().zip(0..) {
                pass.set_bind_group(index, group, &[]);
            }
        };
        bind(&mut pass, &triangles.plain);
        let groups = triangles.count.div_ceil(GROUP_TRIANGLES);
        let rows = groups.div_ceil(GROUPS_ACROSS);
        pass.set_pipeline(&self.draw_triangles);
        pass.dispatch_workgroups(groups.div_ceil(rows), rows, 1);
        pass.set_pipeline(&self.draw_bands);
        pass.dispatch_workgroups((pixels / 256).clamp(4, 8192), 1, 1);
        let varied = triangles.varied.iter().zip(self.resolve_varied.get().into_iter().cycle());
        for (groups, pipeline) in varied.chain([(&triangles.plain, &self.resolve)]) {
            bind(&mut pass, groups);
            pass.set_pipeline(pipeline);
            pass.dispatch_workgroups(film.size.x.div_ceil(GROUP_PIXELS.x), film.size.y.div_ceil(GROUP_PIXELS.y), 1);
        }
    }
}
