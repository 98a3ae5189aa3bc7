//! Numbered pieces of work on several threads, taken up in order however they finish.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use super::Lab;
use crate::{Arena, Error};

struct Queue<T, Take> {
    handed_out: usize,
    taken: usize,
    waiting: BTreeMap<usize, Result<T, Error>>,
    take: Take,
    /// This is set once there is no more to do, and says whether the work failed.
    end: Option<Result<(), Error>>,
}

impl<T, Take: FnMut(T) -> bool> Queue<T, Take> {
    fn add(&mut self, place: usize, done: Result<T, Error>) {
        self.waiting.insert(place, done);
        while self.end.is_none()
            && let Some(result) = self.waiting.remove(&self.taken)
        {
            self.taken += 1;
            match result.map(&mut self.take) {
                Ok(true) => {}
                Ok(false) => self.end = Some(Ok(())),
                Err(error) => self.end = Some(Err(error)),
            }
        }
    }
}

impl Lab {
    /// Does `work` for each number under `count`, until one fails, `take` says no more, or the lab is cancelled.
    pub(crate) fn in_order<T: Send>(
        &self,
        count: usize,
        work: impl Fn(&Self, usize) -> Result<T, Error> + Sync,
        take: impl FnMut(T) -> bool + Send,
    ) -> Result<(), Error> {
        let queue = Mutex::new(Queue {
            handed_out: 0,
            taken: 0,
            waiting: BTreeMap::new(),
            take,
            end: None,
        });
        let serve = |lab: &Self| {
            let mut done = None;
            loop {
                let mut queue = queue.lock().unwrap_or_else(PoisonError::into_inner);
                // What ended after it was cancelled may have been changed by it.
                if let Some((place, done)) = done.take().filter(|_| !lab.brake.is_on()) {
                    queue.add(place, done);
                }
                let place = queue.handed_out;
                if place >= count || queue.end.is_some() || lab.brake.is_on() {
                    return;
                }
                queue.handed_out += 1;
                drop(queue);
                done = Some((place, work(lab, place)));
            }
        };
        let jobs = match self.jobs {
            0 => std::thread::available_parallelism().map_or(1, usize::from),
            jobs => jobs,
        };
        std::thread::scope(|scope| {
            // If the system will not give us a thread, the others do its work.
            for _ in 1..jobs.min(count) {
                let thread = std::thread::Builder::new().stack_size(8 << 20);
                let _ = thread.spawn_scoped(scope, || serve(&self.recompiled()));
            }
            serve(self);
        });
        queue.into_inner().unwrap_or_else(PoisonError::into_inner).end.unwrap_or(Ok(()))
    }

    /// Threads that shared their cards and programs would fight over the counts of references.
    fn recompiled(&self) -> Self {
        let fresh = |arena: &Arena| arena.with_sources(arena.sources());
        Self { arena: fresh(&self.arena), old: self.old.as_ref().map(fresh), ..self.clone() }
    }
}
