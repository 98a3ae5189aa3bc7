//! One NPC: where it is in its program, and what it knows.

use std::collections::BTreeMap;
use std::sync::Arc;

use rand::SeedableRng;
use rand_pcg::Pcg32;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::blackboard::Blackboard;
use crate::clock::Nanos;
use crate::limits::MAX_EVENTS;
use crate::lua::Run;
use crate::program::{NO_NODE, Program};
use crate::trace::Trace;
use crate::{Fault, Key, NodeId, Text, Traced, Value};

/// What a new agent starts with.
///
/// ```
/// use tickwright_runtime::{Spawn, Value};
///
/// let spawn = Spawn::seed(7).entity(42).profile(Value::map([("bravery", 0.8.into())]));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Spawn {
    seed: u64,
    entity: u64,
    profile: Value,
}

impl Spawn {
    /// An agent whose random choices all follow from `seed`.
    pub fn seed(seed: u64) -> Self {
        Self { seed, ..Self::default() }
    }

    /// The game's own id for the NPC, which every query and command is told.
    #[must_use]
    pub fn entity(self, entity: u64) -> Self {
        Self { entity, ..self }
    }

    /// The map that scripts read as `ctx.profile`.
    #[must_use]
    pub fn profile(self, profile: Value) -> Self {
        Self { profile, ..self }
    }
}

/// A look at one NPC. Get it from [`Runtime::agent`](crate::Runtime::agent).
#[derive(Debug)]
pub struct Agent {
    pub(crate) program: Arc<Program>,
    pub(crate) state: State,
}

/// A blackboard key and what it holds now.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct KeyValue<'a> {
    /// Its declaration.
    pub key: &'a Key,
    /// The subtree that it is private to, unless it is the root tree's or shared.
    pub subtree: Option<&'a str>,
    /// What it holds.
    pub value: &'a Value,
}

impl Agent {
    /// The program that it runs.
    pub fn program(&self) -> &Arc<Program> {
        &self.program
    }

    /// The game's own id for it.
    pub fn entity(&self) -> u64 {
        self.state.entity
    }

    /// The value of one of the root tree's keys, or of a shared key.
    pub fn get(&self, key: &str) -> Option<&Value> {
        Some(self.state.blackboard.get(self.program.slot_named(0, key)?))
    }

    /// Every key, those of subtrees included.
    pub fn blackboard(&self) -> impl Iterator<Item = KeyValue<'_>> {
        self.program.slots.iter().zip(0..).map(|(slot, index)| KeyValue {
            key: &slot.key,
            subtree: (slot.frame != 0)
                .then(|| &*self.program.frames[slot.frame as usize].unit.name),
            value: self.state.blackboard.get(index),
        })
    }

    /// The nodes that are running, each parent before its children.
    pub fn running(&self) -> impl Iterator<Item = NodeId> {
        self.program.nodes().filter(|node| self.state.marks[node.index()] == Mark::Running)
    }

    /// What stopped it, until the next reload or reset.
    pub fn fault(&self) -> Option<&Fault> {
        self.state.fault.as_deref()
    }

    /// What happened since its last tick began, in order. Empty unless
    /// [tracing](crate::Runtime::set_tracing) is on.
    pub fn trace(&self) -> impl Iterator<Item = (NodeId, &Traced)> {
        self.state.trace.iter().flat_map(|trace| trace.iter())
    }
}

/// The byte that every node has. Saved agents hold these, so this is a stored format.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Mark {
    #[default]
    Idle,
    Running,
    /// Set by a parent that remembers which children have finished in its current run.
    Succeeded,
    Failed,
}

/// What a rule keeps between ticks. Each rule says what it means by `count` and `time`, and since
/// saved agents hold both, a change of meaning needs a migration.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cell {
    /// Always a child of the node, or `NO_NODE`, so that a reload can follow it.
    pub child: u32,
    pub count: u32,
    pub time: Nanos,
}

impl Default for Cell {
    fn default() -> Self {
        Self { child: NO_NODE, count: 0, time: 0 }
    }
}

/// What only a few nodes have.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Extra {
    /// `ctx.memory`.
    pub memory: BTreeMap<Text, Value>,
    pub memory_bytes: usize,
    /// The list that a `ForEach` is working through.
    pub items: Value,
    pub mock_ticks: usize,
}

impl Extra {
    /// What an entry of `memory` adds to `memory_bytes`, or why it may not be kept.
    pub fn weigh(name: &str, value: &Value) -> Result<usize, String> {
        match value {
            Value::Nil => Ok(0),
            _ => value.weigh().map(|bytes| bytes + name.len() + size_of::<Text>()),
        }
    }
}

#[derive(Debug)]
pub(crate) struct State {
    pub marks: Box<[Mark]>,
    pub cells: Box<[Cell]>,
    pub blackboard: Blackboard,
    pub extras: FxHashMap<u32, Extra>,
    /// The coroutines of running Lua actions, by node.
    pub runs: FxHashMap<u32, Run>,
    pub rng: Pcg32,
    pub now: Nanos,
    pub dt: Nanos,
    pub has_ticked: bool,
    pub turn: u32,
    /// The events that this tick sees, and those that the next will.
    pub events: Vec<(Text, Value)>,
    pub inbox: Vec<(Text, Value)>,
    pub seed: u64,
    pub entity: u64,
    pub profile: Value,
    pub fault: Option<Box<Fault>>,
    pub trace: Option<Box<Trace>>,
}

impl State {
    pub fn new(program: &Program, spawn: Spawn) -> Self {
        Self {
            marks: vec![Mark::Idle; program.nodes.len()].into(),
            cells: vec![Cell::default(); program.cells as usize].into(),
            blackboard: Blackboard::new(program),
            extras: FxHashMap::default(),
            runs: FxHashMap::default(),
            rng: Pcg32::seed_from_u64(spawn.seed),
            now: 0,
            dt: 0,
            has_ticked: false,
            turn: 0,
            events: Vec::new(),
            inbox: Vec::new(),
            seed: spawn.seed,
            entity: spawn.entity,
            profile: spawn.profile,
            fault: None,
            trace: None,
        }
    }

    /// What it was spawned with.
    pub fn spawn(&self) -> Spawn {
        Spawn { seed: self.seed, entity: self.entity, profile: self.profile.clone() }
    }

    /// Queues an event for the next tick. A later one of the same name replaces it.
    pub fn emit(&mut self, name: &str, payload: Value) -> Result<(), String> {
        payload.weigh().map_err(|why| format!("the payload of `{name}` cannot be sent: {why}"))?;
        self.inbox.retain(|(queued, _)| **queued != *name);
        if self.inbox.len() >= MAX_EVENTS {
            return Err(format!(
                "more than the limit of {MAX_EVENTS} different events were sent for one tick"
            ));
        }
        self.inbox.push((name.into(), payload));
        Ok(())
    }

    pub fn event(&self, name: &str) -> Option<&Value> {
        self.events.iter().find(|(event, _)| **event == *name).map(|(_, payload)| payload)
    }
}
