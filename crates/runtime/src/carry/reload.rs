//! Reload: a transaction between ticks. Everything that can fail is done before anything changes.

use std::any::Any;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Fate;
use super::matching::{Identity, Matching, match_nodes, outline};
use super::transplant::{fates, key_states, move_keys, move_nodes, node_states};
use crate::agent::{Cell, State};
use crate::engine::{Engine, check_host};
use crate::program::op::{Call, Op};
use crate::{Agent, AgentId, Errors, NodePlace, Program, Project};

/// One running node's part in a reload.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Change {
    /// Whose node it is.
    pub agent: AgentId,
    /// The node, as it was before the reload.
    pub node: NodePlace,
    /// What became of it.
    pub fate: Fate,
}

/// The report of a reload. It prints as "kept 3 running nodes, restarted 1, halted 0".
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reloaded {
    /// Every node that was running, agent by agent.
    pub changes: Vec<Change>,
}

impl Reloaded {
    /// The nodes that met this fate.
    pub fn with_fate(&self, fate: Fate) -> impl Iterator<Item = &NodePlace> {
        self.changes.iter().filter(move |change| change.fate == fate).map(|change| &change.node)
    }
}

impl fmt::Display for Reloaded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [kept, restarted, halted] =
            [Fate::Kept, Fate::Restarted, Fate::Halted].map(|fate| self.with_fate(fate).count());
        let nodes = if kept == 1 { "node" } else { "nodes" };
        write!(f, "kept {kept} running {nodes}, restarted {restarted}, halted {halted}")
    }
}

/// How one tree's agents move over. Worked out once, however many of them there are.
struct Plan {
    program: Arc<Program>,
    old: Vec<Identity>,
    matching: Matching,
    /// The old nodes whose run cannot go on in their new form.
    changed: FxHashSet<u32>,
}

impl Plan {
    fn new(old: &Program, program: Arc<Program>, is_rewritten: &dyn Fn(&Call) -> bool) -> Self {
        let before = outline(old);
        let matching = match_nodes(&before, &outline(&program));
        let changed =
            old.nodes.iter().zip(&matching.to_new).zip(0..).filter_map(|((step, &new), node)| {
                let edited = !step.op.carries_over_to(&program.nodes[new? as usize].op);
                let rewritten = step.op.calls().any(is_rewritten);
                (edited || rewritten).then_some(node)
            });
        Self { changed: changed.collect(), program, old: before, matching }
    }
}

impl Engine {
    pub fn reload(&mut self, project: &Project, host: &mut dyn Any) -> Result<Reloaded, Errors> {
        check_host(&self.bindings, project);
        project.script_errors()?;
        let mut versions = BTreeMap::new();
        for agent in self.agents.values() {
            versions
                .entry(agent.program.tree().to_owned())
                .or_insert_with(|| agent.program.clone());
        }
        let programs =
            versions.keys().map(|tree| project.program(tree)).collect::<Result<Vec<_>, _>>()?;
        let modules = self.vm.load_all(project.sources())?;

        let is_rewritten = self.vm.rewritten_by(&modules);
        let plans = versions
            .into_iter()
            .zip(programs)
            .map(|((tree, old), new)| (tree, Plan::new(&old, new, &is_rewritten)));
        let plans: FxHashMap<_, _> = plans.collect();
        let mut report = Reloaded::default();
        for agent in self.agents.keys().map(AgentId).collect::<Vec<_>>() {
            let plan = &plans[self.agents[agent.0].program.tree()];
            self.move_agent(agent, plan, host, &mut report);
        }
        self.vm.commit(modules, project.0.calls);
        self.project = project.clone();
        self.log_load_output();
        Ok(report)
    }

    /// The old scripts and the old program are still in place, so clean-up is the old clean-up.
    fn move_agent(&mut self, id: AgentId, plan: &Plan, host: &mut dyn Any, report: &mut Reloaded) {
        let running: Vec<_> = self.agents[id.0].running().map(|node| node.0).collect();
        let fates = fates(&plan.old, &running, &plan.matching, |node| plan.changed.contains(&node));
        let stopped =
            || fates.iter().filter(|(_, fate)| *fate != Fate::Kept).map(|&(node, _)| node);
        self.with_tick(id, host, |tick| stopped().for_each(|node| tick.halt(node)));

        let Agent { program, state } = &mut self.agents[id.0];
        report.changes.extend(fates.iter().map(|&(node, fate)| Change {
            agent: id,
            node: NodePlace::of(program, node),
            fate,
        }));
        let mut nodes = node_states(program, state);
        for (node, held) in &mut nodes {
            // An idle guard's remembered answer was to another question.
            if plan.changed.contains(node)
                && matches!(*program.nodes[*node as usize].op, Op::Guard(_))
            {
                held.cell = Cell::default();
            }
        }
        let keys = key_states(program, state);
        let changes = state.blackboard.changes;
        let runs = std::mem::take(&mut state.runs);
        let fresh = State::new(&plan.program, state.spawn());
        (state.marks, state.cells, state.blackboard, state.extras) =
            (fresh.marks, fresh.cells, fresh.blackboard, fresh.extras);
        let restarted: FxHashSet<_> = fates
            .iter()
            .filter(|(_, fate)| *fate == Fate::Restarted)
            .map(|&(node, _)| node)
            .collect();
        move_nodes(&plan.program, state, nodes, &plan.matching, |node| restarted.contains(&node));
        move_keys(&plan.program, state, &keys, changes, &plan.matching);
        state.runs = runs
            .into_iter()
            .filter_map(|(node, run)| Some((plan.matching.to_new[node as usize]?, run)))
            .collect();
        state.fault = None;
        if let Some(trace) = &mut state.trace {
            trace.clear();
            trace.forced = trace
                .forced
                .iter()
                .filter_map(|&(node, succeeds)| {
                    Some((plan.matching.to_new[node as usize]?, succeeds))
                })
                .collect();
        }
        *program = plan.program.clone();
    }
}
