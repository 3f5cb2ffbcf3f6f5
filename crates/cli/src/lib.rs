//! The `gemcube` command. It turns words into an operation, runs that, and prints what comes back.
//!
//! This crate is a layer of `gemcube`, and only what `gemcube` re-exports is kept stable.

mod arguments;
mod batch;
mod commands;
mod terminal;
mod usage;

use anyhow::Result;
use gemcube_operations::wording::{self, Wording};
use std::ffi::OsString;
use terminal::say;
use usage::Usage;

/// Runs the command, and returns the exit status. Call this once, before any other thread has started.
pub fn run(words: Vec<OsString>) -> u8 {
    if std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        // With no desktop, Mesa's device chooser prints errors about Wayland that mean nothing.
        // SAFETY: no other thread has started.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
    wording::choose(Wording { setting: |key| format!("--{key}"), list_of_parts: "`gemcube inspect --parts`" });
    let usual_hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !gemcube_operations::is_caught(panic) {
            usual_hook(panic);
        }
    }));
    terminal::signals::clean_up_when_interrupted();

    let words = arguments::as_meant(words, &commands::definition());
    #[cfg(all(windows, feature = "viewer"))]
    if words.get(1).is_some_and(|word| word == "view") && terminal::explorer::leave_own_console() {
        return parse_and_run(&words)
            .inspect_err(|error| terminal::explorer::show_error(format!("{error:#}")))
            .map_or(1, |()| 0);
    }
    let Err(error) = parse_and_run(&words).and_then(|()| say::finish()) else { return 0 };
    let status = if error.is::<Usage>() || error.is::<clap::Error>() { 2 } else { 1 };
    match error.downcast_ref::<clap::Error>() {
        Some(refusal) => _ = refusal.print(),
        None => say::error(&error),
    }
    if arguments::has_flag(&words, "--json") {
        say::json_error(&error);
    }
    status
}

fn parse_and_run(words: &[OsString]) -> Result<()> {
    let definition =
        if arguments::has_flag(words, "-h") { commands::brief_definition() } else { commands::definition() };
    match definition.try_get_matches_from(words) {
        Ok(matches) => commands::run(&matches),
        Err(refusal) if refusal.use_stderr() => Err(refusal.into()),
        Err(help) => {
            say::keep_error(help.print());
            Ok(())
        }
    }
}
