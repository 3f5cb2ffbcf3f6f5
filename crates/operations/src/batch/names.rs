//! Fills in `{name}` and the other placeholders in an output's name.

use crate::{Settings, task::Steps};
use anyhow::{Result, bail};
use std::path::{Path, PathBuf};

const NAME: &str = "{name}";

#[derive(Clone, Default)]
pub struct Names {
    /// The input's file name, without its extension.
    name: String,
    /// The other placeholders, with their values: a listed gem or metal, or a row's cell. A key's last value wins.
    fields: Vec<(String, String)>,
    /// A row's `sku` cell, as it is.
    pub sku: Option<String>,
}

pub fn filled(pattern: &Path, field: &str, value: &str) -> PathBuf {
    pattern.to_str().map_or_else(|| pattern.into(), |pattern| pattern.replace(field, value).into())
}

/// Turns a name made only of dots into underscores, since `..` would climb a folder.
fn without_only_dots(name: &str) -> String {
    if name.chars().all(|letter| letter == '.') { name.replace('.', "_") } else { name.into() }
}

fn as_file_name(value: &str) -> String {
    let is_unsafe = |letter: char| letter.is_control() || r#"/\:*?"<>|{}"#.contains(letter);
    without_only_dots(value).replace(is_unsafe, "_")
}

impl Names {
    pub fn of(input: &Path) -> Self {
        Self { name: without_only_dots(&input.file_stem().unwrap_or_default().to_string_lossy()), ..Self::default() }
    }

    /// The input's name, made safe as a single file name on any system.
    pub fn stem(&self) -> String {
        as_file_name(&self.name)
    }

    /// Adds the placeholder `{key}`. The value is made safe as a single file name on any system.
    #[must_use]
    pub fn with(mut self, key: &str, value: &str) -> Self {
        self.fields.push((format!("{{{key}}}"), as_file_name(value)));
        self
    }

    /// Fills in a pattern's placeholders. `{name}` is filled last, so that braces in the input's name stay text.
    pub fn fill(&self, pattern: &Path) -> Result<PathBuf> {
        let pattern = self
            .fields
            .iter()
            .rev()
            .fold(pattern.into(), |pattern: PathBuf, (key, value)| filled(&pattern, key, value));
        let rest = filled(&pattern, NAME, "");
        if let Some((field, _)) = rest.to_string_lossy().split_once('{').and_then(|(_, rest)| rest.split_once('}')) {
            bail!("{{{field}}} in the output's name stands for nothing here; `--help` lists what does");
        }
        Ok(filled(&pattern, NAME, &self.name))
    }

    pub fn outputs(&self, operation: &impl Steps, settings: &Settings) -> Result<Vec<PathBuf>> {
        operation.patterns(settings)?.iter().map(|pattern| self.fill(pattern)).collect()
    }
}
