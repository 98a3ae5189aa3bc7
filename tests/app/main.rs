//! The application as its users meet it: the window through egui_kittest, and the real binary.
#![allow(clippy::unwrap_used)]

mod canvas;
mod cli;
mod code;
mod debugger;
mod decks;
mod generated;
mod lab;
mod npcs;
mod playing;
mod safety;
mod window;
mod worlds;
