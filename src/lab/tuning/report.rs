//! How far a run has come, and what it found, in figures and in words.

use serde::Serialize;
use tickwright_arena::PlayerSpec;
use tickwright_arena::lab::Moments;

use super::Goal;
use super::numbers::Number;
use super::trials::Deals;
use crate::lab::report::words::percent;
use crate::lab::report::{Cell, Table};

/// A target is met within this share of the points.
const NEAR: f64 = 0.04;

/// A mean, and half the width of its 95% interval.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Estimate {
    pub mean: f64,
    pub margin: f64,
}

impl Estimate {
    pub fn of(samples: impl Iterator<Item = f64> + Clone) -> Self {
        let moments = Moments::of(samples);
        Self { mean: moments.mean, margin: moments.margin(moments.sample_variance()) }
    }
}

#[derive(Clone, Debug)]
pub struct Progress {
    pub player: PlayerSpec,
    pub goal: Goal,
    /// The marked ones, with their old values.
    pub numbers: Vec<Number>,
    /// What each of the search's trials measured. The first is of the old values.
    pub trials: Vec<f64>,
    pub stage: &'static str,
    /// The number of games played so far, and about how many there will be in all.
    pub games: [usize; 2],
    /// How many were played by an earlier run.
    pub resumed: usize,
    /// The last check, which exists once the run has come to its end.
    pub checked: Option<Checked>,
}

/// The old and the new values, on the same deals, which played no part in choosing.
#[derive(Clone, Debug, Serialize)]
pub struct Checked {
    #[serde(skip)]
    pub values: Vec<f64>,
    pub games: usize,
    /// What the goal measures with the old values. `after` is the same with the new.
    pub before: Estimate,
    pub after: Estimate,
    /// The difference between the two, taken deal by deal.
    pub change: Estimate,
    pub win_rates: [f64; 2],
    /// How much Elo the new values gain. It is `None` if either set has a clean sweep.
    pub elo_gain: Option<f64>,
    /// Whether the new values serve the goal better, by more than luck would explain.
    pub is_better: bool,
}

impl Checked {
    pub(super) fn of(values: Vec<f64>, goal: &Goal, [old, new]: &[Deals; 2]) -> Self {
        let before = goal.measure(old);
        let after = goal.measure(new);
        let change = goal.measure(
            &old.iter().zip(new).map(|(old, new)| [new[0] - old[0], new[1] - old[1]]).collect(),
        );
        let win_rates = [old, new].map(|deals| Goal::Wins.measure(deals).mean);
        let [then, now] = win_rates.map(|rate| 400.0 * (rate / (1.0 - rate)).log10());
        // A handful of deals can agree by chance, and then seem to have no luck in them.
        let is_better =
            old.len() >= 10 && goal.merit(after.mean) - goal.merit(before.mean) > change.margin;
        Self {
            values,
            games: 2 * old.len(),
            before,
            after,
            change,
            win_rates,
            elo_gain: Some(now - then).filter(|gain| gain.is_finite()),
            is_better,
        }
    }
}

impl Progress {
    pub fn shown(&self, measured: f64) -> String {
        if matches!(self.goal, Goal::Score(_)) {
            format!("{measured:.2}")
        } else {
            percent(measured)
        }
    }

    /// Gives, after each trial, what the best trial so far measured.
    pub fn best_so_far(&self) -> impl Iterator<Item = f64> {
        self.trials.iter().scan(self.trials.first().copied().unwrap_or(0.0), |best, &trial| {
            *best = if self.goal.merit(trial) > self.goal.merit(*best) { trial } else { *best };
            Some(*best)
        })
    }

    /// Whether the goal was a target, and the new values miss it.
    pub fn misses_target(&self) -> bool {
        matches!((&self.goal, &self.checked), (Goal::Target(target), Some(checked)) if (checked.after.mean - target).abs() > NEAR)
    }

    pub fn conclusion(&self) -> String {
        let Some(Checked { values, games, before, after, elo_gain, is_better, .. }) = &self.checked
        else {
            return format!(
                "Stopped after {} of about {} games. Run it again to go on from there.",
                self.games[0], self.games[1]
            );
        };
        let player = tickwright_runtime::tree_name(&self.player.to_string());
        let then = self.shown(before.mean);
        let now = format!("{} ± {}", self.shown(after.mean), self.shown(after.margin));
        let figures = format!(
            "On {games} unseen games, {player} scores {now} with the new numbers, and {then} with the old."
        );
        if self.numbers.iter().map(|number| &number.value).eq(values) && !self.misses_target() {
            return format!(
                "Nothing beat the old numbers by more than noise. With them, {player} scores {now} on {games} unseen games."
            );
        }
        let verdict = match (&self.goal, elo_gain) {
            (Goal::Target(target), _) if self.misses_target() => format!(
                "That misses {}: widen the ranges, mark more numbers, or play more games.",
                percent(*target)
            ),
            (Goal::Target(target), _) if *is_better => {
                format!("That meets the target of {}.", percent(*target))
            }
            (Goal::Target(_), _) => {
                "The old numbers were as near to the target, so any gain is only noise.".to_owned()
            }
            _ if !is_better => {
                "Any gain is only noise: keep the old numbers, or tune with more games.".to_owned()
            }
            (Goal::Wins, Some(gain)) => format!("That is a real gain, of {gain:.0} Elo."),
            _ => "That is a real gain.".to_owned(),
        };
        format!("{figures} {verdict}")
    }

    pub fn changes(&self) -> Table {
        let values = self.checked.iter().flat_map(|checked| &checked.values);
        let row = |(number, new): (&Number, &f64)| {
            [number.label(), number.value.to_string(), new.to_string()].map(Cell::Text).into()
        };
        Table::new("numbers", "number old new", self.numbers.iter().zip(values).map(row))
    }
}
