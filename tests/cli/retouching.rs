//! Passes, and pictures of 16 bits.

use crate::TestDir;

const RING: &str = "render ring --size 64 --samples 4 --surroundings none --background transparent";

#[test]
fn the_masks_add_up_to_the_pictures_alpha_and_each_file_is_named_for_its_pass() {
    let dir = TestDir::new();
    dir.succeed(&format!("{RING} -o a.png --passes metal,stones,part=centre,normals,depth"));
    let names = ["a-depth.png", "a-metal.png", "a-normals.png", "a-part-centre.png", "a-stones.png", "a.png"];
    assert_eq!(dir.names_in("."), names);
    let [depth, metal, _, centre, stones, picture] = names.map(|name| dir.picture(name));
    for (x, y, pixel) in picture.enumerate_pixels() {
        let [metal, stones, centre] = [&metal, &stones, &centre].map(|mask| i32::from(mask[(x, y)][0]));
        assert!((metal + stones - i32::from(pixel[3])).abs() <= 2 && centre <= stones, "at {x}, {y}");
        assert!(pixel[3] < 255 || depth[(x, y)][0] > 0);
    }
    let sum = |mask: &image::RgbaImage| mask.pixels().map(|pixel| u32::from(pixel[0])).sum::<u32>();
    assert!(0 < sum(&centre) && sum(&centre) < sum(&stones));
    dir.succeed(&format!("{RING} -o {{pass}}/{{frame}}.png --passes metal --turntable 2"));
    assert_eq!([dir.names_in("picture"), dir.names_in("metal")], [["0000.png", "0001.png"]; 2]);
}

#[test]
fn an_exr_holds_the_passes_as_layers_with_true_depths_and_normals() {
    let dir = TestDir::new();
    dir.write("a.obj", "o Floor\nv -9 2 -9\nv 0 2 9\nv 9 2 -9\nf 1 2 3\n");
    dir.succeed("render a.obj --eye 0,5,4 --target 0,2,0 --size 9 --samples 2 -o a.exr --passes depth,normals,stones");
    let layer = exr::prelude::read_first_flat_layer_from_file(dir.path("a.exr")).unwrap().layer_data;
    let middle = |channel: &exr::prelude::AnyChannel<exr::prelude::FlatSamples>| {
        (channel.name.to_string(), channel.sample_data.value_by_flat_index(40).to_f32())
    };
    let values: std::collections::HashMap<_, _> = layer.channel_data.list.iter().map(middle).collect();
    for (name, want) in
        [("A", 1.0), ("depth.Z", 5.0), ("normals.X", 0.0), ("normals.Y", 0.8), ("normals.Z", 0.6), ("stones.A", 0.0)]
    {
        assert!((values[name] - want).abs() < 0.01, "{name}: {values:?}");
    }
}

#[test]
fn a_png_and_a_tiff_of_sixteen_bits_hold_the_same_picture_with_finer_steps() {
    let dir = TestDir::new();
    dir.succeed(&format!("{RING} -o plain.png"));
    let [png, tiff] = ["a.png", "a.tif"].map(|name| {
        dir.succeed(&format!("{RING} -o {name} --bit-depth 16"));
        image::open(dir.path(name)).unwrap().as_rgba16().unwrap().clone()
    });
    assert!(png == tiff && png.iter().any(|value| value % 257 != 0));
    assert!(
        png.iter()
            .zip(dir.picture("plain.png").iter())
            .all(|(&deep, &plain)| deep.abs_diff(257 * u16::from(plain)) < 200)
    );
}

#[test]
fn a_pass_or_a_depth_that_cannot_be_written_is_refused() {
    let dir = TestDir::new();
    dir.run("render ring -o a.jpg --bit-depth 16").assert_refused(2, &[".png", ".tif"]);
    dir.run("render ring -o a.png --bit-depth 12").assert_refused(2, &["8 or 16"]);
    dir.run("render ring -o a.png --passes shadow").assert_refused(2, &["--shadow"]);
    dir.run("render ring -o a.exr --passes metal,metal").assert_refused(2, &["metal"]);
    dir.run("render ring -o a.gif --turntable 4 --passes metal").assert_refused(2, &["{frame}"]);
    dir.run(&format!("{RING} -o a.png --passes part=bail")).assert_refused(1, &["bail"]);
    assert!(dir.names_in(".").is_empty());
}
