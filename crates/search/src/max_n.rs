//! Max-n: each seat does what is best for itself.

use crate::{Analysis, Budget, Candidate, Game};

/// Looks `depth` moves ahead in a game of `SEATS` seats, with `evaluate` giving every seat's value.
/// Chance is averaged. A step is one position visited, and if the budget runs out, the result is that
/// of the deepest search that was completed.
///
/// This finds the winning move in the Nim of [`Game`]'s example.
///
/// ```
/// use tickwright_search::{Budget, Game, max_n};
/// # mod nim { include!(concat!(env!("CARGO_MANIFEST_DIR"), "/doc/nim.rs")); }
/// # use nim::Nim;
///
/// let game = Nim { heap: 5, mover: 0 };
/// let evaluate = |game: &Nim| [0, 1].map(|seat| game.outcome().map_or(0.5, |end| end.score(seat)));
/// let analysis = max_n(&game, 5, &Budget::of(10_000), evaluate);
/// assert_eq!(analysis.best().map(|best| best.chosen), Some(1));
/// ```
pub fn max_n<G: Game, const SEATS: usize>(
    game: &G,
    depth: u32,
    budget: &Budget,
    mut evaluate: impl FnMut(&G) -> [f64; SEATS],
) -> Analysis<G::Move> {
    let mut moves = Vec::new();
    let mut steps = 0;
    game.legal_moves(&mut moves);
    let mut analysis = Analysis::unrated(&moves);
    let Some(seat) = game.to_move() else { return analysis };
    for depth in 0..depth.max(1) {
        let rate = |&chosen| {
            let before = steps;
            let value = values(game, chosen, depth, (budget, &mut steps), &mut evaluate)?[seat];
            Some(Candidate { chosen, value, visits: steps - before })
        };
        let Some(mut candidates) = moves.iter().map(rate).collect::<Option<Vec<_>>>() else {
            break;
        };
        candidates.sort_by(|a, b| b.value.total_cmp(&a.value));
        analysis.candidates = candidates;
        analysis.depth = depth + 1;
    }
    Analysis { line: Vec::from_iter(analysis.best().map(|best| best.chosen)), steps, ..analysis }
}

/// Gives every seat's value of the position after a move, or `None` if the budget runs out.
fn values<G: Game, const SEATS: usize>(
    game: &G,
    chosen: G::Move,
    depth: u32,
    (budget, steps): (&Budget, &mut u64),
    evaluate: &mut impl FnMut(&G) -> [f64; SEATS],
) -> Option<[f64; SEATS]> {
    if !budget.allows(steps) {
        return None;
    }
    let mut game = game.clone();
    let mut moves = Vec::new();
    game.apply(chosen);
    let Some(mover) = game.to_move().filter(|_| depth > 0 || game.is_chance()) else {
        return Some(evaluate(&game));
    };
    game.legal_moves(&mut moves);
    let mut result = [if game.is_chance() { 0.0 } else { f64::NEG_INFINITY }; SEATS];
    for chosen in moves {
        let values =
            values(&game, chosen, depth - u32::from(!game.is_chance()), (budget, steps), evaluate)?;
        if game.is_chance() {
            for (mean, value) in result.iter_mut().zip(values) {
                *mean += game.probability(chosen) * value;
            }
        } else if values[mover] > result[mover] {
            result = values;
        }
    }
    Some(result)
}
