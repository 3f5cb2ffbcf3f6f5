//! Rhino stores only a SubD's control cage, so this module meshes it by Catmull–Clark subdivision with creases.

use crate::formats::source::Primitive;
use crate::limits;
use anyhow::{Context, Result};
use cadmpeg_ir::subd::{SubdCage, SubdEdgeTag, SubdVertexTag};
use glam::DVec3;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;

const MAX_LEVELS: usize = 4;
/// A surface with this many faces is not divided again.
const FINE_ENOUGH: usize = 20_000;

/// A copy of the decoder's cage, whose contents can be reached only by serialising it.
#[derive(Deserialize)]
struct Stored {
    vertices: Vec<StoredVertex>,
    edges: Vec<StoredEdge>,
    faces: Vec<StoredFace>,
}

#[derive(Deserialize)]
struct StoredVertex {
    point: cadmpeg_ir::math::Point3,
    tag: SubdVertexTag,
}

#[derive(Deserialize)]
struct StoredEdge {
    vertices: [u32; 2],
    tag: SubdEdgeTag,
}

#[derive(Deserialize)]
struct StoredFace {
    edges: Vec<cadmpeg_ir::subd::SubdEdgeUse>,
}

#[derive(Default)]
struct Cage {
    points: Vec<DVec3>,
    faces: Vec<Vec<u32>>,
    creases: FxHashSet<[u32; 2]>,
    /// Vertices that stay where they are.
    corners: FxHashSet<u32>,
}

pub(super) fn mesh(cage: &SubdCage) -> Result<Primitive> {
    let Stored { vertices, edges, faces } =
        serde_json::to_value(cage).and_then(serde_json::from_value).context("a SubD is damaged")?;
    limits::TRIANGLES.check(2 * faces.iter().map(|face| face.edges.len() as u64).sum::<u64>())?;
    let start = |used: &cadmpeg_ir::subd::SubdEdgeUse| edges[used.edge as usize].vertices[usize::from(used.reversed)];
    let creases = edges.iter().filter(|edge| edge.tag == SubdEdgeTag::Crease);
    let mut cage = Cage {
        points: vertices.iter().map(|vertex| DVec3::new(vertex.point.x, vertex.point.y, vertex.point.z)).collect(),
        faces: faces.iter().map(|face| face.edges.iter().map(start).collect()).collect(),
        creases: creases.map(|edge| edge_between(edge.vertices[0], edge.vertices[1])).collect(),
        corners: (0..).zip(&vertices).filter(|(_, own)| own.tag == SubdVertexTag::Corner).map(|own| own.0).collect(),
    };
    for level in 0..MAX_LEVELS {
        if level == 0 || cage.faces.len() < FINE_ENOUGH {
            cage = cage.divided();
        }
    }
    let triangles = cage.faces.iter().flat_map(|quad| [[quad[0], quad[1], quad[2]], [quad[0], quad[2], quad[3]]]);
    Ok(Primitive { triangles: triangles.collect(), positions: cage.points, ..Primitive::default() })
}

fn edge_between(a: u32, b: u32) -> [u32; 2] {
    [a.min(b), a.max(b)]
}

fn sides(face: &[u32]) -> impl Iterator<Item = [u32; 2]> {
    (0..face.len()).map(|at| edge_between(face[at], face[(at + 1) % face.len()]))
}

#[derive(Clone, Copy, Default)]
struct Mean {
    sum: DVec3,
    count: f64,
}

impl Mean {
    fn add(&mut self, point: DVec3) {
        (self.sum, self.count) = (self.sum + point, self.count + 1.0);
    }

    fn get(self) -> DVec3 {
        self.sum / self.count
    }
}

