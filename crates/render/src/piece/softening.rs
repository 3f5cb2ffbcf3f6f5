//! An environment's hottest lamps, spread out for the paths that would find them only as fireflies.

use super::light_table::oct_decode;
use gemcube_bake::cube;
use glam::{Vec3, Vec4};
use half::f16;
use rayon::prelude::*;
use std::f32::consts::{PI, TAU};

/// The side of the octahedral map, as `light_sampling.wgsl` has it.
pub const SIDE: usize = 128;
/// Radiance is cut off at this many times the environment's mean.
const CEILING: f32 = 12.0;
/// The excess is gathered on a cubemap of this side, and each of its texels is one lamp to spread.
const LAMP_SIDE: u32 = 16;
/// The least solid angle to spread over: several of the map's cells.
const MIN_SOLID_ANGLE: f32 = 0.02;

/// For each cell of the map: the spread excess in its direction, and in w the ceiling. `texels` are a cubemap's.
pub fn spread_excess(texels: &[[f16; 4]], size: u32, mean: f32) -> Vec<Vec4> {
    let ceiling = if texels.is_empty() { f32::MAX.sqrt() } else { CEILING * mean };
    // Each lamp's flux, and its direction weighted by that.
    let mut lamps = vec![(Vec3::ZERO, Vec3::ZERO); cube::texel_count(LAMP_SIDE)];
    for (number, texel) in texels.iter().enumerate() {
        let excess = (Vec3::from([0, 1, 2].map(|channel| texel[channel].to_f32())) - ceiling).max(Vec3::ZERO);
        if excess != Vec3::ZERO {
            let direction = cube::direction(number, size);
            let flux = excess * 4.0 * direction.abs().max_element().powi(3) / (size * size) as f32;
            let lamp = &mut lamps[cube::texel(direction, LAMP_SIDE)];
            *lamp = (lamp.0 + flux, lamp.1 + flux.max_element() * direction);
        }
    }
    lamps.retain(|lamp| lamp.0 != Vec3::ZERO);
    // Each becomes a von Mises–Fisher lobe, wide enough that with its neighbours it stays under the ceiling.
    let lobe = |&(flux, toward): &(Vec3, Vec3)| {
        let toward = toward.normalize();
        let near = lamps.iter().filter(|other| other.1.normalize().dot(toward) > 0.98);
        let solid_angle = (near.map(|other| other.0.max_element()).sum::<f32>() / ceiling).clamp(MIN_SOLID_ANGLE, PI);
        let sharpness = TAU / solid_angle;
        (flux / (solid_angle * (1.0 - (-2.0 * sharpness).exp())), toward, sharpness)
    };
    let lobes: Vec<_> = lamps.par_iter().map(lobe).collect();
    let cell = |cell: usize| {
        let direction = oct_decode(cell, SIDE).normalize();
        let falloffs = lobes.iter().map(|&(peak, toward, sharpness)| (peak, sharpness * (toward.dot(direction) - 1.0)));
        falloffs.filter(|lobe| lobe.1 > -10.0).map(|(peak, power)| peak * power.exp()).sum::<Vec3>().extend(ceiling)
    };
    (0..SIDE * SIDE).into_par_iter().map(cell).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use gemcube_model::environment::Environment;

    #[test]
    fn softening_keeps_a_lamps_light_and_takes_its_peak() {
        for (toward, radiance) in [(Vec3::Z, 3e4), (Vec3::new(0.6, -0.48, -0.64), 300.0), (Vec3::X, 2.0)] {
            let room = Environment::from_fn(128, |d| Vec3::splat(if d.dot(toward) > 0.9995 { radiance } else { 1.0 }));
            let mean = room.mean_texel().x;
            let cells = spread_excess(&room.levels[0], 128, mean);
            let solid_angle = |cell: usize| 4.0 / (SIDE * SIDE) as f32 / oct_decode(cell, SIDE).length().powi(3);
            let flux: f32 = cells.iter().enumerate().map(|(cell, excess)| excess.x * solid_angle(cell)).sum();
            let wanted = (radiance / room.scale - CEILING * mean).max(0.0) * TAU * 0.0005;
            assert!((flux - wanted).abs() <= 0.1 * wanted, "{flux} {wanted}");
            assert!(cells.iter().all(|cell| cell.x <= 1.01 * cell.w));
        }
    }
}
