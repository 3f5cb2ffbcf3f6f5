//! Files, as every front end reads and writes them. One that is written appears whole or not at all.

pub(crate) mod guard;
mod watch;

pub use gemcube_export::output::{abandon_and_exit, extension};
#[cfg(target_arch = "wasm32")]
pub use gemcube_read::file::give;
pub use guard::read_for;
pub use watch::Watch;

use crate::Error;
use anyhow::Context;
use gemcube_core::internal::public;
use gemcube_export::output;
use gemcube_model::ErrorKind::{BadValue, Io};
use std::path::{Path, PathBuf};

/// Whether there is a regular file there or, in a browser, one that was given under that name.
pub fn is_file(path: &Path) -> bool {
    gemcube_read::file::is_file(path)
}

/// A file's bytes.
pub fn read(path: &Path) -> Result<Vec<u8>, Error> {
    public(Io, || gemcube_read::file::read(path).with_context(|| format!("cannot read {}", path.display())))
}

/// Replaces a file only once all of the new one is written, and keeps its permissions. A read-only file is refused.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    public(Io, || output::write(path, bytes))
}

/// Finds out before the work, and not after it.
pub fn check_writable(path: &Path) -> Result<(), Error> {
    public(Io, || output::check_writable(path))
}

/// Refuses a name that ends in none of these.
pub fn require_extension(path: &Path, known: &[&str]) -> Result<(), Error> {
    public(BadValue, || output::require_extension(path, known))
}

/// Refuses to write over any of these files, by whatever path.
pub fn refuse_overwriting(path: &Path, inputs: &[PathBuf]) -> Result<(), Error> {
    let guard = guard::Guard::default();
    guard.add(inputs);
    public(Io, || guard.check(path, true))
}
