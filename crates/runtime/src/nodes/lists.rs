//! Nodes that hand their child an item of a list.

use crate::Value;
use crate::program::op::Outcome::{Failure, Running, Success};
use crate::program::op::{KeyRef, Op, PickBest, Source};
use crate::tick::{At, Flow, Tick, Walk};

/// The cell's `count` is the place of the item in hand.
pub(super) fn for_each<'t, const T: bool>(
    walk: &mut Walk<'t, T>,
    at: At,
    list: &'t Source,
    into: &KeyRef,
    skip_failures: bool,
) -> Flow {
    let items = if at.fresh {
        walk.cell(at.node).count = 0;
        walk.items(at.node, list)?
    } else {
        walk.state
            .extras
            .get_mut(&at.node)
            .map(|extra| std::mem::take(&mut extra.items))
            .unwrap_or_default()
    };
    while let Some(item) =
        items.as_list().and_then(|items| items.get(walk.cell(at.node).count as usize))
    {
        if !walk.is_running(at.child()) {
            // Most of a large branch is skipped in any one tick.
            let branch = walk.nodes[at.node as usize].end - at.node;
            walk.spend_round(at.node, branch as usize / 16)?;
            walk.write(at.node, into, item.clone())?;
            listen_again(walk, at.node);
        }
        match walk.visit(at.child())? {
            Running => {
                walk.state.extras.entry(at.node).or_default().items = items;
                return Ok(Running);
            }
            Failure if !skip_failures => return Ok(Failure),
            Success | Failure => walk.cell(at.node).count += 1,
        }
    }
    Ok(Success)
}

/// A guard on an event lets each item through, since that is a question about the tick. `WaitForEvent` uses one up.
fn listen_again(tick: &mut Tick<'_>, node: u32) {
    let nodes = tick.nodes;
    let within = node..nodes[node as usize].end;
    tick.scratch.heard.retain(|heard| {
        !within.contains(heard) || matches!(*nodes[*heard as usize].op, Op::WaitForEvent { .. })
    });
}

pub(super) fn release(tick: &mut Tick<'_>, node: u32) {
    if let Some(extra) = tick.state.extras.get_mut(&node) {
        extra.items = Value::Nil;
    }
}

pub(super) fn pick_best<'t, const T: bool>(
    walk: &mut Walk<'t, T>,
    at: At,
    pick: &'t PickBest,
) -> Flow {
    if at.fresh {
        let items = walk.items(at.node, &pick.list)?;
        let mut best = None;
        for item in items.as_list().unwrap_or_default() {
            walk.spend_round(at.node, 0)?;
            if let Some(score) = walk.score(at.node, &pick.score, item)?
                && best.is_none_or(|(best, _)| score > best)
            {
                best = Some((score, item));
            }
        }
        let Some((_, winner)) = best else { return Ok(Failure) };
        walk.write(at.node, &pick.into, winner.clone())?;
    }
    walk.visit(at.child())
}
