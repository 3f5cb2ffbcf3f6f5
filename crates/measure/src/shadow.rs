//! A stone's tinted shadow and its caustic on level ground, as a texture to project along the light.

use crate::ray::Solid;
use gemcube_model::{Scene, StoneOptics};
use glam::{DMat4, DVec3, DVec4, Vec2};
use image::{Rgb32FImage, imageops};
use rayon::prelude::*;

const SIDE: u32 = 256;
/// Half the texture's side, in the stone's radii. Light that is thrown farther is too faint to matter.
const REACH: f32 = 4.0;
/// The caustic fades out from this share of the reach on, so that the texture's border is the plain light.
const FADE_FROM: f32 = 0.7;
const PHOTONS_ACROSS_A_TEXEL: u32 = 6;
const BOUNCES: u32 = 12;
/// In texels. It stands for the lamp's width.
const SOFTNESS: f32 = 0.7;

pub struct Shadow {
    /// The factor on the light's colour: 1 beside the stone, less in its shadow, and more in a caustic.
    pub factors: Rgb32FImage,
    /// From the scene's space to u, v from the top, and the distance along the light past the stone's centre.
    pub texture_from_world: DMat4,
}

impl Shadow {
    /// The stone rests on ground that is square to +Y. `toward_light` must point above it.
    pub fn of(scene: &Scene, number: usize, optics: &StoneOptics, toward_light: DVec3) -> Self {
        let stone = &scene.stones[number];
        let (mesh, placed) = (&scene.shapes[stone.shape].mesh, scene.world_from_unit(stone));
        let (radius, back) = (placed.x_axis.length(), toward_light.normalize());
        let right = DVec3::Y.cross(back).try_normalize().unwrap_or(DVec3::X);
        let axes = [right, right.cross(back), -back];
        let in_unit = |axis: DVec3| (placed.matrix3.transpose() * axis / radius).as_vec3();
        let ([across, down, along], up) = (axes.map(in_unit), in_unit(DVec3::Y));
        let ground = mesh.positions().iter().map(|point| point.dot(up)).fold(f32::MAX, f32::min);

        let (solid, per_radius) = (Solid::new(mesh), SIDE as f32 / (2.0 * REACH));
        let count = (2.0 * per_radius) as u32 * PHOTONS_ACROSS_A_TEXEL;
        let transmittance = |radii: f32| match optics.bands {
            Some(fit) => fit.transmittance(radii * scene.shapes[stone.shape].half_widths_per_radius()),
            None => (-optics.absorption * radii).exp(),
        };
        let channel = |channel: usize| {
            let mut gains = vec![0.0; (SIDE * SIDE) as usize];
            let mut add = |place: Vec2, share: f32| {
                let edge = ((1.0 - place.length() / REACH) / (1.0 - FADE_FROM)).min(1.0);
                if edge > 0.0 {
                    let texel = ((place + REACH) * per_radius).as_uvec2().min([SIDE - 1; 2].into());
                    gains[(texel.y * SIDE + texel.x) as usize] += share * edge / PHOTONS_ACROSS_A_TEXEL.pow(2) as f32;
                }
            };
            for photon in 0..count * count {
                let place =
                    (Vec2::new((photon % count) as f32, (photon / count) as f32) + 0.5) / count as f32 * 2.0 - 1.0;
                let start = place.x * across + place.y * down - 2.0 * along;
                let hits = solid.path(start, along, optics.ior[channel], None, BOUNCES);
                let Some(first) = hits.first() else { continue };
                add(place, -1.0);
                let (mut last, mut travelled) = (first.point, 0.0);
                for hit in &hits {
                    travelled += std::mem::replace(&mut last, hit.point).distance(hit.point);
                    let Some((heading, share)) = hit.leaving.filter(|exit| exit.0.dot(up) < -1e-4) else { continue };
                    let landing = hit.point + heading * (ground - hit.point.dot(up)) / heading.dot(up);
                    let place = Vec2::new(landing.dot(across), landing.dot(down));
                    add(place, share * transmittance(travelled)[channel]);
                }
            }
            gains
        };
        let gains: Vec<Vec<f32>> = (0..3).into_par_iter().map(channel).collect();
        let sharp = Rgb32FImage::from_fn(SIDE, SIDE, |x, y| {
            [0, 1, 2].map(|channel| (1.0 + gains[channel][(y * SIDE + x) as usize]).max(0.0)).into()
        });

        let row =
            |axis: DVec3, scale: f64, offset: f64| (scale * axis).extend(offset - scale * axis.dot(placed.translation));
        let scale = 0.5 / (f64::from(REACH) * radius);
        let rows = [row(axes[0], scale, 0.5), row(axes[1], scale, 0.5), row(axes[2], 1.0, 0.0), DVec4::W];
        Self {
            factors: imageops::blur(&sharp, SOFTNESS),
            texture_from_world: DMat4::from_cols(rows[0], rows[1], rows[2], rows[3]).transpose(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use gemcube_core::{Settings, internal::SceneInternals};
    use gemcube_model::stone_optics;
    use glam::Vec3;

    fn cast(cut: &str, gem: &str, toward_light: DVec3) -> (Shadow, gemcube_core::Scene, StoneOptics) {
        let settings = Settings::default().with("gem", gem).unwrap();
        let scene = gemcube_core::Scene::open(cut, &settings).unwrap();
        let optics = stone_optics(scene.model(), &settings.materials)[0];
        (Shadow::of(scene.model(), 0, &optics, toward_light), scene, optics)
    }

    fn at(shadow: &Shadow, point: DVec3) -> Vec3 {
        let texel = (shadow.texture_from_world.transform_point3(point) * f64::from(SIDE)).as_uvec3();
        shadow.factors.get_pixel(texel.x, texel.y).0.into()
    }

    #[test]
    fn a_slab_under_a_high_lamp_passes_what_fresnel_and_its_absorption_say() {
        for (gem, has_spectrum) in [("rhodolite", false), ("ruby", true)] {
            let (shadow, scene, optics) = cast("cube", gem, DVec3::Y);
            let reflected = ((optics.ior - 1.0) / (optics.ior + 1.0)).powf(2.0);
            let by_beer = (-optics.absorption * 2.0 / 3f32.sqrt()).exp();
            let passed = if has_spectrum { optics.bands.unwrap().transmittance(2.0) } else { by_beer };
            let want = (1.0 - reflected).powf(2.0) * passed / (1.0 - (reflected * passed).powf(2.0));
            let got = at(&shadow, scene.bounds().unwrap().0);
            assert!(got.abs_diff_eq(want, 0.005) && got.x > 2.0 * got.y, "{gem}: {got} {want}");
        }
    }

    #[test]
    fn a_brilliant_shades_the_ground_away_from_the_lamp_and_throws_brighter_patches_and_makes_no_light() {
        let (shadow, scene, _) = cast("round", "diamond", DVec3::new(1.0, 1.0, 0.3));
        let (centre, radius) = scene.bounds().unwrap();
        assert!(at(&shadow, centre).y < 0.6 && at(&shadow, centre + 2.0 * radius * DVec3::Z).y >= 0.999);
        let greens = || shadow.factors.pixels().map(|pixel| pixel[1]);
        assert!(greens().any(|factor| factor > 1.1) && greens().map(|factor| factor - 1.0).sum::<f32>() < 0.0);
        assert!((0..SIDE).all(|x| (shadow.factors.get_pixel(x, 0)[1] - 1.0).abs() < 0.01));
    }
}
