//! Flat Monte Carlo: short playouts after each move at hand, judged by an evaluation.

use crate::simple::after;
use crate::{Analysis, Budget, Candidate, Game, Rng, any_of};

/// The settings of a flat Monte Carlo search. A step of its [`Budget`] is one playout.
///
/// The moves take turns. In each round all meet the same hidden cards and the same luck, so that fewer
/// playouts tell them apart.
///
/// This finds the winning move in the Nim of [`Game`]'s example.
///
/// ```
/// use rand::SeedableRng;
/// use tickwright_search::{Budget, Game, Rng, Vegas};
/// # mod nim { include!(concat!(env!("CARGO_MANIFEST_DIR"), "/doc/nim.rs")); }
/// # use nim::Nim;
///
/// let game = Nim { heap: 5, mover: 0 };
/// let mut rng = Rng::seed_from_u64(1);
/// let evaluate = |game: &Nim, seat| game.outcome().map_or(0.5, |outcome| outcome.score(seat));
/// let analysis = Vegas::with_length(5).search(&game.observe(0), &Budget::of(3000), &mut rng, evaluate);
/// assert_eq!(analysis.best().map(|best| best.chosen), Some(1));
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Vegas {
    /// How many random moves follow the one being tried.
    pub length: usize,
}

impl Vegas {
    /// Makes the settings for playouts of this length.
    pub fn with_length(length: usize) -> Self {
        Self { length }
    }

    /// Searches with random playouts. `evaluate(position, seat)` says how good the end of one is.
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
        let (mut analysis, mover) = unrated::<G>(observation, rng);
        let Some(seat) = mover else { return analysis };
        let mut rollout = |game: &mut G, luck: &mut Rng| rollout(game, seat, luck);
        // A move that had been in one round more than another would have met other cards.
        let moves = analysis.candidates.len() as u64;
        let whole_rounds = budget.steps - budget.steps % moves.clamp(1, budget.steps.max(1));
        let budget = Budget { steps: whole_rounds, ..budget.clone() };
        let Analysis { candidates, steps, .. } = &mut analysis;
        while play_round(observation, candidates, &budget, steps, rng, &mut rollout) {}
        concluded(analysis)
    }

    /// Searches as [`search_guided`](Self::search_guided) does, but in stages, after each of which the worse half of the
    /// moves drop out. So most playouts go to telling the good ones apart. A move that has dropped out stays as far behind
    /// as it then was.
    pub fn search_halving<G: Game>(
        observation: &G::Observation,
        budget: &Budget,
        rng: &mut Rng,
        mut rollout: impl FnMut(&mut G, usize, &mut Rng) -> f64,
    ) -> Analysis<G::Move> {
        let (mut analysis, mover) = unrated::<G>(observation, rng);
        let Some(seat) = mover else { return analysis };
        let mut rollout = |game: &mut G, luck: &mut Rng| rollout(game, seat, luck);
        let mut left = analysis.candidates.len();
        let stages = u64::from(left.next_power_of_two().ilog2().max(1));
        for stages_left in (1..=stages).rev() {
            let (running, dropped) = analysis.candidates.split_at_mut(left);
            let lead_before = running[0].value;
            let rounds = (budget.steps - analysis.steps) / stages_left / left as u64;
            for _ in 0..rounds.max(1) {
                if !play_round(observation, running, budget, &mut analysis.steps, rng, &mut rollout)
                {
                    break;
                }
            }
            // New deals move every value alike, so those that met only the earlier ones move with the leader's.
            let drift = running[0].value - lead_before;
            best_first(running);
            for candidate in dropped {
                candidate.value = (candidate.value + drift).min(running[0].value);
            }
            left = left.div_ceil(2);
        }
        concluded(analysis)
    }
}

/// Lists the moves, and says whose they are.
fn unrated<G: Game>(
    observation: &G::Observation,
    rng: &mut Rng,
) -> (Analysis<G::Move>, Option<usize>) {
    let first = G::sample(observation, rng);
    let mut moves = Vec::new();
    first.legal_moves(&mut moves);
    (Analysis::unrated(&moves), first.to_move())
}

/// Plays each candidate out once, all on the same deal and with the same luck. Gives false if the budget ran out.
fn play_round<G: Game>(
    observation: &G::Observation,
    candidates: &mut [Candidate<G::Move>],
    budget: &Budget,
    steps: &mut u64,
    rng: &mut Rng,
    rollout: &mut impl FnMut(&mut G, &mut Rng) -> f64,
) -> bool {
    let start = G::sample(observation, rng);
    let luck: Rng = rand::SeedableRng::from_rng(rng);
    for candidate in candidates {
        if !budget.allows(steps) {
            return false;
        }
        let value = rollout(&mut after(&start, candidate.chosen), &mut luck.clone());
        candidate.visits += 1;
        candidate.value += (value - candidate.value) / candidate.visits as f64;
    }
    true
}

fn concluded<Move: Copy>(mut analysis: Analysis<Move>) -> Analysis<Move> {
    best_first(&mut analysis.candidates);
    Analysis { line: Vec::from_iter(analysis.best().map(|best| best.chosen)), ..analysis }
}

fn best_first<Move>(candidates: &mut [Candidate<Move>]) {
    candidates
        .sort_by(|a, b| (a.visits == 0).cmp(&(b.visits == 0)).then(b.value.total_cmp(&a.value)));
}
