//! Light between the parts of a piece, baked and traced.

use crate::fixtures::*;
use gemcube::{
    Gem, Renderer, Settings,
    options::{Clarity, Fire, Grade, Size, Surroundings},
};
use gemcube_core::internal::{RendererInternals, ShotInternals};
use gemcube_model::{METALS, Mesh, Prop, Scene, Surface};
use glam::{DAffine3, DVec3, Vec2, Vec3, Vec4};
use std::{sync::Arc, time::Duration};

const WHOLE: [Surroundings; 2] = [Surroundings::Baked, Surroundings::Traced];

fn with(surroundings: Surroundings, samples: u32, settings: &Settings) -> Settings {
    let mut settings = settings.clone();
    (settings.tracing.surroundings, settings.sampling.samples) = (surroundings, samples);
    settings
}

fn collar() -> (Scene, Settings) {
    let mut settings = small(1);
    (settings.sampling.size, settings.tracing.bounces, settings.framing.fov) = (Size::new(48, 36), 64, 22.0);
    (settings.framing.eye, settings.framing.up) = (Some(DVec3::new(3.0, 7.0, 9.0)), Some(DVec3::Y));
    settings.framing.target = Some(DVec3::new(0.3, -0.541_655, 0.3));
    (scene(data("pieces/collar.glb")), settings)
}

fn soft_room() -> Renderer {
    lit_by(|direction| 0.5 + 0.45 * (3.0 * direction).map(f32::sin))
}

fn lamp_room() -> Renderer {
    lit_by(|direction| Vec3::splat(0.1 + 800.0 * (direction.dot(Vec3::new(-0.6, 0.64, -0.48)) - 0.95).max(0.0)))
}

/// The errors of the stone, the gold and the floor against Mitsuba.
fn collar_errors(renderer: &Renderer, room: &str, surroundings: Surroundings, samples: u32) -> [f32; 3] {
    let (collar, settings) = collar();
    let reference = image::open(data(&format!("pieces/collar-{room}.exr"))).unwrap().into_rgba32f();
    let shot = renderer.prepare(&public(&collar), &with(surroundings, samples, &settings)).unwrap();
    let (shot, mut film) = (shot.drawing(), renderer.context().film(settings.sampling.size.0));
    shot.accumulate(&public(&collar).camera(&settings), &mut film, samples, &mut drop).unwrap();
    let (seen, instances) = (film.read_instances().unwrap(), shot.instances());
    [0, 1, 2].map(|part| {
        let masked = |(pixel, seen): (&image::Rgba<f32>, &Option<usize>)| {
            Vec4::from(pixel.0) * f32::from(seen.is_some_and(|number| instances[number].part == part))
        };
        error(&film.read().unwrap(), &reference.pixels().zip(&seen).map(masked).collect::<Vec<_>>())
    })
}

fn traced_gives_the_path_tracers_picture_and_baked_halves_the_error_of_none() {
    let renderer = soft_room();
    let traced = collar_errors(&renderer, "soft", Surroundings::Traced, 384);
    assert!(traced.iter().all(|&error| error < 0.025), "{traced:?}");
    let [none, baked] =
        [Surroundings::None, Surroundings::Baked].map(|mode| collar_errors(&renderer, "soft", mode, 64));
    assert!(baked[0] < 0.5 * none[0] && baked[1] < 0.5 * none[1], "{baked:?} against {none:?}");
}

#[test]
fn photons_give_the_path_tracers_caustics() {
    let [stone, gold, floor] = collar_errors(&lamp_room(), "lamp", Surroundings::Traced, 256);
    // A lamp is only found by chance through a stone, so those pixels are still noisy.
    assert!(floor < 0.012 && gold < 0.07 && stone < 0.18, "{stone} {gold} {floor}");
}

