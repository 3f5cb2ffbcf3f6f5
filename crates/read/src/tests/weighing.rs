//! Solids that one clue alone would misjudge.

use super::solids::*;
use super::writers::*;
use gemcube_model::Scene;
use glam::{DAffine3, DVec3};
use serde_json::{Value, json};

fn scaled(solid: Solid, x: f64, y: f64, z: f64) -> Solid {
    solid.moved(DAffine3::from_scale(DVec3::new(x, y, z)))
}

/// Its shape is a baguette's.
fn bar() -> Solid {
    let square = lathe(4, &[(0.0, 0.15), (0.7, 0.15), (1.0, 0.0), (0.0, -0.7)]);
    scaled(square.moved(DAffine3::from_rotation_y(45f64.to_radians())), 0.6, 0.3, 0.3)
}

fn stones(gltf: &Gltf) -> usize {
    gltf.scene().stones.len()
}

fn close_calls(scene: &Scene) -> Vec<&String> {
    scene.notes.iter().filter(|note| note.contains("close call")).collect()
}

#[test]
fn a_bar_is_a_baguette_until_its_name_material_group_or_copy_says_otherwise() {
    let (gold, diamond, none) = (json!({"name": "m0"}), json!({"name": "m1"}), Value::Null);
    let ring = |name: &str, bars: &Value, hoops: &Value, stones: &Value| {
        let mut gltf = Gltf::of(&gem(), stones.clone());
        gltf.part("", &band(), hoops.clone()).part(name, &bar().at(3.0, 0.0, 0.0), bars.clone());
        gltf
    };
    assert_eq!([ring("", &gold, &gold, &gold), ring("", &diamond, &gold, &diamond)].each_ref().map(stones), [2, 2]);
    assert!(close_calls(&ring("", &none, &none, &none).scene()).is_empty());
    let named_gold = ring("", &json!({"name": "Gold"}), &gold, &diamond);
    assert_eq!(
        [ring("prong", &none, &none, &none), ring("", &gold, &gold, &diamond), named_gold].each_ref().map(stones),
        [1; 3]
    );

    let mut grouped = ring("", &none, &none, &none);
    grouped.push("nodes", json!({"name": "Layer 2", "children": [1, 2]}));
    assert_eq!(stones(&grouped), 1);
    assert_eq!(stones(ring("claw", &none, &none, &none).part("", &bar().at(-3.0, 0.0, 0.0), none.clone())), 1);
}

#[test]
fn a_nameless_post_at_a_stones_rim_is_a_close_call_that_a_flag_settles() {
    let post = bar().moved(DAffine3::from_rotation_z(90f64.to_radians())).at(1.05, 0.0, 0.0);
    let model = open("a.stl", binary_stl("", &Solid::merged([gem(), post, band()]))).unwrap();
    let (guessed, settled) = (model.scene(&[]).unwrap(), model.scene(&[("1".into(), true)]).unwrap());
    assert_eq!((guessed.stones.len(), guessed.parts[1].rule), (1, "post"));
    assert!(close_calls(&guessed)[0].ends_with("give `stone` 1") && close_calls(&settled).is_empty());
}

#[test]
fn a_brilliant_stays_a_stone_in_the_bands_material() {
    let design = gemcube_model::cut::CATALOGUE[0].design(&Default::default()).unwrap();
    let mesh = design.shape().unwrap().mesh;
    let brilliant = Solid {
        positions: mesh.positions().iter().map(|p| p.as_dvec3()).collect(),
        triangles: mesh.triangles().into(),
    };
    let mut gltf = Gltf::of(&Solid::merged([band(), brilliant]), json!({"name": "Gold"}));
    assert_eq!(stones(gltf.part("", &gem().at(0.0, 3.0, 0.0), json!({"name": "Ruby"}))), 2);
}

#[test]
fn a_nameless_cabochon_is_a_stone_in_a_bezel_in_prongs_or_in_a_gems_colour() {
    let prongs = Solid::merged([(1.05, 0.0), (-0.55, 0.9), (-0.55, -0.9)].map(|(x, z)| prong().at(x, -0.4, z)));
    for (setting, count) in [(bezel(), 1), (prongs, 1), (bezel().at(0.0, -0.3, 0.0), 0)] {
        let scene = scene("a.stl", binary_stl("", &Solid::merged([cabochon(), setting, band()])));
        assert_eq!((scene.stones.len(), close_calls(&scene).len()), (count, 1));
    }
    let green = json!({"pbrMetallicRoughness": {"baseColorFactor": [0, 0.6, 0.1, 1]}});
    assert_eq!(stones(Gltf::of(&band(), Value::Null).part("", &cabochon(), green)), 1);
}

