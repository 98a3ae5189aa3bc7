//! A Las Vegas solver: luck decides how long it takes, and never whether its answer is right.

use std::collections::HashMap;

use rand::seq::SliceRandom;

use crate::simple::after;
use crate::{Analysis, Budget, Candidate, Game, Rng};

/// The most positions that are remembered as not won.
const MOST_REMEMBERED: usize = 1 << 20;

/// Looks for a move by which the mover wins within `depth` moves, whatever the others and chance do. The
/// result has that one candidate, or none, which means only that none was found. A step is one position
/// visited.
///
/// Lines through a position that `is_certain` refuses count as not won. Use it to keep a proof from
/// resting on a guess at hidden cards.
///
/// This finds the winning move in the Nim of [`Game`]'s example.
///
/// ```
/// use rand::SeedableRng;
/// use tickwright_search::{Budget, Rng, prove_win};
/// # mod nim { include!(concat!(env!("CARGO_MANIFEST_DIR"), "/doc/nim.rs")); }
/// # use nim::Nim;
///
/// let game = Nim { heap: 5, mover: 0 };
/// let mut rng = Rng::seed_from_u64(1);
/// let analysis = prove_win(&game, 5, &Budget::of(10_000), &mut rng, |_| true);
/// assert_eq!(analysis.best().map(|best| best.chosen), Some(1));
/// ```
pub fn prove_win<G: Game>(
    game: &G,
    depth: u32,
    budget: &Budget,
    rng: &mut Rng,
    is_certain: impl Fn(&G) -> bool,
) -> Analysis<G::Move> {
    let nothing = Analysis::unrated(&[]);
    let Some(seat) = game.to_move().filter(|_| !game.is_chance()) else { return nothing };
    let mut proof =
        Proof { seat, budget, steps: 0, rng, is_certain: &is_certain, not_won: HashMap::new() };
    let mut line = proof.win_from(game, depth).unwrap_or_default();
    line.reverse();
    let steps = proof.steps;
    let candidates =
        Vec::from_iter(line.first().map(|&chosen| Candidate { chosen, value: 1.0, visits: steps }));
    Analysis { candidates, line, steps, ..nothing }
}

struct Proof<'a, G> {
    seat: usize,
    budget: &'a Budget,
    steps: u64,
    rng: &'a mut Rng,
    is_certain: &'a dyn Fn(&G) -> bool,
    /// The depth within which each key was not won. Only failures are kept, so that two positions with one
    /// key can hide a win, and never make one up.
    not_won: HashMap<u64, u32>,
}

/// Each method gives one winning line, with its last move first.
impl<G: Game> Proof<'_, G> {
    fn win_from(&mut self, game: &G, depth: u32) -> Option<Vec<G::Move>> {
        let Some(mover) = game.to_move() else {
            return game
                .outcome()
                .filter(|outcome| outcome.is_won_by(self.seat))
                .map(|_| Vec::new());
        };
        let key = game.key();
        let left = depth.checked_sub(u32::from(!game.is_chance()))?;
        if key.and_then(|key| self.not_won.get(&key)).is_some_and(|&known| known >= depth) {
            return None;
        }
        let mut moves = Vec::new();
        game.legal_moves(&mut moves);
        moves.shuffle(self.rng);
        let is_our_choice = mover == self.seat && !game.is_chance();
        let mut lines = moves.into_iter().map(|chosen| self.win_after(game, chosen, left));
        let line = if is_our_choice {
            lines.flatten().next()
        } else {
            lines.try_fold(Vec::new(), |longest, line| {
                Some(std::cmp::max_by_key(longest, line?, Vec::len))
            })
        };
        if line.is_none() && self.not_won.len() < MOST_REMEMBERED {
            self.not_won.extend(key.map(|key| (key, depth)));
        }
        line
    }

    /// Whatever is not known is not won, so running out of budget cannot make a proof.
    fn win_after(&mut self, game: &G, chosen: G::Move, depth: u32) -> Option<Vec<G::Move>> {
        if !self.budget.allows(&mut self.steps) {
            return None;
        }
        let game = Some(after(game, chosen)).filter(self.is_certain)?;
        let mut line = self.win_from(&game, depth)?;
        line.push(chosen);
        Some(line)
    }
}