#[test]
fn dispersion_colours_a_caustic_and_the_ground_catches_one() {
    let (collar, mut settings) = collar();
    let bare = Scene { props: collar.props[1..].to_vec(), ..collar };
    let renderer = lit_by(|direction| Vec3::splat(1e4 * f32::from(direction.y > 0.999)));
    let colourfulness = |dispersion: f32| {
        settings.materials.dispersion = Some(dispersion);
        let pixels = draw(&renderer, &bare, &with(Surroundings::Traced, 64, &settings));
        pixels.iter().map(|pixel| (pixel.x - pixel.z).abs() / (1.0 + pixel.y)).sum::<f32>()
    };
    let [grey, rainbow] = [0.0, 0.2].map(colourfulness);
    assert!(grey < 0.01 && rainbow > 1.0, "{grey} {rainbow}");

    let mut settings = small(32).with("background", "transparent").unwrap();
    settings.framing.margin = 0.3;
    let stone_alone = draw(&renderer, &scene("round"), &with(Surroundings::None, 16, &settings));
    settings.backdrop.shadow = 1.0;
    let on_ground = |surroundings| {
        let pixels = draw(&renderer, &scene("round"), &with(surroundings, 16, &settings));
        pixels.iter().zip(&stone_alone).filter(|(_, stone)| stone.w == 0.0).map(|(pixel, _)| pixel.y).sum::<f32>()
    };
    let [none, traced] = [Surroundings::None, Surroundings::Traced].map(on_ground);
    assert!(none == 0.0 && traced > 0.0, "{none} {traced}");
}

/// A box of this half size, with its u along x.
fn add_box(scene: &mut Scene, centre: DVec3, half_size: DVec3, surface: Surface, is_inside_out: bool) {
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
    scene.props.push(Prop { part: 0, mesh: scene.meshes.len(), world_from_mesh, surface, is_backdrop: false });
    scene.meshes.push(Arc::new(mesh));
}

/// It sees only the stone's crown.
fn close_up() -> Settings {
    let mut settings = small(16);
    (settings.framing.eye, settings.framing.target) = (Some(DVec3::new(3.0, 9.0, 2.0)), Some(DVec3::Y * 0.3));
    (settings.framing.fov, settings.materials.dispersion) = (5.0, Some(0.0));
    settings
}

fn a_stone_in_an_uncut_seat_neither_darkens_nor_leaks() {
    for (is_inside_out, mirror) in [(false, 1.0), (true, 1.0), (false, -1.0)] {
        let set_in = |base_colour| {
            let (mut set, metal) =
                (scene("round"), Surface { base_colour, roughness: 0.0, ..Surface::from(METALS[0]) });
            add_box(&mut set, DVec3::NEG_Y, DVec3::new(1.5 * mirror, 1.0, 1.5), metal.clone(), is_inside_out);
            add_box(&mut set, DVec3::NEG_Y * 2.0, DVec3::new(1.2, 1.0, 1.2), metal, is_inside_out);
            set
        };
        for (surroundings, (least, most_from_below)) in WHOLE.into_iter().zip([(0.9, 0.7), (0.99, 0.3)]) {
            let mut settings = with(surroundings, 4, &close_up());
            settings.tracing.bounces = if surroundings == Surroundings::Traced { 64 } else { 7 };
            let white = mean(&draw(&white_room(), &set_in(Vec3::ONE), &settings));
            assert!((least..1.01).contains(&white.y), "{surroundings}: {white}");
            let lit_from_below = lit_by(|direction| Vec3::splat(f32::from(direction.y < -0.5)));
            let [loose, set] =
                [scene("round"), set_in(Vec3::ONE)].map(|scene| mean(&draw(&lit_from_below, &scene, &settings)));
            assert!(set.y < most_from_below * loose.y, "{surroundings}: {set} against {loose}");
        }
    }
}

#[test]
fn metal_inside_a_stone_does_not_show() {
    let holding = |half_size: f64| {
        let mut stone = scene("round");
        add_box(&mut stone, DVec3::NEG_Y * 0.1, DVec3::splat(half_size), Surface::from(METALS[0]), false);
        stone
    };
    for surroundings in WHOLE {
        let [speck, lump] =
            [0.001, 0.3].map(|size| draw(&soft_room(), &holding(size), &with(surroundings, 4, &close_up())));
        assert!(error(&lump, &speck) < 1e-3, "{surroundings}");
    }
}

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

