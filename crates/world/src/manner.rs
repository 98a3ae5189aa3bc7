//! How a move was made: the time that it took, and what the hand did in that time.

use serde::{Deserialize, Serialize};

/// What a player does with a card while thinking.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum GestureKind {
    /// The player points at the thing.
    Hover,
    /// The player enlarges the thing to read it.
    Read,
    /// Lifts it, and puts it back unless it is then played.
    PickUp,
}

/// One sign of hesitation.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Gesture {
    /// What was done.
    pub kind: GestureKind,
    /// The id of the card that it was done to.
    pub card: u16,
    /// How many seconds into the thinking it began.
    pub at: f64,
    /// How long it took.
    pub seconds: f64,
}

/// How a player seems to feel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Mood {
    #[default]
    Calm,
    Confident,
    Worried,
    Frustrated,
}

impl Mood {
    /// Each, with what scripts call it.
    pub const ALL: &[(Self, &str)] = &[
        (Self::Calm, "calm"),
        (Self::Confident, "confident"),
        (Self::Worried, "worried"),
        (Self::Frustrated, "frustrated"),
    ];
}

/// The thinking before one move.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Manner {
    /// How long it took in all.
    pub seconds: f64,
    /// What the hand did in that time, in order.
    pub gestures: Vec<Gesture>,
    /// The mood that the player shows from now on, if it has shown one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mood: Option<Mood>,
    /// A few words that it said.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub emote: Option<String>,
}

const MOST_GESTURES: usize = 64;

impl Manner {
    /// Adds time. With a gesture, that is what fills it.
    pub fn spend(&mut self, seconds: f64, gesture: Option<(GestureKind, u16)>) {
        let to_milliseconds = |seconds: f64| (seconds * 1000.0).round() / 1000.0;
        let seconds = to_milliseconds(seconds.max(0.0));
        if let Some((kind, card)) = gesture.filter(|_| self.gestures.len() < MOST_GESTURES) {
            self.gestures.push(Gesture { kind, card, at: self.seconds, seconds });
        }
        self.seconds = to_milliseconds(self.seconds + seconds);
    }
}
