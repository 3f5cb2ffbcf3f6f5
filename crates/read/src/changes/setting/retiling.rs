//! A halo keeps its spacing around another girdle, by gaining or losing stones together with their metal.
//!
//! To lose a stone, the metal from one of its sides to the other is pressed flat. To gain one, a thin slice through a
//! stone's seat is drawn out into a trough, and a `patch` is laid in it.

use super::{
    Seat,
    girdle::{Girdle, Place},
    halo::Halo,
    neighbours::Role,
    patch::{Patch, RAIL},
    plan::{Plan, in_space},
};
use crate::changes::respacing::{BINS, Respacing};
use gemcube_model::points::quantile;
use glam::{DAffine3, DVec2, Vec3Swizzles};
use std::ops::Range;

/// Fewer stones are a cluster, whose pattern one more or less would spoil.
const MIN_STONES: usize = 10;
/// What is left of a lost stone's length of metal.
const PRESSED: f64 = 0.02;
/// The width of the slice that is drawn out, in bins.
const SLICE: isize = 2;

pub(super) struct Retiling<'a> {
    halo: &'a Halo,
    pub plan: Plan<'a>,
    /// The stones that are doubled or lost, by their order in the halo, each with the bins that are drawn out or pressed.
    picks: Vec<(usize, Range<isize>)>,
    /// How many stones the halo then has.
    pub count: usize,
    metal: Metal,
}

/// The metal in and under a halo, for each bin.
struct Metal {
    /// How much there is. Prongs, struts and shoulders add to it.
    amounts: Vec<f64>,
    /// How high it rises.
    tops: Vec<f64>,
}

fn wrapped(bin: isize) -> usize {
    bin.rem_euclid(BINS as isize) as usize
}

impl Metal {
    fn of(seat: &Seat, halo: &Halo, line: &Respacing) -> Self {
        let floor = halo.level - 2.0 * halo.radius - 2.0;
        let mut metal = Self { amounts: vec![0.0; BINS], tops: vec![floor; BINS] };
        for point in seat.metal.iter().filter(|point| point.y > floor) {
            let Place { around, out } = seat.old.girdle.locate(point.xz());
            if out < halo.out + halo.radius + 2.0 * RAIL {
                let bin = around as usize % BINS;
                metal.amounts[bin] += line.width(bin).recip();
                metal.tops[bin] = metal.tops[bin].max(point.y);
            }
        }
        metal
    }

    fn amount(&self, bins: Range<isize>) -> f64 {
        bins.clone().map(|bin| self.amounts[wrapped(bin)]).sum::<f64>() / bins.len() as f64
    }

    /// The slice of a stone's metal that has no bead or prong, as near its middle as may be.
    fn plainest_slice(&self, cell: Range<isize>) -> Range<isize> {
        let top = |bin: isize| (bin - 3..bin + SLICE + 3).map(|own| self.tops[wrapped(own)]).fold(f64::MIN, f64::max);
        let cost =
            |bin: &isize| top(*bin) + 0.3 * (2 * bin + SLICE - cell.start - cell.end).abs() as f64 / cell.len() as f64;
        let first = (cell.start + 1..cell.end - SLICE).min_by(|a, b| cost(a).total_cmp(&cost(b))).unwrap_or(cell.start);
        first..first + SLICE
    }
}

impl<'a> Retiling<'a> {
    /// `None` for a cluster or a double halo, and if the halo would have to change by half.
    pub fn of(seat: &'a Seat, halo: &'a Halo) -> Option<Self> {
        let (old, new, count, lines) = (&seat.old.girdle, &seat.new.girdle, halo.count(), halo.lines(seat));
        let (own, other) = (old.lengths(&lines[0]), new.lengths(&lines[1]));
        let pitch = own.length() / count as f64;
        let tightest = (2.0 * halo.radius / pitch).clamp(0.955, 0.975);
        let most = (other.length() / (pitch * tightest)) as usize;
        // Stones come and go in pairs where that costs little, which keeps a halo symmetric.
        let miss = |wanted: &usize| {
            (other.length() / (*wanted as f64 * pitch)).ln().abs() + 0.06 * ((wanted + count) % 2) as f64
        };
        let wanted = (most.saturating_sub(2).max(1)..=most).min_by(|a, b| miss(a).total_cmp(&miss(b)))?;
        let in_head = seat.neighbours.iter().filter(|own| own.role == Role::Head).count();
        if count < MIN_STONES || 2 * wanted.abs_diff(count) > count || in_head > count + count / 2 {
            return None;
        }
        let metal = Metal::of(seat, halo, &own);
        let cell = |at: usize| {
            let side =
                |step: isize| halo.around(at as isize).midpoint(halo.around(at as isize + step)).round() as isize;
            side(-1)..side(1)
        };
        let amounts: Vec<f64> = (0..count).map(|at| metal.amount(cell(at))).collect();
        let usual = quantile(amounts.clone(), 0.3)?.max(1.0);
        // In pitches: where each stone is, and where it should be so that the halo's corners stay at the girdle's.
        let places = halo.stones.iter().map(|stone| own.at(stone.1.around) / pitch);
        let drifts = halo
            .aims(seat, &other)
            .into_iter()
            .zip(places)
            .map(|(aim, place)| aim * wanted as f64 / other.length() - place);
        let way = if wanted > count { 1.0 } else { -1.0 };
        let picks = pick(wanted.abs_diff(count), &drifts.map(|drift| way * drift).collect::<Vec<_>>(), |at| {
            amounts[at] / usual
        });
        let picks: Vec<_> = picks
            .into_iter()
            .map(|at| (at, if wanted > count { metal.plainest_slice(cell(at)) } else { cell(at) }))
            .collect();

        let mut lengths: Vec<f64> = (0..BINS).map(|bin| own.width(bin)).collect();
        for bin in picks.iter().flat_map(|pick| pick.1.clone()).map(wrapped) {
            lengths[bin] = if wanted > count { lengths[bin] + pitch / SLICE as f64 } else { lengths[bin] * PRESSED };
        }
        let plan = Plan {
            old,
            new,
            bins: halo.laid_along(seat, lengths.into_iter(), &other),
            halos: Some(lines),
            growth: 1.0,
        };
        Some(Self { halo, plan, picks, count: wanted, metal })
    }

