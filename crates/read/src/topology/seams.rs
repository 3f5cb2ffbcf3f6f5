//! Joins open patches that meet along their rims, such as a crown and a pavilion stored apart.
//!
//! Two rim edges are a seam when their ends agree to within rounding. Edges are hashed by their midpoint, in a grid as
//! coarse as they are long, so that no tolerance depends on the scene's size.

use super::disjoint_sets::DisjointSets;
use super::patch::Patch;
use crate::formats::source::{Source, exact_key, extent};
use glam::{DAffine3, DVec3, I64Vec3};
use rustc_hash::FxHashMap;

/// The widest gap in a seam, as a share of the edge's length.
const WIDEST_GAP: f64 = 0.04;
/// The same limit for a hairline gap, which is closed only between patches of one material.
const WIDEST_HAIRLINE: f64 = 0.1;
/// A hairline's greatest width, as a fraction of the extent of the smaller patch's rim.
const HAIRLINE: f64 = 5e-3;
/// Rounding that no grid explains, as a share of the primitive's extent.
const ROUNDING: f64 = 2e-4;
/// A patch of this many triangles is more than a facet or a sliver.
const MIN_LARGE_PATCH: usize = 200;
/// Bounds the search where very many edges lie on top of each other.
const MAX_TRIED: usize = 32;

struct RimEdge {
    patch: u32,
    /// Rims meet only within one space: the world, or the space of a mesh that has several placements.
    space: usize,
    ends: [DVec3; 2],
    /// An id for each end, shared with every rim vertex at exactly the same position.
    points: [u32; 2],
    rounding: f64,
    hairline: f64,
    material: usize,
}

impl RimEdge {
    fn length(&self) -> f64 {
        self.ends[0].distance(self.ends[1])
    }

    fn widest_gap_to(&self, other: &Self) -> f64 {
        let hairline = if self.material == other.material { self.hairline.min(other.hairline) } else { 0.0 };
        let rounded = (WIDEST_GAP * self.length()).min(self.rounding.max(other.rounding));
        rounded.max(hairline.min(WIDEST_HAIRLINE * self.length()))
    }
}

/// Closes the gaps along seams, and returns the sets of patches that are connected.
pub(crate) fn join(source: &mut Source, patches: &mut [Patch]) -> DisjointSets {
    let mut joined = DisjointSets::new(patches.len());
    let roundings: Vec<f64> =
        source.primitives.iter().map(|p| 2.0 * p.grid_step + ROUNDING * extent(&p.positions)).collect();
    let (mut edges, mut points, mut point_at) = (Vec::new(), Vec::new(), FxHashMap::default());
    let mut touching = FxHashMap::default();
    for (patch, number) in patches.iter().zip(0..) {
        let primitive = &source.primitives[patch.primitive];
        let (space, space_from_mesh) = space_of(source, primitive.mesh);
        let scale = space_from_mesh.matrix3.determinant().abs().cbrt();
        let rim: Vec<DVec3> = patch.rim.iter().flatten().map(|&vertex| primitive.positions[vertex as usize]).collect();
        let (rounding, hairline) = (scale * roundings[patch.primitive], scale * HAIRLINE * extent(&rim));
        for vertices in &patch.rim {
            let ends = vertices.map(|vertex| space_from_mesh.transform_point3(primitive.positions[vertex as usize]));
            let points = ends.map(|end| {
                let &mut (point, first_patch) = point_at.entry((space, exact_key(end))).or_insert_with(|| {
                    points.push(end);
                    (points.len() as u32 - 1, number)
                });
                // Two large patches that touch at one point may be a stone and its prong, rounded to one grid.
                let is_small = |own: u32| patches[own as usize].triangles.len() < MIN_LARGE_PATCH;
                if is_small(number)
                    || is_small(first_patch)
                    || *touching.entry([number, first_patch]).or_insert(point) != point
                {
                    joined.join(number, first_patch);
                }
                point
            });
            edges.push(RimEdge { patch: number, space, ends, points, rounding, hairline, material: patch.material });
        }
    }

    let mut same_point = DisjointSets::new(points.len());
    let mut has_gaps = false;
    for (edge, other, flipped) in seams(&edges) {
        joined.join(edge.patch, other.patch);
        for end in 0..2 {
            let (own, theirs) = (edge.points[end], other.points[end ^ usize::from(flipped)]);
            has_gaps |= own != theirs;
            let gap = points[own as usize].distance(points[theirs as usize]);
            if gap > edge.rounding.max(other.rounding) {
                let patch = &mut patches[edge.patch as usize];
                let space_from_mesh = space_of(source, source.primitives[patch.primitive].mesh).1;
                patch.moved_by = patch.moved_by.max(gap / space_from_mesh.matrix3.determinant().abs().cbrt());
            }
            same_point.join(own, theirs);
        }
    }
    if has_gaps {
        for index in 0..source.primitives.len() {
            let (space, space_from_mesh) = space_of(source, source.primitives[index].mesh);
            let mesh_from_space = space_from_mesh.inverse();
            for position in &mut source.primitives[index].positions {
                let found = point_at.get(&(space, exact_key(space_from_mesh.transform_point3(*position))));
                if let Some(&(point, _)) = found.filter(|&&(point, _)| same_point.find(point) != point) {
                    *position = mesh_from_space.transform_point3(points[same_point.find(point) as usize]);
                }
            }
        }
    }
    joined
}

