//! `tickwright new` makes a project from the starter or a template.

use std::path::PathBuf;

use super::Passed;
use super::batches::command;
use super::context::say;
use crate::project::{self, Template};

/// Makes a project from the starter or a template, with completion set up for code editors
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  tickwright new my-npcs\n  tickwright new my-game --template board"
)]
pub struct Args {
    /// Where to make it
    dir: PathBuf,
    /// What it starts with
    #[arg(long, value_enum, default_value_t = Template::Starter, ignore_case = true)]
    template: Template,
    /// Short for --template empty
    #[arg(long, conflicts_with = "template")]
    empty: bool,
}

pub fn run(args: &Args, worlds: &tickwright_arena::Worlds) -> anyhow::Result<Passed> {
    project::create(worlds, &args.dir, if args.empty { Template::Empty } else { args.template })?;
    let opening = command([args.dir.display().to_string()]);
    say(format_args!("Made the project. Open it with: {opening}"))?;
    Ok(true)
}
