//! Bends metal out of a stone's way, where another crown, girdle or pavilion would take it in deeper than the old one did.
//!
//! Metal at the girdle's level goes outward, and other metal up or down, so that a prong keeps its touch on the girdle.

use super::body::Body;
use gemcube_model::points::smoothstep;
use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};
use rayon::prelude::*;

const CELL: f64 = 0.2;
const ROUNDS: usize = 10;
/// How far above or below the girdle's middle a push up or down has its whole effect.
const RAMP: f64 = 0.7;
/// Metal within this of the girdle's middle is pushed outward.
const GIRDLE_LEVEL: f64 = 0.25;
const NEAR_ENOUGH: f64 = 0.005;
/// Metal that is further than this from the stone stays clear of it, whatever is pushed.
const NEAR: f64 = 0.3;

/// A point of the metal, where the head's move has taken it.
#[derive(Clone, Copy)]
pub(super) struct Probe {
    pub point: DVec3,
    /// How much of a push outward, up and down it takes.
    pub freedom: DVec3,
    pub allowed_depth: f64,
}

/// The pushes outward, up and down, on a grid that is seen face up.
pub(super) struct Clearance {
    side: i32,
    pushes: Vec<DVec3>,
}

impl Clearance {
    /// The pushes, and by how much some probe is still too deep.
    pub fn new(stone: &Body, mut probes: Vec<Probe>) -> (Self, f64) {
        let reach = [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y].map(|way| stone.girdle.reach(way));
        let side = 2 * ((reach.into_iter().fold(0.0, f64::max) + 3.0) / CELL) as i32 + 1;
        let mut clearance = Self { side, pushes: vec![DVec3::ZERO; side.pow(2) as usize] };
        probes = probes.into_par_iter().filter(|probe| stone.depth(probe.point) > -NEAR).collect();
        for round in 0.. {
            let moved = probes.par_iter().map(|probe| (probe, clearance.pushed(stone, probe.point, probe.freedom)));
            let excess = moved.map(|(probe, point)| (probe, point, stone.depth(point) - probe.allowed_depth));
            let deep: Vec<_> = excess.filter(|own| own.2 > NEAR_ENOUGH).collect();
            if deep.is_empty() || round == ROUNDS {
                return (clearance, deep.iter().map(|own| own.2).fold(0.0, f64::max));
            }
            let mut needs = vec![DVec3::ZERO; clearance.pushes.len()];
            for (probe, _, excess) in deep {
                let is_level = probe.point.y.abs() < GIRDLE_LEVEL;
                let way = if is_level {
                    DVec3::X
                } else if probe.point.y > 0.0 {
                    DVec3::Y
                } else {
                    DVec3::Z
                };
                if let Some(cell) = clearance.index((probe.point.xz() / CELL).round().as_ivec2()) {
                    needs[cell] = needs[cell].max(way * probe.freedom * 1.2 * excess);
                }
            }
            // Widening the need before it is blurred makes a whole prong give way, and not only its inner face.
            let widened = clearance.filtered(&needs, 4, |values| values.fold(DVec3::ZERO, DVec3::max));
            let blurred =
                (0..2).fold(widened, |values, _| clearance.filtered(&values, 2, |own| own.sum::<DVec3>() / 5.0));
            clearance.pushes.iter_mut().zip(blurred).for_each(|(push, more)| *push += more);
        }
        unreachable!("the last round returns")
    }

    fn index(&self, cell: IVec2) -> Option<usize> {
        let cell = cell + self.side / 2;
        (cell.min_element() >= 0 && cell.max_element() < self.side).then(|| (cell.x + self.side * cell.y) as usize)
    }

    /// Combines each cell's neighbours within a radius, along the rows and then along the columns.
    fn filtered(
        &self,
        values: &[DVec3],
        radius: i32,
        combine: fn(&mut dyn Iterator<Item = DVec3>) -> DVec3,
    ) -> Vec<DVec3> {
        [IVec2::X, IVec2::Y].into_iter().fold(values.to_vec(), |values, way| {
            let cells =
                (0..self.side.pow(2)).map(|cell| IVec2::new(cell % self.side, cell / self.side) - self.side / 2);
            let around = |cell: IVec2| (-radius..=radius).filter_map(move |step| self.index(cell + way * step));
            cells.map(|cell| combine(&mut around(cell).map(|own| values[own]))).collect()
        })
    }

    pub fn pushed(&self, stone: &Body, point: DVec3, freedom: DVec3) -> DVec3 {
        let at = (point.xz() / CELL).clamp(DVec2::splat(-1e6), DVec2::splat(1e6));
        let push = |step: IVec2| self.index(at.floor().as_ivec2() + step).map_or(DVec3::ZERO, |cell| self.pushes[cell]);
        let share = at - at.floor();
        let push = push(IVec2::ZERO)
            .lerp(push(IVec2::X), share.x)
            .lerp(push(IVec2::Y).lerp(push(IVec2::ONE), share.x), share.y)
            * freedom;
        let outward = if push.x > 0.0 {
            stone.girdle.spoke(stone.girdle.locate(point.xz()).around) * push.x
        } else {
            DVec2::ZERO
        };
        let rise = push.y * smoothstep(0.0, RAMP, point.y) - push.z * smoothstep(0.0, -RAMP, point.y);
        point + DVec3::new(outward.x, rise, outward.y)
    }
}
