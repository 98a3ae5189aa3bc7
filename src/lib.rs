//! The Tickwright application: the editor and the command line.
//!
//! This library exists for the `tickwright` binary, its tests and its benchmark. To run trees in
//! your own game, depend on `tickwright-runtime`.

mod cli;
mod editor;
mod exchange;
mod lab;
mod lua_text;
mod project;
mod replays;
mod save;
mod stored;
mod study;
mod tells;
mod words;

#[doc(hidden)]
pub use cli::main;
#[doc(hidden)]
pub use editor::App;
