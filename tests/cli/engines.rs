//! Bake formats, exported shaders and the Unity kit.

use crate::{Ran, TestDir};
use gemcube::bake::{Bake, cube, half::f16};
use glam::{DMat4, DVec3, Vec3, Vec4};
use serde_json::{Value, from_value};
use std::process::Command;

const EFFECTS: &str = "--gem iolite --clarity si2 --polish fair --fire rgb";

fn baked(flags: &str) -> (TestDir, Bake) {
    let dir = TestDir::new().with("lopsided.glb", "stone.glb");
    dir.succeed(&format!("bake stone.glb -o stone.ktx2 {flags}"));
    let bake = Bake::from_ktx2(&dir.read("stone.ktx2")).unwrap();
    (dir, bake)
}

impl TestDir {
    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    #[track_caller]
    pub fn glslang(&self, line: &str) {
        let ran = Ran::from(Command::new("glslangValidator").current_dir(self.path("")).args(line.split_whitespace()));
        assert_eq!(ran.status, 0, "{line}: {}", ran.stdout);
    }
}

#[test]
fn khronos_reader_and_the_format_page_are_enough_to_read_a_bake() {
    let (dir, bake) = baked("--resolution 32");
    for toward in [Vec3::new(0.31, 0.8, -0.22), Vec3::new(-0.9, -0.13, 0.41), Vec3::new(0.2, -0.33, -0.7)] {
        let read = dir.node("read-bake.js", &format!("stone.ktx2 {},{},{}", toward.x, toward.y, toward.z));
        assert!(read["faces"] == 6 && read["format"] == 97 && read["description"]["radius"] == bake.radius());
        assert_eq!(from_value::<Vec4>(read["facet"].clone()).unwrap(), bake.facets().facet_toward(toward));
        let texel = bake.texels()[cube::texel(toward, 32)];
        assert_eq!(from_value::<[u16; 4]>(read["halves"].clone()).unwrap(), texel.map(f16::to_bits));
    }
}

#[test]
fn every_format_and_layout_holds_the_same_texels_and_has_a_manifest() {
    let (dir, bake) = baked("--resolution 16");
    dir.succeed("bake stone.glb -o cube.dds --resolution 16");
    let dds = ddsfile::Dds::read(&dir.read("cube.dds")[..]).unwrap();
    assert!(dds.header.caps2.contains(ddsfile::Caps2::CUBEMAP | ddsfile::Caps2::CUBEMAP_ALLFACES));
    assert_eq!(dds.header.spf.flags, ddsfile::PixelFormatFlags::FOURCC);
    assert_eq!(dds.get_dxgi_format(), Some(ddsfile::DxgiFormat::R16G16B16A16_Float));
    assert_eq!(dds.data, bytemuck::cast_slice::<_, u8>(bake.texels()));

    // The places of the faces +X and −Y.
    for (layout, places) in [("strip", [(0, 0), (3, 0)]), ("column", [(0, 0), (0, 3)]), ("cross", [(2, 1), (1, 2)])] {
        for name in ["cube.exr", "cube.png"] {
            dir.succeed(&format!("bake stone.glb -o {name} --resolution 16 --layout {layout}"));
            let picture = image::open(dir.path(name)).unwrap().into_rgba32f();
            for (face, (column, row)) in [0, 3].into_iter().zip(places) {
                for texel in 0..256 {
                    let got = Vec4::from(picture.get_pixel(16 * column + texel % 16, 16 * row + texel / 16).0);
                    let got = if name.ends_with("png") { (2.0 * got - 1.0).with_w(got.w) } else { got };
                    assert!(got.abs_diff_eq(bake.texels()[256 * face + texel as usize].map(f32::from).into(), 1e-4));
                }
            }
            let manifest: Value = serde_json::from_slice(&dir.read(&format!("{name}.json"))).unwrap();
            assert!(manifest["layout"] == layout && manifest["shapes"][0]["radius"] == bake.radius());
        }
    }
    dir.run("bake round -o cube.dds --layout cross").assert_refused(2, &["--layout"]);
    dir.run("bake round -o cube.exr --compress").assert_refused(2, &["--compress"]);
}

