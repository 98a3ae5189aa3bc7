//! Follows a project folder for hot reload.
//!
//! Events only say "look again". Editors save by rename, by remove-and-create or in pieces, so the
//! folder is read afresh once it has been quiet for a moment, and only changed content counts.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::{Duration, Instant};

use notify::{RecursiveMode, Watcher as _};
use walkdir::WalkDir;

use super::Sources;
use super::folder::FOLDERS;

/// Long enough to span the steps of one save, short enough to feel immediate.
const QUIET: Duration = Duration::from_millis(20);
/// A folder that is never quiet is still read this often.
const LONGEST_WAIT: Duration = Duration::from_millis(500);

/// A folder that cannot be read may be gone, and then nothing tells of its return. So it is tried again this often.
const RETRY: Duration = Duration::from_millis(500);

/// Reports a project's [`Sources`] whenever they change on disk. Needs the `watch` feature.
///
/// Files are read on a thread of its own, which ends when the watcher is dropped.
#[derive(Debug)]
pub struct Watcher {
    changes: Receiver<io::Result<Sources>>,
    signals: Sender<Signal>,
}

enum Signal {
    Touched,
    Stop,
}

impl Watcher {
    /// Starts watching, and returns the files as they are now. `wake` is called, on another
    /// thread, each time that [`poll`](Self::poll) has something new.
    ///
    /// # Errors
    /// Fails if the folder cannot be read, or the system refuses to watch it.
    pub fn start(
        folder: impl AsRef<Path>,
        wake: impl Fn() + Send + 'static,
    ) -> io::Result<(Self, Sources)> {
        let (signals, inbox) = channel();
        let (outbox, changes) = channel();
        let touched = signals.clone();
        let system = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            // Our own reads are reported too, and would keep us reading for ever.
            if !event.is_ok_and(|event| event.kind.is_access()) {
                touched.send(Signal::Touched).ok();
            }
        });
        let mut follower = FolderWatch {
            folder: folder.as_ref().to_owned(),
            system: system.map_err(refused)?,
            linked: BTreeSet::new(),
        };
        let first = follower.read()?;
        // `None` while the folder cannot be read.
        let mut known = Some(first.clone());
        std::thread::Builder::new().name("tickwright-watch".into()).spawn(move || {
            while wait_for_change(&inbox, if known.is_some() { Duration::MAX } else { RETRY }) {
                let news = follower.read();
                if news.as_ref().ok() != known.as_ref() {
                    known = news.as_ref().ok().cloned();
                    outbox.send(news).ok();
                    wake();
                }
            }
        })?;
        Ok((Self { changes, signals }, first))
    }

    /// The newest files, if they changed since the last call. Never blocks.
    ///
    /// If the folder can no longer be read, this gives the error once. It gives the files again when they are back.
    pub fn poll(&self) -> Option<io::Result<Sources>> {
        self.changes.try_iter().last()
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        self.signals.send(Signal::Stop).ok();
    }
}

struct FolderWatch {
    folder: PathBuf,
    system: notify::RecommendedWatcher,
    /// The folders that are watched because a link leads into them.
    linked: BTreeSet<PathBuf>,
}

impl FolderWatch {
    /// Watches before it reads, so that no change falls between the two, and does so every time,
    /// since a checkout can replace a whole folder. The rest of the project is not watched: it
    /// may hold a huge `target/` or `.git/`.
    fn read(&mut self) -> io::Result<Sources> {
        if self.folder.is_dir() {
            self.system.watch(&self.folder, RecursiveMode::NonRecursive).map_err(refused)?;
        }
        for folder in FOLDERS.map(|top| self.folder.join(top)) {
            match self.system.watch(&folder, RecursiveMode::Recursive) {
                Err(error) if folder.is_dir() => return Err(refused(error)),
                _ => {}
            }
        }
        self.watch_links();
        Sources::read(&self.folder)
    }

    /// The system tells of a change only to the folder that really holds a file, so that is watched too.
    fn watch_links(&mut self) {
        let mut linked = BTreeSet::new();
        for top in FOLDERS.map(|top| self.folder.join(top)) {
            for entry in WalkDir::new(&top).follow_links(true) {
                // A link to nothing is an error here, and is watched for its target to appear.
                let path =
                    entry.as_ref().map_or_else(|error| error.path(), |entry| Some(entry.path()));
                if let Some(link) = path.filter(|path| path.is_symlink()) {
                    linked.extend(folders_along(link));
                }
            }
        }
        // Targets inside the project's own folders are watched already, and must stay so.
        let own = FOLDERS.map(|top| self.folder.join(top).canonicalize().ok());
        let project = self.folder.canonicalize().ok();
        linked.retain(|folder| {
            Some(folder) != project.as_ref()
                && !own.iter().flatten().any(|top| folder.starts_with(top))
        });
        for gone in self.linked.difference(&linked) {
            _ = self.system.unwatch(gone);
        }
        for folder in &linked {
            // One that cannot be watched is still read, whenever anything else changes.
            _ = self.system.watch(folder, RecursiveMode::NonRecursive);
        }
        self.linked = linked;
    }
}

/// Finds, for each step of a chain of links, the nearest folder above its target that exists.
fn folders_along(link: &Path) -> Vec<PathBuf> {
    const MOST_LINKS: usize = 40;
    let targets = std::iter::successors(Some(link.to_owned()), |link| {
        Some(link.parent()?.join(link.read_link().ok()?))
    });
    let holder =
        |target: PathBuf| target.ancestors().skip(1).find_map(|above| above.canonicalize().ok());
    targets.skip(1).take(MOST_LINKS).filter_map(holder).collect()
}

/// Blocks until a burst of changes is over, or none has come for as long as `patience`. False means stop.
fn wait_for_change(inbox: &Receiver<Signal>, patience: Duration) -> bool {
    match inbox.recv_timeout(patience) {
        Ok(Signal::Touched) => {}
        Err(RecvTimeoutError::Timeout) => return true,
        Ok(Signal::Stop) | Err(RecvTimeoutError::Disconnected) => return false,
    }
    let began = Instant::now();
    loop {
        match inbox.recv_timeout(QUIET) {
            Ok(Signal::Touched) if began.elapsed() < LONGEST_WAIT => {}
            Ok(Signal::Touched) | Err(RecvTimeoutError::Timeout) => return true,
            Ok(Signal::Stop) | Err(RecvTimeoutError::Disconnected) => return false,
        }
    }
}

fn refused(error: notify::Error) -> io::Error {
    io::Error::other(format!("cannot watch for changes: {error}"))
}
