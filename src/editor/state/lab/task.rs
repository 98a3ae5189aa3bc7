//! Long work on a thread of its own, which reports as it goes and can be cancelled.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, channel};

use tickwright_arena::{Cancel, Error};

use crate::text::words::panic_in_words;

enum TaskUpdate<T> {
    SoFar(T),
    Ended(Result<T, String>),
}

/// Work that is running on another thread, and its latest result. The work is cancelled when this is dropped.
pub struct BackgroundTask<T> {
    cancel: Cancel,
    updates: Receiver<TaskUpdate<T>>,
    /// The result so far, and then the final one.
    pub latest: Option<T>,
    pub failure: Option<String>,
    pub is_running: bool,
}

impl<T: Send + 'static> BackgroundTask<T> {
    /// Starts `work`, which is given a [`Cancel`] to heed and a function that reports a result so far.
    pub fn start(
        context: &egui::Context,
        work: impl FnOnce(Cancel, &(dyn Fn(T) + Sync)) -> anyhow::Result<T> + Send + 'static,
    ) -> Self {
        let (outbox, updates) = channel();
        let cancel = Cancel::default();
        let threads_cancel = cancel.clone();
        let context = context.clone();
        std::thread::spawn(move || {
            let tell = |update| {
                if outbox.send(update).is_ok() {
                    context.request_repaint();
                }
            };
            let result = catching_panics(|| {
                let report = |so_far| tell(TaskUpdate::SoFar(so_far));
                work(threads_cancel, &report).map_err(|error| in_words(&error))
            });
            tell(TaskUpdate::Ended(result));
        });
        Self { cancel, updates, latest: None, failure: None, is_running: true }
    }
}

impl<T> BackgroundTask<T> {
    /// Takes in what the work has reported since the last call.
    pub fn poll(&mut self) {
        for update in self.updates.try_iter() {
            match update {
                TaskUpdate::SoFar(so_far) => self.latest = Some(so_far),
                TaskUpdate::Ended(Ok(done)) => {
                    self.latest = Some(done);
                    self.is_running = false;
                }
                TaskUpdate::Ended(Err(why)) => {
                    self.failure = Some(why);
                    self.is_running = false;
                }
            }
        }
    }

    pub fn cancel(&self) {
        self.cancel.abort();
    }
}

impl<T> Drop for BackgroundTask<T> {
    fn drop(&mut self) {
        self.cancel();
    }
}

/// Runs some work, and turns a panic in it into a failure that a panel can show.
pub(super) fn catching_panics<T>(work: impl FnOnce() -> Result<T, String>) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|panic| Err(format!("it ended on {}", panic_in_words(&*panic))))
}

/// Describes an error for a panel, without the drawn source lines that a terminal would get.
pub fn in_words(error: &anyhow::Error) -> String {
    match error.downcast_ref() {
        Some(Error::Files(errors)) => errors
            .diagnostics()
            .iter()
            .take(3)
            .map(|found| format!("{}: {}\n", found.file(), found.message()))
            .collect(),
        _ => format!("{error:#}"),
    }
}
