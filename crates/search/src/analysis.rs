//! What a search found.

/// One move at the root.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Candidate<M> {
    /// The move.
    pub chosen: M,
    /// For the mover: a mean of results, or an evaluation. Where minimax prunes, only the best is
    /// exact, and the others are at most this.
    pub value: f64,
    /// How many of the search's steps went to it.
    pub visits: u64,
}

/// The result of a search. One that is stopped at once still has every legal move, in the game's order.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Analysis<M> {
    /// The best first. Empty if the game is over.
    pub candidates: Vec<Candidate<M>>,
    /// The moves that the search expects, from the best on.
    pub line: Vec<M>,
    /// How much of its budget it used.
    pub steps: u64,
}

impl<M: Copy> Analysis<M> {
    pub(crate) fn unrated(moves: &[M]) -> Self {
        let candidates =
            moves.iter().map(|&chosen| Candidate { chosen, value: 0.0, visits: 0 }).collect();
        Self { candidates, line: Vec::from_iter(moves.first().copied()), steps: 0 }
    }

    /// The move to make, unless the game is over.
    pub fn best(&self) -> Option<&Candidate<M>> {
        self.candidates.first()
    }
}
