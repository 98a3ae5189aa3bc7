//! The three stages: a search on one block of deals, a play-off on others, and a check on others again.

use std::path::Path;

use anyhow::{Result, ensure};
use rand::{RngExt, SeedableRng};
use tickwright_arena::lab::Lab;
use tickwright_search::local::{self, Problem};
use tickwright_search::{Budget, Rng};

use super::numbers::{Number, numbers};
use super::report::{Checked, Estimate, Progress};
use super::trials::{Deals, Trials};
use super::{Goal, Method, Plan};

/// How many go on to each round of the play-off, and the blocks that each then plays. A blend of them plays too.
const ROUNDS: [(usize, usize); 3] = [(7, 2), (3, 4), (1, 8)];
/// For a target, the last round is played up to so many times more, until the leader is surely this near.
const EXTRA_ROUNDS: (usize, f64) = (4, 0.035);
const NEIGHBOURS: usize = 6;

/// `report` is called after each block of games. If the lab's brake is put on, this gives how far it came.
pub fn tune(
    plan: &Plan,
    lab: &Lab,
    state: Option<&Path>,
    report: &dyn Fn(&Progress),
) -> Result<Progress> {
    let player = &plan.setup.players[0];
    ensure!(!plan.opponents.is_empty(), "it needs an opponent");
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
        + ROUNDS.iter().map(|(players, blocks)| (players + 1) * blocks).sum::<usize>()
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

#[derive(Clone)]
struct Candidate {
    values: Vec<f64>,
    deals: Deals,
}

struct Run<'a> {
    plan: &'a Plan,
    numbers: &'a [Number],
    trials: Trials<'a>,
    progress: Progress,
    report: &'a dyn Fn(&Progress),
    tried: Vec<Candidate>,
    /// Once it has been stopped, or has failed.
    end: Option<Result<()>>,
}

impl Goal {
    /// What is measured: a share of the points, or the score.
    pub(super) fn measure(&self, deals: &Deals) -> Estimate {
        Estimate::of(deals.iter().map(|deal| deal[usize::from(matches!(self, Self::Score(_)))]))
    }

    /// Higher is better.
    pub fn merit(&self, measured: f64) -> f64 {
        if let Self::Target(target) = self { -(measured - target).abs() } else { measured }
    }
}

impl Run<'_> {
    /// `None` once it has ended.
    fn play(&mut self, values: &[f64], blocks: std::ops::Range<usize>) -> Option<Deals> {
        let mut deals = Deals::new();
        for block in blocks {
            self.end.is_none().then_some(())?;
            match self.trials.play(values, block) {
                Ok(Some(played)) => deals.extend(played),
                ended => self.end = Some(ended.map(drop)),
            }
            self.end.is_none().then_some(())?;
            self.progress.games[0] += self.plan.block();
            (self.report)(&self.progress);
        }
        Some(deals)
    }

    fn stages(&mut self) -> Option<Checked> {
        let (plan, original) =
            (self.plan, Vec::from_iter(self.numbers.iter().map(|number| number.value)));
        // Nothing is known yet of the score's scale, and the luck in one trial is a fair unit of it.
        let luck = plan.goal.measure(&self.play(&original, 0..1)?).margin / 2.0;
        self.progress.games[0] = 0;
        let (restarts, width) = (u32::MAX, 2);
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
        let (mut values, block) = self.play_off()?;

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

    /// Gives the winner, and the first block that is still unseen.
    fn play_off(&mut self) -> Option<(Vec<f64>, usize)> {
        let (mut field, mut beaten, mut block) = (std::mem::take(&mut self.tried), Vec::new(), 1);
        self.rank(&mut field);
        for (round, (kept, blocks)) in
            ROUNDS.into_iter().chain([ROUNDS[2]; EXTRA_ROUNDS.0]).enumerate()
        {
            if round >= ROUNDS.len() {
                let leader = self.plan.goal.measure(&field[0].deals);
                if !matches!(self.plan.goal, Goal::Target(target) if (leader.mean - target).abs() + leader.margin > EXTRA_ROUNDS.1)
                {
                    break;
                }
                self.progress.games[1] += (kept + 1) * blocks * self.plan.block();
            }
            let blend = self.blend(&[&field[..], &beaten].concat(), kept.max(2));
            let mut next: Vec<Candidate> = Vec::new();
            for candidate in field {
                let is_new = next.iter().all(|other| other.values != candidate.values);
                if is_new && next.len() < kept {
                    next.push(candidate)
                } else {
                    beaten.push(candidate)
                }
            }
            if next.iter().all(|other| other.values != blend) {
                next.push(Candidate { values: blend, deals: Deals::new() });
            }
            for candidate in &mut next {
                // The search picked these for their luck too, so its games do not count.
                candidate.deals.retain(|_| round > 0);
                candidate.deals.extend(self.play(&candidate.values, block..block + blocks)?);
            }
            (field, block) = (next, block + blocks);
            self.rank(&mut field);
            // Those with most games first, since a blend trusts what they measured.
            beaten.sort_by_key(|candidate| std::cmp::Reverse(candidate.deals.len()));
        }
        Some((field.swap_remove(0).values, block))
    }

    fn rank(&self, field: &mut [Candidate]) {
        let merit = |candidate: &Candidate| {
            self.plan.goal.merit(self.plan.goal.measure(&candidate.deals).mean)
        };
        field.sort_by(|a, b| merit(b).total_cmp(&merit(a)));
    }

    /// For a target, the point between the nearest above and the nearest below it; otherwise the middle of the best few.
    fn blend(&self, ranked: &[Candidate], few: usize) -> Vec<f64> {
        let mut shares: Vec<_> =
            ranked.iter().take(few).map(|candidate| (candidate, 1.0)).collect();
        if let Goal::Target(target) = self.plan.goal {
            let misses = || {
                ranked.iter().map(|candidate| {
                    (candidate, self.plan.goal.measure(&candidate.deals).mean - target)
                })
            };
            if let (Some((above, over)), Some((below, under))) =
                (misses().find(|(_, miss)| *miss >= 0.0), misses().find(|(_, miss)| *miss < 0.0))
            {
                shares = vec![(above, -under), (below, over)];
            }
        }
        let total: f64 = shares.iter().map(|(_, share)| share).sum();
        let mixed = |place: usize| {
            shares.iter().map(|(candidate, share)| candidate.values[place] * share).sum::<f64>()
                / total
        };
        self.numbers.iter().enumerate().map(|(place, number)| number.tidy(mixed(place))).collect()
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
        self.tried.push(Candidate { values: values.clone(), deals });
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
