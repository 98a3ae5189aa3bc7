//! `replay`

use std::path::PathBuf;

use tickwright_arena::replay::Recorder;

use super::Passed;
use super::context::{WrongCall, remark};
use super::play::tell;
use crate::disk::replays;

/// Plays a recorded match again from its own files, and names the first difference
///
/// To watch it instead, open it in the editor: `tickwright FILE`.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  tickwright play starter greedy --record game.replay\n  tickwright replay game.replay"
)]
pub struct Args {
    /// A replay, from `play --record` or the editor
    file: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, worlds: &tickwright_arena::Worlds) -> anyhow::Result<Passed> {
    if !args.file.is_file() {
        return Err(WrongCall(format!("there is no file {}", args.file.display())).into());
    }
    let replay = replays::read(&args.file)?.in_worlds(worlds);
    let again = Recorder::verify(&replay).map_err(|mismatch| {
        anyhow::anyhow!("{} is not verified: {mismatch}", args.file.display())
    })?;
    tell(&again, args.json)?;
    match replay.other_release() {
        None => remark!("Verified: it plays the same again."),
        Some(release) => remark!(
            "Its moves, faults and result are verified. Release {release} recorded it, so its hashes, positions and traces were not compared."
        ),
    }
    Ok(true)
}
