//! What we ship: the crates, what the scripts have built into `dist/`, and the Bevy plugin.
#![cfg(all(feature = "cli", target_os = "linux"))]

mod bevy;
#[path = "../common/mod.rs"]
mod common;
mod layers;
mod package;
mod studio;
mod wheel;
mod windows;

use common::TestDir;
use std::{
    path::{Path, PathBuf},
    process::Command,
};

fn in_checkout(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The file in `dist/` whose name ends so.
fn built(ending: &str) -> PathBuf {
    let mut paths = in_checkout("dist").read_dir().into_iter().flatten().map(|entry| entry.unwrap().path());
    paths.find(|path| path.to_string_lossy().ends_with(ending)).expect("`scripts/test.sh --all` builds it")
}

#[track_caller]
fn succeed(command: &mut Command) -> String {
    let ran = common::Ran::from(command);
    assert_eq!(ran.status, 0, "{}{}", ran.stdout, ran.stderr);
    ran.stdout
}
