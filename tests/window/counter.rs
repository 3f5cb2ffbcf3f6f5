//! The panel as it opens: swatches, a new stone, undo, and the files.

use crate::{
    common::TestDir,
    panel::{CONTROLS, FIRST_ROW, TABS, choose, find},
    viewer::{PANEL_WIDTH, SIZE, Viewer, changed},
};
use image::{RgbImage, imageops::crop_imm};

const RING: &str = "ring --size 240x640 --surroundings none";
/// The middles of the rows: each heading, with its families and its swatches below it, the cut and the finish.
pub const GEMS: u32 = 76;
pub const CUT: u32 = 228;
pub const METALS: u32 = 334;
const FINISH: u32 = 486;
/// Where the panel has the first of a heading's groups: `centre`, or `head`.
pub const FIRST_GROUP: u32 = SIZE[0] + 232;

/// Clicks a family's name, this far into the panel, and then one of its swatches.
pub fn swatch(viewer: &mut Viewer, heading: u32, family: u32, number: u32) {
    viewer.click(SIZE[0] + family, heading + 24);
    viewer.click(SIZE[0] + 37 + 58 * (number % 5), heading + 52 + 50 * (number / 5));
}

fn window(viewer: &Viewer) -> RgbImage {
    viewer.screen.shot([SIZE[0] + PANEL_WIDTH, 400])
}

#[test]
fn swatches_dress_a_ring_and_each_step_can_be_undone_and_redone() {
    let mut viewer = Viewer::start(TestDir::new(), RING);
    viewer.click(FIRST_GROUP, GEMS);
    swatch(&mut viewer, GEMS, 152, 1);
    let green = viewer.expect(&format!("{RING} --part-gem centre=tsavorite"));
    swatch(&mut viewer, METALS, 190, 0);
    viewer.click(FIRST_GROUP, METALS);
    swatch(&mut viewer, METALS, 244, 0);
    choose(&mut viewer, FINISH, 1);
    let metals = "--metal rose-gold --part-metal head=platinum --part-finish head=satin";
    let dressed = viewer.expect(&format!("{RING} --part-gem centre=tsavorite {metals}"));

    viewer.step("key ctrl+z ctrl+z ctrl+z");
    viewer.expect_picture("three steps undone", &green);
    viewer.step("key ctrl+y ctrl+shift+z ctrl+y");
    viewer.expect_picture("all redone", &dressed);
    viewer.answer("ctrl+o", "pear");
    viewer.press("Tab Return");
    viewer.expect_that("another input", |picture| changed(picture, &dressed) > 5000);
    viewer.click(SIZE[0] + 238, TABS);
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
    viewer.type_into(CONTROLS + 20, CUT + 24, "2.5");
    viewer.expect(&format!("{ring} --part-cut centre=princess --part-carat centre=2.5"));
    viewer.type_into(CONTROLS + 80, CUT + 24, "5");
    viewer.expect(&format!("{ring} --part-cut centre=princess --part-size centre=5"));
    viewer.type_into(CONTROLS + 20, CUT + 24, "1");
    viewer.expect(&format!("{ring} --part-cut centre=princess --part-carat centre=1"));
}

#[test]
fn a_search_with_no_match_says_so_and_a_map_keeps_the_view() {
    let mut viewer = Viewer::start(TestDir::new(), "round --size 240x600");
    find(&mut viewer, "xyzzy");
    let line = crop_imm(&window(&viewer), SIZE[0], FIRST_ROW - 10, PANEL_WIDTH, 22).to_image();
    assert!(
        line.pixels().filter(|pixel| pixel[0] > 200 && pixel[2] < 80).count() > 50,
        "words in the colour of a warning"
    );
    find(&mut viewer, "mode");
    choose(&mut viewer, FIRST_ROW, 2);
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
        ["look-v1.2.gemcube", "shot.png"].iter().all(|name| viewer.dir.path(name).is_file()).then_some(())
    });
    assert_eq!(viewer.quit(), Some(0));
    // The order is a recent file too, and would stand between the two names.
    std::fs::remove_file(viewer.dir.path("look-v1.2.gemcube")).unwrap();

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
