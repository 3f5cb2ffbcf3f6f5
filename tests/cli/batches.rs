//! Many looks in one command, and knowing which are stale.

use crate::TestDir;

const SMALL: &str = "--size 24x24 --samples 1 --surroundings none";

#[test]
fn every_combination_is_the_picture_that_its_own_command_gives() {
    let dir = TestDir::new().with("pieces/collar.glb", "ring.glb");
    let lists = "--gem ruby,sapphire:#ff88aa --metal silver,rose-gold";
    dir.run(&format!("render ring.glb -o {{gem}}.png {lists}")).assert_refused(2, &["twice", "{metal}"]);
    dir.succeed(&format!("render ring.glb -o out/{{gem}}-{{metal}}.png {lists} {SMALL}"));
    let names = ["ruby-rose-gold", "ruby-silver", "sapphire_#ff88aa-rose-gold", "sapphire_#ff88aa-silver"];
    assert_eq!(dir.names_in("out"), names.map(|name| format!("{name}.png")));
    dir.succeed(&format!("render ring.glb -o one.png --gem sapphire:#ff88aa --metal rose-gold {SMALL}"));
    let same = names.map(|name| dir.read(&format!("out/{name}.png")) == dir.read("one.png"));
    assert_eq!(same, [false, false, true, false]);
}

#[test]
fn a_spreadsheets_rows_choose_the_looks_and_name_the_files() {
    let dir = TestDir::new().with("lopsided.glb", "shop/stone.glb");
    dir.write(
        "shop/skus.csv",
        "\u{feff}Spring, 2027\r\nSKU;Input;Gem;Price\r\n../R1;stone.glb;Ruby;1,5\r\n;;;\r\n \r\nD{name};round;;2\r\n",
    );
    dir.succeed(&format!("render --skus shop/skus.csv -o out/{{SKU}}.png {SMALL}"));
    assert_eq!(dir.names_in("out"), [".._R1.png", "D_name_.png"]);
    dir.succeed(&format!("render shop/stone.glb -o one.png --gem ruby {SMALL}"));
    assert_eq!(dir.read("out/.._R1.png"), dir.read("one.png"));
    dir.write("bad.csv", "input,gem\nround,ruby\nround,rubby\n");
    dir.run("render --skus bad.csv -o {gem}.png").assert_refused(1, &["bad.csv", "row 3", "rubby"]);
}

