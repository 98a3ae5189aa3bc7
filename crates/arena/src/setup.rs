//! Who plays what: the names of players, and the setup of a match.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{Error, Search, Worlds};
use tickwright_world::data::data_name;

/// A player, by name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum PlayerSpec {
    /// A person, whose moves come through [`Match::submit`](crate::Match::submit).
    Human,
    /// Any legal move, each as likely as the next.
    Random,
    /// The best single move by the world's evaluation.
    Greedy,
    /// Minimax, max-n, MCTS or Vegas.
    Search(Search),
    /// A tree, by its name or path.
    Tree(String),
    /// A file under `data/npcs/`, by its name.
    Npc(String),
    /// The move that a model under `data/models/` thinks likeliest, by its name.
    Learned(String),
}

impl PlayerSpec {
    /// Whether release 0.1.0 had this player.
    pub(crate) fn fits_first_formats(&self) -> bool {
        !matches!(self, Self::Search(search) if search.to_string().starts_with("maxn"))
    }
}

impl FromStr for PlayerSpec {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Ok(match name {
            "human" => Self::Human,
            "random" => Self::Random,
            "greedy" => Self::Greedy,
            _ if Search::is_meant(name) => Self::Search(name.parse().map_err(Error::Unknown)?),
            _ if let Some(name) = name.strip_prefix("npc:") => Self::Npc(data_name(name.trim())),
            _ if let Some(name) = name.strip_prefix("learned:") => {
                Self::Learned(data_name(name.trim()))
            }
            path => Self::Tree(path.to_owned()),
        })
    }
}

impl fmt::Display for PlayerSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Human => "human",
            Self::Random => "random",
            Self::Greedy => "greedy",
            Self::Search(search) => return search.fmt(f),
            Self::Npc(name) => return f.pad(&format!("npc:{name}")),
            Self::Learned(name) => return f.pad(&format!("learned:{name}")),
            Self::Tree(path) => path,
        })
    }
}

/// Everything that decides a match, apart from the project's files and people's moves.
///
/// The fields `players` and `decks` hold the first two seats. For any number, use [`set_players`](Self::set_players) and the
/// methods that take a seat.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MatchSetup {
    /// The game that is played.
    pub world: String,
    /// The players of the first two seats.
    pub players: [PlayerSpec; 2],
    /// The decks of the first two seats. `None` is the world's default.
    pub decks: [Option<String>; 2],
    /// Decides the deal and every player's luck.
    pub seed: u64,
    /// Moves that are made before the players take over: `0 3 5`, or `keep, mulligan 1, end`.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub moves: String,
    /// The path of a scenario to start from, in place of a deal.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scenario: Option<String>,
    /// The option `map`, in a world that has one. See [`option`](Self::option).
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub map: Option<String>,
    /// In real time: the actor to trace, if not the first that runs the first seat's tree. It changes nothing that happens.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub watched: Option<usize>,
    /// The world's other options, where they are not the defaults.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub options: BTreeMap<String, String>,
    /// Whether a [sandbox](crate::sandbox) stands in for the world.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_sandbox: bool,
    /// The player and the deck of each seat after the second.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    more_seats: Vec<(PlayerSpec, Option<String>)>,
    /// Whether the second seat is empty.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_solo: bool,
}

impl MatchSetup {
    /// Sets up a match of the default world, Fantasy Markets, with the default decks.
    pub fn new(players: [PlayerSpec; 2], seed: u64) -> Self {
        Self {
            world: Worlds::built_in().default_world().name.clone(),
            players,
            decks: [None, None],
            seed,
            moves: String::new(),
            scenario: None,
            map: None,
            watched: None,
            options: BTreeMap::new(),
            is_sandbox: false,
            more_seats: Vec::new(),
            is_solo: false,
        }
    }

    /// Sets up a match of any world, with a seat for each player.
    ///
    /// ```
    /// use tickwright_arena::{MatchSetup, PlayerSpec};
    ///
    /// let setup = MatchSetup::of("hearts", vec![PlayerSpec::Greedy; 4], 1);
    /// assert_eq!(setup.seats(), 4);
    /// ```
    pub fn of(world: &str, players: Vec<PlayerSpec>, seed: u64) -> Self {
        let mut setup = Self::new([PlayerSpec::Human, PlayerSpec::Human], seed);
        setup.world = world.to_owned();
        setup.set_players(players);
        setup
    }

