use crate::TestDir;
use glam::{DMat4, DVec3};

/// Two tetrahedra of one shape, the second moved and twice as large, and a third of another.
const THREE_STONES: &str = "usemtl Ruby\n\
    v 0 0 0\nv 2 0 0\nv 0 2.5 0\nv 0 0 3\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n\
    v 5 0 0\nv 9 0 0\nv 5 5 0\nv 5 0 6\nf 5 7 6\nf 5 6 8\nf 6 7 8\nf 7 5 8\n\
    v 15 0 0\nv 17 0 0\nv 15 2 0\nv 15 0 2\nf 9 11 10\nf 9 10 12\nf 10 11 12\nf 11 9 12\n";

#[test]
fn a_bake_reports_its_test_and_draws_the_same_picture_from_its_file() {
    let dir = TestDir::new().with("lopsided.glb", "stone.glb");
    let report = dir.json("bake stone.glb -o stone.ktx2 --preview cube.png");
    assert!(report["shapes"][0]["paths_right"].as_f64().unwrap() > 99.5 && report["manifest"].is_null());
    assert_eq!(dir.picture("cube.png").dimensions(), (8 * 256, 3 * 256));
    for tracer in ["baked", "distance"] {
        dir.succeed(&format!("render stone.glb -o fresh.png --size 32x32 --samples 1 --tracer {tracer}"));
        dir.succeed(&format!(
            "render stone.glb -o saved.png --size 32x32 --samples 1 --tracer {tracer} --bake stone.ktx2"
        ));
        assert_eq!(dir.read("fresh.png"), dir.read("saved.png"));
    }
    dir.run("render round -o other.png --bake stone.ktx2").assert_refused(1, &["stone.ktx2", "another mesh"]);
}

#[test]
fn equal_stones_share_a_bake_and_the_manifest_places_each() {
    let dir = TestDir::new();
    dir.write("three.obj", THREE_STONES);
    dir.succeed("bake three.obj -o out/three.ktx2 --resolution 16 --compress");
    assert_eq!(dir.names_in("out"), ["three.0.ktx2", "three.1.ktx2", "three.json"]);
    let manifest: serde_json::Value = serde_json::from_slice(&dir.read("out/three.json")).unwrap();
    let stone = &manifest["stones"][1];
    assert!(manifest["version"] == 1 && stone["shape"] == manifest["stones"][0]["shape"]);
    let bake_from_mesh: DMat4 = serde_json::from_value(stone["bake_from_mesh"].clone()).unwrap();
    let centre: DVec3 =
        serde_json::from_value(manifest["shapes"][stone["shape"].as_u64().unwrap() as usize]["centre"].clone())
            .unwrap();
    assert!(bake_from_mesh.transform_point3(DVec3::new(6.0, 1.25, 1.5)).abs_diff_eq(centre, 1e-4));
    dir.succeed("render three.obj -o three.png --size 16x16 --samples 1 --bake out/three.json");
    assert_eq!(
        dir.json("bake three.obj -o out/three.ktx2 --resolution 16 --compress --skip-up-to-date")["up_to_date"][0],
        "three.obj"
    );
    for (input, older) in [("round", "three.0.ktx2"), ("three.obj", "three.ktx2")] {
        let notes = dir.succeed(&format!("bake {input} -o out/three.ktx2 --resolution 16")).stderr;
        assert!(notes.contains(&format!("{older} is an older file")), "{notes}");
    }
}

#[test]
fn a_bake_overwrites_no_stranger_and_is_redone_when_a_file_is_gone() {
    let dir = TestDir::new();
    dir.write("three.obj", THREE_STONES);
    dir.write("three.0.obj", THREE_STONES);
    dir.write("mine.json", "{}");
    dir.run("bake three.obj -o mine.ktx2 --resolution 16 --skip-up-to-date")
        .assert_refused(1, &["mine.json", "overwrite"]);
    dir.run("bake . -o {name}.ktx2").assert_refused(2, &["three.0.ktx2"]);
    assert_eq!((dir.read("mine.json"), dir.names_in(".").len()), (b"{}".into(), 3));

    dir.succeed("bake three.obj -o out/a.ktx2 --resolution 16");
    std::fs::remove_file(dir.path("out/a.1.ktx2")).unwrap();
    dir.succeed("bake three.obj -o out/a.ktx2 --resolution 16 --skip-up-to-date");
    assert_eq!(dir.names_in("out"), ["a.0.ktx2", "a.1.ktx2", "a.json"]);
}

#[test]
fn each_format_keeps_its_own_manifest() {
    let dir = TestDir::new();
    for format in ["dds", "exr", "ktx2"] {
        dir.succeed(&format!("bake round -o out/a.{format} --resolution 16"));
    }
    assert_eq!(dir.names_in("out"), ["a.dds", "a.dds.json", "a.exr", "a.exr.json", "a.ktx2"]);
}

#[test]
fn a_bake_is_refused_for_a_stone_that_differs_by_one_small_facet() {
    let dir = TestDir::new();
    dir.succeed("export round -o round.asc");
    dir.write("nicked.asc", [dir.read("round.asc"), b"a -20 0.82 1 n nick\n".into()].concat());
    dir.succeed("bake round.asc -o round.ktx2 --resolution 16");
    dir.run("render nicked.asc -o out.png --bake round.ktx2").assert_refused(1, &["another mesh"]);
}

#[test]
fn saved_surroundings_show_the_floor_below_a_stone_and_the_sky_above() {
    let dir = TestDir::new().with("pieces/collar.glb", "collar.glb");
    let manifest = |flags: &str| -> serde_json::Value {
        dir.succeed(&format!("bake collar.glb -o collar.dds --resolution 16 {flags}"));
        serde_json::from_slice(&dir.read("collar.dds.json")).unwrap()
    };
    assert_eq!(manifest("")["version"], 1);
    let manifest = manifest("--surroundings --skip-up-to-date");
    let saved = &manifest["surroundings"];
    let texels: Vec<[u32; 4]> = bytemuck::pod_collect_to_vec(&dir.read(saved["file"].as_str().unwrap()));
    let side = saved["outlooks"][0]["side"].as_u64().unwrap() as usize;
    assert!(manifest["version"] == 2 && texels.len() == side * side);
    // On the square, −Y is the middle of the first row and +Y that of the last.
    let [below, above] = [0, side - 1].map(|row| texels[row * side + side / 2]);
    assert!(above == [0; 4] && below[2] >> 30 == 2 && saved["seen_parts"][below[2] as usize % (1 << 30)] == 2);
    let stored = f64::from(below[0] & 0xffff) / 65535.0;
    let shape = &manifest["shapes"][0];
    let height = shape["centre"][1].as_f64().unwrap() + 0.9417;
    assert!((stored / (1.0 - stored) * shape["radius"].as_f64().unwrap() - height).abs() < 0.01);
}

#[test]
#[cfg(feature = "rhino")]
fn a_bake_of_a_rhino_block_where_it_stands_still_serves_its_file_and_no_other() {
    let dir = TestDir::new().with("import/blocks_v8.3dm", "a.3dm").with("import/blocks_as_placed.ktx2", "old.ktx2");
    let small = "--size 32 --samples 1 --surroundings none";
    dir.succeed(&format!("render a.3dm -o fresh.png {small}"));
    dir.succeed(&format!("render a.3dm -o saved.png --bake old.ktx2 {small}"));
    assert_eq!(dir.read("saved.png"), dir.read("fresh.png"));
    dir.run("render round -o a.png --bake old.ktx2").assert_refused(1, &["another mesh"]);
}
