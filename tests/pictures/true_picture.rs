//! The picture that no setting asks for: its distance to Mitsuba's, its sampling and its tiles.

use crate::{fixtures::*, pieces::*};
use gemcube::{
    Settings,
    options::{Background, Sampling, Size, Surroundings},
};
use gemcube_core::internal::{RendererInternals, ShotInternals};
use gemcube_measure::surroundings::block_error;
use glam::{DVec3, Vec3, Vec4};

#[test]
fn a_stone_in_a_closed_cup_is_within_three_per_cent_of_mitsuba() {
    let mut settings = Settings::default().with("env", data("lobes.exr").to_str().unwrap()).unwrap();
    (settings.sampling.size, settings.materials.dispersion) = (Size::new(160, 128), Some(0.0));
    (settings.framing.eye, settings.framing.target) = (Some(DVec3::new(5.0, 9.0, 8.0)), Some(DVec3::Y * -0.45));
    (settings.framing.up, settings.framing.fov) = (Some(DVec3::Y), 15.0);
    let drawn = draw(&renderer(), &scene(data("pieces/bezel.glb")), &settings);
    for part in ["stones", "metal"] {
        let reference = image::open(data(&format!("pieces/bezel-{part}.exr"))).unwrap().into_rgba32f();
        let reference: Vec<Vec4> = reference.pixels().map(|pixel| pixel.0.into()).collect();
        let error = block_error(&drawn, &reference, settings.sampling.size.0).unwrap();
        assert!(error < 2.5, "{part}: {error}");
    }
}

#[test]
fn sampling_until_clean_goes_on_only_where_there_is_noise_and_repeats_itself() {
    let (mut collar, mut settings) = collar();
    collar.props.truncate(1);
    settings.backdrop.background = Background::Environment;
    let (renderer, collar) = (soft_room(), public(&collar));
    let sampled = |settings: &Settings, samples| {
        let (shot, mut film) =
            (renderer.prepare(&collar, settings).unwrap(), renderer.context().film(settings.sampling.size.0));
        shot.drawing().accumulate(&collar.camera(settings), &mut film, samples, &mut drop).unwrap();
        (film.samples, film.read().unwrap())
    };
    let [(samples, picture), (_, again), (_, shortest)] =
        [Sampling::UNTIL_CLEAN, Sampling::UNTIL_CLEAN, 16].map(|samples| sampled(&settings, samples));
    let stopped_first =
        picture.iter().zip(&shortest).filter(|(own, shortest)| own.abs_diff_eq(**shortest, 1e-5)).count();
    assert!(picture == again && samples > 16, "{samples}");
    assert!((64..picture.len() - 64).contains(&stopped_first), "{stopped_first}");
    settings.framing.target = Some(DVec3::Y * 50.0);
    assert_eq!(sampled(&settings, Sampling::UNTIL_CLEAN).0, 16);
}

#[test]
fn a_small_hot_lamp_gives_the_metal_and_the_floor_no_fireflies_and_keeps_its_light() {
    let toward_lamp = Vec3::new(-0.6, 0.64, -0.48);
    let room = |radius: f32| {
        lit_by(move |direction| {
            Vec3::splat(0.3 + f32::from(direction.angle_between(toward_lamp) < radius) / (radius * radius))
        })
    };
    let (mut collar, mut settings) = collar();
    collar.props[0].surface.roughness = 0.5;
    collar.props.truncate(1);
    settings.sampling.size = Size::new(96, 72);
    let (hot, public) = (room(0.02), public(&collar));
    let (shot, mut film) = (hot.prepare(&public, &settings).unwrap(), hot.context().film(settings.sampling.size.0));
    shot.drawing().accumulate(&public.camera(&settings), &mut film, 32, &mut drop).unwrap();
    let (pixels, seen) = (film.read().unwrap(), film.read_instances().unwrap());
    let is_inner_metal = |at: &usize| [at - 97, at - 95, at + 95, at + 97].iter().all(|&other| seen[other] == Some(1));
    let around =
        |at: usize| [at - 96, at - 1, at + 1, at + 96].map(|other| pixels[other].y).into_iter().fold(0.0, f32::max);
    let inner: Vec<usize> = (97..pixels.len() - 97).filter(is_inner_metal).collect();
    let fireflies = inner.iter().filter(|&&at| pixels[at].y > 2.0 * around(at) + 0.5).count();
    assert!(inner.len() > 200 && fireflies == 0, "{fireflies} of {}", inner.len());

    let wide = draw(&room(0.15), &collar, &with(Surroundings::Traced, 32, &settings));
    let [hot, wide] = [&pixels, &wide].map(|pixels| inner.iter().map(|&at| pixels[at].y).sum::<f32>());
    assert!((hot / wide - 1.0).abs() < 0.1, "{hot} {wide}");
}

#[test]
fn a_picture_of_several_tiles_is_the_picture_of_one() {
    let (collar, mut settings) = collar();
    (settings.sampling.size, settings.sampling.samples, settings.framing.fov) = (Size::new(2100, 6), 4, 0.05);
    (settings.tracing.denoise, settings.backdrop.background) = (Some(true), Background::Transparent);
    let (renderer, collar) = (soft_room(), public(&collar));
    let (shot, camera) = (renderer.prepare(&collar, &settings).unwrap(), collar.camera(&settings));
    let mut whole = renderer.context().film(settings.sampling.size.0);
    whole.will_be_denoised = true;
    shot.drawing().accumulate(&camera, &mut whole, 4, &mut drop).unwrap();
    let (tiled, whole) = (pixels(shot.linear_picture(&camera, drop).unwrap()), whole.read().unwrap());
    let at_seam = |pixels: &[Vec4]| pixels.chunks(2100).flat_map(|row| row[1048..1064].to_vec()).collect::<Vec<_>>();
    assert!(error(&tiled, &whole) < 0.003, "{}", error(&tiled, &whole));
    assert!(error(&at_seam(&tiled), &at_seam(&whole)) < 0.003, "{}", error(&at_seam(&tiled), &at_seam(&whole)));
}
