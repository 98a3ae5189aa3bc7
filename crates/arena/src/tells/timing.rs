//! The shape of a player's think times, beside that of people's.

use std::ops::RangeInclusive;

use super::Tells;
use super::people::People;
use super::shape::{self, DRIFT, OPENING, SKEW, SPREAD, Shape, VARIATION};
use super::statistics::{correlation, median};

/// One figure that describes the shape of a player's think times.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Measure {
    /// The figure's name in JSON.
    pub name: &'static str,
    /// The figure's name as people see it.
    pub title: &'static str,
    /// The player's own figure. It is `None` if the times are too few, or too alike, to have one.
    pub value: Option<f64>,
    /// Where nineteen in twenty of people's games lie. It has no ends if that is not known.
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
    /// The range of times that the bar covers, in seconds, such as `1–2`.
    pub label: String,
    /// The share of the player's moves that fall in that range.
    pub share: f64,
    /// The least and the most of a person's, at the same pace.
    pub band: [f64; 2],
}

/// A player's think times.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Timing {
    /// The median over all its moves, in seconds.
    pub median: f64,
    /// Variation, skew and drift, each the median of the games'; and how time follows the closeness of the best moves.
    pub measures: [Measure; 4],
    /// The first move of a turn over a later one, unless every turn is one move.
    pub opening: Option<Measure>,
    /// Who it is compared with, in a few words.
    pub people: String,
    /// How well a classifier tells its games from theirs, from 0.5 for not at all to 1 for always. It needs ten games.
    pub separation: Option<f64>,
    /// Each bar is twice as wide as the last.
    pub histogram: Vec<Bin>,
}

const EDGES: [f64; 7] = [0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0];

/// The logarithm of a person's time is taken to be normal around the player's own median, with a deviation in `spreads`.
fn histogram(times: &[f64], median: f64, spreads: RangeInclusive<f64>) -> Vec<Bin> {
    let offset = shape::offset(median);
    let bin = |place: usize| {
        let from = place.checked_sub(1).map(|below| EDGES[below]);
        let to = EDGES.get(place).copied();
        let expected = (0..=16).map(|step| {
            let spread = (spreads.start()
                + (spreads.end() - spreads.start()) * f64::from(step) / 16.0)
                .max(0.05);
            let under = |edge: f64| {
                (1.0 + libm::erf(
                    ((edge + offset) / (median + offset)).ln() / spread / std::f64::consts::SQRT_2,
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
    /// Describes its think times, beside people's.
    pub fn timing(&self) -> Timing {
        self.timing.get_or_init(|| self.measure_timing()).clone()
    }

    fn measure_timing(&self) -> Timing {
        let shapes: Vec<Shape> =
            self.games.iter().filter_map(|game| shape::shape_of(&game.times)).collect();
        let people = self.people.clone().unwrap_or_else(|| People::like(&shapes));
        let band_of = |figure| {
            let (mean, deviation) = people.spread_of(figure).unwrap_or((0.0, f64::INFINITY));
            [mean - 2.0 * deviation, mean + 2.0 * deviation]
        };
        let measure = |name, title, figure: usize| {
            let shown = if [VARIATION, OPENING].contains(&figure) {
                f64::exp
            } else {
                std::convert::identity
            };
            let value =
                median(shapes.iter().filter_map(|shape| shape.get(figure).copied()).collect());
            let [least, most] = band_of(figure).map(|end| (100.0 * shown(end)).round() / 100.0);
            Measure { name, title, value: value.map(shown), band: least..=most }
        };
        let (unforced, closeness): (Vec<_>, Vec<_>) = self
            .decisions()
            .filter_map(|decision| Some((decision.seconds, -decision.gap?)))
            .unzip();
        let closeness = Measure {
            name: "closeness",
            title: "Longer when the best moves are close",
            value: correlation(&unforced, &closeness),
            band: f64::NEG_INFINITY..=f64::INFINITY,
        };
        let times: Vec<_> =
            self.games.iter().flat_map(|game| &game.times).map(|timed| timed.seconds).collect();
        let median = median(times.clone()).unwrap_or(0.0);
        let [least_spread, most_spread] = band_of(SPREAD);
        Timing {
            median,
            measures: [
                measure("variation", "Coefficient of variation", VARIATION),
                measure("skew", "Skew", SKEW),
                measure("autocorrelation", "Likeness to the move before", DRIFT),
                closeness,
            ],
            opening: Some(measure("opening", "A turn's first move, over a later one", OPENING))
                .filter(|measure| measure.value.is_some()),
            separation: people.separation(&shapes),
            people: people.source,
            histogram: histogram(&times, median, least_spread..=most_spread),
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_band_holds_a_whole_distribution() {
        let bins = super::histogram(&[1.0, 1.0, 1.0, 5.0], 1.0, 0.6..=1.2);
        assert_eq!((bins[2].share, bins[4].share), (0.75, 0.25));
        let [least, most] = [0, 1].map(|end| bins.iter().map(|bin| bin.band[end]).sum::<f64>());
        assert!(least < 1.0 && most > 1.0);
    }
}
