//! Makes an agent of a record, for its tree as that is now.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::damaged;
use super::record::{Layout, OwedRecord, Record};
use crate::agent::{Cell, Mark, OpenTask, Owed, State, Tasks};
use crate::blackboard::Stored;
use crate::carry::Fate;
use crate::carry::matching::{Matching, match_nodes, outline};
use crate::carry::transplant::{KeyState, fates, move_keys, move_nodes};
use crate::engine::Engine;
use crate::host::RustLeaf;
use crate::lua::{CleanUp, Script};
use crate::program::op::{Op, Target};
use crate::{Agent, CallKind, Errors, NodePlace, Program, Spawn, Value};

/// Which actions in mid-run go on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Resuming {
    None,
    Rust,
    /// A stand-in plays the rest of those in Lua.
    All,
}

/// Revives the agents of one layout. The matching is worked out once, however many there are.
pub(super) struct Reviver<'a> {
    engine: &'a Engine,
    layout: &'a Layout,
    scripts: &'a [Script],
    resuming: Resuming,
    pub program: Arc<Program>,
    matching: Matching,
}

pub(super) struct Revived {
    pub agent: Agent,
    /// Each node that could not go on, and whether its clean-up is whole.
    pub restarted: Vec<(NodePlace, bool)>,
    /// Each Lua action that is left in mid-run: its node, and the node that it had.
    pub in_mid_run: Vec<(u32, u32)>,
}

impl<'a> Reviver<'a> {
    pub fn new(
        engine: &'a Engine,
        layout: &'a Layout,
        scripts: &'a [Script],
        resuming: Resuming,
    ) -> Result<Self, Errors> {
        let program = engine.project.program(&layout.tree)?;
        if !layout.is_a_tree() {
            return Err(damaged_agent(&program));
        }
        let matching = match_nodes(&layout.outline, &outline(&program));
        Ok(Self { engine, layout, scripts, resuming, program, matching })
    }

    pub fn revive(&self, record: &Record, profile: &Value) -> Result<Revived, Errors> {
        if !self.is_sound(record) || profile.weigh().is_err() {
            return Err(damaged_agent(&self.program));
        }
        let mut spawn = Spawn::seed(record.seed).entity(record.entity).profile(profile.clone());
        if let Some(group) = record.more.group {
            spawn = spawn.group(group);
        }
        let mut state = State::new(&self.program, spawn);
        state.rng = record.rng.clone();
        state.turn = record.turn;
        state.now = record.time.unwrap_or(0);
        state.has_ticked = record.time.is_some();
        state.dt = record.more.dt;
        state.inbox = record.events.clone();
        state.events = record.more.last_events.clone();
        move_keys(&self.program, &mut state, &self.keys(record), record.changes, &self.matching);
        let stopped = self.move_nodes(record, &mut state);
        self.move_tasks(record, &stopped, &mut state);
        self.owe_clean_up(record, &stopped, &mut state);

        let is_whole = |stopped: u32| {
            record.more.owed.iter().all(|clean_up| match clean_up {
                OwedRecord::Lua { node, closures, .. } => *node != stopped || closures.is_whole,
                _ => true,
            })
        };
        let restarted = stopped.iter().map(|&node| (self.place_of(node), is_whole(node))).collect();
        let resuming = record.more.in_lua.iter().filter(|old| !stopped.contains(old));
        let in_mid_run =
            resuming.filter_map(|&old| Some((self.matching.to_new[old as usize]?, old))).collect();
        Ok(Revived { agent: Agent::new(self.program.clone(), state), restarted, in_mid_run })
    }

    fn new_op(&self, old: u32) -> Option<&Op> {
        self.matching.to_new[old as usize].map(|node| &*self.program.nodes[node as usize].op)
    }

    fn is_edited(&self, old: u32) -> bool {
        let new = self.matching.to_new[old as usize]
            .map(|node| self.program.source(node).own_shape as u32);
        new != Some(self.layout.outline[old as usize].own_shape)
    }

