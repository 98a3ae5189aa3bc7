//! `ctx:event`, `ctx:events`, `ctx:emit` and `ctx:emit_group`.

use super::{CALL_COST, needs_colon};
use crate::Value;
use crate::lua::convert::Form;
use crate::lua::direct::Results;
use crate::lua::sandbox::Natives;

/// An event with no payload reads as true, so that a script can test for it and count it.
fn visible(payload: &Value) -> Value {
    if payload.is_nil() { true.into() } else { payload.clone() }
}

pub(super) fn add(natives: &Natives<'_>) -> mlua::Result<()> {
    natives.add_direct("event", |called| {
        needs_colon(called.is_table(1), "ctx", "event")?;
        let name = called.name(2)?;
        let payload = called.shared.for_leaf(|tick, node, _| {
            tick.note_heard(node, name);
            Ok(tick.state.event(name).map(visible))
        })?;
        called.give(&payload.unwrap_or_default(), Form::View)
    })?;
    natives.add_direct("events", |called| {
        needs_colon(called.is_table(1), "ctx", "events")?;
        let name = called.name(2)?;
        let payloads = called.shared.for_leaf(|tick, node, _| {
            tick.note_heard(node, name);
            Ok(Value::list(tick.state.events_named(name).map(visible)))
        })?;
        called.give(&payloads, Form::Copy)
    })?;
    for (method, to_group) in [("emit", false), ("emit_group", true)] {
        natives.add_direct(method, move |called| {
            needs_colon(called.is_table(1), "ctx", method)?;
            called.shared.charge(CALL_COST)?;
            let payload = called.value(3)?;
            let name = called.name(2)?;
            called.shared.for_leaf(|tick, node, _| tick.emit(node, name, payload, to_group))?;
            Ok(Results::NONE)
        })?;
    }
    Ok(())
}
