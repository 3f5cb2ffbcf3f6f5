//! Reads faceting designs: GemCad's `.asc` and `.gem`, and Gem Cut Studio's `.gcs`.

mod asc;
mod gcs;
mod gem;
#[cfg(all(test, feature = "cli"))]
mod tests;

pub use asc::CLEFT_FOOTNOTE;

use crate::{cut::Design, import::file};
use anyhow::{Context, Result, ensure};
use std::{borrow::Cow, ops::RangeInclusive, path::Path};

/// In lower case.
pub const EXTENSIONS: &[&str] = &["asc", "gem", "gcs"];
/// Four times what a `.gcs` of the most facets needs.
const MOST_BYTES: u64 = 16 << 20;
const IORS: RangeInclusive<f64> = 1.0..=5.0;
/// Designs are about 1 in radius, or in millimetres.
const MOST_DISTANCE: f64 = 1e6;

/// A design that encloses a stone. Errors name the file, and their chain gives the cause.
pub fn open(path: &Path) -> Result<Design> {
    let open = || {
        let size = path.metadata().map_or(0, |file| file.len());
        ensure!(size <= MOST_BYTES, "it is {} MB, past the limit of {} MB for a design", size >> 20, MOST_BYTES >> 20);
        let design = read(&file::read(path)?, &path.extension().unwrap_or_default().to_string_lossy())?;
        design.shape()?;
        Ok(Design { name: file::printable(&path.file_stem().unwrap_or_default().to_string_lossy()), ..design })
    };
    open().with_context(|| format!("cannot open {}", path.display()))
}

pub(crate) fn read(bytes: &[u8], extension: &str) -> Result<Design> {
    match extension.to_ascii_lowercase().as_str() {
        "gem" => gem::read(bytes),
        "gcs" => gcs::read(&file::text(bytes)),
        _ => asc::read(&windows_text(bytes)),
    }
}

/// Windows-1252, as GemCad writes, or what a byte order mark says.
fn windows_text(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::WINDOWS_1252.decode(bytes).0
}

/// `what` is the number's meaning, for the message.
fn number(text: &str, what: &str, range: RangeInclusive<f64>) -> Result<f64> {
    let shown: String = file::printable(text).chars().take(24).collect();
    let hint = if text.contains(',') { ": write decimals with a point, and no commas between numbers" } else { "" };
    let value: f64 = text.trim().parse().ok().with_context(|| format!("{what} `{shown}` is not a number{hint}"))?;
    ensure!(range.contains(&value), "{what} {shown} is not between {} and {}", range.start(), range.end());
    Ok(value)
}
