//! Games as rows of numbers, and the predictors that are trained on them. The methods are in docs/learning.md.

pub(crate) mod fit;
mod network;
mod training;

pub use training::{Assessment, Trained};

pub use crate::features::Features;
use crate::lab::Lab;
pub use crate::model::Model;
use crate::subject::Subject;
use crate::{Error, Outcome, Transcript};

/// One game to learn from.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Example {
    /// The seat of the player that is being studied.
    pub seat: usize,
    /// The [results](Self::result_of) of the first two seats.
    pub result: Option<[f64; 2]>,
    /// Every player's moves, in order.
    pub decisions: Vec<Decision>,
    outcome: Option<Outcome>,
    /// It is the same for games with the same moves.
    hash: u64,
}

/// One move, with the position before it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Decision {
    /// The seat that made the move.
    pub seat: usize,
    /// The turn, counting every player's.
    pub turn: u32,
    /// The move, as [`Match::submit`](crate::Match::submit) takes it.
    pub notation: String,
    /// The move, as a scenario spells it.
    pub pattern: String,
    /// The [position](Self::position_of), as the first two seats see it.
    pub position: [Vec<f64>; 2],
    /// The [features](Features::moves) of each legal move.
    pub options: Vec<Vec<f32>>,
    /// The place among those of the move that was made.
    pub chosen: usize,
    more_positions: Vec<Vec<f64>>,
    /// Each seat's score.
    scores: Vec<f64>,
}

impl Example {
    /// Gives 1 if a seat won, 0 if it lost and a half for a draw, or `None` if the game was left unfinished.
    pub fn result_of(&self, seat: usize) -> Option<f64> {
        self.outcome.map(|outcome| outcome.score(seat))
    }
}

impl Decision {
    /// Gives the position's [features](Features::position), as a seat sees them. It panics if there is no such seat.
    pub fn position_of(&self, seat: usize) -> &[f64] {
        self.position.get(seat).unwrap_or_else(|| &self.more_positions[seat - 2])
    }
}

impl Lab {
    /// Gives `take` each game in order, until the lab is cancelled.
    ///
    /// # Errors
    /// Fails if a game cannot be played or gone through, or is of a world with no [`Features`], or of another
    /// than the first.
    pub fn examples(
        &self,
        subject: &Subject,
        mut take: impl FnMut(Example) + Send,
    ) -> Result<(), Error> {
        Features::of_spec(self.arena.worlds().spec(subject.world())?)?;
        let of = |lab: &Self, game: usize| {
            let (transcript, seat) = subject.game(lab, game)?;
            example(&transcript, seat)
        };
        self.in_order(subject.games(), of, |example| {
            take(example);
            true
        })
    }
}

fn example(transcript: &Transcript, seat: usize) -> Result<Example, Error> {
    let mut decisions = Vec::new();
    let last = transcript.walk(|game, played| {
        let Some(turns) = game.turns() else { return Ok(()) };
        let seats = game.setup.seats();
        let seen_by = |seat| if seat < seats { turns.position_features(seat) } else { Vec::new() };
        let narrowed =
            |option: Vec<f64>| option.into_iter().map(|feature| feature as f32).collect();
        decisions.push(Decision {
            seat: played.seat,
            turn: turns.turn(),
            notation: played.notation.clone(),
            pattern: played.pattern.clone(),
            position: [0, 1].map(seen_by),
            more_positions: (2..seats).map(seen_by).collect(),
            options: turns.move_features().into_iter().map(narrowed).collect(),
            chosen: turns.legal().iter().position(|legal| *legal == played.notation).unwrap_or(0),
            scores: (0..seats).map(|seat| turns.score(seat)).collect(),
        });
        Ok(())
    })?;
    let outcome = last.outcome();
    let result = outcome.map(|outcome| [0, 1].map(|seat| outcome.score(seat)));
    Ok(Example { seat, result, outcome, decisions, hash: last.hash() })
}
