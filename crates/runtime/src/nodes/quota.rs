//! `MaxTries` and `Limit`. The cell's `count` is the times used, and its `time` the turn they were used in.

use crate::program::op::Outcome::Failure;
use crate::program::op::Quota;
use crate::tick::{At, Flow, Walk};

pub(super) fn tick<const T: bool>(walk: &mut Walk<'_, T>, at: At, quota: &Quota) -> Flow {
    if at.fresh {
        let times = walk.number(at.node, &quota.times)?;
        let turn = walk.state.turn.into();
        let cell = walk.cell(at.node);
        if quota.per_turn && cell.time != turn {
            cell.count = 0;
        }
        cell.time = turn;
        if f64::from(cell.count) >= times {
            return Ok(Failure);
        }
        cell.count += u32::from(quota.counts.is_none());
    }
    let outcome = walk.visit(at.child())?;
    let count = &mut walk.cell(at.node).count;
    *count = count.saturating_add(u32::from(quota.counts == Some(outcome)));
    Ok(outcome)
}
