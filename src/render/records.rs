//! What the shader needs to know of each stone, and which variant of it they need together.

use super::{
    Stage,
    layout::{self, mat3x3},
    shader::{Variant, tracer_bit},
    tables::{Tables, most_software_sdf_bounces},
};
use crate::settings::{Fire, Settings, Tracer};
use anyhow::Result;
use glam::Vec3;

/// Traps enough light to make any mesh sparkle, and lets some out for fire.
const CHEAP_CRITICAL_DEGREES: f32 = 7.0;

impl crate::settings::Tracing {
    /// The critical angle in force, unless it is the physical one.
    pub fn lowered_degrees(&self) -> Option<f32> {
        self.critical_angle.or((self.tracer == Tracer::Cheap).then_some(CHEAP_CRITICAL_DEGREES))
    }
}

pub fn stone_records(stage: &Stage, tables: &Tables, settings: &Settings) -> Result<Vec<layout::Stone>> {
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

pub fn variant(stones: &[layout::Stone], settings: &Settings, props: bool) -> Variant {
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

pub fn bound_software_sdf(stones: &mut [layout::Stone], variant: Variant) -> Option<String> {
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
