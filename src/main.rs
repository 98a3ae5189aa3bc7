//! The `tickwright` command.

/// Lua allocates for nearly all that it does, and this takes a fifth off a batch of games.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    tickwright::Application::new().run()
}
