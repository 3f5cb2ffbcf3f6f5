use crate::{
    common::{Ran, TestDir},
    screen::Screen,
};
use std::process::Command;

fn on(display: &str, dir: &TestDir, line: &str) -> Command {
    let mut command = dir.command(line);
    command.env("DISPLAY", display).env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
    command
}

#[test]
fn with_no_display_it_says_so_and_points_to_render() {
    Ran::from(&mut on("", &TestDir::new(), "")).assert_refused(1, &["no display", "gemcube render"]);
}

#[test]
fn a_bad_input_is_refused_before_a_display_is_needed() {
    let dir = TestDir::new().with("lopsided.glb", "other.glb");
    dir.succeed("bake round --resolution 16 -o round.ktx2");
    for (line, status, words) in [
        ("absent.glb", 1, ["absent.glb", "no such file"]),
        ("other.glb --bake round.ktx2", 1, ["round.ktx2", "another mesh"]),
        ("--bounces 65", 2, ["--bounces", "0 to 64"]),
        ("rendr round", 2, ["rendr", "render"]),
    ] {
        Ran::from(&mut on("", &dir, line)).assert_refused(status, &words);
    }
}

#[test]
fn a_missing_adapter_library_or_environment_is_named() {
    let (screen, dir) = (Screen::start(), TestDir::new());
    let view = |line| on(&screen.display, &dir, line);
    Ran::from(&mut view("--env attic --size 8x8")).assert_refused(1, &["attic", "studio"]);
    let no_driver = ["VK_DRIVER_FILES", "VK_ICD_FILENAMES"].map(|name| (name, dir.path("none.json")));
    Ran::from(view("").envs(no_driver)).assert_refused(1, &["no GPU adapter", "mesa-vulkan-drivers"]);
    // An empty file that the loader finds first hides the real library.
    for library in ["libxkbcommon.so.0", "libxkbcommon-x11.so.0", "libXcursor.so.1"] {
        let (stem, _) = library.split_once('.').unwrap();
        [library, &format!("{stem}.so")].iter().for_each(|name| dir.write(&format!("{stem}/{name}"), ""));
        Ran::from(view("").env("LD_LIBRARY_PATH", dir.path(stem)))
            .assert_refused(1, &["a window needs", "apt install"]);
    }
}
