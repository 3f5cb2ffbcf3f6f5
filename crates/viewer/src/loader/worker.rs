//! The thread that reads, bakes and compiles. It works on the newest job only, and a job that
//! fails leaves everything as it was.

use super::{
    baking::OpenScene,
    estimating::Estimator,
    messages::{Job, Report, Reporter, Request},
    tracing::show,
};
use crate::{
    document::name_of,
    host::{self, Task},
};
use anyhow::{Context, Result};
use gemcube_operations::{
    Noted, Renderer, Session, Subject,
    files::{self, Watch},
    live::{BakeSupply, Facts, Saving},
};
use std::{
    path::Path,
    sync::{
        Arc,
        mpsc::{Receiver, RecvTimeoutError},
    },
    time::Duration,
};
use web_time::Instant;

/// How long the worker listens for jobs while it has work of its own waiting.
const LULL: Duration = Duration::from_millis(30);
const LOOK_AT_FILES: Duration = Duration::from_millis(300);

pub struct Worker {
    renderer: Renderer,
    baking: BakeSupply,
    reporter: Reporter,
    subject: Arc<Subject>,
    /// The model's file, and then each side file that was looked for.
    model: Vec<Watch>,
    environments: Vec<Watch>,
    /// The last job that was done, and its scene.
    done: Option<(Job, OpenScene)>,
    measured_part: Option<usize>,
    facts: Option<Facts>,
    has_stale_facts: bool,
    estimator: Estimator,
}

impl Worker {
    pub fn new(renderer: Renderer, baking: BakeSupply, reporter: Reporter, subject: Subject) -> Self {
        let (model, subject) = (vec![Watch::new(subject.input())], Arc::new(subject));
        Self {
            renderer,
            baking,
            reporter,
            subject,
            model,
            environments: Vec::new(),
            done: None,
            measured_part: None,
            facts: None,
            has_stale_facts: false,
            estimator: Estimator::default(),
        }
    }

    /// Runs until the window hangs up.
    pub async fn serve(mut self, requests: &Receiver<Request>) {
        let mut looked = Instant::now();
        loop {
            let is_baking = self.done.as_ref().is_some_and(|(_, open)| open.is_baking());
            let patience = if is_baking || self.has_stale_facts { LULL } else { LOOK_AT_FILES };
            let first = match host::receive(requests, patience).await {
                Err(RecvTimeoutError::Disconnected) => return,
                first => first.ok(),
            };
            let (mut newest, is_lull) = (None, first.is_none());
            for request in first.into_iter().chain(requests.try_iter()) {
                match request {
                    Request::Prepare(job) => newest = Some(*job),
                    Request::Measure(part) => (self.measured_part, self.has_stale_facts) = (part, true),
                    Request::Save(saving, session) => {
                        self.take(newest.take()).await;
                        self.save(*saving, session);
                    }
                    Request::SaveBake(path, part) => {
                        self.take(newest.take()).await;
                        self.reporter.send(Report::Saved(self.save_bake(&path, part).await.map(|()| path)));
                    }
                }
            }
            self.take(newest).await;
            let looks_at_files = looked.elapsed() >= LOOK_AT_FILES;
            if looks_at_files {
                looked = Instant::now();
            }
            let measured =
                if is_lull && std::mem::take(&mut self.has_stale_facts) { self.measure().await } else { Ok(()) };
            if let Err(error) = self.keep_up(looks_at_files).await.and(measured) {
                self.reporter.send(Report::Failed(error));
            }
        }
    }

    async fn take(&mut self, job: Option<Job>) {
        let Some(job) = job else { return };
        if let Err(error) = self.work_on(&job, job.input != self.model[0].path).await {
            self.reporter.send(Report::Refused(job.into(), error));
        }
    }

