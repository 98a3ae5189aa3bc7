//! Means, variances and intervals, and the scores, Elo and sequential test that rest on them.
//!
//! Players are rated from pairs of games. Scoring by pair, not by game, takes most of the luck of the deal out of an
//! interval.

use serde::{Deserialize, Serialize};

/// A 95% interval reaches this many standard errors to each side of a mean.
pub(super) const Z_95: f64 = 1.96;

/// The size, mean and spread of a sample.
///
/// Reported figures depend on the order of the floating-point operations here: the mean is found first, and the
/// deviations from it in a second pass.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moments {
    /// The number of values in the sample.
    pub count: f64,
    /// The mean of the values, which is NaN if there are none.
    pub mean: f64,
    squared_deviations: f64,
}

impl Moments {
    /// Measures a sample.
    pub fn of(values: impl Iterator<Item = f64> + Clone) -> Self {
        Self::weighted(values.clone().count() as f64, values.map(|value| (value, 1.0)))
    }

    /// Measures a sample of `count` values, each given with the number of times that it occurs.
    fn weighted(count: f64, values: impl Iterator<Item = (f64, f64)> + Clone) -> Self {
        let mean = values.clone().map(|(value, times)| value * times).sum::<f64>() / count;
        let squared_deviations = values.map(|(value, times)| (value - mean).powi(2) * times).sum();
        Self { count, mean, squared_deviations }
    }

    /// Gives `None` for a sample with no values, whose figures mean nothing.
    pub fn unless_empty(self) -> Option<Self> {
        (self.count > 0.0).then_some(self)
    }

    /// Gives the variance of the values themselves, or 0 if there are none.
    pub fn variance(self) -> f64 {
        if self.count == 0.0 { 0.0 } else { self.squared_deviations / self.count }
    }

    /// Gives the standard deviation of the values themselves, or 0 if there are none.
    pub fn deviation(self) -> f64 {
        self.variance().sqrt()
    }

    /// Estimates the variance of the population that the values were drawn from. It is 0 for a single value.
    pub fn sample_variance(self) -> f64 {
        self.squared_deviations / (self.count - 1.0).max(1.0)
    }

    /// Gives half the width of the mean's 95% interval, for a large sample from a population with this variance.
    pub fn margin(self, variance: f64) -> f64 {
        Z_95 * self.standard_error(variance)
    }

    /// Gives the same as [`margin`](Self::margin) by Student's t, which suits a small sample. It needs two values or more.
    pub fn student_margin(self, variance: f64) -> Option<f64> {
        const T: [f64; 9] = [12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262];
        let freedom = self.count - 1.0;
        let tabled = T.get((freedom as usize).checked_sub(1)?).copied();
        let t = tabled.unwrap_or(Z_95 + 2.372 / freedom + 2.823 / freedom.powi(2));
        Some(t * self.standard_error(variance))
    }

    fn standard_error(self, variance: f64) -> f64 {
        (variance / self.count).sqrt()
    }
}

/// How many deals, played both ways, gave A 0, ½, 1, 1½ and 2 points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pairs(pub [usize; 5]);

/// How much stronger A is than B. An end that is infinite, as after a clean sweep, is `None`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rating {
    /// The best estimate of A's lead, in Elo.
    pub elo: Option<f64>,
    /// The 95% interval of that lead.
    pub interval: [Option<f64>; 2],
    /// The same interval, given as A's share of the points from 0 to 1.
    pub score_interval: [f64; 2],
}

/// What a sequential test says of A.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// It is stronger than B.
    Better,
    /// It is weaker than B.
    Worse,
    /// They are within the margin of each other.
    Same,
}

/// With fewer pairs than this, their own variance says little.
const FEW: f64 = 10.0;

impl Pairs {
    /// A test gives no verdict before so many.
    pub const FEWEST: usize = 30;

    /// ln 19, where each of a test's two errors has a chance of 5%.
    pub const DECISIVE: f64 = 2.944;

    /// Counts the pairs.
    pub fn count(self) -> usize {
        self.0.iter().fold(0, |sum, &count| sum.saturating_add(count))
    }

    /// Measures A's share of a pair's points. With no pairs, the mean is an even score.
    pub(super) fn moments(self) -> Moments {
        let scores = (0..5).map(|place| (place as f64 / 4.0, self.0[place] as f64));
        let even = Moments { count: 0.0, mean: 0.5, squared_deviations: 0.0 };
        Moments::weighted(self.count() as f64, scores).unless_empty().unwrap_or(even)
    }

    /// Gives the variance as if one more pair had gone each way, so that it is never 0.
    pub(super) fn cautious_variance(self) -> f64 {
        let mut wider = self;
        for end in [0, 4] {
            wider.0[end] = wider.0[end].saturating_add(1);
        }
        wider.moments().variance()
    }

    /// Estimates A's lead over B.
    pub fn rating(self) -> Rating {
        let moments = self.moments();
        let Moments { count, mean, .. } = moments;
        let variance = moments.variance();
        let margin = match count {
            // When every pair scored the same, the rule of three says that 3 in N could still have gone the other way.
            _ if variance == 0.0 => 3.0 / count * mean.max(1.0 - mean),
            ..FEW => moments.margin(variance.max(self.cautious_variance())),
            _ => moments.margin(variance),
        };
        let score_interval = [mean - margin, mean + margin].map(|score| score.clamp(0.0, 1.0));
        Rating {
            elo: elo(mean).filter(|_| count > 0.0),
            interval: score_interval.map(elo),
            score_interval,
        }
    }

