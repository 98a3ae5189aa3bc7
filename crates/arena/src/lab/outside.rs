//! A game that runs in a program of its own, as the lab plays it: in as many headless copies as there are jobs.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use tickwright_runtime::attach::copies::{CopyError, GameCopy, Hello, Played, Wanted};
use tickwright_runtime::attach::{self, Start};
use tickwright_runtime::{Api, Diagnostic, tree_name};
use tickwright_world::{
    Actor, Events, MOST_SEATS, RealTime, RealTimeWorld, Rules, Seats, World, WorldSpec,
};

use crate::players::Part;
use crate::{Arena, Error, MatchSetup, Outcome};

/// A program that loses this many games before it has finished one is given up.
const MOST_LOST_AT_FIRST: usize = 10;

/// A game in another program, which has [`LabCopy`](attach::LabCopy). Give its [`world`](Self::world) to the arena, and
/// itself to the [lab](super::Lab::outside).
///
/// Each of its games runs on one version of the files: that of the player whose game it is.
#[derive(Debug)]
pub struct OutsideGame {
    command: Vec<String>,
    patience: Duration,
    hello: Hello,
    copies: Mutex<Copies>,
    /// Whether it has been seen to repeat itself.
    repeats: OnceLock<Result<(), Error>>,
}

#[derive(Debug, Default)]
struct Copies {
    idle: Vec<GameCopy>,
    has_played: bool,
    lost: Vec<LostGame>,
}

/// A game whose copy crashed or hung.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LostGame {
    /// What would play it again.
    pub setup: MatchSetup,
    /// What became of the copy.
    pub why: String,
}

impl OutsideGame {
    /// Starts a first copy, to learn what the game is. `command` is the program and its arguments. A copy that takes
    /// longer than `patience` over one step has hung.
    ///
    /// # Errors
    /// Fails if the program cannot be run, or does not come to the lab.
    pub fn start(command: Vec<String>, patience: Duration) -> Result<Arc<Self>, Error> {
        let first = GameCopy::start(&command, patience).map_err(Error::Unknown)?;
        let hello = first.hello.clone();
        if hello.roles.len() > MOST_SEATS || hello.step > Duration::from_secs(3600) {
            return Err(Error::Unknown(format!(
                "a game has at most {MOST_SEATS} roles, and a step of at most an hour"
            )));
        }
        let copies = Mutex::new(Copies { idle: vec![first], ..Copies::default() });
        Ok(Arc::new(Self { command, patience, hello, copies, repeats: OnceLock::new() }))
    }

    /// Describes it as a world, so that trees can be checked and seated for it. No match can be played in that.
    pub fn world(&self) -> World {
        let Hello { manifest, roles, step, .. } = self.hello.clone();
        let names: Vec<_> = roles.iter().map(String::as_str).collect();
        let spec = WorldSpec::new(&manifest.world, &manifest.world).seats(Seats::roles(&names));
        let stand_in =
            StandInGame { world: manifest.world.clone(), trees: roles, is_stepped: false };
        RealTimeWorld::with_files(spec, step, move |_| Ok(stand_in.clone()))
            .calls(move |_| Api::standing_in(&manifest))
            .build()
    }

    /// Gives the games that have been lost so far, in the order of their seeds.
    pub fn lost_games(&self) -> Vec<LostGame> {
        let mut lost = self.copies().lost.clone();
        lost.sort_by_key(|game| game.setup.seed);
        lost
    }

    fn copies(&self) -> MutexGuard<'_, Copies> {
        self.copies.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Plays one game on an arena's files, and gives `None` if it is lost.
    #[doc(hidden)]
    pub fn play(
        &self,
        arena: &Arena,
        setup: &MatchSetup,
        wanted: Wanted,
    ) -> Result<Option<Played>, Error> {
        let why = match self.try_play(arena, setup, wanted)? {
            Ok(played) => return Ok(Some(played)),
            Err(why) => why,
        };
        let mut copies = self.copies();
        copies.lost.push(LostGame { setup: setup.clone(), why: why.clone() });
        if !copies.has_played && copies.lost.len() >= MOST_LOST_AT_FIRST {
            return Err(self.broken(format!(
                "none of the first {MOST_LOST_AT_FIRST} games came to an end; in the last, {why}"
            )));
        }
        Ok(None)
    }

