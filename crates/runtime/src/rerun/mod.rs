//! Runs a recorded agent again with no game: its own tree to verify the recording, or an edited one to see what that
//! would have done. The editor and the command line are built on this, and it is no part of the stable interface.
#![allow(missing_docs)]

mod again;
mod difference;
mod excerpt;
mod player;
mod take_back;
mod verify;

pub use again::Again;
pub use difference::Difference;
pub use excerpt::{Excerpt, ExcerptTick, Happening};
pub use take_back::{Ending, Supplied, TakeBack};
pub use verify::Verified;

pub use crate::recording::Piece;
pub use crate::trace::{Act, Call, CallRole, Given, Question};

/// Why an agent cannot be run again from some tick.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Obstacle {
    #[error("that tick is no longer on record")]
    NotOnRecord,
    #[error(
        "a Lua action was running here that began before the record does, so this tick can only be viewed"
    )]
    InMidRun,
    #[error("it asks for over 20 times the usual limits on Lua")]
    TooCostly,
    #[error("the recorded files do not load: {}", first_message(.0))]
    OldFiles(crate::Errors),
    #[error("mend this first: {}", first_message(.0))]
    NewFiles(crate::Errors),
    #[error("the recorded tree does not repeat itself: {0}")]
    Differs(Difference),
}

fn first_message(errors: &crate::Errors) -> String {
    let first = errors.diagnostics().first();
    first.map(|first| format!("{}: {}", first.file(), first.message())).unwrap_or_default()
}
