//! The files that were last open, and the shop's price list, kept in the user's data folder.

use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

const VERSION: u32 = 1;
const MAX_FILES: usize = 8;

#[derive(Default, Serialize, Deserialize)]
struct Saved {
    version: u32,
    /// The newest first.
    files: Vec<PathBuf>,
    #[serde(default)]
    prices: Option<PathBuf>,
}

fn place() -> Option<PathBuf> {
    Some(dirs::data_local_dir()?.join("gemcube/recent.json"))
}

fn saved() -> Saved {
    let read = || serde_json::from_slice::<Saved>(&std::fs::read(place()?).ok()?).ok();
    read().filter(|saved| saved.version == VERSION).unwrap_or_default()
}

/// Changes what is saved. It is a convenience, so a folder that cannot be written is no error.
fn change(change: impl FnOnce(&mut Saved)) {
    let mut saved = Saved { version: VERSION, ..saved() };
    change(&mut saved);
    if let (Some(place), Ok(bytes)) = (place(), serde_json::to_vec_pretty(&saved)) {
        _ = gemcube_operations::files::write(&place, &bytes);
    }
}

fn whole(path: &Path) -> Option<PathBuf> {
    std::path::absolute(path).ok().filter(|path| path.is_file())
}

/// The recent files that still exist.
pub fn files() -> Vec<PathBuf> {
    saved().files.into_iter().filter(|path| path.is_file()).collect()
}

/// Puts a file first in the recent list.
pub fn remember(input: &Path) {
    let Some(whole) = whole(input) else { return };
    change(|Saved { files, .. }| {
        files.retain(|path| *path != whole);
        files.insert(0, whole);
        files.truncate(MAX_FILES);
    });
}

/// The price list that was last chosen, if it still exists.
pub fn last_prices() -> Option<String> {
    whole(&saved().prices?)?.into_os_string().into_string().ok()
}

pub fn remember_prices(list: Option<&Path>) {
    change(|saved| saved.prices = list.and_then(whole));
}
