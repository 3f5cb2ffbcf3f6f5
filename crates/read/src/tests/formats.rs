//! Every way that a format can store one stone gives that stone.

use super::solids::*;
use super::writers::*;
use glam::{DAffine3, DQuat, DVec3};
use serde_json::{Value, json};

#[test]
fn a_buffer_may_be_embedded_or_beside_the_file_under_any_name() {
    let gltf = Gltf::of(&gem(), Value::Null);
    let embedded: String = gltf.bin.iter().map(|byte| format!("%{byte:02x}")).collect();
    assert_is_gem(&scene("a.gltf", gltf.text(&format!("data:application/octet-stream,{embedded}"))), &gem());
    for uri in ["my%20st%C3%A9in.bin", "my stéin.bin", ".\\my stéin.bin"] {
        let model = open_among(&[("a ❤.GLTF", gltf.text(uri).as_bytes()), ("my stéin.bin", &gltf.bin)]);
        assert_is_gem(&model.unwrap().scene(&[]).unwrap(), &gem());
    }
}

#[test]
fn node_transforms_compose_and_only_the_default_scene_is_drawn() {
    let mut gltf = Gltf::new();
    gltf.mesh(&gem(), Value::Null);
    let turn = DQuat::from_rotation_z(0.7);
    gltf.json["nodes"] = json!([
        {"children": [1, 3], "translation": [1e7 + 0.25, 2, 3], "rotation": turn.to_array()},
        {"mesh": 0, "scale": [2, 2, 2], "translation": [0, 1, 0]},
        {"mesh": 0},
        {"mesh": 0, "extensions": {"KHR_node_visibility": {"visible": false}}},
    ]);
    gltf.json["scenes"] = json!([{"nodes": [2]}, {"nodes": [0]}, {}]);
    gltf.json["scene"] = 1.into();
    let parent = DAffine3::from_rotation_translation(turn, DVec3::new(1e7 + 0.25, 2.0, 3.0));
    let scene = gltf.scene();
    assert_is_gem(&scene, &gem().moved(DAffine3::from_scale(DVec3::splat(2.0))).at(0.0, 1.0, 0.0).moved(parent));
    assert_eq!(scene.stones[0].shape_from_mesh, DAffine3::IDENTITY, "a lone stone is baked in its mesh's space");
}

#[test]
fn interleaved_quantised_positions_without_indices_are_read() {
    let mut gltf = Gltf::new();
    let corners: Vec<DVec3> = gem().corners().flatten().collect();
    let packed = corners.iter().map(|p| [7.0, 7.0, p.x, p.y, p.z, 7.0].map(|x| (x * 32767.0).round() as i16));
    let view = gltf.view(bytemuck::cast_slice(&packed.collect::<Vec<_>>()));
    gltf.json["bufferViews"][view]["byteStride"] = 12.into();
    gltf.json["accessors"] = json!([
        {"bufferView": view, "byteOffset": 4, "componentType": 5122, "normalized": true, "count": corners.len(), "type": "VEC3"}
    ]);
    gltf.json["meshes"] = json!([{"primitives": [{"attributes": {"POSITION": 0}}]}]);
    assert_is_gem(&gltf.scene(), &gem());
}

#[test]
fn sparse_values_replace_dense_ones() {
    let mut dented = gem();
    (dented.positions[9], dented.positions[20]) = (DVec3::ZERO, DVec3::ONE);
    let mut gltf = Gltf::of(&dented, Value::Null);
    let indices = gltf.view(&[9, 20]);
    let values = gltf.view(bytemuck::bytes_of(&[9, 20].map(|i| gem().positions[i].as_vec3())));
    gltf.json["accessors"][0]["sparse"] = json!({"count": 2, "indices": {"bufferView": indices, "componentType": 5121}, "values": {"bufferView": values}});
    assert_is_gem(&gltf.scene(), &gem());
}

#[test]
fn strips_and_fans_are_triangles_and_lines_are_skipped_with_a_note() {
    let mut gltf = Gltf::new();
    let positions = gltf.floats(gem().positions.iter().map(|p| p.to_array()));
    let row = |row: u32| (0..9).map(move |side| 8 * row + side % 8);
    let strip = |top: u32| row(top + 1).zip(row(top)).flat_map(<[u32; 2]>::from).collect::<Vec<_>>();
    let (table, pavilion) = ([0].into_iter().chain(row(1).rev()).collect(), [32].into_iter().chain(row(3)).collect());
    let primitives = [(6, table), (5, strip(1)), (5, strip(2)), (6, pavilion), (3, strip(1))].map(
        |(mode, list)| json!({"mode": mode, "attributes": {"POSITION": positions}, "indices": gltf.indices(&list)}),
    );
    gltf.json["meshes"] = json!([{"primitives": primitives}]);
    let scene = gltf.scene();
    assert_is_gem(&scene, &gem());
    assert_eq!(scene.shapes[0].mesh.repairs().flipped_triangles, 0);
    assert_eq!(scene.notes, ["lines and points are skipped"]);
}

