//! What a leaf that only the game has saw and did in one call. A recording stores these types.

use serde::{Deserialize, Serialize};

use crate::{Drawing, Text, Value};

/// Something that a leaf saw or did.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "each variant explains its own fields")]
pub enum Act {
    /// The leaf read one of its arguments.
    Argument(Text),
    /// The leaf read a key.
    Read(Text, Value),
    /// The leaf read its memory.
    Recall(Text, Value),
    /// The leaf read the payloads of this tick's events of one name.
    Hear(Text, Vec<Value>),
    /// The leaf wrote a key.
    Set(Text, Value),
    /// The leaf wrote to its memory.
    Remember(Text, Value),
    /// The leaf sent an event.
    Emit { name: Text, payload: Value, to_group: bool },
    /// The leaf gave a command.
    Command(Text, Vec<Value>),
    /// The leaf asked how its task stood.
    Poll,
    /// The leaf wrote a line to the log.
    Log(String),
    /// The leaf drew something.
    Draw(Box<Drawing>),
    /// The leaf stopped its agent.
    Fault(String),
    /// The leaf took the game to change it directly.
    Touch,
}

/// Why a leaf was called.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Role {
    Ask,
    Start,
    Resume,
    Halt,
}

/// What a leaf took of its agent's random stream.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Luck {
    /// The first number, which tells where the stream stood.
    pub first: u32,
    pub draws: u32,
}

/// One call of a leaf that cannot be made again without the game: a Rust leaf, or a Lua action in mid-run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct LeafRun {
    pub node: u32,
    pub name: Text,
    pub role: Role,
    pub is_lua: bool,
    /// A score's item, if it has one, and then a value for each parameter.
    pub args: Vec<Value>,
    /// How many details the step had traced before it.
    pub after_details: u32,
    /// How often the game had been changed in this step before it.
    pub after_changes: u32,
    pub acts: Vec<Act>,
    pub luck: Option<Luck>,
    /// What the leaf gave. For an action, this is the name of its status.
    pub result: Value,
}

impl LeafRun {
    /// Whether it is the last call of an action's run.
    pub fn ends_action(&self) -> bool {
        self.role == Role::Halt || self.result.as_text() != Some("running")
    }
}
