//! What a search found, in words and numbers. These types are part of the replay format.

use serde::{Deserialize, Serialize};
use tickwright_search::Role;

/// What a won game is worth to a world's own evaluation.
pub const WIN: f64 = 1000.0;

/// What a won game is worth beside a designer's evaluation, whose scale we do not know.
pub(crate) const CUSTOM_WIN: f64 = 1e9;

/// The result of one search, for people to look at.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Finding {
    /// The search's name.
    pub search: String,
    /// The positions, iterations or playouts that it took.
    pub steps: u64,
    /// How many moves ahead minimax had looked in full. 0 for the others.
    pub depth: u32,
    /// Whether values are chances of winning, from 0 to 1, and not points.
    pub in_chances: bool,
    /// Whether it was a look for a sure win. Then the one candidate wins, or there is none.
    pub is_proof: bool,
    /// The moves that it rated, the best first.
    pub candidates: Vec<Rated>,
    /// The moves that it expects, each with its seat.
    pub line: Vec<(usize, String)>,
    /// The deepest pass of minimax that was small enough to keep, each position before those below it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tree: Vec<Branch>,
}

/// A move that the searching seat could make.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Rated {
    /// The move, as a person would enter it.
    pub notation: String,
    /// The move in words.
    pub title: String,
    /// What it is worth to the searching seat.
    pub value: f64,
    /// Whether the true value may be lower: pruning showed only that it is not the best.
    pub is_bound: bool,
    /// How many of the steps went to it.
    pub visits: u64,
}

/// A position in the tree of a minimax search.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Branch {
    /// How many moves below the root it is.
    pub depth: u8,
    /// The move that leads to it. The root has none.
    pub title: String,
    /// What was done with it.
    pub role: Role,
    /// What the searching seat was already sure of when it got here.
    pub alpha: Option<f64>,
    /// What its rival could already hold it to.
    pub beta: Option<f64>,
    /// What it is worth to the searching seat.
    pub value: f64,
}

impl Finding {
    /// Writes a value as people read it: `62%`, `+3.5`, `win`.
    pub fn shown(&self, value: f64) -> String {
        match value {
            _ if self.in_chances => format!("{:.1}%", 100.0 * value),
            WIN | CUSTOM_WIN => "win".to_owned(),
            _ if [WIN, CUSTOM_WIN].contains(&-value) => "loss".to_owned(),
            _ if value.abs() < 0.005 => "0".to_owned(),
            _ => format!("{:+}", (value * 100.0).round() / 100.0),
        }
    }

    /// What it did, in a phrase: "4 moves deep, 312 positions".
    pub fn effort(&self) -> String {
        match self.depth {
            _ if self.is_proof && self.candidates.is_empty() => {
                format!("no sure win in {} positions", self.steps)
            }
            _ if self.is_proof => format!("a sure win, found in {} positions", self.steps),
            _ if self.in_chances => format!("{} playouts", self.steps),
            1 => format!("1 move deep, {} positions", self.steps),
            depth => format!("{depth} moves deep, {} positions", self.steps),
        }
    }
}
