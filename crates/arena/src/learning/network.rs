//! Fits a small neural network to choices: one hidden layer, beside a linear model that has been fitted already.
//!
//! Several are trained by Adam, each stopped when it no longer gains on a part of the choices that it is not shown, and
//! their mean is kept. So on few games it stays close to the linear model.

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use tickwright_search::Rng;
use tickwright_world::engine::predicted;

use crate::lab::Moments;

const NETWORKS: usize = 4;
const UNITS: usize = 12;
const BATCH: usize = 32;
const STEP: f64 = 0.004;
/// Pulls each hidden weight towards 0 at every step.
const DECAY: f64 = 0.001;
const MOST_ROUNDS: usize = 40;
/// It stops after so many rounds with no gain.
const PATIENCE: usize = 4;
/// A round is at most so many choices, so that a large set does not take hours.
const ROUND: usize = 20_000;

/// The features of some options, of which the first was taken. A win is a choice between a position and nothing at all,
/// which has no features and is worth 0.
pub(super) type Choice = Vec<Vec<f64>>;

/// Gives weights as [`predicted`] takes them. `linear` has each feature's weight and its typical spread.
pub(super) fn fit(mut choices: Vec<Choice>, linear: &[(f64, f64)]) -> Vec<f64> {
    let width = linear.len();
    let options = || choices.iter().flatten().filter(|option| !option.is_empty());
    let features: Vec<_> =
        (0..width).map(|place| Moments::of(options().map(|option| option[place]))).collect();
    let means: Vec<f64> = features
        .iter()
        .map(|feature| feature.unless_empty().map_or(0.0, |feature| feature.mean))
        .collect();
    let scales: Vec<f64> = features
        .iter()
        .map(|feature| feature.deviation())
        .map(|deviation| if deviation > 1e-9 { deviation } else { 1.0 })
        .collect();
    for option in choices.iter_mut().flatten() {
        for (place, feature) in option.iter_mut().enumerate() {
            *feature = (*feature - means[place]) / scales[place];
        }
    }

    let start: Vec<f64> =
        linear.iter().zip(&scales).map(|((weight, _), scale)| weight * scale).collect();
    let mut mean = vec![0.0; width];
    // What centring has taken out of the linear part. It goes into a unit that is always on.
    let mut constant = 0.0;
    for number in 0..NETWORKS {
        let weights = train(&choices, &start, number);
        for place in 0..width {
            mean[place] += weights[place] / scales[place] / NETWORKS as f64;
            constant -= weights[place] * means[place] / scales[place] / NETWORKS as f64;
        }
        for unit in weights[width..].chunks(width + 2) {
            let inputs: Vec<f64> =
                unit.iter().zip(&scales).map(|(weight, scale)| weight / scale).collect();
            let bias = unit[width] - predicted(&inputs, &means);
            mean.extend(inputs.into_iter().chain([bias, unit[width + 1] / NETWORKS as f64]));
        }
    }
    mean.extend(vec![0.0; width].into_iter().chain([1.0, constant]));
    mean
}

/// Each network is checked on its own stretch of the choices, which keeps a game's moves together.
fn train(choices: &[Choice], linear: &[f64], number: usize) -> Vec<f64> {
    let rng = &mut Rng::seed_from_u64(number as u64);
    let width = linear.len();
    let stretch = choices.len().div_ceil(2 * NETWORKS);
    let checked =
        (2 * number * stretch).min(choices.len())..((2 * number + 1) * stretch).min(choices.len());
    let mut shown: Vec<_> =
        choices[..checked.start].iter().chain(&choices[checked.end..]).collect();
    let checked = &choices[checked];
    let surprise = |weights: &[f64]| -> f64 {
        let some = checked.iter().step_by(checked.len().div_ceil(ROUND).max(1));
        some.map(|choice| -libm::log(chances(weights, choice)[0])).sum()
    };

    let mut weights = linear.to_vec();
    let reach = (3.0 / width as f64).sqrt();
    for _ in 0..UNITS {
        weights.extend((0..=width).map(|_| rng.random_range(-reach..reach)));
        weights.push(0.0);
    }
    let mut best = (surprise(&weights), weights.clone(), 0);
    let mut optimiser = Adam::new(weights.len());
    for round in 1..=MOST_ROUNDS {
        shown.shuffle(rng);
        for batch in shown[..shown.len().min(ROUND)].chunks(BATCH) {
            let mut slope: Vec<_> =
                weights.iter().map(|weight| DECAY * BATCH as f64 * weight).collect();
            slope[..width].fill(0.0);
            for choice in batch {
                add_slope(&weights, choice, &mut slope);
            }
            optimiser.step(&mut weights, &slope);
        }
        let now = surprise(&weights);
        if now < best.0 {
            best = (now, weights.clone(), round);
        } else if round >= best.2 + PATIENCE {
            break;
        }
    }
    best.1
}

