//! Presets: built-in ones by name, and saved ones as JSON files.

mod json;

use crate::{
    error::{Error, public},
    noted::Noted,
    settings::Settings,
};
use anyhow::{Context, Result, ensure};
use gemcube_model::{
    ErrorKind::{BadFile, BadValue},
    error,
    options::{Background, Fire, Quality, Srgb, Stance, Surroundings, Tracer, View},
    part_numbers,
};
use gemcube_read::file;
use json::Saved;
use serde::{Deserialize, Serialize};
use std::path::Path;

/// The preset format's version. Raise it when a key changes its name or meaning, and keep a file of each version in
/// `tests/data/presets`. A new key needs no new version, since a missing one takes its default.
const VERSION: u32 = 1;

/// A built-in preset's name, and the function that makes its settings.
type BuiltIn = (&'static str, fn() -> Settings);

static BUILT_IN_PRESETS: &[BuiltIn] = &[
    ("default", Settings::default),
    ("classic", classic),
    ("pleochroic", pleochroic),
    ("catalogue", catalogue),
    ("hero-black", hero_black),
    ("hero-white", hero_white),
    ("macro", close_up),
];

/// The original cubemap technique in full: seven fetches, a lowered critical angle and exit dispersion.
fn classic() -> Settings {
    let mut settings = Settings::default();
    let tracing = &mut settings.tracing;
    (tracing.tracer, tracing.bounces, tracing.critical_angle, tracing.fire) = (Tracer::Cheap, 7, Some(7.0), Fire::Exit);
    tracing.surroundings = Surroundings::Baked;
    // A ray's direction is all that varies across a facet, so the lens is wide and the light is busy.
    (settings.framing.fov, settings.light.env, settings.developing.glints) = (60.0, "splinters".into(), 0.4);
    settings
}

fn pleochroic() -> Settings {
    let mut settings = Settings::default();
    (settings.reading.showpiece, settings.framing.margin) = (true, 0.12);
    (settings.backdrop.background, settings.developing.bloom) = (Background::Colour(Srgb([4, 4, 9])), 0.6);
    settings
}

/// What every photograph of a piece starts from: polished edges, and white stones that stay white.
fn finished() -> Settings {
    let mut settings = Settings::default();
    (settings.reading.round_edges, settings.light.neutral_stones) = (0.08, 1.0);
    settings
}

/// A product picture on pure white.
fn catalogue() -> Settings {
    let mut settings = finished();
    (settings.light.env, settings.backdrop.background) = ("lightbox".into(), Background::Colour(Srgb([255; 3])));
    settings.backdrop.shadow = 0.9;
    settings
}

fn hero_black() -> Settings {
    let mut settings = finished().with_quality(Quality::High);
    (settings.backdrop.background, settings.framing.margin) = (Background::Colour(Srgb([0; 3])), 0.15);
    (settings.framing.pose, settings.backdrop.reflection) = (Stance::Lie, 0.3);
    (settings.developing.exposure, settings.developing.glints, settings.framing.depth_of_field) = (0.1, 0.5, 0.15);
    settings
}

fn hero_white() -> Settings {
    let mut settings = catalogue().with_quality(Quality::High);
    (settings.framing.pose, settings.framing.margin) = (Stance::Lie, 0.13);
    settings.framing.depth_of_field = 0.15;
    settings
}

fn close_up() -> Settings {
    let mut settings = finished().with_quality(Quality::High);
    (settings.framing.view, settings.framing.margin, settings.framing.depth_of_field) = (vec![View::Head], 0.06, 0.3);
    (settings.developing.exposure, settings.developing.glints) = (0.1, 0.3);
    settings
}

/// Saved or built-in settings.
#[derive(Clone, Debug)]
pub struct Preset {
    /// The name of the model file that was open when the preset was saved.
    model: Option<String>,
    settings: Settings,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with a version and settings")]
struct PresetFile {
    version: u32,
    model: Option<String>,
    settings: Saved,
}

/// A preset file's version alone. It is read first, since a newer file's other keys may be unknown.
#[derive(Deserialize)]
#[serde(expecting = "an object with a version and settings")]
struct Header {
    version: u32,
}

impl Preset {
    /// Reads the preset file of this name or, if there is no such file, takes the built-in preset.
    pub fn named(name: &str) -> Result<Self, Error> {
        if file::is_file(name) {
            return Self::read(name.as_ref());
        }
        let names = || Self::built_in().map(|preset| preset.0).collect::<Vec<_>>().join(", ");
        let unknown =
            || error!(NotFound, "the preset {name} is neither a file nor built in; the presets are {}", names());
        let found = Self::built_in().find(|preset| gemcube_model::names::is_same(preset.0, name));
        public(BadFile, || found.map(|(_, settings)| Self { model: None, settings }).ok_or_else(unknown))
    }

    /// Lists the built-in presets, each as its name and its settings.
    pub fn built_in() -> impl Iterator<Item = (&'static str, Settings)> {
        BUILT_IN_PRESETS.iter().map(|&(name, settings)| (name, settings()))
    }

    /// Reads a preset file.
    pub fn read(path: &Path) -> Result<Self, Error> {
        public(BadFile, || read(path).with_context(|| format!("cannot use the preset {}", path.display())))
    }

    /// The preset's settings, adapted to an input. The camera's place and part numbers suit only the model that the
    /// preset was saved with, so they are dropped for any other. A note says if a part's choice was dropped.
    pub fn for_input(self, input: Option<&Path>) -> Noted<Settings> {
        let Self { model, mut settings } = self;
        let is_another = |model: &String| input.is_some_and(|input| !model_name(input).eq_ignore_ascii_case(model));
        let Some(model) = model.filter(is_another) else { return Noted::new(settings, None) };
        settings.framing.forget_place();
        let before = settings.clone();
        settings.retain_choices(|selector| part_numbers(selector).is_none());
        let note =
            (settings != before).then(|| format!("the preset's part numbers are those of {model}, and are left out"));
        Noted::new(settings, note)
    }

    /// The text of a preset file for these settings and this input, to be saved at `path`. Files in or under the
    /// preset's folder get relative names, so that they can move with the preset; any other gets its full path.
    pub fn text(settings: &Settings, path: &Path, input: &Path) -> Result<String, Error> {
        public(BadValue, || {
            let (mut settings, folder) = (settings.clone(), folder_of(path)?);
            for name in settings.files_mut().filter(|name| file::is_file(name)) {
                let whole = file::absolute(name.as_ref())?;
                *name = match whole.strip_prefix(&folder) {
                    Ok(near) => near.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"),
                    Err(_) => whole.to_string_lossy().into(),
                };
            }
            let saved = PresetFile { version: VERSION, model: Some(model_name(input)), settings: Saved(settings) };
            Ok(serde_json::to_string_pretty(&saved)? + "\n")
        })
    }
}

fn model_name(input: &Path) -> String {
    input.file_name().unwrap_or_default().to_string_lossy().into()
}

impl Settings {
    /// The settings of a preset file or, if there is no such file, of a built-in preset such as `catalogue`.
    pub fn preset(name: &str) -> Result<Self, Error> {
        Preset::named(name).map(|preset| preset.settings)
    }

    /// Resolves the file names in a preset against the preset's folder.
    fn find_files_in(&mut self, folder: &Path) {
        for name in self.files_mut() {
            // A name with an extension is a file and not a room. Resolve it even if the file has gone, so that the
            // error names the place where the file should be.
            if file::is_file(folder.join(&name)) || Path::new(name).extension().is_some() {
                *name = folder.join(&name).to_string_lossy().into();
            }
        }
    }
}

fn read(path: &Path) -> Result<Preset> {
    let bytes = file::read(path)?;
    let text = file::text(&bytes);
    let Header { version } = serde_json::from_str(&text)?;
    ensure!(version <= VERSION, "it is of version {version}, and this gemcube reads up to {VERSION}: update gemcube");
    ensure!(version > 0, "there is no version 0");
    let PresetFile { model, settings: Saved(mut settings), .. } = serde_json::from_str(&text)?;
    settings.find_files_in(&folder_of(path)?);
    settings.check().map_err(|cause| error!(BadFile, "{cause}"))?;
    Ok(Preset { model, settings })
}

fn folder_of(path: &Path) -> Result<std::path::PathBuf> {
    Ok(file::absolute(path)?.parent().context("it has no folder")?.into())
}
