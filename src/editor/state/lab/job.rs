//! Long work on a thread of its own, which reports as it goes and can be cancelled.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, channel};

use tickwright_arena::{Cancel, Error};

enum JobUpdate<T> {
    SoFar(T),
    Ended(Result<T, String>),
}

/// Its work is cancelled when it is dropped.
pub struct Job<T> {
    brake: Cancel,
    news: Receiver<JobUpdate<T>>,
    pub latest: Option<T>,
    pub failure: Option<String>,
    pub is_running: bool,
}

impl<T: Send + 'static> Job<T> {
    /// `work` is given a brake to heed, and a way to report.
    pub fn start(
        context: &egui::Context,
        work: impl FnOnce(Cancel, &(dyn Fn(T) + Sync)) -> anyhow::Result<T> + Send + 'static,
    ) -> Self {
        let ((outbox, news), brake, context) = (channel(), Cancel::default(), context.clone());
        let own = brake.clone();
        std::thread::spawn(move || {
            let tell =
                |news| outbox.send(news).into_iter().for_each(|()| context.request_repaint());
            let ended = catch_unwind(AssertUnwindSafe(|| {
                work(own, &|so_far| tell(JobUpdate::SoFar(so_far)))
            }));
            tell(JobUpdate::Ended(match ended {
                Ok(result) => result.map_err(|error| in_words(&error)),
                Err(panic) => {
                    Err(format!("it ended on {}", crate::text::words::panic_in_words(&*panic)))
                }
            }));
        });
        Self { brake, news, latest: None, failure: None, is_running: true }
    }
}

impl<T> Job<T> {
    pub fn poll(&mut self) {
        for news in self.news.try_iter() {
            match news {
                JobUpdate::SoFar(so_far) => self.latest = Some(so_far),
                JobUpdate::Ended(Ok(done)) => (self.latest, self.is_running) = (Some(done), false),
                JobUpdate::Ended(Err(why)) => (self.failure, self.is_running) = (Some(why), false),
            }
        }
    }

    pub fn cancel(&self) {
        self.brake.abort();
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.cancel();
    }
}

/// Without the drawn source lines that a terminal would get.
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
