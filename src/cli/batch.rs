//! Many inputs in one run: folders, output patterns, progress, and a report of what failed.

use super::{say, usage};
use crate::{export::output, subject::Subject};
use anyhow::{Context, Result, anyhow, bail, ensure};
use serde_json::{Value, json};
use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

#[derive(clap::Args)]
pub struct Batch {
    /// Files, folders of them, or built-in cuts
    #[arg(value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,
    /// The file to write; its extension picks the format. {name} stands for each input's name
    #[arg(short, long, value_name = "OUT")]
    pub output: PathBuf,
    /// Skips an input whose outputs are all newer than it
    #[arg(long)]
    skip_up_to_date: bool,
    /// Prints the result as one JSON object
    #[arg(long)]
    pub json: bool,
}

/// One input, and the files that it gives.
pub struct Job {
    pub input: PathBuf,
    pub outputs: Vec<PathBuf>,
}

/// A pattern with `{name}` filled in. Call it last, so that braces in a name stay text.
pub fn named(pattern: &Path, input: &Path) -> PathBuf {
    filled(pattern, "{name}", &input.file_stem().unwrap_or_default().to_string_lossy())
}

pub fn filled(pattern: &Path, field: &str, value: &str) -> PathBuf {
    pattern.to_str().map_or_else(|| pattern.into(), |pattern| pattern.replace(field, value).into())
}

impl Batch {
    /// One job for each input, with an output for each pattern. Colliding names are refused.
    pub fn jobs(&self, patterns: &[PathBuf]) -> Result<Vec<Job>> {
        if self.inputs.is_empty() {
            return Err(usage(anyhow!("name an input: a file, a folder, or a built-in cut such as `round`")));
        }
        let mut jobs = Vec::new();
        for listed in &self.inputs {
            let inputs = if listed.is_dir() { models_in(listed)? } else { vec![listed.clone()] };
            let job = |input: PathBuf| Job {
                outputs: patterns.iter().map(|pattern| named(pattern, &input)).collect(),
                input,
            };
            jobs.extend(inputs.into_iter().map(job));
        }
        refuse_collisions(&jobs).map_err(usage)?;
        Ok(jobs)
    }

    /// Works through the jobs. A bad input stops only itself.
    ///
    /// With one input, the JSON is its own report. With more, it lists them.
    pub fn run(&self, jobs: &[Job], mut work: impl FnMut(&Job) -> Result<Value>) -> Result<()> {
        let is_single = jobs.len() == 1 && !self.inputs[0].is_dir();
        let bar = (!is_single).then(|| say::progress(jobs.len() as u64));
        let (mut done, mut skipped, mut failed) = (Vec::new(), Vec::new(), Vec::new());
        for job in jobs {
            let input = job.input.display().to_string();
            bar.iter().for_each(|bar| bar.set_message(say::printable(&input)));
            if self.skip_up_to_date && job.is_up_to_date() {
                skipped.push(input);
            } else {
                match job.outputs.iter().try_for_each(|path| output::check_writable(path)).and_then(|()| work(job)) {
                    Ok(report) => done.push(report),
                    Err(fault) if is_single => return Err(fault),
                    Err(fault) => failed.push((input, format!("{fault:#}"))),
                }
            }
            bar.iter().for_each(|bar| bar.inc(1));
        }
        drop(bar);

        if !is_single || !skipped.is_empty() {
            say::status(format!("{} done, {} up to date, {} failed", done.len(), skipped.len(), failed.len()));
        }
        failed.iter().for_each(|(input, fault)| say::status(format!("  {input}: {fault}")));
        if self.json && is_single && skipped.is_empty() {
            say::json(&done[0])?;
        } else if self.json {
            let failed: Vec<_> =
                failed.iter().map(|(input, fault)| json!({ "input": input, "error": fault })).collect();
            say::json(&json!({ "done": done, "up_to_date": skipped, "failed": failed }))?;
        }
        ensure!(failed.is_empty(), "{} of {} inputs failed", failed.len(), jobs.len());
        Ok(())
    }
}

impl Job {
    /// A built-in cut has no date, so any output of it counts.
    fn is_up_to_date(&self) -> bool {
        let modified = |path: &Path| path.metadata().and_then(|file| file.modified()).ok();
        self.outputs.iter().all(|output| modified(output).is_some() && modified(output) >= modified(&self.input))
    }
}

/// The models directly in a folder, by name. Hidden files, such as macOS leaves, are passed over.
fn models_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let is_model = |path: &PathBuf| {
        let is_hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        Subject::extensions().contains(&output::extension(path).as_str()) && !is_hidden && !path.is_dir()
    };
    let entries = folder.read_dir().with_context(|| format!("cannot read the folder {}", folder.display()))?;
    let mut models: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).filter(is_model).collect();
    models.sort();
    ensure!(
        !models.is_empty(),
        "the folder {} holds no models (.{})",
        folder.display(),
        Subject::extensions().join(", .")
    );
    Ok(models)
}

fn refuse_collisions(jobs: &[Job]) -> Result<()> {
    // Letter case is folded, since Windows and macOS fold it.
    let key = |path: &Path| {
        path.canonicalize().or_else(|_| std::path::absolute(path)).unwrap_or_default().to_string_lossy().to_lowercase()
    };
    let inputs: HashMap<String, &Job> =
        jobs.iter().filter(|job| job.input.is_file()).map(|job| (key(&job.input), job)).collect();
    let mut writers: HashMap<String, &Job> = HashMap::new();
    for (job, output) in jobs.iter().flat_map(|job| job.outputs.iter().map(move |output| (job, output))) {
        if inputs.contains_key(&key(output)) {
            bail!("{} is an input, and would be overwritten", output.display());
        }
        if let Some(other) = writers.insert(key(output), job) {
            let (first, second, output) = (other.input.display(), job.input.display(), output.display());
            return Err(if std::ptr::eq(other, job) {
                anyhow!("{first} would write {output} twice: put {{view}} in the output's name")
            } else {
                anyhow!(
                    "{first} and {second} would both write {output}: put {{name}} in the output's name, and give each input its own"
                )
            });
        }
    }
    Ok(())
}
