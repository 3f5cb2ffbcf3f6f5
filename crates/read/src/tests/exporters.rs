//! Materials and leftovers, as exporters and CAD programs write them.

use super::solids::*;
use super::writers::*;
use gemcube_model::Scene;
use glam::{Vec2, Vec3};
use serde_json::{Value, json};

const GOLD: Vec3 = Vec3::new(1.0, 0.77, 0.34);

fn ring(metal: Value, stone: Value) -> Gltf {
    let mut gltf = Gltf::of(&band(), metal);
    gltf.part("", &gem().at(6.5, 0.0, 0.0), stone);
    gltf
}

#[track_caller]
fn assert_is_diamond_in_gold(scene: &Scene) {
    let metal: Vec<_> = scene.metal_props().map(|prop| &prop.surface).collect();
    assert!(metal.len() == 1 && metal[0].metallic > 0.9 && metal[0].base_colour.abs_diff_eq(GOLD, 0.02), "{metal:?}");
    assert!(scene.stones.len() == 1 && scene.stones[0].material.absorption.shown().min_element() > 0.9);
}

/// Adds a texture of these pixels in a row, and gives each mesh one UV.
fn textured(gltf: &mut Gltf, pixels: &[[u8; 4]], uv: impl Fn(usize, usize) -> [f64; 2]) {
    let mut bytes = std::io::Cursor::new(Vec::new());
    let image = image::RgbaImage::from_raw(pixels.len() as u32, 1, pixels.concat()).unwrap();
    image.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    let view = gltf.view(bytes.get_ref());
    gltf.push("images", json!({"bufferView": view, "mimeType": "image/png"}));
    gltf.push("textures", json!({"source": 0, "sampler": 0}));
    for (mesh, solid) in [band(), gem()].iter().enumerate() {
        let uvs = gltf.floats((0..solid.positions.len()).map(|vertex| uv(mesh, vertex)));
        gltf.json["meshes"][mesh]["primitives"][0]["attributes"]["TEXCOORD_0"] = uvs.into();
    }
}

#[test]
fn specular_glossiness_gives_gold_by_factors_or_by_a_texture() {
    let older = |own: Value| json!({"extensions": {"KHR_materials_pbrSpecularGlossiness": own}});
    let stone = older(json!({"diffuseFactor": [0, 0, 0, 1], "specularFactor": [0.7, 0.7, 0.8]}));
    assert_is_diamond_in_gold(
        &ring(
            older(json!({"diffuseFactor": [0, 0, 0, 1], "specularFactor": GOLD, "glossinessFactor": 0.9})),
            stone.clone(),
        )
        .scene(),
    );
    let mut gltf =
        ring(older(json!({"diffuseFactor": [0, 0, 0, 1], "specularGlossinessTexture": {"index": 0}})), stone);
    textured(&mut gltf, &[[255, 227, 158, 230]], |_, _| [0.5; 2]);
    let surface = &gltf.scene().props[0].surface;
    assert_eq!((surface.texture.as_ref().unwrap()[(0, 0)].0, surface.metallic), ([255, 227, 158, 255], 1.0));
    assert!((surface.roughness - 0.1).abs() < 0.01);
    let plastic = ring(older(json!({"diffuseFactor": [0.8, 0.1, 0.1, 1], "glossinessFactor": 0.6})), clear()).scene();
    assert_eq!(plastic.props[0].surface.metallic, 0.0);
}

#[test]
fn metal_passes_no_light_and_a_transmission_map_marks_the_stone() {
    for name in ["Gold", "m1"] {
        let mut metal = clear();
        (metal["name"], metal["pbrMetallicRoughness"]) =
            (name.into(), json!({"baseColorFactor": GOLD.extend(1.0), "roughnessFactor": 0.1}));
        assert_is_diamond_in_gold(&ring(metal, clear()).scene());
    }
    let mut atlas = clear();
    atlas["extensions"]["KHR_materials_transmission"]["transmissionTexture"] = json!({"index": 0});
    atlas["pbrMetallicRoughness"] = json!({"metallicFactor": 0});
    let mut gltf = ring(atlas.clone(), atlas);
    textured(&mut gltf, &[[0, 0, 0, 255], [255; 4]], |mesh, _| [0.25 + 0.5 * mesh as f64, 0.5]);
    let scene = gltf.scene();
    assert_eq!((scene.stones.len(), scene.solid_props().count()), (1, 1));
}

#[test]
fn a_black_diffuse_colour_gives_way_to_the_filter_and_the_highlight() {
    let model = format!("mtllib a.mtl\nusemtl a\n{}usemtl b\n{}", obj(&band()), obj(&gem()));
    let library = "newmtl a\nKd 0 0 0\nKs 1 .77 .34\nnewmtl b\nKd 0 0 0\nTf .99 .99 .99\nd 0.01\nillum 7\n";
    assert_is_diamond_in_gold(
        &open_among(&[("a.obj", model.as_bytes()), ("a.mtl", library.as_bytes())]).unwrap().scene(&[]).unwrap(),
    );
}

#[test]
fn a_texture_is_clamped_or_mirrored_as_its_sampler_says() {
    // The red of the texel at each of the first four vertices, where the texture repeats.
    let seen = |wrap: u32| {
        let mut gltf = ring(json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}), clear());
        gltf.push("samplers", json!({"wrapS": wrap}));
        let places = [-0.3, 0.3, 1.2, 1.7];
        textured(&mut gltf, &[[0, 0, 0, 255], [255; 4]], |_, vertex| [places[vertex % 4], 0.5]);
        let scene = gltf.scene();
        let (mesh, texture) = (&scene.meshes[0], scene.props[0].surface.texture.as_ref().unwrap());
        let mut reds: Vec<(f32, u8)> = mesh
            .uvs
            .iter()
            .map(|uv| (uv.x, texture[((uv.x.rem_euclid(1.0) * texture.width() as f32) as u32, 0)][0]))
            .collect();
        reds.sort_by(|a, b| a.0.total_cmp(&b.0));
        reds.dedup();
        reds.into_iter().map(|own| own.1).collect::<Vec<_>>()
    };
    assert_eq!([10497, 33071, 33648].map(seen), [[255, 0, 0, 255], [0, 0, 255, 255], [0, 0, 255, 0]]);
}

