//! Puts a piece through a smooth map of space. Its metal bends, and its stones move rigidly.
//!
//! A vertex's new place depends only on its old one, so a closed mesh stays closed. Lengths are in about millimetres.

use crate::topology::sheet::Sheet;
use gemcube_model::{Mesh, Prop, Scene, Stone, points::mean};
use glam::{DAffine3, DMat3, DVec3, Vec3};
use rayon::prelude::*;
use std::sync::Arc;

/// An edge is halved while its middle strays further than this from where the map takes it.
const MAX_STRAY: f64 = 0.012;
const SHORTEST_EDGE: f64 = 0.06;
const MAX_HALVINGS: usize = 7;
/// The step of the differences that give the map's Jacobian.
const STEP: f64 = 2e-3;
/// The sheet's unit, in which it makes no cut within a quarter of an end.
const SHEET_UNIT: f64 = 0.05;

pub(super) struct Warp<'a> {
    pub from_world: DAffine3,
    pub map: &'a (dyn Fn(DVec3) -> DVec3 + Sync),
}

impl Warp<'_> {
    /// Bends a piece's props, and returns the share of their moved surface that the map has turned inside out.
    pub fn props(&self, scene: &mut Scene, piece: usize) -> f64 {
        let is_own = |prop: &Prop| prop.piece == piece && !prop.is_backdrop;
        let bend = |prop: &Prop| self.mesh(&scene.meshes[prop.mesh], prop.world_from_mesh);
        let bent: Vec<_> = scene.props.par_iter().map(|prop| is_own(prop).then(|| bend(prop)).flatten()).collect();
        let mut areas = [0.0; 2];
        for (prop, bent) in scene.props.iter_mut().zip(bent) {
            let Some((mesh, own)) = bent else { continue };
            prop.mesh = scene.meshes.len();
            scene.meshes.push(Arc::new(mesh));
            areas = [areas[0] + own[0], areas[1] + own[1]];
        }
        scene.drop_unused_meshes();
        areas[0] / f64::max(areas[1], 1e-9)
    }

    /// The bent mesh, with its folded area and its whole area, or `None` if nothing of it moves.
    pub fn mesh(&self, mesh: &Mesh, world_from_mesh: DAffine3) -> Option<(Mesh, [f64; 2])> {
        let (placed, map) = (self.from_world * world_from_mesh, self.map);
        let local = |point: &Vec3| placed.transform_point3(point.as_dvec3());
        mesh.positions.par_iter().map(local).find_any(|&point| map(point).distance(point) > 1e-5)?;
        let mut sheet = Sheet::new(mesh, DAffine3::from_scale(DVec3::splat(SHEET_UNIT.recip())) * placed);
        sheet.refine(MAX_HALVINGS, |ends| {
            let [from, to] = ends.map(|end| end.as_dvec3() * SHEET_UNIT);
            from.distance(to) > SHORTEST_EDGE
                && map(from.midpoint(to)).distance(map(from).midpoint(map(to))) > MAX_STRAY
        });
        let (mut mesh, back) = (sheet.mesh, placed.inverse());
        let bend = |(position, normal): (&mut Vec3, &mut Vec3)| {
            let point = local(position);
            let moved = map(point);
            let [x, y, z] = DVec3::AXES.map(|axis| (map(point + STEP * axis) - moved) / STEP);
            let jacobian = back.matrix3 * DMat3::from_cols(x, y, z) * placed.matrix3;
            *position = back.transform_point3(moved).as_vec3();
            *normal = (jacobian.inverse().transpose() * normal.as_dvec3()).as_vec3().normalize_or(*normal);
            jacobian.determinant() <= 0.0
        };
        let are_folded: Vec<bool> = mesh.positions.par_iter_mut().zip(&mut mesh.normals).map(bend).collect();
        let mut areas = [0.0; 2];
        for triangle in &mesh.triangles {
            let [a, b, c] = triangle.map(|vertex| local(&mesh.positions[vertex as usize]));
            let area = (b - a).cross(c - a).length();
            areas[0] += area * f64::from(triangle.iter().all(|&vertex| are_folded[vertex as usize]));
            areas[1] += area;
        }
        Some((mesh, areas))
    }

    /// The rigid move, in the world, that best takes a stone's girdle to where the map takes it.
    pub fn carrying(&self, girdle: &Rim) -> DAffine3 {
        let frame = |points: [DVec3; RIM_POINTS]| {
            let weighted = |part: fn(f64) -> f64| {
                points.iter().zip(0..).map(|(&point, step)| point * part(rim_angle(step))).sum::<DVec3>().normalize()
            };
            // The halves of the angle between the two axes are square to each other, however the girdle is skewed.
            let (along, across) = (weighted(f64::cos), weighted(f64::sin));
            let (x, y) = ((along + across).normalize(), (along - across).normalize());
            DAffine3::from_mat3_translation(DMat3::from_cols(x, y, x.cross(y)), mean(&points))
        };
        let points = girdle.map(|point| self.from_world.transform_point3(point));
        self.from_world.inverse() * frame(points.map(self.map)) * frame(points).inverse() * self.from_world
    }
}

const RIM_POINTS: usize = 12;

/// Points around the ellipse that has a stone's length and width, at its girdle, in the world.
pub(super) type Rim = [DVec3; RIM_POINTS];

fn rim_angle(step: usize) -> f64 {
    std::f64::consts::TAU * step as f64 / RIM_POINTS as f64
}

/// Each stone's rim. The first point is at the end of its length.
pub(super) fn rims(scene: &Scene) -> Vec<Rim> {
    let frames: Vec<DAffine3> = scene.shapes.par_iter().map(|shape| super::fit::girdle_frame(shape)).collect();
    let rim = |stone: &Stone| {
        let (axes, frame) = (scene.shapes[stone.shape].axes, frames[stone.shape]);
        let radii = [axes.along * axes.length / 2.0, axes.along.cross(axes.up) * axes.width / 2.0];
        let point = |angle: f64| frame.translation + radii[0] * angle.cos() + radii[1] * angle.sin();
        std::array::from_fn(|step| stone.world_from_shape.transform_point3(point(rim_angle(step))))
    };
    scene.stones.iter().map(rim).collect()
}
