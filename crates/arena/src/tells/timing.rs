//! The shape of a player's think times, beside that of people's.

use std::ops::RangeInclusive;

use super::Tells;

/// One figure of the shape.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Measure {
    /// For JSON.
    pub name: &'static str,
    /// For people.
    pub title: &'static str,
    /// `None` if the times are too few, or too alike, to have it.
    pub value: Option<f64>,
    /// Where people lie, loosely.
    pub band: RangeInclusive<f64>,
}

impl Measure {
    /// Whether it is within the band.
    pub fn is_human(&self) -> bool {
        self.value.is_some_and(|value| self.band.contains(&value))
    }
}

/// A bar of the histogram.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bin {
    /// Of its times, in seconds: `1–2`.
    pub label: String,
    /// Of the player's moves.
    pub share: f64,
    /// The least and the most of a person's, at the same pace.
    pub band: [f64; 2],
}

/// A player's think times.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Timing {
    /// In seconds, over all its moves.
    pub median: f64,
    /// Variation, skew and drift, each the median of the games'; and how time follows the closeness of the best moves.
    pub measures: [Measure; 4],
    /// Each bar is twice as wide as the last.
    pub histogram: Vec<Bin>,
}

/// In online chess, the standard deviation of ln(t + 0.5) within a game.
const HUMAN_SPREAD: RangeInclusive<f64> = 0.84..=1.52;
const EDGES: [f64; 7] = [0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0];
/// A game with fewer moves has no shape.
const FEWEST_MOVES: usize = 8;

/// The mean and the standard deviation.
pub(super) fn spread(values: &[f64]) -> Option<(f64, f64)> {
    let count = Some(values.len() as f64).filter(|&count| count > 0.0)?;
    let mean = values.iter().sum::<f64>() / count;
    Some((mean, (values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / count).sqrt()))
}

/// In standard deviations from their mean, if they vary.
fn standardised(values: &[f64]) -> Option<Vec<f64>> {
    let (mean, deviation) = spread(values).filter(|&(_, deviation)| deviation > 1e-9)?;
    Some(values.iter().map(|value| (value - mean) / deviation).collect())
}

fn median(mut values: Vec<f64>) -> Option<f64> {
    values.sort_by(f64::total_cmp);
    Some((values.get(values.len() / 2)? + values[(values.len() - 1) / 2]) / 2.0)
}

/// Equal values share the mean of their places.
fn ranks(values: &[f64]) -> Vec<f64> {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    let rank = |value: &f64| {
        (sorted.partition_point(|other| other < value)
            + sorted.partition_point(|other| other <= value)) as f64
            / 2.0
    };
    values.iter().map(rank).collect()
}

/// Spearman's.
fn correlation(first: &[f64], second: &[f64]) -> Option<f64> {
    let first = standardised(&ranks(first))?;
    let second = standardised(&ranks(second))?;
    Some(first.iter().zip(&second).map(|(a, b)| a * b).sum::<f64>() / first.len() as f64)
}

fn variation(times: &[f64]) -> Option<f64> {
    spread(times).map(|(mean, deviation)| if mean > 0.0 { deviation / mean } else { 0.0 })
}

fn skew(times: &[f64]) -> Option<f64> {
    Some(standardised(times)?.iter().map(|time| time.powi(3)).sum::<f64>() / times.len() as f64)
}

/// The autocorrelation at a lag of one move.
fn drift(times: &[f64]) -> Option<f64> {
    Some(standardised(times)?.array_windows().map(|[a, b]| a * b).sum::<f64>() / times.len() as f64)
}

/// A person's ln(t + 0.5) is taken to be normal around the player's own median.
fn histogram(times: &[f64], median: f64) -> Vec<Bin> {
    let bin = |place: usize| {
        let from = place.checked_sub(1).map(|below| EDGES[below]);
        let to = EDGES.get(place).copied();
        let expected = (0..=16).map(|step| {
            let spread = HUMAN_SPREAD.start()
                + (HUMAN_SPREAD.end() - HUMAN_SPREAD.start()) * f64::from(step) / 16.0;
            let under = |edge: f64| {
                (1.0 + libm::erf(
                    ((edge + 0.5) / (median + 0.5)).ln() / spread / std::f64::consts::SQRT_2,
                )) / 2.0
            };
            to.map_or(1.0, under) - from.map_or(0.0, under)
        });
        let inside =
            times.iter().filter(|&&time| EDGES.partition_point(|&edge| edge <= time) == place);
        Bin {
            label: match (from.unwrap_or(0.0), to) {
                (from, Some(to)) => format!("{from}–{to}"),
                (from, None) => format!("{from}+"),
            },
            share: inside.count() as f64 / times.len().max(1) as f64,
            band: expected
                .fold([1.0_f64, 0.0], |[least, most], share| [least.min(share), most.max(share)]),
        }
    };
    (0..=EDGES.len()).map(bin).collect()
}

impl Tells {
    /// Of all its moves.
    pub fn timing(&self) -> Timing {
        let games: Vec<Vec<_>> = self
            .games
            .iter()
            .map(|game| game.decisions.iter().map(|decision| decision.seconds).collect())
            .collect();
        let of_games = |figure: fn(&[f64]) -> Option<f64>| {
            median(
                games
                    .iter()
                    .filter(|times| times.len() >= FEWEST_MOVES)
                    .filter_map(|times| figure(times))
                    .collect(),
            )
        };
        let (unforced, closeness): (Vec<_>, Vec<_>) = self
            .decisions()
            .filter_map(|decision| Some((decision.seconds, -decision.gap?)))
            .unzip();
        let times = games.concat();
        let measure = |name, title, value, band| Measure { name, title, value, band };
        let median = median(times.clone()).unwrap_or(0.0);
        Timing {
            median,
            measures: [
                measure("variation", "Coefficient of variation", of_games(variation), 0.9..=2.0),
                measure("skew", "Skew", of_games(skew), 1.0..=f64::INFINITY),
                measure(
                    "autocorrelation",
                    "Likeness to the move before",
                    of_games(drift),
                    0.05..=0.35,
                ),
                measure(
                    "closeness",
                    "Longer when the best moves are close",
                    correlation(&unforced, &closeness),
                    0.3..=f64::INFINITY,
                ),
            ],
            histogram: histogram(&times, median),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_figures_are_the_textbooks() {
        let times = [1.0, 1.0, 1.0, 5.0];
        let found = [
            variation(&times),
            skew(&times),
            drift(&times),
            correlation(&[1.0, 2.0, 2.0, 9.0], &[1.0, 3.0, 2.0, 4.0]),
        ];
        for (found, expected) in
            found.into_iter().zip([0.866_025, 1.154_701, -1.0 / 12.0, 0.948_683])
        {
            assert!((found.unwrap() - expected).abs() < 1e-6, "{found:?} {expected}");
        }
        assert_eq!((variation(&[2.0; 9]), skew(&[2.0; 9])), (Some(0.0), None));
        let bins = histogram(&times, 1.0);
        assert_eq!((bins[2].share, bins[4].share), (0.75, 0.25));
        assert!(
            bins.iter().map(|bin| bin.band[0]).sum::<f64>() < 1.0
                && bins.iter().map(|bin| bin.band[1]).sum::<f64>() > 1.0
        );
    }
}
