//! What the jobs of one program share: the GPU, the listener for their progress, and the flag that cancels them.

use crate::{
    Done, Error, Operation, Renderer, Settings, Subject,
    batch::Names,
    files::{PipelineCache, guard::Guard},
    task::{self, Opened},
};
use gemcube_core::internal::public;
use gemcube_model::{
    ErrorKind::{BadValue, Cancelled},
    require,
};
use std::path::PathBuf;
use std::sync::{
    Arc, Mutex, MutexGuard, OnceLock, PoisonError, TryLockError,
    atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
};

/// One film is read back while the other is drawn. More would only fill the GPU's memory.
const FILMS_AT_ONCE: usize = 2;

type Listener = Box<dyn Fn(&str, f32) + Send + Sync>;

/// Runs operations. It opens the GPU when a job needs it, so a machine without one can still read files and refuse bad ones.
///
/// ```no_run
/// # use gemcube_operations as gemcube;
/// use gemcube::{Render, Session, Settings, Subject};
///
/// let done = Session::default().run(&Render::to("ring.png"), &Subject::open("ring")?, &Settings::preset("catalogue")?)?;
/// done.notes.iter().for_each(|note| eprintln!("note: {note}"));
/// # Ok::<(), gemcube::Error>(())
/// ```
#[derive(Default)]
pub struct Session {
    renderer: OnceLock<Renderer>,
    pipeline_cache: OnceLock<Option<PipelineCache>>,
    /// The session whose GPU this one shares.
    parent: Option<Arc<Session>>,
    adapter: Option<String>,
    compiles_ahead: bool,
    listener: Option<Listener>,
    is_cancelled: Arc<AtomicBool>,
    films: [Mutex<()>; FILMS_AT_ONCE],
}

impl Session {
    /// Makes a session that uses a renderer of your own.
    pub fn of(renderer: Renderer) -> Self {
        let is_cancelled = Arc::default();
        Self { renderer: renderer.cancelled_by(Arc::clone(&is_cancelled)).into(), is_cancelled, ..Self::default() }
    }

    /// Makes a session that shares this one's GPU and caches, and has its own listener and its own cancelling.
    pub fn child(self: &Arc<Self>) -> Self {
        Self { parent: Some(self.clone()), ..Self::default() }
    }

    /// Chooses the adapter by name, as [`Renderer::on_adapter`] does. `None` chooses the fastest.
    #[must_use]
    pub fn on_adapter(self, adapter: Option<String>) -> Self {
        Self { adapter, ..self }
    }

    /// Makes the first picture also compile a shader that suits any gem, so that a change of gem compiles nothing.
    #[must_use]
    pub fn compiling_ahead(self) -> Self {
        Self { compiles_ahead: true, ..self }
    }

    /// Sets a progress listener, which is called with what is being made and the fraction done, from 0 to 1.
    #[must_use]
    pub fn with_progress(self, listener: impl Fn(&str, f32) + Send + Sync + 'static) -> Self {
        Self { listener: Some(Box::new(listener)), ..self }
    }

    /// The session's renderer. The first call opens the GPU.
    pub fn renderer(&self) -> Result<&Renderer, Error> {
        if let Some(renderer) = self.renderer.get() {
            return Ok(renderer);
        }
        if let Some(shared) = self.parent.as_ref().map(|parent| parent.renderer()).transpose()? {
            return Ok(self.renderer.get_or_init(|| shared.clone().cancelled_by(self.is_cancelled.clone())));
        }
        let renderer = self.adapter.as_deref().map_or_else(Renderer::headless, Renderer::on_adapter)?;
        Ok(self.renderer.get_or_init(|| {
            _ = self.pipeline_cache.set(PipelineCache::open(&renderer));
            let renderer = renderer.cancelled_by(self.is_cancelled.clone());
            if self.compiles_ahead { renderer } else { renderer.compiling_on_demand() }
        }))
    }

    /// The renderer, if a job has needed one.
    pub(crate) fn opened_renderer(&self) -> Option<&Renderer> {
        self.renderer.get()
    }

    /// Runs one operation on one subject, with settings such as [`crate::settings_for`] gives. For many subjects, use a
    /// [`crate::Batch`].
    pub fn run<O: Operation>(
        &self,
        operation: &O,
        subject: &Subject,
        settings: &Settings,
    ) -> Result<Done<O::Report>, Error> {
        self.run_for(operation, (subject, settings), &[subject.input().into()])
    }

    /// As [`Self::run`], for a subject and settings that came from these files. The first gives `{name}`.
    pub(crate) fn run_for<O: Operation>(
        &self,
        operation: &O,
        input: (&Subject, &Settings),
        sources: &[PathBuf],
    ) -> Result<Done<O::Report>, Error> {
        self.run_to(operation, input, sources, |settings| Names::of(&sources[0]).outputs(operation, settings))
    }

