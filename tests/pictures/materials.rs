//! Doubling, finishes, maps, the lens and the ground.

use crate::fixtures::*;
use gemcube::{Scene, options::Surroundings};
use gemcube_model::Detail;
use glam::{DVec3, Vec3};

/// Bartholin's doubling: through a cleaved face, the second image lies 6.2° aside, which is 0.109 of the thickness.
#[test]
fn calcite_shifts_its_second_image_by_a_ninth_of_its_thickness() {
    // It is 1 thick, and its underside is bevelled from x = 0 on. Only a ray through the flat part goes straight down.
    let bevel = DVec3::NEG_Y.rotate_z(8f64.to_radians());
    let sides = [
        (DVec3::Y, 0.5),
        (DVec3::NEG_Y, 0.5),
        (DVec3::X, 2.0),
        (DVec3::NEG_X, 2.0),
        (DVec3::Z, 5.0),
        (DVec3::NEG_Z, 5.0),
    ];
    let block = solid(sides.into_iter().chain([(bevel, -0.5 * bevel.y)]).map(|(normal, reach)| normal.extend(reach)));
    let lit_from_below = lit_by(|direction| Vec3::splat(f32::from(direction.y < -2f32.to_radians().cos())));
    let doubled_width = |axis_degrees: f64| {
        let passed = |step: i32| {
            let mut settings = one_ray(DVec3::new(0.01 * f64::from(step) + 0.005, 0.6, 0.0), 1.658);
            settings.framing.target = settings.framing.eye.map(|eye| eye.with_y(0.0));
            settings.materials.crystal_axes = DVec3::X * axis_degrees;
            let settings = settings.with("gem", "quartz:#ffffff:b-0.172").and_then(|s| s.with("samples", "2")).unwrap();
            mean(&draw(&lit_from_below, &block, &settings.with("fov", "1").unwrap())).y
        };
        0.01 * (-15..15).map(passed).filter(|share| (0.3..0.6).contains(share)).count() as f64
    };
    assert!((doubled_width(44.6) - 0.109).abs() < 0.011 && doubled_width(0.0) == 0.0, "{}", doubled_width(44.6));
}

fn ring(flags: &[(&str, &str)], surroundings: Surroundings) -> Vec<glam::Vec4> {
    piece(&data("pieces/collar.glb"), flags, surroundings)
}

fn piece(input: &std::path::Path, flags: &[(&str, &str)], surroundings: Surroundings) -> Vec<glam::Vec4> {
    let mut settings = flags.iter().fold(small(40), |settings, (key, value)| settings.with(key, value).unwrap());
    settings.tracing.surroundings = surroundings;
    let scene = Scene::open(input, &settings).unwrap();
    pixels(renderer().render_linear(&scene, &settings).unwrap())
}

#[test]
fn each_finish_has_its_own_look() {
    let looks = ["polished", "satin", "brushed", "hammered", "sandblasted"]
        .map(|finish| ring(&[("finish", finish)], Surroundings::None));
    assert!((0..5).all(|first| (0..first).all(|second| looks[first] != looks[second])));
}

#[test]
fn a_lens_blurs_an_edge_only_away_from_its_focus() {
    let soft_pixels = |depth_of_field: f64, focus_height: f64| {
        let mut settings = one_ray(DVec3::Y * 10.0, 1.5).with("size", "32x32").unwrap();
        (settings.sampling.samples, settings.framing.depth_of_field) = (16, depth_of_field);
        settings.framing.focus = Some(DVec3::Y * focus_height);
        let picture = draw(&white_room(), &slab(DVec3::new(1.0, 0.01, 1.0)), &settings);
        picture.iter().filter(|pixel| (0.01..0.99).contains(&pixel.w)).count()
    };
    let [pinhole, focused, blurred] = [soft_pixels(0.0, 0.0), soft_pixels(2.0, 0.0), soft_pixels(2.0, 5.0)];
    assert!(focused.abs_diff(pinhole) < 8 && blurred > 3 * pinhole, "{pinhole} {focused} {blurred}");
}

#[test]
fn an_emeralds_garden_veils_it_with_no_dark_speck() {
    let darkest = |gem: &str| {
        let flags = [("gem", gem), ("colour", "#ffffff"), ("clarity", "i2"), ("view", "top"), ("bounces", "1")];
        let settings = flags.iter().fold(small(96), |settings, (key, value)| settings.with(key, value).unwrap());
        let picture = draw(&white_room(), &slab(DVec3::new(1.0, 0.6, 1.0)), &settings);
        picture.iter().filter(|pixel| pixel.w > 0.99).map(|pixel| pixel.y).fold(1.0, f32::min)
    };
    let [emerald, aquamarine] = ["emerald", "aquamarine"].map(darkest);
    assert!((0.7..0.99).contains(&emerald) && aquamarine < 0.3, "{emerald} {aquamarine}");
}

