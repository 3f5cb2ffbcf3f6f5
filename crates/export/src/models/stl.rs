//! A scene as binary STL, for a printer or a CAD program. It has no materials.

use gemcube_model::Scene;
use glam::{DAffine3, DVec3};

/// The scene in millimetres, as printers and CAD programs expect, and with the axes of the file that it came from.
pub fn encoded(scene: &Scene, mm_per_unit: f64) -> Vec<u8> {
    let file_axes = |point: DVec3| if scene.was_z_up { DVec3::new(point.x, -point.z, point.y) } else { point };
    let outward = |placed: DAffine3, [a, b, c]: [DVec3; 3]| {
        let corners = if placed.matrix3.determinant() < 0.0 { [a, c, b] } else { [a, b, c] };
        corners.map(|corner| (file_axes(placed.transform_point3(corner)) * mm_per_unit).as_vec3())
    };
    let stones = scene.stones.iter().flat_map(|stone| {
        let faces = scene.shapes[stone.shape].mesh.faces();
        faces.map(|(corners, _)| outward(scene.world_from_unit(stone), corners.map(|corner| corner.as_dvec3())))
    });
    let props = scene.subject_props().filter(|prop| !scene.is_blackening(prop)).flat_map(|prop| {
        let mesh = &scene.meshes[prop.mesh];
        let corner = |vertex: u32| mesh.positions[vertex as usize].as_dvec3();
        mesh.triangles.iter().map(move |triangle| outward(prop.world_from_mesh, triangle.map(corner)))
    });
    let triangles: Vec<_> = stones.chain(props).collect();
    let mut bytes = format!("{:80}", "gemcube, in millimetres").into_bytes();
    bytes.extend((triangles.len() as u32).to_le_bytes());
    for [a, b, c] in triangles {
        let normal = (b - a).cross(c - a).normalize_or_zero();
        bytes.extend([normal, a, b, c].iter().flat_map(|vector| vector.to_array()).flat_map(f32::to_le_bytes));
        bytes.extend([0; 2]);
    }
    bytes
}
