//! A scene and a look, uploaded and bound for the shaders. Every pass that runs the light loop starts from this.

use super::{
    lighting::{EnvironmentLoader, Lighting},
    records::{Records, limit_software_sdf},
    spectrum,
};
use crate::{
    context::Context,
    device::{Id, Route},
    piece::{PieceBindings, PieceInputs},
    scene::{Geometry, MAX_OCCLUDERS, TracedShape},
    tables::Outside,
};
use anyhow::Result;
use gemcube_model::environment::Purpose;
use gemcube_model::{
    CHANNEL_SPREAD, Scene, Shape, Surface, has_coloured_stones,
    options::{Background, Integrator, Look, Surroundings},
    prop_surfaces, require,
};
use gemcube_shaders::{
    Switch,
    layout::{self, mat3x3, unpadded},
};
use glam::{DMat3, DMat4, Vec4};
use std::sync::Arc;
use wgpu::BindingResource::{Sampler, TextureView};

/// The path tracer's storage buffers: the stones, the tables' rows, the film, the photon splats and two AOVs.
const TRACED_BUFFERS: u32 = 6;

pub struct PreparedScene {
    pub context: Context,
    pub scene: Arc<Scene>,
    /// The look, after its mode's overrides, and with surroundings off where they would change nothing.
    pub look: Look,
    pub route: Route,
    /// Notes for the user about how the shot is drawn, such as fallbacks.
    pub notes: Vec<String>,
    pub shapes: Vec<TracedShape>,
    pub geometry: Arc<Geometry>,
    pub records: Records,
    pub group: wgpu::BindGroup,
    pub lighting: Lighting,
    pub metal_lighting: Lighting,
    /// One for each prop, in the scene's order.
    pub surfaces: Vec<Surface>,
    /// The bindings for rays through the whole piece. `None` if surroundings are off.
    pub piece: Option<PieceBindings>,
    occluders: u32,
    occluders_from_world: Vec4,
    ground_from_world: DMat4,
}

impl PreparedScene {
    pub fn new(context: &Context, scene: &Arc<Scene>, look: &Look, environments: EnvironmentLoader) -> Result<Self> {
        context.sweep();
        let (gpu, mut look) = (&context.gpu, look.for_mode());
        look.tracing.surroundings = needed_surroundings(scene, &look);
        let surroundings = look.tracing.surroundings;
        let is_whole = surroundings != Surroundings::None;
        let buffers = gpu.device.limits().max_storage_buffers_per_shader_stage;
        require!(
            surroundings != Surroundings::Traced || buffers >= TRACED_BUFFERS,
            TooLarge,
            "`traced` needs {TRACED_BUFFERS} storage buffers in a shader, and this device allows {buffers}"
        );
        let lighting = Lighting::new(
            environments,
            Purpose::of_stones(&look.light, has_coloured_stones(scene, &look.materials)),
            &look.light,
        )?;
        let metal_lighting = if scene.props.is_empty() && look.light.metal_env.is_none() {
            lighting.clone()
        } else {
            Lighting::new(environments, Purpose::of_metal(&look.light), &look.light)?
        };
        let geometry = context.scene_cache.geometry(scene)?;
        let (ground_from_world, shadow_texels) =
            context.scene_cache.ground(scene, &geometry, look.backdrop.has_ground().then_some(look.ground));

        let triangles = scene.solid_props().map(|prop| scene.meshes[prop.mesh].triangles.len()).sum::<usize>();
        let wants_occluders = look.light.occlusion && !is_whole;
        let is_occluded = wants_occluders && (1..=MAX_OCCLUDERS).contains(&triangles);
        let (tracer, max_baked) = (look.tracing.tracer, context.tables.max_baked());
        let (shapes, (occluders, tree)) = rayon::join(
            || context.bakes.traced_shapes(scene, tracer, context.waits_for_bakes, max_baked),
            || {
                let tree = (is_whole && !scene.props.is_empty()).then(|| context.scene_cache.prop_tree(scene));
                (is_occluded.then(|| context.scene_cache.occluders(scene)), tree)
            },
        );
        let props = (occluders.as_ref().map(|tree| (Id::of(tree), &tree.bvh.rows[..])))
            .or(tree.as_ref().map(|tree| (Id::of(tree), &tree.rows[..])));
        let outside = Outside { props, has_blases: is_whole };
        let tables = context.tables.get(&context.bakes, &shapes, look.materials.clarity, &outside)?;
        let occlusion_note = (wants_occluders && triangles > MAX_OCCLUDERS)
            .then(|| format!("the metal has no occlusion, which stops at {MAX_OCCLUDERS} triangles"));
        let mut notes: Vec<_> = shapes.iter().filter_map(|shape| shape.note.clone()).chain(occlusion_note).collect();
        notes.extend(gemcube_model::idle_materials(scene, &look.materials));

        let mut records = Records::new(scene, &geometry, &tables.shapes, &look, &lighting);
        records.set(Switch::Occlusion, is_occluded || (surroundings == Surroundings::Baked && look.light.occlusion));
        if gpu.is_software() {
            notes.extend(limit_software_sdf(&mut records));
        }
        let stones = gpu.buffer("stones", wgpu::BufferUsages::STORAGE, &records.stones)?;
        let first_stone = gpu.uniform("lone stone", &records.stones.first().copied().unwrap_or_default());
        let resources = [
            stones.as_entire_binding(),
            tables.rows.binding(),
            tables.cells.binding(),
            TextureView(&tables.texels),
            Sampler(
                &gpu.device.create_sampler(&wgpu::SamplerDescriptor { label: Some("nearest"), ..Default::default() }),
            ),
            TextureView(&lighting.cubemap.texels),
            Sampler(&gpu.linear_sampler(wgpu::AddressMode::ClampToEdge)),
            TextureView(&metal_lighting.cubemap.texels),
            TextureView(&shadow_texels),
            first_stone.as_entire_binding(),
        ];
        let group = gpu.bind_group("scene", &context.pipelines.shot_layout, &resources);
        let (surfaces, is_traced) = (prop_surfaces(scene, &look.materials), surroundings == Surroundings::Traced);
        let inputs = PieceInputs {
            scene,
            geometry: &geometry,
            blases: &tables.blases,
            props_root: tables.occluders,
            tree: tree.as_deref(),
            stones: &records.stones,
            surfaces: &surfaces,
        };
        let lights = is_traced.then(|| [&lighting, &metal_lighting].map(|light| &light.cubemap.lights.table(gpu).0));
        let piece = is_whole
            .then(|| context.piece_cache.piece(&context.pipelines.piece, &inputs, &group, lights))
            .transpose()?;
        if let Some(piece) = &piece {
            notes.extend_from_slice(&piece.notes);
            records.set(Switch::Probes, !is_traced);
            records.set(Switch::Panes, !is_traced && piece.has_panes);
        }
        let tree_from_centred = occluders.map(|tree| tree.tree_from_world * geometry.centred_from_world.inverse());
        Ok(Self {
            route: Route::new(look.tracing.path, &gpu.name(), gpu.is_software()),
            group,
            surfaces,
            piece,
            context: context.clone(),
            scene: scene.clone(),
            occluders: tables.occluders,
            occluders_from_world: tree_from_centred.map_or(Vec4::W, |to| to.translation.extend(to.x_axis.x).as_vec4()),
            look,
            notes,
            shapes,
            geometry,
            records,
            lighting,
            metal_lighting,
            ground_from_world,
        })
    }

