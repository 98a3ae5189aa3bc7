//! `Utility`: a reactive fallback whose order is decided by scores on every tick.
//!
//! The cell's `time` seeds the luck of the current run.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::Value;
use crate::agent::Mark;
use crate::program::op::Outcome::Failure;
use crate::program::op::{Carried, Number};
use crate::tick::{At, Flow, Tick, Walk};

pub(super) fn tick<const T: bool>(
    walk: &mut Walk<'_, T>,
    at: At,
    inertia: &Number,
    temperature: &Number,
) -> Flow {
    let base = walk.scratch.scores.len();
    let flow = rank(walk, at, inertia, temperature).and_then(|()| try_in_order(walk, at, base));
    walk.scratch.scores.truncate(base);
    flow
}

/// Pushes the children that are not ruled out onto the score stack, best first.
fn rank(tick: &mut Tick<'_>, at: At, inertia: &Number, temperature: &Number) -> Flow<()> {
    let inertia = tick.number(at.node, inertia)?;
    let temperature = tick.number(at.node, temperature)?;
    if at.fresh {
        tick.clear_marks(at.node);
        tick.cell(at.node).time = if temperature > 0.0 { tick.state.rng.random() } else { 0 };
    }
    let mut luck = Pcg32::seed_from_u64(tick.cell(at.node).time as u64);
    let base = tick.scratch.scores.len();
    for child in tick.children(at.node) {
        // Adding Gumbel noise and taking the best is a softmax draw that holds still between ticks.
        let noise = if temperature > 0.0 {
            -temperature * (-luck.random_range(f64::EPSILON..1.0).ln()).ln()
        } else {
            0.0
        };
        let Carried::Utility(source) = &tick.program.source(child).carried else { continue };
        if tick.mark(child) != Mark::Failed
            && let Some(score) = tick.score(child, source, &Value::Nil)?
        {
            let bonus = if tick.is_running(child) { inertia } else { 0.0 };
            tick.scratch.scores.push((score + bonus + noise, child));
        }
    }
    tick.scratch.scores[base..].sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
    Ok(())
}

fn try_in_order<const T: bool>(walk: &mut Walk<'_, T>, at: At, base: usize) -> Flow {
    for place in base..walk.scratch.scores.len() {
        let child = walk.scratch.scores[place].1;
        let was_running = walk.is_running(child);
        let began = walk.stamp();
        match walk.visit(child)? {
            // One that ran and then failed sits out this run, or it would keep displacing the
            // next best. One that failed at once is only not ready, and is asked again.
            Failure if was_running => walk.mark_finished(child, Failure),
            Failure => {}
            chosen => return walk.give_way_to(at.node, child, began).map(|()| chosen),
        }
    }
    Ok(Failure)
}
