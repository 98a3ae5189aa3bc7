//! One game between two players, a step at a time.

mod meddle;
mod real_time;

use serde::{Deserialize, Serialize};
use tickwright_runtime::{Agent, Diagnostic, Errors, Fault, LogLine, Reloaded, Sources, Text};
use tickwright_search::Outcome;

use crate::error::failure;
use crate::players::{Acted, Player, TreePlayer};
use crate::seed::{Stream, derive};
use crate::staging::Scenario;
use crate::world::{Choice, Stage};
use crate::{Arena, Brake, Error, Finding, Gesture, Manner, MatchSetup, Search, View};

/// A move in a match.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Played {
    /// Who made it.
    pub seat: usize,
    /// As [`Match::submit`] takes it.
    pub notation: String,
    /// As a scenario spells it: `attack steel_mill -> rival`.
    pub pattern: String,
    /// In plain words, with the mover left out: "buys Copy Shop for $2,000".
    pub story: String,
    /// The game time that it took.
    pub think_seconds: f64,
    /// What its hand did in that time.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub gestures: Vec<Gesture>,
    /// Whether the world made it for a tree that had stalled.
    pub stalled: bool,
}

impl Played {
    /// Its think time and gestures together.
    pub fn manner(&self) -> Manner {
        Manner { seconds: self.think_seconds, gestures: self.gestures.clone() }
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
    /// Nothing happened: the [brake](Match::set_brake) stopped a seat's search.
    Interrupted,
    /// This seat's tree has a fault, and the match waits for a [reload](Match::reload).
    Faulted(usize, Box<Fault>),
    /// Nothing happened: the game is over.
    Over(Outcome),
}

/// A game in progress.
pub struct Match {
    pub(crate) stage: Stage,
    pub(crate) players: [Box<dyn Player>; 2],
    pub(crate) setup: MatchSetup,
    pub(crate) narrated: bool,
    pub(crate) is_traced: bool,
    /// As it was when the match began.
    pub(crate) scenario: Option<Scenario>,
}

impl Match {
    /// Deals, and seats the players.
    ///
    /// # Errors
    /// Fails if a deck or player is unknown, or the files that the match needs have errors.
    pub fn new(arena: &Arena, setup: &MatchSetup) -> Result<Self, Error> {
        Self::start([arena; 2], setup, true)
    }

    /// Each seat runs on its own files, and the game is dealt from the first's. Unless it is `narrated`, moves
    /// come with no notation or story.
    pub(crate) fn start(
        [arena, second]: [&Arena; 2],
        setup: &MatchSetup,
        narrated: bool,
    ) -> Result<Self, Error> {
        let read = setup
            .scenario
            .as_ref()
            .map(|path| Scenario::read(arena.sources(), path))
            .transpose()?;
        let venue = &*arena.staged(&setup.world, read.as_ref().map(|(scenario, _)| scenario))?;
        let mut world = match &read {
            Some((scenario, file)) => scenario.stage(arena, file)?,
            None => venue.dealer.clone()?.deal(
                setup.seed,
                [arena.decks_of(setup, 0), second.decks_of(setup, 1)]
                    .each_ref()
                    .map(Option::as_deref),
                narrated,
            )?,
        };
        world
            .lead_in(if setup.is_real_time() { "" } else { &setup.moves })
            .map_err(Error::Unknown)?;
        let venues =
            [venue, if std::ptr::eq(arena, second) { venue } else { second.venue(&setup.world)? }];
        let player = |seat: usize| {
            setup.players[seat].seat(
                [arena, second][seat],
                venues[seat],
                seat,
                derive(setup.seed, Stream::Player, seat),
            )
        };
        let mut stage = Stage::new(world, setup.seed, narrated);
        stage
            .searches
            .models
            .replace((setup.world.clone(), [arena, second].map(|arena| arena.models().clone())));
        let players = if setup.is_real_time() {
            real_time::seats(venue, setup, &mut stage)?
        } else {
            [player(0)?, player(1)?]
        };
        let mut game = Self {
            stage,
            players,
            setup: setup.clone(),
            narrated,
            is_traced: false,
            scenario: None,
        };
        if setup.is_real_time() {
            game.lead_in_real_time(&setup.moves).map_err(Error::Unknown)?;
            if let Some((scenario, file)) = &read {
                game.lead_in_real_time(&scenario.after)
                    .map_err(|why| failure(file.error_at("after", why)))?;
            }
        }
        if let Some((scenario, file)) = read {
            for (name, value) in &scenario.blackboard.0 {
                let seat = game.to_move().unwrap_or(0);
                let root = arena.tree_of(&setup.players[seat]).unwrap_or_default();
                let (tree, key) = name.rsplit_once(':').unwrap_or((&root, name));
                game.set((seat, None), tree, key, &value.0)
                    .map_err(|why| failure(file.error(name, why)))?;
            }
            game.scenario = Some(scenario);
        }
        Ok(game)
    }