    /// Fails unless the integrator is the light loop. `action` completes the error's "cannot be", as in "exported".
    pub fn require_light_loop(&self, action: &str) -> Result<()> {
        let has_it = self.look.integrator == Integrator::Physical;
        require!(has_it, BadValue, "the showpiece has a shader of its own, and cannot be {action}");
        Ok(())
    }

    /// Fills in the lighting fields of a view that already holds its projection and sample index.
    pub fn lit(&self, world_from_camera: DMat3, view: layout::View) -> layout::View {
        let environment_from_world = self.lighting.environment_from_world(world_from_camera);
        let world_from_first_stone =
            self.records.stones.first().map_or(DMat3::IDENTITY, |stone| unpadded(stone.world_from_unit));
        layout::View {
            environment_from_world: mat3x3(environment_from_world),
            environment_from_first_stone: mat3x3(environment_from_world * world_from_first_stone),
            metal_environment_from_world: mat3x3(self.metal_lighting.environment_from_world(world_from_camera)),
            environment_scale: self.lighting.scale,
            metal_environment_scale: self.metal_lighting.scale,
            occluders: self.occluders,
            occluders_from_world: self.occluders_from_world,
            world_from_camera: mat3x3(world_from_camera),
            ground_from_world: self.ground_from_world.as_mat4(),
            index_shifts: spectrum::index_shifts(view.sample) / CHANNEL_SPREAD,
            shadow: self.look.backdrop.shadow,
            reflection: self.look.backdrop.reflection,
            draws_background: match self.look.backdrop.background {
                Background::Environment => 1 + u32::from(self.lighting.cubemap.room.is_some()),
                _ => 0,
            },
            stone_count: self.records.stones.len() as u32,
            ..view
        }
    }
}

/// Switches surroundings off where they add nothing, as around a loose stone: the light loop alone has no noise.
fn needed_surroundings(scene: &Scene, look: &Look) -> Surroundings {
    let is_needless = match (&scene.stones[..], &scene.props[..], look.tracing.surroundings) {
        ([stone], [], Surroundings::Traced) => look.backdrop.shadow == 0.0 && is_convex(&scene.shapes[stone.shape]),
        ([_], [], _) => true,
        _ => false,
    };
    if is_needless || look.integrator != Integrator::Physical || look.tracing.mode.measures() {
        Surroundings::None
    } else {
        look.tracing.surroundings
    }
}

/// A shape with too many facets to test quickly counts as not convex.
fn is_convex(shape: &Shape) -> bool {
    let (planes, points) = (shape.mesh.planes(), shape.mesh.positions());
    planes.len() * points.len() < 1 << 24
        && planes.iter().all(|plane| points.iter().all(|point| plane.dot(point.extend(-1.0)) < 5e-3))
}
