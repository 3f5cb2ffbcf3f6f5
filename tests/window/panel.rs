use crate::{
    common::TestDir,
    viewer::{SIZE, Viewer, changed},
    views::count,
};

/// Two tetrahedra side by side, as seen from +Z.
const PAIR: &str = "o Left\nusemtl Diamond\nv -3 -1 0\nv -1 -1 0\nv -2 1 0\nv -2 0 1\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n\
    o Right\nusemtl Diamond\nv 1 -1 0\nv 3 -1 0\nv 2 1 0\nv 2 0 1\nf 5 7 6\nf 5 6 8\nf 6 7 8\nf 7 5 8\n";

/// Tall enough for a list to open downward.
const ROUND: &str = "round --size 240x600";
/// Where the controls start, and the middles of the tabs, of the search field and of the first row below it.
pub const CONTROLS: u32 = SIZE[0] + 110;
pub const TABS: u32 = 42;
const SEARCH: u32 = 76;
pub const FIRST_ROW: u32 = 99;
const ROW_HEIGHT: u32 = 24;

pub fn find(viewer: &mut Viewer, name: &str) {
    viewer.click(CONTROLS, TABS);
    viewer.click(CONTROLS, SEARCH);
    viewer.step(&format!("key ctrl+a type {name}"));
}

fn type_number(viewer: &mut Viewer, number: &str) {
    viewer.type_into(CONTROLS + 130, FIRST_ROW, number);
}

/// Opens the list in a row, and clicks the entry of this number.
pub fn choose(viewer: &mut Viewer, row: u32, entry: u32) {
    viewer.click(CONTROLS + 40, row);
    viewer.click(CONTROLS + 40, row + 27 + entry * ROW_HEIGHT);
}

#[test]
fn a_list_a_slider_and_a_typed_value_change_the_picture_and_a_bad_value_does_not() {
    let mut viewer = Viewer::start(TestDir::new(), ROUND);
    find(&mut viewer, "gem");
    choose(&mut viewer, FIRST_ROW, 4);
    viewer.expect(&format!("{ROUND} --gem zircon"));

    find(&mut viewer, "pavilion");
    type_number(&mut viewer, "30");
    viewer.expect(&format!("{ROUND} --gem zircon --pavilion-angle 30"));
    viewer.click(CONTROLS + 172, FIRST_ROW);

    find(&mut viewer, "bounces");
    viewer.drag(1, [CONTROLS + 40, FIRST_ROW], [SIZE[0] + 20, FIRST_ROW]);
    viewer.expect(&format!("{ROUND} --gem zircon --bounces 0"));

    find(&mut viewer, "exposure");
    type_number(&mut viewer, "1.5");
    let bright = viewer.expect(&format!("{ROUND} --gem zircon --bounces 0 --exposure 1.5"));
    type_number(&mut viewer, "99");
    assert!(viewer.stderr().contains("--exposure 99 is out of range"), "{}", viewer.stderr());
    viewer.drive("key Escape");
    viewer.expect_picture("the last good picture", &bright);
}

#[test]
fn a_clicked_part_is_outlined_and_takes_its_own_gem_or_stops_being_a_stone() {
    let dir = TestDir::new();
    dir.write("pair.obj", PAIR);
    let pair = "pair.obj --eye 0,0,74 --size 240x600";
    let mut viewer = Viewer::start(dir, pair);
    let plain = viewer.expect(pair);
    viewer.click(186, 310);
    let outlined = viewer.expect_that("an outline", |picture| count(picture, [0, 200, 255]) > 100);
    assert!(outlined.enumerate_pixels().all(|(x, y, pixel)| x > SIZE[0] / 2 || pixel == plain.get_pixel(x, y)));

    viewer.click(CONTROLS, TABS);
    // Under the part's name: whether it is a stone, its gem and its metal.
    let [is_stone, gem] = [0, 1].map(|row| FIRST_ROW + 19 + row * ROW_HEIGHT);
    choose(&mut viewer, gem, 4);
    viewer.drive("key Escape");
    assert!(changed(&plain, &viewer.expect(&format!("{pair} --part-gem Right=zircon"))) > 500);

    viewer.click(54, 310);
    viewer.click(CONTROLS + 7, is_stone);
    viewer.drive("key Escape");
    viewer.expect(&format!("{pair} --part-gem Right=zircon --not-stone Left"));
}
