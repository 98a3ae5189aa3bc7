//! What a match needs of a world, and the adapter that makes any [`Game`] one.

use std::any::Any;
use std::hash::{Hash, Hasher};

use serde::{Deserialize, Serialize};
use tickwright_search::{Game, Outcome, Rng, greedy_move, random_move};
use xxhash_rust::xxh3::Xxh3;

use crate::markets;

/// A position, as plain data for drawing. It shows everything, hidden cards included.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum View {
    /// Fantasy Markets.
    Markets(markets::Table),
}

/// A game in progress, whatever its rules.
pub(crate) trait World: Any {
    fn to_move(&self) -> Option<usize>;
    fn outcome(&self) -> Option<Outcome>;
    /// Makes a move for the seat whose turn it is, or says why it cannot be made.
    fn play(&mut self, choice: Choice<'_>) -> Result<(), String>;
    /// The move made since the last call, if there was one.
    fn take_move(&mut self) -> Option<Made>;
    /// Of every move so far and the position now.
    fn hash(&self) -> u64;
    fn view(&self) -> View;
}

/// A way to pick a move without knowing the game's type.
pub(crate) enum Choice<'a> {
    Random(&'a mut Rng),
    Greedy(&'a mut Rng),
    /// What is played for a tree that stalls.
    Fallback,
    Written(&'a str),
}

/// A move that has been made.
pub(crate) struct Made {
    pub notation: String,
    pub story: String,
}

/// What the arena needs of a game beyond its rules.
pub(crate) trait Playable:
    Game<Move: Hash + std::fmt::Display + std::str::FromStr<Err = String>> + Hash + 'static
{
    /// Why a seat may not make a move, in words for a designer.
    fn check(&self, seat: usize, chosen: Self::Move) -> Result<(), String>;
    /// A move that is always legal, for a tree that stalls.
    fn fallback(&self) -> Self::Move;
    /// How good the position is for a seat.
    fn evaluate(&self, seat: usize) -> f64;
    /// How many guesses at hidden cards `greedy` needs here.
    fn samples(&self) -> usize;
    /// Tells of the move that led to `after`, with the mover left out: "buys Copy Shop".
    fn narrate(&self, chosen: Self::Move, after: &Self) -> String;
    fn view(&self, last: Option<Self::Move>) -> View;
}

pub(crate) struct GameWorld<G: Playable> {
    pub game: G,
    last: Option<G::Move>,
    made: Option<Made>,
    /// Batches have no use for words.
    narrated: bool,
    history: Xxh3,
}

impl<G: Playable> GameWorld<G> {
    pub fn new(game: G, narrated: bool) -> Self {
        Self { game, last: None, made: None, narrated, history: Xxh3::new() }
    }

    pub fn make(&mut self, seat: usize, chosen: G::Move) -> Result<(), String> {
        self.game.check(seat, chosen)?;
        let before = self.narrated.then(|| self.game.clone());
        self.game.apply(chosen);
        chosen.hash(&mut self.history);
        self.last = Some(chosen);
        let (notation, story) = before
            .map(|before| (chosen.to_string(), before.narrate(chosen, &self.game)))
            .unwrap_or_default();
        self.made = Some(Made { notation, story });
        Ok(())
    }
}

impl<G: Playable> World for GameWorld<G> {
    fn to_move(&self) -> Option<usize> {
        self.game.to_move()
    }

    fn outcome(&self) -> Option<Outcome> {
        self.game.outcome()
    }

    fn play(&mut self, choice: Choice<'_>) -> Result<(), String> {
        const OVER: &str = "the game is over";
        let seat = self.game.to_move().ok_or(OVER)?;
        let chosen = match choice {
            Choice::Random(rng) => random_move::<G>(&self.game.observe(seat), rng).ok_or(OVER)?,
            Choice::Greedy(rng) => {
                greedy_move(&self.game.observe(seat), self.game.samples(), G::evaluate, rng)
                    .ok_or(OVER)?
            }
            Choice::Fallback => self.game.fallback(),
            Choice::Written(notation) => notation.parse()?,
        };
        self.make(seat, chosen)
    }

    fn take_move(&mut self) -> Option<Made> {
        self.made.take()
    }

    fn hash(&self) -> u64 {
        let mut hasher = self.history.clone();
        self.game.hash(&mut hasher);
        hasher.finish()
    }

    fn view(&self) -> View {
        self.game.view(self.last)
    }
}

/// The host that trees are ticked against. An agent's entity is its seat.
pub(crate) struct Stage {
    pub world: Box<dyn World>,
    /// Seconds that the mover has spent on its next move.
    pub thinking: f64,
}

impl Stage {
    const SAME_WORLD: &str = "a world's API is used only with that world";

    pub fn game<G: Playable>(&self) -> &G {
        &(&*self.world as &dyn Any).downcast_ref::<GameWorld<G>>().expect(Self::SAME_WORLD).game
    }

    pub fn make<G: Playable>(&mut self, seat: usize, chosen: G::Move) -> Result<(), String> {
        (&mut *self.world as &mut dyn Any)
            .downcast_mut::<GameWorld<G>>()
            .expect(Self::SAME_WORLD)
            .make(seat, chosen)
    }
}

/// Sets up games of one world from a project's data.
pub(crate) trait Dealer: Send + Sync {
    /// The decks to choose from, the default first.
    fn decks(&self) -> Vec<String>;
    /// `decks` are by seat, and among those offered.
    fn deal(&self, seed: u64, decks: [&str; 2], narrated: bool) -> Box<dyn World>;
}
