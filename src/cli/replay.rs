//! `tickwright replay` plays a replay or a recording again, and names the first difference.

use std::path::PathBuf;

use serde_json::json;
use tickwright_arena::replay::Recorder;

use super::Passed;
use super::context::{WrongCall, remark, say};
use super::play::tell;
use crate::disk::{recordings, replays};
use crate::text::words::count;

/// Plays a replay, or a game's recording, again from its own files, and names the first difference
///
/// To watch it instead, open it in the editor: `tickwright FILE`.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  tickwright play starter greedy --record game.replay\n  tickwright replay game.replay"
)]
pub struct Args {
    /// A replay, from `play --record` or the editor, or a recording from a game's flight recorder
    file: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, worlds: &tickwright_arena::Worlds) -> anyhow::Result<Passed> {
    if !args.file.is_file() {
        return Err(WrongCall(format!("there is no file {}", args.file.display())).into());
    }
    if recordings::is_recording(&args.file) {
        return verify_recording(args);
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

/// Runs each agent again on what the game told it.
fn verify_recording(args: &Args) -> anyhow::Result<Passed> {
    let recording = recordings::read(&args.file)?;
    if let Some(cut) = recordings::cut_in_words(&recording) {
        remark!("warning: {cut}");
    }
    let mut agents = Vec::new();
    let mut ticks = 0;
    let mut failures = 0;
    for agent in recording.agents() {
        let verdict = recording.verify(agent.id);
        let verified = verdict.clone().unwrap_or_default();
        ticks += verified.ticks;
        failures += usize::from(verdict.is_err());
        let words = match &verdict {
            Err(why) => format!("not verified: {why}"),
            Ok(_) if verified.only_viewed == 0 => {
                format!("{} verified", count(verified.ticks, "tick"))
            }
            Ok(_) => format!(
                "{} verified, and {} that can only be viewed",
                count(verified.ticks, "tick"),
                verified.only_viewed
            ),
        };
        if !args.json {
            say(format_args!("{}: {words}", agent.name))?;
        }
        agents.push(json!({
            "name": agent.name, "entity": agent.entity, "verified": verified.ticks,
            "only_viewed": verified.only_viewed, "failure": verdict.err().map(|why| why.to_string()),
        }));
    }
    if args.json {
        say(
            json!({ "world": recording.manifest().world, "cut_at": recording.cut_at(), "agents": agents }),
        )?;
    }
    let file = args.file.display();
    anyhow::ensure!(failures == 0, "{file} is not verified, for {}", count(failures, "agent"));
    anyhow::ensure!(ticks > 0, "{file} is not verified: it has no tick that can be run again");
    match recording.other_release() {
        None => remark!("Verified: its agents do the same again."),
        Some(release) => remark!(
            "Its commands and faults are verified. Release {release} recorded it, so its traces were not compared."
        ),
    }
    Ok(true)
}
