//! Opening and saving.

use super::{
    app::{App, Message},
    order::{Request, as_drawn},
    prompt::{Answer, Purpose},
};
use crate::{
    export::{output, picture::Format},
    scene::Camera,
    settings::{Parts, Preset, Settings, Size},
};
use anyhow::{Context, Result, anyhow, ensure};
use std::path::{Path, PathBuf};

pub const ENVIRONMENTS: &[&str] = &["hdr", "exr", "ktx2"];
pub const PRESETS: &[&str] = &["json"];
pub const PICTURES: &[&str] = &["png", "jpg", "jpeg", "webp", "exr"];

impl App {
    /// Runs the prompt, if there is one. It stays up over a name that cannot be saved to.
    pub fn ask(&mut self, context: &egui::Context) {
        let Some(mut prompt) = self.prompt.take() else { return };
        let outcome = match (prompt.show(context, &self.reporter), prompt.purpose) {
            (None, _) => return self.prompt = Some(prompt),
            (Some(Answer::Cancel), _) => Ok(()),
            (Some(Answer::Go(path)), Purpose::Open) => {
                let opened = self.open(&path, context);
                self.complain(opened);
                Ok(())
            }
            (Some(Answer::Go(path)), Purpose::Preset) => self.save_preset(&path),
            (Some(Answer::Go(path)), Purpose::Picture) => self.save_picture(path, &prompt.size),
        };
        if let Err(fault) = outcome {
            prompt.problem = Some(format!("{fault:#}"));
            self.prompt = Some(prompt);
        }
        context.request_repaint();
    }

    /// The extension tells what a file is. Models and environments are read later, by the workshop.
    pub fn open(&mut self, path: &Path, context: &egui::Context) -> Result<()> {
        self.message = None;
        let extension = output::extension(path);
        if PRESETS.contains(&extension.as_str()) {
            let (preset, note) = Preset::read(path)?.for_input(Some(&self.input));
            self.message = note.map(Message::Done);
            self.ask_for_size(preset.picture.size, context);
            self.use_preset(preset);
        } else if ENVIRONMENTS.contains(&extension.as_str()) {
            self.settings.light.env =
                path.to_str().with_context(|| format!("the name of {} is not Unicode", path.display()))?.into();
        } else if path != self.input || self.settings.tracing.showpiece {
            (self.input, self.settings.tracing.showpiece) = (path.into(), false);
            // The parts and proportions of one subject are not those of the next.
            self.settings.cut.proportions().into_iter().for_each(|(_, value, _)| *value = None);
            self.settings.parts = Parts { metal: self.settings.parts.metal.take(), ..Parts::default() };
        }
        Ok(())
    }

    pub fn use_preset(&mut self, preset: Settings) {
        let size = self.settings.picture.size;
        (self.settings, self.orbit.spins) = (preset, false);
        self.settings.picture.size = size;
    }

    /// The picture's size is the window's to give, and it may give less.
    pub fn ask_for_size(&self, size: Size, context: &egui::Context) {
        let growth = (size.0.as_vec2() - self.settings.picture.size.0.as_vec2()) / context.pixels_per_point();
        let wanted = context.viewport_rect().size() + egui::vec2(growth.x, growth.y);
        let screen = context.input(|input| input.viewport().monitor_size).unwrap_or(egui::Vec2::splat(4096.0));
        context.send_viewport_cmd(egui::ViewportCommand::InnerSize(wanted.min(screen)));
    }

    fn save_preset(&mut self, path: &Path) -> Result<()> {
        output::require_extension(path, PRESETS)?;
        output::write(path, self.settings.preset_text(path, &self.input)?.as_bytes())?;
        self.message = Some(Message::Done(format!("Saved {}", path.display())));
        Ok(())
    }

    fn save_picture(&mut self, path: PathBuf, size: &str) -> Result<()> {
        ensure!(self.saving.is_none(), "another picture is still being saved");
        let scene = &self.shown.as_ref().context("there is no scene to draw yet")?.scene;
        let mut settings = self.settings.clone();
        settings.picture.size = size.trim().parse().map_err(|cause: String| anyhow!(cause))?;
        settings.check()?;
        Format::of(&path, &settings.picture)?;
        output::check_writable(&path)?;
        let camera = as_drawn(Camera::new(scene, &settings.camera, settings.picture.size.aspect()), &settings);
        self.place_order();
        self.requests
            .send(Request::Save { path, settings, camera })
            .ok()
            .context("the picture could not be started")?;
        (self.saving, self.message) = (Some(0.0), None);
        Ok(())
    }
}
