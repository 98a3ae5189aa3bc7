//! The Tickwright application: the editor and the command line.
//!
//! This library exists for the `tickwright` binary, its tests and its benchmark. To run trees in
//! your own game, depend on `tickwright-runtime`.

mod cli;
mod editor;
mod exchange;
mod fields;
mod lab;
mod learning;
mod lua_text;
mod project;
mod replays;
mod save;
mod stored;
mod study;
mod syntax;
mod tells;
mod tuning;
mod words;

#[doc(hidden)]
pub use cli::main;
#[doc(hidden)]
pub use editor::App;

#[cfg(doctest)]
#[doc = concat!(include_str!("../README.md"), include_str!("../docs/attach.md"))]
struct Manual;
