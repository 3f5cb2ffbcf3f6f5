//! One operation on many inputs. The whole plan is checked before any work, and a bad input fails only its own job.

mod build_cache;
mod inputs;
mod names;
mod sheet;
mod skus;
mod workers;

pub use inputs::Inputs;
pub use names::{Names, filled};
pub use workers::job_thread;

use crate::{
    Done, Error, Noted, Operation, Preset, Session, Settings, Subject,
    files::guard::{self, Guard},
    session::locked,
    task::{self, Opened},
};
use anyhow::{Result, anyhow, bail};
use build_cache::{Entry, Fingerprint};
use gemcube_core::internal::{SceneInternals, SettingsInternals, public};
use gemcube_model::ErrorKind::{BadValue, Io};
use std::{
    collections::{BTreeSet, HashMap},
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
};

/// An operation, planned for many inputs. In an output's name, `{name}` stands for each input's name.
pub struct Batch<'a, O> {
    /// Whether to skip a job whose input, side files, settings and outputs are as the last run left them.
    pub skips_up_to_date: bool,
    /// How many inputs are read and encoded while the GPU draws another.
    pub at_once: usize,
    operation: &'a O,
    jobs: Vec<Job>,
    notes: Vec<String>,
    /// The files that the batch is known to read before any model is opened.
    read: Vec<PathBuf>,
    is_single: bool,
}

/// One input with one set of settings.
struct Job {
    input: PathBuf,
    settings: Settings,
    names: Names,
    outputs: Vec<PathBuf>,
    notes: Vec<String>,
    row_number: Option<usize>,
}

/// A model that is shared by consecutive jobs, so that it is read once.
#[derive(Default)]
struct Shared {
    /// The opened model, with the fingerprint that its file had before it was read.
    subject: Mutex<Option<(Fingerprint, Arc<Subject>)>>,
    preparing: Mutex<()>,
}

impl<'a, O: Operation> Batch<'a, O> {
    /// Works out each input's settings and outputs. Colliding names, and outputs that are inputs, are refused here.
    pub fn new(operation: &'a O, Inputs { items, mut notes, list, is_one_named }: Inputs) -> Result<Self, Error> {
        public(BadValue, || {
            let (mut jobs, mut read) = (Vec::new(), BTreeSet::from_iter(list));
            for item in items {
                let chosen = item.chosen.then(&item.row);
                // An order that does not open is planned as no input, and fails when its own job runs.
                let (input, model) =
                    Preset::model_of(&item.input).map(|model| (item.input.clone(), model)).unwrap_or_default();
                let Noted { value: mut settings, notes } = crate::settings_for(operation, &chosen, &input)?;
                operation.adjust(&model, &mut settings);
                read.extend(settings.files().into_iter().chain(chosen.preset().map(PathBuf::from)));
                read.extend([item.input.clone(), model]);
                if !operation.uses_of_sale("prices") {
                    // A new price or customer must not make a picture out of date.
                    settings.sale = Default::default();
                }
                let outputs = item.names.outputs(operation, &settings)?;
                jobs.push(Job {
                    input: item.input,
                    settings,
                    names: item.names,
                    outputs,
                    notes,
                    row_number: item.row_number,
                });
            }
            let (read, guard) = (Vec::from_iter(read), Guard::default());
            guard.add(&read);
            let outputs: Vec<&Path> = jobs.iter().flat_map(|job| &job.outputs).map(PathBuf::as_path).collect();
            outputs.iter().try_for_each(|output| guard.check(output, true))?;
            refuse_collisions(&jobs)?;
            operation.check_together(&outputs)?;
            let common = jobs.iter().take(1).flat_map(|job| &job.notes);
            notes.extend(common.filter(|note| jobs.iter().all(|job| job.notes.contains(note))).cloned());
            let is_single = is_one_named && jobs.len() == 1;
            Ok(Self { skips_up_to_date: false, at_once: 1, operation, jobs, notes, read, is_single })
        })
    }

    /// Notes on the inputs as a whole, and on the settings that they share.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// How many jobs the batch has.
    pub fn count(&self) -> usize {
        self.jobs.len()
    }

    /// Whether the batch is one job, on one input that the user named.
    pub fn is_single(&self) -> bool {
        self.is_single
    }

