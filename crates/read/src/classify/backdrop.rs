//! Finds floors, backdrops and baked shadows: plain things that are far larger than all else.

use super::hints::Hints;
use super::names::NamedAs;
use super::outline::Silhouette;
use crate::formats::source::{Source, bounds};
use crate::topology::solid::Solid;
use glam::{DAffine3, DVec3};

const BOX_TRIANGLES: usize = 12;
/// A backdrop spans this many times all else. One that is named as scenery, or is see-through, need only be larger.
const MIN_SPAN: f64 = 2.0;
/// The same ratio for a sheet of metal, since a smaller one may be a tag or a dial.
const MIN_MIRROR_SPAN: f64 = 4.0;
/// The least openness of a sheet. A floor has 1, a floor that curves up into a wall 0.7, and a closed solid 0.
const MIN_OPENNESS: f64 = 0.5;
/// The least area of a sheet, as a fraction of the largest face of its bounding box. A ring's side has less.
const MIN_FILL: f64 = 0.6;
/// A slab's greatest thickness, as a fraction of its width.
const THICKEST_SLAB: f64 = 0.15;
/// How deep the subject may sink into a slab, as a fraction of the subject's span. A stone set in a plate is deeper.
const DEEPEST_SUNK: f64 = 0.05;

#[derive(Clone, Copy, PartialEq)]
enum BackdropKind {
    Scenery,
    Sheet,
    /// A sheet of metal.
    Mirror,
    /// Thin along this axis.
    Slab(usize),
    /// Thinnest along this axis.
    Box(usize),
}

/// Whether each solid is a backdrop, in each of its placements.
pub(super) fn find(source: &Source, solids: &[Solid], outlines: &[Silhouette], hints: &Hints) -> Vec<bool> {
    let placed = solids.iter().zip(outlines).flat_map(|(solid, outline)| {
        let placements = solid.placements(source).iter().enumerate();
        placements.map(move |(number, at)| (kind(source, solid, outline, hints, number), outline, at.world_from_mesh))
    });
    let placed: Vec<(Option<BackdropKind>, &Silhouette, DAffine3)> = placed.collect();
    let others = || placed.iter().filter(|one| one.0.is_none()).flat_map(|one| corners(one.1.bounds, one.2));
    let (rest, span) = (bounds(others()), |(low, high): (DVec3, DVec3)| (high - low).max_element());
    let is_backdrop = |&(kind, outline, world_from_mesh): &(Option<BackdropKind>, &Silhouette, DAffine3)| {
        let is_larger = |times: f64| {
            span(rest) > 0.0 && span(bounds(corners(outline.bounds, world_from_mesh))) > times * span(rest)
        };
        // How deep all else is sunk into the solid along an axis, how far it stands out, and how thick the solid is.
        let depths = |axis: usize| {
            let (own, (low, high)) = (outline.bounds, bounds(corners(rest, world_from_mesh.inverse())));
            let depths = [(own.1 - low).min(high - own.0), (high - own.1).max(own.0 - low), own.1 - own.0];
            depths.map(|depth| depth[axis] * world_from_mesh.matrix3.col(axis).length())
        };
        match kind {
            None => false,
            Some(BackdropKind::Scenery) => is_larger(1.0),
            Some(BackdropKind::Sheet) => is_larger(MIN_SPAN),
            Some(BackdropKind::Mirror) => is_larger(MIN_MIRROR_SPAN) && outline.is_flat,
            Some(BackdropKind::Slab(axis)) => is_larger(MIN_SPAN) && depths(axis)[0] < DEEPEST_SUNK * span(rest),
            Some(BackdropKind::Box(axis)) => {
                // A tag is a box too, but what is set in it hardly stands out, and is larger than the tag is thick.
                let [sunk, standing_out, thickness] = depths(axis);
                let is_set = sunk > DEEPEST_SUNK * span(rest) && standing_out < thickness && thickness < span(rest);
                is_larger(MIN_SPAN) && !is_set
            }
        }
    };
    placed.iter().map(is_backdrop).collect()
}

fn kind(source: &Source, solid: &Solid, outline: &Silhouette, hints: &Hints, placement: usize) -> Option<BackdropKind> {
    let (primitive, material) = (solid.primitive(source), &source.materials[solid.material()]);
    let hint = hints.of(primitive, placement);
    let size = outline.bounds.1 - outline.bounds.0;
    let stretched =
        size * solid.placements(source)[placement].world_from_mesh.matrix3.transpose().abs().mul_vec3(DVec3::ONE);
    let (thin, face) = (stretched.min_position(), (size * DVec3::new(size.y, size.z, size.x)).max_element());
    let is_sheet = outline.openness > MIN_OPENNESS && outline.area > MIN_FILL * face;
    let width = stretched.element_sum() - stretched.max_element() - stretched[thin];
    let is_named_metal = hint.named_as == Some(NamedAs::Metal)
        || hints.by_source(primitive, placement)[2].named_as == Some(NamedAs::Metal);
    let is_metal = is_named_metal || material.finish_stated && material.surface.metallic >= 0.5;
    let is_slab = stretched[thin] < THICKEST_SLAB * width && outline.area > 2.0 * MIN_FILL * face;
    let is_box = primitive.triangles.len() <= BOX_TRIANGLES && solid.triangle_count() <= BOX_TRIANGLES;
    if hint.is_scenery && (is_sheet || is_slab && !is_metal) {
        Some(BackdropKind::Scenery)
    } else if material.refracts_by.is_some() && is_sheet && outline.is_flat {
        Some(BackdropKind::Sheet)
    } else if material.refracts_by.is_some() || hint.named_as == Some(NamedAs::Stone) {
        None
    } else if hint.is_scenery && outline.is_compact && !is_metal || is_sheet && material.surface.opacity.is_some() {
        Some(BackdropKind::Scenery)
    } else if is_box && outline.is_compact {
        (!is_named_metal).then_some(BackdropKind::Box(thin))
    } else if is_box || is_sheet && !is_metal {
        Some(BackdropKind::Sheet)
    } else if is_sheet {
        Some(BackdropKind::Mirror)
    } else {
        (is_slab && (outline.is_compact || outline.is_flat) && !is_metal).then_some(BackdropKind::Slab(thin))
    }
}

fn corners((low, high): (DVec3, DVec3), transform: DAffine3) -> impl Iterator<Item = DVec3> {
    let corner = move |bits: u8| DVec3::select(glam::BVec3::new(bits & 1 > 0, bits & 2 > 0, bits & 4 > 0), high, low);
    (0..8).map(move |bits| transform.transform_point3(corner(bits)))
}
