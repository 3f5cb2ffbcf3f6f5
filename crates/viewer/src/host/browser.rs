//! The browser host. All tasks share one worker, and take turns at their `await`s. The studio's `viewer-worker.js`
//! supplies `host`.

use crate::document::name_of;
use anyhow::anyhow;
use gemcube_operations::{Error, Scene, Session, Subject, live::Saving};
use std::{
    path::{Path, PathBuf},
    sync::mpsc::{Receiver, RecvTimeoutError},
    time::Duration,
};
use wasm_bindgen::prelude::{Closure, wasm_bindgen};

const LOOK_AGAIN: Duration = Duration::from_millis(15);

#[wasm_bindgen(js_namespace = host)]
extern "C" {
    fn pause(ms: u32) -> js_sys::Promise;
    /// Has the page show what work is under way, since a busy worker can draw no frame to say so.
    pub fn announce(work: &str);
    fn download(name: &str, bytes: &[u8]);
    fn pick(extensions: &str);
    #[wasm_bindgen(js_name = makeApart)]
    fn make_apart(job: &str, progress: &Closure<dyn FnMut(f32)>) -> js_sys::Promise;
    #[wasm_bindgen(js_name = stopMaking)]
    fn stop_making();
    #[wasm_bindgen(js_name = encodesVideo)]
    pub fn encodes_video() -> bool;
}

pub struct Task;

impl Task {
    pub fn spawn(work: impl AsyncFnOnce() + 'static) -> Self {
        wasm_bindgen_futures::spawn_local(async move { work().await });
        Self
    }

    /// Always false: in a browser, a task that panics ends the whole worker.
    pub fn is_finished(&self) -> bool {
        false
    }

    pub fn join(self) {}
}

pub async fn receive<T>(from: &Receiver<T>, patience: Duration) -> Result<T, RecvTimeoutError> {
    let start = web_time::Instant::now();
    loop {
        match from.try_recv() {
            Ok(message) => return Ok(message),
            Err(std::sync::mpsc::TryRecvError::Disconnected) => return Err(RecvTimeoutError::Disconnected),
            Err(_) if start.elapsed() >= patience => return Err(RecvTimeoutError::Timeout),
            Err(_) => _ = wasm_bindgen_futures::JsFuture::from(pause(LOOK_AGAIN.as_millis() as u32)).await,
        }
    }
}

pub fn check_writable(_: &Path) -> Result<(), Error> {
    Ok(())
}

pub fn save(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    download(&name_of(path), bytes);
    Ok(())
}

/// Has a file made and downloaded by the studio's saver: a second program, which loads when it is first needed.
pub async fn make(
    saving: &Saving,
    (session, subject, _): (&Session, &Subject, &Scene),
    progress: impl FnMut(f32) + 'static,
) -> anyhow::Result<()> {
    session.check_wanted()?;
    let (job, progress) = (serde_json::to_string(&(subject.input(), saving))?, Closure::new(progress));
    let made = wasm_bindgen_futures::JsFuture::from(make_apart(&job, &progress)).await;
    made.map(drop)
        .map_err(|cause| anyhow!("cannot save {}: {}", name_of(&saving.path), cause.as_string().unwrap_or_default()))
}

pub fn cancel(session: &Session) {
    session.cancel();
    stop_making();
}

/// Opens the page's file picker. The chosen files arrive through `App::take_picked`, so `_answer` is never called.
pub fn browse(_kind: &str, extensions: &[&str], _name: Option<&Path>, _answer: impl FnOnce(Option<PathBuf>)) {
    pick(&extensions.join(" "));
}

pub fn recent_files() -> Vec<PathBuf> {
    Vec::new()
}

pub fn remember(_: &Path) {}

pub fn last_prices() -> Option<String> {
    None
}

pub fn remember_prices(_: Option<&Path>) {}
