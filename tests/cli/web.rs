//! What `export --engine web` draws in a real headless Chromium, against `render`.

use crate::{TestDir, common::error};
use serde_json::json;
use std::{f64::consts::TAU, fmt::Write};

impl TestDir {
    /// Returns the page's title, and its order at each step.
    #[track_caller]
    pub fn visit(&self, line: &str) -> serde_json::Value {
        let report = self.node("visit.js", line);
        assert_eq!(report["errors"], json!([]));
        report
    }

    /// Writes `sky.exr`, the same sky as `scene.html` and `babylon.html` have.
    pub fn write_sky(&self) {
        let sky = image::Rgb32FImage::from_fn(256, 128, |x, y| {
            let (turn, polar) = (TAU * ((f64::from(x) + 0.5) / 256.0 - 0.5), TAU * (f64::from(y) + 0.5) / 256.0);
            let is_red = turn.cos() > turn.sin().abs().max(polar.tan().recip().abs());
            if is_red { [1.0, 0.0, 0.0] } else { [0.0, 0.0, 1.0] }.into()
        });
        sky.save(self.path("sky.exr")).unwrap();
    }

    /// The contents of one of a page's `.bin` files.
    pub fn inflated(&self, name: &str) -> Vec<u8> {
        let mut bytes = Vec::new();
        std::io::copy(&mut flate2::read::ZlibDecoder::new(&self.read(name)[..]), &mut bytes).unwrap();
        bytes
    }

    /// How far a step of the last visit is from `render`, in linear light, as a share of the mean.
    pub fn linear_error(&self, step: usize, look: &str) -> f32 {
        self.succeed(&format!("render {look} --denoise -o want.exr"));
        let want = image::open(self.path("want.exr")).unwrap().into_rgba32f();
        let got: Vec<[f32; 4]> = bytemuck::pod_collect_to_vec(&self.read(&format!("{step}.f32")));
        assert_eq!(got.len(), want.pixels().len());
        // One glint would outweigh all the rest.
        let channels = got
            .iter()
            .zip(want.pixels())
            .flat_map(|(got, want)| [0, 1, 2].map(|i| (got[i].min(4.0), want[i].min(4.0))));
        let (difference, sum) = channels.fold((0.0, 0.0), |(d, sum), (got, want)| (d + (got - want).abs(), sum + want));
        println!("{look}: the light differs by {:.2}%", 100.0 * difference / sum);
        difference / sum
    }
}

/// A gold band, a lopsided ruby twice and once mirrored, and a hoop of sapphire that its centre cannot see.
pub fn ring() -> String {
    let (mut obj, mut vertices) = (String::new(), 0);
    let mut solid = |name: &str, points: Vec<[f64; 3]>, faces: Vec<Vec<usize>>| {
        writeln!(obj, "o {name}\nusemtl {name}").unwrap();
        points.iter().for_each(|[x, y, z]| writeln!(obj, "v {x} {y} {z}").unwrap());
        for face in faces {
            writeln!(obj, "f{}", face.iter().map(|i| format!(" {}", vertices + i + 1)).collect::<String>()).unwrap();
        }
        vertices += points.len();
    };
    for (name, [around, across], [major, minor]) in [("Gold", [32, 12], [4.0, 0.9]), ("Sapphire", [5, 3], [1.3, 0.6])] {
        let point = |i: usize| {
            let (u, v) = (TAU * (i / across) as f64 / around as f64, TAU * (i % across) as f64 / across as f64);
            [(major + minor * v.cos()) * u.cos(), (major + minor * v.cos()) * u.sin(), minor * v.sin()]
        };
        let quad = |i: usize| {
            [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(u, v)| (i / across + u) % around * across + (i + v) % across).into()
        };
        solid(name, (0..around * across).map(point).collect(), (0..around * across).map(quad).collect());
    }
    for (x, side) in [(-3.0, 1.0), (0.0, 1.0), (3.0, -1.0)] {
        let corners = [[0.0, 0.0, 0.0], [1.2, 2.0, 0.3], [-1.0, 2.3, 1.0], [-0.3, 1.8, -1.4]];
        let faces = vec![vec![0, 1, 2], vec![0, 2, 3], vec![0, 3, 1], vec![1, 3, 2]];
        solid("Ruby", corners.map(|p| [x + side * p[0], 5.0 + p[1], p[2]]).into(), faces);
    }
    obj
}

