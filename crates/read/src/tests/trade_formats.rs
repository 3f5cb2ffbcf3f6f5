//! Rhino, FBX, PLY and 3MF.

use super::solids::*;
use super::trade_writers::*;
use super::writers::*;
use gemcube_model::Scene;
use glam::{DAffine3, DVec3};
use std::f64::consts::FRAC_PI_2;

fn z_up(solid: Solid) -> Solid {
    solid.moved(DAffine3::from_rotation_x(FRAC_PI_2))
}

/// The channel that each stone absorbs least, if it has a colour.
pub fn hues(scene: &Scene) -> Vec<Option<usize>> {
    let absorbed = scene.stones.iter().map(|stone| stone.material.absorption.coefficients());
    absorbed.map(|own| (own.max_element() > 0.0).then(|| own.min_position())).collect()
}

pub fn fbx_ring() -> [Vec<u8>; 2] {
    let mut fbx = Fbx::default();
    let (stone, hoop) = (fbx.mesh(&z_up(lopsided_gem())), fbx.mesh(&z_up(band())));
    let red = fbx.material("m1", &[("DiffuseColor", &[0.8, 0.0, 0.0]), ("Opacity", &[0.3])]);
    let green = fbx.material("m2", &[("TransparentColor", &[0.0, 0.8, 0.1]), ("TransparencyFactor", &[1.0])]);
    fbx.place("hoop", &[], &[hoop]);
    fbx.place("turned", &[("RotationPivot", &[4.0, 0.0, 0.0]), ("Lcl Rotation", &[0.0, 0.0, 180.0])], &[stone, red]);
    fbx.place(
        "mirrored",
        &[("GeometricTranslation", &[0.0, 2.0, 3.0]), ("Lcl Scaling", &[-1.0, 1.0, 1.0])],
        &[stone, green],
    );
    fbx.place("hidden", &[("Visibility", &[0.0])], &[stone]);
    fbx.place("UCX_hoop", &[], &[hoop]);
    fbx.finish()
}

#[test]
fn fbx_has_units_axes_pivots_and_instances_in_text_and_binary() {
    for bytes in fbx_ring() {
        let scene = scene("a.FBX", bytes);
        assert_eq!((scene.shapes.len(), scene.props.len(), hues(&scene)), (1, 1, vec![Some(0), Some(1)]));
        assert!((scene.unit_mm.unwrap() - 1.0).abs() < 1e-9);
        let scaled = |x: f64, z: f64| lopsided_gem().moved(DAffine3::from_scale(DVec3::new(x, 1.0, z)));
        assert_fills(&scene, &scene.stones[0], &scaled(-1.0, -1.0).at(8.0, 0.0, 0.0), 1e-5);
        assert_fills(&scene, &scene.stones[1], &scaled(-1.0, 1.0).at(0.0, 3.0, -2.0), 1e-5);
        assert_eq!(scene.notes, ["hidden objects are skipped", "collision shapes are skipped"]);
    }
}

pub fn ply_ring(encoding: &str) -> Vec<u8> {
    ply(encoding, &[(band(), [255, 215, 130]), (gem(), [0, 20, 200]), (gem().at(0.0, 3.0, 0.0), [255; 3])])
}

#[test]
fn ply_keeps_each_solids_colour_in_every_encoding() {
    for encoding in PLY_ENCODINGS {
        let scene = scene("a.ply", ply_ring(encoding));
        assert_eq!((hues(&scene), scene.notes.len()), (vec![Some(2), None], 0));
        assert_fills(&scene, &scene.stones[0], &gem(), 1e-5);
        let gold = &scene.props[0].surface;
        assert!(gold.metallic == 1.0 && (gold.base_colour.y - 0.68).abs() < 0.01, "{gold:?}");
    }
    let points = ply("ascii", &[(Solid { triangles: Vec::new(), ..gem() }, [0; 3])]);
    assert!(format!("{:#}", open("a.ply", points).err().unwrap()).contains("no faces"));
}