    /// Whether the action that an `Action` or a `Service` was in the middle of can go on.
    fn action_goes_on(&self, record: &Record, old: u32) -> bool {
        let Some(Op::Action(call) | Op::Service { call, .. }) = self.new_op(old) else {
            return false;
        };
        if self.is_edited(old) {
            return false;
        } else if record.more.in_lua.contains(&old) {
            return self.resuming == Resuming::All;
        }
        match call.target {
            Target::Mock(_) => true,
            Target::Rust(leaf) => match self.engine.bindings.leaves[leaf as usize] {
                RustLeaf::Task(_) => record
                    .more
                    .tasks
                    .iter()
                    .flat_map(|tasks| &tasks.open)
                    .any(|task| task.node == old),
                _ => self.resuming != Resuming::None,
            },
            Target::Script(_) | Target::Inline(_) => false,
        }
    }

    /// Gives the old nodes that were running and cannot go on, in order. A service that only loses its action is one.
    fn move_nodes(&self, record: &Record, state: &mut State) -> Vec<u32> {
        let running: Vec<_> = record.running().collect();
        let restarts = |node| match self.new_op(node) {
            Some(Op::Action(_)) => !self.action_goes_on(record, node),
            Some(Op::ForEach { .. } | Op::PickBest(_) | Op::Subtree { .. } | Op::Guard(_)) => {
                self.is_edited(node)
            }
            _ => false,
        };
        let fates: FxHashMap<_, _> =
            fates(&self.layout.outline, &running, &self.matching, restarts).into_iter().collect();
        let mut nodes = record.node_states();
        let mut stopped = Vec::new();
        for (node, held) in &mut nodes {
            let is_stopped = fates.get(node).is_some_and(|&fate| fate != Fate::Kept);
            let is_serving =
                matches!(self.new_op(*node), Some(Op::Service { .. })) && held.cell.count != 0;
            let loses_action = is_serving && (is_stopped || !self.action_goes_on(record, *node));
            if is_stopped {
                held.mark = Mark::Idle;
            }
            if loses_action {
                // This makes the action due at once.
                held.cell = Cell { time: i64::MIN, ..Cell::default() };
            }
            if is_stopped || loses_action {
                stopped.push(*node);
            }
        }
        move_nodes(&self.program, state, nodes, &self.matching, |node| {
            fates.get(&node) == Some(&Fate::Restarted)
        });
        stopped
    }

    fn keys(&self, record: &Record) -> Vec<KeyState> {
        let keys = self.layout.keys.iter().zip(&record.keys).map(|(key, held)| KeyState {
            caller: key.caller,
            shared: key.shared,
            name: key.name.clone(),
            ty: key.ty,
            stored: Stored {
                value: held.value.clone(),
                changed: held.changed,
                written: held.written,
            },
        });
        keys.collect()
    }

    /// Finds the place of a task among the host's calls, unless the game no longer has it.
    fn task_named(&self, name: &str) -> Option<usize> {
        let calls = &self.engine.bindings.manifest.calls;
        calls.iter().position(|call| call.kind == CallKind::Task && call.signature.name == name)
    }

    fn move_tasks(&self, record: &Record, stopped: &[u32], state: &mut State) {
        let Some(saved) = &record.more.tasks else { return };
        let rare = state.rare();
        rare.tasks = Tasks {
            series: saved.series,
            started: saved.started,
            cancelled: saved.cancelled,
            open: Vec::new(),
        };
        for task in &saved.open {
            let Some(call) = self.task_named(&task.name) else { continue };
            let serial = task.serial;
            match self.matching.to_new[task.node as usize] {
                Some(node) if !stopped.contains(&task.node) => rare.tasks.open.push(OpenTask {
                    node,
                    call,
                    serial,
                    ending: task.ending.clone(),
                }),
                _ if task.ending.is_none() => {
                    rare.tasks.note_cancelled(serial);
                    rare.owed.push(Owed::Cancel { call, serial });
                }
                _ => {}
            }
        }
    }

