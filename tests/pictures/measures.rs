//! Light Return, tilt curves, sweeps and weights.

use crate::fixtures::*;
use gemcube::{
    Gem,
    options::{Cut, Ior, Mode, Tracer, View},
};
use gemcube_core::internal::PictureInternals;
use gemcube_measure::{
    light_return::Shares,
    scope::Scope,
    sweep::{Objective, Plan, Sweep},
    tilt::Tilted,
};
use gemcube_model::{
    SPECIES,
    cut::CATALOGUE,
    size::{SizeMm, carats_at_width},
};
use glam::DVec3;

/// The figures are from an independent CPU tracer.
#[test]
fn the_ideal_round_has_its_known_shares() {
    let shares = Shares::face_up(&renderer(), &scene("round").shapes[0], 2.417).unwrap();
    let right =
        shares.classes().into_iter().zip([21.43, 68.64, 4.74, 5.19]).all(|(class, want)| (class.2 - want).abs() < 0.2);
    assert!(right, "{shares:?}");
}

#[test]
fn the_ideal_round_shows_eight_arrows() {
    let scope = Scope { renderer: &renderer(), ior: 2.417 };
    let (shot, camera) = scope.map(&scene("round").shapes[0], &small(128)).unwrap();
    let map: image::RgbaImage = shot.picture(&camera, drop).unwrap().into_image();
    // The shafts and the heads lie on the mains, and between them is none.
    for (radius, step) in [20.0, 42.0].into_iter().flat_map(|radius| (0..16).map(move |step| (radius, step))) {
        let at = (64.0 + radius * glam::Vec2::from_angle((22.5 * step as f32).to_radians())).as_uvec2();
        assert_eq!(
            map.get_pixel(at.x, at.y).0 == [25, 75, 225, 255],
            step % 2 == 0,
            "at {at}: {:?}",
            map.get_pixel(at.x, at.y)
        );
    }
}

#[test]
fn the_maps_colours_ignore_exposure_bloom_the_gems_colour_and_the_tracer() {
    let mut settings = small(48);
    (settings.tracing.mode, settings.framing.view) = (Mode::LightReturn, vec![View::Top]);
    (settings.developing.exposure, settings.developing.bloom, settings.materials.gem) = (3.0, 5.0, Gem::named("ruby"));
    // At a ruby's own index this cut returns no light from low down.
    settings.materials.ior = Some(Ior::Single(2.417));
    for tracer in [Tracer::Baked, Tracer::Exact] {
        settings.tracing.tracer = tracer;
        let map = picture(&renderer(), &scene("round"), &settings);
        let on_stone = map.pixels().filter(|pixel| pixel[3] > 0);
        let seen: std::collections::BTreeSet<_> =
            on_stone.map(|p| format!("#{:02x}{:02x}{:02x}", p[0], p[1], p[2])).collect();
        assert_eq!(seen, Shares::from(glam::Vec4::ZERO).classes().map(|class| class.1.to_string()).into());
    }
}

/// Its two faces reflect 2R / (1 + R) straight back, where R = ((n − 1) / (n + 1))².
#[test]
fn a_slab_is_all_window_and_mirrors_only_the_head() {
    let scope = Scope { renderer: &renderer(), ior: 2.0 };
    let curves = Tilted::curves(&scope, &slab(DVec3::new(1.0, 0.002, 0.8)).shapes[0], 24.0, &mut |_| {}).unwrap();
    let (face_up, tilted) = (curves[0], curves[curves.len() - 1]);
    assert!(face_up.window > 99.9 && face_up.shares.leakage > 99.9, "{face_up:?}");
    assert!(
        [face_up.iso, face_up.cos, face_up.head_shadow].iter().all(|light| (light - 20.0).abs() < 0.3),
        "{face_up:?}"
    );
    assert_eq!((tilted.about, tilted.degrees), ("width", 24.0));
    assert!(
        tilted.head_shadow < 0.3 && (tilted.cos / tilted.iso - 48f32.to_radians().cos()).abs() < 0.02,
        "{tilted:?}"
    );
}

#[test]
fn each_pair_of_a_sweep_scores_as_the_stone_cut_to_it_does() {
    let scope = Scope { renderer: &renderer(), ior: 2.417 };
    let (crown, pavilion) = (Some(30.0..=40.0), Some(36.0..=46.0));
    let plan = Plan { objective: Objective::Returned, steps: 3, crown, pavilion, tilt_degrees: 0.0 };
    let mut heard = 0;
    let sweep = Sweep::run(&scope, &scene("round").shapes[0], &plan, &mut |done| heard += done).unwrap();
    assert_eq!((heard, sweep.trials.len(), sweep.best.pavilion_angle), (10, 9, 41.0));
    for trial in sweep.trials.iter().step_by(2) {
        let mut cut = Cut::default();
        (cut.crown_angle, cut.pavilion_angle) = (Some(trial.crown_angle), Some(trial.pavilion_angle));
        let shares =
            Shares::face_up(scope.renderer, &CATALOGUE[0].design(&cut).unwrap().shape().unwrap().into(), 2.417)
                .unwrap();
        assert!((trial.score - (100.0 - shares.leakage)).abs() < 0.7, "{trial}: {shares:?}");
    }
}

#[test]
fn a_round_diamond_weighs_what_the_trades_rule_says() {
    let (round, diamond) = (&scene("round").shapes[0], &SPECIES[0]);
    for carats in [0.1, 1.0, 8.0] {
        let size = SizeMm::of_weight(round, diamond, carats);
        assert!((0.0061 * size.width * size.width * size.depth / carats - 1.0).abs() < 0.02);
        assert!((carats_at_width(round, diamond, size.width) / carats - 1.0).abs() < 1e-9);
    }
}

#[test]
fn every_brilliant_in_diamond_leaks_under_a_fifth() {
    let names =
        ["round", "old-european", "princess", "oval", "pear", "marquise", "cushion", "radiant", "trillion", "heart"];
    for name in names {
        let shares = Shares::face_up(&renderer(), &scene(name).shapes[0], 2.417).unwrap();
        assert!(shares.leakage < 20.0 && shares.direct > 25.0, "{name}: {shares:?}");
    }
}
