//! The tables as plain arrays, before they go to the GPU or to another engine.

use crate::scene::TracedShape;
use gemcube_bake::{
    FacetMap, cube,
    internal::{Bvh, suits_walk_in},
};
use gemcube_model::{
    Shape,
    options::{Clarity, Tracer},
};
use gemcube_shaders::{inclusion_rows, layout, tracer_bit};
use glam::{Vec3, Vec4};
use rayon::prelude::*;

/// `sdf` uses at most this many of a mesh's facets, since its cost grows with each: the largest, or on a curved shape
/// an even subset.
const MAX_HALF_SPACES: usize = 1024;
/// `sdf.wgsl` tests this many half-spaces in each iteration of its loop.
const HALF_SPACES_PER_ITERATION: usize = 16;

/// One shape's record, and its rows.
type ShapeTables = (layout::Stone, Vec<Vec4>);

pub struct Packed {
    pub rows: Vec<Vec4>,
    pub cells: Vec<u32>,
    pub reads_texels: bool,
    /// For each shape, the part of a stone's record that tells where its data is.
    pub shapes: Vec<layout::Stone>,
}

impl Packed {
    pub fn new(traced: &[TracedShape], clarity: Clarity) -> Self {
        let tables = |one: &TracedShape| match (one.tracer, one.map()) {
            (_, Some(map)) => baked(map),
            (Tracer::Exact, _) => exact(&one.shape),
            (Tracer::Sdf, _) => sdf(&one.shape),
            _ => ShapeTables::default(),
        };
        let all: Vec<ShapeTables> = traced.par_iter().map(tables).collect();
        let reads_texels = traced.iter().any(|one| matches!(one.tracer, Tracer::Cheap | Tracer::Distance));
        let (mut rows, mut cells, mut shapes) = (Vec::new(), Vec::new(), Vec::new());
        for ((record, own_rows), one) in all.into_iter().zip(traced) {
            let first_cell = if reads_texels { shapes.len() } else { cells.len() } as u32;
            let mut record =
                layout::Stone { tracer: tracer_bit(one.tracer), first_row: rows.len() as u32, first_cell, ..record };
            rows.extend(own_rows);
            record.optics.first_inclusion = rows.len() as u32;
            rows.extend(inclusion_rows(&one.shape, clarity));
            shapes.push(record);
            cells.extend(one.map().into_iter().flat_map(flat_cells));
        }
        Self { rows, cells, reads_texels, shapes }
    }
}

/// A shape's triangle BVH, for rays that come from outside the stone.
#[derive(Clone, Copy)]
pub struct Blas {
    pub root: u32,
    pub normals_offset: u32,
    /// The bounding box, in unit space.
    pub middle: Vec3,
    pub half_size: Vec3,
    /// The distance from the centre to the nearest facet's plane, in radii.
    inradius: f32,
    /// Whether no ray that leaves the shape can meet it again.
    pub is_convex: bool,
    /// Whether rays enter the shape by its facet map.
    pub is_walked: bool,
}

impl Blas {
    /// Whether the shape is a sheet, flat or domed.
    pub fn is_thin(&self) -> bool {
        self.inradius < 0.12
    }
}

/// Appends each shape's BLAS to `rows`. A shape that `exact` draws reuses the BVH that is already there.
pub fn add_blases(traced: &[TracedShape], records: &[layout::Stone], rows: &mut Vec<Vec4>) -> Vec<Blas> {
    let measured = |one: &TracedShape| {
        let is_convex = is_convex(&one.shape);
        let is_walked = one.map().is_some_and(|map| is_convex || suits_walk_in(map, &one.shape.mesh));
        ((one.tracer != Tracer::Exact).then(|| exact(&one.shape)), is_convex, is_walked)
    };
    let trees: Vec<_> = traced.par_iter().map(measured).collect();
    let blas = |((one, record), (tree, is_convex, is_walked)): (
        (&TracedShape, &layout::Stone),
        (Option<ShapeTables>, _, _),
    )| {
        let (root, normals_offset) = tree.map_or((record.first_row, record.normals_offset), |(own, own_rows)| {
            let root = rows.len() as u32;
            rows.extend(own_rows);
            (root, own.normals_offset)
        });
        let mesh = &one.shape.mesh;
        let (low, high) =
            mesh.positions().iter().fold((Vec3::MAX, Vec3::MIN), |(low, high), &at| (low.min(at), high.max(at)));
        let inradius = mesh.planes().iter().map(|plane| plane.w).fold(1.0, f32::min);
        let (middle, half_size) = (low.midpoint(high), (high - low) / 2.0);
        Blas { root, normals_offset, middle, half_size, inradius, is_convex, is_walked }
    };
    traced.iter().zip(records).zip(trees).map(blas).collect()
}

