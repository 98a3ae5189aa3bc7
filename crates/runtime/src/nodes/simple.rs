//! The leaves that keep no cell.

use crate::agent::Mark;
use crate::program::op::Outcome::{self, Running, Success};
use crate::program::op::{Call, KeyRef, Operand, Source};
use crate::tick::{At, Flow, Tick, Walk};
use crate::{LogKind, Text, Traced, Value};

pub(super) fn action<'t>(tick: &mut Tick<'t>, at: At, call: &'t Call) -> Flow {
    let flow = tick.act(at.node, call, at.fresh);
    if flow.is_err() {
        // An action that faults has ended by itself, and must not be halted as well.
        tick.state.marks[at.node as usize] = Mark::Idle;
    }
    flow
}

/// Keys given as arguments share the caller's slot, so only values need to be handed in.
pub(super) fn subtree<const T: bool>(
    walk: &mut Walk<'_, T>,
    at: At,
    args: &[(Text, Operand)],
) -> Flow {
    if at.fresh {
        for (name, argument) in args {
            if let (Operand::Value(value), Some(slot)) =
                (argument, walk.program.slot_named(at.child(), name))
            {
                walk.write_slot(at.node, slot, value.clone())
                    .map_err(|mistake| walk.fault(at.node, &mistake))?;
            }
        }
    }
    walk.visit(at.child())
}

pub(super) fn wait_for_event(
    tick: &mut Tick<'_>,
    at: At,
    event: &str,
    into: Option<&KeyRef>,
) -> Flow {
    Ok(if receive(tick, at.node, event, into)? { Success } else { Running })
}

/// Says whether an event came for this tick that the node has not yet acted on, and hands over its payload.
pub(super) fn receive(
    tick: &mut Tick<'_>,
    node: u32,
    event: &str,
    into: Option<&KeyRef>,
) -> Flow<bool> {
    let Some(payload) = tick.state.event(event).cloned() else { return Ok(false) };
    if !tick.scratch.heard.insert(node) {
        return Ok(false);
    }
    tick.trace(node, || Traced::Heard(event.into()));
    if let Some(key) = into {
        tick.write(node, key, payload)?;
    }
    Ok(true)
}

pub(super) fn set<'t>(tick: &mut Tick<'t>, at: At, key: &KeyRef, value: &'t Source) -> Flow {
    let value = tick.evaluate(at.node, value, &Value::Nil)?;
    tick.write(at.node, key, value).map(|()| Success)
}

pub(super) fn log(tick: &mut Tick<'_>, at: At, message: &str, value: Option<&Operand>) -> Outcome {
    let line = match value.map(|value| tick.operand(at.node, value)) {
        Some(Value::Text(text)) => format!("{message} {text}"),
        Some(value) => format!("{message} {value}"),
        None => message.to_owned(),
    };
    tick.log(at.node, LogKind::Print, &line);
    Success
}
