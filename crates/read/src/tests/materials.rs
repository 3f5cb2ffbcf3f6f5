//! What stones and props are made of.

use super::solids::*;
use super::writers::*;
use gemcube_model::{Absorption, Gem, Metal, Species, Surface};
use glam::{DAffine3, DVec3, Vec2, Vec3};
use serde_json::{Value, json};

fn optics(material: Value) -> Gem {
    Gltf::of(&gem(), material).scene().stones[0].material
}

fn base_colour(colour: [f32; 4]) -> Value {
    json!({"pbrMetallicRoughness": {"baseColorFactor": colour}})
}

fn band_surface(material: Value) -> Surface {
    Gltf::of(&band(), material).part("", &gem(), clear()).scene().props.remove(0).surface
}

#[test]
fn stated_optics_win_and_colour_depth_ignores_node_scale() {
    let mut gltf = Gltf::new();
    let mesh = gltf.mesh(
        &gem(),
        json!({"name": "Ruby", "extensions": {
            "KHR_materials_transmission": {"transmissionFactor": 1},
            "KHR_materials_ior": {"ior": 2.417},
            "KHR_materials_dispersion": {"dispersion": 0.36},
            "KHR_materials_volume": {"attenuationDistance": 2, "attenuationColor": [1, 0.5, 0.25]},
        }}),
    );
    gltf.place(mesh, DAffine3::IDENTITY);
    gltf.place(mesh, DAffine3::from_scale(DVec3::splat(1e-3)));
    let scene = gltf.scene();
    let material = scene.stones[0].material;
    assert_eq!(material, scene.stones[1].material);
    assert_eq!(material.ior, 2.417);
    assert!((material.dispersion - 0.044).abs() < 1e-4);
    let Absorption::PerWorldLength(per_length) = material.absorption else { panic!("{material:?}") };
    assert!((-2.0 * per_length).exp().abs_diff_eq(Vec3::new(1.0, 0.5, 0.25), 1e-6));
}

#[test]
fn an_attenuation_distance_beyond_f32_is_no_colour() {
    let mut material = clear();
    material["extensions"]["KHR_materials_volume"] =
        json!({"attenuationDistance": 3.5e38, "attenuationColor": [1, 0, 0]});
    assert_eq!(optics(material), Gem::diamond());
}

#[test]
fn webgi_gives_index_dispersion_and_an_srgb_colour() {
    let diamond = json!({"refractiveIndex": 1.9, "dispersion": 0.012, "color": 0xff_bc_ff, "absorptionFactor": 2});
    let material = optics(json!({"extensions": {"WEBGI_materials_diamond": diamond}}));
    assert_eq!(material.ior, 1.9);
    assert!((material.dispersion - 0.04).abs() < 1e-6);
    let expected = Absorption::showing(Vec3::new(1.0, 0.25, 1.0));
    let (Absorption::PerHalfWidth(got), Absorption::PerHalfWidth(expected)) = (material.absorption, expected) else {
        panic!("{material:?}")
    };
    assert!(got.abs_diff_eq(expected, 0.01), "{got}");
}

#[test]
fn without_optics_the_name_gives_the_gem() {
    let names = [
        ("blueSapphire.001", "sapphire"),
        ("Diamond_Emerald", "diamond"),
        ("Emerald cut", "diamond"),
        ("CZ", "cubic-zirconia"),
    ];
    for (name, gem) in names {
        let exporters_default = json!({"KHR_materials_ior": {"ior": 1.45}});
        assert_eq!(optics(json!({"name": name, "extensions": exporters_default})), Species::named(gem).unwrap().gem());
    }
}

#[test]
fn without_a_name_a_strong_colour_gives_the_gem() {
    let green = optics(base_colour([0.1, 1.0, 0.2, 1.0]));
    assert_eq!((green.ior, green.absorption), (1.58, Absorption::showing(Vec3::new(0.1, 1.0, 0.2))));
    assert_eq!(optics(base_colour([0.8, 0.88, 0.9, 1.0])), Gem::diamond());
}

#[test]
fn the_golds_colour_does_not_tint_a_stone_that_shares_its_material() {
    let scene = Gltf::of(&Solid::merged([band(), gem()]), base_colour([1.0, 0.7, 0.3, 1.0])).scene();
    assert_eq!(scene.stones[0].material, Gem::diamond());
}

#[test]
fn metal_without_a_finish_is_polished_and_a_stated_finish_is_kept() {
    let finish = |surface: Surface| (surface.base_colour, surface.metallic, surface.roughness);
    let polished = |name: &str| finish(Surface::from(Metal::named(name).unwrap()));
    assert_eq!(finish(band_surface(Value::Null)), polished("yellow-gold"));
    assert_eq!(finish(band_surface(json!({"name": "18k Rose Gold"}))), polished("rose-gold"));
    assert_eq!(finish(band_surface(json!({"pbrMetallicRoughness": {"metallicFactor": 0}}))), polished("white-gold"));
    let satin = json!({"name": "Gold", "pbrMetallicRoughness": {"metallicFactor": 0.9, "roughnessFactor": 0.4}});
    assert_eq!(finish(band_surface(satin)), (Vec3::ONE, 0.9, 0.4));
    assert_eq!(band_surface(base_colour([0.0, 0.0, 0.2, 1.0])).roughness, 1.0, "blue velvet is no metal");
}

#[test]
fn a_prop_without_normals_is_smooth_around_and_sharp_at_its_edges() {
    let scene = scene("a.stl", binary_stl("", &bezel()));
    let mesh = &scene.meshes[0];
    for (position, normal) in mesh.positions.iter().zip(&mesh.normals) {
        let outward = position.with_y(0.0).normalize_or_zero();
        assert!(normal.y.abs().max(normal.dot(outward).abs()) > 0.9999, "{normal} at {position}");
    }
    assert_eq!(mesh.triangles.len(), bezel().triangles.len());
}

