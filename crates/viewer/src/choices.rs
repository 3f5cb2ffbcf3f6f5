//! All that the user has chosen. Keys, the panel and the mouse change these choices, and the loader follows them.

use anyhow::{Context, Result};
use gemcube_operations::{
    Noted, Preset, Settings, files,
    options::{Size, Tracer, View},
};
use std::path::{Path, PathBuf};

pub const ENVIRONMENTS: &[&str] = &["hdr", "exr", "ktx2"];
pub const PRESETS: &[&str] = &["json"];
pub const BAKES: &[&str] = &["ktx2"];
pub const PICTURES: &[&str] = &["png", "jpg", "jpeg", "webp", "tif", "tiff", "exr"];

/// What the picture shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::VariantArray)]
pub enum Show {
    Picture,
    Wipe,
    Difference,
    Normals,
    Distances,
}

impl Show {
    pub fn has_two_tracers(self) -> bool {
        matches!(self, Self::Wipe | Self::Difference)
    }

    pub fn is_bake(self) -> bool {
        matches!(self, Self::Normals | Self::Distances)
    }
}

#[derive(Clone)]
pub struct Choices {
    pub input: PathBuf,
    pub settings: Settings,
    pub show: Show,
    /// The tracer that a wipe or a difference sets against the chosen one.
    pub other: Tracer,
    /// The selected part.
    pub part: Option<usize>,
    pub spins: bool,
    pub shows_ray: bool,
}

impl Choices {
    pub fn new(input: PathBuf, settings: Settings) -> Self {
        Self { input, settings, show: Show::Picture, other: Tracer::Sdf, part: None, spins: false, shows_ray: false }
    }

    /// Opens a file, whose extension tells what it is, and may return a note. Models and environments are read later,
    /// by the loader.
    pub fn open(&mut self, path: &Path, context: &egui::Context) -> Result<Option<String>> {
        let (extension, settings) = (files::extension(path), &mut self.settings);
        if PRESETS.contains(&extension.as_str()) {
            let Noted { value: preset, mut notes } = Preset::read(path)?.for_input(Some(&self.input));
            self.ask_for_size(preset.sampling.size, context);
            self.use_preset(preset);
            return Ok(notes.pop());
        } else if ENVIRONMENTS.contains(&extension.as_str()) {
            settings.light.env =
                path.to_str().with_context(|| format!("the name of {} is not Unicode", path.display()))?.into();
        } else if path != self.input || settings.has_own_scene() {
            // The parts and proportions of one subject are not those of the next.
            (self.input, settings.reading, settings.cut) =
                (path.into(), Default::default(), settings.cut.grades_alone());
            settings.retain_choices(|_| false);
        }
        Ok(None)
    }

    pub fn use_preset(&mut self, preset: Settings) {
        let size = self.settings.sampling.size;
        (self.settings, self.spins) = (preset, false);
        self.settings.sampling.size = size;
    }

    /// Asks the window to resize for a picture of this size. The window decides the picture's size, and may give less.
    pub fn ask_for_size(&self, size: Size, context: &egui::Context) {
        let growth = (size.0.as_vec2() - self.settings.sampling.size.0.as_vec2()) / context.pixels_per_point();
        let wanted = context.viewport_rect().size() + egui::vec2(growth.x, growth.y);
        let screen = context.input(|input| input.viewport().monitor_size).unwrap_or(egui::Vec2::splat(4096.0));
        context.send_viewport_cmd(egui::ViewportCommand::InnerSize(wanted.min(screen)));
    }

    pub fn look_from(&mut self, view: View) {
        let framing = &mut self.settings.framing;
        (framing.view, framing.azimuth, framing.elevation) = (vec![view], None, None);
        self.reset_camera();
    }

    pub fn reset_camera(&mut self) {
        self.settings.framing.forget_place();
        self.spins = false;
    }
}
