//! Places around a girdle, seen face up, and the map that takes one girdle's surroundings to another's.

use crate::changes::respacing::{BINS, Bin, Respacing, runs};
use glam::{DMat2, DVec2};

/// An outline's corner that turns less than this is only how a curve was faceted.
const GENTLE_DEGREES: f64 = 35.0;
/// The spokes' directions are averaged over this many bins to each side, twice, so that they fan out around a corner.
const FAN: usize = 18;
/// Beyond this distance from the girdle, metal is only shifted.
const FAR: f64 = 5.0;
/// How far outside the girdle a prong's middle stands.
const PRONG_OFFSET: f64 = 0.35;
/// How far the metal between two prongs may be shortened and lengthened.
const GIVE: [f64; 2] = [0.45, 3.0];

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
        let mut spokes: Vec<DVec2> =
            (0..BINS).map(|bin| (points[(bin + BINS - 1) % BINS] - points[(bin + 1) % BINS]).perp()).collect();
        for _ in 0..2 {
            let mean = |bin: usize| {
                (bin + BINS - FAN..=bin + BINS + FAN).map(|own| spokes[own % BINS]).sum::<DVec2>().normalize()
            };
            spokes = (0..BINS).map(mean).collect();
        }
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

    /// The lengths of the curve that runs at a distance outside the girdle.
    pub fn lengths(&self, out: f64) -> Respacing {
        Respacing::measuring(
            (0..BINS).map(|bin| self.point(bin as f64, out).distance(self.point(bin as f64 + 1.0, out))),
        )
    }

    /// The place on another girdle that answers to one on this, when both are stretched to a square. A prong on a round
    /// stone's diagonal so goes to an emerald cut's corner.
    pub fn matching(&self, around: f64, other: &Self) -> f64 {
        let found = other.toward(other.square_from_plan.inverse() * self.square_from_plan * self.point(around, 0.0));
        found + BINS as f64 * ((around - found) / BINS as f64).round()
    }

    /// The bins of `new` that this girdle's go to. Each run of held bins is a prong, and keeps its width.
    pub fn with_prongs(&self, is_held: &[bool], new: &Self) -> Respacing {
        let prongs: Vec<_> = runs(|bin| is_held[bin]).into_iter().filter(|run| run.len() < BINS / 4).collect();
        let (own, other) = (self.lengths(PRONG_OFFSET), new.lengths(PRONG_OFFSET));
        let mut bins: Vec<Bin> = (0..BINS).map(|bin| Bin { length: own.width(bin), is_set: false }).collect();
        prongs.iter().cloned().flatten().for_each(|bin| bins[bin % BINS].is_set = true);
        let is_clear = |bin: &usize| (bin + BINS - BINS / 8..bin + BINS + BINS / 8).all(|own| !bins[own % BINS].is_set);
        let middles = prongs.iter().map(|run| run.start.midpoint(run.end) % BINS);
        let mut pins: Vec<usize> = middles.chain((0..BINS).step_by(BINS / 24).filter(is_clear)).collect();
        pins.sort_unstable();
        let pins: Vec<_> = pins.into_iter().map(|bin| (bin, other.at(self.matching(bin as f64, new)))).collect();
        Respacing::new(&bins, &pins, other.length(), GIVE).then(|length| other.bins_at(length))
    }

    /// Where a point goes that keeps its distance from the girdle, when the girdle becomes `new` by these bins.
    pub fn mapped(&self, point: DVec2, new: &Self, bins: &Respacing) -> DVec2 {
        let Place { around, out } = self.locate(point);
        let out = if out < FAR { out } else { FAR + 2.0 * (1.0 - ((FAR - out) / 2.0).exp()) };
        let beyond = if out < 0.0 { DVec2::ZERO } else { point - self.point(around, out) };
        self.placed(Place { around, out }, new, bins.at(around)) + beyond
    }

    /// The point that stands to `new`, at the bin `onto`, as a place does to this girdle.
    pub fn placed(&self, Place { around, out }: Place, new: &Self, onto: f64) -> DVec2 {
        if out >= 0.0 {
            return new.point(onto, out);
        }
        // A cubic that keeps lengths at the centre, for a post or a stem, and at the rim, for a prong's tip.
        let (from, to, share) = (self.point(around, 0.0), new.point(onto, 0.0), 1.0 + out);
        let slopes = [from.length() / to.length(), from.dot(self.spoke(around)) / to.dot(new.spoke(onto))];
        let [at_centre, at_rim] = slopes.map(|slope| slope.min(2.2) - 1.0);
        to * (share + share * out * (at_centre * out + at_rim * share))
    }
}

fn between(points: &[DVec2], bins: f64) -> DVec2 {
    let bin = (bins.floor() as isize).rem_euclid(BINS as isize) as usize;
    points[bin].lerp(points[(bin + 1) % BINS], bins - bins.floor())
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
