//! Saving an order: a model and every choice for it, as one file that opens by itself.

use crate::{
    Error, Preset, Scene, Settings,
    options::Setting,
    task::{Steps, Task},
};
use anyhow::{Result, ensure};
use gemcube_core::internal::{SceneInternals, SubjectInternals};
use gemcube_export::output;
use std::path::{Path, PathBuf};

/// An operation that writes an order (.gemcube or .json), which is then an input like any other.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SaveOrder {
    /// The file to write.
    pub output: PathBuf,
}

/// What [`SaveOrder`] has written.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct SavedOrder {
    /// The model's path or name.
    pub input: String,
    /// The order's file.
    pub files: Vec<String>,
}

impl SaveOrder {
    /// An order that is saved as `output`.
    pub fn to(output: impl Into<PathBuf>) -> Self {
        Self { output: output.into() }
    }

    /// The text of the order that would be saved at `path`, for a browser, which cannot write files.
    pub fn text(path: &Path, (model, scene): (&Path, &Scene), settings: &Settings) -> Result<String, Error> {
        Preset::text_with(settings, path, model, &scene.model().side_files)
    }
}

impl Steps for SaveOrder {
    type Report = SavedOrder;

    fn uses(&self, _: &Setting) -> bool {
        true
    }

    fn uses_of_sale(&self, _: &str) -> bool {
        true
    }

    fn patterns(&self, _: &Settings) -> Result<Vec<PathBuf>> {
        output::require_extension(&self.output, Preset::EXTENSIONS)?;
        Ok(vec![self.output.clone()])
    }

    fn work(&self, task: &mut Task) -> Result<SavedOrder> {
        ensure!(!task.subject.is_from_memory(), "an order names its model's file, and {} has none", task.input());
        let path = &task.outputs[0];
        task.write(path, Self::text(path, (task.subject.input(), &task.scene), task.settings)?.as_bytes())?;
        Ok(SavedOrder { input: task.input(), files: vec![path.display().to_string()] })
    }
}
