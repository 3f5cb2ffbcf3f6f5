//! Draws a shot's stones into someone else's render pass, with no film between.

use super::{
    Shot,
    gpu::binding::UNIFORM,
    layout::{self, unpadded},
    pipelines::{Drawn, STONE_BUFFERS},
    shader,
};
use glam::{DMat3, DMat4, DVec4};
use wgpu::{CompareFunction, TextureFormat};

/// The attachments of the render pass that stones are drawn into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target {
    colour: TextureFormat,
    depth: Option<(TextureFormat, CompareFunction)>,
    samples: u32,
}

impl Target {
    /// One colour attachment, with no depth and no multisampling.
    ///
    /// A float format gets linear light times the exposure, for your own tone mapping. Any other
    /// format gets the settings' tone map as well, in sRGB.
    pub fn new(colour: TextureFormat) -> Self {
        Self { colour, depth: None, samples: 1 }
    }

    /// With a depth attachment, which the stones test and write. `Greater` and `GreaterEqual` mean reversed depth.
    #[must_use]
    pub fn with_depth(self, format: TextureFormat, compare: CompareFunction) -> Self {
        Self { depth: Some((format, compare)), ..self }
    }

    /// With this many samples a pixel in each attachment.
    #[must_use]
    pub fn with_sample_count(self, samples: u32) -> Self {
        Self { samples, ..self }
    }

    fn is_float(self) -> bool {
        matches!(self.colour, TextureFormat::Rgba16Float | TextureFormat::Rgba32Float | TextureFormat::Rg11b10Ufloat)
    }

    fn has_reversed_depth(self) -> bool {
        matches!(self.depth, Some((_, CompareFunction::Greater | CompareFunction::GreaterEqual)))
    }
}

pub struct Forward {
    pub shot: Shot,
    target: Target,
    view_layout: wgpu::BindGroupLayout,
    /// For stones that reach the screen as they are, and for those that reach it mirrored.
    pipelines: [wgpu::RenderPipeline; 2],
}

impl Forward {
    pub fn new(shot: Shot, target: Target) -> Self {
        let gpu = &shot.renderer.gpu;
        let picture = &shot.settings.picture;
        let constants = format!(
            "const EXPOSURE = {:e}f;\nconst TONE_MAP = {}u;\nconst TONE_MAPS = {};\nconst ENCODES_SRGB = {};\n",
            picture.exposure.exp2(),
            picture.tone_map as u32,
            !target.is_float(),
            !target.is_float() && !target.colour.is_srgb(),
        );
        let light_loop = shot.variant.hosted_light_loop(gpu.tables_in_textures);
        let pass = include_str!("../../shaders/passes/forward.wgsl");
        let module = gpu.shader([&constants, &light_loop, &shader::tone_map_constants(), shader::TONE, pass].concat());
        let view_layout = gpu.bind_group_layout(wgpu::ShaderStages::VERTEX_FRAGMENT, &[UNIFORM, UNIFORM]);
        let layout = gpu.pipeline_layout(&[&shot.renderer.pipelines.shot_layout, &view_layout]);
        let pipelines = [wgpu::Face::Back, wgpu::Face::Front].map(|culled| {
            gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some("gemcube stones"),
                layout: Some(&layout),
                vertex: wgpu::VertexState {
                    module: &module,
                    entry_point: None,
                    compilation_options: Default::default(),
                    buffers: &STONE_BUFFERS,
                },
                primitive: wgpu::PrimitiveState { cull_mode: Some(culled), ..Default::default() },
                depth_stencil: target.depth.map(|(format, compare)| wgpu::DepthStencilState {
                    format,
                    depth_write_enabled: Some(true),
                    depth_compare: Some(compare),
                    stencil: Default::default(),
                    bias: Default::default(),
                }),
                multisample: wgpu::MultisampleState { count: target.samples, ..Default::default() },
                fragment: Some(wgpu::FragmentState {
                    module: &module,
                    entry_point: None,
                    compilation_options: Default::default(),
                    targets: &[Some(target.colour.into())],
                }),
                multiview_mask: None,
                cache: None,
            })
        });
        Self { shot, target, view_layout, pipelines }
    }

    /// Each call has its own small buffers, so one submission can hold any number of views.
    pub fn draw(&self, pass: &mut wgpu::RenderPass, clip_from_world: DMat4, world_from_scene: DMat4) {
        let (gpu, geometry) = (&self.shot.renderer.gpu, &self.shot.geometry);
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
        let seen = layout::View { clip_from_world: clip_from_centred, ..Default::default() };
        let mut view = self.shot.lit(world_from_camera(rows), seen);
        let turn = DMat3::from_mat4(world_from_scene) / world_from_scene.x_axis.length();
        view.environment_from_world = layout::mat3x3(unpadded(view.environment_from_world) * turn);
        view.world_from_camera = layout::mat3x3(turn.transpose() * unpadded(view.world_from_camera));

        let buffers = [gpu.uniform(&view), gpu.uniform(&eye.as_vec4())];
        let view_group = gpu.bind_group(&self.view_layout, &buffers.each_ref().map(wgpu::Buffer::as_entire_binding));
        pass.set_bind_group(0, &self.shot.group, &[]);
        pass.set_bind_group(1, &view_group, &[]);
        pass.set_vertex_buffer(0, geometry.instances.slice(..));
        for draw in &geometry.draws {
            let Drawn::Stones { mirrored } = draw.drawn else { continue };
            pass.set_pipeline(&self.pipelines[usize::from(mirrored != is_view_mirrored)]);
            pass.set_vertex_buffer(1, draw.mesh.vertices[0].slice(..));
            pass.set_index_buffer(draw.mesh.indices.slice(..), wgpu::IndexFormat::Uint32);
            pass.draw_indexed(0..draw.mesh.index_count, 0, draw.instances.clone());
        }
    }
}

/// The camera's right, up and backward directions, from the rows of its matrix.
fn world_from_camera(rows: DMat4) -> DMat3 {
    let back = -rows.w_axis.truncate().try_normalize().unwrap_or_else(|| rows.z_axis.truncate().normalize_or_zero());
    let [right, up] = [rows.x_axis, rows.y_axis].map(|row| row.truncate().reject_from(back).normalize_or_zero());
    DMat3::from_cols(right, up, back)
}
