//! A scene and a look, uploaded and bound for the shaders. Every pass that runs the light loop starts from this.

use super::{
    lighting::{EnvironmentLoader, Lighting},
    records::{Records, limit_software_sdf},
    spectrum,
};
use crate::{
    context::Context,
    device::{Gpu, Id, Route},
    passes::Variants,
    piece::{PieceBindings, PieceInputs},
    scene::{Geometry, TracedShape},
    tables::Outside,
};
use anyhow::Result;
use gemcube_model::environment::Purpose;
use gemcube_model::{
    CHANNEL_SPREAD, Pattern, Scene, Surface, has_coloured_stones,
    options::{Background, Integrator, Look, Surroundings},
    prop_surfaces, require, stone_gems,
};
use gemcube_shaders::{
    Switch,
    layout::{self, mat3x3, unpadded},
};
use glam::{DMat3, DMat4};
use image::RgbaImage;
use std::{collections::BTreeSet, sync::Arc};
use wgpu::BindingResource::{Sampler, TextureView};

/// The path tracer's storage buffers: the stones, the tables' rows, the film, its pixel lists, its tiles, the photon
/// splats and two AOVs. It is WebGPU's default limit.
const TRACED_BUFFERS: u32 = 8;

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
    /// The bindings for rays through the whole piece. `None` if the shot casts none.
    pub piece: Option<PieceBindings>,
    /// The image that takes the place of the look's background.
    pub backdrop: Option<wgpu::TextureView>,
    ground_from_world: DMat4,
}

