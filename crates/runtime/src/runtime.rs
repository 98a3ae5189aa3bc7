//! The runtime that a game holds: one Lua VM and the agents that share it.

use std::fmt;
use std::marker::PhantomData;
use std::time::Duration;

use crate::agent::State;
use crate::engine::{ALIVE, Engine, Scripts};
use crate::{
    Agent, AgentId, Api, Diagnostic, Errors, LogLine, NodeId, Project, Reloaded, SavedAgent, Spawn,
    Status, Value,
};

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
    pub(crate) engine: Engine,
    host: PhantomData<fn(&mut H)>,
}

impl<H: 'static> Runtime<H> {
    /// Loads the project's scripts into a new VM, under the limits that it was compiled with.
    ///
    /// # Errors
    /// Fails if a script has an error.
    pub fn new(api: &Api<H>, project: &Project) -> Result<Self, Errors> {
        let engine = Engine::new(api.bindings.clone(), project, Scripts::All)?;
        Ok(Self { engine, host: PhantomData })
    }

    /// As [`new`](Self::new), but loads a script only when an agent is spawned that needs it, or a leaf requires it.
    /// Use this to make many short-lived runtimes from a large project. A reload loads every script.
    ///
    /// # Errors
    /// Fails if any script has an error, needed or not.
    pub fn loading_on_demand(api: &Api<H>, project: &Project) -> Result<Self, Errors> {
        let engine = Engine::new(api.bindings.clone(), project, Scripts::OnDemand)?;
        Ok(Self { engine, host: PhantomData })
    }

    /// The project that is running: the last one to load without errors.
    pub fn project(&self) -> &Project {
        &self.engine.project
    }

    /// Adds an agent that runs a tree, named by its path with or without `trees/` and `.ron`.
    ///
    /// # Errors
    /// Fails if there is no such tree, or it or one that it calls has an error.
    pub fn spawn(&mut self, tree: &str, spawn: Spawn) -> Result<AgentId, Errors> {
        let program = self.engine.project.program(tree)?;
        let state = State::new(&program, spawn);
        state.profile.weigh().map_err(|why| {
            Diagnostic::error("limit", tree, format!("the profile cannot be used: {why}"))
        })?;
        self.engine.add(Agent { program, state })
    }

    /// Halts an agent and removes it.
    pub fn despawn(&mut self, agent: AgentId, host: &mut H) {
        self.halt(agent, host);
        self.engine.agents.remove(agent.0);
    }

    /// Whether an agent exists.
    pub fn contains(&self, agent: AgentId) -> bool {
        self.engine.agents.contains_key(agent.0)
    }

    /// Every agent.
    pub fn agents(&self) -> impl Iterator<Item = AgentId> {
        self.engine.agents.keys().map(AgentId)
    }

    /// A look at an agent: its blackboard, running nodes, trace and fault.
    pub fn agent(&self, agent: AgentId) -> &Agent {
        self.engine.agents.get(agent.0).expect(ALIVE)
    }

    /// Ticks an agent's tree once, and then applies its intents. `dt` is the game time since its
    /// previous tick; its clock starts at its first.
    ///
    /// A root that has finished starts over. An agent with a fault does nothing, and returns
    /// [`Status::Fault`] until a reload or reset.
    pub fn tick(&mut self, agent: AgentId, host: &mut H, dt: Duration) -> Status {
        self.engine.tick(agent, host, dt)
    }

    /// Halts an agent's running nodes, so that its next tick starts at the root.
    pub fn halt(&mut self, agent: AgentId, host: &mut H) {
        self.engine.with_tick(agent, host, |tick| tick.halt(0));
    }

    /// In a turn-based game, ends the agent's turn: halts it, and moves on the turn that `Cooldown`,
    /// `MaxTries` and `Limit` count by.
    pub fn end_turn(&mut self, agent: AgentId, host: &mut H) {
        self.halt(agent, host);
        let state = self.engine.state(agent);
        state.turn = state.turn.saturating_add(1);
    }

    /// Halts an agent, and makes it as it was when spawned.
    pub fn reset(&mut self, agent: AgentId, host: &mut H) {
        self.halt(agent, host);
        let Agent { program, state } = self.engine.agent_mut(agent);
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
        self.engine.state(agent).profile = profile;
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
        self.engine.state(agent).emit(event, payload.into()).map_err(Rejected)
    }

    /// Turns the recording of [`Agent::trace`] on or off.
    pub fn set_tracing(&mut self, agent: AgentId, on: bool) {
        let trace = &mut self.engine.state(agent).trace;
        *trace = on.then(|| trace.take().unwrap_or_default());
    }

    /// Takes the lines logged since the last call. Only the latest 1,000 are kept.
    pub fn drain_log(&mut self) -> impl Iterator<Item = LogLine> {
        self.engine.scratch.log.lines.drain(..)
    }

    /// Moves every agent to a new version of the project, keeping what running state it can, and
    /// lets faulted agents go on. The limits stay those that the runtime was made with.
    ///
    /// # Errors
    /// If a script, or a tree that an agent runs, has an error, nothing changes.
    pub fn reload(&mut self, project: &Project, host: &mut H) -> Result<Reloaded, Errors> {
        self.engine.reload(project, host)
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
        let agent = saved.revive(&self.engine.project)?;
        self.engine.add(agent)
    }
}

impl<H> fmt::Debug for Runtime<H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Runtime").field("agents", &self.engine.agents.len()).finish_non_exhaustive()
    }
}
