//! A stone's proportions, measured from its mesh as a grading report gives them.

use crate::shape::{Axes, Shape, upright::rim_heights};
use glam::{Vec3, Vec4};
use std::ops::Range;

/// A facet whose normal has less than this component along the axis (within 5° of vertical) is part of the girdle.
pub(super) const GIRDLE_UPWARD: f32 = 0.087;
/// A facet whose normal has more than this component along the axis (within 1° of level) is a table or a culet.
const LEVEL_UPWARD: f32 = 0.99985;
/// How far off its facet a triangle may lie, in radii.
const FLAT: f32 = 2e-4;
/// The length-to-width ratio above which a stone counts as long.
const LONG: f64 = 1.25;

/// A stone's proportions. Angles are in degrees, and lengths in per cent of the width.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Proportions {
    pub length_to_width: f64,
    /// The table's size across the width; 0 for none.
    pub table: f64,
    /// The angle of the crown mains, which run from the girdle to the table. With no mains, the whole crown's mean.
    pub crown_angle: Option<f64>,
    pub crown_height: f64,
    /// The girdle's thickness at its thickest.
    pub girdle: f64,
    pub pavilion_angle: Option<f64>,
    /// The least angle of any pavilion main. In a step cut, it is that of the step at the keel.
    pub flattest_main: Option<f64>,
    pub pavilion_depth: f64,
    pub culet: f64,
    pub depth: f64,
    /// The girdle's lower and upper edges: heights along the stone's up, in its own space.
    #[serde(skip)]
    pub girdle_levels: Range<f64>,
}

#[derive(Clone)]
struct MeasuredFacet {
    plane: Vec4,
    /// The normal's component along the stone's axis.
    upward: f32,
    area: f32,
    /// The first moment along the axis: the sum of each triangle's area times its height.
    moment: f32,
    heights: Range<f32>,
    across: Range<f32>,
}

const NOTHING: Range<f32> = f32::MAX..f32::MIN;

fn joined(a: Range<f32>, b: Range<f32>) -> Range<f32> {
    a.start.min(b.start)..a.end.max(b.end)
}

impl Proportions {
    pub fn of(shape: &Shape) -> Self {
        let Axes { up, length, width, depth, .. } = shape.axes;
        let facets = facets(shape);
        let facing = |upward: Range<f32>| facets.iter().filter(move |facet| upward.contains(&facet.upward));
        let whole = facets.iter().map(|facet| facet.heights.clone()).fold(NOTHING, joined);
        // The walls of a heart's cleft are upright too, but have stone in front of them.
        let points = shape.mesh.positions().iter().step_by(shape.mesh.positions().len().div_ceil(500));
        let is_outermost =
            |facet: &&MeasuredFacet| points.clone().all(|point| point.extend(-1.0).dot(facet.plane) < 0.02);
        let walls = facing(-GIRDLE_UPWARD..GIRDLE_UPWARD)
            .filter(is_outermost)
            .map(|facet| facet.heights.clone())
            .reduce(joined);
        let girdle = walls.unwrap_or_else(|| {
            let rim = rim_heights(shape.mesh.positions(), up.as_vec3());
            let knife_edge = rim.iter().sum::<f32>() / rim.len() as f32;
            knife_edge..knife_edge
        });
        let per_cent =
            |span: Range<f32>| 100.0 * f64::from(span.end - span.start).max(0.0) * shape.mesh.radius() / width;
        let flat = |upward| per_cent(facing(upward).map(|facet| facet.across.clone()).fold(NOTHING, joined));
        let level = |height: f32| shape.mesh.centre().dot(up) + f64::from(height) * shape.mesh.radius();
        let belly = (length > LONG * width).then(|| up.cross(shape.axes.along).as_vec3());
        Self {
            length_to_width: length / width,
            table: flat(LEVEL_UPWARD..2.0),
            crown_angle: mains_angle(facing(GIRDLE_UPWARD..LEVEL_UPWARD), girdle.end..whole.end, belly),
            crown_height: per_cent(girdle.end..whole.end),
            girdle: per_cent(girdle.clone()),
            pavilion_angle: mains_angle(facing(-LEVEL_UPWARD..-GIRDLE_UPWARD), whole.start..girdle.start, belly),
            flattest_main: flattest_main(facing(-LEVEL_UPWARD..-GIRDLE_UPWARD)),
            pavilion_depth: per_cent(whole.start..girdle.start),
            culet: flat(-2.0..-LEVEL_UPWARD),
            depth: 100.0 * depth / width,
            girdle_levels: level(girdle.start)..level(girdle.end),
        }
    }
}

