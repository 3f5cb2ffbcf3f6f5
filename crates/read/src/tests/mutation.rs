//! Damages good files at random. Each must then be refused by name, or give a sound scene.

use super::solids::*;
use super::trade_formats::{fbx_ring, ply_ring, threemf_ring};
use super::trade_writers::{PLY_ENCODINGS, threemf};
use super::writers::*;
use fastrand::Rng;
use gemcube_model::Scene;
use serde_json::{Value, json};
use std::time::{Duration, Instant};

fn rich_gltf() -> Gltf {
    let volume = json!({"attenuationDistance": 2, "attenuationColor": [1, 0.5, 0.2]});
    let extensions = json!({"KHR_materials_ior": {"ior": 2}, "KHR_materials_volume": volume,
        "KHR_materials_dispersion": {"dispersion": 0.3}, "WEBGI_materials_diamond": {"color": 255, "absorptionFactor": 1}});
    let mut gltf = Gltf::of(&bezel(), json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}));
    gltf.part("gem", &gem(), json!({"extensions": extensions})).part("", &gem().only(|p| p.y > 0.0), Value::Null);
    gltf.part("", &gem().only(|p| p.y <= 0.0), Value::Null);
    gltf.first_primitive()["attributes"]["TEXCOORD_0"] =
        gltf.floats(bezel().positions.iter().map(|p| [p.x, p.z])).into();
    gltf.first_primitive()["attributes"]["NORMAL"] = 0.into();
    gltf.first_primitive()["mode"] = 4.into();
    gltf.json["textures"] = json!([{"source": 0}]);
    gltf.json["images"] = json!([{"bufferView": gltf.view(&png([9; 4]))}]);
    let indices = json!({"bufferView": gltf.view(&[1, 5]), "componentType": 5121, "byteOffset": 0});
    gltf.json["accessors"][0]["sparse"] = json!({"count": 2, "indices": indices, "values": {"bufferView": 0}});
    gltf.json["bufferViews"][2]["byteStride"] = 12.into();
    let attributes =
        json!({"SCALE": gltf.floats([[1.0; 3], [-1.0, 2.0, 1.0]]), "ROTATION": gltf.floats([[0.5; 4]; 2])});
    gltf.json["nodes"][1]["extensions"] = json!({"EXT_mesh_gpu_instancing": {"attributes": attributes}});
    gltf.push(
        "nodes",
        json!({"children": [0, 1, 2], "scale": [1, 1, 1], "translation": [0, 0, 0], "rotation": [0, 0, 0, 1]}),
    );
    gltf
}

fn odd_value(random: &mut Rng) -> Value {
    let odd = json!([
        0,
        -1,
        255,
        65536,
        4294967295u32,
        u64::MAX,
        1e-30,
        1e-300,
        1e18,
        1e37,
        0.5,
        5121,
        5122,
        5126,
        "VEC4",
        null,
        [],
        {}
    ]);
    if random.bool() { random.u8(..9).into() } else { random.choice(odd.as_array().unwrap()).unwrap().clone() }
}

fn damage_json(value: &mut Value, random: &mut Rng) {
    let child = match value {
        Value::Array(items) => random.choice(items.iter_mut()),
        Value::Object(fields) => random.choice(fields.values_mut()),
        _ => None,
    };
    match child {
        Some(child) if random.u8(..40) > 0 => damage_json(child, random),
        _ => *value = odd_value(random),
    }
}

fn damage_bytes(bytes: &mut Vec<u8>, random: &mut Rng) {
    let at = random.usize(..bytes.len());
    match random.u8(..8) {
        0 => _ = bytes.splice(at..at, odd_value(random).to_string().into_bytes()),
        1 | 2 => bytes[at] = bytes[random.usize(..bytes.len())],
        3 | 4 => bytes[at] = random.u8(..),
        _ => bytes[at] ^= 1 << random.u8(..8),
    }
}