    /// Runs an operation whose outputs are files' very names, in which braces are no placeholders.
    pub(crate) fn run_as_named<O: Operation>(&self, operation: &O, input: (&Subject, &Settings)) -> Result<(), Error> {
        self.run_to(operation, input, &[input.0.input().into()], |settings| operation.patterns(settings)).map(drop)
    }

    fn run_to<O: Operation>(
        &self,
        operation: &O,
        (subject, settings): (&Subject, &Settings),
        sources: &[PathBuf],
        outputs: impl FnOnce(&Settings) -> anyhow::Result<Vec<PathBuf>>,
    ) -> Result<Done<O::Report>, Error> {
        let (names, mut settings) = (Names::of(&sources[0]), settings.clone());
        operation.adjust(subject.input(), &mut settings);
        let outputs = public(BadValue, || outputs(&settings))?;
        let guard = Guard::default();
        guard.add(sources);
        let opened = Opened { subject, preparing: &Mutex::default() };
        let job = task::Job { settings: &settings, names: &names, outputs: &outputs };
        task::perform(self, operation, (opened, job), (&guard, &|_| true)).map(|(done, _)| done)
    }

    /// Cancels the session's jobs, from any thread. A picture or a film stops at its next slice of work, no unfinished
    /// file is left, and this and every later job fails with [`crate::ErrorKind::Cancelled`]. To cancel one job alone, run it
    /// in a [`Self::child`].
    pub fn cancel(&self) {
        self.is_cancelled.store(true, Relaxed);
    }

    /// Fails if the session has been cancelled.
    pub fn check_wanted(&self) -> Result<(), Error> {
        public(Cancelled, || {
            require!(!self.is_cancelled.load(Relaxed), Cancelled, "it was cancelled");
            Ok(())
        })
    }

    pub(crate) fn progress(&self, what: &str, done: f32) {
        self.listener.iter().for_each(|listener| listener(what, done));
    }

    /// Waits for one of the `FILMS_AT_ONCE` turns to draw. Hold the guard while a picture is drawn.
    pub(crate) fn film_turn(&self) -> MutexGuard<'_, ()> {
        if let Some(parent) = &self.parent {
            return parent.film_turn();
        }
        let free = self.films.iter().find_map(|film| match film.try_lock() {
            Err(TryLockError::WouldBlock) => None,
            Err(TryLockError::Poisoned(turn)) => Some(turn.into_inner()),
            Ok(turn) => Some(turn),
        });
        // Waiters spread over the films, so that neither stays idle behind the other's queue.
        static WAITERS: AtomicUsize = AtomicUsize::new(0);
        free.unwrap_or_else(|| locked(&self.films[WAITERS.fetch_add(1, Relaxed) % FILMS_AT_ONCE]))
    }
}

/// Locks a mutex, and ignores poisoning: the data behind our locks is always consistent, even after a panic.
pub(crate) fn locked<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Whether a panic will be caught and become an [`Error`], so that a panic hook need not print it. A decoder panics on
/// some damaged files, and wgpu when its device is lost.
pub fn is_caught(panic: &std::panic::PanicHookInfo) -> bool {
    gemcube_read::is_reading() || panic.payload_as_str().is_some_and(|text| text.starts_with("Error in Device::poll"))
}

#[test]
fn a_cancelled_picture_stops_at_once_and_leaves_the_older_file() {
    let folder = tempfile::tempdir().unwrap();
    let (path, slices) = (folder.path().join("stone.png"), Arc::new(AtomicUsize::new(0)));
    std::fs::write(&path, "older").unwrap();
    let session = Arc::new_cyclic(|session: &std::sync::Weak<Session>| {
        let (session, slices) = (session.clone(), slices.clone());
        Session::default().with_progress(move |_, _| {
            slices.fetch_add(1, Relaxed);
            session.upgrade().unwrap().cancel();
        })
    });
    let settings = Settings::default().with("size", "256x256").unwrap().with("samples", 4096).unwrap();
    let (render, stone) = (crate::Render::to(&path), Subject::open("round").unwrap());
    assert_eq!(session.run(&render, &stone, &settings).unwrap_err().kind(), Cancelled);
    assert_eq!((slices.load(Relaxed), folder.path().read_dir().unwrap().count()), (1, 1));
    assert_eq!(std::fs::read(&path).unwrap(), b"older");
    let next = Session::of(session.renderer().unwrap().clone());
    next.run(&render, &stone, &settings.with("samples", 1).unwrap()).unwrap();
}
