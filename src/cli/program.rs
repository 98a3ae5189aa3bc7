//! Playing in a game's own program: its flags, one game there, and the games that its copies have lost.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, bail};
use serde_json::json;
use tickwright_arena::lab::OutsideGame;
use tickwright_arena::{Arena, MatchSetup};
use tickwright_runtime::Recording;
use tickwright_runtime::attach::copies::{Played, Wanted};

use super::Passed;
use super::context::{Context, Program, WrongCall, remark, report, say};
use super::seats::GameArgs;
use crate::disk::recordings;
use crate::lab::report::words::{ending, player_name};
use crate::text::words::count;

const USUAL_PATIENCE: f64 = 10.0;
/// At most this many lost games are listed one by one.
const MOST_LISTED: usize = 5;

#[derive(clap::Args)]
#[command(next_help_heading = "In your own game")]
pub struct ProgramArgs {
    /// Play in headless copies of this program, which must have `LabCopy`
    #[arg(long, value_name = "FILE")]
    program: Option<PathBuf>,
    /// An argument for that program. It may be given several times
    #[arg(long, value_name = "WORD", requires = "program", allow_hyphen_values = true)]
    arg: Vec<String>,
    /// How long one of its steps may take, before the copy counts as hung [default: 10]
    #[arg(long, value_name = "SECONDS", requires = "program", value_parser = seconds)]
    patience: Option<f64>,
}

fn seconds(text: &str) -> Result<f64, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.3..=3600.0).contains(seconds));
    seconds.ok_or("it is from 0.3 to 3600 seconds")
}

impl ProgramArgs {
    /// Starts the program, if one is named, and makes its world the one that is played.
    pub fn start(&self, mut context: Context, args: &mut GameArgs) -> Result<Context> {
        let Some(file) = self.program.as_ref().map(|file| file.display().to_string()) else {
            return Ok(context);
        };
        let mut flags = vec![format!("--program={file}")];
        flags.extend(self.arg.iter().map(|word| format!("--arg={word}")));
        flags.extend(self.patience.map(|seconds| format!("--patience={seconds}")));
        let patience = Duration::from_secs_f64(self.patience.unwrap_or(USUAL_PATIENCE));
        let game = OutsideGame::start([vec![file], self.arg.clone()].concat(), patience)?;
        let world = game.world();
        let name = &world.spec().name;
        if let Some(other) = args.world.replace(name.clone()).filter(|other| other != name) {
            return Err(WrongCall(format!("that program plays `{name}`, and not `{other}`")).into());
        }
        context.worlds = context.worlds.with(world);
        context.program = Some(Program { game, flags });
        Ok(context)
    }
}

/// Tells of each game whose copy crashed or hung. It passes if there is none.
pub fn report_lost_games(context: &Context) -> Passed {
    let lost = context.program.as_ref().map_or(Vec::new(), |program| program.game.lost_games());
    if !lost.is_empty() {
        remark!("{} came to no end:", count(lost.len(), "game"));
    }
    for game in lost.iter().take(MOST_LISTED) {
        let players: Vec<_> = game.setup.all_players().map(ToString::to_string).collect();
        remark!("  seed {}, with {}: {}", game.setup.seed, players.join(" and "), game.why);
    }
    if lost.len() > MOST_LISTED {
        remark!("  and {} more", lost.len() - MOST_LISTED);
    }
    lost.is_empty()
}

impl Program {
    /// Plays one game and tells how it ended. It may also write a recording of that game's last ticks.
    pub fn play(
        &self,
        arena: &Arena,
        setup: &MatchSetup,
        record: Option<&Path>,
        as_json: bool,
    ) -> Result<Passed> {
        let wanted = if record.is_some() { Wanted::Recording } else { Wanted::Result };
        let Some(played) = self.game.play(arena, setup, wanted)? else {
            bail!("{}", self.game.lost_games().pop().map(|lost| lost.why).unwrap_or_default());
        };
        if let Some(file) = record {
            recordings::write(file, &Recording::parse(played.recording.as_bytes())?)?;
        }
        self.tell(setup, &played, as_json)?;
        Ok(played.fault.is_none())
    }

    fn tell(&self, setup: &MatchSetup, played: &Played, as_json: bool) -> std::io::Result<()> {
        let fault = played.fault.as_ref().map(|(_, fault)| fault);
        if let Some(fault) = fault {
            report(&fault.diagnostic);
        }
        let result = self.game.result_of(played);
        let winners: Vec<_> = (0..setup.seats()).filter(|&seat| result.is_won_by(seat)).collect();
        let hash = format!("{:016x}", played.hashes.last().copied().unwrap_or_default());
        if as_json {
            let winner = if let [only] = winners[..] { Some(only) } else { None };
            return say(json!({
                "winner": winner, "winners": winners, "scores": played.scores, "hash": hash,
                "fault": fault.map(ToString::to_string), "moves": [], "steps": played.steps,
            }));
        }
        let names: Vec<_> = winners.iter().map(|&seat| player_name(setup, seat)).collect();
        let steps = count(played.steps as usize, "step");
        say(format_args!(
            "{}, after {steps}. Hash {hash}.",
            ending(Some(result), &names, fault.is_some())
        ))
    }
}
