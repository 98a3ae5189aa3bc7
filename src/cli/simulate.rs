//! `tickwright simulate` plays many games, and says who is stronger.

use std::num::NonZeroUsize;

use tickwright_arena::lab::{Batch, Shard};

use super::Passed;
use super::batches::{PlayArgs, ReportArgs, play, play_command, reaches, share};
use super::context::{Context, WrongCall};
use super::program::ProgramArgs;
use super::seats::Seats;

/// Plays many games, and says who is stronger
///
/// Each deal is played once for every seat, with the players changing places. Where the seats are unlike roles, nobody moves. Ctrl-C stops it, and gives the results so far.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  tickwright simulate starter greedy --games 1000 --coverage\n  tickwright simulate starter greedy --min-score 65%\n  tickwright simulate yard/guard yard/intruder --games 100\n  tickwright simulate sheep --program target/release/my-game"
)]
pub struct Args {
    #[command(flatten)]
    pub seats: Seats,
    /// How many games
    #[arg(long, default_value = "1000")]
    games: NonZeroUsize,
    /// Fail if A scores less than this: 0.55, or 55%
    #[arg(long, value_name = "SCORE", value_parser = share)]
    min_score: Option<f64>,
    /// Play only this part of the games, such as 2/8, and print JSON for `merge`
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    playing: PlayArgs,
    #[command(flatten)]
    reporting: ReportArgs,
    #[command(flatten)]
    pub program: ProgramArgs,
}

pub fn run(args: &Args, context: &Context) -> anyhow::Result<Passed> {
    if args.shard.is_some() && args.min_score.is_some() {
        return Err(WrongCall(
            "a shard has only part of the games; give --min-score to `merge`".to_owned(),
        )
        .into());
    }
    let (arena, setup) = args.seats.prepare(context)?;
    let mut lab = context.lab(&arena);
    let mut batch = Batch::new(setup, args.games.get());
    args.playing.prepare(&mut lab, &mut batch);
    let given = &args.seats.players;
    for (place, entrant) in batch.entrants.iter_mut().enumerate() {
        entrant.given.clone_from(&given[place.min(given.len() - 1)]);
    }
    batch.shard = args.shard;
    let report = play(&lab, &batch, &args.reporting)?;
    let passed = args.reporting.tell(&report, &|game| play_command(&lab, &batch, context, game))?;
    Ok(reaches(&report, args.min_score) && passed)
}
