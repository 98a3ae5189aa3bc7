//! Looks for the best state of a [`Problem`] by small changes, where there are too many to try them all.
//!
//! ```
//! use rand::{RngExt, SeedableRng};
//! use tickwright_search::local::{Method, Problem};
//! use tickwright_search::{Budget, Rng};
//!
//! struct NearTo(i32);
//!
//! impl Problem for NearTo {
//!     type State = i32;
//!     fn random(&self, rng: &mut Rng) -> i32 { rng.random_range(0..100) }
//!     fn neighbours(&self, state: &i32, _: &mut Rng) -> Vec<i32> { vec![state - 1, state + 1] }
//!     fn score(&mut self, state: &i32) -> f64 { -f64::from((state - self.0).abs()) }
//! }
//!
//! let climb = Method::HillClimbing { steepest: true, sideways: 0, restarts: 0 };
//! let best = climb.search(&mut NearTo(42), None, &Budget::of(1000), &mut Rng::seed_from_u64(1));
//! assert_eq!(best.map(|best| best.state), Some(42));
//! ```

mod many;
mod single;

use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::{Budget, Rng};

/// Something to make as good as it can be.
pub trait Problem {
    /// One answer, good or bad.
    type State: Clone + PartialEq;

    /// Gives a random state for a search to begin from.
    fn random(&self, rng: &mut Rng) -> Self::State;

    /// The states that are one small change away, or where those are endless, some of them.
    fn neighbours(&self, state: &Self::State, rng: &mut Rng) -> Vec<Self::State>;

    /// Higher is better. Each call is one step of a [`Budget`].
    fn score(&mut self, state: &Self::State) -> f64;

    /// Whether a score is good enough to stop at.
    fn is_solved(&self, _score: f64) -> bool {
        false
    }

    /// Gives a state with parts of two others, for [`Method::Genetic`]. By default it is one of them.
    fn cross(&self, first: &Self::State, second: &Self::State, rng: &mut Rng) -> Self::State {
        if rng.random() { first.clone() } else { second.clone() }
    }
}

/// A way to search.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Method {
    /// Goes uphill until it cannot.
    HillClimbing {
        /// Whether to take the best neighbour, or else the first better one in a random order.
        steepest: bool,
        /// How many moves in a row may gain nothing.
        sideways: u32,
        /// How often to begin again from a random state.
        restarts: u32,
    },
    /// Takes a random neighbour, and a worse one less often as it cools.
    Annealing {
        /// The size of loss that is accepted about one time in three at the start of the search.
        temperature: f64,
        /// What the temperature is multiplied by at each step.
        cooling: f64,
    },
    /// Takes the best neighbour, even downhill, that it has not lately been at.
    Tabu {
        /// How many states it remembers.
        tenure: usize,
    },
    /// Keeps several states, and picks the next among all their neighbours.
    Beam {
        /// The number of states that are kept.
        width: usize,
        /// Whether to draw them, the better more often, or else to take the best.
        stochastic: bool,
    },
    /// Breeds each generation from the better of the one before, and keeps the best.
    Genetic {
        /// The size of a generation.
        population: usize,
        /// The chance that a child gives way to one of its neighbours.
        mutation: f64,
    },
}

/// What a search found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Best<State> {
    /// The first with the highest score.
    pub state: State,
    /// The score of that state.
    pub score: f64,
    /// How many states were scored in all.
    pub steps: u64,
}

impl Method {
    /// Searches until the problem is solved, the budget is spent or the method is stuck, beginning from `start`
    /// if there is one. `None` if the budget allows no step.
    pub fn search<P: Problem>(
        self,
        problem: &mut P,
        start: Option<P::State>,
        budget: &Budget,
        rng: &mut Rng,
    ) -> Option<Best<P::State>> {
        let start = start.unwrap_or_else(|| problem.random(rng));
        let mut run = Run { problem, budget, rng, steps: 0, best: None };
        let first = run.rate(start)?;
        // Each ends with `None` when it is stopped, which leaves the best so far just as an ending does.
        let _ = match self {
            Self::HillClimbing { steepest, sideways, restarts } => {
                run.climb(first, steepest, sideways, restarts)
            }
            Self::Annealing { temperature, cooling } => run.anneal(first, temperature, cooling),
            Self::Tabu { tenure } => run.tabu(first, tenure),
            Self::Beam { width, stochastic } => run.beam(first, width.max(1), stochastic),
            Self::Genetic { population, mutation } => run.breed(first, population.max(2), mutation),
        };
        run.best.map(|(state, score)| Best { state, score, steps: run.steps })
    }
}

type Rated<P> = (<P as Problem>::State, f64);

struct Run<'a, P: Problem> {
    problem: &'a mut P,
    budget: &'a Budget,
    rng: &'a mut Rng,
    steps: u64,
    best: Option<Rated<P>>,
}

impl<P: Problem> Run<'_, P> {
    /// Scores a state, or gives `None` once the search must stop.
    fn rate(&mut self, state: P::State) -> Option<Rated<P>> {
        let is_solved = self.best.as_ref().is_some_and(|(_, best)| self.problem.is_solved(*best));
        if is_solved || !self.budget.allows(&mut self.steps) {
            return None;
        }
        // This makes a score that is not a number the worst.
        let score = self.problem.score(&state).max(f64::MIN);
        if self.best.as_ref().is_none_or(|(_, best)| score > *best) {
            self.best = Some((state.clone(), score));
        }
        Some((state, score))
    }

    fn rate_random(&mut self) -> Option<Rated<P>> {
        let state = self.problem.random(self.rng);
        self.rate(state)
    }

    fn any_neighbour(&mut self, state: &P::State) -> Option<P::State> {
        self.problem.neighbours(state, self.rng).choose(self.rng).cloned()
    }
}
