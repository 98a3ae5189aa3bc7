//! `new`

use std::path::PathBuf;

use super::Passed;
use super::batches::command;
use super::context::say;
use crate::project::{self, Template};

/// Makes a project from the starter, with completion set up for code editors
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tickwright new my-npcs")]
pub struct Args {
    /// Where to make it
    dir: PathBuf,
    /// Leave out the starter's trees, scripts and cards
    #[arg(long)]
    empty: bool,
}

pub fn run(args: &Args, worlds: &tickwright_arena::Worlds) -> anyhow::Result<Passed> {
    project::create(
        worlds,
        &args.dir,
        if args.empty { Template::Empty } else { Template::Starter },
    )?;
    let opening = command([args.dir.display().to_string()]);
    say(format_args!("Made the project. Open it with: {opening}"))?;
    Ok(true)
}
