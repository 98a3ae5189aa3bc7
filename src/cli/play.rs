//! `play`

use std::path::PathBuf;

use serde_json::json;
use tickwright_arena::Step;
use tickwright_arena::replay::Recorder;
use tickwright_runtime::LogKind;

use super::Passed;
use super::context::{Context, remark, report, say};
use super::seats::Seats;
use crate::replays;

/// Plays one game, with A moving first, and tells it move by move
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tickwright play starter greedy --seed 7 --deck-b reborn")]
pub struct Args {
    #[command(flatten)]
    pub seats: Seats,
    /// Write a replay, which `replay` verifies and the editor opens
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, context: &Context) -> anyhow::Result<Passed> {
    let (arena, setup) = args.seats.prepare(context)?;
    let mut recorder = Recorder::new(&arena, &setup)?;
    while matches!(recorder.step(), Step::Moved(_) | Step::Thinking) {}
    // First, so that a reader who stops early does not cost the recording.
    if let Some(file) = &args.record {
        replays::write(file, recorder.replay())?;
    }
    tell(&recorder, args.json)?;
    Ok(recorder.game().fault().is_none())
}

/// The moves and the result. What the trees logged goes to standard error.
pub fn tell(recorder: &Recorder, as_json: bool) -> std::io::Result<()> {
    let (replay, game) = (recorder.replay(), recorder.game());
    let name = |seat: usize| {
        format!(
            "{} ({})",
            ["A", "B"][seat],
            tickwright_runtime::tree_name(&replay.setup().players[seat].to_string())
        )
    };
    for moment in replay.moments() {
        for line in moment
            .detail
            .iter()
            .flat_map(|detail| &detail.log)
            .filter(|line| line.kind != LogKind::Fault)
        {
            remark!("[{}] {}", name(line.seat), line.text);
        }
        if let Some(played) = moment.played.as_ref().filter(|_| !as_json) {
            say(format_args!(
                "{} {}{}.",
                name(played.seat),
                if played.stalled { "stalls, and so " } else { "" },
                played.story
            ))?;
        }
    }
    let (fault, hash) = (game.fault(), format!("{:016x}", game.hash()));
    fault.iter().for_each(|(_, fault)| report(&fault.diagnostic));
    let winner = fault.map(|(seat, _)| 1 - seat).or(replay.moments()[replay.end()].winner);
    if as_json {
        let moves = replay.moves().map(|(_, played)| {
            json!({ "seat": played.seat, "move": played.notation, "think_seconds": played.think_seconds, "gestures": played.gestures, "story": played.story, "stalled": played.stalled })
        });
        return say(
            json!({ "winner": winner, "hash": hash, "fault": fault.map(|(_, fault)| fault.to_string()), "moves": moves.collect::<Vec<_>>() }),
        );
    }
    let result = match winner {
        Some(seat) => {
            format!("{} wins{}", name(seat), if fault.is_some() { " by forfeit" } else { "" })
        }
        None if game.to_move().is_some() => "The game is unfinished".to_owned(),
        None => "A draw".to_owned(),
    };
    say(format_args!("{result}. Hash {hash}."))
}
