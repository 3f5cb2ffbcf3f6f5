//! One operation at work on one subject. Every operation opens its scene, guards its inputs and writes its files
//! through this module.

use crate::{
    Error, Overrides, Renderer, Scene, Session, Settings, Shot, Subject,
    batch::Names,
    files::guard::{Guard, read_for},
    options::Setting,
    session::locked,
};
use anyhow::Result;
use gemcube_core::internal::public;
use gemcube_export::output::{self, Together};
use gemcube_model::ErrorKind::{BadValue, Io};
use std::{
    fmt::Debug,
    path::{Path, PathBuf},
    sync::Mutex,
};

/// A job that a [`Session`] or a [`crate::Batch`] can run: [`crate::Render`], [`crate::Analyze`], [`crate::Inspect`],
/// [`crate::Baking`], [`crate::Export`], [`crate::Compare`] or [`crate::SaveOrder`].
pub trait Operation: Steps {}

impl<T: Steps> Operation for T {}

/// The steps that each operation supplies. The trait is not exported, so other crates cannot add operations.
pub trait Steps: Debug + Sync {
    type Report: serde::Serialize + Send;

    /// Whether every job needs the GPU, so that it is worth opening ahead.
    const ALWAYS_DRAWS: bool = false;

    /// Changes the defaults, or a preset's settings, before the user's choices are laid over them.
    fn defaults(&self, _chosen: &Overrides, _settings: &mut Settings) {}

    /// Changes the settings after the user's choices have been laid over them.
    fn adjust(&self, _input: &Path, _settings: &mut Settings) {}

    /// Whether a setting changes anything that the operation makes. It is not asked of a sale's settings.
    fn uses(&self, setting: &Setting) -> bool;

    /// Whether a setting of the sale, such as the price list or the customer, changes anything.
    fn uses_of_sale(&self, _key: &str) -> bool {
        false
    }

    /// Whether a setting that has no effect on the settings' own picture still affects another picture that the
    /// operation draws.
    fn draws_other_pictures_with(&self, _key: &str) -> bool {
        false
    }

    /// The input files that the operation's own options name.
    fn reads(&self) -> Result<Vec<PathBuf>> {
        Ok(Vec::new())
    }

    /// Checks the operation's options, and lists the files that it will write, with placeholders such as `{name}` still
    /// in their names.
    fn patterns(&self, settings: &Settings) -> Result<Vec<PathBuf>>;

    /// Refuses a batch whose jobs could write the same file under a name that is known only later.
    fn check_together(&self, _outputs: &[&Path]) -> Result<()> {
        Ok(())
    }

    fn work(&self, task: &mut Task) -> Result<Self::Report>;
}

/// What an operation has done. As JSON it is the report's own object, with one more key, `notes`.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct Done<Report> {
    /// What the operation found or made.
    #[serde(flatten)]
    pub report: Report,
    /// The files that the operation wrote.
    #[serde(skip)]
    pub written: Vec<PathBuf>,
    /// Notes on what was guessed or skipped, and on which settings had no effect.
    pub notes: Vec<String>,
}

#[derive(Clone, Copy)]
pub struct Opened<'a> {
    pub subject: &'a Subject,
    /// Held while a shot is prepared, so that jobs that share a subject bake it once.
    pub preparing: &'a Mutex<()>,
}

#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub settings: &'a Settings,
    pub names: &'a Names,
    /// The operation's patterns, filled in.
    pub outputs: &'a [PathBuf],
}

pub struct Task<'a> {
    pub session: &'a Session,
    pub subject: &'a Subject,
    pub settings: &'a Settings,
    pub scene: Scene,
    pub names: &'a Names,
    pub outputs: &'a [PathBuf],
    pub notes: Vec<String>,
    preparing: &'a Mutex<()>,
    guard: &'a Guard<'a>,
    is_our_output: IsOurs<'a>,
    written: Mutex<Vec<PathBuf>>,
}

/// Whether a file is as an earlier run of the same job left it.
pub type IsOurs<'a> = &'a (dyn Fn(&Path) -> bool + Sync);

/// Runs an operation on an opened subject. Returns what was done, and the files that were read.
pub fn perform<O: Steps>(
    session: &Session,
    operation: &O,
    (Opened { subject, preparing }, Job { settings, names, outputs }): (Opened, Job),
    (guard, is_our_output): (&Guard, IsOurs),
) -> Result<(Done<O::Report>, Vec<PathBuf>), Error> {
    session.check_wanted()?;
    let crate::Noted { value: scene, notes } = crate::open(subject, settings)?;
    let read = [read_for(subject.input(), &scene, settings), public(Io, || operation.reads())?].concat();
    guard.add(&read);
    let written = Mutex::default();
    let mut task =
        Task { session, subject, settings, scene, names, outputs, notes, preparing, guard, is_our_output, written };
    public(Io, || {
        outputs.iter().try_for_each(|path| task.may_replace(path).and_then(|()| output::check_writable(path)))
    })?;
    // An encoder that is cut short fails in its own words, which would hide that the job was cancelled.
    let report =
        public(BadValue, || operation.work(&mut task)).or_else(|error| session.check_wanted().and(Err(error)))?;
    let (notes, written) = (crate::Noted::new((), task.notes).notes, std::mem::take(&mut *locked(&task.written)));
    Ok((Done { report, written, notes }, read))
}

impl Task<'_> {
    pub fn input(&self) -> String {
        self.subject.input().display().to_string()
    }

    /// Prepares a shot of the task's scene, and adds the shot's notes to the task's.
    pub fn prepare(&mut self, renderer: &Renderer, settings: &Settings) -> Result<Shot> {
        let _turn = locked(self.preparing);
        let shot = renderer.prepare(&self.scene, settings)?;
        self.notes.extend_from_slice(shot.notes());
        Ok(shot)
    }

    /// Guards an input that is found only during the work.
    pub fn has_read(&self, path: Option<&PathBuf>) {
        self.guard.add(path.cloned().as_slice());
    }

    pub fn may_replace(&self, path: &Path) -> Result<()> {
        self.guard.check(path, (self.is_our_output)(path))
    }

    /// Checks staged files against the guard, and moves them into place. All of an operation's files appear this way.
    pub fn commit(&self, files: Together) -> Result<()> {
        self.session.check_wanted()?;
        let paths = files.paths();
        paths.iter().try_for_each(|path| self.may_replace(path))?;
        files.finish()?;
        locked(&self.written).extend(paths);
        Ok(())
    }

    /// Checks that an earlier run's file, which this run makes stale, may be removed. The checks are an output's.
    pub fn may_remove(&self, path: &Path) -> Result<()> {
        self.may_replace(path).and_then(|()| output::check_writable(path))
    }

    pub fn write(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        let mut file = Together::default();
        file.add(path, bytes)?;
        self.commit(file)
    }
}
