//! Reading, baking and compiling, on a thread of their own, so that they never hold up the window.

mod baking;
mod estimating;
mod messages;
mod tracing;
mod worker;

pub use messages::{Prepared, Report, Reporter};

use crate::{
    choices::{Choices, Show},
    host::{self, Task},
};
use anyhow::{Context, Result, ensure};
use gemcube_operations::{
    Renderer, Scene, Session, Subject, files,
    live::{BakeSupply, Estimate, Facts, Saving, parts},
};
use messages::{Estimated, Job, Request};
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
    /// The newest choices could not be shown, and have been taken back.
    Refused(anyhow::Error),
    Failed(anyhow::Error),
    Saved(Result<PathBuf>),
    /// A save has been cancelled, and has left nothing.
    Cancelled,
    Browsed(Option<PathBuf>),
}

/// What has changed along with a new set of shots.
#[derive(Clone, Copy)]
pub struct Changes {
    pub input: bool,
    pub scene: bool,
}

/// A file that is being saved.
pub struct Save {
    pub path: PathBuf,
    /// The fraction that is done.
    pub done: f32,
    pub is_cancelled: bool,
    session: Arc<Session>,
}

impl Save {
    /// Stops the work. The save is over when its report comes.
    pub fn cancel(&mut self) {
        host::cancel(&self.session);
        self.is_cancelled = true;
    }
}

/// The window's end of the loader's thread.
pub struct Loader {
    pub shown: Option<Prepared>,
    pub facts: Option<Facts>,
    pub saving: Option<Save>,
    pub reporter: Reporter,
    estimated: Option<Estimated>,
    /// The renderer for saved files, which waits for bakes as the command's does.
    renderer: Renderer,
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
        let worker = Worker::new(renderer.clone().without_baking(), bakes, reporter.clone(), subject);
        let thread = Task::spawn(async move || worker.serve(&inbox).await);
        let (shown, facts, saving, estimated, asked, measured_part, fallback) = Default::default();
        Self {
            shown,
            facts,
            saving,
            reporter,
            estimated,
            renderer,
            requests,
            reports,
            thread,
            asked,
            measured_part,
            fallback,
        }
    }

    /// Requests the job that the choices need, unless it has been requested. Returns whether that job is on screen.
    pub fn follow(&mut self, choices: &Choices) -> bool {
        if std::mem::replace(&mut self.measured_part, choices.part) != choices.part {
            _ = self.requests.send(Request::Measure(choices.part));
        }
        let job = Job::of(choices);
        if self.asked.as_ref() != Some(&job) {
            _ = self.requests.send(Request::Prepare(job.clone().into()));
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
                Report::Estimated(estimated) => self.estimated = Some(*estimated),
                Report::Saving(done) => self.saving.iter_mut().for_each(|save| save.done = done),
                Report::Ready(prepared) => return Ok(Some(News::Shown(self.receive(*prepared, choices)))),
                Report::Refused(_, error) if self.shown.is_none() => return Err(error),
                Report::Refused(job, error) if self.asked.as_ref() == Some(&job) => {
                    self.fall_back(choices);
                    return Ok(Some(News::Refused(error)));
                }
                Report::Refused(_, error) | Report::Failed(error) => return Ok(Some(News::Failed(error))),
                Report::Saved(outcome) => {
                    let is_cancelled = self.saving.take().is_some_and(|save| save.is_cancelled) && outcome.is_err();
                    return Ok(Some(if is_cancelled { News::Cancelled } else { News::Saved(outcome) }));
                }
                Report::Browsed(path) => return Ok(Some(News::Browsed(path))),
            }
        }
        Ok(None)
    }

    /// The choices that were last on screen.
    pub fn last_good(&self) -> Option<&Choices> {
        self.fallback.as_ref()
    }

    fn fall_back(&mut self, choices: &mut Choices) {
        let Some(fallback) = self.fallback.clone() else { return };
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
            let has_its_camera = choices.camera_for.take().as_ref() == Some(&prepared.job.input);
            if !has_its_camera && last.is_some_and(|last| !files::are_versions(&last.job.input, &prepared.job.input)) {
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

    /// The last estimate of the chosen model, and whether it still holds for the choices.
    pub fn estimate(&self, choices: &Choices) -> Option<(&Estimate, bool)> {
        let last = self.estimated.as_ref().filter(|last| last.input == choices.input)?;
        Some((&last.estimate, last.basis == Estimate::basis(&choices.settings)))
    }

    pub fn save(&mut self, choices: &Choices, saving: Saving) -> Result<()> {
        self.start_saving(choices, saving.path.clone(), |session| Request::Save(saving.into(), session))
    }

    pub fn save_bake(&mut self, choices: &Choices, path: PathBuf) -> Result<()> {
        self.start_saving(choices, path.clone(), |_| Request::SaveBake(path, choices.part))
    }

    /// Refuses a file that cannot be written, or that the chosen piece is made from. Returns the piece's scene.
    pub fn check_output(&self, choices: &Choices, path: &Path) -> Result<&Scene> {
        let shown = self.shown.as_ref().filter(|shown| shown.job.input == choices.input);
        let scene = shown.context("the model is still being opened")?.shots.scene();
        files::refuse_overwriting(path, &files::read_for(&choices.input, scene, &choices.settings))?;
        host::check_writable(path)?;
        Ok(scene)
    }

    fn start_saving(
        &mut self,
        choices: &Choices,
        path: PathBuf,
        request: impl FnOnce(Arc<Session>) -> Request,
    ) -> Result<()> {
        ensure!(self.saving.is_none(), "another file is still being saved");
        self.check_output(choices, &path)?;
        self.follow(choices);
        let reporter = self.reporter.clone();
        let session =
            Session::of(self.renderer.clone()).with_progress(move |_, done| reporter.send(Report::Saving(done)));
        let session = Arc::new(session);
        self.requests.send(request(session.clone())).ok().context("the saving could not be started")?;
        self.saving = Some(Save { path, done: 0.0, is_cancelled: false, session });
        Ok(())
    }

    /// Waits for the threads that use the GPU, and for a file that is still being saved.
    pub fn finish(self) {
        let Self { shown, saving, reports, reporter, requests, thread, .. } = self;
        let is_saving = saving.is_some();
        drop((shown, saving, reporter, requests));
        // A driver can crash when the process ends under a thread that is compiling.
        thread.join();
        tracing::wait();
        _ = is_saving && reports.iter().any(|report| matches!(report, Report::Saved(_)));
    }
}
