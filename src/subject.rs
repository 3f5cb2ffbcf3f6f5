//! What the user names as an input: a file, or a built-in cut.

use crate::{
    cut,
    import::Model,
    scene::{GemMaterial, Scene},
    settings::Settings,
};
use anyhow::{Context, Result, bail};
use std::path::Path;

pub enum Subject {
    Cut(String),
    File(Model),
}

impl Subject {
    /// An existing file wins over a cut's name.
    pub fn open(input: &Path) -> Result<Self> {
        let name = input.to_string_lossy().to_lowercase();
        if !input.is_file() && cut::NAMES.contains(&name.as_str()) {
            return Ok(Self::Cut(name));
        }
        if !input.exists() && input.extension().is_none() {
            bail!("{} is neither a file nor a built-in cut; the cuts are {}", input.display(), cut::NAMES.join(", "));
        }
        Ok(Self::File(Model::open(input)?))
    }

    /// Cheap enough to call again whenever the settings change.
    pub fn scene(&self, settings: &Settings) -> Result<Scene> {
        if settings.tracing.showpiece {
            return crate::showpiece::scene();
        }
        match self {
            Self::Cut(name) => {
                Ok(Scene::of_stone(cut::built_in(name).context("there is no such cut")??, GemMaterial::diamond()))
            }
            Self::File(model) => model.scene(&settings.parts.roles()),
        }
    }
}
