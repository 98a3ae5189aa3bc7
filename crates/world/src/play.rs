//! A game in progress, whatever its type. The arena drives every world through these traits.
//!
//! Each has one implementation, which wraps a world's own [`TurnBased`](crate::TurnBased) or
//! [`RealTime`](crate::RealTime) state.

use std::any::Any;

use tickwright_runtime::picture::Picture;
use tickwright_runtime::{Diagnostic, Errors, LogLine, TaskId, Text, Value};
use tickwright_search::{Outcome, Rng};

use crate::search::{Finding, Search, Searches};

/// A move or an order that has been carried out, in words.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Deed {
    /// The deed as a person would enter it.
    pub notation: String,
    /// The deed as a scenario spells it.
    pub pattern: String,
    /// The deed in plain words, with the doer left out: "runs to the gate".
    pub story: String,
}

impl Deed {
    /// Describes a deed that is entered just as a scenario spells it.
    pub fn new(pattern: impl ToString, story: impl ToString) -> Self {
        let pattern = pattern.to_string();
        Self { notation: pattern.clone(), pattern, story: story.to_string() }
    }
}

/// One agent of a real-time world.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Actor {
    /// The number that stays with it for the whole game. It is the [entity](crate::Request::entity) of its calls.
    pub id: usize,
    /// What the editor and the log call it.
    pub name: Text,
    /// The side that it is on, if it is on one. A fault in its tree forfeits that side's game.
    pub seat: Option<usize>,
    /// The tree that it runs, whoever has its seat. With none, it runs the tree of its seat's player.
    pub tree: Option<Text>,
    /// The group whose keys and events it shares, if it is not on its own.
    pub group: Option<u64>,
}

impl Actor {
    /// Describes an actor that is on no side and runs no tree.
    pub fn new(id: usize, name: &str) -> Self {
        Self { id, name: name.into(), seat: None, tree: None, group: None }
    }

    /// Puts it on a side, whose player's tree it then runs.
    #[must_use]
    pub fn seat(self, seat: usize) -> Self {
        Self { seat: Some(seat), ..self }
    }

    /// Gives it a tree of its own.
    #[must_use]
    pub fn tree(self, tree: &str) -> Self {
        Self { tree: Some(tree.into()), ..self }
    }

    /// Puts it in a group, such as a squad. The group's actors share the keys that have the scope `Group`, and all hear
    /// what one sends with `ctx:emit_group`.
    #[must_use]
    pub fn group(self, group: u64) -> Self {
        Self { group: Some(group), ..self }
    }
}

/// What actors' trees will learn in their next tick: events, and the endings of their tasks.
#[derive(Debug, Default)]
pub struct Events {
    sent: Vec<(usize, Text, Value)>,
    endings: Vec<(TaskId, Result<Value, String>)>,
}

impl Events {
    /// Sends an event to an actor. One that has no tree, or has gone, does not get it.
    pub fn send(&mut self, actor: usize, event: &str, payload: impl Into<Value>) {
        self.sent.push((actor, event.into(), payload.into()));
    }

    /// Ends a [task](crate::RealTimeWorld::task) well, so that its node succeeds.
    pub fn complete(&mut self, task: TaskId, result: impl Into<Value>) {
        self.endings.push((task, Ok(result.into())));
    }

    /// Ends a [task](crate::RealTimeWorld::task) badly, so that its node fails. Why shows the reason.
    pub fn fail(&mut self, task: TaskId, reason: &str) {
        self.endings.push((task, Err(reason.to_owned())));
    }

    /// Takes each event, with the actor that it is for, in the order in which they were sent.
    pub fn drain(&mut self) -> impl Iterator<Item = (usize, Text, Value)> {
        self.sent.drain(..)
    }

    /// Takes each task that has ended, with its result or the reason that it failed.
    pub fn drain_endings(&mut self) -> impl Iterator<Item = (TaskId, Result<Value, String>)> {
        self.endings.drain(..)
    }
}

