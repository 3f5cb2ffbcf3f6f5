//! One frame of the viewer, which passes messages between the keys, the panel, the loader and the viewport.

use crate::{
    actions::Action,
    choices::{Choices, PRESETS},
    history::History,
    host, keys,
    loader::{Loader, News},
    notices::Notices,
    painter::Painter,
    panel::{self, Panel},
    prompt::{self, Answer, Prompt, Purpose},
    viewport::Viewport,
};
use anyhow::{Result, anyhow};
use gemcube_operations::{Preset, Settings, Subject, files, live::BakeSupply};
use std::path::{Path, PathBuf};

/// What the window opens on.
pub struct Launch {
    pub subject: Subject,
    pub settings: Settings,
    /// Whether the user chose the picture's size. If not, the window takes one that suits the screen.
    pub is_sized: bool,
    pub bakes: BakeSupply,
    /// A part of the adapter's name. `None` chooses the fastest adapter.
    pub adapter: Option<String>,
    /// Called with each error that the window shows and survives.
    pub log: fn(&anyhow::Error),
}

pub struct App {
    choices: Choices,
    history: History,
    loader: Loader,
    viewport: Viewport,
    panel: Panel,
    prompt: Option<Prompt>,
    notices: Notices,
    shows_keys: bool,
    pub is_closing: bool,
}

impl App {
    pub fn new(launch: Launch, painter: &Painter, wake: impl Fn() + Send + Sync + 'static) -> Self {
        let Launch { subject, settings, bakes, log, .. } = launch;
        // Compiling and baking happen off the window's thread, so neither is done ahead or waited for.
        let renderer = painter.renderer.clone().compiling_on_demand().without_baking();
        let choices = Choices::new(subject.input().into(), settings);
        Self {
            history: History::new(&choices),
            viewport: Viewport::new(&renderer, painter.format()),
            loader: Loader::start(renderer, bakes, subject, wake),
            choices,
            panel: Panel::new(),
            prompt: None,
            notices: Notices::new(log),
            shows_keys: false,
            is_closing: false,
        }
    }

    /// Runs one frame. An error from this call ends the viewer.
    pub fn frame(&mut self, ui: &mut egui::Ui) -> Result<()> {
        let context = &ui.ctx().clone();
        while let Some(news) = self.loader.hear(&mut self.choices)? {
            self.hear(news, context);
        }
        for file in context.input(|input| input.raw.dropped_files.clone()) {
            self.open(file.path(), context);
        }
        let mut actions = if self.prompt.is_none() { keys::pressed(context) } else { Vec::new() };
        actions.drain(..).for_each(|action| self.act(action, context));
        actions.extend(panel::status_bar(ui, &self.choices, &self.loader, self.viewport.progress()));
        actions.extend(self.panel.show(ui, &mut self.choices, &self.loader, &mut self.notices, self.history.ways()));
        actions.into_iter().for_each(|action| self.act(action, context));
        self.ask(context);
        keys::help(context, &mut self.shows_keys);
        let picture = egui::CentralPanel::no_frame().show(ui, |ui| {
            self.viewport.show(ui, &mut self.choices, self.loader.shown.as_ref(), self.prompt.is_some())
        });
        self.notices.show(context, picture.inner?);
        let is_shown = self.loader.follow(&self.choices);
        if is_shown && !context.input(|input| input.pointer.any_down()) {
            let before = self.history.ways();
            self.history.record(&self.choices);
            if self.history.ways() != before {
                context.request_repaint();
            }
        }
        Ok(())
    }

    /// Waits for a picture that is still being saved.
    pub fn finish(self) -> Result<()> {
        self.loader.finish()
    }

