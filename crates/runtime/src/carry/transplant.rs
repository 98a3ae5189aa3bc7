//! Moves node state and keys into a new program, once what cannot go on has been stopped.

use rustc_hash::FxHashMap;

use super::Fate;
use super::matching::{Identity, Matching};
use crate::agent::{Cell, Extra, Mark, State};
use crate::blackboard::Stored;
use crate::program::{NO_NODE, Program};
use crate::{KeyType, Text};

/// What one node of the old program holds.
#[derive(Debug, Default, PartialEq)]
pub(super) struct NodeState {
    pub mark: Mark,
    pub cell: Cell,
    pub extra: Extra,
}

/// One key of the old program.
pub(super) struct KeyState {
    /// The `Subtree` node whose call it is private to.
    pub caller: Option<u32>,
    pub shared: bool,
    pub name: Text,
    pub ty: KeyType,
    pub stored: Stored,
}

/// Lists the nodes that hold anything, in order.
pub(super) fn node_states(program: &Program, state: &State) -> Vec<(u32, NodeState)> {
    let states = program.nodes.iter().zip(0..).map(|(step, node)| {
        let cell = state.cells.get(step.cell as usize).copied().unwrap_or_default();
        let extra = state.extras.get(&node).cloned().unwrap_or_default();
        (node, NodeState { mark: state.marks[node as usize], cell, extra })
    });
    states.filter(|(_, held)| *held != NodeState::default()).collect()
}

pub(super) fn key_states(program: &Program, state: &State) -> Vec<KeyState> {
    let keys = program.slots.iter().zip(&state.blackboard.slots).map(|(slot, stored)| KeyState {
        caller: caller_of(program, slot.frame),
        shared: slot.key.scope.spans_trees(),
        name: slot.key.name.as_str().into(),
        ty: slot.key.ty,
        stored: stored.clone(),
    });
    keys.collect()
}

fn caller_of(program: &Program, frame: u32) -> Option<u32> {
    Some(program.frames[frame as usize].caller).filter(|&caller| caller != NO_NODE)
}

/// Decides the fate of each running node of the old program, in order. `changed` tells the nodes that are
/// in place but whose run cannot go on.
pub(super) fn fates(
    old: &[Identity],
    running: &[u32],
    matching: &Matching,
    changed: impl Fn(u32) -> bool,
) -> Vec<(u32, Fate)> {
    let displaced = running.iter().filter(|&&node| !matching.in_place[node as usize]);
    let mut fates: FxHashMap<u32, Fate> =
        displaced.filter_map(|&node| Some((old[node as usize].parent?, Fate::Restarted))).collect();
    for &node in running {
        let above = old[node as usize].parent.and_then(|parent| fates.get(&parent));
        let fate =
            if !matching.in_place[node as usize] || above.is_some_and(|&fate| fate != Fate::Kept) {
                Fate::Halted
            } else if fates.contains_key(&node) || changed(node) {
                Fate::Restarted
            } else {
                Fate::Kept
            };
        fates.insert(node, fate);
    }
    running.iter().map(|&node| (node, fates[&node])).collect()
}

/// Fills a fresh state. `starts_over` tells the old nodes that must forget their place.
pub(super) fn move_nodes(
    program: &Program,
    state: &mut State,
    nodes: Vec<(u32, NodeState)>,
    matching: &Matching,
    starts_over: impl Fn(u32) -> bool,
) {
    for (old, NodeState { mark, mut cell, extra }) in nodes {
        let Some(node) = matching.to_new[old as usize] else { continue };
        if matching.in_place[old as usize] {
            state.marks[node as usize] = mark;
        }
        let child = matching.to_new.get(cell.child as usize).copied().flatten();
        let still_ours =
            |&child: &u32| program.origins[child as usize].parent == node && !starts_over(old);
        cell.child = child.filter(still_ours).unwrap_or(NO_NODE);
        if let Some(kept) = state.cells.get_mut(program.nodes[node as usize].cell as usize) {
            *kept = cell;
        }
        if extra != Extra::default() {
            state.extras.insert(node, extra);
        }
    }
}

/// Fills a fresh blackboard. A key is kept if its name and type match and it can still hold its value. One that was never
/// written takes its new default.
pub(super) fn move_keys(
    program: &Program,
    state: &mut State,
    keys: &[KeyState],
    changes: i64,
    matching: &Matching,
) {
    let by_name: FxHashMap<_, _> = keys
        .iter()
        .filter_map(|key| {
            let caller = key.caller.map_or(Some(None), |caller| {
                matching.to_new.get(caller as usize).copied().flatten().map(Some)
            })?;
            Some(((caller, key.shared, &*key.name), key))
        })
        .collect();
    let now = changes.saturating_add(1);
    state.blackboard.changes = now;
    for (slot, fresh) in program.slots.iter().zip(&mut state.blackboard.slots) {
        let caller = caller_of(program, slot.frame);
        let shared = slot.key.scope.spans_trees();
        let earlier = [shared, !shared]
            .into_iter()
            .find_map(|shared| by_name.get(&(caller, shared, &*slot.key.name)));
        let fits = |earlier: &KeyState| {
            earlier.ty == slot.key.ty && slot.key.check(earlier.stored.value.clone()).is_ok()
        };
        match earlier.filter(|earlier| fits(earlier)) {
            Some(earlier) if earlier.stored.written || earlier.stored.value == fresh.value => {
                *fresh = earlier.stored.clone()
            }
            _ => fresh.changed = now,
        }
    }
}