    /// Lets the player whose turn it is take one step: a tick for a tree, a move for the others.
    pub fn step(&mut self) -> Step {
        if let Some(faulted) = self.faulted() {
            return faulted;
        }
        let Some(seat) = self.to_move() else {
            return Step::Over(self.outcome().unwrap_or(Outcome::Draw));
        };
        self.stage.searches.begin_step();
        let stalled = match self.players[seat].act(&mut self.stage) {
            Acted::Interrupted => return Step::Interrupted,
            Acted::NeedsHuman => return Step::NeedsHuman,
            Acted::Stepped => false,
            Acted::Stalled => self.stage.world.play(Choice::Fallback).is_ok(),
        };
        self.record(seat, stalled)
            .map(Step::Moved)
            .or_else(|| self.faulted())
            .unwrap_or(Step::Thinking)
    }

    fn faulted(&self) -> Option<Step> {
        self.fault().map(|(seat, fault)| Step::Faulted(seat, Box::new(fault.clone())))
    }

    /// The fault that the match is waiting on, and whose it is. A tree can fault in the very tick that
    /// passes the turn or wins, so it need not be the mover's.
    pub fn fault(&self) -> Option<(usize, &Fault)> {
        (0..2).find_map(|seat| Some((seat, self.players[seat].fault()?)))
    }

    pub(crate) fn turn(&self) -> u32 {
        self.stage.world.turn()
    }

    pub(crate) fn purchases(&self, seat: usize) -> Vec<(Text, u32)> {
        self.stage.world.purchases(seat)
    }

    pub(crate) fn scene(&self) -> Option<String> {
        self.stage.world.scene()
    }

    pub(crate) fn sources_in(&self, seat: usize) -> Option<&Sources> {
        Some(self.players.get(seat)?.tree()?.runtime.project().sources())
    }

    pub(crate) fn tree_in(&mut self, seat: usize) -> Option<(&mut TreePlayer, &mut Stage)> {
        Some((self.players.get_mut(seat)?.tree_mut()?, &mut self.stage))
    }

    /// Makes a person's move.
    ///
    /// # Errors
    /// Says why the move is not legal. Nothing changes.
    pub fn submit(&mut self, seat: usize, notation: &str) -> Result<Played, String> {
        self.submit_after(Manner::default(), seat, notation)
    }

    /// The same, after some thinking.
    ///
    /// # Errors
    /// Fails as [`submit`](Self::submit) does.
    pub fn submit_after(
        &mut self,
        manner: Manner,
        seat: usize,
        notation: &str,
    ) -> Result<Played, String> {
        if self.setup.is_real_time() && !self.setup.is_steered(seat) {
            return Err(
                "in the yard, a person steers the intruder, from the second seat".to_owned()
            );
        } else if self.to_move().is_none_or(|mover| mover != seat && !self.setup.is_steered(seat)) {
            return Err("it is not your turn".to_owned());
        }
        self.stage.world.play(Choice::Written(notation))?;
        self.stage.thinking = manner;
        self.stage.searches.begin_step();
        self.record(seat, false).ok_or_else(|| "no move was made".to_owned())
    }

    fn record(&mut self, seat: usize, stalled: bool) -> Option<Played> {
        let made = self.stage.world.take_move()?;
        let Manner { seconds: think_seconds, gestures } = self.stage.thinking.clone();
        let turn_passed = self.to_move() != Some(seat);
        self.players[seat].moved(&mut self.stage, turn_passed);
        self.stage.thinking = Manner::default();
        Some(Played {
            seat,
            notation: made.notation,
            pattern: made.pattern,
            story: made.story,
            think_seconds,
            gestures,
            stalled,
        })
    }

