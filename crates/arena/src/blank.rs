//! A stand-in for a world that is not built in: nothing to see, no moves, and always the first seat's turn.

use tickwright_search::{Outcome, Rng};

use crate::View;
use crate::world::{Choice, Made, World};

pub(crate) struct Blank;

impl World for Blank {
    fn to_move(&self) -> Option<usize> {
        Some(0)
    }

    fn outcome(&self) -> Option<Outcome> {
        None
    }

    fn has_moves(&self) -> bool {
        false
    }

    fn play(&mut self, _: Choice<'_>) -> Result<(), String> {
        Err("this world has no moves".to_owned())
    }

    fn take_move(&mut self) -> Option<Made> {
        None
    }

    fn random_playouts(&self, _: usize, _: &mut Rng) -> usize {
        0
    }

    fn moves(&self) -> usize {
        0
    }

    fn turn(&self) -> u32 {
        0
    }

    fn hash(&self) -> u64 {
        0
    }

    fn view(&self) -> View {
        View::Blank
    }

    fn scene(&self) -> Option<String> {
        None
    }
}
