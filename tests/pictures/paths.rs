//! Every way to draw a frame gives the picture of the GPU's own rasteriser and fragment shaders.

use crate::fixtures::{data, draw, error, picture, renderer, scene, small};
use gemcube::{
    Settings,
    options::{ShadingPath, Size, Surroundings},
};
use gemcube_core::internal::RendererInternals;
use gemcube_model::{Detail, METALS, Mesh, Pattern, Prop, Scene, Surface};
use glam::{DAffine3, DVec3, Vec3};
use std::sync::Arc;

fn through(path: ShadingPath, settings: &Settings) -> Settings {
    let mut settings = settings.clone();
    settings.tracing.path = path;
    settings
}

#[track_caller]
fn assert_like_fragments(path: ShadingPath, scene: &Scene, settings: &Settings) {
    let [got, want] = [path, ShadingPath::Fragment].map(|path| draw(&renderer(), scene, &through(path, settings)));
    let other_coverage = got.iter().zip(&want).filter(|(got, want)| (got.w - want.w).abs() > 1e-3).count();
    assert!(other_coverage * 500 <= want.len(), "{other_coverage}");
    assert!(error(&got, &want) < 0.01, "{}", error(&got, &want));
}

/// Squares of metal, one behind another, each of twice `steps` squared triangles. They have no normals.
fn sheets(count: u32, steps: u32) -> Scene {
    let grid = |side: u32| (0..side * side).map(move |at| (at % side, at / side));
    let positions: Vec<_> =
        grid(steps + 1).map(|(x, y)| Vec3::new(x as f32, y as f32, 0.0) * 2.0 / steps as f32 - 1.0).collect();
    let corners = grid(steps).map(|(x, y)| y * (steps + 1) + x);
    let triangles =
        corners.flat_map(|at| [[at, at + 1, at + steps + 2], [at, at + steps + 1, at + steps + 2]]).collect();
    let mesh = Mesh { normals: vec![Vec3::ZERO; positions.len()], positions, uvs: Vec::new(), triangles };
    let sheet = |number: u32| Prop {
        part: 0,
        piece: 0,
        mesh: 0,
        world_from_mesh: DAffine3::from_translation(DVec3::Z * (1.0 + f64::from(number) * 1e-3)),
        surface: Surface::from(METALS[usize::from(number + 1 == count)]),
        is_backdrop: false,
    };
    Scene { stones: Vec::new(), meshes: vec![Arc::new(mesh)], props: (0..count).map(sheet).collect(), ..scene("round") }
}

#[test]
fn our_rasteriser_sees_what_the_gpus_does_from_any_side_and_from_within_the_scene() {
    assert!(renderer().context().gpu.device.features().contains(gemcube_render::Gpu::WIDE_ATOMICS));
    let mut ring = scene("ring");
    ring.stones[0].world_from_shape =
        DAffine3::from_scale(DVec3::new(-1.0, 1.0, 1.0)) * ring.stones[0].world_from_shape;
    let ((centre, radius), mut settings) = (ring.bounds(), small(1));
    (settings.sampling.size, settings.sampling.samples) = (Size::new(97, 61), 2);
    settings.tracing.surroundings = Surroundings::None;
    for (step, distance) in (0..).zip([6.0, 3.0, 1.5, 1.1, 0.3]) {
        let toward_eye = DVec3::new(0.3, 0.9, 0.4).normalize().rotate_x(1.3 * f64::from(step));
        settings.framing.eye = Some(centre + toward_eye * radius * distance);
        settings.framing.target = Some(ring.world_from_unit(&ring.stones[0]).translation);
        assert_like_fragments(ShadingPath::Compute, &ring, &settings);
    }
}

