//! A folder or a zip, which holds more than is to be opened: side files, copies in other formats, and whatever else.

use super::FileKind;
use crate::{Error, Preset, files};
use gemcube_core::internal::public;
use gemcube_model::{ErrorKind::BadFile, require};
use std::path::{Path, PathBuf};

/// The files of a folder, sorted by what they are for.
pub struct Folder {
    /// The orders or, if there are none, the models. One of them is to be opened.
    pub pieces: Vec<PathBuf>,
    /// The price list, the environment and the preset, each only if the folder has no second.
    companions: Vec<PathBuf>,
}

impl Folder {
    /// Sorts a folder's files, and refuses a folder with nothing to open. `name` is for that error.
    pub fn of(name: &str, mut paths: Vec<PathBuf>) -> Result<Self, Error> {
        paths.sort();
        let of_kind = |kind| paths.iter().filter(|path| FileKind::of(path) == Some(kind)).cloned().collect::<Vec<_>>();
        let (mut orders, mut presets) = (Vec::new(), Vec::new());
        for path in of_kind(FileKind::Order) {
            match Preset::read(&path) {
                Ok(preset) if preset.model().is_some() => orders.push(path),
                // Many programs write JSON, so only a damaged file of our own extension is worth an error.
                Err(_) if files::extension(&path) == "json" => {}
                _ => presets.push(path),
            }
        }
        let (pieces, looks) = match orders.is_empty() {
            true => (of_kind(FileKind::Model), vec![presets, of_kind(FileKind::Environment)]),
            false => (orders, Vec::new()),
        };
        let kinds = looks.into_iter().chain([of_kind(FileKind::PriceList)]);
        let companions: Vec<_> = kinds.filter(|paths| paths.len() == 1).flatten().collect();
        public(BadFile, || {
            let known = FileKind::Model.extensions().join(", .");
            require!(
                !pieces.is_empty() || !companions.is_empty(),
                BadFile,
                "{name} holds no order and no model (.{known})"
            );
            Ok(Self { pieces, companions })
        })
    }

    /// The files to open for one of the pieces, or for a folder that has none.
    pub fn to_open(&self, piece: Option<&Path>) -> Vec<PathBuf> {
        piece.map(PathBuf::from).into_iter().chain(self.companions.clone()).collect()
    }
}

#[test]
fn an_order_goes_before_the_models_and_a_stranger_is_left_alone() {
    let place = tempfile::tempdir().unwrap();
    let names_of = |files: &[(&str, &str)]| {
        files.iter().for_each(|(name, text)| std::fs::write(place.path().join(name), text).unwrap());
        let folder = Folder::of("job", files.iter().map(|file| place.path().join(file.0)).collect())?;
        let names = |paths: &[PathBuf]| Vec::from_iter(paths.iter().map(|path| path.file_name().unwrap().to_owned()));
        Ok::<_, Error>([names(&folder.pieces), names(&folder.to_open(None))])
    };
    let mut files = vec![("notes.txt", ""), ("package.json", "{}"), ("a.hdr", ""), ("b.hdr", "")];
    assert!(names_of(&files).unwrap_err().to_string().starts_with("job holds no order and no model (.glb"));
    files.extend([
        ("b.stl", ""),
        ("a.glb", ""),
        ("prices.toml", ""),
        ("look.json", r#"{"version": 2, "settings": {}}"#),
    ]);
    assert_eq!(names_of(&files).unwrap(), [["a.glb", "b.stl"], ["look.json", "prices.toml"]]);
    files.push(("smith.gemcube", r#"{"version": 2, "model": "b.stl", "settings": {}}"#));
    assert_eq!(names_of(&files).unwrap(), [["smith.gemcube"], ["prices.toml"]]);
}
