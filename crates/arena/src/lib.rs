//! Matches in any world, their replays and scenarios, and batches of them.
//!
//! An [`Arena`] is a project made ready for some [`Worlds`]: the built-in ones, and any that you add with
//! `tickwright-world`. It asks a world's spec what the world can do, and never goes by its name.
//!
//! The same files, seed and inputs give the same match, in any process and on any number of threads.
//!
//! # Example
//!
//! This plays one game of tic-tac-toe between a search and a random player. [`lab::Lab`] plays many games at once, and
//! [`replay::Recorder`] keeps a replay of one.
//!
//! ```
//! use tickwright_arena::{Arena, Match, MatchSetup, Outcome, PlayerSpec, Step};
//! use tickwright_runtime::{Options, Sources};
//!
//! let arena = Arena::new(&Sources::new(), &Sources::new(), &Options::default());
//! let players = vec!["minimax:9".parse()?, PlayerSpec::Random];
//! let mut game = Match::new(&arena, &MatchSetup::of("tictactoe", players, 1))?;
//! while let Step::Moved(played) = game.step() {
//!     println!("Seat {} {}.", played.seat, played.story);
//! }
//!
//! // The search sees to the end of the game, so it never loses.
//! assert!(matches!(game.outcome(), Some(Outcome::Win(0) | Outcome::Draw)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod arena;
mod built_in;
mod check;
mod features;
pub mod lab;
pub mod learning;
mod manifests;
mod matches;
mod model;
pub mod npc;
mod players;
mod referee;
mod registry;
pub mod replay;
pub mod sandbox;
pub mod scenario;
mod scenario_file;
mod setup;
mod starting;
mod static_text;
mod subject;
pub mod tells;
mod transcript;
mod view;

pub use arena::Arena;
pub use built_in::{WORLDS, WorldInfo};
pub use check::{Checked, IMPORTED, UNWRITTEN, check, unwritten_imports};
pub use matches::{Match, Played, Step};
pub use registry::Worlds;
pub use setup::{MatchSetup, PlayerSpec};
pub use tickwright_games::{classic, markets, yard};
pub use tickwright_search::{Outcome, Role};
pub use tickwright_world::data::{data_name, newer_data, parse_data};
pub use tickwright_world::{
    Branch, Cancel, Error, Finding, Gesture, GestureKind, Manner, Mood, Rated, Search, TICK,
};
pub use transcript::{NotAGame, Transcript};
pub use view::View;

/// The former name of [`Cancel`].
#[deprecated(since = "0.1.1", note = "it is now called `Cancel`")]
pub type Brake = Cancel;
