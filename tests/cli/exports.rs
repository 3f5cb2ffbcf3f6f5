//! An exported model arrives in another program at its size, the right way up, and with its materials.

use crate::TestDir;
use gemcube::{Scene, Settings};
use serde_json::Value;

/// A gold box of 2 × 4 × 10 mm.
fn bar() -> String {
    let corners: String = (0..8).map(|i| format!("v {} {} {}\n", 2 * (i & 1), 2 * (i & 2), 10 * (i >> 2))).collect();
    format!("usemtl Gold\n{corners}f 1 3 4 2\nf 5 6 8 7\nf 1 2 6 5\nf 3 7 8 4\nf 1 5 7 3\nf 2 4 8 6\n")
}

fn json_of(glb: &[u8]) -> Value {
    serde_json::from_slice(&glb[20..20 + u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize]).unwrap()
}

#[test]
fn a_gltf_is_in_metres_and_its_props_are_two_sided_and_named() {
    let dir = TestDir::new();
    dir.write("bar.obj", bar());
    dir.succeed("export bar.obj --units mm --not-stone 0 --metal rose-gold -o bar.glb");
    let (_, radius) = Scene::open(dir.path("bar.glb"), &Settings::default()).unwrap().bounds().unwrap();
    assert!((radius / (120f64.sqrt() / 2e3) - 1.0).abs() < 1e-3, "{radius}");
    let material = &json_of(&dir.read("bar.glb"))["materials"][0];
    assert!(material["doubleSided"] == true && material["name"].as_str().unwrap().contains("rose"), "{material}");
}

#[test]
fn a_stated_weight_survives_an_export() {
    let dir = TestDir::new();
    dir.succeed("export round --part-carat centre=0.03 -o small.glb");
    let inspected = dir.json("inspect small.glb");
    assert!((inspected["total_carats"].as_f64().unwrap() - 0.03).abs() < 5e-4, "{inspected}");
    assert!(!inspected["notes"].to_string().contains("assumed"), "{inspected}");
}

#[test]
#[cfg(feature = "rhino")]
fn an_stl_keeps_the_axes_of_a_file_that_has_z_up() {
    let dir = TestDir::new().with("import/blocks_v8.3dm", "blocks.3dm");
    let (input, settings) = ("blocks.3dm", Settings::default());
    dir.succeed(&format!("export {input} -o blocks.stl"));
    let extent = |name: &str| {
        let scene = Scene::open(dir.path(name), &settings).unwrap();
        let parts = scene.parts();
        let points = || {
            parts.iter().flat_map(|part| {
                part.mesh().positions.into_iter().map(|point| part.transform().transform_point3(point))
            })
        };
        (points().reduce(glam::DVec3::max).unwrap() - points().reduce(glam::DVec3::min).unwrap()).normalize()
    };
    // A scene has Y up, so Rhino's Z has become its Y, while an STL is read as it lies.
    let (upright, stl) = (extent(input), extent("blocks.stl"));
    assert!(
        (upright.y - upright.z).abs() > 0.05
            && stl.abs_diff_eq(glam::DVec3::new(upright.x, upright.z, upright.y), 1e-3),
        "{upright} {stl}"
    );
}

#[test]
fn a_prop_with_a_stones_material_name_reopens_as_a_prop() {
    let dir = TestDir::new();
    dir.write("ring.obj", crate::web::ring().replace("o Ruby", "o Bead"));
    dir.succeed("export ring.obj --not-stone Bead --stone Sapphire -o ring.glb");
    assert_eq!(dir.json("inspect ring.glb")["stones"], 1);
}
