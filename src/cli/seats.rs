//! The arguments that say who plays, with what, and where.

use std::path::Path;

use anyhow::Result;
use tickwright_arena::lab::{Batch, Entrant};
use tickwright_arena::tells::Subject;
use tickwright_arena::{Arena, MatchSetup, PlayerSpec};
use tickwright_runtime::Sources;

use super::context::{Context, WrongCall};

/// A player for each seat, and their game.
#[derive(clap::Args)]
pub struct Seats {
    /// A player for each seat: `random`, `greedy`, `minimax:DEPTH`, `maxn:DEPTH`, `mcts:ITERATIONS`, `vegas:PLAYOUTS`, `npc:NAME`, or a tree's name or path. The first is called A, the second B, and so on
    #[arg(required = true, value_name = "PLAYER")]
    pub players: Vec<String>,
    #[command(flatten)]
    pub game: GameArgs,
    #[command(flatten)]
    pub decks: Decks,
}

#[derive(clap::Args)]
pub struct Decks {
    /// A's deck [default: one of an NPC's own, else the world's usual one]
    #[arg(long, value_name = "DECK")]
    deck_a: Option<String>,
    /// B's deck [default: the same]
    #[arg(long, value_name = "DECK")]
    deck_b: Option<String>,
    /// Every seat's deck, with commas between them
    #[arg(long, value_name = "DECKS", value_delimiter = ',', conflicts_with_all = ["deck_a", "deck_b"])]
    decks: Vec<String>,
}

impl Decks {
    /// Gives the deck that is named for each seat, as far as any is.
    pub fn by_seat(&self) -> Vec<Option<String>> {
        match &self.decks[..] {
            [] => vec![self.deck_a.clone(), self.deck_b.clone()],
            named => named.iter().map(|deck| (!deck.is_empty()).then(|| deck.clone())).collect(),
        }
    }
}

#[derive(clap::Args)]
pub struct GameArgs {
    /// Decides the deals and every player's luck
    #[arg(long, default_value_t = 1)]
    pub seed: u64,
    /// The game, such as markets, oware, tictactoe, nim, pig or yard [default: the one that a tree names, else the project's own if it has just one, else markets]
    #[arg(long)]
    pub world: Option<String>,
    /// One of the world's options, such as paths=mesh. It may be given several times
    #[arg(long, value_name = "NAME=VALUE", value_parser = option)]
    option: Vec<(String, String)>,
    /// Short for --option map=MAP
    #[arg(long)]
    map: Option<String>,
    /// How many seats there are, where the world allows a choice. The last player fills those that are left over
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=tickwright_world::MOST_SEATS as i64))]
    seats: Option<u8>,
    /// Moves to make first: "0 3 5", or in markets "keep, mulligan 1, end"
    #[arg(long, default_value = "", hide_default_value = true)]
    pub moves: String,
}

fn option(text: &str) -> Result<(String, String), String> {
    let (name, value) = text.split_once('=').ok_or("an option is written as NAME=VALUE")?;
    Ok((name.trim().to_owned(), value.trim().to_owned()))
}

/// Who fills the other seats while candidates take turns in one.
#[derive(clap::Args)]
pub struct Field {
    /// The players of the other seats. The candidates then take turns in one seat, on the same seeds, as they always do in a world that is not one player against another like it [default there: greedy, or each role's usual tree]
    #[arg(long, num_args = 1.., value_name = "PLAYER")]
    against: Vec<String>,
    /// The role that the candidates take, in a world with roles [default: the one whose tree the first is]
    #[arg(long)]
    role: Option<String>,
}

impl Field {
    /// A tree from outside the project is added to `sources`.
    pub fn entrants(
        &self,
        game: &GameArgs,
        context: &Context,
        sources: &mut Sources,
    ) -> Result<Vec<Entrant>> {
        let mut entrants = Vec::new();
        for given in &self.against {
            let mut entrant = Entrant::new(player(given, context, sources)?, None);
            entrant.given.clone_from(given);
            entrants.push(entrant);
        }
        Ok(game.others(entrants))
    }

    pub fn arrange(&self, batch: &mut Batch, arena: &Arena, others: Vec<Entrant>) -> Result<()> {
        Ok(batch.compete(arena, self.role.as_deref(), others)?)
    }
}

/// Gives the first of some players that is given as a file.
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

/// Reads several players, as [`player`] does.
pub fn players(
    given: &[String],
    context: &Context,
    sources: &mut Sources,
) -> Result<Vec<PlayerSpec>> {
    given.iter().map(|given| player(given, context, sources)).collect()
}

impl GameArgs {
    /// Gives the world that was asked for, or else the first of ours that a player's tree names.
    pub fn world(&self, arena: &Arena, players: &[PlayerSpec]) -> String {
        let mut named = players.iter().filter_map(|player| arena.world_of(player));
        let ours = || named.find(|world| arena.worlds().contains(world));
        self.world
            .clone()
            .or_else(ours)
            .unwrap_or_else(|| arena.worlds().usual_world().name.clone())
    }

