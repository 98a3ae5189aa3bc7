//! Describes a batch of games: who plays, how often, and on which deals.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use tickwright_runtime::tree_name;

use crate::{Error, MatchSetup, PlayerSpec};

/// Some games to be played. Every one follows from this and its number, and every pairing gets the same deals.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Batch {
    /// The game that is played.
    pub world: String,
    /// Every deal follows from it.
    pub seed: u64,
    /// The moves that are made before the players take over, written as in [`MatchSetup::moves`].
    pub moves: String,
    /// How many random moves open each pair of games, if not as many as the world needs.
    pub opening: Option<usize>,
    /// The players and their decks. In each pairing, the one that comes first here is called A.
    pub entrants: Vec<Entrant>,
    /// How many games each pairing plays. If that is odd, the last deal is played once.
    pub games: usize,
    /// Makes it a sequential test of the first pairing, which stops as soon as it has a
    /// [verdict](super::Pairs::verdict). A difference of less Elo than this counts as none.
    pub margin: Option<f64>,
    /// Which part of the games to play, if not all.
    pub shard: Option<Shard>,
    /// Whether to count what each node and each card did.
    pub has_details: bool,
    /// The world's options, where they are not the defaults.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub options: BTreeMap<String, String>,
    /// How the entrants meet.
    #[serde(default, skip_serializing_if = "Meeting::is_in_pairs")]
    pub meeting: Meeting,
    /// Who fills the other seats, where the entrants play [apart](Meeting::Apart).
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub others: Vec<Entrant>,
    /// The name of each seat's role, unless the seats are alike. The lab fills these in from the world.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub roles: Vec<String>,
    /// How many teams its world has, if it has any. The lab fills this in too.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub teams: Option<usize>,
    /// Whether the lengths of its games are in seconds, and not in turns. The lab fills this in too.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_real_time: bool,
}

/// How the entrants of a batch meet.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Meeting {
    /// Each plays each other one. Every deal is played twice, with the players and their decks changing seats. In a world
    /// where that cannot be done, the lab has two entrants play together, and more play apart.
    #[default]
    InPairs,
    /// All sit at one table. In like seats, each deal is played once for every different seating, with the players moving round. In
    /// unlike roles, each keeps its own, and every game has a deal of its own.
    Together,
    /// The two of a pairing take turns in one seat, on the same deals and against the same [others](Batch::others). A scores
    /// its own result in its games, and the opposite of B's result in B's. So an even score means no difference.
    Apart {
        /// The seat that they take. With none, it moves round with each deal.
        seat: Option<usize>,
    },
}

impl Meeting {
    fn is_in_pairs(&self) -> bool {
        *self == Self::InPairs
    }
}

/// A player with a deck.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Entrant {
    /// Who plays.
    pub player: PlayerSpec,
    /// The player as it was asked for, which for a tree from outside the project is not its path here.
    pub given: String,
    /// The name of its deck, or `None` for the world's default.
    pub deck: Option<String>,
    /// Whether it runs on the [old files](super::Lab::with_old).
    pub is_old: bool,
}

impl Entrant {
    /// Makes an entrant that runs on the project's own files.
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
    /// Makes a batch of the players of a match.
    pub fn new(setup: MatchSetup, games: usize) -> Self {
        let entrant =
            |seat| Entrant::new(setup.player(seat).clone(), setup.deck(seat).map(str::to_owned));
        Self {
            entrants: (0..setup.seats()).map(entrant).collect(),
            options: setup
                .all_options()
                .map(|(name, value)| (name.to_owned(), value.to_owned()))
                .collect(),
            meeting: if setup.seats() == 2 { Meeting::InPairs } else { Meeting::Together },
            others: Vec::new(),
            roles: Vec::new(),
            teams: None,
            is_real_time: false,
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

    /// Gives the places of A and B among the entrants in the first pairing. A lone entrant is both.
    pub fn first_pairing(&self) -> [usize; 2] {
        [0, usize::from(self.entrants.len() > 1)]
    }

    /// Gives the places of A and B among the entrants, for each pairing. Entrants who play together are one pairing.
    pub fn pairings(&self) -> Vec<[usize; 2]> {
        if self.meeting == Meeting::Together {
            return vec![self.first_pairing()];
        }
        (0..self.entrants.len())
            .flat_map(|a| (a + 1..self.entrants.len()).map(move |b| [a, b]))
            .collect()
    }

    /// Says what to call an entrant, with as much as tells it from the others.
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

    /// Whether release 0.1.0 could have played it, so that its results can be written in the format of that release.
    pub fn fits_first_formats(&self) -> bool {
        let has_old_players =
            self.entrants.iter().all(|entrant| entrant.player.fits_first_formats());
        self.meeting == Meeting::InPairs && self.options.is_empty() && has_old_players
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        let fewest = if self.meeting == Meeting::Together { 1 } else { 2 };
        if self
            .entrants
            .iter()
            .chain(&self.others)
            .any(|entrant| entrant.player == PlayerSpec::Human)
        {
            return Err(Error::Unknown("a person can play only at the table".to_owned()));
        } else if self.entrants.len() < fewest {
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
}
