//! The map, seen face up, that takes one girdle's surroundings to another's. A point keeps its distance from the girdle.

use super::{
    Seat,
    girdle::{Girdle, Place, between},
    neighbours::Role,
};
use crate::changes::respacing::{BINS, Bin, Respacing, runs};
use gemcube_model::points::{covering, quantile};
use glam::{DVec2, DVec3, Vec3Swizzles};

/// Beyond this distance from the girdle, metal is only shifted.
const FAR: f64 = 5.0;
/// How far outside the girdle a prong's middle stands, and its back.
const PRONG: [f64; 2] = [0.35, 0.9];
/// How far the metal between two prongs may be shortened and lengthened.
const GIVE: [f64; 2] = [0.45, 3.0];

pub(super) struct Plan<'a> {
    pub old: &'a Girdle,
    pub new: &'a Girdle,
    /// The new girdle's bin for each of the old one's.
    pub bins: Respacing,
    /// A halo's distance from the old girdle and from the new, for each of their bins.
    pub halos: Option<[Vec<f64>; 2]>,
    /// The factor by which everything outside the girdle grows.
    pub growth: f64,
}

/// For each bin of a girdle, whether one of the points stands there, no further out than `within`.
pub(super) fn held_bins(girdle: &Girdle, points: impl Iterator<Item = DVec3>, within: f64) -> Vec<bool> {
    let mut is_held = vec![false; BINS];
    for place in points.map(|point| girdle.locate(point.xz())).filter(|place| place.out < within) {
        (place.around as usize + BINS - 4..=place.around as usize + BINS + 4)
            .for_each(|bin| is_held[bin % BINS] = true);
    }
    is_held
}

/// For each bin of the old girdle, whether metal rises past the girdle there.
pub(super) fn gripped_bins(seat: &Seat) -> Vec<bool> {
    held_bins(&seat.old.girdle, seat.metal.iter().copied().filter(|point| (0.05..0.6).contains(&point.y)), PRONG[1])
}

impl<'a> Plan<'a> {
    /// The plan in which each prong keeps its width or, around a bezel, each of the head's stones does.
    pub fn for_prongs(seat: &'a Seat) -> Self {
        let (old, new) = (&seat.old.girdle, &seat.new.girdle);
        let short_runs = |is_held: Vec<bool>| {
            Vec::from_iter(runs(|bin| is_held[bin]).into_iter().filter(|run| run.len() < BINS / 4))
        };
        let (mut held, mut out) = (short_runs(gripped_bins(seat)), PRONG[0]);
        let diagonals: Vec<f64> = held
            .iter()
            .filter_map(|run| new.diagonal_by(old.matching(run.start.midpoint(run.end) as f64, new)))
            .collect();
        let takes_corners =
            !seat.keeps_its_cut && held.len() == 4 && diagonals.len() == 4 && diagonals.is_sorted_by(|a, b| a < b);
        if held.is_empty() {
            let stones = || seat.neighbours.iter().filter(|own| own.role == Role::Head);
            let points = stones()
                .flat_map(|own| [0, 4, 8].map(|step| own.rim[step]))
                .map(|point| seat.from_world.transform_point3(point));
            let points: Vec<DVec3> = points.collect();
            held = short_runs(held_bins(old, points.as_chunks().0.iter().flat_map(|&own| covering(own, 0.1)), FAR));
            out = quantile(stones().map(|own| old.locate(own.middle.xz()).out).collect(), 0.7)
                .map_or(out, |own| own.clamp(out, FAR));
        }
        let (own, other) = (old.lengths(&[out; BINS]), new.lengths(&[out; BINS]));
        let mut bins: Vec<Bin> = (0..BINS).map(|bin| Bin { length: own.width(bin), is_set: false }).collect();
        held.iter().cloned().flatten().for_each(|bin| bins[bin % BINS].is_set = true);
        let is_clear = |bin: &usize| (bin + BINS - BINS / 8..bin + BINS + BINS / 8).all(|own| !bins[own % BINS].is_set);
        let middles = held.iter().map(|run| run.start.midpoint(run.end) % BINS);
        let mut pins: Vec<usize> =
            middles.chain((0..BINS).step_by(BINS / 24).filter(|bin| !takes_corners && is_clear(bin))).collect();
        pins.sort_unstable();
        let aim = |matching: f64| new.diagonal_by(matching).filter(|_| takes_corners).unwrap_or(matching);
        let pins: Vec<_> = pins.into_iter().map(|bin| (bin, other.at(aim(old.matching(bin as f64, new))))).collect();
        let bins = Respacing::new(&bins, &pins, other.length(), GIVE).then(|length| other.bins_at(length));
        Self { old, new, bins, halos: None, growth: 1.0 }
    }

    pub fn mapped(&self, point: DVec2) -> DVec2 {
        let Place { around, out } = self.old.locate(point);
        let out = if out < FAR { out } else { FAR + 2.0 * (1.0 - ((FAR - out) / 2.0).exp()) };
        let beyond = if out < FAR { DVec2::ZERO } else { point - self.old.point(around, out) };
        self.placed(Place { around, out }, self.bins.at(around)) + beyond
    }

    /// The point that stands to the new girdle, at the bin `onto`, as a place does to the old one.
    pub fn placed(&self, Place { around, out }: Place, onto: f64) -> DVec2 {
        let Self { old, new, .. } = self;
        if out >= 0.0 {
            let to_halo = self.halos.as_ref().map_or(0.0, |[before, after]| {
                let before = between(before, around);
                (between(after, onto) - before) * (out / before).min(1.0)
            });
            return new.point(onto, self.growth * out + to_halo);
        }
        // A cubic that keeps lengths at the centre, for a post or a stem, and at the rim, for a prong's tip.
        let (from, to, share) = (old.point(around, 0.0), new.point(onto, 0.0), 1.0 + out);
        let slopes = [from.length() / to.length(), from.dot(old.spoke(around)) / to.dot(new.spoke(onto))];
        let [at_centre, at_rim] = slopes.map(|slope| slope.min(2.2) - 1.0);
        to * (share + share * out * (at_centre * out + at_rim * share))
    }
}

pub(super) fn in_space(plan: DVec2) -> DVec3 {
    DVec3::new(plan.x, 0.0, plan.y)
}
