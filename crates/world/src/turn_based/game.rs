//! The trait for a turn-based world's state.

use std::fmt::Display;
use std::hash::Hash;

use tickwright_runtime::picture::Picture;
use tickwright_runtime::{Diagnostic, Text, Value};
use tickwright_search::Game;

/// The state of a turn-based world: a [`Game`] that trees can look at and people can play.
///
/// [`Game`] holds the rules, which is all that searches need. This adds how the game is shown. Only
/// [`position`](Self::position) is required, and each default gives a plain result that works. What a tool cannot do
/// without, such as features to learn from, is given to [`TurnBasedWorld`](crate::TurnBasedWorld) instead.
///
/// A move's [`Display`] is its notation: what replays store, and what people and scenarios write. It must hold no comma,
/// semicolon or line break. [`Hash`] must cover all that decides the rest of the game, since replays are verified by it.
///
/// A method that is given a `seat` or a `viewer` is called on the true state, and must give away nothing that the seat
/// cannot see. [`conformance::check`](crate::conformance::check) tests that.
///
/// The [crate's page](crate) has a whole example.
pub trait TurnBased:
    Game<Move: Display + Hash + Send + Sync, Observation: Sync> + Hash + 'static
{
    /// Gives the game as a seat sees it, as named values.
    ///
    /// Scripts get these fields from `world:position()` and `world:what_if(moves)`, beside `our_move` and `result`.
    fn position(&self, seat: usize) -> Vec<(&'static str, Value)>;

    /// Draws the game for a seat or, with no `viewer`, for a spectator who sees everything. `last` is the move that led
    /// here. It is called after each move of a match that is recorded, and never in a batch.
    ///
    /// By default it draws nothing, and the editor shows the [`position`](Self::position) as a table. Any legal move that
    /// no shape offers gets a button.
    fn picture(&self, _viewer: Option<usize>, _last: Option<Self::Move>) -> Picture {
        Picture::default()
    }

    /// Gives the number that a player keeps an eye on, such as points or health. Every seat may know it.
    ///
    /// By default it is 1 for a seat that has won, and otherwise 0.
    fn score(&self, seat: usize) -> f64 {
        self.outcome().is_some_and(|outcome| outcome.is_won_by(seat)).into()
    }

    /// Gives the number of the turn, for logs, scripts and the lengths of games.
    ///
    /// By default it gives `None`. Turns are then counted from 1, with a new one whenever the mover changes.
    fn turn(&self) -> Option<u32> {
        None
    }

    /// Puts a legal move in words, as an order: "buy Copy Shop". Buttons, searches and the debugger show it.
    ///
    /// By default it is the move's notation.
    fn describe(&self, chosen: Self::Move) -> String {
        chosen.to_string()
    }

    /// Tells of the move that led from here to `after`, with the mover left out: "buys Copy Shop". Every seat reads it in
    /// the log. It is also called for each thing that chance then does, and the parts are joined with "and". So it may
    /// be empty for a move that only leads to chance.
    ///
    /// By default it is "plays", or for chance "gets", and the move's notation.
    fn narrate(&self, chosen: Self::Move, _after: &Self) -> String {
        format!("{} {chosen}", if self.is_chance() { "gets" } else { "plays" })
    }

    /// Says why the mover may not make a move, in words for a designer, or gives `None` if it may. It is called for every
    /// move of a match, and only while the game goes on.
    ///
    /// By default it looks for the move among the legal ones.
    fn refusal(&self, chosen: Self::Move) -> Option<String> {
        let is_legal = legal_moves(self).contains(&chosen);
        (!is_legal).then(|| "the rules do not allow that now".to_owned())
    }

    /// Gives the move to make for a tree that has stalled. It must be legal, and should end the turn soon.
    ///
    /// By default it is the last of the legal moves.
    fn fallback(&self) -> Option<Self::Move> {
        legal_moves(self).pop()
    }

    /// Gives a mistake that the rules have found in themselves, such as in a script of theirs. The match then stops with
    /// it, and nobody forfeits.
    ///
    /// By default there is none.
    fn mistake(&self) -> Option<Diagnostic> {
        None
    }
}

/// Lists a game's legal moves.
pub fn legal_moves<G: Game>(game: &G) -> Vec<G::Move> {
    let mut moves = Vec::new();
    game.legal_moves(&mut moves);
    moves
}

/// A move that has been made in a match, as [`Host::history`](crate::Host::history) gives it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Past<Move> {
    /// The seat that made it, or for which chance did.
    pub seat: usize,
    /// The turn in which it was made.
    pub turn: u32,
    /// The move that was made.
    pub chosen: Move,
    /// The cards in it, if the world [names them](crate::TurnBasedWorld::cards).
    pub cards: CardsMoved,
}

/// The names of the cards in a move. They are kept because an id means nothing once its card has gone.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct CardsMoved {
    /// The card that is played, or that acts.
    pub card: Option<Text>,
    /// The card that it is aimed at.
    pub target: Option<Text>,
    /// Whether `card` is played from the hand. The lab counts these.
    pub is_played: bool,
}

impl CardsMoved {
    /// Names the cards of a move.
    pub fn new(card: Option<Text>, target: Option<Text>, is_played: bool) -> Self {
        Self { card, target, is_played }
    }
}
