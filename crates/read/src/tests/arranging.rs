//! Pieces are added, hidden and moved.

use super::{rings::*, solids::*};
use gemcube_model::{Scene, points::corners};
use glam::{DAffine3, DVec3};

fn bounds_mm(scene: &Scene, piece: usize) -> (DVec3, DVec3) {
    let (low, high) = corners(scene.piece(piece).points());
    (low * mm(scene), high * mm(scene))
}

/// The built-in ring under some settings, in which `BAND` is a file in centimetres that lies askew, with a bore of 17 mm.
fn with_band(line: &str) -> anyhow::Result<Scene> {
    let (folder, askew) =
        (tempfile::tempdir().unwrap(), DAffine3::from_rotation_y(0.7) * DAffine3::from_scale(DVec3::splat(0.1)));
    let path = folder.path().join("band.glb");
    std::fs::write(&path, file([], [shank(BORE).moved(askew).at(9.0, 2.0, 0.0)])).unwrap();
    let mut recipe = recipe(line);
    recipe.added.iter_mut().filter(|name| *name == "BAND").for_each(|name| *name = path.to_string_lossy().into());
    built_in().scene(&recipe)
}

#[test]
fn rings_of_one_size_stack_at_their_true_size_and_others_stand_beside() {
    let set = with_band("add=BAND add=BAND ring-size=US7").unwrap();
    let [first, second] = [1, 2].map(|piece| bounds_mm(&set, piece));
    assert!(
        (first.1 - first.0).abs_diff_eq(DVec3::new(20.32, 20.32, 2.0), 0.05)
            && (first.0 + first.1).truncate().length() < 0.1
    );
    // The shank is 2.7 mm wide at its shoulders, and each band takes a side.
    assert!((-1.9..-1.35).contains(&first.1.z) && (1.35..1.9).contains(&second.0.z), "{first:?} {second:?}");

    let apart = with_band("add=BAND add=oval").unwrap();
    let [ring, band, stone] = [0, 1, 2].map(|piece| bounds_mm(&apart, piece));
    assert!(
        ring.1.x < band.0.x
            && band.1.x < stone.0.x
            && (band.0.y - ring.0.y).abs() + (stone.0.y - ring.0.y).abs() < 1e-6
    );
    assert!(apart.notes.iter().any(|note| note.contains("16.5 and 17.0 mm")) && apart.scale.unwrap().is_assumed());
    assert!(format!("{:#}", with_band("add=lost.glb").unwrap_err()).contains("lost.glb"));
}

#[test]
fn pieces_and_parts_keep_their_names_when_others_are_hidden() {
    let all = with_band("add=BAND").unwrap();
    let alone =
        with_band("add=BAND hide=piece1 move-piece=piece1=1,0,0 part-metal=gold=silver part-metal=piece2=silver")
            .unwrap();
    assert!(alone.stones.is_empty() && alone.pieces[0].selector() == "piece2" && (bore_mm(&alone) - 17.0).abs() < 0.02);
    assert_eq!([&all, &alone].map(|scene| scene.parts_matching("piece2")), [[7], [7]]);
    let moved = with_band("add=BAND move-piece=piece2=1,2,3").unwrap();
    assert!((bounds_mm(&moved, 1).0 - bounds_mm(&all, 1).0).abs_diff_eq(DVec3::new(1.0, 2.0, 3.0), 1e-3));

    let mount = with_band("hide=centre hide=beads hide=floor part-carat=centre=3").unwrap();
    assert!(
        mount.stones.len() == 14
            && mount.props.len() == 9
            && mount.notes.iter().any(|note| note.contains("there is none"))
    );
    let refused = [
        ("hide=piece2", "only piece1"),
        ("hide=piece1", "nothing to show"),
        ("hide=claws", "claws"),
        ("move-piece=shank=1,1,1", "takes a piece"),
        ("add=BAND stone=claws", "claws"),
    ];
    for (line, words) in refused {
        assert!(with_band(line).unwrap_err().to_string().contains(words), "{line}");
    }
}

#[test]
fn a_floor_is_hidden_by_that_word() {
    let floor = lathe(4, &[(0.0, -10.0), (200.0, -10.0)]);
    let mut gltf = super::writers::Gltf::from_glb(&file([brilliant(3.0).at(0.0, 13.0, 0.0)], [shank(BORE)]));
    let bytes = gltf.part("Plane", &floor, serde_json::json!({"pbrMetallicRoughness": {"metallicFactor": 0}})).glb();
    let props = ["", "hide=Floor"].map(|line| super::writers::scene_with("a.glb", &bytes, &recipe(line)).props.len());
    assert_eq!(props, [2, 1]);
}
