//! What a runtime holds, and how it begins a tick. It does not know the host's type, so it is compiled once.

use std::any::Any;
use std::time::Duration;

use rustc_hash::FxHashSet;
use slotmap::{DefaultKey, SlotMap};

use crate::agent::State;
use crate::clock::Nanos;
use crate::host::Bindings;
use crate::lua::{Modules, Vm};
use crate::program::op::Outcome;
use crate::tick::{Phase, Scratch, Tick, Walk};
use crate::{Agent, AgentId, Errors, LogKind, Project, Status, Text};

pub(crate) const ALIVE: &str = "the agent has been despawned, or belongs to another runtime";

pub(crate) struct Engine {
    pub agents: SlotMap<DefaultKey, Agent>,
    pub project: Project,
    pub bindings: Bindings,
    pub scratch: Scratch,
    pub vm: Vm,
    /// The trees that have had an agent, and so have their scripts loaded.
    ready: FxHashSet<Text>,
}

/// Which scripts a new engine loads.
pub(crate) enum Scripts {
    All,
    OnDemand,
}

impl Engine {
    pub fn new(bindings: Bindings, project: &Project, scripts: Scripts) -> Result<Self, Errors> {
        check_host(&bindings, project);
        project.script_errors()?;
        let mut vm = Vm::new(&bindings.manifest, project.0.limits)?;
        let modules = match scripts {
            Scripts::All => vm.load_all(project.sources())?,
            Scripts::OnDemand => Modules::on_demand(&project.0.needs),
        };
        vm.commit(modules, project.0.calls);
        let mut engine = Self {
            agents: SlotMap::new(),
            project: project.clone(),
            bindings,
            scratch: Scratch::default(),
            vm,
            ready: FxHashSet::default(),
        };
        engine.log_load_output();
        Ok(engine)
    }

    /// Adds an agent, and loads any scripts that its tree still needs.
    pub fn add(&mut self, agent: Agent) -> Result<AgentId, Errors> {
        if !self.ready.contains(agent.program.tree()) {
            self.vm.load_for(&agent.program)?;
            self.log_load_output();
            self.ready.insert(agent.program.tree().into());
        }
        Ok(AgentId(self.agents.insert(agent)))
    }

    pub fn log_load_output(&mut self) {
        for line in self.vm.take_load_output() {
            self.scratch.log.push(LogKind::Print, None, &line);
        }
    }

    pub fn agent_mut(&mut self, agent: AgentId) -> &mut Agent {
        self.agents.get_mut(agent.0).expect(ALIVE)
    }

    pub fn state(&mut self, agent: AgentId) -> &mut State {
        &mut self.agent_mut(agent).state
    }

    pub fn tick(&mut self, agent: AgentId, host: &mut dyn Any, dt: Duration) -> Status {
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
        tick.scratch.heard.clear();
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
