//! The connected surfaces of a finished mesh.

use super::{disjoint_sets::DisjointSets, edges::twins_in};
use gemcube_model::Mesh;

/// Each vertex's shell (connected component), and the number of shells. Vertices at one position are joined.
pub fn shells(mesh: &Mesh) -> (Vec<u32>, usize) {
    let mut sets = DisjointSets::new(mesh.positions.len());
    twins_in(mesh).into_iter().zip(0..).for_each(|(twin, vertex)| sets.join(twin, vertex));
    for &[a, b, c] in &mesh.triangles {
        [b, c].into_iter().for_each(|other| sets.join(a, other));
    }
    sets.numbered()
}
