//! One game between some players, a step at a time.

mod cues;
mod debugging;
mod play;
mod reload;
mod start;

use std::time::Duration;

use cues::Cues;
use serde::{Deserialize, Serialize};
use tickwright_runtime::picture::Picture;
use tickwright_runtime::{Diagnostic, Errors, Fault};
use tickwright_search::Outcome;
use tickwright_world::engine::{Position, Turns};
use tickwright_world::{
    Cancel, Error, Finding, Gesture, Host, Manner, Mood, Search, TICK, World, WorldSpec,
};

use crate::model::Models;
use crate::players::{Crowd, Player, Tracing};
use crate::scenario_file::Scenario;
use crate::{MatchSetup, View};

/// A move in a match.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Played {
    /// The seat that made the move.
    pub seat: usize,
    /// The move, as [`Match::submit`] takes it.
    pub notation: String,
    /// The move, as a scenario spells it: `attack steel_mill -> rival`.
    pub pattern: String,
    /// The move in plain words, with the mover left out: "buys Copy Shop for $2,000".
    pub story: String,
    /// The game time that it took.
    pub think_seconds: f64,
    /// What its hand did in that time.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub gestures: Vec<Gesture>,
    /// The mood that it shows from now on, if it has shown one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mood: Option<Mood>,
    /// What the player said with the move.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub emote: Option<String>,
    /// Whether the world made it for a tree that had stalled.
    pub stalled: bool,
}

impl Played {
    /// Whether the player gave up, which is not one of the game's own moves.
    pub fn concedes(&self) -> bool {
        self.notation == tickwright_world::engine::CONCEDE
    }

    /// Gathers the move's think time, gestures, mood and emote.
    pub fn manner(&self) -> Manner {
        let mut manner = Manner::default();
        manner.seconds = self.think_seconds;
        manner.gestures.clone_from(&self.gestures);
        manner.mood = self.mood;
        manner.emote.clone_from(&self.emote);
        manner
    }
}

/// What came of [`Match::step`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Step {
    /// A move was made.
    Moved(Played),
    /// A tree ticked and made no move.
    Thinking,
    /// Nothing happened: a person must [submit](Match::submit) a move.
    NeedsHuman,
    /// Nothing happened: a seat's search was [cancelled](Match::set_cancel).
    Interrupted,
    /// This seat's tree has a fault, and the match waits for a [reload](Match::reload).
    Faulted(usize, Box<Fault>),
    /// Nothing happened: the game is over.
    Over(Outcome),
    /// Nothing happened: a new actor's tree cannot be run, or the world has made a mistake. The match waits for a
    /// [reload](Match::reload).
    Blocked(Errors),
}

/// A game in progress, with its players.
///
/// ```
/// use tickwright_arena::{Arena, Match, MatchSetup, PlayerSpec, Step};
/// use tickwright_runtime::{Options, Sources};
///
/// let arena = Arena::new(&Sources::new(), &Sources::new(), &Options::default());
/// let mut game = Match::new(&arena, &MatchSetup::of("nim", vec![PlayerSpec::Random; 2], 1))?;
/// while let Step::Moved(played) = game.step() {
///     println!("Seat {} {}.", played.seat, played.story);
/// }
/// assert!(game.outcome().is_some());
/// # Ok::<(), tickwright_arena::Error>(())
/// ```
pub struct Match {
    pub(crate) host: Host,
    seats: Seats,
    /// It is `None` for a scenario whose world is not here.
    world: Option<World>,
    pub(crate) setup: MatchSetup,
    /// The project's, as of the last reload.
    models: Models,
    narrated: bool,
    tracing: Tracing,
    /// The scenario that the match began from, as it was then.
    pub(crate) scenario: Option<Scenario>,
    pub(crate) cues: Cues,
    beginning: Option<start::Beginning>,
}

enum Seats {
    /// A turn-based match has a player in each seat.
    Players(Vec<Player>),
    Crowd(Box<Crowd>),
}

impl Match {
    fn position(&self) -> Option<&dyn Position> {
        self.host.play.position()
    }

    pub(crate) fn turns(&self) -> Option<&dyn Turns> {
        self.host.play.turns()
    }

    /// Gives the spec of its world, unless it is a scenario's and the arena lacks that world.
    pub fn spec(&self) -> Option<&WorldSpec> {
        self.world.as_ref().map(World::spec)
    }

    /// Whether each step is a tick of every agent, and not one player's turn to move.
    pub fn is_real_time(&self) -> bool {
        matches!(self.seats, Seats::Crowd(_))
    }

    fn tick(&self) -> Duration {
        self.spec().map_or(TICK, WorldSpec::tick)
    }

    pub(crate) fn turn(&self) -> u32 {
        self.position().map_or(0, Position::turn)
    }

    /// Has chance do these next, if it can. Gives how many of the last lot were left.
    pub(crate) fn foretell(&mut self, outcomes: Vec<String>) -> usize {
        self.host.play.turns_mut().map_or(0, |turns| turns.foretell(outcomes))
    }

    pub(crate) fn progress(&self) -> usize {
        self.position().map_or(0, Position::progress)
    }

    pub(crate) fn written_state(&self) -> Option<String> {
        self.position()?.written_state()
    }

