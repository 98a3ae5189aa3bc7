//! Playing at random, looking one move ahead, and counting moves.

use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::{Game, Rng};

/// Any legal move, each as likely as the next. `None` once the game is over.
pub fn random_move<G: Game>(observation: &G::Observation, rng: &mut Rng) -> Option<G::Move> {
    let mut moves = Vec::new();
    G::sample(observation, rng).legal_moves(&mut moves);
    moves.choose(rng).copied()
}

/// Picks one of the legal moves: by its odds at a chance node, and otherwise each as likely as the next.
#[inline]
pub fn any_of<G: Game>(game: &G, moves: &[G::Move], rng: &mut Rng) -> Option<G::Move> {
    if !game.is_chance() {
        return moves.choose(rng).copied();
    }
    let mut left: f64 = rng.random();
    let drawn = moves.iter().find(|&&outcome| {
        left -= game.probability(outcome);
        left < 0.0
    });
    drawn.or(moves.last()).copied()
}

/// Plays at random to the end of the game, and gives the number of moves. `moves` is scratch space.
pub fn playout<G: Game>(game: &mut G, moves: &mut Vec<G::Move>, rng: &mut Rng) -> usize {
    let mut made = 0;
    loop {
        moves.clear();
        game.legal_moves(moves);
        let Some(chosen) = any_of(game, moves, rng) else { return made };
        game.apply(chosen);
        made += 1;
    }
}

/// The move after which `evaluate(position, mover)` is highest, added up over `samples` guesses at
/// what is hidden. Ties go to the first. `None` once the game is over.
pub fn greedy_move<G: Game>(
    observation: &G::Observation,
    samples: usize,
    evaluate: impl Fn(&G, usize) -> f64,
    rng: &mut Rng,
) -> Option<G::Move> {
    let positions: Vec<_> = (0..samples.max(1)).map(|_| G::sample(observation, rng)).collect();
    let mover = positions[0].to_move()?;
    let mut moves = Vec::new();
    positions[0].legal_moves(&mut moves);
    let worth = |chosen| {
        let after = positions.iter().cloned().map(|mut position| {
            position.apply(chosen);
            evaluate(&position, mover)
        });
        after.sum::<f64>()
    };
    let rated = moves.into_iter().map(|chosen| (worth(chosen), chosen));
    rated.reduce(|best, next| if next.0 > best.0 { next } else { best }).map(|(_, chosen)| chosen)
}

/// How many lines of play there are of 1, 2, … `depth` moves, outcomes of chance included. Known counts
/// are the usual proof that a game's rules are right.
pub fn perft<G: Game>(game: &G, depth: usize) -> Vec<u64> {
    fn count<G: Game>(game: &G, counts: &mut [u64], scratch: &mut [Vec<G::Move>]) {
        let ([here, deeper @ ..], [moves, scratch @ ..]) = (counts, scratch) else { return };
        moves.clear();
        game.legal_moves(moves);
        *here += moves.len() as u64;
        for &chosen in moves.iter().take(if deeper.is_empty() { 0 } else { usize::MAX }) {
            count(&after(game, chosen), deeper, scratch);
        }
    }
    let mut counts = vec![0; depth];
    count(game, &mut counts, &mut vec![Vec::new(); depth]);
    counts
}

#[inline]
pub(crate) fn after<G: Game>(game: &G, chosen: G::Move) -> G {
    let mut after = game.clone();
    after.apply(chosen);
    after
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;
    use crate::Outcome;

    /// One seat counts up to ten, by one, two or three.
    #[derive(Clone)]
    struct Counting(u8);

    impl Game for Counting {
        type Move = u8;
        type Observation = Self;

        fn to_move(&self) -> Option<usize> {
            (self.0 < 10).then_some(0)
        }
        fn legal_moves(&self, moves: &mut Vec<u8>) {
            moves.extend((1..=3).filter(|step| self.0 + step <= 10));
        }
        fn apply(&mut self, step: u8) {
            self.0 += step;
        }
        fn outcome(&self) -> Option<Outcome> {
            (self.0 == 10).then_some(Outcome::Win(0))
        }
        fn observe(&self, _: usize) -> Self {
            self.clone()
        }
        fn sample(observation: &Self, _: &mut Rng) -> Self {
            observation.clone()
        }
    }

    #[test]
    fn greedy_takes_the_best_move_and_the_first_of_equals() {
        let rng = &mut Rng::seed_from_u64(1);
        assert_eq!(
            greedy_move(&Counting(0), 1, |after: &Counting, _| after.0.min(2).into(), rng),
            Some(2)
        );
        assert_eq!(greedy_move(&Counting(10), 1, |_: &Counting, _| 0.0, rng), None);
    }

    #[test]
    fn random_plays_every_legal_move_and_no_other() {
        let rng = &mut Rng::seed_from_u64(1);
        let played: std::collections::BTreeSet<_> =
            (0..50).filter_map(|_| random_move::<Counting>(&Counting(8), rng)).collect();
        assert_eq!(Vec::from_iter(played), [1, 2]);
    }
}
