//! Judges a body by its shape alone: is it cut like a gem, and is it really curved?

use super::body::Body;
use super::patch;
use crate::scene::upright::{self, Facet};
use gemcube_bake::GemMesh;
use glam::Vec3;

/// A table, and four facets each above and below the girdle.
const LEAST_CUT_FACETS: usize = 9;
/// Half that of a baguette four times as long as it is wide.
const LEAST_PLUMPNESS: f32 = 0.07;

fn facets(body: &Body) -> Vec<Facet> {
    upright::facets_despite(&body.mesh, body.noise)
}

fn area([a, b, c]: [Vec3; 3]) -> f32 {
    (b - a).cross(c - a).length() / 2.0
}

/// The volume in unit space, which no turn or scale changes.
pub(super) fn plumpness(mesh: &GemMesh) -> f32 {
    (mesh.volume() / mesh.radius().powi(3)) as f32
}

/// Whether its surface faces away from its centre nearly everywhere. A ring's or a setting's does not.
pub(super) fn is_lump(mesh: &GemMesh) -> bool {
    let cones = mesh.faces().map(|([a, b, c], _)| a.dot(b.cross(c)));
    let (signed, unsigned) = cones.fold((0.0, 0.0), |(signed, unsigned), cone| (signed + cone, unsigned + cone.abs()));
    signed > 0.9 * unsigned
}

/// The table's normal, if it has a table, a crown that slopes away from that, and a deeper pavilion that ends in a
/// point or a keel.
pub(super) fn table(body: &Body) -> Option<Vec3> {
    let facets = facets(body);
    if facets.len() < LEAST_CUT_FACETS || plumpness(&body.mesh) < LEAST_PLUMPNESS {
        return None;
    }
    let tables = facets.iter().take(12).filter_map(|table| Some((table, culet_offset(&body.mesh, &facets, table)?)));
    let (table, _) = tables.min_by(|a, b| a.1.total_cmp(&b.1))?;
    (body.patched < 0.3 && is_nearly_convex(&body.mesh, &facets)).then_some(table.normal)
}

/// Whether it is faceted like a cut that lacks a table or a pointed pavilion, such as a rose or a checkerboard.
/// A coarse bead or a rivet can pass too, so this alone makes no stone.
pub(super) fn is_faceted(body: &Body) -> bool {
    let (facets, up) = (facets(body), upright::up(&body.mesh).as_vec3());
    let rising = |rises: std::ops::Range<f32>| facets.iter().filter(move |facet| rises.contains(&facet.normal.dot(up)));
    let seen = |rises| rising(rises).map(|facet| facet.area * facet.normal.dot(up)).sum::<f32>();
    let heights = || body.mesh.positions().iter().map(|point| point.dot(up));
    let depth = heights().fold(f32::MIN, f32::max) - heights().fold(f32::MAX, f32::min);
    // A cone and a chamfered plate have one slope.
    let slopes = || rising(0.1..0.998).chain(rising(-0.998..-0.1)).map(|facet| facet.normal.dot(up).abs());
    let (face_up, whole) = (seen(0.0..2.0), total_area(&facets));
    facets.len() > LEAST_CUT_FACETS
        && total_area(facets.iter().take(100)) > 0.75 * whole
        && plumpness(&body.mesh) > LEAST_PLUMPNESS
        && depth < 0.9 * face_up.sqrt()
        && seen(0.1..0.998) > 0.3 * face_up
        && total_area(rising(-0.1..0.1)) < 0.2 * whole
        && slopes().fold(0.0, f32::max) - slopes().fold(1.0, f32::min) > 0.08
        && body.patched < 0.3
        && is_nearly_convex(&body.mesh, &facets)
}

/// Real stones are seldom quite convex, and a heart has a cleft.
fn is_nearly_convex(mesh: &GemMesh, facets: &[Facet]) -> bool {
    let largest = &facets[..facets.len().min(48)];
    let is_outermost = |facet: &&Facet| mesh.positions().iter().all(|p| p.dot(facet.normal) < facet.distance + 0.08);
    total_area(largest.iter().filter(is_outermost)) > 0.7 * total_area(largest)
}

