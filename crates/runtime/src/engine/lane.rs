//! A lane: one Lua VM, and so one thread's share of the agents.

use std::time::Duration;

use rustc_hash::FxHashSet;

use crate::agent::Sleep;
use crate::group::Group;
use crate::host::Bindings;
use crate::log::Log;
use crate::lua::{Modules, Vm};
use crate::tick::{HostRef, Phase, Scratch, Tick};
use crate::{Agent, AgentId, Errors, Program, Project, Sources, Status, Text};

/// Which scripts a new lane loads.
#[derive(Clone, Copy)]
pub(crate) enum Scripts {
    All,
    OnDemand,
}

pub(crate) struct Lane {
    pub scratch: Scratch,
    pub vm: Vm,
    /// How many agents it has.
    pub population: usize,
    /// The work of all its ticks so far.
    pub work: u64,
    /// The trees that have had an agent, and so have their scripts loaded.
    ready: FxHashSet<Text>,
}

/// What a tick needs from outside its agent and its lane.
pub(super) struct Surroundings<'t> {
    pub bindings: &'t Bindings,
    pub sources: &'t Sources,
    pub host: HostRef<'t>,
    pub log: &'t mut Log,
    pub group: Option<&'t mut Group>,
}

impl Lane {
    pub(super) fn new(
        bindings: &Bindings,
        project: &Project,
        scripts: Scripts,
    ) -> Result<Self, Errors> {
        let mut vm = Vm::new(&bindings.manifest, project.0.limits)?;
        let modules = match scripts {
            Scripts::All => vm.load_all(project.sources())?,
            Scripts::OnDemand => Modules::on_demand(&project.0.needs),
        };
        vm.commit(modules, project.0.calls);
        Ok(Self {
            scratch: Scratch::default(),
            vm,
            population: 0,
            work: 0,
            ready: FxHashSet::default(),
        })
    }

    /// Loads any scripts that a program still needs.
    pub(super) fn prepare_for(&mut self, program: &Program) -> Result<(), Errors> {
        if !self.ready.contains(program.tree()) {
            self.vm.load_for(program)?;
            self.ready.insert(program.tree().into());
        }
        Ok(())
    }

    /// Ticks an agent, and lets it sleep if it has only to wait.
    #[inline]
    pub(super) fn tick<'t>(
        &'t mut self,
        id: AgentId,
        agent: &'t mut Agent,
        around: Surroundings<'_>,
        dt: Duration,
    ) -> Status {
        let Surroundings { bindings, sources, host, log, mut group } = around;
        let changes = agent.state.blackboard.changes;
        let around = Surroundings { bindings, sources, host, log, group: group.as_deref_mut() };
        let (status, work) = self.begin(id, agent, around).run(dt);
        self.work += work;
        let is_quiet = status == Status::Running
            && agent.state.blackboard.changes == changes
            && self.scratch.outbox.is_empty();
        agent.sleep = if is_quiet { Sleep::of(agent, bindings, group.as_deref()) } else { None };
        status
    }

    #[inline]
    pub(super) fn begin<'t>(
        &'t mut self,
        id: AgentId,
        agent: &'t mut Agent,
        around: Surroundings<'t>,
    ) -> Tick<'t> {
        self.vm.refill();
        Tick {
            agent: id,
            program: &agent.program,
            nodes: &agent.program.nodes,
            state: &mut agent.state,
            group: around.group,
            host: around.host,
            log: around.log,
            bindings: around.bindings,
            leaves: &around.bindings.leaves,
            sources: around.sources,
            vm: &self.vm,
            scratch: &mut self.scratch,
            current: None,
            phase: Phase::Asking,
            moved: false,
            work: 0,
        }
    }
}
