//! The hole through a piece, found roughly from points on its surface. [`super::Bore`] measures it exactly.

use crate::{
    points::{extent, mean, principal_axes, quantile, surface_samples},
    scene::Scene,
};
use glam::{DVec2, DVec3};
use rayon::prelude::*;
use std::f64::consts::TAU;

const GRID: usize = 48;
/// A hole's radius is at least this share of the subject's width.
const MIN_RADIUS: f64 = 0.14;
/// Metal that comes this near the axis, in radii, is a sprue.
pub(super) const SPRUE_REACH: f64 = 0.8;
const SECTORS: usize = 64;
/// A hole is round if its rim keeps within `ROUND_SLACK` of one radius for this share of the way.
const MIN_ROUND_SHARE: f64 = 0.7;
const ROUND_SLACK: f64 = 0.12;

#[derive(Clone, Copy, Debug)]
pub struct Hole {
    /// A point on the axis.
    pub centre: DVec3,
    pub axis: DVec3,
    pub radius: f64,
    /// Whether a bar crosses the hole, as a sprue does.
    pub is_barred: bool,
    pub is_round: bool,
    /// Whether the metal around it has a gap, as a cuff's has.
    pub is_open: bool,
    /// The metal's thickness on its thinner side, over the hole's diameter.
    pub wall: f64,
}

/// The cells of a grid that the subject covers, seen along an axis.
struct Silhouette {
    filled: Vec<DVec2>,
    empty: Vec<DVec2>,
    /// Where the first cell's middle lies, and the steps to the next column and row.
    frame: [DVec3; 3],
    axis: DVec3,
}

impl Hole {
    pub fn of(scene: &Scene) -> Option<Self> {
        Self::with_samples(scene).map(|(hole, _)| hole)
    }

    /// The hole, and the [`Scene::samples`] among which it was found.
    pub fn with_samples(scene: &Scene) -> Option<(Self, Vec<DVec3>)> {
        // A bezel or a halo has a hole too, but its stone fills it.
        let with_stones = || scene.stones.first().map(|_| scene.samples());
        let (metal, all) = rayon::join(|| surface_samples(|| scene.prop_triangles()), with_stones);
        Some((Self::among(&metal, all.as_ref().unwrap_or(&metal))?, all.unwrap_or(metal)))
    }

    /// The hole through points on a piece's metal, and on all of it.
    pub fn among(metal: &[DVec3], all: &[DVec3]) -> Option<Self> {
        // The clasp of a strand of pearls says nothing of its plane.
        let metal = if extent(metal.iter().copied()) > 0.5 * extent(all.iter().copied()) { metal } else { all };
        let middle = mean(metal);
        let views: Vec<_> =
            principal_axes(metal, middle)?.par_iter().map(|&axis| Silhouette::of(all, middle, axis)).collect();
        let widest = |find: fn(&Silhouette) -> Option<(DVec2, f64)>, is_barred| {
            let holes = views.par_iter().filter_map(|view| Some(view.hole(find(view)?, is_barred, all)));
            holes.max_by(|a, b| a.radius.total_cmp(&b.radius))
        };
        let clear = widest(Silhouette::clear_circle, false);
        let is_wider = |barred: &Self| clear.is_none_or(|clear| barred.radius > 1.5 * clear.radius);
        let barred = || widest(Silhouette::barred_circle, true).filter(|hole| hole.is_round && is_wider(hole));
        clear.filter(|hole| hole.is_round).or_else(barred).or(clear)
    }

    /// A point's place across the axis, in radii.
    pub fn across(&self, point: DVec3) -> DVec2 {
        let (right, up) = self.axis.any_orthonormal_pair();
        DVec2::new((point - self.centre).dot(right), (point - self.centre).dot(up)) / self.radius
    }

    /// Which of `count` sectors about the axis a point lies in.
    pub fn sector(&self, point: DVec3, count: usize) -> usize {
        sector(self.across(point), count)
    }
}

pub(super) fn sector(way: DVec2, count: usize) -> usize {
    ((way.to_angle() / TAU + 0.5) * count as f64) as usize % count
}

