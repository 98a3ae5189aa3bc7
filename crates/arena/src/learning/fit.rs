//! Fits the weights with which the option that was taken is likeliest: a conditional logit.
//!
//! Winning or losing is a choice between two options, so this is also logistic regression.

use std::cell::RefCell;

use argmin::core::{CostFunction, Error, Executor, Gradient, State};
use argmin::solver::linesearch::MoreThuenteLineSearch;
use argmin::solver::quasinewton::LBFGS;

/// Pulls each weight towards 0 about as hard as this many choices would, so that rare features stay tame.
const CAUTION: f64 = 2.0;
const MOST_ROUNDS: u64 = 150;

/// How badly some weights predict the choices, and the gradient of that.
type Loss = (f64, Vec<f64>);

/// Choices, each held as how its other options differ from the one that was taken.
pub(crate) struct Choices {
    width: usize,
    differences: Vec<f32>,
    /// Where each choice ends in `differences`.
    ends: Vec<usize>,
    /// The optimiser asks for the loss and for its slope apart, at the same weights.
    latest: RefCell<(Vec<f64>, Loss)>,
}

impl Choices {
    pub fn new(width: usize) -> Self {
        Self { width, differences: Vec::new(), ends: Vec::new(), latest: RefCell::default() }
    }

    pub fn add<'a>(&mut self, taken: &[f32], others: impl Iterator<Item = &'a [f32]>) {
        self.differences.extend(
            others.flat_map(|other| other.iter().zip(taken).map(|(other, taken)| other - taken)),
        );
        self.ends.push(self.differences.len());
    }

    /// Gives each feature's weight, and how far the feature typically differs between options.
    pub fn fit(mut self) -> Result<Vec<(f64, f64)>, Error> {
        let rows = (self.differences.len() / self.width).max(1) as f64;
        let column = |place| self.differences.iter().skip(place).step_by(self.width);
        let spreads: Vec<f64> = (0..self.width)
            .map(|place| (column(place).map(|&by| f64::from(by * by)).sum::<f64>() / rows).sqrt())
            .collect();
        let scales: Vec<_> =
            spreads.iter().map(|&spread| if spread > 0.0 { spread } else { 1.0 }).collect();
        for (by, &scale) in self.differences.iter_mut().zip(scales.iter().cycle()) {
            *by /= scale as f32;
        }
        let solver = LBFGS::new(MoreThuenteLineSearch::new(), 12).with_tolerance_grad(1e-5)?;
        let start = vec![0.0; self.width];
        let fitted = Executor::new(&self, solver)
            .configure(|state| state.param(start.clone()).max_iters(MOST_ROUNDS))
            .run()?;
        let weights = fitted.state().get_best_param().unwrap_or(&start);
        Ok(weights
            .iter()
            .zip(scales)
            .zip(spreads)
            .map(|((weight, scale), spread)| (weight / scale, spread))
            .collect())
    }

    fn remembered(&self, weights: &[f64]) -> Loss {
        let mut latest = self.latest.borrow_mut();
        if latest.0 != weights {
            *latest = (weights.to_vec(), self.loss(weights));
        }
        latest.1.clone()
    }

    fn loss(&self, weights: &[f64]) -> Loss {
        let mut total = CAUTION / 2.0 * weights.iter().map(|weight| weight * weight).sum::<f64>();
        let mut slope: Vec<_> = weights.iter().map(|weight| CAUTION * weight).collect();
        let mut start = 0;
        let mut leads = Vec::new();
        for &end in &self.ends {
            let others =
                self.differences[std::mem::replace(&mut start, end)..end].chunks(self.width);
            leads.clear();
            leads.extend(others.clone().map(|other| {
                other.iter().zip(weights).map(|(&by, weight)| f64::from(by) * weight).sum::<f64>()
            }));
            // Taking the largest out keeps `exp` finite.
            let most = leads.iter().fold(0.0_f64, |most, &lead| most.max(lead));
            for lead in &mut leads {
                *lead = (*lead - most).exp();
            }
            let sum = (-most).exp() + leads.iter().sum::<f64>();
            total += most + sum.ln();
            for (other, odds) in others.zip(&leads) {
                let chance = odds / sum;
                for (slope, &by) in slope.iter_mut().zip(other) {
                    *slope += chance * f64::from(by);
                }
            }
        }
        let count = self.ends.len().max(1) as f64;
        (total / count, slope.into_iter().map(|slope| slope / count).collect())
    }
}

impl CostFunction for &Choices {
    type Param = Vec<f64>;
    type Output = f64;

    fn cost(&self, weights: &Vec<f64>) -> Result<f64, Error> {
        Ok(self.remembered(weights).0)
    }
}

impl Gradient for &Choices {
    type Param = Vec<f64>;
    type Gradient = Vec<f64>;

    fn gradient(&self, weights: &Vec<f64>) -> Result<Vec<f64>, Error> {
        Ok(self.remembered(weights).1)
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::Choices;

    #[test]
    fn finds_the_weights_that_made_the_choices() {
        let rng = &mut tickwright_search::Rng::seed_from_u64(1);
        let mut choices = Choices::new(3);
        for _ in 0..10_000 {
            let option = [rng.random_range(-1.0..1.0), rng.random_range(-100.0..100.0), 0.0];
            let chance = 1.0 / (1.0 + f32::exp(0.01 * option[1] - 2.0 * option[0]));
            let [taken, other] =
                if rng.random::<f32>() < chance { [option, [0.0; 3]] } else { [[0.0; 3], option] };
            choices.add(&taken, [&other[..]].into_iter());
        }
        let weights: Vec<_> =
            choices.fit().unwrap().into_iter().map(|(weight, _)| weight).collect();
        assert!(matches!(weights[..], [1.85..2.15, -0.0112..-0.0088, 0.0]), "{weights:?}");
    }
}
