//! The compute pipelines for a whole piece: baking visibility probes, path tracing and denoising.

use crate::device::{
    Cache, Gpu,
    binding::{STORAGE, UINT_TEXTURE, UNIFORM, WRITABLE_STORAGE, texture, unfiltered, written},
};
use gemcube_shaders::{TableForm, Variant, sources};
use std::sync::OnceLock;
use wgpu::{BindGroupLayout, ComputePipeline, ShaderStages, TextureViewDimension as Dimension};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Job {
    Probes { has_props: bool },
    Pixels(Variant),
    Photons(Variant),
    Denoising,
}

pub struct PiecePipelines {
    gpu: Gpu,
    form: TableForm,
    /// The layouts of the shot's bind group and the view's.
    shared_layouts: [BindGroupLayout; 2],
    pub empty_layout: BindGroupLayout,
    pub piece_layout: BindGroupLayout,
    pub probes_layout: BindGroupLayout,
    pub path_film_layout: BindGroupLayout,
    /// Created on first use, since a phone's device may allow too few storage buffers for this layout.
    denoise_layout: OnceLock<BindGroupLayout>,
    compiled: Cache<Job, ComputePipeline>,
}

impl PiecePipelines {
    pub fn new(gpu: &Gpu, form: TableForm, shared_layouts: [BindGroupLayout; 2]) -> Self {
        let layout = |label, bindings: &[_]| gpu.bind_group_layout(label, ShaderStages::COMPUTE, bindings);
        let (rows, sums) = (unfiltered(Dimension::D2), WRITABLE_STORAGE);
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
            path_film_layout: layout("path film", &[UINT_TEXTURE, sums, UNIFORM, sums, sums, sums]),
            denoise_layout: OnceLock::new(),
            compiled: Cache::default(),
        }
    }

    pub fn denoise_layout(&self) -> &BindGroupLayout {
        let bindings = [UNIFORM, STORAGE, STORAGE, STORAGE, STORAGE, WRITABLE_STORAGE];
        self.denoise_layout.get_or_init(|| self.gpu.bind_group_layout("denoise", ShaderStages::COMPUTE, &bindings))
    }

    pub fn forget(&self) {
        self.compiled.clear();
    }

    pub fn probes(&self, has_props: bool) -> ComputePipeline {
        self.pipeline(Job::Probes { has_props })
    }

    pub fn pixels(&self, variant: Variant) -> ComputePipeline {
        self.pipeline(Job::Pixels(variant))
    }

    pub fn photons(&self, variant: Variant) -> ComputePipeline {
        self.pipeline(Job::Photons(variant))
    }

    pub fn denoising(&self) -> ComputePipeline {
        self.pipeline(Job::Denoising)
    }

    fn pipeline(&self, job: Job) -> ComputePipeline {
        self.compiled.get_or((Vec::new(), job), || {
            let [shot, view] = &self.shared_layouts;
            let tracing = vec![shot, view, &self.path_film_layout, &self.piece_layout];
            let (source, entry, layouts) = match job {
                Job::Probes { has_props } => (
                    sources::probes_pass(has_props, self.form),
                    "bake_probes",
                    vec![shot, &self.empty_layout, &self.probes_layout, &self.piece_layout],
                ),
                Job::Pixels(variant) => (sources::trace_pass(variant, self.form), "trace_pixels", tracing),
                Job::Photons(variant) => (sources::trace_pass(variant, self.form), "trace_photons", tracing),
                Job::Denoising => (sources::denoise_pass(), "denoise_step", vec![self.denoise_layout()]),
            };
            self.gpu.compute_pipeline(
                &self.gpu.shader(entry, source),
                entry,
                &self.gpu.pipeline_layout(entry, &layouts),
            )
        })
    }
}
