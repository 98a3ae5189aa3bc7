//! `simulate`

use std::num::NonZeroUsize;

use indicatif::ProgressBar;
use serde_json::json;
use tickwright_arena::{Batch, Forfeit, MatchSetup, Tally};

use super::Passed;
use super::context::{Context, report, say};
use super::seats::Seats;
use crate::words::count;

/// Plays many games, each deal twice with the seats swapped, and says who is stronger
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tickwright simulate starter random --games 1000")]
pub struct Args {
    #[command(flatten)]
    pub seats: Seats,
    /// How many games
    #[arg(long, default_value = "1000")]
    games: NonZeroUsize,
    /// How many threads; the result is the same with any number [default: one a core]
    #[arg(long, value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, context: &Context) -> anyhow::Result<Passed> {
    let (arena, setup) = args.seats.prepare(context)?;
    let mut batch = Batch::new(setup, args.games.get());
    batch.jobs = args.jobs.map_or(0, usize::from);
    let progress = ProgressBar::new(batch.games as u64);
    let tally = batch.run(&arena, || progress.inc(1));
    progress.finish_and_clear();
    let tally = tally?;
    if let Some(forfeit) = &tally.first_forfeit {
        report(&forfeit.fault.diagnostic);
        eprintln!(
            "{} ended in a fault. To see the first:\n  {}",
            count(tally.faults, "game"),
            replay_command(args, context, &batch.setup, forfeit)
        );
    }
    let (rating, hash) = (tally.rating(), format!("{:016x}", tally.hash));
    if args.json {
        say(json!({
            "games": tally.games, "wins": tally.wins, "draws": tally.draws, "first_seat_wins": tally.first_seat_wins,
            "faults": tally.faults, "stalls": tally.stalls, "hash": hash, "score": tally.score(), "pairs": tally.pairs,
            "elo": rating.elo, "elo_interval": rating.interval,
        }))?;
    } else {
        say(summary(&args.seats, &tally, &hash))?;
    }
    Ok(tally.faults == 0)
}

fn summary(Seats { a, b, .. }: &Seats, tally: &Tally, hash: &str) -> String {
    let rating = tally.rating();
    let elo = |elo: Option<f64>, otherwise: &str| {
        elo.map_or(otherwise.to_owned(), |elo| format!("{elo:+.0}"))
    };
    [
        format!("{a} against {b}, {}", count(tally.games, "game")),
        format!(
            "  score       {:.1}% ({} won, {} lost, {} drawn)",
            100.0 * tally.score(),
            tally.wins[0],
            tally.wins[1],
            tally.draws
        ),
        format!(
            "  Elo         {} (95%: {} to {})",
            elo(rating.elo, "unbounded"),
            elo(rating.interval[0], "-inf"),
            elo(rating.interval[1], "+inf")
        ),
        format!(
            "  first seat  won {:.1}%",
            100.0 * tally.first_seat_wins as f64 / tally.games as f64
        ),
        format!("  trouble     {}, {}", count(tally.faults, "fault"), count(tally.stalls, "stall")),
        format!("  hash        {hash}"),
    ]
    .join("\n")
}

fn replay_command(
    args: &Args,
    context: &Context,
    unswapped: &MatchSetup,
    Forfeit { setup, .. }: &Forfeit,
) -> String {
    let mut players = [&args.seats.a, &args.seats.b];
    if setup.players != unswapped.players {
        players.reverse();
    }
    let mut words = vec![
        "tickwright".to_owned(),
        "play".to_owned(),
        players[0].clone(),
        players[1].clone(),
        format!("--seed={}", setup.seed),
    ];
    words.extend(
        (setup.world != tickwright_arena::WORLDS[0]).then(|| format!("--world={}", setup.world)),
    );
    words.extend(
        ["a", "b"]
            .iter()
            .zip(&setup.decks)
            .filter_map(|(seat, deck)| Some(format!("--deck-{seat}={}", deck.as_ref()?))),
    );
    words.extend(
        context
            .folder
            .iter()
            .filter(|folder| *folder != ".")
            .map(|folder| format!("--project={}", folder.display())),
    );
    words.iter().map(|word| quoted(word)).collect::<Vec<_>>().join(" ")
}

/// One word to a POSIX shell, whatever it holds.
fn quoted(word: &str) -> String {
    if word.chars().all(|c| c.is_alphanumeric() || "-_=./".contains(c)) {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}
