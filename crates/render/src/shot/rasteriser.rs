//! Fills the G-buffer: with the hardware rasteriser, or with the software one where that is faster and supports the
//! shot.

use super::{
    draw_states::{DrawState, draw_states, textures, varied_runs},
    prepared::PreparedScene,
};
use crate::{
    device::{Route, attachment},
    passes::{DrawKind, Film, SoftwareRasteriser, Timestamps, Triangles},
    scene::{PropRecord, prop_records},
};
use anyhow::Result;
use gemcube_shaders::{Switch, layout};
use std::sync::{Arc, OnceLock};
use wgpu::BufferUsages;

/// If the scene's centre is at least this deep, in the scene's radii, nothing needs near-plane clipping.
const MIN_UNCLIPPED_DEPTH: f32 = 1.05;

pub struct Rasteriser {
    materials: Vec<PropRecord>,
    material_buffer: wgpu::Buffer,
    draw_states: OnceLock<Vec<DrawState>>,
    in_compute: Option<(Arc<SoftwareRasteriser>, Triangles)>,
}

impl Rasteriser {
    pub fn new(prepared: &PreparedScene) -> Result<Self> {
        let PreparedScene { context, scene, geometry, records, surfaces, .. } = prepared;
        let (gpu, materials) = (&context.gpu, prop_records((scene, geometry, surfaces), false));
        let material_buffer = gpu.buffer("materials", BufferUsages::VERTEX | BufferUsages::STORAGE, &materials)?;
        let suits_compute =
            prepared.route == Route::Compute && context.rasterises_in_compute && !records.variant.has(Switch::Mirror);
        let in_compute = suits_compute.then(|| geometry.merged(gpu)).flatten().and_then(|merged| {
            let (varied, software_rasteriser) =
                (varied_runs(prepared, &materials)?, context.pipelines.software_rasteriser());
            let buffers = (merged, &geometry.instances, &material_buffer);
            let triangles = software_rasteriser.triangles(buffers, textures(context, None), varied);
            Some((software_rasteriser, triangles))
        });
        let rasteriser = Self { materials, material_buffer, draw_states: OnceLock::new(), in_compute };
        if context.compiles_ahead || rasteriser.in_compute.is_none() {
            rasteriser.draw_states(prepared);
        }
        if context.compiles_ahead && !records.stones.is_empty() {
            // A stone may be mirrored later.
            _ = [false, true].map(|mirrored| context.pipelines.raster(DrawKind::Stones { mirrored }, false));
        }
        Ok(rasteriser)
    }

    fn draw_states(&self, prepared: &PreparedScene) -> &[DrawState] {
        self.draw_states.get_or_init(|| draw_states(prepared, &self.materials))
    }

    /// `view` must match the film's view uniform.
    pub fn record(
        &self,
        prepared: &PreparedScene,
        encoder: &mut wgpu::CommandEncoder,
        (film, view): (&Film, &layout::View),
        timestamps: Timestamps,
    ) {
        match self.in_compute.as_ref().filter(|_| view.depth_plane.w > MIN_UNCLIPPED_DEPTH) {
            Some((software_rasteriser, triangles)) => software_rasteriser.record(encoder, triangles, film, timestamps),
            None => self.record_draws(prepared, encoder, film, timestamps),
        }
    }

    fn record_draws(
        &self,
        prepared: &PreparedScene,
        encoder: &mut wgpu::CommandEncoder,
        film: &Film,
        timestamps: Timestamps,
    ) {
        let depth_ops = Some(wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), store: wgpu::StoreOp::Store });
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("raster"),
            color_attachments: &[attachment(&film.gbuffer, wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT))],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: film.depth(),
                depth_ops,
                stencil_ops: None,
            }),
            timestamp_writes: timestamps.frame_start().render(),
            ..Default::default()
        });
        pass.set_bind_group(1, &film.view_group, &[]);
        pass.set_vertex_buffer(0, prepared.geometry.instances.slice(..));
        for (number, pipeline, colour) in self.draw_states(prepared) {
            let draw = &prepared.geometry.draws[*number];
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, colour, &[]);
            let materials = matches!(draw.kind, DrawKind::Props { .. }).then_some(&self.material_buffer);
            for (buffer, slot) in draw.mesh.vertices.iter().chain(materials).zip(1..) {
                pass.set_vertex_buffer(slot, buffer.slice(..));
            }
            pass.set_index_buffer(draw.mesh.indices.slice(..), wgpu::IndexFormat::Uint32);
            pass.draw_indexed(0..draw.mesh.index_count, 0, draw.instances.clone());
        }
    }
}
