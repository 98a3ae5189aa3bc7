//! Positions and moves as rows of numbers. A feature rests only on what the seat that it is for can see.

use super::{Playable, legal};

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
