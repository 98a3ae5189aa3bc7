//! Sending and reading events, for leaves in either language.

use super::Tick;
use crate::limits::MAX_EVENTS;
use crate::trace::Act;
use crate::{Traced, Value};

impl Tick<'_> {
    /// Sends an event to this agent, or to all of its group.
    pub fn emit(
        &mut self,
        node: u32,
        name: &str,
        payload: Value,
        to_group: bool,
    ) -> Result<(), String> {
        self.note_act(|| Act::Emit { name: name.into(), payload: payload.clone(), to_group });
        payload.weigh().map_err(|why| format!("the payload of `{name}` cannot be sent: {why}"))?;
        // A tree may raise one of the host's events with nothing to say.
        let payload = match payload {
            Value::Nil => payload,
            _ => self.bindings.manifest.check_payload(name, payload)?,
        };
        self.trace(node, || Traced::Sent { name: name.into(), payload: payload.clone(), to_group });
        if !to_group || self.group.is_none() {
            return self.state.queue_event(name, payload);
        }
        let waiting = &mut self.scratch.outbox.group_events;
        if waiting.len() == MAX_EVENTS {
            return Err(format!(
                "more than the limit of {MAX_EVENTS} events were sent to the group in one tick"
            ));
        }
        waiting.push((name.into(), payload));
        Ok(())
    }

    /// Notes in the trace that a node's leaf has read this tick's events of some name, if there are any.
    pub fn note_heard(&mut self, node: u32, name: &str) {
        if self.state.trace.is_some() && self.state.event(name).is_some() {
            self.trace(node, || Traced::Heard(name.into()));
        }
    }
}
