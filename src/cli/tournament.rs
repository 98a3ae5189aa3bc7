//! `tickwright tournament` plays every player against every other, and rates them.

use std::num::NonZeroUsize;

use tickwright_arena::lab::{Batch, Entrant, Shard};

use super::Passed;
use super::batches::{PlayArgs, ReportArgs, play, play_command};
use super::context::{Context, WrongCall};
use super::program::ProgramArgs;
use super::seats::{Field, GameArgs, players};

/// More would make a cross-table that nobody could read.
const MOST_ENTRANTS: usize = 64;

/// Plays every player, with every deck, against every other, and rates them
///
/// Ctrl-C stops it, and gives the results so far.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  tickwright tournament starter rusher greedy mcts:100\n  tickwright tournament starter --decks all"
)]
pub struct Args {
    /// Who plays
    #[arg(required = true, value_name = "PLAYER")]
    pub players: Vec<String>,
    /// The decks that each player enters with, with commas between them, or `all` [default: the world's usual one]
    #[arg(long, value_delimiter = ',', value_name = "DECKS")]
    decks: Vec<String>,
    #[command(flatten)]
    pub game: GameArgs,
    #[command(flatten)]
    field: Field,
    /// How many games for each pairing
    #[arg(long, default_value = "200")]
    games: NonZeroUsize,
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
    let mut sources = context.sources.clone();
    let players = players(&args.players, context, &mut sources)?;
    let others = args.field.entrants(&args.game, context, &mut sources)?;
    let mut lab = context.lab(&context.arena(&sources));
    let world = args.game.world(&lab.arena, &players);
    let decks: Vec<_> = match &args.decks[..] {
        [] => vec![None],
        [all] if all == "all" => lab.arena.decks_in(&world).into_iter().map(Some).collect(),
        named => named.iter().cloned().map(Some).collect(),
    };
    if decks.is_empty() && lab.arena.worlds().spec(&world)?.decks.is_none() {
        return Err(WrongCall(format!("`{world}` is played without decks")).into());
    }
    let mut entrants = Vec::new();
    for (player, given) in players.iter().zip(&args.players) {
        for deck in &decks {
            let mut entrant = Entrant::new(player.clone(), deck.clone());
            entrant.given.clone_from(given);
            entrants.push(entrant);
        }
    }
    let each: Vec<_> = entrants.iter().map(|entrant| entrant.player.clone()).collect();
    let their_decks: Vec<_> = entrants.iter().map(|entrant| entrant.deck.clone()).collect();
    let mut batch = Batch::new(args.game.seated(&lab.arena, each, &their_decks)?, args.games.get());
    batch.entrants = entrants;
    batch.shard = args.shard;
    args.field.arrange(&mut batch, &lab.arena, others)?;
    if batch.entrants.len() > MOST_ENTRANTS {
        return Err(WrongCall(format!(
            "that is {} entrants, and the most is {MOST_ENTRANTS}",
            batch.entrants.len()
        ))
        .into());
    }
    args.playing.prepare(&mut lab, &mut batch);
    args.reporting.tell(&play(&lab, &batch, &args.reporting)?, &|game| {
        play_command(&lab, &batch, context, game)
    })
}
