//! Puts a piece through a smooth map of space. Its metal bends, and its stones move rigidly.
//!
//! A vertex's new place depends only on its old one, so a closed mesh stays closed. Lengths are in about millimetres.

use crate::topology::sheet::Sheet;
use gemcube_model::{Mesh, Prop, Scene, Stone, points::mean};
use glam::{DAffine3, DMat3, DVec3, Vec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// An edge is halved while its middle strays further than this from where the map takes it.
const MAX_STRAY: f64 = 0.012;
const SHORTEST_EDGE: f64 = 0.06;
const MAX_HALVINGS: usize = 9;
const MAX_UNFLIPPINGS: usize = 7;
/// The step of the differences that give the map's Jacobian.
const STEP: f64 = 2e-3;
/// The sheet's unit, in which it makes no cut within a quarter of an end.
const SHEET_UNIT: f64 = 0.01;

pub(super) struct Warp<'a> {
    pub from_world: DAffine3,
    pub map: &'a (dyn Fn(DVec3) -> DVec3 + Sync),
}

impl Warp<'_> {
    /// Bends a piece's props.
    pub fn props(&self, scene: &mut Scene, piece: usize) {
        let is_own = |prop: &Prop| prop.piece == piece && !prop.is_backdrop;
        let bend = |prop: &Prop| self.mesh(&scene.meshes[prop.mesh], prop.world_from_mesh);
        let bent: Vec<_> = scene.props.par_iter().map(|prop| is_own(prop).then(|| bend(prop)).flatten()).collect();
        for (prop, mesh) in scene.props.iter_mut().zip(bent).filter_map(|(prop, mesh)| Some((prop, mesh?))) {
            prop.mesh = scene.meshes.len();
            scene.meshes.push(Arc::new(mesh));
        }
        scene.drop_unused_meshes();
    }

    /// Whether the map turns space inside out at a point.
    pub fn folds_at(&self, point: DVec3) -> bool {
        self.with_jacobian(point).1.determinant() <= 0.0
    }

    /// The bent mesh, or `None` if nothing of it moves.
    pub fn mesh(&self, mesh: &Mesh, world_from_mesh: DAffine3) -> Option<Mesh> {
        let (placed, map) = (self.from_world * world_from_mesh, self.map);
        let local = |point: &Vec3| placed.transform_point3(point.as_dvec3());
        mesh.positions.par_iter().map(local).find_any(|&point| map(point).distance(point) > 1e-5)?;
        let mut sheet = Sheet::new(mesh, DAffine3::from_scale(DVec3::splat(SHEET_UNIT.recip())) * placed);
        sheet.refine(MAX_HALVINGS, |ends| {
            let ends @ [from, to] = ends.map(|end| end.as_dvec3() * SHEET_UNIT);
            from.distance(to) > SHORTEST_EDGE / 8.0 && {
                let [start, end] = ends.map(map);
                let is_long = from.distance(to).max(0.5 * start.distance(end)) > SHORTEST_EDGE;
                is_long && map(from.midpoint(to)).distance(start.midpoint(end)) > MAX_STRAY
            }
        });
        self.split_flipped(&mut sheet);
        let (mut mesh, back) = (sheet.mesh, placed.inverse());
        let bend = |(position, normal): (&mut Vec3, &mut Vec3)| {
            let (moved, jacobian) = self.with_jacobian(local(position));
            let jacobian = back.matrix3 * jacobian * placed.matrix3;
            *position = back.transform_point3(moved).as_vec3();
            *normal = (jacobian.inverse().transpose() * normal.as_dvec3()).as_vec3().normalize_or(*normal);
        };
        mesh.positions.par_iter_mut().zip(&mut mesh.normals).for_each(bend);
        Some(mesh)
    }

    fn with_jacobian(&self, point: DVec3) -> (DVec3, DMat3) {
        let moved = (self.map)(point);
        let [x, y, z] = DVec3::AXES.map(|axis| ((self.map)(point + STEP * axis) - moved) / STEP);
        (moved, DMat3::from_cols(x, y, z))
    }

    /// A sliver flips over when its apex moves across its long edge. That edge is cut opposite the apex.
    fn split_flipped(&self, sheet: &mut Sheet) {
        let mut moved: Vec<DVec3> = Vec::new();
        for _ in 0..MAX_UNFLIPPINGS {
            let point = |vertex: u32| sheet.point(vertex).as_dvec3() * SHEET_UNIT;
            moved.par_extend(
                (moved.len() as u32..sheet.mesh.positions.len() as u32)
                    .into_par_iter()
                    .map(|vertex| (self.map)(point(vertex))),
            );
            let normal = |[a, b, c]: [DVec3; 3]| (b - a).cross(c - a).normalize_or_zero();
            let flipped = sheet.triangles_where(|triangle| {
                let (old, new) = (normal(triangle.map(point)), normal(triangle.map(|vertex| moved[vertex as usize])));
                let turned = || self.with_jacobian(mean(&triangle.map(point))).1.inverse().transpose() * old;
                old.dot(new) < 0.5 && turned().normalize_or(new).dot(new) < 0.3
            });
            let foot = |&number: &usize| {
                let [a, b, c] = sheet.mesh.triangles[number];
                let [apex, from, to] = [[a, b, c], [b, c, a], [c, a, b]]
                    .into_iter()
                    .max_by_key(|own| sheet.length([own[1], own[2]]).to_bits())?;
                let share =
                    (point(apex) - point(from)).dot(point(to) - point(from)) / point(from).distance_squared(point(to));
                let share = (share as f32).clamp(0.15, 0.85);
                Some([([from, to], share), ([to, from], 1.0 - share)])
            };
            let feet: FxHashMap<[u32; 2], f32> = flipped.iter().filter_map(foot).flatten().collect();
            if feet.is_empty() {
                break;
            }
            let cuts = sheet.cuts(&flipped, |ends| Vec::from_iter(feet.get(&ends).copied()));
            sheet.split(&cuts, |_, _| Vec3::ZERO);
        }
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
