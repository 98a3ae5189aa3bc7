//! Choosing moves in any turn-based game that implements [`Game`].
//!
//! A player is given a seat's [observation](Game::observe), never the true state, so none can
//! see hidden cards. All randomness comes from the [`Rng`] passed in.

mod game;
mod simple;

pub use game::{Game, Outcome, Rng};
pub use simple::{greedy_move, playout, random_move};