fn space_of(source: &Source, mesh: usize) -> (usize, DAffine3) {
    match &source.meshes[mesh].placements[..] {
        [only] => (usize::MAX, only.world_from_mesh),
        _ => (mesh, DAffine3::IDENTITY),
    }
}

/// Each edge with its nearest match in another patch, and whether the match runs the other way.
fn seams(edges: &[RimEdge]) -> Vec<(&RimEdge, &RimEdge, bool)> {
    let length = RimEdge::length;
    let middle = |edge: &RimEdge| edge.ends[0].midpoint(edge.ends[1]);
    let level = |length: f64| length.log2().floor().clamp(-1e3, 1e3) as i32;
    let cell = |point: DVec3, level: i32| {
        (point * 2f64.powi(1 - level)).round().clamp(DVec3::splat(-1e15), DVec3::splat(1e15)).as_i64vec3()
    };
    let mut grid: FxHashMap<(usize, i32, I64Vec3), Vec<&RimEdge>> = FxHashMap::default();
    for edge in edges {
        let level = level(length(edge));
        grid.entry((edge.space, level, cell(middle(edge), level))).or_default().push(edge);
    }

    let mut seams = Vec::new();
    for edge in edges {
        let reach = edge.widest_gap_to(edge).max(WIDEST_GAP * length(edge));
        let mut nearest = None;
        for level in level(length(edge) - 2.0 * reach)..=level(length(edge) + 2.0 * reach) {
            let (low, high) = (cell(middle(edge) - reach, level), cell(middle(edge) + reach, level));
            let corner =
                |bits: u8| I64Vec3::select(glam::BVec3::new(bits & 1 > 0, bits & 2 > 0, bits & 4 > 0), high, low);
            let spans = high.cmpne(low).bitmask() as u8;
            let cells = (0..8).filter(|bits| bits & !spans == 0).map(corner);
            let near = cells
                .filter_map(|cell| grid.get(&(edge.space, level, cell)))
                .flat_map(|all| all.iter().take(MAX_TRIED));
            for &other in near.filter(|other| other.patch != edge.patch) {
                for flipped in [false, true] {
                    let gap = |end: usize| edge.ends[end].distance(other.ends[end ^ usize::from(flipped)]);
                    let gap = gap(0).max(gap(1));
                    if gap <= nearest.map_or(reach, |(gap, _, _)| gap).min(edge.widest_gap_to(other)) {
                        nearest = Some((gap, other, flipped));
                    }
                }
            }
        }
        seams.extend(nearest.map(|(_, other, flipped)| (edge, other, flipped)));
    }
    seams
}
