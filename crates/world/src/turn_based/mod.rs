//! Worlds in which seats take turns.

mod builder;
mod calls;
mod conformance;
mod definition;
mod found;
mod game;
mod host;
mod leaning;
mod rehearsal;
mod search_calls;
mod searching;
mod state;

pub use builder::TurnBasedWorld;
pub(crate) use definition::Scripted;
pub use game::{CardsMoved, Past, TurnBased, legal_moves};
