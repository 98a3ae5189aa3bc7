//! Turns an agent's record into the trees and ticks that a debugger shows.

use std::collections::BTreeMap;

use super::protocol::{Activity, AgentInfo, Tick, Tree};
use crate::recording::{Cause, Entry, RecordedProgram, Start, Step};
use crate::trace::{Input, Role};
use crate::{Family, Kind, LogKind, Recording, Status, Traced, Value};

/// A tree or a tick for a debugger to show.
#[derive(Clone, Debug)]
pub enum Shown {
    /// The agent's tree, as at first or after a reload.
    Tree(Tree),
    /// A tick, and where it is in the record.
    Tick(Tick, TickPlace),
}

/// Where a tick is in a record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TickPlace {
    /// The tick's number among those of its agent, from 1.
    pub tick: u64,
    /// The tick's number among those of all the agents.
    pub order: u64,
    /// How many steps a game that can be played again had taken before it.
    pub frame: u64,
    /// Whether it can be run again.
    pub can_rerun: bool,
}

/// Goes through one agent's record, which may grow meanwhile.
#[derive(Debug)]
pub struct Viewer {
    agent: u64,
    /// How many of its entries have been gone through, with those that have been forgotten since.
    seen: usize,
    program: Option<u32>,
    keys: Vec<Value>,
    forced: BTreeMap<usize, bool>,
    /// What has happened since the last tick, which is shown with the next.
    next: Tick,
    /// Whether the start of a Rust action is shown as a command.
    pub shows_actions: bool,
}

impl Viewer {
    /// Begins at an agent's first entry.
    pub fn of(agent: u64) -> Self {
        Self {
            agent,
            seen: 0,
            program: None,
            keys: Vec::new(),
            forced: BTreeMap::new(),
            next: Tick::default(),
            shows_actions: true,
        }
    }

    /// Gives what is new since the last call.
    pub fn catch_up(&mut self, recording: &Recording) -> Vec<Shown> {
        let Some(track) = recording.tracks.get(&self.agent) else { return Vec::new() };
        let mut shown = Vec::new();
        let first = self.seen.saturating_sub(track.forgotten);
        for (place, entry) in track.entries.iter().enumerate().skip(first) {
            match entry {
                Entry::Start(start) => shown.extend(self.start(start, recording).map(Shown::Tree)),
                &Entry::Input(Input::Force { node, succeeds }) => match succeeds {
                    Some(succeeds) => _ = self.forced.insert(node as usize, succeeds),
                    None => _ = self.forced.remove(&(node as usize)),
                },
                Entry::Input(_) => {}
                Entry::Keys(changed) => {
                    for (key, value) in changed {
                        self.set(*key as usize, value);
                    }
                }
                Entry::Step(step) => {
                    let Some(program) = self.program else { continue };
                    self.add(step, &recording.programs[&program]);
                    if step.is_tick() {
                        let Step { tick, order, frame, .. } = *step;
                        let can_rerun = track.origin_of(place).is_some();
                        shown.push(Shown::Tick(
                            self.take(),
                            TickPlace { tick, order, frame, can_rerun },
                        ));
                    }
                }
            }
        }
        self.seen = track.forgotten + track.entries.len();
        shown
    }

    /// Gives the keys that have been set since the last tick, for an agent that is paused and so takes no other.
    pub fn take_keys(&mut self) -> Option<Tick> {
        let keys = std::mem::take(&mut self.next.keys);
        let forced = self.forced();
        (!keys.is_empty()).then(|| Tick { time: self.next.time, keys, forced, ..Tick::default() })
    }

    /// Gives the nodes that are forced now, and whether each succeeds.
    pub fn forced(&self) -> Vec<(usize, bool)> {
        self.forced.iter().map(|(&node, &succeeds)| (node, succeeds)).collect()
    }

    /// Gives the tree with its keys as they are now.
    pub fn tree(&self, recording: &Recording) -> Option<Tree> {
        let program = &recording.programs[&self.program?];
        let nodes = program.nodes.iter().map(|node| {
            (node.parent, node.kind.clone(), node.label.clone(), (node.file.clone(), node.position))
        });
        let keys = program.keys.iter().zip(&self.keys);
        Some(Tree {
            agent: self.agent,
            files: recording.files_of(program).clone(),
            nodes: nodes.collect(),
            keys: keys
                .map(|(key, value)| (key.tree.clone(), key.name.clone(), value.clone()))
                .collect(),
        })
    }

