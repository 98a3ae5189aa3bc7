//! Fantasy Markets: a two-player card game in which investors buy companies and send them against
//! each other. The rules are in docs/markets.md.

mod api;
mod cards;
mod catalogue;
mod deck;
mod effects;
mod evaluate;
mod features;
mod knowledge;
mod legal;
mod moves;
mod narrate;
mod numbers;
mod pattern;
mod policy;
mod reprint;
mod rules;
mod scene;
mod search;
mod state;
mod table;
#[cfg(test)]
mod tests;
mod text;
mod traits;

pub(crate) use api::api;
pub(crate) use catalogue::load;
pub use deck::Deck;
pub use moves::Move;
pub use numbers::dollars;
pub(crate) use scene::{Mistake, Scene};
pub use table::{CardView, Investor, Table, TrendView};
pub use traits::{Keyword, Sector};

use tickwright_runtime::{Text, Value};

use crate::View;
use crate::world::Playable;
use crate::world::features::Features;

pub(crate) const NAME: &str = "markets";

pub(crate) fn features() -> Features {
    Features::of_game::<state::Markets>(NAME)
}

impl Playable for state::Markets {
    type Memo = narrate::Memo;

    const HAS_LONG_MOVES: bool = true;
    const DETAILS: &[&str] = features::DETAILS;
    const MOVE_FEATURES: &[&str] = features::OF_MOVES;

    fn details(&self, seat: usize, features: &mut Vec<f64>) {
        features::details(self, seat, features);
    }

    fn move_features(&self, chosen: Move) -> Vec<f64> {
        features::of_move(self, chosen)
    }

    fn parse(notation: &str) -> Result<Move, String> {
        notation.parse()
    }

    fn check(&self, seat: usize, chosen: Move) -> Result<(), String> {
        self.refusal(seat, chosen).map_or(Ok(()), |reason| Err(reason.to_owned()))
    }

    fn fallback(&self) -> Move {
        if self.is_mulligan() { Move::Mulligan(0) } else { Move::EndTurn }
    }

    /// Only a mulligan's worth turns on which cards are drawn.
    fn samples(&self) -> usize {
        if self.is_mulligan() { 16 } else { 1 }
    }

    fn memo(&self, chosen: Move) -> Self::Memo {
        narrate::Memo::of(self, chosen)
    }

    fn narrate(&self, chosen: Move, after: &Self) -> String {
        narrate::story(self, chosen, after)
    }

    fn turn(&self) -> u32 {
        self.position.turn.into()
    }

    fn pattern(&self, chosen: Move) -> String {
        pattern::of(self, chosen)
    }

    fn scene(&self, _: &[Self::Memo]) -> String {
        format!("position: {}", scene::write(self))
    }

    fn purchase(memo: &Self::Memo, seat: usize) -> Option<(Text, u32)> {
        let name = memo
            .card
            .as_ref()
            .filter(|_| memo.seat == seat && matches!(memo.chosen, Move::Buy { .. }))?;
        Some((name.clone(), memo.turn.into()))
    }

    fn title(&self, chosen: Move) -> String {
        narrate::title(self, chosen)
    }

    fn scores(&self) -> [i32; 2] {
        self.sides.each_ref().map(|side| side.health.max(0).into())
    }

    fn position(&self, seat: usize) -> Vec<(&'static str, Value)> {
        api::records::position(self, seat)
    }

    fn move_record(&self, chosen: Move) -> Value {
        api::records::from_move(self, chosen)
    }

    fn read_move(&self, seat: usize, given: &Value) -> Result<Move, String> {
        api::records::to_move(self, seat, given)
    }

    fn view(&self, last: Option<&Self::Memo>) -> View {
        View::Markets(Box::new(Table::of(self, last.map(|memo| memo.chosen))))
    }
}