fn chances(weights: &[f64], choice: &Choice) -> Vec<f64> {
    let worth =
        |option: &Vec<f64>| if option.is_empty() { 0.0 } else { predicted(weights, option) };
    let worths: Vec<_> = choice.iter().map(worth).collect();
    // Taking the largest out keeps `exp` finite.
    let most = worths.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    let odds: Vec<_> = worths.iter().map(|worth| libm::exp(worth - most)).collect();
    let total: f64 = odds.iter().sum();
    odds.into_iter().map(|odds| odds / total).collect()
}

/// Adds how the surprise at one choice changes with each weight.
fn add_slope(weights: &[f64], choice: &Choice, slope: &mut [f64]) {
    let add = |slope: &mut [f64], features: &[f64], times: f64| {
        for (slope, feature) in slope.iter_mut().zip(features) {
            *slope += times * feature;
        }
    };
    for (place, (option, chance)) in choice.iter().zip(chances(weights, choice)).enumerate() {
        let error = chance - f64::from(place == 0);
        let width = option.len();
        if width == 0 {
            continue;
        }
        add(slope, option, error);
        for (unit, slope) in
            weights[width..].chunks(width + 2).zip(slope[width..].chunks_mut(width + 2))
        {
            let active = predicted(&unit[..width], option) + unit[width];
            if active > 0.0 {
                add(slope, option, error * unit[width + 1]);
                slope[width] += error * unit[width + 1];
                slope[width + 1] += error * active;
            }
        }
    }
}

/// Steps against the running mean of the slope, by a length that does not depend on its size.
struct Adam {
    /// For each weight, the running means of its slope and of the square of that.
    moments: Vec<[f64; 2]>,
    /// How much of each mean is still its starting zero.
    unfilled: [f64; 2],
}

impl Adam {
    const KEPT: [f64; 2] = [0.9, 0.999];

    fn new(weights: usize) -> Self {
        Self { moments: vec![[0.0; 2]; weights], unfilled: [1.0; 2] }
    }

    fn step(&mut self, weights: &mut [f64], slope: &[f64]) {
        self.unfilled = [0, 1].map(|which| self.unfilled[which] * Self::KEPT[which]);
        for ((weight, slope), [mean, square]) in
            weights.iter_mut().zip(slope).zip(&mut self.moments)
        {
            *mean = Self::KEPT[0] * *mean + (1.0 - Self::KEPT[0]) * slope;
            *square = Self::KEPT[1] * *square + (1.0 - Self::KEPT[1]) * slope * slope;
            *weight -= STEP * *mean
                / (1.0 - self.unfilled[0])
                / ((*square / (1.0 - self.unfilled[1])).sqrt() + 1e-8);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_learns_what_no_linear_model_can() {
        let rng = &mut Rng::seed_from_u64(1);
        // The option that is taken is the one whose two features have the larger product.
        let product = |option: &Vec<f64>| (option[0] - 5.0) * option[1];
        let mut choice = |_| {
            let mut options =
                vec![vec![rng.random_range(4.0..6.0), rng.random_range(-50.0..50.0)]; 1];
            options.push(vec![rng.random_range(4.0..6.0), rng.random_range(-50.0..50.0)]);
            options.sort_by(|a, b| product(b).total_cmp(&product(a)));
            options
        };
        let weights = fit((0..2000).map(&mut choice).collect(), &[(0.0, 1.0); 2]);
        let unseen = (0..500).map(choice);
        let right = unseen
            .filter(|options| predicted(&weights, &options[0]) > predicted(&weights, &options[1]))
            .count();
        assert!(right > 450, "{right}");
    }
}
