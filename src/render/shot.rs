//! A stage with its settings resolved: all that is needed to add a sample, but the camera.

use super::{
    Film, Lighting, Renderer, Stage,
    geometry::Geometry,
    gpu::attachment,
    layout::{self, mat3x3},
    pipelines::{Drawn, Shading},
    shader::{Variant, tracer_bit},
    tables::{Tables, most_software_sdf_bounces},
    timing::Marks,
};
use crate::{
    scene::{Camera, Surface},
    settings::{Background, CHANNEL_SPREAD, Fire, Settings, ShadingPath, Tracer},
};
use anyhow::Result;
use glam::{DMat3, DMat4, DVec2, DVec3, DVec4, Vec3};
use std::sync::Arc;
use wgpu::BindingResource::{Sampler, TextureView};

/// Traps enough light to make any mesh sparkle, and lets some out for fire.
const CHEAP_CRITICAL_DEGREES: f32 = 7.0;

impl crate::settings::Tracing {
    /// The critical angle in force, unless it is the physical one.
    pub fn lowered_degrees(&self) -> Option<f32> {
        self.critical_angle.or((self.tracer == Tracer::Cheap).then_some(CHEAP_CRITICAL_DEGREES))
    }
}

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
            rough_step: tables.has_rough_planes,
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
        ];
        let shot = Self {
            settings: settings.clone(),
            notes,
            renderer: renderer.clone(),
            geometry: geometry.clone(),
            draw_states: geometry.draws.iter().map(draw_state).collect(),
            prop_materials: gpu.buffer("materials", wgpu::BufferUsages::VERTEX, &materials)?,
            shading: renderer.pipelines.shading(variant, settings.tracing.path != ShadingPath::Fragment),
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
        layout::View {
            environment_from_world: mat3x3(self.lighting.environment_from_world(world_from_camera)),
            metal_environment_from_world: mat3x3(self.metal_lighting.environment_from_world(world_from_camera)),
            environment_scale: self.lighting.scale,
            metal_environment_scale: self.metal_lighting.scale,
            occluders: self.occluders,
            world_from_camera: mat3x3(world_from_camera),
            ground_from_world: self.ground_from_world.as_mat4(),
            index_shifts: super::spectrum::index_shifts(view.sample) / CHANNEL_SPREAD,
            shadow: self.settings.picture.shadow,
            axis_weights: crate::showpiece::colour_weights(world_from_camera.z_axis).as_vec3(),
            draws_background: u32::from(self.settings.picture.background == Background::Environment),
            stone_count: self.geometry.stone_order.len() as u32,
            ..view
        }
    }
}

/// The part of a view that follows from the camera, the tile and the sample's offset.
fn projection(camera: &Camera, geometry: &Geometry, film: &Film) -> layout::View {
    let [eye, target] = [camera.eye, camera.target].map(|point| geometry.centred_from_world.transform_point3(point));
    let DMat3 { x_axis: right, y_axis: up, z_axis: back } = camera.world_from_camera();
    let picture = film.picture_size.as_dvec2();
    // Lengths across the frame: at unit depth for a perspective, and at any depth without one.
    let half_frame =
        camera.half_frame(picture.x / picture.y) * if camera.orthographic { eye.distance(target) } else { 1.0 };
    let per_pixel = 2.0 * half_frame / picture * DVec2::new(1.0, -1.0);
    let first_sample = (film.corner.as_dvec2() + film.next_offset() - picture / 2.0) * per_pixel;
    let half_film = film.size.as_dvec2() / 2.0 * per_pixel;
    let middle = first_sample - per_pixel / 2.0 + half_film;

    let from_eye = |axis: DVec3| axis.extend(-axis.dot(eye));
    let depth = from_eye(-back);
    // Depth is reversed. The scene lies within 1 of the origin, which is at the depth `depth.w`.
    let (clip_z, clip_w) = if camera.orthographic {
        ((DVec4::W * (depth.w + 1.1) - depth) / 2.2, DVec4::W)
    } else {
        (DVec4::W * (0.9 * (depth.w - 1.0)).max(1e-5), depth)
    };
    let clip_x = (from_eye(right) - clip_w * middle.x) / half_film.x;
    let clip_y = (from_eye(up) - clip_w * middle.y) / -half_film.y;

    let across = DMat3::from_cols(right * per_pixel.x, up * per_pixel.y, right * first_sample.x + up * first_sample.y);
    let constant = |vector| DMat3::from_cols(DVec3::ZERO, DVec3::ZERO, vector);
    let (origin, direction) = if camera.orthographic {
        (constant(eye) + across, constant(-back))
    } else {
        (constant(eye), constant(-back) + across)
    };
    layout::View {
        clip_from_world: DMat4::from_cols(clip_x, clip_y, clip_z, clip_w).transpose().as_mat4(),
        ray_origin: mat3x3(origin),
        ray_direction: mat3x3(direction),
        depth_plane: depth.as_vec4(),
        ..Default::default()
    }
}

