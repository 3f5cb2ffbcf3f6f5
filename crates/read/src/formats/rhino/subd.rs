//! Rhino stores only a SubD's control cage, so this module meshes it by Catmull–Clark subdivision with creases.

use super::chunks::Chunk;
use crate::formats::source::Primitive;
use crate::limits;
use anyhow::{Context, Result, ensure};
use glam::DVec3;
use rustc_hash::{FxHashMap, FxHashSet};

const MAX_LEVELS: usize = 4;
/// A surface with this many faces is not divided again.
const FINE_ENOUGH: usize = 20_000;
/// The tags of an edge and of a vertex that stay sharp.
const CREASE: u8 = 2;
const CORNER: u8 = 3;

#[derive(Default)]
struct Cage {
    points: Vec<DVec3>,
    faces: Vec<Vec<u32>>,
    creases: FxHashSet<[u32; 2]>,
    /// Vertices that stay where they are.
    corners: FxHashSet<u32>,
}

pub(super) fn mesh(data: &mut Chunk) -> Result<Primitive> {
    let mut cage = if data.flag()? { read_cage(data)? } else { Cage::default() };
    limits::TRIANGLES.check(2 * cage.faces.iter().map(|face| face.len() as u64).sum::<u64>())?;
    for level in 0..MAX_LEVELS {
        if level == 0 || cage.faces.len() < FINE_ENOUGH {
            cage = cage.divided();
        }
    }
    let triangles = cage.faces.iter().flat_map(|quad| [[quad[0], quad[1], quad[2]], [quad[0], quad[2], quad[3]]]);
    Ok(Primitive { triangles: triangles.collect(), positions: cage.points, ..Primitive::default() })
}

/// Reads the coarsest level. Its vertices, edges and faces are numbered in one run.
fn read_cage(data: &mut Chunk) -> Result<Cage> {
    let mut levels = data.versioned()?.0;
    levels.skip(64)?;
    let (data, mut cage, mut edges) = (&mut levels.versioned()?.0, Cage::default(), Vec::new());
    data.skip(53)?;
    let [first_vertex, first_edge, first_face, end] = data.read::<[u32; 4]>()?;
    for vertex in 0..first_edge.saturating_sub(first_vertex) {
        skip_heading(data)?;
        cage.corners.extend((data.read::<u8>()? == CORNER).then_some(vertex));
        cage.points.push(data.read()?);
        data.skip(4)?;
        if data.flag()? {
            let limit_points = data.read::<u32>()?;
            data.skip(101 * u64::from(limit_points))?;
        }
        (0..2).try_for_each(|_| references(data, 0).map(drop))?;
        skip_additions(data)?;
    }
    for _ in first_edge..first_face {
        skip_heading(data)?;
        let tag = data.read::<u8>()?;
        data.skip(26)?;
        let [(from, _), (to, _)] = references(data, first_vertex)?[..] else { anyhow::bail!("an edge lacks an end") };
        ensure!((from.max(to) as usize) < cage.points.len(), "a vertex index is out of range");
        edges.push([from, to]);
        cage.creases.extend((tag == CREASE).then(|| edge_between(from, to)));
        references(data, 0)?;
        skip_additions(data)?;
    }
    for _ in first_face..end {
        skip_heading(data)?;
        data.skip(10)?;
        let start = |(edge, is_reversed): (u32, bool)| Some(edges.get(edge as usize)?[usize::from(is_reversed)]);
        let corners: Option<Vec<u32>> = references(data, first_edge)?.into_iter().map(start).collect();
        cage.faces.push(corners.filter(|corners| corners.len() > 2).context("a face lacks an edge")?);
        skip_additions(data)?;
    }
    Ok(cage)
}

/// A list of components, each counted from `first`, and whether it is reversed.
fn references(data: &mut Chunk, first: u32) -> Result<Vec<(u32, bool)>> {
    (0..data.read::<u16>()?)
        .map(|_| Ok((data.read::<u32>()?.wrapping_sub(first), data.read::<u8>()? & 1 == 1)))
        .collect()
}

fn skip_heading(data: &mut Chunk) -> Result<()> {
    data.skip(10)?;
    if data.archive >= 70 {
        return skip_additions(data);
    }
    (0..2).try_for_each(|_| data.flag().and_then(|has_point| data.skip(24 * u64::from(has_point))))
}

/// Passes over a component's optional fields, each of which starts with its size.
fn skip_additions(data: &mut Chunk) -> Result<()> {
    loop {
        match data.read::<u8>()? {
            _ if data.archive < 70 => return Ok(()),
            255 => return Ok(()),
            254 => _ = data.chunk()?,
            size => data.skip(size.into())?,
        }
    }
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
    fn a_cubes_corner_tends_to_half_its_place_and_creases_hold_it() {
        let divided = |cage: Cage| (0..5).fold(cage, |cage, _| cage.divided());
        assert!(divided(cube()).points[7].abs_diff_eq(DVec3::splat(0.5), 1e-4));
        let creased = divided(Cage { creases: cube().faces.iter().flat_map(|face| sides(face)).collect(), ..cube() });
        assert!(creased.points.iter().all(|point| (point.abs().max_element() - 1.0).abs() < 1e-12));
    }
}
