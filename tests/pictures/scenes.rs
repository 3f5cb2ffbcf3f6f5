//! Many stones, and props: none may disturb another, and place and size must not matter.

use crate::{TRACERS, fixtures::*};
use gemcube::{Gem, Settings};
use gemcube_core::internal::SettingsInternals;
use gemcube_model::{METALS, Mesh, Prop, Scene, Stone, Surface, environment::PROBE};
use glam::{DAffine3, DVec3, Vec2, Vec3, Vec4};
use std::sync::Arc;

fn from_above(side: u32, eye: DVec3, target: DVec3) -> Settings {
    let mut settings = small(side);
    (settings.framing.eye, settings.framing.target) = (Some(eye), Some(target));
    settings.light.env = PROBE.into();
    settings
}

fn placed(scene: &Scene, world_from_shape: DAffine3) -> Scene {
    Scene { stones: vec![Stone { world_from_shape, ..scene.stones[0].clone() }], ..scene.clone() }
}

fn stones_of_other_shapes_sizes_and_colours_do_not_disturb_each_other() {
    let at = |x: f64, z: f64, scale: f64| {
        DAffine3::from_translation(DVec3::new(x, 0.0, z)) * DAffine3::from_scale(DVec3::splat(scale))
    };
    let round = scene("round");
    let mut apart = [
        placed(&round, at(-1.0, -1.0, 1.0)),
        placed(&slab(DVec3::splat(0.6)), at(1.2, 0.0, 1.0)),
        placed(&round, at(-1.0, 1.2, -0.5)),
    ];
    apart[2].stones[0].material = Gem::named("ruby").unwrap();
    let stones = apart.iter().zip([0, 1, 0]).map(|(scene, shape)| Stone { shape, ..scene.stones[0].clone() }).collect();
    let together = Scene { shapes: vec![round.shapes[0].clone(), apart[1].shapes[0].clone()], stones, ..round };

    let (renderer, mut settings) =
        (renderer(), from_above(48, DVec3::new(0.3, 20.0, 1.0), DVec3::ZERO).without_surroundings());
    for tracer in TRACERS {
        settings.tracing.tracer = tracer;
        let all = draw(&renderer, &together, &settings);
        apart.iter().for_each(|alone| assert!(error(&all, &draw(&renderer, alone, &settings)) < 0.01, "{tracer}"));
    }
}

fn a_coloured_stone_looks_the_same_far_away_tiny_huge_or_mirrored() {
    let (renderer, mut ruby, eye) = (renderer(), scene("round"), DVec3::new(2.0, 9.0, 3.0));
    ruby.stones[0].material = Gem::named("ruby").unwrap();
    let want = draw(&renderer, &ruby, &from_above(48, eye, DVec3::ZERO));
    for (offset, scale, mirror) in [(1e7, 1.0, 1.0), (0.0, 1e-6, 1.0), (0.0, 1e6, 1.0), (0.0, 1.0, -1.0)] {
        let moved = DAffine3::from_translation(DVec3::splat(offset)) * DAffine3::from_scale(DVec3::splat(scale));
        let scene = placed(&ruby, moved * DAffine3::from_scale(DVec3::new(mirror, 1.0, 1.0)));
        let got = draw(&renderer, &scene, &from_above(48, moved.transform_point3(eye), moved.translation));
        assert!(error(&got, &want) < 0.005, "{offset} {scale} {mirror}");
    }
}

fn a_small_stone_reads_the_environment_as_sharply_as_a_large_one() {
    let stripes = lit_by(|direction| Vec3::splat(f32::from((40.0 * direction.x).sin() > 0.0)));
    let [few, many] = [15, 45].map(|side| draw(&stripes, &scene("round"), &small(side)));
    // Every third pixel of the larger picture is the same ray.
    let same_rays: Vec<Vec4> = (0..15 * 15).map(|pixel| many[(pixel / 15 * 3 + 1) * 45 + pixel % 15 * 3 + 1]).collect();
    assert!(error(&few, &same_rays) < 0.01);
}

fn plate(surface: Surface, winding: [u32; 3]) -> Scene {
    let corners = [Vec2::new(-9.0, -9.0), Vec2::new(9.0, -9.0), Vec2::new(0.0, 9.0)];
    let mesh = Mesh {
        positions: corners.map(|corner| Vec3::new(corner.x, 0.0, corner.y)).into(),
        normals: vec![Vec3::Y; 3],
        uvs: vec![Vec2::new(0.25, 0.5); 3],
        triangles: vec![winding],
    };
    let props =
        vec![Prop { part: 0, piece: 0, mesh: 0, world_from_mesh: DAffine3::IDENTITY, surface, is_backdrop: false }];
    Scene { meshes: vec![Arc::new(mesh)], props, ..Scene::default() }
}

fn metal_mirrors_the_room_in_its_own_colour_from_either_side() {
    let gold = Surface::from(METALS[0]);
    for (side, winding) in [(1.0, [0, 1, 2]), (1.0, [0, 2, 1]), (-1.0, [0, 1, 2])] {
        let mirrored = Vec3::new(-0.3, side, 0.0).normalize();
        let lamp = lit_by(|direction| Vec3::splat(f32::from(direction.dot(mirrored) > 0.95)));
        let mut settings = one_ray(DVec3::new(3.0, 10.0 * f64::from(side), 0.0), 1.0);
        settings.sampling.samples = 64;
        assert_near(mean(&draw(&lamp, &plate(gold.clone(), winding), &settings)), gold.base_colour, 0.02);
    }
}

