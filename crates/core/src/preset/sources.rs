//! The files that an order names: finding them after a move, taking others in their place, and noticing a change.

use super::Preset;
use crate::settings::Settings;
use gemcube_model::options::Light;
use gemcube_read::file;
use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

/// An order may have been saved on another system, so both separate folders.
const SEPARATORS: [char; 2] = ['/', '\\'];
/// How many of a saved path's last steps are looked for near an order that has moved.
const MAX_STEPS: usize = 3;

/// Whether a name stands for a file, which may have gone, and not for a built-in cut or room.
pub fn names_a_file(name: &Path) -> bool {
    name.extension().is_some() || file::is_file(name)
}

pub fn file_name(path: &str) -> &str {
    path.rsplit(SEPARATORS).next().unwrap_or(path)
}

impl Preset {
    /// The files that the piece and its picture need, and that are not there. The price list is not among them, since a
    /// piece opens without one.
    pub fn missing(&self) -> Vec<&Path> {
        let settings = &self.settings;
        let light = [&settings.light.env].into_iter().chain(&settings.light.metal_env);
        let names = self.names_of_piece().chain(light).chain(&settings.backdrop.backdrop);
        let mut seen = BTreeSet::new();
        names.filter(|name| is_missing(name)).map(Path::new).filter(|path| seen.insert(*path)).collect()
    }

    /// Whether the piece itself can be made. Its environment or its backdrop may still be [missing](Self::missing).
    pub fn has_its_piece(&self) -> bool {
        !self.names_of_piece().any(|name| is_missing(name))
    }

    fn names_of_piece(&self) -> impl Iterator<Item = &String> {
        let Self { model, fingerprints, settings, .. } = self;
        let cuts = settings.reading.part_cut.iter().map(|choice| &choice.value);
        model.iter().chain(&settings.reading.add).chain(cuts).chain(fingerprints.keys())
    }

    /// Takes a file in place of a missing one of the same name or the same content, and looks beside it for the other
    /// missing files. Returns whether the file is one that the order names.
    pub fn offer(&mut self, path: &Path) -> bool {
        let meant: Vec<String> = self.names().into_iter().filter(|name| self.is_meant_by(name, path)).collect();
        for name in meant.iter().filter(|name| is_missing(name) && file::is_file(path)) {
            self.rename(name, &path.to_string_lossy());
            path.parent().into_iter().for_each(|folder| self.find_missing_near(folder));
        }
        !meant.is_empty()
    }

    /// Drops the choices that need a missing file, other than the model.
    pub fn forget_missing(&mut self) {
        let (pieces, settings) = (self.settings.reading.add.len(), &mut self.settings);
        settings.reading.add.retain(|name| !is_missing(name));
        if settings.reading.add.len() < pieces {
            settings.forget_numbered_choices();
        }
        settings.reading.part_cut.retain(|choice| !is_missing(&choice.value));
        settings.forget_surroundings(is_missing);
    }

    /// Whether `path` has the file name or the saved content of one of the order's `name`s.
    pub(super) fn is_meant_by(&self, name: &str, path: &Path) -> bool {
        file_name(name).to_lowercase() == file_name(&path.to_string_lossy()).to_lowercase()
            || self.fingerprints.get(name).is_some_and(|saved| saved.fits(path))
    }

    /// A warning for each file of the piece that no longer holds what it did.
    pub(super) fn changes(&self) -> Vec<String> {
        let changed =
            self.fingerprints.iter().filter(|(name, saved)| file::is_file(name) && !saved.fits(name.as_ref()));
        let order = self.path.display();
        let warning = |name| format!("{name} has changed since {order} was saved: check the piece and its choices");
        changed.map(|(name, _)| warning(file_name(name))).collect()
    }

    /// Resolves the saved names against the order's folder. A file that is found nowhere keeps the place where it should
    /// be, so that an error can name that place.
    pub(super) fn find_files_in(&mut self, folder: &Path) {
        for name in self.names().into_iter().filter(|name| names_a_file(&folder.join(name))) {
            self.rename(&name, &folder.join(&name).to_string_lossy());
        }
        self.find_missing_near(folder);
    }

    /// Looks for each missing file by the last steps of its path, in a folder and in that folder's parent. Only in the
    /// folder itself is a file taken whose content has changed.
    fn find_missing_near(&mut self, folder: &Path) {
        for name in self.names().into_iter().filter(|name| is_missing(name)) {
            let steps: Vec<&str> = name.split(SEPARATORS).collect();
            let tails = (0..steps.len()).rev().take(MAX_STEPS).map(|first| PathBuf::from_iter(&steps[first..]));
            let mut places = folder.ancestors().take(2).flat_map(|base| tails.clone().map(move |tail| base.join(tail)));
            let saved = self.fingerprints.get(&name);
            let same = places.find(|place| saved.map_or_else(|| file::is_file(place), |saved| saved.fits(place)));
            if let Some(found) = same.or(Some(folder.join(file_name(&name))).filter(|place| file::is_file(place))) {
                self.rename(&name, &found.to_string_lossy());
            }
        }
    }

    /// Every name of a file or of something built in, once.
    fn names(&self) -> BTreeSet<String> {
        let mut settings = self.settings.clone();
        let of_settings = settings.files_mut().map(|name| &*name);
        of_settings.chain(&self.model).chain(self.fingerprints.keys()).cloned().collect()
    }

    pub(super) fn rename(&mut self, old: &str, new: &str) {
        let names = self.settings.files_mut().chain(&mut self.model);
        names.filter(|name| *name == old).for_each(|name| *name = new.into());
        if let Some(saved) = self.fingerprints.remove(old) {
            self.fingerprints.insert(new.into(), saved);
        }
    }
}

impl Settings {
    /// Puts the usual light and no backdrop in place of the environments and the backdrop that `is_lost` picks by name.
    pub fn forget_surroundings(&mut self, is_lost: impl Fn(&str) -> bool) {
        self.backdrop.backdrop.take_if(|name| is_lost(name));
        self.light.metal_env.take_if(|name| is_lost(name));
        if is_lost(&self.light.env) {
            self.light.env = Light::default().env;
        }
    }
}

fn is_missing(name: &str) -> bool {
    names_a_file(name.as_ref()) && !file::is_file(name)
}
