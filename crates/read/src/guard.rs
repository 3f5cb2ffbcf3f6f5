//! A decoder that panics on one file must not end a batch or the viewer.

use anyhow::{Result, bail};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// How many reads are in progress. Not thread-local, since readers spread their work over threads.
static READS: AtomicUsize = AtomicUsize::new(0);

/// Whether a file is being read. If so, a panic hook need not print: the error will hold the panic's text.
pub fn is_reading() -> bool {
    READS.load(Relaxed) > 0
}

/// The text that tests of damaged files look for, since a caught panic is still a bug.
pub(crate) const PANICKED: &str = "its reader failed on it";

pub(crate) fn guarded<T>(read: impl FnOnce() -> Result<T>) -> Result<T> {
    READS.fetch_add(1, Relaxed);
    let outcome = catch_unwind(AssertUnwindSafe(read));
    READS.fetch_sub(1, Relaxed);
    outcome.unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        bail!("{PANICKED}, so it may be damaged: {}", crate::file::printable(text.unwrap_or_default()))
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_panic_on_any_thread_is_an_error_with_its_text() {
        let read = || Ok(rayon::join(|| (), || assert!(!super::is_reading(), "index {} is out", 7)));
        assert!(super::guarded(read).unwrap_err().to_string().ends_with("index 7 is out"));
    }
}
