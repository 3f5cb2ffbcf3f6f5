//! A stone's material as the light loop reads it. Every host gets its record from here: the renderer, the web page,
//! Unity, Bevy and the bare shaders.

use crate::{
    Switch, Variant,
    layout::{Mat3x3, Optics, mat3x3},
};
use gemcube_model::{
    Inclusion, InclusionSet, Shape, StoneOptics,
    options::{Clarity, Fire},
};
use glam::{Mat3, Vec3, Vec4};

const ROWS_PER_INCLUSION: usize = 2;

/// The inputs of a material record other than the gem: tracing limits, the clarity grade and the lighting.
#[derive(Clone, Copy, Debug, Default)]
pub struct Conditions {
    pub bounces: u32,
    pub lowered_critical_degrees: Option<f32>,
    pub clarity: Clarity,
    /// The factor from a gem's fluorescence to its emission, in the units of the host's environment.
    pub ultraviolet: Vec3,
    /// The mean radiance of the host's environment, in that environment's units.
    pub mean_light: Vec3,
}

impl Optics {
    /// The record of one stone. Its inclusions are a range of the shape's [`inclusion_rows`].
    pub fn new(stone: &StoneOptics, shape: &Shape, conditions: &Conditions) -> Self {
        let rows = |set: InclusionSet| (ROWS_PER_INCLUSION * set.count(conditions.clarity)) as u32;
        let first_inclusion = if stone.inclusions == InclusionSet::Garden { rows(InclusionSet::Crystals) } else { 0 };
        Self {
            ior: stone.ior,
            cos_lowered: conditions.lowered_critical_degrees.map_or(0.0, |degrees| degrees.to_radians().cos().max(0.0)),
            absorption: stone.bands.map_or(stone.absorption, |fit| fit.absorption * shape.half_widths_per_radius()),
            bounces: conditions.bounces as i32,
            crystal_axes: mat3x3(stone.crystal_axes.as_dmat3()),
            crystal_absorption: mat3x3(stone.pleochroism.unwrap_or(Mat3::ZERO).as_dmat3()),
            emission: stone.fluorescence * conditions.ultraviolet,
            half_widths_per_radius: shape.half_widths_per_radius(),
            haze_light: conditions.mean_light,
            haze: stone.haze,
            first_inclusion,
            inclusions_end: first_inclusion + rows(stone.inclusions),
            birefringence: stone.gem.birefringence,
            band_spread: stone.bands.map_or(Vec3::ZERO, |fit| fit.spread),
            ..Default::default()
        }
    }

    /// Offsets the inclusion range, for a host whose table has the shape's [`inclusion_rows`] from `row` on.
    #[must_use]
    pub fn with_inclusions_at(self, row: u32) -> Self {
        Self { first_inclusion: row + self.first_inclusion, inclusions_end: row + self.inclusions_end, ..self }
    }
}

/// The inclusions of every gem that a stone of this shape could be, as `effects.wgsl` reads them.
pub fn inclusion_rows(shape: &Shape, clarity: Clarity) -> Vec<Vec4> {
    let rows = |inclusion: Inclusion| -> [Vec4; ROWS_PER_INCLUSION] {
        [inclusion.centre.extend(inclusion.radius), inclusion.normal.extend(inclusion.reflectance)]
    };
    let sets = [InclusionSet::Crystals, InclusionSet::Garden];
    sets.into_iter().flat_map(|set| set.in_shape(shape, clarity)).flat_map(rows).collect()
}

impl Variant {
    /// Sets the switches that depend on the gems. `any` says whether any stone's record satisfies a predicate.
    #[must_use]
    pub fn with_gems(self, fire: Fire, any: impl Fn(fn(&Optics) -> bool) -> bool) -> Self {
        let disperses = any(|optics| optics.ior != Vec3::splat(optics.ior.y));
        self.with(Switch::ExitFire, disperses && fire == Fire::Exit)
            .with(Switch::ChannelPaths, disperses && fire != Fire::Exit)
            .with(Switch::Spectral, disperses && fire == Fire::Spectral)
            .with(Switch::Colourless, !any(|optics| optics.absorption != Vec3::ZERO))
            .with(Switch::Bands, any(|optics| optics.band_spread != Vec3::ZERO))
            .with(Switch::Pleochroism, any(|optics| optics.crystal_absorption != Mat3x3::default()))
            .with(Switch::Birefringence, any(|optics| optics.birefringence != 0.0))
            .with(Switch::Fluorescence, any(|optics| optics.emission != Vec3::ZERO))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use gemcube_model::{Gem, Scene, cut::CATALOGUE, stone_optics};

    #[test]
    fn a_record_points_at_the_inclusions_of_its_own_gem() {
        let shape = std::sync::Arc::new(CATALOGUE[0].design(&Default::default()).unwrap().shape().unwrap());
        let conditions = Conditions { clarity: Clarity::Si2, ..Conditions::default() };
        let rows = inclusion_rows(&shape, conditions.clarity);
        for (gem, set) in [("diamond", InclusionSet::Crystals), ("emerald", InclusionSet::Garden)] {
            let stone = stone_optics(&Scene::of_stone(shape.clone(), Gem::named(gem).unwrap()), &Default::default())[0];
            let record = Optics::new(&stone, &shape, &conditions);
            let own = &rows[record.first_inclusion as usize..record.inclusions_end as usize];
            let centres: Vec<_> = set.in_shape(&shape, conditions.clarity).iter().map(|one| one.centre).collect();
            assert!(!own.is_empty() && own.iter().step_by(2).map(|row| row.truncate()).eq(centres), "{gem}");
        }
    }
}
