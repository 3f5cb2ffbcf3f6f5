//! The panel as it opens: swatches, a new stone, undo, and the files.

use crate::{
    common::TestDir,
    panel::{CONTROLS, choose, find},
    viewer::{PANEL_WIDTH, SIZE, Viewer, changed},
};
use image::{RgbImage, imageops::crop_imm};

const RING: &str = "ring --size 240x640 --surroundings none";
/// The middles of the first gem and of the first metal, and of the rows of the cut and of the finishes.
const GEMS: u32 = 138;
const CUT: u32 = 278;
const METALS: u32 = 407;
const FINISHES: u32 = 492;

fn swatch(viewer: &mut Viewer, top: u32, number: u32) {
    viewer.click(SIZE[0] + 22 + 28 * (number % 10), top + 28 * (number / 10));
}

fn window(viewer: &Viewer) -> RgbImage {
    viewer.screen.shot([SIZE[0] + PANEL_WIDTH, 400])
}

#[test]
fn swatches_dress_a_ring_and_each_step_can_be_undone_and_redone() {
    let mut viewer = Viewer::start(TestDir::new(), RING);
    viewer.click(SIZE[0] + 226, GEMS - 28);
    swatch(&mut viewer, GEMS, 21);
    let green = viewer.expect(&format!("{RING} --part-gem centre=tsavorite"));
    swatch(&mut viewer, METALS, 2);
    viewer.click(SIZE[0] + 230, METALS - 28);
    swatch(&mut viewer, METALS, 3);
    viewer.click(SIZE[0] + 100, FINISHES);
    let metals = "--metal rose-gold --part-metal head=platinum --part-finish head=satin";
    let dressed = viewer.expect(&format!("{RING} --part-gem centre=tsavorite {metals}"));

    viewer.step("key ctrl+z ctrl+z ctrl+z");
    viewer.expect_picture("three steps undone", &green);
    viewer.step("key ctrl+y ctrl+shift+z ctrl+y");
    viewer.expect_picture("all redone", &dressed);
    viewer.answer("ctrl+o", "pear");
    viewer.expect_that("another input", |picture| changed(picture, &dressed) > 5000);
    viewer.click(SIZE[0] + 228, 76);
    viewer.expect_picture("the ring and its work", &dressed);
}

#[test]
fn a_cut_changes_the_selected_stone_and_keeps_the_ring() {
    let ring = format!("{RING} --view top --metal rose-gold");
    let mut viewer = Viewer::start(TestDir::new(), &ring);
    viewer.expect(&ring);
    viewer.click(120, 320);
    choose(&mut viewer, CUT, 3);
    viewer.drive("key Escape");
    viewer.expect(&format!("{ring} --part-cut centre=princess"));
    viewer.click(CONTROLS + 20, CUT + 24);
    viewer.step("key ctrl+a type 2.5");
    viewer.step("key Return");
    viewer.expect(&format!("{ring} --part-cut centre=princess --part-carat centre=2.5"));
}

#[test]
fn a_search_with_no_match_says_so_and_a_map_keeps_the_view() {
    let mut viewer = Viewer::start(TestDir::new(), "round --size 240x600");
    find(&mut viewer, "xyzzy");
    let line = crop_imm(&window(&viewer), SIZE[0], 66, PANEL_WIDTH, 22).to_image();
    assert!(
        line.pixels().filter(|pixel| pixel[0] > 200 && pixel[2] < 80).count() > 50,
        "words in the colour of a warning"
    );
    find(&mut viewer, "mode");
    choose(&mut viewer, 76, 2);
    viewer.expect("round --size 240x600 --mode window --view hero");
    assert!(viewer.dir.succeed("render round -o a.png --size 8x8 --mode window").stderr.contains("the view is `top`"));
}

#[test]
fn saving_adds_an_extension_and_recent_files_open_under_their_own_letters() {
    let dir = TestDir::new().with("lopsided.glb", "戒指.glb").with("lopsided.glb", "반지.glb");
    let mut viewer = Viewer::start(dir, "戒指.glb --size 240x400");
    viewer.answer("ctrl+s", "look-v1.2");
    viewer.answer("ctrl+e", "shot");
    viewer.until("both files", |viewer| {
        ["look-v1.2.json", "shot.png"].iter().all(|name| viewer.dir.path(name).is_file()).then_some(())
    });
    assert_eq!(viewer.quit(), Some(0));

    let mut viewer = Viewer::start(std::mem::replace(&mut viewer.dir, TestDir::new()), "반지.glb --size 240x400");
    viewer.step("key ctrl+o");
    // Boxes would make the two names look alike.
    let [first, second] = [RECENT, RECENT + 22].map(|y| crop_imm(&window(&viewer), 80, y - 9, 60, 18).to_image());
    assert!(changed(&first, &second) > 60);
    viewer.click(100, RECENT + 22);
    viewer.until("the older file", |viewer| {
        viewer.screen.try_xdotool(&["getwindowname", &viewer.window]).filter(|name| name.contains("戒指"))
    });
}

/// The middle of the first recent file's row.
const RECENT: u32 = 244;
