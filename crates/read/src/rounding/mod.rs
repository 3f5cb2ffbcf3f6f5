//! Rounds the metal's edges as a polisher does, so that each carries a highlight.
//!
//! Only normals bend. Triangles are split along a narrow strip beside each crease, and no point leaves the surface. So
//! the weight stays, a closed mesh stays closed, and any renderer shows the result.

mod creases;

use crate::topology::sheet::{MIN_GAP, Sheet};
use creases::{Creases, Nearby};
use gemcube_model::{Scene, points::corners, size::Scale, wording::setting};
use glam::{DAffine3, DVec3, Vec3};
use rayon::prelude::*;
use std::sync::Arc;

/// Splitting may treble the triangles, and rays meet only so many.
const MAX_TRIANGLES: usize = 500_000;
/// How often a large triangle is halved where another solid passes through it.
const MAX_HALVINGS: usize = 7;
/// Lengths in this module are in radii of the rounding. An edge is searched for strips in steps of this length.
const STEP: f32 = 0.45;
const MAX_STEPS: f32 = 400.0;
/// How far a bend may stray from what its edge's ends interpolate.
const MAX_BOW: f32 = 0.1;

pub fn round_edges(scene: &mut Scene, radius_mm: f64) {
    let is_metal = scene.metal_test();
    let metal: Vec<usize> = (0..scene.props.len()).filter(|&prop| is_metal(&scene.props[prop])).collect();
    let triangles: usize = metal.iter().map(|&prop| scene.meshes[scene.props[prop].mesh].triangles.len()).sum();
    if triangles > MAX_TRIANGLES {
        let key = setting("round-edges");
        scene.notes.push(format!("the edges stay sharp: {key} takes up to {MAX_TRIANGLES} triangles of metal"));
    }
    if !(1..=MAX_TRIANGLES).contains(&triangles) {
        return;
    }
    let (low, high) = corners(scene.points());
    let radii_per_unit = Scale::of(scene, &Default::default()).mm_per_unit / radius_mm;
    let radii_from_world =
        DAffine3::from_scale(DVec3::splat(radii_per_unit)) * DAffine3::from_translation(-low.midpoint(high));
    let sheet = |&prop: &usize| {
        Sheet::new(&scene.meshes[scene.props[prop].mesh], radii_from_world * scene.props[prop].world_from_mesh)
    };
    let mut sheets: Vec<Sheet> = metal.par_iter().map(sheet).collect();
    let creases = Creases::of(&sheets);
    let are_rounded: Vec<bool> = sheets.par_iter_mut().map(|sheet| round(sheet, &creases)).collect();
    for ((prop, sheet), _) in metal.into_iter().zip(sheets).zip(are_rounded).filter(|(_, is_rounded)| *is_rounded) {
        scene.props[prop].mesh = scene.meshes.len();
        scene.meshes.push(Arc::new(sheet.mesh));
    }
    scene.drop_unused_meshes();
}

/// Returns whether any normal has bent.
fn round(sheet: &mut Sheet, creases: &Creases) -> bool {
    for _ in 0..MAX_HALVINGS {
        let is_pierced = |corners: [Vec3; 3]| inradius(corners) > 0.5 && creases.near(corners).curves_through(corners);
        let pierced = sheet.triangles_where(|triangle| is_pierced(triangle.map(|vertex| sheet.point(vertex))));
        if pierced.is_empty() {
            break;
        }
        let halve = |ends: [u32; 2]| Vec::from_iter((sheet.length(ends) > 3.0).then_some(0.5));
        let cuts = sheet.cuts(&pierced, halve);
        sheet.split(&cuts, |_, _| Vec3::ZERO);
    }
    // The corner between two strips needs an edge to be cut on.
    for triangle in sheet.triangles_where(|triangle| is_cornered(sheet, creases, triangle)) {
        sheet.split_at_incentre(triangle);
    }
    let cuts = sheet.cuts(&sheet.triangles_where(|_| true), |ends| strip_borders(sheet, creases, ends));
    sheet.split(&cuts, |point, normal| creases.near([point]).bend(point, normal).unwrap_or_default())
}

fn inradius([a, b, c]: [Vec3; 3]) -> f32 {
    (b - a).cross(c - a).length() / (a.distance(b) + b.distance(c) + c.distance(a))
}

/// Whether a large triangle has strips along two of its edges.
fn is_cornered(sheet: &Sheet, creases: &Creases, [a, b, c]: [u32; 3]) -> bool {
    let is_in_strip = |ends: &[u32; 2]| {
        let (point, normal) = sheet.along(*ends, 0.5);
        creases.near([point]).bend(point, normal).is_some()
    };
    inradius([a, b, c].map(|vertex| sheet.point(vertex))) > 1.2
        && [[a, b], [b, c], [c, a]].into_iter().filter(is_in_strip).count() >= 2
}

/// Where an edge enters or leaves a strip, or turns within one, as shares of its length.
fn strip_borders(sheet: &Sheet, creases: &Creases, ends: [u32; 2]) -> Vec<f32> {
    let (length, mut borders) = (sheet.length(ends), Vec::new());
    let nearby = if length > 1.5 { creases.near(ends.map(|end| sheet.point(end))) } else { Nearby::default() };
    if nearby.is_empty() {
        return borders;
    }
    let bend_at = |share: f32| {
        let (point, normal) = sheet.along(ends, share);
        nearby.bend(point, normal)
    };
    let (steps, mut was_inside) = ((length / STEP).ceil().min(MAX_STEPS), bend_at(0.0).is_some());
    for step in 1..=steps as u32 {
        let (mut before, mut after) = ((step - 1) as f32 / steps, step as f32 / steps);
        if bend_at(after).is_some() == was_inside {
            continue;
        }
        while (after - before) * length > 0.02 && after - before > 1e-6 {
            let middle = before.midpoint(after);
            *(if bend_at(middle).is_some() == was_inside { &mut before } else { &mut after }) = middle;
        }
        // Where a strip ends inside another solid, it still bends. That cut must not be lost for lying near a vertex.
        let border = if was_inside { before } else { after };
        let room = if bend_at(border).is_some_and(|bend| bend.length() > 0.5) { 1.1 * MIN_GAP / length } else { 0.0 };
        borders.push(border.clamp(room, 1.0 - room));
        was_inside = !was_inside;
    }
    let knots = [&[0.0], &borders[..], &[1.0]].concat();
    for run in knots.windows(2).filter(|run| bend_at(run[0].midpoint(run[1])).is_some()) {
        borders.extend(turns([run[0], run[1]], length.recip(), |share| bend_at(share).unwrap_or_default()));
    }
    borders
}

/// Where the bend along a run within a strip is far from linear: in its middle, where it passes a post, or one `radius`
/// from an end, where it turns a corner.
fn turns([start, end]: [f32; 2], radius: f32, bend_at: impl Fn(f32) -> Vec3) -> Vec<f32> {
    let middles = if end - start > 6.0 * radius {
        vec![(start + radius, radius), (end - radius, radius)]
    } else {
        vec![(start.midpoint(end), (end - start) / 2.0)]
    };
    let is_bowed = |&(middle, step): &(f32, f32)| {
        bend_at(middle).distance(bend_at(middle - step).midpoint(bend_at(middle + step))) > MAX_BOW
    };
    middles.into_iter().filter(is_bowed).map(|(middle, _)| middle).collect()
}