#[test]
fn the_page_shows_a_lopsided_stone_as_render_does_and_turns_and_outlives_its_context() {
    let name = if cfg!(windows) { "&amp;{{poster}}" } else { "<img>\"&amp;{{poster}}" };
    let dir = TestDir::new().with("lopsided.glb", &format!("{name}.glb")).with("lobes.exr", "lobes.exr");
    let look = format!("{name}.glb --env lobes.exr --size 96x96 --samples 4 --background transparent --target 3,-2,1");
    dir.succeed(&format!("export {look} --eye 3,8,11 --engine web -o site"));
    dir.succeed(&format!("render {look} --eye 3,8,11 -o want.png"));
    assert_eq!(dir.visit("site 96x96 open lose drag")["title"], name);
    let [open, restored, want] = ["0.png", "1.png", "want.png"].map(|name| dir.picture(name));
    // Rasterisers round corners differently, so a few samples fall on the other side of an edge.
    assert!(error(&open, &want, &want) < 0.03);
    assert_eq!(restored, open);
    assert!(dir.linear_error(2, &format!("{look} --eye -4.071068,8,8.071068")) < 0.03);
}

#[test]
fn the_page_keeps_every_effect_of_a_look() {
    let dir = TestDir::new();
    let look = "oval --size 96x64 --samples 4 --gem tanzanite --tracer distance --fire spectral --clarity i2 \
        --polish poor --env-rotation 40 --temperature 3500 --exposure 1.5 --bloom 1 --glints 1 --shadow 0.8 \
        --tone-map filmic --background #c0d0e0 --reflection 0.5 --depth-of-field 1";
    let map = "round --size 96x64 --samples 1 --mode light-return";
    let stripes = |x: u32, y: u32| image::Rgb([x * 4, y * 4, x / 8 % 2 * 200].map(|value| value as u8));
    image::RgbImage::from_fn(64, 64, stripes).save(dir.path("print.png")).unwrap();
    let backdrop = "rose --size 96x64 --samples 4 --gem quartz --view top --backdrop print.png";
    for look in [look, map, backdrop] {
        dir.succeed(&format!("export {look} --engine web -o site"));
        dir.succeed(&format!("render {look} -o want.png"));
        dir.visit("site 96x64 open");
        let want = dir.picture("want.png");
        assert!(error(&dir.picture("0.png"), &want, &want) < 0.01, "{look}");
    }
}

#[test]
fn a_ring_has_its_surroundings_and_each_choice_shows_what_render_shows() {
    let dir = TestDir::new().with("../../meshes/ring.glb", "ring.glb");
    let look = "ring.glb --size 160x160 --samples 2 --background transparent --surroundings baked";
    dir.succeed(&format!("export {look} --engine web -o site"));
    dir.visit(
        "site 160x160 open view:head gem:sides=ruby metal:rose-gold,head=platinum finish:band=hammered gem:sapphire",
    );
    assert!(dir.linear_error(0, &look.replace("baked", "none")) > 0.1, "the surroundings make a difference");
    let choices = [
        "",
        "--view head",
        "--part-gem sides=ruby",
        "--metal rose-gold --part-metal head=platinum",
        "--part-finish band=hammered",
        "--gem sapphire --part-gem sides=sapphire",
    ];
    for step in 0..choices.len() {
        // From afar, most of a small picture is edges.
        let allowed = if step == 0 { 0.07 } else { 0.04 };
        assert!(
            dir.linear_error(step, &format!("{look} {}", choices[..=step].join(" "))) < allowed,
            "{}",
            choices[step]
        );
    }

    // What Adreno 600 GPUs get wrong, and what iPhones are slow at.
    let shaders = dir.inflated("site/shaders.bin");
    let shaders = String::from_utf8_lossy(&shaders);
    assert!(shaders.contains("void main()") && !shaders.contains("struct ") && !shaders.contains("flat "));
}

