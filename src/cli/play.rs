//! `play`

use serde_json::json;
use tickwright_arena::{Match, Outcome, Step};

use super::Passed;
use super::context::{Context, Seats, report, report_log, say};

/// Plays one game, with A moving first, and tells it move by move
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tickwright play starter greedy --seed 7 --deck-b reborn")]
pub struct Args {
    #[command(flatten)]
    pub seats: Seats,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, context: &Context) -> anyhow::Result<Passed> {
    let (arena, setup) = args.seats.prepare(context)?;
    let names = [format!("A ({})", args.seats.a), format!("B ({})", args.seats.b)];
    let mut game = Match::new(&arena, &setup)?;
    let mut moves = Vec::new();
    let (winner, fault) = loop {
        let step = game.step();
        (0..2).for_each(|seat| game.drain_log(seat).for_each(report_log));
        match step {
            Step::Moved(played) if args.json => moves.push(json!({
                "seat": played.seat, "move": played.notation, "think_seconds": played.think_seconds,
                "story": played.story, "stalled": played.stalled,
            })),
            Step::Moved(played) => say(format_args!(
                "{} {}{}.",
                names[played.seat],
                if played.stalled { "stalls, and so " } else { "" },
                played.story
            ))?,
            Step::Thinking => {}
            Step::Faulted(seat, fault) => break (Some(1 - seat), Some(fault)),
            Step::Over(Outcome::Win(seat)) => break (Some(seat), None),
            _ => break (None, None),
        }
    };
    fault.iter().for_each(|fault| report(&fault.diagnostic));
    let hash = format!("{:016x}", game.hash());
    if args.json {
        say(
            json!({ "winner": winner, "hash": hash, "fault": fault.as_ref().map(ToString::to_string), "moves": moves }),
        )?;
    } else {
        let result = winner.map_or("A draw".to_owned(), |seat| format!("{} wins", names[seat]));
        say(format_args!(
            "{result}{}. Hash {hash}.",
            if fault.is_some() { " by forfeit" } else { "" }
        ))?;
    }
    Ok(fault.is_none())
}