/// A square of white metal that faces +Z, with u toward +X and v toward −Y, as glTF has a picture upright.
fn mirror_with(detail: Detail, light: impl Fn(Vec3) -> Vec3 + Sync) -> Vec3 {
    let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(glam::Vec2::from);
    let mesh = gemcube_model::Mesh {
        positions: corners.map(|corner| corner.extend(0.0)).into(),
        normals: vec![Vec3::Z; 4],
        uvs: corners.map(|corner| 0.5 + corner * glam::Vec2::new(0.5, -0.5)).into(),
        triangles: vec![[0, 1, 2], [0, 2, 3]],
    };
    let is_coated = detail.coat > 0.0;
    let plain = gemcube_model::Surface::plain(Vec3::splat(if is_coated { 0.0 } else { 1.0 }), 1.0, 0.0);
    let surface = gemcube_model::Surface { detail: Some(detail.into()), ..plain };
    let prop = gemcube_model::Prop {
        part: 0,
        piece: 0,
        mesh: 0,
        world_from_mesh: Default::default(),
        surface,
        is_backdrop: false,
    };
    let scene = gemcube_model::Scene {
        meshes: vec![mesh.into()],
        props: vec![prop],
        parts: slab(DVec3::ONE).parts,
        ..Default::default()
    };
    let mut settings = one_ray(DVec3::Z * 4.0, 1.5).with("size", "32x32").unwrap().with("occlusion", "false").unwrap();
    settings.tracing.surroundings = Surroundings::None;
    mean(&draw(&lit_by(light), &scene, &settings))
}

#[test]
fn maps_and_layers_turn_dim_and_tint_a_mirror() {
    let map = |texel: [u8; 4]| Some(image::RgbaImage::from_pixel(2, 2, texel.into()).into());
    let right_red_up_green = |way: Vec3| Vec3::new(f32::from(way.x > 0.35), f32::from(way.y > 0.35), 0.0);
    for (texel, want) in [([171, 128, 247, 255], Vec3::X), ([128, 171, 247, 255], Vec3::Y)] {
        let bumped = Detail { normals: map(texel), normal_scale: 1.0, ..Detail::default() };
        assert_near(mirror_with(bumped, right_red_up_green), want, 0.06);
    }
    let streaked = mirror_with(Detail { anisotropy: 1.0, ..Detail::default() }, right_red_up_green);
    assert!(streaked.x > 0.2 && streaked.y < 0.02, "{streaked}");
    let white = |_| Vec3::ONE;
    let shaded = Detail { occlusion: map([128; 4]), occlusion_strength: 0.5, ..Detail::default() };
    assert_near(mirror_with(shaded, white), Vec3::splat(0.75), 0.02);
    assert_near(mirror_with(Detail { coat: 1.0, ..Detail::default() }, white), Vec3::splat(0.04), 0.015);
    // A film of three quarters of green's wavelength mirrors green the most.
    let film = mirror_with(
        Detail { iridescence: 1.0, film_nm: 3.0 * 545.0 / 4.0 / 1.3, film_ior: 1.3, ..Detail::default() },
        white,
    );
    assert!(film.y > 0.97 && film.x < 0.9 && film.z < 0.6, "{film}");
}

#[test]
fn the_ground_mirrors_the_subject_below_it_and_fades() {
    let [floor, mirroring] = [&[][..], &[("reflection", "1")]].map(|flags| ring(flags, Surroundings::None));
    assert!(floor.iter().zip(mirroring).all(|(own, mirrored)| mirrored.w >= own.w), "a file's floor stays");
    for surroundings in [Surroundings::None, Surroundings::Baked, Surroundings::Traced] {
        let flags = [("samples", "8"), ("elevation", "10"), ("margin", "0.3"), ("reflection", "1")];
        let [plain, mirrored] = [&flags[..3], &flags].map(|flags| piece("ring".as_ref(), flags, surroundings));
        let added = |rows: std::ops::Range<usize>| {
            (40 * rows.start..40 * rows.end).map(|at| mirrored[at].w - plain[at].w).sum::<f32>()
        };
        assert!(
            added(0..16) == 0.0 && added(22..39) > 2.0 && added(39..40) < 0.2,
            "{surroundings:?}: {}",
            added(22..39)
        );
    }
}

#[test]
fn a_ring_that_lies_touches_the_ground_with_its_head_and_its_shank() {
    let ring = scene("ring");
    let (pose, (centre, radius)) = (gemcube_model::Pose::resting(&ring, gemcube::options::Stance::Lie), ring.bounds());
    let lowest = |side: f64| {
        let half = ring.points().filter(|point| side * (*point - centre).dot(pose.front) > 0.0);
        half.map(|point| point.dot(pose.up)).fold(f64::MAX, f64::min)
    };
    assert!((lowest(1.0) - lowest(-1.0)).abs() < 0.03 * radius);
}
