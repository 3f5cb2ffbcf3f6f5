use crate::{
    common::TestDir,
    viewer::{SIZE, Viewer},
};
use image::RgbImage;

pub const GOLD: [u8; 3] = [255, 190, 60];

pub fn count(picture: &RgbImage, colour: [u8; 3]) -> usize {
    picture.pixels().filter(|pixel| pixel.0 == colour).count()
}

#[test]
fn a_wipe_shows_each_tracer_on_its_side_and_the_difference_is_dark_where_they_agree() {
    let mut viewer = Viewer::start(TestDir::new(), "round");
    let (auto, cheap) = (viewer.expect("round"), viewer.rendered("round --tracer cheap"));
    // Below the names, and clear of the line and its grip.
    let is_wiped_at = |line: u32, other: &RgbImage, picture: &RgbImage| {
        let mut pixels = picture.enumerate_pixels().filter(|&(x, y, _)| y > 35 && x.abs_diff(line) > 12);
        pixels.all(|(x, y, pixel)| pixel == if x < line { &auto } else { other }.get_pixel(x, y))
    };
    viewer.drive("key w");
    let raymarched = viewer.rendered("round --tracer sdf");
    viewer.expect_that("a wipe against raymarched", |picture| is_wiped_at(SIZE[0] / 2, &raymarched, picture));
    viewer.drive("key shift+y");
    viewer.expect_that("a wipe against `cheap`", |picture| is_wiped_at(SIZE[0] / 2, &cheap, picture));
    viewer.drag(1, [SIZE[0] / 2, 200], [70, 200]);
    viewer.expect_that("the wipe dragged", |picture| is_wiped_at(70, &cheap, picture));

    let hot = |picture: &RgbImage| picture.enumerate_pixels().filter(|&(_, y, pixel)| y > 35 && pixel[0] > 60).count();
    viewer.drive("key d");
    viewer.expect_that("the difference", |picture| hot(picture) > 5000 && picture.get_pixel(2, 250)[0] < 12);
    viewer.drive("key shift+y shift+y");
    viewer.expect_that("`auto` equal to `baked`", |picture| hot(picture) == 0);
}

#[test]
fn the_bake_and_the_ray_are_drawn() {
    let mut viewer = Viewer::start(TestDir::new(), "round --view top");
    let plain = viewer.expect("round --view top");
    // The middle of the +Y face looks at the table, whose inward normal is −Y.
    let table = |picture: &RgbImage| picture.get_pixel(92, 78).0;
    viewer.drive("key n");
    viewer.expect_that("the table's normal", |picture| table(picture) == [128, 0, 128]);
    viewer.drive("key shift+n");
    viewer.expect_that("a grey distance", |picture| table(picture) == [table(picture)[0]; 3] && table(picture)[0] > 50);
    viewer.drive("key shift+n");
    viewer.expect_picture("the picture again", &plain);

    viewer.drive("key x mousemove 150 160");
    viewer.expect_that("a path", |picture| count(picture, GOLD) > 40);
    viewer.drive("mousemove 236 256");
    viewer.expect_that("no path off the stone", |picture| count(picture, GOLD) == 0);
    viewer.click(150, 160);
    viewer.step("mousemove 236 256 key 3");
    assert!(count(&viewer.picture(), GOLD) > 40, "a pinned path stays");
}

#[test]
fn a_traced_view_refines_into_the_picture_that_render_gives() {
    let mut viewer = Viewer::start(TestDir::new(), "ring --surroundings traced");
    let traced = viewer.expect("ring --surroundings traced");
    assert!(traced != viewer.rendered("ring --surroundings baked"));
    viewer.drive("key 2");
    viewer.expect("ring --surroundings traced --view top");
}
