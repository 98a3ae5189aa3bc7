//! What a match needs of a world, and the built-in ones. [`GameWorld`] makes a world of any game.

mod api;
pub(crate) mod blank;
mod calls;
pub mod classic;
#[cfg(test)]
mod conformance;
pub(crate) mod features;
mod game;
pub(crate) mod list;
pub mod markets;
pub(crate) mod model;
mod playable;
mod predictions;
pub(crate) mod searching;
pub mod yard;

use std::any::Any;
use std::rc::Rc;
use std::time::Duration;

use game::GameWorld;
use playable::{Playable, Searchable, WIN, legal};
use searching::{Finding, Search, Searches};
use serde::{Deserialize, Serialize};
use tickwright_runtime::{Diagnostic, Text, Value};
use tickwright_search::{Outcome, Rng};

use crate::{Error, Manner};

/// The game time of one tick in a turn-based world.
pub const TICK: Duration = Duration::from_millis(100);

/// A position, as plain data for drawing. It shows everything, hidden cards included.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum View {
    /// Fantasy Markets.
    Markets(Box<markets::Table>),
    /// Oware, tic-tac-toe, Nim or Pig.
    Classic(Box<classic::Board>),
    /// The yard.
    Yard(Box<yard::Scene>),
    /// A world that is not built in, where a scenario ticks a tree with nothing around it.
    Blank,
}

/// A game in progress, whatever its rules. The defaults are those of a world with no moves.
pub(crate) trait World: Any {
    fn to_move(&self) -> Option<usize>;

    fn view(&self) -> View;

    fn outcome(&self) -> Option<Outcome> {
        None
    }

    /// Where there are none, a tree cannot stall.
    fn has_moves(&self) -> bool {
        false
    }

    /// Makes a move for the seat whose turn it is, or says why it cannot be made.
    fn play(&mut self, _: Choice<'_>) -> Result<(), String> {
        Err(NO_MOVES.to_owned())
    }

    /// Makes the moves that come before a match begins.
    fn lead_in(&mut self, moves: &str) -> Result<(), String> {
        if moves.trim().is_empty() { Ok(()) } else { Err(NO_MOVES.to_owned()) }
    }

    /// The move made since the last call, if there was one.
    fn take_move(&mut self) -> Option<Made> {
        None
    }

    /// Searches for the mover, and makes no move.
    fn analyse(&self, _: &Search, _: &Searches) -> Option<Finding> {
        None
    }

    /// What the mover may do, in the world's notation.
    fn legal(&self) -> Vec<String> {
        Vec::new()
    }

    /// A legal move, as a script's `Move`.
    fn move_record(&self, _notation: &str) -> Value {
        Value::Nil
    }

    /// What a model of who wins goes by.
    fn position_features(&self, _seat: usize) -> Vec<f64> {
        Vec::new()
    }

    /// What a model of moves goes by, for each legal one.
    fn option_features(&self) -> Vec<Vec<f64>> {
        Vec::new()
    }

    fn scores(&self) -> [i32; 2] {
        [0; 2]
    }

    fn perft(&self, _depth: usize) -> Vec<u64> {
        Vec::new()
    }

    /// Plays on at random from here to the end so many times, and gives the number of moves.
    fn random_playouts(&self, _playouts: usize, _: &mut Rng) -> usize {
        0
    }

    /// The name of each card that a seat has bought, and the turn.
    fn purchases(&self, _seat: usize) -> Vec<(Text, u32)> {
        Vec::new()
    }

    /// How many moves have been made.
    fn moves(&self) -> usize {
        0
    }

    /// Of every move so far and the position now.
    fn hash(&self) -> u64 {
        0
    }

    fn turn(&self) -> u32 {
        0
    }

    /// The field of a scenario that gives this position.
    fn scene(&self) -> Option<String> {
        None
    }
}

const NO_MOVES: &str = "this world has no moves";

/// A way to pick a move without knowing the game's type.
pub(crate) enum Choice<'a> {
    Random(&'a mut Rng),
    Greedy(&'a mut Rng),
    /// If it is stopped by the brake, no move is made.
    Search(&'a Search, &'a Searches),
    /// By the weights of a model of moves.
    Likeliest(&'a [f64]),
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

/// The host that trees are ticked against. An agent's entity is its seat.
pub(crate) struct Stage {
    pub world: Box<dyn World>,
    /// What the mover has spent on its next move.
    pub thinking: Manner,
    /// Shared with a search while it runs, since that cannot borrow the host.
    pub searches: Rc<Searches>,
}

const SAME_WORLD: &str = "a world's API and dealer are used only with that world";

impl Stage {
    pub fn new(world: Box<dyn World>, seed: u64, narrated: bool) -> Self {
        Self {
            world,
            thinking: Manner::default(),
            searches: Rc::new(Searches::new(seed, narrated)),
        }
    }

    pub fn of<G: Playable>(&self) -> &GameWorld<G> {
        (&*self.world as &dyn Any).downcast_ref().expect(SAME_WORLD)
    }

    pub fn game<G: Playable>(&self) -> &G {
        self.of().game()
    }

    pub fn make<G: Playable>(&mut self, seat: usize, chosen: G::Move) -> Result<(), String> {
        GameWorld::<G>::of_mut(&mut *self.world).make(seat, chosen)
    }
}

/// Sets up games of one world from a project's data. The defaults are those of a world with no data.
pub(crate) trait Dealer: Send + Sync {
    /// `decks` are by seat, with `None` for the default. For the yard, the first is its map.
    fn deal(
        &self,
        seed: u64,
        decks: [Option<&str>; 2],
        narrated: bool,
    ) -> Result<Box<dyn World>, Error>;

    /// Sets up the position that a scenario gives, if it gives one.
    fn stage(
        &self,
        scene: Option<&markets::Scene>,
        seed: u64,
    ) -> Result<Box<dyn World>, markets::Mistake> {
        if scene.is_some() {
            let why = "`position` is for Fantasy Markets; in the other built-in worlds, give the moves so far as `after`";
            return Err((String::new(), why.to_owned()));
        }
        self.deal(seed, [None, None], true).map_err(|error| (String::new(), error.to_string()))
    }

    /// Why a move, as a scenario spells it, could never be made.
    fn check_pattern(&self, _pattern: &str) -> Result<(), String> {
        Err(NO_MOVES.to_owned())
    }

    /// Whether a move, as a scenario spells it, covers one that was made.
    fn covers(&self, pattern: &str, made: &str) -> bool {
        pattern.trim() == made
    }

    /// The decks to choose from, the default first.
    fn decks(&self) -> Vec<String> {
        Vec::new()
    }

    /// The names of a deck's cards.
    fn deck(&self, _name: Option<&str>) -> Vec<String> {
        Vec::new()
    }

    /// `moves`, and then so many at random. Where there is a deal, that varies the games enough.
    fn opening(&self, moves: &str, _length: usize, _seed: u64) -> String {
        moves.to_owned()
    }

    /// Every card, as printed.
    fn cards(&self) -> Vec<markets::CardView> {
        Vec::new()
    }

    /// What is wrong in files that only some games need.
    fn diagnostics(&self) -> Vec<&Diagnostic> {
        Vec::new()
    }

    /// Brings a game in progress up to date with this data.
    fn refresh(&self, _: &mut dyn World) {}
}