    fn hear(&mut self, news: News, context: &egui::Context) {
        match news {
            News::Shown(changes) => {
                if changes.input {
                    self.loader.shown.iter().for_each(|shown| host::remember(&shown.job.input));
                    let name = self.loader.shown.iter().filter_map(|shown| shown.job.input.file_name()).next();
                    let name = name.unwrap_or_default().to_string_lossy().replace(char::is_control, "\u{fffd}");
                    context.send_viewport_cmd(egui::ViewportCommand::Title(format!("{name} - gemcube")));
                }
                if changes.scene {
                    // A new scene has loaded, so an earlier error about its file no longer holds.
                    self.notices.dismiss_error();
                }
                self.viewport.restart(changes);
            }
            News::Failed(error) => self.notices.complain(&error),
            News::Saved(outcome) => self.notices.report(outcome.map(|path| saved(&path))),
            News::Browsed(path) => self.prompt.iter_mut().for_each(|prompt| prompt.browsed(path.clone())),
        }
    }

    fn act(&mut self, action: Action, context: &egui::Context) {
        match action {
            Action::Change(change) => change.apply(&mut self.choices),
            Action::Keys => self.shows_keys ^= true,
            Action::Panel => self.panel.is_open ^= true,
            Action::Ask(Purpose::Open) if host::IS_BROWSER => prompt::browse(Purpose::Open, "", &self.loader.reporter),
            Action::Ask(purpose) => self.prompt = Some(Prompt::new(purpose, &self.choices)),
            Action::Undo | Action::Redo => {
                self.notices.dismiss();
                let step = if action == Action::Undo { History::undo } else { History::redo };
                step(&mut self.history, &mut self.choices);
            }
            Action::Dismiss if context.any_popup_open() => {}
            Action::Dismiss => {
                if !(self.notices.dismiss() | std::mem::take(&mut self.shows_keys)) {
                    self.choices.part = None;
                    self.viewport.forget_ray();
                }
            }
            Action::Quit => self.is_closing = true,
        }
        context.request_repaint();
    }

    /// Opens a model, a design, an environment or a preset.
    pub fn open(&mut self, path: &Path, context: &egui::Context) {
        self.notices.dismiss();
        let before = self.choices.clone();
        let outcome = self.choices.open(path, context);
        let has_lost_work = before.input != self.choices.input && before.settings != self.choices.settings;
        let way_back =
            has_lost_work.then(|| "The changes to the last piece are left behind. Undo brings it back.".into());
        self.notices.report(outcome.map(|note| note.or(way_back)));
    }

    /// Runs the prompt, if there is one. The prompt stays open if its file name cannot be saved to.
    fn ask(&mut self, context: &egui::Context) {
        let Some(mut prompt) = self.prompt.take() else { return };
        let outcome = match (prompt.show(context, &self.loader.reporter), prompt.purpose) {
            (None, _) => return self.prompt = Some(prompt),
            (Some(Answer::Cancel), _) => Ok(()),
            (Some(Answer::Go(path)), Purpose::Open) => {
                self.open(&path, context);
                Ok(())
            }
            (Some(Answer::Go(path)), Purpose::Preset) => self.save_preset(&path),
            (Some(Answer::Go(path)), Purpose::Picture) => self.save_picture(path, &prompt.size),
            (Some(Answer::Go(path)), Purpose::Bake) => self.loader.save_bake(&self.choices, path),
        };
        if let Err(error) = outcome {
            prompt.problem = Some(format!("{error:#}"));
            self.prompt = Some(prompt);
        }
        context.request_repaint();
    }

    fn save_preset(&mut self, path: &Path) -> Result<()> {
        files::require_extension(path, PRESETS)?;
        self.loader.check_output(path)?;
        host::save(path, Preset::text(&self.choices.settings, path, &self.choices.input)?.as_bytes())?;
        self.notices.report(Ok(saved(path)));
        Ok(())
    }

    fn save_picture(&mut self, path: PathBuf, size: &str) -> Result<()> {
        self.loader.save(&self.choices, path, size.trim().parse().map_err(|cause: String| anyhow!(cause))?)?;
        self.notices.dismiss();
        Ok(())
    }
}

fn saved(path: &Path) -> Option<String> {
    Some(format!("Saved {}", path.display()))
}
