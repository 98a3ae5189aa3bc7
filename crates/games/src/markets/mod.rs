//! Fantasy Markets: a two-player card game in which investors buy companies and send them against
//! each other. The rules are in docs/markets.md.
//!
//! ```
//! use tickwright_games::markets::{self, Move};
//!
//! assert_eq!(markets::world().spec().name, markets::NAME);
//!
//! // Moves are read from the notation that the command line and replays use.
//! assert_eq!("repay 1000".parse(), Ok(Move::Repay(1000)));
//! assert_eq!("end".parse(), Ok(Move::EndTurn));
//! ```

mod api;
mod cards;
mod catalogue;
mod deck;
mod effects;
mod evaluate;
mod features;
mod inference;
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
mod style;
mod table;
#[cfg(test)]
mod tests;
mod text;
mod traits;

pub use catalogue::printed_cards;
pub use deck::Deck;
pub use moves::Move;
pub use numbers::dollars;
pub use style::{TRAITS, Trait};
pub use table::{CardView, Investor, Table, TrendView};
pub use traits::{Keyword, Sector};

use state::Markets;
use tickwright_world::{
    CardsMoved, Decks, Rules, StyleTrait, TurnBased, TurnBasedWorld, Value, World, WorldSpec,
};

/// The name of Fantasy Markets as a world.
pub const NAME: &str = "markets";

/// Makes the world of Fantasy Markets.
pub fn world() -> World {
    put_together(catalogue::Catalogue::read)
}

fn put_together<R: Rules<State = Markets>>(
    read: impl Fn(tickwright_world::data::Data<'_>) -> Result<R, tickwright_runtime::Errors>
    + Send
    + Sync
    + 'static,
) -> World {
    let spec = WorldSpec::new(NAME, "Fantasy Markets")
        .hides_information()
        .folder("cards")
        .decks(Decks::new("decks", catalogue::DEFAULT_DECK).rival("reborn"))
        .searches(&["mcts:2000", "minimax:3", "vegas:500"])
        .usual_tree("starter")
        .habits("lib.habits");
    let traits = TRAITS.iter().map(|side| StyleTrait::new(side.name, side.title, side.is_share));
    TurnBasedWorld::with_files(spec, read)
        .calls(api::declare)
        .position_fields(api::records::position_fields())
        .move_records(api::records::from_move, api::records::to_move)
        .notation(str::parse)
        .patterns(pattern::of)
        .cards(cards_moved)
        .features(evaluate::FEATURES, 20.0, evaluate::measure)
        .judging_weights(evaluate::FOR_JUDGING)
        .evaluation(evaluate::position)
        .details(features::DETAILS, features::details)
        .move_features(features::OF_MOVES, features::of_move)
        .style(traits.collect(), style::measure)
        // Only a mulligan's worth turns on which cards are drawn.
        .greedy_guesses(|game| if game.is_mulligan() { 16 } else { 1 })
        .rollout(Markets::play_on)
        .forced_wins(Markets::forced_win)
        .minimax_on(search::Narrowed::for_depth, search::Narrowed::settled)
        .scene(Table::of)
        .scenario_state_as("position", scene::write)
        .build()
}

fn cards_moved(game: &Markets, chosen: Move) -> CardsMoved {
    let named = narrate::Named::of(game, chosen);
    CardsMoved::new(named.card, named.target, matches!(chosen, Move::Buy { .. }))
}

impl TurnBased for Markets {
    fn position(&self, seat: usize) -> Vec<(&'static str, Value)> {
        api::records::position(self, seat)
    }

    fn score(&self, seat: usize) -> f64 {
        self.sides[seat].health.max(0).into()
    }

    fn turn(&self) -> Option<u32> {
        Some(self.position.turn.into())
    }

    fn describe(&self, chosen: Move) -> String {
        narrate::title(self, chosen)
    }

    fn narrate(&self, chosen: Move, after: &Self) -> String {
        narrate::story(self, chosen, after)
    }

    fn refusal(&self, chosen: Move) -> Option<String> {
        self.why_illegal(chosen).map(str::to_owned)
    }

    fn fallback(&self) -> Option<Move> {
        Some(if self.is_mulligan() { Move::Mulligan(0) } else { Move::EndTurn })
    }
}
