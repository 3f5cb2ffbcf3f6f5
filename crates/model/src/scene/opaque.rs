//! A stone of a gem that light does not pass through, such as a pearl, is drawn as a prop.

use super::{Mesh, Prop, Scene};
use crate::material::{Opaque, OpaqueForm};
use crate::options::Materials;
use crate::shape::{Axes, Shape, upright};
use crate::stone_optics;
use glam::{DAffine3, DMat3, DVec3, Vec3};
use std::collections::HashMap;
use std::f64::consts::{PI, TAU};
use std::sync::Arc;

const STEPS_AROUND: u32 = 96;
const STEPS_DOWN: u32 = 48;
/// A cabochon's heights above and below its girdle, as fractions of its width.
const DOME: [f64; 2] = [0.33, 0.08];
/// How high a pearl's centre stands above the girdle of the stone that it replaces, as a fraction of its width.
const PEARL_LIFT: f64 = 0.22;

impl Scene {
    /// A copy of the scene with each stone of an opaque gem turned into a prop, or `None` if there is no such stone.
    pub fn with_opaque_gems(&self, materials: &Materials) -> Option<Self> {
        let optics = stone_optics(self, materials);
        let opaque = |number: usize| optics[number].gem.species?.opaque.as_ref();
        (0..optics.len()).find_map(opaque)?;
        let mut scene = Self { stones: Vec::new(), ..self.clone() };
        let mut meshes = HashMap::new();
        for (number, stone) in self.stones.iter().enumerate() {
            let own = &self.shapes[stone.shape];
            let Some(opaque) = opaque(number) else {
                scene.stones.push(stone.clone());
                continue;
            };
            let mesh = *meshes.entry((stone.shape, opaque.form)).or_insert_with(|| {
                scene.meshes.push(Arc::new(mesh(own, opaque)));
                scene.meshes.len() - 1
            });
            let name = optics[number].gem.name().unwrap_or_default();
            scene.parts[stone.part].reason = format!("it is {name}, which light does not pass through");
            let surface = opaque.surface(optics[number].gem.absorption.shown());
            scene.props.push(Prop {
                part: stone.part,
                mesh,
                world_from_mesh: self.world_from_unit(stone),
                surface,
                is_backdrop: false,
            });
        }
        scene.drop_unused_shapes();
        Some(scene)
    }
}

impl Shape {
    /// The stone's volume in this gem, which may give it another form: a pearl is a ball.
    pub fn volume_in(&self, gem: &crate::Gem) -> f64 {
        let Some(opaque) = gem.species.and_then(|species| species.opaque.as_ref()) else { return self.mesh.volume() };
        mesh(self, opaque).volume() * self.mesh.radius().powi(3)
    }
}

/// An opaque gem's mesh, in the shape's unit space. A faceted stone gives way to the form that the gem is cut in.
fn mesh(shape: &Shape, opaque: &Opaque) -> Mesh {
    if shape.corner_normals.is_some() || opaque.form == OpaqueForm::Any {
        return as_it_is(shape);
    }
    let (Axes { up, along, length, width, .. }, points) = (shape.axes, shape.mesh.positions());
    let [length, width] = [length, width].map(|size| size / shape.mesh.radius());
    let heights = upright::rim_heights(points, up.as_vec3());
    let girdle = f64::from(heights.iter().sum::<f32>()) / heights.len() as f64;
    let middle = |axis: DVec3| {
        axis * f64::from(upright::span(points.iter().map(|point| point.dot(axis.as_vec3()))).element_sum()) / 2.0
    };
    let (length, heights, lift) = match opaque.form {
        OpaqueForm::Ball => (width, [0.5; 2], PEARL_LIFT),
        _ => (length, DOME, 0.0),
    };
    let centre = middle(along) + middle(along.cross(up)) + up * (girdle + lift * width);
    let half = |height: f64| {
        DAffine3::from_mat3_translation(
            DMat3::from_cols(along * length / 2.0, up * height * width, along.cross(up) * width / 2.0),
            centre,
        )
    };
    ellipsoid(heights.map(half))
}

/// The unit ball, with its upper and lower halves each placed in its own way.
fn ellipsoid(halves: [DAffine3; 2]) -> Mesh {
    let mut mesh = Mesh::default();
    for (row, column) in (0..=STEPS_DOWN).flat_map(|row| (0..STEPS_AROUND).map(move |column| (row, column))) {
        let on_ball = DVec3::Y.rotate_x(PI * f64::from(row) / f64::from(STEPS_DOWN));
        let on_ball = on_ball.rotate_y(TAU * f64::from(column) / f64::from(STEPS_AROUND));
        let placed = halves[usize::from(on_ball.y < 0.0)];
        mesh.positions.push(placed.transform_point3(on_ball).as_vec3());
        mesh.normals.push((placed.matrix3.inverse().transpose() * on_ball).normalize().as_vec3());
        let [a, b] = [column, (column + 1) % STEPS_AROUND].map(|column| row * STEPS_AROUND + column);
        if row < STEPS_DOWN {
            mesh.triangles.extend([[a, a + STEPS_AROUND, b], [b, a + STEPS_AROUND, b + STEPS_AROUND]]);
        }
    }
    mesh
}

fn as_it_is(shape: &Shape) -> Mesh {
    let mut mesh = Mesh::default();
    for (triangle, (corners, plane)) in shape.mesh.faces().enumerate() {
        let normals: [Vec3; 3] = shape.corner_normals.as_ref().map_or([plane.truncate(); 3], |all| all[triangle]);
        mesh.triangles.push([0, 1, 2].map(|corner| mesh.positions.len() as u32 + corner));
        mesh.positions.extend(corners);
        mesh.normals.extend(normals);
    }
    mesh
}
