//! Splits a prop's triangles without opening its mesh. Lengths are in a working space that the caller gives.

use super::edges;
use gemcube_model::Mesh;
use glam::{Affine3A, DAffine3, Mat3A, Vec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

/// No two vertices on an edge lie closer than this.
pub const MIN_GAP: f32 = 0.25;

pub struct Sheet {
    pub mesh: Mesh,
    working_from_mesh: Affine3A,
    /// Turns the mesh's normals to face out of the metal.
    normal_matrix: Mat3A,
}

/// The shares at which each edge is cut, in order. An edge goes by its ends' first twins, from the lower to the higher.
pub struct Cuts {
    twins: Vec<u32>,
    shares: FxHashMap<[u32; 2], Vec<f32>>,
}

impl Cuts {
    /// An edge's ends in the order of their twins, and its key.
    fn ordered(&self, mut ends: [u32; 2]) -> ([u32; 2], [u32; 2]) {
        ends.sort_by_key(|&end| self.twins[end as usize]);
        (ends, ends.map(|end| self.twins[end as usize]))
    }
}

fn edges_of([a, b, c]: [u32; 3]) -> [[u32; 2]; 3] {
    [[a, b], [b, c], [c, a]]
}

impl Sheet {
    pub fn new(mesh: &Mesh, working_from_mesh: DAffine3) -> Self {
        let middle =
            mesh.positions.iter().map(|point| point.as_dvec3()).sum::<glam::DVec3>() / mesh.positions.len() as f64;
        let outwardness = |triangle: &[u32; 3]| {
            let [a, b, c] = triangle.map(|vertex| mesh.positions[vertex as usize].as_dvec3() - middle);
            let area = (b - a).cross(c - a);
            area.dot(a) * area.dot(mesh.normals[triangle[0] as usize].as_dvec3()).signum()
        };
        let (matrix, side) = (working_from_mesh.matrix3, mesh.triangles.iter().map(outwardness).sum::<f64>().signum());
        let normal_matrix = (matrix.inverse().transpose() * matrix.determinant().abs().cbrt() * side).as_mat3().into();
        Self { mesh: mesh.clone(), working_from_mesh: working_from_mesh.as_affine3a(), normal_matrix }
    }

    pub fn point(&self, vertex: u32) -> Vec3 {
        self.working_from_mesh.transform_point3(self.mesh.positions[vertex as usize])
    }

    pub fn normal(&self, vertex: u32) -> Vec3 {
        (self.normal_matrix * self.mesh.normals[vertex as usize]).normalize_or_zero()
    }

    pub fn length(&self, [start, end]: [u32; 2]) -> f32 {
        self.point(start).distance(self.point(end))
    }

    /// The point and the normal at a share of an edge.
    pub fn along(&self, [start, end]: [u32; 2], share: f32) -> (Vec3, Vec3) {
        (
            self.point(start).lerp(self.point(end), share),
            self.normal(start).lerp(self.normal(end), share).normalize_or_zero(),
        )
    }

    pub fn normal_at(&self, triangle @ [a, b, c]: [u32; 3], point: Vec3) -> Vec3 {
        let area = |[from, to]: [u32; 2]| (self.point(from) - point).cross(self.point(to) - point).length();
        let weighted =
            edges_of(triangle).into_iter().zip([c, a, b]).map(|(edge, across)| area(edge) * self.normal(across));
        weighted.sum::<Vec3>().normalize_or_zero()
    }

    pub fn twins(&self) -> Vec<u32> {
        edges::twins_in(&self.mesh)
    }

    pub fn triangles_where(&self, is_wanted: impl Fn([u32; 3]) -> bool + Sync) -> Vec<usize> {
        (0..self.mesh.triangles.len())
            .into_par_iter()
            .filter(|&number| is_wanted(self.mesh.triangles[number]))
            .collect()
    }

    /// Collects the cuts that some triangles' edges ask for. All triangles at an edge then share them.
    pub fn cuts(&self, triangles: &[usize], wanted: impl Fn([u32; 2]) -> Vec<f32> + Sync) -> Cuts {
        let mut cuts = Cuts { twins: self.twins(), shares: FxHashMap::default() };
        let all = triangles.par_iter().flat_map_iter(|&number| edges_of(self.mesh.triangles[number]));
        let mut edges: Vec<_> = all.map(|ends| cuts.ordered(ends)).collect();
        edges.par_sort_unstable();
        edges.dedup();
        let found = edges.into_par_iter().map(|(ends, key)| (key, wanted(ends))).filter(|found| !found.1.is_empty());
        for (key, shares) in found.collect::<Vec<_>>() {
            cuts.shares.entry(key).or_default().extend(shares);
        }
        for (&key, shares) in &mut cuts.shares {
            let gap = MIN_GAP / self.length(key);
            shares.retain(|share| (gap..1.0 - gap).contains(share));
            shares.sort_by(f32::total_cmp);
            shares.dedup_by(|later, kept| *later - *kept < gap);
        }
        cuts
    }

    /// Halves the edges that are too long, again and again. Only the edges that a round has made are tried in the next.
    pub fn refine(&mut self, rounds: usize, is_too_long: impl Fn([Vec3; 2]) -> bool + Sync) {
        let mut tried = 0;
        for _ in 0..rounds {
            let wants_halving = |[a, b]: [u32; 2]| a.max(b) >= tried && is_too_long([a, b].map(|end| self.point(end)));
            let coarse = self.triangles_where(|triangle| edges_of(triangle).into_iter().any(wants_halving));
            if coarse.is_empty() {
                break;
            }
            let cuts = self.cuts(&coarse, |ends| Vec::from_iter(wants_halving(ends).then_some(0.5)));
            tried = self.mesh.positions.len() as u32;
            self.split(&cuts, |_, _| Vec3::ZERO);
        }
    }

    pub fn split_at_incentre(&mut self, number: usize) {
        let triangle @ [a, b, c] = self.mesh.triangles[number];
        let [across_c, across_a, across_b] = edges_of(triangle).map(|edge| self.length(edge));
        let centre = self.add_vertex([(a, across_a), (b, across_b), (c, across_c)]);
        self.mesh.triangles[number] = [a, b, centre];
        self.mesh.triangles.extend([[b, c, centre], [c, a, centre]]);
    }

    fn add_vertex<const N: usize>(&mut self, weights: [(u32, f32); N]) -> u32 {
        let (Mesh { positions, normals, uvs, .. }, total) =
            (&mut self.mesh, weights.iter().map(|own| own.1).sum::<f32>());
        let weights = weights.map(|(vertex, weight)| (vertex as usize, weight / total));
        positions.push(weights.iter().map(|&(vertex, weight)| weight * positions[vertex]).sum());
        normals
            .push(weights.iter().map(|&(vertex, weight)| weight * normals[vertex]).sum::<Vec3>().normalize_or(Vec3::Y));
        if !uvs.is_empty() {
            uvs.push(weights.iter().map(|&(vertex, weight)| weight * uvs[vertex]).sum());
        }
        positions.len() as u32 - 1
    }

    /// Makes the cuts, and adds to each normal the `bend` of its point and itself. Returns whether any normal has bent.
    pub fn split(&mut self, cuts: &Cuts, bend: impl Fn(Vec3, Vec3) -> Vec3 + Sync) -> bool {
        let (mut added, mut polygons) = (FxHashMap::<[u32; 2], Vec<u32>>::default(), Vec::new());
        let is_cut = |&triangle: &[u32; 3]| {
            edges_of(triangle).iter().any(|&ends| cuts.shares.contains_key(&cuts.ordered(ends).1))
        };
        let cut: Vec<[u32; 3]>;
        (cut, self.mesh.triangles) = self.mesh.triangles.par_iter().copied().partition(is_cut);
        for triangle in cut {
            let mut polygon = Vec::new();
            for (side, ends) in edges_of(triangle).into_iter().enumerate() {
                let (ordered @ [start, end], key) = cuts.ordered(ends);
                let shares = cuts.shares.get(&key).into_iter().flatten();
                let add = || shares.map(|&share| self.add_vertex([(start, 1.0 - share), (end, share)])).collect();
                let mut between = added.entry(ordered).or_insert_with(add).clone();
                if ordered != ends {
                    between.reverse();
                }
                polygon.push((ends[0], 1 << side | 1 << ((side + 2) % 3)));
                polygon.extend(between.into_iter().map(|vertex| (vertex, 1 << side)));
            }
            polygons.push(polygon);
        }
        let vertices = (0..self.mesh.positions.len() as u32).into_par_iter();
        let bends: Vec<Vec3> = vertices.map(|vertex| bend(self.point(vertex), self.normal(vertex))).collect();
        // A diagonal between equal bends runs along a strip, and not across it.
        let cost = |[a, b]: [u32; 2]| bends[a as usize].distance(bends[b as usize]) + 1e-4 * self.length([a, b]);
        let triangles: Vec<_> = polygons.into_par_iter().flat_map_iter(|polygon| triangulated(polygon, cost)).collect();
        self.mesh.triangles.extend(triangles);
        let mesh_from_working = self.normal_matrix.inverse();
        for (vertex, bend) in bends.iter().enumerate().filter(|(_, bend)| **bend != Vec3::ZERO) {
            let bent = mesh_from_working * (self.normal(vertex as u32) + *bend);
            self.mesh.normals[vertex] = bent.normalize_or(self.mesh.normals[vertex]);
        }
        bends.iter().any(|bend| *bend != Vec3::ZERO)
    }
}

/// Clips the cheapest ears off a triangle with cut sides. Each vertex comes with a bit for each side that it lies on.
fn triangulated(mut polygon: Vec<(u32, u8)>, cost: impl Fn([u32; 2]) -> f32) -> Vec<[u32; 3]> {
    let mut triangles = Vec::new();
    while polygon.len() >= 3 {
        let count = polygon.len();
        let ear = |tip: usize| [tip + count - 1, tip, tip + 1].map(|corner| polygon[corner % count]);
        // A diagonal along a side would leave a triangle with no area.
        let is_open = |tip: &usize| ear(*tip)[0].1 & ear(*tip)[2].1 == 0;
        let cost = |tip: &usize| cost([ear(*tip)[0].0, ear(*tip)[2].0]);
        let tip = (0..count).filter(is_open).min_by(|a, b| cost(a).total_cmp(&cost(b))).unwrap_or(0);
        triangles.push(ear(tip).map(|corner| corner.0));
        polygon.remove(tip);
    }
    triangles
}