#[test]
fn a_librarys_texture_is_scaled_and_moved() {
    let model = "mtllib a.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\n";
    let library = "newmtl a\nmap_Kd -bm 1 -s 2 3 1 -o -0.5 0.25 my map.png\n";
    let files = [("a.obj", model.as_bytes()), ("a.mtl", library.as_bytes()), ("my map.png", &png([255; 4]))];
    let scene = open_among(&files).unwrap().scene(&[]).unwrap();
    assert_eq!(scene.meshes[0].uvs, [[-0.5, 0.75], [1.5, 0.75], [-0.5, -2.25]].map(Vec2::from));
}

#[test]
fn blenders_emptied_glass_gets_a_note_unless_it_names_its_gem() {
    let notes = |name: &str| ring(json!({"name": "Gold"}), json!({"name": name, "doubleSided": true})).scene().notes;
    assert!(notes("Material.001")[0].contains("Glass BSDF") && notes("Ruby").is_empty());
}

#[test]
fn cutters_and_bodies_inside_a_stone_are_skipped_and_layer_colours_are_metal() {
    let layer = |name: &str, colour: [f32; 4]| json!({"name": name, "pbrMetallicRoughness": {"baseColorFactor": colour, "metallicFactor": 0}});
    let mut gltf = ring(layer("Metal 01", [0.0, 0.36, 0.16, 1.0]), json!({"name": "Diamond"}));
    gltf.part("", &prong().at(5.4, 0.0, 0.0), layer("User 02", [0.27, 0.06, 0.59, 1.0]));
    gltf.part("Cutting Objects", &cuboid(1.0, 3.0, 1.0).at(5.0, 0.0, 0.0), Value::Null).part(
        "",
        &bezel().scaled(0.2).at(6.5, 0.0, 0.0),
        Value::Null,
    );
    let scene = gltf.scene();
    assert_eq!((scene.props.len(), scene.metal_props().count(), scene.notes.len()), (2, 2, 3), "{:?}", scene.notes);
    assert!(scene.props.iter().all(|prop| prop.surface.name != "Metal 01" || prop.surface.base_colour.x > 0.9));
}

#[test]
fn a_tag_is_no_floor_and_a_sheet_of_glass_is_one() {
    let floors = |gltf: &Gltf| gltf.scene().props.iter().filter(|prop| prop.is_backdrop).count();
    let on = |name: &str, height: f64| {
        floors(Gltf::of(&gem(), clear()).part(name, &cuboid(20.0, 1.5, 12.0).at(0.0, height, 0.0), Value::Null))
    };
    assert_eq!([on("", -0.75), on("", -1.63), on("Gold", -1.63)], [0, 1, 0]);
    let sheet = lathe(16, &[(0.0, -1.0), (40.0, -1.0)]);
    assert_eq!(floors(ring(Value::Null, clear()).part("", &sheet, clear())), 1);
}

#[test]
fn a_bar_in_the_jewels_material_is_metal_and_a_name_gives_its_alloy() {
    let grey = json!({"pbrMetallicRoughness": {"baseColorFactor": [0.8, 0.8, 0.8, 1], "metallicFactor": 0}});
    assert_eq!(ring(grey.clone(), clear()).part("", &cuboid(9.0, 1.0, 1.0), grey).scene().metal_props().count(), 2);
    let names = [
        ("Stainless Steel", "steel"),
        ("Yellow Gold-18k", "18k-yellow-gold"),
        ("Weißgold 585", "14k-white-gold"),
        ("Gold.014", "yellow-gold"),
    ];
    for (name, metal) in names {
        assert_eq!(crate::metal_in_name(name).unwrap().name(), metal);
    }
}

#[test]
fn an_fbx_texture_is_repeated_by_its_scaling() {
    let model = r#"; FBX 7.4.0 project file
FBXHeaderExtension: { FBXVersion: 7400 }
Objects: {
    Geometry: 1, "Geometry::", "Mesh" {
        Vertices: *9 { a: 0,0,0,1,0,0,0,1,0 }
        PolygonVertexIndex: *3 { a: 0,1,-3 }
        LayerElementUV: 0 {
            MappingInformationType: "ByPolygonVertex"
            ReferenceInformationType: "Direct"
            UV: *6 { a: 0,0,1,0,0,1 }
        }
    }
    Model: 2, "Model::a", "Mesh" {}
    Material: 3, "Material::a", "" {}
    Texture: 4, "Texture::a", "" {
        RelativeFilename: "a.png"
        Properties70: {
            P: "Scaling", "Vector", "", "A", 2, 3, 1
            P: "Translation", "Vector", "", "A", -0.5, 0.25, 0
        }
    }
}
Connections: {
    C: "OO", 2, 0
    C: "OO", 1, 2
    C: "OO", 3, 2
    C: "OP", 4, 3, "DiffuseColor"
}
"#;
    let scene = open_among(&[("a.fbx", model.as_bytes()), ("a.png", &png([255; 4]))]).unwrap().scene(&[]).unwrap();
    assert_eq!(scene.meshes[0].uvs, [[-0.5, 0.75], [1.5, 0.75], [-0.5, -2.25]].map(Vec2::from));
}
