//! The thread that owns the Lua VMs and the world, so that nothing a script does can freeze the window.

mod checking;
mod game;
mod messages;
mod outside;
mod session;
mod testing;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

pub use messages::*;
use session::Session;
use tickwright_arena::{Cancel, Worlds};

/// The editor's end of the channels to the worker. The thread ends when this is dropped.
pub struct Worker {
    requests: Sender<Request>,
    events: Receiver<Event>,
    /// Interrupts a search. It is locked around sending a request and around taking requests in, so that it is on only
    /// while a request that wants it is waiting.
    cancel: Arc<Mutex<Cancel>>,
}

impl Worker {
    /// Starts the thread, which calls `wake` after each event.
    pub fn start(worlds: Worlds, wake: impl Fn() + Send + 'static) -> Self {
        let (requests, inbox) = channel();
        let (outbox, events) = channel();
        let cancel = Arc::<Mutex<Cancel>>::default();
        let shared = cancel.clone();
        std::thread::spawn(move || {
            serve(worlds, &inbox, &shared, &|event| {
                outbox.send(event).ok();
                wake();
            });
        });
        Self { requests, events, cancel }
    }

    pub fn send(&self, request: Request) {
        let cancel = locked(&self.cancel);
        match request {
            Request::Start(_) | Request::Attach { .. } => cancel.abort(),
            Request::Attend(_) | Request::Watch(_) | Request::Seek(Seek::Forward(_)) => {}
            _ => cancel.pause(),
        }
        self.requests.send(request).ok();
    }

    pub fn poll(&self) -> Option<Event> {
        self.events.try_recv().ok()
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        locked(&self.cancel).abort();
    }
}

fn locked(cancel: &Mutex<Cancel>) -> MutexGuard<'_, Cancel> {
    cancel.lock().unwrap_or_else(PoisonError::into_inner)
}

fn serve(worlds: Worlds, inbox: &Receiver<Request>, cancel: &Mutex<Cancel>, emit: &dyn Fn(Event)) {
    let mut session = Session::new(worlds, emit, locked(cancel).clone());
    loop {
        let first = match session.due() {
            Some(due) => inbox.recv_timeout(due.saturating_duration_since(Instant::now())),
            None => inbox.recv().map_err(RecvTimeoutError::from),
        };
        if first.as_ref().is_err_and(|error| *error == RecvTimeoutError::Disconnected) {
            return;
        }
        let mut requests = {
            let cancel = locked(cancel);
            cancel.release();
            first.into_iter().chain(inbox.try_iter()).collect::<Vec<_>>().into_iter().peekable()
        };
        let served = catch_unwind(AssertUnwindSafe(|| {
            while let Some(request) = requests.next() {
                // While a slider or the timeline is dragged, requests come faster than a large project allows.
                if !matches!(
                    (&request, requests.peek()),
                    (Request::Load { .. }, Some(Request::Load { .. }))
                        | (Request::Seek(Seek::Step(_)), Some(Request::Seek(Seek::Step(_))))
                ) {
                    session.handle(request);
                }
            }
            session.do_what_is_due();
        }));
        if let Err(panic) = served {
            session.abandon(&crate::text::words::panic_in_words(&*panic));
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use tickwright_arena::{MatchSetup, PlayerSpec};

    use super::*;
    use crate::editor::model::Files;
    use crate::project::STARTER;

    #[test]
    fn a_panic_ends_the_match_and_not_the_worker_and_every_message_survives_serialising() {
        fn through_json<T: serde::Serialize + serde::de::DeserializeOwned>(message: &T) -> T {
            serde_json::from_str(&serde_json::to_string(message).unwrap()).unwrap()
        }
        let worker = Worker::start(Worlds::built_in(), || {});
        let ask = |request, wanted: &dyn Fn(&Event) -> bool| {
            worker.send(through_json(&request));
            // The limit is only there to end a failing test.
            let deadline = Instant::now() + Duration::from_secs(60);
            loop {
                let left = deadline.checked_duration_since(Instant::now()).unwrap_or_default();
                let Ok(event) = worker.events.recv_timeout(left) else {
                    panic!("the worker never answered {}", serde_json::json!(request));
                };
                if wanted(&through_json(&event)) {
                    break;
                }
            }
        };
        let start = || {
            Request::Start(MatchSetup::new(
                [PlayerSpec::Tree("starter".into()), PlayerSpec::Random],
                1,
            ))
        };
        ask(Request::Load { disk: STARTER.clone(), files: Files::default() }, &|event| {
            matches!(event, Event::Checked(_))
        });
        ask(start(), &|event| matches!(event, Event::Started(..)));
        ask(
            Request::Panic,
            &|event| matches!(event, Event::NoMatch(why) if why.contains("on purpose")),
        );
        ask(start(), &|event| matches!(event, Event::Started(..)));
        ask(
            Request::Seek(Seek::Forward(Stride::Tick)),
            &|event| matches!(event, Event::Frame(frame) if frame.moves == 1),
        );
    }
}
