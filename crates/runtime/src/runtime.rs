//! The runtime that a game holds: one Lua VM and the agents that share it.

use std::any::Any;
use std::fmt;
use std::marker::PhantomData;
use std::time::Duration;

use slotmap::{DefaultKey, SlotMap};

use crate::agent::{Nanos, State};
use crate::host::Bindings;
use crate::lua::Vm;
use crate::program::op::Outcome;
use crate::tick::{Phase, Scratch, Tick, Walk};
use crate::{
    Agent, Api, Diagnostic, Errors, LogKind, LogLine, NodeId, Project, Reloaded, SavedAgent, Spawn,
    Status, Value,
};

/// An agent of one [`Runtime`]. It is never reused for another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AgentId(pub(crate) DefaultKey);

/// A value that the game tried to give an agent, and that it may not have.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Rejected(pub(crate) String);

/// Runs agents against a host of type `H`.
///
/// It owns a Lua VM, so it stays on the thread that made it. For more threads, or for agents whose
/// scripts must share nothing, make more runtimes from the same [`Project`].
///
/// # Panics
/// A method given the id of an agent that has been despawned panics, as indexing does. So does one
/// given a project that was compiled against another [`Api`]'s manifest.
pub struct Runtime<H> {
    pub(crate) core: Core,
    host: PhantomData<fn(&mut H)>,
}

/// The runtime without its host's type.
pub(crate) struct Core {
    pub agents: SlotMap<DefaultKey, Agent>,
    pub project: Project,
    pub bindings: Bindings,
    pub scratch: Scratch,
    pub vm: Vm,
}

impl<H: 'static> Runtime<H> {
    /// Loads the project's scripts into a new VM, under the limits that it was compiled with.
    ///
    /// # Errors
    /// Fails if a script has an error.
    pub fn new(api: &Api<H>, project: &Project) -> Result<Self, Errors> {
        Ok(Self { core: Core::new(api.bindings.clone(), project)?, host: PhantomData })
    }

    /// The project that is running: the last one to load without errors.
    pub fn project(&self) -> &Project {
        &self.core.project
    }

    /// Adds an agent that runs a tree, named by its path with or without `trees/` and `.ron`.
    ///
    /// # Errors
    /// Fails if there is no such tree, or it or one that it calls has an error.
    pub fn spawn(&mut self, tree: &str, spawn: Spawn) -> Result<AgentId, Errors> {
        let program = self.core.project.program(tree)?;
        let state = State::new(&program, spawn);
        state.profile.weigh().map_err(|why| {
            Diagnostic::error("limit", tree, format!("the profile cannot be used: {why}"))
        })?;
        Ok(AgentId(self.core.agents.insert(Agent { program, state })))
    }

    /// Halts an agent and removes it.
    pub fn despawn(&mut self, agent: AgentId, host: &mut H) {
        self.halt(agent, host);
        self.core.agents.remove(agent.0);
    }

    /// Whether an agent exists.
    pub fn contains(&self, agent: AgentId) -> bool {
        self.core.agents.contains_key(agent.0)
    }

    /// Every agent.
    pub fn agents(&self) -> impl Iterator<Item = AgentId> {
        self.core.agents.keys().map(AgentId)
    }

    /// A look at an agent: its blackboard, running nodes, trace and fault.
    pub fn agent(&self, agent: AgentId) -> &Agent {
        self.core.agents.get(agent.0).expect(ALIVE)
    }

    /// Ticks an agent's tree once, and then applies its intents. `dt` is the game time since its
    /// previous tick; its clock starts at its first.
    ///
    /// A root that has finished starts over. An agent with a fault does nothing, and returns
    /// [`Status::Fault`] until a reload or reset.
    pub fn tick(&mut self, agent: AgentId, host: &mut H, dt: Duration) -> Status {
        self.core.tick(agent, host, dt)
    }

    /// Halts an agent's running nodes, so that its next tick starts at the root.
    pub fn halt(&mut self, agent: AgentId, host: &mut H) {
        self.core.with_tick(agent, host, |tick| tick.halt(0));
    }

    /// In a turn-based game, ends the agent's turn: halts it, and moves on the turn that `Cooldown`,
    /// `MaxTries` and `Limit` count by.
    pub fn end_turn(&mut self, agent: AgentId, host: &mut H) {
        self.halt(agent, host);
        let state = self.core.state(agent);
        state.turn = state.turn.saturating_add(1);
    }

    /// Halts an agent, and makes it as it was when spawned.
    pub fn reset(&mut self, agent: AgentId, host: &mut H) {
        self.halt(agent, host);
        let Agent { program, state } = self.core.agent_mut(agent);
        *state = State { trace: state.trace.take(), ..State::new(program, state.spawn()) };
    }

    /// Writes one of the root tree's keys, or a shared key.
    ///
    /// # Errors
    /// Fails if the key is not declared, or cannot hold the value.
    pub fn set(
        &mut self,
        agent: AgentId,
        key: &str,
        value: impl Into<Value>,
    ) -> Result<(), Rejected> {
        self.set_at(agent, NodeId(0), key, value)
    }

    /// Replaces the settings that an agent was [spawned](Spawn::profile) with.
    ///
    /// # Errors
    /// Fails if they are past the limits of a value.
    pub fn set_profile(&mut self, agent: AgentId, profile: Value) -> Result<(), Rejected> {
        profile.weigh().map_err(Rejected)?;
        self.core.state(agent).profile = profile;
        Ok(())
    }

    /// Sends an event, which every node sees throughout the agent's next tick. Of several with one
    /// name, the last is seen.
    ///
    /// # Errors
    /// Fails if the payload is past a limit, or too many events are waiting.
    pub fn emit(
        &mut self,
        agent: AgentId,
        event: &str,
        payload: impl Into<Value>,
    ) -> Result<(), Rejected> {
        self.core.state(agent).emit(event, payload.into()).map_err(Rejected)
    }

    /// Turns the recording of [`Agent::trace`] on or off.
    pub fn set_tracing(&mut self, agent: AgentId, on: bool) {
        let trace = &mut self.core.state(agent).trace;
        *trace = on.then(|| trace.take().unwrap_or_default());
    }

    /// Takes the lines logged since the last call. Only the latest 1,000 are kept.
    pub fn drain_log(&mut self) -> impl Iterator<Item = LogLine> {
        self.core.scratch.log.lines.drain(..)
    }

    /// Moves every agent to a new version of the project, keeping what running state it can, and
    /// lets faulted agents go on. The limits stay those that the runtime was made with.
    ///
    /// # Errors
    /// If a script, or a tree that an agent runs, has an error, nothing changes.
    pub fn reload(&mut self, project: &Project, host: &mut H) -> Result<Reloaded, Errors> {
        self.core.reload(project, host)
    }

    /// An agent's state, for a saved game.
    pub fn save(&self, agent: AgentId) -> SavedAgent {
        SavedAgent::of(self.agent(agent))
    }

    /// Adds an agent from a saved game. The leaves that were running start again, and if the tree
    /// has been edited since, the rest carries over as it would in a reload.
    ///
    /// # Errors
    /// Fails as [`spawn`](Self::spawn) does, or if the saved data is damaged.
    pub fn restore(&mut self, saved: &SavedAgent) -> Result<AgentId, Errors> {
        let agent = saved.revive(&self.core.project)?;
        Ok(AgentId(self.core.agents.insert(agent)))
    }
}

