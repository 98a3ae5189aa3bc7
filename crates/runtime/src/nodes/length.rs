//! Lengths with `up_to`.
//!
//! A node keeps how far it has drawn between the two ends, and not the length itself. So an end that is edited, or a
//! key that changes, applies at once, as it does to a plain length.

use rand::RngExt;

use crate::Traced;
use crate::agent::State;
use crate::program::op::Length;
use crate::tick::{Flow, Tick};

/// Whether a length is counted in whole turns, or in seconds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Unit {
    Seconds,
    Turns,
}

/// Draws anew, if the length is random.
#[inline]
pub(super) fn draw(tick: &mut Tick<'_>, node: u32, length: &Length) {
    if length.up_to.is_some() {
        tick.state.extras.entry(node).or_default().draw = tick.state.rng.random();
    }
}

/// Gives the length by the latest draw.
#[inline]
pub(super) fn now(tick: &mut Tick<'_>, node: u32, length: &Length, unit: Unit) -> Flow<f64> {
    let least = tick.number(node, &length.least)?;
    let Some(up_to) = &length.up_to else { return Ok(least) };
    let most = tick.number(node, up_to)?;
    if most < least {
        let mistake = format!("`up_to` must be at least the length, {least}, but it is {most}");
        return Err(tick.fault(node, &mistake));
    }
    let drawn = between(tick.state, node, [least, most], unit);
    tick.trace(node, || Traced::Timed(drawn));
    Ok(drawn)
}

/// Gives the length between two ends, by a node's latest draw.
pub(super) fn between(state: &State, node: u32, [least, most]: [f64; 2], unit: Unit) -> f64 {
    let draw = state.extras.get(&node).map_or(0, |extra| extra.draw);
    let share = f64::from(draw) / (f64::from(u32::MAX) + 1.0);
    match unit {
        Unit::Seconds => least + share * (most - least),
        Unit::Turns => least + (share * (most.floor() - least + 1.0)).floor(),
    }
}