fn total_area<'a>(facets: impl IntoIterator<Item = &'a Facet>) -> f32 {
    facets.into_iter().map(|facet| facet.area).sum()
}

/// How far the culet lies off the axis, in radii, if this facet can be the table.
fn culet_offset(mesh: &GemMesh, facets: &[Facet], table: &Facet) -> Option<f32> {
    let up = table.normal;
    // The area, seen from above or below, of the facets whose normals rise by so much.
    let seen = |rise: std::ops::Range<f32>| -> f32 {
        let rises = facets.iter().map(|facet| (facet.normal.dot(up), facet.area));
        rises.filter(|(own, _)| rise.contains(own)).map(|(rise, area)| rise.abs() * area).sum()
    };
    let (face_up, crown, pavilion, base) = (seen(0.0..2.0), seen(0.3..0.99), seen(-0.97..-0.05), seen(-2.0..-0.99));
    let heights = || mesh.positions().iter().map(|p| p.dot(up));
    let (top, bottom) = (heights().fold(f32::MIN, f32::max), heights().fold(f32::MAX, f32::min));
    let depth = top - bottom;
    let lowest = || mesh.positions().iter().filter(|p| p.dot(up) < bottom + 0.05 * depth);
    let offset = (lowest().sum::<Vec3>() / lowest().count() as f32).reject_from_normalized(up).length();
    let has_few_facets = total_area(facets.iter().take(100)) > 0.75 * total_area(facets);
    let fits = top - table.distance < 0.05 * depth
        && table.area > 0.08 * face_up
        && crown > 0.1 * face_up
        && pavilion > 0.88 * face_up
        && offset < 0.35
        && base < 0.4 * table.area
        // The centre of mass lies nearer to the table than to the culet.
        && top < 0.45 * depth
        && (0.15..1.3).contains(&(depth / face_up.sqrt()))
        // A brilliant fills 0.45 of its prism and a step cut up to 0.6, but a dome or a bead fills two thirds.
        && plumpness(mesh) < if has_few_facets { 0.67 } else { 0.52 } * face_up * depth;
    fits.then_some(offset)
}

/// Whether its facets only stand for a smooth surface: very many small triangles and quads, with gentle bends.
/// Smooth normals prove nothing, since exporters put them on faceted stones too, but they allow a coarser mesh.
pub(super) fn is_curved(body: &Body, shaded_smooth: Option<bool>) -> bool {
    let (least_facets, sharpest_degrees) = match shaded_smooth {
        Some(false) => return false,
        Some(true) => (100, 30f32),
        None => (250, 16.0),
    };
    let mesh = &body.mesh;
    let (planes, facet_of) = (mesh.planes(), mesh.facet_of_triangle());
    if planes.len() < least_facets {
        return false;
    }
    let (mut areas, mut triangles) = (vec![0.0; planes.len()], vec![0; planes.len()]);
    for ((corners, _), &facet) in mesh.faces().zip(facet_of) {
        areas[facet as usize] += area(corners);
        triangles[facet as usize] += 1;
    }
    let mut is_sharp = vec![false; planes.len()];
    for on_edge in patch::sides(mesh.triangles().iter().copied()).chunk_by(|a, b| a.edge == b.edge) {
        if let [a, b] = on_edge {
            let [a, b] = [a, b].map(|side| facet_of[side.triangle as usize] as usize);
            if planes[a].truncate().dot(planes[b].truncate()) < sharpest_degrees.to_radians().cos() {
                (is_sharp[a], is_sharp[b]) = (true, true);
            }
        }
    }
    let whole: f32 = areas.iter().sum();
    let gentle = (0..planes.len()).filter(|&i| !is_sharp[i] && triangles[i] <= 2 && areas[i] < 0.015 * whole);
    // Rounding also breaks large flat facets into such triangles, but those merge again within a tolerance.
    let flat: f32 = facets(body).iter().map(|facet| facet.area).filter(|&area| area > 0.015 * whole).sum();
    gentle.map(|i| areas[i]).sum::<f32>() > 0.3 * whole && flat < 0.6 * whole && table(body).is_none()
}