impl<H> fmt::Debug for Runtime<H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Runtime").field("agents", &self.core.agents.len()).finish_non_exhaustive()
    }
}

const ALIVE: &str = "the agent has been despawned, or belongs to another runtime";

impl Core {
    fn new(bindings: Bindings, project: &Project) -> Result<Self, Errors> {
        check_host(&bindings, project);
        project.script_errors()?;
        let mut vm = Vm::new(&bindings.manifest, project.0.limits)?;
        let modules = vm.load_all(project.sources())?;
        vm.commit(modules, project);
        let mut core = Self {
            agents: SlotMap::new(),
            project: project.clone(),
            bindings,
            scratch: Scratch::default(),
            vm,
        };
        core.log_load_output();
        Ok(core)
    }

    pub fn log_load_output(&mut self) {
        for line in self.vm.take_load_output() {
            self.scratch.log.push(LogKind::Print, None, &line);
        }
    }

    pub fn agent_mut(&mut self, agent: AgentId) -> &mut Agent {
        self.agents.get_mut(agent.0).expect(ALIVE)
    }

    fn state(&mut self, agent: AgentId) -> &mut State {
        &mut self.agent_mut(agent).state
    }

    fn tick(&mut self, agent: AgentId, host: &mut dyn Any, dt: Duration) -> Status {
        let tick = self.begin(agent, host);
        let state = &mut *tick.state;
        if let Some(trace) = &mut state.trace {
            if trace.hold.strong_count() > 0 && state.fault.is_none() {
                return Status::Running;
            }
            trace.clear();
            trace.is_new = state.fault.is_none();
        }
        if state.fault.is_some() {
            return Status::Fault;
        }
        state.dt = Nanos::try_from(dt.as_nanos()).unwrap_or(Nanos::MAX);
        if std::mem::replace(&mut state.has_ticked, true) {
            state.now = state.now.saturating_add(state.dt);
        }
        state.events.clear();
        std::mem::swap(&mut state.events, &mut state.inbox);
        if state.trace.is_some() { run::<true>(tick) } else { run::<false>(tick) }
    }

    /// Does something between ticks that may run clean-up, and applies its intents.
    pub fn with_tick(
        &mut self,
        agent: AgentId,
        host: &mut dyn Any,
        work: impl FnOnce(&mut Tick<'_>),
    ) {
        let mut tick = self.begin(agent, host);
        work(&mut tick);
        tick.apply_intents();
    }

    pub fn begin<'t>(&'t mut self, agent: AgentId, host: &'t mut dyn Any) -> Tick<'t> {
        let Agent { program, state } = self.agents.get_mut(agent.0).expect(ALIVE);
        self.vm.refill();
        Tick {
            agent,
            program,
            nodes: &program.nodes,
            state,
            host,
            bindings: &self.bindings,
            sources: self.project.sources(),
            vm: &self.vm,
            scratch: &mut self.scratch,
            current: None,
            phase: Phase::Asking,
            moved: false,
        }
    }
}

fn run<const TRACED: bool>(tick: Tick<'_>) -> Status {
    let mut walk = Walk::<TRACED>(tick);
    let flow = walk.visit(0);
    walk.apply_intents();
    flow.map_or(Status::Fault, Outcome::status)
}

/// Programs know Rust leaves by their place in the manifest, so it has to be the same one.
pub(crate) fn check_host(bindings: &Bindings, project: &Project) {
    let compiled = project.manifest().leaves.iter().filter(|leaf| leaf.declared_at.is_none());
    assert!(
        compiled.eq(&bindings.manifest.leaves),
        "the project must be compiled against this runtime's `Api::manifest`"
    );
}
