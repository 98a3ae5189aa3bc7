//! Flat Monte Carlo: short playouts after each move at hand, judged by an evaluation.

use crate::simple::after;
use crate::{Analysis, Budget, Game, Rng, any_of};

/// The settings of a flat Monte Carlo search. A step of its [`Budget`] is one playout.
///
/// The moves take turns. In each round all meet the same hidden cards and the same luck, so that fewer
/// playouts tell them apart.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Vegas {
    /// How many random moves follow the one being tried.
    pub length: usize,
}

impl Vegas {
    /// With playouts of this length.
    pub fn with_length(length: usize) -> Self {
        Self { length }
    }

    /// With random playouts. `evaluate(position, seat)` says how good the end of one is.
    pub fn search<G: Game>(
        &self,
        observation: &G::Observation,
        budget: &Budget,
        rng: &mut Rng,
        mut evaluate: impl FnMut(&G, usize) -> f64,
    ) -> Analysis<G::Move> {
        let mut moves = Vec::new();
        Self::search_guided(observation, budget, rng, |game: &mut G, seat, luck| {
            for _ in 0..self.length {
                moves.clear();
                game.legal_moves(&mut moves);
                let Some(chosen) = any_of(game, &moves, luck) else { break };
                game.apply(chosen);
            }
            evaluate(game, seat)
        })
    }

    /// `rollout(position, seat, rng)` plays a position on in any way, and says how good that was for the seat.
    pub fn search_guided<G: Game>(
        observation: &G::Observation,
        budget: &Budget,
        rng: &mut Rng,
        mut rollout: impl FnMut(&mut G, usize, &mut Rng) -> f64,
    ) -> Analysis<G::Move> {
        let first = G::sample(observation, rng);
        let mut moves = Vec::new();
        first.legal_moves(&mut moves);
        let mut analysis = Analysis::unrated(&moves);
        let Some(seat) = first.to_move() else { return analysis };
        // A move that had been in one round more than another would have met other cards.
        let whole_rounds =
            budget.steps - budget.steps % (moves.len() as u64).clamp(1, budget.steps.max(1));
        let budget = Budget { steps: whole_rounds, ..budget.clone() };
        'rounds: loop {
            let start = G::sample(observation, rng);
            let luck: Rng = rand::SeedableRng::from_rng(rng);
            for candidate in &mut analysis.candidates {
                if !budget.allows(&mut analysis.steps) {
                    break 'rounds;
                }
                let value = rollout(&mut after(&start, candidate.chosen), seat, &mut luck.clone());
                candidate.visits += 1;
                candidate.value += (value - candidate.value) / candidate.visits as f64;
            }
        }
        analysis.candidates.sort_by(|a, b| {
            (a.visits == 0).cmp(&(b.visits == 0)).then(b.value.total_cmp(&a.value))
        });
        Analysis { line: Vec::from_iter(analysis.best().map(|best| best.chosen)), ..analysis }
    }
}
