//! Nodes that watch the game clock. The cell's `time` is when the timer started, never when it
//! ends, so a length edited in mid-run applies to the time already gone by.

use super::length::{self, Unit};
use crate::Traced;
use crate::clock::has_elapsed;
use crate::program::op::Outcome::{Failure, Running, Success};
use crate::program::op::{Cooldown, Length, Number, Op};
use crate::tick::{At, Flow, Tick, Walk};

pub(super) fn wait(tick: &mut Tick<'_>, at: At, length: &Length) -> Flow {
    if at.fresh {
        length::draw(tick, at.node, length);
    }
    let seconds = length::now(tick, at.node, length, Unit::Seconds)?;
    Ok(if tick.timer(at, seconds) { Success } else { Running })
}

/// The cell's `count` is 1 once the wait is over.
pub(super) fn delay<const T: bool>(walk: &mut Walk<'_, T>, at: At, length: &Length) -> Flow {
    if at.fresh || walk.cell(at.node).count == 0 {
        let over = wait(walk, at, length)? == Success;
        walk.cell(at.node).count = over.into();
        if !over {
            return Ok(Running);
        }
    }
    walk.visit(at.child())
}

/// The child always gets its first tick.
pub(super) fn timeout<const T: bool>(walk: &mut Walk<'_, T>, at: At, seconds: &Number) -> Flow {
    let seconds = walk.number(at.node, seconds)?;
    if walk.timer(at, seconds) && !at.fresh {
        return Ok(Failure);
    }
    walk.visit(at.child())
}

/// The cell's `count` is 0 if it has never cooled, and otherwise one more than the turn it began in.
pub(super) fn cooldown<const T: bool>(walk: &mut Walk<'_, T>, at: At, cooldown: &Cooldown) -> Flow {
    let began = *walk.cell(at.node);
    if at.fresh && began.count > 0 {
        let unit = if cooldown.in_turns { Unit::Turns } else { Unit::Seconds };
        let length = length::now(walk, at.node, &cooldown.length, unit)?;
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
        start_cooling(walk, at.node, cooldown);
    }
    Ok(outcome)
}

pub(super) fn start_cooling(tick: &mut Tick<'_>, node: u32, cooldown: &Cooldown) {
    length::draw(tick, node, &cooldown.length);
    let now = tick.state.now;
    let turn = tick.state.turn;
    let cell = tick.cell(node);
    cell.time = now;
    cell.count = turn.saturating_add(1);
}

/// Ends the cooldowns that this tick's events reset, whether or not they are then visited.
pub(crate) fn reset_by_events(tick: &mut Tick<'_>) {
    for &node in &tick.program.resettable {
        if let Some((event, _)) = tick.nodes[node as usize].op.event()
            && tick.state.event(event).is_some()
        {
            reset(tick, node);
        }
    }
}

/// Ends the cooldowns, at or under a node that has been halted, that a halt resets.
pub(crate) fn reset_by_halt(tick: &mut Tick<'_>, halted: u32) {
    let all = &tick.program.resettable;
    let end = tick.nodes[halted as usize].end;
    let from_here = &all[all.partition_point(|&node| node < halted)..];
    for &node in from_here.iter().take_while(|&&node| node < end) {
        if matches!(&*tick.nodes[node as usize].op, Op::Cooldown(cooldown) if cooldown.resets_on_halt)
        {
            reset(tick, node);
        }
    }
}

fn reset(tick: &mut Tick<'_>, node: u32) {
    if std::mem::take(&mut tick.cell(node).count) > 0 {
        tick.trace(node, || Traced::Reset);
    }
}
