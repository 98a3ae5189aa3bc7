//! Nodes that draw from the agent's random stream.

use rand::RngExt;

use crate::agent::Mark;
use crate::program::NO_NODE;
use crate::program::op::Outcome::{self, Failure};
use crate::program::op::{Carried, Number};
use crate::tick::{At, Flow, Tick, Walk};

pub(super) fn chance<const T: bool>(walk: &mut Walk<'_, T>, at: At, probability: &Number) -> Flow {
    if at.fresh && walk.number(at.node, probability)? <= walk.state.rng.random() {
        return Ok(Failure);
    }
    walk.visit(at.child())
}

/// A sequence or fallback that draws each next child. The cell's `child` is the one in hand, and
/// marks tell those that have had their turn.
pub(super) fn order<const T: bool>(walk: &mut Walk<'_, T>, at: At, go_on: Outcome) -> Flow {
    if at.fresh {
        walk.clear_marks(at.node);
        walk.cell(at.node).child = NO_NODE;
    }
    loop {
        let child = match walk.cell(at.node).child {
            NO_NODE => draw(walk, at.node)?,
            child => Some(child),
        };
        let Some(child) = child else { return Ok(go_on) };
        walk.cell(at.node).child = child;
        let outcome = walk.visit(child)?;
        if outcome != go_on {
            return Ok(outcome);
        }
        walk.mark_finished(child, outcome);
        walk.cell(at.node).child = NO_NODE;
    }
}

/// Draws by weight in one pass: each child replaces the pick with its share of the weight so far.
fn draw(tick: &mut Tick<'_>, node: u32) -> Flow<Option<u32>> {
    tick.spend_round(node, tick.children(node).count())?;
    let mut pick = None;
    let mut total = 0.0;
    for child in tick.children(node) {
        let weight = match &tick.program.source(child).carried {
            _ if tick.mark(child) != Mark::Idle => continue,
            Carried::Weight(weight) => tick.number(child, weight)?,
            _ => 1.0,
        };
        total += weight;
        if tick.state.rng.random::<f64>() * total < weight {
            pick = Some(child);
        }
    }
    Ok(pick)
}
