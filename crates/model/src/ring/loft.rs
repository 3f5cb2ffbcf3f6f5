//! Smooth closed meshes, from rows of points.

use crate::scene::Mesh;
use glam::{DVec3, Vec3};
use std::f64::consts::{FRAC_PI_2, TAU};

/// A torus-like mesh. `point` takes the angle along the ring and the angle around its cross-section.
pub fn hoop([along, around]: [usize; 2], point: impl Fn(f64, f64) -> DVec3) -> Mesh {
    let row = |row: usize| turn(around).map(|angle| point(TAU * row as f64 / along as f64, angle)).collect();
    skin((0..=along).map(row).collect())
}

/// A wire with round ends, along a path in the plane z = 0. `path` maps a parameter from 0 to 1
/// to a point and a radius.
pub fn wire([along, around]: [usize; 2], path: impl Fn(f64) -> (DVec3, f64)) -> Mesh {
    let cap = around / 4;
    let body = (1..along).map(|row| (row as f64 / along as f64, 0.0));
    let latitudes = || (0..=cap).map(|row| FRAC_PI_2 * row as f64 / cap as f64);
    let rows = latitudes()
        .rev()
        .map(|latitude| (0.0, -latitude))
        .chain(body)
        .chain(latitudes().map(|latitude| (1.0, latitude)));
    let row = |(place, latitude): (f64, f64)| {
        let (centre, radius) = path(place);
        let ahead = (path(place + 1e-4).0 - path(place - 1e-4).0).normalize_or(DVec3::Y);
        let point = |angle| DVec3::Z.rotate_axis(ahead, angle) * latitude.cos() + ahead * latitude.sin();
        turn(around).map(|angle| centre + radius * point(angle)).collect()
    };
    skin(rows.map(row).collect())
}

fn turn(steps: usize) -> impl Iterator<Item = f64> {
    (0..steps).map(move |step| TAU * step as f64 / steps as f64)
}

/// Lofts a mesh over rows of points. Each row is a loop, counter-clockwise as seen from the next row.
/// Welding closes seams and poles.
fn skin(rows: Vec<Vec<DVec3>>) -> Mesh {
    let around = rows[0].len() as u32;
    let quad = |first: u32| {
        let beside = first - first % around + (first + 1) % around;
        [[first, beside, beside + around], [first, beside + around, first + around]]
    };
    let triangles: Vec<[u32; 3]> = (0..(rows.len() as u32 - 1) * around).flat_map(quad).collect();
    let (positions, triangles) = gemcube_bake::internal::weld(&rows.concat(), &triangles, 1e-6);
    let positions: Vec<Vec3> = positions.iter().map(|point| point.as_vec3()).collect();
    let mut normals = vec![Vec3::ZERO; positions.len()];
    for triangle in &triangles {
        let [a, b, c] = triangle.map(|corner| positions[corner as usize]);
        let normal = (b - a).cross(c - a).normalize_or_zero();
        // Weighting by angle keeps the diagonals of the quads out of the reflections.
        let angles = [(b - a).angle_between(c - a), (c - b).angle_between(a - b), (a - c).angle_between(b - c)];
        triangle.iter().zip(angles).for_each(|(&corner, angle)| normals[corner as usize] += normal * angle);
    }
    Mesh { positions, normals: normals.into_iter().map(Vec3::normalize).collect(), uvs: Vec::new(), triangles }
}
