//! Splits a primitive into patches: triangles that hang together by their edges.
//!
//! Stones that touch at a point or along an edge stay apart, since only an edge with two triangles joins them.

use super::sets::Sets;
use super::source::Primitive;
use super::touching;
use glam::DVec3;
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone)]
pub(super) struct Patch {
    pub primitive: usize,
    pub triangles: Vec<u32>,
    /// The edges along which it is open.
    pub rim: Vec<[u32; 2]>,
}

/// One triangle's use of an edge.
#[derive(Clone, Copy)]
pub(super) struct Side {
    /// The edge's two vertices, the lower in the high half.
    pub edge: u64,
    pub triangle: u32,
    /// The vertex across from the edge.
    pub apex: u32,
}

impl Side {
    /// The lower first.
    pub fn ends(&self) -> [u32; 2] {
        [(self.edge >> 32) as u32, self.edge as u32]
    }
}

/// A position as a hash key. Adding zero makes −0 and 0 one.
pub(super) fn exact_key(position: DVec3) -> [u64; 3] {
    (position + 0.0).to_array().map(|x| x.to_bits().rotate_right(29))
}

/// For each vertex, the first one at exactly its position.
pub(super) fn first_twins(positions: &[DVec3]) -> Vec<u32> {
    let mut first = FxHashMap::with_capacity_and_hasher(positions.len(), Default::default());
    positions.iter().zip(0..).map(|(&position, vertex)| *first.entry(exact_key(position)).or_insert(vertex)).collect()
}

/// The sides of all triangles that have three different corners, with those of one edge together.
pub(super) fn sides(triangles: impl Iterator<Item = [u32; 3]>) -> Vec<Side> {
    let mut sides = Vec::with_capacity(3 * triangles.size_hint().0);
    for ([a, b, c], triangle) in triangles.zip(0..).filter(|&([a, b, c], _)| a != b && b != c && c != a) {
        for (from, to, apex) in [(a, b, c), (b, c, a), (c, a, b)] {
            sides.push(Side { edge: u64::from(from.min(to)) << 32 | u64::from(from.max(to)), triangle, apex });
        }
    }
    sides.sort_unstable_by_key(|side| {
        u128::from(side.edge) << 64 | u128::from(side.apex) << 32 | u128::from(side.triangle)
    });
    sides
}

/// Collapsed and repeated triangles belong to no patch.
pub(super) fn split(index: usize, primitive: &Primitive) -> Vec<Patch> {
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

    let mut sets = Sets::new(primitive.triangles.len());
    for on_edge in on_edges() {
        if let [first, second] = on_edge {
            sets.join(first.triangle, second.triangle);
        }
    }
    let mut is_kept = vec![false; primitive.triangles.len()];
    sides.iter().for_each(|side| is_kept[side.triangle as usize] = true);
    let (set_of, count) = sets.numbered();
    let mut patches = vec![Patch { primitive: index, triangles: Vec::new(), rim: Vec::new() }; count];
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
    patches.extend(touching.into_iter().map(|triangles| Patch { primitive: index, triangles, rim: Vec::new() }));
    patches.sort_by_key(|patch| patch.triangles[0]);
    patches
}
