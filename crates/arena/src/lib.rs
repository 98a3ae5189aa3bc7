//! Worlds to test NPCs in, the matches played there, and batches of them.
//!
//! The arena uses only the runtime's public API, so whatever these worlds do, a game can do too.
//! The same files, seed and inputs give the same match, in any process and on any number of threads.

mod arena;
mod blank;
mod check;
pub mod classic;
mod data;
pub mod lab;
pub mod learning;
mod manner;
pub mod markets;
mod matches;
mod meddle;
pub mod npc;
mod players;
mod real_time;
pub mod replay;
pub mod scenario;
mod searching;
mod seed;
pub mod tells;
mod transcript;
mod world;
mod worlds;
pub mod yard;

pub use arena::{Arena, Error};
pub use check::{Checked, check};
pub use data::newer_data;
pub use manner::{Gesture, GestureKind, Manner};
pub use matches::{Match, MatchSetup, Played, Step};
pub use players::{PlayerSpec, TICK};
pub use searching::{Brake, Branch, Finding, Rated, Search};
pub use tickwright_search::{Outcome, Role};
pub use transcript::Transcript;
pub use world::View;
pub use worlds::{WORLDS, WorldInfo};
