//! Places around a girdle, seen face up.

use crate::changes::respacing::{BINS, Respacing};
use glam::{DMat2, DVec2};
use std::ops::{Add, Mul};

/// An outline's corner that turns less than this is only how a curve was faceted.
const GENTLE_DEGREES: f64 = 35.0;
/// The spokes' directions are blurred over this many bins to each side, so that they fan out around a corner.
const FAN: usize = 26;
/// A sharp corner is blurred over this many, since metal that is bent around it must stay smooth.
const CORNER: usize = 4;

/// A convex outline about the origin, in bins of equal length, with a spoke that leaves each.
pub(super) struct Girdle {
    points: Vec<DVec2>,
    spokes: Vec<DVec2>,
    /// Stretches the outline to fill a square.
    square_from_plan: DMat2,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    /// In bins, anticlockwise.
    pub around: f64,
    /// The distance along the spoke. Inside the girdle it falls to −1 at the centre.
    pub out: f64,
}

impl Girdle {
    /// The outline of a stone's points, whose length lies `along`.
    pub fn of(points: &[DVec2], along: DVec2) -> Self {
        let half = |way: DVec2| points.iter().map(|point| point.dot(way).abs()).fold(0.0, f64::max);
        let (length, width) = (half(along), half(along.perp()));
        let corners =
            gemcube_model::shape::hull(&points.iter().map(|&point| point / (4.0 * width)).collect::<Vec<_>>());
        let curve = rounded(&corners.into_iter().map(|corner| corner * 4.0 * width).collect::<Vec<_>>());
        let around = Respacing::measuring((0..BINS).map(|bin| curve[bin].distance(curve[(bin + 1) % BINS])));
        let even = |bin: usize| between(&curve, around.bins_at(around.length() * bin as f64 / BINS as f64));
        let mut points: Vec<DVec2> = (0..BINS).map(even).collect();
        let first = (0..BINS).min_by(|&a, &b| points[a].to_angle().total_cmp(&points[b].to_angle()));
        points.rotate_left(first.unwrap_or(0));
        let normal = |bin: usize| (points[(bin + BINS - 1) % BINS] - points[(bin + 1) % BINS]).perp();
        let spokes = blurred((0..BINS).map(normal).collect(), FAN).into_iter().map(DVec2::normalize).collect();
        let points = blurred(points, CORNER);
        let turn = DMat2::from_cols(along, along.perp());
        Self {
            points,
            spokes,
            square_from_plan: turn * DMat2::from_diagonal(DVec2::new(length, width).recip()) * turn.transpose(),
        }
    }

    pub fn spoke(&self, around: f64) -> DVec2 {
        between(&self.spokes, around)
    }

    /// The point at a distance outside the girdle.
    pub fn point(&self, around: f64, out: f64) -> DVec2 {
        between(&self.points, around) + self.spoke(around) * out
    }

    pub fn reach(&self, way: DVec2) -> f64 {
        self.points.iter().map(|point| point.dot(way)).fold(0.0, f64::max)
    }

    /// Whether two outlines differ only in size.
    pub fn is_like(&self, other: &Self) -> bool {
        let ways = (0..24).map(|step| DVec2::from_angle(f64::from(15 * step).to_radians()));
        let ratios: Vec<f64> = ways.map(|way| self.reach(way) / other.reach(way)).collect();
        ratios.iter().all(|ratio| (ratio / ratios[0] - 1.0).abs() < 0.03)
    }

    /// Where the line from the centre toward a point crosses the girdle.
    fn toward(&self, point: DVec2) -> f64 {
        let is_upper = |own: DVec2| own.y >= 0.0;
        let is_before =
            |own: &DVec2| if is_upper(*own) == is_upper(point) { own.perp_dot(point) >= 0.0 } else { is_upper(point) };
        let bin = (self.points.partition_point(is_before) + BINS - 1) % BINS;
        let [from, to] = [bin, (bin + 1) % BINS].map(|own| self.points[own].perp_dot(point));
        bin as f64 + if from > to { from / (from - to) } else { 0.0 }
    }

    pub fn locate(&self, point: DVec2) -> Place {
        let around = self.toward(point);
        let share = point.length() / self.point(around, 0.0).length();
        if share <= 1.0 {
            return Place { around, out: share - 1.0 };
        }
        // How far a point lies past a bin's spoke. It falls as the bins go by.
        let past = |bin: isize| {
            let bin = bin.rem_euclid(BINS as isize) as usize;
            self.spokes[bin].perp_dot(point - self.points[bin])
        };
        let (mut low, mut high) = (around as isize, around as isize + 1);
        for stride in (0..12).map(|step| 1 << step.min(5)) {
            match (past(low) < 0.0, past(high) >= 0.0) {
                (true, _) => (low, high) = (low - stride, low),
                (_, true) => (low, high) = (high, high + stride),
                _ => break,
            }
        }
        while high - low > 1 {
            let middle = low + (high - low) / 2;
            *(if past(middle) >= 0.0 { &mut low } else { &mut high }) = middle;
        }
        let around = (low as f64 + (past(low) / (past(low) - past(high))).clamp(0.0, 1.0)).rem_euclid(BINS as f64);
        Place { around, out: self.point(around, 0.0).distance(point) }
    }

