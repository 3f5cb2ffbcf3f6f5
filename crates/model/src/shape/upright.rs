//! Finds which way a stone's table faces, from its mesh alone.
//!
//! Seen along the right axis, the whole outline lies at one height: the girdle. The table is then
//! the flat end, or failing that the end nearer to the girdle.

use crate::points::principal_axes;
use gemcube_bake::GemMesh;
use glam::{DVec3, Vec3};

/// How far off a facet its triangles may lie in a sloppy mesh, in radii.
const SLOPPY: f32 = 2e-3;
const LARGEST_FACETS: usize = 8;
/// The thickest rim, in radii, that can count as a girdle.
const THICKEST_GIRDLE: f32 = 0.3;
const MAX_POINTS: usize = 2000;
/// The least fraction of its bounding prism that a dome fills. A cone fills a third, and a dome a half or more.
const MIN_DOME_FILL: f32 = 0.42;

pub fn up(mesh: &GemMesh) -> DVec3 {
    let facets = facets(mesh);
    let points: Vec<Vec3> =
        mesh.positions().iter().copied().step_by(mesh.positions().len().div_ceil(MAX_POINTS)).collect();
    let samples: Vec<DVec3> = points.iter().map(|point| point.as_dvec3()).collect();
    // The principal axes are the candidates for a stone with no table.
    let principal = principal_axes(&samples, samples.iter().sum::<DVec3>() / samples.len() as f64);
    let axes = facets.iter().take(LARGEST_FACETS).map(|facet| facet.normal);
    let axes = axes.chain(principal.into_iter().flatten().map(|axis| axis.as_vec3()));
    let seen_along = |axis: Vec3| facets.iter().map(|facet| facet.area * facet.normal.dot(axis).max(0.0)).sum::<f32>();
    let rims = axes.map(|axis| (axis, span(rim_heights(&points, axis))));
    // A later axis has to be clearly better, since the largest facet is the likeliest table. Seen
    // end on, an oval's outline is level too, but much smaller.
    let best = rims.reduce(|best, next| {
        let is_flatter = next.1.y - next.1.x < THICKEST_GIRDLE.min(0.7 * (best.1.y - best.1.x) - 0.02);
        if is_flatter && seen_along(next.0) > 0.8 * seen_along(best.0) { next } else { best }
    });
    let Some((axis, rim)) = best else { return DVec3::Y };

    let ends = span(mesh.positions().iter().map(|point| point.dot(axis)));
    let (above, below) = (ends.y - rim.y, rim.x - ends.x);
    let face_up = seen_along(axis);
    let flat = |toward: Vec3| {
        facets.iter().filter(|facet| facet.normal.dot(toward) > 0.999).map(|facet| facet.area).sum::<f32>()
    };
    let (top, bottom) = (flat(axis) / face_up, flat(-axis) / face_up);
    let is_top = if top.max(bottom) > 0.04 { top > bottom - 0.01 } else { above < below };
    // A rose or a cabochon stands on its flat side.
    let fill = (mesh.volume() / mesh.radius().powi(3)) as f32 / (face_up * (ends.y - ends.x));
    let is_base = top.max(bottom) > 0.85 && (top - bottom).abs() > 0.5 && fill > MIN_DOME_FILL;
    (if is_top != is_base { axis } else { -axis }).as_dvec3().normalize()
}

/// The outline's height along `up`, sampled in directions all around the stone.
pub fn rim_heights(points: &[Vec3], up: Vec3) -> [f32; 24] {
    std::array::from_fn(|step| {
        let outward = up.any_orthonormal_vector().rotate_axis(up, (15.0 * step as f32 + 4.0).to_radians());
        let farthest = points.iter().max_by(|a, b| a.dot(outward).total_cmp(&b.dot(outward)));
        farthest.map_or(0.0, |point| point.dot(up))
    })
}

pub struct Facet {
    pub normal: Vec3,
    pub distance: f32,
    pub area: f32,
}

/// Flat faces as a person would count them, largest first. `noise` is how far rounding may have moved a vertex.
pub fn facets_despite(mesh: &GemMesh, noise: f32) -> Vec<Facet> {
    let (planes, facet_of_triangle) = mesh.facets_within(SLOPPY.max(2.0 * noise));
    let mut facets: Vec<Facet> =
        planes.iter().map(|plane| Facet { normal: plane.truncate(), distance: plane.w, area: 0.0 }).collect();
    for (([a, b, c], _), facet) in mesh.faces().zip(facet_of_triangle) {
        facets[facet as usize].area += (b - a).cross(c - a).length() / 2.0;
    }
    facets.sort_by(|a, b| b.area.total_cmp(&a.area));
    facets
}

pub(super) fn facets(mesh: &GemMesh) -> Vec<Facet> {
    facets_despite(mesh, 0.0)
}

/// The minimum (x) and maximum (y) of some values.
pub fn span(values: impl IntoIterator<Item = f32>) -> glam::Vec2 {
    let widened = |span: glam::Vec2, value: f32| glam::Vec2::new(span.x.min(value), span.y.max(value));
    values.into_iter().fold(glam::Vec2::new(f32::MAX, f32::MIN), widened)
}