    /// The log-likelihood ratios of "A leads by the margin" and of "A trails by it", each against "they
    /// are equal".
    pub fn evidence(self, margin: f64) -> [f64; 2] {
        let moments = self.moments();
        [margin, -margin]
            .map(|lead| log_likelihood_ratio(moments, self.cautious_variance(), [0.0, lead]))
    }

    /// Gives the verdict of the sequential test, or `None` while more games are needed.
    pub fn verdict(self, margin: f64) -> Option<Verdict> {
        match self.evidence(margin) {
            _ if self.count() < Self::FEWEST => None,
            [better, _] if better >= Self::DECISIVE => Some(Verdict::Better),
            [_, worse] if worse >= Self::DECISIVE => Some(Verdict::Worse),
            [better, worse] => (better.max(worse) <= -Self::DECISIVE).then_some(Verdict::Same),
        }
    }
}

fn elo(score: f64) -> Option<f64> {
    Some(400.0 * (score / (1.0 - score)).log10()).filter(|elo| elo.is_finite())
}

/// Gives the log-likelihood ratio of the second lead in Elo against the first.
fn log_likelihood_ratio(scores: Moments, variance: f64, leads: [f64; 2]) -> f64 {
    let Moments { count, mean, .. } = scores;
    let [first, second] = leads.map(|elo| 1.0 / (1.0 + 10_f64.powf(-elo / 400.0)));
    count * (second - first) * (2.0 * mean - first - second) / (2.0 * variance)
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use tickwright_search::Rng;

    use super::*;

    #[test]
    fn a_sample_has_the_textbook_moments() {
        let sample = Moments::of([2.0, 4.0, 4.0, 4.0, 5.0, 5.0, 7.0, 9.0].into_iter());
        assert_eq!(
            [sample.mean, sample.deviation(), sample.sample_variance()],
            [5.0, 2.0, 32.0 / 7.0]
        );
        assert_eq!(sample.student_margin(8.0), Some(2.365));
        assert_eq!(Moments::of([1.0].into_iter()).student_margin(1.0), None);
        assert_eq!(Moments::of(std::iter::empty()).unless_empty(), None);
    }

    #[test]
    fn agrees_with_fishtest() {
        for (pairs, lead, margin, test) in [
            ([10789, 19328, 33806, 19402, 10543], -0.7736, 1.2776, Some(([-3.0, 1.0], 2.131))),
            ([39, 2226, 31451, 2412, 40], 0.9030, 0.6625, Some(([0.2, 0.9], 2.162))),
            ([80, 5, 250, 7, 158], 55.3586, 21.1431, None),
        ] {
            let Rating { elo: Some(elo), interval: [Some(low), Some(high)], .. } =
                Pairs(pairs).rating()
            else {
                panic!()
            };
            assert!(
                (elo - lead).abs() < 1e-3 && ((high - low) / 2.0 - margin).abs() < 1e-2,
                "{elo} {low} {high}"
            );
            let ratio = test.map(|(leads, expected)| {
                let moments = Pairs(pairs).moments();
                log_likelihood_ratio(moments, moments.variance(), leads) - expected
            });
            assert!(ratio.is_none_or(|error| error.abs() < 2e-3), "{ratio:?}");
        }
    }

    #[test]
    fn a_clean_sweep_or_a_tiny_sample_has_a_sensible_interval() {
        let sweep = Pairs([0, 0, 0, 0, 50]).rating();
        assert!(
            matches!(
                sweep,
                Rating {
                    elo: None,
                    interval: [Some(400.0..600.0), None],
                    score_interval: [0.94, 1.0]
                }
            ),
            "{sweep:?}"
        );
        for pairs in
            [[0; 5], [0, 0, 0, 0, 1], [0, 0, 1, 0, 0], [0, 0, 0, 1, 1], [1, 1, 0, 0, 0]].map(Pairs)
        {
            let [low, high] = pairs.rating().score_interval;
            assert!(
                low < 0.5
                    && 0.5 < high
                    && pairs.evidence(20.0).iter().all(|ratio| ratio.is_finite()),
                "{pairs:?}"
            );
        }
    }

    #[test]
    fn the_test_waits_for_thirty_pairs_and_is_seldom_wrong() {
        assert_eq!(
            [29, 30].map(|wins| Pairs([0, 0, 0, 0, wins]).verdict(20.0)),
            [None, Some(Verdict::Better)]
        );
        assert_eq!(
            [30, 70].map(|splits| Pairs([0, 0, splits, 0, 0]).verdict(20.0)),
            [None, Some(Verdict::Same)]
        );
        let rng = &mut Rng::seed_from_u64(1);
        // 40 Elo is a chance of 55.7%.
        for (chance, expected, fewest) in
            [(0.5, Verdict::Same, 170), (0.557, Verdict::Better, 180), (0.443, Verdict::Worse, 180)]
        {
            let verdicts = (0..200).map(|_| {
                let mut pairs = Pairs::default();
                while pairs.verdict(40.0).is_none() {
                    pairs.0[2
                        * (usize::from(rng.random_bool(chance))
                            + usize::from(rng.random_bool(chance)))] += 1;
                }
                pairs.verdict(40.0)
            });
            let right = verdicts.filter(|verdict| *verdict == Some(expected)).count();
            assert!(right >= fewest, "{expected:?}: {right} of 200");
        }
    }
}
