//! The pipelines that draw a film. Each is compiled on first use.

use super::{
    Gpu,
    gpu::binding::{NEAREST_SAMPLER, SAMPLER, STORAGE, UINT_TEXTURE, UNIFORM, WRITABLE_STORAGE, texture, unfiltered},
    locked,
    shader::{self, Variant},
};
use std::{
    collections::HashMap,
    sync::{Mutex, OnceLock},
};
use wgpu::{ShaderStages, TextureViewDimension as Dimension, VertexStepMode, vertex_attr_array};

pub const SURFACE_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba32Uint;
pub const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

/// What a draw in the surfaces pass holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Drawn {
    Stones { mirrored: bool },
    Props,
}

#[derive(Clone)]
pub enum Shading {
    Compute(wgpu::ComputePipeline),
    Fragment(wgpu::RenderPipeline),
}

pub struct Pipelines {
    gpu: Gpu,
    pub colour_layout: wgpu::BindGroupLayout,
    pub shot_layout: wgpu::BindGroupLayout,
    pub view_layout: wgpu::BindGroupLayout,
    pub film_layout: wgpu::BindGroupLayout,
    surfaces: Mutex<HashMap<Drawn, wgpu::RenderPipeline>>,
    shading: Mutex<HashMap<(Variant, bool), Shading>>,
    baker: OnceLock<gemcube_bake::Baker>,
}

impl Pipelines {
    pub fn new(gpu: &Gpu) -> Self {
        let shading = ShaderStages::FRAGMENT | ShaderStages::COMPUTE;
        let cube = texture(Dimension::Cube);
        let [rows, cells] = if gpu.tables_in_textures {
            [unfiltered(Dimension::D2), UINT_TEXTURE]
        } else {
            [STORAGE, unfiltered(Dimension::CubeArray)]
        };
        Self {
            gpu: gpu.clone(),
            colour_layout: gpu.bind_group_layout(ShaderStages::FRAGMENT, &[texture(Dimension::D2), SAMPLER]),
            shot_layout: gpu.bind_group_layout(
                shading,
                &[
                    STORAGE,
                    rows,
                    cells,
                    unfiltered(Dimension::CubeArray),
                    NEAREST_SAMPLER,
                    cube,
                    SAMPLER,
                    cube,
                    texture(Dimension::D2),
                    UNIFORM,
                ],
            ),
            view_layout: gpu.bind_group_layout(shading | ShaderStages::VERTEX, &[UNIFORM]),
            film_layout: gpu.bind_group_layout(shading, &[UINT_TEXTURE, WRITABLE_STORAGE]),
            surfaces: Mutex::default(),
            shading: Mutex::default(),
            baker: OnceLock::new(),
        }
    }

    pub fn baker(&self) -> &gemcube_bake::Baker {
        self.baker.get_or_init(|| gemcube_bake::Baker::new(&self.gpu.device, &self.gpu.queue))
    }

    pub fn surfaces(&self, drawn: Drawn) -> wgpu::RenderPipeline {
        locked(&self.surfaces).entry(drawn).or_insert_with(|| self.compile_surfaces(drawn)).clone()
    }

    fn compile_surfaces(&self, drawn: Drawn) -> wgpu::RenderPipeline {
        let module = self.gpu.shader(shader::surfaces_pass());
        let (kind, buffers, cull_mode) = match drawn {
            Drawn::Stones { mirrored } => {
                ("stone", &STONE_BUFFERS[..], Some(if mirrored { wgpu::Face::Front } else { wgpu::Face::Back }))
            }
            Drawn::Props => ("prop", &PROP_BUFFERS[..], None),
        };
        let layout = self.gpu.pipeline_layout(&[&self.colour_layout, &self.view_layout]);
        let stages = Stages {
            module: &module,
            vertex: &format!("{kind}_vertex"),
            fragment: &format!("{kind}_fragment"),
            buffers,
        };
        let primitive = wgpu::PrimitiveState { cull_mode, ..Default::default() };
        stages.pipeline(
            &self.gpu,
            &layout,
            primitive,
            Some(depth_state(wgpu::CompareFunction::Greater)),
            &[Some(SURFACE_FORMAT.into())],
        )
    }