fn a_matt_prop_shows_its_texture() {
    let texture =
        image::RgbaImage::from_fn(8, 1, |x, _| if x < 4 { [255, 0, 0, 255] } else { [0, 255, 0, 255] }.into());
    let surface = Surface { texture: Some(Arc::new(texture)), ..Surface::plain(Vec3::splat(0.5), 0.0, 1.0) };
    let mut settings = one_ray(DVec3::Y * 10.0, 1.0);
    settings.sampling.samples = 64;
    let seen = mean(&draw(&white_room(), &plate(surface, [0, 1, 2]), &settings));
    // GGX of roughness 1 reflects 1 − ln 2 of what a mirror would, head on.
    assert_near(seen, Vec3::X * 0.48 + 0.04 * (1.0 - 2f32.ln()), 0.01);
}

#[test]
fn a_prop_covers_by_its_alpha_and_shades_what_is_under_it_as_much() {
    use gemcube::options::Surroundings;
    let texture = Some(Arc::new(image::RgbaImage::from_pixel(1, 1, [0, 0, 0, 153].into())));
    for (cutoff, covered) in [(None, 0.3), (Some(0.25), 1.0), (Some(0.35), 0.0)] {
        let opacity = Some(gemcube_model::Opacity { factor: 0.5, cutoff });
        let mut veiled =
            plate(Surface { texture: texture.clone(), opacity, ..Surface::plain(Vec3::ZERO, 1.0, 0.0) }, [0, 1, 2]);
        let below = DAffine3::from_translation(DVec3::NEG_Y);
        veiled.props.push(Prop {
            world_from_mesh: below,
            surface: Surface::plain(Vec3::ONE, 1.0, 0.0),
            ..veiled.props[0].clone()
        });
        for surroundings in [Surroundings::None, Surroundings::Baked, Surroundings::Traced] {
            let mut settings = one_ray(DVec3::Y * 10.0, 1.0);
            (settings.tracing.surroundings, settings.sampling.samples) = (surroundings, 512);
            assert_near(
                mean(&draw(&white_room(), &veiled, &settings)),
                Vec3::splat((1.0 - covered) * (1.0 - covered)),
                0.03,
            );
        }
    }
}

pub(super) fn stone_on_metal() -> Scene {
    let metal = plate(Surface::from(METALS[0]), [0, 1, 2]);
    Scene {
        meshes: metal.meshes,
        props: metal.props,
        ..placed(&scene("round"), DAffine3::from_scale(DVec3::splat(3.0)))
    }
}

fn metal_that_mirrors_metal_is_darker_and_deeper_in_colour() {
    let mut corner = plate(Surface::from(METALS[0]), [0, 1, 2]);
    let wall = DAffine3::from_translation(DVec3::NEG_X) * DAffine3::from_rotation_z(std::f64::consts::FRAC_PI_2);
    corner.props.push(Prop { world_from_mesh: wall, ..corner.props[0].clone() });
    let [open, occluded] = [false, true].map(|occlusion| {
        let mut settings = one_ray(DVec3::new(5.0, 10.0, 0.0), 1.0);
        (settings.light.occlusion, settings.tracing.surroundings) = (occlusion, gemcube::options::Surroundings::None);
        mean(&draw(&white_room(), &corner, &settings))
    });
    assert_near(open, METALS[0].colour(), 0.01);
    assert!(occluded.x < 0.85 * open.x && occluded.z / occluded.x < 0.5 * open.z / open.x, "{occluded}");
}

in_every_form!(
    stones_of_other_shapes_sizes_and_colours_do_not_disturb_each_other,
    a_coloured_stone_looks_the_same_far_away_tiny_huge_or_mirrored,
    a_small_stone_reads_the_environment_as_sharply_as_a_large_one,
    metal_mirrors_the_room_in_its_own_colour_from_either_side,
    a_matt_prop_shows_its_texture,
    metal_that_mirrors_metal_is_darker_and_deeper_in_colour,
);

#[test]
fn threads_may_share_what_the_manual_says() {
    fn shared<T: Send + Sync>() {}
    shared::<(gemcube::Renderer, gemcube::Subject, gemcube::Scene, gemcube::Settings, gemcube::Shot, gemcube::Stones)>(
    );
    let (renderer, settings) = (crate::fixtures::renderer(), crate::fixtures::small(16));
    let scene = gemcube::Scene::open("round", &settings).unwrap();
    let (shot, camera) = (renderer.prepare(&scene, &settings).unwrap(), scene.camera(&settings));
    let draw = || shot.linear_picture(&camera, drop).unwrap();
    let (beside, own) = std::thread::scope(|scope| {
        let beside = scope.spawn(draw);
        let own = draw();
        (beside.join().unwrap(), own)
    });
    assert!(beside == own && own == draw());
}
