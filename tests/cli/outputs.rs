//! What a run leaves on the disk, and what its status says, when things around it go wrong.

use crate::{Ran, TestDir};
use std::fs::{File, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::{Command, Stdio};

#[test]
fn a_full_standard_output_fails_the_run() {
    for line in ["cuts", "inspect round --json", "--help"] {
        let full = File::options().write(true).open("/dev/full").unwrap();
        Ran::from(TestDir::new().command(line).stdout(full)).assert_refused(1, &["standard output"]);
    }
}

#[test]
fn overwriting_follows_a_link_and_keeps_the_mode() {
    let dir = TestDir::new();
    dir.write("kept/stone.asc", "old");
    std::fs::set_permissions(dir.path("kept/stone.asc"), Permissions::from_mode(0o640)).unwrap();
    symlink("kept/stone.asc", dir.path("link.asc")).unwrap();
    dir.succeed("export round -o link.asc");
    assert!(dir.path("link.asc").is_symlink() && dir.read("kept/stone.asc").starts_with(b"GemCad"));
    assert_eq!(dir.path("kept/stone.asc").metadata().unwrap().permissions().mode() & 0o777, 0o640);
    symlink("loop.asc", dir.path("loop.asc")).unwrap();
    dir.run("export round -o loop.asc").assert_refused(1, &["loop.asc", "loop of links"]);
}

#[test]
fn a_name_of_dots_climbs_no_folder() {
    let dir = TestDir::new().with("lopsided.glb", "...glb");
    dir.succeed("export ...glb -o out/{name}/stone.glb");
    assert_eq!(dir.names_in("out"), ["__"]);
}

#[test]
fn a_read_only_output_is_refused() {
    let dir = TestDir::new();
    dir.write("stone.asc", "kept");
    std::fs::set_permissions(dir.path("stone.asc"), Permissions::from_mode(0o444)).unwrap();
    dir.run("export round -o stone.asc").assert_refused(1, &["stone.asc", "read-only"]);
    assert_eq!((dir.read("stone.asc"), dir.names_in(".")), (b"kept".into(), vec!["stone.asc".into()]));
    dir.succeed("bake ring --resolution 16 -o a.ktx2");
    std::fs::set_permissions(dir.path("a.json"), Permissions::from_mode(0o444)).unwrap();
    dir.run("bake round --resolution 16 -o a.ktx2").assert_refused(1, &["a.json", "read-only"]);
}

#[test]
fn no_output_replaces_a_file_that_the_run_reads() {
    let dir = TestDir::new();
    dir.succeed("export oval -o stone.stl");
    dir.succeed("render round --size 8 --samples 1 --env probe -o wall.png");
    dir.write("skin.png", dir.read("wall.png"));
    dir.write("a.mtl", "newmtl cloth\nmap_Kd skin.png\n");
    dir.write("a.obj", "mtllib a.mtl\nusemtl cloth\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
    dir.write("backdrops.csv", "input,sku,backdrop\nround,wall,\noval,other,wall.png\n");
    dir.write("textures.csv", "input,sku\nround,skin\na.obj,other\n");
    symlink("stone.stl", dir.path("link.stl")).unwrap();
    let inputs = || ["stone.stl", "wall.png", "skin.png"].map(|name| dir.read(name));
    let (before, quick) = (inputs(), "--size 8 --samples 1 --env probe");
    for line in [
        "export ring --part-cut centre=stone.stl -o stone.stl".into(),
        "export stone.stl -o nosuch/../stone.stl".into(),
        "export stone.stl -o link.stl".into(),
        format!("render --skus backdrops.csv {quick} -o {{sku}}.png"),
        format!("render --skus textures.csv {quick} -o {{sku}}.png"),
        format!("render a.obj {quick} -o skin.png"),
        "analyze round --backdrop wall.png -o wall.png".into(),
        "inspect a.obj -o skin.png".into(),
    ] {
        let ran = dir.run(&line);
        assert!(ran.status != 0 && ran.stderr.contains("is an input") && inputs() == before, "{line}: {}", ran.stderr);
    }
}

#[test]
fn a_film_that_ffmpeg_leaves_broken_replaces_nothing() {
    let dir = TestDir::new();
    // As on a full disk: the end of what it writes is lost, and it still reports success.
    let cutting = "#!/bin/sh\nfor last; do :; done\nPATH=$REAL_PATH\nffmpeg \"$@\" || exit\n[ $last = - ] || truncate -s -200 $last\n";
    dir.write("bin/ffmpeg", cutting);
    std::fs::set_permissions(dir.path("bin/ffmpeg"), Permissions::from_mode(0o755)).unwrap();
    for film in ["out/a.mp4", "out/a.webm"] {
        dir.write(film, "good");
        let mut render =
            dir.command(&format!("render round --turntable 6 --size 64 --samples 1 --env probe -o {film}"));
        Ran::from(render.env("REAL_PATH", std::env::var_os("PATH").unwrap()).env("PATH", dir.path("bin")))
            .assert_refused(1, &[film, "incomplete"]);
        assert_eq!(dir.read(film), b"good");
    }
    assert_eq!(dir.names_in("out"), ["a.mp4", "a.webm"]);
}

/// Starts a long bake that ignores these signals, sends it the others in turn, and returns its status and its files.
fn interrupted(ignored: &str, sent: &[&str]) -> (Option<i32>, Vec<String>) {
    let dir = TestDir::new();
    let stone = |number: usize| {
        let (x, height) = (3 * number, 1.0 + 0.02 * number as f64);
        format!(
            "v {x} 0 0\nv {x} 1 0\nv {x} 0 1\nv {} 0 0\nf -4 -3 -2\nf -4 -1 -3\nf -4 -2 -1\nf -3 -1 -2\n",
            x as f64 + height
        )
    };
    dir.write("many.obj", format!("usemtl Ruby\n{}", (0..60).map(stone).collect::<String>()));
    std::fs::create_dir(dir.path("out")).unwrap();
    let mut bake = Command::new("env");
    bake.args(["--default-signal", &format!("--ignore-signal={ignored}"), env!("CARGO_BIN_EXE_gemcube")]);
    bake.args("bake many.obj -o out/a.ktx2".split(' '))
        .current_dir(dir.path(""))
        .env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"));
    let mut bake = bake.stderr(Stdio::null()).spawn().unwrap();
    for (signal, turn) in sent.iter().zip(1..) {
        while dir.names_in("out").len() < 2 * turn {
            assert!(bake.try_wait().unwrap().is_none(), "it ended before {signal}");
            std::thread::sleep(std::time::Duration::from_millis(2));
        }
        assert!(Command::new("sh").args(["-c", &format!("kill -{signal} {}", bake.id())]).status().unwrap().success());
    }
    (bake.wait().unwrap().code(), dir.names_in("out"))
}

#[test]
fn an_interrupted_bake_leaves_no_file_and_an_ignored_signal_stays_ignored() {
    for (ignored, sent) in [("USR1", &["INT"][..]), ("USR1", &["HUP"]), ("INT,HUP", &["INT", "HUP", "TERM"])] {
        assert_eq!(interrupted(ignored, sent), (Some(130), Vec::new()), "{sent:?}");
    }
}
