//! An order as it was opened or saved, against which changes are told.

use crate::Settings;
use std::path::{Path, PathBuf};

/// A model with its choices.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Order {
    /// The file that holds just this, if there is one.
    pub file: Option<PathBuf>,
    /// The model's path, or a built-in name.
    pub model: PathBuf,
    /// Every choice.
    pub settings: Settings,
}

impl Order {
    /// Whether this is the same piece and the same sale. The camera, the light and the tracer are only ways of looking.
    pub fn is_same_as(&self, model: &Path, settings: &Settings) -> bool {
        self.model == model && settings.clone().with_piece_of(&self.settings) == *settings
    }
}
