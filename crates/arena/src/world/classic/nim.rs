//! Nim with one heap: take one, two or three matches, and whoever takes the last loses.

use tickwright_runtime::{Param, Value};
use tickwright_search::{Game, Outcome, Rng};

use super::{Classic, Pieces, numbered};
use crate::world::calls::integer;

const MATCHES: u8 = 10;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Nim {
    taken: u8,
    plies: u8,
}

impl Nim {
    fn heap(&self) -> u8 {
        MATCHES - self.taken
    }

    fn mover(&self) -> usize {
        usize::from(self.plies & 1)
    }
}

impl Game for Nim {
    type Move = u8;
    type Observation = Self;

    fn to_move(&self) -> Option<usize> {
        (self.heap() > 0).then_some(self.mover())
    }

    fn legal_moves(&self, moves: &mut Vec<u8>) {
        moves.extend(1..=self.heap().min(3));
    }

    fn apply(&mut self, matches: u8) {
        (self.taken, self.plies) = (self.taken + matches, self.plies + 1);
    }

    fn outcome(&self) -> Option<Outcome> {
        (self.heap() == 0).then_some(Outcome::Win(self.mover()))
    }

    fn observe(&self, _: usize) -> Self {
        self.clone()
    }

    fn sample(observation: &Self, _: &mut Rng) -> Self {
        observation.clone()
    }
}

impl Classic for Nim {
    const NAME: &str = "nim";
    /// The textbook's evaluation, which knows nothing of the game, so that looking ahead has to do the work.
    const FEATURES: &[(&str, f64)] = &[("taken", 1.0)];
    const SCALE: f64 = 100.0;
    const OPENING: usize = 2;

    fn measure(&self, _: usize, features: &mut [f64]) {
        features.fill(self.taken.into());
    }

    fn decided(&self) -> Option<Outcome> {
        if self.heap() == 1 { Some(Outcome::Win(1 - self.mover())) } else { self.outcome() }
    }

    fn parse(notation: &str) -> Result<u8, String> {
        numbered(notation, "how many matches to take", 1..=3)
    }

    fn refusal(&self, _: u8) -> &'static str {
        "there are not that many matches left"
    }

    fn title(&self, matches: u8) -> String {
        format!("take {matches}")
    }

    fn narrate(&self, matches: u8, after: &Self) -> String {
        match after.heap() {
            0 => format!("takes {matches}, and with that the last match"),
            left => format!("takes {matches}, and leaves {left}"),
        }
    }

    fn pieces(&self) -> Pieces {
        Pieces::Nim(self.heap(), MATCHES)
    }

    fn turn(&self) -> u32 {
        u32::from(self.plies) + 1
    }

    fn fields() -> Vec<Param> {
        vec![integer("heap", "In Nim, the matches that are left.")]
    }

    fn position(&self, _: usize) -> Vec<(&'static str, Value)> {
        vec![("heap", self.heap().into())]
    }
}
