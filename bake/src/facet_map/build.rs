//! Builds the facet map by cutting the mesh with planes through its centre.
//!
//! Cell borders and facet edges are both such planes. Cuts along cell borders go on until a block of
//! cells holds one facet or is one cell; cuts along edges then go on until one facet is left.

use super::SPLIT_ABOVE;
use crate::{GemMesh, cube, mesh};
use glam::{DVec3, Vec4};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// The longest chain of splits in one cell.
pub(super) const MAX_DEPTH: u32 = 16;
/// A corner this close to a cutting plane lies in it.
const IN_PLANE: f64 = 1e-7;
/// How many edges are tried as the plane of each split.
const CANDIDATES: usize = 12;
/// Below this many triangles, handing work to another thread costs more than it saves.
const PARALLEL_ABOVE: usize = 24;

/// A polygon's vertex, and the facet edge (an index into `Builder::edge_normals`), if any, from
/// there to the next vertex.
type PolygonVertex = (DVec3, Option<u32>);

/// A convex part of a triangle.
#[derive(Clone)]
struct FacetPolygon {
    facet: u32,
    corners: SmallVec<[PolygonVertex; 6]>,
}

enum Choice {
    Facet(u32),
    Split(u32, Box<[Choice; 2]>),
}

/// A square block of cells in one cube face.
#[derive(Clone, Copy)]
struct CellBlock {
    face: usize,
    corner: [u32; 2],
    width: u32,
}

struct Builder<'a> {
    size: u32,
    planes: &'a [Vec4],
    edge_normals: Vec<DVec3>,
}

/// Returns the map's cells and entries. `size`, the width of a face, is a power of two.
pub(super) fn build(mesh: &GemMesh, size: u32) -> (Vec<u32>, Vec<Vec4>) {
    let mut builder = Builder { size, planes: mesh.planes(), edge_normals: Vec::new() };
    let pieces = builder.pieces(mesh);
    let blocks: Vec<(CellBlock, Choice)> = (0..6)
        .into_par_iter()
        .flat_map_iter(|face| {
            let [middle, right, down] = cube::FACES[face].map(|axis| axis.as_dvec3());
            let borders = [middle + right, middle - right, middle + down, middle - down];
            let inside = borders.iter().fold(pieces.clone(), |pieces, &border| {
                let [_, before] = cut(pieces, border);
                before
            });
            let mut blocks = Vec::new();
            builder.divide(CellBlock { face, corner: [0, 0], width: size }, inside, &mut blocks);
            blocks
        })
        .collect();

    let mut table = EntryTable { builder: &builder, entries: mesh.planes().to_vec(), known: FxHashMap::default() };
    let mut cells = vec![0; cube::texel_count(size)];
    for (CellBlock { face, corner: [x, y], width }, choice) in blocks {
        let number = table.number(&choice);
        for row in y..y + width {
            let start = ((face as u32 * size + row) * size + x) as usize;
            cells[start..start + width as usize].fill(number);
        }
    }
    (cells, table.entries)
}

