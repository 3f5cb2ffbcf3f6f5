//! The showpiece's integrator: a stylised shader in place of the light loop.

use super::prepared::PreparedScene;
use crate::{device::Gpu, passes::Shading};
use gemcube_model::{Camera, showpiece::colour_weights};
use gemcube_shaders::{layout, sources};

pub struct Showpiece {
    pub shading: Shading,
    pub group: wgpu::BindGroup,
    uniform: wgpu::Buffer,
}

impl Showpiece {
    pub fn new(PreparedScene { context, route, .. }: &PreparedScene) -> Self {
        let (gpu, pipelines) = (&context.gpu, &context.pipelines);
        let uniform = gpu.uniform("showpiece", &layout::ShowpieceUniforms::default());
        Self {
            shading: pipelines.standalone(sources::showpiece_pass, "showpiece", *route),
            group: gpu.bind_group("showpiece", &pipelines.uniform_layout, &[uniform.as_entire_binding()]),
            uniform,
        }
    }

    /// Updates the uniforms for a camera, since the stone's colours depend on the viewpoint.
    pub fn aim(&self, gpu: &Gpu, camera: &Camera) {
        let weights = colour_weights(camera.world_from_camera().z_axis).as_vec3();
        let record = layout::ShowpieceUniforms { eye: camera.eye.as_vec3(), weights, ..Default::default() };
        gpu.queue.write_buffer(&self.uniform, 0, bytemuck::bytes_of(&record));
    }
}
