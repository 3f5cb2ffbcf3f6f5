//! From half-spaces to a mesh: each plane's face is a large square, clipped by all the others.

use anyhow::Result;
use gemcube_bake::GemMesh;
use glam::{DVec3, DVec4};

/// The square's half width, as a multiple of the farthest plane's distance.
const SQUARE: f64 = 1e3;

pub fn mesh(planes: &[DVec4]) -> Result<GemMesh> {
    let reach = SQUARE * planes.iter().map(|plane| plane.w.abs()).fold(0.0, f64::max);
    let (mut positions, mut triangles) = (Vec::new(), Vec::new());
    for (number, plane) in planes.iter().enumerate() {
        let normal = plane.truncate();
        let (right, up) = normal.any_orthonormal_pair();
        let square = [right + up, up - right, -right - up, right - up].map(|corner| normal * plane.w + corner * reach);
        let others = planes.iter().enumerate().filter(|&(other, _)| other != number);
        let face = others.fold(square.to_vec(), |face, (_, &other)| clipped(&face, other));
        let first = positions.len() as u32;
        triangles.extend((2..face.len() as u32).map(|corner| [first, first + corner - 1, first + corner]));
        positions.extend(face);
    }
    Ok(GemMesh::new(&positions, &triangles)?)
}

/// The part of a convex polygon behind a plane.
fn clipped(polygon: &[DVec3], plane: DVec4) -> Vec<DVec3> {
    let height = |point: DVec3| plane.truncate().dot(point) - plane.w;
    let mut kept = Vec::with_capacity(polygon.len() + 1);
    for (&point, &next) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let (here, there) = (height(point), height(next));
        if here <= 0.0 {
            kept.push(point);
        }
        if (here <= 0.0) != (there <= 0.0) {
            kept.push(point.lerp(next, here / (here - there)));
        }
    }
    kept
}
