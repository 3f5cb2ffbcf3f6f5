//! A stone's outline, seen face up. Lengths are in the stone's widths.

use super::{Axes, Shape};
use glam::{DVec2, DVec3};

/// A corner that stands out less than this from the line between its neighbours is only rounding.
const STRAIGHT: f64 = 0.004;
/// A shorter edge is a cut corner, or a part of a curve.
const SHORTEST_SIDE: f64 = 0.24;
/// Sides that meet at a gentler turn are a coarse curve.
const MIN_TURN_DEGREES: f64 = 24.0;
/// A polygon's sides are this share of its perimeter.
const MIN_STRAIGHT_SHARE: f64 = 0.8;
const MIN_CLEFT: f64 = 0.03;

#[derive(Clone, Copy)]
pub(super) struct Side {
    pub from: DVec2,
    pub to: DVec2,
}

impl Side {
    pub fn length(&self) -> f64 {
        self.from.distance(self.to)
    }

    pub fn way(&self) -> DVec2 {
        (self.to - self.from).normalize()
    }

    fn distance_to(&self, point: DVec2) -> f64 {
        let along = (point - self.from).dot(self.to - self.from) / self.from.distance_squared(self.to).max(1e-30);
        self.from.lerp(self.to, along.clamp(0.0, 1.0)).distance(point)
    }
}

pub(super) struct Outline {
    /// The convex hull's corners, anticlockwise, with the length along x and the box around them centred.
    corners: Vec<DVec2>,
    pub half_size: DVec2,
    pub has_cleft: bool,
    axes: [DVec3; 2],
}

impl Outline {
    pub fn of(shape: &Shape) -> Self {
        let Axes { up, along, length, width, .. } = shape.axes;
        let (axes, scale) = ([along, along.cross(up)], shape.mesh.radius() / length.min(width));
        let seen = |point: &glam::Vec3| DVec2::from(axes.map(|axis| axis.dot(point.as_dvec3()))) * scale;
        let points: Vec<DVec2> = shape.mesh.positions().iter().map(seen).collect();
        let (low, high) = points.iter().fold((DVec2::MAX, DVec2::MIN), |(low, high), &p| (low.min(p), high.max(p)));
        let points: Vec<DVec2> = points.into_iter().map(|point| point - low.midpoint(high)).collect();
        let outline = Self { corners: hull(&points), half_size: (high - low) / 2.0, has_cleft: false, axes };

        let edges = || shape.mesh.triangles().iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
        let edges = || edges().map(|[from, to]| Side { from: points[from as usize], to: points[to as usize] });
        let bridges_a_gap = |side: Side| edges().all(|edge| edge.distance_to(side.from.midpoint(side.to)) > MIN_CLEFT);
        let has_cleft = outline.edges().filter(|edge| edge.length() > 3.0 * MIN_CLEFT).any(bridges_a_gap);
        Self { has_cleft, ..outline }
    }

    pub fn edges(&self) -> impl Iterator<Item = Side> {
        let next = self.corners.iter().cycle().skip(1);
        self.corners.iter().zip(next).map(|(&from, &to)| Side { from, to })
    }

    pub fn sides(&self) -> Vec<Side> {
        self.edges().filter(|edge| edge.length() > SHORTEST_SIDE).collect()
    }

    /// The sides, if the outline is a polygon. Its corners may be cut.
    pub fn polygon(&self) -> Option<Vec<Side>> {
        let sides = self.sides();
        let turns = |at: usize| sides[at].way().angle_to(sides[(at + 1) % sides.len()].way()).abs().to_degrees();
        let perimeter: f64 = self.edges().map(|edge| edge.length()).sum();
        let is_straight = sides.iter().map(Side::length).sum::<f64>() > MIN_STRAIGHT_SHARE * perimeter;
        (is_straight && (0..sides.len()).all(|at| turns(at) > MIN_TURN_DEGREES)).then_some(sides)
    }

    /// How far the outline reaches in a direction, once it is stretched to fill the square from −1 to 1.
    pub fn reach(&self, way: DVec2) -> f64 {
        self.corners.iter().map(|&corner| (corner / self.half_size).dot(way)).fold(0.0, f64::max)
    }

    /// Whether the outline is its own mirror image when x or y is multiplied by these signs.
    pub fn is_mirrored_by(&self, signs: DVec2) -> bool {
        let mut ways = (0..24).map(|step| DVec2::from_angle(f64::from(15 * step).to_radians()));
        ways.all(|way| (self.reach(way) - self.reach(way * signs)).abs() < 0.07)
    }

    /// Whether a third of a turn about its centre leaves the outline much as it is.
    pub fn is_threefold(&self) -> bool {
        let weighted = self.edges().map(|edge| edge.from.midpoint(edge.to) * edge.length());
        let centre = weighted.sum::<DVec2>() / self.edges().map(|edge| edge.length()).sum::<f64>();
        let reach = |degrees: i32| {
            let way = DVec2::from_angle(f64::from(degrees).to_radians());
            self.corners.iter().map(|&corner| (corner - centre).dot(way)).fold(0.0, f64::max)
        };
        (0..24).all(|step| (reach(15 * step) - reach(15 * step + 120)).abs() < 0.045)
    }

    /// A direction in the shape's space, seen face up.
    pub fn in_plan(&self, way: glam::Vec3) -> DVec2 {
        DVec2::from(self.axes.map(|axis| axis.dot(way.as_dvec3()))).normalize_or_zero()
    }
}

/// The convex hull of an outline that is about 1 wide, by Andrew's monotone chain, less the corners that lie on a straight side.
pub fn hull(points: &[DVec2]) -> Vec<DVec2> {
    let mut sorted = points.to_vec();
    sorted.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    let mut corners = Vec::new();
    for _ in 0..2 {
        let mut chain: Vec<DVec2> = Vec::new();
        for &point in &sorted {
            while matches!(chain[..], [.., a, b] if (b - a).perp_dot(point - b) <= 0.0) {
                chain.pop();
            }
            chain.push(point);
        }
        chain.pop();
        corners.extend(chain);
        sorted.reverse();
    }
    corners.dedup_by(|next, kept| next.distance(*kept) < STRAIGHT);
    while corners.len() > 3 {
        let count = corners.len();
        let rise = |at: usize| {
            Side { from: corners[(at + count - 1) % count], to: corners[(at + 1) % count] }.distance_to(corners[at])
        };
        let Some(flattest) = (0..count).filter(|&at| rise(at) < STRAIGHT).min_by_key(|&at| rise(at).to_bits()) else {
            break;
        };
        corners.remove(flattest);
    }
    corners
}
