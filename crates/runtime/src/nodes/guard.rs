//! `Guard`: a test on a branch that can go on watching after entry.
//!
//! The cell's `count` holds the flags below, and its `time` the blackboard's change count when the
//! test was last asked.

use crate::agent::State;
use crate::program::Program;
use crate::program::op::Outcome::Failure;
use crate::program::op::{Guard, KeyRef, Test};
use crate::tick::{At, Flow, Tick, Walk};

/// The last answer was yes.
pub(super) const HELD: u32 = 1;
/// There has been an answer.
pub(super) const KNOWN: u32 = 2;
/// The parent has just asked, and is about to enter the branch: do not ask twice.
const JUST_ASKED: u32 = 4;

pub(super) fn tick<'t, const T: bool>(walk: &mut Walk<'t, T>, at: At, guard: &'t Guard) -> Flow {
    let flags = walk.cell(at.node).count;
    let holds = match &guard.test {
        Test::Event { name, into } if at.fresh || guard.aborts_own => {
            let began = walk.stamp();
            let came = super::simple::receive(walk, at.node, name, into.as_ref())?;
            // An event lasts one tick, so its going aborts nothing; another one restarts the child.
            if came && !at.fresh {
                walk.displace(began, |tick| tick.halt(at.child()))?;
            }
            came || !at.fresh
        }
        _ if at.fresh && flags & JUST_ASKED != 0 => flags & HELD != 0,
        _ if at.fresh => ask(walk, at.node, guard)?,
        _ if guard.aborts_own && is_due(walk, at.node, guard) => ask(walk, at.node, guard)?,
        Test::Condition(_) if guard.aborts_own => flags & HELD != 0,
        _ => true,
    };
    if holds { walk.visit(at.child()) } else { Ok(Failure) }
}

/// Asks the guards that watch from an idle branch, and says whether one has a new answer.
pub(super) fn aborting_guards_changed(tick: &mut Tick<'_>, branch: u32) -> Flow<bool> {
    let mut changed = false;
    for (node, guard) in tick.program.aborting_guards(branch) {
        if let Test::Event { name, .. } = &guard.test {
            changed |= tick.state.event(name).is_some() && !tick.scratch.heard.contains(&node);
        } else if is_due(tick, node, guard) {
            let held = tick.cell(node).count & HELD != 0;
            changed |= ask(tick, node, guard)? != held;
            tick.cell(node).count |= JUST_ASKED;
        }
    }
    if !changed {
        forget_answers(tick, branch);
    }
    Ok(changed)
}

pub(super) fn forget_answers(tick: &mut Tick<'_>, branch: u32) {
    for (node, _) in tick.program.aborting_guards(branch) {
        tick.cell(node).count &= !JUST_ASKED;
    }
}

fn is_due(tick: &Tick<'_>, node: u32, guard: &Guard) -> bool {
    is_due_in(tick.program, tick.state, node, guard)
}

/// Whether a guard that has a condition is to ask it again.
pub(super) fn is_due_in(program: &Program, state: &State, node: u32, guard: &Guard) -> bool {
    let cell = state.cells[program.nodes[node as usize].cell as usize];
    let slots = &program.frame(node).slots;
    let changed = |key: &KeyRef| {
        state.blackboard.slots[slots[key.index as usize] as usize].changed > cell.time
    };
    guard.watch.is_empty() || cell.count & KNOWN == 0 || guard.watch.iter().any(changed)
}

fn ask<'t>(tick: &mut Tick<'t>, node: u32, guard: &'t Guard) -> Flow<bool> {
    let Test::Condition(call) = &guard.test else { return Ok(false) };
    let holds = tick.ask(node, call)?;
    let changes = tick.state.blackboard.changes;
    let cell = tick.cell(node);
    cell.count = KNOWN | if holds { HELD } else { 0 };
    cell.time = changes;
    Ok(holds)
}
