//! Small pieces and rooms, for the tests of light between a piece's parts.

use crate::fixtures::*;
use gemcube::{
    Renderer, Settings,
    options::{Size, Surroundings},
};
use gemcube_model::{Mesh, Prop, Scene, Surface};
use glam::{DAffine3, DVec3, Vec2, Vec3};
use std::sync::Arc;

pub const WHOLE: [Surroundings; 2] = [Surroundings::Baked, Surroundings::Traced];

pub fn with(surroundings: Surroundings, samples: u32, settings: &Settings) -> Settings {
    let mut settings = settings.clone();
    (settings.tracing.surroundings, settings.sampling.samples) = (surroundings, samples);
    settings
}

pub fn collar() -> (Scene, Settings) {
    let mut settings = small(1);
    (settings.sampling.size, settings.tracing.bounces, settings.framing.fov) = (Size::new(48, 36), 64, 22.0);
    (settings.framing.eye, settings.framing.up) = (Some(DVec3::new(3.0, 7.0, 9.0)), Some(DVec3::Y));
    settings.framing.target = Some(DVec3::new(0.3, -0.541_655, 0.3));
    (scene(data("pieces/collar.glb")), settings)
}

pub fn soft_room() -> Renderer {
    lit_by(|direction| 0.5 + 0.45 * (3.0 * direction).map(f32::sin))
}

pub fn lamp_room() -> Renderer {
    lit_by(|direction| Vec3::splat(0.1 + 800.0 * (direction.dot(Vec3::new(-0.6, 0.64, -0.48)) - 0.95).max(0.0)))
}

/// A box of this half size, with its u along x.
pub fn add_box(scene: &mut Scene, centre: DVec3, half_size: DVec3, surface: Surface, is_inside_out: bool) {
    let mut mesh = Mesh::default();
    for (mut corners, plane) in slab(DVec3::ONE).shapes[0].mesh.faces() {
        if is_inside_out {
            corners.reverse();
        }
        mesh.triangles.push([0, 1, 2].map(|corner| mesh.positions.len() as u32 + corner));
        mesh.positions.extend(corners.map(Vec3::signum));
        mesh.normals.extend([plane.truncate(); 3]);
        mesh.uvs.extend(corners.map(|corner| Vec2::new(0.5 + 0.5 * corner.x.signum(), 0.5)));
    }
    let world_from_mesh = DAffine3::from_translation(centre) * DAffine3::from_scale(half_size);
    scene.props.push(Prop {
        part: 0,
        piece: 0,
        mesh: scene.meshes.len(),
        world_from_mesh,
        surface,
        is_backdrop: false,
    });
    scene.meshes.push(Arc::new(mesh));
}
