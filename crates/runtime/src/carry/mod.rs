//! Carries an agent's state from one version of a program to another.
//!
//! A reload and a restored save are the same problem: match the old nodes to the new (`matching`),
//! stop what cannot go on, and move the rest across (`transplant`).

mod matching;
mod reload;
mod save;
mod transplant;

pub use reload::{Change, Fate, Reloaded};
pub use save::SavedAgent;
