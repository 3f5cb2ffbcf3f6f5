//! The files that a user has given to a web page, held in memory. They have names, and no folders.

use super::Stamp;
use anyhow::Result;
use gemcube_model::error;
use std::{
    cell::{Cell, RefCell},
    collections::HashMap,
    path::{Path, PathBuf},
};

thread_local! {
    static FILES: RefCell<HashMap<PathBuf, (u128, Vec<u8>)>> = RefCell::default();
    static GIVEN: Cell<u128> = Cell::default();
}

pub fn give(name: &Path, bytes: Vec<u8>) {
    GIVEN.set(GIVEN.get() + 1);
    FILES.with_borrow_mut(|files| files.insert(name.into(), (GIVEN.get(), bytes)));
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    let bytes = FILES.with_borrow(|files| files.get(path).map(|file| file.1.clone()));
    bytes.ok_or_else(|| error!(NotFound, "the page has no such file: drop it together with the one that names it"))
}

pub fn stamp(path: &Path) -> Option<Stamp> {
    FILES.with_borrow(|files| files.get(path).map(|(saved, bytes)| Stamp { saved: *saved, bytes: bytes.len() as u64 }))
}

pub fn absolute(path: &Path) -> std::io::Result<PathBuf> {
    Ok(path.into())
}
