//! Reading and writing files, for every front end. A written file appears whole or not at all.

pub(crate) mod guard;
mod pipeline_cache;
mod watch;

pub use gemcube_export::output::{abandon_and_exit, extension};
#[cfg(target_arch = "wasm32")]
pub use gemcube_read::file::{Given, give};
pub use guard::read_for;
pub use pipeline_cache::PipelineCache;
pub use watch::Watch;

use crate::Error;
use anyhow::Context;
use gemcube_core::internal::public;
use gemcube_export::output;
use gemcube_model::ErrorKind::{BadValue, Io};
use std::path::{Path, PathBuf};

/// Whether `path` is a regular file or, in a browser, the name of a file that the page has given.
pub fn is_file(path: &Path) -> bool {
    gemcube_read::file::is_file(path)
}

/// Whether two paths lead to one file, or are one built-in name.
pub fn is_same(first: &Path, second: &Path) -> bool {
    first == second || !cfg!(target_arch = "wasm32") && output::resolved(first) == output::resolved(second)
}

/// Whether two paths are two versions of one file, as when a page is given a second `ring.3dm`.
pub fn are_versions(first: &Path, second: &Path) -> bool {
    gemcube_read::file::are_versions(first, second)
}

/// Reads a whole file.
pub fn read(path: &Path) -> Result<Vec<u8>, Error> {
    public(Io, || gemcube_read::file::read(path).with_context(|| format!("cannot read {}", path.display())))
}

/// Writes a file. An existing file is replaced only once all of the new one is written, and keeps its permissions. A
/// read-only file is refused.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    public(Io, || output::write(path, bytes))
}

/// Checks that a file can be written, so that a failure shows before the work and not after.
pub fn check_writable(path: &Path) -> Result<(), Error> {
    public(Io, || output::check_writable(path))
}

/// Refuses a path whose extension is not one of `known`.
pub fn require_extension(path: &Path, known: &[&str]) -> Result<(), Error> {
    public(BadValue, || output::require_extension(path, known))
}

/// Refuses an output `path` that is one of the `inputs`, however either path is spelled.
pub fn refuse_overwriting(path: &Path, inputs: &[PathBuf]) -> Result<(), Error> {
    let guard = guard::Guard::default();
    guard.add(inputs);
    public(Io, || guard.check(path, true))
}