    /// Sets up one tree or NPC in a [sandbox](crate::sandbox), which stands in for a world that is not here.
    pub fn sandbox(world: &str, player: PlayerSpec, seed: u64) -> Self {
        Self { is_sandbox: true, ..Self::of(world, vec![player], seed) }
    }

    /// Counts the seats.
    pub fn seats(&self) -> usize {
        if self.is_solo { 1 } else { 2 + self.more_seats.len() }
    }

    /// Gives each seat's player, in order.
    pub fn all_players(&self) -> impl Iterator<Item = &PlayerSpec> + Clone {
        (0..self.seats()).map(|seat| self.player(seat))
    }

    /// Gives a seat to each of these players, or with none one seat to a person. Seats that stay keep their decks.
    pub fn set_players(&mut self, players: Vec<PlayerSpec>) {
        self.is_solo = players.len() < 2;
        self.players = [PlayerSpec::Human, PlayerSpec::Human];
        self.more_seats.resize(players.len().saturating_sub(2), (PlayerSpec::Human, None));
        if self.is_solo {
            self.decks[1] = None;
        }
        for (seat, player) in players.into_iter().enumerate() {
            *self.player_mut(seat) = player;
        }
    }

    /// Gives a seat's player. This and the next three panic if there is no such seat.
    pub fn player(&self, seat: usize) -> &PlayerSpec {
        if seat < 2 { &self.players[seat] } else { &self.more_seats[seat - 2].0 }
    }

    /// Gives a seat's player, to change it.
    pub fn player_mut(&mut self, seat: usize) -> &mut PlayerSpec {
        if seat < 2 { &mut self.players[seat] } else { &mut self.more_seats[seat - 2].0 }
    }

    /// Gives the deck that a seat names, if it names one.
    pub fn deck(&self, seat: usize) -> Option<&str> {
        if seat < 2 { &self.decks[seat] } else { &self.more_seats[seat - 2].1 }.as_deref()
    }

    /// Gives a seat's deck, to change it.
    pub fn deck_mut(&mut self, seat: usize) -> &mut Option<String> {
        if seat < 2 { &mut self.decks[seat] } else { &mut self.more_seats[seat - 2].1 }
    }

    /// Gives the value that has been chosen for an option, if one has.
    pub fn option(&self, name: &str) -> Option<&str> {
        self.all_options().find(|(known, _)| *known == name).map(|(_, value)| value)
    }

    /// Gives each option that has been chosen, with its value.
    pub fn all_options(&self) -> impl Iterator<Item = (&str, &str)> {
        let others = self.options.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        self.map.as_deref().map(|map| ("map", map)).into_iter().chain(others)
    }

    /// Chooses a value for one of the world's options.
    pub fn set_option(&mut self, name: &str, value: &str) {
        if name == "map" {
            self.map = Some(value.to_owned());
        } else {
            self.options.insert(name.to_owned(), value.to_owned());
        }
    }

    /// Gives the same deal with each player, and its deck, one seat further on. Two players change seats.
    #[must_use]
    pub fn swapped(self) -> Self {
        self.rotated(1)
    }

    /// Gives the same deal with each player, and its deck, so many seats further round the table.
    #[must_use]
    pub fn rotated(self, places: usize) -> Self {
        let mut rotated = self.clone();
        for seat in 0..self.seats() {
            let to = (seat + places) % self.seats();
            *rotated.player_mut(to) = self.player(seat).clone();
            *rotated.deck_mut(to) = self.deck(seat).map(str::to_owned);
        }
        rotated
    }

    /// Whether it is of a built-in world that runs in real time. For any world, ask its spec, the match or the replay.
    pub fn is_real_time(&self) -> bool {
        Worlds::built_in().spec(&self.world).is_ok_and(|spec| spec.is_real_time())
    }

    /// Whether release 0.1.0 could have read it, so that its replay can be written in the format of that release.
    pub(crate) fn fits_first_formats(&self) -> bool {
        self.seats() == 2
            && self.options.is_empty()
            && self.all_players().all(PlayerSpec::fits_first_formats)
    }
}
