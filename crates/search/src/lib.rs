//! Choosing moves in any turn-based game that implements [`Game`].
//!
//! | Search | For |
//! |---|---|
//! | [`random_move`], [`greedy_move`] | yardsticks |
//! | [`Minimax`] | two sides, with or without dice; with hidden cards, over several guesses at them |
//! | [`max_n`] | more than two sides |
//! | [`Mcts`] | any game, hidden cards included, with no evaluation needed |
//! | [`Vegas`] | the same, a move deep, with short playouts and an evaluation |
//! | [`prove_win`] | certainty: a forced win, or none found |
//!
//! [`path`] finds ways across grids, waypoints, navigation meshes and any other graph, and [`local`] looks for the
//! best answer to a problem by small changes.
//!
//! Those that allow for hidden cards are given a seat's [observation](Game::observe), never the true
//! state. All randomness comes from the [`Rng`] passed in, and a [`Budget`] counts work and not time, so
//! a search repeats exactly unless it is given a deadline or is cancelled.

mod analysis;
mod budget;
mod game;
pub mod local;
mod max_n;
mod mcts;
mod minimax;
pub mod path;
mod prove;
mod simple;
mod vegas;

pub use analysis::{Analysis, Candidate, Role, Visit};
pub use budget::Budget;
pub use game::{Game, Outcome, Rng};
pub use max_n::max_n;
pub use mcts::Mcts;
pub use minimax::{Luck, Minimax};
pub use prove::prove_win;
pub use simple::{any_of, greedy_move, perft, playout, random_move};
pub use vegas::Vegas;
