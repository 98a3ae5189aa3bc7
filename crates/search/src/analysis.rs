//! What a search found.

/// One move at the root.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Candidate<M> {
    /// The move that is rated.
    pub chosen: M,
    /// What the move is worth to the mover: a mean of results, or an evaluation. Where minimax prunes, only the best is
    /// exact, and the others are at most this.
    pub value: f64,
    /// How many of the search's steps went to it.
    pub visits: u64,
}

/// The result of a search. One that is stopped at once still has every legal move, in the game's order.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Analysis<M> {
    /// The moves at the root, the best first. There are none if the game is over.
    pub candidates: Vec<Candidate<M>>,
    /// The moves that the search expects, from the best on.
    pub line: Vec<M>,
    /// How much of its budget it used.
    pub steps: u64,
    /// How many moves ahead it had looked in full when it stopped. 0 for Monte Carlo.
    pub depth: u32,
    /// If [asked for](crate::Minimax::most_drawn), the deepest pass that was small enough: the root, and
    /// then each position before those below it.
    pub tree: Vec<Visit<M>>,
}

/// A position in the tree of a minimax search.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Visit<M> {
    /// The place of the position above, and the move that leads from it. The root has none.
    pub from: Option<(usize, M)>,
    /// What was done with it.
    pub role: Role,
    /// α and β when it was reached: values outside them could not matter.
    pub window: (f64, f64),
    /// What the position is worth to the searching seat. Outside the window it is only a bound, and it is 0 if the position
    /// was cut off.
    pub value: f64,
}

/// What minimax did with a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum Role {
    /// Took the most of its children.
    Max,
    /// Took the least of its children.
    Min,
    /// Averaged its children.
    Chance,
    /// Evaluated it, and looked no deeper.
    Leaf,
    /// Knew it already, from another order of moves.
    Known,
    /// Skipped it, since its parent was worth at most α whatever it held.
    AlphaCut,
    /// Skipped it, since its parent was worth at least β.
    BetaCut,
}

impl<M: Copy> Analysis<M> {
    pub(crate) fn unrated(moves: &[M]) -> Self {
        let candidates =
            moves.iter().map(|&chosen| Candidate { chosen, value: 0.0, visits: 0 }).collect();
        let line = Vec::from_iter(moves.first().copied());
        Self { candidates, line, steps: 0, depth: 0, tree: Vec::new() }
    }

    /// The move to make, unless the game is over.
    pub fn best(&self) -> Option<&Candidate<M>> {
        self.candidates.first()
    }
}
