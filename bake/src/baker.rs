//! Renders the cubemap of inward normals and distances on the GPU.

use crate::{
    Bake, Error, FacetMap, GemMesh, RESOLUTIONS, cube,
    transfer::{filled_buffer, read_texture_async},
};
use glam::Vec3;

const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

/// Bakes meshes on one GPU device. Reuse a baker for many bakes, since it holds the render pipeline.
#[derive(Debug)]
pub struct Baker {
    device: wgpu::Device,
    queue: wgpu::Queue,
    pipeline: wgpu::RenderPipeline,
    face_axes: wgpu::Buffer,
}

impl Baker {
    /// Creates the pipeline. The device needs no more than WebGPU's default features and limits.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let module = device.create_shader_module(wgpu::include_wgsl!("bake.wgsl"));
        let layout = |step_mode, attributes: &'static [wgpu::VertexAttribute]| {
            Some(wgpu::VertexBufferLayout { array_stride: 12 * attributes.len() as u64, step_mode, attributes })
        };
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("bake"),
            layout: None,
            vertex: wgpu::VertexState {
                module: &module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[
                    layout(
                        wgpu::VertexStepMode::Vertex,
                        &const { wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3] },
                    ),
                    layout(
                        wgpu::VertexStepMode::Instance,
                        &const { wgpu::vertex_attr_array![2 => Float32x3, 3 => Float32x3, 4 => Float32x3] },
                    ),
                ],
            },
            // Cube faces are mirror images, so the stone's back faces come out counter-clockwise.
            primitive: wgpu::PrimitiveState { cull_mode: Some(wgpu::Face::Back), ..Default::default() },
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH_FORMAT,
                depth_write_enabled: Some(true),
                depth_compare: Some(wgpu::CompareFunction::Greater),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: Default::default(),
            fragment: Some(wgpu::FragmentState {
                module: &module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(Bake::TEXEL_FORMAT.into())],
            }),
            multiview_mask: None,
            cache: None,
        });
        let face_axes = vertex_buffer(device, cube::FACES.as_flattened());
        Self { device: device.clone(), queue: queue.clone(), pipeline, face_axes }
    }

    /// Bakes `mesh` with cubemap faces of `resolution` × `resolution` texels, and blocks until the GPU is done.
    pub fn bake(&self, mesh: &GemMesh, resolution: u32) -> Result<Bake, Error> {
        pollster::block_on(self.bake_async(mesh, resolution))
    }

    /// [`Self::bake`] for a browser, which cannot block.
    pub async fn bake_async(&self, mesh: &GemMesh, resolution: u32) -> Result<Bake, Error> {
        if !RESOLUTIONS.contains(&resolution) {
            return Err(Error::Resolution(resolution));
        }
        let cubemap = self.texture(resolution, 6, Bake::TEXEL_FORMAT);
        self.draw(mesh, &cubemap, 0);
        let facets = FacetMap::new(mesh);
        let texels = read_texture_async(&self.device, &self.queue, &cubemap).await?;
        Ok(Bake { centre: mesh.centre(), radius: mesh.radius(), resolution, texels, facets })
    }

    /// Draws the normals and distances into six layers of `target`, from `first_layer` on, and reads nothing back.
    /// `target` must be a render attachment in the format [`Bake::TEXEL_FORMAT`].
    pub fn draw(&self, mesh: &GemMesh, target: &wgpu::Texture, first_layer: u32) {
        let corners: Vec<Vec3> =
            mesh.faces().flat_map(|(corners, plane)| corners.map(|p| [p, plane.truncate()])).flatten().collect();
        let vertices = vertex_buffer(&self.device, &corners);
        let depth = self
            .texture(target.width(), 1, DEPTH_FORMAT)
            .create_view(&wgpu::TextureViewDescriptor { label: Some("bake depth"), ..Default::default() });
        let mut encoder = self.device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some("bake") });
        for face in 0..6 {
            let view = target.create_view(&wgpu::TextureViewDescriptor {
                label: Some("bake face"),
                dimension: Some(wgpu::TextureViewDimension::D2),
                base_array_layer: first_layer + face,
                array_layer_count: Some(1),
                ..Default::default()
            });
            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                label: Some("bake face"),
                color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                    view: &view,
                    depth_slice: None,
                    resolve_target: None,
                    ops: Default::default(),
                })],
                depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                    view: &depth,
                    depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), store: wgpu::StoreOp::Discard }),
                    stencil_ops: None,
                }),
                ..Default::default()
            });
            pass.set_pipeline(&self.pipeline);
            pass.set_vertex_buffer(0, vertices.slice(..));
            pass.set_vertex_buffer(1, self.face_axes.slice(..));
            pass.draw(0..3 * mesh.triangles().len() as u32, face..face + 1);
        }
        self.queue.submit([encoder.finish()]);
    }

    fn texture(&self, size: u32, layers: u32, format: wgpu::TextureFormat) -> wgpu::Texture {
        self.device.create_texture(&wgpu::TextureDescriptor {
            label: Some("bake"),
            size: wgpu::Extent3d { width: size, height: size, depth_or_array_layers: layers },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
            view_formats: &[],
        })
    }
}

fn vertex_buffer(device: &wgpu::Device, vectors: &[Vec3]) -> wgpu::Buffer {
    filled_buffer(device, "bake", wgpu::BufferUsages::VERTEX, bytemuck::cast_slice(vectors))
}
