//! Which vertices lie at one place, and which triangles meet at an edge.

use crate::formats::source::exact_key;
use gemcube_model::Mesh;
use glam::DVec3;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

/// One triangle's use of an edge.
#[derive(Clone, Copy)]
pub(crate) struct Side {
    /// The edge's two vertex indices, with the lower index in the high 32 bits.
    pub edge: u64,
    pub triangle: u32,
    /// The vertex across from the edge.
    pub apex: u32,
}

impl Side {
    /// The edge's two vertex indices, the lower first.
    pub fn ends(&self) -> [u32; 2] {
        [(self.edge >> 32) as u32, self.edge as u32]
    }
}

/// For each vertex, the first one at exactly its position.
pub(crate) fn first_twins(positions: &[DVec3]) -> Vec<u32> {
    let mut first = FxHashMap::with_capacity_and_hasher(positions.len(), Default::default());
    positions.iter().zip(0..).map(|(&position, vertex)| *first.entry(exact_key(position)).or_insert(vertex)).collect()
}

pub(crate) fn twins_in(mesh: &Mesh) -> Vec<u32> {
    first_twins(&mesh.positions.iter().map(|point| point.as_dvec3()).collect::<Vec<_>>())
}

/// The sides of all triangles that have three different corners, with those of one edge together.
pub(crate) fn sides(triangles: impl Iterator<Item = [u32; 3]>) -> Vec<Side> {
    let mut sides = Vec::with_capacity(3 * triangles.size_hint().0);
    for ([a, b, c], triangle) in triangles.zip(0..).filter(|&([a, b, c], _)| a != b && b != c && c != a) {
        for (from, to, apex) in [(a, b, c), (b, c, a), (c, a, b)] {
            sides.push(Side { edge: u64::from(from.min(to)) << 32 | u64::from(from.max(to)), triangle, apex });
        }
    }
    sides.par_sort_unstable_by_key(|side| {
        u128::from(side.edge) << 64 | u128::from(side.apex) << 32 | u128::from(side.triangle)
    });
    sides
}
