//! What a leaf draws to show what its agent is thinking.

use serde::{Deserialize, Serialize};

use crate::picture::Colour;

/// A shape in the game's own coordinates, [kept](crate::Traced::Drew) with the trace of a tick. A point that was given
/// with two numbers has 0 for its third.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant explains its own fields")]
pub enum Drawing {
    /// A line between two points.
    Line { from: [f64; 3], to: [f64; 3], colour: Colour },
    /// The outline of a circle.
    Circle { centre: [f64; 3], radius: f64, colour: Colour },
    /// Some words, centred on a point.
    Text { at: [f64; 3], text: String, colour: Colour },
}

impl Drawing {
    /// Whether all its numbers are finite, as they must be for it to be stored or sent.
    pub(crate) fn is_finite(&self) -> bool {
        let are_finite = |point: &[f64]| point.iter().all(|number| number.is_finite());
        match self {
            Self::Line { from, to, .. } => are_finite(from) && are_finite(to),
            Self::Circle { centre, radius, .. } => are_finite(centre) && radius.is_finite(),
            Self::Text { at, .. } => are_finite(at),
        }
    }
}
