//! An order at the counter: chosen, saved, opened again by itself, and quoted.

use crate::{
    common::TestDir,
    counter::{CUT, FIRST_GROUP, GEMS, METALS, swatch},
    dropping::{drop_files, press_close_button},
    panel::CONTROLS,
    viewer::{PANEL_WIDTH, SIZE, Viewer, changed},
};
use image::{RgbImage, imageops::crop_imm};

const QUICK: &str = "--size 240x670 --samples 2 --surroundings none";
/// The price follows a choice after a pause, which is shorter than this many polls.
const LONG_REST: usize = 6;
/// The middles of the rows.
const FINGER: u32 = 520;
const ENGRAVING: u32 = 544;
const PRICE: u32 = 649;
/// The entries of "For the shop", which opens upward.
const FILM: u32 = 577;
const LISTING: u32 = 600;

fn shop() -> TestDir {
    TestDir::new().with("../../meshes/ring.glb", "shop/ring.glb").with("../../examples/prices.toml", "shop/prices.toml")
}

fn price(viewer: &Viewer) -> RgbImage {
    crop_imm(&viewer.screen.shot([SIZE[0] + PANEL_WIDTH, 670]), SIZE[0], PRICE - 12, 180, 24).to_image()
}

#[test]
fn a_whole_order_is_chosen_saved_opened_by_itself_and_quoted() {
    let mut viewer = Viewer::start(shop(), &format!("shop/ring.glb {QUICK}"));
    drop_files(&mut viewer, &["shop/prices.toml"]);
    viewer.rest_for(LONG_REST);
    let first_price = price(&viewer);
    viewer.click(FIRST_GROUP, GEMS);
    swatch(&mut viewer, GEMS, 192, 0);
    viewer.type_into(CONTROLS + 80, CUT + 24, "7");
    swatch(&mut viewer, METALS, 190, 2);
    viewer.click(CONTROLS + 154, FINGER);
    viewer.click(CONTROLS + 40, ENGRAVING);
    viewer.step("type Ever");
    // Tab reaches the rows that the price's caveats may have pushed out of view.
    viewer.press("Tab space Tab Tab Tab space");
    let flags = "--part-gem centre=sapphire --part-size centre=7 --metal 14k-rose-gold --ring-size US6¼ \
        --engrave Ever♥ --engrave-font script --prices shop/prices.toml --customer Ann";
    let chosen = viewer.expect(&format!("shop/ring.glb {QUICK} {flags}"));
    viewer.rest_for(LONG_REST);
    let last_price = price(&viewer);
    assert!(changed(&first_price, &last_price) > 100, "the price follows the choices");

    // The name is still being typed when the window is closed, and counts all the same.
    viewer.press("Tab Tab");
    viewer.step("type Ann");
    press_close_button(&mut viewer);
    viewer.step("key Escape");
    viewer.expect_title("*ring.glb - gemcube");
    viewer.press("ctrl+q Return");
    assert_eq!(viewer.end_with("key Return"), Some(0));

    let dir = std::mem::replace(&mut viewer.dir, TestDir::new());
    dir.succeed(&format!("inspect shop/ring.glb {flags} -o wanted.csv"));
    std::fs::rename(dir.path("shop"), dir.path("moved")).unwrap();
    let mut viewer = Viewer::start(dir, "moved/ring-order.gemcube --size 240x670");
    viewer.expect_picture("the order as it was left", &chosen);
    viewer.until("the price as it was left", |viewer| (price(viewer) == last_price).then_some(()));
    viewer.expect_title("ring-order.gemcube (ring.glb) - gemcube");
    viewer.answer("ctrl+p", "quote{1}.csv");
    viewer.click(SIZE[0] + 275, PRICE);
    viewer.step("key Return");
    viewer.drag(1, [100, 300], [140, 300]);
    assert_eq!(viewer.quit(), Some(0), "looking around is no change");

    let [got, wanted] = ["quote{1}.csv", "wanted.csv"].map(|name| String::from_utf8(viewer.dir.read(name)).unwrap());
    assert_eq!(got, wanted);
    assert!(viewer.dir.read("moved/ring-order-quote.pdf").starts_with(b"%PDF"));
    let order: serde_json::Value = serde_json::from_slice(&viewer.dir.read("moved/ring-order.gemcube")).unwrap();
    assert_eq!(order["settings"]["sale"]["customer"], "Ann");
}

