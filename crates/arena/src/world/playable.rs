//! What the arena needs of a turn-based game beyond its rules.

use std::borrow::{Borrow, Cow};
use std::fmt::Display;
use std::hash::Hash;

use tickwright_runtime::{Text, Value};
use tickwright_search::{Analysis, Budget, Game, Outcome, Rng, prove_win};

use super::View;

/// What a won game is worth to a world's own evaluation.
pub(crate) const WIN: f64 = 1000.0;

/// The most [features](Searchable::FEATURES) of any game.
const MOST_FEATURES: usize = 16;

/// What search needs of a game beyond its rules.
pub(crate) trait Searchable: Game<Move: Send, Observation: Sync> + 'static {
    /// The game as minimax sees it.
    type Plan: Game<Move = Self::Move> + Borrow<Self>;

    /// The name and usual weight of each number that [`measure`](Self::measure) gives.
    const FEATURES: &[(&str, f64)];

    /// The lead, by [`evaluate`](Self::evaluate), that wins about three games in four.
    const SCALE: f64;

    /// Whether there are hidden cards. Rollouts are then guided unless asked not to be, minimax searches
    /// several deals, and a line is shown only to the end of the turn.
    const HIDES: bool;

    fn measure(&self, seat: usize, features: &mut [f64]);

    /// The result, once nothing can change it.
    fn decided(&self) -> Option<Outcome> {
        self.outcome()
    }

    /// How good the position is for a seat.
    fn evaluate(&self, seat: usize) -> f64 {
        self.weigh(seat, Self::FEATURES.iter().map(|&(_, weight)| weight), WIN)
    }

    /// The features times some weights, or `win` for a game that is won.
    fn weigh(&self, seat: usize, weights: impl Iterator<Item = f64>, win: f64) -> f64 {
        if let Some(outcome) = self.decided() {
            return win * (2.0 * outcome.score(seat) - 1.0);
        }
        let mut features = [0.0; MOST_FEATURES];
        self.measure(seat, &mut features[..Self::FEATURES.len()]);
        weights
            .zip(features)
            .map(|(weight, feature)| weight * feature)
            .sum::<f64>()
            .clamp(1.0 - win, win - 1.0)
    }

    /// A guided rollout: plays on sensibly until there is something worth evaluating. The search began at `root`.
    fn play_on(&mut self, root: &Self, rng: &mut Rng);

    /// For a search of so many moves.
    fn plan(self, depth: u32) -> Self::Plan;

    /// What to evaluate where minimax stops.
    fn settled(plan: &Self::Plan) -> Cow<'_, Self> {
        Cow::Borrowed(plan.borrow())
    }

    /// A win that rests on no guess at hidden cards.
    fn forced_win(&self, depth: u32, budget: &Budget, rng: &mut Rng) -> Analysis<Self::Move> {
        prove_win(self, depth, budget, rng, |_| true)
    }
}

/// What the arena needs of a game beyond its rules.
pub(crate) trait Playable: Searchable<Move: Hash + Display> + Hash {
    /// What both seats remember of a move.
    type Memo;

    /// Whether a written move can be several words, so that a list of them needs commas.
    const HAS_LONG_MOVES: bool;
    /// The names of what is learned from in a position, beside [`Searchable::FEATURES`].
    const DETAILS: &[&str];
    /// The names of what is learned from in a move. With none, the world has no learning.
    const MOVE_FEATURES: &[&str];

    /// Adds a number for each of the details, as a seat sees them.
    fn details(&self, seat: usize, features: &mut Vec<f64>);

    /// Of a legal move.
    fn move_features(&self, chosen: Self::Move) -> Vec<f64>;

    fn parse(notation: &str) -> Result<Self::Move, String>;

    /// Why a seat may not make a move, in words for a designer.
    fn check(&self, seat: usize, chosen: Self::Move) -> Result<(), String>;

    /// A move that is always legal, for a tree that stalls.
    fn fallback(&self) -> Self::Move;

    /// How many guesses at hidden cards `greedy` needs here.
    fn samples(&self) -> usize {
        1
    }

    /// Of a move that is about to be made.
    fn memo(&self, chosen: Self::Move) -> Self::Memo;

    /// If that was a purchase by this seat: the card's name, and the turn.
    fn purchase(_: &Self::Memo, _seat: usize) -> Option<(Text, u32)> {
        None
    }

    /// A move that is about to be made, as an order: "buy Copy Shop".
    fn title(&self, chosen: Self::Move) -> String;

    /// Tells of the move that led to `after`, with the mover left out: "buys Copy Shop". For a move
    /// that leaves things to chance, `chosen` is what chance did.
    fn narrate(&self, chosen: Self::Move, after: &Self) -> String;

    fn view(&self, last: Option<&Self::Memo>) -> View;

    fn turn(&self) -> u32;

    /// By seat: the number that a player keeps an eye on.
    fn scores(&self) -> [i32; 2];

    /// A move that is about to be made, as a scenario spells it.
    fn pattern(&self, chosen: Self::Move) -> String {
        chosen.to_string()
    }

    /// The field of a scenario that gives this position.
    fn scene(&self, history: &[Self::Memo]) -> String;

    /// The fields of a script's `Position` that are this game's own.
    fn position(&self, seat: usize) -> Vec<(&'static str, Value)>;

    /// A legal move, as a script's `Move`.
    fn move_record(&self, chosen: Self::Move) -> Value;

    /// The move that a script means. It need not be legal.
    fn read_move(&self, seat: usize, given: &Value) -> Result<Self::Move, String>;
}

pub(crate) fn legal<G: Game>(game: &G) -> Vec<G::Move> {
    let mut moves = Vec::new();
    game.legal_moves(&mut moves);
    moves
}
