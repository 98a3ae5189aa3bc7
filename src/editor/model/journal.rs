//! The recovery journal: a copy of all unsaved work, so that it outlives a crash.
//!
//! Each window writes its own, on a thread of its own, and holds a lock beside it. The system lets
//! go of the lock when the process dies, which is how the next window knows that a journal is an orphan.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::JoinHandle;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::{Content, File, Files, sidecar};

const PREFIX: &str = "unsaved-";

#[derive(Serialize, Deserialize)]
pub(super) struct Unsaved {
    pub files: Vec<Entry>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Entry {
    pub path: String,
    /// The unsaved text, or `None` for a file that was deleted.
    pub text: Option<String>,
    /// The saved version that it was an edit of, to tell whether the disk has changed since.
    pub based_on: Option<String>,
}

enum JournalTask {
    Keep(Vec<(String, File)>),
    /// Deletes an orphan, once what it held is safe in our own journal.
    Retire(PathBuf),
}

pub(super) struct Journal {
    tasks: Option<Sender<JournalTask>>,
    errors: Receiver<String>,
    writer: Option<JoinHandle<()>>,
}

impl Journal {
    /// Lists the journals of windows that did not close, the oldest first.
    pub fn orphans(project: &Path) -> Vec<PathBuf> {
        let listing =
            fs::read_dir(project.join(crate::project::SCRATCH)).into_iter().flatten().flatten();
        let mut orphans: Vec<_> =
            listing.map(|entry| entry.path()).filter(|path| is_orphan(path)).collect();
        orphans.sort_by_key(|orphan| orphan.metadata().and_then(|file| file.modified()).ok());
        orphans
    }

    pub fn retire(&self, orphan: PathBuf) {
        self.send(JournalTask::Retire(orphan));
    }

    pub fn error(&self) -> Option<String> {
        self.errors.try_recv().ok()
    }

    pub fn new(project: &Path) -> Self {
        let (tasks, inbox) = channel();
        let (failures, errors) = channel();
        let writer = Writer { project: project.to_owned(), held: None };
        let writer = std::thread::spawn(move || writer.serve(&inbox, &failures));
        Self { tasks: Some(tasks), errors, writer: Some(writer) }
    }

    pub fn keep(&self, files: &Files) {
        self.send(JournalTask::Keep(
            files.dirty().map(|(path, file)| (path.to_owned(), file.clone())).collect(),
        ));
    }

    fn send(&self, task: JournalTask) {
        if let Some(tasks) = &self.tasks {
            tasks.send(task).ok();
        }
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        self.tasks = None;
        if let Some(writer) = self.writer.take() {
            writer.join().ok();
        }
    }
}

struct Writer {
    project: PathBuf,
    /// Our journal and its lock, while there is unsaved work.
    held: Option<(PathBuf, fs::File)>,
}

impl Writer {
    /// Does tasks until the journal is dropped. Of the versions that are waiting, only the latest is written.
    fn serve(mut self, inbox: &Receiver<JournalTask>, failures: &Sender<String>) {
        let mut is_safe = true;
        while let Ok(first) = inbox.recv() {
            let mut latest = None;
            let mut orphans = Vec::new();
            for task in std::iter::once(first).chain(inbox.try_iter()) {
                match task {
                    JournalTask::Keep(files) => latest = Some(files),
                    JournalTask::Retire(orphan) => orphans.push(orphan),
                }
            }
            if let Some(files) = latest {
                let result = self.write(&files);
                // Once is enough to hear that the disk is full.
                if is_safe && let Err(error) = &result {
                    failures
                        .send(format!("unsaved work would not survive a crash: {error:#}"))
                        .ok();
                }
                is_safe = result.is_ok();
            }
            if is_safe {
                for orphan in &orphans {
                    remove(orphan);
                }
            }
        }
    }

    fn write(&mut self, files: &[(String, File)]) -> Result<()> {
        if files.is_empty() {
            if let Some((journal, _lock)) = self.held.take() {
                remove(&journal);
            }
            return Ok(());
        }
        let scratch = crate::project::scratch(&self.project)?;
        // Without its lock, which goes if the folder is cleaned, another window would take our journal for an orphan.
        let held =
            match self.held.take().filter(|(journal, _)| journal.with_extension("lock").exists()) {
                Some(held) => held,
                None => {
                    let (lock, path) = tempfile::Builder::new()
                        .prefix(PREFIX)
                        .suffix(".lock")
                        .tempfile_in(scratch)?
                        .keep()?;
                    lock.lock()?;
                    (path.with_extension("json"), lock)
                }
            };
        let text =
            |content: &Option<Content>| content.as_ref().map(|content| content.text().to_string());
        let files = files.iter().map(|(path, file)| Entry {
            path: path.clone(),
            text: text(&file.content),
            based_on: text(&file.saved).filter(|_| !file.conflict),
        });
        sidecar::store(&self.held.insert(held).0, &Unsaved { files: files.collect() })
    }
}

fn remove(journal: &Path) {
    for file in [journal, &journal.with_extension("lock")] {
        fs::remove_file(file).ok();
    }
}

fn is_orphan(journal: &Path) -> bool {
    let is_journal = journal.extension().is_some_and(|end| end == "json")
        && journal.file_name().is_some_and(|name| name.to_string_lossy().starts_with(PREFIX));
    is_journal
        && fs::File::open(journal.with_extension("lock"))
            .map_or(true, |lock| lock.try_lock().is_ok())
}
