//! People's think times, and how well a classifier can tell a player's from them.

use rand::{RngExt, SeedableRng};
use tickwright_search::Rng;
use tickwright_world::engine::predicted;

use super::shape::{FEWEST_MOVES, OPENING, Shape, TimedMove, shape_of};
use super::statistics::spread;
use crate::learning::fit::Choices;

/// With fewer games on either side, a classifier says little.
pub(super) const FEWEST_GAMES: usize = 10;
const FOLDS: usize = 5;
/// How many games are drawn from published figures.
const DRAWN: usize = 400;

/// For each figure of a shape, its mean over the games and its row of the Cholesky factor of their covariance.
type Figures = &'static [(f64, &'static [f64])];

/// From 43 games of Hearthstone between people, in HearthSim's hsreplay-test-data (CC0).
const AT_CARDS: Figures = &[
    (0.114, &[0.245]),
    (1.966, &[0.588, 0.586]),
    (-0.103, &[0.049, 0.037, 0.157]),
    (0.889, &[0.146, -0.083, -0.022, 0.072]),
    (1.736, &[0.313, -0.353, -0.070, 0.167, 0.247]),
];

/// From 263 sides of games of four in a row, by van Opheusden, Kuperwajs, Galbiati, Bnaya, Li and Ma, Nature 618 (2023).
const AT_A_BOARD: Figures = &[
    (-0.368, &[0.345]),
    (1.063, &[0.532, 0.496]),
    (-0.015, &[0.004, -0.039, 0.256]),
    (0.570, &[0.144, -0.060, 0.006, 0.046]),
];

/// The games of some people, to compare a player with.
#[derive(Clone, Debug, PartialEq)]
pub struct People {
    shapes: Vec<Shape>,
    /// Who they are, in a few words.
    pub(super) source: String,
}

impl People {
    /// Takes people's own games, each as one player's moves.
    ///
    /// # Errors
    /// Says so if too few are long enough to have a shape.
    pub fn of_games(games: &[Vec<TimedMove>]) -> Result<Self, String> {
        let timed = games.iter().filter(|moves| moves.iter().any(|timed| timed.seconds > 0.0));
        let shapes: Vec<_> = timed.filter_map(|moves| shape_of(moves)).collect();
        if shapes.len() < FEWEST_GAMES {
            return Err(format!(
                "comparing takes {FEWEST_GAMES} games in which a person made {FEWEST_MOVES} timed moves or more, and it has {}",
                shapes.len()
            ));
        }
        Ok(Self { source: format!("{} games of your own people", shapes.len()), shapes })
    }

    /// Draws games from published figures: those of a card game if a player's turns have several moves.
    pub(super) fn like(player: &[Shape]) -> Self {
        let (figures, source) = match width_of(player) > OPENING {
            true => (AT_CARDS, "figures from people at another card game"),
            false => (AT_A_BOARD, "figures from people at four in a row"),
        };
        let rng = &mut Rng::seed_from_u64(0);
        let mut draw = |_| {
            // The sum of twelve is near enough normal, with a deviation of 1.
            let normal: Vec<f64> = figures
                .iter()
                .map(|_| (0..12).map(|_| rng.random::<f64>()).sum::<f64>() - 6.0)
                .collect();
            figures.iter().map(|(mean, row)| mean + predicted(row, &normal)).collect()
        };
        Self { shapes: (0..DRAWN).map(&mut draw).collect(), source: source.to_owned() }
    }

    /// Gives the mean and the standard deviation of one figure over their games.
    pub(super) fn spread_of(&self, figure: usize) -> Option<(f64, f64)> {
        spread(
            &self.shapes.iter().filter_map(|shape| shape.get(figure).copied()).collect::<Vec<_>>(),
        )
    }

    /// Gives the chance that a classifier ranks a game of the player's as less human than one of theirs: the area under
    /// its ROC curve. It is a logistic regression on each figure and its square, and is tried only on games that it has
    /// not been fitted to.
    pub(super) fn separation(&self, player: &[Shape]) -> Option<f64> {
        let width = width_of(player).min(width_of(&self.shapes));
        let spreads =
            (0..width).map(|figure| self.spread_of(figure)).collect::<Option<Vec<_>>>()?;
        let features = |shape: &Shape| -> Vec<f32> {
            let scores = shape.iter().zip(&spreads).map(|(value, (mean, deviation))| {
                ((value - mean) / deviation.max(1e-6)).clamp(-6.0, 6.0) as f32
            });
            scores.flat_map(|score| [score, score * score]).chain([1.0]).collect()
        };
        let sides = [player, &self.shapes].map(|shapes| {
            Vec::from_iter(shapes.iter().filter(|shape| shape.len() >= width).map(features))
        });
        if sides.iter().any(|games| games.len() < FEWEST_GAMES) {
            return None;
        }
        let nothing = vec![0.0; 2 * width + 1];
        let mut right = 0.0;
        let mut pairs = 0.0;
        for fold in 0..FOLDS {
            let part = |side: usize, is_held_out: bool| {
                let numbered = sides[side].iter().enumerate();
                numbered
                    .filter(move |(number, _)| (number % FOLDS == fold) == is_held_out)
                    .map(|(_, game)| &game[..])
            };
            let mut choices = Choices::new(nothing.len());
            for game in part(0, false) {
                choices.add(game, [&nothing[..]].into_iter());
            }
            for game in part(1, false) {
                choices.add(&nothing, [game].into_iter());
            }
            let fitted = choices.fit().ok()?;
            let score = |game: &[f32]| -> f64 {
                game.iter()
                    .zip(&fitted)
                    .map(|(&feature, (weight, _))| f64::from(feature) * weight)
                    .sum()
            };
            let mut theirs: Vec<_> = part(1, true).map(score).collect();
            theirs.sort_by(f64::total_cmp);
            for ours in part(0, true).map(score) {
                right += (theirs.partition_point(|&other| other < ours)
                    + theirs.partition_point(|&other| other <= ours))
                    as f64
                    / 2.0;
                pairs += theirs.len() as f64;
            }
        }
        Some(right / pairs)
    }
}

/// Counts the figures that most of these games have.
fn width_of(shapes: &[Shape]) -> usize {
    OPENING
        + usize::from(
            2 * shapes.iter().filter(|shape| shape.len() > OPENING).count() > shapes.len(),
        )
}