    /// The lengths of the curve that runs outside the girdle, at a distance for each bin.
    pub fn lengths(&self, outs: &[f64]) -> Respacing {
        let point = |bin: usize| self.point(bin as f64, outs[bin % BINS]);
        Respacing::measuring((0..BINS).map(|bin| point(bin).distance(point(bin + 1))))
    }

    /// For each bin, the distance to a curve that runs at about `out` from the girdle, with its corners well rounded.
    pub fn smoothly_around(&self, out: f64) -> Vec<f64> {
        let curve = blurred((0..BINS).map(|bin| self.point(bin as f64, out)).collect(), FAN);
        let outs: Vec<f64> = (0..BINS).map(|bin| (curve[bin] - self.points[bin]).dot(self.spokes[bin])).collect();
        let least = outs.iter().copied().fold(out, f64::min);
        outs.into_iter().map(|own| own + 0.7 * (out - least)).collect()
    }

    /// For each bin, the distance to another outline that lies around this one.
    pub fn distances_to(&self, outer: &Self) -> Vec<f64> {
        let step = |bin: usize, out: f64, step: f64| {
            if outer.locate(self.point(bin as f64, out + step)).out < 0.0 { out + step } else { out }
        };
        (0..BINS).map(|bin| (-2..12).fold(0.0, |out, halvings| step(bin, out, 0.5f64.powi(halvings)))).collect()
    }

    /// The place that lies on the diagonal of the outline's box, in the same quarter as a place. `None` near an axis.
    pub fn diagonal_by(&self, around: f64) -> Option<f64> {
        let way = (self.square_from_plan * self.point(around, 0.0)).normalize();
        (way.abs().min_element() > 0.35).then(|| self.toward_near(way.signum(), around))
    }

    /// The place in a direction of the square, counted in the same turn as `near`.
    fn toward_near(&self, in_square: DVec2, near: f64) -> f64 {
        let found = self.toward(self.square_from_plan.inverse() * in_square);
        found + BINS as f64 * ((near - found) / BINS as f64).round()
    }

    /// The place on another girdle that answers to one on this, when both are stretched to a square. A prong on a round
    /// stone's diagonal so goes to an emerald cut's corner.
    pub fn matching(&self, around: f64, other: &Self) -> f64 {
        other.toward_near(self.square_from_plan * self.point(around, 0.0), around)
    }
}

fn blurred(values: Vec<DVec2>, radius: usize) -> Vec<DVec2> {
    (0..2).fold(values, |values, _| {
        let sum = |bin: usize| (bin + BINS - radius..=bin + BINS + radius).map(|own| values[own % BINS]).sum::<DVec2>();
        (0..BINS).map(|bin| sum(bin) / (2 * radius + 1) as f64).collect()
    })
}

/// A table of the bins, read between them.
pub(super) fn between<T: Copy + Add<Output = T> + Mul<f64, Output = T>>(values: &[T], bins: f64) -> T {
    let (bin, share) = ((bins.floor() as isize).rem_euclid(BINS as isize) as usize, bins - bins.floor());
    values[bin] * (1.0 - share) + values[(bin + 1) % BINS] * share
}

/// A curve of `BINS` points through a polygon's corners, which keeps only the sharp ones. A bezel must not take on a
/// faceted girdle's ripple.
fn rounded(corners: &[DVec2]) -> Vec<DVec2> {
    let corner = |at: usize| corners[at % corners.len()];
    let edge = |at: usize| corner(at + 1) - corner(at);
    let point = |bin: usize| {
        let place = (bin * corners.len()) as f64 / BINS as f64;
        let (at, share) = (corners.len() + place as usize, place.fract());
        let bow = |other: DVec2| {
            let is_gentle = edge(at).angle_to(other).abs() < GENTLE_DEGREES.to_radians();
            // The shorter edge bends more, so that a long side stays straight.
            let tangent = edge(at) * edge(at).length() + other * other.length();
            if is_gentle { tangent.normalize() * edge(at).length() - edge(at) } else { DVec2::ZERO }
        };
        corner(at)
            + edge(at) * share
            + share * (1.0 - share) * (bow(edge(at - 1)) * (1.0 - share) - bow(edge(at + 1)) * share)
    };
    (0..BINS).map(point).collect()
}
