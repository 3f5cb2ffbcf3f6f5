//! Each stone's shader record, and the shader variant that the stones need together.

use super::lighting::Lighting;
use crate::{scene::Geometry, tables::max_software_sdf_bounces};
use gemcube_model::{
    Scene, Species,
    options::{Look, Surroundings, Tracer},
    stone_optics_under,
};
use gemcube_shaders::{
    Switch, Variant,
    layout::{self, mat3x3},
    tracer_bit,
};
use glam::Vec3;

/// Nearly every path gets out far sooner.
const TAIL_BOUNCES: i32 = 64;

pub struct Records {
    /// In the order of the geometry's stones.
    pub stones: Vec<layout::Stone>,
    /// The variant specialised for exactly these stones.
    pub variant: Variant,
    /// A general variant, which draws the same picture and also supports any other gems.
    pub for_any_gem: Variant,
    /// The most hits that `traced` follows in a stone after its `bounces`.
    pub tail_bounces: i32,
}

impl Records {
    /// `shapes` tell where each shape's data lies in the tables.
    pub fn new(scene: &Scene, geometry: &Geometry, shapes: &[layout::Stone], look: &Look, lighting: &Lighting) -> Self {
        let optics = stone_optics_under(scene, &look.materials, look.light.kelvin());
        let conditions = lighting.conditions(look);
        let record = |&index: &usize| {
            let stone = &scene.stones[index];
            let placed = geometry.centred_from_world * scene.world_from_unit(stone);
            let radius = placed.x_axis.length();
            let (shape, in_tables) = (&scene.shapes[stone.shape], shapes[stone.shape]);
            layout::Stone {
                world_from_unit: mat3x3(placed.matrix3 / radius),
                centre: placed.translation.as_vec3(),
                radius: radius as f32,
                up: shape.axes.up.as_vec3(),
                optics: layout::Optics::new(&optics[index], shape, &conditions)
                    .with_inclusions_at(in_tables.optics.first_inclusion),
                scattering: optics[index].gem.scattering * shape.half_widths_per_radius(),
                phenomenon: Species::of(&optics[index].gem).map_or(0, |species| species.phenomenon as u32),
                ..in_tables
            }
        };
        let stones: Vec<_> = geometry.stone_order.iter().map(record).collect();

        // A switch is on when some record uses it.
        let any = |uses: fn(&layout::Stone) -> bool| stones.iter().any(uses);
        let tracers = stones.iter().fold(0, |tracers, stone| tracers | stone.tracer);
        let of_scene = Variant::new(tracers, look.tracing.mode)
            .with(Switch::Clefts, any(|stone| stone.cleft != Vec3::ZERO))
            .with(Switch::Scattering, any(|stone| stone.scattering > 0.0))
            .with(Switch::Curved, any(|stone| stone.normals_offset != 0))
            .with(Switch::Inclusions, any(|stone| stone.optics.first_inclusion < stone.optics.inclusions_end))
            .with(Switch::Polish, any(|stone| stone.optics.haze > 0.0))
            .with(Switch::Footprints, look.filters_small_stones && look.tracing.surroundings == Surroundings::None)
            .with(Switch::Props, !scene.props.is_empty())
            .with(Switch::HeadShadow, lighting.needs_head_shadow)
            .with(Switch::Mirror, look.backdrop.reflection > 0.0)
            .with(Switch::Ground, look.backdrop.shadow > 0.0);
        let with_gems = |any: &dyn Fn(fn(&layout::Optics) -> bool) -> bool| {
            let variant = of_scene.with_gems(look.tracing.fire, any);
            // `exact` compiles to slower code when absorption is compiled out.
            let is_colourless = variant.has(Switch::Colourless) && tracers & tracer_bit(Tracer::Exact) == 0;
            let emits = variant.has(Switch::Fluorescence) && conditions.ultraviolet != Vec3::ZERO;
            variant.with(Switch::Colourless, is_colourless).with(Switch::Fluorescence, emits)
        };
        let variant = with_gems(&|uses| stones.iter().any(|stone| uses(&stone.optics)));
        Self { variant, for_any_gem: with_gems(&|_| !stones.is_empty()), stones, tail_bounces: TAIL_BOUNCES }
    }

    pub fn set(&mut self, switch: Switch, is_on: bool) {
        (self.variant, self.for_any_gem) = (self.variant.with(switch, is_on), self.for_any_gem.with(switch, is_on));
    }
}

pub fn limit_software_sdf(records: &mut Records) -> Option<String> {
    let (mut note, paths) = (None, if records.variant.has(Switch::ChannelPaths) { 3 } else { 1 });
    for stone in records.stones.iter_mut().filter(|stone| stone.tracer == tracer_bit(Tracer::Sdf)) {
        let limit = max_software_sdf_bounces(stone.size, paths) as i32;
        records.tail_bounces = records.tail_bounces.min(limit - stone.optics.bounces).max(0);
        if stone.optics.bounces > limit {
            stone.optics.bounces = limit;
            note = Some(format!(
                "on a software adapter, `sdf` takes at most {limit} bounces in a stone of {} planes",
                stone.size
            ));
        }
    }
    note
}
