//! `ctx:event`, `ctx:events`, `ctx:emit` and `ctx:emit_group`.

use super::{CALL_COST, needs_colon};
use crate::Value;
use crate::lua::sandbox::Natives;

/// An event with no payload reads as true, so that a script can test for it and count it.
fn visible(payload: &Value) -> Value {
    if payload.is_nil() { true.into() } else { payload.clone() }
}

pub(super) fn add(natives: &Natives<'_>) -> mlua::Result<()> {
    natives.add("event", |lua, shared, (this, name): (mlua::Value, mlua::Value)| {
        needs_colon(&this, "ctx", "event")?;
        let payload = shared.with_name(&name, |name| {
            shared.for_leaf(|tick, node, _| {
                tick.note_heard(node, name);
                Ok(tick.state.event(name).map(visible))
            })
        })?;
        shared.to_view(lua, &payload.unwrap_or_default())
    })?;
    natives.add("events", |lua, shared, (this, name): (mlua::Value, mlua::Value)| {
        needs_colon(&this, "ctx", "events")?;
        let payloads = shared.with_name(&name, |name| {
            shared.for_leaf(|tick, node, _| {
                tick.note_heard(node, name);
                Ok(Value::list(tick.state.events_named(name).map(visible)))
            })
        })?;
        shared.to_copy(lua, &payloads)
    })?;
    for (method, to_group) in [("emit", false), ("emit_group", true)] {
        natives.add(
            method,
            move |lua, shared, (this, name, payload): (mlua::Value, mlua::Value, mlua::Value)| {
                needs_colon(&this, "ctx", method)?;
                shared.charge(CALL_COST)?;
                let payload = shared.to_value(lua, &payload)?;
                shared.with_name(&name, |name| {
                    shared.for_leaf(|tick, node, _| tick.emit(node, name, payload, to_group))
                })
            },
        )?;
    }
    Ok(())
}
