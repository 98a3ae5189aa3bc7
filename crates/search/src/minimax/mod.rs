//! Minimax and expectimax, deepened a ply at a time.
//!
//! Values are always the root mover's, and every other seat is taken to oppose it, so a seat may move
//! several times in a row.

mod transpositions;
mod walk;

use transpositions::Transpositions;
use walk::{EVERYTHING, Walk};

use crate::simple::after;
use crate::{Analysis, Budget, Candidate, Game, Role};

/// What to expect of a chance node.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Luck {
    /// The mean, by the odds.
    #[default]
    Average,
    /// The outcome that is best for the searching seat.
    Optimistic,
    /// The outcome that is worst for the searching seat.
    Pessimistic,
}

/// The settings of a minimax search. A step of its [`Budget`] is one position visited.
///
/// This finds the winning move in the Nim of [`Game`]'s example.
///
/// ```
/// use tickwright_search::{Budget, Game, Minimax};
/// # mod nim { include!(concat!(env!("CARGO_MANIFEST_DIR"), "/doc/nim.rs")); }
/// # use nim::Nim;
///
/// let game = Nim { heap: 5, mover: 0 };
/// let evaluate = |game: &Nim, seat| game.outcome().map_or(0.5, |outcome| outcome.score(seat));
/// let analysis = Minimax::to_depth(5).search(&game, &Budget::of(10_000), evaluate);
/// assert_eq!(analysis.best().map(|best| best.chosen), Some(1));
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Minimax {
    /// How many moves ahead to look. Outcomes of chance do not count.
    pub depth: u32,
    /// Whether to add the position's [extra depth](Game::extra_depth).
    pub adapts: bool,
    /// Whether to skip what cannot change the result. Without it, this is plain minimax.
    pub prunes: bool,
    /// Whether to find the exact value of every move, and not only of the best. It prunes less.
    pub rates_all: bool,
    /// The most positions to remember, in a game that has [keys](Game::key).
    pub table_slots: usize,
    /// What to expect of chance.
    pub luck: Luck,
    /// The least and the most that the evaluation ever gives. With them, averages are pruned too.
    pub bounds: Option<(f64, f64)>,
    /// The most positions that [`Analysis::tree`] may hold.
    pub most_drawn: usize,
}

impl Minimax {
    /// Makes the settings for alpha-beta search to this depth.
    pub fn to_depth(depth: u32) -> Self {
        Self {
            depth,
            adapts: false,
            prunes: true,
            rates_all: false,
            table_slots: 1 << 18,
            luck: Luck::Average,
            bounds: None,
            most_drawn: 0,
        }
    }

    /// `evaluate(position, seat)` says how good a position is, finished ones included. If the budget
    /// runs out, the result is that of the deepest pass that was completed. Of equal moves, the one
    /// that was found to be good first is best, so a win is not put off.
    pub fn search<G: Game>(
        &self,
        game: &G,
        budget: &Budget,
        evaluate: impl FnMut(&G, usize) -> f64,
    ) -> Analysis<G::Move> {
        self.search_deals(std::slice::from_ref(game), budget, evaluate)
    }

    /// Searches a game with hidden cards. Each move gets its mean over `deals`, which are [samples](Game::sample) of one
    /// observation. The line and the tree are those of the first.
    pub fn search_deals<G: Game>(
        &self,
        deals: &[G],
        budget: &Budget,
        mut evaluate: impl FnMut(&G, usize) -> f64,
    ) -> Analysis<G::Move> {
        let mut moves = Vec::new();
        if let Some(game) = deals.first() {
            game.legal_moves(&mut moves);
        }
        let mut analysis = Analysis::unrated(&moves);
        let Some((game, seat)) = deals.first().and_then(|game| Some((game, game.to_move()?)))
        else {
            return analysis;
        };
        let most = self.depth.max(1).saturating_add(u32::from(self.adapts) * game.extra_depth());
        // Clearing a large table would take longer than a shallow search.
        let slots = self.table_slots.min((256 << (2 * most.min(8))) * deals.len());
        let table =
            Transpositions::new(if self.prunes && game.key().is_some() { slots } else { 0 });
        let mut walk = Walk::new(self, budget, seat, &mut evaluate, table);
        for depth in 1..=most {
            let horizons = walk.horizons;
            let Some(deeper) = pass(&mut walk, deals, &analysis.candidates, depth) else { break };
            let tree = walk.take_tree().unwrap_or(analysis.tree);
            analysis = Analysis { tree, ..deeper };
            if walk.horizons == horizons {
                break;
            }
        }
        Analysis { steps: walk.steps, ..analysis }
    }
}

/// Rates the moves at one depth, in the order that the last pass left them.
fn pass<G: Game>(
    walk: &mut Walk<'_, G>,
    deals: &[G],
    order: &[Candidate<G::Move>],
    depth: u32,
) -> Option<Analysis<G::Move>> {
    let mut analysis = Analysis { depth, ..Analysis::unrated(&[]) };
    let root = walk.draw(None, EVERYTHING);
    let mut best = f64::NEG_INFINITY;
    for &Candidate { chosen, .. } in order {
        // A bound in one deal says nothing of the mean.
        let window = if deals.len() == 1 && !walk.settings.rates_all {
            (best, f64::INFINITY)
        } else {
            EVERYTHING
        };
        let before = walk.steps;
        let mut sum = 0.0;
        let mut lines = [Vec::new(), Vec::new()];
        for (deal, game) in deals.iter().enumerate() {
            let from = root.filter(|_| deal == 0).map(|root| (root, chosen));
            walk.deal = deal as u64;
            sum +=
                walk.value(&after(game, chosen), from, depth - 1, window, &mut lines[deal.min(1)])?;
        }
        let value = sum / deals.len() as f64;
        if value > best || analysis.candidates.is_empty() {
            let below = lines[0].iter().rev().copied();
            best = value;
            analysis.line = std::iter::once(chosen).chain(below).collect();
        }
        analysis.candidates.push(Candidate { chosen, value, visits: walk.steps - before });
    }
    walk.settle(root, Role::Max, best);
    analysis
        .candidates
        .sort_by(|a, b| b.value.partial_cmp(&a.value).unwrap_or(b.value.total_cmp(&a.value)));
    Some(analysis)
}
