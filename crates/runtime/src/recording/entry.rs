//! What a recording holds. These types are a stored format, and are also sent to an attached editor.
//!
//! The recorder keeps entries in a binary form that has no field names, so no field of theirs may be left out.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::carry::{Checkpoint, Layout};
use crate::clock::Nanos;
use crate::picture::Picture;
use crate::trace::{Call, Coded, Input, LeafRun, Logged, calls_in, decoded};
use crate::{Agent, Fault, Manifest, NodeId, Scope, Traced, Value};

/// One line of a recording. It refers only to those before it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Piece(pub(crate) Part);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Part {
    /// A version of the trees and scripts, with its number.
    Files(u32, BTreeMap<String, String>),
    Program(u32, Box<RecordedProgram>),
    /// The agent whose entries follow.
    Agent(RecordedAgent),
    Entry(Entry),
    /// The game's picture, after so many ticks of any agent.
    Picture(u64, Box<Picture>),
}

/// An agent of a recording.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RecordedAgent {
    /// Tells it from the recording's other agents.
    pub id: u64,
    /// What the game [calls](crate::Runtime::set_name) it, or else its tree and its entity.
    pub name: String,
    /// The game's own id for it.
    pub entity: u64,
    /// Whether it has been despawned.
    pub is_gone: bool,
}

/// One version of a tree, with its subtrees expanded. It is enough for looking at ticks, with nothing compiled.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct RecordedProgram {
    /// The number of the files that it was compiled from.
    pub files: u32,
    pub nodes: Vec<RecordedNode>,
    pub keys: Vec<RecordedKey>,
    pub layout: Layout,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct RecordedNode {
    pub parent: Option<usize>,
    pub kind: String,
    pub label: String,
    pub file: String,
    pub position: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct RecordedKey {
    /// The tree that declares it.
    pub tree: String,
    pub name: String,
    pub is_of_group: bool,
}

impl RecordedProgram {
    pub fn of(agent: &Agent, files: u32) -> Self {
        let program = agent.program();
        let nodes = program.nodes().map(|node| program.node(node)).map(|node| RecordedNode {
            parent: node.parent.map(NodeId::index),
            kind: node.kind.name.to_owned(),
            label: node.label.to_owned(),
            file: node.file.to_owned(),
            position: node.position,
        });
        let keys = agent.blackboard().map(|entry| RecordedKey {
            tree: entry.subtree.unwrap_or(program.tree()).to_owned(),
            name: entry.key.name.clone(),
            is_of_group: entry.key.scope == Scope::Group,
        });
        Self { files, nodes: nodes.collect(), keys: keys.collect(), layout: Layout::of(agent) }
    }

    pub fn has_group_key(&self, name: &str) -> bool {
        self.keys.iter().any(|key| key.is_of_group && key.name == name)
    }
}

/// Something in the life of one agent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Entry {
    Start(Box<Start>),
    Input(Input),
    /// The keys that have changed, by their places. It comes before the step that changed them.
    Keys(Vec<(u32, Value)>),
    Step(Step),
}

/// A place from which the agent can be looked at, or run again, without what came before.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Start {
    pub program: u32,
    /// Whether something is missing between it and the entry before.
    pub follows_gap: bool,
    pub checkpoint: Checkpoint,
    pub forced: Vec<(u32, bool)>,
}

/// Why an agent's nodes ran.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Cause {
    /// It is shared under `tick_all`.
    Tick {
        dt: Nanos,
        is_shared: bool,
    },
    Halt,
    EndTurn,
    Reset,
    Regroup(Option<u64>),
    /// A start with the new program follows.
    Reload,
}

/// A tick, or the clean-up of a halt.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Step {
    pub cause: Cause,
    /// The number of this tick among the agent's, from 1. A halt has that of the tick that follows.
    pub tick: u64,
    /// How many ticks of any agent had been recorded, this one included.
    pub order: u64,
    /// How many steps a game that can be played again had taken before this.
    pub frame: u64,
    /// The agent's own clock.
    pub clock: Nanos,
    pub trace: Vec<Coded>,
    pub details: Vec<Traced>,
    pub costs: Vec<(u32, usize)>,
    /// These four are as the tape had them.
    pub leaves: Vec<LeafRun>,
    pub changes: Vec<u32>,
    pub evaluated: Vec<u32>,
    pub log: Vec<Logged>,
    pub fault: Option<Box<Fault>>,
    /// The place in the trace of the breakpoint that it hit.
    pub hit: Option<usize>,
}

impl Step {
    pub fn is_tick(&self) -> bool {
        matches!(self.cause, Cause::Tick { .. })
    }

    pub fn traced(&self) -> impl DoubleEndedIterator<Item = (u32, &Traced)> {
        decoded(&self.trace, &self.details)
    }

    /// Lists what it did that the game or another agent could tell.
    pub fn commands(&self, manifest: &Manifest, is_shared: impl Fn(&str) -> bool) -> Vec<Call> {
        let mut calls = calls_in(&self.details, &self.leaves, manifest, is_shared);
        calls.retain(Call::is_command);
        calls
    }
}

/// Keeps, for each of an agent's running Lua actions, some mark of when it began.
#[derive(Debug, Default)]
pub(crate) struct RunStarts(Vec<(u32, u64)>);

impl RunStarts {
    /// Call it after each step. An action that has begun in the step gets the mark `now`.
    pub fn update(&mut self, agent: &Agent, step: &Step, now: u64) {
        let runs = &agent.state.runs;
        let mut began = now;
        if step.cause == Cause::Reload {
            // Nodes have new places, so any of those that go on may be the oldest.
            began = self.oldest().unwrap_or(now);
            self.0.clear();
        }
        let has_ended = |node| {
            step.leaves.iter().any(|leaf| leaf.is_lua && leaf.node == node && leaf.ends_action())
        };
        self.0.retain(|&(node, _)| runs.contains_key(&node) && !has_ended(node));
        if self.0.len() < runs.len() {
            let is_new = |node: &&u32| self.0.iter().all(|(known, _)| known != *node);
            let new: Vec<_> = runs.keys().filter(is_new).map(|&node| (node, began)).collect();
            self.0.extend(new);
        }
    }

    pub fn oldest(&self) -> Option<u64> {
        self.0.iter().map(|&(_, began)| began).min()
    }
}
