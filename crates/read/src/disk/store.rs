//! A page's files, in memory. A path never changes its content, so that an earlier choice can always be gone back to.
//!
//! When a name comes again with other content, a folder such as `version 2` is begun. It holds the newest file of every
//! name, so a model there finds the side files that came before it.

use super::archive;
use crate::{file, limits};
use anyhow::Context;
use std::{
    collections::HashMap,
    path::{Component, Path, PathBuf},
    rc::Rc,
};

#[derive(Clone)]
pub struct File {
    /// The `key` of the name that the file came by.
    name: PathBuf,
    pub bytes: Rc<Vec<u8>>,
}

#[derive(Default)]
pub struct Store {
    files: HashMap<PathBuf, File>,
    /// The newest version's folder, which is empty for the first.
    folder: PathBuf,
    bytes: u64,
}

/// What has become of files that came together.
#[derive(Default)]
pub struct Given {
    /// The files that came by themselves.
    pub loose: Vec<PathBuf>,
    /// The files that came in a folder or a zip.
    pub packed: Vec<PathBuf>,
    /// An error for each file that could not be kept.
    pub refusals: Vec<anyhow::Error>,
}

/// A path with no `.` or `..`, in lower case, since a model may spell its side files as Windows allows.
fn key(path: &Path) -> PathBuf {
    path.components().fold(PathBuf::new(), |mut key, step| {
        match step {
            Component::CurDir => {}
            Component::ParentDir if key.pop() => {}
            step => key.push(step.as_os_str().to_string_lossy().to_lowercase()),
        }
        key
    })
}

impl Store {
    pub fn get(&self, path: &Path) -> Option<&File> {
        self.files.get(&key(path))
    }

    pub fn are_versions(&self, first: &Path, second: &Path) -> bool {
        first != second && self.get(first).zip(self.get(second)).is_some_and(|(a, b)| a.name == b.name)
    }

    pub fn add(&mut self, files: Vec<(String, Vec<u8>)>) -> Given {
        let (mut given, mut new) = (Given::default(), Vec::new());
        for (name, bytes) in files {
            let name = PathBuf::from(name);
            match self.admit(&name, bytes).with_context(|| format!("cannot open {}", name.display())) {
                Ok(files) => new.extend(files),
                Err(error) => given.refusals.push(error),
            }
        }
        if new.iter().any(|(name, bytes)| self.get(&self.folder.join(name)).is_some_and(|old| *old.bytes != *bytes)) {
            self.begin_version();
        }
        for (name, bytes) in new {
            let (path, is_packed) = (self.folder.join(&name), name.components().count() > 1);
            self.files.insert(key(&path), File { name: key(&name), bytes: bytes.into() });
            if is_packed { &mut given.packed } else { &mut given.loose }.push(path);
        }
        given
    }

    /// Counts a file against the limit. Returns the file itself or, for a zip that came by itself, those that it holds.
    fn admit(&mut self, name: &Path, bytes: Vec<u8>) -> anyhow::Result<Vec<(PathBuf, Vec<u8>)>> {
        let is_zip = file::extension(name) == "zip" && name.components().count() == 1;
        let files = if is_zip { archive::unpacked(name, &bytes, self.bytes)? } else { vec![(name.into(), bytes)] };
        let total = self.bytes + files.iter().map(|file| file.1.len() as u64).sum::<u64>();
        limits::PAGE_BYTES.check(total)?;
        self.bytes = total;
        Ok(files)
    }

    fn begin_version(&mut self) {
        let is_free = |folder: &PathBuf| !self.files.keys().any(|path| path.starts_with(folder));
        let folder = (2..).map(|number| PathBuf::from(format!("version {number}"))).find(is_free).unwrap_or_default();
        let newest = self.files.iter().filter(|(path, file)| **path == self.folder.join(&file.name));
        let copies: Vec<_> = newest.map(|(_, file)| (folder.join(&file.name), file.clone())).collect();
        self.files.extend(copies);
        self.folder = folder;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn add(store: &mut Store, files: &[(&str, &str)]) -> Given {
        store.add(files.iter().map(|&(name, text)| (name.into(), text.into())).collect())
    }

    fn text(store: &Store, path: &str) -> Option<String> {
        store.get(path.as_ref()).map(|file| String::from_utf8_lossy(&file.bytes).into())
    }

    #[test]
    fn a_name_that_comes_again_leaves_the_earlier_file_and_finds_the_earlier_side_files() {
        let mut store = Store::default();
        add(&mut store, &[("ring.obj", "good"), ("ring.mtl", "gold")]);
        assert_eq!(add(&mut store, &[("ring.obj", "good")]).loose, [Path::new("ring.obj")]);
        assert_eq!(add(&mut store, &[("Ring.obj", "bad")]).loose, [Path::new("version 2/Ring.obj")]);
        assert_eq!(add(&mut store, &[("ring.mtl", "tin")]).loose, [Path::new("version 3/ring.mtl")]);
        let paths = ["ring.obj", "ring.mtl", "version 2/ring.obj", "version 2/ring.mtl", "version 3/ring.obj"];
        assert_eq!(paths.map(|path| text(&store, path).unwrap()), ["good", "gold", "bad", "gold", "bad"]);
        assert!(store.are_versions("ring.obj".as_ref(), "version 3/ring.obj".as_ref()));
        assert!(!store.are_versions("ring.obj".as_ref(), "version 3/ring.mtl".as_ref()));
    }

    #[test]
    fn a_folder_keeps_its_paths_in_any_spelling_and_a_bad_zip_costs_only_itself() {
        let mut store = Store::default();
        let given = add(&mut store, &[("a.zip", "PK"), ("job/Maps/a.png", "map"), ("b.stl", "")]);
        assert_eq!((given.packed, given.loose), (vec!["job/Maps/a.png".into()], vec!["b.stl".into()]));
        assert!(format!("{:#}", given.refusals[0]).starts_with("cannot open a.zip: it is cut off"));
        assert_eq!(text(&store, "job/./models/../maps/A.PNG").unwrap(), "map");
        assert_eq!(text(&store, "../b.stl"), None);
    }
}
