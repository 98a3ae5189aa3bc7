//! The runtime that a game holds: its agents, and the Lua VM that they share.

mod answers;
mod call;
mod debug;
mod fallible;
mod recording;
mod saves;
mod schedule;

use std::fmt;
use std::marker::PhantomData;
use std::time::Duration;

pub use schedule::{Rate, Schedule};

use crate::agent::State;
use crate::engine::{Engine, Scripts};
use crate::limits::MAX_THREADS;
use crate::recorder::Recorder;
use crate::recording::Cause;
use crate::trace::Input;
use crate::{
    Agent, AgentId, Api, Diagnostic, Errors, LogLine, NodeId, Project, Rejected, Reloaded, Spawn,
    Status, TaskId, Value,
};

/// Runs agents against a host of type `H`.
///
/// It can be moved to another thread, and can tick a crowd on [several](Self::with_threads). For agents whose scripts
/// must share nothing, make more runtimes from the same [`Project`].
///
/// ```
/// use std::time::Duration;
/// use tickwright_runtime::{Api, Project, Runtime, Sources, Spawn, Status};
///
/// let api = Api::<u32>::new("belfry").intent("ring", |rings, _| *rings += 1);
/// let mut sources = Sources::new();
/// sources.insert("trees/ringer.ron", r#"Tree(format: 1, root: Action(lua: "return world:ring()"))"#);
///
/// let mut runtime = Runtime::new(&api, &Project::compile(&sources, api.manifest()))?;
/// let ringer = runtime.spawn("ringer", Spawn::seed(1))?;
/// let mut rings = 0;
/// assert_eq!(runtime.tick(ringer, &mut rings, Duration::from_millis(16)), Status::Success);
/// assert_eq!(rings, 1);
///
/// runtime.despawn(ringer, &mut rings);
/// assert!(!runtime.contains(ringer));
/// # Ok::<(), tickwright_runtime::Errors>(())
/// ```
///
/// # Panics
/// A method that returns no `Result` panics, as indexing does, if it is given an agent that has been despawned or is
/// another runtime's. Each has a form that begins with `try_`, which gives an error instead.
pub struct Runtime<H> {
    pub(crate) engine: Engine,
    pub(crate) recorder: Option<Box<Recorder>>,
    host: PhantomData<fn(&mut H)>,
}

