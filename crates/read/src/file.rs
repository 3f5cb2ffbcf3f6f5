//! A file's bytes, and its text.

pub use crate::disk::*;
use anyhow::{Result, ensure};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use std::borrow::Cow;
use std::path::Path;

/// Gives the bytes of a file that a model names, such as a buffer, a material library or a texture.
pub type SideFiles<'a> = &'a (dyn Fn(&str) -> Option<Vec<u8>> + Sync);

/// A path's extension, in lower case.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Refuses what a failed download or clone leaves in place of the real file.
pub(crate) fn reject_stand_in(bytes: &[u8]) -> Result<()> {
    ensure!(!bytes.is_empty(), "the file is empty (0 bytes)");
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

/// Decodes text; every file's text comes through here. Programs write UTF-8, UTF-16 with a byte order mark, or their
/// computer's code page, and no file says which.
pub fn text(bytes: &[u8]) -> Cow<'_, str> {
    // 64 KiB after the first non-ASCII byte is enough to detect the encoding, and a mesh can be
    // a thousand times longer.
    let telling = bytes.len().min(encoding_rs::Encoding::ascii_valid_up_to(bytes) + (1 << 16));
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[..telling], telling == bytes.len());
    detector.guess(None, Utf8Detection::Allow).decode(bytes).0
}

/// A name from a file, safe to print on one line of a terminal.
pub(crate) fn printable(name: &str) -> String {
    let is_unsafe = |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    name.trim().chars().take(200).map(|c| if is_unsafe(c) { char::REPLACEMENT_CHARACTER } else { c }).collect()
}
