//! Results go to standard output, and all else to standard error. A closed pipe is no error, and a
//! name from a file cannot send control codes to the terminal.

use indicatif::{MultiProgress, ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};
use std::{
    fmt::Display,
    io::{self, Write},
    path::PathBuf,
    sync::{
        LazyLock, Mutex, OnceLock, PoisonError,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);
static STEP_BAR: Mutex<Option<ProgressBar>> = Mutex::new(None);
static FIRST_ERROR: OnceLock<io::Error> = OnceLock::new();
static IS_QUIET: AtomicBool = AtomicBool::new(false);
static HAS_PRINTED_JSON: AtomicBool = AtomicBool::new(false);

/// Leaves out progress and status lines. Results, notes and errors stay.
pub fn be_quiet() {
    IS_QUIET.store(true, Relaxed);
    BARS.set_draw_target(ProgressDrawTarget::hidden());
}

pub fn result(text: impl Display) {
    BARS.suspend(|| keep_error(writeln!(io::stdout(), "{}", printable(text))));
}

pub fn bytes(bytes: &[u8]) {
    keep_error(io::stdout().write_all(bytes));
}

pub fn json(value: &impl serde::Serialize) -> anyhow::Result<()> {
    let text = serde_json::to_string_pretty(value)? + "\n";
    HAS_PRINTED_JSON.store(true, Relaxed);
    BARS.suspend(|| bytes(text.as_bytes()));
    Ok(())
}

/// Prints an error as JSON, unless JSON has been printed already: a run prints only one JSON object.
pub fn json_error(error: &anyhow::Error) {
    if !HAS_PRINTED_JSON.load(Relaxed) {
        let text = format!("{error:#}");
        let without_usage = text.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
        _ = json(&serde_json::json!({ "error": without_usage.trim_end() }));
    }
}

/// Keeps the first error from a write to standard output. The work goes on, and [`finish`] reports the error.
pub fn keep_error(written: io::Result<()>) {
    if let Some(error) = written.err().filter(|error| error.kind() != io::ErrorKind::BrokenPipe) {
        _ = FIRST_ERROR.set(error);
    }
}

pub fn finish() -> anyhow::Result<()> {
    step("", 1.0);
    keep_error(io::stdout().flush());
    FIRST_ERROR.get().map_or(Ok(()), |error| Err(anyhow::anyhow!("cannot write to standard output: {error}")))
}

pub fn status(text: impl Display) {
    if !IS_QUIET.load(Relaxed) {
        warning(text);
    }
}

pub fn wrote(files: &[PathBuf]) {
    files.iter().for_each(|path| status(format!("wrote {}", path.display())));
}

pub fn warning(text: impl Display) {
    BARS.suspend(|| _ = writeln!(io::stderr(), "{}", printable(text)));
}

/// Prints the first few notes and counts the rest, since a ring can have hundreds of shapes with the same note.
pub fn notes(notes: impl IntoIterator<Item = impl Display>) {
    const SHOWN: usize = 8;
    let mut notes = notes.into_iter();
    notes.by_ref().take(SHOWN).for_each(|note| warning(format!("note: {note}")));
    if let more @ 1.. = notes.count() {
        warning(format!("note: and {more} more"));
    }
}

pub fn error(error: &anyhow::Error) {
    step("", 1.0);
    warning(format!("error: {error:#}"));
}

/// Makes a progress bar, which is drawn only on a terminal.
pub fn progress(steps: u64) -> ProgressBar {
    let style =
        ProgressStyle::with_template("{bar:32} {percent:>3}% {eta:>4} {wide_msg}").expect("the template is valid");
    BARS.add(ProgressBar::new(steps).with_style(style).with_finish(ProgressFinish::AndClear))
}

/// Shows how far one step of a job is, from 0 to 1. The bar disappears when the step is done.
pub fn step(what: &str, done: f32) {
    const STEPS: u64 = 1000;
    let mut shown = STEP_BAR.lock().unwrap_or_else(PoisonError::into_inner);
    if done < 1.0 {
        let bar = shown.get_or_insert_with(|| progress(STEPS));
        bar.set_message(printable(what));
        bar.set_position((done * STEPS as f32) as u64);
    } else {
        *shown = None;
    }
}

pub fn printable(text: impl Display) -> String {
    text.to_string().replace(|character: char| character.is_control() && character != '\n', "\u{fffd}")
}
