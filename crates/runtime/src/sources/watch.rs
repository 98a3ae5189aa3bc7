//! Follows a project folder for hot reload.
//!
//! Events only say "look again". Editors save by rename, by remove-and-create or in pieces, so the
//! folder is read afresh once it has been quiet for a moment, and only changed content counts.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::{Duration, Instant};

use notify::{RecursiveMode, Watcher as _};

use super::Sources;
use super::folder::FOLDERS;

/// Long enough to span the steps of one save, short enough to feel immediate.
const QUIET: Duration = Duration::from_millis(50);
/// A folder that is never quiet is still read this often.
const LONGEST_WAIT: Duration = Duration::from_millis(500);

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
        let mut follower =
            Follower { folder: folder.as_ref().to_owned(), system: system.map_err(refused)? };
        let first = follower.read()?;
        let mut known = first.clone();
        std::thread::Builder::new().name("tickwright-watch".into()).spawn(move || {
            while wait_for_change(&inbox) {
                let news = match follower.read() {
                    Ok(sources) if sources == known => continue,
                    news => news.inspect(|sources| known = sources.clone()),
                };
                outbox.send(news).ok();
                wake();
            }
        })?;
        Ok((Self { changes, signals }, first))
    }

    /// The newest files, if they changed since the last call. Never blocks.
    pub fn poll(&self) -> Option<io::Result<Sources>> {
        self.changes.try_iter().last()
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        self.signals.send(Signal::Stop).ok();
    }
}

struct Follower {
    folder: PathBuf,
    system: notify::RecommendedWatcher,
}

impl Follower {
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
        Sources::read(&self.folder)
    }
}

/// Blocks until a burst of changes is over. False means stop.
fn wait_for_change(inbox: &Receiver<Signal>) -> bool {
    if !matches!(inbox.recv(), Ok(Signal::Touched)) {
        return false;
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
