//! Elo from the results of paired games.

/// A difference in strength. An end that is infinite, as after a clean sweep, is `None`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rating {
    /// The best estimate.
    pub elo: Option<f64>,
    /// Its 95% interval.
    pub interval: [Option<f64>; 2],
}

impl Rating {
    /// `pairs` counts those that scored 0, ¼, ½, ¾ and 1. Scoring by pair, not by game, takes the
    /// luck of the deal out of the interval.
    pub(crate) fn of_pairs(pairs: [usize; 5]) -> Self {
        let count = pairs.iter().sum::<usize>() as f64;
        let average = |of: &dyn Fn(f64) -> f64| {
            (0..5).map(|place| of(place as f64 / 4.0) * pairs[place] as f64).sum::<f64>() / count
        };
        let mean = average(&|score| score);
        let variance = average(&|score| (score - mean).powi(2));
        // When every pair scored the same there is no variance to go by. By the rule of three, as
        // many as 3 in N could still have gone the other way.
        let margin = if variance > 0.0 {
            1.96 * (variance / count).sqrt()
        } else {
            3.0 / count * mean.max(1.0 - mean)
        };
        Self { elo: elo(mean), interval: [elo(mean - margin), elo(mean + margin)] }
    }
}

fn elo(score: f64) -> Option<f64> {
    Some(400.0 * (score / (1.0 - score)).log10()).filter(|elo| elo.is_finite())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_fishtest() {
        let Rating { elo: Some(elo), interval: [Some(low), Some(high)] } =
            Rating::of_pairs([80, 5, 250, 7, 158])
        else {
            panic!()
        };
        assert!(
            (elo - 55.3586).abs() < 0.001 && ((high - low) / 2.0 - 21.1431).abs() < 0.01,
            "{elo} {low} {high}"
        );
    }

    #[test]
    fn a_clean_sweep_has_only_a_lower_bound_and_no_games_have_nothing() {
        let sweep = Rating::of_pairs([0, 0, 0, 0, 50]);
        assert!(
            matches!(sweep, Rating { elo: None, interval: [Some(400.0..600.0), None] }),
            "{sweep:?}"
        );
        assert_eq!(Rating::of_pairs([0; 5]), Rating { elo: None, interval: [None, None] });
    }
}
