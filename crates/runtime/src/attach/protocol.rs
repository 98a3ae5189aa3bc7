//! What a game and an editor say to each other: a line of JSON for each message. See docs/attach.md.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::recording::Piece;
use crate::{Diagnostic, Fault, LogKind, Manifest, Status, Traced, Value};

/// The version of the protocol.
pub const VERSION: u32 = 1;
/// The longest message, in bytes.
pub const MOST_BYTES: usize = 32 << 20;
/// The longest first message, which comes before its sender is known.
pub const MOST_GREETING_BYTES: usize = 4096;

/// The editor's first message.
#[derive(Serialize, Deserialize)]
pub(super) struct Greeting {
    pub tickwright_attach: u32,
    #[serde(default)]
    pub token: String,
    /// What the editor understands beyond the first version. A released game passes over this.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub knows: Vec<String>,
}

/// The feature that stands for tasks, vectors, entities and declared events in a manifest, for the newer kinds of
/// entry in a trace, and for [`ToGame::Emit`].
pub const EVENTS: &str = "events";

/// The feature under which the game records every agent, and sends the watched one's [record](ToEditor::Recorded) in
/// place of trees and ticks. It also says what each agent is doing, and has breakpoints on any agent.
pub const RECORDING: &str = "recording";

/// The feature of a game that can be [played again](super::Repeatable), and so takes [`ToGame::Rewind`].
pub const REWIND: &str = "rewind";

/// The text of each of a project's files, by path.
pub type Files = BTreeMap<String, String>;

/// A node as it is written: its file, and its place in that file's nodes.
pub type Written = (String, usize);

/// A message that the editor sends after its greeting.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ToGame {
    /// Nothing but a sign of life.
    Ping,
    /// Streams the agent with this id, in place of any other.
    Watch(u64),
    /// Reloads the game with these files.
    Push(Files),
    /// Where the watched agent pauses. Those on nodes lapse when its [tree](ToEditor::Tree) changes.
    Breakpoints(Breakpoints),
    /// Pauses the watched agent, or lets it go on.
    Pause(bool),
    /// Lets it take one tick.
    Step,
    /// Writes a key that a tree, given by its file, can see.
    Set(String, String, Value),
    /// Makes a node succeed or fail without running, or sets it free.
    Force(Written, Option<bool>),
    /// Sends the watched agent an event, with a payload. Only for a game that [offers](ToEditor::Offers) it.
    Emit(String, Value),
    /// Plays the game again up to so many steps, and pauses it there with the latest files.
    Rewind(u64),
}

/// The places and events at which the game should pause.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Breakpoints {
    /// A node, what must happen at it, and a Lua expression that must then hold, unless it is empty.
    pub nodes: Vec<(Written, Vec<Traced>, String)>,
    /// When a key of one of these names changes.
    pub keys: Vec<String>,
    /// Whether to pause when an agent faults.
    pub on_fault: bool,
    /// Whether any agent that hits one is paused, and watched from then on.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub on_any_agent: bool,
}

/// A message that the game sends.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ToEditor {
    /// The answer to a good greeting: what the game offers to trees.
    Welcome(Manifest),
    /// Why the game is hanging up.
    Refused(String),
    /// Nothing but a sign of life.
    Ping,
    /// The first thousand agents, and how many there are.
    Agents(Vec<AgentInfo>, usize),
    /// The watched agent's tree. It comes before that agent's first tick, and again after each reload.
    Tree(Box<Tree>),
    /// One tick of the watched agent. Some are left out if the editor falls behind.
    Tick(Box<Tick>),
    /// Whether the watched agent is paused.
    Paused(bool),
    /// What a push did, or why the last good version runs on.
    Reloaded(Result<String, Vec<Diagnostic>>),
    /// Why a request could not be met.
    Failed(String),
    /// The features that the game has, of those that the editor said it knows. It follows the welcome, if there are any,
    /// and comes again if they change.
    Offers(Vec<String>),
    /// A new record begins, under these limits on Lua's instructions and memory.
    RecordBegins(u64, usize),
    /// More of the record.
    Recorded(Vec<Piece>),
    /// The game, or a breakpoint, has made this the watched agent.
    Selected(u64),
    /// A fault of an agent that is not watched, with its name, or a line that is no agent's.
    Logged(Option<String>, LogKind, String),
    /// The game has been played again. If it went otherwise, this has the first step whose hash differed, from 1.
    Rewound(Option<u64>),
}

/// One of a game's agents.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AgentInfo {
    /// The id by which [`ToGame::Watch`] names the agent.
    pub id: u64,
    /// What the game calls it.
    pub entity: u64,
    /// The tree that it runs.
    pub tree: String,
    /// The fault that has stopped it.
    pub fault: Option<String>,
    /// The agent's name, and what it did in its latest tick. Only an editor that knows [`RECORDING`] is sent this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub activity: Option<Activity>,
}

/// Who an agent is, and where its latest tick went. Each node goes by its label.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Activity {
    /// What the game calls it, or else its tree and its entity.
    pub name: String,
    /// The part of the tree that it is in: the first node under the root that is no decorator.
    pub branch: String,
    /// The innermost state that it is in, if its tree has a state machine.
    pub state: Option<String>,
    /// The last node that it ticked.
    pub node: String,
    /// How that node's tick ended, unless it has had none.
    pub status: Option<Status>,
}

/// An agent's tree, with its subtrees expanded.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Tree {
    /// The id of the agent that runs the tree.
    pub agent: u64,
    /// What the game is running.
    pub files: Files,
    /// Each parent before its children: the parent's place, the kind, the label, and where it is written.
    pub nodes: Vec<(Option<usize>, String, String, Written)>,
    /// The tree that declares each key, its name, and its value.
    pub keys: Vec<(String, String, Value)>,
}

/// One tick. Nodes and keys go by their places in the latest [`Tree`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Tick {
    /// The agent's clock, in seconds.
    pub time: f64,
    /// What happened at each node, in order.
    pub trace: Vec<(usize, Traced)>,
    /// About how many Lua instructions each call took.
    pub costs: Vec<(usize, u64)>,
    /// The keys that have changed since the last tick that was sent.
    pub keys: Vec<(usize, Value)>,
    /// The agent's lines of the log, and every agent's faults, each with its node.
    pub log: Vec<(LogKind, Option<Written>, String)>,
    /// What has stopped it.
    pub fault: Option<Fault>,
    /// The place in the trace of the breakpoint that has paused it.
    pub hit: Option<usize>,
    /// The nodes that are forced, and whether each succeeds.
    pub forced: Vec<(usize, bool)>,
}