pub fn threemf_ring() -> [Vec<u8>; 2] {
    let colours = r##"<basematerials id="1"><base name="Platinum" displaycolor="#C0C0C0"/></basematerials>"##;
    let pair = r#"<object id="3"><components><component p:path="/3D/1.model" objectid="2"/>
        <component p:path="/3D/1.model" objectid="2" transform="-1 0 0 0 1 0 0 0 1 0 4 0"/></components></object>"#;
    let hoop = threemf_object(r#"id="2" pid="1" pindex="0""#, &z_up(band()));
    let items = r#"<item objectid="2"/><item objectid="3" transform="1 0 0 0 1 0 0 0 1 0 0 3"/>"#;
    let red = r##"<m:colorgroup id="1"><m:color color="#C00010"/></m:colorgroup>"##;
    let stone = threemf_object(r#"id="2" pid="1" pindex="0""#, &z_up(lopsided_gem()));
    [threemf_model(&format!("{colours}{hoop}{pair}"), items), threemf_model(&format!("{red}{stone}"), "")]
}

#[test]
fn threemf_has_components_in_other_parts_units_and_colours() {
    let scene = scene("a.3mf", threemf(&threemf_ring()));
    assert_eq!((scene.unit_mm, hues(&scene)), (Some(25.4), vec![Some(0); 2]));
    assert_fills(&scene, &scene.stones[0], &lopsided_gem().at(0.0, 3.0, 0.0), 1e-5);
    let mirrored = lopsided_gem().moved(DAffine3::from_scale(DVec3::new(-1.0, 1.0, 1.0)));
    assert_fills(&scene, &scene.stones[1], &mirrored.at(0.0, 3.0, -4.0), 1e-5);
    assert_eq!(scene.props[0].surface.base_colour, gemcube_model::Metal::named("platinum").unwrap().colour());

    let cycle = r#"<object id="1"><components><component objectid="1"/></components></object>"#;
    let refusal = open("a.3mf", threemf(&[threemf_model(cycle, r#"<item objectid="1"/>"#)])).err().unwrap();
    assert!(format!("{refusal:#}").contains("cycle"));
}

#[cfg(feature = "rhino")]
fn rhino(name: &str) -> anyhow::Result<Scene> {
    open_path(&std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/data/import").join(name))?.scene(&[])
}

#[test]
#[cfg(feature = "rhino")]
fn rhino_has_nested_and_mirrored_blocks_render_meshes_layers_and_materials() {
    for name in ["blocks_v5.3dm", "blocks_v8.3dm"] {
        let scene = rhino(name).unwrap();
        assert_eq!((scene.stones.len(), scene.shapes.len(), scene.props.len(), scene.unit_mm), (5, 1, 2, Some(10.0)));
        for [x, y, z] in [[0.0, 4.0, 0.0], [3.0, 0.0, -1.0], [6.0, 0.0, -1.0], [-3.0, 0.0, 0.0], [-6.0, 0.0, 0.0]] {
            let is_there = |stone: &&_| scene.world_from_unit(stone).translation.distance(DVec3::new(x, y, z)) < 0.3;
            let stone = scene.stones.iter().find(is_there).unwrap();
            assert_fills(&scene, stone, &gem().at(x, y, z), 1e-5);
            // The layer is blue, and its material has an index of 2.94.
            assert!(if y > 0.0 { stone.material.ior == 1.77 } else { stone.material == gemcube_model::Gem::diamond() });
        }
        let white_gold = gemcube_model::Metal::named("white-gold").unwrap().colour();
        assert!(scene.props.iter().all(|prop| prop.surface.base_colour == white_gold));
        assert_eq!(scene.notes[0], "hidden objects are skipped: 1 on `Cutting Objects::Seats`");
    }
}

#[test]
#[cfg(feature = "rhino")]
fn rhino_objects_without_render_meshes_are_named() {
    for message in
        [rhino("half_meshed.3dm").unwrap().notes.remove(0), format!("{:#}", rhino("unmeshed.3dm").unwrap_err())]
    {
        assert!(message.contains("no render mesh: 2 (`bar`, `post`)") && message.contains("Save small"), "{message}");
    }
}

#[test]
#[cfg(feature = "rhino")]
fn a_rhino_block_keeps_its_stone_beside_a_revolved_surface_or_a_text_dot() {
    let (revolved, dotted) = (rhino("revolved_in_block.3dm").unwrap(), rhino("dot_in_block.3dm").unwrap());
    let places = revolved.stones.iter().map(|stone| revolved.world_from_unit(stone).translation.x.round());
    let places: std::collections::BTreeSet<i32> = places.map(|x| x as i32).collect();
    assert_eq!((places, revolved.props.len()), ([-8, 0, 8].into(), 4));
    assert_eq!((dotted.stones.len(), [revolved.notes, dotted.notes].concat()), (2, vec![]));
}

#[test]
#[cfg(feature = "rhino")]
fn a_rhino_instance_takes_its_layers_gem_and_a_file_without_units_says_so() {
    assert_eq!(hues(&rhino("instance_layers.3dm").unwrap()), [Some(0), Some(2)]);
    assert!(format!("{:#}", rhino("no_units.3dm").unwrap_err()).contains("no units"));
}

#[test]
fn a_slicers_paint_is_skipped_with_a_note() {
    for paint in [r#"paint_color="4""#, r#"xmlns:slic3rpe="urn:s" slic3rpe:mmu_segmentation="8""#] {
        let (space, paint) = paint.rsplit_once(' ').unwrap_or(("", paint));
        let object = threemf_object(r#"id="1""#, &z_up(gem())).replace("<triangle ", &format!("<triangle {paint} "));
        let model = String::from_utf8(threemf_model(&object, r#"<item objectid="1"/>"#)).unwrap();
        let scene = scene("a.3mf", threemf(&[model.replace("<model ", &format!("<model {space} ")).into()]));
        assert_eq!((scene.stones.len(), scene.notes), (1, vec!["a slicer's painting is skipped".to_owned()]));
    }
}

#[test]
fn a_3mf_opens_despite_its_metadata_and_its_names_case_and_leaves_out_what_is_not_built() {
    let objects = threemf_object(r#"id="1""#, &z_up(gem())) + &threemf_object(r#"id="2" type="other""#, &band());
    let model = String::from_utf8(threemf_model(&objects, r#"<item objectid="1"/><item objectid="2"/>"#)).unwrap();
    let metadata =
        r#"<metadata name="a:b">1</metadata><metadata name="Title"/><metadata name="Title"/><metadata/><resources>"#;
    let mut package = threemf(&[model.replace("<resources>", metadata).into()]);
    // The entry's name stands in its header and in the directory, and the relation's stays as it is.
    let entries: Vec<usize> =
        (1..package.len()).filter(|&at| package[at..].starts_with(b"3D/0.model") && package[at - 1] != b'/').collect();
    assert_eq!(entries.len(), 2);
    entries.into_iter().for_each(|at| package[at + 1] = b'd');
    let scene = scene("a.3mf", package);
    assert_is_gem(&scene, &gem());
    assert!(scene.notes[0].contains("`other`"));
}

#[test]
#[cfg(feature = "rhino")]
fn rhino_has_subd_physical_materials_and_reflection_colours_in_every_version() {
    for version in [6, 7, 8] {
        let scene = rhino(&format!("subd_v{version}.3dm")).unwrap();
        let [mirror, physical] =
            ["cage", "bar"].map(|name| scene.props.iter().find(|prop| scene.parts[prop.part].name == name).unwrap());
        // The cage is a cube of side 8 with a creased top, and its other corners are drawn in.
        let (low, high) = gemcube_model::points::corners(scene.triangles_of(std::iter::once(mirror)).flatten());
        assert!(
            (high.y - 4.0).abs() < 1e-6 && (-3.5..-3.0).contains(&low.y) && (3.3..3.8).contains(&high.x),
            "{low} {high}"
        );
        assert!(
            mirror.surface.metallic == 1.0 && mirror.surface.base_colour.abs_diff_eq([1.0, 0.578, 0.08].into(), 1e-3)
        );
        assert_eq!((physical.surface.metallic, physical.surface.roughness), (0.75, 0.25));
    }
}

#[test]
#[cfg(feature = "rhino")]
fn rhino_names_a_damaged_object_and_refuses_too_many_instances_unexpanded() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/data/import");
    let mut bytes = std::fs::read(folder.join("subd_v8.3dm")).unwrap();
    // The first face of the one mesh, which is an index within its range before and after.
    let mesh = bytes.windows(4).position(|id| id == 0x4ed7_d4e4u32.to_le_bytes()).unwrap();
    bytes[mesh + 32 + 166] ^= 1;
    let scene = scene("a.3dm", bytes);
    assert!(
        scene.lacks_metal
            && scene.notes[0].starts_with("the metal's weight is short")
            && scene.notes[0].contains("damaged: 1 (`bar`)"),
        "{:?}",
        scene.notes
    );
    assert!(format!("{:#}", rhino("nested_billion.3dm").unwrap_err()).contains("past the limit of 1000000"));
}
