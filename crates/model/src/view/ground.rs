//! The contact shadow that a subject casts on the ground beneath it.
//!
//! The shadow is a sum of layers. Each blurs what is near the ground, and a wider blur takes in higher parts. So the
//! shadow is a thin line where the subject touches, with a short, faint halo.

use super::pose::Pose;
use crate::{options::Ground, points::corners, scene::Scene};
use glam::{DAffine3, DMat3, DVec3, Vec2, Vec3, Vec3Swizzles};
use image::{GrayImage, ImageBuffer, Luma, imageops};

const SIDE: u32 = 384;
/// The map's width, in the subject's greatest extents.
const WIDTH: f64 = 1.6;
/// Each layer's blur as a share of the map's width, and its weight.
const LAYERS: [(f32, f32); 4] = [(0.005, 1.4), (0.011, 0.9), (0.028, 0.16), (0.07, 0.06)];
/// The height at which a part's shadow has faded by 1 / e, in a layer's blurs.
const FADE_HEIGHT: f32 = 2.0;
/// The darkest part lies hidden under the subject, so the shadow stays nearly as dark for a little way around it.
const STEEPNESS: f32 = 4.5;
const HANGING_STRENGTH: f32 = 0.15;

type Heights = ImageBuffer<Luma<f32>, Vec<f32>>;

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
        let width = (WIDTH * (high - low).max_element()).max(1e-30);
        let corner = (low.midpoint(high).xy() - width / 2.0).extend(low.z);
        let ground_from_world = DAffine3::from_scale(DVec3::splat(width.recip()))
            * DAffine3::from_translation(-corner)
            * DAffine3::from_mat3(level_from_world);

        let triangles = scene.stone_triangles().chain(scene.prop_triangles());
        let heights =
            underside(triangles.map(|corners| corners.map(|at| ground_from_world.transform_point3(at).as_vec3())));
        let mut sum = Heights::new(SIDE, SIDE);
        // A necklace hangs clear of the ground, so it has only a faint halo.
        let (layers, strength) =
            if pose.neckline(scene).is_some() { (&LAYERS[2..], HANGING_STRENGTH) } else { (&LAYERS[..], 1.0) };
        for &(blur, weight) in layers {
            let mut near = heights.clone();
            near.iter_mut().for_each(|height| *height = (-*height / (FADE_HEIGHT * blur)).exp());
            let blurred = imageops::fast_blur(&near, blur * SIDE as f32);
            sum.iter_mut().zip(blurred.iter()).for_each(|(sum, shade)| *sum += weight * shade);
        }
        let darkest = sum.iter().copied().fold(1e-6, f32::max);
        let darkness = GrayImage::from_fn(SIDE, SIDE, |x, y| {
            let from_rim = 1.0 - (2.0 * Vec2::new(x as f32, y as f32) / (SIDE - 1) as f32 - 1.0).length();
            let darkness = (-STEEPNESS * sum[(x, y)][0] / darkest).exp_m1() / (-STEEPNESS).exp_m1();
            Luma([(255.0 * strength * darkness * (6.0 * from_rim).clamp(0.0, 1.0)) as u8])
        });
        Self { ground_from_world, darkness }
    }
}

/// The height of the lowest triangle over each texel.
fn underside(triangles: impl Iterator<Item = [Vec3; 3]>) -> Heights {
    let mut heights = Heights::from_pixel(SIDE, SIDE, Luma([f32::MAX]));
    let texel = |at: Vec2| (at * SIDE as f32).as_uvec2().min(glam::UVec2::splat(SIDE - 1));
    triangles.for_each(|[a, b, c]| {
        let mut lower = |x, y, height: f32| heights[(x, y)][0] = height.min(heights[(x, y)][0]);
        // A triangle may be too thin to cover a texel's centre.
        lower(texel(a.xy()).x, texel(a.xy()).y, a.z);
        let (low, high, area) = (texel(a.min(b).min(c).xy()), texel(a.max(b).max(c).xy()), (b - a).cross(c - a).z);
        for (x, y) in (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| (x, y))) {
            let centre = (Vec2::new(x as f32, y as f32) + 0.5) / SIDE as f32;
            let weights =
                Vec3::from([(b, c), (c, a), (a, b)].map(|(p, q)| (q - p).xy().perp_dot(centre - p.xy()) / area));
            if area != 0.0 && weights.min_element() >= 0.0 {
                lower(x, y, weights.dot(Vec3::new(a.z, b.z, c.z)).max(0.0));
            }
        }
    });
    heights
}
