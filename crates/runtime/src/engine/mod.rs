//! What a runtime holds, and how it begins and ends a tick. It does not know the host's type, so it is compiled once.

mod agents;
mod groups;
mod lane;
mod threads;

use std::any::Any;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use agents::Agents;
pub(crate) use lane::Scripts;
use lane::{Lane, Surroundings};
use rustc_hash::FxHashMap;

use crate::agent::State;
use crate::group::Group;
use crate::host::Bindings;
use crate::log::Log;
use crate::lua::ScriptError;
use crate::program::op::Call;
use crate::tick::{HostRef, Outbox, Tick};
use crate::{Agent, AgentId, Diagnostic, Errors, LogKind, Program, Project, Status, Text, Value};

pub(crate) struct Engine {
    /// This field must be dropped before the lanes, since agents hold coroutines of their VMs.
    pub agents: Agents,
    pub groups: BTreeMap<u64, Group>,
    /// The agents whose `caught_up` keys have been filled in.
    looked_at: RefCell<Vec<AgentId>>,
    pub project: Project,
    pub bindings: Arc<Bindings>,
    pub log: Log,
    /// What the game calls its agents.
    pub names: FxHashMap<AgentId, Text>,
    /// There is at least one.
    pub lanes: Vec<Lane>,
}

impl Engine {
    pub fn new(
        bindings: Arc<Bindings>,
        project: &Project,
        scripts: Scripts,
        lanes: usize,
    ) -> Result<Self, Errors> {
        check_host(&bindings, project)?;
        project.script_errors()?;
        let lanes = (0..lanes).map(|_| Lane::new(&bindings, project, scripts));
        let mut engine = Self {
            agents: Agents::new(),
            groups: BTreeMap::new(),
            looked_at: RefCell::default(),
            project: project.clone(),
            lanes: lanes.collect::<Result<_, _>>()?,
            bindings,
            log: Log::default(),
            names: FxHashMap::default(),
        };
        engine.log_load_output();
        Ok(engine)
    }

    /// Loads any scripts that a program still needs.
    pub fn prepare_for(&mut self, program: &Program) -> Result<(), Errors> {
        for lane in self.lanes.iter_mut() {
            lane.prepare_for(program)?;
        }
        self.log_load_output();
        Ok(())
    }

    pub fn add(&mut self, agent: Agent) -> Result<AgentId, Errors> {
        self.prepare_for(&agent.program)?;
        let id = self.agents.insert(agent);
        self.place(id);
        Ok(id)
    }

    /// Drops every agent and group, and takes these agents in their place.
    pub fn replace_agents(&mut self, slots: Vec<Option<Box<Agent>>>, births: u32) {
        self.forget_looks();
        self.agents.replace_all(slots, births);
        self.groups.clear();
        self.names.retain(|&id, _| self.agents.get(id).is_some());
        for lane in &mut self.lanes {
            lane.population = 0;
        }
        for id in self.agents.ids() {
            self.place(id);
        }
    }

    /// The agent must have been halted.
    pub fn remove(&mut self, id: AgentId) {
        self.unplace(id);
        self.agents.remove(id);
        self.names.remove(&id);
    }

    /// Gives the name that the game has given an agent, or else its tree's with its entity.
    pub fn name_of(&self, id: AgentId) -> String {
        let agent = &self.agents[id];
        let tree = agent.program.tree().rsplit('/').next().unwrap_or_default();
        self.names.get(&id).map_or_else(|| format!("{tree} {}", agent.entity()), Text::to_string)
    }

    /// Every lane loads the same scripts, so only the first one's lines are kept.
    pub fn log_load_output(&mut self) {
        for line in self.lanes[0].vm.take_load_output() {
            self.log.push(LogKind::Print, None, &line);
        }
        for lane in &self.lanes[1..] {
            lane.vm.take_load_output();
        }
    }

    #[inline]
    pub fn tick(&mut self, id: AgentId, host: &mut dyn Any, dt: Duration) -> Status {
        if self.agents.get_undisturbed(id).is_some_and(|agent| agent.sleeps_through(dt)) {
            return Status::Running;
        }
        self.tick_awake(id, host, dt)
    }

    fn tick_awake(&mut self, id: AgentId, host: &mut dyn Any, dt: Duration) -> Status {
        let (lane, agent, around) = self.surround(id, host);
        let place = usize::from(agent.lane);
        let status = lane.tick(id, agent, around, dt);
        self.end(place, id, host);
        status
    }

