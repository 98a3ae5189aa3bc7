//! What an agent asked and did in one step, as a test or a comparison sees it.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{LeafRun, Question, Role, Traced};
use crate::{Manifest, Text, Value};

/// Something by which an agent reached beyond itself.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Call {
    /// What kind of thing it was.
    pub role: CallRole,
    /// The name of the query, command, leaf, key or event, with its arguments, value or payload.
    pub what: Question,
}

/// What kind of thing a [`Call`] was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum CallRole {
    /// The agent made a query, or asked a Rust leaf.
    Asks,
    /// The agent gave a command, or started a Rust action.
    Orders,
    /// The agent cancelled a task, or halted a Rust action.
    Stops,
    /// The agent changed one of its group's keys.
    Shares,
    /// The agent sent its group an event.
    Tells,
}

impl Call {
    /// Whether the game or another agent could tell that it was made.
    pub fn is_command(&self) -> bool {
        self.role != CallRole::Asks
    }
}

/// A call is written like `walk_to(vec(3, 4))` or `stop walk_to`.
impl fmt::Display for Call {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Question { name, args } = &self.what;
        match self.role {
            CallRole::Asks | CallRole::Orders => self.what.fmt(f),
            CallRole::Stops => write!(f, "stop {name}"),
            CallRole::Shares => write!(f, "set {name} to {}", args.first().unwrap_or(&Value::Nil)),
            CallRole::Tells => write!(f, "tell the group {}", self.what),
        }
    }
}

/// Lists the calls of a step in order. `is_shared` tells the keys that other agents see.
pub(crate) fn calls_in(
    details: &[Traced],
    leaves: &[LeafRun],
    manifest: &Manifest,
    is_shared: impl Fn(&str) -> bool,
) -> Vec<Call> {
    let call = |role, name: &Text, args: &[Value]| Call { role, what: Question::new(name, args) };
    let is_command = |name: &str| {
        manifest.calls.iter().any(|call| call.signature.name == name && call.kind.is_command())
    };
    let mut placed = Vec::new();
    for leaf in leaves.iter().filter(|leaf| !leaf.is_lua) {
        let made = match leaf.role {
            Role::Ask => call(CallRole::Asks, &leaf.name, &leaf.args),
            Role::Start => call(CallRole::Orders, &leaf.name, &leaf.args),
            Role::Halt => call(CallRole::Stops, &leaf.name, &[]),
            Role::Resume => continue,
        };
        placed.push((leaf.after_details as usize, made));
    }
    for (place, detail) in details.iter().enumerate() {
        let made = match detail {
            Traced::Called { name, args, .. } if is_command(name) => {
                call(CallRole::Orders, name, args)
            }
            Traced::Called { name, args, .. } => call(CallRole::Asks, name, args),
            Traced::TaskCancelled(name) => call(CallRole::Stops, name, &[]),
            Traced::Wrote(key, value) if is_shared(key) => {
                call(CallRole::Shares, key, std::slice::from_ref(value))
            }
            Traced::Sent { name, payload, to_group: true } => {
                call(CallRole::Tells, name, std::slice::from_ref(payload))
            }
            _ => continue,
        };
        placed.push((place, made));
    }
    placed.sort_by_key(|&(place, _)| place);
    placed.into_iter().map(|(_, made)| made).collect()
}
