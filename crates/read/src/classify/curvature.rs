//! Tests whether a body's faces approximate a smooth surface: very many small triangles and quads, with gentle bends.

use super::facets::Facets;
use crate::topology::edges;
use gemcube_bake::GemMesh;
use glam::Vec3;

/// How fine a mesh must be to count as curved.
struct Fineness {
    min_faces: usize,
    sharpest_bend_degrees: f32,
}

/// Smooth normals prove nothing, since exporters put them on faceted stones too, but they allow a coarser mesh.
const WITH_SMOOTH_NORMALS: Fineness = Fineness { min_faces: 100, sharpest_bend_degrees: 30.0 };
const WITHOUT_NORMALS: Fineness = Fineness { min_faces: 250, sharpest_bend_degrees: 16.0 };

/// A face of a smooth surface is at most a quad.
const MAX_GENTLE_TRIANGLES: usize = 2;
/// A face with less than this fraction of the surface is small.
const SMALL_FACE_SHARE: f32 = 0.015;
/// The least fraction of the surface in small faces with only gentle bends.
const MIN_GENTLE_SHARE: f32 = 0.3;
/// The greatest fraction of the surface in large flat facets.
const MAX_FLAT_SHARE: f32 = 0.6;

/// Whether the mesh approximates a smooth surface. `facets` is called only for a mesh that is fine enough.
pub(super) fn has_smooth_surface<'a>(
    mesh: &GemMesh,
    shaded_smooth: Option<bool>,
    facets: impl FnOnce() -> &'a Facets,
) -> bool {
    let fineness = match shaded_smooth {
        Some(false) => return false,
        Some(true) => WITH_SMOOTH_NORMALS,
        None => WITHOUT_NORMALS,
    };
    let count = mesh.planes().len();
    if count < fineness.min_faces {
        return false;
    }
    let (mut areas, mut triangles) = (vec![0.0; count], vec![0; count]);
    for ((corners, _), &face) in mesh.faces().zip(mesh.facet_of_triangle()) {
        areas[face as usize] += area(corners);
        triangles[face as usize] += 1;
    }
    let is_sharp = faces_at_sharp_bends(mesh, fineness.sharpest_bend_degrees);
    let whole: f32 = areas.iter().sum();
    let small = SMALL_FACE_SHARE * whole;
    let gentle = (0..count).filter(|&i| !is_sharp[i] && triangles[i] <= MAX_GENTLE_TRIANGLES && areas[i] < small);
    // Rounding also breaks large flat facets into small triangles, but those merge again within a tolerance.
    let flat_area = || facets().largest_first.iter().map(|facet| facet.area).filter(|&area| area > small).sum::<f32>();
    gentle.map(|i| areas[i]).sum::<f32>() > MIN_GENTLE_SHARE * whole && flat_area() < MAX_FLAT_SHARE * whole
}

/// For each face, whether it meets another at more than this angle.
fn faces_at_sharp_bends(mesh: &GemMesh, degrees: f32) -> Vec<bool> {
    let (planes, face_of) = (mesh.planes(), mesh.facet_of_triangle());
    let mut is_sharp = vec![false; planes.len()];
    for on_edge in edges::sides(mesh.triangles().iter().copied()).chunk_by(|a, b| a.edge == b.edge) {
        if let [a, b] = on_edge {
            let [a, b] = [a, b].map(|side| face_of[side.triangle as usize] as usize);
            if planes[a].truncate().dot(planes[b].truncate()) < degrees.to_radians().cos() {
                (is_sharp[a], is_sharp[b]) = (true, true);
            }
        }
    }
    is_sharp
}

fn area([a, b, c]: [Vec3; 3]) -> f32 {
    (b - a).cross(c - a).length() / 2.0
}