fn stone_records(stage: &Stage, tables: &Tables, settings: &Settings) -> Result<Vec<layout::Stone>> {
    let (scene, tracing) = (&stage.scene, &settings.tracing);
    let optics = settings.stone_optics(scene)?;
    let lowered = tracing.lowered_degrees();
    let lighting = stage.renderer.stone_lighting(&settings.light)?;
    // The shader scales the whole of a stone's light as it scales the environment's.
    let ultraviolet = f32::from(lighting.room.is_some_and(|room| room.is_ultraviolet)) * settings.light.env_gain
        / lighting.scale.max(Vec3::splat(1e-30));
    let record = |&index: &usize| {
        let stone = &scene.stones[index];
        let placed = stage.geometry.centred_from_world * scene.world_from_unit(stone);
        let radius = placed.x_axis.length();
        let (shape, in_tables) = (&scene.shapes[stone.shape], tables.shapes[stone.shape]);
        let [crystal_axes, crystal_absorption] =
            optics[index].crystal.unwrap_or([glam::Mat3::ZERO; 2]).map(|matrix| mat3x3(matrix.as_dmat3()));
        layout::Stone {
            world_from_unit: mat3x3(placed.matrix3 / radius),
            centre: placed.translation.as_vec3(),
            radius: radius as f32,
            up: shape.axes.up.as_vec3(),
            optics: layout::Optics {
                ior: optics[index].ior,
                cos_lowered: lowered.map_or(0.0, |degrees| degrees.to_radians().cos().max(0.0)),
                absorption: optics[index].absorption,
                bounces: tracing.bounces as i32,
                crystal_axes,
                crystal_absorption,
                glow: optics[index].fluorescence * ultraviolet,
                half_widths_per_radius: (2.0 * shape.mesh.radius() / shape.axes.width) as f32,
                haze_light: lighting.mean,
                haze: settings.grades.haze(),
                ..in_tables.optics
            },
            ..in_tables
        }
    };
    Ok(stage.geometry.stone_order.iter().map(record).collect())
}

fn variant(stones: &[layout::Stone], settings: &Settings, props: bool) -> Variant {
    let disperses = stones.iter().any(|stone| stone.optics.ior != Vec3::splat(stone.optics.ior.y));
    Variant {
        tracers: stones.iter().fold(0, |tracers, stone| tracers | stone.tracer),
        exit_fire: disperses && settings.tracing.fire == Fire::Exit,
        channel_paths: disperses && settings.tracing.fire != Fire::Exit,
        clefts: stones.iter().any(|stone| stone.tracer == tracer_bit(Tracer::Baked) && stone.cleft != Vec3::ZERO),
        // `exact` compiles to slower code without its absorption.
        colourless: stones
            .iter()
            .all(|stone| stone.optics.absorption == Vec3::ZERO && stone.tracer != tracer_bit(Tracer::Exact)),
        curved: stones.iter().any(|stone| stone.normals_offset != 0),
        props,
        mode: settings.tracing.mode,
        spectral: disperses && settings.tracing.fire == Fire::Spectral,
        pleochroism: stones.iter().any(|stone| stone.optics.crystal_axes != layout::Mat3x3::default()),
        inclusions: stones.iter().any(|stone| stone.optics.first_inclusion < stone.optics.inclusions_end),
        fluorescence: stones.iter().any(|stone| stone.optics.glow != Vec3::ZERO),
        polish: settings.grades.haze() > 0.0,
        ground: settings.picture.shadow > 0.0,
        showpiece: settings.tracing.showpiece,
        ..Variant::default()
    }
}

fn bound_software_sdf(stones: &mut [layout::Stone], variant: Variant) -> Option<String> {
    let mut note = None;
    for stone in stones.iter_mut().filter(|stone| stone.tracer == tracer_bit(Tracer::Sdf)) {
        let most = most_software_sdf_bounces(stone.size, if variant.channel_paths { 3 } else { 1 }) as i32;
        if stone.optics.bounces > most {
            stone.optics.bounces = most;
            note = Some(format!(
                "on a software adapter, `sdf` takes at most {most} bounces in a stone of {} planes",
                stone.size
            ));
        }
    }
    note
}
