//! The `tickwright` command.

fn main() -> std::process::ExitCode {
    tickwright::main()
}
