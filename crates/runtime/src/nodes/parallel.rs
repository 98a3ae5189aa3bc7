//! The two parallels. The resuming one remembers finished children by their marks.

use crate::agent::Mark;
use crate::program::op::Outcome::{self, Failure, Running, Success};
use crate::program::op::{Threshold, Thresholds};
use crate::tick::{At, Flow, Tick, Walk};

/// How many more successes, and how many more failures, would decide the node.
struct Tally {
    successes: usize,
    failures: usize,
}

impl Tally {
    fn new(tick: &mut Tick<'_>, node: u32, thresholds: &Thresholds) -> Flow<Self> {
        let children = tick.children(node).count();
        let mut needed = |threshold: &Threshold| {
            let Threshold::Count(count) = threshold else { return Ok(children) };
            let count = tick.number(node, count)? as usize;
            if (1..=children).contains(&count) {
                return Ok(count);
            }
            Err(tick.fault(
                node,
                &format!("this needs {count} of {children} children, which cannot be"),
            ))
        };
        let successes = needed(&thresholds.success)?;
        let out_of_reach = children - successes + 1;
        Ok(Self { successes, failures: needed(&thresholds.failure)?.min(out_of_reach) })
    }

    fn add(&mut self, outcome: Outcome) {
        match outcome {
            Success => self.successes = self.successes.saturating_sub(1),
            Failure => self.failures = self.failures.saturating_sub(1),
            Running => {}
        }
    }

    fn outcome(&self) -> Outcome {
        match (self.successes, self.failures) {
            (0, _) => Success,
            (_, 0) => Failure,
            _ => Running,
        }
    }
}

/// Decides after each child, so that later ones are not ticked once the result is known.
pub(super) fn resuming<const T: bool>(
    walk: &mut Walk<'_, T>,
    at: At,
    thresholds: &Thresholds,
) -> Flow {
    if at.fresh {
        walk.clear_marks(at.node);
    }
    let mut tally = Tally::new(walk, at.node, thresholds)?;
    for child in walk.children(at.node) {
        match walk.mark(child) {
            Mark::Succeeded => tally.add(Success),
            Mark::Failed => tally.add(Failure),
            Mark::Idle | Mark::Running => {}
        }
    }
    for child in walk.children(at.node) {
        if tally.outcome() == Running && matches!(walk.mark(child), Mark::Idle | Mark::Running) {
            let outcome = walk.visit(child)?;
            walk.mark_finished(child, outcome);
            tally.add(outcome);
        }
    }
    Ok(tally.outcome())
}

pub(super) fn reactive<const T: bool>(
    walk: &mut Walk<'_, T>,
    at: At,
    thresholds: &Thresholds,
) -> Flow {
    let mut tally = Tally::new(walk, at.node, thresholds)?;
    for child in walk.children(at.node) {
        tally.add(walk.visit(child)?);
    }
    Ok(tally.outcome())
}
