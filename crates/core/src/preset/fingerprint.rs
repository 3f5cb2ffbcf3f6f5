//! What a file holds, in a few bytes, so that an order knows its model under any name and notices a change.

use gemcube_read::file;
use serde::{Deserialize, Serialize};
use std::path::Path;
use twox_hash::XxHash64;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with `bytes` and `xxh64`")]
pub struct Fingerprint {
    bytes: u64,
    /// The content's XXH64 hash in hexadecimal, as `xxhsum` prints it.
    xxh64: String,
}

impl Fingerprint {
    pub fn of(path: &Path) -> anyhow::Result<Self> {
        let content = file::read(path)?;
        Ok(Self { bytes: content.len() as u64, xxh64: format!("{:016x}", XxHash64::oneshot(0, &content)) })
    }

    /// Whether a file has this content. A file of another length is not read.
    pub fn fits(&self, path: &Path) -> bool {
        file::stamp(path).is_some_and(|stamp| stamp.bytes == self.bytes) && Self::of(path).is_ok_and(|own| own == *self)
    }
}