#[test]
fn a_left_handed_bake_is_the_mirror_image() {
    let (_, right) = baked("--resolution 16");
    for (flag, mirror) in [("--left-handed", Vec3::new(-1.0, 1.0, 1.0)), ("--left-handed=z", Vec3::new(1.0, 1.0, -1.0))]
    {
        let (dir, left) = baked(&format!("--resolution 16 {flag}"));
        assert!(left.centre().abs_diff_eq(right.centre() * mirror.as_dvec3(), 1e-5));
        let agrees = |&texel: &usize| {
            let twin = left.texels()[cube::texel(cube::direction(texel, 16) * mirror, 16)].map(f32::from);
            (Vec4::from(twin) * mirror.extend(1.0)).abs_diff_eq(right.texels()[texel].map(f32::from).into(), 2e-3)
        };
        assert!((0..1536).filter(agrees).count() > 1530);
        assert!(dir.text("stone.json").contains("negated_axis"));
    }
}

#[test]
fn each_exported_shader_compiles_with_the_few_functions_that_it_asks_for() {
    const WGSL: &str = "
        fn gem_environment(direction: vec3f) -> vec3f { return direction; }
        fn gem_baked_texel(direction: vec3f) -> vec4f { return direction.xyzz; }
        fn gem_facet_cell(direction: vec3f) -> u32 { return 0u; }
        fn gem_facet_entry(number: u32) -> vec4f { return vec4f(); }
        fn gem_cleft_normal() -> vec3f { return vec3f(); }
        fn shade(v: vec3f) -> vec3f { return gem_stone_radiance(v, v, v, gem_saved_optics()); }";
    const OWN_NAMES: &str = "struct Hit { a: f32 } const SPENT = 1; const MODE = 2; fn fresnel() {} fn next_hit() {}";
    let validate = |wgsl: &str| {
        let module =
            naga::front::wgsl::parse_str(wgsl).unwrap_or_else(|error| panic!("{}", error.emit_to_string(wgsl)));
        naga::valid::Validator::new(naga::valid::ValidationFlags::all(), Default::default()).validate(&module).unwrap();
    };
    const GLSL: &str = "
        vec3 gem_environment(vec3 direction) { return direction; }
        vec4 gem_baked_texel(vec3 direction) { return direction.xyzz; }
        uint gem_facet_cell(vec3 direction) { return 0u; }
        vec4 gem_facet_entry(uint number) { return vec4(0, 0, 0, 0); }
        vec3 gem_cleft_normal() { return vec3(0, 0, 0); }
        vec3 shade(vec3 v) { return gem_stone_radiance(v, v, v, gem_saved_optics()); }";
    let dir = TestDir::new();
    for (tracer, look) in [("cheap", ""), ("distance", "--dispersion 0"), ("baked", EFFECTS)] {
        let [wgsl, glsl, hlsl] = ["wgsl", "glsl", "hlsl"].map(|language| {
            dir.succeed(&format!("export cube -o gem.{language} --tracer {tracer} --env probe {look}"));
            dir.text(&format!("gem.{language}"))
        });
        assert!([&wgsl, &glsl, &hlsl].iter().all(|code| code.contains(&format!("{tracer}_hit("))));
        validate(&(wgsl + WGSL + OWN_NAMES + "struct Optics { a: f32 } fn environment() {}"));
        let main = "in vec3 v; out vec3 light; void main() { light = shade(v); }";
        dir.write("host.frag", format!("#version 300 es\nprecision highp float;\n{glsl}{GLSL}{main}"));
        dir.glslang("-l host.frag");
        let main = "float3 main(float3 v : TEXCOORD0) : SV_Target { return shade(v); }";
        dir.write("host.hlsl", format!("{hlsl}{}{main}", GLSL.replace("vec", "float")));
        dir.glslang("-D -V -S frag -e main host.hlsl");
    }
    dir.run("export round -o gem.glsl --tracer exact").assert_refused(2, &["exact", "baked"]);
}