impl Cage {
    /// Subdivides once, into quads. The old vertices keep their numbers; the face points follow,
    /// and then the edge points.
    fn divided(&self) -> Self {
        let (count, point) = (self.points.len(), |vertex: &u32| self.points[*vertex as usize]);
        let middles: Vec<DVec3> =
            self.faces.iter().map(|face| face.iter().map(point).sum::<DVec3>() / face.len() as f64).collect();
        let (mut edges, mut numbers) = (Vec::new(), FxHashMap::default());
        let [mut faces_around, mut neighbours, mut along_creases] = [(); 3].map(|()| vec![Mean::default(); count]);
        for (face, &middle) in self.faces.iter().zip(&middles) {
            face.iter().for_each(|&vertex| faces_around[vertex as usize].add(middle));
            for side in sides(face) {
                let number = *numbers.entry(side).or_insert_with(|| {
                    edges.push((side, Mean::default()));
                    edges.len() - 1
                });
                edges[number].1.add(middle);
            }
        }

        let mut finer = Self { corners: self.corners.clone(), ..Self::default() };
        let (first_on_edge, mut on_edges) = ((count + middles.len()) as u32, Vec::new());
        for (&(ends @ [a, b], faces), number) in edges.iter().zip(first_on_edge..) {
            let (is_crease, middle) =
                (faces.count != 2.0 || self.creases.contains(&ends), point(&a).midpoint(point(&b)));
            on_edges.push(if is_crease { middle } else { middle.midpoint(faces.get()) });
            for (own, other) in [(a, b), (b, a)] {
                neighbours[own as usize].add(point(&other));
                if is_crease {
                    along_creases[own as usize].add(point(&other));
                    finer.creases.insert(edge_between(own, number));
                }
            }
        }
        let moved = |(vertex, &point): (usize, &DVec3)| match (along_creases[vertex].count, neighbours[vertex].count) {
            _ if self.corners.contains(&(vertex as u32)) => point,
            (3.0.., _) | (_, 0.0) => point,
            (2.0, _) => point.lerp(along_creases[vertex].get(), 0.25),
            (_, valence) => (faces_around[vertex].get() + neighbours[vertex].get() + (valence - 2.0) * point) / valence,
        };
        finer.points = self.points.iter().enumerate().map(moved).chain(middles).chain(on_edges).collect();
        for (face, middle) in self.faces.iter().zip(count as u32..) {
            let on_sides: Vec<u32> = sides(face).map(|side| first_on_edge + numbers[&side] as u32).collect();
            let quad = |at: usize| vec![face[at], on_sides[at], middle, on_sides[(at + face.len() - 1) % face.len()]];
            finer.faces.extend((0..face.len()).map(quad));
        }
        finer
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cube() -> Cage {
        let corner = |bits: u32| DVec3::from([1, 2, 4].map(|bit| if bits & bit > 0 { 1.0 } else { -1.0 }));
        let faces = [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
        Cage { points: (0..8).map(corner).collect(), faces: faces.map(Vec::from).into(), ..Cage::default() }
    }

    #[test]
    fn the_decoders_cage_is_meshed_with_its_corners_in_place() {
        use cadmpeg_ir::subd::{SubdEdge, SubdEdgeUse, SubdFace, SubdVertex};
        let vertex = |[x, y]: [f64; 2]| {
            SubdVertex::new(cadmpeg_ir::math::Point3::new(x, y, 0.0), SubdVertexTag::Corner, None).unwrap()
        };
        let edge = |ends| SubdEdge::new(ends, [0.0; 2], SubdEdgeTag::Crease, None, [0.0; 2]).unwrap();
        let face = SubdFace::new((0..3).map(|edge| SubdEdgeUse { edge, reversed: edge == 2 }).collect()).unwrap();
        let (vertices, edges) = ([[0.0, 0.0], [2.0, 0.0], [0.0, 1.0]].map(vertex), [[0, 1], [1, 2], [0, 2]].map(edge));
        let primitive = mesh(&SubdCage::new(vertices.into(), edges.into(), vec![face], Vec::new()).unwrap()).unwrap();
        let areas = (0..primitive.triangles.len() as u32)
            .map(|at| crate::topology::surface::area_vector(primitive.corners(at)));
        assert!(primitive.triangles.len() > 100 && areas.sum::<DVec3>().abs_diff_eq(DVec3::Z, 1e-9));
    }

    #[test]
    fn a_cubes_corner_tends_to_half_its_place_and_creases_hold_it() {
        let divided = |cage: Cage| (0..5).fold(cage, |cage, _| cage.divided());
        assert!(divided(cube()).points[7].abs_diff_eq(DVec3::splat(0.5), 1e-4));
        let creased = divided(Cage { creases: cube().faces.iter().flat_map(|face| sides(face)).collect(), ..cube() });
        assert!(creased.points.iter().all(|point| (point.abs().max_element() - 1.0).abs() < 1e-12));
    }
}
