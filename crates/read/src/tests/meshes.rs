//! Meshes from memory.

use crate::{Mesh, MeshMaterial, Meshes, Subject};
use gemcube_model::{Gem, Metal, Scene, options::Recipe};
use glam::{DMat4, DVec3, Vec3};
use proptest::prelude::*;

fn scene(meshes: Vec<Mesh>) -> anyhow::Result<Scene> {
    Subject::from_meshes("mine", Meshes { meshes, ..Meshes::default() })?.scene(&Recipe::default())
}

fn brilliant(material: MeshMaterial) -> Mesh {
    let round = Subject::open("round".as_ref()).unwrap().scene(&Recipe::default()).unwrap();
    let mesh = &round.shapes[0].mesh;
    Mesh {
        positions: mesh.positions().into(),
        triangles: mesh.triangles().into(),
        materials: vec![material],
        ..Mesh::default()
    }
}

fn built_in(name: &str) -> MeshMaterial {
    MeshMaterial { built_in: Some(name.into()), ..MeshMaterial::default() }
}

#[test]
fn every_built_in_gem_and_metal_is_itself() {
    for gem in Gem::all() {
        let scene = scene(vec![brilliant(built_in(gem.name().unwrap()))]).unwrap();
        let found = scene.stones.first().map(|stone| stone.material);
        let name = found.map_or_else(|| scene.props[0].surface.gem.map(|own| own.name), |own| own.name());
        assert!(name == gem.name() && (gem.is_opaque() || found == Some(gem)), "{gem:?} {found:?}");
    }
    for metal in Metal::all() {
        let scene = scene(vec![Mesh { name: "Diamond".into(), ..brilliant(built_in(metal.name())) }]).unwrap();
        assert_eq!(scene.props.first().map(|prop| prop.surface.base_colour), Some(metal.colour()), "{metal:?}");
    }
}

#[test]
fn red_glass_stays_red_in_each_instance_of_one_shape() {
    let glass = MeshMaterial { colour: Some(Vec3::new(0.9, 0.02, 0.05)), ior: Some(1.76), ..MeshMaterial::default() };
    let instances = [0.0, 3.0].map(|x| (format!("at {x}"), DMat4::from_translation(DVec3::X * x))).into();
    let scene = scene(vec![Mesh { instances, ..brilliant(glass) }]).unwrap();
    assert_eq!((scene.shapes.len(), &scene.parts[1].name[..]), (1, "at 3"));
    let shown = scene.stones[1].material.absorption.shown();
    assert!(scene.stones[1].material.ior == 1.76 && shown.x > 10.0 * shown.y, "{shown}");
}

#[test]
fn red_plastic_is_no_ruby_unless_it_is_named_one() {
    for (name, stones) in [("Paint", 0), ("Ruby", 1)] {
        let paint =
            MeshMaterial { name: name.into(), colour: Some(Vec3::X), roughness: 0.3, ..MeshMaterial::default() };
        assert_eq!(scene(vec![brilliant(paint)]).unwrap().stones.len(), stones, "{name}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::with_cases(200) })]

    #[test]
    fn any_arrays_give_a_scene_or_an_error(
        positions in prop::collection::vec(prop::array::uniform3(prop_oneof![9 => -1f32..1.0, 1 => prop::num::f32::ANY]), 0..7),
        triangles in prop::collection::vec(prop::array::uniform3(0u32..6), 0..8),
        triangle_materials in prop::collection::vec(0u32..2, 0..3),
    ) {
        let positions = positions.into_iter().map(Vec3::from).collect();
        let outcome = scene(vec![Mesh { positions, triangles, triangle_materials, ..Mesh::default() }]);
        let has_panicked = outcome.is_err_and(|error| format!("{error:#}").contains(crate::guard::PANICKED));
        prop_assert!(!has_panicked);
    }
}