impl<H: 'static> Runtime<H> {
    /// Loads the project's scripts into a new VM, under the limits that it was compiled with.
    ///
    /// # Errors
    /// Fails if a script has an error, or the project was compiled against another [`Api`]'s manifest.
    pub fn new(api: &Api<H>, project: &Project) -> Result<Self, Errors> {
        Self::with_threads(api, project, 1)
    }

    /// Makes a runtime whose [`tick_all`](Self::tick_all) uses this many threads. Each has a VM of its own, with
    /// its own memory limit and file-level variables. A group's agents all stay in one.
    ///
    /// # Errors
    /// Fails as `new` does, or if `threads` is not from 1 to 256.
    pub fn with_threads(api: &Api<H>, project: &Project, threads: usize) -> Result<Self, Errors> {
        if !(1..=MAX_THREADS).contains(&threads) {
            let message = format!("a runtime has from 1 to {MAX_THREADS} threads, not {threads}");
            return Err(Diagnostic::error("limit", "scripts", message).into());
        }
        let engine = Engine::new(api.bindings.clone(), project, Scripts::All, threads)?;
        Ok(Self { engine, recorder: None, host: PhantomData })
    }

    /// Makes a runtime like [`new`](Self::new), but loads a script only when an agent is spawned that needs it, or a
    /// leaf requires it. Use this to make many short-lived runtimes from a large project. A reload loads every script.
    ///
    /// # Errors
    /// Fails if any script has an error, needed or not.
    pub fn loading_on_demand(api: &Api<H>, project: &Project) -> Result<Self, Errors> {
        let engine = Engine::new(api.bindings.clone(), project, Scripts::OnDemand, 1)?;
        Ok(Self { engine, recorder: None, host: PhantomData })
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
        let agent = self.engine.add(Agent::new(program, state))?;
        Ok(self.record_new(agent))
    }

    /// Halts an agent and removes it.
    pub fn despawn(&mut self, agent: AgentId, host: &mut H) {
        self.halt(agent, host);
        self.engine.remove(agent);
        if let Some(recorder) = &mut self.recorder {
            recorder.note_gone(agent);
        }
    }

    /// Whether an agent exists.
    pub fn contains(&self, agent: AgentId) -> bool {
        self.engine.agents.get(agent).is_some()
    }

    /// Lists every agent, in the order in which [`tick_all`](Self::tick_all) takes them.
    pub fn agents(&self) -> impl Iterator<Item = AgentId> {
        self.engine.agents.iter().map(|(id, _)| id)
    }

    /// Gives a look at an agent: its blackboard, running nodes, trace and fault.
    pub fn agent(&self, agent: AgentId) -> &Agent {
        self.engine.look_at(agent)
    }

    /// Ticks an agent's tree once, and then applies its intents. `dt` is the game time since its
    /// previous tick; its clock starts at its first.
    ///
    /// A root that has finished starts over. An agent with a fault does nothing, and returns
    /// [`Status::Fault`] until a reload or reset.
    pub fn tick(&mut self, agent: AgentId, host: &mut H, dt: Duration) -> Status {
        let status = self.engine.tick(agent, host, dt);
        if self.recorder.is_some() {
            self.record_ticks([agent].into_iter(), host, dt, false);
        }
        status
    }

    /// Ticks every agent once, on all of the runtime's [threads](Self::with_threads), and gives each one's status. The
    /// result is the same on any number of them.
    ///
    /// All agents see the game as it was before the call. Then their intents, tasks and group events are applied, agent
    /// by agent. Nothing can change the game sooner, so a [move](Api::move_command) is a fault.
    pub fn tick_all(&mut self, host: &mut H, dt: Duration) -> Vec<(AgentId, Status)>
    where
        H: Sync,
    {
        let statuses = self.engine.tick_all(host, dt);
        self.record_ticks(statuses.iter().map(|&(agent, _)| agent), host, dt, true);
        statuses
    }

    /// Ends a [task](Api::task) well. Its node succeeds when it is next ticked, and a script gets `result`, or `true` in
    /// place of nil.
    ///
    /// # Errors
    /// Fails if the task has already ended, has been cancelled, or is not this agent's.
    pub fn complete(
        &mut self,
        agent: AgentId,
        task: TaskId,
        result: impl Into<Value>,
    ) -> Result<(), Rejected> {
        self.end_task(agent, task, Ok(result.into()))
    }

    /// Ends a [task](Api::task) badly. Its node fails when it is next ticked, and a script gets `nil` and the reason.
    ///
    /// # Errors
    /// Fails as [`complete`](Self::complete) does.
    pub fn fail(&mut self, agent: AgentId, task: TaskId, reason: &str) -> Result<(), Rejected> {
        self.end_task(agent, task, Err(reason.to_owned()))
    }

    pub(crate) fn end_task(
        &mut self,
        agent: AgentId,
        task: TaskId,
        ending: Result<Value, String>,
    ) -> Result<(), Rejected> {
        self.engine.agents.check(agent)?;
        let state = &mut self.engine.agents[agent].state;
        state.end_task(task, ending, &self.engine.bindings.manifest).map_err(Rejected)?;
        self.record_input(agent);
        Ok(())
    }

    /// Moves an agent to another [group](Spawn::group), or with `None` to one of its own. It is halted first, so that
    /// its clean-up sees the old group's keys. A group ends, with its keys, when its last agent leaves.
    ///
    /// # Errors
    /// Fails if there is no such agent.
    pub fn set_group(
        &mut self,
        agent: AgentId,
        group: Option<u64>,
        host: &mut H,
    ) -> Result<(), Rejected> {
        if self.try_agent(agent)?.group() != group {
            self.halt_nodes(agent, host);
            self.engine.set_group(agent, group);
            self.record(agent, Cause::Regroup(group));
        }
        Ok(())
    }

    /// Halts an agent's running nodes, so that its next tick starts at the root.
    pub fn halt(&mut self, agent: AgentId, host: &mut H) {
        self.halt_nodes(agent, host);
        self.record(agent, Cause::Halt);
    }

    fn halt_nodes(&mut self, agent: AgentId, host: &mut H) {
        self.engine.with_tick(agent, host, |tick| tick.halt(0));
    }

    /// In a turn-based game, ends the agent's turn: halts it, and moves on the turn that `Cooldown`,
    /// `MaxTries` and `Limit` count by.
    pub fn end_turn(&mut self, agent: AgentId, host: &mut H) {
        self.halt_nodes(agent, host);
        let state = &mut self.engine.agents[agent].state;
        state.turn = state.turn.saturating_add(1);
        self.record(agent, Cause::EndTurn);
    }

    /// Halts an agent, and makes it as it was when spawned. It stays in its group, whose keys stay as they are.
    pub fn reset(&mut self, agent: AgentId, host: &mut H) {
        self.halt_nodes(agent, host);
        let Agent { program, state, .. } = &mut self.engine.agents[agent];
        let old = std::mem::replace(state, State::new(program, state.spawn()));
        state.trace = old.trace;
        // The count of tasks carries on, so that no new task has the id of an old one.
        if let Some(rare) = old.rare {
            state.rare().tasks = rare.tasks;
        }
        self.record(agent, Cause::Reset);
    }

    /// Writes one of the root tree's keys, or a shared or group key.
    ///
    /// # Errors
    /// Fails if the key is not declared, or cannot hold the value.
    pub fn set(
        &mut self,
        agent: AgentId,
        key: &str,
        value: impl Into<Value>,
    ) -> Result<(), Rejected> {
        self.set_at(agent, NodeId::ROOT, key, value)
    }

    /// Replaces the settings that an agent was [spawned](Spawn::profile) with.
    ///
    /// # Errors
    /// Fails if they are past the limits of a value.
    pub fn set_profile(&mut self, agent: AgentId, profile: Value) -> Result<(), Rejected> {
        profile.weigh().map_err(Rejected)?;
        let state = self.state(agent)?;
        state.note_input(|| Input::Profile(profile.clone()));
        state.profile = profile;
        self.record_input(agent);
        Ok(())
    }

    /// Sends an event, which every node sees throughout the agent's next tick. Of several with one name, nodes and
    /// `ctx:event` see the last, and `ctx:events` sees all.
    ///
    /// # Errors
    /// Fails if the payload is past a limit or does not fit its [declaration](Api::event), or too many events are
    /// waiting. Once the game declares events, it also fails for one that is neither declared nor listened for.
    pub fn emit(
        &mut self,
        agent: AgentId,
        event: &str,
        payload: impl Into<Value>,
    ) -> Result<(), Rejected> {
        let payload = match self.project().manifest().events {
            Some(_) => self.project().check_event(event, payload.into())?,
            None => self.project().check_payload(event, payload.into())?,
        };
        self.state(agent)?.receive_event(event, payload, false).map_err(Rejected)?;
        self.record_input(agent);
        Ok(())
    }

    /// Turns the recording of [`Agent::trace`] on or off.
    pub fn set_tracing(&mut self, agent: AgentId, on: bool) {
        let state = &mut self.engine.agents[agent].state;
        if on {
            state.trace.get_or_insert_default().is_wanted = true;
        } else if let Some(trace) = &mut state.trace {
            trace.is_wanted = false;
            for (node, _) in std::mem::take(&mut trace.forced) {
                state.note_input(|| Input::Force { node, succeeds: None });
            }
            state.drop_idle_trace();
        }
    }

    /// Takes the lines logged since the last call. Only the latest 1,000 are kept.
    pub fn drain_log(&mut self) -> impl Iterator<Item = LogLine> {
        self.engine.log.lines.drain(..)
    }

    /// Moves every agent to a new version of the project, keeping what running state it can, and
    /// lets faulted agents go on. The limits stay those that the runtime was made with.
    ///
    /// # Errors
    /// If a script, or a tree that an agent runs, has an error, nothing changes.
    pub fn reload(&mut self, project: &Project, host: &mut H) -> Result<Reloaded, Errors> {
        let report = self.engine.reload(project, host)?;
        if let Some(recorder) = &mut self.recorder {
            recorder.note_new_project();
            for agent in self.engine.agents.ids() {
                recorder.take_in(&mut self.engine, agent, Cause::Reload);
            }
        }
        Ok(report)
    }

    fn state(&mut self, agent: AgentId) -> Result<&mut State, Rejected> {
        self.engine.agents.check(agent)?;
        Ok(&mut self.engine.agents[agent].state)
    }
}

impl<H> fmt::Debug for Runtime<H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Runtime").field("agents", &self.engine.agents.len()).finish_non_exhaustive()
    }
}