#[test]
fn our_rasteriser_draws_textures_maps_and_patterns_as_the_gpus_does_near_and_far() {
    let picture = |step: u32| {
        let texel = |x: u32, y: u32| [(x * step % 256) as u8, (y * step % 256) as u8, 255 - (x / 2) as u8, 255].into();
        Some(Arc::new(image::RgbaImage::from_fn(128, 128, texel)))
    };
    let mut plain = sheets(4, 3);
    let mesh = Arc::make_mut(&mut plain.meshes[0]);
    mesh.uvs = mesh.positions.iter().map(|point| 0.6 * point.truncate()).collect();
    plain.meshes = (0..4).map(|_| Arc::new(Mesh::clone(&plain.meshes[0]))).collect();
    for (prop, number) in plain.props.iter_mut().zip(0u8..) {
        let place = DVec3::new(f64::from(number % 2), f64::from(number / 2), 0.0) * 2.1;
        (prop.mesh, prop.world_from_mesh) = (number.into(), DAffine3::from_translation(place));
        prop.surface.roughness = 0.3;
    }
    let mut varied = plain.clone();
    let maps = Detail { normals: picture(2), normal_scale: 0.5, coat: 1.0, ..Default::default() };
    (varied.props[0].surface.texture, varied.props[1].surface.detail) = (picture(4), Some(Arc::new(maps)));
    varied.props[2].surface.pattern = Pattern::Hammered;
    let mut settings = small(128);
    (settings.tracing.surroundings, settings.light.env) = (Surroundings::None, "probe".into());
    for distance in [12.0, 40.0] {
        settings.framing.eye = Some(DVec3::new(0.3, -0.5, 1.0) * distance);
        assert_like_fragments(ShadingPath::Compute, &varied, &settings);
        let [varied, plain] = [&varied, &plain].map(|scene| draw(&renderer(), scene, &settings));
        assert!(error(&varied, &plain) > 0.1, "{}", error(&varied, &plain));
    }
}

#[test]
fn our_rasteriser_leaves_no_hole_on_an_edge_or_when_its_queue_is_full() {
    // With an odd side, the first sample of many pixels lies right on an edge.
    let mut settings = small(33);
    (settings.framing.eye, settings.framing.target) = (Some(DVec3::Z * 3.0), Some(DVec3::ZERO));
    (settings.tracing.surroundings, settings.light.occlusion) = (Surroundings::None, false);
    for (count, steps) in [(1, 1), (1, 6), (1, 200), (300, 1)] {
        let sheets = sheets(count, steps);
        let pixels = draw(&renderer(), &sheets, &through(ShadingPath::Compute, &settings));
        assert!(pixels.iter().all(|pixel| pixel.w == 1.0), "{count} of {steps}");
        assert_like_fragments(ShadingPath::Compute, &sheets, &settings);
    }
}

#[test]
fn developing_in_compute_shaders_gives_the_same_glow_and_glints() {
    let (round, mut settings) = (scene("round"), small(128));
    settings.backdrop.background = Settings::default().backdrop.background;
    (settings.developing.exposure, settings.developing.bloom, settings.developing.glints) = (1.0, 0.5, 3.0);
    let [got, want] = [ShadingPath::Compute, ShadingPath::Fragment]
        .map(|path| picture(&renderer(), &round, &through(path, &settings)).into_raw());
    settings.developing.glints = 0.0;
    let without = picture(&renderer(), &round, &settings).into_raw();
    let apart = |other: &[u8]| other.iter().zip(&want).filter(|(other, want)| other.abs_diff(**want) > 2).count();
    assert!(apart(&got) < 30 && apart(&without) > 200, "{} {}", apart(&got), apart(&without));
}

#[test]
fn sorting_a_large_films_pixels_changes_none() {
    let (mut settings, mut collar) = (small(257), scene(data("pieces/collar.glb")));
    (settings.sampling.samples, settings.tracing.surroundings) = (2, Surroundings::None);
    assert_like_fragments(ShadingPath::Auto, &collar, &settings);
    (settings.backdrop.shadow, settings.tracing.surroundings) = (0.5, Surroundings::Baked);
    collar.props[0].surface.metallic = 0.0;
    assert_like_fragments(ShadingPath::Auto, &collar, &settings);
}
