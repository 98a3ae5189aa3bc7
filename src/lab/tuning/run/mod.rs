//! The three stages: a search on one block of deals, a play-off on others, and a check on others again.

mod play_off;

use std::path::Path;

use anyhow::{Result, ensure};
use rand::{RngExt, SeedableRng};
use tickwright_arena::lab::Lab;
use tickwright_search::local::{self, Problem};
use tickwright_search::{Budget, Rng};

use self::play_off::{play_off, usual_blocks};
use super::numbers::{Number, numbers};
use super::report::{Checked, Estimate, Progress};
use super::trials::{Deals, Trials};
use super::{Goal, Method, Plan};

const NEIGHBOURS: usize = 6;

/// `report` is called after each block of games. If the lab is cancelled, this gives how far it came.
pub fn tune(
    plan: &Plan,
    lab: &Lab,
    state: Option<&Path>,
    report: &dyn Fn(&Progress),
) -> Result<Progress> {
    let player = plan.setup.player(plan.seat);
    // This names any mistake in the players or their files.
    tickwright_arena::Match::new(&lab.arena, &plan.setup)?;
    let mut marked = numbers(lab.arena.sources(), &lab.arena.manifest(), player)?;
    marked.retain(|number| number.range.is_some());
    ensure!(
        !marked.is_empty(),
        "`{player}` has no number that is marked for tuning; give a key `tune: (low, high)`, or tick some in the editor's Tune panel"
    );
    let trials = Trials::new(plan, &marked, lab, state)?;
    let blocks = plan.trials
        + marked.len()
        + 1
        + usual_blocks()
        + 2 * plan.check_games.div_ceil(plan.block());
    let progress = Progress {
        player: player.clone(),
        goal: plan.goal.clone(),
        numbers: marked.clone(),
        trials: Vec::new(),
        stage: "Searching",
        games: [0, blocks * plan.block()],
        resumed: trials.resumed * plan.block(),
        checked: None,
    };
    let mut run =
        Run { plan, numbers: &marked, trials, progress, report, tried: Vec::new(), end: None };
    run.progress.checked = run.stages();
    run.end.unwrap_or(Ok(())).map(|()| run.progress)
}

struct Run<'a> {
    pub plan: &'a Plan,
    pub numbers: &'a [Number],
    trials: Trials<'a>,
    progress: Progress,
    report: &'a dyn Fn(&Progress),
    /// Each of the search's trials, and what it measured.
    tried: Vec<(Vec<f64>, f64)>,
    /// This is set once the run has been stopped, or has failed.
    end: Option<Result<()>>,
}

impl Goal {
    /// What is measured: a share of the points, or the score.
    pub(super) fn measure(&self, deals: &Deals) -> Estimate {
        Estimate::of(deals.iter().map(|deal| deal[usize::from(matches!(self, Self::Score(_)))]))
    }

    /// Turns what was measured into a figure for which higher is always better.
    pub fn merit(&self, measured: f64) -> f64 {
        if let Self::Target(target) = self { -(measured - target).abs() } else { measured }
    }
}

