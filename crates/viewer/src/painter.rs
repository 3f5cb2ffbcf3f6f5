//! A window's or a canvas's surface, and egui's painting onto it.

use anyhow::{Context, Result};
use gemcube_operations::{Renderer, files::PipelineCache};
use wgpu::{CreateSurfaceError, CurrentSurfaceTexture, Surface, TextureFormat};

pub struct Painter {
    pub renderer: Renderer,
    make_surface: Box<dyn Fn() -> Result<Surface<'static>, CreateSurfaceError>>,
    surface: Surface<'static>,
    configuration: wgpu::SurfaceConfiguration,
    is_configured: bool,
    shapes: egui_wgpu::Renderer,
    _pipeline_cache: Option<PipelineCache>,
}

impl Painter {
    pub async fn open(
        instance: wgpu::Instance,
        target: impl Fn() -> wgpu::SurfaceTarget<'static> + 'static,
        adapter_name: Option<&str>,
    ) -> Result<Self> {
        // With no driver there is no surface either, and the missing adapter is the cause to report.
        let surface = instance.create_surface(target());
        let (renderer, adapter) = Renderer::for_surface(&instance, surface.as_ref().ok(), adapter_name).await?;
        let cannot_present = || format!("{} cannot draw to this display", renderer.adapter());
        let surface = surface.with_context(cannot_present)?;

        // Pictures come already encoded as sRGB, so a non-sRGB format shows their bytes unchanged.
        let formats = surface.get_capabilities(&adapter).formats;
        let plain = [TextureFormat::Bgra8Unorm, TextureFormat::Rgba8Unorm, TextureFormat::Rgb10a2Unorm];
        let format = plain.into_iter().find(|format| formats.contains(format)).with_context(cannot_present)?;
        let configuration = wgpu::SurfaceConfiguration {
            format,
            present_mode: wgpu::PresentMode::AutoVsync,
            ..surface.get_default_config(&adapter, 1, 1).with_context(cannot_present)?
        };
        let options = egui_wgpu::RendererOptions { dithering: false, ..Default::default() };
        let (shapes, make_surface) = (
            egui_wgpu::Renderer::new(renderer.device(), format, options),
            Box::new(move || instance.create_surface(target())),
        );
        let _pipeline_cache = PipelineCache::open(&renderer);
        Ok(Self { renderer, make_surface, surface, configuration, is_configured: false, shapes, _pipeline_cache })
    }

    pub fn format(&self) -> TextureFormat {
        self.configuration.format
    }

    pub fn widest_texture(&self) -> usize {
        self.renderer.device().limits().max_texture_dimension_2d as usize
    }

    /// The next surface texture to paint. `None` means that the surface is not ready: ask again later.
    pub fn next_frame(&mut self, [width, height]: [u32; 2]) -> Result<Option<wgpu::SurfaceTexture>> {
        self.renderer.guarded(|| ())?;
        let widest = self.renderer.device().limits().max_texture_dimension_2d;
        let size = (width.min(widest), height.min(widest));
        if !self.is_configured || size != (self.configuration.width, self.configuration.height) {
            (self.configuration.width, self.configuration.height) = size;
            // Configuring is refused while another thread keeps the queue busy. A later try then works.
            let configure = || self.surface.configure(self.renderer.device(), &self.configuration);
            self.is_configured = self.renderer.guarded(configure).is_ok();
            if !self.is_configured {
                return Ok(None);
            }
        }
        match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(frame) => return Ok(Some(frame)),
            CurrentSurfaceTexture::Suboptimal(frame) => {
                self.is_configured = false;
                return Ok(Some(frame));
            }
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => {}
            CurrentSurfaceTexture::Outdated => self.is_configured = false,
            CurrentSurfaceTexture::Lost => {
                self.surface = (self.make_surface)().context("the window was lost")?;
                self.is_configured = false;
            }
            CurrentSurfaceTexture::Validation => self.renderer.guarded(|| ())?,
        }
        Ok(None)
    }

    pub fn paint(&mut self, context: &egui::Context, output: &mut egui::FullOutput, target: &wgpu::Texture) {
        let (device, queue) = (self.renderer.device(), self.renderer.queue());
        for (id, changes) in output.textures_delta.set.drain() {
            changes.iter().for_each(|change| self.shapes.update_texture(device, queue, id, change));
        }
        let pixels_per_point = output.pixels_per_point;
        let jobs = context.tessellate(std::mem::take(&mut output.shapes), pixels_per_point);
        let screen =
            egui_wgpu::ScreenDescriptor { size_in_pixels: [target.width(), target.height()], pixels_per_point };
        let mut encoder = device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some("window") });
        self.shapes.update_buffers(device, queue, &mut encoder, &jobs, &screen);
        let attachment = wgpu::RenderPassColorAttachment {
            view: &target.create_view(&wgpu::TextureViewDescriptor { label: Some("window"), ..Default::default() }),
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLACK), store: wgpu::StoreOp::Store },
        };
        let descriptor = wgpu::RenderPassDescriptor {
            label: Some("window"),
            color_attachments: &[Some(attachment)],
            ..Default::default()
        };
        self.shapes.render(&mut encoder.begin_render_pass(&descriptor).forget_lifetime(), &jobs, &screen);
        queue.submit([encoder.finish()]);
        output.textures_delta.free.drain().for_each(|id| self.shapes.free_texture(&id));
    }
}
