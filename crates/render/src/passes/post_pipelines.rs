//! Runs each step of post-processing, as a draw or as a dispatch.

use super::{
    pipelines::EntryPoints,
    timestamps::{PassTimestamps, Timestamps},
};
use crate::device::{Cache, Gpu, attachment, binding};
use gemcube_shaders::sources;
use std::sync::OnceLock;
use wgpu::{BindGroup, BindGroupLayout, BindingResource, TextureView, TextureViewDimension::D2};

/// The format of a finished picture: sRGB-encoded values, with straight alpha.
pub const PICTURE_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
pub const BLOOM_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;
/// As in `glints.wgsl`.
pub const GLINT_PATCH: u32 = 8;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum PostStep {
    Highlights,
    Blur,
    AddBlur,
    Glints,
    Picture,
}

pub struct PostPass<'a> {
    pub step: PostStep,
    pub group: BindGroup,
    /// The bloom level that glints are found in, or that a dispatch adds its blur to.
    pub other: &'a TextureView,
    pub target: &'a TextureView,
}

/// Each pipeline is compiled on first use, since linear output needs none.
pub struct PostPipelines {
    gpu: Gpu,
    pub layout: BindGroupLayout,
    module: OnceLock<wgpu::ShaderModule>,
    draws: Cache<(PostStep, wgpu::TextureFormat), wgpu::RenderPipeline>,
    dispatches: Cache<PostStep, (wgpu::ComputePipeline, BindGroupLayout)>,
}

impl PostPipelines {
    pub fn new(gpu: &Gpu) -> Self {
        let bindings =
            [binding::UNIFORM, binding::STORAGE, binding::texture(D2), binding::SAMPLER, binding::texture(D2)];
        Self {
            gpu: gpu.clone(),
            layout: gpu.bind_group_layout(
                "post",
                wgpu::ShaderStages::VERTEX_FRAGMENT | wgpu::ShaderStages::COMPUTE,
                &bindings,
            ),
            module: OnceLock::new(),
            draws: Cache::default(),
            dispatches: Cache::default(),
        }
    }

    fn module(&self) -> &wgpu::ShaderModule {
        self.module.get_or_init(|| self.gpu.shader("post", sources::post_pass()))
    }

    /// Consecutive dispatches share a compute pass, which saves more time than most of them take. Only the last pass
    /// writes a timestamp.
    pub fn record(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        passes: &[PostPass],
        in_compute: bool,
        timestamps: Timestamps,
    ) {
        let is_dispatched = |PostPass { step, target, .. }: &PostPass| {
            in_compute
                && *step != PostStep::Glints
                && [BLOOM_FORMAT, PICTURE_FORMAT].contains(&target.texture().format())
        };
        let mut runs = passes.chunk_by(|a, b| is_dispatched(a) && is_dispatched(b)).peekable();
        while let Some(passes) = runs.next() {
            let timestamps = if runs.peek().is_some() { Timestamps::NONE } else { timestamps }.frame_end();
            if is_dispatched(&passes[0]) {
                let descriptor =
                    wgpu::ComputePassDescriptor { label: Some("post"), timestamp_writes: timestamps.compute() };
                let mut pass = encoder.begin_compute_pass(&descriptor);
                passes.iter().for_each(|post_pass| self.dispatch(&mut pass, post_pass));
            } else {
                self.draw(encoder, &passes[0], timestamps);
            }
        }
    }

    fn draw(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        PostPass { step, group, other: source, target }: &PostPass,
        timestamps: PassTimestamps,
    ) {
        let adds = matches!(step, PostStep::AddBlur | PostStep::Glints);
        let pipeline = self.draws.get_or((Vec::new(), (*step, target.texture().format())), || {
            let (vertex, fragment) = match step {
                PostStep::Highlights => ("fullscreen", "highlights"),
                PostStep::Blur | PostStep::AddBlur => ("fullscreen", "blur"),
                PostStep::Glints => ("glint_corner", "glint"),
                PostStep::Picture => ("fullscreen", "picture"),
            };
            let add = wgpu::BlendComponent { dst_factor: wgpu::BlendFactor::One, ..wgpu::BlendComponent::REPLACE };
            let blend = adds.then_some(wgpu::BlendState { color: add, alpha: add });
            let targets = [Some(wgpu::ColorTargetState { blend, ..target.texture().format().into() })];
            let strip = wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::TriangleStrip, ..Default::default() };
            let entry_points = EntryPoints { module: self.module(), vertex, fragment, buffers: &[] };
            entry_points.pipeline(&self.gpu, &self.gpu.pipeline_layout("post", &[&self.layout]), strip, None, &targets)
        });
        // Clearing saves a tile-based GPU from loading the target.
        let load = if adds { wgpu::LoadOp::Load } else { wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT) };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("post"),
            color_attachments: &[attachment(target, load)],
            timestamp_writes: timestamps.render(),
            ..Default::default()
        });
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, group, &[]);
        let patches = source.texture().width().div_ceil(GLINT_PATCH) * source.texture().height().div_ceil(GLINT_PATCH);
        if *step == PostStep::Glints { pass.draw(0..4, 0..patches) } else { pass.draw(0..3, 0..1) }
    }

    fn dispatch(&self, pass: &mut wgpu::ComputePass, PostPass { step, group, other: under, target }: &PostPass) {
        let (entry, bindings): (_, &[u32]) = match step {
            PostStep::Highlights => ("store_highlights", &[0]),
            PostStep::AddBlur => ("store_sum", &[0, 1]),
            PostStep::Picture => ("store_picture", &[2]),
            PostStep::Blur | PostStep::Glints => ("store_blur", &[0]),
        };
        let (pipeline, own_layout) = self.dispatches.get_or((Vec::new(), *step), || {
            let kinds = [binding::written(BLOOM_FORMAT), binding::texture(D2), binding::written(PICTURE_FORMAT)];
            let visibility = wgpu::ShaderStages::COMPUTE;
            let entry_at = |&binding: &u32| wgpu::BindGroupLayoutEntry {
                binding,
                visibility,
                ty: kinds[binding as usize],
                count: None,
            };
            let entries = &bindings.iter().map(entry_at).collect::<Vec<_>>();
            let own = self
                .gpu
                .device
                .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: Some(entry), entries });
            (
                self.gpu.compute_pipeline(
                    self.module(),
                    entry,
                    &self.gpu.pipeline_layout(entry, &[&self.layout, &own]),
                ),
                own,
            )
        });
        let entry_of =
            |(&binding, view)| wgpu::BindGroupEntry { binding, resource: BindingResource::TextureView(view) };
        let entries = &bindings.iter().zip([*target, *under]).map(entry_of).collect::<Vec<_>>();
        let own = self.gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some(entry),
            layout: &own_layout,
            entries,
        });
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, group, &[]);
        pass.set_bind_group(1, &own, &[]);
        pass.dispatch_workgroups(target.texture().width().div_ceil(16), target.texture().height().div_ceil(8), 1);
    }
}
