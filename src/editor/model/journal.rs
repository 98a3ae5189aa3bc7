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

use super::sidecar::{self, Stored};
use super::{Content, File, Files, Workspace};

const PREFIX: &str = "unsaved-";

#[derive(Serialize, Deserialize)]
struct Unsaved {
    files: Vec<Entry>,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    path: String,
    /// `None` for a file that was deleted.
    text: Option<String>,
    /// The saved version that it was an edit of, to tell whether the disk has changed since.
    based_on: Option<String>,
}

enum Job {
    Keep(Vec<(String, File)>),
    /// Deletes an orphan, once what it held is safe in our own journal.
    Retire(PathBuf),
}

pub(super) struct Journal {
    jobs: Option<Sender<Job>>,
    errors: Receiver<String>,
    writer: Option<JoinHandle<()>>,
}

impl Journal {
    pub fn new(project: &Path) -> Self {
        let ((jobs, inbox), (failed, errors)) = (channel(), channel());
        let mut writer = Writer { project: project.to_owned(), held: None };
        let writer = std::thread::spawn(move || {
            let mut is_safe = true;
            while let Ok(first) = inbox.recv() {
                let (mut latest, mut orphans) = (None, Vec::new());
                for job in std::iter::once(first).chain(inbox.try_iter()) {
                    match job {
                        Job::Keep(files) => latest = Some(files),
                        Job::Retire(orphan) => orphans.push(orphan),
                    }
                }
                if let Some(result) = latest.map(|files| writer.write(&files)) {
                    // Once is enough to hear that the disk is full.
                    if let (Err(error), true) = (&result, is_safe) {
                        failed
                            .send(format!("unsaved work would not survive a crash: {error:#}"))
                            .ok();
                    }
                    is_safe = result.is_ok();
                }
                orphans.iter().filter(|_| is_safe).for_each(|orphan| remove(orphan));
            }
        });
        Self { jobs: Some(jobs), errors, writer: Some(writer) }
    }

    pub fn keep(&self, files: &Files) {
        self.send(Job::Keep(
            files.dirty().map(|(path, file)| (path.to_owned(), file.clone())).collect(),
        ));
    }

    fn send(&self, job: Job) {
        self.jobs.iter().zip([job]).for_each(|(jobs, job)| drop(jobs.send(job)));
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        self.jobs = None;
        self.writer.take().map(JoinHandle::join);
    }
}

struct Writer {
    project: PathBuf,
    /// Our journal and its lock, while there is unsaved work.
    held: Option<(PathBuf, fs::File)>,
}

impl Writer {
    fn write(&mut self, files: &[(String, File)]) -> Result<()> {
        if files.is_empty() {
            self.held.take().into_iter().for_each(|(journal, _lock)| remove(&journal));
            return Ok(());
        }
        let held = match self.held.take() {
            Some(held) => held,
            None => {
                let (lock, path) = tempfile::Builder::new()
                    .prefix(PREFIX)
                    .suffix(".lock")
                    .tempfile_in(crate::project::scratch(&self.project)?)?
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

impl Workspace {
    /// Brings back the unsaved work of windows that did not close, each as one undo step.
    pub(super) fn recover(&mut self) -> Vec<String> {
        let listing =
            fs::read_dir(self.folder.join(crate::project::SCRATCH)).into_iter().flatten().flatten();
        let mut orphans: Vec<_> =
            listing.map(|entry| entry.path()).filter(|path| is_orphan(path)).collect();
        orphans.sort_by_key(|orphan| orphan.metadata().and_then(|file| file.modified()).ok());
        orphans
            .into_iter()
            .map(|orphan| match sidecar::load(&orphan) {
                Stored::Read(Unsaved { files }) => {
                    let note = self.restore(files);
                    self.journal.send(Job::Retire(orphan));
                    note
                }
                Stored::Newer => format!(
                    "{} holds unsaved work from a newer release of Tickwright, and was left alone",
                    orphan.display()
                ),
                Stored::Unusable => {
                    format!("{} may hold unsaved work, but cannot be read", orphan.display())
                }
            })
            .collect()
    }

    fn restore(&mut self, mut entries: Vec<Entry>) -> String {
        entries.retain(|entry| tickwright_runtime::FileKind::of(&entry.path).is_some());
        let contents = entries.iter().map(|entry| {
            (
                entry.path.clone(),
                entry.text.as_deref().map(|text| Content::read(&entry.path, Ok(text))),
            )
        });
        self.replace("recovery", contents.collect());
        for entry in &entries {
            if let Some(file) = self.files.0.get_mut(&entry.path) {
                file.conflict = file.dirty
                    && file
                        .saved
                        .as_ref()
                        .is_some_and(|saved| Some(&*saved.text()) != entry.based_on.as_deref());
            }
        }
        self.touch();
        let paths: Vec<_> = entries.iter().map(|entry| entry.path.as_str()).collect();
        format!(
            "recovered unsaved work in {}; save to keep it, or undo to drop it",
            paths.join(", ")
        )
    }

    /// Why unsaved work could not be journalled, if that has just started to happen.
    pub fn journal_error(&self) -> Option<String> {
        self.journal.errors.try_recv().ok()
    }

    /// Closes without keeping the unsaved work, as the user chose.
    pub fn discard(&mut self) {
        self.journal.keep(&Files::default());
    }
}