    fn start(&mut self, start: &Start, recording: &Recording) -> Option<Tree> {
        self.forced =
            start.forced.iter().map(|&(node, succeeds)| (node as usize, succeeds)).collect();
        if start.follows_gap && self.program.is_some() {
            self.next.log.push((
                LogKind::Print,
                None,
                "some ticks before this one are not on record".to_owned(),
            ));
        }
        if self.program.replace(start.program) == Some(start.program) {
            for (key, value) in start.checkpoint.keys().enumerate() {
                self.set(key, value);
            }
            return None;
        }
        self.keys = start.checkpoint.keys().cloned().collect();
        // The rest goes by the old tree's nodes and keys.
        self.next = Tick {
            time: self.next.time,
            log: std::mem::take(&mut self.next.log),
            ..Tick::default()
        };
        self.tree(recording)
    }

    fn set(&mut self, key: usize, value: &Value) {
        if let Some(known) = self.keys.get_mut(key).filter(|known| *known != value) {
            known.clone_from(value);
            self.next.keys.retain(|(other, _)| *other != key);
            self.next.keys.push((key, value.clone()));
        }
    }

    fn add(&mut self, step: &Step, program: &RecordedProgram) {
        let next = &mut self.next;
        next.time = crate::clock::seconds(step.clock);
        next.fault = step.fault.as_deref().cloned();
        for (kind, node, text) in &step.log {
            let node = &program.nodes[*node as usize];
            next.log.push((*kind, Some((node.file.clone(), node.position)), text.clone()));
        }
        if step.cause == Cause::Reload {
            return;
        }
        next.costs.extend(step.costs.iter().map(|&(node, cost)| (node as usize, cost as u64)));
        let starts =
            step.leaves.iter().filter(|leaf| leaf.role == Role::Start && self.shows_actions);
        let mut starts = starts.peekable();
        for (place, (node, traced)) in step.traced().enumerate() {
            if step.hit == Some(place) {
                next.hit = Some(next.trace.len());
            }
            next.trace.push((node as usize, traced.clone()));
            if let Some(start) = starts.next_if(|start| start.node == node) {
                let name = start.name.clone();
                let args = start.args.clone();
                next.trace
                    .push((node as usize, Traced::Called { name, args, result: Ok(true.into()) }));
            }
        }
    }

    fn take(&mut self) -> Tick {
        let empty = Tick { time: self.next.time, ..Tick::default() };
        Tick { forced: self.forced(), ..std::mem::replace(&mut self.next, empty) }
    }
}

/// A node's parent, its kind and its label.
pub(super) type Outline<'a> = (Option<usize>, &'a str, &'a str);

impl Activity {
    /// Follows a tick from the root down, each time into the child that was ticked last.
    pub(super) fn of<'a>(
        name: String,
        trace: impl DoubleEndedIterator<Item = (u32, &'a Traced)>,
        node_at: impl Fn(usize) -> Outline<'a>,
    ) -> Self {
        let mut path: Vec<(usize, Status)> = Vec::new();
        for (node, traced) in trace.rev() {
            if let Traced::Ticked(status) = traced
                && node_at(node as usize).0 == path.last().map(|&(above, _)| above)
            {
                path.push((node as usize, *status));
            }
        }
        let Some(&(last, status)) = path.last() else { return Self { name, ..Self::default() } };
        let mut nodes = path.iter().map(|&(node, _)| node_at(node));
        let is_decorator =
            |kind| Kind::named(kind).is_some_and(|kind| kind.family == Family::Decorator);
        let branch =
            nodes.clone().skip(1).find(|&(_, kind, _)| kind == "State" || !is_decorator(kind));
        Self {
            name,
            branch: branch.unwrap_or(node_at(last)).2.to_owned(),
            state: nodes.rfind(|&(_, kind, _)| kind == "State").map(|(.., label)| label.to_owned()),
            node: node_at(last).2.to_owned(),
            status: Some(status),
        }
    }
}

impl Recording {
    /// Says what each agent was doing in the frame of a tick, by that tick's order among all the agents'.
    #[doc(hidden)]
    pub fn agents_around(&self, order: u64) -> Vec<AgentInfo> {
        let mut agents = Vec::new();
        for track in self.tracks.values() {
            let nearest = track.ticks().min_by_key(|(_, step)| step.order.abs_diff(order));
            let Some(start) = track.start_before(nearest.map_or(0, |(place, _)| place)) else {
                continue;
            };
            let program = &self.programs[&start.program];
            let node_at = |node: usize| {
                let node = &program.nodes[node];
                (node.parent, &*node.kind, &*node.label)
            };
            let step = nearest.map(|(_, step)| step);
            let name = track.agent.name.clone();
            agents.push(AgentInfo {
                id: track.agent.id,
                entity: track.agent.entity,
                tree: program.layout.tree.clone(),
                // It is what a recording is most often opened for, so it shows at every moment.
                fault: track
                    .steps()
                    .rev()
                    .find_map(|(_, step)| Some(step.fault.as_ref()?.to_string())),
                activity: Some(Activity::of(
                    name,
                    step.into_iter().flat_map(Step::traced),
                    node_at,
                )),
            });
        }
        agents.sort_by_key(|agent| agent.entity);
        agents
    }
}