    /// Gives the mistake in the world's rules that the match has stopped on. It waits for a [reload](Self::reload), and
    /// nobody forfeits.
    pub fn mistake(&self) -> Option<Diagnostic> {
        self.position()?.mistake()
    }

    pub(crate) fn check_rules(&self) -> Result<(), Error> {
        self.mistake().map_or(Ok(()), |mistake| Err(mistake.into()))
    }

    /// Lets another thread stop this match's searches.
    pub fn set_cancel(&mut self, cancel: &Cancel) {
        self.host.searches.cancel.replace(cancel.clone());
    }

    /// The former name of [`set_cancel`](Self::set_cancel).
    #[deprecated(since = "0.1.1", note = "it is now called `set_cancel`")]
    pub fn set_brake(&mut self, cancel: &Cancel) {
        self.set_cancel(cancel);
    }

    /// Takes what the searches of the latest step found.
    pub fn take_findings(&mut self) -> Vec<Finding> {
        self.host.searches.take_findings()
    }

    /// Gives what a search makes of the position for the mover, unless the game is over or runs in real time. No move is
    /// made. If the search is cancelled, this is what it had found by then.
    ///
    /// # Errors
    /// Fails if it names a model that cannot be used, or does not suit the number of seats, or the rules make a
    /// [mistake](Self::mistake).
    pub fn analyse(&self, search: &Search) -> Result<Option<Finding>, Error> {
        self.analyse_as(search, false)
    }

    /// Analyses with the weights that the world gives for judging a player's moves.
    pub(crate) fn judge(&self, search: &Search) -> Result<Option<Finding>, Error> {
        self.analyse_as(search, true)
    }

    fn analyse_as(&self, search: &Search, is_judge: bool) -> Result<Option<Finding>, Error> {
        self.host.searches.weights_for(self.to_move().unwrap_or(0), search)?;
        let Some((turns, spec)) = self.turns().zip(self.spec()) else { return Ok(None) };
        search.check_seats(spec, self.setup.seats())?;
        let finding = turns.analyse(search, &self.host.searches, is_judge);
        self.check_rules().map(|()| finding)
    }

    /// Gives what the mover may [submit](Self::submit).
    pub fn legal_moves(&self) -> Vec<String> {
        self.turns().map(Turns::legal).unwrap_or_default()
    }

    /// Puts one of the legal moves in words, as an order: "take 2".
    pub fn describe(&self, notation: &str) -> Option<String> {
        self.turns()?.describe(notation)
    }

    /// Gives a seat's score: health, seeds captured, points banked, or in many worlds just 1 for a win.
    pub fn score(&self, seat: usize) -> f64 {
        self.position()
            .filter(|_| seat < self.setup.seats())
            .map_or(0.0, |position| position.score(seat))
    }

    /// Gives the [scores](Self::score) of the first two seats, as whole numbers.
    pub fn scores(&self) -> [i32; 2] {
        [0, 1].map(|seat| self.score(seat) as i32)
    }

    /// Counts the lines of play of 1, 2, … `depth` moves.
    pub fn perft(&self, depth: usize) -> Vec<u64> {
        self.turns().map(|turns| turns.perft(depth)).unwrap_or_default()
    }

    /// Plays copies of the game to their ends at random, and gives the number of moves. It exists for the benchmark.
    #[doc(hidden)]
    pub fn random_playouts(&self, playouts: usize, seed: u64) -> usize {
        let rng = &mut rand::SeedableRng::seed_from_u64(seed);
        self.turns().map_or(0, |turns| turns.random_playouts(playouts, rng))
    }

    /// Gives the seat that must move, unless the game is over. In real time that is the first.
    pub fn to_move(&self) -> Option<usize> {
        self.host.play.to_move()
    }

    /// Gives how the game ended, if it has.
    pub fn outcome(&self) -> Option<Outcome> {
        self.position()?.outcome()
    }

    /// Gives how the match counts. That is its [outcome](Self::outcome), unless it is waiting on a fault. Then the side
    /// that faulted loses and the others win. If the fault was an actor's that is on no side, it is a draw.
    pub fn result(&self) -> Option<Outcome> {
        if self.fault().is_none() {
            return self.outcome();
        }
        let Some(faulty) = self.faulty_seat() else { return Some(Outcome::Draw) };
        let team_of = |seat| self.spec().map_or(seat, |spec| spec.seats.team_of(seat));
        Some(Outcome::won_by(
            (0..self.setup.seats()).filter(|&seat| team_of(seat) != team_of(faulty)),
        ))
    }

    /// Hashes every move so far and the position now. The hash is stable within a release.
    pub fn hash(&self) -> u64 {
        self.position().map_or(0, Position::hash)
    }

    /// Gives the position as the data that its world's own panel draws.
    pub fn view(&self) -> View {
        self.position().and_then(Position::scene).map_or(View::Blank, View::of)
    }

    /// Draws the position for a seat or, with no `viewer`, for a spectator. A world that is drawn only by a panel of its
    /// own gives none.
    pub fn picture(&self, viewer: Option<usize>) -> Option<Picture> {
        self.position()?.picture(viewer)
    }
}

impl std::fmt::Debug for Match {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Match").field("to_move", &self.to_move()).finish_non_exhaustive()
    }
}
