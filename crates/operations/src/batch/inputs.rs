//! What a batch works on: files, folders of them, or the rows of a list, each in one or more looks.

use super::{Names, skus};
use crate::{Error, Overrides, Subject};
use anyhow::{Context, ensure};
use gemcube_core::internal::public;
use gemcube_export::output::extension;
use gemcube_model::ErrorKind::{BadFile, BadValue};
use std::path::{Path, PathBuf};

/// Formats that jewellery comes in, and that must be converted first. A .blend mostly lies beside its own export.
const UNREAD_MODELS: &[&str] = &["blend", "iges", "igs", "step", "stp", "usdz", "zip"];

/// The inputs of a [`crate::Batch`], each with what is chosen for it.
#[derive(Default)]
pub struct Inputs {
    pub(super) items: Vec<Item>,
    pub(super) notes: Vec<String>,
    /// The list that the inputs came from, if any.
    pub(super) list: Option<PathBuf>,
    /// Whether the user named exactly one input, which is not a folder of models.
    pub(super) is_one_named: bool,
}

#[derive(Clone)]
pub struct Item {
    pub input: PathBuf,
    /// The choices for every input. The input's own `row` of a list is laid over them.
    pub chosen: Overrides,
    pub row: Overrides,
    pub names: Names,
    /// The item's row in a list.
    pub row_number: Option<usize>,
}

impl Item {
    pub fn new(input: PathBuf, chosen: &Overrides) -> Self {
        Self { names: Names::of(&input), input, chosen: chosen.clone(), row: Overrides::default(), row_number: None }
    }
}

impl Inputs {
    /// Takes one file or built-in cut.
    pub fn one(input: PathBuf, chosen: &Overrides) -> Self {
        Self { items: vec![Item::new(input, chosen)], is_one_named: true, ..Self::default() }
    }

    /// Takes files, built-in cuts and folders. A folder is replaced by the models in it.
    pub fn of(listed: &[PathBuf], chosen: &Overrides) -> Result<Self, Error> {
        public(BadValue, || {
            ensure!(!listed.is_empty(), "name an input: a file, a folder, or a built-in cut such as `round`");
            let mut inputs = Self::default();
            for path in listed {
                let models = models_in(path, &mut inputs.notes);
                inputs.is_one_named = listed.len() == 1 && models.is_empty();
                // A folder with no models stands for itself: it may be a cut's name, or else it fails alone.
                let models = if models.is_empty() { vec![path.clone()] } else { models };
                inputs.items.extend(models.into_iter().map(|input| Item::new(input, chosen)));
            }
            Ok(inputs)
        })
    }

    /// Takes the rows of a CSV file or a workbook with an `input` column. Columns that are named as settings override `chosen`, and
    /// `{COLUMN}` in an output's name stands for a cell. File names are relative to the list's folder.
    pub fn of_skus(list: &Path, chosen: &Overrides) -> Result<Self, Error> {
        let read = || skus::read(list, chosen).with_context(|| format!("cannot use the list {}", list.display()));
        public(BadFile, read).map(|(items, notes)| Self { items, notes, list: Some(list.into()), is_one_named: false })
    }

    /// Repeats each input once for each of these values of a setting. `{KEY}` in an output's name then stands for the
    /// value. A row that sets the key in its own cell is not repeated.
    pub fn in_each(mut self, key: &str, values: &[&str]) -> Result<Self, Error> {
        for item in std::mem::take(&mut self.items) {
            if values.is_empty() || item.row.has(key) {
                self.items.push(item);
                continue;
            }
            for value in values.iter().map(|value| value.trim()) {
                let (chosen, names) = (item.chosen.clone().with(key, value)?, item.names.clone().with(key, value));
                self.items.push(Item { chosen, names, ..item.clone() });
            }
        }
        Ok(self)
    }
}

/// The models directly in a folder, sorted by name. Hidden files, such as those that macOS leaves, are skipped.
fn models_in(folder: &Path, notes: &mut Vec<String>) -> Vec<PathBuf> {
    let is_hidden = |path: &PathBuf| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    let is_read = |kind: &str| Subject::extensions().contains(&kind) && !UNREAD_MODELS.contains(&kind);
    let is_model = |path: &PathBuf| is_read(&extension(path)) && !path.is_dir();
    let entries = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let (mut models, mut missed): (Vec<PathBuf>, Vec<PathBuf>) =
        entries.filter(|path| !is_hidden(path)).partition(is_model);
    missed.retain(|path| path.is_dir() || UNREAD_MODELS.contains(&extension(path).as_str()));
    notes.extend(missed.iter().min().map(|first| {
        format!("folders and models of other formats are passed over: {}, such as {}", missed.len(), first.display())
    }));
    models.sort();
    models
}