    /// Runs the jobs. `hear` is called with each job's input and outcome, in order: `None` if the job was up to date.
    pub fn run(
        &self,
        session: &Session,
        mut hear: impl FnMut(&Path, Result<Option<Done<O::Report>>, Error>),
    ) -> Result<(), Error> {
        let draws = crate::options::Setting::named("env").is_some_and(|env| self.operation.uses(env));
        if let [first, second, ..] = &self.jobs[..]
            && draws
            && self.jobs.iter().all(|job| job.settings.light.env == second.settings.light.env)
        {
            // Check a shared environment first, so that a bad one gives one error and not one for each input.
            session.renderer()?.check_light(&first.settings)?;
        }
        let look_ahead = || self.side_files();
        let guard = if self.jobs.len() > 1 { Guard::looking_ahead(&look_ahead) } else { Guard::default() };
        guard.add(&self.read);
        // Each job takes its own `Arc` out of the list, so a model is freed after the last job that reads it.
        let models =
            self.jobs.chunk_by(|a, b| a.input == b.input).flat_map(|alike| vec![Some(Arc::default()); alike.len()]);
        let models: Mutex<Vec<Option<Arc<Shared>>>> = Mutex::new(models.collect());
        let attempt = |number: usize| {
            let model = locked(&models)[number].take().unwrap_or_default();
            let job = &self.jobs[number];
            self.attempt(session, job, &model, &guard).or_else(|error| match job.row_number {
                Some(row) => public(error.kind(), || Err(anyhow!("row {row}: {error}"))),
                None => Err(error),
            })
        };
        public(Io, || {
            Ok(workers::in_order(self.jobs.len(), self.at_once, attempt, |outcomes| {
                for job in &self.jobs {
                    hear(
                        &job.input,
                        outcomes.next().unwrap_or_else(|| public(Io, || Err(anyhow!("its thread stopped")))),
                    );
                }
            })?)
        })
    }

    fn attempt(
        &self,
        session: &Session,
        job: &Job,
        model: &Shared,
        guard: &Guard,
    ) -> Result<Option<Done<O::Report>>, Error> {
        let (mut entry, kept) = (Entry::new(job, self.operation), Entry::kept(job));
        if self.skips_up_to_date && kept.as_ref().is_some_and(|kept| kept.is_up_to_date_with(&entry)) {
            return Ok(None);
        }
        let (fingerprint, subject) = match &mut *locked(&model.subject) {
            Some(opened) => opened.clone(),
            empty => rayon::in_place_scope(|scope| {
                // The GPU opens while the file is read. If that fails, the job's own try says why.
                if O::ALWAYS_DRAWS {
                    scope.spawn(|_| _ = session.renderer());
                }
                Ok::<_, Error>(
                    empty.insert((Fingerprint::of(&job.input), crate::subject_of(&job.input)?.into())).clone(),
                )
            })?,
        };
        let is_ours = |path: &Path| kept.as_ref().is_some_and(|kept| kept.has_unchanged(path));
        let opened = Opened { subject: &subject, preparing: &model.preparing };
        let own = task::Job { settings: &job.settings, names: &job.names, outputs: &job.outputs };
        let (mut done, read) = task::perform(session, self.operation, (opened, own), (guard, &is_ours))?;
        entry.add_fingerprint(fingerprint);
        [&read, &job.outputs, &done.written].into_iter().for_each(|files| entry.add(files));
        entry.record(job);
        done.notes.splice(..0, job.notes.iter().cloned());
        Ok(Some(done))
    }

    /// The side files of every job's model. A model that does not open has none, and fails when its job runs.
    fn side_files(&self) -> Vec<PathBuf> {
        let of_model = |alike: &[Job]| {
            let subject = crate::subject_of(&alike[0].input).ok();
            let scenes = alike.iter().filter_map(|job| subject.as_ref()?.scene(&job.settings).ok());
            scenes.flat_map(|scene| scene.model().side_files.clone()).collect::<Vec<_>>()
        };
        self.jobs.chunk_by(|a, b| a.input == b.input).flat_map(of_model).collect()
    }
}

fn refuse_collisions(jobs: &[Job]) -> Result<()> {
    let mut writers: HashMap<String, &Job> = HashMap::new();
    for (job, output) in jobs.iter().flat_map(|job| job.outputs.iter().map(move |output| (job, output))) {
        let Some(other) = writers.insert(guard::key(output), job) else { continue };
        let named = |job: &Job| {
            job.row_number.map_or(String::new(), |row| format!("row {row}: ")) + &job.input.to_string_lossy()
        };
        let (first, second, output) = (named(other), named(job), output.display());
        if std::ptr::eq(other, job) {
            let remedy = if job.settings.framing.view.len() > 1 {
                "put {view} in the output's name"
            } else {
                "give each output its own name"
            };
            bail!("{first} would write {output} twice: {remedy}");
        } else if other.input == job.input {
            bail!(
                "{first} would write {output} twice: put {{gem}}, {{metal}}, {{sku}} or {{name}} in the output's name"
            );
        }
        bail!(
            "{first} and {second} would both write {output}: put {{name}} in the output's name, and give each input its own"
        );
    }
    Ok(())
}
