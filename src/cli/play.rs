//! `tickwright play` plays one game, and tells it move by move.

use std::path::PathBuf;

use serde_json::json;
use tickwright_arena::Step;
use tickwright_arena::replay::Recorder;
use tickwright_runtime::{Errors, LogKind};

use super::Passed;
use super::context::{Context, remark, report, say};
use super::program::ProgramArgs;
use super::seats::Seats;
use crate::disk::replays;
use crate::lab::report::words::{ending, player_name};

/// Plays one game, with A in the first seat, and tells it move by move
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tickwright play starter greedy --seed 7 --deck-b reborn")]
pub struct Args {
    #[command(flatten)]
    pub seats: Seats,
    /// Write a replay, which `replay` verifies and the editor opens. With --program, it is a recording
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    pub program: ProgramArgs,
}

pub fn run(args: &Args, context: &Context) -> anyhow::Result<Passed> {
    let (arena, setup) = args.seats.prepare(context)?;
    if let Some(program) = &context.program {
        return program.play(&arena, &setup, args.record.as_deref(), args.json);
    }
    let mut recorder = Recorder::new(&arena, &setup)?;
    if recorder.game().is_real_time() {
        for player in setup.all_players().filter(|player| arena.tree_of(player).is_none()) {
            remark!(
                "warning: `{player}` cannot play in real time, so its actors do only what they would with nobody there"
            );
        }
    }
    let last = loop {
        match recorder.step() {
            Step::Moved(_) | Step::Thinking => {}
            last => break last,
        }
    };
    // First, so that a reader who stops early does not cost the recording.
    if let Some(file) = &args.record {
        replays::write(file, recorder.replay())?;
    }
    tell(&recorder, args.json)?;
    Errors::check(recorder.game().mistake())?;
    match last {
        Step::Blocked(errors) => Err(errors.into()),
        _ => Ok(recorder.game().fault().is_none()),
    }
}

/// The moves and the result. What the trees logged goes to standard error.
pub fn tell(recorder: &Recorder, as_json: bool) -> std::io::Result<()> {
    let replay = recorder.replay();
    let game = recorder.game();
    let name = |seat: usize| player_name(replay.setup(), seat);
    for moment in replay.moments() {
        for line in moment
            .detail
            .iter()
            .flat_map(|detail| &detail.log)
            .filter(|line| line.kind != LogKind::Fault)
        {
            let whose = line.agent.as_deref().map_or_else(|| name(line.seat), str::to_owned);
            remark!("[{whose}] {}", line.text);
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
    let fault = game.fault();
    if let Some((_, fault)) = fault {
        report(&fault.diagnostic);
    }
    let hash = format!("{:016x}", game.hash());
    let seats = 0..replay.setup().seats();
    let winners: Vec<_> = seats
        .clone()
        .filter(|&seat| game.result().is_some_and(|result| result.is_won_by(seat)))
        .collect();
    if as_json {
        let moves = replay.moves().map(|(_, played)| {
            json!({ "seat": played.seat, "move": played.notation, "think_seconds": played.think_seconds, "gestures": played.gestures, "story": played.story, "stalled": played.stalled })
        });
        let winner = if let [only] = winners[..] { Some(only) } else { None };
        let scores: Vec<_> = seats.map(|seat| game.score(seat)).collect();
        return say(
            json!({ "winner": winner, "winners": winners, "scores": scores, "hash": hash, "fault": fault.map(|(_, fault)| fault.to_string()), "moves": moves.collect::<Vec<_>>() }),
        );
    }
    let names: Vec<_> = winners.into_iter().map(name).collect();
    say(format_args!("{}. Hash {hash}.", ending(game.result(), &names, fault.is_some())))
}