    /// Repeats the last of a player's opponents, or `greedy`, until there are as many as `--seats` leaves room for.
    pub fn others(&self, mut others: Vec<Entrant>) -> Vec<Entrant> {
        if let Some(seats) = self.seats.map(usize::from).filter(|&seats| seats > others.len()) {
            let last =
                others.last().cloned().unwrap_or_else(|| Entrant::new(PlayerSpec::Greedy, None));
            others.resize(seats - 1, last);
        }
        others
    }

    /// Seats these players, and with `--seats` the last of them again in any seats that are left.
    pub fn setup(
        &self,
        arena: &Arena,
        mut players: Vec<PlayerSpec>,
        decks: &[Option<String>],
    ) -> Result<MatchSetup> {
        if let Some((seats, last)) = self.seats.map(usize::from).zip(players.last().cloned()) {
            if seats < players.len() {
                return Err(WrongCall(format!(
                    "that is {} players, and --seats is {seats}",
                    players.len()
                ))
                .into());
            }
            players.resize(seats, last);
        }
        self.seated(arena, players, decks)
    }

    /// Seats a player against another, which fills all the world's other seats.
    pub fn against(
        &self,
        arena: &Arena,
        player: PlayerSpec,
        other: PlayerSpec,
        decks: &[Option<String>],
    ) -> Result<MatchSetup> {
        let mut players = vec![player, other];
        let usual = arena.worlds().spec(&self.world(arena, &players))?.seats.usual;
        players.resize(self.seats.map_or(usual, usize::from), players[1].clone());
        self.seated(arena, players, decks)
    }

    /// Plays the games of a table through, and gives the seats of one player, or of all.
    pub fn records(
        &self,
        arena: &Arena,
        decks: &[Option<String>],
        file: &Path,
        who: Option<&str>,
    ) -> Result<Subject> {
        let setup = self.against(arena, PlayerSpec::Human, PlayerSpec::Human, decks)?;
        crate::lab::records::subject(arena, &setup, file, who)
    }

    /// Seats just these players.
    pub fn seated(
        &self,
        arena: &Arena,
        players: Vec<PlayerSpec>,
        decks: &[Option<String>],
    ) -> Result<MatchSetup> {
        let is_elsewhere = |world: &String| {
            !arena.worlds().contains(world) && arena.blank_answers(world).is_some()
        };
        let named = players.first().and_then(|player| arena.world_of(player));
        if let Some(world) = self.world.clone().or(named).filter(is_elsewhere) {
            let why =
                format!("`{world}` is played in a program of its own; name that with --program");
            return Err(WrongCall(why).into());
        }
        let mut setup = MatchSetup::of(&self.world(arena, &players), players, self.seed);
        setup.moves.clone_from(&self.moves);
        let spec = arena.worlds().playable(&setup.world)?;
        if spec.seats.check(&spec.name, setup.seats()).is_err() {
            // A file that cannot be read names no world, and is the likelier cause.
            for player in setup.all_players() {
                arena.check_readable(player)?;
            }
        }
        if let Some(map) = self.map.as_ref().filter(|_| spec.option_named("map").is_some()) {
            setup.set_option("map", map);
        }
        spec.resolve_options(&self.option.iter().cloned().collect())?;
        for (name, value) in &self.option {
            setup.set_option(name, value);
        }
        for (seat, deck) in decks.iter().enumerate().filter(|(_, deck)| deck.is_some()) {
            if seat >= setup.seats() {
                return Err(WrongCall("there are more decks than players".to_owned()).into());
            }
            setup.deck_mut(seat).clone_from(deck);
        }
        super::stand_ins::note(arena, &setup);
        Ok(setup)
    }
}

impl Seats {
    pub fn tree_file(&self) -> Option<&str> {
        tree_file(&self.players)
    }

    pub fn prepare(&self, context: &Context) -> Result<(Arena, MatchSetup)> {
        let mut sources = context.sources.clone();
        let players = players(&self.players, context, &mut sources)?;
        let arena = context.arena(&sources);
        let setup = self.game.setup(&arena, players, &self.decks.by_seat())?;
        let seats = &arena.worlds().spec(&setup.world)?.seats;
        match seats.check(&setup.world, setup.seats()) {
            Ok(()) => Ok((arena, setup)),
            Err(refusal)
                if self.game.seats.is_none()
                    && setup.seats() < seats.fewest
                    && seats.are_alike() =>
            {
                let hint = format!("with --seats {}, the last player fills the rest", seats.usual);
                Err(WrongCall(format!("{refusal}; {hint}")).into())
            }
            Err(refusal) => Err(refusal.into()),
        }
    }
}
