//! The crates as `cargo package` makes them, and the command as `cargo install` does, away from the checkout.

use crate::{TestDir, in_checkout, succeed};
use std::{
    collections::BTreeSet,
    fs::DirEntry,
    path::{Path, PathBuf},
    process::Command,
};

const PUBLISHED: [&str; 5] = ["--workspace", "--exclude", "gemcube-python", "--exclude", "gemcube-studio"];

/// Returns each crate's name, and the folder that it is unpacked in.
fn unpacked(dir: &TestDir) -> Vec<(String, PathBuf)> {
    let mut package = Command::new("cargo");
    package.current_dir(in_checkout("")).args([
        "package",
        "--quiet",
        "--no-verify",
        "--allow-dirty",
        "--exclude-lockfile",
    ]);
    succeed(package.args(PUBLISHED).arg("--target-dir").arg(dir.path("")));
    let archives = dir.names_in("package").into_iter().filter_map(|name| name.strip_suffix(".crate").map(String::from));
    let unpack = |folder: String| {
        succeed(Command::new("tar").current_dir(dir.path("")).args(["-xzf", &format!("package/{folder}.crate")]));
        (folder.rsplit_once('-').unwrap().0.into(), dir.path(&folder))
    };
    archives.map(unpack).collect()
}

/// In the `dev` profile and with a build folder that is kept, since what is tested is that nothing is missing.
fn install(dir: &TestDir) -> Command {
    let mut install = Command::new("cargo");
    install.current_dir(dir.path("")).args([
        "install",
        "--quiet",
        "--debug",
        "--config",
        "profile.dev.debug=false",
        "--root",
        ".",
    ]);
    install.arg("--target-dir").arg(concat!(env!("CARGO_TARGET_TMPDIR"), "/installed"));
    install
}

fn assert_it_draws_and_exports(dir: &TestDir) {
    let run =
        |line: &str| succeed(Command::new(dir.path("bin/gemcube")).current_dir(dir.path("")).args(line.split(' ')));
    let look = "round --size 32 --samples 1 --env probe";
    run(&format!("render {look} -o installed.png"));
    run(&format!("export {look} --engine web -o page"));
    dir.succeed(&format!("render {look} -o own.png"));
    let own = dir.picture("own.png");
    assert!(
        crate::common::error(&dir.picture("installed.png"), &own, &own) < 0.01
            && dir.path("page/gem-viewer.js").is_file()
    );
}

#[test]
fn a_package_holds_every_file_that_its_crate_was_compiled_from() {
    let dir = TestDir::new();
    let (crates, mut checked) = (unpacked(&dir), 0);
    // For each crate, the compiler lists every file that it read.
    let lists = Path::new(env!("CARGO_BIN_EXE_gemcube")).with_file_name("deps").read_dir().unwrap().map(Result::unwrap);
    let is_ours = |list: &DirEntry| {
        list.file_name().to_str().is_some_and(|name| name.starts_with("gemcube") && name.ends_with(".d"))
    };
    let listed: String = lists.filter(is_ours).map(|list| std::fs::read_to_string(list.path()).unwrap()).collect();
    let sources: BTreeSet<_> =
        listed.lines().filter_map(|line| in_checkout(line.strip_suffix(':')?).canonicalize().ok()).collect();
    for source in sources.iter().filter(|source| !source.starts_with(in_checkout("studio"))) {
        let home = source.ancestors().find(|folder| folder.join("Cargo.toml").is_file()).unwrap();
        let manifest = std::fs::read_to_string(home.join("Cargo.toml")).unwrap();
        let (_, folder) = crates.iter().find(|(name, _)| manifest.contains(&format!("\nname = \"{name}\"\n"))).unwrap();
        assert!(folder.join(source.strip_prefix(home).unwrap()).is_file(), "{} is not packaged", source.display());
        checked += 1;
    }
    assert!(checked > 300, "{checked}");
}

#[test]
#[ignore = "it builds everything again"]
fn the_command_installs_from_the_packaged_crates() {
    let dir = TestDir::new();
    let mut install = install(&dir);
    for (name, folder) in unpacked(&dir) {
        match name.as_str() {
            "gemcube" => install.arg("--path").arg(folder),
            _ => install.arg("--config").arg(format!("patch.crates-io.{name}.path={folder:?}")),
        };
    }
    succeed(&mut install);
    assert_it_draws_and_exports(&dir);
}

#[test]
#[ignore = "it builds everything again"]
fn the_command_installs_from_a_git_url() {
    let dir = TestDir::new();
    succeed(install(&dir).args(["--locked", "--git", &format!("file://{}", env!("CARGO_MANIFEST_DIR")), "gemcube"]));
    assert_it_draws_and_exports(&dir);
}
