//! The files that were last open, kept in the user's data folder.

use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

const VERSION: u32 = 1;
const MAX_FILES: usize = 8;

#[derive(Serialize, Deserialize)]
struct Saved {
    version: u32,
    files: Vec<PathBuf>,
}

fn place() -> Option<PathBuf> {
    Some(dirs::data_local_dir()?.join("gemcube/recent.json"))
}

/// The saved list of recent files, the newest first.
fn saved() -> Vec<PathBuf> {
    let read = || serde_json::from_slice::<Saved>(&std::fs::read(place()?).ok()?).ok();
    read().filter(|saved| saved.version == VERSION).map(|saved| saved.files).unwrap_or_default()
}

/// The recent files that still exist.
pub fn files() -> Vec<PathBuf> {
    saved().into_iter().filter(|path| path.is_file()).collect()
}

/// Puts a file first in the recent list. The list is a convenience, so a folder that cannot be written is no error.
pub fn remember(input: &Path) {
    let (Some(place), Some(whole)) = (place(), std::path::absolute(input).ok().filter(|path| path.is_file())) else {
        return;
    };
    let others = saved().into_iter().filter(|path| *path != whole);
    let files = [whole.clone()].into_iter().chain(others).take(MAX_FILES).collect();
    if let Ok(bytes) = serde_json::to_vec_pretty(&Saved { version: VERSION, files }) {
        _ = gemcube_operations::files::write(&place, &bytes);
    }
}
