//! What a debugger, a scenario or the lab does with the agents of a match.
//!
//! In real time, the first seat stands for the one agent that is being watched, and the other seats have none.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use tickwright_runtime::{
    Agent, AgentId, Fault, LogLine, NodeId, Project, Runtime, Text, Value, tree_name,
};
use tickwright_world::engine::Position;
use tickwright_world::{Actor, Host};

use super::{Match, Seats};
use crate::players::Tracing;
use crate::sandbox::Sandbox;

const NO_TREE: &str = "no tree sits in that seat";

/// Gives each expansion of the node at a place in a tree's file.
fn expansions(agent: &Agent, tree: &str, position: usize) -> Result<Vec<NodeId>, String> {
    let program = agent.program();
    let name = tree_name(tree);
    let is_it = |&node: &NodeId| {
        program.node(node).position == position && tree_name(program.node(node).file) == name
    };
    let nodes: Vec<_> = program.nodes().filter(is_it).collect();
    if nodes.is_empty() {
        return Err(format!("that part of `{name}` is not in the tree that this seat runs"));
    }
    Ok(nodes)
}

impl Match {
    pub(crate) fn find(&self, seat: usize) -> Option<(&Runtime<Host>, AgentId)> {
        match &self.seats {
            Seats::Players(players) => {
                players.get(seat)?.tree().map(|tree| (&tree.runtime, tree.agent))
            }
            Seats::Crowd(crowd) => crowd.find(self.host.watched.filter(|_| seat == 0)?),
        }
    }

    /// In real time, `actor` says which agent is meant, if not the one being watched.
    pub(crate) fn find_mut(
        &mut self,
        seat: usize,
        actor: Option<usize>,
    ) -> Result<(&mut Runtime<Host>, AgentId, &mut Host), String> {
        let found = match &mut self.seats {
            Seats::Players(players) => players
                .get_mut(seat)
                .and_then(|player| player.tree_mut())
                .map(|tree| (&mut tree.runtime, tree.agent)),
            Seats::Crowd(crowd) => actor
                .or(self.host.watched.filter(|_| seat == 0))
                .and_then(|actor| crowd.runtime_of(actor)),
        };
        let (runtime, agent) =
            found.ok_or(if actor.is_some() { "there is no such agent" } else { NO_TREE })?;
        Ok((runtime, agent, &mut self.host))
    }

    /// Gives the agent in a seat, if a tree sits there. In real time, the first seat has the one being watched.
    pub fn agent(&self, seat: usize) -> Option<&Agent> {
        self.find(seat).map(|(runtime, agent)| runtime.agent(agent))
    }

    /// Gives every agent that runs the tree of a seat's player. In real time, each comes with its actor.
    pub(crate) fn playing_for(&self, seat: usize) -> Vec<(Option<usize>, &Agent)> {
        match &self.seats {
            Seats::Players(_) => self.agent(seat).map(|agent| (None, agent)).into_iter().collect(),
            Seats::Crowd(crowd) => {
                crowd.playing_for(seat).map(|(actor, agent)| (Some(actor), agent)).collect()
            }
        }
    }

    /// In real time, gives the id of the first actor that runs the tree of a seat's player.
    pub fn actor_of(&self, seat: usize) -> Option<usize> {
        self.playing_for(seat).first()?.0
    }

    /// In real time, gives the id of the actor whose tree the first seat shows.
    pub fn watched(&self) -> Option<usize> {
        self.host.watched
    }

    pub(crate) fn watched_actor(&self) -> Option<&Actor> {
        let Seats::Crowd(crowd) = &self.seats else { return None };
        crowd.actor(self.host.watched?)
    }

    /// Gives the path of each tree and script that an agent runs, with who runs it: a seat, or in real time an actor.
    /// Of several, that is the one being watched, or else the first.
    pub fn files_in_play(&self) -> BTreeMap<String, usize> {
        let runners: Vec<_> = match &self.seats {
            Seats::Players(_) => {
                (0..self.setup.seats()).filter_map(|seat| Some((seat, self.find(seat)?))).collect()
            }
            Seats::Crowd(crowd) => {
                let actors = self.host.watched.into_iter().chain(crowd.actors());
                actors.filter_map(|actor| Some((actor, crowd.find(actor)?))).collect()
            }
        };
        let mut programs = BTreeSet::new();
        let mut files = BTreeMap::new();
        for (runner, (runtime, agent)) in runners {
            let program = runtime.agent(agent).program();
            if programs.insert(Arc::as_ptr(program)) {
                for file in runtime.project().files_behind(program) {
                    files.entry(file.to_owned()).or_insert(runner);
                }
            }
        }
        files
    }

    pub(crate) fn project_in(&self, seat: usize) -> Option<&Project> {
        Some(self.find(seat)?.0.project())
    }

    /// Sets what a [sandbox](crate::sandbox) answers.
    pub(crate) fn answer(&mut self, name: &str, answer: Value) -> Result<(), String> {
        if !self.setup.is_sandbox {
            return Err("only a sandbox is answered by hand".to_owned());
        }
        self.host.state_mut::<Sandbox>().set_answer(name, answer)
    }

