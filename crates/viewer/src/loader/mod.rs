//! Reading, baking and compiling, on a thread of their own, so that they never hold up the window.

mod baking;
mod messages;
mod tracing;
mod worker;

pub use messages::{Prepared, Report, Reporter};

use crate::{
    choices::{BAKES, Choices, Show},
    host::{self, Task},
};
use anyhow::{Context, Result, ensure};
use gemcube_operations::{
    Render, Renderer, Subject, files,
    live::{BakeSupply, Facts, parts},
    options::Size,
};
use messages::{Job, Request};
use std::{
    path::{Path, PathBuf},
    sync::{
        Arc,
        mpsc::{self, Receiver, Sender},
    },
};
use worker::Worker;

/// What the rest of the viewer has to act on.
pub enum News {
    Shown(Changes),
    Failed(anyhow::Error),
    Saved(Result<PathBuf>),
    Browsed(Option<PathBuf>),
}

/// What has changed along with a new set of shots.
#[derive(Clone, Copy)]
pub struct Changes {
    pub input: bool,
    pub scene: bool,
}

/// The window's end of the loader's thread.
pub struct Loader {
    pub shown: Option<Prepared>,
    pub facts: Option<Facts>,
    /// The fraction done of the file being saved, if there is one.
    pub saving: Option<f32>,
    pub reporter: Reporter,
    requests: Sender<Request>,
    reports: Receiver<Report>,
    thread: Task,
    asked: Option<Job>,
    measured_part: Option<usize>,
    /// The choices that were last on screen, to go back to when a job is refused.
    fallback: Option<Choices>,
}

impl Loader {
    pub fn start(
        renderer: Renderer,
        bakes: BakeSupply,
        subject: Subject,
        wake: impl Fn() + Send + Sync + 'static,
    ) -> Self {
        let ((requests, inbox), (outbox, reports)) = (mpsc::channel(), mpsc::channel());
        let reporter = Reporter { reports: outbox, wake: Arc::new(wake) };
        let worker = Worker::new(renderer, bakes, reporter.clone(), subject);
        let thread = Task::spawn(async move || worker.serve(&inbox).await);
        let (shown, facts, saving, asked, measured_part, fallback) = Default::default();
        Self { shown, facts, saving, reporter, requests, reports, thread, asked, measured_part, fallback }
    }

    /// Requests the job that the choices need, unless it has been requested. Returns whether that job is on screen.
    pub fn follow(&mut self, choices: &Choices) -> bool {
        if std::mem::replace(&mut self.measured_part, choices.part) != choices.part {
            _ = self.requests.send(Request::Measure(choices.part));
        }
        let job = Job::of(choices);
        if self.asked.as_ref() != Some(&job) {
            _ = self.requests.send(Request::Prepare(job.clone()));
            self.asked = Some(job);
        } else if self.shown.as_ref().is_some_and(|shown| shown.job == job) {
            self.fallback = Some(choices.clone());
            return true;
        }
        false
    }

    /// Takes in the thread's reports, and returns at the first that is `News`. A refused job puts the choices back.
    pub fn hear(&mut self, choices: &mut Choices) -> Result<Option<News>> {
        ensure!(!self.thread.is_finished(), "the thread that loads scenes has stopped");
        while let Ok(report) = self.reports.try_recv() {
            match report {
                Report::Measured(facts) => self.facts = facts,
                Report::Traced => {}
                Report::Saving(done) => self.saving = Some(done),
                Report::Ready(prepared) => return Ok(Some(News::Shown(self.receive(*prepared, choices)))),
                Report::Refused(_, error) if self.shown.is_none() => return Err(error),
                Report::Refused(job, error) => {
                    self.fall_back(&job, choices);
                    return Ok(Some(News::Failed(error)));
                }
                Report::Failed(error) => return Ok(Some(News::Failed(error))),
                Report::Saved(outcome) => {
                    self.saving = None;
                    return Ok(Some(News::Saved(outcome)));
                }
                Report::Browsed(path) => return Ok(Some(News::Browsed(path))),
            }
        }
        Ok(None)
    }

    fn fall_back(&mut self, refused: &Job, choices: &mut Choices) {
        let Some(fallback) = self.fallback.clone().filter(|_| Some(refused) == self.asked.as_ref()) else { return };
        (choices.input, choices.settings, choices.show) = (fallback.input, fallback.settings, fallback.show);
        choices.other = self.shown.as_ref().and_then(|shown| shown.job.other).unwrap_or(choices.other);
        // A job between the fallback and the refused one may be on screen. If so, the fallback is requested again.
        self.asked = Some(Job::of(choices)).filter(|job| self.shown.as_ref().is_some_and(|shown| shown.job == *job));
    }

    fn receive(&mut self, prepared: Prepared, choices: &mut Choices) -> Changes {
        let (last, scene) = (self.shown.as_ref(), prepared.shots.scene());
        let changes = Changes {
            input: last.is_none_or(|last| last.job.input != prepared.job.input),
            scene: last.is_none_or(|last| !last.shots.scene().is_clone_of(scene)),
        };
        let framing = &mut choices.settings.framing;
        if changes.input {
            if last.is_some() {
                framing.forget_place();
            }
            (choices.spins, choices.part, self.facts) = Default::default();
        }
        if prepared.shots.is_exhibit() != last.is_some_and(|last| last.shots.is_exhibit()) {
            // A camera that still turns belongs to the scene that has gone.
            if choices.spins {
                framing.forget_place();
            }
            choices.spins = prepared.shots.is_exhibit() && framing.eye.is_none();
        }
        choices.part.take_if(|part| *part >= parts::count(scene));
        self.fallback.get_or_insert_with(|| Choices {
            settings: prepared.job.settings.clone(),
            show: Show::Picture,
            ..choices.clone()
        });
        self.shown = Some(prepared);
        changes
    }

    /// Starts saving a picture of the present choices.
    pub fn save(&mut self, choices: &Choices, path: PathBuf, size: Size) -> Result<()> {
        let mut settings = choices.settings.clone();
        settings.sampling.size = size;
        Render::check_still(&path, &settings)?;
        self.start_saving(choices, &path.clone(), Request::Save { path, settings })
    }

    pub fn save_bake(&mut self, choices: &Choices, path: PathBuf) -> Result<()> {
        files::require_extension(&path, BAKES)?;
        self.start_saving(choices, &path.clone(), Request::SaveBake(path, choices.part))
    }

    /// Refuses a file that cannot be written, or that the scene on show is made from.
    pub fn check_output(&self, path: &Path) -> Result<()> {
        let Prepared { job, shots, .. } = self.shown.as_ref().context("there is no scene yet")?;
        files::refuse_overwriting(path, &files::read_for(&job.input, shots.scene(), &job.settings))?;
        Ok(host::check_writable(path)?)
    }

    fn start_saving(&mut self, choices: &Choices, path: &Path, request: Request) -> Result<()> {
        ensure!(self.saving.is_none(), "another file is still being saved");
        self.check_output(path)?;
        self.follow(choices);
        self.requests.send(request).ok().context("the saving could not be started")?;
        self.saving = Some(0.0);
        Ok(())
    }

    /// Waits for a picture that is still being saved.
    pub fn finish(self) -> Result<()> {
        let Self { shown, saving, reports, reporter, requests, thread, .. } = self;
        drop((shown, reporter, requests));
        // A driver can crash when the process ends under a thread that is compiling.
        thread.join();
        tracing::wait();
        let saved = |report: Report| if let Report::Saved(outcome) = report { Some(outcome) } else { None };
        saving.and_then(|_| reports.iter().find_map(saved)).transpose().map(drop)
    }
}
