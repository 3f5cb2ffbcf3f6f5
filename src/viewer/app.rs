//! The viewer's state, and one frame of it.

use super::{
    Launch,
    canvas::Canvas,
    facts::Facts,
    keys,
    orbit::Orbit,
    order::{Delivery, Order, Report, Reporter, Request, with_live},
    panel::Panel,
    prompt::Prompt,
    ray::Probe,
    screen::Screen,
    selection::Selection,
    unfolded::Unfolded,
    window::Window,
    workshop::Workshop,
};
use crate::{
    render::Renderer,
    settings::{Settings, Tracer},
};
use anyhow::{Result, ensure};
use std::{
    path::PathBuf,
    sync::{
        Arc,
        mpsc::{self, Receiver, Sender},
    },
    thread::JoinHandle,
};

/// What the picture shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::VariantArray)]
pub enum Show {
    Picture,
    Wipe,
    Difference,
    Normals,
    Distances,
}

/// A line over the picture.
pub enum Message {
    Error(String),
    Done(String),
}

pub struct App {
    pub input: PathBuf,
    pub settings: Settings,
    pub show: Show,
    /// The tracer that a wipe or a difference sets against the chosen one.
    pub other: Tracer,
    /// Where the wipe stands, as a share of the width.
    pub wipe: f32,
    pub shown: Option<Delivery>,
    pub facts: Option<Facts>,
    pub orbit: Orbit,
    pub canvas: Canvas,
    pub screen: Screen,
    pub selection: Selection,
    pub probe: Probe,
    pub unfolded: Unfolded,
    pub panel: Panel,
    pub prompt: Option<Prompt>,
    pub message: Option<Message>,
    /// The share that is done of the picture being saved.
    pub saving: Option<f32>,
    pub shows_keys: bool,
    pub is_closing: bool,
    pub reporter: Reporter,
    pub requests: Sender<Request>,
    reports: Receiver<Box<Report>>,
    workshop: JoinHandle<()>,
    ordered: Option<Order>,
    measured_part: Option<usize>,
    /// What was last on screen, to go back to when an order is refused.
    fallback: Option<(PathBuf, Settings, Show)>,
    log: fn(&anyhow::Error),
}

impl App {
    pub fn new(launch: Launch, window: &Window, wake: impl Fn() + Send + Sync + 'static) -> Self {
        let Launch { input, subject, settings, baking, log, .. } = launch;
        let renderer = Renderer::new(window.gpu.clone());
        let ((requests, inbox), (outbox, reports)) = (mpsc::channel(), mpsc::channel());
        let reporter = Reporter { reports: outbox, wake: Arc::new(wake) };
        let tools = (renderer.clone(), reporter.clone(), input.clone());
        Self {
            workshop: std::thread::spawn(move || {
                Workshop::new(tools.0, baking, tools.1, subject, tools.2).serve(&inbox)
            }),
            show: Show::Picture,
            other: Tracer::Cheap,
            wipe: 0.5,
            shown: None,
            facts: None,
            measured_part: None,
            orbit: Orbit::default(),
            screen: Screen::new(&window.gpu, window.format()),
            canvas: Canvas::new(renderer),
            selection: Selection::default(),
            probe: Probe::default(),
            unfolded: Unfolded::default(),
            panel: Panel::new(),
            prompt: None,
            message: None,
            saving: None,
            shows_keys: false,
            is_closing: false,
            ordered: None,
            fallback: None,
            input,
            settings,
            reporter,
            requests,
            reports,
            log,
        }
    }

    /// An error here ends the viewer.
    pub fn frame(&mut self, ui: &mut egui::Ui) -> Result<()> {
        let context = &ui.ctx().clone();
        ensure!(!self.workshop.is_finished(), "the thread that loads scenes has stopped");
        while let Ok(report) = self.reports.try_recv() {
            self.hear(*report, context)?;
        }
        for file in context.input(|input| input.raw.dropped_files.clone()) {
            let opened = self.open(file.path(), context);
            self.complain(opened);
        }
        if self.prompt.is_none() {
            keys::pressed(context).into_iter().for_each(|action| self.act(action, context));
        }
        self.status_bar(ui);
        self.side_panel(ui);
        self.ask(context);
        keys::help(context, &mut self.shows_keys);
        egui::CentralPanel::no_frame().show(ui, |ui| self.viewport(ui)).inner?;
        self.place_order();
        Ok(())
    }