#[test]
fn a_base_colour_texture_comes_with_its_transformed_coordinates() {
    let transform = json!({"KHR_texture_transform": {"scale": [2, 4], "offset": [0.5, 0]}});
    let material = json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0, "extensions": transform}}});
    let mut gltf = Gltf::of(&band(), material);
    gltf.first_primitive()["attributes"]["TEXCOORD_0"] = gltf.floats(band().positions.iter().map(|_| [0.25; 2])).into();
    gltf.json["textures"] = json!([{"source": 0}]);
    gltf.json["images"] = json!([{"bufferView": gltf.view(&png([9, 8, 7, 255]))}]);
    let scene = gltf.scene();
    assert_eq!(scene.props[0].surface.texture.as_ref().unwrap()[(1, 1)].0, [9, 8, 7, 255]);
    assert_eq!(scene.meshes[0].uvs[0], Vec2::ONE);

    gltf.json["images"] = json!([{"uri": "lost.png"}]);
    assert_eq!(gltf.scene().notes, ["image 0 is skipped: cannot read `lost.png`: no such file"]);
}

#[test]
fn an_objs_materials_come_from_its_library_or_else_from_their_names() {
    let text = format!("mtllib my ring.mtl\nusemtl Platinum\n{}usemtl Ruby\n{}", obj(&band()), obj(&cabochon()));
    let alone = scene("a.obj", &text);
    assert_eq!(alone.stones[0].material, Species::named("ruby").unwrap().gem());
    assert_eq!(alone.props[0].surface.base_colour, Metal::named("platinum").unwrap().colour());
    assert_eq!(alone.notes, ["materials `my ring.mtl` are skipped: no such file"]);

    let library = b"newmtl Ruby\r\nNi 1.8\r\nnewmtl Platinum\r\nKd 0.5 0.5 0.5\r\nPm 1\r\nPr 0.25\r\n";
    let scene = open_among(&[("a.obj", text.as_bytes()), ("my ring.mtl", library)]).unwrap().scene(&[]).unwrap();
    assert_eq!((scene.stones[0].material.ior, scene.props[0].surface.roughness), (1.8, 0.25));
}

#[test]
fn a_part_named_for_an_opaque_gem_is_no_metal() {
    let mut gltf = Gltf::new();
    gltf.part("Band", &band(), serde_json::Value::Null).part(
        "Onyx",
        &bead(24).at(0.0, 20.0, 0.0),
        serde_json::Value::Null,
    );
    let surfaces: Vec<_> =
        gltf.scene().props.iter().map(|prop| (prop.surface.metallic, prop.surface.base_colour.x < 0.1)).collect();
    assert!(surfaces.len() == 2 && surfaces.contains(&(1.0, false)) && surfaces.contains(&(0.0, true)), "{surfaces:?}");
}

#[test]
fn a_colour_in_a_gems_name_is_its_colour() {
    let absorbed = |name: &str| match optics(json!({"name": name})).absorption {
        Absorption::PerHalfWidth(sigma) => sigma,
        other => panic!("{other:?}"),
    };
    assert_eq!(optics(json!({"name": "Pink Sapphire"})).ior, Species::named("sapphire").unwrap().ior);
    assert_eq!(absorbed("Pink Sapphire").min_position(), 0);
    for name in ["pink-tourmaline", "Paraiba Tourmaline", "London_Blue_Topaz"] {
        assert_eq!(optics(json!({"name": name})).name(), Some(Species::named(name).unwrap().name));
    }
    assert_eq!((absorbed("Blue White Diamond"), absorbed("green sapphire").min_position()), (Vec3::ZERO, 1));
    assert_eq!(absorbed("White_Topaz"), Vec3::ZERO);
    assert_eq!(absorbed("BlueSapphire"), absorbed("蓝宝石"));
    assert_eq!(absorbed("Rose cut diamond"), Vec3::ZERO);
}

#[test]
fn a_metal_is_known_by_its_trade_names() {
    for (name, metal) in [
        ("14KW", "white-gold"),
        ("Weißgold", "white-gold"),
        ("18k rose", "rose-gold"),
        ("Pt950", "platinum"),
        ("Sterling", "silver"),
    ] {
        let surface = band_surface(json!({"name": name}));
        assert_eq!(surface.base_colour, Metal::named(metal).unwrap().colour(), "{name}");
    }
}

#[test]
fn a_props_maps_and_layers_are_read_and_its_finish_is_their_mean() {
    let mut gltf = Gltf::of(
        &band(),
        json!({
            "pbrMetallicRoughness": {"metallicRoughnessTexture": {"index": 0}, "roughnessFactor": 0.5},
            "normalTexture": {"index": 0, "scale": 2}, "occlusionTexture": {"index": 0, "texCoord": 1},
            "extensions": {"KHR_materials_clearcoat": {"clearcoatFactor": 1}},
        }),
    );
    gltf.first_primitive()["attributes"]["TEXCOORD_0"] = gltf.floats(band().positions.iter().map(|_| [0.25; 2])).into();
    gltf.json["textures"] = json!([{"source": 0}]);
    gltf.json["images"] = json!([{"bufferView": gltf.view(&png([0, 102, 255, 255]))}]);
    let scene = gltf.scene();
    let (surface, detail) = (&scene.props[0].surface, scene.props[0].surface.detail.as_ref().unwrap());
    assert_eq!((surface.metallic, surface.roughness, detail.normal_scale, detail.coat), (1.0, 0.2, 2.0, 1.0));
    assert!(detail.occlusion.is_none() && scene.notes[0].contains("other coordinates"));
}
