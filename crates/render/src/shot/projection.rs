//! From a camera to the matrices that rasterise a film and give its pixels' rays.

use crate::{
    passes::{Film, subpixel},
    scene::Geometry,
};
use gemcube_model::Camera;
use gemcube_shaders::layout::{self, mat3x3};
use glam::{DMat3, DMat4, DVec2, DVec3, DVec4};

/// The fields of `View` that follow from the camera, the tile and the sample's subpixel offset.
pub fn projection(camera: &Camera, geometry: &Geometry, film: &Film) -> layout::View {
    let [eye, target] = [camera.eye, camera.target].map(|point| geometry.centred_from_world.transform_point3(point));
    let DMat3 { x_axis: right, y_axis: up, z_axis: back } = camera.world_from_camera();
    let (lens, focus_depth) = lens(camera, geometry, film.sample_number());
    let eye = eye + right * lens.x + up * lens.y;
    let picture = film.picture_size.as_dvec2();
    // Half the frame's size: at unit depth for a perspective camera, and at any depth for an orthographic one.
    let half_frame =
        camera.half_frame(picture.x / picture.y) * if camera.orthographic { eye.distance(target) } else { 1.0 };
    let per_pixel = 2.0 * half_frame / picture * DVec2::new(1.0, -1.0);
    let first_sample = (film.corner.as_dvec2() + film.next_offset() - picture / 2.0) * per_pixel
        - 2.0 * camera.shift * half_frame
        - lens / focus_depth;
    let half_film = film.size.as_dvec2() / 2.0 * per_pixel;
    let middle = first_sample - per_pixel / 2.0 + half_film;

    let from_eye = |axis: DVec3| axis.extend(-axis.dot(eye));
    let depth = from_eye(-back);
    // Depth is reversed. The scene lies within 1 of the origin, which is at the depth `depth.w`.
    let (clip_z, clip_w) = if camera.orthographic {
        ((DVec4::W * (depth.w + 1.1) - depth) / 2.2, DVec4::W)
    } else {
        (DVec4::W * (0.9 * (depth.w - 1.0)).max(1e-5), depth)
    };
    let clip_x = (from_eye(right) - clip_w * middle.x) / half_film.x;
    let clip_y = (from_eye(up) - clip_w * middle.y) / -half_film.y;

    let across = DMat3::from_cols(right * per_pixel.x, up * per_pixel.y, right * first_sample.x + up * first_sample.y);
    let constant = |vector| DMat3::from_cols(DVec3::ZERO, DVec3::ZERO, vector);
    let (origin, direction) = if camera.orthographic {
        (constant(eye) + across, constant(-back))
    } else {
        (constant(eye), constant(-back) + across)
    };
    layout::View {
        clip_from_world: DMat4::from_cols(clip_x, clip_y, clip_z, clip_w).transpose().as_mat4(),
        ray_origin: mat3x3(origin),
        ray_direction: mat3x3(direction),
        depth_plane: depth.as_vec4(),
        ..Default::default()
    }
}

/// A sample's position on the thin lens, and the focus distance.
fn lens(camera: &Camera, geometry: &Geometry, sample: u32) -> (DVec2, f64) {
    let scale = geometry.centred_from_world.x_axis.x;
    let depth = scale * (camera.eye - camera.focus).dot(camera.world_from_camera().z_axis);
    if camera.orthographic || depth <= 0.0 {
        return (DVec2::ZERO, 1.0);
    }
    (subpixel::on_lens(sample) * scale * camera.aperture, depth)
}
