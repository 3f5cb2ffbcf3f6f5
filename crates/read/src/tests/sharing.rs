//! Equal shapes are one shape, and unequal ones never are.

use super::awkward::turns;
use super::solids::*;
use super::writers::*;
use glam::{DAffine3, DVec3};
use proptest::prelude::*;
use serde_json::json;

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn turned_mirrored_and_scaled_copies_in_one_primitive_share_a_shape(
        copies in prop::collection::vec((turns(), 0.3..2.0f64, any::<bool>()), 2..6),
        symmetric: bool,
        seed: u64,
    ) {
        let mut random = fastrand::Rng::with_seed(seed);
        let copies: Vec<Solid> = (copies.into_iter().zip(0..))
            .map(|((turn, size, mirrored), step)| {
                let (scale, at) = (DVec3::splat(if mirrored { -size } else { size }), DVec3::X * 8.0 * f64::from(step));
                let mut copy = if symmetric { gem() } else { lopsided_gem() };
                random.shuffle(&mut copy.triangles);
                copy.moved(DAffine3::from_scale_rotation_translation(scale, turn, at))
            })
            .collect();
        let scene = scene("a.stl", binary_stl("", &Solid::merged(copies.clone())));
        prop_assert_eq!((scene.stones.len(), scene.shapes.len()), (copies.len(), 1));
        for (stone, copy) in scene.stones.iter().zip(&copies) {
            assert_fills(&scene, stone, copy, 1e-4);
        }
    }
}

#[test]
fn two_shapes_and_two_sizes_do_not_corrupt_each_other() {
    let half = DAffine3::from_scale(DVec3::splat(0.5));
    let deeper = gem().moved(DAffine3::from_scale(DVec3::new(1.0, 1.004, 1.0)));
    let solids =
        [gem(), lopsided_gem().at(4.0, 0.0, 0.0), gem().moved(half).at(8.0, 0.0, 0.0), deeper.at(12.0, 0.0, 0.0)];
    let mut gltf = Gltf::new();
    solids.iter().for_each(|solid| _ = gltf.part("", solid, clear()));
    let scene = gltf.scene();
    assert_eq!(scene.stones.iter().map(|stone| stone.shape).collect::<Vec<_>>(), [0, 1, 0, 2]);
    scene.stones.iter().zip(&solids).for_each(|(stone, solid)| assert_fills(&scene, stone, solid, 1e-5));
}

#[test]
fn uneven_scale_makes_another_shape_which_its_like_share() {
    let mut gltf = Gltf::new();
    let mesh = gltf.mesh(&gem(), clear());
    for (scale, row) in [[1.0, 1.0, 1.0], [1.2, 1.0, 1.0], [-2.4, 2.0, 2.0], [1.0, 1.0, 1.2]].into_iter().zip(0..) {
        gltf.place(
            mesh,
            DAffine3::from_translation(glam::DVec3::Y * f64::from(4 * row)) * DAffine3::from_scale(scale.into()),
        );
    }
    assert_eq!(gltf.scene().stones.iter().map(|stone| stone.shape).collect::<Vec<_>>(), [0, 1, 1, 1]);
}

#[test]
fn stones_that_share_a_shape_keep_their_own_colours() {
    let mut gltf = Gltf::of(&gem(), json!({"name": "Ruby"}));
    let scene = gltf.part("", &gem().at(3.0, 0.0, 0.0), json!({"name": "Sapphire"})).scene();
    assert_eq!(scene.shapes.len(), 1);
    assert_eq!(
        scene.stones.iter().map(|stone| gemcube_model::Species::of(&stone.material).unwrap().name).collect::<Vec<_>>(),
        ["ruby", "sapphire"]
    );
}

#[test]
fn a_hundred_thousand_instances_open_as_one_shape() {
    let mut gltf = Gltf::of(&gem(), clear());
    let translations = gltf.floats((0..100_000).map(|i| [f64::from(i % 300) * 3.0, 0.0, f64::from(i / 300) * 3.0]));
    gltf.json["nodes"][0]["extensions"] =
        json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": translations}}});
    let scene = gltf.scene();
    assert_eq!((scene.stones.len(), scene.shapes.len()), (100_000, 1));
}

#[test]
fn copies_rounded_to_a_text_files_decimals_share_a_shape() {
    let copy = |step: u32| {
        let turn = glam::DQuat::from_scaled_axis(DVec3::new(0.3, 0.7, 0.2) * f64::from(step));
        gem().moved(DAffine3::from_scale_rotation_translation(
            DVec3::splat(1e-3),
            turn,
            DVec3::X * 0.004 * f64::from(step),
        ))
    };
    let rounded =
        |word: &str| word.parse().ok().filter(|_| word.contains('.')).map_or(word.into(), |x: f64| format!("{x:.6}"));
    let lines = obj(&Solid::merged((1..6).map(copy)));
    let text: Vec<String> =
        lines.lines().map(|line| line.split(' ').map(rounded).collect::<Vec<_>>().join(" ")).collect();
    let scene = scene("metres.obj", text.join("\n"));
    assert_eq!((scene.stones.len(), scene.shapes.len()), (5, 1));
}
