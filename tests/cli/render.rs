use crate::TestDir;

const SMALL: &str = "--size 48x48 --samples 2";

#[test]
fn the_classic_preset_is_cheap_with_a_lowered_angle_and_flags_override_it() {
    let dir = TestDir::new();
    let picture = |flags: &str| {
        dir.succeed(&format!("render round -o out.png {SMALL} {flags}"));
        dir.read("out.png")
    };
    let classic = picture("--preset classic");
    assert_eq!(
        classic,
        picture("--tracer cheap --bounces 7 --critical-angle 7 --fire exit --fov 60 --env splinters --glints 0.4")
    );
    assert_ne!(classic, picture("--preset classic --bounces 2"));
}

#[test]
fn a_folder_renders_past_a_bad_file_and_then_skips_what_is_done() {
    let dir = TestDir::new().with("lopsided.glb", "in/{view} ❤.GLB");
    dir.write("in/bad.glb", "<html>");
    dir.write("in/notes.txt", "");
    let line = format!("render in -o out/{{name}}-{{view}}.jpg --view top,side {SMALL}");
    dir.run(&line).assert_refused(1, &["1 done", "1 failed", "bad.glb"]);
    assert_eq!(dir.names_in("out"), ["{view} ❤-side.jpg", "{view} ❤-top.jpg"]);
    dir.run(&format!("{line} --skip-up-to-date")).assert_refused(1, &["0 done, 1 up to date"]);
}

#[test]
fn colliding_names_are_refused_before_any_work() {
    let dir = TestDir::new().with("lopsided.glb", "a/ring.glb").with("lopsided.glb", "b/Ring.glb");
    dir.run("render a b -o {name}.png").assert_refused(2, &["a/ring.glb", "b/Ring.glb"]);
    dir.run("render round -o out.png --view top,side").assert_refused(2, &["{view}"]);
    assert_eq!(dir.names_in("."), ["a", "b"]);
}

#[test]
fn a_subject_is_centred_on_exact_white_and_fills_four_fifths_of_the_frame() {
    let dir = TestDir::new().with("lopsided.glb", "stone.glb");
    dir.succeed("render stone.glb -o {view}.webp --view hero,top,front,side --size 120x100 --samples 2 --background #ffffff --exposure -2");
    for view in ["hero", "top", "front", "side"] {
        let picture = dir.picture(&format!("{view}.webp"));
        let subject = || {
            picture
                .enumerate_pixels()
                .filter(|pixel| pixel.2.0 != [255; 4])
                .map(|(x, y, _)| glam::Vec2::new(x as f32, y as f32))
        };
        let (low, high) =
            (subject().reduce(glam::Vec2::min).unwrap(), subject().reduce(glam::Vec2::max).unwrap() + 1.0);
        let frame = glam::Vec2::new(120.0, 100.0);
        assert!((low + high).abs_diff_eq(frame, 2.5), "{view}: {low} to {high}");
        assert!((((high - low) / frame).max_element() - 0.8).abs() < 0.03, "{view}: {low} to {high}");
    }
}

const TETRAHEDRON: &str = "v 0 0 0\nv 2 0 0\nv 0 2 0\nv 0 0 3\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n";

#[test]
fn a_models_texture_and_an_environment_are_never_overwritten() {
    let dir = TestDir::new().with("lobes.exr", "room.exr");
    dir.write("ring.obj", format!("mtllib ring.mtl\nusemtl Skin\n{TETRAHEDRON}"));
    dir.write("ring.mtl", "newmtl Skin\nmap_Kd ring.png\n");
    dir.succeed(&format!("render round -o ring.png {SMALL}"));
    dir.run("render ring.obj -o {name}.png").assert_refused(1, &["ring.png", "overwritten"]);
    dir.run("render round --env room.exr -o room.exr").assert_refused(1, &["room.exr", "overwritten"]);
}

