//! Where the camera stands: shared by variants, shifted, and to scale.

use crate::TestDir;
use glam::Vec2;

const QUICK: &str = "--samples 1 --surroundings none --occlusion=false --background transparent";

/// The corners of the box around all that a picture shows.
fn extent(dir: &TestDir, name: &str) -> [Vec2; 2] {
    let picture = dir.picture(name);
    let shown =
        || picture.enumerate_pixels().filter(|pixel| pixel.2[3] > 0).map(|(x, y, _)| Vec2::new(x as f32, y as f32));
    [shown().reduce(Vec2::min).unwrap(), shown().reduce(Vec2::max).unwrap() + 1.0]
}

#[test]
fn every_gem_is_shot_by_the_same_camera() {
    let dir = TestDir::new();
    for (input, gems) in [("ring", "diamond,sapphire,citrine,jade"), ("oval", "diamond,ruby,emerald")] {
        let report = dir.json(&format!(
            "render {input} --gem {gems} --view hero,bridal,lying --size 4 {QUICK} -o {{gem}}-{{view}}.png"
        ));
        let cameras = |job: &serde_json::Value| {
            Vec::from_iter(
                job["pictures"]
                    .as_array()
                    .unwrap()
                    .iter()
                    .map(|own| [&own["eye"], &own["target"], &own["up"]].map(Clone::clone)),
            )
        };
        let jobs = report["done"].as_array().unwrap();
        assert!(jobs.len() > 2 && jobs.iter().all(|job| cameras(job) == cameras(&jobs[0])), "{report}");
    }
}

#[test]
fn rounded_edges_change_no_figure() {
    let dir = TestDir::new().with("../../meshes/ring.glb", "ring.glb");
    let [sharp, round] = ["0", "0.08"].map(|radius| dir.json(&format!("inspect ring.glb --round-edges {radius}")));
    for key in ["metal_volume_mm3", "ring_inner_diameter_mm", "total_carats"] {
        assert!(sharp[key].is_number() && sharp[key] == round[key], "{key}");
    }
}

#[test]
fn a_pearl_that_the_shared_camera_would_crop_gets_its_own() {
    let dir = TestDir::new();
    for view in ["hero", "head"] {
        dir.succeed(&format!("render ring --part-gem centre=pearl --view {view} --size 64 {QUICK} -o a.png"));
        assert!(extent(&dir, "a.png")[0].y >= 1.0, "{view}");
    }
}

#[test]
fn a_pearl_that_the_shared_camera_would_just_hold_keeps_a_margin() {
    let dir = TestDir::new().with("../../meshes/ring.glb", "ring.glb");
    dir.succeed(&format!("render ring.glb --part-gem centre=pearl --ring-size US7 --size 100 {QUICK} -o a.png"));
    let [low, high] = extent(&dir, "a.png");
    assert!(low.min_element() >= 4.0 && high.max_element() <= 96.0, "{low} {high}");
}

#[test]
fn a_view_that_lays_the_ring_down_is_that_pose_with_its_own_shadow() {
    let (dir, look) = (TestDir::new(), format!("render ring --size 48 {QUICK} --shadow 1"));
    dir.succeed(&format!("{look} --view hero,lying,leaning -o {{view}}.png"));
    for (pose, view, azimuth) in [("stand", "hero", 32), ("lie", "lying", 24), ("lean", "leaning", -38)] {
        dir.succeed(&format!("{look} --pose {pose} --azimuth={azimuth} -o posed.png"));
        assert!(dir.read("posed.png") == dir.read(&format!("{view}.png")), "{view}");
    }
}

#[test]
fn a_shift_moves_the_whole_subject_aside() {
    let dir = TestDir::new();
    dir.succeed(&format!("render ring --size 240x80 {QUICK} --shift=-0.25,0.1 -o a.png"));
    let [low, high] = extent(&dir, "a.png");
    assert!(low.midpoint(high).abs_diff_eq(Vec2::new(60.0, 32.0), 1.5) && low.y >= 7.0, "{low} {high}");
}

#[test]
fn a_frames_height_gives_pieces_of_any_size_one_scale() {
    let dir = TestDir::new();
    for carats in ["0.5", "4"] {
        let stone = format!("round --part-carat centre={carats}");
        let mm = dir.json(&format!("inspect {stone}"))["stone_list"][0]["width_mm"].as_f64().unwrap() as f32;
        dir.succeed(&format!("render {stone} --size 120 {QUICK} --view top --frame-height 12 -o a.png"));
        let [low, high] = extent(&dir, "a.png");
        assert!(((high - low).x - 10.0 * mm).abs() < 0.3 * mm + 1.0, "{low} to {high} for {mm} mm");
    }
    assert!(
        dir.succeed(&format!("render ring --size 8 {QUICK} --frame-height 10 -o a.png"))
            .stderr
            .contains("larger than the frame")
    );
}

#[test]
fn the_dimensions_view_marks_true_sizes_around_the_piece() {
    let (dir, view) = (TestDir::new(), "--view dimensions --size 400 --quality draft --samples 1 --bloom 0");
    dir.succeed(&format!("render ring -o a.png --background transparent --passes metal --frame-height 40 {view}"));
    let (picture, metal) = (dir.picture("a.png"), dir.picture("a-metal.png"));
    let span = |xs: Vec<u32>| [xs.iter().min(), xs.iter().max()].map(|x| *x.unwrap());
    let of_metal = span(metal.enumerate_pixels().filter(|own| own.2[0] > 127).map(|own| own.0).collect());
    // The ring is 19.88 mm wide and 24.90 mm high, and the line of its width lies 14 pixels above it.
    let on_line =
        span(picture.enumerate_pixels().filter(|own| own.1 == 61 && own.2[3] > 20).map(|own| own.0).collect());
    assert!((of_metal[1] - of_metal[0]).abs_diff(198) <= 1, "{of_metal:?}");
    assert!(on_line.iter().zip(of_metal).all(|(line, metal)| line.abs_diff(metal) <= 1), "{on_line:?}");

    assert!(dir.succeed(&format!("render pear -o b.jpg {view}")).stderr.contains("assumed to weigh 1 ct"));
    dir.run(&format!("render ring -o b.png --azimuth 30 {view}")).assert_refused(1, &["square on"]);
    dir.run(&format!("render ring -o b.gif --turntable 2 {view}")).assert_refused(2, &["is a still"]);
}