fn facets(shape: &Shape) -> Vec<MeasuredFacet> {
    let (up, across) = (shape.axes.up.as_vec3(), shape.axes.up.cross(shape.axes.along).as_vec3());
    let (planes, facet_of_triangle) = shape.mesh.facets_within(FLAT);
    let facet = |&plane: &Vec4| MeasuredFacet {
        plane,
        upward: plane.truncate().dot(up),
        area: 0.0,
        moment: 0.0,
        heights: NOTHING,
        across: NOTHING,
    };
    let mut facets: Vec<MeasuredFacet> = planes.iter().map(facet).collect();
    for (([a, b, c], _), number) in shape.mesh.faces().zip(facet_of_triangle) {
        let span = |axis: Vec3| [a, b, c].map(|corner| corner.dot(axis)).into_iter().map(|at| at..at);
        let facet = &mut facets[number as usize];
        let area = (b - a).cross(c - a).length() / 2.0;
        facet.area += area;
        facet.moment += area * (a + b + c).dot(up) / 3.0;
        facet.heights = span(up).fold(facet.heights.clone(), joined);
        facet.across = span(across).fold(facet.across.clone(), joined);
    }
    // A tiny facet's normal is mostly noise.
    facets.retain(|facet| facet.area > 1e-6);
    facets
}

/// The least slope among a pavilion's facets, which is a main's, since the others are cut more steeply to meet the mains.
/// Specks at the culet do not count.
fn flattest_main<'a>(side: impl Iterator<Item = &'a MeasuredFacet> + Clone) -> Option<f64> {
    let area: f32 = side.clone().map(|facet| facet.area).sum();
    let counted = side.filter(|facet| facet.area > 0.002 * area);
    counted.map(|facet| f64::from(-facet.upward).acos().to_degrees()).reduce(f64::min)
}

/// The angle to a facet's normal, in degrees, beyond which light cannot leave a stone of this index.
pub fn critical_angle(ior: f32) -> f64 {
    f64::from(ior).recip().min(1.0).asin().to_degrees()
}

/// The mean angle of the crown's or the pavilion's mains. Slopes are averaged by their area in plan, so that scaling
/// the heights scales the tangent exactly. A long stone's mains flatten toward its ends, so the trade quotes the mains
/// that face across its `belly`.
fn mains_angle<'a>(
    side: impl Iterator<Item = &'a MeasuredFacet> + Clone,
    heights: Range<f32>,
    belly: Option<Vec3>,
) -> Option<f64> {
    let height = Some(heights.end - heights.start).filter(|&height| height > 1e-3)?;
    let reach =
        |facet: &MeasuredFacet| (facet.heights.end.min(heights.end) - facet.heights.start.max(heights.start)) / height;
    let longest = side.clone().map(reach).reduce(f32::max)?;
    // A main that a cutting error stops short is still a kite: its centroid lies away from the girdle, unlike a half's,
    // but by less than the sixth of its height that a triangular star's does.
    let is_kite = |facet: &MeasuredFacet| {
        let above_middle = facet.moment / facet.area - facet.heights.start.midpoint(facet.heights.end);
        (0.0..0.16).contains(&(above_middle * facet.upward.signum() / (facet.heights.end - facet.heights.start)))
    };
    // How squarely a facet faces across the belly: the squared cosine of the angle in plan.
    let facing = |facet: &MeasuredFacet| {
        let across = belly.filter(|_| reach(facet) > 0.6 * longest).unwrap_or_default();
        facet.plane.truncate().dot(across).powi(2) / (1.0 - facet.upward * facet.upward)
    };
    let squarest = side.clone().map(facing).fold(0.995, f32::max);
    let is_on_belly = |facet: &MeasuredFacet| facing(facet) > squarest - 1e-4;
    let has_belly = side.clone().any(is_on_belly);
    let mains = side.filter(|facet| match () {
        () if longest < 0.85 => true,
        () if has_belly => is_on_belly(facet),
        () => reach(facet) > if is_kite(facet) { 0.75 } else { 0.97 } * longest,
    });
    let (rise, run) = mains.fold((0.0, 0.0), |(rise, run), facet| {
        (rise + facet.area * (1.0 - facet.upward * facet.upward).sqrt(), run + facet.area * facet.upward.abs())
    });
    Some(f64::from(rise).atan2(run.into()).to_degrees())
}