#[test]
fn a_ring_at_rest_is_path_traced_as_render_does_with_each_choice() {
    let dir = TestDir::new().with("../../meshes/ring.glb", "ring.glb");
    let look = "ring.glb --size 80x80 --samples 16 --background transparent --view head";
    dir.succeed(&format!("export {look} --engine web -o site"));
    dir.visit("site 80x80 open metal:rose-gold");
    assert!(dir.linear_error(0, &format!("{look} --surroundings baked")) > 0.1, "the paths make a difference");
    assert!(dir.linear_error(0, look) < 0.04);
    assert!(dir.linear_error(1, &format!("{look} --metal rose-gold")) < 0.04);
}

#[test]
fn the_page_draws_pearls_finishes_and_variants() {
    let dir = TestDir::new().with("../../meshes/ring.glb", "ring.glb");
    let plain = "--size 96x96 --samples 4 --background transparent --view head";
    let look = format!(
        "ring.glb {plain} --part-gem centre=pearl --part-gem sides=moissanite --finish brushed --surroundings baked"
    );
    dir.succeed(&format!("export {look} --engine web -o site"));
    dir.visit("site 96x96 open");
    assert!(dir.linear_error(0, &look) < 0.04);
    let opal = "oval --gem black-opal --size 64x64 --samples 2 --background transparent";
    dir.succeed(&format!("export {opal} --engine web -o site"));
    dir.visit("site 64x64 open");
    assert!(dir.linear_error(0, opal) < 0.04);

    dir.succeed("export round -o round.glb");
    let glb = dir.read("round.glb");
    let end = 20 + u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize;
    let mut gltf: serde_json::Value = serde_json::from_slice(&glb[20..end]).unwrap();
    let green = json!({"name": "Emerald", "extensions": {"KHR_materials_transmission": {"transmissionFactor": 1}}});
    gltf["materials"].as_array_mut().unwrap().push(green);
    gltf["extensions"]["KHR_materials_variants"] = json!({"variants": [{"name": "Green"}]});
    gltf["meshes"][0]["primitives"][0]["extensions"]["KHR_materials_variants"] =
        json!({"mappings": [{"material": 1, "variants": [0]}]});
    gltf["buffers"][0]["uri"] = "round.bin".into();
    dir.write("round.bin", &glb[end + 8..]);
    dir.write("round.gltf", gltf.to_string());
    dir.succeed(&format!("export round.gltf {plain} --engine web -o site"));
    dir.visit("site 96x96 open variant:green");
    assert!(dir.linear_error(1, &format!("round.gltf {plain}")) > 0.3);
    assert!(dir.linear_error(1, &format!("round.gltf {plain} --variant Green")) < 0.03);
}

#[test]
fn a_ring_draws_on_a_phone_and_in_a_three_js_scene() {
    let dir = TestDir::new();
    dir.write("ring.obj", ring());
    let look = "ring.obj --stone Sapphire --stone Ruby --size 256x420 --samples 1 --bloom 0 --background transparent \
        --surroundings none --tone-map neutral";
    let notes = dir.succeed(&format!("export {look} --engine web -o site")).stderr;
    assert!(notes.contains("so `exact` draws it"), "{notes}");
    dir.succeed(&format!("render {look} -o want.png"));
    dir.succeed(&format!("render {look} --occlusion=false -o plain.png"));
    dir.visit("site 256x420 open three:plain three:sky three:fog three:changed webgpu:plain webgpu:changed");
    let [open, in_three, in_sky, fogged, changed, in_webgpu, changed_in_webgpu] =
        std::array::from_fn(|step| dir.picture(&format!("{step}.png")));
    let [want, plain] = ["want.png", "plain.png"].map(|name| dir.picture(name));
    assert!(error(&open, &want, &want) < 0.015);
    assert!(error(&in_three, &plain, &plain) < 0.03);
    assert!(error(&in_webgpu, &plain, &plain) < 0.03);
    assert!(error(&changed_in_webgpu, &changed, &changed) < 0.03);
    // Three instances of one shape, each with a gem of its own.
    for channel in 0..3 {
        let is_of_hue =
            |pixel: &&image::Rgba<u8>| (1..3).all(|other| pixel[(channel + other) % 3] < pixel[channel] / 4 * 3);
        assert!(changed.pixels().skip(256 * 265).filter(is_of_hue).count() > 100, "channel {channel}");
    }

    let mut pairs = fogged.pixels().zip(in_three.pixels());
    assert!(
        pairs.all(|(fog, clear)| fog[1].abs_diff(clear[3]) < 64),
        "green fog covers just the jewel, on a blue wall"
    );

    dir.write_sky();
    dir.succeed(&format!("render {look} --occlusion=false --env sky.exr -o lit.png"));
    let lit = dir.picture("lit.png");
    assert!(error(&in_sky, &lit, &lit) < 0.03);
}

