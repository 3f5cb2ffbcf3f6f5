//! Developing, backgrounds and tiles.

use crate::fixtures::*;
use gemcube::options::{Background, Size, Srgb, ToneMap};
use gemcube_core::internal::RendererInternals;
use gemcube_model::environment::Environment;
use glam::{DVec3, UVec2, Vec3};

fn a_picture_is_srgb_after_exposure() {
    let mut settings = one_ray(DVec3::Y * 10.0, 1.5);
    (settings.developing.exposure, settings.developing.tone_map) = (-1.0, ToneMap::Clip);
    // Half of white is 188 in sRGB.
    assert_eq!(picture(&white_room(), &slab(DVec3::ONE), &settings).get_pixel(0, 0).0, [188, 188, 188, 255]);
}

fn the_default_diamond_has_deep_blacks_clean_whites_and_fire() {
    let picture = picture(&renderer(), &scene("round"), &small(128));
    let stone: Vec<_> = picture
        .pixels()
        .filter(|pixel| pixel[3] == 255)
        .map(|pixel| Vec3::from([0, 1, 2].map(|c| f32::from(pixel[c]))))
        .collect();
    let share = |is: fn(&Vec3) -> bool| stone.iter().copied().filter(is).count() as f32 / stone.len() as f32;
    assert!(share(|pixel| pixel.max_element() < 70.0) > 0.04);
    assert!(share(|pixel| pixel.min_element() > 220.0) > 0.15);
    assert!(share(|pixel| pixel.max_element() - pixel.min_element() > 60.0) > 0.015);
}

fn white_stays_exactly_white_off_the_subject_and_bloom_shows_on_black() {
    let (renderer, round, mut settings) = (renderer(), scene("round"), small(64));
    (settings.developing.exposure, settings.developing.bloom, settings.sampling.samples) = (2.0, 2.0, 4);
    let coverage = picture(&renderer, &round, &settings);
    assert!(coverage.pixels().any(|pixel| (1..255).contains(&pixel[3])), "edges are soft");
    let mut off_subject = |level| {
        settings.backdrop.background = Background::Colour(Srgb([level; 3]));
        let picture = picture(&renderer, &round, &settings);
        picture
            .pixels()
            .zip(coverage.pixels())
            .filter(|(_, covered)| covered[3] == 0)
            .map(|(pixel, _)| pixel.0)
            .collect::<Vec<_>>()
    };
    let (white, black) = (off_subject(255), off_subject(0));
    assert!(white.len() > 1000 && white.iter().all(|pixel| *pixel == [255; 4]));
    assert!(black.iter().any(|pixel| pixel[1] > 30));
}

fn a_nan_in_the_light_does_not_spread_through_the_bloom() {
    let renderer = renderer();
    let mut environment = Environment::from_fn(16, |_| Vec3::splat(0.5));
    environment.levels[0].iter_mut().step_by(37).for_each(|texel| texel[1] = half::f16::NAN);
    renderer.set_environment("studio", &environment).unwrap();
    let mut settings = small(64);
    assert!(draw(&renderer, &scene("round"), &settings).iter().all(|pixel| pixel.is_finite()));
    settings.backdrop.background = Background::Colour(Srgb([40, 80, 120]));
    let picture = picture(&renderer, &scene("round"), &settings);
    assert!((0..64).all(|x| picture.get_pixel(x, 3).0 == [40, 80, 120, 255]));
}

fn a_picture_wider_than_a_texture_is_drawn_in_tiles_with_no_seam() {
    let (renderer, round, mut settings) = (renderer(), scene("round"), small(32));
    settings.framing.eye = Some(DVec3::new(2.0, 8.0, 3.0));
    let mut strip = |width: u32| {
        settings.sampling.size = Size(UVec2::new(width, 32));
        let middle = |row: &[glam::Vec4]| row[width as usize / 2 - 32..][..64].to_vec();
        draw(&renderer, &round, &settings).chunks(width as usize).flat_map(middle).collect::<Vec<_>>()
    };
    // Past 8192, in six tiles, two of which meet on the stone.
    assert!(error(&strip(12_000), &strip(64)) < 0.01);
}

fn a_ground_shadow_falls_below_the_subject_and_spares_the_border() {
    let (renderer, round, mut settings) = (renderer(), scene("round"), small(64));
    (settings.backdrop.background, settings.framing.eye) =
        (Background::Colour(Srgb([255; 3])), Some(DVec3::new(0.0, 4.0, 10.0)));
    let plain = picture(&renderer, &round, &settings);
    settings.backdrop.shadow = 0.6;
    let shaded = picture(&renderer, &round, &settings);
    let darkened: Vec<_> =
        shaded.enumerate_pixels().filter(|&(x, y, pixel)| pixel[1] < 245 && plain.get_pixel(x, y)[1] == 255).collect();
    assert!(darkened.len() > 40 && darkened.iter().all(|&(_, y, _)| y > 32), "{}", darkened.len());
    assert!(
        (0..64)
            .all(|step| [(step, 63), (0, step), (63, step)].iter().all(|&(x, y)| shaded.get_pixel(x, y).0 == [255; 4]))
    );
}

fn glints_add_light_even_with_no_bloom() {
    let (renderer, round, mut settings) = (renderer(), scene("round"), small(128));
    (settings.developing.bloom, settings.backdrop.background) = (0.0, Background::Colour(Srgb([0; 3])));
    let plain = picture(&renderer, &round, &settings);
    settings.developing.glints = 2.0;
    let starred = picture(&renderer, &round, &settings);
    let brightened =
        starred.pixels().zip(plain.pixels()).filter(|(a, b)| i32::from(a[1]) - i32::from(b[1]) > 30).count();
    assert!((5..1500).contains(&brightened), "{brightened}");
}

fn a_wide_lens_sees_a_rooms_backdrop_and_not_its_lamps() {
    let (renderer, round, mut settings) = (renderer(), scene("round"), small(32));
    settings.framing.fov = 70.0;
    let coverage = draw(&renderer, &round, &settings);
    settings.backdrop.background = Background::Environment;
    let pixels = draw(&renderer, &round, &settings);
    let behind: Vec<f32> =
        pixels.iter().zip(coverage).filter(|(_, covered)| covered.w == 0.0).map(|(pixel, _)| pixel.y).collect();
    assert!(behind.len() > 300 && behind.iter().all(|light| (0.02..0.06).contains(light)), "{behind:?}");
}

in_every_form!(
    a_picture_is_srgb_after_exposure,
    the_default_diamond_has_deep_blacks_clean_whites_and_fire,
    white_stays_exactly_white_off_the_subject_and_bloom_shows_on_black,
    a_nan_in_the_light_does_not_spread_through_the_bloom,
    a_picture_wider_than_a_texture_is_drawn_in_tiles_with_no_seam,
    a_ground_shadow_falls_below_the_subject_and_spares_the_border,
    glints_add_light_even_with_no_bloom,
    a_wide_lens_sees_a_rooms_backdrop_and_not_its_lamps,
);
