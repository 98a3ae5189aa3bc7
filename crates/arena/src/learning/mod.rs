//! Games as rows of numbers, and the predictors that are trained on them. The methods are in docs/learning.md.

mod fit;
mod training;

pub use training::{Assessment, Trained};

use crate::lab::Lab;
use crate::tells::Subject;
pub use crate::world::features::Features;
pub use crate::world::model::Model;
use crate::{Error, Transcript};

/// One game.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Example {
    /// The seat of the player that is being studied.
    pub seat: usize,
    /// By seat: 1 for a win, 0 for a loss and a half for a draw. `None` if it was left unfinished.
    pub result: Option<[f64; 2]>,
    /// Both players' moves, in order.
    pub decisions: Vec<Decision>,
    /// The same for games with the same moves.
    hash: u64,
}

/// One move, with the position before it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Decision {
    /// Who made it.
    pub seat: usize,
    /// Counting both players'.
    pub turn: u32,
    /// As [`Match::submit`](crate::Match::submit) takes it.
    pub notation: String,
    /// As a scenario spells it.
    pub pattern: String,
    /// By seat, the position's [features](Features::position).
    pub position: [Vec<f64>; 2],
    /// The [features](Features::moves) of each legal move.
    pub options: Vec<Vec<f32>>,
    /// The place among those of the move that was made.
    pub chosen: usize,
    /// By seat: health, or seeds captured.
    scores: [i32; 2],
}

impl Subject {
    /// The game that is played, going by the first.
    pub fn world(&self) -> &str {
        match self {
            Self::Batch(batch) => &batch.world,
            Self::Recorded(games) => games.first().map_or("", |(game, _)| game.world()),
        }
    }
}

impl Lab {
    /// Gives `take` each game in order, until the brake is on.
    ///
    /// # Errors
    /// Fails if a game cannot be played or gone through, or is of a world with no [`Features`], or of another
    /// than the first.
    pub fn examples(
        &self,
        subject: &Subject,
        mut take: impl FnMut(Example) + Send,
    ) -> Result<(), Error> {
        let world = Features::of(subject.world())?.world;
        let of = |lab: &Self, game: usize| match subject {
            Subject::Batch(batch) => example(&lab.transcript(batch, game)?, game % 2),
            Subject::Recorded(games) => match &games[game] {
                (transcript, seat) if transcript.world() == world => example(transcript, *seat),
                (other, _) => Err(Error::Unknown(format!(
                    "these games are of both `{world}` and `{}`; give one world's",
                    other.world()
                ))),
            },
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
        let (world, legal) = (&game.stage.world, game.legal_moves());
        decisions.push(Decision {
            seat: played.seat,
            turn: world.turn(),
            notation: played.notation.clone(),
            pattern: played.pattern.clone(),
            position: [0, 1].map(|seat| world.position_features(seat)),
            options: world
                .option_features()
                .iter()
                .map(|option| option.iter().map(|&feature| feature as f32).collect())
                .collect(),
            chosen: legal.iter().position(|legal| *legal == played.notation).unwrap_or(0),
            scores: world.scores(),
        });
        Ok(())
    })?;
    let result = last.outcome().map(|outcome| [0, 1].map(|seat| outcome.score(seat)));
    Ok(Example { seat, result, decisions, hash: last.hash() })
}