impl Silhouette {
    fn of(samples: &[DVec3], middle: DVec3, axis: DVec3) -> Self {
        let (right, up) = axis.any_orthonormal_pair();
        let seen = || samples.iter().map(|&point| DVec2::new((point - middle).dot(right), (point - middle).dot(up)));
        let low = seen().fold(DVec2::INFINITY, DVec2::min);
        let cell = (seen().fold(DVec2::NEG_INFINITY, DVec2::max) - low).max_element() / (GRID as f64 - 0.01);
        let mut is_filled = [[false; GRID]; GRID];
        seen().map(|point| ((point - low) / cell).as_usizevec2()).for_each(|at| is_filled[at.y][at.x] = true);
        let cells = (0..GRID * GRID).map(|number| DVec2::new((number % GRID) as f64, (number / GRID) as f64));
        let (filled, empty) = cells.partition(|at| is_filled[at.y as usize][at.x as usize]);
        let first = low + 0.5 * cell;
        Self { filled, empty, frame: [middle + right * first.x + up * first.y, right * cell, up * cell], axis }
    }

    /// The largest empty circle that has metal nearly all around it.
    fn clear_circle(&self) -> Option<(DVec2, f64)> {
        // Every cell is tried against every other, so this loop is kept to small integers.
        let filled: Vec<[i16; 2]> = self.filled.iter().map(|cell| cell.as_i16vec2().into()).collect();
        let clearance = |place: DVec2| {
            let [x, y] = place.as_i16vec2().into();
            f64::from(filled.iter().map(|own| (own[0] - x).pow(2) + (own[1] - y).pow(2)).min().unwrap_or(0)).sqrt()
        };
        let is_surrounded = |&(place, radius): &(DVec2, f64)| {
            let near = self.filled.iter().filter(|other| other.distance(place) < 1.5 * radius);
            near.fold(0u32, |sectors, &other| sectors | 1 << sector(other - place, 16)).count_ones() >= 12
        };
        let circles = self.empty.iter().map(|&place| (place, clearance(place)));
        let mut wide: Vec<_> = circles.filter(|&(_, radius)| radius > MIN_RADIUS * GRID as f64).collect();
        wide.sort_by(|a, b| a.1.total_cmp(&b.1));
        wide.into_iter().rfind(is_surrounded)
    }

    /// The largest circle that has metal all around it, and only narrow bars within.
    fn barred_circle(&self) -> Option<(DVec2, f64)> {
        const SMALLEST: usize = GRID / 4;
        let about = |place: DVec2| {
            // At each radius, a bit for each direction that has metal.
            let mut circles = [0u32; 2 * GRID];
            for way in self.filled.iter().map(|&other| other - place) {
                circles[way.length() as usize] |= 1 << sector(way, 32);
            }
            let radius = (SMALLEST / 2..GRID).find(|&radius| circles[radius].count_ones() > 10)?;
            let rim = circles[radius..radius + 3].iter().fold(0, |all, circle| all | circle);
            (radius >= SMALLEST && rim.count_ones() >= 30).then_some((place, radius as f64 + 0.5))
        };
        let steps = SMALLEST..GRID - SMALLEST;
        let places = steps.clone().flat_map(|y| steps.clone().map(move |x| DVec2::new(x as f64, y as f64)));
        places.filter_map(about).max_by(|a, b| a.1.total_cmp(&b.1))
    }

    fn hole(&self, (place, cells): (DVec2, f64), is_barred: bool, samples: &[DVec3]) -> Hole {
        let [first, right, up] = self.frame;
        let (centre, radius) = (first + right * place.x + up * place.y, cells * right.length());
        let hole = Hole { centre, axis: self.axis, radius, is_barred, is_round: false, is_open: false, wall: 0.0 };
        let mut sectors = [[f64::MAX, 0.0]; SECTORS];
        for way in
            samples.iter().map(|&point| hole.across(point)).filter(|way| !is_barred || way.length() > SPRUE_REACH)
        {
            let [inner, outer] = &mut sectors[sector(way, SECTORS)];
            (*inner, *outer) = (inner.min(way.length()), outer.max(way.length()));
        }
        let filled = || sectors.iter().filter(|[inner, outer]| inner <= outer);
        let rim = quantile(filled().map(|span| span[0]).collect(), 0.5).unwrap_or(1.0);
        let on_rim = filled().filter(|span| (span[0] / rim - 1.0).abs() < ROUND_SLACK).count();
        let wall = quantile(filled().map(|[inner, outer]| outer - inner).collect(), 0.25).unwrap_or(0.0) / (2.0 * rim);
        Hole {
            is_round: on_rim as f64 > MIN_ROUND_SHARE * SECTORS as f64,
            is_open: filled().count() + 3 < SECTORS,
            wall,
            ..hole
        }
    }
}
