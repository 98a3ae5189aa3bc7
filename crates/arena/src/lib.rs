//! Worlds to test NPCs in, the matches played there, and batches of them.
//!
//! The arena uses only the runtime's public API, so whatever these worlds do, a game can do too.
//! The same files, seed and inputs give the same match, in any process and on any number of threads.

mod arena;
mod check;
mod data;
mod error;
pub mod lab;
pub mod learning;
mod manner;
mod matches;
pub mod npc;
mod players;
mod referee;
pub mod replay;
pub mod scenario;
mod seed;
mod setup;
mod staging;
pub mod tells;
mod transcript;
mod world;

pub use arena::Arena;
pub use check::{Checked, check};
pub use data::{data_name, newer_data, parse_data};
pub use error::Error;
pub use manner::{Gesture, GestureKind, Manner};
pub use matches::{Match, Played, Step};
pub use setup::{MatchSetup, PlayerSpec};
pub use tickwright_search::{Outcome, Role};
pub use transcript::Transcript;
pub use world::list::{WORLDS, WorldInfo};
pub use world::searching::{Brake, Branch, Finding, Rated, Search};
pub use world::{TICK, View, classic, markets, yard};