#[test]
fn gpu_instances_are_stones_of_one_shape_even_when_mirrored() {
    let mut gltf = Gltf::of(&lopsided_gem(), clear());
    let turn = DQuat::from_rotation_x(1.0);
    let attributes = json!({
        "TRANSLATION": gltf.floats([[0.0; 3], [5.0, 0.0, 0.0]]),
        "ROTATION": gltf.floats([DQuat::IDENTITY.to_array(), turn.to_array()]),
        "SCALE": gltf.floats([[1.0; 3], [-2.0, 2.0, 2.0]]),
    });
    gltf.json["nodes"][0]["extensions"] = json!({"EXT_mesh_gpu_instancing": {"attributes": attributes}});
    let scene = gltf.scene();
    assert_eq!((scene.stones.len(), scene.shapes.len()), (2, 1));
    let second = DAffine3::from_scale_rotation_translation(DVec3::new(-2.0, 2.0, 2.0), turn, 5.0 * DVec3::X);
    assert_fills(&scene, &scene.stones[1], &lopsided_gem().moved(second), 1e-5);
}

#[test]
fn compressed_rings_give_six_stones_of_one_shape_with_flat_facets() {
    for ring in [DRACO_RING, MESHOPT_RING] {
        let scene = scene("ring.glb", ring);
        assert_eq!((scene.stones.len(), scene.shapes.len(), scene.props.len()), (6, 1, 1));
        assert_eq!(scene.shapes[0].mesh.planes().len(), GEM_FACETS);
        for step in 0..6 {
            let expected = lopsided_gem().at(0.0, 0.0, 6.5).moved(DAffine3::from_rotation_y(f64::from(step)));
            let centre = |stone: &&gemcube_model::Stone| scene.world_from_unit(stone).translation;
            let stone = scene.stones.iter().find(|stone| centre(stone).distance(expected.positions[0]) < 1.0);
            assert_fills(&scene, stone.unwrap(), &expected, 3e-3);
        }
    }
}

#[test]
fn draco_data_is_believed_over_its_accessors_counts() {
    let mut gltf = Gltf::from_glb(DRACO_RING);
    gltf.json["accessors"].as_array_mut().unwrap().iter_mut().for_each(|accessor| accessor["count"] = 9000.into());
    assert_eq!(gltf.scene().stones.len(), 6);
}

#[test]
fn text_files_read_the_same_however_they_were_saved() {
    let gltf = Gltf::of(&gem(), Value::Null);
    for (name, text) in [("a.obj", obj(&gem())), ("a.stl", text_stl("", &gem())), ("a.gltf", gltf.text("a.bin"))] {
        let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let saved =
            [text.replace('\n', "\r\n"), text.replace('\n', "\r"), text.replace(' ', "\t"), format!("\u{feff}{text}")];
        for bytes in saved.map(String::into_bytes).into_iter().chain([utf16]) {
            let model = open_among(&[(name, &bytes), ("a.bin", &gltf.bin)]);
            assert_is_gem(&model.unwrap().scene(&[]).unwrap(), &gem());
        }
    }
    assert_is_gem(&scene("A.STL", text_stl("", &gem()).to_uppercase()), &gem());
}

#[test]
fn a_binary_stl_may_start_with_the_word_solid() {
    assert_is_gem(&scene("a.stl", binary_stl("solid made by CAD\n", &gem())), &gem());
}

#[test]
fn every_solid_of_a_text_stl_is_read() {
    let scene = scene("a.stl", text_stl("shank", &band()) + &text_stl("ruby", &gem().at(0.0, 0.0, 6.0)));
    assert_eq!((scene.stones.len(), scene.props.len()), (1, 1));
    assert_eq!(gemcube_model::Species::of(&scene.stones[0].material).unwrap().name, "ruby");
}

#[test]
fn a_concave_obj_face_is_not_fanned_over_its_notch() {
    let text =
        "v 2 1 0\nv 1 1 0 # the notch\nv 1 2 0\nv 0 2 0\nv 0 0 0\nv 2 0 0\nf 1//1 2//1 3//1 \\\n 4//1 5//1 6//1\n";
    let scene = scene("a.obj", text);
    let mesh = &scene.meshes[0];
    let corners = mesh.triangles.iter().map(|triangle| triangle.map(|i| mesh.positions[i as usize]));
    let areas: Vec<f32> = corners.map(|[a, b, c]| (b - a).cross(c - a).z / 2.0).collect();
    assert!(areas.iter().all(|&area| area >= 0.0), "{areas:?}");
    assert_eq!(areas.iter().sum::<f32>(), 3.0);
}
