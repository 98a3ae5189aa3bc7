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
//!
//! # Example
//!
//! The game here is the Nim of [`Game`]'s example, in which whoever takes the last match wins.
//!
//! ```
//! use tickwright_search::{Budget, Game, Minimax};
//! # mod nim { include!(concat!(env!("CARGO_MANIFEST_DIR"), "/doc/nim.rs")); }
//! # use nim::Nim;
//!
//! let game = Nim { heap: 5, mover: 0 };
//! let evaluate = |game: &Nim, seat| game.outcome().map_or(0.5, |outcome| outcome.score(seat));
//! let analysis = Minimax::to_depth(5).search(&game, &Budget::of(10_000), evaluate);
//!
//! // Taking one match leaves four, from which the other seat cannot win.
//! assert_eq!(analysis.best().map(|best| best.chosen), Some(1));
//! ```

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
