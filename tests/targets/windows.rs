//! The archives. Windows' runs under Wine, on a display of its own.

use crate::{
    TestDir, built,
    common::{Ran, error},
    succeed,
};
use std::process::Command;

/// Windows 10 has this library, and Wine 8 does not.
const RANDOM_BYTES: &str = "
    extern char SystemFunction036(void *bytes, unsigned long count);
    __declspec(dllexport) int ProcessPrng(void *bytes, unsigned long long count) { return SystemFunction036(bytes, count); }";
const FOLDER: &str = "мои кольца 指輪";

#[test]
#[ignore = "it needs scripts/release.sh"]
fn the_linux_archive_draws_its_own_ring() {
    let dir = TestDir::new();
    succeed(
        Command::new("tar")
            .current_dir(dir.path(""))
            .args(["--strip-components=1", "-xf"])
            .arg(built("linux-gnu.tar.gz")),
    );
    let look = "render meshes/ring.glb --size 96x96 --samples 2 -o";
    succeed(Command::new(dir.path("gemcube")).current_dir(dir.path("")).args(look.split(' ')).arg("got.png"));
    dir.succeed(&format!("{look} want.png"));
    let want = dir.picture("want.png");
    assert!(error(&dir.picture("got.png"), &want, &want) < 0.005);
}

#[test]
#[ignore = "it needs scripts/release.sh"]
fn the_windows_program_works_on_any_path_and_opens_windows_when_explorer_starts_it() {
    let dir = TestDir::new()
        .with("../../meshes/ring.glb", &format!("{FOLDER}/é ring.glb"))
        .with("../../meshes/ring.glb", "ring.glb");
    succeed(Command::new("unzip").current_dir(dir.path("")).arg("-qj").arg(built("windows-gnu.zip")).arg("*.exe"));
    dir.write("random.c", RANDOM_BYTES);
    succeed(Command::new("x86_64-w64-mingw32-gcc").current_dir(dir.path("")).args([
        "-shared",
        "random.c",
        "-ladvapi32",
        "-o",
        "bcryptprimitives.dll",
    ]));
    let in_wine = |script: &str| {
        let mut shell = Command::new("xvfb-run");
        let whole = format!("F='{FOLDER}'; ({script}); status=$?; wineserver -k; exit $status");
        shell.current_dir(dir.path("")).args(["-a", "sh", "-c", &whole]);
        shell.env("WINEPREFIX", dir.path("wine")).env("WINEDEBUG", "-all").env("LC_ALL", "C.UTF-8");
        shell.env("WINEDLLOVERRIDES", "mscoree,mshtml=");
        shell
    };
    let look = "--size 96x96 --samples 2";
    succeed(&mut in_wine(&format!(
        r#"set -e
        wine gemcube.exe bake "$F\\é ring.glb" -o "$F\\out\\{{name}}.ktx2" --resolution 32 --compress
        wine gemcube.exe render "$F" -o "$F\\{{name}}.png" {look}
        wine gemcube.exe compare round -o "$F\\sheet.png" --size 32x32
        wine gemcube.exe inspect "$F\\é ring.glb" -o "$F\\quote.csv"
        wine gemcube.exe export "$F\\é ring.glb" -o "$F\\new.glb" --gem ruby
        wine gemcube.exe export "$F\\é ring.glb" -o "$F\\site" --engine web {look}"#
    )));
    dir.succeed(&format!("render ring.glb -o want.png {look}"));
    let want = dir.picture("want.png");
    assert!(error(&dir.picture(&format!("{FOLDER}/é ring.png")), &want, &want) < 0.01);
    assert_eq!(
        gemcube::bake::Bake::from_ktx2(&dir.read(&format!("{FOLDER}/out/é ring.ktx2"))).unwrap().resolution(),
        32
    );
    assert_eq!(dir.names_in(FOLDER), ["new.glb", "out", "quote.csv", "sheet.png", "site", "é ring.glb", "é ring.png"]);
    Ran::from(&mut in_wine(r#"wine gemcube.exe render "$F\\none.glb" -o a.png"#))
        .assert_refused(1, &[FOLDER, "no such file"]);

    // `start` gives it a console of its own, as Explorer does. Only a message box has the bare title for long.
    // A search fails when a window closes under it, so it is repeated.
    let opens = |file: &str, title: &str| {
        succeed(&mut in_wine(&format!(
            r#"wine start gemcube.exe {file} && timeout 180 sh -c "until xdotool search --name '{title}'; do sleep 1; done""#
        )));
    };
    opens("", "^round - gemcube$");
    opens(r#""$F\\é ring.glb""#, "ring.glb - gemcube$");
    opens("random.c", "^gemcube$");
}
