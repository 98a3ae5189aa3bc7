//! Picks the winner among a search's trials, on new deals: the search picked them for their luck too.

use super::Run;
use crate::lab::tuning::Goal;
use crate::lab::tuning::trials::Deals;

/// How many go on to each round, and the blocks that each then plays. A blend of them plays too.
const ROUNDS: [(usize, usize); 3] = [(7, 2), (3, 4), (1, 8)];
/// For a target, rounds like the second follow it, up to so many, until a candidate is surely near.
const MOST_ROUNDS: usize = 12;
const NEAR: f64 = 0.03;

pub(super) fn usual_blocks() -> usize {
    ROUNDS.iter().map(|(kept, blocks)| (kept + 1) * blocks).sum()
}

struct Candidate {
    values: Vec<f64>,
    /// The deals that it has played in the play-off, without those of the search.
    deals: Deals,
    /// What those deals measured, or what the search did until there are any.
    estimate: f64,
}

/// Gives the winner, and the first block that is still unseen. `None` if the run ended first.
pub(super) fn play_off(
    run: &mut Run<'_>,
    tried: Vec<(Vec<f64>, f64)>,
) -> Option<(Vec<f64>, usize)> {
    let goal = &run.plan.goal;
    let mut block = 1;
    let mut all = Vec::new();
    for (values, estimate) in tried {
        enter(&mut all, values, estimate);
    }
    let (rounds, target) = match goal {
        Goal::Target(target) => {
            ([&ROUNDS[..2], &[(2, 4); MOST_ROUNDS - 2]].concat(), Some(*target))
        }
        _ => (ROUNDS.to_vec(), None),
    };
    // With a target, this says how far off a candidate could still be.
    let doubt = |candidate: &Candidate| {
        -goal.merit(candidate.estimate) + goal.measure(&candidate.deals).margin
    };
    let mut field = Vec::new();
    for (round, (kept, blocks)) in rounds.into_iter().enumerate() {
        all.sort_by(|a, b| goal.merit(b.estimate).total_cmp(&goal.merit(a.estimate)));
        let places = |has_played: bool| {
            (0..all.len())
                .filter(|&place| all[place].deals.is_empty() != has_played)
                .collect::<Vec<_>>()
        };
        field = places(round > 0);
        field.truncate(kept);
        let blend = match target {
            Some(target) => between(&all, target),
            None => places(round > 0).iter().take(kept.max(2)).map(|&place| (place, 1.0)).collect(),
        };
        // The leaders may all lie on one plateau beside the target, so another of the search's trials has a go.
        field.extend(places(false).first().filter(|_| target.is_some() && round > 0));
        let total: f64 = blend.iter().map(|(_, share)| share).sum();
        let mixed = |number: usize| {
            blend.iter().map(|&(place, share)| all[place].values[number] * share).sum::<f64>()
                / total
        };
        let values = run
            .numbers
            .iter()
            .enumerate()
            .map(|(place, number)| number.tidy(mixed(place)))
            .collect();
        let blended = enter(&mut all, values, 0.0);
        field.extend(Some(blended).filter(|place| !field.contains(place)));

        let mut bias = 0.0;
        for (rank, &place) in field.iter().enumerate() {
            let candidate = &mut all[place];
            candidate.deals.extend(run.play(&candidate.values, block..block + blocks)?);
            let before =
                std::mem::replace(&mut candidate.estimate, goal.measure(&candidate.deals).mean);
            if round == 0 && rank < kept && place != blended {
                bias += (candidate.estimate - before) / (field.len() - 1) as f64;
            }
        }
        // The search's deals may have been hard, or easy, for everyone.
        for candidate in all.iter_mut().filter(|candidate| candidate.deals.is_empty()) {
            candidate.estimate += bias;
        }
        block += blocks;
        if target.is_some() && round > 1 && field.iter().any(|&place| doubt(&all[place]) < NEAR) {
            break;
        }
    }
    let winner = match target {
        Some(_) => all
            .iter()
            .filter(|candidate| !candidate.deals.is_empty())
            .min_by(|a, b| doubt(a).total_cmp(&doubt(b))),
        None => {
            field.iter().map(|&place| &all[place]).max_by(|a, b| a.estimate.total_cmp(&b.estimate))
        }
    };
    Some((winner?.values.clone(), block))
}

/// Gives its place, which may be that of the same values.
fn enter(all: &mut Vec<Candidate>, values: Vec<f64>, estimate: f64) -> usize {
    all.iter().position(|known| known.values == values).unwrap_or_else(|| {
        all.push(Candidate { values, deals: Deals::new(), estimate });
        all.len() - 1
    })
}

/// The nearest on each side of a target, those that have played first, with the shares that should meet it.
fn between(ranked: &[Candidate], target: f64) -> Vec<(usize, f64)> {
    let nearest = |is_above: bool| {
        let misses = ranked
            .iter()
            .enumerate()
            .map(|(place, candidate)| (place, candidate.estimate - target));
        let side = misses.filter(|(_, miss)| (*miss >= 0.0) == is_above);
        side.min_by_key(|&(place, _)| ranked[place].deals.is_empty())
    };
    match (nearest(true), nearest(false)) {
        (Some((above, over)), Some((below, under))) => vec![(above, -under), (below, over)],
        _ => vec![(0, 1.0)],
    }
}
