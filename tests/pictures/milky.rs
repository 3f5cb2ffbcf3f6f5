//! Light in milky stones: scattering held to published answers, and what follows the lamp.

use crate::fixtures::*;
use gemcube::{Gem, Renderer, Scene, Settings, options::Surroundings};
use gemcube_core::internal::SceneInternals;
use glam::{DVec3, Vec3, Vec4};

/// Looks straight down on a block that is red above and green below. By reciprocity, red is then the share of a beam
/// that the block reflects, and green the share that it passes.
fn reflected_and_passed(half_size: DVec3, ior: f32, [scattering, absorption]: [f64; 2]) -> Vec3 {
    let mut settings =
        one_ray(DVec3::Y * 100.0, ior).with("gem", format!("quartz:s{}", scattering * half_size.x)).unwrap();
    (settings.sampling, settings.framing.fov) = (small(32).sampling, 0.01);
    (settings.sampling.samples, settings.materials.absorption) = (32, Some(DVec3::splat(absorption)));
    mean(&draw(&lit_by(|toward| if toward.y > 0.0 { Vec3::X } else { Vec3::Y }), &slab(half_size), &settings))
}

/// The slabs are from van de Hulst's tables, and the half-space behind a surface of index 1.5 is Giovanelli's.
#[test]
fn a_scattering_slab_reflects_and_passes_what_the_tables_say() {
    let one_free_path = DVec3::new(20.0, 0.5, 20.0);
    assert_near(reflected_and_passed(one_free_path, 1.0, [1.0, 0.0]), Vec3::new(0.3413, 0.6587, 0.0), 0.008);
    assert_near(reflected_and_passed(one_free_path, 1.0, [0.9, 0.1]), Vec3::new(0.2674, 0.5916, 0.0), 0.008);
    assert_near(reflected_and_passed(DVec3::splat(30.0), 1.5, [0.9, 0.1]), Vec3::new(0.2600, 0.0, 0.0), 0.008);
}

fn cabochon(renderer: &Renderer, gem: &str, change: impl FnOnce(&mut Settings)) -> Vec<Vec4> {
    let mut settings = small(48).with("gem", gem).unwrap().with("view", "top").unwrap();
    change(&mut settings);
    pixels(renderer.render_linear(&Scene::open("oval", &settings).unwrap(), &settings).unwrap())
}

fn a_milky_stone_that_absorbs_nothing_is_white_in_a_white_room() {
    assert_near(mean(&cabochon(&white_room(), "jade:#ffffff", |_| {})), Vec3::ONE, 0.01);
}

in_every_form!(a_milky_stone_that_absorbs_nothing_is_white_in_a_white_room);

#[test]
fn a_milky_stone_is_lighter_at_its_edge_and_a_milky_ruby_is_red() {
    let jade = cabochon(&white_room(), "jade", |_| {});
    let column: Vec<Vec4> = (0..48).map(|row| jade[48 * row + 24]).filter(|pixel| pixel.w == 1.0).collect();
    let [edge, middle] = [1, column.len() / 2].map(|row| column[row].x);
    assert!(edge > 1.5 * middle, "{edge} {middle}");
    let ruby = cabochon(&white_room(), "ruby:s2", |_| {})[48 * 24 + 24];
    assert!(ruby.x > 4.0 * ruby.y && ruby.z > ruby.y, "{ruby}");
}

#[test]
fn the_cheap_form_of_each_gem_has_about_the_traced_colour() {
    for gem in Gem::all().filter(|gem| gem.scattering > 0.0).filter_map(|gem| gem.name()) {
        let [cheap, traced] = [Surroundings::None, Surroundings::Traced].map(|mode| {
            mean(&cabochon(&renderer(), gem, |own| (own.tracing.surroundings, own.sampling.samples) = (mode, 2)))
        });
        assert!(cheap.abs_diff_eq(traced, 0.25 * traced.max_element()), "{gem}: {cheap} for {traced}");
    }
}

#[test]
fn an_eye_and_a_star_follow_the_lamp_and_an_opal_changes_with_it() {
    let under = |gem: &str, lamp: Vec3| {
        let room = lit_by(|toward| Vec3::splat(0.3 + 3.0 * (20.0 * (toward.dot(lamp.normalize()) - 1.0)).exp()));
        // With no polish to mirror the lamp, the band is the brightest thing in the stone.
        cabochon(&room, &format!("{gem}:n1.2"), |own| own.tracing.surroundings = Surroundings::None)
    };
    let brightest_row = |picture: Vec<Vec4>| (14..34).max_by_key(|row| picture[48 * row + 24].y.to_bits());
    let lamps = [-0.5, 0.5].map(|x| Vec3::new(x, 1.0, 0.0));
    for gem in ["cats-eye", "star-sapphire"] {
        let [left, right] = lamps.map(|lamp| brightest_row(under(gem, lamp)).unwrap());
        assert!(right.abs_diff(left) >= 4 && (left + right).abs_diff(47) <= 2, "{gem}: {left} {right}");
    }
    let [left, right] = lamps.map(|lamp| under("black-opal", lamp));
    assert!(error(&left, &right) > 0.3);
}

#[test]
fn a_gem_that_is_not_clear_takes_its_own_form_and_is_a_stone_if_light_enters_it() {
    let plain = scene("ring");
    for gem in Gem::all().filter(Gem::is_opaque) {
        let settings = Settings::default().with("part-gem", format!("centre={}", gem.name().unwrap())).unwrap();
        let changed = Scene::open("ring", &settings).unwrap();
        let curved = changed.model().shapes.iter().filter(|shape| shape.corner_normals.is_some()).count();
        let is_milky = usize::from(gem.scattering > 0.0);
        assert_eq!((curved, changed.model().stones.len() + 1), (is_milky, plain.stones.len() + is_milky));
    }
}