#[test]
fn the_unity_shader_compiles_and_each_material_leads_from_the_mesh_to_its_bake() {
    let dir = TestDir::new();
    dir.write("ring.obj", crate::web::ring());
    dir.succeed(&format!("export ring.obj --stone Ruby --not-stone Sapphire --engine unity -o kit {EFFECTS}"));
    dir.write("kit/host.hlsl", include_str!("../../engines/tests/unity.hlsl"));
    dir.glslang("-D -V -S vert -e stone_vertex kit/host.hlsl");
    for tracer in ["BAKED", "DISTANCE", "CHEAP"] {
        dir.glslang(&format!("-D -V -S frag -e stone_fragment -D_TRACER_{tracer} kit/host.hlsl"));
    }
    for pass in ["depth", "normal"] {
        dir.glslang(&format!("-D -V -S frag -e {pass}_fragment kit/host.hlsl"));
    }
    dir.succeed("export cube --engine unity -o other --env probe");
    let [shader, other] = ["kit", "other"].map(|kit| dir.text(&format!("{kit}/Stone.shader")));
    assert_ne!(shader.lines().nth(1), other.lines().nth(1), "each kit's shader has its own name");
    assert!(shader.contains(r#""LightMode" = "DepthOnly""#) && shader.matches("target 3.5").count() == 3);
    let cubemap = dir.text("kit/Bakes/shape0.exr.meta");
    let settings = ["sRGBTexture: 0", "filterMode: 0", "textureCompression: 0", "enableMipMap: 0", "textureShape: 2"];
    assert!(settings.iter().all(|setting| cubemap.contains(setting)));

    let guid = |name: &str| dir.text(&format!("kit/{name}.meta")).lines().nth(1).unwrap().to_string();
    let numbers = |line: &str| line.split([' ', ',', '}']).filter_map(|word| word.parse().ok()).collect::<Vec<f64>>();
    let table = image::open(dir.path("kit/Bakes/shape0-facets.exr")).unwrap().flipv().into_rgba32f();
    let obj = dir.text("kit/model.obj");
    for stone in ["stone0", "stone1", "stone2"] {
        let material = dir.text(&format!("kit/Materials/{stone}.mat"));
        assert!(dir.text("kit/model.obj.meta").contains(&guid(&format!("Materials/{stone}.mat"))));
        assert!(["Stone.shader", "Bakes/shape0.exr"].iter().all(|asset| material.contains(&guid(asset))));
        let vector = |name: &str| numbers(material.lines().find(|line| line.contains(name)).unwrap());
        let rows = ["Mesh0", "Mesh1", "Mesh2"].map(vector).concat().into_iter().chain([0.0, 0.0, 0.0, 1.0]);
        let unit_from_mesh = DMat4::from_cols_slice(&rows.collect::<Vec<_>>()).transpose();
        let [size, first_entry, first_cell] = [0, 1, 2].map(|i| vector("_FacetSizes")[i] as usize);
        let row = |number: usize| Vec4::from_slice(&table.as_raw()[4 * number..]);

        // The middle of each face, with x negated as Unity imports it, lies on the facet that the table gives.
        let lines = obj.split("\ng ").find(|object| object.starts_with(stone)).unwrap().lines();
        let corners: Vec<DVec3> =
            lines.filter(|line| line.starts_with("v ")).map(|line| DVec3::from_slice(&numbers(line))).collect();
        assert_eq!(corners.len(), 12);
        for face in corners.chunks(3) {
            let middle = face.iter().sum::<DVec3>() / 3.0 * DVec3::new(-1.0, 1.0, 1.0);
            let point = unit_from_mesh.transform_point3(middle).as_vec3();
            let cell = cube::texel(point, size as u32);
            let plane = row(first_entry + row(first_cell + cell / 4)[cell % 4] as usize);
            assert!((plane.truncate().dot(point) - plane.w).abs() < 1e-4, "{stone}: {plane}");
        }
    }
}

#[test]
fn an_export_replaces_its_own_files_and_never_the_users() {
    let dir = TestDir::new();
    let export = "export cube --engine web -o site --size 8x8 --samples 1 --env probe";
    dir.write("site/notes.txt", "mine");
    dir.write("site/index.html", "mine");
    dir.run(export).assert_refused(1, &["index.html", "your own"]);
    assert_eq!(dir.names_in("site"), ["index.html", "notes.txt"]);
    assert_eq!(dir.text("site/index.html"), "mine");

    std::fs::remove_file(dir.path("site/index.html")).unwrap();
    dir.succeed(export);
    let before = dir.read("site/scene.json");
    dir.succeed(&format!("{export} --gem ruby"));
    assert!(dir.read("site/scene.json") != before && dir.text("site/notes.txt") == "mine");
    dir.write("site/gem-viewer.js", "edited");
    dir.run(export).assert_refused(1, &["gem-viewer.js", "changed"]);
}
