//! Finds the rotation or reflection that maps one stone onto another of the same shape.
//!
//! Both are in unit space, so position and size are already gone. Two far-flung anchor vertices of one stone fix a
//! frame. Each pair of the other stone's vertices that could be their images is tried against all the rest.

use gemcube_bake::GemMesh;
use glam::{DMat3, DVec3, Mat3, Vec3};

/// Bounds the search on near-spheres, where any vertex could be the image of any other.
const MAX_FRAMES: usize = 4096;
/// Vertices are sorted along a direction that no cut is symmetric about.
const SORT_AXIS: Vec3 = Vec3::new(0.5377, 0.3188, 0.7805);

/// A stone's vertices, ready to be searched.
pub(crate) struct VertexCloud(Vec<(f32, Vec3)>);

impl VertexCloud {
    pub fn new(mesh: &GemMesh) -> Self {
        let mut points: Vec<_> = mesh.positions().iter().map(|&p| (p.dot(SORT_AXIS), p)).collect();
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        Self(points)
    }

    fn points(&self) -> impl Iterator<Item = Vec3> + Clone + '_ {
        self.0.iter().map(|&(_, point)| point)
    }

    pub fn nearest(&self, to: Vec3, within: f32) -> Option<Vec3> {
        let along = to.dot(SORT_AXIS);
        let first = self.0.partition_point(|&(own, _)| own < along - within);
        let slab = self.0[first..].iter().take_while(|&&(own, _)| own <= along + within);
        let near = slab.map(|&(_, p)| (p.distance_squared(to), p)).filter(|&(squared, _)| squared <= within * within);
        near.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, point)| point)
    }

    fn covers(&self, other: &Self, turn: Mat3, within: f32) -> bool {
        other.points().all(|point| self.nearest(turn * point, within).is_some())
    }

    /// The orthogonal matrix that takes every vertex of `other` to within `tolerance` of a vertex of `self`, and whose
    /// inverse does the reverse.
    pub fn turn_from(&self, other: &Self, tolerance: f32) -> Option<DMat3> {
        let fits = |turn: Mat3| self.covers(other, turn, tolerance) && other.covers(self, turn.transpose(), tolerance);
        if fits(Mat3::IDENTITY) {
            return Some(DMat3::IDENTITY);
        }
        let first = other.points().max_by(|a, b| a.length().total_cmp(&b.length()))?;
        let second = other.points().max_by(|a, b| a.cross(first).length().total_cmp(&b.cross(first).length()))?;
        let like = |anchor: Vec3| -> Vec<Vec3> {
            self.points().filter(|p| (p.length() - anchor.length()).abs() <= tolerance).take(MAX_FRAMES).collect()
        };
        let (firsts, seconds) = (like(first), like(second));
        let pairs = firsts.iter().flat_map(|&a| seconds.iter().map(move |&b| (a, b)));
        let pairs = pairs.filter(|&(a, b)| (a.distance(b) - first.distance(second)).abs() <= tolerance);
        let frames = pairs.flat_map(|(a, b)| [1.0, -1.0].map(|hand| frame(a, b, hand))).take(MAX_FRAMES);
        let frame_from_other = frame(first, second, 1.0).transpose();
        // The anchors' own noise rotates the frame a little, so the first test is looser.
        let rough =
            frames.map(|frame| frame * frame_from_other).filter(|&turn| self.covers(other, turn, 2.0 * tolerance));
        rough.take(16).filter_map(|turn| self.refine(other, turn, 2.0 * tolerance)).find(|turn| fits(turn.as_mat3()))
    }

    /// The best rotation for the vertex pairs that a rough one suggests: the orthogonal factor of
    /// their covariance (Kabsch).
    fn refine(&self, other: &Self, rough: Mat3, within: f32) -> Option<DMat3> {
        let mut covariance = DMat3::ZERO;
        for from in other.points() {
            let (to, from): (DVec3, _) = (self.nearest(rough * from, within)?.as_dvec3(), from.as_dvec3());
            covariance += DMat3::from_cols(to * from.x, to * from.y, to * from.z);
        }
        Some(super::body::orthogonal_factor(covariance)).filter(DMat3::is_finite)
    }
}

fn frame(first: Vec3, second: Vec3, hand: f32) -> Mat3 {
    let (x, z) = (first.normalize_or_zero(), first.cross(second).normalize_or_zero());
    Mat3::from_cols(x, z.cross(x), z * hand)
}
