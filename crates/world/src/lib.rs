//! Describes a game to Tickwright, so that the editor, the searches and the lab work on it.
//!
//! A *world* is a game that trees play in. To make one:
//!
//! 1. Say what it is like in a [`WorldSpec`]: its name, its seats, its options, and whether anything is hidden.
//! 2. Implement [`TurnBased`] or [`RealTime`] for its state.
//! 3. Put the two together in a [`TurnBasedWorld`] or a [`RealTimeWorld`], and add what the tools should know.
//! 4. Call [`conformance::check`] from a test.
//!
//! ```
//! use tickwright_world::{Game, Outcome, Rng, TurnBased, TurnBasedWorld, Value, WorldSpec};
//!
//! /// Add 1 or 2 in turn. Whoever reaches 10 wins.
//! #[derive(Clone, Default, Hash)]
//! struct Race { total: u8, mover: usize }
//!
//! impl Game for Race {
//!     type Move = u8;
//!     type Observation = Self;
//!
//!     fn to_move(&self) -> Option<usize> { (self.total < 10).then_some(self.mover) }
//!     fn legal_moves(&self, moves: &mut Vec<u8>) { moves.extend(1..=(10 - self.total).min(2)) }
//!     fn apply(&mut self, step: u8) { self.total += step; self.mover = 1 - self.mover }
//!     fn outcome(&self) -> Option<Outcome> { (self.total == 10).then_some(Outcome::Win(1 - self.mover)) }
//!     fn observe(&self, _seat: usize) -> Self { self.clone() }
//!     fn sample(seen: &Self, _: &mut Rng) -> Self { seen.clone() }
//! }
//!
//! impl TurnBased for Race {
//!     fn position(&self, _seat: usize) -> Vec<(&'static str, Value)> { vec![("total", self.total.into())] }
//! }
//!
//! let world = TurnBasedWorld::new(WorldSpec::new("race", "Race to ten"), |_| Race::default()).build();
//! tickwright_world::conformance::check(&world, 20)?;
//! # Ok::<(), tickwright_world::conformance::Violation>(())
//! ```
//!
//! The built-in games, in `tickwright-games`, use only what is documented here.

pub mod conformance;
pub mod data;
mod error;
mod host;
#[doc(hidden)]
pub mod lua;
mod manner;
mod plain_picture;
mod play;
mod promises;
mod real_time;
mod rules;
mod script;
mod search;
mod seed;
mod spec;
mod turn_based;
mod world;

pub use error::Error;
pub use host::Host;
pub use manner::{Gesture, GestureKind, Manner, Mood};
pub use play::{Actor, Deed, Events};
pub use real_time::{RealTime, RealTimeWorld};
pub use rules::{Rules, Seated, Start};
pub use search::{Branch, Cancel, Finding, Rated, Search, WIN};
pub use seed::shuffle_seed;
pub use spec::{
    Decks, FeatureNames, MOST_SEATS, OptionSpec, OptionValues, Pace, Seats, StyleTrait, TICK,
    WorldSpec,
};
pub use tickwright_runtime::{Api, Param, ParamType, Request, Signature, TaskId, Value, picture};
pub use tickwright_search::{Game, Outcome, Rng};
pub use turn_based::{CardsMoved, Past, TurnBased, TurnBasedWorld, legal_moves};
pub use world::World;

/// What `tickwright-arena` drives a world with. It changes with the arena, and a world has no use for it.
#[doc(hidden)]
pub mod engine {
    pub use crate::play::{CONCEDE, Choice, Play, Position, Scene, Simulation, Turns, Unfit};
    pub use crate::search::{Models, Predictor, Searches, predicted};
    pub use crate::seed::{Stream, derive};
    pub use crate::world::Loaded;
}
