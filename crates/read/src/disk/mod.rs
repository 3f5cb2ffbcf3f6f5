//! Where files are: on a disk or, in a browser, in memory.

#[cfg(any(test, target_arch = "wasm32"))]
mod archive;
#[cfg(target_arch = "wasm32")]
mod given;
#[cfg(not(target_arch = "wasm32"))]
mod real;
#[cfg(any(test, target_arch = "wasm32"))]
mod store;

#[cfg(target_arch = "wasm32")]
pub use given::*;
#[cfg(not(target_arch = "wasm32"))]
pub use real::*;

/// A file's fingerprint, which changes when the file is saved again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp {
    saved: u128,
    pub bytes: u64,
}

pub fn is_file(path: impl AsRef<std::path::Path>) -> bool {
    stamp(path.as_ref()).is_some()
}