    /// Gives the fault that the match is waiting on, and the seat in which a debugger finds it. A tree can fault in the
    /// very tick that passes the turn or wins, so that need not be the mover. Once the rules have made a
    /// [mistake](Self::mistake), no tree is to blame.
    pub fn fault(&self) -> Option<(usize, &Fault)> {
        let fault = match &self.seats {
            Seats::Players(players) => {
                (0..players.len()).find_map(|seat| Some((seat, self.agent(seat)?.fault()?)))
            }
            Seats::Crowd(crowd) => crowd.fault().map(|(_, fault)| (0, fault)),
        };
        fault.filter(|_| self.mistake().is_none())
    }

    /// Gives the seat that is to blame for that fault. Nobody is if it was an actor's that is on no side.
    pub(crate) fn faulty_seat(&self) -> Option<usize> {
        match &self.seats {
            Seats::Players(_) => self.fault().map(|(seat, _)| seat),
            Seats::Crowd(crowd) => crowd.fault()?.0.seat,
        }
    }

    /// Turns the [trace](Agent::trace) of each seat's agent on or off.
    pub fn set_tracing(&mut self, on: bool) {
        self.trace(if on { Tracing::Watched } else { Tracing::Nobody });
    }

    pub(crate) fn trace(&mut self, tracing: Tracing) {
        self.tracing = tracing;
        match &mut self.seats {
            Seats::Crowd(crowd) => crowd.set_tracing(tracing, self.host.watched),
            Seats::Players(players) => {
                for tree in players.iter_mut().filter_map(|player| player.tree_mut()) {
                    tree.runtime.set_tracing(tree.agent, tracing != Tracing::Nobody);
                }
            }
        }
    }

    /// Takes what a seat's tree has logged since the last call. In real time, the first seat has every agent's lines. It
    /// also has what a world's rules print.
    pub fn drain_log(&mut self, seat: usize) -> impl Iterator<Item = LogLine> {
        self.take_log(seat).into_iter().map(|(_, line)| line)
    }

    /// Drains the log as [`drain_log`](Self::drain_log) does. In real time, each line comes with the name of its actor.
    pub(crate) fn take_log(&mut self, seat: usize) -> Vec<(Option<Text>, LogLine)> {
        let mut lines = match &mut self.seats {
            Seats::Crowd(crowd) if seat == 0 => crowd.take_log(),
            Seats::Crowd(_) => Vec::new(),
            Seats::Players(players) => {
                let tree = players.get_mut(seat).and_then(|player| player.tree_mut());
                tree.into_iter()
                    .flat_map(|tree| tree.runtime.drain_log())
                    .map(|line| (None, line))
                    .collect()
            }
        };
        for mut line in
            self.position().filter(|_| seat == 0).map(Position::take_output).unwrap_or_default()
        {
            line.text.insert_str(0, "the rules print: ");
            lines.push((None, line));
        }
        lines
    }

    pub(crate) fn set(
        &mut self,
        seat: usize,
        actor: Option<usize>,
        tree: &str,
        key: &str,
        value: &Value,
    ) -> Result<(), String> {
        let (runtime, agent, _) = self.find_mut(seat, actor)?;
        for root in expansions(runtime.agent(agent), tree, 0)? {
            runtime.set_at(agent, root, key, value.clone()).map_err(|why| why.to_string())?;
        }
        Ok(())
    }

    /// Checks an event that a designer means to send to a seat's agent.
    pub(super) fn check_event(
        &self,
        seat: usize,
        event: &str,
        payload: Value,
    ) -> Result<(), String> {
        let (runtime, _) = self.find(seat).ok_or(NO_TREE)?;
        // A scenario may leave out a payload that its tree does not look at.
        if payload.is_nil() && runtime.project().manifest().event(event).is_some() {
            return Ok(());
        }
        runtime.project().check_event(event, payload).map(drop).map_err(|why| why.to_string())
    }

    pub(crate) fn emit(
        &mut self,
        seat: usize,
        actor: Option<usize>,
        event: &str,
        payload: Value,
    ) -> Result<(), String> {
        let (runtime, agent, _) = self.find_mut(seat, actor)?;
        let checked = runtime.project().check_event(event, payload);
        checked
            .and_then(|payload| runtime.emit(agent, event, payload))
            .map_err(|why| why.to_string())
    }

    pub(crate) fn force(
        &mut self,
        seat: usize,
        actor: Option<usize>,
        tree: &str,
        position: usize,
        succeeds: Option<bool>,
    ) -> Result<(), String> {
        let (runtime, agent, _) = self.find_mut(seat, actor)?;
        for node in expansions(runtime.agent(agent), tree, position)? {
            runtime.force(agent, node, succeeds);
        }
        Ok(())
    }

    pub(crate) fn inspect(
        &mut self,
        seat: usize,
        actor: Option<usize>,
        node: usize,
        expression: &str,
    ) -> Result<Value, String> {
        let (runtime, agent, host) = self.find_mut(seat, actor)?;
        let node =
            runtime.agent(agent).program().nodes().nth(node).ok_or("there is no such node")?;
        runtime.inspect(agent, node, host, expression).map_err(|why| why.to_string())
    }
}
