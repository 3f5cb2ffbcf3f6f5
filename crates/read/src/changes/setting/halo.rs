//! A halo keeps its spacing around another girdle, by gaining or losing stones together with their metal.
//!
//! To lose a stone, the metal from one of its sides to the other is pressed flat. To gain one, a thin slice through a
//! stone's seat is drawn out into a trough, and a copy of the metal between two stones is laid in it.

use super::{
    Seat,
    girdle::{Girdle, Place},
    neighbours::Neighbour,
};
use crate::changes::respacing::{BINS, Bin, Respacing};
use crate::topology::clip::{cap, clipped};
use gemcube_model::{Mesh, points::quantile};
use glam::{DAffine3, DVec2, DVec3, Vec3Swizzles};

const MIN_STONES: usize = 7;
/// The widest gap between the girdle and a halo's stones, and how far they may differ in distance and in level.
const MAX_GAP: f64 = 1.7;
const SLACK: f64 = 0.7;
/// What is left of a lost stone's length of metal.
const PRESSED: f64 = 0.02;
/// The width of the slice that is drawn out, in bins.
const SLICE: usize = 2;
/// How far a halo's metal reaches past its stones.
const RAIL: f64 = 1.1;

pub(super) struct Halo {
    /// Each stone's place among the seat's neighbours, and around the girdle, in order.
    stones: Vec<(usize, Place)>,
    /// The stones' usual distance from the girdle, level and half width.
    out: f64,
    level: f64,
    radius: f64,
}

/// A halo around the new girdle.
pub(super) struct Retiling<'a> {
    halo: &'a Halo,
    pub bins: Respacing,
    /// The stones, by their order in the halo, that are doubled or lost.
    picks: Vec<usize>,
    pub is_growing: bool,
}

impl Halo {
    pub fn find(seat: &Seat) -> Option<Self> {
        let placed = |(number, own): (usize, &Neighbour)| (number, seat.old.girdle.locate(own.middle.xz()));
        let mut stones: Vec<(usize, Place)> = seat.neighbours.iter().enumerate().map(placed).collect();
        let stone = |own: &(usize, Place)| &seat.neighbours[own.0];
        stones.retain(|own| {
            let is_near = own.1.out > 0.0 && own.1.out - stone(own).half_width() < MAX_GAP;
            is_near && stone(own).up.y > 0.6 && stone(own).middle.y > -seat.old.pavilion
        });
        let usual = |stones: &[(usize, Place)], measure: &dyn Fn(&(usize, Place)) -> f64| {
            quantile(stones.iter().map(measure).collect(), 0.5)
        };
        let (out, level) = (usual(&stones, &|own| own.1.out)?, usual(&stones, &|own| stone(own).middle.y)?);
        stones.retain(|own| (own.1.out - out).abs() < SLACK && (stone(own).middle.y - level).abs() < SLACK);
        stones.sort_by(|a, b| a.1.around.total_cmp(&b.1.around));
        let halo = Self { out, level, radius: usual(&stones, &|own| stone(own).half_width())?, stones };
        let lengths = seat.old.girdle.lengths(out);
        let pitch = lengths.length() / halo.count() as f64;
        let is_even = |at: isize| {
            (0.7..1.35).contains(&((lengths.at(halo.around(at + 1)) - lengths.at(halo.around(at))) / pitch))
        };
        (halo.count() >= MIN_STONES && (0..halo.count() as isize).all(is_even)).then_some(halo)
    }

    pub fn count(&self) -> usize {
        self.stones.len()
    }

    pub fn has(&self, neighbour: usize) -> bool {
        self.stones.iter().any(|own| own.0 == neighbour)
    }

    /// A stone's place around the girdle. The order goes on past the halo's ends.
    fn around(&self, at: isize) -> f64 {
        let count = self.count() as isize;
        self.stones[at.rem_euclid(count) as usize].1.around + (at.div_euclid(count) * BINS as isize) as f64
    }

    /// The bins from one side of a stone's metal to the other.
    fn cell(&self, at: usize) -> std::ops::Range<isize> {
        let side = |step: isize| self.around(at as isize).midpoint(self.around(at as isize + step)).round() as isize;
        side(-1)..side(1)
    }

    fn slice(&self, at: usize) -> std::ops::Range<isize> {
        let first = (self.around(at as isize) - SLICE as f64 / 2.0).round() as isize;
        first..first + SLICE as isize
    }

