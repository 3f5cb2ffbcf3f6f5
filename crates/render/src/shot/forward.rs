//! Forward-renders a shot's stones into the application's own render pass, with no film or G-buffer.

use super::{lighting::EnvironmentLoader, prepared::PreparedScene};
use crate::{
    context::Context,
    passes::{DrawKind, Target},
};
use anyhow::Result;
use gemcube_model::{
    Scene,
    options::{Developing, Look},
};
use gemcube_shaders::layout::{self, unpadded};
use glam::{DMat3, DMat4, DVec4};
use std::sync::Arc;

pub struct Forward {
    prepared: PreparedScene,
    target: Target,
    developing: Developing,
    /// With opposite culling: for stones of normal winding on screen, and for mirrored ones.
    pipelines: [wgpu::RenderPipeline; 2],
}

impl Forward {
    pub fn new(
        context: &Context,
        scene: &Arc<Scene>,
        (look, developing): (&Look, &Developing),
        environments: EnvironmentLoader,
        target: Target,
    ) -> Result<Self> {
        // The application draws the metal, so no occlusion BVH is needed.
        let mut look = look.clone();
        look.light.occlusion = false;
        let prepared = PreparedScene::new(context, (scene, &look), environments, None)?;
        prepared.require_light_loop("drawn in a pass")?;
        let pipelines = context.pipelines.forward(prepared.variants(), target);
        Ok(Self { prepared, target, developing: developing.for_mode(look.tracing.mode), pipelines })
    }

    pub fn notes(&self) -> &[String] {
        &self.prepared.notes
    }

    /// Each call has its own small buffers, so one submission can hold any number of views.
    pub fn draw(&self, pass: &mut wgpu::RenderPass, clip_from_world: DMat4, world_from_scene: DMat4) {
        let (Context { gpu, pipelines, .. }, geometry) = (&self.prepared.context, &self.prepared.geometry);
        let world_from_centred = world_from_scene * DMat4::from(geometry.centred_from_world.inverse());
        let mut rows = clip_from_world.transpose();
        if self.target.has_reversed_depth() {
            rows.z_axis = rows.w_axis - rows.z_axis;
        }
        let usual_clip_from_centred = rows.transpose() * world_from_centred;
        let eye = (usual_clip_from_centred.inverse() * DVec4::NEG_Z).normalize_or_zero();
        // Clip space is left-handed, so a plain right-handed camera has a negative determinant.
        let is_view_mirrored = usual_clip_from_centred.determinant() > 0.0;

        let clip_from_centred = (clip_from_world * world_from_centred).as_mat4();
        let unlit = layout::View { clip_from_world: clip_from_centred, ..Default::default() };
        let mut view = self.prepared.lit(world_from_camera(rows), unlit);
        let rotation = DMat3::from_mat4(world_from_scene) / world_from_scene.x_axis.length();
        view.environment_from_world = layout::mat3x3(unpadded(view.environment_from_world) * rotation);
        view.world_from_camera = layout::mat3x3(rotation.transpose() * unpadded(view.world_from_camera));

        let (exposure, tone_map) = (self.developing.exposure.exp2(), self.developing.tone_map as u32);
        let own = layout::ForwardUniforms { eye: eye.as_vec4(), exposure, tone_map, ..Default::default() };
        let buffers = [gpu.uniform("gemcube view", &view), gpu.uniform("gemcube exposure", &own)];
        let view_group = gpu.bind_group(
            "gemcube view",
            &pipelines.forward_view_layout,
            &buffers.each_ref().map(wgpu::Buffer::as_entire_binding),
        );
        pass.set_bind_group(0, &self.prepared.group, &[]);
        pass.set_bind_group(1, &view_group, &[]);
        pass.set_vertex_buffer(0, geometry.instances.slice(..));
        for draw in &geometry.draws {
            let DrawKind::Stones { mirrored } = draw.kind else { continue };
            pass.set_pipeline(&self.pipelines[usize::from(mirrored != is_view_mirrored)]);
            pass.set_vertex_buffer(1, draw.mesh.vertices[0].slice(..));
            pass.set_index_buffer(draw.mesh.indices.slice(..), wgpu::IndexFormat::Uint32);
            pass.draw_indexed(0..draw.mesh.index_count, 0, draw.instances.clone());
        }
    }
}

/// The camera's right, up and backward directions, from the rows of its view-projection matrix.
fn world_from_camera(rows: DMat4) -> DMat3 {
    let back = -rows.w_axis.truncate().try_normalize().unwrap_or_else(|| rows.z_axis.truncate().normalize_or_zero());
    let [right, up] = [rows.x_axis, rows.y_axis].map(|row| row.truncate().reject_from(back).normalize_or_zero());
    DMat3::from_cols(right, up, back)
}
