//! `tickwright luals` brings the definitions for code editors up to date.

use super::Passed;
use super::context::{Context, WrongCall, say};
use crate::project::luals;

/// Brings the definitions for code editors up to date, as after a change to a world's calls
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tickwright luals")]
pub struct Args {}

pub fn run(context: &Context) -> anyhow::Result<Passed> {
    let no_project = || WrongCall("there is no project here to write them into".to_owned());
    let folder = context.folder.as_ref().ok_or_else(no_project)?;
    match &luals::refresh(folder, &context.worlds, &context.sources)?[..] {
        [] => say("They are up to date.")?,
        written => say(format_args!("Wrote {}.", written.join(", ")))?,
    }
    Ok(true)
}
