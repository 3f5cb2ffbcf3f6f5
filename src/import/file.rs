//! Reads files from the local disk, and from nowhere else.

use super::limits;
use anyhow::{Result, bail, ensure};
use std::borrow::Cow;
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

/// A regular file's bytes. A pipe or a device is refused, since it may never end.
pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    let metadata = match path.metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound => bail!("no such file"),
        other => other?,
    };
    ensure!(!metadata.is_dir(), "it is a folder, not a file");
    ensure!(metadata.is_file(), "it is a pipe or a device, not a regular file");
    limits::FILE_BYTES.check(metadata.len())?;
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    std::fs::File::open(path)?.take(metadata.len()).read_to_end(&mut bytes)?;
    ensure!(!bytes.is_empty(), "the file is empty (0 bytes)");
    reject_stand_in(&bytes)?;
    Ok(bytes)
}

/// What a download or a clone leaves in place of the real file.
fn reject_stand_in(bytes: &[u8]) -> Result<()> {
    let start = text(&bytes[..bytes.len().min(256)]).trim_start().to_ascii_lowercase();
    ensure!(
        !start.starts_with("version https://git-lfs"),
        "it is a Git LFS pointer, not the file itself: run `git lfs pull`"
    );
    ensure!(
        !start.starts_with("<!doctype html") && !start.starts_with("<html"),
        "it is a web page (HTML), not a model: download the raw file"
    );
    Ok(())
}

/// UTF-8, or what a byte order mark says.
pub(crate) fn text(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// A model's folder, and the files that the model has named in it.
#[derive(Default)]
pub(super) struct Folder {
    path: PathBuf,
    named: Mutex<Vec<PathBuf>>,
}

impl Folder {
    pub fn of(model: &Path) -> Self {
        Self { path: model.parent().unwrap_or(Path::new("")).into(), named: Mutex::default() }
    }

    pub fn into_named(self) -> Vec<PathBuf> {
        self.named.into_inner().unwrap_or_default()
    }
}

/// The path of a file that a model in `folder` names. Exporters on Windows write backslashes.
pub(super) fn beside(folder: &Folder, name: &str) -> Result<PathBuf> {
    let name = name.replace('\\', "/");
    // Windows would open a path that starts with two slashes over the network.
    ensure!(
        !name.contains("://") && !name.starts_with("//"),
        "it is a network address, and nothing is ever fetched: keep the file beside the model and name it by its path"
    );
    let path = folder.path.join(name);
    folder.named.lock().into_iter().for_each(|mut named| named.push(path.clone()));
    Ok(path)
}

/// A name from a file, safe to print on one line of a terminal.
pub(crate) fn printable(name: &str) -> String {
    let is_unsafe = |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    name.trim().chars().take(200).map(|c| if is_unsafe(c) { char::REPLACEMENT_CHARACTER } else { c }).collect()
}
