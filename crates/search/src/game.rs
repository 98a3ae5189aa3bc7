//! What search needs to know about a game.

use std::fmt::Debug;

/// The random stream of every search. It gives the same numbers on every platform.
pub type Rng = rand_pcg::Pcg32;

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Outcome {
    /// This seat won.
    Win(usize),
    /// Nobody did.
    Draw,
}

/// A position in a turn-based game. Seats count from 0, and one may move several times in a row.
pub trait Game: Clone {
    /// One decision.
    type Move: Copy + Eq + Debug;
    /// All that one seat knows. In a game with nothing hidden, this is the position itself.
    type Observation;

    /// The seat that must move, unless the game is over.
    fn to_move(&self) -> Option<usize>;

    /// Adds every legal move to `moves`, always in the same order. There is at least one until the
    /// game is over.
    fn legal_moves(&self, moves: &mut Vec<Self::Move>);

    /// Makes a move, which must be legal.
    fn apply(&mut self, chosen: Self::Move);

    /// How the game ended, if it has.
    fn outcome(&self) -> Option<Outcome>;

    /// What a seat knows. Positions that it cannot tell apart must give the same observation.
    fn observe(&self, seat: usize) -> Self::Observation;

    /// One of the positions that an observation could have come from. The observer's legal moves
    /// are the same in all of them.
    fn sample(observation: &Self::Observation, rng: &mut Rng) -> Self;
}
