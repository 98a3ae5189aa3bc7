//! The shape of one game's think times, as a few figures that do not depend on how fast the player is.

use super::statistics::{median, spread, standardised};
use crate::Played;

/// How long one move took.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TimedMove {
    /// The time from being able to move until moving.
    pub seconds: f64,
    /// Whether it was the first of a turn.
    pub opens_turn: bool,
}

impl TimedMove {
    /// Describes a move that took this many seconds.
    pub fn new(seconds: f64, opens_turn: bool) -> Self {
        Self { seconds, opens_turn }
    }

    /// Gives one seat's, from all the moves of a game. A move opens a turn if another seat made the one before.
    pub fn all_of<'a>(moves: impl IntoIterator<Item = &'a Played>, seat: usize) -> Vec<Self> {
        let mut timed = Vec::new();
        let mut last = None;
        for played in moves {
            if played.seat == seat {
                timed.push(Self::new(played.think_seconds, last != Some(seat)));
            }
            last = Some(played.seat);
        }
        timed
    }
}

/// The places of a shape's figures: the logarithm of the coefficient of variation, the skew, the autocorrelation at a lag
/// of one move, the deviation of the times' logarithms, and the logarithm of a turn's first move over a later one.
pub(super) const VARIATION: usize = 0;
pub(super) const SKEW: usize = 1;
pub(super) const DRIFT: usize = 2;
pub(super) const SPREAD: usize = 3;
pub(super) const OPENING: usize = 4;

/// It ends before [`OPENING`] if every move opens a turn.
pub(super) type Shape = Vec<f64>;

/// A game with fewer moves has no shape.
pub(super) const FEWEST_MOVES: usize = 8;

/// A time or a variation that is less counts as this, to keep its logarithm finite.
const LEAST: f64 = 0.05;

/// This is added to each time before its logarithm is taken, so that a few instant moves do not swamp the rest.
pub(super) fn offset(median: f64) -> f64 {
    median.max(LEAST) / 4.0
}

pub(super) fn shape_of(moves: &[TimedMove]) -> Option<Shape> {
    let times: Vec<_> = moves.iter().map(|timed| timed.seconds).collect();
    let (mean, deviation) = spread(&times).filter(|_| times.len() >= FEWEST_MOVES)?;
    let scores = standardised(&times).unwrap_or_default();
    let count = times.len() as f64;
    let offset = offset(median(times.clone())?);
    let logarithms: Vec<_> = times.iter().map(|time| (time + offset).ln()).collect();
    let mut shape = vec![
        (deviation / mean.max(1e-9)).max(LEAST).ln(),
        scores.iter().map(|score| score.powi(3)).sum::<f64>() / count,
        scores.array_windows().map(|[a, b]| a * b).sum::<f64>() / count,
        spread(&logarithms)?.1,
    ];
    let usual = |opens_turn| {
        median(
            moves
                .iter()
                .filter(|timed| timed.opens_turn == opens_turn)
                .map(|timed| timed.seconds)
                .collect(),
        )
    };
    if let Some((first, later)) = usual(true).zip(usual(false)) {
        shape.push((first.max(LEAST) / later.max(LEAST)).ln());
    }
    Some(shape)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_figures_are_the_textbooks() {
        let moves = [5.0, 1.0, 1.0, 1.0]
            .repeat(2)
            .into_iter()
            .map(|seconds| TimedMove::new(seconds, seconds > 1.0));
        let shape = shape_of(&moves.collect::<Vec<_>>()).unwrap();
        let spread = 4.2_f64.ln() * 0.75_f64.sqrt() / 2.0;
        for (found, expected) in shape.into_iter().zip([
            0.866_025_f64.ln(),
            1.154_701,
            -5.0 / 24.0,
            spread,
            5.0_f64.ln(),
        ]) {
            assert!((found - expected).abs() < 1e-5, "{found} {expected}");
        }
    }
}
