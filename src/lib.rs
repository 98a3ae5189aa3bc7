//! The Tickwright application: the editor and the command line.
//!
//! This library exists for the `tickwright` binary, its tests and its benchmark. To run trees in
//! your own game, depend on `tickwright-runtime`.

// `println!` and `eprintln!` panic when their reader has gone.
#![warn(clippy::print_stdout, clippy::print_stderr)]

mod cli;
mod data_files;
mod editor;
mod exchange;
mod fields;
mod game_data;
mod lab;
mod learning;
mod lua_text;
mod overlooked;
mod project;
mod replays;
mod save;
mod stored;
mod study;
mod syntax;
mod tells;
mod tuning;
mod walk;
mod words;

#[doc(hidden)]
pub use cli::main;
#[doc(hidden)]
pub use editor::App;

#[cfg(doctest)]
#[doc = concat!(include_str!("../README.md"), include_str!("../docs/attach.md"))]
struct Manual;
