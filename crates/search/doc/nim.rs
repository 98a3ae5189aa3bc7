// The examples of the searches include this copy of the game in `Game`'s example.

use tickwright_search::{Game, Outcome, Rng};

/// Seats take one to three matches in turn, and whoever takes the last wins.
#[derive(Clone)]
pub struct Nim {
    pub heap: u8,
    pub mover: usize,
}

impl Game for Nim {
    type Move = u8;
    type Observation = Self;

    fn to_move(&self) -> Option<usize> {
        (self.heap > 0).then_some(self.mover)
    }

    fn legal_moves(&self, moves: &mut Vec<u8>) {
        moves.extend(1..=self.heap.min(3));
    }

    fn apply(&mut self, taken: u8) {
        self.heap -= taken;
        self.mover = 1 - self.mover;
    }

    fn outcome(&self) -> Option<Outcome> {
        (self.heap == 0).then_some(Outcome::Win(1 - self.mover))
    }

    // Nothing is hidden, so a seat observes the position itself.
    fn observe(&self, _seat: usize) -> Self {
        self.clone()
    }

    fn sample(observation: &Self, _rng: &mut Rng) -> Self {
        observation.clone()
    }
}
