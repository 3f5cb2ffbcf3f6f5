//! Presets: built-in ones by name, and saved ones as JSON files. A saved preset that names its model is an order.

mod built_in;
mod fingerprint;
mod format;
mod json;
mod sources;

use crate::{
    error::{Error, public},
    noted::Noted,
    settings::Settings,
};
use anyhow::Context;
use fingerprint::Fingerprint;
use gemcube_model::{ErrorKind::BadFile, error, part_numbers, piece_number, require, wording::setting};
use gemcube_read::file;
use sources::file_name;
use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

/// Saved or built-in settings. An order is a preset that names its model, and so opens by itself.
#[derive(Clone, Debug, Default)]
pub struct Preset {
    /// The preset's own file. A built-in preset's path is empty.
    path: PathBuf,
    /// The model's file or built-in name.
    model: Option<String>,
    /// What the files of the piece held when the order was saved, by their paths.
    fingerprints: BTreeMap<String, Fingerprint>,
    settings: Settings,
}

impl Preset {
    /// The extensions of an order or a preset. The first is gemcube's own, which a desktop can open by a double click.
    pub const EXTENSIONS: &[&str] = &["gemcube", "json"];

    /// Reads the preset file of this name or, if there is no such file, takes the built-in preset.
    pub fn named(name: &str) -> Result<Self, Error> {
        if file::is_file(name) {
            return Self::read(name.as_ref());
        }
        let names = || Self::built_in().map(|preset| preset.0).collect::<Vec<_>>().join(", ");
        let unknown =
            || error!(NotFound, "the preset {name} is neither a file nor built in; the presets are {}", names());
        let found = Self::built_in().find(|preset| gemcube_model::names::is_same(preset.0, name));
        public(BadFile, || found.map(|(_, settings)| Self { settings, ..Self::default() }).ok_or_else(unknown))
    }

    /// Lists the built-in presets, each as its name and its settings.
    pub fn built_in() -> impl Iterator<Item = (&'static str, Settings)> {
        built_in::BUILT_IN_PRESETS.iter().map(|&(name, settings)| (name, settings()))
    }

    /// Whether an input is named as an order is, and not as a model.
    pub fn is_order(input: &Path) -> bool {
        Self::EXTENSIONS.contains(&file::extension(input).as_str())
    }

    /// The model that an input stands for: the one that an order names, or else the input itself.
    pub fn model_of(input: &Path) -> Result<PathBuf, Error> {
        if !Self::is_order(input) {
            return Ok(input.into());
        }
        let (order, name, flag) = (Self::read(input)?, input.display(), setting("preset"));
        public(BadFile, || {
            let model =
                order.model().with_context(|| format!("{name} names no model: open one, with {flag} {name}"))?;
            require!(
                !order.missing().contains(&model),
                NotFound,
                "the model of {name} is missing: there is no {}. Put it beside the order, or open it with {flag} {name}",
                model.display()
            );
            Ok(model.into())
        })
    }

    /// The model that the preset was saved with: a built-in name, or a file, which may be [missing](Self::missing).
    pub fn model(&self) -> Option<&Path> {
        self.model.as_deref().map(Path::new)
    }

    /// The preset's settings, adapted to an input. The camera's place and the numbers of parts and pieces suit only the
    /// model that the preset was saved with, so they are dropped for any other. Notes say that the input is another
    /// model, or that a file of the piece has changed.
    pub fn for_input(mut self, input: Option<&Path>) -> Noted<Settings> {
        let Some((input, model)) = input.zip(self.model.clone()) else { return Noted::new(self.settings, None) };
        if self.is_meant_by(&model, input) {
            self.rename(&model, &input.to_string_lossy());
            let notes = self.changes();
            return Noted::new(self.settings, notes);
        }
        self.settings.framing.forget_place();
        let has_lost_choices = self.settings.forget_numbered_choices();
        let note = (has_lost_choices || !self.fingerprints.is_empty()).then(|| {
            let loss = if has_lost_choices { ": its choices for numbered parts and pieces are left out" } else { "" };
            format!("{} was saved with {}, and this is another model{loss}", self.path.display(), file_name(&model))
        });
        Noted::new(self.settings, note)
    }
}

impl Settings {
    /// The settings of a preset file or, if there is no such file, of a built-in preset such as `catalogue`.
    pub fn preset(name: &str) -> Result<Self, Error> {
        Preset::named(name).map(|preset| preset.settings)
    }

    /// These settings' light, camera and picture, with the piece of an `order`: its parts, cut, materials and sale.
    /// Rounded edges change only the shading, and so belong to the look.
    #[must_use]
    pub fn with_piece_of(self, order: &Self) -> Self {
        let Self { mut reading, cut, materials, sale, .. } = order.clone();
        (reading.showpiece, reading.round_edges) = (self.reading.showpiece, self.reading.round_edges);
        Self { reading, cut, materials, sale, ..self }
    }

    /// Drops the choices that name a part or a piece by its number, and returns whether there were any.
    pub fn forget_numbered_choices(&mut self) -> bool {
        let before = self.clone();
        self.retain_choices(|selector| part_numbers(selector).is_none() && piece_number(selector).is_none());
        *self != before
    }
}
