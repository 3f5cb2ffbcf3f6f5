//! Bodies: solids mended into closed stones. Non-uniform scale changes facet angles, so it makes another body.

use super::solid::Solid;
use crate::formats::source::Source;
use crate::limits;
use anyhow::Result;
use gemcube_bake::GemMesh;
use glam::{DAffine3, DMat3};
use rustc_hash::FxHashMap;

/// A stretch below this is only the rounding of a matrix.
const MIN_STRETCH: f64 = 5e-5;
/// The cap on a body's `noise`, in radii.
const MAX_NOISE: f64 = 0.02;

pub(crate) struct Body {
    pub mesh: GemMesh,
    pub solid: usize,
    pub body_from_mesh: DMat3,
    /// How far rounding may have moved a vertex, in radii.
    pub noise: f32,
    /// The fraction of the surface that is patches over holes.
    pub patched_share: f64,
}

/// The distinct bodies that some placed solids need, not yet built.
#[derive(Default)]
pub(crate) struct BodyRequests {
    pub list: Vec<(usize, DMat3)>,
    index: FxHashMap<(usize, [i64; 9]), usize>,
    triangles: u64,
}

impl BodyRequests {
    /// Requests the body of a placed solid, and returns that body's index in `list`.
    pub fn add(&mut self, solids: &[Solid], solid: usize, world_from_mesh: DAffine3) -> Result<usize> {
        let stretch = stretch(world_from_mesh.matrix3);
        let key = stretch.to_cols_array().map(|entry| (entry / MIN_STRETCH).round() as i64);
        let index = *self.index.entry((solid, key)).or_insert_with(|| {
            self.triangles += solids[solid].triangle_count() as u64;
            self.list.push((solid, stretch));
            self.list.len() - 1
        });
        limits::TRIANGLES.check(self.triangles).map_err(|error| error.context("each uneven scale makes a new mesh"))?;
        Ok(index)
    }
}

impl Body {
    pub fn new(
        source: &Source,
        solids: &[Solid],
        (solid, body_from_mesh): (usize, DMat3),
    ) -> Result<Self, gemcube_bake::Error> {
        let (positions, triangles) = solids[solid].mesh(source, body_from_mesh);
        let mesh = GemMesh::new(&positions, &triangles)?;

        let twice_area = |[a, b, c]: [glam::DVec3; 3]| (b - a).cross(c - a).length();
        let given: f64 = triangles.iter().map(|triangle| twice_area(triangle.map(|i| positions[i as usize]))).sum();
        let sound: f64 = mesh.faces().map(|(corners, _)| twice_area(corners.map(|p| p.as_dvec3()))).sum();
        let float_step = f64::from(f32::EPSILON) * (mesh.centre().length() + mesh.radius());
        let step = solids[solid].grid_step(source).max(float_step).max(mesh.widest_crack());
        Ok(Self {
            solid,
            body_from_mesh,
            noise: (step / mesh.radius()).min(MAX_NOISE) as f32,
            patched_share: 1.0 - given / (sound * mesh.radius().powi(2)),
            mesh,
        })
    }

    /// The volume when scaled to a radius of 1, which no rotation or uniform scale changes.
    pub fn volume_at_unit_radius(&self) -> f32 {
        (self.mesh.volume() / self.mesh.radius().powi(3)) as f32
    }
}

/// The symmetric factor S of M = scale · R · S, with determinant 1.
fn stretch(matrix: DMat3) -> DMat3 {
    let stretch = orthogonal_factor(matrix).transpose() * with_unit_determinant(matrix);
    if stretch.abs_diff_eq(DMat3::IDENTITY, MIN_STRETCH) { DMat3::IDENTITY } else { stretch }
}

/// The nearest rotation or reflection, by Newton's iteration for the polar decomposition.
pub(crate) fn orthogonal_factor(matrix: DMat3) -> DMat3 {
    let mut turn = with_unit_determinant(matrix);
    for _ in 0..40 {
        let before = turn;
        turn = with_unit_determinant(turn + turn.inverse().transpose());
        if turn.abs_diff_eq(before, 1e-12) {
            break;
        }
    }
    turn
}

fn with_unit_determinant(matrix: DMat3) -> DMat3 {
    matrix / matrix.determinant().abs().cbrt()
}
