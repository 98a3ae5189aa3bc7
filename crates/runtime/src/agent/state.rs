//! All that changes as an agent runs.

use std::collections::BTreeMap;

use rand::SeedableRng;
use rand_pcg::Pcg32;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{Spawn, Tasks};
use crate::blackboard::Blackboard;
use crate::clock::Nanos;
use crate::group::Membership;
use crate::lua::{CleanUp, Run};
use crate::program::{NO_NODE, Program};
use crate::trace::{Input, Tape, Trace};
use crate::{Fault, Manifest, TaskId, Text, Value};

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
    /// This is always a child of the node, or `NO_NODE`, so that a reload can follow it.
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
    /// What the node's script keeps in `ctx.memory`.
    pub memory: BTreeMap<Text, Value>,
    pub memory_bytes: usize,
    /// The list that a `ForEach` is working through.
    pub items: Value,
    pub mock_ticks: usize,
    /// How far a node with `up_to` has drawn from its least length towards its most, out of 2^32.
    pub draw: u32,
}

impl Extra {
    /// Says what an entry of `memory` adds to `memory_bytes`, or why it may not be kept.
    pub fn weigh(name: &str, value: &Value) -> Result<usize, String> {
        match value {
            Value::Nil => Ok(0),
            _ => value.weigh().map(|bytes| bytes + name.len() + size_of::<Text>()),
        }
    }
}

/// What only some agents have, kept apart so that the others do not pay for it.
#[derive(Debug, Default)]
pub(crate) struct Rare {
    pub membership: Option<Membership>,
    pub tasks: Tasks,
    /// The clean-up that is still to be done after a load, in order.
    pub owed: Vec<Owed>,
    /// How many events there was no room for since the last tick.
    pub dropped_events: usize,
}

/// Clean-up for a run that could not go on after loading. It waits until there is a host to do it with.
#[derive(Debug)]
pub(crate) enum Owed {
    /// The halt of a Rust action, or the `exit` of a state.
    Interrupt { node: u32 },
    /// The cancelling of a task, by its place among the host's calls.
    Cancel { call: usize, serial: u32 },
    /// What a Lua action gave to `on_halt` and `on_exit`.
    Lua { node: u32, clean_up: CleanUp },
}

/// All that changes as one agent runs.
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
    pub rare: Option<Box<Rare>>,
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
            rare: spawn.group.map(|group| {
                Box::new(Rare { membership: Some(Membership::of(group)), ..Rare::default() })
            }),
        }
    }

    /// What it was spawned with, and the group that it is in now.
    pub fn spawn(&self) -> Spawn {
        let group = self.membership().map(|membership| membership.group);
        Spawn { seed: self.seed, entity: self.entity, profile: self.profile.clone(), group }
    }

    pub fn end_task(
        &mut self,
        id: TaskId,
        ending: Result<Value, String>,
        manifest: &Manifest,
    ) -> Result<(), String> {
        let entity = self.entity;
        let call = self.rare().tasks.end(entity, id, ending.clone())?;
        let name = || manifest.calls[call].signature.name.as_str().into();
        self.note_input(|| Input::TaskEnded { name: name(), serial: id.serial, ending });
        Ok(())
    }

    #[inline]
    pub fn tape(&mut self) -> Option<&mut Tape> {
        self.trace.as_mut()?.tape.as_deref_mut()
    }

    /// Gives it a tape, and so a trace, if it has none.
    pub fn with_tape(&mut self) -> &mut Tape {
        self.trace.get_or_insert_default().tape.get_or_insert_default()
    }

    /// Drops a tape and a trace that nothing needs any more.
    pub fn drop_idle_trace(&mut self) {
        let Some(trace) = &mut self.trace else { return };
        if trace.tape.as_ref().is_some_and(|tape| !tape.is_recorded && tape.stand_in.is_none()) {
            trace.tape = None;
        }
        if !trace.is_wanted && trace.tape.is_none() && trace.forced.is_empty() {
            self.trace = None;
        }
    }

    /// Notes something that is done to it from outside, if it is being recorded.
    #[inline]
    pub fn note_input(&mut self, input: impl FnOnce() -> Input) {
        if let Some(tape) = self.tape().filter(|tape| tape.is_recorded) {
            tape.note_input(input());
        }
    }

    pub fn rare(&mut self) -> &mut Rare {
        self.rare.get_or_insert_default()
    }

    #[inline]
    pub fn membership(&self) -> Option<Membership> {
        self.rare.as_ref()?.membership
    }
}
