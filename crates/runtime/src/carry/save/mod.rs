//! Saved games: agents as plain data.
//!
//! The structs here are stored formats, for any serde format, whether it describes itself or not. They name nodes by
//! identity, not by their place in a program, so a save still loads after its tree has been edited.

mod agent;
mod checkpoint;
mod record;
mod revive;
mod runtime;

pub use agent::SavedAgent;
pub(crate) use checkpoint::{Checkpoint, LuaActions};
pub(crate) use record::Layout;
pub use runtime::SavedRuntime;

use crate::engine::Engine;
use crate::{AgentId, Diagnostic, LogKind, NodePlace};

/// The report of loading a saved game.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Restored {
    /// Each node that was running and could not go on: a Lua action, or a part of a tree that has been edited. If this
    /// is empty, the game goes on exactly as if it had never been saved.
    pub restarted: Vec<Restarted>,
}

/// A running node that loading has stopped.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Restarted {
    /// Whose node it is.
    pub agent: AgentId,
    /// The node. If its tree no longer has it, this has its label and the place of the nearest node above.
    pub node: NodePlace,
    /// False if its clean-up uses something that could not be saved, such as a coroutine, and gets nil in its place.
    pub is_clean_up_whole: bool,
}

impl Restored {
    /// The log tells of each too, for a game that does not look at the report.
    fn log(&self, engine: &mut Engine) {
        for Restarted { agent, node, is_clean_up_whole } in &self.restarted {
            let warning = if *is_clean_up_whole {
                ""
            } else {
                ", and part of its clean-up could not be saved"
            };
            let notice = format!(
                "`{}` was running when the game was saved, and is restarted{warning}",
                node.label
            );
            engine.log.push(LogKind::Print, Some((*agent, node.clone())), &notice);
        }
    }
}

fn damaged(file: &str, what: &str) -> Diagnostic {
    Diagnostic::error("damaged-save", file, format!("{what} is damaged"))
}

fn newer_format<E: serde::de::Error>(what: &str, found: u32, newest: u32) -> E {
    E::custom(format_args!(
        "this {what} was saved in format {found}, and this release reads up to format {newest}; it needs a newer release of Tickwright"
    ))
}
