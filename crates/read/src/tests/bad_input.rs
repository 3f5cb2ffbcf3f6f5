//! Each fault is refused with the file's name and its cause.

use super::solids::*;
use super::writers::*;
use serde_json::{Value, json};

#[track_caller]
fn assert_refused(name: &str, bytes: impl AsRef<[u8]>, cause: &str) {
    let message = format!("{:#}", open(name, bytes).err().expect("the file is refused"));
    assert!(message.contains(name) && message.contains(cause), "{message}");
}

#[track_caller]
fn assert_edit_refused(cause: &str, edit: impl FnOnce(&mut Gltf)) {
    let mut gltf = Gltf::of(&gem(), Value::Null);
    edit(&mut gltf);
    assert_refused("edited.glb", gltf.glb(), cause);
}

#[test]
fn what_is_not_a_model_is_named_for_what_it_is() {
    for name in &crate::formats::extensions().iter().map(|extension| format!("a.{extension}")).collect::<Vec<_>>() {
        assert_refused(name, "", "empty");
        assert_refused(name, "\n<!DOCTYPE html><title>Sign in</title>", "web page");
        assert_refused(name, "version https://git-lfs.github.com/spec/v1\n", "git lfs pull");
        assert_refused(name, png([0; 4]), "not ");
    }
    assert_refused("a.step", "data", ".glb, .gltf");
    assert_refused("a.gltf", r#"{"asset": {"version": "1.0"}, "nodes": {}}"#, "glTF 1");
    assert_refused("a.obj", "v 0 0 0\nv 1 0 0\nl 1 2\n", "no triangles");
}

#[test]
fn a_file_cut_off_anywhere_is_refused() {
    let gltf = Gltf::of(&gem(), Value::Null);
    let (text, stl) = (gltf.text("a.bin").into_bytes(), binary_stl("", &gem()));
    for (name, bytes, shortest) in [("a.glb", gltf.glb(), 4), ("a.gltf", text, 1), ("a.stl", stl, 84)] {
        (shortest..bytes.len()).step_by(37).for_each(|length| assert_refused(name, &bytes[..length], "cut off"));
    }
    let text = text_stl("", &gem());
    assert_refused("a.stl", text.trim_end_matches("endsolid\n"), "cut off");
}

#[test]
fn a_buffer_must_be_a_whole_local_file() {
    let gltf = Gltf::of(&gem(), Value::Null);
    assert_refused("a.gltf", gltf.text("lost.bin"), "`lost.bin`: no such file");
    assert_refused("a.gltf", gltf.text("https://example.invalid/a.bin"), "network");
    assert_refused("a.gltf", gltf.text("\\\\example.invalid\\a.bin"), "network");
    let short = open_among(&[("a.gltf", gltf.text("a.bin").as_bytes()), ("a.bin", &gltf.bin[..99])]);
    assert!(format!("{:#}", short.err().unwrap()).contains("cut off"));
}

#[cfg(unix)]
#[test]
fn a_pipe_is_refused_without_waiting_for_a_writer() {
    let folder = tempfile::tempdir().unwrap();
    let (pipe, model) = (folder.path().join("pipe.glb"), folder.path().join("a.gltf"));
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    std::fs::write(&model, Gltf::of(&gem(), Value::Null).text("pipe.glb")).unwrap();
    for path in [pipe, model] {
        assert!(format!("{:#}", open_path(&path).err().unwrap()).contains("not a regular file"));
    }
}

#[test]
fn references_must_lead_somewhere_and_not_in_a_circle() {
    assert_edit_refused("cycle", |gltf| gltf.json["nodes"] = json!([{"children": [1]}, {"mesh": 0, "children": [0]}]));
    assert_edit_refused("node 7 does not exist", |gltf| gltf.json["nodes"][0]["children"] = json!([7]));
    assert_edit_refused("mesh 7 does not exist", |gltf| gltf.json["nodes"][0]["mesh"] = 7.into());
    assert_edit_refused("accessor 7 does not exist", |gltf| {
        gltf.first_primitive()["attributes"]["POSITION"] = 7.into()
    });
    assert_edit_refused("index 40 is out of range", |gltf| {
        gltf.first_primitive()["indices"] = gltf.indices(&[0, 1, 40]).into()
    });
    assert_refused("a.obj", "v 0 0 0\nf 1 1 -2\n", "line 2: vertex index -2 is out of range");
}

#[test]
fn numbers_must_be_finite_and_written_with_a_point() {
    let mut solid = gem();
    solid.positions[9].y = f64::NAN;
    assert_refused("a.glb", Gltf::of(&solid, Value::Null).glb(), "NaN");
    assert_refused("a.obj", obj(&solid), "NaN");
    assert_refused("a.stl", binary_stl("", &solid), "NaN");
    assert_edit_refused("not finite", |gltf| gltf.json["nodes"][0]["scale"] = json!([1e300, 1, 1]));
    assert_edit_refused("past the limit of 1e18", |gltf| gltf.json["nodes"][0]["scale"] = json!([1e37, 1, 1]));
    assert_refused("a.obj", "v 0,5 1 1\n", "line 1: `0,5` is not a number");
}

#[test]
fn counts_must_be_backed_by_data() {
    assert_edit_refused("holds only 40", |gltf| gltf.json["accessors"][0]["count"] = u64::MAX.into());
    assert_edit_refused("limit of 25000000 triangles", |gltf| gltf.json["accessors"][1]["count"] = u64::MAX.into());
    assert_edit_refused("no buffer view", |gltf| {
        gltf.json["accessors"][1] = json!({"componentType": 5125, "count": 60_000_000, "type": "SCALAR"});
    });
    assert_edit_refused("holds only", |gltf| {
        let (indices, values) = (json!({"bufferView": 1, "componentType": 5125}), json!({"bufferView": 0}));
        gltf.json["accessors"][0]["sparse"] = json!({"count": 1u64 << 60, "indices": indices, "values": values});
    });
    let mut ring = Gltf::from_glb(MESHOPT_RING);
    ring.json["bufferViews"][0]["extensions"]["EXT_meshopt_compression"]["count"] = 400_000_000.into();
    assert_refused("a.glb", ring.glb(), "cannot hold");
}

#[test]
fn nodes_and_instances_cannot_multiply_a_mesh_past_the_limits() {
    assert_edit_refused("limit of 1000000 nodes", |gltf| {
        (0..60).for_each(|node| _ = gltf.push("nodes", json!({"children": [node, node]})));
    });
    let instanced = |solid: Solid, count: usize| {
        let mut gltf = Gltf::of(&solid, clear());
        let zeros = gltf.push("accessors", json!({"componentType": 5126, "count": count, "type": "VEC3"}));
        gltf.json["nodes"][0]["extensions"] =
            json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": zeros}}});
        gltf.glb()
    };
    assert_refused("a.glb", instanced(gem(), 250_001), "limit of 250000 stones");
    assert_refused("a.glb", instanced(bead(64), 60_000), "counting every copy");
}

#[test]
fn a_required_extension_is_refused_unless_it_only_changes_looks() {
    assert_edit_refused("ACME_shapes", |gltf| gltf.json["extensionsRequired"] = json!(["ACME_shapes"]));
    let mut gltf = Gltf::of(&gem(), Value::Null);
    gltf.json["extensionsRequired"] = json!(["KHR_materials_volume", "KHR_texture_basisu"]);
    assert_is_gem(&gltf.scene(), &gem());
}