    /// The inner error says why the game was lost.
    fn try_play(
        &self,
        arena: &Arena,
        setup: &MatchSetup,
        wanted: Wanted,
    ) -> Result<Result<Played, String>, Error> {
        let compiled = arena.compiled(&setup.world)?;
        let mut players = Vec::new();
        for seat in 0..setup.seats() {
            let no_tree = || {
                Error::Unknown(format!(
                    "`{}` cannot play in another program; name a tree or an NPC",
                    setup.player(seat)
                ))
            };
            let part = Part::of(setup, seat, arena, compiled)?.ok_or_else(no_tree)?;
            players.push((tree_name(&part.tree), part.profile));
        }
        let idle = self.copies().idle.pop();
        let started = idle.map_or_else(|| GameCopy::start(&self.command, self.patience), Ok);
        let mut copy = started.map_err(|why| self.broken(why))?;
        match copy.play(arena.sources(), &Start::with_players(setup.seed, players), wanted) {
            Ok(played) => {
                let mut copies = self.copies();
                copies.idle.push(copy);
                copies.has_played = true;
                Ok(Ok(played))
            }
            Err(CopyError::Refused(errors)) => Err(errors.into()),
            Err(CopyError::Lost(why)) => Ok(Err(why)),
        }
    }

    /// Plays a game twice, the first time that it is asked. No result can be trusted of a game that does not repeat.
    pub(super) fn check_that_it_repeats(
        &self,
        arena: &Arena,
        setup: &MatchSetup,
    ) -> Result<(), Error> {
        let check = || {
            let Ok(first) = self.try_play(arena, setup, Wanted::Hashes)? else { return Ok(()) };
            let Ok(second) = self.try_play(arena, setup, Wanted::Hashes)? else { return Ok(()) };
            if first.hashes == second.hashes {
                return Ok(());
            }
            let tick =
                first.hashes.iter().zip(&second.hashes).take_while(|(a, b)| a == b).count() + 1;
            let seed = setup.seed;
            Err(self.broken(format!("the game does not repeat: played twice from the seed {seed}, its hash first differs after tick {tick}")))
        };
        self.repeats.get_or_init(check).clone()
    }

    fn broken(&self, message: String) -> Error {
        Diagnostic::error("broken-world", &self.hello.manifest.world, message).into()
    }

    /// Gives how long a game took, in whole seconds.
    pub(super) fn seconds_of(&self, played: &Played) -> u32 {
        (self.hello.step.as_secs_f64() * played.steps as f64) as u32
    }

    /// Gives how a game counts. A role whose tree has faulted loses, and the others win.
    #[doc(hidden)]
    pub fn result_of(&self, played: &Played) -> Outcome {
        let roles = 0..self.hello.roles.len();
        match (&played.fault, &played.outcome) {
            (Some((Some(faulty), _)), _) => Outcome::won_by(roles.filter(|role| role != faulty)),
            (None, Some(attach::Outcome::WonBy(winners))) => {
                Outcome::won_by(roles.filter(|role| winners.contains(role)))
            }
            _ => Outcome::Draw,
        }
    }
}

/// Stands for the game where a match is only set up: it has an actor for each role.
#[derive(Clone, Hash)]
struct StandInGame {
    world: String,
    trees: Vec<String>,
    is_stepped: bool,
}

impl Rules for StandInGame {
    type State = Self;

    fn start(&self, start: &tickwright_world::Start<'_>) -> Result<Self, Error> {
        let trees = self
            .trees
            .iter()
            .zip(&start.seats)
            .map(|(usual, seated)| seated.tree.as_ref().unwrap_or(usual).clone());
        Ok(Self { trees: trees.collect(), ..self.clone() })
    }
}

impl RealTime for StandInGame {
    fn actors(&self) -> Vec<Actor> {
        self.trees
            .iter()
            .enumerate()
            .map(|(seat, tree)| Actor::new(seat, tree).seat(seat).tree(tree))
            .collect()
    }

    fn advance(&mut self, _: &mut Events) {
        self.is_stepped = true;
    }

    fn outcome(&self) -> Option<Outcome> {
        None
    }

    fn mistake(&self) -> Option<Diagnostic> {
        let message =
            "this game runs in a program of its own, which can only play whole games for the lab";
        self.is_stepped.then(|| Diagnostic::error("broken-world", &self.world, message))
    }
}
