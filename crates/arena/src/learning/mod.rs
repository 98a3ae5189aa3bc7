//! Games as rows of numbers, and the predictors that are trained on them. The methods are in docs/learning.md.
//!
//! A feature rests only on what the seat that it is for can see.

mod calls;
mod fit;
mod model;
mod training;

pub(crate) use calls::declare;
pub use model::Model;
pub(crate) use model::{Models, Use};
pub use training::{Assessment, Trained};

use crate::classic::{Classic, Oware};
use crate::lab::Lab;
use crate::tells::Subject;
use crate::world::{Playable, legal};
use crate::{Error, Transcript, markets};

/// The names of a world's features.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Features {
    /// The world.
    pub world: &'static str,
    /// Of a position, for one seat.
    pub position: Vec<&'static str>,
    /// Of a move.
    pub moves: &'static [&'static str],
}

impl Features {
    /// # Errors
    /// Fails if the world has none.
    pub fn of(world: &str) -> Result<Self, Error> {
        match world {
            markets::NAME => Ok(markets::features()),
            Oware::NAME => Ok(Self::of_game::<Oware>(Oware::NAME)),
            other => Err(Error::Unknown(format!(
                "games can be learned from in `markets` and `oware`, and not in `{other}`"
            ))),
        }
    }

    pub(crate) fn of_game<G: Playable>(world: &'static str) -> Self {
        let weighed = G::FEATURES.iter().map(|&(name, _)| name);
        let position =
            ["our_move"].into_iter().chain(weighed).chain(G::DETAILS.iter().copied()).collect();
        Self { world, position, moves: G::MOVE_FEATURES }
    }
}

/// In the order of [`Features::position`].
pub(crate) fn position_features<G: Playable>(game: &G, seat: usize) -> Vec<f64> {
    let mut features = Vec::with_capacity(1 + G::FEATURES.len() + G::DETAILS.len());
    features.resize(1 + G::FEATURES.len(), 0.0);
    // Centred, so that the two seats' chances add up to 1 with no constant term.
    features[0] = game.to_move().map_or(0.0, |mover| if mover == seat { 1.0 } else { -1.0 });
    game.measure(seat, &mut features[1..]);
    game.details(seat, &mut features);
    features
}

/// Each legal move with its features. `guess` is a position that the mover could be in.
pub(crate) fn options<G: Playable>(guess: &G) -> Vec<(G::Move, Vec<f64>)> {
    legal(guess).into_iter().map(|option| (option, guess.move_features(option))).collect()
}

pub(crate) fn weighed(weights: &[f64], features: &[f64]) -> f64 {
    weights.iter().zip(features).map(|(weight, feature)| weight * feature).sum()
}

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
