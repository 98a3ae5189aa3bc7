//! The `tickwright` command.

fn main() -> std::process::ExitCode {
    tickwright::Application::new().run()
}
