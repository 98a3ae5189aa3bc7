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
use crate::program::NO_NODE;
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
    /// Lists the nodes that met this fate.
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
        check_host(&self.bindings, project)?;
        project.script_errors()?;
        let mut versions = BTreeMap::new();
        for (_, agent) in self.agents.iter() {
            versions
                .entry((agent.program.tree().to_owned(), agent.lane))
                .or_insert_with(|| agent.program.clone());
        }
        let programs = versions
            .keys()
            .map(|(tree, _)| project.program(tree))
            .collect::<Result<Vec<_>, _>>()?;
        let loads = self.lanes.iter().map(|lane| lane.vm.load_all(project.sources()));
        let loads = loads.collect::<Result<Vec<_>, _>>()?;

        let rewritten: Vec<_> =
            self.lanes.iter().zip(&loads).map(|(lane, next)| lane.vm.rewritten_by(next)).collect();
        let mut plans = FxHashMap::default();
        for (((tree, lane), old), new) in versions.into_iter().zip(programs) {
            plans.insert((tree, lane), Plan::new(&old, new, &rewritten[usize::from(lane)]));
        }
        let plan_of = |agent: &Agent| &plans[&(agent.program.tree().to_owned(), agent.lane)];
        // All clean-up comes first, so that what it writes to a group still goes by the old keys.
        let mut all_fates = Vec::new();
        for id in self.agents.ids() {
            all_fates.push((id, self.stop_agent(id, plan_of(&self.agents[id]), host)));
        }
        let mut report = Reloaded::default();
        for (id, fates) in all_fates {
            self.move_agent(id, plan_of(&self.agents[id]), &fates, &mut report);
        }
        for (lane, modules) in self.lanes.iter_mut().zip(loads) {
            lane.vm.commit(modules, project.0.calls);
        }
        self.project = project.clone();
        self.refit_groups();
        self.log_load_output();
        Ok(report)
    }

    /// Halts what cannot go on, and gives the fate of each running node. The old scripts and the old program are still
    /// in place, so clean-up is the old clean-up.
    fn stop_agent(&mut self, id: AgentId, plan: &Plan, host: &mut dyn Any) -> Vec<(u32, Fate)> {
        let running: Vec<_> = self.agents[id].running().map(|id| id.node).collect();
        let fates = fates(&plan.old, &running, &plan.matching, |node| plan.changed.contains(&node));
        self.with_tick(id, host, |tick| {
            for &(node, _) in fates.iter().filter(|(_, fate)| *fate != Fate::Kept) {
                tick.halt(node);
            }
        });
        fates
    }

    fn move_agent(
        &mut self,
        id: AgentId,
        plan: &Plan,
        fates: &[(u32, Fate)],
        report: &mut Reloaded,
    ) {
        let Agent { program, state, .. } = &mut self.agents[id];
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
        state.marks = fresh.marks;
        state.cells = fresh.cells;
        state.blackboard = fresh.blackboard;
        state.extras = fresh.extras;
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
        if let Some(rare) = &mut state.rare {
            // Only nodes that are kept still have tasks.
            for task in &mut rare.tasks.open {
                task.node = plan.matching.to_new[task.node as usize].unwrap_or(NO_NODE);
            }
        }
        state.fault = None;
        if let Some(trace) = &mut state.trace {
            // A recorder has yet to take in the clean-up, and clears the trace then.
            if !trace.is_recorded() {
                trace.clear();
            }
            if let Some(stand_in) = trace.tape.as_mut().and_then(|tape| tape.stand_in.as_mut()) {
                for (node, _) in &mut stand_in.in_mid_run {
                    *node = plan.matching.to_new[*node as usize].unwrap_or(NO_NODE);
                }
            }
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
