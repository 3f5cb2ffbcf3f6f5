//! The build cache: what each output was made from, kept in the user's cache folder, so that skipping up-to-date jobs
//! never leaves a stale output.

use super::Job;
use crate::files::guard;
use gemcube_core::internal::SettingsInternals;
use gemcube_export::output;
use serde::{Deserialize, Serialize};
use serde_json::json;
use std::{
    fmt::Debug,
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    path::{Path, PathBuf},
    time::SystemTime,
};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Entry {
    version: u32,
    /// Everything but files that affects the outputs: the program's version, the paths, the options and the settings.
    recipe: String,
    /// The files that the job read, and the files that it wrote.
    files: Vec<Fingerprint>,
}

/// A file's path, with its length and modification time if the file existed.
#[derive(Clone, Serialize, Deserialize, PartialEq)]
pub struct Fingerprint(PathBuf, Option<(u64, SystemTime)>);

impl Fingerprint {
    pub fn of(path: &Path) -> Self {
        let seen = path.metadata().and_then(|file| Ok((file.len(), file.modified()?)));
        Self(std::path::absolute(path).unwrap_or_default(), seen.ok())
    }
}

impl Entry {
    /// Starts an entry for a job. `operation` holds the options that are not settings.
    pub fn new(job: &Job, operation: impl Debug) -> Self {
        let (settings, values) = (&job.settings, job.settings.values());
        let outputs: Vec<_> = job.outputs.iter().map(|path| std::path::absolute(path).ok()).collect();
        let recipe =
            json!([env!("CARGO_PKG_VERSION"), guard::key(&job.input), format!("{operation:?} {outputs:?}"), values]);
        let mut entry = Self { version: VERSION, recipe: recipe.to_string(), files: vec![Fingerprint::of(&job.input)] };
        entry.add(&settings.files());
        entry
    }

    /// Records the present fingerprints of files that the job has read or written.
    pub fn add(&mut self, files: &[PathBuf]) {
        self.files.extend(files.iter().map(|path| Fingerprint::of(path)));
    }

    pub fn add_fingerprint(&mut self, fingerprint: Fingerprint) {
        self.files.push(fingerprint);
    }

    /// The entry that the last run of a job left.
    pub fn kept(job: &Job) -> Option<Self> {
        serde_json::from_slice::<Self>(&std::fs::read(place(job)?).ok()?).ok().filter(|kept| kept.version == VERSION)
    }

    /// Whether a file is as this entry found or left it.
    pub fn has_unchanged(&self, path: &Path) -> bool {
        self.files.contains(&Fingerprint::of(path))
    }

    pub fn is_up_to_date_with(&self, now: &Self) -> bool {
        self.recipe == now.recipe && self.files.iter().all(|file| *file == Fingerprint::of(&file.0))
    }

    /// Saves the entry. A cache that cannot be written is no error: the job is just done again next time.
    pub fn record(self, job: &Job) {
        if let (Some(path), Ok(bytes)) = (place(job), serde_json::to_vec(&self)) {
            _ = output::write(&path, &bytes);
        }
    }
}

fn place(job: &Job) -> Option<PathBuf> {
    let name = BuildHasherDefault::<DefaultHasher>::default().hash_one(std::path::absolute(job.outputs.first()?).ok()?);
    Some(dirs::cache_dir()?.join(format!("gemcube/outputs/{name:016x}.json")))
}
