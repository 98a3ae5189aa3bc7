//! Sequences and fallbacks. `go_on` is the outcome that moves to the next child.
//!
//! The cell's `child` is the one to resume at.

use super::guard;
use crate::program::NO_NODE;
use crate::program::op::Outcome::{self, Running, Success};
use crate::tick::{At, Flow, Walk};

#[inline(always)]
pub(super) fn resuming<const T: bool>(walk: &mut Walk<'_, T>, at: At, go_on: Outcome) -> Flow {
    let mut children = walk.children(at.node);
    if !at.fresh {
        let current = walk.cell(at.node).child;
        if current != NO_NODE {
            if walk.nodes[at.node as usize].has_aborting_guards
                && let Some(outcome) = take_over(walk, at, current, go_on)?
            {
                return Ok(outcome);
            }
            children = children.from(current);
        }
    }
    for child in children {
        let outcome = walk.visit(child)?;
        if outcome != go_on {
            if outcome == Running {
                walk.cell(at.node).child = child;
            }
            return Ok(outcome);
        }
    }
    Ok(go_on)
}

/// Ticks again each branch before `current` whose guard has changed its answer. One that would
/// have been passed over anyway leaves `current` undisturbed; any other takes its place.
#[inline(never)]
fn take_over<const T: bool>(
    walk: &mut Walk<'_, T>,
    at: At,
    current: u32,
    go_on: Outcome,
) -> Flow<Option<Outcome>> {
    for branch in walk.children(at.node).take_while(|&branch| branch != current) {
        if !guard::aborting_guards_changed(walk, branch)? {
            continue;
        }
        let began = walk.stamp();
        let outcome = walk.visit(branch);
        guard::forget_answers(walk, branch);
        if outcome? != go_on {
            walk.cell(at.node).child = branch;
            walk.give_way_to(at.node, branch, began)?;
            return outcome.map(Some);
        }
    }
    Ok(None)
}

#[inline(always)]
pub(super) fn reactive<const T: bool>(walk: &mut Walk<'_, T>, at: At, go_on: Outcome) -> Flow {
    for child in walk.children(at.node) {
        let began = walk.stamp();
        let outcome = walk.visit(child)?;
        if outcome != go_on {
            if !at.fresh {
                walk.give_way_to(at.node, child, began)?;
            }
            return Ok(outcome);
        }
    }
    Ok(go_on)
}

/// Keeps its place between runs, and gives up the rest of the tick after a child that succeeds at once.
pub(super) fn with_memory<const T: bool>(walk: &mut Walk<'_, T>, at: At) -> Flow {
    let place = walk.cell(at.node).child;
    let mut children =
        walk.children(at.node).from(if place == NO_NODE { at.child() } else { place }).peekable();
    while let Some(child) = children.next() {
        walk.cell(at.node).child = child;
        let instant = !walk.is_running(child);
        match (walk.visit(child)?, children.peek()) {
            (Success, Some(&next)) if instant => {
                walk.cell(at.node).child = next;
                return Ok(Running);
            }
            (Success, _) => {}
            (other, _) => return Ok(other),
        }
    }
    walk.cell(at.node).child = NO_NODE;
    Ok(Success)
}
