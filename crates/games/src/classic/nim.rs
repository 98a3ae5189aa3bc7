//! Nim with one heap: take one, two or three matches, and whoever takes the last loses.

use tickwright_runtime::picture::Picture;
use tickwright_world::{Game, Outcome, Rng, TurnBased, TurnBasedWorld, Value, World, WorldSpec};

use super::{Board, Pieces, numbered};
use crate::params::integer;

const MATCHES: u8 = 10;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
struct Nim {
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

    /// Whoever is left with one match has lost.
    fn decided(&self) -> Option<Outcome> {
        if self.heap() == 1 { Some(Outcome::Win(1 - self.mover())) } else { self.outcome() }
    }

    fn board(&self, last: Option<u8>) -> Board {
        Board::of(self, Pieces::Nim(self.heap(), MATCHES), last)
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
        self.taken += matches;
        self.plies += 1;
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

impl TurnBased for Nim {
    fn position(&self, _: usize) -> Vec<(&'static str, Value)> {
        vec![("heap", self.heap().into())]
    }

    fn picture(&self, viewer: Option<usize>, last: Option<u8>) -> Picture {
        self.board(last).picture(viewer, self.to_move())
    }

    fn turn(&self) -> Option<u32> {
        Some(u32::from(self.plies) + 1)
    }

    fn describe(&self, matches: u8) -> String {
        format!("take {matches}")
    }

    fn narrate(&self, matches: u8, after: &Self) -> String {
        match after.heap() {
            0 => format!("takes {matches}, and with that the last match"),
            left => format!("takes {matches}, and leaves {left}"),
        }
    }

    fn refusal(&self, matches: u8) -> Option<String> {
        (matches > self.heap()).then(|| "there are not that many matches left".to_owned())
    }
}

/// Makes the world of Nim.
pub fn world() -> World {
    let spec = WorldSpec::new("nim", "Nim")
        .how_to_play(&[
            "Take turns to take one, two or three matches.",
            "Whoever takes the last match loses.",
        ])
        .searches(&["minimax:10", "mcts:1000", "vegas:200"]);
    TurnBasedWorld::new(spec, |_| Nim::default())
        .position_fields([integer("heap", "The matches that are left.")])
        .notation(|text| numbered(text, "how many matches to take", 1..=3))
        .one_word_moves()
        // This is the textbook's evaluation. It knows nothing of the game, so looking ahead has to do the work.
        .features(&[("taken", 1.0)], 100.0, |nim, _, features| features.fill(nim.taken.into()))
        .decided(Nim::decided)
        .random_opening(2, |nim| nim.outcome().is_none())
        .scene(Nim::board)
        .build()
}
