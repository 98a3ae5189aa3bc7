//! A Las Vegas solver: luck decides how long it takes, and never whether its answer is right.

use rand::seq::SliceRandom;

use crate::{Budget, Game, Outcome, Rng};

/// A move by which the mover wins within `depth` moves, whatever the others and chance do. `None` means
/// only that none was found. A step is one position visited.
///
/// Lines through a position that `is_certain` refuses count as not won. Use it to keep a proof from
/// resting on a guess at hidden cards.
pub fn prove_win<G: Game>(
    game: &G,
    depth: u32,
    budget: &Budget,
    rng: &mut Rng,
    is_certain: impl Fn(&G) -> bool,
) -> Option<G::Move> {
    let seat = game.to_move().filter(|_| !game.is_chance() && depth > 0)?;
    let mut proof = Proof { seat, budget, steps: 0, rng, is_certain: &is_certain };
    proof.shuffled(game).into_iter().find(|&chosen| proof.wins_after(game, chosen, depth - 1))
}

struct Proof<'a, G> {
    seat: usize,
    budget: &'a Budget,
    steps: u64,
    rng: &'a mut Rng,
    is_certain: &'a dyn Fn(&G) -> bool,
}

impl<G: Game> Proof<'_, G> {
    fn shuffled(&mut self, game: &G) -> Vec<G::Move> {
        let mut moves = Vec::new();
        game.legal_moves(&mut moves);
        moves.shuffle(self.rng);
        moves
    }

    /// Whatever is not known is not won, so running out of budget cannot make a proof.
    fn wins_after(&mut self, game: &G, chosen: G::Move, depth: u32) -> bool {
        if !self.budget.allows(&mut self.steps) {
            return false;
        }
        let mut game = game.clone();
        game.apply(chosen);
        match game.to_move() {
            _ if !(self.is_certain)(&game) => false,
            None => game.outcome() == Some(Outcome::Win(self.seat)),
            Some(_) if game.is_chance() => self
                .shuffled(&game)
                .into_iter()
                .all(|outcome| self.wins_after(&game, outcome, depth)),
            Some(_) if depth == 0 => false,
            Some(mover) if mover == self.seat => {
                self.shuffled(&game).into_iter().any(|ours| self.wins_after(&game, ours, depth - 1))
            }
            Some(_) => self
                .shuffled(&game)
                .into_iter()
                .all(|theirs| self.wins_after(&game, theirs, depth - 1)),
        }
    }
}
