//! Each effect that makes a stone a particular stone, held to a known answer.

use crate::{TRACERS, fixtures::*};
use gemcube::{Gem, Renderer, Settings, options::*};
use gemcube_core::internal::{RendererInternals, SettingsInternals};
use gemcube_model::{
    InclusionSet, SPECIES, Species,
    environment::{Environment, ROOMS, tint},
    showpiece,
};
use glam::{DVec3, Vec3};
use strum::VariantArray;

/// The radiance that a half width of path gives.
const STRONG: f32 = 0.22;

fn round_with(renderer: &Renderer, change: impl FnOnce(&mut Settings)) -> Vec<glam::Vec4> {
    let mut settings = small(32);
    settings.materials.dispersion = Some(0.0);
    change(&mut settings);
    draw(renderer, &scene("round"), &settings)
}

fn colour_grade_d_absorbs_nothing_and_each_later_grade_more_blue() {
    let room = white_room();
    let seen: Vec<Vec3> = ColourGrade::VARIANTS
        .iter()
        .map(|&grade| mean(&round_with(&room, |s| s.materials.colour_grade = grade)))
        .collect();
    assert_near(seen[0], Vec3::ONE, 1e-4);
    assert!(seen.len() == 23 && seen.windows(2).all(|pair| pair[1].cmplt(pair[0]).all() && pair[1].z < pair[1].y));
}

fn flawless_has_no_inclusions_and_i3_takes_the_most_light() {
    let room = white_room();
    let seen: Vec<f32> =
        Clarity::VARIANTS.iter().map(|&grade| mean(&round_with(&room, |s| s.materials.clarity = grade)).y).collect();
    assert!(
        InclusionSet::Crystals.in_shape(&scene("round").shapes[0], Clarity::Fl).is_empty()
            && (seen[0] - 1.0).abs() < 1e-4
    );
    assert!(seen.windows(2).all(|pair| pair[1] <= pair[0]) && seen[10] < seen[9] && seen[10] < 0.95, "{seen:?}");
}

#[test]
fn inclusions_lie_inside_the_stone_and_repeat() {
    let shape = &scene(data("lopsided.glb")).shapes[0];
    let placed = InclusionSet::Crystals.in_shape(shape, Clarity::I3);
    assert!(
        !placed.is_empty()
            && placed == InclusionSet::Crystals.in_shape(&scene(data("lopsided.glb")).shapes[0], Clarity::I3)
    );
    for inclusion in placed {
        assert!(
            shape.mesh.planes().iter().all(|plane| plane.truncate().dot(inclusion.centre) + inclusion.radius < plane.w)
        );
    }
}

fn every_tracer_draws_the_effects() {
    let room = white_room();
    for tracer in TRACERS {
        let seen = |clarity| {
            mean(&round_with(&room, |s| {
                (s.tracing.tracer, s.materials.clarity, s.materials.polish) = (tracer, clarity, Grade::Fair);
                (s.materials.gem, s.sampling.size) = (Gem::named("iolite"), Size(glam::UVec2::splat(16)));
            }))
        };
        let (clean, included) = (seen(Clarity::Vvs1), seen(Clarity::I3));
        assert!(clean.z > clean.y + 0.03 && included.distance(clean) > 0.005, "{tracer}: {clean} {included}");
    }
}

fn a_stone_fluoresces_in_the_uv_room_alone() {
    let renderer = renderer();
    for room in ROOMS {
        let seen = |strength| {
            mean(&round_with(&renderer, |s| (s.light.env, s.materials.fluorescence) = (room.name.into(), strength)))
        };
        let glow = seen(Fluorescence::Strong) - seen(Fluorescence::None);
        assert!(
            if room.name == "uv" { glow.z > 0.2 && glow.z > 2.0 * glow.y } else { glow == Vec3::ZERO },
            "{}: {glow}",
            room.name
        );
    }
}

