//! What a search found, in words and numbers. These types are part of the replay format.

use serde::{Deserialize, Serialize};
use tickwright_search::Role;

use super::run::{Found, Values};
use crate::world::{Playable, WIN};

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
    /// The best first.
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
    /// As [`Match::submit`](crate::Match::submit) takes it.
    pub notation: String,
    /// In words.
    pub title: String,
    /// For the searching seat.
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
    /// For the searching seat.
    pub value: f64,
}

impl<G: Playable> Found<G> {
    pub fn finding(&self, search: String) -> Finding {
        let candidates =
            self.analysis.candidates.iter().enumerate().map(|(place, candidate)| Rated {
                notation: candidate.chosen.to_string(),
                title: self.root.title(candidate.chosen),
                value: candidate.value + 0.0,
                is_bound: place > 0 && self.values == Values::Bounds,
                visits: candidate.visits,
            });
        let (mut tree, finite) =
            (Vec::<Branch>::new(), |value: f64| Some(value).filter(|value| value.is_finite()));
        for (visit, title) in self.analysis.tree.iter().zip(&self.titles) {
            tree.push(Branch {
                depth: visit.from.map_or(0, |(above, _)| tree[above].depth.saturating_add(1)),
                title: title.clone(),
                role: visit.role,
                alpha: finite(visit.window.0),
                beta: finite(visit.window.1),
                value: finite(visit.value).unwrap_or_default(),
            });
        }
        Finding {
            search,
            steps: self.analysis.steps,
            depth: self.analysis.depth,
            in_chances: matches!(self.values, Values::Chances | Values::Proof),
            is_proof: self.values == Values::Proof,
            candidates: candidates.collect(),
            line: self
                .line
                .iter()
                .map(|(game, chosen)| (game.to_move().unwrap_or(0), game.title(*chosen)))
                .collect(),
            tree,
        }
    }
}

impl Finding {
    /// A value as people read it: `62%`, `+3.5`, `win`.
    pub fn shown(&self, value: f64) -> String {
        match value {
            _ if self.in_chances => format!("{:.1}%", 100.0 * value),
            WIN | super::run::CUSTOM_WIN => "win".to_owned(),
            _ if [WIN, super::run::CUSTOM_WIN].contains(&-value) => "loss".to_owned(),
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

    /// Roughly.
    pub(crate) fn bytes(&self) -> usize {
        2 * (size_of_val(&self.candidates[..])
            + size_of_val(&self.line[..])
            + size_of_val(&self.tree[..]))
    }
}
