//! Every command makes the same stone from the same words.

use crate::TestDir;
use gemcube::{Overrides, Render, Session, Subject};

const QUICK: &str = "--size 32 --samples 1 --env probe --surroundings none";
const SAPPHIRE: &str = r#"{"version": 1, "settings": {"parts": {"part-gem": ["centre=sapphire"]}}}"#;

#[test]
fn a_flag_overrides_what_a_preset_says_of_a_part() {
    let dir = TestDir::new();
    dir.write("look.json", SAPPHIRE);
    dir.succeed(&format!("render round {QUICK} --preset look.json --gem ruby,emerald -o {{gem}}.png"));
    dir.succeed(&format!("render round {QUICK} --gem ruby -o plain.png"));
    assert!(
        dir.picture("ruby.png") == dir.picture("plain.png") && dir.picture("ruby.png") != dir.picture("emerald.png")
    );
}

#[test]
fn the_library_writes_the_commands_file() {
    let dir = TestDir::new();
    dir.succeed(&format!("render oval {QUICK} --gem ruby -o command.png"));
    let words: Vec<&str> = QUICK.split(' ').chain(["--gem", "ruby"]).collect();
    let chosen = words.chunks(2).fold(Overrides::default(), |all, pair| all.with(pair[0], pair[1]).unwrap());
    let render = Render::to(dir.path("library.png"));
    let settings = gemcube::settings_for(&render, &chosen, "oval".as_ref()).unwrap().value;
    let done = Session::default().run(&render, &Subject::open("oval").unwrap(), &settings).unwrap();
    assert!(done.written == [dir.path("library.png")] && dir.read("library.png") == dir.read("command.png"));
}

#[test]
fn bake_and_export_recut_a_stone_alike_and_say_so() {
    let dir = TestDir::new();
    for line in ["bake round -o a.ktx2 --resolution 16", "export round -o a.glb"] {
        assert!(dir.succeed(&format!("{line} --gem amethyst")).stderr.contains("--keep-angles"), "{line}");
    }
    dir.succeed(&format!("render a.glb --bake a.ktx2 {QUICK} -o a.png"));
    assert!(!dir.succeed("bake round -o b.ktx2 --resolution 16 --gem amethyst --keep-angles").stderr.contains("note"));
    dir.run(&format!("render a.glb --bake b.ktx2 {QUICK} -o a.png")).assert_refused(1, &["another mesh"]);
}

#[test]
fn a_list_names_a_cuts_file_from_its_own_folder() {
    let dir = TestDir::new();
    dir.succeed("export oval -o shop/mine.stl");
    dir.write("shop/list.csv", "input,sku,part-cut\nring,own,centre=mine.stl\n");
    dir.succeed(&format!("render --skus shop/list.csv {QUICK} -o {{sku}}.png"));
    dir.succeed(&format!("render ring --part-cut centre=shop/mine.stl {QUICK} -o flag.png"));
    assert_eq!(dir.picture("own.png"), dir.picture("flag.png"));
}

#[test]
fn a_choice_that_every_parts_own_hides_gets_a_note() {
    let dir = TestDir::new();
    for (flags, idle) in
        [("--gem ruby --part-gem centre=sapphire", "--gem"), ("--colour #ff0000 --part-colour 0=#0000ff", "--colour")]
    {
        assert!(dir.succeed(&format!("inspect round {flags}")).stdout.contains(&format!("{idle} has no effect")));
        assert!(!dir.succeed(&format!("inspect ring {flags}")).stdout.contains("has no effect"));
    }
}

#[test]
fn a_setting_that_is_noted_as_idle_leaves_an_export_as_it_was() {
    let dir = TestDir::new();
    for (name, flags) in [
        ("a.stl", "--colour #ff0000 --bloom 1"),
        ("a.glb", "--clarity i1 --polish poor --crystal-axes 10,20,30"),
        ("a.wgsl", "--surroundings traced --occlusion=false"),
    ] {
        dir.succeed(&format!("export round --gem iolite -o {name}"));
        let (plain, said) =
            (dir.read(name), dir.succeed(&format!("export round --gem iolite {flags} -o {name}")).stderr);
        assert!(
            plain == dir.read(name) && said.matches("no effect").count() == flags.matches("--").count(),
            "{name}: {said}"
        );
    }
}