    /// Prepares the last job again when its bakes arrive or its files change.
    async fn keep_up(&mut self, looks_at_files: bool) -> Result<()> {
        let Some((job, open)) = &mut self.done else { return Ok(()) };
        let (job, mut is_stale) = (job.clone(), open.wait_for_bakes(Duration::ZERO).await);
        for watch in self.environments.iter_mut().filter(|_| looks_at_files) {
            if watch.has_changed() {
                let name = watch.path.to_string_lossy();
                let bytes = files::read(&watch.path);
                if let Err(error) = bytes.and_then(|bytes| self.renderer.load_environment(&name, &bytes)) {
                    self.reporter.send(Report::Failed(error.into()));
                }
                is_stale = true;
            }
        }
        if looks_at_files {
            self.estimator.follow(&self.subject, &job.settings, &self.reporter);
        }
        if is_stale {
            self.work_on(&job, false).await?;
        }
        let has_changed = looks_at_files && self.model.iter_mut().fold(false, |any, watch| any | watch.has_changed());
        if has_changed { self.work_on(&job, true).await } else { Ok(()) }
    }

    async fn work_on(&mut self, job: &Job, reads_model: bool) -> Result<()> {
        host::announce(&format!("{} {}", if reads_model { "Reading" } else { "Working on" }, name_of(&job.input)));
        let watch = Watch::new(&job.input);
        let subject = if reads_model { Arc::new(Subject::open(&job.input)?) } else { self.subject.clone() };
        // The renderer remembers environments by name, so each stays watched once it has been used.
        for name in job.settings.clone().light.environments_mut() {
            if !self.environments.iter().any(|watch| watch.path == **name) {
                self.environments.push(Watch::new(name));
            }
        }
        let Noted { value: scene, notes } = match self.done.as_ref().filter(|_| !reads_model) {
            Some((last, open)) => open.live.reopen(&subject, [&last.settings, &job.settings])?,
            None => gemcube_operations::open(&subject, &job.settings)?,
        };
        let files = files::read_for(&job.input, &scene, &Default::default());
        match &mut self.done {
            Some((last, open)) if open.live.scene.is_clone_of(&scene) => {
                show(open.prepare(job, notes).await?, &self.renderer, &self.reporter).await;
                *last = job.clone();
            }
            _ => {
                let open = OpenScene::new(&self.renderer, scene, &self.baking).await;
                show(open.prepare(job, notes).await?, &self.renderer, &self.reporter).await;
                self.done = Some((job.clone(), open));
            }
        }
        self.has_stale_facts = true;
        if reads_model {
            (self.subject, self.model) = (subject, vec![watch]);
        }
        for path in files {
            if !self.model.iter().any(|watch| watch.path == path) {
                self.model.push(Watch::new(path));
            }
        }
        Ok(())
    }

    async fn measure(&mut self) -> Result<()> {
        let Some((Job { settings, .. }, open)) = &self.done else { return Ok(()) };
        self.facts =
            Facts::of(&self.renderer, (&self.subject, &open.live), self.measured_part, settings, self.facts.as_ref())
                .await?;
        self.reporter.send(Report::Measured(self.facts.clone()));
        Ok(())
    }

    /// Saves in a task of its own, since a large picture or a film takes long.
    fn save(&self, saving: Saving, session: Arc<Session>) {
        let live = self.done.as_ref().map(|(_, open)| open.live.clone()).context("there is no scene to draw yet");
        let (subject, reporter) = (self.subject.clone(), self.reporter.clone());
        Task::spawn(async move || {
            let progress = reporter.clone();
            let progress = move |done| progress.send(Report::Saving(done));
            let written = async { host::make(&saving, (&session, &subject, &live?.scene), progress).await }.await;
            reporter.send(Report::Saved(written.map(|()| saving.path)));
        });
    }

    async fn save_bake(&self, path: &Path, part: Option<usize>) -> Result<()> {
        let (_, open) = self.done.as_ref().context("there is no scene yet")?;
        let (_, bake) = open.live.bake_of(&self.renderer, part).await?.context("there is no stone to bake")?;
        Ok(host::save(path, &bake.to_ktx2())?)
    }
}