    fn is_growing(&self) -> bool {
        self.count > self.halo.count()
    }

    /// The bins of the new girdle that a slice is drawn out over.
    fn trough(&self, slice: &Range<isize>) -> [f64; 2] {
        [slice.start, slice.end].map(|bin| self.plan.bins.at(bin as f64))
    }

    /// The moves of one of the seat's neighbours, if it is in the halo: none if it is lost, and two if it is doubled.
    pub fn moves(&self, neighbour: usize) -> Option<Vec<DAffine3>> {
        let at = self.halo.stones.iter().position(|own| own.0 == neighbour)?;
        let (place, plan) = (self.halo.stones[at].1, &self.plan);
        let onto = plan.bins.at(place.around);
        let ontos = match self.picks.iter().find(|pick| pick.0 == at).map(|pick| self.trough(&pick.1)) {
            None => vec![onto],
            Some([from, to]) if self.is_growing() => [from, to].map(|end| end + onto - onto.clamp(from, to)).into(),
            Some(_) => Vec::new(),
        };
        let frame = |girdle: &Girdle, around: f64, middle: DVec2| {
            DAffine3::from_translation(in_space(middle)) * DAffine3::from_rotation_y(-girdle.spoke(around).to_angle())
        };
        let back = frame(plan.old, place.around, plan.old.point(place.around, place.out)).inverse();
        Some(ontos.into_iter().map(|onto| frame(plan.new, onto, plan.placed(place, onto)) * back).collect())
    }

    /// The copies of metal that go in the troughs. Each is one pitch long, from the plainer side of its slice.
    pub fn patches(&self) -> impl Iterator<Item = Patch<'_>> {
        self.picks.iter().filter(|_| self.is_growing()).map(|(at, slice)| {
            let (at, middle) = (*at as isize, slice.start.midpoint(slice.end) as f64);
            let [before, after] = [-1, 1].map(|step| middle + self.halo.around(at + step) - self.halo.around(at));
            let amount = |[from, to]: [f64; 2]| self.metal.amount(from as isize..to as isize);
            let source =
                if amount([before, middle]) < amount([middle, after]) { [before, middle] } else { [middle, after] };
            Patch { halo: self.halo, plan: &self.plan, source, trough: self.trough(slice) }
        })
    }
}

/// Picks stones that cost little, and that are so spread that each stone has about its `drift` of picks before it.
fn pick(how_many: usize, drifts: &[f64], cost_of: impl Fn(usize) -> f64) -> Vec<usize> {
    let count = drifts.len();
    let cost = |picks: &[usize]| {
        let before = |at: usize| picks.iter().map(|&pick| f64::from(1 + at.cmp(&pick) as i8) / 2.0).sum::<f64>();
        let misses: Vec<f64> = (0..count).map(|at| drifts[at] - before(at)).collect();
        let mean = misses.iter().sum::<f64>() / count as f64;
        let spread = misses.iter().map(|miss| (miss - mean).powi(2)).sum::<f64>() / count as f64;
        spread + picks.iter().map(|&at| cost_of(at)).sum::<f64>()
    };
    let mut picks: Vec<usize> = (0..how_many).map(|pick| pick * count / how_many).collect();
    for turn in (0..4).flat_map(|_| 0..how_many) {
        let tried = |at: usize| [&picks[..turn], &[at], &picks[turn + 1..]].concat();
        let options = (0..count).filter(|at| *at == picks[turn] || !picks.contains(at)).map(tried);
        picks = options.min_by(|a, b| cost(a).total_cmp(&cost(b))).unwrap_or(picks);
    }
    picks
}
