use crate::{Ran, TestDir};

#[test]
fn a_bad_input_is_named_with_its_cause_and_spares_the_older_output() {
    let dir = TestDir::new().with("lopsided.glb", "whole.glb");
    dir.write("half.glb", &dir.read("whole.glb")[..2000]);
    dir.write("bare.gltf", r#"{"asset": {"version": "2.0"}}"#);
    dir.write("half.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 8 +X 16\n");
    dir.write("kept.png", "kept");
    let before = dir.names_in(".");
    for (arguments, words) in [
        ("absent.glb", ["absent.glb", "no such file"]),
        ("rond", ["rond", "round"]),
        ("half.glb", ["half.glb", "cut off"]),
        ("bare.gltf", ["bare.gltf", "no "]),
        ("round --env half.hdr", ["half.hdr", "cut off"]),
        ("round --env attic", ["attic", "studio"]),
        ("round --bake whole.glb", ["whole.glb", "not KTX2"]),
    ] {
        dir.run(&format!("render {arguments} -o kept.png")).assert_refused(1, &words);
    }
    assert_eq!((dir.read("kept.png"), dir.names_in(".")), (b"kept".into(), before));
}

#[test]
fn a_bad_flag_is_wrong_usage_and_says_what_would_do() {
    for (flags, words) in [
        ("--bounces 65", ["--bounces", "0 to 64"]),
        ("--size 0x10", ["--size", "1 to"]),
        ("--size 30000x30000", ["--size", "limit"]),
        ("--ior NaN", ["--ior", "1 to 5"]),
        ("--eye 1,2", ["--eye", "three numbers"]),
        ("--eye 1,2,3 --target 1,2,3", ["--eye", "same point"]),
        ("--tracer fast", ["--tracer", "baked"]),
        ("--gem paste", ["paste", "moissanite"]),
        ("--clarity vs3", ["--clarity", "vs2"]),
        ("--polish dull", ["--polish", "very-good"]),
        ("--colour-grade A", ["--colour-grade", "d, e, f"]),
        ("--metal tin", ["tin", "rose-gold"]),
        ("--background white", ["--background", "#ffffff"]),
    ] {
        TestDir::new().run(&format!("render round -o out.png {flags}")).assert_refused(2, &words);
    }
    TestDir::new().run("render round -o out.gif").assert_refused(2, &["out.gif", "--turntable"]);
    TestDir::new().run("bake round -o a.png --preview a.png").assert_refused(2, &["--preview"]);
    TestDir::new().run("export round -o a.glsl --mode light-return").assert_refused(2, &["--mode"]);
    TestDir::new().run("render round -o out.bmp").assert_refused(2, &["out.bmp", ".png"]);
    TestDir::new().run("render round -o out.jpg --background transparent").assert_refused(2, &["JPEG", ".png"]);
}

#[test]
fn an_output_that_cannot_be_written_is_refused() {
    let dir = TestDir::new();
    dir.write("file", "");
    dir.run("render round -o file/out.png").assert_refused(1, &["file/out.png", "cannot write"]);
}

#[test]
fn with_no_adapter_the_message_says_what_to_install() {
    Ran::from(TestDir::new().command("render round -o out.png").env("WGPU_BACKEND", "noop"))
        .assert_refused(1, &["no GPU adapter", "mesa-vulkan-drivers"]);
}

#[test]
fn a_blend_with_no_blender_says_what_to_export_and_stays_out_of_a_folders_batch() {
    let dir = TestDir::new().with("lopsided.glb", "in/ring.glb");
    dir.write("in/ring.blend", "BLENDER-v405");
    let ran = crate::Ran::from(dir.command("inspect in/ring.blend").env("GEMCUBE_BLENDER", dir.path("none")));
    ran.assert_refused(1, &["ring.blend", "GEMCUBE_BLENDER", "glTF"]);
    assert!(dir.succeed("export in -o {name}.stl").stderr.contains("ring.blend"));
}
