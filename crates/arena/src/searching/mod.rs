//! Search in a match: as a seat, as a script's call, and on a designer's request.
//!
//! A search is given only a seat's observation. Its luck comes from the match's seed and the number of
//! moves made, so one that is stopped and begun again, or that a replay skips, changes nothing else.

mod calls;
mod finding;
mod run;
mod spec;

use std::borrow::{Borrow, Cow};
use std::cell::{Cell, RefCell};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

pub(crate) use calls::declare;
pub use finding::{Branch, Finding, Rated};
use rand::SeedableRng;
use run::{Found, Job, Judge};
pub use spec::Search;
use tickwright_search::{Analysis, Budget, Game, Outcome, Rng, prove_win};

use crate::Error;
use crate::learning::{Models, Use};
use crate::seed::{Stream, derive};
use crate::world::Playable;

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

/// Stops the searches of a match, from any thread. Clones are one brake.
#[derive(Clone, Debug, Default)]
pub struct Brake {
    seats: Arc<AtomicBool>,
    leaves: Arc<AtomicBool>,
}

impl Brake {
    /// A seat that is searching gives up and makes no move. The match can go on later, and plays the same.
    pub fn pause(&self) {
        self.seats.store(true, Ordering::Relaxed);
    }

    /// Cuts scripts' searches short as well. That changes their moves, so the match must be thrown away.
    pub fn abort(&self) {
        self.pause();
        self.leaves.store(true, Ordering::Relaxed);
    }

    /// Lets searches run again.
    pub fn release(&self) {
        [&self.seats, &self.leaves].iter().for_each(|flag| flag.store(false, Ordering::Relaxed));
    }

    /// Whether it is paused or aborted.
    pub fn is_on(&self) -> bool {
        self.seats.load(Ordering::Relaxed)
    }
}

/// What the searches of one match share.
pub(crate) struct Searches {
    seed: u64,
    pub brake: RefCell<Brake>,
    /// Those of the latest step, unless nobody will look at them.
    found: Option<RefCell<Vec<Finding>>>,
    /// In this tick: how many searches scripts have begun, and the steps that those took.
    spent: Cell<(u32, u64)>,
    /// The match's world, and each seat's models.
    pub models: RefCell<(String, [Models; 2])>,
}

/// A tick keeps the findings of its last few searches.
const MOST_FINDINGS: usize = 4;

impl Searches {
    pub fn new(seed: u64, keeps_findings: bool) -> Self {
        Self {
            seed,
            brake: RefCell::default(),
            found: keeps_findings.then(RefCell::default),
            spent: Cell::default(),
            models: RefCell::default(),
        }
    }

    pub fn begin_step(&self) {
        self.spent.take();
        self.take_findings();
    }

    pub fn take_findings(&self) -> Vec<Finding> {
        self.found.as_ref().map(RefCell::take).unwrap_or_default()
    }

    fn keep(&self, finding: impl FnOnce() -> Finding) {
        let Some(mut found) = self.found.as_ref().map(RefCell::borrow_mut) else { return };
        if found.len() == MOST_FINDINGS {
            found.remove(0);
        }
        found.push(finding());
    }

    fn rng(&self, moves: usize) -> Rng {
        Rng::seed_from_u64(derive(self.seed, Stream::Search, moves))
    }

    pub fn weights(&self, seat: usize, model: &str, wanted: Use) -> Result<Vec<f64>, Error> {
        let (world, models) = &*self.models.borrow();
        models[seat].weights(model, world, wanted).map(<[f64]>::to_vec)
    }

    /// Those of the model that a search names, if it names one.
    pub fn weights_for(&self, seat: usize, search: &Search) -> Result<Option<Vec<f64>>, Error> {
        search.model.as_ref().map(|model| self.weights(seat, model, Use::Win)).transpose()
    }

    /// Its model has been checked.
    fn for_seat<G: Playable>(
        &self,
        search: &Search,
        seat: usize,
        observation: &G::Observation,
        moves: usize,
        rates_all: bool,
    ) -> Found<G> {
        let cancel = self.brake.borrow().seats.clone();
        let job =
            Job { search, most_steps: u64::MAX, cancel, draws: self.found.is_some(), rates_all };
        let learned = self.weights_for(seat, search).ok().flatten();
        job.run(
            observation,
            learned.as_deref().map_or(Judge::Usual, Judge::Learned),
            &mut self.rng(moves),
        )
    }

    /// The move of a seat that searches, unless it was stopped. `moves` have been made so far.
    pub fn choose<G: Playable>(
        &self,
        search: &Search,
        seat: usize,
        observation: &G::Observation,
        moves: usize,
    ) -> Option<G::Move> {
        let found = self.for_seat::<G>(search, seat, observation, moves, false);
        let best = found.analysis.best().filter(|_| !self.brake.borrow().is_on())?.chosen;
        self.keep(|| found.finding(search.to_string()));
        Some(best)
    }

    /// What such a seat finds. If it is stopped, that is what it had found by then.
    pub fn analyse<G: Playable>(
        &self,
        search: &Search,
        seat: usize,
        observation: &G::Observation,
        moves: usize,
    ) -> Finding {
        self.for_seat::<G>(search, seat, observation, moves, true).finding(search.to_string())
    }
}
