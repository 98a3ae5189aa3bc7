//! Nodes that pick one branch by a test or a key.

use crate::program::NO_NODE;
use crate::program::op::Outcome::{Failure, Running, Success};
use crate::program::op::{Carried, KeyRef};
use crate::suggest::with_hint;
use crate::tick::{At, Flow, Walk};
use crate::tree_name;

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

/// Each child is the call of one tree, and has that tree's name as its leaf.
pub(super) fn choose_tree<const T: bool>(walk: &mut Walk<'_, T>, at: At, key: &KeyRef) -> Flow {
    let value = walk.read(at.node, key);
    if value.is_nil() {
        return Ok(Failure);
    }
    let program = walk.program;
    let name_of = |child: u32| program.source(child).leaf.as_deref().unwrap_or_default();
    let called = |name: &str| walk.children(at.node).find(|&child| name_of(child) == name);
    let written = value.as_text();
    if let Some(child) = written.and_then(|name| called(name).or_else(|| called(&tree_name(name))))
    {
        return walk.switch_to(at.node, child);
    }
    let mistake =
        format!("the key `{}` names the tree {value}, which is not listed in `among`", key.name);
    let mistake =
        with_hint(mistake, written.unwrap_or_default(), walk.children(at.node).map(name_of));
    Err(walk.fault(at.node, &mistake))
}
