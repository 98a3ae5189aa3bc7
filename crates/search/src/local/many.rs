//! The methods that hold several states at a time.

use rand::RngExt;
use rand::seq::SliceRandom;

use super::{Problem, Rated, Run};

impl<P: Problem> Run<'_, P> {
    fn populate(&mut self, first: Rated<P>, size: usize) -> Option<Vec<Rated<P>>> {
        [Some(first)].into_iter().chain((1..size).map(|_| self.rate_random())).collect()
    }

    /// Sorts states with the best first, and breaks ties at random.
    fn rank(&mut self, states: &mut [Rated<P>]) {
        states.shuffle(self.rng);
        states.sort_by(|a, b| b.1.total_cmp(&a.1));
    }

    /// A place among so many ranked states: the best of some drawn evenly. Going by rank, it needs no scale of scores.
    fn draw(&mut self, among: usize, drawn: usize) -> usize {
        (0..drawn).map(|_| self.rng.random_range(0..among)).min().unwrap_or(0)
    }

    pub(super) fn beam(&mut self, first: Rated<P>, width: usize, stochastic: bool) -> Option<()> {
        let mut beam = self.populate(first, width)?;
        while !beam.is_empty() {
            let around: Vec<_> = beam
                .drain(..)
                .flat_map(|(state, _)| self.problem.neighbours(&state, self.rng))
                .collect();
            let mut around =
                around.into_iter().map(|state| self.rate(state)).collect::<Option<Vec<_>>>()?;
            self.rank(&mut around);
            while beam.len() < width && !around.is_empty() {
                let place = if stochastic {
                    self.draw(around.len(), around.len().div_ceil(width))
                } else {
                    0
                };
                let next = around.remove(place);
                if beam.iter().all(|(state, _)| *state != next.0) {
                    beam.push(next);
                }
            }
        }
        None
    }

    pub(super) fn breed(&mut self, first: Rated<P>, size: usize, mutation: f64) -> Option<()> {
        let mut parents = self.populate(first, size)?;
        loop {
            self.rank(&mut parents);
            let mut children = vec![parents[0].clone()];
            while children.len() < size {
                let [mother, father] = [(); 2].map(|()| &parents[self.draw(size, 3)].0);
                let child = self.problem.cross(mother, father, self.rng);
                let mutant = (self.rng.random::<f64>() < mutation)
                    .then(|| self.any_neighbour(&child))
                    .flatten();
                children.push(self.rate(mutant.unwrap_or(child))?);
            }
            parents = children;
        }
    }
}
