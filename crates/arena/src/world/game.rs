//! The adapter that makes any turn-based game a [`World`].

use std::any::Any;
use std::cell::OnceCell;
use std::hash::{Hash, Hasher};

use rand::SeedableRng;
use tickwright_runtime::{Text, Value};
use tickwright_search::{Outcome, Rng, any_of, greedy_move, perft, playout, random_move};
use xxhash_rust::xxh3::Xxh3;

use super::features::{self, weighed};
use super::searching::{Finding, Search, Searches};
use super::{Choice, Made, Playable, SAME_WORLD, View, World, legal};
use crate::seed::{Stream, derive};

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
                let rated = features::options(&self.guess(seat))
                    .into_iter()
                    .map(|(option, features)| (option, weighed(weights, &features)));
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
        features::position_features(&self.game, seat)
    }

    fn option_features(&self) -> Vec<Vec<f64>> {
        let options = self.game.to_move().map(|seat| features::options(&self.guess(seat)));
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
