//! The one place that keeps an output from replacing an input.

use crate::{Scene, Settings};
use anyhow::Result;
use gemcube_core::internal::{SceneInternals, SettingsInternals};
use gemcube_export::output::resolved;
use gemcube_model::error;
use std::{
    collections::HashSet,
    path::{Path, PathBuf},
    sync::{Mutex, Once},
};

/// A key that is equal for two paths to the same file. Letter case is folded, since Windows and macOS fold it.
pub fn key(path: &Path) -> String {
    resolved(path).to_string_lossy().to_lowercase()
}

/// The files that a scene is made and drawn from: its input, the side files, and those that its settings name. Some of
/// the names may be built in, and not files.
pub fn read_for(input: &Path, scene: &Scene, settings: &Settings) -> Vec<PathBuf> {
    [&[input.into()][..], &scene.model().side_files, &settings.files()].concat()
}

/// The set of files that a run reads, and so must not overwrite.
#[derive(Default)]
pub struct Guard<'a> {
    read: Mutex<HashSet<String>>,
    /// Finds the side files of the models that a batch has yet to open. The search is slow, so it is put off until an
    /// output would replace a file that is not the job's own earlier output.
    look_ahead: Option<(&'a (dyn Fn() -> Vec<PathBuf> + Sync), Once)>,
}

impl<'a> Guard<'a> {
    pub fn looking_ahead(find: &'a (dyn Fn() -> Vec<PathBuf> + Sync)) -> Self {
        Self { read: Mutex::default(), look_ahead: Some((find, Once::new())) }
    }

    pub fn add(&self, paths: &[PathBuf]) {
        let keys: Vec<String> = paths.iter().filter(|path| resolved(path).is_file()).map(|path| key(path)).collect();
        crate::session::locked(&self.read).extend(keys);
    }

    /// Refuses an output that is one of the files read. `is_our_output` says that an earlier run of the same job wrote
    /// the file, and nobody has changed it.
    pub fn check(&self, output: &Path, is_our_output: bool) -> Result<()> {
        if let Some((find, once)) = self.look_ahead.as_ref().filter(|_| !is_our_output && resolved(output).is_file()) {
            once.call_once(|| self.add(&find()));
        }
        let is_read = crate::session::locked(&self.read).contains(&key(output));
        if is_read { Err(error!(Io, "{} is an input, and would be overwritten", output.display())) } else { Ok(()) }
    }
}
