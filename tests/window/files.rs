use crate::{
    common::TestDir,
    viewer::{Viewer, changed},
};

#[test]
fn a_good_file_opens_and_reloads_and_a_bad_one_shows_its_error_and_keeps_the_scene() {
    let dir = TestDir::new().with("lopsided.glb", "stone.glb");
    dir.write("half.glb", &dir.read("stone.glb")[..2000]);
    dir.write("half.hdr", "#?RADIANCE\n");
    dir.write("half.json", "{");
    let mut viewer = Viewer::start(dir, "round --eye 9,9,9");
    viewer.answer("ctrl+o", "stone.glb");
    let stone = viewer.expect("stone.glb");

    let expect_error = |viewer: &mut Viewer, name: &str| {
        viewer.until("the error logged", |viewer| viewer.stderr().contains(name).then_some(()));
        viewer.expect_that("the error shown", |picture| changed(picture, &stone) > 3000);
        viewer.drive("key Escape");
        viewer.expect_picture("the scene kept", &stone);
    };
    for bad in ["half.glb", "half.hdr", "half.json"] {
        viewer.answer("ctrl+o", bad);
        expect_error(&mut viewer, bad);
    }
    viewer.dir.write("stone.glb", viewer.dir.read("half.glb"));
    expect_error(&mut viewer, "stone.glb");
    viewer.dir.succeed("export round -o stone.glb");
    assert!(changed(&stone, &viewer.expect("stone.glb")) > 5000);
}

#[test]
fn render_gives_the_windows_picture_from_its_preset_even_after_their_folder_moves() {
    let dir = TestDir::new().with("lobes.exr", "looks/light/lobes.exr");
    let mut viewer = Viewer::start(dir, "round --gem ruby");
    viewer.answer("ctrl+o", "looks/light/lobes.exr");
    let first = viewer.expect("round --gem ruby --env looks/light/lobes.exr");
    viewer.drag(1, [100, 130], [140, 110]);
    viewer.step("click 4 key shift+b");
    let shown = viewer.picture();
    assert!(changed(&first, &shown) > 5000);

    viewer.dir.write("looks/mine.json", "older");
    viewer.answer("ctrl+s", "looks/mine.json");
    assert_eq!(viewer.dir.read("looks/mine.json"), b"older", "it asks before replacing");
    viewer.step("key Return");
    std::fs::rename(viewer.dir.path("looks"), viewer.dir.path("moved")).unwrap();
    assert!(viewer.rendered("round --preset moved/mine.json") == shown);

    viewer.step("key r t t t windowsize WINDOW 500 200");
    viewer.answer("ctrl+o", "moved/mine.json");
    viewer.expect_picture("the preset loaded", &shown);

    viewer.dir.succeed("render round --size 64x32 --samples 1 -o moved/light/lobes.exr");
    assert!(changed(&shown, &viewer.expect("round --preset moved/mine.json")) > 5000, "an environment reloads");
}

#[test]
fn a_picture_is_saved_at_any_size_and_quitting_waits_for_it() {
    let mut viewer = Viewer::start(TestDir::new(), "round --background transparent");
    viewer.step("key ctrl+e");
    viewer.step("type wide.png");
    viewer.step("key Tab");
    viewer.step("key Tab");
    viewer.step("key ctrl+a type 2100x40");
    viewer.drive("key Return");
    viewer.until("the prompt gone", |viewer| (viewer.picture().get_pixel(1, 1)[0] > 95).then_some(()));
    assert_eq!(viewer.quit(), Some(0));
    viewer.dir.succeed("render round --background transparent --size 2100x40 --samples 2 -o expected.png");
    assert!(viewer.dir.picture("wide.png") == viewer.dir.picture("expected.png"));
}
