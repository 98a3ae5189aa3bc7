//! `tournament`

use std::num::NonZeroUsize;

use tickwright_arena::MatchSetup;
use tickwright_arena::lab::{Batch, Entrant, Lab, Shard};

use super::Passed;
use super::batches::{Running, Telling, play, play_command};
use super::context::{Context, WrongCall};
use super::seats::{Game, player};
use crate::project;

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
    /// The decks that each player enters with, with commas between them, or `all` [default: clone]
    #[arg(long, value_delimiter = ',', value_name = "DECKS")]
    decks: Vec<String>,
    #[command(flatten)]
    game: Game,
    /// How many games for each pairing
    #[arg(long, default_value = "200")]
    games: NonZeroUsize,
    /// Play only this part of the games, such as 2/8, and print JSON for `merge`
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    running: Running,
    #[command(flatten)]
    telling: Telling,
}

pub fn run(args: &Args, context: &Context) -> anyhow::Result<Passed> {
    let mut sources = context.sources.clone();
    let players = args
        .players
        .iter()
        .map(|given| player(given, context, &mut sources))
        .collect::<Result<Vec<_>, _>>()?;
    let mut lab = Lab::new(&project::arena(&sources));
    let decks: Vec<_> = match &args.decks[..] {
        [] => vec![None],
        [all] if all == "all" => lab.arena.decks().into_iter().map(Some).collect(),
        named => named.iter().cloned().map(Some).collect(),
    };
    let mut batch = Batch::new(
        args.game.setup(&lab.arena, [players[0].clone(), players[0].clone()], [&None; 2]),
        args.games.get(),
    );
    (batch.world, batch.shard, batch.entrants) =
        (args.game.world(&lab.arena, &players), args.shard, Vec::new());
    for (player, given) in players.iter().zip(&args.players) {
        for deck in &decks {
            let mut alone = MatchSetup::new([player.clone(), player.clone()], 0);
            alone.world.clone_from(&batch.world);
            alone.decks = [deck.clone(), deck.clone()];
            super::stand_ins::note(&lab.arena, &alone);
            batch.entrants.push(Entrant::new(player.clone(), deck.clone()));
            batch.entrants.last_mut().into_iter().for_each(|entrant| entrant.given = given.clone());
        }
    }
    if batch.entrants.len() > MOST_ENTRANTS {
        return Err(WrongCall(format!(
            "that is {} entrants, and the most is {MOST_ENTRANTS}",
            batch.entrants.len()
        ))
        .into());
    }
    args.running.prepare(&mut lab, &mut batch);
    args.telling.tell(&play(&lab, &batch, &args.telling)?, &|game| {
        play_command(&lab, &batch, context, game)
    })
}
