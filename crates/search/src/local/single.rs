//! The methods that hold one state at a time.

use std::collections::VecDeque;

use rand::RngExt;
use rand::seq::SliceRandom;

use super::{Problem, Rated, Run};

impl<P: Problem> Run<'_, P> {
    /// The best of some states, or the first that beats `enough`. Ties are drawn. The inner `None` is for no states.
    fn best_of(&mut self, mut states: Vec<P::State>, enough: f64) -> Option<Option<Rated<P>>> {
        states.shuffle(self.rng);
        let mut best = None::<Rated<P>>;
        for state in states {
            let rated = self.rate(state)?;
            if rated.1 > enough {
                return Some(Some(rated));
            } else if best.as_ref().is_none_or(|best| rated.1 > best.1) {
                best = Some(rated);
            }
        }
        Some(best)
    }

    pub(super) fn climb(
        &mut self,
        mut here: Rated<P>,
        steepest: bool,
        sideways: u32,
        mut restarts: u32,
    ) -> Option<()> {
        let mut level = 0;
        loop {
            let around = self.problem.neighbours(&here.0, self.rng);
            (here, level) =
                match self.best_of(around, if steepest { f64::INFINITY } else { here.1 })? {
                    Some(next) if next.1 > here.1 => (next, 0),
                    Some(next) if next.1 == here.1 && level < sideways => (next, level + 1),
                    _ => {
                        restarts = restarts.checked_sub(1)?;
                        (self.rate_random()?, 0)
                    }
                };
        }
    }

    pub(super) fn anneal(
        &mut self,
        mut here: Rated<P>,
        mut temperature: f64,
        cooling: f64,
    ) -> Option<()> {
        loop {
            let next = self.any_neighbour(&here.0).and_then(|next| self.rate(next))?;
            if next.1 >= here.1
                || self.rng.random::<f64>() < ((next.1 - here.1) / temperature).exp()
            {
                here = next;
            }
            temperature *= cooling;
        }
    }

    pub(super) fn tabu(&mut self, (mut here, _): Rated<P>, tenure: usize) -> Option<()> {
        let mut lately = VecDeque::new();
        loop {
            lately.push_front(here.clone());
            lately.truncate(tenure);
            let mut around = self.problem.neighbours(&here, self.rng);
            around.retain(|state| !lately.contains(state));
            (here, _) = self.best_of(around, f64::INFINITY)??;
        }
    }
}