fn the_glow_grows_with_the_path_up_to_three_half_widths() {
    let renderer = renderer();
    for half_depth in [0.5, 1.0, 1.5, 4.0] {
        let seen = |strength| {
            // With an index of 1 the ray crosses the box once.
            let mut settings = one_ray(DVec3::Y * 20.0, 1.0);
            (settings.light.env, settings.materials.fluorescence) = ("uv".into(), strength);
            mean(&draw(&renderer, &slab(DVec3::new(1.0, half_depth, 1.0)), &settings))
        };
        let want = Vec3::from(SPECIES[0].fluorescence) * STRONG * (2.0 * half_depth as f32).min(3.0);
        assert_near(seen(Fluorescence::Strong) - seen(Fluorescence::None), want, 2e-3);
    }
}

fn a_poorer_polish_has_less_contrast_and_saturation() {
    let renderer = renderer();
    let measured = Grade::VARIANTS.iter().map(|&polish| {
        let pixels = round_with(&renderer, |s| (s.materials.polish, s.materials.gem) = (polish, Gem::named("citrine")));
        let middle = mean(&pixels);
        let contrast: f32 = pixels.iter().filter(|pixel| pixel.w > 0.0).map(|pixel| (pixel.y - middle.y).abs()).sum();
        (contrast, 1.0 - middle.min_element() / middle.max_element())
    });
    assert!(measured.collect::<Vec<_>>().windows(2).all(|pair| pair[1].0 < pair[0].0 && pair[1].1 < pair[0].1));
}

fn seen_along_a_crystal_axis_a_slab_has_the_colour_of_the_other_two() {
    let [a, b, c] = Species::named("iolite").unwrap().pleochroism.unwrap().map(Vec3::from);
    let half_size = DVec3::new(1.5, 0.4, 1.0);
    let cases = [(DVec3::X, 0.0, b + c), (DVec3::Z, 0.0, a + c), (DVec3::Y, 0.0, a + b), (DVec3::Y, 90.0, a + c)];
    for (axis, turn, across) in cases {
        let mut settings = one_ray(axis * 10.0, 1.0);
        (settings.materials.gem, settings.materials.crystal_axes) = (Gem::named("iolite"), DVec3::X * turn);
        let want = (-across / 2.0 * 2.0 * half_size.dot(axis) as f32).exp();
        assert_near(mean(&draw(&white_room(), &slab(half_size), &settings)), want, 2e-3);
    }
}

fn a_custom_colour_shows_face_up() {
    let lit_from_above = lit_by(|direction| Vec3::splat(f32::from((0.0..0.98).contains(&direction.y))));
    let face_up = |colour| {
        mean(&round_with(&lit_from_above, |s| (s.framing.view, s.materials.colour) = (vec![View::Top], colour)))
    };
    // The surface's own reflection is white, whatever lies under it.
    let reflected = face_up(Some(Srgb([0; 3])));
    for colour in [Srgb([0xe0, 0x70, 0xa0]), Srgb([0x30, 0xb0, 0xc0])] {
        assert_near((face_up(Some(colour)) - reflected) / (face_up(None) - reflected), colour.linear(), 0.1);
    }
}

fn spectral_fire_keeps_a_white_room_white_after_any_number_of_samples() {
    for samples in [1, 5] {
        let seen = round_with(&white_room(), |s| {
            (s.tracing.fire, s.materials.dispersion, s.sampling.samples) = (Fire::Spectral, Some(0.2), samples)
        });
        assert_near(mean(&seen), Vec3::ONE, 1e-4);
    }
}

fn the_rooms_look_different_and_turn_with_the_camera() {
    let renderer = renderer();
    let seen: Vec<_> = ROOMS.iter().map(|room| round_with(&renderer, |s| s.light.env = room.name.into())).collect();
    assert!(seen.len() == 11 && (0..11).all(|a| (0..a).all(|b| error(&seen[a], &seen[b]) > 0.2)));
    let from = |degrees: f64| {
        round_with(&renderer, |s| s.framing.eye = Some(DVec3::new(1.0, 8.0, 3.0).rotate_y(degrees.to_radians())))
    };
    assert!(error(&from(0.0), &from(90.0)) < 0.01);
}

