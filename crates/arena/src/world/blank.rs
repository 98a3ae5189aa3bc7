//! A stand-in for a world that is not built in: nothing to see, no moves, and always the first seat's turn.

use crate::world::{Dealer, World};
use crate::{Error, View};

pub(crate) struct Blank;

impl World for Blank {
    fn to_move(&self) -> Option<usize> {
        Some(0)
    }

    fn view(&self) -> View {
        View::Blank
    }
}

impl Dealer for Blank {
    fn deal(&self, _: u64, _: [Option<&str>; 2], _: bool) -> Result<Box<dyn World>, Error> {
        Ok(Box::new(Self))
    }
}
