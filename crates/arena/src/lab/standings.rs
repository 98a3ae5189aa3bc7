//! Ratings from a cross-table, by the Bradley–Terry model.

use super::statistics::{Moments, Z_95};
use super::{Meeting, Results};

/// One entrant's row of a cross-table.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Standing {
    /// Its place among the batch's entrants.
    pub entrant: usize,
    /// Its rating in Elo, against the mean of all the entrants.
    pub elo: f64,
    /// Half the width of a rough 95% interval of that rating. It is `None` until the entrant has finished a pair.
    pub margin: Option<f64>,
    /// Its share of the points in all its games.
    pub score: f64,
    /// The number of games that it played.
    pub games: usize,
    /// For each other entrant that it has played, this holds the place of their pairing and its score there.
    pub against: Vec<Option<(usize, f64)>>,
}

/// A lead of 1 in the natural logarithm of strength is worth this much Elo.
const ELO_PER_NAT: f64 = 400.0 / std::f64::consts::LN_10;

impl Results {
    /// Rates the entrants, the strongest first. Each pairing counts one drawn game more than it had, so that a clean sweep
    /// is finite. Entrants who play together have no ratings, unless they are two.
    pub fn standings(&self) -> Vec<Standing> {
        if self.batch.meeting == Meeting::Together && self.batch.entrants.len() != 2 {
            return Vec::new();
        }
        let mut against = vec![vec![None; self.batch.entrants.len()]; self.batch.entrants.len()];
        for (pairing, ([a, b], tally)) in
            self.batch.pairings().into_iter().zip(&self.tallies).enumerate()
        {
            if tally.games > 0 {
                against[a][b] = Some((pairing, tally.score()));
                against[b][a] = Some((pairing, 1.0 - tally.score()));
            }
        }
        let met = |entrant: usize| {
            let row = against[entrant].iter().enumerate();
            row.filter_map(|(other, cell)| {
                cell.map(|(pairing, score)| (other, &self.tallies[pairing], score))
            })
        };
        let mut strengths = vec![1.0_f64; against.len()];
        for _ in 0..2000 {
            let mut change = 0.0_f64;
            // Newman's form of Zermelo's iteration, which settles in a few dozen rounds.
            for entrant in (0..against.len()).filter(|&entrant| met(entrant).next().is_some()) {
                let (above, below) =
                    met(entrant).fold((0.0, 0.0), |(above, below), (other, tally, score)| {
                        let [won, lost] = [score, 1.0 - score].map(|share| {
                            (share * tally.games as f64 + 0.5)
                                / (strengths[entrant] + strengths[other])
                        });
                        (above + won * strengths[other], below + lost)
                    });
                change = change.max((above / below / strengths[entrant]).ln().abs());
                strengths[entrant] = above / below;
            }
            if change < 1e-9 {
                break;
            }
        }
        let mean = Moments::of(strengths.iter().map(|strength| strength.ln())).mean;
        let standing = |entrant: usize| {
            let mut slope = 0.0;
            let mut variance = 0.0;
            let mut points = 0.0;
            let mut games = 0_usize;
            for (other, tally, score) in met(entrant) {
                let expected = strengths[entrant] / (strengths[entrant] + strengths[other]);
                let pairs = tally.pairs.count() as f64;
                slope += pairs * expected * (1.0 - expected);
                variance += pairs * tally.pairs.cautious_variance();
                points += score * tally.games as f64;
                games = games.saturating_add(tally.games);
            }
            let against_the_mean = 1.0 - 1.0 / strengths.len() as f64;
            Standing {
                entrant,
                elo: ELO_PER_NAT * (strengths[entrant].ln() - mean),
                margin: (slope > 0.0)
                    .then(|| Z_95 * ELO_PER_NAT * against_the_mean * variance.sqrt() / slope),
                score: if games == 0 { 0.5 } else { points / games as f64 },
                games,
                against: against[entrant].clone(),
            }
        };
        let mut standings: Vec<_> = (0..against.len()).map(standing).collect();
        standings.sort_by(|a, b| b.elo.total_cmp(&a.elo));
        standings
    }
}