/// A game in progress.
pub enum Play {
    /// Seats take turns.
    Turns(Box<dyn Turns>),
    /// Actors act at once.
    RealTime(Box<dyn Simulation>),
    /// A stand-in for a world that is not here, in which a tree can be ticked with nothing around it.
    Blank,
}

impl Play {
    /// Gives what both kinds of game have.
    #[inline]
    pub fn position(&self) -> Option<&dyn Position> {
        match self {
            Self::Turns(turns) => Some(&**turns),
            Self::RealTime(simulation) => Some(&**simulation),
            Self::Blank => None,
        }
    }

    /// Gives the game if it is played in turns.
    #[inline]
    pub fn turns(&self) -> Option<&dyn Turns> {
        if let Self::Turns(turns) = self { Some(&**turns) } else { None }
    }

    /// Gives the game, to change it, if it is played in turns.
    #[inline]
    pub fn turns_mut(&mut self) -> Option<&mut dyn Turns> {
        if let Self::Turns(turns) = self { Some(&mut **turns) } else { None }
    }

    /// Gives the game if it is played in real time.
    #[inline]
    pub fn simulation(&self) -> Option<&dyn Simulation> {
        if let Self::RealTime(simulation) = self { Some(&**simulation) } else { None }
    }

    /// Gives the game, to change it, if it is played in real time.
    #[inline]
    pub fn simulation_mut(&mut self) -> Option<&mut dyn Simulation> {
        if let Self::RealTime(simulation) = self { Some(&mut **simulation) } else { None }
    }

    /// Gives the seat that must move. In real time, and in a blank world, that is the first until the game is over.
    pub fn to_move(&self) -> Option<usize> {
        match self {
            Self::Turns(turns) => turns.to_move(),
            Self::RealTime(simulation) => simulation.outcome().is_none().then_some(0),
            Self::Blank => Some(0),
        }
    }
}

/// What every game in progress can be asked.
pub trait Position: Any {
    /// Gives how the game ended, if it has.
    fn outcome(&self) -> Option<Outcome>;

    /// Gives a seat's score.
    fn score(&self, seat: usize) -> f64;

    /// Gives the number of the turn, or in real time the seconds so far.
    fn turn(&self) -> u32;

    /// Counts the moves so far, or in real time the steps.
    fn progress(&self) -> usize;

    /// Hashes the game so far.
    fn hash(&self) -> u64;

    /// Draws the game for a seat, or for a spectator. A world that only has a panel of its own gives none.
    fn picture(&self, viewer: Option<usize>) -> Option<Picture>;

    /// Gives what the world's own panel draws, if it has one.
    fn scene(&self) -> Option<Box<dyn Scene>>;

    /// Writes the state as RON for a scenario, if the world can.
    fn written_state(&self) -> Option<String>;

    /// Gives the mistake of the rules that the game has stopped on.
    fn mistake(&self) -> Option<Diagnostic>;

    /// Takes what the rules have printed.
    fn take_output(&self) -> Vec<LogLine>;
}

/// The data that a world's own panel draws.
pub trait Scene: Any {
    /// Gives it in the form that a replay keeps.
    fn to_json(&self) -> serde_json::Value;
}

impl<T: serde::Serialize + Any> Scene for T {
    fn to_json(&self) -> serde_json::Value {
        serde_json::to_value(self).unwrap_or_default()
    }
}

/// The notation of giving up. It is never among the legal moves, so no search or older tree comes upon it.
pub const CONCEDE: &str = "concede";

