//! Prepares a job's path traced shots in a task of their own, so that neither the window nor the next job waits for
//! their shader.

use super::messages::{Prepared, Report, Reporter};
use crate::host::{self, Task};
use gemcube_operations::Renderer;
use std::{
    sync::{Mutex, mpsc},
    time::Duration,
};

/// Shots this quick are worth waiting for: without them, a dragged slider would show two kinds of frame by turns.
const QUICK: Duration = Duration::from_millis(50);
const HEAD_START: Duration = Duration::from_millis(400);

/// Tasks queue on this lock, and skip the shots of a job that has been replaced.
static TURN: Mutex<()> = Mutex::new(());

/// Sends a job to the window.
pub async fn show(prepared: Prepared, renderer: &Renderer, reporter: &Reporter) {
    if let Some(pending) = prepared.shots.pending() {
        let (renderer, reporter, (sender, done)) = (renderer.clone(), reporter.clone(), mpsc::channel());
        Task::spawn(async move || {
            if host::IS_BROWSER {
                // A browser compiles on the thread that draws, so the real-time picture gets there first.
                let (_silent, nothing) = mpsc::channel::<()>();
                _ = host::receive(&nothing, HEAD_START).await;
                host::announce("Preparing the path tracer");
            }
            let _turn = TURN.lock();
            let outcome = pending.prepare(&renderer);
            reporter.send(outcome.map_or_else(|error| Report::Failed(error.into()), |()| Report::Traced));
            _ = sender.send(());
        });
        _ = host::receive(&done, QUICK).await;
    }
    reporter.send(Report::Ready(prepared.into()));
}

/// Waits for the task that is compiling, if there is one.
pub fn wait() {
    drop(TURN.lock());
}
