//! The editor.
//!
//! `model` is the project, with no egui in it. `worker` runs the match on a thread of its own.
//! The panels under `ui` only read state and push [`Action`](action::Action)s, which the app performs
//! between frames.

mod action;
mod app;
mod commands;
mod diagrams;
mod docks;
mod experiment;
pub mod export;
mod fuzzy;
mod icons;
mod job;
mod keyboard;
mod live;
mod model;
mod prefs;
mod seating;
mod state;
mod stopwatch;
pub mod svg;
mod theme;
mod trade;
mod ui;
mod window;
mod worker;

pub use app::App;
pub use window::open_window;