impl Run<'_> {
    /// Plays some blocks of games with these values. It gives `None` once the run has been stopped, or has failed.
    pub fn play(&mut self, values: &[f64], blocks: std::ops::Range<usize>) -> Option<Deals> {
        let mut deals = Deals::new();
        for block in blocks {
            if self.end.is_none() {
                match self.trials.play(values, block) {
                    Ok(Some(played)) => deals.extend(played),
                    Ok(None) => self.end = Some(Ok(())),
                    Err(error) => self.end = Some(Err(error)),
                }
            }
            if self.end.is_some() {
                return None;
            }
            let [done, all] = &mut self.progress.games;
            *done += self.plan.block();
            *all = (*all).max(*done + self.plan.block());
            (self.report)(&self.progress);
        }
        Some(deals)
    }

    fn stages(&mut self) -> Option<Checked> {
        let plan = self.plan;
        let original = Vec::from_iter(self.numbers.iter().map(|number| number.value));
        // Nothing is known yet of the score's scale, and the luck in one trial is a fair unit of it.
        let luck = plan.goal.measure(&self.play(&original, 0..1)?).margin / 2.0;
        self.progress.games[0] = 0;
        let restarts = u32::MAX;
        let width = 2;
        let method = match plan.method {
            Method::Genetic => {
                local::Method::Genetic { population: (plan.trials / 4).clamp(4, 40), mutation: 0.5 }
            }
            Method::Annealing => local::Method::Annealing {
                temperature: luck,
                cooling: 0.1_f64.powf(1.0 / plan.trials as f64),
            },
            Method::HillClimbing => {
                local::Method::HillClimbing { steepest: true, sideways: 3, restarts }
            }
            Method::StochasticHillClimbing => {
                local::Method::HillClimbing { steepest: false, sideways: 3, restarts }
            }
            Method::Tabu => local::Method::Tabu { tenure: 10 },
            Method::Beam => local::Method::Beam { width, stochastic: false },
            Method::StochasticBeam => local::Method::Beam { width, stochastic: true },
        };
        method.search(
            self,
            Some(original.clone()),
            &Budget::of(plan.trials as u64),
            &mut Rng::seed_from_u64(plan.setup.seed),
        );

        self.progress.stage = "Playing off the best";
        let tried = std::mem::take(&mut self.tried);
        let (mut values, block) = play_off(self, tried)?;

        // A number that makes no difference to a block of games keeps its old value.
        let played = self.play(&values, 1..2)?;
        for (place, &old) in original.iter().enumerate() {
            let new = std::mem::replace(&mut values[place], old);
            if new != old && self.play(&values, 1..2)? != played {
                values[place] = new;
            }
        }

        self.progress.stage = "Checking on unseen deals";
        let unseen = block..block + plan.check_games.div_ceil(plan.block());
        let deals = [self.play(&original, unseen.clone())?, self.play(&values, unseen)?];
        Some(Checked::of(values, &plan.goal, &deals))
    }
}

impl Problem for Run<'_> {
    type State = Vec<f64>;

    fn random(&self, rng: &mut Rng) -> Vec<f64> {
        let any = |number: &Number| {
            number
                .range
                .map_or(number.value, |(low, high)| number.tidy(rng.random_range(low..=high)))
        };
        self.numbers.iter().map(any).collect()
    }

    /// Each moves one number, and every other with a chance of one in three. Small steps would drown in the games' luck.
    fn neighbours(&self, values: &Vec<f64>, rng: &mut Rng) -> Vec<Vec<f64>> {
        let mut neighbour = || {
            let surely = rng.random_range(0..values.len());
            let moved = |(place, (number, &value)): (usize, (&Number, &f64))| match number.range {
                Some((low, high)) if place == surely || rng.random_ratio(1, 3) => {
                    number.tidy(value + (high - low) * rng.random_range(-0.5..0.5))
                }
                _ => value,
            };
            self.numbers.iter().zip(values).enumerate().map(moved).collect()
        };
        (0..NEIGHBOURS).map(|_| neighbour()).collect()
    }

    fn score(&mut self, values: &Vec<f64>) -> f64 {
        let Some(deals) = self.play(values, 0..1) else { return f64::MIN };
        let measured = self.plan.goal.measure(&deals).mean;
        self.progress.trials.push(measured);
        self.tried.push((values.clone(), measured));
        self.plan.goal.merit(measured)
    }

    fn is_solved(&self, _: f64) -> bool {
        self.end.is_some()
    }

    fn cross(&self, first: &Vec<f64>, second: &Vec<f64>, rng: &mut Rng) -> Vec<f64> {
        first
            .iter()
            .zip(second)
            .map(|(first, second)| if rng.random() { *first } else { *second })
            .collect()
    }
}
