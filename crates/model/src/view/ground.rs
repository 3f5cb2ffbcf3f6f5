//! The soft shadow that a subject casts on the ground beneath it.
//!
//! Points of the subject's surface are projected onto the ground from many directions near the zenith. A higher point
//! casts a fainter shadow, so the shadow is darkest where the subject touches the ground.

use super::pose::Pose;
use crate::{
    options::Ground,
    points::{corners, surface_samples},
    scene::Scene,
};
use glam::{DAffine3, DMat3, DVec2, DVec3, Vec3Swizzles};
use image::{GrayImage, ImageBuffer, Luma, imageops};

const SIDE: usize = 160;
const DIRECTIONS: u32 = 96;
/// The tangent of the light's half angle.
const SPREAD: f64 = 0.7;
/// The height, in subject radii, at which a point's shadow has faded by 1 / e.
const FADE_HEIGHT: f64 = 0.55;
/// The map's half width, in subject radii.
const REACH: f64 = 1.9;

pub struct GroundShadow {
    /// From the world to the shadow texture's u and v, and the height above the ground.
    pub ground_from_world: DAffine3,
    /// The shadow texture: 0 along its border, and 255 where the shadow is darkest.
    pub darkness: GrayImage,
}

impl GroundShadow {
    pub fn of(scene: &Scene, ground: Ground) -> Self {
        let pose = Pose::resting(scene, ground.stance);
        let up = ground.up.unwrap_or(pose.up);
        let front = pose.front.reject_from(up).try_normalize().unwrap_or(up.any_orthonormal_vector());
        let level_from_world = DMat3::from_cols(up.cross(front), front, up).transpose();
        let (low, high) = corners(scene.points().map(|point| level_from_world * point));
        let width = (REACH * (high - low).max_element()).max(1e-30);
        let corner = (low.midpoint(high).xy() - width / 2.0).extend(low.z);
        let ground_from_world = DAffine3::from_scale(DVec3::splat(width.recip()))
            * DAffine3::from_translation(-corner)
            * DAffine3::from_mat3(level_from_world);

        let samples = surface_samples(|| scene.stone_triangles().chain(scene.prop_triangles()));
        let points: Vec<DVec3> = samples.into_iter().map(|point| ground_from_world.transform_point3(point)).collect();
        let fades: Vec<f32> = points.iter().map(|point| (-point.z * 2.0 * REACH / FADE_HEIGHT).exp() as f32).collect();
        let mut sum = ImageBuffer::<Luma<f32>, _>::new(SIDE as u32, SIDE as u32);
        for light in 0..DIRECTIONS {
            let slope = DVec2::from_angle(2.399_963 * f64::from(light))
                * SPREAD
                * (f64::from(light) / f64::from(DIRECTIONS)).sqrt();
            let mut shade = vec![0f32; SIDE * SIDE];
            for (point, &fade) in points.iter().zip(&fades) {
                let cell =
                    ((point.xy() + slope * point.z) * SIDE as f64).as_usizevec2().min(glam::USizeVec2::splat(SIDE - 1));
                shade[cell.y * SIDE + cell.x] = fade.max(shade[cell.y * SIDE + cell.x]);
            }
            sum.iter_mut().zip(shade).for_each(|(sum, shade)| *sum += shade / DIRECTIONS as f32);
        }
        let soft = imageops::blur(&sum, 1.5);
        let darkest = soft.iter().copied().fold(1e-6, f32::max);
        let darkness = GrayImage::from_fn(SIDE as u32, SIDE as u32, |x, y| {
            let from_rim = 1.0 - (2.0 * glam::Vec2::new(x as f32, y as f32) / (SIDE - 1) as f32 - 1.0).length();
            Luma([(255.0 * soft.get_pixel(x, y)[0] / darkest * (4.0 * from_rim).clamp(0.0, 1.0)) as u8])
        });
        Self { ground_from_world, darkness }
    }
}
