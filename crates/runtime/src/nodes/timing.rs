//! Nodes that watch the game clock. The cell's `time` is when the timer started, never when it
//! ends, so a length edited in mid-run applies to the time already gone by.

use crate::clock::has_elapsed;
use crate::program::op::Outcome::{Failure, Running, Success};
use crate::program::op::{Cooldown, Number};
use crate::tick::{At, Flow, Tick, Walk};

pub(super) fn wait(tick: &mut Tick<'_>, at: At, seconds: &Number) -> Flow {
    let seconds = tick.number(at.node, seconds)?;
    Ok(if tick.timer(at, seconds) { Success } else { Running })
}

/// The cell's `count` is 1 once the wait is over.
pub(super) fn delay<const T: bool>(walk: &mut Walk<'_, T>, at: At, seconds: &Number) -> Flow {
    if at.fresh || walk.cell(at.node).count == 0 {
        let over = wait(walk, at, seconds)? == Success;
        walk.cell(at.node).count = over.into();
        if !over {
            return Ok(Running);
        }
    }
    walk.visit(at.child())
}

/// The child always gets its first tick.
pub(super) fn timeout<const T: bool>(walk: &mut Walk<'_, T>, at: At, seconds: &Number) -> Flow {
    if wait(walk, at, seconds)? == Success && !at.fresh {
        return Ok(Failure);
    }
    walk.visit(at.child())
}

/// The cell's `count` is 0 if it has never cooled, and otherwise one more than the turn it began in.
pub(super) fn cooldown<const T: bool>(walk: &mut Walk<'_, T>, at: At, cooldown: &Cooldown) -> Flow {
    let began = *walk.cell(at.node);
    if at.fresh && began.count > 0 {
        let length = walk.number(at.node, &cooldown.length)?;
        let ready = if cooldown.in_turns {
            f64::from(walk.state.turn.saturating_sub(began.count - 1)) >= length
        } else {
            has_elapsed(walk.state.now, began.time, length)
        };
        if !ready {
            return Ok(Failure);
        }
    }
    let outcome = walk.visit(at.child())?;
    if outcome == Success || (outcome == Failure && cooldown.after_any_ending) {
        start_cooling(walk, at.node);
    }
    Ok(outcome)
}

pub(super) fn start_cooling(tick: &mut Tick<'_>, node: u32) {
    let now = tick.state.now;
    let turn = tick.state.turn;
    let cell = tick.cell(node);
    (cell.time, cell.count) = (now, turn.saturating_add(1));
}
