//! `Service`: an action that runs beside a child.
//!
//! The cell's `time` is when the action last started, and its `count` is 1 while that run goes on.

use super::length::{self, Unit};
use crate::clock::has_elapsed;
use crate::program::op::Outcome::Running;
use crate::program::op::{Call, Length};
use crate::tick::{At, Flow, Tick, Walk};

pub(super) fn tick<'t, const T: bool>(
    walk: &mut Walk<'t, T>,
    at: At,
    call: &'t Call,
    every: &Length,
) -> Flow {
    let seconds = length::now(walk, at.node, every, Unit::Seconds)?;
    let now = walk.state.now;
    let cell = walk.cell(at.node);
    let resuming = std::mem::take(&mut cell.count) == 1;
    if resuming || at.fresh || has_elapsed(now, cell.time, seconds) {
        if !resuming {
            cell.time = now;
            length::draw(walk, at.node, every);
        }
        walk.cell(at.node).count = (walk.act(at.node, call, !resuming)? == Running).into();
    }
    let outcome = walk.visit(at.child())?;
    if outcome != Running {
        stop(walk, at.node, call);
    }
    Ok(outcome)
}

pub(super) fn stop<'t>(tick: &mut Tick<'t>, node: u32, call: &'t Call) {
    if std::mem::take(&mut tick.cell(node).count) == 1 {
        tick.halt_action(node, call);
    }
}
