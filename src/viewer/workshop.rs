//! The thread that reads, bakes and compiles. It works on the newest order only, and an order that
//! fails leaves everything as it was.

use super::{
    Baking,
    facts::{Facts, stone_of},
    order::{Order, Report, Reporter, Request},
    staged::Staged,
    watch::Watch,
};
use crate::{
    environment::Environment,
    export::{output, picture::Format},
    render::{Renderer, Shot, Stage},
    scene::Camera,
    settings::Settings,
    subject::Subject,
};
use anyhow::{Context, Result};
use std::{
    path::PathBuf,
    rc::Rc,
    sync::mpsc::{Receiver, RecvTimeoutError},
    time::{Duration, Instant},
};

/// With work of its own waiting, it listens for orders this long.
const LULL: Duration = Duration::from_millis(30);
const LOOK_AT_FILES: Duration = Duration::from_millis(300);

pub struct Workshop {
    renderer: Renderer,
    baking: Baking,
    reporter: Reporter,
    subject: Rc<Subject>,
    model: Watch,
    environments: Vec<Watch>,
    /// The last order that was filled, and its scene.
    filled: Option<(Order, Staged)>,
    measured_part: Option<usize>,
    facts: Option<Facts>,
    has_stale_facts: bool,
}

impl Workshop {
    pub fn new(renderer: Renderer, baking: Baking, reporter: Reporter, subject: Subject, input: PathBuf) -> Self {
        let (subject, model) = (Rc::new(subject), Watch::new(input));
        Self {
            renderer,
            baking,
            reporter,
            subject,
            model,
            environments: Vec::new(),
            filled: None,
            measured_part: None,
            facts: None,
            has_stale_facts: false,
        }
    }

    /// Runs until the window hangs up.
    pub fn serve(mut self, requests: &Receiver<Request>) {
        let mut looked = Instant::now();
        loop {
            let is_baking = self.filled.as_ref().is_some_and(|(_, staged)| staged.is_baking());
            let first =
                match requests.recv_timeout(if is_baking || self.has_stale_facts { LULL } else { LOOK_AT_FILES }) {
                    Err(RecvTimeoutError::Disconnected) => return,
                    first => first.ok(),
                };
            let (mut newest, is_lull) = (None, first.is_none());
            for request in first.into_iter().chain(requests.try_iter()) {
                match request {
                    Request::Draw(order) => newest = Some(order),
                    Request::Measure(part) => (self.measured_part, self.has_stale_facts) = (part, true),
                    Request::Save { path, settings, camera } => {
                        newest.take().into_iter().for_each(|order| self.take_order(order));
                        self.save(path, &settings, camera);
                    }
                }
            }
            newest.into_iter().for_each(|order| self.take_order(order));
            let looks_at_files = looked.elapsed() >= LOOK_AT_FILES;
            if looks_at_files {
                looked = Instant::now();
            }
            let measured = if is_lull && std::mem::take(&mut self.has_stale_facts) { self.measure() } else { Ok(()) };
            if let Err(fault) = self.keep_up(looks_at_files).and(measured) {
                self.reporter.send(Report::Failed(fault));
            }
        }
    }

    fn take_order(&mut self, order: Order) {
        if let Err(fault) = self.fill(&order, order.input != self.model.path) {
            self.reporter.send(Report::Refused(order, fault));
        }
    }

    /// Delivers the last order again when its bakes arrive or its files change.
    fn keep_up(&mut self, looks_at_files: bool) -> Result<()> {
        let Some((order, staged)) = &mut self.filled else { return Ok(()) };
        let (order, mut is_stale) = (order.clone(), staged.collect_bakes(Duration::ZERO));
        for watch in self.environments.iter_mut().filter(|_| looks_at_files) {
            if watch.has_changed() {
                let name = watch.path.to_string_lossy();
                match Environment::open(&name) {
                    Ok(environment) => self.renderer.set_environment(&name, &environment),
                    Err(fault) => self.reporter.send(Report::Failed(fault)),
                }
                is_stale = true;
            }
        }
        if is_stale {
            self.fill(&order, false)?;
        }
        if looks_at_files && self.model.has_changed() { self.fill(&order, true) } else { Ok(()) }
    }

    fn fill(&mut self, order: &Order, reads_model: bool) -> Result<()> {
        let watch = Watch::new(&order.input);
        let subject = if reads_model { Rc::new(Subject::open(&order.input)?) } else { self.subject.clone() };
        // The renderer remembers environments by name, so each stays watched once it has been used.
        for name in order.settings.clone().light.environments_mut() {
            if !self.environments.iter().any(|watch| watch.path == **name) {
                self.environments.push(Watch::new(name));
            }
        }
        match &mut self.filled {
            Some((last, staged)) if !reads_model && gives_same_scene(&last.settings, &order.settings) => {
                self.reporter.send(Report::Ready(staged.deliver(order)?));
                *last = order.clone();
            }
            _ => {
                let staged = Staged::new(&self.renderer, subject.scene(&order.settings)?, &self.baking)?;
                self.reporter.send(Report::Ready(staged.deliver(order)?));
                self.filled = Some((order.clone(), staged));
            }
        }
        self.has_stale_facts = true;
        if reads_model {
            (self.subject, self.model) = (subject, watch);
        }
        Ok(())
    }

    fn measure(&mut self) -> Result<()> {
        let Some((Order { settings, .. }, Staged { stage: Stage { scene, .. }, .. })) = &self.filled else {
            return Ok(());
        };
        let facts = |stone| Facts::of(&self.renderer, &self.subject, scene, stone, settings, self.facts.as_ref());
        self.facts = stone_of(scene, self.measured_part).map(facts).transpose()?;
        self.reporter.send(Report::Measured(self.facts.clone()));
        Ok(())
    }

    /// A large picture takes long, so it gets a thread of its own.
    fn save(&self, path: PathBuf, settings: &Settings, camera: Camera) {
        let staged = self.filled.as_ref().context("there is no scene to draw yet");
        let (shot, reporter) =
            (staged.and_then(|(_, staged)| Shot::new(&staged.stage, settings)), self.reporter.clone());
        std::thread::spawn(move || {
            let written = shot.and_then(|shot| {
                let format = Format::of(&path, &shot.settings.picture)?;
                output::write(&path, &format.render(&shot, &camera, &mut |done| reporter.send(Report::Saving(done)))?)
            });
            reporter.send(Report::Saved(written.map(|()| path)));
        });
    }
}

fn gives_same_scene(first: &Settings, second: &Settings) -> bool {
    (first.parts.roles(), &first.cut, first.tracing.showpiece)
        == (second.parts.roles(), &second.cut, second.tracing.showpiece)
}
