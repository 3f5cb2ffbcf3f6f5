//! Watches a file by polling. The file is looked up by name each time, since editors replace files and shared drives
//! send no events.

use gemcube_read::file::{Stamp, stamp};
use std::path::{Path, PathBuf};

/// Notices that a file has been saved again.
pub struct Watch {
    /// The file that is watched.
    pub path: PathBuf,
    read: Option<Stamp>,
    seen: Option<Stamp>,
}

impl Watch {
    /// Starts watching a file. Call this before reading the file, so that a save in between is not missed.
    pub fn new(path: impl AsRef<Path>) -> Self {
        let now = stamp(path.as_ref());
        Self { path: path.as_ref().into(), read: now, seen: now }
    }

    /// Whether the file has changed. Each change is reported once, by the first call that finds the writing done.
    pub fn has_changed(&mut self) -> bool {
        let now = stamp(&self.path);
        let is_steady = std::mem::replace(&mut self.seen, now) == now;
        is_steady && now.is_some() && std::mem::replace(&mut self.read, now) != now
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_counts_once_and_only_when_the_writing_has_stopped() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let mut watch = Watch::new(&file);
        assert!(!watch.has_changed());
        for text in ["half", "half and more"] {
            std::fs::write(&file, text).unwrap();
            assert!(!watch.has_changed());
        }
        assert_eq!([(); 2].map(|()| watch.has_changed()), [true, false]);
        std::fs::remove_file(&file).unwrap();
        assert_eq!([(); 2].map(|()| watch.has_changed()), [false, false]);
    }
}
