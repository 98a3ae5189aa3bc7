//! One NPC: where it is in its program, and what it knows.

mod events;
mod sleep;
mod state;
mod tasks;

use std::cell::OnceCell;
use std::sync::Arc;

pub(crate) use sleep::Sleep;
pub(crate) use state::{Cell, Extra, Mark, Owed, State};
pub(crate) use tasks::{OpenTask, Tasks};

use crate::blackboard::Blackboard;
use crate::program::Program;
use crate::{Fault, Key, NodeId, TaskId, Traced, Value};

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
    group: Option<u64>,
}

impl Spawn {
    /// Describes an agent whose random choices all follow from `seed`.
    pub fn seed(seed: u64) -> Self {
        Self { seed, ..Self::default() }
    }

    /// Sets the game's own id for the NPC, which every query and command is told.
    #[must_use]
    pub fn entity(self, entity: u64) -> Self {
        Self { entity, ..self }
    }

    /// Sets the map that scripts read as `ctx.profile`.
    #[must_use]
    pub fn profile(self, profile: Value) -> Self {
        Self { profile, ..self }
    }

    /// Puts it in the group with this number, such as a squad. A group's agents share their `scope: Group` keys, and
    /// hear each other's `emit_group`. Without this, it is in a group of its own.
    #[must_use]
    pub fn group(self, group: u64) -> Self {
        Self { group: Some(group), ..self }
    }
}

/// A look at one NPC. Get it from [`Runtime::agent`](crate::Runtime::agent).
#[derive(Debug)]
pub struct Agent {
    pub(crate) program: Arc<Program>,
    pub(crate) state: State,
    pub(crate) birth: u32,
    /// The lane whose VM runs its Lua.
    pub(crate) lane: u16,
    /// A copy of the agent's keys with its group's latest writes, made for a look between ticks if it has yet to catch
    /// up.
    pub(crate) caught_up: OnceCell<Box<Blackboard>>,
    pub(crate) sleep: Option<Sleep>,
}

/// A blackboard key and what it holds now.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct KeyValue<'a> {
    /// The key's declaration.
    pub key: &'a Key,
    /// The subtree that it is private to, unless it is the root tree's or shared.
    pub subtree: Option<&'a str>,
    /// The value that the key holds.
    pub value: &'a Value,
}

impl Agent {
    /// Makes an agent, which gets its birth and its lane when it is added to an engine.
    pub(crate) fn new(program: Arc<Program>, state: State) -> Self {
        Self { program, state, birth: 0, lane: 0, caught_up: OnceCell::new(), sleep: None }
    }

    pub(crate) fn keys(&self) -> &Blackboard {
        self.caught_up.get().map_or(&self.state.blackboard, |keys| keys)
    }

    /// The program that it runs.
    pub fn program(&self) -> &Arc<Program> {
        &self.program
    }

    /// The game's own id for it.
    pub fn entity(&self) -> u64 {
        self.state.entity
    }

    /// The group that it has been put in, if any.
    pub fn group(&self) -> Option<u64> {
        Some(self.state.membership()?.group)
    }

    /// The tasks that it is waiting for the host to complete.
    pub fn tasks(&self) -> impl Iterator<Item = (NodeId, TaskId)> {
        self.state.rare.iter().flat_map(|rare| {
            let running = rare.tasks.open.iter().filter(|task| task.ending.is_none());
            running
                .map(|task| (self.program.id(task.node), rare.tasks.id(self.entity(), task.serial)))
        })
    }

    /// Gives the value of one of the root tree's keys, or of a shared or group key.
    pub fn get(&self, key: &str) -> Option<&Value> {
        Some(self.keys().get(self.program.slot_named(0, key)?))
    }

    /// Lists every key, those of subtrees included.
    pub fn blackboard(&self) -> impl Iterator<Item = KeyValue<'_>> {
        self.program.slots.iter().zip(0..).map(|(slot, index)| KeyValue {
            key: &slot.key,
            subtree: (slot.frame != 0)
                .then(|| &*self.program.frames[slot.frame as usize].unit.name),
            value: self.keys().get(index),
        })
    }

    /// Gives the agent's clock, in seconds: the sum of the times that its ticks have been given.
    pub fn time(&self) -> f64 {
        crate::clock::seconds(self.state.now)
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
        let entries = self.state.trace.iter().flat_map(|trace| trace.iter());
        entries.map(|(node, traced)| (self.program.id(node), traced))
    }
}
