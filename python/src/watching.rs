//! Calls back into Python during a job. An exception there, Ctrl-C's too, cancels the job and is raised in its place.

use gemcube_operations::Session;
use pyo3::prelude::*;
use std::sync::{Arc, OnceLock, Weak};

pub struct Watcher {
    session: Session,
    raised: OnceLock<PyErr>,
}

impl Watcher {
    pub fn new(session: Session, progress: Py<PyAny>) -> Arc<Self> {
        Arc::new_cyclic(|watcher: &Weak<Self>| {
            let watcher = watcher.clone();
            let listener = move |_: &str, done: f32| {
                watcher.upgrade().iter().for_each(|watcher| watcher.call(|py| progress.call1(py, (done,))));
            };
            Self { session: session.with_progress(listener), raised: OnceLock::new() }
        })
    }

    pub fn session(&self) -> &Session {
        &self.session
    }

    pub fn call(&self, callback: impl FnOnce(Python) -> PyResult<Py<PyAny>>) {
        if self.raised.get().is_none()
            && let Err(error) = Python::attach(|py| py.check_signals().and_then(|()| callback(py).map(drop)))
        {
            _ = self.raised.set(error);
            self.session.cancel();
        }
    }

    /// The job's outcome, unless a callback has raised.
    pub fn raising<T>(&self, outcome: PyResult<T>) -> PyResult<T> {
        self.raised.get().map_or(outcome, |error| Err(Python::attach(|py| error.clone_ref(py))))
    }
}
