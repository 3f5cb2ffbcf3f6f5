//! Closed solids that share faces, such as stones set girdle to girdle or in a seat cut to their shape.
//!
//! Where more than two triangles meet at an edge, each is paired with its neighbour on the side
//! of its solid's interior.

use super::disjoint_sets::DisjointSets;
use super::edges::Side;
use crate::formats::source::Primitive;
use glam::DVec3;
use rustc_hash::FxHashSet;
use std::f64::consts::TAU;

/// Two coincident faces are told apart by leaning each into its own solid, by this many radians.
const LEAN: f64 = 5e-3;

/// The triangles of each solid that shares faces. `corners` gives a triangle's welded vertices, and `sides` are the
/// welded triangles' edges.
///
/// The winding is trusted, so a solid that is open or wound both ways is left out.
pub(crate) fn solids(primitive: &Primitive, corners: impl Fn(u32) -> [u32; 3], sides: &[Side]) -> Vec<Vec<u32>> {
    let on_edges = || sides.chunk_by(|a, b| a.edge == b.edge);
    if on_edges().all(|on_edge| on_edge.len() <= 2) {
        return Vec::new();
    }
    let count = primitive.triangles.len() as u32;
    let whole = VolumeAndArea::of(primitive, 0..count);
    let is_inside_out = whole.volume < -whole.min_volume();
    let runs_up = |side: &Side| {
        let own = corners(side.triangle);
        let after_apex = own.iter().position(|&corner| corner == side.apex).map(|apex| own[(apex + 1) % 3]);
        (after_apex == Some(side.ends()[0])) != is_inside_out
    };

    let (mut sets, mut kept) = (DisjointSets::new(count as usize), vec![false; count as usize]);
    let (mut unpaired, mut shared, mut fan) = (Vec::new(), Vec::new(), Vec::<&Side>::new());
    for on_edge in on_edges() {
        fan.clear();
        // A triangle that is repeated with the same winding counts once.
        for alike in on_edge.chunk_by(|a, b| a.apex == b.apex) {
            fan.extend([true, false].into_iter().filter_map(|up| alike.iter().find(|side| runs_up(side) == up)));
        }
        if fan.len() > 2 {
            shared.extend(fan.iter().map(|side| side.triangle));
            let leaning = |side: &Side| angle_about(primitive, side) + if runs_up(side) { -LEAN } else { LEAN };
            fan.sort_by_cached_key(|side| leaning(side).rem_euclid(TAU).to_bits());
        }
        for (place, side) in fan.iter().enumerate() {
            let across = fan[(place + if runs_up(side) { fan.len() - 1 } else { 1 }) % fan.len()];
            kept[side.triangle as usize] = true;
            if runs_up(across) == runs_up(side) {
                unpaired.push(side.triangle);
            } else {
                sets.join(side.triangle, across.triangle);
            }
        }
    }

    let (set_of, sets) = sets.numbered();
    let open: FxHashSet<u32> = unpaired.into_iter().map(|triangle| set_of[triangle as usize]).collect();
    let mut solids = vec![None::<Vec<u32>>; sets];
    for set in shared.into_iter().map(|triangle| set_of[triangle as usize]).filter(|set| !open.contains(set)) {
        solids[set as usize].get_or_insert_default();
    }
    for triangle in (0..count).filter(|&triangle| kept[triangle as usize]) {
        solids[set_of[triangle as usize] as usize].iter_mut().for_each(|solid| solid.push(triangle));
    }
    // The back of a double-sided mesh is closed too, but encloses no material.
    let holds_material = |solid: &Vec<u32>| {
        let sum = VolumeAndArea::of(primitive, solid.iter().copied());
        sum.volume * if is_inside_out { -1.0 } else { 1.0 } > sum.min_volume()
    };
    solids.into_iter().flatten().filter(holds_material).collect()
}

/// A triangle's angle about its edge. The angle grows in the direction that the triangle faces, if its winding runs
/// from the edge's lower vertex to the higher.
fn angle_about(primitive: &Primitive, side: &Side) -> f64 {
    let [from, to] = side.ends().map(|end| primitive.positions[end as usize]);
    let (axis, apex) = ((to - from).normalize_or(DVec3::X), primitive.positions[side.apex as usize] - from);
    let first = axis.any_orthonormal_vector();
    apex.dot(axis.cross(first)).atan2(apex.dot(first))
}

struct VolumeAndArea {
    /// The volume, signed by the winding.
    volume: f64,
    area: f64,
}

impl VolumeAndArea {
    fn of(primitive: &Primitive, triangles: impl Iterator<Item = u32>) -> Self {
        let (mut sum, mut origin) = (Self { volume: 0.0, area: 0.0 }, None);
        for [a, b, c] in triangles.map(|triangle| primitive.corners(triangle)) {
            let normal = (b - a).cross(c - a);
            sum.volume += (a - *origin.get_or_insert(a)).dot(normal) / 6.0;
            sum.area += normal.length() / 2.0;
        }
        sum
    }

    /// A volume below this is only the rounding error of a flat sheet.
    fn min_volume(&self) -> f64 {
        1e-5 * self.area.powf(1.5)
    }
}
