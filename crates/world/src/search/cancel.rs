//! Stops searches and batches from another thread.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// A switch that stops the searches of a match, from any thread. Its clones are the same switch.
#[derive(Clone, Debug, Default)]
pub struct Cancel {
    /// Stops the searches that are players.
    pub(crate) seats: Arc<AtomicBool>,
    /// Stops those that scripts make.
    pub(crate) scripts: Arc<AtomicBool>,
}

impl Cancel {
    /// Makes a seat that is searching give up without a move. The match can go on later, and plays the same.
    pub fn pause(&self) {
        self.seats.store(true, Ordering::Relaxed);
    }

    /// Cuts scripts' searches short as well. That changes their moves, so the match must be thrown away.
    pub fn abort(&self) {
        self.pause();
        self.scripts.store(true, Ordering::Relaxed);
    }

    /// Lets searches run again.
    pub fn release(&self) {
        self.seats.store(false, Ordering::Relaxed);
        self.scripts.store(false, Ordering::Relaxed);
    }

    /// Whether it has been paused or aborted, and not yet released.
    pub fn is_on(&self) -> bool {
        self.seats.load(Ordering::Relaxed)
    }
}
