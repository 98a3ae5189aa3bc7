//! The adapter that makes any turn-based game a [`World`].

use std::any::Any;
use std::cell::OnceCell;
use std::fmt::Display;
use std::hash::{Hash, Hasher};

use rand::SeedableRng;
use tickwright_runtime::{Text, Value};
use tickwright_search::{Game, Outcome, Rng, any_of, greedy_move, perft, playout, random_move};
use xxhash_rust::xxh3::Xxh3;

use super::{Choice, Made, SAME_WORLD, View, World};
use crate::learning;
use crate::searching::{Finding, Search, Searchable, Searches};
use crate::seed::{Stream, derive};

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

/// Chance never waits here: it is settled as part of the move that calls on it.
pub(crate) struct GameWorld<G: Playable> {
    game: G,
    history: Vec<G::Memo>,
    /// By seat, so that one player's choices do not change the other's luck.
    dice: [Rng; 2],
    /// By seat, made on first use after each move.
    guesses: [OnceCell<G>; 2],
    made: Option<Made>,
    /// Batches have no use for words.
    narrated: bool,
    hasher: Xxh3,
}

const OVER: &str = "the game is over";

impl<G: Playable> GameWorld<G> {
    pub fn new(game: G, seed: u64, narrated: bool) -> Self {
        Self {
            game,
            history: Vec::new(),
            dice: [0, 1].map(|seat| Rng::seed_from_u64(derive(seed, Stream::Dice, seat))),
            guesses: Default::default(),
            made: None,
            narrated,
            hasher: Xxh3::new(),
        }
    }

    pub fn of_mut(world: &mut dyn World) -> &mut Self {
        (world as &mut dyn Any).downcast_mut().expect(SAME_WORLD)
    }

    pub fn game(&self) -> &G {
        &self.game
    }

    pub fn history(&self) -> &[G::Memo] {
        &self.history
    }

    /// A position that a seat could be in. It depends only on what that seat knows.
    pub fn guess(&self, seat: usize) -> G {
        let sample = || {
            G::sample(&self.game.observe(seat), &mut Rng::seed_from_u64(self.history.len() as u64))
        };
        self.guesses[seat].get_or_init(sample).clone()
    }

    pub fn change(&mut self, change: impl FnOnce(&mut G)) {
        change(&mut self.game);
        self.guesses = Default::default();
    }

    pub fn make(&mut self, seat: usize, chosen: G::Move) -> Result<(), String> {
        self.game.check(seat, chosen)?;
        let before = self.narrated.then(|| self.game.clone());
        self.apply(chosen);
        let last = self.settle_chance().unwrap_or(chosen);
        let told = |before: G| Made {
            pattern: before.pattern(chosen),
            notation: chosen.to_string(),
            story: before.narrate(last, &self.game),
        };
        self.made = Some(before.map(told).unwrap_or_default());
        Ok(())
    }

    fn apply(&mut self, chosen: G::Move) {
        self.history.push(self.game.memo(chosen));
        self.change(|game| game.apply(chosen));
        chosen.hash(&mut self.hasher);
    }

    /// Gives the last thing that chance did, if it did anything.
    fn settle_chance(&mut self) -> Option<G::Move> {
        let mut last = None;
        while let Some(seat) = self.game.to_move().filter(|_| self.game.is_chance()) {
            let outcome = any_of(&self.game, &legal(&self.game), &mut self.dice[seat])?;
            self.apply(outcome);
            last = Some(outcome);
        }
        last
    }
}

pub(crate) fn legal<G: Game>(game: &G) -> Vec<G::Move> {
    let mut moves = Vec::new();
    game.legal_moves(&mut moves);
    moves
}

impl<G: Playable> World for GameWorld<G> {
    fn to_move(&self) -> Option<usize> {
        self.game.to_move()
    }

    fn outcome(&self) -> Option<Outcome> {
        self.game.outcome()
    }

    fn has_moves(&self) -> bool {
        true
    }

