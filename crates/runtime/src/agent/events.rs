//! The events that wait for an agent's next tick, and those that it sees in this one.

use rustc_hash::FxHashSet;

use super::State;
use crate::Value;
use crate::limits::MAX_EVENTS;
use crate::trace::Input;

impl State {
    /// Queues an event from the game or from the group. It is the agent's own if the agent sent it to the group.
    pub fn receive_event(
        &mut self,
        name: &str,
        payload: Value,
        is_own: bool,
    ) -> Result<(), String> {
        self.note_input(|| Input::Event { name: name.into(), payload: payload.clone(), is_own });
        self.queue_event(name, payload)
    }

    /// Queues an event for the next tick. When too many are waiting, it takes the place of the oldest one that a later
    /// one of the same name has overtaken, so that `ctx:event` still gives the latest of every name.
    pub fn queue_event(&mut self, name: &str, payload: Value) -> Result<(), String> {
        if self.inbox.len() >= MAX_EVENTS {
            let overtaken = self.oldest_overtaken(name).ok_or_else(|| {
                format!(
                    "more than the limit of {MAX_EVENTS} different events were sent for one tick"
                )
            })?;
            self.inbox.remove(overtaken);
            self.rare().dropped_events += 1;
        }
        self.inbox.push((name.into(), payload));
        Ok(())
    }

    fn oldest_overtaken(&self, newest: &str) -> Option<usize> {
        // A flood is mostly of one name, which makes this the quick way.
        if let Some(same) = self.inbox.iter().position(|(name, _)| **name == *newest) {
            return Some(same);
        }
        let mut later = FxHashSet::default();
        (0..self.inbox.len()).rev().filter(|&place| !later.insert(&self.inbox[place].0)).last()
    }

    /// Gives the payloads of this tick's events of one name, in order.
    pub fn events_named(&self, name: &str) -> impl DoubleEndedIterator<Item = &Value> {
        self.events.iter().filter(move |(event, _)| **event == *name).map(|(_, payload)| payload)
    }

    /// Gives the payload of the last of this tick's events of one name.
    pub fn event(&self, name: &str) -> Option<&Value> {
        self.events.iter().rfind(|(event, _)| **event == *name).map(|(_, payload)| payload)
    }
}
