//! The compute pipelines for a whole piece: baking visibility probes, path tracing, and the passes over a traced film.

use super::pipelines::{Variants, ready};
use crate::device::{
    Cache, Gpu,
    binding::{STORAGE, UINT_TEXTURE, UNIFORM, WRITABLE_STORAGE, texture, unfiltered, written},
};
use gemcube_shaders::{Switch, TableForm, Variant, sources};
use std::sync::OnceLock;
use wgpu::{BindGroupLayout, ComputePipeline, ShaderStages, TextureViewDimension as Dimension};

pub struct PiecePipelines {
    gpu: Gpu,
    form: TableForm,
    /// The layouts of the shot's bind group and the view's.
    shared_layouts: [BindGroupLayout; 2],
    pub empty_layout: BindGroupLayout,
    pub piece_layout: BindGroupLayout,
    pub probes_layout: BindGroupLayout,
    /// Created on first use, since a phone's device may allow too few storage buffers for them.
    traced_layouts: OnceLock<[BindGroupLayout; 3]>,
    probes: Cache<Variant, ComputePipeline>,
    tracing: Cache<(Variant, ()), TracePipelines>,
    resolve_module: Cache<(), wgpu::ShaderModule>,
    over_film: Cache<&'static str, ComputePipeline>,
}

/// The entry points of `trace.wgsl`.
#[derive(Clone)]
pub struct TracePipelines {
    pub sort: ComputePipeline,
    pub size_dispatches: ComputePipeline,
    pub empty_pixels: ComputePipeline,
    pub pixels: ComputePipeline,
    pub photons: Option<ComputePipeline>,
    /// Only where paths can pause.
    pub late_light: Option<ComputePipeline>,
}

impl PiecePipelines {
    pub fn new(gpu: &Gpu, form: TableForm, shared_layouts: [BindGroupLayout; 2]) -> Self {
        let layout = |label, bindings: &[_]| gpu.bind_group_layout(label, ShaderStages::COMPUTE, bindings);
        let rows = unfiltered(Dimension::D2);
        Self {
            gpu: gpu.clone(),
            form,
            shared_layouts,
            empty_layout: layout("empty", &[]),
            piece_layout: gpu.bind_group_layout(
                "piece",
                ShaderStages::FRAGMENT | ShaderStages::COMPUTE,
                &[UNIFORM, rows, texture(Dimension::D2Array), UINT_TEXTURE, rows, rows],
            ),
            probes_layout: layout("probes", &[written(wgpu::TextureFormat::Rgba32Uint), UNIFORM]),
            traced_layouts: OnceLock::new(),
            probes: Cache::default(),
            tracing: Cache::default(),
            resolve_module: Cache::default(),
            over_film: Cache::default(),
        }
    }

    fn traced_layouts(&self) -> &[BindGroupLayout; 3] {
        let layout = |label, bindings: &[_]| self.gpu.bind_group_layout(label, ShaderStages::COMPUTE, bindings);
        let (read, written) = (STORAGE, WRITABLE_STORAGE);
        self.traced_layouts.get_or_init(|| {
            [
                layout("path film", &[UINT_TEXTURE, written, written, UNIFORM, written, written, written, written]),
                layout("resolve", &[UNIFORM, read, read, read, written, read, written]),
                layout("history", &[UNIFORM, UINT_TEXTURE, read, read, read, written, written]),
            ]
        })
    }

    pub fn path_film_layout(&self) -> &BindGroupLayout {
        &self.traced_layouts()[0]
    }

    pub fn resolve_layout(&self) -> &BindGroupLayout {
        &self.traced_layouts()[1]
    }

    pub fn history_layout(&self) -> &BindGroupLayout {
        &self.traced_layouts()[2]
    }

    pub fn forget(&self) {
        self.probes.clear();
        self.tracing.clear();
        self.resolve_module.clear();
        self.over_film.clear();
    }

    /// `variant` is the shot's.
    pub fn probes(&self, variant: Variant) -> ComputePipeline {
        let copied = |own: Variant, switch| own.with(switch, variant.has(switch));
        let variant = [Switch::Props, Switch::SeeThrough].into_iter().fold(Variant::default(), copied);
        self.probes.get_or((Vec::new(), variant), || {
            let layouts = [&self.shared_layouts[0], &self.empty_layout, &self.probes_layout, &self.piece_layout];
            self.compile(&self.gpu.shader("probes", sources::probes_pass(variant, self.form)), "bake_probes", &layouts)
        })
    }

    pub fn tracing(&self, variants: Variants) -> TracePipelines {
        ready(&self.tracing, variants, (), |variant| {
            let ([shot, view], module) =
                (&self.shared_layouts, self.gpu.shader("paths", sources::trace_pass(variant, self.form)));
            let compile =
                |entry| self.compile(&module, entry, &[shot, view, self.path_film_layout(), &self.piece_layout]);
            TracePipelines {
                sort: compile("sort"),
                size_dispatches: compile("size_dispatches"),
                empty_pixels: compile("empty_pixels"),
                pixels: compile("trace_pixels"),
                photons: variant.has(Switch::Photons).then(|| compile("trace_photons")),
                late_light: variant.has(Switch::PathsPause).then(|| compile("add_late_light")),
            }
        })
    }

    /// An entry point of `resolve.wgsl`, or of the files that build on it.
    pub fn resolving(&self, entry: &'static str) -> ComputePipeline {
        self.over_film.get_or((Vec::new(), entry), || {
            let module =
                self.resolve_module.get_or((Vec::new(), ()), || self.gpu.shader("resolve", sources::resolve_pass()));
            self.compile(&module, entry, &[self.resolve_layout()])
        })
    }

    pub fn reusing_history(&self) -> ComputePipeline {
        self.over_film.get_or((Vec::new(), "reuse_history"), || {
            let module = self.gpu.shader("history", sources::temporal_pass());
            self.compile(&module, "reuse_history", &[self.history_layout(), &self.shared_layouts[1]])
        })
    }

    /// Compiles every pass over a traced film, so that no frame has to.
    pub fn compile_ahead(&self) {
        _ = ["raw", "fade", "stop_clean_tiles", "start_denoising", "denoise_step"].map(|entry| self.resolving(entry));
        self.reusing_history();
    }

    fn compile(&self, module: &wgpu::ShaderModule, entry: &str, layouts: &[&BindGroupLayout]) -> ComputePipeline {
        self.gpu.compute_pipeline(module, entry, &self.gpu.pipeline_layout(entry, layouts))
    }
}
