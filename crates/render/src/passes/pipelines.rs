//! The pipelines that draw a film. Each is compiled on first use.

use super::{
    piece_pipelines::PiecePipelines, shading::Shading, software_rasteriser::SoftwareRasteriser, target::Target,
};
use crate::device::{
    Cache, Gpu, Route,
    binding::{NEAREST_SAMPLER, SAMPLER, STORAGE, UINT_TEXTURE, UNIFORM, WRITABLE_STORAGE, texture, unfiltered},
};
use gemcube_shaders::{TableForm, Variant, sources};
use std::{hash::Hash, sync::Arc};
use wgpu::{ShaderStages, TextureViewDimension as Dimension, VertexStepMode, vertex_attr_array};

pub const GBUFFER_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba32Uint;
pub const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

/// The kind of geometry in a draw of the G-buffer pass, which decides its pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DrawKind {
    Stones {
        mirrored: bool,
    },
    /// Props that are not plain have alpha or a pattern, and take a costlier shader.
    Props {
        is_plain: bool,
    },
    /// Props with texture maps or material layers, which take the costliest shader.
    DetailedProps,
}

pub struct Pipelines {
    pub gpu: Gpu,
    form: TableForm,
    pub piece: PiecePipelines,
    pub colour_layout: wgpu::BindGroupLayout,
    pub shot_layout: wgpu::BindGroupLayout,
    pub uniform_layout: wgpu::BindGroupLayout,
    pub view_layout: wgpu::BindGroupLayout,
    pub forward_view_layout: wgpu::BindGroupLayout,
    pub film_layout: wgpu::BindGroupLayout,
    pub mask_layout: wgpu::BindGroupLayout,
    raster: Cache<(DrawKind, bool), wgpu::RenderPipeline>,
    software_rasteriser: Cache<(), Arc<SoftwareRasteriser>>,
    shading: Cache<(Variant, Route), Shading>,
    standalone: Cache<(&'static str, Route), Shading>,
    retouching: Cache<sources::PassKind, Shading>,
    forward: Cache<(Variant, Target), [wgpu::RenderPipeline; 2]>,
}

/// The variant specialised for the scene's gems and, if compiling ahead, the general variant for any gem.
pub type Variants = (Variant, Option<Variant>);

/// The specialised pipeline if it is cached, or else the general one if that is. The specialised one is compiled only
/// when neither is cached; the general one is always compiled if asked for.
pub(super) fn ready<K: Hash + Eq + Copy, V: Clone>(
    cache: &Cache<(Variant, K), V>,
    (own, for_any_gem): Variants,
    key: K,
    compile: impl Fn(Variant) -> V,
) -> V {
    let kept = |variant| cache.get(&(Vec::new(), (variant, key)));
    let compiled = |variant| cache.get_or((Vec::new(), (variant, key)), || compile(variant));
    let ready = kept(own).or_else(|| kept(for_any_gem?));
    for_any_gem.map(compiled);
    ready.unwrap_or_else(|| compiled(own))
}

impl Pipelines {
    pub fn new(gpu: &Gpu, form: TableForm) -> Self {
        let shading = ShaderStages::FRAGMENT | ShaderStages::COMPUTE;
        let cube = texture(Dimension::Cube);
        let [rows, cells] = if form == TableForm::Textures {
            [unfiltered(Dimension::D2), UINT_TEXTURE]
        } else {
            [STORAGE, unfiltered(Dimension::CubeArray)]
        };
        let texels = unfiltered(Dimension::CubeArray);
        let map = texture(Dimension::D2);
        let shot = [STORAGE, rows, cells, texels, NEAREST_SAMPLER, cube, SAMPLER, cube, map, UNIFORM, map];
        let shot_layout = gpu.bind_group_layout("scene", shading, &shot);
        let view_layout = gpu.bind_group_layout("view", shading | ShaderStages::VERTEX, &[UNIFORM]);
        Self {
            gpu: gpu.clone(),
            colour_layout: gpu.bind_group_layout("prop textures", shading, &[map, SAMPLER, map, map, map, UNIFORM]),
            piece: PiecePipelines::new(gpu, form, [shot_layout.clone(), view_layout.clone()]),
            shot_layout,
            view_layout,
            film_layout: gpu.bind_group_layout("film", shading, &[UINT_TEXTURE, WRITABLE_STORAGE]),
            uniform_layout: gpu.bind_group_layout("uniform", shading, &[UNIFORM]),
            forward_view_layout: gpu.bind_group_layout(
                "forward view",
                ShaderStages::VERTEX_FRAGMENT,
                &[UNIFORM, UNIFORM],
            ),
            raster: Cache::default(),
            software_rasteriser: Cache::default(),
            shading: Cache::default(),
            standalone: Cache::default(),
            retouching: Cache::default(),
            mask_layout: gpu.bind_group_layout("mask", ShaderStages::COMPUTE, &[STORAGE]),
            forward: Cache::default(),
            form,
        }
    }

    pub fn forget(&self) {
        self.piece.forget();
        self.raster.clear();
        self.software_rasteriser.clear();
        self.shading.clear();
        self.standalone.clear();
        self.retouching.clear();
        self.forward.clear();
    }

    /// `in_ground` draws the scene's reflection in the ground.
    pub fn raster(&self, kind: DrawKind, in_ground: bool) -> wgpu::RenderPipeline {
        self.raster.get_or((Vec::new(), (kind, in_ground)), || self.compile_raster(kind, in_ground))
    }

