//! Stones in someone's own scene: the kit for any engine, what lies behind a stone, small stones, and caustics.

use crate::{TestDir, common::error};
use image::RgbaImage;

/// The camera is `babylon.html`'s.
const AS_IN_ENGINES: &str =
    "--size 128x128 --samples 1 --surroundings none --bloom 0 --background transparent --eye 3,8,11 --target 0,0,0";

impl TestDir {
    /// A stone of radius 1.5 or so, with no mirror symmetry.
    fn with_stone() -> Self {
        let dir = Self::new().with("lobes.exr", "lobes.exr");
        dir.write("a.obj", "o Ruby\nv 0.2 -1 0\nv 1.5 0 0.1\nv -0.9 0.4 1.2\nv -0.7 0.6 -1.3\nv 0.3 1.1 0.2\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 5\nf 3 4 5\nf 4 2 5\n");
        dir
    }

    fn rendered(&self, look: &str) -> RgbaImage {
        self.succeed(&format!("render {look} -o want.png"));
        self.picture("want.png")
    }

    /// Not every pixel agrees: past the frame's edge `render` mirrors its backdrop, and an engine stretches its scene.
    #[track_caller]
    fn assert_shows_the_wall(&self, name: &str, look: &str, folder: &str) {
        let [plain, behind] = [look, &format!("{look} --backdrop {folder}/wall.png")].map(|look| self.rendered(look));
        let agreeing = |got: &RgbaImage| {
            let stone = || got.pixels().zip(behind.pixels()).zip(plain.pixels()).filter(|(_, mask)| mask[3] == 255);
            let near = stone().filter(|((got, want), _)| (0..3).all(|i| got[i].abs_diff(want[i]) < 16));
            near.count() as f32 / stone().count() as f32
        };
        let shares = [agreeing(&self.picture(name)), agreeing(&plain)];
        assert!(shares[0] > 0.7 && shares[1] < 0.5, "{name}: {shares:?}");
    }

    /// Writes a picture with a colour in each quarter, for a wall behind the stone.
    fn write_wall(&self, folder: &str) {
        let wall = image::RgbImage::from_fn(128, 128, |x, y| {
            [if x < 64 { 190 } else { 40 }, if y < 64 { 190 } else { 40 }, 60].into()
        });
        wall.save(self.path(&format!("{folder}/wall.png"))).unwrap();
    }
}

#[test]
fn babylon_draws_from_the_kit_alone_what_render_does() {
    let dir = TestDir::with_stone();
    let look = format!("round {AS_IN_ENGINES}");
    dir.succeed("export round --engine generic -o kit");
    dir.write_sky();
    dir.visit("kit 128x128 babylon:right babylon:left babylon:changed babylon:probe");
    let plain = dir.rendered(&look);
    for (step, flags) in ["", "", "--ior 2.2,2.2,2.2 --keep-angles", "--env sky.exr"].into_iter().enumerate() {
        let want = dir.rendered(&format!("{look} {flags}"));
        assert!(error(&dir.picture(&format!("{step}.png")), &want, &plain) < 0.04, "{flags}");
    }

    dir.succeed("export a.obj --gem diamond --env lobes.exr --engine generic -o kit");
    dir.write_wall("kit");
    dir.visit("kit 128x128 babylon:wall");
    dir.assert_shows_the_wall("0.png", &format!("a.obj --gem diamond --env lobes.exr {AS_IN_ENGINES}"), "kit");

    // A light from a file stays in the world, and a small stone is filtered: unfiltered, it is 26% off. Two rasterisers
    // give some edge pixels to different facets, and a small stone has few others.
    for (model, size, limit) in [
        ("a.obj --env lobes.exr --env-rotation 40 --exposure 1", 128, 0.04),
        ("heart --gem spinel --clarity si2", 32, 0.08),
    ] {
        dir.succeed(&format!("export {model} --engine generic -o kit"));
        dir.visit(&format!("kit {size}x{size} babylon:left"));
        let want = dir.rendered(&format!("{model} {}", AS_IN_ENGINES.replace("128", &size.to_string())));
        assert!(error(&dir.picture("0.png"), &want, &want) < limit, "{model}");
    }
}

