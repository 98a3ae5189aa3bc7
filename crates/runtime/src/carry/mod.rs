//! Carries an agent's state from one version of a program to another.
//!
//! A reload and a restored save are the same problem: match the old nodes to the new (`matching`),
//! stop what cannot go on, and move the rest across (`transplant`).

mod matching;
mod reload;
mod save;
mod transplant;

pub use reload::{Change, Reloaded};
pub(crate) use save::{Checkpoint, Layout, LuaActions};
pub use save::{Restarted, Restored, SavedAgent, SavedRuntime};

/// What a reload did to a node that was running.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fate {
    /// The node runs on, coroutine and timers included.
    Kept,
    /// The node was halted, and starts again on the next tick: its arguments or its script changed, or
    /// its running child is gone.
    Restarted,
    /// The node was halted: it was deleted, disabled, retyped or moved, or a node above it was stopped.
    Halted,
}
