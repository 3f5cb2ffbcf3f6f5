use crate::TestDir;
use image::{AnimationDecoder, RgbaImage, codecs};
use std::io::Cursor;

const LOOP: &str = "render stone.glb --turntable 4 --size 40x40 --samples 1 --background #ffffff";

fn frames<'a>(decoder: impl AnimationDecoder<'a>) -> Vec<RgbaImage> {
    decoder.into_frames().map(|frame| frame.unwrap().into_buffer()).collect()
}

#[test]
fn frame_ranges_an_apng_and_a_gif_hold_the_same_loop() {
    let dir = TestDir::new().with("lopsided.glb", "stone.glb");
    for output in ["f/{frame}.png --frames 2-3", "f/{frame}.png --frames 0-1", "loop.apng", "loop.gif"] {
        dir.succeed(&format!("{LOOP} -o {output}"));
    }
    let numbered: Vec<_> = dir.names_in("f").iter().map(|name| dir.picture(&format!("f/{name}"))).collect();
    assert_eq!(
        numbered,
        frames(codecs::png::PngDecoder::new(Cursor::new(dir.read("loop.apng"))).unwrap().apng().unwrap())
    );
    assert!(numbered.len() == 4 && (0..4).all(|frame| numbered[frame] != numbered[(frame + 1) % 4]));
    let gif = frames(codecs::gif::GifDecoder::new(Cursor::new(dir.read("loop.gif"))).unwrap());
    assert_eq!(gif.len(), 4);
    for (near, exact) in gif.iter().zip(&numbered) {
        assert!(
            near.iter().zip(exact.iter()).map(|(a, b)| usize::from(a.abs_diff(*b))).sum::<usize>() < 3 * near.len()
        );
        assert!(
            (0..40).all(|step| [(step, 0), (0, step), (39, step)]
                .iter()
                .all(|&(x, y)| near.get_pixel(x, y).0 == [255; 4]))
        );
    }
}

#[test]
fn a_loop_that_cannot_be_written_so_is_wrong_usage() {
    let dir = TestDir::new();
    dir.run(&format!("{LOOP} -o loop.jpg")).assert_refused(2, &["{frame}", ".gif"]);
    dir.run(&format!("{LOOP} -o loop.gif --frames 1-2")).assert_refused(2, &["{frame}"]);
    dir.run(&format!("{LOOP} -o {{frame}}.png --frames 3-4")).assert_refused(2, &["frame 3"]);
}
