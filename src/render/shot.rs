//! A stage with its settings resolved: all that is needed to add a sample, but the camera.

use super::{
    Film, Lighting, Renderer, Stage,
    geometry::Geometry,
    gpu::attachment,
    layout::{self, mat3x3, unpadded},
    pipelines::{Drawn, Shading},
    projection::projection,
    records::{bound_software_sdf, stone_records, variant},
    shader::{Variant, tracer_bit},
    timing::Marks,
};
use crate::{
    scene::{Camera, Surface},
    settings::{Background, CHANNEL_SPREAD, Settings, ShadingPath, Tracer},
};
use anyhow::Result;
use glam::{DMat3, DMat4, Vec3};
use std::sync::Arc;
use wgpu::BindingResource::{Sampler, TextureView};

pub struct Shot {
    pub settings: Settings,
    /// What the user should know about how it is drawn.
    pub notes: Vec<String>,
    pub(super) renderer: Renderer,
    pub(super) geometry: Arc<Geometry>,
    /// In the order of the geometry's stones.
    pub(super) stones: Vec<layout::Stone>,
    pub(super) variant: Variant,
    /// For each of the geometry's draws.
    draw_states: Vec<(wgpu::RenderPipeline, wgpu::BindGroup)>,
    prop_materials: wgpu::Buffer,
    shading: Shading,
    pub(super) group: wgpu::BindGroup,
    lighting: Lighting,
    metal_lighting: Lighting,
    occluders: u32,
    ground_from_world: DMat4,
}

impl Shot {
    pub fn new(stage: &Stage, settings: &Settings) -> Result<Self> {
        let Stage { renderer, geometry, scene, .. } = stage;
        let (gpu, settings) = (&renderer.gpu, &settings.for_mode());
        let lighting = renderer.stone_lighting(&settings.light)?;
        let needs_own_light = !scene.props.is_empty() || settings.light.metal_env.is_some();
        let metal_lighting = if needs_own_light { renderer.metal_lighting(&settings.light)? } else { lighting.clone() };
        let no_ground = || {
            (
                DMat4::ZERO,
                gpu.target(glam::UVec2::ONE, 1, wgpu::TextureFormat::R8Unorm).create_view(&Default::default()),
            )
        };
        let (ground_from_world, shadow_texels) =
            if settings.picture.shadow > 0.0 { stage.ground().clone() } else { no_ground() };
        let tables = stage.tables(settings)?;
        let mut notes = tables.notes.clone();
        let mut stones = stone_records(stage, &tables, settings)?;
        let variant = Variant {
            head_shadow: lighting.needs_head_shadow,
            occlusion: tables.occluders.is_some(),
            ..variant(&stones, settings, !scene.props.is_empty())
        };
        if gpu.is_software() {
            notes.extend(bound_software_sdf(&mut stones, variant));
        }

        let surfaces = settings.prop_surfaces(scene)?;
        let props = || geometry.prop_order.iter().map(|&prop| &surfaces[prop]);
        let material = |surface: &Surface| {
            let Surface { base_colour: Vec3 { x, y, z }, roughness, metallic, .. } = *surface;
            [x, y, z, roughness, metallic]
        };
        // Instances are numbered across stones and props, so the stones' places are kept empty.
        let materials: Vec<[f32; 5]> = stones.iter().map(|_| [0.0; 5]).chain(props().map(material)).collect();
        let draw_state = |draw: &super::geometry::Draw| {
            let prop = (draw.instances.start as usize).checked_sub(stones.len()).map(|prop| geometry.prop_order[prop]);
            (
                renderer.pipelines.surfaces(draw.drawn),
                stage.colour_texture(prop.and_then(|prop| surfaces[prop].texture.as_ref())),
            )
        };

        let stone_buffer = gpu.buffer("stones", wgpu::BufferUsages::STORAGE, &stones)?;
        let first_stone = gpu.uniform(&stones.first().copied().unwrap_or_default());
        let resources = [
            stone_buffer.as_entire_binding(),
            tables.rows.binding(),
            tables.cells.binding(),
            TextureView(&tables.texels),
            Sampler(&gpu.device.create_sampler(&Default::default())),
            TextureView(&lighting.texels),
            Sampler(&gpu.linear_sampler(wgpu::AddressMode::ClampToEdge)),
            TextureView(&metal_lighting.texels),
            TextureView(&shadow_texels),
            first_stone.as_entire_binding(),
        ];
        // Only for our own pass, since other hosts place the stones themselves. `exact` is faster without it.
        let lone_stone = stones.len() == 1 && variant.tracers != tracer_bit(Tracer::Exact);
        let shot = Self {
            settings: settings.clone(),
            notes,
            renderer: renderer.clone(),
            geometry: geometry.clone(),
            draw_states: geometry.draws.iter().map(draw_state).collect(),
            prop_materials: gpu.buffer("materials", wgpu::BufferUsages::VERTEX, &materials)?,
            shading: renderer
                .pipelines
                .shading(Variant { lone_stone, ..variant }, settings.tracing.path != ShadingPath::Fragment),
            group: gpu.bind_group(&renderer.pipelines.shot_layout, &resources),
            lighting: lighting.clone(),
            stones,
            variant,
            metal_lighting: metal_lighting.clone(),
            occluders: tables.occluders.unwrap_or(0),
            ground_from_world,
        };
        gpu.check()?;
        Ok(shot)
    }

