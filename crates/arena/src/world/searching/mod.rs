//! Search in a match: as a seat, as a script's call, and on a designer's request.
//!
//! A search is given only a seat's observation. Its luck comes from the match's seed and the number of
//! moves made, so one that is stopped and begun again, or that a replay skips, changes nothing else.

mod calls;
mod finding;
mod run;
mod spec;

use std::cell::{Cell, RefCell};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

pub(crate) use calls::declare;
pub use finding::{Branch, Finding, Rated};
use rand::SeedableRng;
use run::{Found, Job, Judge};
pub use spec::Search;
use tickwright_search::Rng;

use crate::Error;
use crate::seed::{Stream, derive};
use crate::world::Playable;
use crate::world::model::{Models, Use};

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
