//! The file of an order or a preset.

use super::{Fingerprint, Preset};
use crate::{
    error::{Error, public},
    settings::Settings,
};
use anyhow::{Context, Result, ensure};
use gemcube_model::{
    ErrorKind::{BadFile, BadValue},
    error,
};
use gemcube_read::file;
use serde::{Deserialize, Serialize};
use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

/// The format's version. Raise it when a key changes its name or meaning, and keep a file of each version in
/// `tests/data/presets`. A new setting needs no new version, since a missing one takes its default.
///
/// In version 1, `model` is a file's name with no folder, and there are no fingerprints.
const VERSION: u32 = 2;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with a version and settings")]
struct PresetFile {
    version: u32,
    model: Option<String>,
    #[serde(default)]
    fingerprints: BTreeMap<String, Fingerprint>,
    settings: Settings,
}

/// A file's version alone. It is read first, since a newer file's other keys may be unknown.
#[derive(Deserialize)]
#[serde(expecting = "an object with a version and settings")]
struct Header {
    version: u32,
}

impl Preset {
    /// Reads an order or a preset, and looks for the files that it names.
    pub fn read(path: &Path) -> Result<Self, Error> {
        public(BadFile, || read(path).with_context(|| format!("cannot use {} as an order or a preset", path.display())))
    }

    /// The text of an order for these settings and this model, to be saved at `path`. Files in or under the order's
    /// folder get relative names, so that they can move with the order; any other gets its full path.
    pub fn text(settings: &Settings, path: &Path, model: &Path) -> Result<String, Error> {
        Self::text_with(settings, path, model, &[])
    }

    /// The same as [`Self::text`], and also fingerprints the model's side files, such as a `.bin` or an `.mtl`.
    pub fn text_with(settings: &Settings, path: &Path, model: &Path, side_files: &[PathBuf]) -> Result<String, Error> {
        public(BadValue, || {
            let (mut settings, folder) = (settings.clone(), folder_of(path)?);
            let cuts = settings.reading.part_cut.iter().map(|choice| &choice.value);
            let named = settings.reading.add.iter().chain(cuts).map(Path::new);
            let of_piece = named.chain([model]).chain(side_files.iter().map(PathBuf::as_path));
            let fingerprint = |source: &Path| {
                let own = Fingerprint::of(source).with_context(|| format!("cannot read {}", source.display()))?;
                Ok((saved_name(source, &folder)?, own))
            };
            let fingerprints = of_piece.filter(|name| file::is_file(name)).map(fingerprint).collect::<Result<_>>()?;
            for name in settings.files_mut() {
                *name = saved_name(name.as_ref(), &folder)?;
            }
            let model = Some(saved_name(model, &folder)?);
            let saved = PresetFile { version: VERSION, model, fingerprints, settings };
            Ok(serde_json::to_string_pretty(&saved)? + "\n")
        })
    }
}

/// A file's path as seen from the order's folder, or a built-in name as it is.
fn saved_name(name: &Path, folder: &Path) -> Result<String> {
    if !super::sources::names_a_file(name) {
        return Ok(name.to_string_lossy().into());
    }
    let whole = file::absolute(name)?;
    Ok(match whole.strip_prefix(folder) {
        Ok(near) => near.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"),
        Err(_) => whole.to_string_lossy().into(),
    })
}

fn read(path: &Path) -> Result<Preset> {
    let bytes = file::read(path)?;
    let text = file::text(&bytes);
    let Header { version } = serde_json::from_str(&text)?;
    ensure!(version <= VERSION, "it is of version {version}, and this gemcube reads up to {VERSION}: update gemcube");
    ensure!(version > 0, "there is no version 0");
    let PresetFile { model, fingerprints, settings, .. } = serde_json::from_str(&text)?;
    settings.check().map_err(|cause| error!(BadFile, "{cause}"))?;
    let model = model.filter(|name| !name.trim().is_empty());
    let mut preset = Preset { path: path.into(), model, fingerprints, settings };
    preset.find_files_in(&folder_of(path)?);
    Ok(preset)
}

fn folder_of(path: &Path) -> Result<PathBuf> {
    Ok(file::absolute(path)?.parent().context("it has no folder")?.into())
}
