//! Times a person's thinking, and notes the cards that they point at and pick up.

use std::time::Instant;

use tickwright_arena::{GestureKind, Manner};

use crate::lab::study::{PASSING, READING};

/// The longest pause that counts, in seconds. Someone who is away for longer is not thinking.
const LONGEST_PAUSE: f64 = 120.0;

/// What the pointer is doing to which card.
pub type Touch = Option<(GestureKind, u16)>;

pub struct Stopwatch {
    manner: Manner,
    pub touch: Touch,
    since: Instant,
}

impl Stopwatch {
    pub fn start(now: Instant) -> Self {
        Self { manner: Manner::default(), touch: None, since: now }
    }

    pub fn note(&mut self, touch: Touch, now: Instant) {
        let seconds = (now - self.since).as_secs_f64().min(LONGEST_PAUSE);
        let gesture = match self.touch {
            Some((GestureKind::Hover, card)) if seconds >= READING => {
                Some((GestureKind::Read, card))
            }
            ended => ended,
        };
        let gesture = gesture.filter(|_| seconds >= PASSING);
        self.since = now;
        self.touch = touch;
        self.manner.spend(seconds, gesture);
    }

    /// Gives the time and the gestures since the start, and starts again.
    pub fn stop(&mut self, now: Instant) -> Manner {
        self.note(None, now);
        std::mem::take(&mut self.manner)
    }
}

#[cfg(test)]
mod tests {
    use GestureKind::*;

    use super::*;

    #[test]
    fn passing_over_a_card_is_nothing_and_resting_on_it_is_reading() {
        let start = Instant::now();
        let at = |tenths: u64| start + std::time::Duration::from_millis(100 * tenths);
        let mut watch = Stopwatch::start(start);
        for (touch, tenths) in
            [((Hover, 1), 10), ((Hover, 2), 11), ((Hover, 3), 16), ((PickUp, 3), 36)]
        {
            watch.note(Some(touch), at(tenths));
        }
        let manner = watch.stop(at(40));
        let gestures: Vec<_> = manner
            .gestures
            .iter()
            .map(|gesture| (gesture.kind, gesture.card, gesture.at))
            .collect();
        assert_eq!(
            (manner.seconds, gestures),
            (4.0, vec![(Hover, 2, 1.1), (Read, 3, 1.6), (PickUp, 3, 3.6)])
        );
    }
}