    /// For each bin, how much metal there is in and under the halo. Prongs, struts and shoulders add to it.
    fn metal_in_bins(&self, seat: &Seat) -> Vec<f64> {
        let (mut counts, lengths) = (vec![0.0; BINS], seat.old.girdle.lengths(self.out));
        for point in seat.metal.iter().filter(|point| point.y > self.level - 2.0 * self.radius - 2.0) {
            let Place { around, out } = seat.old.girdle.locate(point.xz());
            let bin = around as usize % BINS;
            counts[bin] += f64::from(out < self.out + self.radius + 2.0 * RAIL) / lengths.width(bin);
        }
        counts
    }

    /// `None` if the halo would have to change by half, or if a second row of stones lies outside it.
    pub fn retiled(&self, seat: &Seat) -> Option<Retiling<'_>> {
        let in_head = seat.neighbours.iter().filter(|own| own.role == super::neighbours::Role::Head).count();
        let (old, new) = (&seat.old.girdle, &seat.new.girdle);
        let (own, other, count) = (old.lengths(self.out), new.lengths(self.out), self.count());
        let pitch = own.length() / count as f64;
        let tightest = (2.0 * self.radius / pitch).clamp(0.93, 0.975);
        let most = (other.length() / (pitch * tightest)) as usize;
        let miss = |wanted: &usize| {
            (other.length() / (*wanted as f64 * pitch)).ln().abs() + 0.04 * ((wanted + count) % 2) as f64
        };
        let wanted = (most.saturating_sub(2).max(1)..=most).min_by(|a, b| miss(a).total_cmp(&miss(b)))?;
        let (changes, is_growing) = (wanted.abs_diff(count), wanted > count);
        if 2 * changes > count || in_head > count + count / 2 {
            return None;
        }
        let metal = self.metal_in_bins(seat);
        let crowding =
            |at: usize| quantile(self.cell(at).map(|bin| metal[bin.rem_euclid(BINS as isize) as usize]).collect(), 0.6);
        let crowding: Vec<f64> = (0..count).filter_map(crowding).collect();
        let plainest = crowding.iter().copied().fold(f64::MAX, f64::min).max(1.0);
        // Where each stone would go if the halo were only stretched. Its corners should stay near there.
        let aims: Vec<f64> = (0..count).map(|at| other.at(old.matching(self.around(at as isize), new))).collect();
        let drifts = |picks: &[usize]| {
            let added = |at: usize| picks.iter().map(|&pick| f64::from(1 + at.cmp(&pick) as i8) / 2.0).sum::<f64>();
            let place =
                |at: usize| own.at(self.around(at as isize)) + pitch * added(at) * if is_growing { 1.0 } else { -1.0 };
            (0..count).map(|at| aims[at] - place(at) * other.length() / (wanted as f64 * pitch)).collect::<Vec<_>>()
        };
        let cost = |picks: &[usize]| {
            let drifts = drifts(picks);
            let mean = drifts.iter().sum::<f64>() / count as f64;
            let spread = drifts.iter().map(|drift| ((drift - mean) / pitch).powi(2)).sum::<f64>() / count as f64;
            spread + picks.iter().map(|&at| crowding[at] / plainest).sum::<f64>()
        };
        let mut picks: Vec<usize> = (0..changes).map(|pick| pick * count / changes).collect();
        for turn in (0..4).flat_map(|_| 0..changes) {
            let tried = |at: usize| [&picks[..turn], &[at], &picks[turn + 1..]].concat();
            let options = (0..count).filter(|at| *at == picks[turn] || !picks.contains(at)).map(tried);
            picks = options.min_by(|a, b| cost(a).total_cmp(&cost(b)))?;
        }

        let mut bins: Vec<Bin> = (0..BINS).map(|bin| Bin { length: own.width(bin), is_set: true }).collect();
        for &at in &picks {
            for bin in if is_growing { self.slice(at) } else { self.cell(at) } {
                let Bin { length, .. } = &mut bins[bin.rem_euclid(BINS as isize) as usize];
                *length = if is_growing { *length + pitch / SLICE as f64 } else { *length * PRESSED };
            }
        }
        let bins = Respacing::new(&bins, &[(0, 0.0)], other.length(), [1.0; 2]);
        let shift = (0..count).map(|at| aims[at] - bins.at(self.around(at as isize))).sum::<f64>() / count as f64;
        Some(Retiling { halo: self, bins: bins.then(|length| other.bins_at(length + shift)), picks, is_growing })
    }
}