#[test]
fn an_order_waits_for_its_model_warns_of_a_change_and_asks_before_it_replaces_work() {
    let dir = TestDir::new().with("lopsided.glb", "stone.glb");
    dir.succeed("export stone.glb --part-gem 0=ruby --eye 9,9,9 --size 240x260 --samples 2 -o order.gemcube");
    std::fs::create_dir(dir.path("mail")).unwrap();
    std::fs::rename(dir.path("stone.glb"), dir.path("mail/renamed.glb")).unwrap();
    let mut viewer = Viewer::start(dir, "order.gemcube --size 240x260 --exposure 1");
    let amber = |picture: &RgbImage| crate::views::count(picture, [122, 82, 8]) > 2000;
    viewer.expect_that("that it waits", amber);
    drop_files(&mut viewer, &["mail/renamed.glb"]);
    let ordered = viewer.expect("mail/renamed.glb --part-gem 0=ruby --eye 9,9,9 --exposure 1");
    viewer.expect_title("order.gemcube (renamed.glb) - gemcube");

    swatch(&mut viewer, GEMS, 152, 0);
    viewer.dir.succeed("export round -o stone.glb");
    drop_files(&mut viewer, &["order.gemcube", "stone.glb"]);
    viewer.step("key Escape");
    viewer.expect_title("*order.gemcube (renamed.glb) - gemcube");
    drop_files(&mut viewer, &["stone.glb", "order.gemcube"]);
    viewer.press("Tab Return");
    viewer.expect_title("order.gemcube (stone.glb) - gemcube");
    viewer.expect_that("a warning", |picture| amber(picture) && changed(picture, &ordered) > 5000);
}

#[test]
fn the_desktop_entry_opens_a_window_even_for_a_bad_order() {
    let dir = TestDir::new();
    dir.succeed("register");
    let entry = String::from_utf8(dir.read("data/applications/gemcube.desktop")).unwrap();
    let start = format!("Exec=\"{}\" ", env!("CARGO_BIN_EXE_gemcube"));
    let line = entry.lines().find_map(|line| line.strip_prefix(&start)).unwrap().replace("%f", "half.gemcube");
    dir.write("half.gemcube", "{");
    let mut viewer = Viewer::start(dir, &format!("{line} --size 240x600"));
    let red = |viewer: &Viewer| crate::views::count(&viewer.screen.shot([760, 630]), [140, 28, 36]);
    viewer.until("the error", |viewer| (red(viewer) > 2000).then_some(()));
}

/// Saves what an entry of "For the shop" makes, and does not wait for it.
fn save_for_the_shop(viewer: &mut Viewer, entry: u32, name: &str, size: &str) {
    viewer.click(SIZE[0] + 200, PRICE);
    viewer.click(SIZE[0] + 200, entry);
    viewer.step(&format!("type {name}"));
    viewer.press("Tab Tab");
    viewer.step(&format!("key ctrl+a type {size}"));
    viewer.drive("key Return");
}

#[test]
fn a_listing_and_a_film_are_saved_and_a_long_film_is_cancelled_with_nothing_left() {
    let mut viewer = Viewer::start(TestDir::new(), "round --size 240x670 --samples 1");
    save_for_the_shop(&mut viewer, LISTING, "listing", "32");
    viewer.until("the listing", |viewer| viewer.dir.path("listing.zip").is_file().then_some(()));
    let zip = String::from_utf8_lossy(&viewer.dir.read("listing.zip")).into_owned();
    assert!(
        ["1-hero", "2-top", "3-front", "4-dimensions"].iter().all(|view| zip.contains(&format!("round-{view}.jpg")))
    );
    viewer.rest();
    save_for_the_shop(&mut viewer, FILM, "films/short", "16x16");
    viewer.until("the film", |viewer| viewer.dir.path("films/short.mp4").is_file().then_some(()));
    viewer.rest();
    save_for_the_shop(&mut viewer, FILM, "films/long", "2000x2000");
    viewer.until("it begun", |viewer| (viewer.dir.names_in("films").len() == 2).then_some(()));
    // The viewer is busy, so nothing here waits for it to rest.
    viewer.until("the film cancelled", |viewer| {
        viewer.drive("mousemove 30 682 sleep 0.2 click 1");
        (viewer.dir.names_in("films").len() == 1).then_some(())
    });
    viewer.rest();
    assert_eq!((viewer.dir.names_in("films"), viewer.stderr()), (vec!["short.mp4".into()], String::new()));
}

#[test]
fn a_piece_is_added_moved_hidden_and_shown_again() {
    let [pieces, first, second_offset, added] = [392, 416, 488, 512];
    let line = "stone.glb --size 240x670 --samples 1 --surroundings none";
    let mut viewer = Viewer::start(TestDir::new().with("lopsided.glb", "stone.glb"), line);
    let alone = viewer.expect(line);
    viewer.click(SIZE[0] + 260, pieces);
    viewer.step("type oval");
    viewer.step("key Return");
    viewer.type_into(SIZE[0] + 110, second_offset, "4");
    let both = viewer.expect(&format!("{line} --add oval --move-piece piece2=0,4,0"));
    viewer.click(SIZE[0] + 15, first);
    viewer.expect(&format!("{line} --add oval --move-piece piece2=0,4,0 --hide piece1"));
    viewer.click(SIZE[0] + 15, first);
    viewer.expect_picture("both again", &both);
    viewer.click(SIZE[0] + 290, added);
    viewer.expect_picture("the first alone", &alone);
}
