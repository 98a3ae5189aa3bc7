//! The editor.
//!
//! `model` is the project, with no egui in it. `worker` runs the match on a thread of its own.
//! The panels under `ui` only read state and push [`Action`](action::Action)s, which the app performs
//! between frames.

mod action;
mod app;
mod command_list;
mod commands;
pub mod export;
mod live;
mod look;
mod model;
mod prefs;
mod state;
mod ui;
mod worker;

pub use app::{App, open_window};
pub use ui::{Extensions, PanelContext, WorldPanel};
