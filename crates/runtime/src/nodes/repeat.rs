//! `Repeat` and `Retry`. The cell's `count` is how often the child has given `go_on` in this run.

use crate::program::op::Number;
use crate::program::op::Outcome::{self, Running};
use crate::tick::{At, Flow, Walk};

pub(super) fn tick<const T: bool>(
    walk: &mut Walk<'_, T>,
    at: At,
    go_on: Outcome,
    times: Option<&Number>,
) -> Flow {
    let times = times.map_or(Ok(f64::INFINITY), |times| walk.number(at.node, times))?;
    if at.fresh {
        walk.cell(at.node).count = 0;
    }
    let mut instant = false;
    while f64::from(walk.cell(at.node).count) < times {
        // A child that needs no ticks would otherwise go round for ever within one.
        if instant {
            return Ok(Running);
        }
        instant = !walk.is_running(at.child());
        let outcome = walk.visit(at.child())?;
        if outcome != go_on {
            return Ok(outcome);
        }
        let count = &mut walk.cell(at.node).count;
        *count = count.saturating_add(1);
    }
    Ok(go_on)
}
