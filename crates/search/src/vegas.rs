//! Flat Monte Carlo: short random playouts after each move at hand, judged by an evaluation.

use crate::simple::any_of;
use crate::{Analysis, Budget, Game, Rng};

/// The settings of a flat Monte Carlo search. A step of its [`Budget`] is one playout.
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

    /// The moves take turns. In each round all meet the same hidden cards and the same luck, so that
    /// fewer playouts tell them apart.
    pub fn search<G: Game>(
        &self,
        observation: &G::Observation,
        budget: &Budget,
        rng: &mut Rng,
        mut evaluate: impl FnMut(&G, usize) -> f64,
    ) -> Analysis<G::Move> {
        let (first, mut moves) = (G::sample(observation, rng), Vec::new());
        first.legal_moves(&mut moves);
        let mut analysis = Analysis::unrated(&moves);
        let Some(seat) = first.to_move() else { return analysis };
        'rounds: loop {
            let start = G::sample(observation, rng);
            let luck: Rng = rand::SeedableRng::from_rng(rng);
            for candidate in &mut analysis.candidates {
                if !budget.allows(&mut analysis.steps) {
                    break 'rounds;
                }
                let (mut game, mut luck, mut next) =
                    (start.clone(), luck.clone(), Some(candidate.chosen));
                for _ in 0..=self.length {
                    let Some(chosen) = next else { break };
                    game.apply(chosen);
                    moves.clear();
                    game.legal_moves(&mut moves);
                    next = any_of(&game, &moves, &mut luck);
                }
                candidate.visits += 1;
                candidate.value +=
                    (evaluate(&game, seat) - candidate.value) / candidate.visits as f64;
            }
        }
        analysis.candidates.sort_by(|a, b| {
            (a.visits == 0).cmp(&(b.visits == 0)).then(b.value.total_cmp(&a.value))
        });
        Analysis { line: Vec::from_iter(analysis.best().map(|best| best.chosen)), ..analysis }
    }
}