    /// Submits one more sample of every pixel, and does not wait for it.
    pub fn add_sample(&self, camera: &Camera, film: &mut Film) {
        self.renderer.gpu.submit(|encoder| self.record_sample(encoder, camera, film, Marks::NONE));
    }

    /// The film has one view buffer, so an encoder can hold only one distinct sample of it.
    pub(super) fn record_sample(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        camera: &Camera,
        film: &mut Film,
        marks: Marks,
    ) {
        self.renderer.gpu.queue.write_buffer(&film.view, 0, bytemuck::bytes_of(&self.view(camera, film)));
        self.draw_surfaces(encoder, film, marks);
        self.shade(encoder, film, marks);
        film.samples += 1;
    }

    fn draw_surfaces(&self, encoder: &mut wgpu::CommandEncoder, film: &Film, marks: Marks) {
        let depth_ops = Some(wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), store: wgpu::StoreOp::Store });
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("surfaces"),
            color_attachments: &[attachment(&film.surfaces, wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT))],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &film.depth,
                depth_ops,
                stencil_ops: None,
            }),
            timestamp_writes: marks.frame_start(),
            ..Default::default()
        });
        pass.set_bind_group(1, &film.view_group, &[]);
        pass.set_vertex_buffer(0, self.geometry.instances.slice(..));
        for (draw, (pipeline, colour)) in self.geometry.draws.iter().zip(&self.draw_states) {
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, colour, &[]);
            let materials = (draw.drawn == Drawn::Props).then_some(&self.prop_materials);
            for (buffer, slot) in draw.mesh.vertices.iter().chain(materials).zip(1..) {
                pass.set_vertex_buffer(slot, buffer.slice(..));
            }
            pass.set_index_buffer(draw.mesh.indices.slice(..), wgpu::IndexFormat::Uint32);
            pass.draw_indexed(0..draw.mesh.index_count, 0, draw.instances.clone());
        }
    }

    fn shade(&self, encoder: &mut wgpu::CommandEncoder, film: &Film, marks: Marks) {
        let groups = [&self.group, &film.view_group, &film.film_group].into_iter().zip(0..);
        match &self.shading {
            Shading::Compute(pipeline) => {
                let descriptor =
                    wgpu::ComputePassDescriptor { label: Some("shade"), timestamp_writes: marks.compute_shading() };
                let mut pass = encoder.begin_compute_pass(&descriptor);
                pass.set_pipeline(pipeline);
                groups.for_each(|(group, index)| pass.set_bind_group(index, group, &[]));
                pass.dispatch_workgroups(film.size.x.div_ceil(8), film.size.y.div_ceil(8), 1);
            }
            Shading::Fragment(pipeline) => {
                let depth =
                    wgpu::RenderPassDepthStencilAttachment { view: &film.depth, depth_ops: None, stencil_ops: None };
                let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                    label: Some("shade"),
                    depth_stencil_attachment: Some(depth),
                    timestamp_writes: marks.fragment_shading(),
                    ..Default::default()
                });
                pass.set_pipeline(pipeline);
                groups.for_each(|(group, index)| pass.set_bind_group(index, group, &[]));
                pass.draw(0..3, 0..1);
            }
        }
    }

    fn view(&self, camera: &Camera, film: &Film) -> layout::View {
        let picture = film.picture_size.as_vec2();
        let seen = layout::View {
            picture_window: ((film.corner.as_vec2() + 0.5) / picture, picture.recip()).into(),
            showpiece_eye: camera.eye.as_vec3(),
            sample: film.samples,
            size: film.size,
            ..projection(camera, &self.geometry, film)
        };
        self.lit(camera.world_from_camera(), seen)
    }

    /// Adds the light to a view that holds its projection and sample number. Other hosts share this part.
    pub(super) fn lit(&self, world_from_camera: DMat3, view: layout::View) -> layout::View {
        let environment_from_world = self.lighting.environment_from_world(world_from_camera);
        let world_from_first_stone =
            self.stones.first().map_or(DMat3::IDENTITY, |stone| unpadded(stone.world_from_unit));
        layout::View {
            environment_from_world: mat3x3(environment_from_world),
            environment_from_first_stone: mat3x3(environment_from_world * world_from_first_stone),
            metal_environment_from_world: mat3x3(self.metal_lighting.environment_from_world(world_from_camera)),
            environment_scale: self.lighting.scale,
            metal_environment_scale: self.metal_lighting.scale,
            occluders: self.occluders,
            world_from_camera: mat3x3(world_from_camera),
            ground_from_world: self.ground_from_world.as_mat4(),
            index_shifts: super::spectrum::index_shifts(view.sample) / CHANNEL_SPREAD,
            shadow: self.settings.picture.shadow,
            axis_weights: crate::showpiece::colour_weights(world_from_camera.z_axis).as_vec3(),
            draws_background: match self.settings.picture.background {
                Background::Environment => 1 + u32::from(self.lighting.room.is_some()),
                _ => 0,
            },
            stone_count: self.geometry.stone_order.len() as u32,
            ..view
        }
    }
}
