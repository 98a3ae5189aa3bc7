//! The Tickwright application: the editor and the command line.
//!
//! To test NPCs in a game of your own, describe it as a [`world`] and give that to an [`Application`]. Your program is then
//! the whole of Tickwright with your game in it; docs/your-game-in-rust.md walks through an example. To run trees in the
//! game that you ship, depend on `tickwright-runtime`.
//!
//! ```no_run
//! # fn my_game() -> tickwright::world::World { unimplemented!() }
//! fn main() -> std::process::ExitCode {
//!     // With no arguments this opens the editor. With some, it runs a command such as `check`.
//!     tickwright::Application::new().world(my_game()).run()
//! }
//! ```

// `println!` and `eprintln!` panic when their reader has gone.
#![warn(clippy::print_stdout, clippy::print_stderr)]

mod application;
mod cli;
mod disk;
mod editor;
mod exchange;
mod lab;
mod project;
mod text;

pub use application::Application;
pub use editor::{App, PanelContext, WorldPanel};
pub use egui;
pub use tickwright_arena as arena;
pub use tickwright_world as world;

/// Runs the `tickwright` command, with the built-in worlds.
#[doc(hidden)]
pub fn main() -> std::process::ExitCode {
    Application::new().run()
}

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/attach.md")]
#[doc = include_str!("../docs/recordings.md")]
#[doc = include_str!("../docs/your-game-in-rust.md")]
struct Manual;
