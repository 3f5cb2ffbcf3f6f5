//! Finds the even row of stones around a girdle, and plans a cluster that grows with its centre.

use super::{
    Seat,
    girdle::{Girdle, Place},
    neighbours::Neighbour,
    plan::Plan,
};
use crate::changes::respacing::{BINS, Bin, Respacing};
use gemcube_model::points::quantile;
use glam::{DVec2, Vec3Swizzles};

const MIN_STONES: usize = 6;
/// The widest gap between the girdle and a halo's stones, and how far they may differ in distance and in level.
const MAX_GAP: f64 = 1.7;
const SLACK: f64 = 0.7;

pub(super) struct Halo {
    /// Each stone's place among the seat's neighbours, and around the girdle, in order.
    pub stones: Vec<(usize, Place)>,
    /// The stones' usual distance from the girdle, level and half width.
    pub out: f64,
    pub level: f64,
    pub radius: f64,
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
        let lengths = seat.old.girdle.lengths(&[out; BINS]);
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
    pub fn around(&self, at: isize) -> f64 {
        let count = self.count() as isize;
        self.stones[at.rem_euclid(count) as usize].1.around + (at.div_euclid(count) * BINS as isize) as f64
    }

    /// The distance of the line through the stones from the old girdle, and from the new. Around another cut it runs evenly.
    pub fn lines(&self, seat: &Seat) -> [Vec<f64>; 2] {
        let (old, new) = (&seat.old.girdle, &seat.new.girdle);
        let middles: Vec<DVec2> = self.stones.iter().map(|own| seat.neighbours[own.0].middle.xz()).collect();
        let before: Vec<f64> =
            old.distances_to(&Girdle::of(&middles, DVec2::X)).into_iter().map(|out| out.max(0.2)).collect();
        let after = if seat.keeps_its_cut {
            (0..BINS).map(|bin| super::girdle::between(&before, new.matching(bin as f64, old))).collect()
        } else {
            new.smoothly_around(quantile(before.clone(), 0.7).unwrap_or(self.out))
        };
        [before, after]
    }

    /// Where each stone would be along the new line if the halo were only stretched.
    pub fn aims(&self, seat: &Seat, line: &Respacing) -> Vec<f64> {
        self.stones.iter().map(|own| line.at(seat.old.girdle.matching(own.1.around, &seat.new.girdle))).collect()
    }

    /// Lays bins of these lengths along the new line, turned so that the stones come near their aims.
    pub fn laid_along(&self, seat: &Seat, lengths: impl Iterator<Item = f64>, line: &Respacing) -> Respacing {
        let bins: Vec<Bin> = lengths.map(|length| Bin { length, is_set: true }).collect();
        let bins = Respacing::new(&bins, &[(0, 0.0)], line.length(), [1.0; 2]);
        let misses = self.aims(seat, line).into_iter().zip(&self.stones).map(|(aim, own)| aim - bins.at(own.1.around));
        let turn = misses.sum::<f64>() / self.count() as f64;
        bins.then(|length| line.bins_at(length + turn))
    }

    /// The plan in which the halo keeps its stones, and they grow or shrink with the girdle.
    pub fn grown<'a>(&self, seat: &'a Seat) -> Plan<'a> {
        let (old, new) = (&seat.old.girdle, &seat.new.girdle);
        let growth = new.lengths(&[0.0; BINS]).length() / old.lengths(&[0.0; BINS]).length();
        let own = old.lengths(&[self.out; BINS]);
        let bins = self.laid_along(seat, (0..BINS).map(|bin| own.width(bin)), &new.lengths(&[growth * self.out; BINS]));
        Plan { old, new, bins, halos: None, growth }
    }
}