#[test]
fn a_lone_pearl_is_no_diamond() {
    let by_material = Gltf::of(&bead(24), json!({"name": "Pearl"})).scene();
    let by_node = Gltf::new().part("pearl", &bead(24), Value::Null).scene();
    for scene in [by_material, by_node, scene("Pearl 8mm.stl", binary_stl("", &bead(24)))] {
        assert!(scene.props.is_empty() && scene.notes.is_empty() && scene.stones[0].material.name() == Some("pearl"));
        let mut as_rubies = gemcube_model::options::Materials::default();
        as_rubies.gem = gemcube_model::Gem::named("ruby");
        assert_eq!(gemcube_model::stone_gems(&scene, &as_rubies)[0].name(), Some("pearl"));
    }
}

#[test]
fn floors_of_any_fineness_are_no_part_of_the_subject_and_a_plate_that_holds_a_stone_is() {
    let disc = lathe(32, &[(0.0, -1.0), (20.0, -1.0), (40.0, -1.0)]);
    let sweep = lathe(32, &[(0.0, -1.0), (30.0, -1.0), (40.0, 10.0)]);
    let slab = lathe(32, &[(0.0, -1.0), (40.0, -1.0), (40.0, -2.0), (0.0, -2.0)]);
    for floor in [disc, sweep, slab.clone()] {
        let scene = scene("a.stl", binary_stl("", &Solid::merged([gem(), band(), floor])));
        assert!(scene.points().all(|point| point.length() < 6.0) && scene.stones.len() == 1);
        assert!(scene.props.iter().any(|prop| prop.is_backdrop && prop.surface.metallic == 0.0));
    }
    let plate = scene("a.stl", binary_stl("", &Solid::merged([gem(), slab.at(0.0, 1.0, 0.0)])));
    assert_eq!(plate.subject_props().count(), 1);
}

#[test]
fn hidden_nodes_are_skipped_with_a_note() {
    for extension in ["WEBGI_object3d_extras", "KHR_node_visibility"] {
        let mut gltf = Gltf::of(&gem(), clear());
        gltf.part("", &gem().at(3.0, 0.0, 0.0), clear()).json["nodes"][1]["extensions"][extension] =
            json!({"visible": false});
        assert_is_gem(&gltf.scene(), &gem());
        assert_eq!(gltf.scene().notes, ["hidden nodes are skipped"]);
    }
}

#[test]
fn a_name_is_about_its_last_word_and_a_cut_in_the_bands_material_is_a_close_call() {
    let (gold, diamond) = (json!({"name": "m0"}), json!({"name": "m1"}));
    let ring = |name: &str, material: &Value| {
        let mut gltf = Gltf::of(&gem(), diamond.clone());
        gltf.part("", &band(), gold.clone()).part(name, &bar().at(3.0, 0.0, 0.0), material.clone()).scene()
    };
    let names = ["Shank_Diamonds", "Bezel Set Diamond", "diamond prong", "prong for diamond"];
    assert_eq!(names.map(|name| ring(name, &diamond).stones.len()), [2, 2, 1, 1]);
    assert_eq!(close_calls(&ring("", &gold)).len(), 1);
}

#[test]
fn a_name_makes_a_floor_of_glass_or_stone_but_none_of_a_metal_jewel() {
    let disc = lathe(32, &[(0.0, -1.0), (20.0, -1.0), (40.0, -1.0)]);
    let slab = lathe(32, &[(0.0, -1.0), (40.0, -1.0), (40.0, -2.0), (0.0, -2.0)]);
    let mirror = json!({"pbrMetallicRoughness": {"metallicFactor": 1, "roughnessFactor": 0.2}});
    let is_floor = |name: &str, solid: &Solid, material: Value| {
        let scene = Gltf::of(&gem(), clear()).part(name, solid, material).scene();
        assert_eq!(scene.stones.len(), 1);
        scene.props[0].is_backdrop
    };
    assert!(is_floor("Floor", &disc, clear()) && is_floor("Stone_Floor", &slab, Value::Null));
    assert!(is_floor("", &disc, mirror) && !is_floor("Colgante_Sol", &slab, json!({"name": "Gold"})));
}

#[test]
fn a_node_that_stands_twice_in_one_place_is_one_stone_and_a_lone_ball_gets_a_note() {
    let mut gltf = Gltf::of(&gem(), clear());
    gltf.push("nodes", json!({"mesh": 0}));
    assert_eq!((stones(&gltf), gltf.scene().notes.len()), (1, 1));
    assert!(scene("a.stl", binary_stl("", &bead(24))).notes[0].contains("pearl"));
}

#[test]
fn a_dark_stone_stays_dark_or_gets_a_note() {
    let stone = |mut material: Value, colour: [f32; 4]| {
        material["pbrMetallicRoughness"]["baseColorFactor"] = json!(colour);
        Gltf::of(&gem(), material).scene()
    };
    let blended = stone(json!({"alphaMode": "BLEND"}), [0.1, 0.1, 0.1, 0.8]);
    assert!(blended.stones[0].material.absorption.shown().max_element() < 0.2);
    assert_eq!(stone(json!({"name": "Black Onyx"}), [1.0; 4]).stones[0].material.name(), Some("onyx"));
    assert!(stone(json!({}), [0.0, 0.0, 0.0, 1.0]).notes[0].contains("black"));
}
