//! Nodes that pick one branch by a test or a key.

use crate::program::NO_NODE;
use crate::program::op::Outcome::{Failure, Running, Success};
use crate::program::op::{Carried, KeyRef};
use crate::tick::{At, Flow, Walk};

/// The cell's `child` is the test until a branch has been chosen, and then that branch.
pub(super) fn if_then_else<const T: bool>(walk: &mut Walk<'_, T>, at: At) -> Flow {
    let test = at.child();
    let chosen = walk.cell(at.node).child;
    if !at.fresh && chosen != test && chosen != NO_NODE {
        return walk.visit(chosen);
    }
    walk.cell(at.node).child = test;
    let branch = match walk.visit(test)? {
        Running => return Ok(Running),
        answer => walk.children(at.node).nth(if answer == Success { 1 } else { 2 }),
    };
    let Some(branch) = branch else { return Ok(Failure) };
    walk.cell(at.node).child = branch;
    walk.visit(branch)
}

/// While the test is running, a running branch is neither ticked nor halted.
pub(super) fn while_do_else<const T: bool>(walk: &mut Walk<'_, T>, at: At) -> Flow {
    let branch = match walk.visit(at.child())? {
        Running => return Ok(Running),
        answer => walk.children(at.node).nth(if answer == Success { 1 } else { 2 }),
    };
    branch.map_or(Ok(Failure), |branch| walk.switch_to(at.node, branch))
}

pub(super) fn switch<const T: bool>(walk: &mut Walk<'_, T>, at: At, key: &KeyRef) -> Flow {
    let value = walk.read(at.node, key);
    let mut default = None;
    for child in walk.children(at.node) {
        match &walk.program.source(child).carried {
            Carried::Case(case) => {
                if walk.operand(child, case) == value {
                    return walk.switch_to(at.node, child);
                }
            }
            _ => default = default.or(Some(child)),
        }
    }
    default.map_or(Ok(Failure), |child| walk.switch_to(at.node, child))
}
