//! Runs an operation on its inputs, and tells how each went.

use crate::{terminal::say, usage::before_work};
use anyhow::{Result, anyhow, bail};
use gemcube_operations::{Batch, Done, Inputs, Operation, Overrides, Session};
use serde_json::json;
use std::{collections::HashSet, path::PathBuf};

/// What the commands that take many inputs have in common.
#[derive(clap::Args)]
pub struct BatchArgs {
    /// Files, folders of them, orders, or built-in cuts
    #[arg(value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,
    /// The file to write; its extension picks the format. {name} stands for each input's name
    #[arg(short, long, value_name = "OUT")]
    pub output: PathBuf,
    /// Skips an input if it, its side files, the settings and its outputs are as the last run left them
    #[arg(long)]
    skip_up_to_date: bool,
    /// Prints the result as one JSON object
    #[arg(long)]
    pub json: bool,
}

impl BatchArgs {
    pub fn inputs(&self, chosen: &Overrides) -> Result<Inputs> {
        Inputs::of(&self.inputs, chosen).map_err(before_work)
    }

    pub fn run<O: Operation>(
        &self,
        session: &Session,
        work: (&O, Inputs, usize),
        tell: impl Fn(&Done<O::Report>),
    ) -> Result<()> {
        run(session, work, Manner { skips_up_to_date: self.skip_up_to_date, is_json: self.json }, tell)
    }
}

pub struct Manner {
    pub skips_up_to_date: bool,
    pub is_json: bool,
}

/// Runs a batch, and prints its notes and outcomes. `tell` prints what one job has done.
pub fn run<O: Operation>(
    session: &Session,
    (operation, inputs, at_once): (&O, Inputs, usize),
    Manner { skips_up_to_date, is_json }: Manner,
    tell: impl Fn(&Done<O::Report>),
) -> Result<()> {
    let mut batch = Batch::new(operation, inputs).map_err(before_work)?;
    (batch.skips_up_to_date, batch.at_once) = (skips_up_to_date, at_once);
    say::notes(batch.notes());
    let (is_single, bar) = (batch.is_single(), (!batch.is_single()).then(|| say::progress(batch.count() as u64)));
    let (mut done, mut skipped, mut failed, mut noted) = (Vec::new(), Vec::new(), Vec::new(), HashSet::new());
    batch.run(session, |input, outcome| {
        let input = input.display().to_string();
        bar.iter().for_each(|bar| bar.inc(1));
        match outcome {
            Ok(None) => skipped.push(input),
            Err(error) => failed.push((input, error)),
            Ok(Some(job)) => {
                let own = job.notes.iter().filter(|note| !batch.notes().contains(note));
                let named = own.map(|note| if is_single { note.clone() } else { format!("{input}: {note}") });
                say::notes(named.filter(|note| noted.insert(note.clone())));
                tell(&job);
                done.push(job);
            }
        }
    })?;
    drop(bar);

    if is_single && skipped.is_empty() {
        return match failed.pop() {
            Some((_, error)) => Err(error.into()),
            None => done.iter().filter(|_| is_json).try_for_each(say::json),
        };
    }
    say::status(format!("{} done, {} up to date, {} failed", done.len(), skipped.len(), failed.len()));
    failed.iter().for_each(|(input, error)| say::warning(format!("  {input}: {error}")));
    if is_json {
        let failed: Vec<_> =
            failed.iter().map(|(input, error)| json!({ "input": input, "error": error.to_string() })).collect();
        say::json(&json!({ "done": done, "up_to_date": skipped, "failed": failed, "notes": batch.notes() }))?;
    }
    if !failed.is_empty() {
        bail!("{} of {} inputs failed", failed.len(), batch.count());
    }
    Ok(())
}

/// Runs an operation on one input and prints what was written. The report and the notes are left to the caller.
pub fn run_one<O: Operation>(session: &Session, operation: &O, inputs: Inputs) -> Result<Done<O::Report>> {
    let (batch, mut outcome) = (Batch::new(operation, inputs).map_err(before_work)?, Ok(None));
    batch.run(session, |_, own| outcome = own)?;
    let done = outcome?.ok_or_else(|| anyhow!("there was nothing to do"))?;
    say::wrote(&done.written);
    Ok(done)
}

/// Prints a report as JSON or in words, after its notes.
pub fn print<Report: serde::Serialize + std::fmt::Display>(done: &Done<Report>, is_json: bool) -> Result<()> {
    say::notes(&done.notes);
    if is_json {
        return say::json(done);
    }
    say::result(&done.report);
    Ok(())
}
