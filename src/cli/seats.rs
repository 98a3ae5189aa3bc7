//! The arguments that say who plays, with what, and where.

use std::path::Path;

use anyhow::Result;
use tickwright_arena::{Arena, MatchSetup, PlayerSpec, WORLDS};
use tickwright_runtime::Sources;

use super::context::{Context, WrongCall};
use crate::project;

/// Two players, and their game.
#[derive(clap::Args)]
pub struct Seats {
    /// The first player: `random`, `greedy`, `minimax:DEPTH`, `mcts:ITERATIONS`, `vegas:PLAYOUTS`, `npc:NAME`, or a tree's name or path
    pub a: String,
    /// The second player
    pub b: String,
    #[command(flatten)]
    pub game: Game,
    #[command(flatten)]
    pub decks: Decks,
}

#[derive(clap::Args)]
pub struct Decks {
    /// A's deck [default: one of an NPC's own, else clone]
    #[arg(long, value_name = "DECK")]
    pub deck_a: Option<String>,
    /// B's deck [default: the same]
    #[arg(long, value_name = "DECK")]
    pub deck_b: Option<String>,
}

impl Decks {
    pub fn both(&self) -> [&Option<String>; 2] {
        [&self.deck_a, &self.deck_b]
    }
}

#[derive(clap::Args)]
pub struct Game {
    /// Decides the deals and every player's luck
    #[arg(long, default_value_t = 1)]
    pub seed: u64,
    /// The game: markets, oware, tictactoe, nim, pig or yard [default: the one that a tree names, else markets]
    #[arg(long)]
    pub world: Option<String>,
    /// In the yard, a map under data/maps/ [default: village]
    #[arg(long)]
    map: Option<String>,
    /// Moves to make first: "0 3 5", or in markets "keep, mulligan 1, end"
    #[arg(long, default_value = "", hide_default_value = true)]
    pub moves: String,
}

/// The first of some players that is given as a file.
pub fn tree_file<'a>(players: impl IntoIterator<Item = &'a String>) -> Option<&'a str> {
    players.into_iter().map(String::as_str).find(|player| Path::new(player).is_file())
}

/// A tree from outside the project is added to `sources`.
pub fn player(given: &str, context: &Context, sources: &mut Sources) -> Result<PlayerSpec> {
    match given.parse()? {
        PlayerSpec::Human => {
            Err(WrongCall("a person can play only in the editor".to_owned()).into())
        }
        PlayerSpec::Tree(tree) => {
            Ok(PlayerSpec::Tree(context.tree(&tree, sources)?.unwrap_or(tree)))
        }
        built_in => Ok(built_in),
    }
}

impl Game {
    /// The world that was asked for, or else the first built-in one that a player's tree names.
    pub fn world(&self, arena: &Arena, players: &[PlayerSpec]) -> String {
        let named = || {
            players
                .iter()
                .filter_map(|player| arena.world_of(player))
                .find(|world| WORLDS.contains(&&**world))
        };
        self.world.clone().or_else(named).unwrap_or_else(|| WORLDS[0].to_owned())
    }

    pub fn setup(
        &self,
        arena: &Arena,
        players: [PlayerSpec; 2],
        decks: [&Option<String>; 2],
    ) -> MatchSetup {
        let mut setup = MatchSetup::new(players, self.seed);
        (setup.world, setup.moves) = (self.world(arena, &setup.players), self.moves.clone());
        (setup.decks, setup.map) = (decks.map(Clone::clone), self.map.clone());
        super::stand_ins::note(arena, &setup);
        setup
    }
}

impl Seats {
    pub fn tree_file(&self) -> Option<&str> {
        tree_file([&self.a, &self.b])
    }

    pub fn prepare(&self, context: &Context) -> Result<(Arena, MatchSetup)> {
        let mut sources = context.sources.clone();
        let players =
            [player(&self.a, context, &mut sources)?, player(&self.b, context, &mut sources)?];
        let arena = project::arena(&sources);
        let setup = self.game.setup(&arena, players, self.decks.both());
        Ok((arena, setup))
    }
}
