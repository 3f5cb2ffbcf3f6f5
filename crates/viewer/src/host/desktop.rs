//! The desktop host. Each task has a thread of its own, which blocks when the task waits.

pub use super::recent::{files as recent_files, last_prices, remember, remember_prices};
pub use gemcube_operations::files::{check_writable, write as save};
use gemcube_operations::{Scene, Session, Subject, live::Saving};
use std::{
    path::{Path, PathBuf},
    sync::mpsc::{Receiver, RecvTimeoutError},
    time::Duration,
};

pub struct Task(std::thread::JoinHandle<()>);

impl Task {
    pub fn spawn(work: impl AsyncFnOnce() + Send + 'static) -> Self {
        Self(std::thread::spawn(move || pollster::block_on(work())))
    }

    pub fn is_finished(&self) -> bool {
        self.0.is_finished()
    }

    pub fn join(self) {
        _ = self.0.join();
    }
}

pub async fn receive<T>(from: &Receiver<T>, patience: Duration) -> Result<T, RecvTimeoutError> {
    from.recv_timeout(patience)
}

/// Does nothing: on a desktop the window goes on drawing, and its status line tells of the work.
pub fn announce(_work: &str) {}

/// Makes a file and writes it. The session tells of the progress itself.
pub async fn make(
    saving: &Saving,
    (session, subject, scene): (&Session, &Subject, &Scene),
    _progress: impl FnMut(f32),
) -> anyhow::Result<()> {
    Ok(saving.make(session, subject, scene).await?.map_or(Ok(()), |bytes| save(&saving.path, &bytes))?)
}

pub fn cancel(session: &Session) {
    session.cancel();
}

/// Always true: a missing `ffmpeg` is told of when the film is saved.
pub fn encodes_video() -> bool {
    true
}

/// Opens the system's file dialog: for saving if there is a `name` to offer, and else for opening. macOS wants a dialog
/// started on the main thread, so only the waiting goes to another.
pub fn browse(
    kind: &str,
    extensions: &[&str],
    name: Option<&Path>,
    answer: impl FnOnce(Option<PathBuf>) + Send + 'static,
) {
    let folder = std::env::current_dir().unwrap_or_default().join(name.and_then(Path::parent).unwrap_or("".as_ref()));
    let dialog = rfd::AsyncFileDialog::new().set_directory(folder);
    let cased: Vec<_> = extensions.iter().flat_map(|known| [known.to_string(), known.to_uppercase()]).collect();
    let chosen: std::pin::Pin<Box<dyn Future<Output = _> + Send>> = match name.map(crate::document::name_of) {
        Some(name) => Box::pin(dialog.add_filter(kind, extensions).set_file_name(name).save_file()),
        None => Box::pin(dialog.add_filter(kind, &cased).pick_file()),
    };
    Task::spawn(async move || answer(chosen.await.map(|file| file.path().into())));
}