    /// Waits for a picture that is still being saved.
    pub fn finish(self) -> Result<()> {
        let Self { saving, reports, reporter, requests, workshop, .. } = self;
        drop((reporter, requests));
        // A driver can crash when the process ends under a thread that is compiling.
        _ = workshop.join();
        let saved = |report: Box<Report>| if let Report::Saved(outcome) = *report { Some(outcome) } else { None };
        saving.and_then(|_| reports.iter().find_map(saved)).transpose().map(drop)
    }

    /// Shows an error that the viewer survives.
    pub fn complain(&mut self, outcome: Result<()>) {
        let Err(fault) = outcome else { return };
        let text = format!("{fault:#}");
        if !matches!(&self.message, Some(Message::Error(shown)) if *shown == text) {
            (self.log)(&fault);
        }
        self.message = Some(Message::Error(text));
    }

    pub fn is_loading(&self) -> bool {
        self.shown.as_ref().is_none_or(|shown| Some(&shown.order) != self.ordered.as_ref())
    }

    fn order(&self) -> Order {
        Order {
            input: self.input.clone(),
            settings: with_live(&self.settings, &Settings::default()),
            other: matches!(self.show, Show::Wipe | Show::Difference).then_some(self.other),
            unfolded: matches!(self.show, Show::Normals | Show::Distances).then_some(self.selection.part),
        }
    }

    pub fn place_order(&mut self) {
        if std::mem::replace(&mut self.measured_part, self.selection.part) != self.selection.part {
            _ = self.requests.send(Request::Measure(self.selection.part));
        }
        let order = self.order();
        if self.ordered.as_ref() != Some(&order) {
            _ = self.requests.send(Request::Draw(order.clone()));
            self.ordered = Some(order);
        } else if !self.is_loading() {
            self.fallback = Some((self.input.clone(), self.settings.clone(), self.show));
        }
    }

    fn hear(&mut self, report: Report, context: &egui::Context) -> Result<()> {
        match report {
            Report::Ready(delivery) => self.receive(delivery, context),
            Report::Refused(_, fault) if self.shown.is_none() => return Err(fault),
            Report::Refused(order, fault) => {
                if let Some(fallback) = self.fallback.clone().filter(|_| Some(order) == self.ordered) {
                    (self.input, self.settings, self.show) = fallback;
                    self.other = self.shown.as_ref().and_then(|shown| shown.order.other).unwrap_or(self.other);
                    self.ordered = Some(self.order());
                    // An order between the fallback and the refused one may have been filled.
                    self.ordered.take_if(|order| self.shown.as_ref().is_some_and(|shown| shown.order != *order));
                }
                self.complain(Err(fault));
            }
            Report::Failed(fault) => self.complain(Err(fault)),
            Report::Measured(facts) => self.facts = facts,
            Report::Saving(done) => self.saving = Some(done),
            Report::Saved(outcome) => {
                self.saving = None;
                let told = outcome.map(|path| self.message = Some(Message::Done(format!("Saved {}", path.display()))));
                self.complain(told);
            }
            Report::Browsed(path) => self.prompt.iter_mut().for_each(|prompt| prompt.browsed(path.clone())),
        }
        Ok(())
    }

    fn receive(&mut self, delivery: Delivery, context: &egui::Context) {
        let last = self.shown.as_ref();
        let is_new_input = last.is_none_or(|last| last.order.input != delivery.order.input);
        let is_new_scene = last.is_none_or(|last| !Arc::ptr_eq(&last.scene, &delivery.scene));
        let is_showpiece = delivery.order.settings.tracing.showpiece;
        let was_showpiece = last.is_some_and(|last| last.order.settings.tracing.showpiece);
        if is_new_input {
            let name = delivery.order.input.file_name().unwrap_or_default().to_string_lossy();
            let title = format!("{} - gemcube", name.replace(char::is_control, "\u{fffd}"));
            context.send_viewport_cmd(egui::ViewportCommand::Title(title));
            if last.is_some() {
                self.settings.camera.forget_place();
            }
            (self.orbit, self.selection, self.facts) = Default::default();
        }
        if is_showpiece != was_showpiece {
            // A camera that still turns belongs to the scene that has gone.
            if self.orbit.spins {
                self.settings.camera.forget_place();
            }
            self.orbit.spins = is_showpiece && self.settings.camera.eye.is_none();
        }
        if is_new_scene {
            self.orbit.reframe();
            self.probe.forget();
            self.selection.part.take_if(|part| *part >= delivery.scene.parts.len());
            // What was wrong with a file has been mended.
            self.message.take_if(|message| matches!(message, Message::Error(_)));
        }
        self.canvas.restart();
        self.fallback.get_or_insert_with(|| {
            (self.input.clone(), with_live(&delivery.order.settings, &self.settings), Show::Picture)
        });
        self.shown = Some(delivery);
    }
}
