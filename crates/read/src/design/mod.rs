//! Reads faceting designs: GemCad's `.asc` and `.gem`, and Gem Cut Studio's `.gcs`.

mod asc;
mod gcs;
mod gem;
#[cfg(test)]
mod tests;
mod values;

pub use asc::CLEFT_FOOTNOTE;

use anyhow::Result;
use gemcube_model::{cut::Design, require};

/// The extensions of design files, in lower case.
pub const EXTENSIONS: &[&str] = &["asc", "gem", "gcs"];
/// Four times what a `.gcs` of the most facets needs.
const MAX_BYTES: u64 = 16 << 20;

/// Refuses a design file of this many bytes if it is too large. Call this before reading the file.
pub(crate) fn check_size(bytes: u64) -> Result<()> {
    let most = MAX_BYTES >> 20;
    require!(bytes <= MAX_BYTES, TooLarge, "it is {} MB, past the limit of {most} MB for a design", bytes >> 20);
    Ok(())
}

pub fn read(bytes: &[u8], extension: &str) -> Result<Design> {
    match extension.to_ascii_lowercase().as_str() {
        "gem" => gem::read(bytes),
        "gcs" => gcs::read(&crate::file::text(bytes)),
        _ => asc::read(&crate::file::text(bytes)),
    }
}