#[test]
fn three_js_shows_what_lies_behind_a_stone_and_follows_a_live_environment() {
    let dir = TestDir::with_stone();
    let look = format!("a.obj --gem diamond {AS_IN_ENGINES} --tone-map neutral");
    dir.succeed(&format!("export {look} --engine web -o site"));
    dir.write_wall("site");
    dir.write_sky();
    dir.visit("site 128x128 three:wall webgpu:wall three:probe");
    ["0.png", "1.png"].iter().for_each(|name| dir.assert_shows_the_wall(name, &look, "site"));
    let lit = dir.rendered(&format!("{look} --env sky.exr"));
    assert!(error(&dir.picture("2.png"), &lit, &lit) < 0.04);
}

#[test]
fn the_kit_holds_only_what_is_read_and_each_language_compiles_as_its_header_says() {
    let dir = TestDir::new();
    dir.succeed("export round --add heart --add round --part-gem piece2=iolite --clarity si2 --engine generic -o kit");
    let kit: serde_json::Value = serde_json::from_slice(&dir.read("kit/kit.json")).unwrap();
    let model = String::from_utf8_lossy(&dir.read("kit/model.glb")).into_owned();
    for (name, material) in kit["materials"].as_object().unwrap() {
        assert!(
            model.contains(&format!("\"{name}\"")) && dir.text(&format!("kit/{name}.tres")).contains("stone.gdshader")
        );
        let ior = material["record"][kit["fields"]["ior"][0].as_u64().unwrap() as usize + 1].as_f64().unwrap();
        assert_eq!((ior - 2.417).abs() < 1e-3, name.starts_with("diamond"));
    }
    assert!(dir.read("kit/shape0.exr").len() < 130_000 && dir.text("kit/stone.glsl").contains("12-14  ior"));

    const HOOKS: &str = "
        vec4 gem_record_row(uint number) { return vec4(1, 1, 1, 1); }
        vec4 gem_table_texel(int x, int y) { return vec4(0, 0, 0, 0); }
        vec3 gem_light_at(vec3 position, vec3 direction, float spread) { return gem_behind(position, direction, direction).xyz; }
        vec3 shown(vec3 v) { return gem_display(gem_shade(v, v, v, 0.0)); }";
    let code = |language: &str| dir.text(&format!("kit/stone.{language}")) + &dir.text(&format!("kit/tone.{language}"));
    let start = "#version 300 es\nprecision highp float;\n";
    dir.write(
        "host.frag",
        format!("{start}{}{HOOKS} in vec3 v; out vec3 c; void main() {{ c = shown(v); }}", code("glsl")),
    );
    dir.glslang("-l host.frag");
    let main = "float3 main(float3 v : TEXCOORD0) : SV_Target { return shown(v); }";
    dir.write("host.hlsl", format!("{}{}{main}", code("hlsl"), HOOKS.replace("vec", "float")));
    dir.glslang("-D -V -S frag -e main host.hlsl");
    let hooks = "fn gem_record_row(number: u32) -> vec4f { return vec4f(); }
        fn gem_table_texel(x: i32, y: i32) -> vec4f { return vec4f(); }
        fn gem_light_at(position: vec3f, direction: vec3f, spread: f32) -> vec3f { return direction; }";
    let module = naga::front::wgsl::parse_str(&(code("wgsl") + hooks)).unwrap();
    naga::valid::Validator::new(naga::valid::ValidationFlags::all(), Default::default()).validate(&module).unwrap();

    // Godot's language is GLSL with its own declarations, and with no prototype and no global variable.
    let godot = dir.text("kit/stone.gdshader");
    let outermost = godot.lines().filter(|line| line.ends_with(';') && !line.starts_with(' '));
    let allowed = ["shader_type ", "render_mode ", "uniform ", "varying ", "const "];
    assert_eq!(
        outermost.filter(|line| !allowed.iter().any(|word| line.starts_with(word))).collect::<Vec<_>>(),
        [""; 0]
    );
    let as_glsl = |line: &str| match line.split_once(" : ") {
        _ if allowed[..2].iter().any(|word| line.starts_with(word)) => String::new(),
        Some((uniform, _)) if line.starts_with("uniform") => format!("{uniform};\n"),
        _ => line.replace("varying ", "") + "\n",
    };
    let built_in = "const float PI = 3.14, TAU = 6.28; mat4 MODEL_MATRIX, MODELVIEW_MATRIX, PROJECTION_MATRIX; vec3 VERTEX, NORMAL, ALBEDO;\n";
    let body: String = godot.lines().map(as_glsl).collect();
    dir.write("godot.frag", format!("{start}{built_in}{body}void main() {{ vertex(); fragment(); }}"));
    dir.glslang("-l godot.frag");

    dir.run("export round --engine generic --tracer cheap -o kit").assert_refused(2, &["baked", "--tracer"]);
    dir.succeed("export cube --engine generic -o kit");
    assert!(!dir.path("kit/shape1.exr").exists());
}

