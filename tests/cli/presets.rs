use crate::TestDir;

const SMALL: &str = "--size 48x32 --samples 2";

fn picture(dir: &TestDir, flags: &str) -> image::RgbaImage {
    dir.succeed(&format!("render round -o out.png {flags}"));
    dir.picture("out.png")
}

#[test]
fn a_preset_of_version_1_opens_from_another_folder_and_means_what_it_did() {
    let dir =
        TestDir::new().with("presets/version-1.json", "looks/old.json").with("lobes.exr", "looks/light/lobes.exr");
    let flags = "--tracer exact --bounces 5 --critical-angle 20 --fire rgb --gem sapphire --ior 1.8 --dispersion 0.03 \
        --env looks/light/lobes.exr --eye 3,8,5 --target 0,-0.2,0 --up 0,1,0 --fov 15 --background #102030 \
        --exposure 0.5 --bloom 0.1 --tone-map filmic";
    assert!(picture(&dir, "--preset looks/old.json") == picture(&dir, &format!("{flags} {SMALL}")));
}

#[test]
fn flags_override_a_preset_and_a_view_overrides_its_camera() {
    let dir = TestDir::new();
    let settings =
        r#"{"stones": {"gem": "ruby"}, "tracing": {"bounces": 2}, "camera": {"eye": "9,1,2", "up": "1,1,0"}}"#;
    dir.write("look.json", format!("\u{feff}{{\"version\": 1, \"settings\": {settings}}}"));
    let overridden = picture(&dir, &format!("--preset look.json --gem emerald --view top {SMALL}"));
    assert!(overridden == picture(&dir, &format!("--gem emerald --bounces 2 --view top {SMALL}")));
}

#[test]
fn a_bad_preset_is_named_with_its_cause() {
    let settings = |text: &str| format!("{{\"version\": 1,\n\"settings\": {text}}}");
    for (text, cause) in [
        (r#"{"version": 3, "settings": {"sparkle": 1}}"#.into(), "version 3"),
        (r#"{"asset": {"version": "2.0"}}"#.into(), "missing field `version`"),
        (r#"{"version": 1, "settings": {"stones"#.into(), "EOF"),
        (String::new(), "EOF"),
        (settings(r#"{"tracing": {"bounce": 3}}"#), "`bounces`"),
        (settings(r#"{"tracing": {"tracer": "fast"}}"#), "line 2"),
        (settings(r#"{"tracing": {"bounces": 65}}"#), "0 to 64"),
        (settings(r#"{"stones": {"gem": "paste"}}"#), "moissanite"),
        (settings(r#"{"camera": {"view": []}}"#), "no view"),
    ] {
        let dir = TestDir::new();
        dir.write("look.json", text);
        dir.run("render round --preset look.json -o out.png").assert_refused(1, &["look.json", cause]);
    }
    TestDir::new().run("render round --preset absent.json -o out.png").assert_refused(1, &["absent.json", "classic"]);
}

#[test]
fn a_presets_camera_and_part_numbers_stay_with_its_model() {
    let dir = TestDir::new();
    let settings = r#"{"parts": {"part-gem": ["centre=ruby", "0=emerald"]}, "camera": {"eye": "9,1,2"}}"#;
    dir.write("own.json", format!(r#"{{"version": 1, "model": "round", "settings": {settings}}}"#));
    dir.write("other.json", format!(r#"{{"version": 1, "model": "halo.glb", "settings": {settings}}}"#));
    let with = |flags: &str| picture(&dir, &format!("{flags} {SMALL}"));
    assert!(with("--preset own.json") == with("--gem emerald --eye 9,1,2"));
    assert!(with("--preset other.json") == with("--gem ruby"));
    assert!(with("--preset other.json --eye 1,9,2") == with("--gem ruby --eye 1,9,2"));
    assert!(dir.succeed(&format!("render round -o out.png --preset other.json {SMALL}")).stderr.contains("halo.glb"));
}

#[test]
fn a_preset_takes_what_the_flags_take_and_its_errors_name_the_key() {
    let dir = TestDir::new();
    let write = |settings: &str| dir.write("look.json", format!(r#"{{"version": 1, "settings": {{{settings}}}}}"#));
    write(
        r#""stones": {"ior": 1.8}, "grades": {"clarity": "VS1"}, "camera": {"view": "top,front"}, "tracing": {"bounces": 2, "quality": "high"}"#,
    );
    dir.succeed(&format!("render round -o {{view}}.png --preset look.json {SMALL}"));
    assert!(
        dir.picture("front.png")
            == picture(&dir, &format!("--ior 1.8 --clarity vs1 --view front --quality high --bounces 2 {SMALL}"))
    );
    write(r#""camera": {"ior": 1.8}"#);
    dir.run("render round -o a.png --preset look.json").assert_refused(1, &["`ior`", "`stones`"]);
    write(r#""grades": {"clarity": 7}"#);
    dir.run("render round -o a.png --preset look.json").assert_refused(1, &["`clarity`"]);
}
