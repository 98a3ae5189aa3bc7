//! What both kinds of save hold of an agent, and how it is taken down.

use std::collections::BTreeMap;

use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};

use crate::agent::{Cell, Extra, Mark, Owed, Tasks};
use crate::carry::matching::{Identity, match_nodes, outline};
use crate::carry::transplant::{KeyState, NodeState, key_states, node_states};
use crate::engine::Engine;
use crate::lua::{CleanUp, Closures, Script};
use crate::program::NO_NODE;
use crate::{Agent, KeyType, Program, Text, Value};

/// What all the agents of one tree have in common.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Layout {
    pub tree: String,
    pub(super) outline: Vec<Identity>,
    pub(super) keys: Vec<KeyName>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct KeyName {
    pub name: Text,
    pub caller: Option<u32>,
    pub shared: bool,
    pub ty: KeyType,
}

/// One agent. Its nodes and keys go by their places in its layout.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Record {
    pub seed: u64,
    pub entity: u64,
    pub rng: Pcg32,
    /// Nanoseconds, or nothing before the first tick.
    pub time: Option<i64>,
    pub turn: u32,
    /// The events that wait for the agent's next tick.
    pub events: Vec<(Text, Value)>,
    pub changes: i64,
    pub keys: Vec<KeyRecord>,
    pub nodes: Vec<NodeRecord>,
    pub more: More,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct KeyRecord {
    pub value: Value,
    pub changed: i64,
    pub written: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct NodeRecord {
    pub node: u32,
    pub mark: Mark,
    pub child: Option<u32>,
    pub count: u32,
    pub time: i64,
    pub memory: BTreeMap<Text, Value>,
    pub items: Value,
}

/// What a saved agent of the first format lacks.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct More {
    /// The step and the events of its last tick, which clean-up between two ticks can see.
    pub dt: i64,
    pub last_events: Vec<(Text, Value)>,
    pub group: Option<u64>,
    /// Each draw for an `up_to`, and how often each mock has been ticked, by node.
    pub draws: Vec<(u32, u32)>,
    pub mock_ticks: Vec<(u32, u64)>,
    pub tasks: Option<TasksRecord>,
    /// The nodes whose Lua action is in mid-run.
    pub in_lua: Vec<u32>,
    pub owed: Vec<OwedRecord>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct TasksRecord {
    pub series: u32,
    pub started: u32,
    pub cancelled: u32,
    pub open: Vec<TaskRecord>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct TaskRecord {
    pub node: u32,
    pub name: Text,
    pub serial: u32,
    pub ending: Option<Result<Value, String>>,
}

/// An [`Owed`] as it is stored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum OwedRecord {
    Interrupt {
        node: u32,
    },
    Cancel {
        task: Text,
        serial: u32,
    },
    /// `scripts` has the place among the save's own of each script that the closures come from.
    Lua {
        node: u32,
        scripts: Vec<u32>,
        closures: Closures,
    },
}

impl Layout {
    pub fn of(Agent { program, state, .. }: &Agent) -> Self {
        let name = |KeyState { caller, shared, name, ty, .. }| KeyName { name, caller, shared, ty };
        let keys = key_states(program, state).into_iter().map(name).collect();
        Self { tree: program.tree().to_owned(), outline: outline(program), keys }
    }

    pub fn is_a_tree(&self) -> bool {
        let mut nodes = self.outline.iter().zip(0..);
        nodes.all(|(node, index)| node.parent.map_or(index == 0, |parent| parent < index))
    }

    /// Finds one of its nodes in a program that may have been edited since. It must be a tree.
    pub fn find_node(&self, node: u32, program: &Program) -> Option<u32> {
        if node == 0 {
            return Some(0);
        }
        *match_nodes(&self.outline, &outline(program)).to_new.get(node as usize)?
    }
}

impl Record {
    /// `scripts` gains those that the agent's clean-up comes from.
    pub fn of(engine: &Engine, agent: &Agent, scripts: &mut Vec<Script>) -> Self {
        let mut record = Self::without_clean_up(engine, agent);
        record.more.owed = owed_records(engine, agent, &record.more.in_lua, scripts);
        record
    }

    pub fn without_clean_up(engine: &Engine, agent: &Agent) -> Self {
        let Agent { program, state, .. } = agent;
        let keys = state.blackboard.slots.iter().map(|stored| KeyRecord {
            value: stored.value.clone(),
            changed: stored.changed,
            written: stored.written,
        });
        let mut more = More {
            dt: state.dt,
            last_events: state.events.clone(),
            group: agent.group(),
            tasks: state.rare.as_ref().and_then(|rare| TasksRecord::of(engine, &rare.tasks)),
            in_lua: state.runs.keys().copied().collect(),
            ..More::default()
        };
        more.in_lua.sort_unstable();
        let mut nodes = Vec::new();
        for (node, NodeState { mark, cell, extra }) in node_states(program, state) {
            if extra.draw != 0 {
                more.draws.push((node, extra.draw));
            }
            if extra.mock_ticks != 0 {
                more.mock_ticks.push((node, extra.mock_ticks as u64));
            }
            let child = (cell.child != NO_NODE).then_some(cell.child);
            let Extra { memory, items, .. } = extra;
            nodes.push(NodeRecord {
                node,
                mark,
                child,
                count: cell.count,
                time: cell.time,
                memory,
                items,
            });
        }
        Self {
            seed: state.seed,
            entity: state.entity,
            rng: state.rng.clone(),
            time: state.has_ticked.then_some(state.now),
            turn: state.turn,
            events: state.inbox.clone(),
            changes: state.blackboard.changes,
            keys: keys.collect(),
            nodes,
            more,
        }
    }

    pub fn running(&self) -> impl Iterator<Item = u32> {
        self.nodes.iter().filter(|node| node.mark == Mark::Running).map(|node| node.node)
    }

    /// What each node holds, in order.
    pub fn node_states(&self) -> Vec<(u32, NodeState)> {
        let draws: BTreeMap<_, _> = self.more.draws.iter().copied().collect();
        let mock_ticks: BTreeMap<_, _> = self.more.mock_ticks.iter().copied().collect();
        let state_of = |saved: &NodeRecord| {
            let weights =
                saved.memory.iter().map(|(name, value)| Extra::weigh(name, value).unwrap_or(0));
            let extra = Extra {
                memory: saved.memory.clone(),
                memory_bytes: weights.sum(),
                items: saved.items.clone(),
                mock_ticks: mock_ticks.get(&saved.node).map_or(0, |&ticks| ticks as u32 as usize),
                draw: draws.get(&saved.node).copied().unwrap_or(0),
            };
            let cell = Cell {
                child: saved.child.unwrap_or(NO_NODE),
                count: saved.count,
                time: saved.time,
            };
            (saved.node, NodeState { mark: saved.mark, cell, extra })
        };
        self.nodes.iter().map(state_of).collect()
    }
}

fn call_name(engine: &Engine, call: usize) -> Text {
    engine.bindings.manifest.calls[call].signature.name.as_str().into()
}

impl TasksRecord {
    fn of(engine: &Engine, tasks: &Tasks) -> Option<Self> {
        let open = tasks.open.iter().map(|task| TaskRecord {
            node: task.node,
            name: call_name(engine, task.call),
            serial: task.serial,
            ending: task.ending.clone(),
        });
        let Tasks { series, started, cancelled, .. } = *tasks;
        (started > 0).then(|| Self { series, started, cancelled, open: open.collect() })
    }
}

/// Lists what the agent still owes from an earlier load, and then the clean-up of its Lua actions, the innermost first.
pub(super) fn owed_records(
    engine: &Engine,
    agent: &Agent,
    in_lua: &[u32],
    scripts: &mut Vec<Script>,
) -> Vec<OwedRecord> {
    let mut store = |node: u32, clean_up: CleanUp| {
        let mut place_of = |script: Script| {
            let place = scripts.iter().position(|known| *known == script);
            place.unwrap_or_else(|| {
                scripts.push(script);
                scripts.len() - 1
            }) as u32
        };
        let places = clean_up.scripts.into_iter().map(&mut place_of).collect();
        OwedRecord::Lua { node, scripts: places, closures: clean_up.closures }
    };
    let mut records = Vec::new();
    for owed in agent.state.rare.iter().flat_map(|rare| &rare.owed) {
        records.push(match owed {
            &Owed::Interrupt { node } => OwedRecord::Interrupt { node },
            &Owed::Cancel { call, serial } => {
                OwedRecord::Cancel { task: call_name(engine, call), serial }
            }
            Owed::Lua { node, clean_up } => store(*node, clean_up.clone()),
        });
    }
    let vm = &engine.lanes[usize::from(agent.lane)].vm;
    for &node in in_lua.iter().rev() {
        if let Some(clean_up) = vm.save_clean_up(agent, node) {
            records.push(store(node, clean_up));
        }
    }
    records
}
