//! One frame of the viewer, which passes messages between the keys, the panel, the loader and the viewport.

mod opening;
mod saving;

use crate::{
    actions::Action,
    choices::Choices,
    document::{Document, Work},
    history::History,
    host, keys,
    loader::{Loader, News, Save},
    notices::Notices,
    painter::Painter,
    panel::Panel,
    prompt::{Prompt, Purpose},
    viewport::Viewport,
};
use anyhow::Result;
use gemcube_operations::{
    Overrides, Settings, Subject,
    live::{BakeSupply, Inbox, Order},
};
use opening::Step;
use std::{collections::VecDeque, path::PathBuf};

/// What the window opens on.
pub struct Launch {
    pub subject: Subject,
    pub settings: Settings,
    pub start: Start,
    /// Whether the user chose the picture's size. If not, the window takes one that suits the screen.
    pub is_sized: bool,
    pub bakes: BakeSupply,
    /// A part of the adapter's name. `None` chooses the fastest adapter.
    pub adapter: Option<String>,
    /// Called with each error that the window shows and survives.
    pub log: fn(&anyhow::Error),
}

/// How the launch's subject relates to what the user asked for.
pub enum Start {
    /// The subject is what was asked for, by itself or by an `order`.
    Opened { order: Option<PathBuf>, warnings: Vec<String> },
    /// The subject only stands in. The `input` is then opened as if dropped, so that the window can wait for an order's
    /// files, or say what is wrong.
    StandIn { input: PathBuf, chosen: Overrides },
    /// The subject and the settings are those of earlier [`Work`], whose changes are told against `kept`.
    Resumed { kept: Box<Order>, warnings: Vec<String> },
}

pub struct App {
    choices: Choices,
    document: Document,
    history: History,
    inbox: Inbox,
    /// The input to open once a stand-in is on screen.
    first_input: Option<(PathBuf, Overrides)>,
    /// What is still to be opened or done. The first step may be waiting for the user's reply.
    steps: VecDeque<Step>,
    /// `Some` while the loader works on the last step, with what to try instead if that step is refused.
    second_tries: Option<Vec<Step>>,
    loader: Loader,
    viewport: Viewport,
    panel: Panel,
    prompt: Option<Prompt>,
    /// What the page's file picker was last opened for.
    picking: Purpose,
    notices: Notices,
    title: String,
    shows_keys: bool,
    is_typing: bool,
    /// Set this to quit as Ctrl+Q does, in the next frame.
    pub wants_to_quit: bool,
    pub is_closing: bool,
}

impl App {
    pub fn new(launch: Launch, painter: &Painter, wake: impl Fn() + Send + Sync + 'static) -> Self {
        let Launch { subject, mut settings, start, bakes, log, .. } = launch;
        // Compiling happens off the window's thread, so it is not done ahead.
        let renderer = painter.renderer.clone().compiling_on_demand();
        settings.sale.prices = settings.sale.prices.or_else(host::last_prices);
        let (choices, mut notices) = (Choices::new(subject.input().into(), settings), Notices::new(log));
        let (mut document, mut first_input) = (Document::new(&choices, None), None);
        match start {
            Start::Opened { order, warnings } => {
                document.open(&choices, order);
                notices.warnings = warnings;
            }
            Start::StandIn { input, chosen } => first_input = Some((input, chosen)),
            Start::Resumed { kept, warnings } => (document, notices.warnings) = (Document::resumed(*kept), warnings),
        }
        Self {
            history: History::new(&choices),
            viewport: Viewport::new(&renderer, painter.format()),
            loader: Loader::start(renderer, bakes, subject, wake),
            choices,
            document,
            inbox: Inbox::default(),
            first_input,
            steps: VecDeque::new(),
            second_tries: None,
            panel: Panel::new(),
            prompt: None,
            picking: Purpose::Open,
            notices,
            title: String::new(),
            shows_keys: false,
            is_typing: false,
            wants_to_quit: false,
            is_closing: false,
        }
    }