fn damaged(seed: u64, gltfs: &[Gltf]) -> (&'static str, Vec<u8>) {
    let random = &mut Rng::with_seed(seed);
    let jewel = Solid::merged([gem(), prong().at(1.0, 0.0, 0.0)]);
    let mut gltf = random.choice(gltfs).unwrap().clone();
    let (name, mut bytes) = match seed % 16 {
        0 => {
            ("a.obj", format!("o a\nusemtl b\nvt 0 1\nvn 0 1 0\n{}f 9/1/1 12/1/1 10 11 \\\n 15\n", obj(&jewel)).into())
        }
        1 => ("a.stl", text_stl("a", &jewel).into()),
        2 => ("a.stl", binary_stl("", &jewel)),
        3 => ("a.glb", gltf.glb()),
        10 | 11 => ("a.fbx", random.choice(fbx_ring()).unwrap()),
        12 => ("a.ply", ply_ring(random.choice(PLY_ENCODINGS).unwrap())),
        13 if random.bool() => ("a.3mf", threemf(&threemf_ring())),
        13 | 14 => {
            let mut models = threemf_ring();
            damage_bytes(random.choice(&mut models).unwrap(), random);
            return ("a.3mf", threemf(&models));
        }
        15 if cfg!(feature = "rhino") => {
            let blocks = &include_bytes!("../../../../tests/data/import/blocks_v8.3dm")[..];
            let subd = include_bytes!("../../../../tests/data/import/subd_v8.3dm");
            ("a.3dm", if random.bool() { blocks } else { subd }.into())
        }
        4..7 => {
            (0..random.u8(1..4)).for_each(|_| damage_bytes(&mut gltf.bin, random));
            return ("a.glb", gltf.glb());
        }
        _ => {
            (0..random.u8(1..4)).for_each(|_| damage_json(&mut gltf.json, random));
            return ("a.glb", gltf.glb());
        }
    };
    (0..random.u8(1..4)).for_each(|_| damage_bytes(&mut bytes, random));
    (name, bytes)
}

fn assert_sound(scene: &Scene) {
    assert!(scene.points().all(|point| point.as_vec3().is_finite()), "a point is not finite");
    for stone in &scene.stones {
        let absorption = stone.material.absorption.coefficients();
        assert!(absorption.is_finite() && stone.material.ior > 1.0 && stone.material.dispersion.is_finite());
        assert!(scene.shapes[stone.shape].mesh.planes().iter().all(|plane| plane.is_finite()));
    }
    for mesh in &scene.meshes {
        assert!(mesh.normals.len() == mesh.positions.len() && mesh.normals.iter().all(|normal| normal.is_normalized()));
        assert!(mesh.triangles.as_flattened().iter().all(|&vertex| (vertex as usize) < mesh.positions.len()));
    }
}

fn assert_measurable(model: crate::model::Model) {
    let recipe = gemcube_model::options::Recipe { pair: Some(true), ..Default::default() };
    let scene = crate::Subject::File(model.into()).scene(&recipe).unwrap();
    assert_sound(&scene);
    assert!(gemcube_model::Pose::of(&scene).axes().iter().all(|axis| axis.is_finite()), "its pose is not finite");
    assert!(gemcube_model::size::Scale::of(&scene, &Default::default()).mm_per_unit > 0.0);
    assert!(scene.shapes.iter().all(|shape| !shape.trade_name().is_empty() && shape.narrow_width() != Some(0.0)));
}

/// It prints the slowest seed, for a look at what could hang.
fn run(seeds: impl Iterator<Item = u64>) {
    let gltfs = [rich_gltf(), Gltf::from_glb(DRACO_RING), Gltf::from_glb(MESHOPT_RING)];
    let (mut failed, mut opened, mut refused, mut slowest) = (Vec::new(), 0, 0, (Duration::ZERO, 0));
    for seed in seeds {
        let ((name, bytes), start) = (damaged(seed, &gltfs), Instant::now());
        let outcome = std::panic::catch_unwind(|| {
            let model = open(name, &bytes).map_err(|error| {
                assert!(error.to_string().contains(name) && !format!("{error:#}").contains(crate::guard::PANICKED));
            })?;
            assert_sound(&model.scene(&[]).unwrap());
            model.scene(&[("*".into(), seed % 4 == 0)]).iter().for_each(assert_sound);
            if seed % 29 == 0 {
                assert_measurable(model);
            }
            Ok(())
        });
        slowest = slowest.max((start.elapsed(), seed));
        match outcome {
            Ok(Ok(())) => opened += 1,
            Ok(Err(())) => refused += 1,
            Err(_) => failed.push(seed),
        }
    }
    println!("{opened} opened, {refused} refused; the slowest, with its seed: {slowest:?}");
    assert!(failed.is_empty(), "these seeds fail: {failed:?}");
    assert!(opened > 0 && refused > 0);
}

#[test]
fn damaged_files_are_refused_or_sound() {
    run(0..640);
}

#[test]
#[ignore = "takes minutes"]
fn many_damaged_files_are_refused_or_sound() {
    let seeds = std::env::var("SEEDS").map_or(100_000, |count| count.parse().unwrap());
    run(0..seeds);
}