#[test]
fn a_picture_is_stale_once_a_flag_a_preset_or_a_side_file_changes() {
    let dir = TestDir::new().with("lobes.exr", "room.exr");
    let preset = |exposure: i32| {
        dir.write("look.json", format!(r#"{{"version":1,"settings":{{"picture":{{"exposure":{exposure}}}}}}}"#))
    };
    let is_skipped = |flags: &str| {
        let line = format!("render round -o a.png --env room.exr --preset look.json --skip-up-to-date {SMALL} {flags}");
        dir.json(&line)["up_to_date"][0] == "round"
    };
    preset(0);
    assert_eq!(["", "", "--gem ruby", ""].map(is_skipped), [false, true, false, false]);
    preset(1);
    assert_eq!(["", ""].map(is_skipped), [false, true]);
    dir.write("room.exr", dir.read("room.exr"));
    assert_eq!(["", ""].map(is_skipped), [false, true]);
    dir.write("a.png", "spoilt");
    assert!(!is_skipped(""));
}

#[test]
fn a_bake_of_a_cut_serves_a_coloured_gem_at_the_angles_that_it_was_made_with() {
    let dir = TestDir::new();
    dir.succeed("bake emerald -o a.ktx2 --resolution 16");
    let picture = |flags: &str| {
        dir.succeed(&format!("render emerald -o a.png --gem emerald {flags} {SMALL}"));
        dir.read("a.png")
    };
    assert!(
        picture("--bake a.ktx2") == picture("--bake a.ktx2 --keep-angles") && picture("") != picture("--keep-angles")
    );
}

#[test]
fn pictures_are_tagged_as_srgb() {
    use image::ImageDecoder;
    let dir = TestDir::new();
    dir.succeed(&format!("render round -o a.png {SMALL}"));
    assert!(dir.read("a.png")[..64].windows(4).any(|chunk| chunk == b"sRGB"));
    for name in ["a.jpg", "a.webp"] {
        dir.succeed(&format!("render round -o {name} {SMALL}"));
        let profile = image::ImageReader::open(dir.path(name)).unwrap().into_decoder().unwrap().icc_profile();
        assert_eq!(&profile.unwrap().unwrap()[12..20], b"mntrRGB ", "{name}");
    }
}

#[test]
fn a_film_has_every_frame_in_the_form_that_shops_take_and_needs_ffmpeg() {
    let dir = TestDir::new();
    for (name, codec) in [("a.mp4", "h264"), ("a.webm", "vp9")] {
        dir.succeed(&format!("render round -o {name} --turntable 5 --rock 10 {SMALL}"));
        let asked = "-v error -count_frames -of csv=p=0 -show_entries stream=codec_name,pix_fmt,color_space,color_transfer,color_primaries,nb_read_frames";
        let probed = std::process::Command::new("ffprobe").args(asked.split(' ')).arg(dir.path(name)).output().unwrap();
        assert_eq!(
            String::from_utf8_lossy(&probed.stdout).trim(),
            format!("{codec},yuv420p,bt709,iec61966-2-1,bt709,5")
        );
    }
    dir.run("render round -o b.mp4 --turntable 5 --size 25x24").assert_refused(2, &["even"]);
    let ran = dir.command(&format!("render round -o b.mp4 --turntable 5 {SMALL}")).env("PATH", "").output().unwrap();
    assert!(!ran.status.success() && String::from_utf8_lossy(&ran.stderr).contains("needs `ffmpeg`"));
    assert_eq!(dir.names_in("."), ["a.mp4", "a.webm"]);
}

#[test]
fn a_bake_and_an_export_are_stale_once_a_flag_or_a_side_file_changes() {
    let dir = TestDir::new();
    dir.write(
        "a.obj",
        "mtllib a.mtl\nusemtl Ruby\nv 0 0 0\nv 2 0 0\nv 0 2 0\nv 0 0 3\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n",
    );
    for (line, flag) in
        [("bake a.obj -o a.ktx2 --resolution 16", "--compress"), ("export a.obj -o a.glb", "--gem topaz")]
    {
        let is_skipped = |flag| dir.json(&format!("{line} --skip-up-to-date {flag}"))["up_to_date"][0] == "a.obj";
        dir.write("a.mtl", "newmtl Ruby\nd 0.5\n");
        assert_eq!(["", "", flag, flag].map(is_skipped), [false, true, false, true]);
        dir.write("a.mtl", "newmtl Ruby\nd 0.25\n");
        assert!(!is_skipped(flag));
    }
}

#[test]
fn a_preset_names_gems_and_metals_for_flags_and_for_itself() {
    let dir = TestDir::new().with("pieces/collar.glb", "ring.glb");
    let own = r#""stones": {"gem": "Lotus", "own-gem": ["lotus=sapphire:#ff9070"], "own-metal": ["bronze=#b08050"]}"#;
    dir.write("shop.json", format!(r#"{{"version": 1, "settings": {{{own}}}}}"#));
    dir.succeed(&format!("render ring.glb -o {{metal}}.png --preset shop.json --metal bronze,silver {SMALL}"));
    dir.succeed(&format!("render ring.glb -o plain.png --gem sapphire:#ff9070 --metal #b08050 {SMALL}"));
    assert!(dir.read("bronze.png") == dir.read("plain.png") && dir.read("silver.png") != dir.read("plain.png"));
    dir.run("render ring.glb -o a.png --gem lotus").assert_refused(2, &["no gem called `lotus`"]);
}

#[test]
fn a_choice_that_changes_nothing_gets_a_note() {
    let dir = TestDir::new().with("pieces/collar.glb", "ring.glb");
    for (flags, note) in [
        ("--part-finish centre=satin", "no effect on a stone"),
        ("--part-colour nothing=#ff0000", "no part is called"),
        ("--not-stone centre --not-stone sides --gem ruby", "there is no stone"),
    ] {
        assert!(dir.succeed(&format!("render ring.glb -o a.png {flags} {SMALL}")).stderr.contains(note), "{flags}");
    }
}

#[test]
fn jobs_at_once_give_the_same_files_and_words_as_one_after_another() {
    let dir = TestDir::new().with("lopsided.glb", "in/a.glb").with("pieces/collar.glb", "in/c.glb");
    dir.write("in/b.glb", "glTF");
    let [one, many] = [1, 4].map(|jobs| {
        let looks = "--gem ruby,sapphire --view hero,top";
        let ran =
            dir.run(&format!("render in -o out/{{name}}{{gem}}{{view}}.png {looks} --json --jobs {jobs} {SMALL}"));
        let files: Vec<_> = dir.names_in("out").iter().map(|name| dir.picture(&format!("out/{name}"))).collect();
        std::fs::remove_dir_all(dir.path("out")).unwrap();
        (ran.status, ran.stdout, ran.stderr, files)
    });
    assert_eq!((one.0, one.3.len()), (1, 8));
    assert_eq!((one.0, one.1, one.2), (many.0, many.1, many.2));
    assert!(one.3.iter().zip(&many.3).all(|(one, many)| crate::common::error(one, many, one) < 1e-3));
}

#[test]
fn a_later_row_of_one_model_still_gets_its_own_notes() {
    let dir = TestDir::new().with("../../meshes/ring.glb", "ring.glb");
    dir.write("skus.csv", "input,sku,part-carat\nring.glb,a,\nring.glb,b,sides=0.1\n");
    let ran = dir.succeed(&format!("render --skus skus.csv -o {{sku}}.png {SMALL}"));
    assert_eq!(ran.stderr.matches("no longer fits").count(), 1, "{}", ran.stderr);
}
