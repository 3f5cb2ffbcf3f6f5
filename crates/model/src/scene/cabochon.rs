//! The ball or the dome that takes a faceted stone's place.

use super::Mesh;
use crate::material::OpaqueForm;
use crate::shape::{Axes, Shape, upright};
use gemcube_bake::GemMesh;
use glam::{DAffine3, DMat3, DVec3, Vec3};
use std::f64::consts::{PI, TAU};

const STEPS_AROUND: u32 = 96;
const STEPS_DOWN: u32 = 48;
/// A cabochon's heights above and below its girdle, as fractions of its width.
const DOME: [f64; 2] = [0.33, 0.08];
/// How high a pearl's centre stands above the girdle of the stone that it replaces, as a fraction of its width.
const PEARL_LIFT: f64 = 0.22;

/// A ball or a dome in a faceted shape's place, and in its space.
pub(super) fn cut_as(faceted: &Shape, form: OpaqueForm) -> Option<Shape> {
    let (Mesh { positions, triangles, .. }, own) = (rounded(faceted, form), &faceted.mesh);
    let positions: Vec<DVec3> = positions.iter().map(|point| own.centre() + own.radius() * point.as_dvec3()).collect();
    let mesh = GemMesh::new(&positions, &triangles).ok()?;
    let mut normals = vec![Vec3::ZERO; mesh.positions().len()];
    for (triangle, (corners, plane)) in mesh.triangles().iter().zip(mesh.faces()) {
        for corner in 0..3 {
            let [next, last] = [1, 2].map(|step| corners[(corner + step) % 3] - corners[corner]);
            normals[triangle[corner] as usize] += next.angle_between(last) * plane.truncate();
        }
    }
    let at_corners = |triangle: &[u32; 3]| triangle.map(|vertex| normals[vertex as usize].normalize());
    Some(Shape {
        named_cut: None,
        name: faceted.name.clone(),
        axes: Axes { front: faceted.axes.front, ..Axes::new(&mesh, faceted.axes.up, faceted.axes.along) },
        corner_normals: Some(mesh.triangles().iter().map(at_corners).collect()),
        half_spaces: None,
        mesh,
    })
}

/// The mesh of a ball or a dome, in the faceted shape's unit space. It has no normals.
pub(super) fn rounded(shape: &Shape, form: OpaqueForm) -> Mesh {
    let (Axes { up, along, length, width, .. }, points) = (shape.axes, shape.mesh.positions());
    let [length, width] = [length, width].map(|size| size / shape.mesh.radius());
    let heights = upright::rim_heights(points, up.as_vec3());
    let girdle = f64::from(heights.iter().sum::<f32>()) / heights.len() as f64;
    let middle = |axis: DVec3| {
        axis * f64::from(upright::span(points.iter().map(|point| point.dot(axis.as_vec3()))).element_sum()) / 2.0
    };
    let (length, heights, lift) = match form {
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
        let [a, b] = [column, (column + 1) % STEPS_AROUND].map(|column| row * STEPS_AROUND + column);
        if row < STEPS_DOWN {
            mesh.triangles.extend([[a, a + STEPS_AROUND, b], [b, a + STEPS_AROUND, b + STEPS_AROUND]]);
        }
    }
    mesh
}
