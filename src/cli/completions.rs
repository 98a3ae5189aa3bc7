//! `tickwright completions` prints a script that completes commands in a shell.

use clap::CommandFactory;

use super::context::{program_name, say};
use super::{Cli, Passed};

/// Prints a script that completes commands and options in your shell
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  tickwright completions bash > ~/.local/share/bash-completion/completions/tickwright"
)]
pub struct Args {
    /// Which shell
    shell: clap_complete::Shell,
}

pub fn run(args: &Args) -> anyhow::Result<Passed> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), program_name(), &mut script);
    say(String::from_utf8(script)?.trim_end())?;
    Ok(true)
}