impl PreparedScene {
    pub fn new(
        context: &Context,
        (scene, look): (&Arc<Scene>, &Look),
        environments: EnvironmentLoader,
        backdrop: Option<&Arc<RgbaImage>>,
    ) -> Result<Self> {
        context.sweep();
        let (gpu, mut look, mut notes) = (&context.gpu, look.for_mode(), Vec::new());
        if needed_surroundings(scene, &look) == Surroundings::Traced
            && let Some(note) = why_untraceable(gpu)
        {
            look.tracing.surroundings = Surroundings::Baked;
            notes.push(note);
        }
        look.tracing.surroundings = needed_surroundings(scene, &look);
        let surroundings = look.tracing.surroundings;
        let is_occluded = look.light.occlusion && !scene.props.is_empty();
        let casts_rays = surroundings != Surroundings::None || is_occluded;
        let (mut shapes, mut tree) = (Vec::new(), None);
        // The rooms and the meshes go to the GPU while other threads bake.
        let (lighting, metal_lighting, geometry, (ground_from_world, shadow_texels)) =
            rayon::in_place_scope(|scope| {
                let (tracer, waits, max_baked) =
                    (look.tracing.tracer, context.waits_for_bakes, context.tables.max_baked());
                let (shapes, tree) = (&mut shapes, &mut tree);
                scope.spawn(move |_| *shapes = context.bakes.traced_shapes(scene, tracer, waits, max_baked));
                if casts_rays && !scene.props.is_empty() {
                    scope.spawn(|_| *tree = Some(context.scene_cache.prop_tree(scene)));
                }
                let [lighting, metal_lighting] = lightings(environments, scene, &look)?;
                let geometry = context.scene_cache.geometry(scene)?;
                let ground =
                    context.scene_cache.ground(scene, &geometry, look.backdrop.has_ground().then_some(look.ground));
                anyhow::Ok((lighting, metal_lighting, geometry, ground))
            })?;
        let outside =
            Outside { props: tree.as_ref().map(|tree| (Id::of(tree), &tree.rows[..])), has_blases: casts_rays };
        let tables = context.tables.get(&context.bakes, &shapes, look.materials.clarity, &outside)?;
        // A milky stone is always curved, so its tracer is no fallback.
        let clear = scene.stones.iter().zip(stone_gems(scene, &look.materials)).filter(|(_, gem)| !gem.is_opaque());
        let clear: BTreeSet<usize> = clear.map(|(stone, _)| stone.shape).collect();
        notes.extend(clear.into_iter().filter_map(|shape| shapes[shape].note.clone()));
        notes.extend(gemcube_model::idle_materials(scene, &look.materials));

        let mut records = Records::new(scene, &geometry, &tables.shapes, &look, &lighting);
        let (surfaces, is_traced) = (prop_surfaces(scene, &look.materials), surroundings == Surroundings::Traced);
        let is_alone = scene.props.is_empty() && scene.stones.len() == 1 && !look.backdrop.shows_caustics();
        let is_clear = !records.variant.has(Switch::Scattering);
        let has_branches = is_traced && !(is_alone && is_clear && tables.blases[scene.stones[0].shape].is_convex);
        let lights = has_branches.then(|| [&lighting, &metal_lighting].map(|light| light.cubemap.lights.table(gpu)));
        let any_prop = |has: fn(&Surface) -> bool| casts_rays && surfaces.iter().any(has);
        // A black prop, such as an engraving's fill, would show none.
        let is_matte = |prop: &Surface| prop.metallic < 0.5 && prop.base_colour.max_element() > 0.025;
        let receives_caustics = look.backdrop.shows_caustics() || any_prop(is_matte);
        let switches = [
            (Switch::Occlusion, has_branches || casts_rays && !is_traced && look.light.occlusion),
            (Switch::Probes, surroundings == Surroundings::Baked),
            (Switch::NeutralStones, look.light.neutral_stones > 0.0 && any_prop(|prop| prop.metallic >= 0.5)),
            (Switch::Backdrop, backdrop.is_some()),
            (Switch::Textures, any_prop(|prop| prop.texture.is_some() || prop.detail.is_some())),
            (Switch::SeeThrough, any_prop(|prop| prop.opacity.is_some())),
            (Switch::Patterns, is_traced && any_prop(|prop| prop.pattern != Pattern::None)),
            (Switch::Details, is_traced && any_prop(|prop| prop.detail.is_some())),
            (Switch::Branches, has_branches),
            (Switch::WalksIn, has_branches && tables.blases.iter().any(|blas| blas.is_walked)),
            (Switch::AllWalkIn, has_branches && tables.blases.iter().all(|blas| blas.is_walked)),
            (Switch::Photons, receives_caustics && lights.is_some_and(|both| both.iter().any(|light| light.1))),
            (Switch::Aovs, has_branches && look.tracing.denoise != Some(false)),
        ];
        switches.into_iter().for_each(|(switch, is_on)| records.set(switch, is_on));
        // Another channel's path would need more than a slot holds.
        for variant in [&mut records.variant, &mut records.for_any_gem] {
            *variant = variant.with(Switch::PathsPause, has_branches && !variant.has(Switch::ChannelPaths));
        }
        if gpu.is_software() {
            notes.extend(limit_software_sdf(&mut records));
        }
        let backdrop = backdrop.map(|picture| context.scene_cache.colours(Some(picture)));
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
            TextureView(backdrop.as_ref().unwrap_or(&shadow_texels)),
        ];
        let group = gpu.bind_group("scene", &context.pipelines.shot_layout, &resources);
        let inputs = PieceInputs {
            scene,
            geometry: &geometry,
            blases: &tables.blases,
            props_root: tables.props_root,
            tree: tree.as_deref(),
            stones: &records.stones,
            surfaces: &surfaces,
            variant: records.variant,
        };
        let lights = lights.map(|both| both.map(|light| &light.0));
        let piece = casts_rays
            .then(|| context.piece_cache.piece(&context.pipelines.piece, &inputs, &group, lights))
            .transpose()?;
        if let Some(piece) = &piece {
            notes.extend_from_slice(&piece.notes);
            records.set(Switch::Panes, surroundings == Surroundings::Baked && piece.has_panes);
        }
        Ok(Self {
            route: Route::new(look.tracing.path, gpu.is_software()),
            group,
            surfaces,
            piece,
            context: context.clone(),
            scene: scene.clone(),
            backdrop,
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

    pub fn variants(&self) -> Variants {
        (self.records.variant, self.context.compiles_ahead.then_some(self.records.for_any_gem))
    }

    /// Whether a pixel that shows nothing of the subject has light or a shadow of its own.
    pub fn draws_empty_pixels(&self) -> bool {
        self.look.backdrop.background == Background::Environment || self.look.backdrop.shadow > 0.0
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
            world_from_camera: mat3x3(world_from_camera),
            ground_from_world: self.ground_from_world.as_mat4(),
            index_shifts: spectrum::index_shifts(view.sample) / CHANNEL_SPREAD,
            shadow: self.look.backdrop.shadow,
            key_lamp: self.metal_lighting.cubemap.key_lamp,
            is_tent: self.metal_lighting.cubemap.is_tent.into(),
            neutral_stones: self.look.light.neutral_stones,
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

/// The stones' lighting, and the metal's.
fn lightings(
    environments: EnvironmentLoader,
    scene: &Scene,
    Look { light, materials, .. }: &Look,
) -> Result<[Lighting; 2]> {
    let of_stones =
        Lighting::new(environments, Purpose::of_stones(light, has_coloured_stones(scene, materials)), light)?;
    let has_own = Purpose::needs_metal_light(scene, materials) || light.metal_env.is_some();
    let of_metal =
        if has_own { Lighting::new(environments, Purpose::of_metal(light), light)? } else { of_stones.clone() };
    Ok([of_stones, of_metal])
}

/// A note for the user, if this device cannot trace paths.
pub fn why_untraceable(gpu: &Gpu) -> Option<String> {
    let buffers = gpu.device.limits().max_storage_buffers_per_shader_stage;
    (buffers < TRACED_BUFFERS).then(|| {
        format!("the surroundings are `baked`: `traced` needs {TRACED_BUFFERS} storage buffers, and this device allows {buffers}")
    })
}

/// Switches surroundings off where they add nothing: a loose stone has no probe to march, and one with a lowered
/// critical angle has no true picture to reach.
pub fn needed_surroundings(scene: &Scene, look: &Look) -> Surroundings {
    let is_loose = scene.stones.len() == 1 && scene.props.is_empty();
    let is_true = look.tracing.surroundings == Surroundings::Traced
        && (look.tracing.lowered_degrees().is_none() || look.backdrop.shows_caustics());
    if is_loose && !is_true || look.integrator != Integrator::Physical || look.tracing.mode.measures() {
        Surroundings::None
    } else {
        look.tracing.surroundings
    }
}