fn a_file_is_used_as_it_is_unless_the_settings_turn_gain_tint_or_shadow_it() {
    let renderer = lit_by(|direction| Vec3::splat(if direction.x > -0.05 { 1.0 } else { 0.0 }));
    let mirrored = |degrees: f64, change: fn(&mut Light)| {
        let mut settings = one_ray(DVec3::Y.rotate_z(degrees.to_radians()) * 10.0, 3.0);
        settings.materials.absorption = Some(DVec3::splat(1e3));
        change(&mut settings.light);
        // A quarter of the light is reflected at this index.
        4.0 * mean(&draw(&renderer, &slab(DVec3::ONE), &settings))
    };
    assert_near(mirrored(0.0, |_| {}), Vec3::ONE, 0.01);
    assert_near(mirrored(0.0, |light| light.env_gain = 3.0), Vec3::splat(3.0), 0.02);
    assert_near(mirrored(0.0, |light| light.temperature = Some(2700.0)), tint(2700.0), 0.01);
    assert_near(mirrored(10.0, |light| light.env_rotation = 180.0), Vec3::ZERO, 0.01);
    assert_near(mirrored(2.9, |light| light.head_shadow = Some(true)), Vec3::ZERO, 0.01);
    assert_near(mirrored(5.3, |light| light.head_shadow = Some(true)), Vec3::ONE, 0.01);
    assert!(tint(6500.0).abs_diff_eq(Vec3::ONE, 1e-5) && (0.84..0.88).contains(&(tint(2700.0).z / tint(2700.0).x)));
}

fn metal_can_have_its_own_environment() {
    let renderer = lit_by(|_| Vec3::X);
    renderer.set_environment("green", &Environment::from_fn(4, |_| Vec3::Y)).unwrap();
    let mut settings = small(24).without_surroundings();
    (settings.light.metal_env, settings.materials.dispersion) = (Some("green".into()), Some(0.0));
    let pixels = draw(&renderer, &super::scenes::stone_on_metal(), &settings);
    let count = |is: fn(&&glam::Vec4) -> bool| pixels.iter().filter(is).count();
    assert!(count(|p| p.x > 0.5) > 0 && count(|p| p.y > 0.5) > 0 && count(|p| p.x > 0.0 && p.y > 0.0) == 0);
}

fn the_showpiece_is_violet_gold_and_ice_blue_along_the_three_axes() {
    let mut settings = small(32);
    settings.reading.showpiece = true;
    let [violet, gold, ice] = showpiece::crystal_axes().map(|axis| {
        settings.framing.eye = Some(axis * 9.0);
        mean(&draw(&renderer(), &showpiece::scene().unwrap(), &settings))
    });
    assert!(violet.z > 1.5 * violet.x && violet.x > violet.y, "{violet}");
    assert!(gold.x > gold.y && gold.y > 1.5 * gold.z, "{gold}");
    assert!(ice.z > ice.y && ice.y > 1.3 * ice.x, "{ice}");
}

#[test]
fn the_settings_alone_say_whether_the_showpiece_is_drawn() {
    let (own, mut settings) = (showpiece::scene().unwrap(), small(16));
    let plain = draw(&renderer(), &own, &settings);
    settings.reading.showpiece = true;
    let shown = draw(&renderer(), &own, &settings);
    assert!(shown != plain && shown == draw(&renderer(), &slab(DVec3::splat(0.001)), &settings));
}

in_every_form!(
    colour_grade_d_absorbs_nothing_and_each_later_grade_more_blue,
    flawless_has_no_inclusions_and_i3_takes_the_most_light,
    every_tracer_draws_the_effects,
    a_stone_fluoresces_in_the_uv_room_alone,
    the_glow_grows_with_the_path_up_to_three_half_widths,
    a_poorer_polish_has_less_contrast_and_saturation,
    seen_along_a_crystal_axis_a_slab_has_the_colour_of_the_other_two,
    a_custom_colour_shows_face_up,
    spectral_fire_keeps_a_white_room_white_after_any_number_of_samples,
    the_rooms_look_different_and_turn_with_the_camera,
    a_file_is_used_as_it_is_unless_the_settings_turn_gain_tint_or_shadow_it,
    metal_can_have_its_own_environment,
    the_showpiece_is_violet_gold_and_ice_blue_along_the_three_axes,
);
