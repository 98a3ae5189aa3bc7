//! Tickwright's whole editor and command line, with a game of its own in them.
//!
//! `cargo run --example prizes -- new my-project` makes a project. docs/your-game-in-rust.md explains each part.

mod game;

fn main() -> std::process::ExitCode {
    tickwright::Application::new().world(game::world()).run()
}
