//! Which games to play.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use tickwright_runtime::tree_name;

use crate::seed::{Stream, derive};
use crate::{Arena, Error, MatchSetup, PlayerSpec, WorldInfo};

/// Each entrant against each other one. Every deal is played twice, with the players and their decks
/// changing seats, and every pairing gets the same deals.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Batch {
    /// The game that is played.
    pub world: String,
    /// Every deal follows from it.
    pub seed: u64,
    /// As [`MatchSetup::moves`].
    pub moves: String,
    /// How many random moves open each pair of games, if not as many as the world needs.
    pub opening: Option<usize>,
    /// Of each pairing, the one that comes first here is called A.
    pub entrants: Vec<Entrant>,
    /// For each pairing. If odd, the last deal is played once.
    pub games: usize,
    /// Makes it a sequential test of the first pairing, which stops as soon as it has a
    /// [verdict](super::Pairs::verdict). A difference of less Elo than this counts as none.
    pub margin: Option<f64>,
    /// Which part of the games to play, if not all.
    pub shard: Option<Shard>,
    /// Whether to count what each node and each card did.
    pub has_details: bool,
}

/// A player with a deck.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Entrant {
    /// Who plays.
    pub player: PlayerSpec,
    /// The player as it was asked for, which for a tree from outside the project is not its path here.
    pub given: String,
    /// `None` is the world's default.
    pub deck: Option<String>,
    /// Whether it runs on the [old files](super::Lab::with_old).
    pub is_old: bool,
}

impl Entrant {
    /// One that runs on the project's own files.
    pub fn new(player: PlayerSpec, deck: Option<String>) -> Self {
        Self { given: player.to_string(), player, deck, is_old: false }
    }
}

/// One of several equal parts of a batch, written `2/8` and counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Shard {
    pub(super) index: usize,
    pub(super) count: usize,
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parts = text
            .split_once('/')
            .and_then(|(index, count)| index.trim().parse().ok().zip(count.trim().parse().ok()));
        let shard =
            parts.filter(|&(index, count)| (1..=count).contains(&index) && count <= 100_000);
        shard
            .map(|(index, count)| Self { index, count })
            .ok_or_else(|| "a shard is written like 2/8, and they count from 1/8 to 8/8".to_owned())
    }
}

impl TryFrom<String> for Shard {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl Batch {
    /// Between the two players of a match.
    pub fn new(setup: MatchSetup, games: usize) -> Self {
        Self {
            entrants: setup
                .players
                .into_iter()
                .zip(setup.decks)
                .map(|(player, deck)| Entrant::new(player, deck))
                .collect(),
            world: setup.world,
            seed: setup.seed,
            moves: setup.moves,
            opening: None,
            games,
            margin: None,
            shard: None,
            has_details: false,
        }
    }

    /// The places of A and B among the entrants, for each pairing.
    pub fn pairings(&self) -> Vec<[usize; 2]> {
        (0..self.entrants.len())
            .flat_map(|a| (a + 1..self.entrants.len()).map(move |b| [a, b]))
            .collect()
    }

    /// What to call an entrant, with as much as tells it from the others.
    pub fn name(&self, entrant: usize) -> String {
        let Entrant { given, deck, is_old, player } = &self.entrants[entrant];
        let mut name =
            if matches!(player, PlayerSpec::Tree(_)) { tree_name(given) } else { given.clone() };
        if let Some(deck) =
            deck.as_ref().filter(|_| self.entrants.iter().any(|other| other.deck != *deck))
        {
            name = format!("{name} with {deck}");
        }
        let twins = |among: &[Entrant]| {
            among.iter().filter(|other| **other == self.entrants[entrant]).count()
        };
        match (is_old, twins(&self.entrants)) {
            (true, _) => format!("the old {name}"),
            (_, 2..) => format!("{name} {}", twins(&self.entrants[..=entrant])),
            _ => name,
        }
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        if self.entrants.iter().any(|entrant| entrant.player == PlayerSpec::Human) {
            return Err(Error::Unknown("a person can play only at the table".to_owned()));
        } else if self.world == crate::yard::NAME {
            return Err(Error::Unknown(
                "a batch swaps two like seats, and the yard has none; use `play`, or a scenario"
                    .to_owned(),
            ));
        } else if self.entrants.len() < 2 {
            return Err(Error::Unknown(
                "it takes two players, or one player and two decks".to_owned(),
            ));
        }
        Ok(())
    }

    pub(super) fn part(&self) -> Shard {
        self.shard.unwrap_or(Shard { index: 1, count: 1 })
    }

    /// The pairing and the pair that come at a place in this shard's order of play. Pairings take turns, so
    /// that they all have about as many games whenever it is stopped.
    pub(super) fn pair_at(&self, place: usize, pairings: usize) -> (usize, usize) {
        let overall = place * self.part().count + self.part().index - 1;
        (overall % pairings, overall / pairings)
    }

    /// This shard's share, if each pairing has so many pairs.
    fn share_of(&self, pairs: usize) -> usize {
        let Shard { index, count } = self.part();
        pairs.saturating_mul(self.pairings().len()).saturating_sub(index - 1).div_ceil(count)
    }

    /// How many pairs this shard has, counting a last game that is played alone.
    pub(super) fn pairs(&self) -> usize {
        self.share_of(self.games.div_ceil(2))
    }

    /// How many games this shard has, unless it is stopped or comes to a verdict.
    pub fn planned(&self) -> usize {
        self.share_of(self.games / 2).saturating_add(self.pairs())
    }

    /// What plays a game of a pairing. A sits in the first seat if its number is even.
    ///
    /// # Errors
    /// Fails if there is no such world.
    pub fn setup(
        &self,
        arena: &Arena,
        pairing: [usize; 2],
        game: usize,
    ) -> Result<MatchSetup, Error> {
        let entrants = pairing.map(|place| &self.entrants[place]);
        // Ten digits are few enough to type when replaying a game.
        let seed = derive(self.seed, Stream::Pair, game / 2) % 10_000_000_000;
        let mut setup = MatchSetup::new(entrants.map(|entrant| entrant.player.clone()), seed);
        let length =
            self.opening.or(WorldInfo::of(&self.world).map(|world| world.opening)).unwrap_or(0);
        setup.moves = arena.venue(&self.world)?.dealer.clone()?.opening(&self.moves, length, seed);
        (setup.world, setup.decks) =
            (self.world.clone(), entrants.map(|entrant| entrant.deck.clone()));
        Ok(if game.is_multiple_of(2) { setup } else { setup.swapped() })
    }
}
