//! Limits a search by steps, by time, or by a flag that cancels it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

/// How much a search may do. Each search says what it counts as a step.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Budget {
    /// The search stops after this many steps.
    pub steps: u64,
    /// When to stop at the latest. Results then depend on the machine.
    pub deadline: Option<Instant>,
    /// Stops the search soon after it is set, from any thread.
    pub cancel: Option<Arc<AtomicBool>>,
}

impl Budget {
    /// Makes a budget of this many steps, however long they take.
    pub fn of(steps: u64) -> Self {
        Self { steps, deadline: None, cancel: None }
    }

    /// Counts one more step in `taken`, unless the search must stop. Once it has refused, it always will.
    #[inline]
    pub(crate) fn allows(&self, taken: &mut u64) -> bool {
        let is_cancelled =
            self.cancel.as_ref().is_some_and(|cancel| cancel.load(Ordering::Relaxed));
        // The clock costs as much as a node of a small game.
        let is_late = || {
            self.deadline
                .is_some_and(|deadline| taken.is_multiple_of(64) && deadline <= Instant::now())
        };
        let allowed = *taken < self.steps && !is_cancelled && !is_late();
        *taken += u64::from(allowed);
        allowed
    }
}
