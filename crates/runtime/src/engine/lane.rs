//! A lane: one Lua VM, and so one thread's share of the agents.

use rustc_hash::FxHashSet;

use crate::group::Group;
use crate::host::Bindings;
use crate::log::Log;
use crate::lua::{Modules, Vm};
use crate::tick::{HostRef, Phase, Scratch, Tick};
use crate::{Agent, AgentId, Errors, Program, Project, Sources, Text};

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
        Ok(Self { scratch: Scratch::default(), vm, population: 0, ready: FxHashSet::default() })
    }

    /// Loads any scripts that a program still needs.
    pub(super) fn prepare_for(&mut self, program: &Program) -> Result<(), Errors> {
        if !self.ready.contains(program.tree()) {
            self.vm.load_for(program)?;
            self.ready.insert(program.tree().into());
        }
        Ok(())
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
            sources: around.sources,
            vm: &self.vm,
            scratch: &mut self.scratch,
            current: None,
            phase: Phase::Asking,
            moved: false,
        }
    }
}
