//! Copies a live picture into a window's render pass.

use super::Progressive;
use crate::Renderer;
use gemcube_core::internal::RendererInternals;
use gemcube_render::Gpu;
use wgpu::BindingResource::{Sampler, TextureView};

/// The gain on the difference of two pictures: a difference of half the display's range shows as white.
const DIFFERENCE_GAIN: f32 = 2.0;

/// How two tracers' pictures share the window.
#[derive(Clone, Copy)]
pub enum Layout {
    /// The first picture alone.
    Single,
    /// The first picture up to this fraction of the width, and then the second.
    Wipe(f32),
    /// The difference of the two pictures, which is black where they are alike.
    Difference,
}

/// The pipeline that copies a live picture into one window.
pub struct Blit {
    gpu: Gpu,
    pipeline: wgpu::RenderPipeline,
    sampler: wgpu::Sampler,
}

/// One frame's draw call. It fills the pass's viewport.
pub struct BlitDraw(wgpu::RenderPipeline, wgpu::BindGroup);

impl Blit {
    /// Makes the pipeline for a target of this format, which must store sRGB bytes without converting them.
    pub fn new(renderer: &Renderer, format: wgpu::TextureFormat) -> Self {
        let gpu = &renderer.context().gpu;
        let (module, compilation_options) =
            (&gpu.shader("blit", gemcube_shaders::sources::screen_pass()), Default::default);
        let pipeline = gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("blit"),
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: compilation_options(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: compilation_options(),
                targets: &[Some(format.into())],
            }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        Self { gpu: gpu.clone(), pipeline, sampler: gpu.linear_sampler(wgpu::AddressMode::ClampToEdge) }
    }

    /// Prepares one frame's draw call, or returns `None` if there is no picture yet. Two lengths are in pixels: the
    /// viewport's `width`, and the side of a square of the `chequer` that shows through a clear background.
    pub fn prepare(&self, picture: &Progressive, layout: Layout, width: f32, chequer: f32) -> Option<BlitDraw> {
        let targets = picture.shown();
        let (first, second) = (targets.first()?, targets.last()?);
        let uniform = self.gpu.uniform(
            "blit",
            &[
                if let Layout::Wipe(share) = layout { share } else { 1.0 },
                if matches!(layout, Layout::Difference) && targets.len() > 1 { DIFFERENCE_GAIN } else { 0.0 },
                chequer,
                f32::from(first.film.size.x as f32 > width - 1.0),
            ],
        );
        let resources = [
            uniform.as_entire_binding(),
            TextureView(&first.picture),
            TextureView(&second.picture),
            Sampler(&self.sampler),
        ];
        Some(BlitDraw(
            self.pipeline.clone(),
            self.gpu.bind_group("blit", &self.pipeline.get_bind_group_layout(0), &resources),
        ))
    }
}

impl BlitDraw {
    /// Records the draw call into a pass. This sets the pipeline and bind group 0.
    pub fn record(&self, pass: &mut wgpu::RenderPass) {
        pass.set_pipeline(&self.0);
        pass.set_bind_group(0, &self.1, &[]);
        pass.draw(0..3, 0..1);
    }
}
