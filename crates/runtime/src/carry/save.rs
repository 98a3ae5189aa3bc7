//! An agent as plain data, for saved games.
//!
//! These structs are a stored format. They name nodes by identity, not by their place in a program,
//! so a save still loads after its tree has been edited.

use std::collections::BTreeMap;

use rand_pcg::Pcg32;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Deserializer, Serialize, de};

use super::Fate;
use super::matching::{Identity, match_nodes, outline};
use super::transplant::{
    KeyState, NodeState, fates, key_states, move_keys, move_nodes, node_states,
};
use crate::agent::{Cell, Extra, Mark, State};
use crate::blackboard::Stored;
use crate::program::NO_NODE;
use crate::program::op::Op;
use crate::{Agent, Diagnostic, Errors, KeyType, Project, Spawn, Text, Value};

const FORMAT: u32 = 1;

/// An agent's state, to store with serde in any format. See [`Runtime::save`](crate::Runtime::save).
///
/// Deserialising one that a newer release wrote fails with a message that says so.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedAgent {
    /// First, so that it is checked before anything that a newer release may have changed.
    #[serde(deserialize_with = "known_format")]
    format: u32,
    tree: String,
    seed: u64,
    entity: u64,
    profile: Value,
    rng: Pcg32,
    /// Nanoseconds, or nothing before the first tick.
    time: Option<i64>,
    turn: u32,
    events: Vec<(Text, Value)>,
    changes: i64,
    keys: Vec<SavedKey>,
    outline: Vec<Identity>,
    nodes: Vec<SavedNode>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedKey {
    name: Text,
    caller: Option<u32>,
    shared: bool,
    ty: KeyType,
    value: Value,
    changed: i64,
    written: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedNode {
    node: u32,
    mark: Mark,
    child: Option<u32>,
    count: u32,
    time: i64,
    memory: BTreeMap<Text, Value>,
    items: Value,
}

fn known_format<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    match u32::deserialize(deserializer)? {
        FORMAT => Ok(FORMAT),
        other => Err(de::Error::custom(format_args!(
            "this agent was saved in format {other}, and this release reads format {FORMAT}; it needs a newer release of Tickwright"
        ))),
    }
}

impl SavedAgent {
    pub(crate) fn of(Agent { program, state }: &Agent) -> Self {
        let keys = key_states(program, state).into_iter().map(
            |KeyState { caller, shared, name, ty, stored }| SavedKey {
                name,
                caller,
                shared,
                ty,
                value: stored.value,
                changed: stored.changed,
                written: stored.written,
            },
        );
        let nodes = node_states(program, state).into_iter().map(
            |(node, NodeState { mark, cell, extra })| SavedNode {
                node,
                mark,
                child: (cell.child != NO_NODE).then_some(cell.child),
                count: cell.count,
                time: cell.time,
                memory: extra.memory,
                items: extra.items,
            },
        );
        Self {
            format: FORMAT,
            tree: program.tree().to_owned(),
            seed: state.seed,
            entity: state.entity,
            profile: state.profile.clone(),
            rng: state.rng.clone(),
            time: state.has_ticked.then_some(state.now),
            turn: state.turn,
            events: state.inbox.clone(),
            changes: state.blackboard.changes,
            keys: keys.collect(),
            outline: outline(program),
            nodes: nodes.collect(),
        }
    }

