use crate::{
    common::TestDir,
    viewer::{PANEL_WIDTH, STATUS_HEIGHT, Viewer, changed},
};
use image::RgbImage;

/// How many pixels show the stone, and their mean column.
fn stone(picture: &RgbImage) -> (u32, u32) {
    let columns = picture.enumerate_pixels().filter(|pixel| pixel.2.0 != [0, 255, 0]).map(|pixel| pixel.0);
    let (count, sum) = columns.fold((0, 0), |(count, sum), column| (count + 1, sum + column));
    (count, sum / count.max(1))
}

#[test]
fn with_no_command_it_opens_the_round_and_keys_change_the_tracing() {
    let mut viewer = Viewer::start(TestDir::new(), "");
    let first = viewer.expect("round");
    for (keys, flags) in [
        ("shift+b shift+b shift+b shift+b shift+b b", "--bounces 3"),
        ("c c c c", "--bounces 3 --critical-angle 10"),
        ("t t t shift+c 2", "--bounces 3 --critical-angle 14 --tracer cheap --view top"),
        ("1 shift+t shift+t l", "--critical-angle 14 --tracer baked --mode light-return"),
    ] {
        viewer.drive(&format!("key {keys}"));
        assert!(changed(&first, &viewer.expect(&format!("round {flags}"))) > 5000, "{flags}");
    }
    let plain = viewer.picture();
    viewer.drive("key h");
    viewer.expect_that("the list of keys", |picture| changed(picture, &plain) > 30_000);
    viewer.drive("key Escape");
    viewer.expect_picture("the list gone", &plain);
    assert_eq!(viewer.quit(), Some(0));
}

#[test]
fn the_mouse_orbits_pans_and_zooms_and_a_key_resets() {
    let mut viewer =
        Viewer::start(TestDir::new().with("lopsided.glb", "a.glb"), "a.glb --background #00ff00 --bloom 0");
    let first = viewer.expect("a.glb --background #00ff00 --bloom 0");
    let (area, middle) = stone(&first);

    viewer.drag(1, [100, 130], [150, 140]);
    let turned = viewer.picture();
    assert!(changed(&first, &turned) > area as usize / 2 && stone(&turned).1.abs_diff(middle) < 15);
    viewer.drive("key r");
    viewer.expect_picture("the first view", &first);

    viewer.drag(3, [100, 130], [115, 130]);
    assert!(stone(&viewer.picture()).1.abs_diff(middle + 15) <= 2, "the stone follows the cursor");
    viewer.step("click --repeat 3 5");
    assert!((area / 10..area * 3 / 4).contains(&stone(&viewer.picture()).0), "the wheel zooms out");

    viewer.drive("key r");
    viewer.expect_picture("the first view", &first);
    viewer.drive("key a");
    viewer.expect_that("it turn by itself", |picture| changed(picture, &first) > area as usize / 2);
    viewer.drive("key r");
    viewer.expect_picture("the first view", &first);
}

#[test]
fn the_picture_follows_the_windows_size_and_comes_back_after_hiding() {
    let mut viewer = Viewer::start(TestDir::new(), "view round");
    viewer.step("windowsize WINDOW 2 2");
    viewer.drive(&format!("windowsize WINDOW {} {}", 150 + PANEL_WIDTH, 100 + STATUS_HEIGHT));
    viewer.expect("round --size 150x100");
    viewer.drive("key p");
    let wide = viewer.expect(&format!("round --size {}x100", 150 + PANEL_WIDTH));

    viewer.drive("windowunmap --sync WINDOW");
    viewer.expect_that("the window gone", |picture| changed(picture, &RgbImage::new(240, 260)) == 0);
    viewer.drive("windowmap --sync WINDOW");
    viewer.expect_picture("the window back", &wide);
}

#[test]
fn a_resting_window_refines_to_64_samples_at_the_screens_own_density_and_then_stops_drawing() {
    let mut viewer =
        Viewer::start_at_scale(TestDir::new(), "round --size 90x70 --samples 200 --surroundings baked", "2");
    let refined = viewer.expect("round --size 90x70 --samples 64 --surroundings baked");
    viewer.rest_for(20);
    assert!(viewer.screen.shot([90, 70]) == refined);
    let geometry = viewer.screen.try_xdotool(&["getwindowgeometry", &viewer.window]).unwrap();
    assert!(geometry.ends_with(&format!("{}x{}", 90 + 2 * PANEL_WIDTH, 70 + 2 * STATUS_HEIGHT)), "{geometry}");
}

#[test]
fn a_resting_ring_refines_into_the_true_picture_with_no_flag_and_then_stops_drawing() {
    let mut viewer = Viewer::start(TestDir::new(), "ring --size 96x80 --samples 0");
    let refined = viewer.expect("ring --size 96x80 --samples 0 --surroundings traced");
    viewer.rest_for(10);
    assert!(viewer.picture() == refined);
    viewer.drag(1, [20, 40], [60, 40]);
    assert!(changed(&viewer.picture(), &refined) > 200);
}

#[test]
fn a_saved_bake_is_the_one_that_is_drawn() {
    let dir = TestDir::new();
    dir.succeed("bake round --resolution 16 -o coarse.ktx2");
    let mut viewer = Viewer::start(dir, "round --tracer cheap --bake coarse.ktx2");
    let coarse = viewer.expect("round --tracer cheap --bake coarse.ktx2");
    assert!(changed(&coarse, &viewer.rendered("round --tracer cheap")) > 1000);
}

#[test]
fn the_showpiece_turns_by_itself_and_follows_the_cursor() {
    let mut viewer = Viewer::start(TestDir::new(), "--preset pleochroic --size 120x120");
    let blue_over_red = |viewer: &Viewer| {
        let picture = viewer.screen.shot([120, 120]);
        picture.pixels().map(|pixel| i32::from(pixel[2]) - i32::from(pixel[0])).sum::<i32>() / (120 * 120)
    };
    viewer.until("its idle path reach the gold", |viewer| (blue_over_red(viewer) < -5).then_some(()));
    // The idle path stays above the girdle, so only the cursor can take the camera below it.
    let mut nudges = [60, 61].into_iter().cycle();
    let mut looks = 0;
    viewer.until("the camera follow the cursor", |viewer| {
        viewer.drive(&format!("mousemove {} 0", nudges.next().unwrap()));
        looks = if blue_over_red(viewer) > 5 { looks + 1 } else { 0 };
        (looks > 15).then_some(())
    });
    viewer.step("key a");
    viewer.answer("ctrl+s", "held.json");
    viewer.drive("key Escape");
    viewer.expect("--preset held.json");
    let preset: serde_json::Value = serde_json::from_slice(&viewer.dir.read("held.json")).unwrap();
    let eye = preset["settings"]["camera"]["eye"].as_str().unwrap();
    assert!(eye.split(',').nth(1).unwrap().starts_with('-'), "{eye}");
}

#[test]
fn with_no_bake_a_cut_is_raymarched() {
    let mut viewer = Viewer::start(TestDir::new(), "round --no-bake --size 100x100");
    let marched = viewer.expect("round --tracer sdf --size 100x100");
    assert!(changed(&marched, &viewer.rendered("round --size 100x100")) > 0);
}
