//! The files in a zip.

use crate::{file::printable, limits};
use anyhow::{Context, Result, ensure};
use std::{
    io::{Cursor, Read},
    path::{Path, PathBuf},
};

/// Unpacks a zip into a folder of the zip's own name. Its sizes, with the bytes that are `held` already, are checked
/// before anything is unpacked.
pub fn unpacked(name: &Path, bytes: &[u8], held: u64) -> Result<Vec<(PathBuf, Vec<u8>)>> {
    let mut zip = zip::ZipArchive::new(Cursor::new(bytes)).context("it is cut off, or not a zip")?;
    limits::ZIPPED_FILES.check(zip.len() as u64)?;
    let (mut wanted, mut total) = (Vec::new(), held);
    for number in 0..zip.len() {
        let entry = zip.by_index_raw(number)?;
        if let Some(path) = entry.enclosed_name().filter(|path| entry.is_file() && !is_hidden(path)) {
            total = total.saturating_add(entry.size());
            wanted.push((number, path, entry.size()));
        }
    }
    limits::PAGE_BYTES.check(total)?;
    ensure!(!wanted.is_empty(), "it is empty");
    let mut unpack = |number, size: u64| -> Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(size as usize);
        zip.by_index(number)?.take(size + 1).read_to_end(&mut bytes)?;
        ensure!(bytes.len() as u64 == size, "it is not of the size that the zip states");
        Ok(bytes)
    };
    let file = |(number, path, size): (usize, PathBuf, u64)| {
        let bytes =
            unpack(number, size).with_context(|| format!("cannot unpack {}", printable(&path.to_string_lossy())));
        Ok((name.join(path), bytes?))
    };
    wanted.into_iter().map(file).collect()
}

/// Whether a path is a system's own, such as the `__MACOSX/._ring.3dm` that a Mac packs beside each file.
fn is_hidden(path: &Path) -> bool {
    path.components()
        .any(|step| matches!(step, std::path::Component::Normal(name) if name.as_encoded_bytes()[0] == b'.'))
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::io::Write;

    fn zipped(names: impl IntoIterator<Item = impl ToString>) -> Vec<u8> {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for name in names {
            zip.start_file(name.to_string(), zip::write::SimpleFileOptions::default()).unwrap();
            zip.write_all(&[7; 1000]).unwrap();
        }
        zip.finish().unwrap().into_inner()
    }

    fn refusal(bytes: &[u8], held: u64) -> String {
        format!("{:#}", unpacked("a.zip".as_ref(), bytes, held).unwrap_err())
    }

    #[test]
    fn only_the_users_own_files_are_unpacked() {
        let zip = zipped(["job/ring.3dm", "__MACOSX/job/._ring.3dm", "job/.DS_Store", "../outside.stl"]);
        assert_eq!(unpacked("a.zip".as_ref(), &zip, 0).unwrap(), [("a.zip/job/ring.3dm".into(), vec![7; 1000])]);
    }

    #[test]
    fn a_zip_past_a_limit_or_with_a_false_size_is_refused() {
        assert!(refusal(&zipped(0..2001), 0).contains("limit of 2000 files"));
        assert!(refusal(&zipped(0..2), limits::PAGE_BYTES.max - 1999).contains("limit of 1000000000 bytes"));
        assert_eq!(refusal(&zipped([".hidden"]), 0), "it is empty");
        let mut zip = zipped(["ring.stl"]);
        let listing = zip.windows(4).position(|start| start == b"PK\x01\x02").unwrap();
        zip[listing + 24..][..4].copy_from_slice(&10u32.to_le_bytes());
        assert!(refusal(&zip, 0).starts_with("cannot unpack ring.stl"));
    }
}