    pub(crate) fn revive(&self, project: &Project) -> Result<Agent, Errors> {
        let program = project.program(&self.tree)?;
        if !self.is_sound() {
            return Err(Diagnostic::error(
                "damaged-save",
                &program.frames[0].unit.file,
                "the saved agent of this tree is damaged",
            )
            .into());
        }
        let matching = match_nodes(&self.outline, &outline(&program));
        let new_op =
            |old: u32| matching.to_new[old as usize].map(|node| &*program.nodes[node as usize].op);
        let running: Vec<_> = self.running().collect();
        let is_edited = |old: u32| {
            let new =
                matching.to_new[old as usize].map(|node| program.source(node).own_shape as u32);
            new != Some(self.outline[old as usize].own_shape)
        };
        let restarts = |node| match new_op(node) {
            Some(Op::Action(_) | Op::Wait(_) | Op::WaitForEvent { .. }) => true,
            Some(Op::ForEach { .. } | Op::PickBest(_) | Op::Subtree { .. } | Op::Guard(_)) => {
                is_edited(node)
            }
            _ => false,
        };
        let fates: FxHashMap<_, _> =
            fates(&self.outline, &running, &matching, restarts).into_iter().collect();
        let nodes = self.nodes.iter().map(|saved| {
            let mut held = saved.state();
            if fates.get(&saved.node).is_some_and(|&fate| fate != Fate::Kept) {
                held.mark = Mark::Idle;
            }
            // A service's action is a running leaf too: make it due at once.
            if matches!(new_op(saved.node), Some(Op::Service { .. })) && held.cell.count != 0 {
                held.cell = Cell { time: i64::MIN, ..Cell::default() };
            }
            (saved.node, held)
        });

        let mut state = State::new(
            &program,
            Spawn::seed(self.seed).entity(self.entity).profile(self.profile.clone()),
        );
        (state.rng, state.turn, state.inbox) = (self.rng.clone(), self.turn, self.events.clone());
        (state.now, state.has_ticked) = (self.time.unwrap_or(0), self.time.is_some());
        move_nodes(&program, &mut state, nodes.collect(), &matching, |node| {
            fates.get(&node) == Some(&Fate::Restarted)
        });
        let keys: Vec<_> = self.keys.iter().map(SavedKey::state).collect();
        move_keys(&program, &mut state, &keys, self.changes, &matching);
        Ok(Agent { program, state })
    }

    fn running(&self) -> impl Iterator<Item = u32> {
        self.nodes.iter().filter(|node| node.mark == Mark::Running).map(|node| node.node)
    }

    /// Whether the data holds together, as everything after this assumes.
    fn is_sound(&self) -> bool {
        let parents_come_first = self
            .outline
            .iter()
            .zip(0..)
            .all(|(node, index)| node.parent.map_or(index == 0, |parent| parent < index));
        let in_order = self.nodes.is_sorted_by(|a, b| a.node < b.node)
            && self.nodes.iter().all(|node| (node.node as usize) < self.outline.len());
        let running: Vec<_> = self.running().collect();
        let parent_runs = |&node: &u32| {
            self.outline[node as usize]
                .parent
                .is_none_or(|parent| running.binary_search(&parent).is_ok())
        };
        let values = self.nodes.iter().flat_map(|node| node.memory.values().chain([&node.items]));
        let mut values = values
            .chain(self.events.iter().map(|(_, payload)| payload))
            .chain(self.keys.iter().map(|key| &key.value))
            .chain([&self.profile]);
        parents_come_first
            && in_order
            && running.iter().all(parent_runs)
            && (0..1 << 62).contains(&self.changes)
            && self.keys.iter().all(|key| key.ty.accepts(&key.value))
            && values.all(|value| value.weigh().is_ok())
    }
}

impl SavedNode {
    fn state(&self) -> NodeState {
        let memory_bytes =
            self.memory.iter().map(|(name, value)| Extra::weigh(name, value).unwrap_or(0)).sum();
        NodeState {
            mark: self.mark,
            cell: Cell { child: self.child.unwrap_or(NO_NODE), count: self.count, time: self.time },
            extra: Extra {
                memory: self.memory.clone(),
                memory_bytes,
                items: self.items.clone(),
                mock_ticks: 0,
            },
        }
    }
}

impl SavedKey {
    fn state(&self) -> KeyState {
        let stored =
            Stored { value: self.value.clone(), changed: self.changed, written: self.written };
        KeyState {
            caller: self.caller,
            shared: self.shared,
            name: self.name.clone(),
            ty: self.ty,
            stored,
        }
    }
}