/// A way to pick a move without knowing the game's type.
pub enum Choice<'a> {
    /// Picks any legal move at random.
    Random(&'a mut Rng),
    /// The best single move by the evaluation.
    Greedy(&'a mut Rng),
    /// The move that a search finds. If the search is cancelled, no move is made.
    Search(&'a Search, &'a Searches),
    /// The likeliest move by these weights of its features.
    Likeliest(&'a [f64]),
    /// What is played for a tree that stalls.
    Fallback,
    /// The move with this notation.
    Written(&'a str),
}

/// A turn-based game in progress. Chance never waits here: it is settled as part of the move that calls on it.
pub trait Turns: Position {
    /// Gives the seat that must move, unless the game is over.
    fn to_move(&self) -> Option<usize>;

    /// Makes a move for that seat, or says why it cannot be made.
    fn play(&mut self, choice: Choice<'_>) -> Result<Deed, String>;

    /// Has chance do these next, for as long as each is one of its outcomes. Gives how many of the last lot were left.
    fn foretell(&mut self, outcomes: Vec<String>) -> usize;

    /// Whether the moves alone do not say how a game went, because of a deal or of luck that is no move.
    fn turns_on_the_seed(&self) -> bool;

    /// Makes a list of written moves. What chance does may be written too, and is otherwise left to the dice.
    fn lead_in(&mut self, moves: &str) -> Result<(), String>;

    /// Writes every move so far, as [`lead_in`](Self::lead_in) reads them.
    fn written_moves(&self) -> String;

    /// Gives the seat and the notation of every move so far.
    fn moves_made(&self) -> Vec<(usize, String)>;

    /// Writes the moves so far and then so many at random, unless no fair line of that length is found.
    fn random_opening(&self, length: usize, rng: &mut Rng) -> Option<String>;

    /// Gives the notation of each legal move.
    fn legal(&self) -> Vec<String>;

    /// Puts a legal move in words, as an order.
    fn describe(&self, notation: &str) -> Option<String>;

    /// Says whether some text could ever be a move, or gives `None` if the world cannot tell.
    fn check_notation(&self, notation: &str) -> Option<Result<(), String>>;

    /// Gives a legal move as a script's `Move`.
    fn move_record(&self, notation: &str) -> Value;

    /// Searches for the mover, and makes no move. A judge goes by the world's weights for judging, unless it names a model.
    fn analyse(&self, search: &Search, searches: &Searches, is_judge: bool) -> Option<Finding>;

    /// Gives what a model of who wins goes by.
    fn position_features(&self, seat: usize) -> Vec<f64>;

    /// Gives what a model of moves goes by, for each legal move.
    fn move_features(&self) -> Vec<Vec<f64>>;

    /// Counts the lines of play of each length up to `depth`.
    fn perft(&self, depth: usize) -> Vec<u64>;

    /// Plays copies of the game to their ends at random, and counts the moves.
    fn random_playouts(&self, playouts: usize, rng: &mut Rng) -> usize;

    /// Gives the name of each card that a seat has played, with the turn.
    fn cards_played(&self, seat: usize) -> Vec<(Text, u32)>;

    /// Keeps the position before each move from now on, which [`style`](Self::style) needs.
    fn keep_positions(&mut self);

    /// Measures each of the spec's style traits for a seat, unless the game gave it no chance to show.
    fn style(&self, seat: usize) -> Vec<Option<f64>>;
}

/// A real-time game in progress.
pub trait Simulation: Position {
    /// Lists the actors.
    fn actors(&self) -> Vec<Actor>;

    /// Says whether they are always the same.
    fn has_fixed_cast(&self) -> bool;

    /// Gives the work that their agents may do in the next step, if that is limited.
    fn work_budget(&self) -> Option<u64>;

    /// Moves the world on by one tick.
    fn advance(&mut self, events: &mut Events);

    /// Carries out a person's order, or says why it cannot be.
    fn order(&mut self, seat: usize, order: &str) -> Result<Deed, String>;

    /// Says whose tree is being watched.
    fn watch(&mut self, actor: usize);

    /// Takes over a game that is under way on other rules of the same world, in place of its own beginning.
    fn take_over(&mut self, old: &dyn Simulation) -> Result<(), Unfit>;
}

/// Why a game that is under way cannot go on under new rules.
#[derive(Debug)]
pub enum Unfit {
    /// The rules have a mistake, which a new game would meet too.
    Broken(Errors),
    /// The rules could never have led to it, for this reason.
    Impossible(String),
}
