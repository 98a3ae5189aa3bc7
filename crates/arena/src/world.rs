//! What a match needs of a world, and the adapter that makes any [`Game`] one.

use std::any::Any;
use std::cell::OnceCell;
use std::hash::{Hash, Hasher};

use rand::SeedableRng;
use serde::{Deserialize, Serialize};
use tickwright_runtime::Diagnostic;
use tickwright_search::{Game, Outcome, Rng, greedy_move, playout, random_move};
use xxhash_rust::xxh3::Xxh3;

use crate::{Error, markets};

/// A position, as plain data for drawing. It shows everything, hidden cards included.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum View {
    /// Fantasy Markets.
    Markets(Box<markets::Table>),
    /// A world that is not built in, where a scenario ticks a tree with nothing around it.
    Blank,
}

/// A game in progress, whatever its rules.
pub(crate) trait World: Any {
    fn to_move(&self) -> Option<usize>;
    fn outcome(&self) -> Option<Outcome>;
    /// Where there are none, a tree cannot stall.
    fn has_moves(&self) -> bool {
        true
    }
    /// Makes a move for the seat whose turn it is, or says why it cannot be made.
    fn play(&mut self, choice: Choice<'_>) -> Result<(), String>;
    /// The move made since the last call, if there was one.
    fn take_move(&mut self) -> Option<Made>;
    /// Plays on at random from here to the end so many times, and gives the number of moves.
    fn random_playouts(&self, playouts: usize, rng: &mut Rng) -> usize;
    /// How many moves have been made.
    fn moves(&self) -> usize;
    /// Of every move so far and the position now.
    fn hash(&self) -> u64;
    fn view(&self) -> View;
    fn turn(&self) -> u32;
    /// The position as a scenario writes it.
    fn scene(&self) -> Option<String>;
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
#[derive(Default)]
pub(crate) struct Made {
    pub pattern: String,
    pub notation: String,
    pub story: String,
}

/// What the arena needs of a game beyond its rules.
pub(crate) trait Playable:
    Game<Move: Hash + std::fmt::Display + std::str::FromStr<Err = String>> + Hash + 'static
{
    /// What both seats remember of a move.
    type Memo;

    /// Why a seat may not make a move, in words for a designer.
    fn check(&self, seat: usize, chosen: Self::Move) -> Result<(), String>;
    /// A move that is always legal, for a tree that stalls.
    fn fallback(&self) -> Self::Move;
    /// How good the position is for a seat.
    fn evaluate(&self, seat: usize) -> f64;
    /// How many guesses at hidden cards `greedy` needs here.
    fn samples(&self) -> usize;
    /// Of a move that is about to be made.
    fn memo(&self, chosen: Self::Move) -> Self::Memo;
    /// Tells of the move that led to `after`, with the mover left out: "buys Copy Shop".
    fn narrate(&self, chosen: Self::Move, after: &Self) -> String;
    fn view(&self, last: Option<&Self::Memo>) -> View;
    fn turn(&self) -> u32;
    /// A move that is about to be made, as a scenario spells it.
    fn pattern(&self, chosen: Self::Move) -> String;
    /// The position as a scenario writes it.
    fn scene(&self) -> String;
}

pub(crate) struct GameWorld<G: Playable> {
    game: G,
    history: Vec<G::Memo>,
    /// By seat, made on first use after each move.
    guesses: [OnceCell<G>; 2],
    made: Option<Made>,
    /// Batches have no use for words.
    narrated: bool,
    hasher: Xxh3,
}

const SAME_WORLD: &str = "a world's API and dealer are used only with that world";

impl<G: Playable> GameWorld<G> {
    pub fn new(game: G, narrated: bool) -> Self {
        Self {
            game,
            history: Vec::new(),
            guesses: Default::default(),
            made: None,
            narrated,
            hasher: Xxh3::new(),
        }
    }

    pub fn of_mut(world: &mut dyn World) -> &mut Self {
        (world as &mut dyn Any).downcast_mut().expect(SAME_WORLD)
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
        self.history.push(self.game.memo(chosen));
        self.change(|game| game.apply(chosen));
        chosen.hash(&mut self.hasher);
        let told = |before: G| Made {
            pattern: before.pattern(chosen),
            notation: chosen.to_string(),
            story: before.narrate(chosen, &self.game),
        };
        self.made = Some(before.map(told).unwrap_or_default());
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

    fn random_playouts(&self, playouts: usize, rng: &mut Rng) -> usize {
        let (mut game, mut moves) = (self.game.clone(), Vec::new());
        let lengths = (0..playouts).map(|_| {
            game.clone_from(&self.game);
            playout(&mut game, &mut moves, rng)
        });
        lengths.sum()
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
        Some(self.game.scene())
    }
}

/// The host that trees are ticked against. An agent's entity is its seat.
pub(crate) struct Stage {
    pub world: Box<dyn World>,
    /// Seconds that the mover has spent on its next move.
    pub thinking: f64,
}

impl Stage {
    pub fn of<G: Playable>(&self) -> &GameWorld<G> {
        (&*self.world as &dyn Any).downcast_ref().expect(SAME_WORLD)
    }

    pub fn game<G: Playable>(&self) -> &G {
        &self.of().game
    }

    pub fn make<G: Playable>(&mut self, seat: usize, chosen: G::Move) -> Result<(), String> {
        GameWorld::<G>::of_mut(&mut *self.world).make(seat, chosen)
    }
}

/// Sets up games of one world from a project's data.
pub(crate) trait Dealer: Send + Sync {
    /// The decks to choose from, the default first.
    fn decks(&self) -> Vec<String>;
    /// Every card, as printed.
    fn cards(&self) -> Vec<markets::CardView>;
    /// What is wrong in files that only some games need.
    fn diagnostics(&self) -> Vec<&Diagnostic>;
    /// `decks` are by seat, with `None` for the default.
    fn deal(
        &self,
        seed: u64,
        decks: [Option<&str>; 2],
        narrated: bool,
    ) -> Result<Box<dyn World>, Error>;
    /// Sets up a scenario's position.
    fn stage(&self, scene: &markets::Scene) -> Result<Box<dyn World>, markets::Mistake>;
    /// Brings a game in progress up to date with this data.
    fn refresh(&self, world: &mut dyn World);
}
