//! Atomic output: a file appears whole or not at all, and a failed run leaves an older file as it was. A file that is
//! replaced keeps its permissions, and a symbolic link is followed.

use anyhow::{Context, Result, ensure};
pub use gemcube_read::file::extension;
use std::{
    collections::BTreeSet,
    fs::File,
    io::Write,
    path::{Component, Path, PathBuf},
    process::{Child, Command, ExitStatus},
    sync::{Mutex, MutexGuard, PoisonError},
};

const MAX_LINKS: usize = 40;

/// What an interrupted run must clean up. The lock is held while any of these is made, renamed or removed.
static UNFINISHED: Mutex<Unfinished> = Mutex::new(Unfinished { paths: BTreeSet::new(), programs: Vec::new() });

struct Unfinished {
    /// Temporary files and folders.
    paths: BTreeSet<PathBuf>,
    /// Child processes that write to those paths.
    programs: Vec<Child>,
}

fn unfinished() -> MutexGuard<'static, Unfinished> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes the temporary files of all unfinished work, and ends the process. Call it from a signal handler, since an
/// interrupted run unwinds nothing.
pub fn abandon_and_exit(status: i32) -> ! {
    let mut unfinished = unfinished();
    // End the child processes first: one that lived on could make its file again.
    unfinished.programs.iter_mut().for_each(|program| _ = program.kill().and_then(|()| program.wait()));
    unfinished.paths.iter().for_each(|path| remove(path));
    std::process::exit(status)
}

fn remove(path: &Path) {
    _ = std::fs::remove_file(path).or_else(|_| std::fs::remove_dir_all(path));
}

/// A child process, which is killed if the run is interrupted.
pub struct Program {
    id: u32,
    pub stdin: Option<std::process::ChildStdin>,
    pub stderr: Option<std::process::ChildStderr>,
}

impl Program {
    pub fn start(command: &mut Command) -> std::io::Result<Self> {
        let mut unfinished = unfinished();
        let mut child = command.spawn()?;
        let program = Self { id: child.id(), stdin: child.stdin.take(), stderr: child.stderr.take() };
        unfinished.programs.push(child);
        Ok(program)
    }

    /// Waits for the program to exit. Call this only once the program has closed its pipes,
    /// since waiting holds the lock.
    pub fn wait(self) -> std::io::Result<ExitStatus> {
        let mut unfinished = unfinished();
        let own = unfinished.programs.extract_if(.., |child| child.id() == self.id).next();
        own.ok_or(std::io::ErrorKind::NotFound)?.wait()
    }
}

/// A file or a folder that is removed when this value is dropped, or when the run is interrupted.
pub struct Temporary(PathBuf);

impl Temporary {
    pub fn folder() -> Result<Self> {
        let mut unfinished = unfinished();
        let path = tempfile::Builder::new().prefix("gemcube-").tempdir()?.keep();
        unfinished.paths.insert(path.clone());
        Ok(Self(path))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for Temporary {
    fn drop(&mut self) {
        let mut unfinished = unfinished();
        if unfinished.paths.remove(&self.0) {
            remove(&self.0);
        }
    }
}

/// Where a path leads, through links and `..`, whether or not it exists yet.
pub fn resolved(path: &Path) -> PathBuf {
    let step = |so_far: PathBuf, part: Component| {
        let next =
            if part == Component::ParentDir { so_far.parent().unwrap_or(&so_far).into() } else { so_far.join(part) };
        next.canonicalize().unwrap_or(next)
    };
    let whole = |path: &Path| std::path::absolute(path).unwrap_or_default().components().fold(PathBuf::new(), step);
    // A link whose target is not there yet has no canonical form.
    let followed = |link: &PathBuf| Some(whole(&link.with_file_name(link.read_link().ok()?)));
    std::iter::successors(Some(whole(path)), followed).take(MAX_LINKS).last().unwrap_or_default()
}

pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let mut file = Together::default();
    file.add(path, bytes)?;
    file.finish()
}

/// Checks that a file can be written, so that a bad path fails before the work and not after it.
pub fn check_writable(path: &Path) -> Result<()> {
    Pending::new(path).map(drop).with_context(|| refusal(path))
}

/// Files that belong together. None appears until all are written.
#[derive(Default)]
pub struct Together(Vec<Pending>);

impl Together {
    pub fn add(&mut self, path: &Path, bytes: &[u8]) -> Result<()> {
        let (pending, mut file) = Pending::new(path).with_context(|| refusal(path))?;
        file.write_all(bytes).with_context(|| refusal(path))?;
        self.0.push(pending);
        Ok(())
    }

    /// Adds a file that another program writes, to the temporary path that `write` is given.
    pub fn add_with(&mut self, path: &Path, write: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
        let (pending, _) = Pending::new(path).with_context(|| refusal(path))?;
        write(pending.temporary.path()).with_context(|| format!("cannot write {}", path.display()))?;
        self.0.push(pending);
        Ok(())
    }

    pub fn paths(&self) -> Vec<PathBuf> {
        self.0.iter().map(|pending| pending.named.clone()).collect()
    }

    pub fn finish(self) -> Result<()> {
        // This guard is released before `self` is dropped, which takes the lock to remove any
        // file that was not renamed.
        let mut unfinished = unfinished();
        self.0.iter().try_for_each(|Pending { temporary, target, named }| {
            std::fs::rename(temporary.path(), target).with_context(|| refusal(named))?;
            unfinished.paths.remove(temporary.path());
            Ok(())
        })
    }
}

pub fn require_extension(path: &Path, known: &[&str]) -> Result<()> {
    ensure!(
        known.contains(&extension(path).as_str()),
        "cannot tell how to write {}: end its name in .{}",
        path.display(),
        known.join(" or .")
    );
    Ok(())
}

fn refusal(path: &Path) -> String {
    format!("cannot write {} (choose another place)", path.display())
}

/// A temporary file in its target's folder, since a rename is atomic only within one file system.
struct Pending {
    temporary: Temporary,
    /// Where `named` leads.
    target: PathBuf,
    named: PathBuf,
}

impl Pending {
    fn new(path: &Path) -> Result<(Self, File)> {
        ensure!(!path.as_os_str().is_empty(), "it has no name");
        ensure!(!path.as_os_str().as_encoded_bytes().ends_with(b"/"), "it is a folder");
        let target = resolved(path);
        let old = target.symlink_metadata().ok();
        ensure!(!target.is_dir(), "it is a folder");
        ensure!(old.as_ref().is_none_or(|old| old.is_file()), "it is a device, a pipe or a loop of links");
        // Check this ourselves: a rename would replace a read-only file regardless.
        ensure!(old.as_ref().is_none_or(|old| !old.permissions().readonly()), "it is read-only");
        let folder = target.parent().context("it is a folder")?;
        std::fs::create_dir_all(folder).with_context(|| format!("{} cannot be made a folder", folder.display()))?;
        let mut unfinished = unfinished();
        // Create the file with the usual permissions, and not the private ones of a temporary file.
        let made = tempfile::Builder::new().prefix(".gemcube-").make_in(folder, |path| File::create_new(path))?;
        // Ignore a failure here: some file systems have no permissions.
        old.into_iter().for_each(|old| _ = made.as_file().set_permissions(old.permissions()));
        let (file, temporary) = made.keep()?;
        unfinished.paths.insert(temporary.clone());
        Ok((Self { temporary: Temporary(temporary), target, named: path.into() }, file))
    }
}
