//! Jobs as lines of JSON, done by one warm process.

mod kept;
mod request;

use crate::{Error, ErrorKind, Operation, Overrides, Session, session::locked};
use anyhow::{Context, anyhow};
use gemcube_core::internal::public;
use kept::Kept;
use request::{Job, Request};
use serde_json::{Value, json};
use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    path::Path,
    sync::{Arc, Mutex},
};

/// The version of the answers' format.
const VERSION: u32 = 1;
/// Compiled shaders are never freed, so past this many the device is opened anew.
const MAX_SHADERS: u64 = 200;

/// Answers jobs, and keeps the device, its shaders and recent models between them. Threads may share it.
///
/// ```no_run
/// # use gemcube_operations as gemcube;
/// let server = gemcube::Server::on_adapter(None);
/// println!("{}", server.answer(br#"{"job": "render", "input": "round", "output": "a.png"}"#, 1));
/// ```
pub struct Server {
    adapter: Option<String>,
    session: Mutex<Arc<Session>>,
    kept: Kept,
}

impl Server {
    /// The most bytes in one job's line.
    pub const MAX_LINE: usize = 1 << 20;

    /// Makes a server. The first job that draws opens the GPU, which is chosen as by [`Session::on_adapter`].
    pub fn on_adapter(adapter: Option<String>) -> Self {
        let session = Mutex::new(Session::default().on_adapter(adapter.clone()).into());
        Self { adapter, session, kept: Kept::default() }
    }

    /// Does one job, and returns its result or its error as one line of JSON. `number` is the id of a job that has none.
    pub fn answer(&self, line: &[u8], number: usize) -> String {
        let parsed = public(ErrorKind::BadValue, || {
            anyhow::ensure!(line.len() <= Self::MAX_LINE, "a job's line may have {} bytes", Self::MAX_LINE);
            serde_json::from_str::<serde_json::Map<_, _>>(&gemcube_read::file::text(line))
                .context("a job is one JSON object")
        });
        let id = parsed.as_ref().ok().and_then(|job| job.get("id").cloned()).unwrap_or(number.into());
        let outcome = parsed.and_then(Request::of).and_then(|request| match self.attempt(&request) {
            // The job may be innocent, and has a new device now.
            Err(error) if error.kind() == ErrorKind::DeviceLost => self.attempt(&request),
            outcome => outcome,
        });
        let rest = outcome.unwrap_or_else(|error| {
            format!(r#""error":{}"#, json!({ "kind": kind_name(error.kind()), "message": error.to_string() }))
        });
        format!(r#"{{"version":{VERSION},"id":{id},{rest}}}"#)
    }

    /// The answer's members after its id.
    fn attempt(&self, Request { job, input, chosen }: &Request) -> Result<String, Error> {
        let session = locked(&self.session).clone();
        let work = || match job {
            Job::Render(operation) => self.run(&session, operation, input, chosen),
            Job::Quote(operation) => self.run(&session, operation, input, chosen),
            Job::Analyze(operation) => self.run(&session, operation, input, chosen),
            Job::Bake(operation) => self.run(&session, operation, input, chosen),
        };
        let outcome = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| {
            self.kept.forget_models();
            public(ErrorKind::Gpu, || Err(anyhow!("gemcube failed on {}: please report it", input.display())))
        });
        let is_broken =
            outcome.as_ref().is_err_and(|error| [ErrorKind::DeviceLost, ErrorKind::Gpu].contains(&error.kind()));
        if is_broken || session.opened_renderer().is_some_and(|renderer| renderer.work().shaders > MAX_SHADERS) {
            let mut current = locked(&self.session);
            if Arc::ptr_eq(&current, &session) {
                *current = Session::default().on_adapter(self.adapter.clone()).into();
            }
        }
        outcome
    }

    fn run(
        &self,
        session: &Session,
        operation: &impl Operation,
        input: &Path,
        chosen: &Overrides,
    ) -> Result<String, Error> {
        let crate::Noted { value: settings, notes } = crate::settings_for(operation, chosen, input)?;
        let subject = self.kept.subject(session, input, &settings)?;
        let sources = [input.into()].into_iter().chain(chosen.preset().map(Into::into)).collect::<Vec<_>>();
        let mut done = session.run_for(operation, (&subject, &settings), &sources)?;
        done.notes.splice(..0, notes);
        let files: Value = done.written.iter().map(|path| path.to_string_lossy()).collect();
        // Through a `Value`, an f32 would gain digits that the command does not print.
        public(ErrorKind::Io, || Ok(format!(r#""files":{files},"result":{}"#, serde_json::to_string(&done)?)))
    }
}

fn kind_name(kind: ErrorKind) -> &'static str {
    match kind {
        ErrorKind::NotFound => "not-found",
        ErrorKind::Io => "io",
        ErrorKind::BadFile => "bad-file",
        ErrorKind::BadValue => "bad-value",
        ErrorKind::TooLarge => "too-large",
        _ => "gpu",
    }
}

#[test]
fn a_job_outlives_a_lost_device() {
    let (folder, server) = (tempfile::tempdir().unwrap(), Server::on_adapter(None));
    let settings = json!({ "size": 16, "samples": 1, "surroundings": "none", "env": "probe" });
    let drawn = |name: &str| {
        let job = json!({ "job": "render", "input": "cube", "output": folder.path().join(name), "settings": settings });
        let answer = server.answer(job.to_string().as_bytes(), 1);
        std::fs::read(folder.path().join(name)).expect(&answer)
    };
    let before = drawn("a.png");
    locked(&server.session).renderer().unwrap().device().destroy();
    assert_eq!(drawn("b.png"), before);
}