    fn owe_clean_up(&self, record: &Record, stopped: &[u32], state: &mut State) {
        let mut owed = Vec::new();
        for stored in &record.more.owed {
            owed.extend(match stored {
                OwedRecord::Interrupt { node } => {
                    self.matching.to_new[*node as usize].map(|node| Owed::Interrupt { node })
                }
                OwedRecord::Cancel { task, serial } => {
                    self.task_named(task).map(|call| Owed::Cancel { call, serial: *serial })
                }
                OwedRecord::Lua { node, scripts, closures } => {
                    let scripts =
                        scripts.iter().map(|&place| self.scripts[place as usize].clone()).collect();
                    let clean_up = CleanUp { scripts, closures: closures.clone() };
                    Some(Owed::Lua { node: self.nearest(*node), clean_up })
                }
            });
        }
        let serving: FxHashSet<_> =
            record.nodes.iter().filter(|held| held.count != 0).map(|held| held.node).collect();
        for &old in stopped.iter().rev().filter(|old| !record.more.in_lua.contains(old)) {
            let has_clean_up = match self.new_op(old) {
                Some(Op::Action(_) | Op::State(_)) => true,
                Some(Op::Service { .. }) => serving.contains(&old),
                _ => false,
            };
            let new = self.matching.to_new[old as usize];
            owed.extend(new.filter(|_| has_clean_up).map(|node| Owed::Interrupt { node }));
        }
        if !owed.is_empty() {
            state.rare().owed.append(&mut owed);
        }
    }

    /// Finds the new node that an old one is, or else the nearest above it that is still there.
    fn nearest(&self, old: u32) -> u32 {
        let mut lineage =
            std::iter::successors(Some(old), |&node| self.layout.outline[node as usize].parent);
        lineage.find_map(|node| self.matching.to_new[node as usize]).unwrap_or(0)
    }

    fn place_of(&self, old: u32) -> NodePlace {
        let was = &self.layout.outline[old as usize];
        let label = was.name.as_ref().or(was.leaf.as_ref()).unwrap_or(&was.kind);
        NodePlace { label: label.to_string(), ..NodePlace::of(&self.program, self.nearest(old)) }
    }

    /// Whether a record holds together, as everything else here assumes.
    fn is_sound(&self, record: &Record) -> bool {
        let more = &record.more;
        let outline = &self.layout.outline;
        let is_node = |node: u32| (node as usize) < outline.len();
        let running: Vec<_> = record.running().collect();
        let runs = |node: u32| running.binary_search(&node).is_ok();
        let tasks = || more.tasks.iter().flat_map(|tasks| &tasks.open);
        let is_sound_clean_up = |clean_up: &OwedRecord| match clean_up {
            OwedRecord::Interrupt { node } => is_node(*node),
            OwedRecord::Cancel { .. } => true,
            OwedRecord::Lua { node, scripts, .. } => {
                is_node(*node) && scripts.iter().all(|&place| (place as usize) < self.scripts.len())
            }
        };
        let mut values =
            (record.nodes.iter().flat_map(|node| node.memory.values().chain([&node.items])))
                .chain(record.events.iter().chain(&more.last_events).map(|(_, payload)| payload))
                .chain(record.keys.iter().map(|key| &key.value))
                .chain(tasks().filter_map(|task| task.ending.as_ref()?.as_ref().ok()));
        record.nodes.is_sorted_by(|a, b| a.node < b.node)
            && record.nodes.iter().all(|node| is_node(node.node))
            && running.iter().all(|&node| outline[node as usize].parent.is_none_or(runs))
            && tasks().all(|task| runs(task.node))
            && more.in_lua.iter().all(|&node| is_node(node))
            && more.owed.iter().all(is_sound_clean_up)
            && (0..1 << 62).contains(&record.changes)
            && record.keys.len() == self.layout.keys.len()
            && self
                .layout
                .keys
                .iter()
                .zip(&record.keys)
                .all(|(key, held)| key.ty.accepts(&held.value))
            && values.all(|value| value.weigh().is_ok())
    }
}

fn damaged_agent(program: &Program) -> Errors {
    damaged(&program.frames[0].unit.file, "the saved agent of this tree").into()
}