#[test]
fn a_small_tumbling_stone_does_not_shimmer_and_a_large_one_is_as_it_was() {
    let dir = TestDir::new();
    let look = "round --samples 1 --surroundings none --background transparent --bloom 0";
    let jumping = |flags: &str| {
        dir.succeed(&format!("render {look} {flags} --size 30 --turntable 720 --frames 0-59 -o f/{{frame}}.png"));
        let frames: Vec<_> = dir.names_in("f").iter().map(|name| dir.picture(&format!("f/{name}"))).collect();
        let pairs = frames.windows(2).flat_map(|pair| pair[0].pixels().zip(pair[1].pixels()));
        let jumps: Vec<bool> =
            pairs.filter(|(a, b)| a[3] | b[3] > 0).map(|(a, b)| (0..3).any(|i| a[i].abs_diff(b[i]) > 64)).collect();
        jumps.iter().filter(|&&jumps| jumps).count() as f32 / jumps.len() as f32
    };
    let [filtered, sharp] = ["", "--tracer baked"].map(jumping);
    println!("{filtered} of the pixels jump, and {sharp} with no filter");
    assert!(filtered < 0.04 && sharp > 0.08);
    let [large, as_before] = ["", "--tracer baked"].map(|flags| dir.rendered(&format!("{look} {flags} --size 96")));
    assert!(error(&large, &as_before, &large) < 1e-4);
}

#[test]
fn a_bake_comes_with_its_tinted_shadow_for_a_light() {
    let dir = TestDir::new();
    let report = dir.json("bake cube --gem emerald -o a.ktx2 --resolution 16 --caustic a.hdr --light 0,1,0");
    let texture_from_world: glam::DMat4 =
        serde_json::from_value(report["shapes"][0]["caustic"]["texture_from_world"].clone()).unwrap();
    let factors = image::open(dir.path("a.hdr")).unwrap().into_rgb32f();
    let at = |point| {
        let texel = (texture_from_world.transform_point3(point) * f64::from(factors.width())).as_uvec3();
        factors.get_pixel(texel.x, texel.y).0
    };
    let ([red, green, _], beside) =
        (at(glam::DVec3::ZERO), at(glam::DVec3::X * report["shapes"][0]["radius"].as_f64().unwrap()));
    assert!(
        red < green / 2.0 && green < 1.0 && beside.iter().all(|factor| (factor - 1.0).abs() < 0.01),
        "{red} {green} {beside:?}"
    );
    dir.run("bake cube -o a.ktx2 --caustic a.exr --light 1,-1,0").assert_refused(2, &["--light", "above"]);
    dir.run("bake cube -o a.exr --caustic a.exr").assert_refused(2, &["--caustic"]);
}