    /// Moves every tree and card in the match to a new version of the project. A changed deck is
    /// dealt only if no move has been made yet.
    ///
    /// # Errors
    /// If a script, a card, or either seat's tree or deck has an error, nothing changes.
    pub fn reload(&mut self, arena: &Arena) -> Result<Reloaded, Errors> {
        if self.setup.is_real_time() {
            return self.reload_real_time(arena);
        }
        let venue = arena
            .staged(&self.setup.world, self.scenario.as_ref())
            .expect("this world was known when the match began");
        let dealer = venue.dealer.clone()?;
        let fresh = match dealer.deal(
            self.setup.seed,
            [0, 1].map(|seat| arena.decks_of(&self.setup, seat)).each_ref().map(Option::as_deref),
            self.narrated,
        ) {
            _ if self.scenario.is_some() => None,
            Err(Error::Files(errors)) => return Err(errors),
            other => other.ok(),
        };
        let [first, second] = self.setup.players.each_ref().map(|player| {
            player.part(arena, &venue).map_err(|error| match error {
                Error::Files(errors) => errors,
                gone => {
                    Diagnostic::error("unknown-tree", &player.to_string(), gone.to_string()).into()
                }
            })
        });
        let was_good =
            |(name, _): &(&str, _)| self.stage.searches.models.borrow().1[0].is_good(name);
        if let Some((_, broken)) = arena.models().errors().find(was_good) {
            return Err(broken.clone().into());
        }
        let mut report = Reloaded::default();
        for (player, part) in self.players.iter_mut().zip([first?, second?]) {
            if let Some((tree, part)) = player.tree_mut().zip(part) {
                report.changes.extend(tree.reload(part, &mut self.stage)?.changes);
            }
        }
        self.stage.searches.models.borrow_mut().1 = [(); 2].map(|()| arena.models().clone());
        self.set_tracing(self.is_traced);
        match fresh.filter(|_| self.stage.world.moves() == 0) {
            Some(fresh) => self.stage.world = fresh,
            None => dealer.refresh(&mut *self.stage.world),
        }
        Ok(report)
    }

    /// Lets another thread stop this match's searches.
    pub fn set_brake(&mut self, brake: &Brake) {
        self.stage.searches.brake.replace(brake.clone());
    }

    /// Takes what the searches of the latest step found.
    pub fn take_findings(&mut self) -> Vec<Finding> {
        self.stage.searches.take_findings()
    }

    /// What a search makes of the position for the mover, unless the game is over. No move is made. If the
    /// brake stops it, this is what it had found by then.
    ///
    /// # Errors
    /// Fails if it names a model that cannot be used.
    pub fn analyse(&self, search: &Search) -> Result<Option<Finding>, Error> {
        self.stage.searches.weights_for(self.to_move().unwrap_or(0), search)?;
        Ok(self.stage.world.analyse(search, &self.stage.searches))
    }

    /// What the mover may [submit](Self::submit).
    pub fn legal_moves(&self) -> Vec<String> {
        self.stage.world.legal()
    }

    /// By seat: health, seeds captured, points banked, or else 1 for a win.
    pub fn scores(&self) -> [i32; 2] {
        self.stage.world.scores()
    }

    /// How many lines of play there are of 1, 2, … `depth` moves.
    pub fn perft(&self, depth: usize) -> Vec<u64> {
        self.stage.world.perft(depth)
    }

    /// For the benchmark: plays copies of the game to their ends at random, and gives the number of moves.
    #[doc(hidden)]
    pub fn random_playouts(&self, playouts: usize, seed: u64) -> usize {
        self.stage.world.random_playouts(playouts, &mut rand::SeedableRng::seed_from_u64(seed))
    }

    /// The seat that must move, unless the game is over.
    pub fn to_move(&self) -> Option<usize> {
        self.stage.world.to_move()
    }

    /// How the game ended, if it has.
    pub fn outcome(&self) -> Option<Outcome> {
        self.stage.world.outcome()
    }

    /// A hash of every move so far and the position now. Stable within a release.
    pub fn hash(&self) -> u64 {
        self.stage.world.hash()
    }

    /// The position, for drawing.
    pub fn view(&self) -> View {
        self.stage.world.view()
    }

    /// The agent in a seat, if a tree sits there.
    pub fn agent(&self, seat: usize) -> Option<&Agent> {
        self.players.get(seat)?.tree().map(|tree| tree.runtime.agent(tree.agent))
    }

    /// Turns every tree's [trace](Agent::trace) on or off.
    pub fn set_tracing(&mut self, on: bool) {
        self.is_traced = on;
        for tree in self.players.iter_mut().filter_map(|player| player.tree_mut()) {
            tree.runtime.set_tracing(tree.agent, on);
        }
    }

    /// Takes what a seat's tree has logged since the last call.
    pub fn drain_log(&mut self, seat: usize) -> impl Iterator<Item = LogLine> {
        self.players
            .get_mut(seat)
            .and_then(|player| player.tree_mut())
            .into_iter()
            .flat_map(|tree| tree.runtime.drain_log())
    }
}

impl std::fmt::Debug for Match {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Match").field("to_move", &self.to_move()).finish_non_exhaustive()
    }
}