impl Retiling<'_> {
    pub fn changes(&self) -> usize {
        self.picks.len()
    }

    /// The moves of one of the seat's neighbours, if it is in the halo: none if it is lost, and two if it is doubled.
    pub fn moves(&self, seat: &Seat, neighbour: usize) -> Option<Vec<DAffine3>> {
        let at = self.halo.stones.iter().position(|own| own.0 == neighbour)?;
        let (Place { around, out }, slice) = (self.halo.stones[at].1, self.halo.slice(at));
        let places = match (self.picks.contains(&at), self.is_growing) {
            (false, _) => vec![around],
            (true, true) => vec![slice.start as f64, slice.end as f64],
            (true, false) => Vec::new(),
        };
        let frame = |girdle: &Girdle, around: f64| {
            DAffine3::from_translation(in_space(girdle.point(around, out)))
                * DAffine3::from_rotation_y(-girdle.spoke(around).to_angle())
        };
        let back = frame(&seat.old.girdle, around).inverse();
        Some(places.into_iter().map(|place| frame(&seat.new.girdle, self.bins.at(place)) * back).collect())
    }

    /// The copies of metal that go in the troughs.
    pub fn patches(&self, seat: &Seat) -> Vec<Patch<'_>> {
        let (halo, metal) = (self.halo, self.halo.metal_in_bins(seat));
        let patch = |&at: &usize| {
            let span = |first: isize| halo.around(first) as isize..halo.around(first + 1) as isize;
            let amount = |first: &isize| {
                span(*first).map(|bin| metal[bin.rem_euclid(BINS as isize) as usize]).sum::<f64>()
                    / span(*first).len() as f64
            };
            let first =
                [at as isize - 1, at as isize].into_iter().min_by(|a, b| amount(a).total_cmp(&amount(b))).unwrap_or(0);
            let slice = halo.slice(at);
            Patch { halo, at, first, onto: [slice.start, slice.end].map(|bin| self.bins.at(bin as f64)) }
        };
        self.picks.iter().filter(|_| self.is_growing).map(patch).collect()
    }
}

/// The metal between two of a halo's stones, and the trough that a copy of it fills.
pub(super) struct Patch<'a> {
    halo: &'a Halo,
    /// The stone that is doubled, and the first of the two that the metal lies between.
    at: usize,
    first: isize,
    onto: [f64; 2],
}

impl Patch<'_> {
    /// What a mesh has of the patch, as closed solids.
    pub fn cut_from(&self, seat: &Seat, mesh: &Mesh, seat_from_mesh: DAffine3) -> Option<Mesh> {
        let (halo, girdle) = (self.halo, &seat.old.girdle);
        let [from, to] = [self.first, self.first + 1].map(|at| halo.around(at));
        let upright = |inward: DVec2, around: f64, out: f64| (in_space(inward), in_space(girdle.point(around, out)));
        let middle = from.midpoint(to);
        let planes = [
            (DVec3::Y, DVec3::Y * (halo.level - 2.0 * halo.radius - RAIL)),
            upright(girdle.spoke(from).perp(), from, 0.0),
            upright(-girdle.spoke(to).perp(), to, 0.0),
            upright(girdle.spoke(middle), middle, -RAIL),
            upright(-girdle.spoke(middle), middle, halo.out + halo.radius + RAIL),
        ];
        planes
            .into_iter()
            .try_fold(std::borrow::Cow::Borrowed(mesh), |mesh, (inward, on_plane)| {
                let depth =
                    |point: &glam::Vec3| (seat_from_mesh.transform_point3(point.as_dvec3()) - on_plane).dot(inward);
                let mut kept = clipped(&mesh, &mesh.positions.iter().map(depth).collect::<Vec<_>>(), 1.0);
                cap(&mut kept, (seat_from_mesh.matrix3.transpose() * -inward).normalize().as_vec3());
                (!kept.triangles.is_empty()).then_some(std::borrow::Cow::Owned(kept))
            })
            .map(std::borrow::Cow::into_owned)
    }

    /// Where a point of the patch goes. Both its ends take the doubled stone's distance and level.
    pub fn mapped(&self, seat: &Seat, point: DVec3) -> DVec3 {
        let (halo, Place { around, out }) = (self.halo, seat.old.girdle.locate(point.xz()));
        let [from, to] = [self.first, self.first + 1].map(|at| halo.around(at));
        let share = (around + BINS as f64 * ((from - around) / BINS as f64).round() - from) / (to - from);
        let stand = |at: isize| {
            let (neighbour, place) = halo.stones[at.rem_euclid(halo.count() as isize) as usize];
            DVec2::new(place.out, seat.neighbours[neighbour].middle.y)
        };
        let shift = stand(self.at as isize) - stand(self.first).lerp(stand(self.first + 1), share);
        let onto = self.onto[0] + share * (self.onto[1] - self.onto[0]);
        let plan = seat.old.girdle.placed(Place { around, out }, &seat.new.girdle, onto);
        in_space(plan + seat.new.girdle.spoke(onto) * shift.x).with_y(point.y + shift.y)
    }
}

pub(super) fn in_space(plan: DVec2) -> DVec3 {
    DVec3::new(plan.x, 0.0, plan.y)
}
