//! What a search found, with the positions that give its moves their meaning.

use std::borrow::Borrow;

use tickwright_search::{Analysis, Game};

use super::game::{TurnBased, legal_moves};
use crate::search::{Branch, Finding, Rated};

/// What a search's values are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Values {
    Chances,
    Points,
    /// Points, of which all but the best are upper bounds.
    Bounds,
    /// The one candidate surely wins.
    Proof,
}

pub(super) struct Found<G: Game> {
    pub analysis: Analysis<G::Move>,
    pub values: Values,
    pub root: G,
    /// Each move of the best line, after the position that it is made in.
    pub line: Vec<(G, G::Move)>,
    /// The words for the move to each position of the tree.
    titles: Vec<String>,
}

impl<G: TurnBased> Found<G> {
    pub fn new<Seen>(
        root: &Seen,
        analysis: Analysis<G::Move>,
        values: Values,
        is_guess: bool,
    ) -> Self
    where
        Seen: Game<Move = G::Move> + Borrow<G>,
    {
        let mut game = root.clone();
        let mut line = Vec::new();
        for &chosen in &analysis.line {
            // Past the turn's end, a line would name cards that were only guessed.
            if !legal_moves(&game).contains(&chosen)
                || (is_guess && game.to_move() != root.to_move())
            {
                break;
            }
            line.push((game.borrow().clone(), chosen));
            game.apply(chosen);
        }
        let mut positions: Vec<Seen> = Vec::new();
        let mut titles = Vec::new();
        for visit in &analysis.tree {
            let Some((above, chosen)) = visit.from else {
                titles.push(String::new());
                positions.push(root.clone());
                continue;
            };
            let mut game = positions[above].clone();
            titles.push(game.borrow().describe(chosen));
            game.apply(chosen);
            positions.push(game);
        }
        Self { analysis, values, root: root.borrow().clone(), line, titles }
    }

    /// Puts it in words and numbers.
    pub fn finding(&self, search: String) -> Finding {
        let candidates =
            self.analysis.candidates.iter().enumerate().map(|(place, candidate)| Rated {
                notation: candidate.chosen.to_string(),
                title: self.root.describe(candidate.chosen),
                // Adding zero turns -0 into 0.
                value: candidate.value + 0.0,
                is_bound: place > 0 && self.values == Values::Bounds,
                visits: candidate.visits,
            });
        let finite = |value: f64| value.is_finite().then_some(value);
        let mut tree: Vec<Branch> = Vec::new();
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
        let line = self
            .line
            .iter()
            .map(|(game, chosen)| (game.to_move().unwrap_or(0), game.describe(*chosen)));
        Finding {
            search,
            steps: self.analysis.steps,
            depth: self.analysis.depth,
            in_chances: matches!(self.values, Values::Chances | Values::Proof),
            is_proof: self.values == Values::Proof,
            candidates: candidates.collect(),
            line: line.collect(),
            tree,
        }
    }
}