    fn play(&mut self, choice: Choice<'_>) -> Result<(), String> {
        let seat = self.game.to_move().ok_or(OVER)?;
        let chosen = match choice {
            Choice::Random(rng) => random_move::<G>(&self.game.observe(seat), rng).ok_or(OVER)?,
            Choice::Greedy(rng) => {
                greedy_move(&self.game.observe(seat), self.game.samples(), G::evaluate, rng)
                    .ok_or(OVER)?
            }
            Choice::Search(search, searches) => searches
                .choose::<G>(search, seat, &self.game.observe(seat), self.moves())
                .ok_or("the search was stopped")?,
            Choice::Likeliest(weights) => {
                let rated = learning::options(&self.guess(seat))
                    .into_iter()
                    .map(|(option, features)| (option, learning::weighed(weights, &features)));
                rated.rev().max_by(|a, b| a.1.total_cmp(&b.1)).ok_or(OVER)?.0
            }
            Choice::Fallback => self.game.fallback(),
            Choice::Written(notation) => G::parse(notation)?,
        };
        self.make(seat, chosen)
    }

    /// What chance does may be written too, and is otherwise left to the dice.
    fn lead_in(&mut self, moves: &str) -> Result<(), String> {
        let parts_moves =
            |c: char| matches!(c, ',' | ';' | '\n') || (c.is_whitespace() && !G::HAS_LONG_MOVES);
        let written =
            moves.split(parts_moves).map(str::trim).filter(|notation| !notation.is_empty());
        for (number, notation) in (1..).zip(written) {
            let made = G::parse(notation).and_then(|chosen| {
                if self.game.is_chance() && !legal(&self.game).contains(&chosen) {
                    self.settle_chance();
                }
                self.game.check(self.game.to_move().ok_or(OVER)?, chosen)?;
                self.apply(chosen);
                Ok(())
            });
            made.map_err(|why| format!("move {number}, `{notation}`, cannot be made: {why}"))?;
        }
        self.settle_chance();
        Ok(())
    }

    fn take_move(&mut self) -> Option<Made> {
        self.made.take()
    }

    fn analyse(&self, search: &Search, searches: &Searches) -> Option<Finding> {
        let seat = self.game.to_move()?;
        Some(searches.analyse::<G>(search, seat, &self.game.observe(seat), self.moves()))
    }

    fn legal(&self) -> Vec<String> {
        legal(&self.game).iter().map(ToString::to_string).collect()
    }

    fn move_record(&self, notation: &str) -> Value {
        G::parse(notation).ok().map(|chosen| self.game.move_record(chosen)).into()
    }

    fn position_features(&self, seat: usize) -> Vec<f64> {
        learning::position_features(&self.game, seat)
    }

    fn option_features(&self) -> Vec<Vec<f64>> {
        let options = self.game.to_move().map(|seat| learning::options(&self.guess(seat)));
        options.into_iter().flatten().map(|(_, features)| features).collect()
    }

    fn scores(&self) -> [i32; 2] {
        self.game.scores()
    }

    fn perft(&self, depth: usize) -> Vec<u64> {
        perft(&self.game, depth)
    }

    fn random_playouts(&self, playouts: usize, rng: &mut Rng) -> usize {
        let (mut game, mut moves) = (self.game.clone(), Vec::new());
        let lengths = (0..playouts).map(|_| {
            game.clone_from(&self.game);
            playout(&mut game, &mut moves, rng)
        });
        lengths.sum()
    }

    fn purchases(&self, seat: usize) -> Vec<(Text, u32)> {
        self.history.iter().filter_map(|memo| G::purchase(memo, seat)).collect()
    }

    fn moves(&self) -> usize {
        self.history.len()
    }

    fn hash(&self) -> u64 {
        let mut hasher = self.hasher.clone();
        self.game.hash(&mut hasher);
        hasher.finish()
    }

    fn view(&self) -> View {
        self.game.view(self.history.last())
    }

    fn turn(&self) -> u32 {
        self.game.turn()
    }

    fn scene(&self) -> Option<String> {
        Some(self.game.scene(&self.history))
    }
}
