//! Who plays what: the names of players, and the setup of a match.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::data::data_name;
use crate::{Error, Search, WORLDS, yard};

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
    /// Minimax, MCTS or Vegas.
    Search(Search),
    /// A tree, by its name or path.
    Tree(String),
    /// A file under `data/npcs/`, by its name.
    Npc(String),
    /// The move that a model under `data/models/` thinks likeliest, by its name.
    Learned(String),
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
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MatchSetup {
    /// The game that is played.
    pub world: String,
    /// By seat. Seat 0 moves first.
    pub players: [PlayerSpec; 2],
    /// By seat. `None` is the world's default.
    pub decks: [Option<String>; 2],
    /// Decides the deal and every player's luck.
    pub seed: u64,
    /// Moves that are made before the players take over: `0 3 5`, or `keep, mulligan 1, end`.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub moves: String,
    /// The path of a scenario to start from, in place of a deal.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scenario: Option<String>,
    /// In the yard: its map, if not the default.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub map: Option<String>,
    /// In the yard: the agent to trace, if not the first that runs the first seat's tree. It changes nothing that happens.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub watched: Option<usize>,
}

impl MatchSetup {
    /// A match of Fantasy Markets, with the default decks.
    pub fn new(players: [PlayerSpec; 2], seed: u64) -> Self {
        Self {
            world: WORLDS[0].to_owned(),
            players,
            decks: [None, None],
            seed,
            moves: String::new(),
            scenario: None,
            map: None,
            watched: None,
        }
    }

    /// The same deal with the players, and their decks, in each other's seats.
    #[must_use]
    pub fn swapped(mut self) -> Self {
        self.players.reverse();
        self.decks.reverse();
        self
    }

    /// Whether each step is a tick of every agent, and not one player's turn to move.
    pub fn is_real_time(&self) -> bool {
        self.world == yard::NAME
    }

    /// In real time: whether a seat is a person's, who may give an order at any moment.
    pub(crate) fn is_steered(&self, seat: usize) -> bool {
        self.is_real_time() && seat == 1 && self.players[1] == PlayerSpec::Human
    }
}
