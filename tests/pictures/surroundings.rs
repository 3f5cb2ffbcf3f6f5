//! Light between the parts of a piece, baked and traced.

use crate::{fixtures::*, pieces::*};
use gemcube::{
    Gem, Renderer, Settings,
    options::{Clarity, Fire, Grade, Size, Surroundings},
};
use gemcube_core::internal::{RendererInternals, ShotInternals};
use gemcube_model::{METALS, Scene, Surface};
use glam::{DAffine3, DVec3, Vec3, Vec4};
use std::time::Duration;

/// The errors of the stone, the gold and the floor against Mitsuba.
fn collar_errors(renderer: &Renderer, room: &str, surroundings: Surroundings, samples: u32) -> [f32; 3] {
    let (collar, mut settings) = collar();
    if surroundings == Surroundings::Traced {
        settings.tracing.bounces = Settings::default().tracing.bounces;
    }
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

fn traced_gives_the_path_tracers_picture_by_default_and_baked_comes_near() {
    let (renderer, surroundings) = (soft_room(), small(1).tracing.surroundings);
    let errors = collar_errors(&renderer, "soft", surroundings, Settings::default().sampling.samples);
    let limits = if surroundings == Surroundings::Traced { [0.03; 3] } else { [0.1, 0.07, 0.1] };
    assert!(errors.iter().zip(limits).all(|(&error, limit)| error < limit), "{errors:?}");
}

#[test]
fn rough_metal_is_nearly_the_same_in_every_mode() {
    for (roughness, limit) in [(0.3, 0.03), (0.6, 0.08)] {
        let (mut collar, settings) = collar();
        collar.props.truncate(1);
        collar.stones.clear();
        collar.props[0].surface.roughness = roughness;
        let [none, baked, traced] = [Surroundings::None, Surroundings::Baked, Surroundings::Traced]
            .map(|mode| draw(&soft_room(), &collar, &with(mode, 128, &settings)));
        let errors = [error(&none, &traced), error(&baked, &traced)];
        assert!(errors.iter().all(|&error| error < limit), "{roughness}: {errors:?}");
    }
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
    let settings = settings.with("background", "#000000").unwrap().with("shadow", "1").unwrap();
    let on_ground = |surroundings| {
        let pixels = draw(&renderer, &scene("round"), &with(surroundings, 16, &settings));
        pixels.iter().zip(&stone_alone).filter(|(_, stone)| stone.w == 0.0).map(|(pixel, _)| pixel.y).sum::<f32>()
    };
    let [none, traced] = [Surroundings::None, Surroundings::Traced].map(on_ground);
    assert!(none == 0.0 && traced > 0.0, "{none} {traced}");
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
            let settings = with(surroundings, 16, &close_up());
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
        (settings.materials.dispersion, settings.tracing.bounces) = (None, 64);
        effect(&mut settings);
        let [split, sampled] = [Surroundings::None, Surroundings::Traced]
            .map(|mode| draw(&soft_room(), &pair, &with(mode, 128, &settings)));
        assert!(error(&sampled, &split) < 0.03, "effect {number}: {}", error(&sampled, &split));
    }
}

#[test]
fn the_bounces_change_a_loose_stone_only_without_tracing() {
    let drawn = |surroundings, bounces| {
        let mut settings = with(surroundings, 64, &small(24));
        (settings.tracing.bounces, settings.framing.elevation) = (bounces, Some(54.0));
        draw(&soft_room(), &scene("round"), &settings)
    };
    let whole = drawn(Surroundings::None, 64);
    let cut_short = error(&drawn(Surroundings::None, 7), &whole);
    assert!(drawn(Surroundings::Baked, 64) == whole && cut_short > 0.02, "{cut_short}");
    let traced = drawn(Surroundings::Traced, 64);
    assert!(error(&traced, &whole) < 0.5 * cut_short, "{}", error(&traced, &whole));
    for (bounces, limit) in [(0, 0.03), (7, 0.01)] {
        let error = error(&drawn(Surroundings::Traced, bounces), &traced);
        assert!(error < limit, "{bounces}: {error}");
    }
}

#[test]
fn a_traced_picture_is_the_same_however_its_samples_are_sliced() {
    let (renderer, (collar, settings)) = (lamp_room(), collar());
    let (collar, settings) = (public(&collar), with(Surroundings::Traced, 4, &settings));
    let shot = renderer.prepare(&collar, &settings).unwrap();
    let [flowing, awaited] = [false, true].map(|is_awaited| {
        let [(sliced, many), (whole, few)] = [Duration::from_nanos(1), Duration::from_secs(100)].map(|budget| {
            let (mut film, mut submissions) = (renderer.context().film(settings.sampling.size.0), 0);
            film.is_awaited = is_awaited;
            while film.samples < 4 {
                shot.drawing().advance(&collar.camera(&settings), &mut film, 4, budget).unwrap();
                submissions += 1;
            }
            (film.read().unwrap(), submissions)
        });
        assert!(sliced == whole && many > 10 * few, "{many} and {few} submissions");
        whole
    });
    // Whole paths, as a moving frame has them. One that pauses is rounded, and now and then goes another way.
    let mut film = renderer.context().film(settings.sampling.size.0);
    (0..4).for_each(|_| shot.drawing().add_sample(&collar.camera(&settings), &mut film));
    for other in [awaited, film.read().unwrap()] {
        let pairs = flowing.iter().zip(&other);
        let near = pairs.filter(|(one, other)| one.abs_diff_eq(**other, 0.005 * (1.0 + one.max_element())));
        assert!(near.count() > flowing.len() * 98 / 100);
    }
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
    traced_gives_the_path_tracers_picture_by_default_and_baked_comes_near,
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