#[test]
fn the_page_blends_a_see_through_prop_as_render_does() {
    let dir = TestDir::new();
    dir.write("a.mtl", "newmtl veil\nKd 0 0 0.9\nd 0.5\n");
    dir.write("a.obj", "mtllib a.mtl\nusemtl veil\nv -9 0 -9\nv 9 0 -9\nv 0 0 9\nf 1 2 3\n");
    let look = "a.obj --size 32x32 --samples 32 --view top --background #ffffff --bloom 0";
    dir.succeed(&format!("export {look} --engine web -o site"));
    dir.succeed(&format!("render {look} -o want.png"));
    dir.visit("site 32x32 open");
    let want = dir.picture("want.png");
    assert!((110..200).contains(&want.get_pixel(16, 12)[0]) && error(&dir.picture("0.png"), &want, &want) < 0.02);
}

#[test]
fn a_folder_of_version_2_shows_with_todays_scripts_as_it_did_with_its_own() {
    let dir = TestDir::new();
    dir.succeed("export cube --engine web -o site --size 8x8 --samples 1 --env probe");
    let stored = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/page-version-2");
    for file in stored.read_dir().unwrap().map(Result::unwrap) {
        std::fs::copy(file.path(), dir.path("site").join(file.file_name())).unwrap();
    }
    dir.visit("site 128x128 open gem:ruby three:plain webgpu:plain");
    for (step, name) in ["open", "ruby", "three", "webgpu"].into_iter().enumerate() {
        let want = dir.picture(&format!("site/shown-{name}.png"));
        assert!(error(&dir.picture(&format!("{step}.png")), &want, &want) < 0.01, "{name}");
    }
}

#[test]
fn a_live_choice_has_its_own_gems_inclusions_and_three_js_has_both_rays() {
    let dir = TestDir::new();
    let look = "cushion --keep-angles --size 96x96 --samples 1 --bloom 0 --background transparent --view top";
    dir.succeed(&format!("export {look} --clarity i2 --engine web -o site"));
    dir.visit("site 96x96 open gem:emerald");
    assert!(dir.linear_error(1, &format!("{look} --clarity i2 --gem emerald")) < 0.02);

    let look = format!("{look} --surroundings none");
    dir.succeed(&format!("export {look} --gem zircon --engine web -o site"));
    dir.succeed(&format!("render {look} --gem zircon -o one-ray.png"));
    dir.succeed(&format!("render {} --gem zircon -o want.png", look.replace("samples 1", "samples 16")));
    dir.visit("site 96x96 three:plain");
    let want = dir.picture("want.png");
    let [in_three, one_ray] = ["0.png", "one-ray.png"].map(|name| error(&dir.picture(name), &want, &want));
    assert!(in_three < 0.6 * one_ray);
}

#[test]
fn the_model_is_in_a_pages_folder_only_on_request() {
    let dir = TestDir::new();
    let export = "export cube --engine web -o site --size 8x8 --samples 1 --env probe";
    let has_model = || dir.names_in("site").iter().any(|name| name.ends_with(".glb"));
    dir.succeed(export);
    assert!(!has_model());
    dir.succeed(&format!("{export} --with-model"));
    assert!(has_model());
    dir.run(&format!("{} --with-model", export.replace("cube", "site/model.glb")))
        .assert_refused(1, &["model.glb", "is an input"]);
    assert!(dir.succeed(export).stderr.contains("is removed") && !has_model());
    dir.write("site/model.glb", "mine");
    assert!(dir.succeed(export).stderr.contains("anyone could download") && dir.read("site/model.glb") == b"mine");
}
