//! The light loop on the GPU, held to textbook optics.

use crate::{TRACERS, fixtures::*};
use gemcube::options::{Fire, Tracer};
use gemcube_model::Scene;
use glam::{DVec3, Vec3};

const ABOVE: DVec3 = DVec3::new(0.0, 10.0, 0.0);
const PLATE: DVec3 = DVec3::new(4.0, 0.25, 4.0);

/// Fresnel's sine and tangent laws, which are not the form that the shader uses.
fn reflectance(degrees: f32, ior: f32) -> f32 {
    let outer = degrees.max(0.01).to_radians();
    let inner = (outer.sin() / ior).asin();
    (((outer - inner).sin() / (outer + inner).sin()).powi(2) + ((outer - inner).tan() / (outer + inner).tan()).powi(2))
        / 2.0
}

/// A flat top, over a bottom that is tilted toward +X.
fn wedge(degrees: f64) -> Scene {
    let bottom = DVec3::NEG_Y.rotate_z(degrees.to_radians());
    solid([DVec3::Y, bottom, DVec3::X, DVec3::NEG_X, DVec3::Z, DVec3::NEG_Z].map(|normal| normal.extend(1.0)))
}

fn a_black_stone_reflects_the_fresnel_share() {
    for degrees in [0.0f32, 45.0, 67.5, 80.0] {
        let mut settings = one_ray(ABOVE.rotate_z(degrees.to_radians().into()), 2.417);
        settings.materials.absorption = Some(DVec3::splat(1e3));
        assert_near(
            mean(&draw(&white_room(), &slab(PLATE), &settings)),
            Vec3::splat(reflectance(degrees, 2.417)),
            1e-3,
        );
    }
    assert!((reflectance(0.0, 2.417) - (1.417f32 / 3.417).powi(2)).abs() < 1e-4);
}

fn a_parallel_slab_reflects_and_passes_the_sum_of_all_bounces() {
    let red_above_green_below = lit_by(|direction| if direction.y > 0.0 { Vec3::X } else { Vec3::Y });
    let single = reflectance(0.0, 2.417);
    for tracer in TRACERS {
        let mut settings = one_ray(ABOVE, 2.417);
        settings.tracing.tracer = tracer;
        let want = Vec3::new(2.0 * single, 1.0 - single, 0.0) / (1.0 + single);
        assert_near(mean(&draw(&red_above_green_below, &slab(PLATE), &settings)), want, 2e-3);
    }
}

fn a_slab_passes_what_beer_and_lambert_say() {
    let lit_from_below = lit_by(|direction| Vec3::splat(f32::from(direction.y < 0.0)));
    let (absorption, single) = (DVec3::new(0.2, 1.0, 3.0), reflectance(0.0, 1.5));
    let once = (-2.0 * PLATE.y * absorption).exp().as_vec3();
    let want = (1.0 - single).powi(2) * once / (1.0 - (single * once).powf(2.0));
    for tracer in [Tracer::Baked, Tracer::Distance, Tracer::Sdf, Tracer::Exact] {
        let mut settings = one_ray(ABOVE, 1.5);
        (settings.tracing.tracer, settings.materials.absorption) = (tracer, Some(absorption));
        assert_near(mean(&draw(&lit_from_below, &slab(PLATE), &settings)), want, 5e-3);
    }
}

fn a_prism_bends_light_as_snell_says() {
    let (apex, ior) = (20f32.to_radians(), 2.0);
    let outer = (ior * apex.sin()).asin();
    let leaving = Vec3::NEG_Y.rotate_z(apex - outer);
    let spot = lit_by(|direction| Vec3::splat(f32::from(direction.angle_between(leaving) < 1f32.to_radians())));
    let seen = |ior| {
        let mut settings = one_ray(ABOVE, ior);
        settings.tracing.bounces = 1;
        mean(&draw(&spot, &wedge(20.0), &settings))
    };
    assert_near(
        seen(ior),
        Vec3::splat((1.0 - reflectance(0.0, ior)) * (1.0 - reflectance(outer.to_degrees(), ior))),
        2e-3,
    );
    assert_eq!([seen(ior - 0.08), seen(ior + 0.08)], [Vec3::ZERO; 2]);
}

fn diamond_lets_light_out_up_to_its_critical_angle_or_a_lowered_one() {
    let lit_from_below = lit_by(|direction| Vec3::splat(f32::from(direction.y < -0.1)));
    let passed = |degrees, lowered| {
        let mut settings = one_ray(ABOVE, 2.417);
        (settings.tracing.bounces, settings.tracing.critical_angle) = (1, lowered);
        mean(&draw(&lit_from_below, &wedge(degrees), &settings)).y
    };
    assert!(passed(24.3, None) > 0.2 && passed(9.8, Some(10.0)) > 0.6);
    assert_eq!([passed(24.6, None), passed(10.2, Some(10.0)), passed(24.6, Some(60.0))], [0.0; 3]);
}

fn a_clear_stone_in_a_white_room_is_white_at_any_bounce_count() {
    for (tracer, bounces) in TRACERS.into_iter().flat_map(|tracer| [0, 1, 7, 64].map(|bounces| (tracer, bounces))) {
        let mut settings = small(16);
        (settings.tracing.tracer, settings.tracing.bounces, settings.materials.dispersion) =
            (tracer, bounces, Some(0.0));
        let pixels = draw(&white_room(), &scene("round"), &settings);
        assert_near(mean(&pixels), Vec3::ONE, 1e-4);
        pixels.iter().for_each(|pixel| assert_near(pixel.truncate(), Vec3::splat(pixel.w), 1e-3));
    }
}

fn dispersion_does_not_tint_a_stone_in_a_white_room() {
    for (fire, tolerance) in [(Fire::Exit, 0.01), (Fire::Rgb, 1e-4)] {
        let mut settings = small(32);
        settings.tracing.fire = fire;
        assert_near(mean(&draw(&white_room(), &scene("round"), &settings)), Vec3::ONE, tolerance);
    }
}

in_every_form!(
    a_black_stone_reflects_the_fresnel_share,
    a_parallel_slab_reflects_and_passes_the_sum_of_all_bounces,
    a_slab_passes_what_beer_and_lambert_say,
    a_prism_bends_light_as_snell_says,
    diamond_lets_light_out_up_to_its_critical_angle_or_a_lowered_one,
    a_clear_stone_in_a_white_room_is_white_at_any_bounce_count,
    dispersion_does_not_tint_a_stone_in_a_white_room,
);
