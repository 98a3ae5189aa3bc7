//! The application as its users meet it: the window through egui_kittest, and the real binary.
#![allow(clippy::unwrap_used)]

mod attach;
mod canvas;
mod card_table;
mod cli;
mod code;
mod corpus;
mod debugger;
mod decks;
mod docs;
mod exchange;
mod exporting;
mod finding;
mod formats;
mod generated;
mod importing;
mod lab;
mod learning;
mod lua_worlds;
#[cfg(unix)]
mod merging;
mod npcs;
mod outputs;
mod pinned;
mod playing;
mod prizes;
mod programs;
mod readable;
mod real_time;
mod recipes;
mod records;
#[cfg(unix)]
mod revisions;
mod safety;
mod stepping;
mod truthful;
mod window;
mod worlds;
mod yard;
