use super::Stamp;
use crate::limits;
use anyhow::Result;
use gemcube_model::{error, require};
use std::{
    io::{ErrorKind, Read},
    path::{Path, PathBuf},
    time::UNIX_EPOCH,
};

/// A regular file's bytes. A pipe or a device is refused, since it may never end.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    let refused = |error: std::io::Error| match error.kind() {
        ErrorKind::NotFound => error!(NotFound, "no such file"),
        _ => error!(Io, "{error}"),
    };
    let metadata = path.metadata().map_err(refused)?;
    require!(!metadata.is_dir(), Io, "it is a folder, not a file");
    require!(metadata.is_file(), Io, "it is a pipe or a device, not a regular file");
    limits::FILE_BYTES.check(metadata.len())?;
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    std::fs::File::open(path).and_then(|file| file.take(metadata.len()).read_to_end(&mut bytes)).map_err(refused)?;
    Ok(bytes)
}

/// A regular file's fingerprint, or `None` for anything else.
pub fn stamp(path: &Path) -> Option<Stamp> {
    let file = path.metadata().ok().filter(|file| file.is_file())?;
    let saved = file.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
    Some(Stamp { saved: saved.unwrap_or_default().as_nanos(), bytes: file.len() })
}

/// Whether two paths are two versions of one file. On a disk, a file that is saved again keeps its path.
pub fn are_versions(_: &Path, _: &Path) -> bool {
    false
}

pub fn absolute(path: &Path) -> std::io::Result<PathBuf> {
    std::path::absolute(path)
}
