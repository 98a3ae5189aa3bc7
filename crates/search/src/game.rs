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
    /// Nobody won.
    Draw,
    /// The seats whose bits are set won together, as a team does, and the others lost. With no bit set, everyone lost.
    /// [`Outcome::won_by`] makes one.
    Shared(u64),
}

impl Outcome {
    /// The outcome in which these seats win and all the others lose. Seats from 64 up cannot share a win.
    pub fn won_by(seats: impl IntoIterator<Item = usize>) -> Self {
        let bits =
            seats.into_iter().filter(|&seat| seat < 64).fold(0_u64, |bits, seat| bits | 1 << seat);
        match bits.count_ones() {
            1 => Self::Win(bits.trailing_zeros() as usize),
            _ => Self::Shared(bits),
        }
    }

    /// Whether a seat has won, alone or with others.
    #[inline]
    pub fn is_won_by(self, seat: usize) -> bool {
        match self {
            Self::Win(winner) => winner == seat,
            Self::Draw => false,
            Self::Shared(bits) => seat < 64 && bits >> seat & 1 == 1,
        }
    }

    /// Gives 1 if a seat has won, 0 if it has lost, and a half for a draw.
    #[inline]
    pub fn score(self, seat: usize) -> f64 {
        match self {
            Self::Draw => 0.5,
            _ => f64::from(self.is_won_by(seat)),
        }
    }
}

/// A position in a turn-based game. Seats count from 0, and one may move several times in a row.
///
/// ```
/// use tickwright_search::{Game, Outcome, Rng};
///
/// /// Seats take one to three matches in turn, and whoever takes the last wins.
/// #[derive(Clone)]
/// struct Nim {
///     heap: u8,
///     mover: usize,
/// }
///
/// impl Game for Nim {
///     type Move = u8;
///     type Observation = Self;
///
///     fn to_move(&self) -> Option<usize> {
///         (self.heap > 0).then_some(self.mover)
///     }
///
///     fn legal_moves(&self, moves: &mut Vec<u8>) {
///         moves.extend(1..=self.heap.min(3));
///     }
///
///     fn apply(&mut self, taken: u8) {
///         self.heap -= taken;
///         self.mover = 1 - self.mover;
///     }
///
///     fn outcome(&self) -> Option<Outcome> {
///         (self.heap == 0).then_some(Outcome::Win(1 - self.mover))
///     }
///
///     // Nothing is hidden, so a seat observes the position itself.
///     fn observe(&self, _seat: usize) -> Self {
///         self.clone()
///     }
///
///     fn sample(observation: &Self, _rng: &mut Rng) -> Self {
///         observation.clone()
///     }
/// }
///
/// let mut game = Nim { heap: 3, mover: 0 };
/// game.apply(3);
/// assert_eq!(game.outcome(), Some(Outcome::Win(0)));
/// ```
pub trait Game: Clone {
    /// One decision of a seat, or one outcome of chance.
    type Move: Copy + Eq + Debug;
    /// All that one seat knows. In a game with nothing hidden, this is the position itself.
    type Observation;

    /// The seat that must move, unless the game is over.
    fn to_move(&self) -> Option<usize>;

    /// Adds every legal move to `moves`, always in the same order. There is at least one until the
    /// game is over.
    fn legal_moves(&self, moves: &mut Vec<Self::Move>);

    /// Whether luck picks the next move, as when the mover has chosen to roll a die. The legal moves are
    /// then its outcomes.
    fn is_chance(&self) -> bool {
        false
    }

    /// How likely one of those outcomes is. They add up to 1.
    fn probability(&self, _outcome: Self::Move) -> f64 {
        1.0
    }

    /// A hash, such as Zobrist's, that is the same for positions that play on alike. With one,
    /// [`Minimax`](crate::Minimax) orders its moves, and neither it nor [`prove_win`](crate::prove_win)
    /// searches a position twice.
    fn key(&self) -> Option<u64> {
        None
    }

    /// How many moves further than usual [`Minimax`](crate::Minimax) should look from here, as in an
    /// ending with few moves to choose from.
    fn extra_depth(&self) -> u32 {
        0
    }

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
