//! Scores, Elo and the sequential test, all from pairs of games. Scoring by pair, not by game, takes most of
//! the luck of the deal out of an interval.

use serde::{Deserialize, Serialize};

/// How many deals, played both ways, gave A 0, ½, 1, 1½ and 2 points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pairs(pub [usize; 5]);

/// How much stronger A is than B. An end that is infinite, as after a clean sweep, is `None`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rating {
    /// The best estimate.
    pub elo: Option<f64>,
    /// Its 95% interval.
    pub interval: [Option<f64>; 2],
    /// The same as A's share of the points, from 0 to 1.
    pub score_interval: [f64; 2],
}

/// What a sequential test says of A.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// It is stronger than B.
    Better,
    /// It is weaker.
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

    /// How many there are.
    pub fn count(self) -> usize {
        self.0.iter().fold(0, |sum, &count| sum.saturating_add(count))
    }

    /// Their number, and the mean and variance of A's share of a pair's points.
    pub(super) fn moments(self) -> (f64, f64, f64) {
        let count = self.count() as f64;
        let average = |of: &dyn Fn(f64) -> f64| {
            (0..5).map(|place| of(place as f64 / 4.0) * self.0[place] as f64).sum::<f64>() / count
        };
        let mean = if count == 0.0 { 0.5 } else { average(&|score| score) };
        (count, mean, if count == 0.0 { 0.0 } else { average(&|score| (score - mean).powi(2)) })
    }

    /// As if one more pair had gone each way, so that it is never 0.
    pub(super) fn cautious_variance(self) -> f64 {
        let mut wider = self;
        [0, 4].into_iter().for_each(|end| wider.0[end] = wider.0[end].saturating_add(1));
        wider.moments().2
    }

    /// A's lead.
    pub fn rating(self) -> Rating {
        let (count, mean, variance) = self.moments();
        let margin = match count {
            // When every pair scored the same, the rule of three says that 3 in N could still have gone the other way.
            _ if variance == 0.0 => 3.0 / count * mean.max(1.0 - mean),
            ..FEW => 1.96 * (variance.max(self.cautious_variance()) / count).sqrt(),
            _ => 1.96 * (variance / count).sqrt(),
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
        let (count, mean, _) = self.moments();
        [margin, -margin]
            .map(|lead| log_likelihood_ratio((count, mean, self.cautious_variance()), [0.0, lead]))
    }

    /// `None` while more games are needed.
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

/// Of the second lead in Elo against the first.
fn log_likelihood_ratio((count, mean, variance): (f64, f64, f64), leads: [f64; 2]) -> f64 {
    let [first, second] = leads.map(|elo| 1.0 / (1.0 + 10_f64.powf(-elo / 400.0)));
    count * (second - first) * (2.0 * mean - first - second) / (2.0 * variance)
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use tickwright_search::Rng;

    use super::*;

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
                log_likelihood_ratio(Pairs(pairs).moments(), leads) - expected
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