    pub fn shading(&self, variant: Variant, in_compute: bool) -> Shading {
        let compile = || {
            let module = self.gpu.shader(variant.shade_pass(self.gpu.tables_in_textures));
            let layout = self.gpu.pipeline_layout(&[&self.shot_layout, &self.view_layout, &self.film_layout]);
            if in_compute {
                return Shading::Compute(self.gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                    label: Some("shade"),
                    layout: Some(&layout),
                    module: &module,
                    entry_point: Some("compute"),
                    compilation_options: Default::default(),
                    cache: None,
                }));
            }
            // It writes to the film's buffer, and the depth texture only gives the pass its size.
            let depth = wgpu::DepthStencilState {
                depth_write_enabled: Some(false),
                ..depth_state(wgpu::CompareFunction::Always)
            };
            Shading::Fragment(Stages::fullscreen(&module, "fragment").pipeline(
                &self.gpu,
                &layout,
                Default::default(),
                Some(depth),
                &[],
            ))
        };
        locked(&self.shading).entry((variant, in_compute)).or_insert_with(compile).clone()
    }
}

type VertexBuffer = Option<wgpu::VertexBufferLayout<'static>>;

const fn vertex_buffer(step_mode: VertexStepMode, attributes: &'static [wgpu::VertexAttribute]) -> VertexBuffer {
    let last = attributes[attributes.len() - 1];
    Some(wgpu::VertexBufferLayout { array_stride: last.offset + last.format.size(), step_mode, attributes })
}

pub const STONE_BUFFERS: [VertexBuffer; 2] = [
    vertex_buffer(VertexStepMode::Instance, &vertex_attr_array![3 => Float32x4, 4 => Float32x4, 5 => Float32x4]),
    vertex_buffer(VertexStepMode::Vertex, &vertex_attr_array![0 => Float32x3, 1 => Float32x3]),
];

const PROP_BUFFERS: [VertexBuffer; 5] = [
    vertex_buffer(VertexStepMode::Instance, &vertex_attr_array![3 => Float32x4, 4 => Float32x4, 5 => Float32x4]),
    vertex_buffer(VertexStepMode::Vertex, &vertex_attr_array![0 => Float32x3]),
    vertex_buffer(VertexStepMode::Vertex, &vertex_attr_array![1 => Float32x3]),
    vertex_buffer(VertexStepMode::Vertex, &vertex_attr_array![2 => Float32x2]),
    vertex_buffer(VertexStepMode::Instance, &vertex_attr_array![6 => Float32x4, 7 => Float32]),
];

fn depth_state(compare: wgpu::CompareFunction) -> wgpu::DepthStencilState {
    wgpu::DepthStencilState {
        format: DEPTH_FORMAT,
        depth_write_enabled: Some(true),
        depth_compare: Some(compare),
        stencil: Default::default(),
        bias: Default::default(),
    }
}

/// A vertex and a fragment entry point of one module.
pub struct Stages<'a> {
    pub module: &'a wgpu::ShaderModule,
    pub vertex: &'a str,
    pub fragment: &'a str,
    pub buffers: &'a [VertexBuffer],
}

impl<'a> Stages<'a> {
    pub fn fullscreen(module: &'a wgpu::ShaderModule, fragment: &'a str) -> Self {
        Self { module, vertex: "fullscreen", fragment, buffers: &[] }
    }

    pub fn pipeline(
        &self,
        gpu: &Gpu,
        layout: &wgpu::PipelineLayout,
        primitive: wgpu::PrimitiveState,
        depth_stencil: Option<wgpu::DepthStencilState>,
        targets: &[Option<wgpu::ColorTargetState>],
    ) -> wgpu::RenderPipeline {
        let Self { module, vertex, fragment, buffers } = *self;
        gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(fragment),
            layout: Some(layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(vertex),
                compilation_options: Default::default(),
                buffers,
            },
            primitive,
            depth_stencil,
            multisample: Default::default(),
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(fragment),
                compilation_options: Default::default(),
                targets,
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}