    fn compile_raster(&self, kind: DrawKind, in_ground: bool) -> wgpu::RenderPipeline {
        let module = self.gpu.shader("raster", sources::raster_pass(in_ground, kind == DrawKind::DetailedProps));
        let (stem, buffers, cull_mode) = match kind {
            DrawKind::Stones { mirrored } => (
                "stone",
                &STONE_BUFFERS[..],
                Some(if mirrored != in_ground { wgpu::Face::Front } else { wgpu::Face::Back }),
            ),
            _ => ("prop", &PROP_BUFFERS[..], None),
        };
        let layout = self.gpu.pipeline_layout("raster", &[&self.colour_layout, &self.view_layout]);
        let entry_points = EntryPoints {
            module: &module,
            vertex: &format!("{stem}_vertex"),
            fragment: &match kind {
                DrawKind::Props { is_plain: false } | DrawKind::DetailedProps => "varied_fragment".into(),
                _ => format!("{stem}_fragment"),
            },
            buffers,
        };
        let primitive = wgpu::PrimitiveState { cull_mode, ..Default::default() };
        entry_points.pipeline(
            &self.gpu,
            &layout,
            primitive,
            Some(depth_state(wgpu::CompareFunction::Greater)),
            &[Some(GBUFFER_FORMAT.into())],
        )
    }

    pub fn software_rasteriser(&self) -> Arc<SoftwareRasteriser> {
        self.software_rasteriser.get_or((Vec::new(), ()), || {
            Arc::new(SoftwareRasteriser::new(&self.gpu, [&self.colour_layout, &self.view_layout]))
        })
    }

    pub fn shading(&self, variants: Variants, route: Route) -> Shading {
        ready(&self.shading, variants, route, |variant| {
            let piece = variant.reads_piece().then_some(&self.piece.piece_layout);
            let layouts: Vec<_> =
                [&self.shot_layout, &self.view_layout, &self.film_layout].into_iter().chain(piece).collect();
            Shading::new(&self.gpu, "shading", sources::shade_pass(variant, self.form), &layouts, route)
        })
    }

    /// A pass that shades each pixel from one uniform and the view, and not from the scene's tables.
    pub fn standalone(&self, source: fn() -> String, name: &'static str, route: Route) -> Shading {
        let route = if route == Route::Sorted { Route::Compute } else { route };
        let layouts = [&self.uniform_layout, &self.view_layout, &self.film_layout];
        self.standalone.get_or((Vec::new(), (name, route)), || Shading::new(&self.gpu, name, source(), &layouts, route))
    }

    pub fn retouching(&self, kind: sources::PassKind) -> Shading {
        let layouts = [&self.shot_layout, &self.view_layout, &self.film_layout, &self.mask_layout];
        self.retouching.get_or((Vec::new(), kind), || {
            Shading::new(&self.gpu, "retouching", sources::retouching_pass(kind, self.form), &layouts, Route::Compute)
        })
    }

    /// Two pipelines with opposite culling: for stones of normal winding on screen, and for mirrored ones.
    pub fn forward(&self, variants: Variants, target: Target) -> [wgpu::RenderPipeline; 2] {
        ready(&self.forward, variants, target, |variant| self.compile_forward(variant, target))
    }

    fn compile_forward(&self, variant: Variant, target: Target) -> [wgpu::RenderPipeline; 2] {
        let module = self.gpu.shader("gemcube stones", sources::forward_pass(variant, self.form, target.encoding()));
        let layout = self.gpu.pipeline_layout("gemcube stones", &[&self.shot_layout, &self.forward_view_layout]);
        [wgpu::Face::Back, wgpu::Face::Front].map(|culled| {
            self.gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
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
                cache: self.gpu.cache(),
            })
        })
    }
}

type VertexBuffer = Option<wgpu::VertexBufferLayout<'static>>;

const fn vertex_buffer(step_mode: VertexStepMode, attributes: &'static [wgpu::VertexAttribute]) -> VertexBuffer {
    let last = attributes[attributes.len() - 1];
    Some(wgpu::VertexBufferLayout { array_stride: last.offset + last.format.size(), step_mode, attributes })
}

const STONE_BUFFERS: [VertexBuffer; 2] = [
    vertex_buffer(VertexStepMode::Instance, &vertex_attr_array![3 => Float32x4, 4 => Float32x4, 5 => Float32x4]),
    vertex_buffer(VertexStepMode::Vertex, &vertex_attr_array![0 => Float32x3, 1 => Float32x3]),
];

const PROP_BUFFERS: [VertexBuffer; 5] = [
    vertex_buffer(VertexStepMode::Instance, &vertex_attr_array![3 => Float32x4, 4 => Float32x4, 5 => Float32x4]),
    vertex_buffer(VertexStepMode::Vertex, &vertex_attr_array![0 => Float32x3]),
    vertex_buffer(VertexStepMode::Vertex, &vertex_attr_array![1 => Float32x3]),
    vertex_buffer(VertexStepMode::Vertex, &vertex_attr_array![2 => Float32x2]),
    vertex_buffer(
        VertexStepMode::Instance,
        &vertex_attr_array![6 => Float32x4, 7 => Float32x4, 8 => Float32x4, 9 => Float32x4],
    ),
];

pub fn depth_state(compare: wgpu::CompareFunction) -> wgpu::DepthStencilState {
    wgpu::DepthStencilState {
        format: DEPTH_FORMAT,
        depth_write_enabled: Some(true),
        depth_compare: Some(compare),
        stencil: Default::default(),
        bias: Default::default(),
    }
}

/// A vertex and a fragment entry point of one module.
pub struct EntryPoints<'a> {
    pub module: &'a wgpu::ShaderModule,
    pub vertex: &'a str,
    pub fragment: &'a str,
    pub buffers: &'a [VertexBuffer],
}

impl<'a> EntryPoints<'a> {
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
            cache: gpu.cache(),
        })
    }
}
