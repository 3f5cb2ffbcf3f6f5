//! The files that a user has given to a web page.

pub use super::store::Given;
use super::{Stamp, store::Store};
use anyhow::Result;
use gemcube_model::error;
use std::{
    cell::RefCell,
    path::{Path, PathBuf},
};

thread_local! {
    static STORE: RefCell<Store> = RefCell::default();
}

/// Keeps files that have come together, each with its name below any folder that it came in. A zip counts as a folder.
pub fn give(files: Vec<(String, Vec<u8>)>) -> Given {
    STORE.with_borrow_mut(|store| store.add(files))
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    let bytes = STORE.with_borrow(|store| store.get(path).map(|file| file.bytes.to_vec()));
    bytes.ok_or_else(|| error!(NotFound, "the page has no such file: drop it together with the one that names it"))
}

pub fn stamp(path: &Path) -> Option<Stamp> {
    STORE.with_borrow(|store| store.get(path).map(|file| Stamp { saved: 0, bytes: file.bytes.len() as u64 }))
}

/// Whether two paths are two versions of one file.
pub fn are_versions(first: &Path, second: &Path) -> bool {
    STORE.with_borrow(|store| store.are_versions(first, second))
}

pub fn absolute(path: &Path) -> std::io::Result<PathBuf> {
    Ok(path.into())
}