/// A shape with too many facets to test quickly counts as not convex.
fn is_convex(shape: &Shape) -> bool {
    let (planes, points) = (shape.mesh.planes(), shape.mesh.positions());
    planes.len() * points.len() < 1 << 24
        && planes.iter().all(|plane| points.iter().all(|point| plane.dot(point.extend(-1.0)) < 5e-3))
}

/// The direction of a cell as `cell_number` numbers them: on each face, columns run along x and rows
/// along y, with z standing in for the face's own axis.
fn cell_direction(cell: usize, size: usize) -> Vec3 {
    let face = cell / (size * size);
    let [x, y] = [cell % size, cell / size % size].map(|step| (step as f32 + 0.5) / size as f32 * 2.0 - 1.0);
    let major = if face.is_multiple_of(2) { 1.0 } else { -1.0 };
    [Vec3::new(major, y, x), Vec3::new(x, major, y), Vec3::new(x, y, major)][face / 2]
}

pub fn cell_directions(size: u32) -> impl Iterator<Item = Vec3> {
    (0..6 * size * size).map(move |cell| cell_direction(cell as usize, size as usize))
}

fn flat_cells(map: &FacetMap) -> impl Iterator<Item = u32> {
    cell_directions(map.size()).map(|direction| map.cells()[cube::texel(direction, map.size())])
}

fn baked(map: &FacetMap) -> ShapeTables {
    let record = layout::Stone { size: map.size(), cleft: map.cleft(), ..Default::default() };
    (record, map.entries().to_vec())
}

fn exact(shape: &Shape) -> ShapeTables {
    let Bvh { mut rows, first_triangle_row, order } = Bvh::new(&shape.mesh.faces().collect::<Vec<_>>());
    let mut record = layout::Stone::default();
    if let Some(normals) = &shape.corner_normals {
        record.normals_offset = (rows.len() - first_triangle_row) as u32;
        rows.extend(order.iter().flat_map(|&triangle| normals[triangle as usize].map(|normal| normal.extend(0.0))));
    }
    (record, rows)
}

fn sdf(shape: &Shape) -> ShapeTables {
    let mesh = &shape.mesh;
    let mut record = layout::Stone::default();
    let mut rows: Vec<Vec4> = if let Some(half_spaces) = &shape.half_spaces {
        record.mirrored_in_x = u32::from(half_spaces.mirrored_in_x);
        let in_unit_space =
            |plane: &glam::DVec4| plane.with_w((plane.w - plane.truncate().dot(mesh.centre())) / mesh.radius());
        half_spaces.planes.iter().map(|plane| in_unit_space(plane).as_vec4()).collect()
    } else {
        // A sliver's plane can cut through the stone, so each plane moves out until it touches the convex hull.
        let support = |normal: Vec3| mesh.positions().iter().map(|point| point.dot(normal)).fold(f32::MIN, f32::max);
        let step = mesh.planes().len().div_ceil(MAX_HALF_SPACES);
        let step = if shape.corner_normals.is_some() { step } else { 1 };
        let largest = mesh.planes().iter().step_by(step).take(MAX_HALF_SPACES);
        largest.map(|plane| plane.with_w(support(plane.truncate()))).collect()
    };
    rows.resize(rows.len().next_multiple_of(HALF_SPACES_PER_ITERATION), rows[0]);
    record.size = rows.len() as u32;
    (record, rows)
}

/// The most bounces that `sdf` can take within the software adapter's cap of 65,535 loop iterations for one invocation.
/// Past the cap, the adapter would give a wrong picture, with no error.
pub fn max_software_sdf_bounces(half_spaces: u32, paths: u32) -> u32 {
    const STEPS: u32 = 80;
    65_000 / (paths * (STEPS * (half_spaces / HALF_SPACES_PER_ITERATION as u32 + 2) + 20))
}

#[cfg(test)]
mod tests {
    use super::*;
    use gemcube_model::cut::CATALOGUE;

    #[test]
    fn the_walk_suits_every_cut_but_the_heart() {
        for cut in &CATALOGUE {
            let shape = cut.design(&Default::default()).unwrap().shape().unwrap();
            assert_eq!(suits_walk_in(&FacetMap::new(&shape.mesh), &shape.mesh), cut.name != "heart", "{}", cut.name);
        }
    }
}