impl Builder<'_> {
    /// The triangles that face away from the centre, with their facet edges marked.
    fn pieces(&mut self, mesh: &GemMesh) -> Vec<FacetPolygon> {
        let point = |index: u32| mesh.positions()[index as usize].as_dvec3();
        let facet_of = mesh.facet_of_triangle();
        let mut edge_numbers = FxHashMap::default();
        let mut pieces = Vec::new();
        for ((&triangle, across), &facet) in
            mesh.triangles().iter().zip(mesh::neighbours(mesh.triangles())).zip(facet_of)
        {
            let [a, b, c] = triangle.map(point);
            if a.dot(b.cross(c)) < 1e-12 {
                continue;
            }
            let corners = mesh::edges(triangle).into_iter().zip(across).map(|((from, to), other)| {
                let is_facet_edge = other.is_none_or(|other| facet_of[other as usize] != facet);
                let number = is_facet_edge.then(|| {
                    *edge_numbers.entry((from.min(to), from.max(to))).or_insert_with(|| {
                        self.edge_normals.push(point(from).cross(point(to)).normalize());
                        self.edge_normals.len() as u32 - 1
                    })
                });
                (point(from), number)
            });
            pieces.push(FacetPolygon { facet, corners: corners.collect() });
        }
        pieces
    }

    fn divide(&self, block: CellBlock, pieces: Vec<FacetPolygon>, done: &mut Vec<(CellBlock, Choice)>) {
        if block.width == 1 || one_facet(&pieces) {
            return done.push((block, self.choose(pieces, 0)));
        }
        let width = block.width / 2;
        let [middle, right, down] = cube::FACES[block.face].map(|axis| axis.as_dvec3());
        let border = |along: DVec3, cell: u32| along - middle * (f64::from(2 * cell) / f64::from(self.size) - 1.0);
        let [x, y] = block.corner;
        let divide_row = |y_of_row, pieces, done: &mut Vec<_>| {
            for (x_of_part, part) in [x, x + width].into_iter().zip(cut(pieces, border(right, x + width))) {
                self.divide(CellBlock { corner: [x_of_part, y_of_row], width, ..block }, part, done);
            }
        };
        let is_parallel = pieces.len() > PARALLEL_ABOVE;
        let [upper, lower] = cut(pieces, border(down, y + width));
        if is_parallel {
            let mut later = Vec::new();
            rayon::join(|| divide_row(y, upper, done), || divide_row(y + width, lower, &mut later));
            done.append(&mut later);
        } else {
            divide_row(y, upper, done);
            divide_row(y + width, lower, done);
        }
    }

    fn choose(&self, pieces: Vec<FacetPolygon>, depth: u32) -> Choice {
        let split = (depth < MAX_DEPTH && !one_facet(&pieces)).then(|| self.most_even_split(&pieces)).flatten();
        let Some(edge) = split else { return Choice::Facet(self.nearest(&pieces)) };
        let sides = cut(pieces, self.edge_normals[edge as usize]);
        Choice::Split(edge, Box::new(sides.map(|side| self.choose(side, depth + 1))))
    }

    /// The facet edge that leaves the fewest pieces on its fuller side, if any edge divides them.
    fn most_even_split(&self, pieces: &[FacetPolygon]) -> Option<u32> {
        let mut edges: SmallVec<[u32; 16]> =
            pieces.iter().flat_map(|piece| &piece.corners).filter_map(|c| c.1).collect();
        edges.sort_unstable();
        edges.dedup();
        let score = |&edge: &u32| {
            let sides = pieces.iter().map(|piece| piece.sides(self.edge_normals[edge as usize]));
            let [behind, before] = sides.fold([0usize; 2], |[a, b], [x, y]| [a + usize::from(x), b + usize::from(y)]);
            (behind > 0 && before > 0).then_some((behind * behind + before * before, edge))
        };
        edges.iter().step_by(edges.len().div_ceil(CANDIDATES).max(1)).filter_map(score).min().map(|(_, edge)| edge)
    }

    /// Of the overlapping facets in `pieces`, the one that a ray from the centre hits first.
    fn nearest(&self, pieces: &[FacetPolygon]) -> u32 {
        let direction = pieces.iter().flat_map(|piece| &piece.corners).map(|corner| corner.0).sum::<DVec3>().as_vec3();
        let nearness = |facet: &u32| {
            let plane = self.planes[*facet as usize];
            plane.truncate().dot(direction) / plane.w
        };
        pieces.iter().map(|piece| piece.facet).max_by(|a, b| nearness(a).total_cmp(&nearness(b))).unwrap_or(0)
    }
}

fn one_facet(pieces: &[FacetPolygon]) -> bool {
    pieces.iter().all(|piece| piece.facet == pieces[0].facet)
}

/// Clips pieces against a plane through the centre. Returns the parts behind the plane, then those in front.
fn cut(pieces: Vec<FacetPolygon>, normal: DVec3) -> [Vec<FacetPolygon>; 2] {
    let [mut behind, mut before] = [Vec::new(), Vec::new()];
    for piece in pieces {
        match piece.sides(normal) {
            [true, true] => {
                behind.push(piece.part_before(-normal));
                before.push(piece.part_before(normal));
            }
            [true, false] => behind.push(piece),
            [false, true] => before.push(piece),
            [false, false] => {}
        }
    }
    [behind, before]
}

impl FacetPolygon {
    /// Whether the polygon reaches behind the plane, and whether it reaches in front.
    fn sides(&self, normal: DVec3) -> [bool; 2] {
        let heights = self.corners.iter().map(|corner| corner.0.dot(normal));
        heights
            .fold([false; 2], |[behind, before], height| [behind | (height < -IN_PLANE), before | (height > IN_PLANE)])
    }

    /// The part in front of the plane: one step of Sutherland–Hodgman clipping. The cut side is not a facet edge.
    fn part_before(&self, normal: DVec3) -> Self {
        let mut corners = SmallVec::new();
        for (i, &(point, edge)) in self.corners.iter().enumerate() {
            let next = self.corners[(i + 1) % self.corners.len()].0;
            let (height, next_height) = (point.dot(normal), next.dot(normal));
            if height > 0.0 {
                corners.push((point, edge));
            }
            if (height > 0.0) != (next_height > 0.0) {
                corners.push((point.lerp(next, height / (height - next_height)), edge.filter(|_| height <= 0.0)));
            }
        }
        Self { facet: self.facet, corners }
    }
}

/// The entry table under construction. Splits are deduplicated, so the cells along one edge share an entry.
struct EntryTable<'a> {
    builder: &'a Builder<'a>,
    entries: Vec<Vec4>,
    known: FxHashMap<(u32, [u32; 2]), u32>,
}

impl EntryTable<'_> {
    fn number(&mut self, choice: &Choice) -> u32 {
        let (edge, sides) = match choice {
            Choice::Facet(facet) => return *facet,
            Choice::Split(edge, sides) => (*edge, [self.number(&sides[0]), self.number(&sides[1])]),
        };
        if sides[0] == sides[1] {
            return sides[0];
        }
        *self.known.entry((edge, sides)).or_insert_with(|| {
            // Copy the two sides next to each other, so that one index (stored in a float) can point at both.
            let first = self.entries.len() as f32;
            debug_assert!(first > SPLIT_ABOVE);
            self.entries.extend(sides.map(|side| self.entries[side as usize]));
            self.entries.push(self.builder.edge_normals[edge as usize].as_vec3().extend(first));
            self.entries.len() as u32 - 1
        })
    }
}
