//! Splits a primitive into patches: sets of triangles that are connected by their edges.
//!
//! Stones that touch at a point or along an edge stay apart, since only an edge with exactly two triangles connects.

use super::disjoint_sets::DisjointSets;
use super::edges::{first_twins, sides};
use super::touching;
use crate::formats::source::Primitive;
use rustc_hash::FxHashSet;

#[derive(Clone)]
pub(crate) struct Patch {
    pub primitive: usize,
    /// The primitive's material, unless the patch has a colour of its own.
    pub material: usize,
    pub triangles: Vec<u32>,
    /// The boundary edges, along which the patch is open.
    pub rim: Vec<[u32; 2]>,
    /// How far the rim was moved to close a gap, in the mesh's space.
    pub moved_by: f64,
}

/// The patches of a primitive. Degenerate and repeated triangles belong to no patch.
pub(crate) fn split(index: usize, primitive: &Primitive) -> Vec<Patch> {
    let twins = first_twins(&primitive.positions);
    let mut sides = sides(primitive.triangles.iter().map(|triangle| triangle.map(|vertex| twins[vertex as usize])));
    let welded = |triangle: u32| primitive.triangles[triangle as usize].map(|vertex| twins[vertex as usize]);
    let touching = touching::solids(primitive, welded, &sides);
    sides.dedup_by_key(|side| (side.edge, side.apex));
    if !touching.is_empty() {
        let unordered = |triangle: u32| {
            let mut corners = welded(triangle);
            corners.sort_unstable();
            corners
        };
        let taken: FxHashSet<[u32; 3]> = touching.iter().flatten().map(|&triangle| unordered(triangle)).collect();
        sides.retain(|side| !taken.contains(&unordered(side.triangle)));
    }
    let on_edges = || sides.chunk_by(|a, b| a.edge == b.edge);

    let mut sets = DisjointSets::new(primitive.triangles.len());
    for on_edge in on_edges() {
        if let [first, second] = on_edge {
            sets.join(first.triangle, second.triangle);
        }
    }
    let mut is_kept = vec![false; primitive.triangles.len()];
    sides.iter().for_each(|side| is_kept[side.triangle as usize] = true);
    let (set_of, count) = sets.numbered();
    let material = primitive.material;
    let empty = Patch { primitive: index, material, triangles: Vec::new(), rim: Vec::new(), moved_by: 0.0 };
    let mut patches = vec![empty.clone(); count];
    for (triangle, &set) in set_of.iter().enumerate().filter(|&(triangle, _)| is_kept[triangle]) {
        patches[set as usize].triangles.push(triangle as u32);
    }
    for on_edge in on_edges().filter(|on_edge| on_edge.len() != 2) {
        let mut users: Vec<u32> = on_edge.iter().map(|side| set_of[side.triangle as usize]).collect();
        users.sort_unstable();
        for uses in users.chunk_by(|a, b| a == b).filter(|uses| uses.len() % 2 == 1) {
            patches[uses[0] as usize].rim.push(on_edge[0].ends());
        }
    }
    patches.retain(|patch| !patch.triangles.is_empty());
    patches.extend(touching.into_iter().map(|triangles| Patch { triangles, ..empty.clone() }));
    patches.sort_by_key(|patch| patch.triangles[0]);
    patches
}