#[test]
fn a_floor_changes_neither_the_pose_nor_the_framing() {
    let dir = TestDir::new();
    dir.write("bare.obj", format!("o Ruby\n{TETRAHEDRON}"));
    dir.write("floored.obj", format!("o Ruby\n{TETRAHEDRON}o Floor\nv -50 -1 -50\nv 50 -1 -50\nv 0 -1 70\nf 5 6 7\n"));
    let [bare, floored] = ["bare", "floored"].map(|name| dir.json(&format!("render {name}.obj -o out.png {SMALL}")));
    assert_eq!(bare["pictures"], floored["pictures"]);
}

#[test]
fn an_empty_folder_fails_alone_and_a_missing_input_is_never_up_to_date() {
    let dir = TestDir::new();
    dir.write("empty/notes.txt", "");
    dir.write("round/notes.txt", "");
    dir.run(&format!("render empty round -o {{name}}.png {SMALL}")).assert_refused(1, &["1 done", "empty", "folder"]);
    dir.run("render gone.glb -o round.png --skip-up-to-date").assert_refused(1, &["gone.glb"]);
    dir.run("render round -o {nmae}.png").assert_refused(2, &["{nmae}"]);
}

#[test]
fn a_camera_that_sees_nothing_gets_a_note_and_a_close_up_does_not() {
    let notes = |camera: &str| {
        TestDir::new().json(&format!("render round -o a.png --size 8x8 --samples 1 {camera}"))["notes"].to_string()
    };
    assert!(notes("--eye 0,5,0 --target 0,9,0").contains("sees nothing"));
    assert!(notes("--eye 0,5,9 --target 30,0,0").contains("sees nothing"));
    assert_eq!(notes("--eye 0.1,0.5,0.2 --target 0.1,0,0.2 --fov 1"), "[]");
}

#[test]
fn a_backdrop_covers_the_frame_about_its_middle_in_its_own_colours() {
    let dir = TestDir::new();
    let stripes = [[255, 0, 0], [10, 120, 200], [200, 150, 30], [255, 0, 0]];
    image::RgbImage::from_fn(80, 20, |x, _| stripes[x as usize / 20].into()).save(dir.path("cloth.png")).unwrap();
    dir.succeed(&format!("render round -o a.png --backdrop cloth.png --bloom 0 {SMALL}"));
    let picture = dir.picture("a.png");
    assert_eq!([0, 47].map(|x| picture.get_pixel(x, 0).0), [[10, 120, 200, 255], [200, 150, 30, 255]]);
    dir.run("render round -o a.png --backdrop gone.jpg").assert_refused(1, &["gone.jpg"]);
}

#[test]
fn compiled_pipelines_are_kept_and_a_damaged_cache_changes_nothing() {
    let dir = TestDir::new();
    let render = || {
        let mut command = dir.command("render cube --size 8 --samples 1 --env probe -o a.png");
        assert!(command.env("XDG_CACHE_HOME", dir.path("cache")).status().unwrap().success());
        dir.read("a.png")
    };
    let first = render();
    let kept = format!("cache/gemcube/pipelines-1/{}", dir.names_in("cache/gemcube/pipelines-1")[0]);
    let whole = dir.read(&kept);
    dir.write(&kept, &whole[..whole.len() - 1]);
    assert!(render() == first && dir.read(&kept).len() == whole.len());
}

#[test]
fn switching_occlusion_off_gives_baked_surroundings_unless_others_are_named() {
    let dir = TestDir::new();
    let drawn = |flags: &str| {
        let said = dir.succeed(&format!("render ring --size 24 --samples 1 --occlusion=false {flags} -o a.png")).stderr;
        (dir.read("a.png"), said.contains("--occlusion has no effect"))
    };
    let [alone, baked, traced] = ["", "--surroundings baked", "--surroundings traced"].map(drawn);
    assert!(alone == baked && !alone.1 && traced.0 != alone.0 && traced.1);
}