    /// Runs one frame. An error from this call ends the viewer.
    pub fn frame(&mut self, ui: &mut egui::Ui) -> Result<()> {
        let context = &ui.ctx().clone();
        while let Some(news) = self.loader.hear(&mut self.choices)? {
            self.hear(news);
        }
        let dropped: Vec<PathBuf> =
            context.input(|input| input.raw.dropped_files.iter().map(|file| file.path().into()).collect());
        self.take(&dropped);
        let mut actions = if self.is_asking() { Vec::new() } else { keys::pressed(context) };
        actions.extend(std::mem::take(&mut self.wants_to_quit).then_some(Action::Quit));
        if !dropped.is_empty() || actions.iter().any(|action| matches!(action, Action::Quit | Action::Ask(_))) {
            // A field's text becomes a choice when the field is left, and must count before anything is saved or lost.
            context.memory_mut(egui::Memory::stop_text_input);
        }
        actions.drain(..).for_each(|action| self.act(action, context));
        let (progress, ways) = (self.viewport.progress(), self.history.ways());
        actions.extend(self.panel.show(ui, &mut self.choices, (&self.loader, progress), &mut self.notices, ways));
        self.is_typing = context.text_edit_focused() && self.prompt.is_none() && !self.panel.shows_all;
        actions.into_iter().for_each(|action| self.act(action, context));
        self.take_steps(context);
        self.ask(context);
        keys::help(context, &mut self.shows_keys);
        let holds_still = self.is_asking();
        let picture = egui::CentralPanel::no_frame()
            .show(ui, |ui| self.viewport.show(ui, &mut self.choices, self.loader.shown.as_ref(), holds_still))
            .inner?;
        self.show_waiting_order(context, picture);
        self.notices.show(context, picture);
        if self.loader.follow(&self.choices) {
            self.settle(context);
        }
        self.show_title(context);
        Ok(())
    }

    /// Whether closing now would lose a choice, or a file that is being saved.
    pub fn has_work_to_lose(&self) -> bool {
        self.is_typing || self.loader.saving.is_some() || self.document.has_changes(&self.choices)
    }

    /// The work as it was last on screen, or `None` before the first picture.
    pub fn work(&self) -> Option<Work> {
        self.loader.last_good().map(|choices| self.document.work(choices))
    }

    /// Waits for the threads that use the GPU, and for a file that is still being saved.
    pub fn finish(self) {
        self.loader.finish();
    }

    fn is_asking(&self) -> bool {
        self.prompt.is_some() || self.next_step().is_some()
    }

    /// Records the choices, which are now on screen, as the open order's and as a step to undo.
    fn settle(&mut self, context: &egui::Context) {
        self.document.settle(&self.choices);
        if self.second_tries.take().is_some() {
            context.request_repaint();
        }
        if !context.input(|input| input.pointer.any_down()) {
            let before = self.history.ways();
            self.history.record(&self.choices);
            if self.history.ways() != before {
                context.request_repaint();
            }
        }
    }

    fn show_title(&mut self, context: &egui::Context) {
        let title = self.loader.shown.as_ref().map(|shown| self.document.title(&shown.job.input, &self.choices));
        if let Some(title) = title.filter(|title| *title != self.title) {
            context.send_viewport_cmd(egui::ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }

    fn hear(&mut self, news: News) {
        match news {
            News::Shown(changes) => {
                if changes.input {
                    self.loader.shown.iter().for_each(|shown| host::remember(&shown.job.input));
                }
                if changes.scene && self.second_tries.is_none() {
                    // A new scene has loaded, so an earlier error about its file no longer holds. An error about
                    // another file of the same drop does.
                    self.notices.dismiss_error();
                }
                self.viewport.restart(changes);
                self.first_input.take().into_iter().for_each(|(input, chosen)| self.take_with(&[input], &chosen));
            }
            News::Refused(error) => self.try_again(&error),
            News::Cancelled => self.notices.report(Ok(Some("Cancelled. Nothing was saved.".into()))),
            News::Failed(error) => self.notices.complain(&error),
            News::Saved(outcome) => self.hear_of_save(outcome),
            News::Browsed(path) => self.prompt.iter_mut().for_each(|prompt| prompt.browsed(path.clone())),
        }
    }

    fn act(&mut self, action: Action, context: &egui::Context) {
        match action {
            Action::Change(change) => {
                self.panel.shows_all |= change.is_technical();
                change.apply(&mut self.choices);
            }
            Action::Keys => self.shows_keys ^= true,
            Action::Panel => self.panel.is_open ^= true,
            Action::Ask(purpose) if host::IS_BROWSER && purpose.opens() => {
                self.picking = purpose;
                purpose.browse("".as_ref(), &self.loader.reporter);
            }
            Action::Ask(purpose) => {
                self.prompt = Some(Prompt::new(purpose, &self.choices, self.document.file(&self.choices.input)));
            }
            Action::Undo | Action::Redo => {
                self.notices.dismiss();
                let step = if action == Action::Undo { History::undo } else { History::redo };
                step(&mut self.history, &mut self.choices);
            }
            Action::Dismiss if context.any_popup_open() => {}
            Action::Dismiss => {
                if !(self.notices.dismiss_all() | std::mem::take(&mut self.shows_keys)) {
                    self.choices.part = None;
                    self.viewport.forget_ray();
                }
            }
            Action::CancelSaving => self.loader.saving.iter_mut().for_each(Save::cancel),
            Action::ForgetPrices => {
                self.choices.settings.sale.prices = None;
                host::remember_prices(None);
            }
            Action::Quit => (self.prompt, self.second_tries, self.steps) = (None, None, [Step::Quit].into()),
        }
        context.request_repaint();
    }
}
