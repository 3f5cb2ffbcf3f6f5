//! A jewel stands as a jeweller would stand it, however it lies in its file.

use super::solids::*;
use super::writers::*;
use gemcube_model::Pose;
use glam::{DAffine3, DVec3};
use proptest::prelude::*;

/// The pose of some solids that are turned together, back in their own space: up, and front.
fn posed(solids: impl IntoIterator<Item = Solid>, turn: [f64; 3]) -> [DVec3; 2] {
    let turn = DAffine3::from_quat(glam::DQuat::from_scaled_axis(turn.into()));
    let pose = Pose::of(&scene("a.stl", binary_stl("", &Solid::merged(solids).moved(turn))));
    [pose.up, pose.front].map(|axis| turn.inverse().transform_vector3(axis))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 6, ..seeded() })]

    #[test]
    fn a_pearl_ring_stands_on_its_shank_despite_an_accent_stone(turn in prop::array::uniform3(-2.0..2.0)) {
        let accent = gem().scaled(0.5).moved(DAffine3::from_rotation_x(std::f64::consts::FRAC_PI_2)).at(0.0, 0.0, 5.9);
        let [up, _] = posed([band(), bead(24).scaled(3.0).at(8.3, 0.0, 0.0), accent], turn);
        prop_assert!(up.x > 0.98, "{up}");
    }

    #[test]
    fn a_pendant_hangs_from_its_bail(turn in prop::array::uniform3(-2.0..2.0)) {
        let [up, front] = posed([gem().scaled(0.95), bezel(), band().scaled(0.15).at(-1.9, 0.0, 0.0)], turn);
        prop_assert!(up.x < -0.98 && front.y > 0.98, "{up} {front}");
    }

    #[test]
    fn a_hoop_whose_stones_face_along_its_hole_is_no_ring(turn in prop::array::uniform3(-2.0..2.0)) {
        let [up, _] = posed([band(), gem().at(5.0, 1.9, 0.0)], turn);
        prop_assert!(up.y > 0.98, "{up}");
    }

    #[test]
    fn a_heart_points_to_the_front(turn in prop::array::uniform3(-2.0..2.0)) {
        let heart = gemcube_model::cut::BuiltIn::named("heart").unwrap().design(&Default::default()).unwrap().shape().unwrap();
        let positions = heart.mesh.positions().iter().map(|point| point.as_dvec3()).collect();
        let [up, front] = posed([Solid { positions, triangles: heart.mesh.triangles().into() }], turn);
        prop_assert!(up.y > 0.99 && front.z > 0.99, "{up} {front}");
    }
}

#[test]
fn smoothing_rounds_a_coarse_band_and_keeps_its_flat_sides() {
    let hoop = lathe(16, &[(4.0, 0.5), (5.0, 0.5), (5.0, -0.5), (4.0, -0.5), (4.0, 0.5)]);
    let mut scene = scene("a.stl", binary_stl("", &hoop));
    crate::assemble::smoothing::smooth(&mut scene);
    let radii: Vec<f64> =
        scene.points().map(|point| point.with_y(0.0).length()).filter(|radius| *radius > 4.85).collect();
    // The chords' middles were 0.096 short.
    assert!(radii.len() >= 5 * 64 && radii.iter().all(|radius| (radius - 5.0).abs() < 0.01), "{radii:?}");
    assert!(scene.points().all(|point| point.y.abs() < 0.5001));
}

#[test]
fn a_files_camera_is_found_by_name_or_number_under_its_parents() {
    let mut gltf = Gltf::of(&gem(), clear());
    gltf.json["cameras"] = serde_json::json!([{"type": "perspective", "perspective": {"yfov": 0.5, "znear": 0.1}}]);
    gltf.push("nodes", serde_json::json!({"name": "Close", "camera": 0, "translation": [0, 0, 9]}));
    gltf.push("nodes", serde_json::json!({"children": [1], "rotation": [0, 1, 0, 1]}));
    let scene = gltf.scene();
    let camera = scene.file_camera("close").unwrap();
    assert!(camera.eye.abs_diff_eq(glam::DVec3::X * 9.0, 1e-9) && camera.target.length() < 0.1);
    assert!(camera == scene.file_camera("0").unwrap() && camera.fov_degrees == 0.5f64.to_degrees());
    assert!(scene.file_camera("far").unwrap_err().to_string().contains("Close"));
}
