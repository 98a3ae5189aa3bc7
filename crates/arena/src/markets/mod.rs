//! Fantasy Markets: a two-player card game in which investors buy companies and send them against
//! each other. The rules are in docs/markets.md.

mod api;
mod cards;
mod catalogue;
mod evaluate;
mod moves;
mod narrate;
mod rules;
mod state;
mod table;
#[cfg(test)]
mod tests;

pub(crate) use api::api;
pub use cards::{Keyword, Sector, dollars};
pub(crate) use catalogue::load;
pub use moves::Move;
pub use table::{CardView, Investor, Table};

use crate::View;
use crate::world::Playable;

pub(crate) const NAME: &str = "markets";

impl Playable for state::Markets {
    fn check(&self, seat: usize, chosen: Move) -> Result<(), String> {
        self.refusal(seat, chosen).map_or(Ok(()), |reason| Err(reason.to_owned()))
    }

    fn fallback(&self) -> Move {
        if self.is_mulligan() { Move::Mulligan(0) } else { Move::EndTurn }
    }

    fn evaluate(&self, seat: usize) -> f64 {
        evaluate::position(self, seat)
    }

    /// Only a mulligan's worth turns on which cards are drawn.
    fn samples(&self) -> usize {
        if self.is_mulligan() { 16 } else { 1 }
    }

    fn narrate(&self, chosen: Move, after: &Self) -> String {
        narrate::story(self, chosen, after)
    }

    fn view(&self, last: Option<Move>) -> View {
        View::Markets(Table::of(self, last))
    }
}
