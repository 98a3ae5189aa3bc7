//! Scenarios: a position, and what a tree must or must not do there. This plays and captures them.

mod calls;
mod capture;
mod run;

pub use crate::scenario_file::{FOLDER, paths};
pub use capture::{Captured, Expect, OnRecord, capture, keep};
pub use run::{Verdict, run};
