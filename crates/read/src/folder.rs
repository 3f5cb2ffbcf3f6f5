//! Finds the files that a model names: on the local disk or with the caller, and nowhere else.

use crate::file::{self, SideFiles, printable};
use anyhow::{Result, bail};
use gemcube_model::error;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

pub(crate) struct Folder<'a> {
    model: &'a Path,
    /// The caller's side files. If `None`, files are read from the disk.
    given: Option<SideFiles<'a>>,
    asked: Mutex<Asked>,
}

#[derive(Default)]
pub(crate) struct Asked {
    /// The paths that were looked for on the disk.
    pub paths: Vec<PathBuf>,
    pub notes: Vec<String>,
}

impl<'a> Folder<'a> {
    pub fn new(model: &'a Path, given: Option<SideFiles<'a>>) -> Self {
        Self { model, given, asked: Mutex::default() }
    }

    /// Reads a file that the model names, perhaps with quotes and backslashes. A missing file is also looked for beside
    /// the model and in another letter case, since the name may be a path on its author's computer.
    pub fn read(&self, name: &str) -> Result<Vec<u8>> {
        let path = name.trim().trim_matches(['"', '\'']).replace('\\', "/");
        let bytes = self.read_exactly(&path).or_else(|error| {
            let bare = path.rsplit('/').next().unwrap_or_default();
            let mut guesses =
                [self.in_any_case(&path), Some(bare.into()), self.in_any_case(bare)].into_iter().flatten();
            guesses.find_map(|guess| self.read_in_place_of(&guess, name)).ok_or(error)
        })?;
        file::reject_stand_in(&bytes).map(|()| bytes)
    }

    /// The file that has the model's own name and this extension.
    pub fn read_namesake(&self, extension: &str, wanted: &str) -> Option<Vec<u8>> {
        self.read_in_place_of(&self.model.with_extension(extension).file_name()?.to_string_lossy(), wanted)
    }

    /// The model's own file, unless it was given from memory.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn on_disk(&self) -> Option<&Path> {
        self.given.is_none().then_some(self.model)
    }

    pub fn model_name(&self) -> String {
        printable(&self.model.file_stem().unwrap_or_default().to_string_lossy())
    }

    pub fn into_asked(self) -> Asked {
        self.asked.into_inner().unwrap_or_default()
    }

    fn read_in_place_of(&self, path: &str, wanted: &str) -> Option<Vec<u8>> {
        let bytes = self.read_exactly(path).ok().filter(|_| path != wanted)?;
        let note = format!("`{}` is not there, so `{}` is taken for it", printable(wanted), printable(path));
        self.asked.lock().ok()?.notes.push(note);
        Some(bytes)
    }

    fn read_exactly(&self, path: &str) -> Result<Vec<u8>> {
        // Windows would open a path that starts with two slashes over the network.
        if path.contains("://") || path.starts_with("//") {
            bail!(
                "it is a network address, and nothing is ever fetched: keep the file beside the model and name it by its path"
            );
        }
        if let Some(given) = self.given {
            return given(path).ok_or_else(|| error!(NotFound, "it was not given with the model"));
        }
        let path = self.model.with_file_name("").join(path);
        self.asked.lock().into_iter().for_each(|mut asked| asked.paths.push(path.clone()));
        file::read(&path)
    }

    /// Finds a path below the model's folder in any letter case, and returns it as the disk spells it.
    fn in_any_case(&self, path: &str) -> Option<String> {
        let folder = Path::new(".").join(self.model.with_file_name(""));
        let steps = path.split('/').filter(|&step| step != ".");
        let mut found: Vec<String> = Vec::new();
        for step in steps.take_while(|_| self.given.is_none()).map(str::to_lowercase) {
            let entries = folder.join(found.join("/")).read_dir().ok()?.flatten();
            let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
            found.push(names.filter(|name| name.to_lowercase() == step).min()?);
        }
        Some(found.join("/")).filter(|found| !found.is_empty())
    }
}