#[test]
fn traced_keeps_every_effect_of_the_light_loop() {
    let mut pair = scene("round");
    let mut far = pair.stones[0].clone();
    far.world_from_shape = DAffine3::from_translation(DVec3::X * 60.0);
    pair.stones.push(far);
    let effects: [fn(&mut Settings); 3] = [
        |settings| (settings.materials.gem, settings.tracing.fire) = (Gem::named("tanzanite"), Fire::Spectral),
        |settings| (settings.materials.gem, settings.light.env) = (Gem::named("ruby"), "uv".into()),
        |settings| (settings.materials.clarity, settings.materials.polish) = (Clarity::I3, Grade::Poor),
    ];
    for (number, effect) in effects.into_iter().enumerate() {
        let mut settings = close_up();
        settings.materials.dispersion = None;
        effect(&mut settings);
        let [split, sampled] = [Surroundings::None, Surroundings::Traced]
            .map(|mode| draw(&soft_room(), &pair, &with(mode, 128, &settings)));
        assert!(error(&sampled, &split) < 0.03, "effect {number}: {}", error(&sampled, &split));
    }
}

#[test]
fn a_loose_stone_is_the_same_in_all_surroundings() {
    let drawn = |surroundings| draw(&renderer(), &scene("round"), &with(surroundings, 2, &small(24)));
    assert!(WHOLE.into_iter().all(|surroundings| drawn(surroundings) == drawn(Surroundings::None)));
}

#[test]
fn a_traced_picture_is_the_same_however_its_samples_are_sliced() {
    let (renderer, (collar, settings)) = (lamp_room(), collar());
    let (collar, settings) = (public(&collar), with(Surroundings::Traced, 4, &settings));
    let shot = renderer.prepare(&collar, &settings).unwrap();
    let [(sliced, many), (whole, few)] = [Duration::from_nanos(1), Duration::from_secs(100)].map(|budget| {
        let (mut film, mut submissions) = (renderer.context().film(settings.sampling.size.0), 0);
        while film.samples < 4 {
            shot.drawing().advance(&collar.camera(&settings), &mut film, 4, budget).unwrap();
            submissions += 1;
        }
        (film.read().unwrap(), submissions)
    });
    assert!(sliced == whole && many > 10 * few, "{many} and {few} submissions");
}

#[test]
fn the_denoiser_lowers_the_error_and_leaves_linear_pictures_alone_unless_asked() {
    let (renderer, (collar, mut settings)) = (soft_room(), collar());
    settings.sampling.size = Size::new(96, 72);
    let truth = draw(&renderer, &collar, &with(Surroundings::Traced, 256, &settings));
    let drawn = |denoise| {
        settings.tracing.denoise = denoise;
        let settings = with(Surroundings::Traced, 8, &settings);
        (draw(&renderer, &collar, &settings), picture(&renderer, &collar, &settings))
    };
    let [raw, unasked, asked] = [Some(false), None, Some(true)].map(drawn);
    assert!(unasked.0 == raw.0 && unasked.1 == asked.1 && asked.1 != raw.1);
    let [before, after] = [&raw.0, &asked.0].map(|pixels| error(pixels, &truth));
    assert!(after < 0.6 * before, "{before} to {after}");
}

in_every_form!(
    traced_gives_the_path_tracers_picture_and_baked_halves_the_error_of_none,
    a_stone_in_an_uncut_seat_neither_darkens_nor_leaks,
);

#[test]
fn a_matt_floor_is_only_ever_darkened_by_what_stands_on_it() {
    let (renderer, (collar, settings)) = (lamp_room(), collar());
    let [open, shaded] = [false, true].map(|occlusion| {
        let mut settings = with(Surroundings::Baked, 32, &settings);
        (settings.light.occlusion, settings.framing.target) = (occlusion, Some(DVec3::new(2.2, -0.95, 1.2)));
        settings.framing.fov = 3.0;
        draw(&renderer, &collar, &settings)
    });
    assert!(open.iter().zip(&shaded).all(|(open, shaded)| shaded.y <= 1.001 * open.y));
    assert!(mean(&shaded).y < mean(&open).y);
}
