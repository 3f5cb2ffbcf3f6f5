//! What rays find on a prop or behind a stone: textures, patterns, maps, alpha and the backdrop.

use crate::{fixtures::*, pieces::*};
use gemcube::{Settings, options::Surroundings};
use gemcube_model::{Detail, Opacity, Pattern, Scene, Surface};
use glam::{DAffine3, DVec3, Vec3, Vec4};
use image::RgbaImage;
use std::sync::Arc;

#[test]
fn a_dial_shows_its_texture_through_its_glass() {
    let mut watch = slab(DVec3::new(2.0, 0.05, 2.0));
    let stripes =
        image::RgbaImage::from_fn(64, 1, |x, _| if x % 8 < 4 { [255, 0, 0, 255] } else { [0, 0, 255, 255] }.into());
    let paint = Surface { specular: 0.0, texture: Some(stripes.into()), ..Surface::plain(Vec3::ONE, 0.0, 1.0) };
    add_box(&mut watch, DVec3::NEG_Y * 0.3, DVec3::new(2.0, 0.1, 2.0), paint, false);
    for (surroundings, (x, channel)) in WHOLE.into_iter().flat_map(|mode| [(mode, (1.125, 0)), (mode, (1.375, 2))]) {
        let mut settings = with(surroundings, 64, &one_ray(DVec3::new(x, 10.0, 0.01), 1.5));
        (settings.framing.target, settings.framing.fov) = (Some(DVec3::X * x), 0.1);
        let seen = mean(&draw(&white_room(), &watch, &settings));
        assert!(seen[channel] > 0.7 && seen[2 - channel] < 0.15, "{surroundings} at {x}: {seen}");
    }
}

/// A plate of this surface, under glass that neither bends nor reflects light if `is_covered`.
fn plate(surface: Surface, is_covered: bool) -> Scene {
    let mut scene = slab(DVec3::new(2.0, 0.05, 2.0));
    add_box(&mut scene, DVec3::NEG_Y * 0.3, DVec3::new(2.0, 0.1, 2.0), surface, false);
    scene.stones.retain(|_| is_covered);
    scene
}

fn from_above(surroundings: Surroundings, samples: u32) -> Settings {
    let mut settings = with(surroundings, samples, &one_ray(DVec3::new(1.0, 10.0, 2.0), 1.0));
    (settings.sampling.size, settings.framing.fov) = (small(16).sampling.size, 10.0);
    settings
}

#[test]
fn patterns_and_maps_look_through_a_stone_as_they_do_directly() {
    let gold = Surface::plain(Vec3::new(1.0, 0.7, 0.3), 1.0, 0.08);
    let map = |texel: [u8; 4]| Some(Arc::new(RgbaImage::from_pixel(2, 2, texel.into())));
    let mapped = |detail: Detail| Surface { detail: Some(Arc::new(detail)), ..gold.clone() };
    let varied = [
        Surface { pattern: Pattern::Hammered, ..gold.clone() },
        mapped(Detail { normals: map([200, 128, 230, 255]), normal_scale: 1.0, ..Detail::default() }),
        mapped(Detail { occlusion: map([80; 4]), occlusion_strength: 1.0, ..Detail::default() }),
        mapped(Detail { finish: map([0, 255, 0, 255]), finish_factors: [1.0; 2], ..Detail::default() }),
    ];
    for (number, surface) in varied.into_iter().enumerate() {
        let drawn = |surface: &Surface, is_covered: bool| {
            let mut scene = plate(surface.clone(), true);
            if !is_covered {
                // The glass shrinks into a corner of its own box, so that the pattern keeps its place.
                let corner = DAffine3::from_translation(DVec3::new(1.9, 0.0495, 1.9));
                scene.stones[0].world_from_shape = corner * DAffine3::from_scale(DVec3::splat(0.01));
            }
            draw(&soft_room(), &scene, &from_above(Surroundings::Traced, 64))
        };
        let plain = Surface { pattern: Pattern::None, detail: None, ..surface.clone() };
        let covered = drawn(&surface, true);
        let [to_direct, to_plain] = [drawn(&surface, false), drawn(&plain, true)].map(|other| error(&covered, &other));
        assert!(to_plain > 0.08 && to_direct < 0.4 * to_plain, "{number}: {to_direct} {to_plain}");
    }
}

#[test]
fn a_see_through_prop_shows_through_a_stone_and_casts_its_shadow() {
    let (overhead, matt) = (lit_by(|toward| Vec3::splat(f32::from(toward.y > 0.0))), |colour| Surface {
        specular: 0.0,
        ..Surface::plain(colour, 0.0, 1.0)
    });
    for (surroundings, is_covered) in WHOLE.into_iter().zip([false, true]).chain([(Surroundings::Traced, false)]) {
        let seen = |factor, cutoff| {
            let mut scene = plate(matt(Vec3::ONE), is_covered);
            let veil = Surface { opacity: Some(Opacity { factor, cutoff }), ..matt(Vec3::ZERO) };
            add_box(&mut scene, DVec3::NEG_Y * 0.15, DVec3::new(2.0, 0.01, 2.0), veil, false);
            mean(&draw(&overhead, &scene, &from_above(surroundings, 64))).y
        };
        // The camera's ray and the light both pass the box's two faces. The rasteriser counts them as one.
        let half = 0.25 * if is_covered { 0.25 } else { 0.5 };
        let open = seen(0.0, None);
        for (got, want) in [(seen(0.5, None), half), (seen(0.4, Some(0.5)), 1.0), (seen(0.6, Some(0.5)), 0.0)] {
            assert!(
                open > 0.85 && (got / open - want).abs() < 0.03,
                "{surroundings}, {is_covered}: {got} of {open}, not {want}"
            );
        }
    }
}

fn a_backdrop_shows_through_a_stone_in_its_place() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("halves.png");
    RgbaImage::from_fn(64, 64, |x, _| if x < 32 { [255, 0, 0, 255] } else { [0, 0, 255, 255] }.into())
        .save(&path)
        .unwrap();
    let mut settings = one_ray(DVec3::new(0.0, 10.0, 0.01), 1.5).with("backdrop", path.to_str().unwrap()).unwrap();
    (settings.sampling.size, settings.sampling.samples) = (small(16).sampling.size, 4);
    (settings.framing.fov, settings.framing.up) = (10.0, Some(DVec3::NEG_Z));
    let seen: Vec<Vec4> = draw(&lit_by(|_| Vec3::ZERO), &slab(DVec3::new(2.0, 0.05, 2.0)), &settings);
    // A pane of index 1.5 passes 2n / (n² + 1) of the light.
    assert_near(seen[8 * 16 + 3].truncate(), Vec3::X * 12.0 / 13.0, 0.01);
    assert_near(seen[8 * 16 + 12].truncate(), Vec3::Z * 12.0 / 13.0, 0.01);
}

in_every_form!(a_backdrop_shows_through_a_stone_in_its_place);
