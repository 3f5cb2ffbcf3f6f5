//! How much of the head's move each bit of metal takes: all of it at the stone, none on the shank, and between them a
//! share that spreads through the metal as heat would. What stands near but does not touch is not dragged along.

use gemcube_model::points::smoothstep;
use glam::{DVec3, IVec3};
use rayon::prelude::*;

const CELL: f64 = 0.3;
const SWEEPS: usize = 120;
const OVER_RELAXATION: f32 = 1.8;

/// A cube of cells about the origin. Those that hold no metal have no value.
pub(super) struct Blend {
    side: i32,
    shares: Vec<f32>,
}

pub(super) enum Share {
    Fixed(f32),
    /// A first guess, which stays if the metal is joined to nothing.
    Free(f32),
}

impl Blend {
    /// Solves Laplace's equation over the cells that hold one of `points`, which lie within `reach` on every axis.
    ///
    /// The share spreads `levelness` times as well sideways. One that changes only with height shears metal, and cannot fold it.
    pub fn new(
        reach: f64,
        levelness: f32,
        points: impl Iterator<Item = DVec3>,
        share_at: impl Fn(DVec3) -> Share + Sync,
    ) -> Self {
        let side = 2 * (reach / CELL) as i32 + 7;
        let mut blend = Self { side, shares: vec![f32::NAN; side.pow(3) as usize] };
        let cells = points.map(|point| (point / CELL).round().as_ivec3());
        let mut cells: Vec<(usize, IVec3)> = cells.filter_map(|cell| Some((blend.index(cell)?, cell))).collect();
        cells.par_sort_unstable_by_key(|cell| cell.0);
        cells.dedup();
        let shares: Vec<Share> = cells.par_iter().map(|cell| share_at(cell.1.as_dvec3() * CELL)).collect();
        for ((index, _), Share::Fixed(share) | Share::Free(share)) in cells.iter().zip(&shares) {
            blend.shares[*index] = *share;
        }
        let free = cells.iter().zip(&shares).filter(|own| matches!(own.1, Share::Free(_)));
        let neighbours = |cell: IVec3| {
            let others = blend.around(cell).filter(|own| own.0 != IVec3::ZERO);
            let weighted: Vec<_> =
                others.map(|(step, index)| (index, if step.y == 0 { levelness } else { 1.0 })).collect();
            let total: f32 = weighted.iter().map(|own| own.1).sum();
            weighted.into_iter().map(|(index, weight)| (index, weight / total)).collect()
        };
        let mut free: Vec<(usize, Vec<(usize, f32)>)> =
            free.map(|(&(index, cell), _)| (index, neighbours(cell))).collect();
        free.retain(|own| !own.1.is_empty());
        for (index, neighbours) in (0..SWEEPS).flat_map(|_| &free) {
            let mean: f32 = neighbours.iter().map(|&(own, weight)| weight * blend.shares[own]).sum();
            blend.shares[*index] += OVER_RELAXATION * (mean - blend.shares[*index]);
        }
        blend
    }

    fn index(&self, cell: IVec3) -> Option<usize> {
        let cell = cell + self.side / 2;
        (cell.min_element() >= 0 && cell.max_element() < self.side)
            .then(|| (cell.x + self.side * (cell.y + self.side * cell.z)) as usize)
    }

    /// The step to each cell with a value that touches this one or is it, and that cell's index.
    fn around(&self, cell: IVec3) -> impl Iterator<Item = (IVec3, usize)> {
        let steps = (0..27).map(|step| IVec3::new(step % 3, step / 3 % 3, step / 9) - 1);
        steps.filter_map(move |step| Some((step, self.index(cell + step)?))).filter(|own| !self.shares[own.1].is_nan())
    }

    /// The share at a point on the metal, by a quadratic B-spline. It eases in and out, so that a strut takes no kink.
    pub fn at(&self, point: DVec3) -> f64 {
        let cell = (point / CELL).round().clamp(DVec3::splat(-1e6), DVec3::splat(1e6));
        let off = point / CELL - cell;
        let weights = [0.5 * (0.5 - off) * (0.5 - off), 0.75 - off * off, 0.5 * (0.5 + off) * (0.5 + off)];
        let (mut sum, mut total) = (0.0, 1e-12);
        for (step, index) in self.around(cell.as_ivec3()) {
            let [x, y, z] = (step + 1).as_usizevec3().into();
            let weight = weights[x].x * weights[y].y * weights[z].z;
            (sum, total) = (sum + weight * f64::from(self.shares[index]), total + weight);
        }
        smoothstep(0.0, 1.0, sum / total)
    }
}