    /// Gives the work of all ticks so far.
    pub fn work(&self) -> u64 {
        self.lanes.iter().map(|lane| lane.work).sum()
    }

    /// Does something between ticks that may run clean-up, and sends what that asks for.
    pub fn with_tick(&mut self, id: AgentId, host: &mut dyn Any, work: impl FnOnce(&mut Tick<'_>)) {
        let (lane, agent, around) = self.surround(id, host);
        let place = usize::from(agent.lane);
        let mut tick = lane.begin(id, agent, around);
        if let Some(trace) = &mut tick.state.trace {
            trace.begin_step();
        }
        tick.catch_up();
        work(&mut tick);
        self.end(place, id, host);
    }

    /// Runs some Lua at a node of an agent that is not among the engine's own. It is in no group, and may only ask.
    pub fn work_out(
        &mut self,
        (id, node): (AgentId, u32),
        agent: &mut Agent,
        host: &mut dyn Any,
        call: &Call,
        arguments: &[Value],
    ) -> Result<Value, Box<ScriptError>> {
        let around = Surroundings {
            bindings: &self.bindings,
            sources: self.project.sources(),
            host: HostRef::own(host),
            log: &mut self.log,
            group: None,
        };
        let mut tick = self.lanes[usize::from(agent.lane)].begin(id, agent, around);
        tick.current = Some((node, call));
        tick.vm.inspect(&mut tick, call, arguments)
    }

    /// Works out a Lua expression as a condition at a node would, on a copy of the agent. A `record` answers in the
    /// game's place.
    pub fn inspect(
        &mut self,
        (id, node): (AgentId, u32),
        host: &mut dyn Any,
        record: Option<crate::trace::OnRecord>,
        expression: &str,
    ) -> Result<Value, Box<ScriptError>> {
        let real = self.look_at(id);
        let state = State {
            blackboard: real.keys().clone(),
            extras: real.state.extras.clone(),
            rng: real.state.rng.clone(),
            events: real.state.events.clone(),
            now: real.state.now,
            dt: real.state.dt,
            ..State::new(&real.program, real.state.spawn())
        };
        let mut copy = Agent { lane: real.lane, ..Agent::new(real.program.clone(), state) };
        if record.is_some() {
            copy.state.with_tape().stand_in.get_or_insert_default().begin_step(record, Vec::new());
        }
        let call = Call::inline(&format!("return ({expression}\n)"));
        self.work_out((id, node), &mut copy, host, &call, &[])
    }

    /// Gives all that a tick of an agent is made from.
    #[inline]
    fn surround<'t>(
        &'t mut self,
        id: AgentId,
        host: &'t mut dyn Any,
    ) -> (&'t mut Lane, &'t mut Agent, Surroundings<'t>) {
        self.forget_looks();
        let agent = &mut self.agents[id];
        let around = Surroundings {
            bindings: &self.bindings,
            sources: self.project.sources(),
            host: HostRef::own(host),
            log: &mut self.log,
            group: agent.state.membership().and_then(|member| self.groups.get_mut(&member.group)),
        };
        (&mut self.lanes[usize::from(agent.lane)], agent, around)
    }

    #[inline]
    fn end(&mut self, lane: usize, id: AgentId, host: &mut dyn Any) {
        if !self.lanes[lane].scratch.outbox.is_empty() {
            let mut outbox = std::mem::take(&mut self.lanes[lane].scratch.outbox);
            self.send(id, &mut outbox, host);
            self.lanes[lane].scratch.outbox = outbox;
        }
    }

    /// Empties an agent's outbox.
    fn send(&mut self, id: AgentId, outbox: &mut Outbox, host: &mut dyn Any) {
        outbox.give_orders(&mut self.agents[id].state, &self.bindings, host);
        for (event, payload) in outbox.group_events.drain(..) {
            self.tell_group_of(id, &event, &payload);
        }
    }
}

/// Programs know Rust leaves by their place in the manifest, so it has to be the same one.
pub(crate) fn check_host(bindings: &Bindings, project: &Project) -> Result<(), Diagnostic> {
    let compiled = project.manifest().leaves.iter().filter(|leaf| leaf.declared_at.is_none());
    if compiled.eq(&bindings.manifest.leaves) {
        return Ok(());
    }
    let message = "the project was compiled against another game's leaves and tasks";
    let help = "compile it against this runtime's `Api::manifest`".to_owned();
    Err(Diagnostic::error("wrong-world", "trees", message).with_help(help))
}
