//! Ticks all agents at once, each lane on a thread of its own.
//!
//! The result cannot depend on how the agents are shared out. While they tick, all of them see the same game, and one
//! can reach another only through their group, whose members are ticked in order in one lane. What they ask for is
//! sent afterwards, in the order of the agents.
#![allow(unsafe_code)]

use std::any::Any;
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::{Engine, Lane, Surroundings};
use crate::group::Group;
use crate::host::Bindings;
use crate::log::Log;
use crate::tick::{HostRef, Outbox};
use crate::{Agent, AgentId, LogLine, Sources, Status};

// SAFETY: what is not `Send` in an engine is its VMs, with their `Rc`s and handles, and the coroutines that its agents
// hold. All of those are reachable only through the engine, so they move together. No VM keeps anything in a thread's
// own storage between calls.
unsafe impl Send for Engine {}

/// A lane, with its agents and groups.
struct LaneWork<'a> {
    lane: &'a mut Lane,
    agents: Vec<(AgentId, &'a mut Agent)>,
    groups: FxHashMap<u64, &'a mut Group>,
}

// SAFETY: as for the engine. An agent holds coroutines only of its own lane's VM, and a share has all of that lane's
// agents.
unsafe impl Send for LaneWork<'_> {}

/// What came of one agent's tick.
struct Ticked {
    agent: AgentId,
    status: Status,
    outbox: Option<Box<Outbox>>,
    lines: Vec<LogLine>,
}

impl LaneWork<'_> {
    fn tick(
        mut self,
        bindings: &Bindings,
        sources: &Sources,
        host: &dyn Any,
        dt: Duration,
    ) -> Vec<Ticked> {
        let mut log = Log::default();
        let mut all = Vec::with_capacity(self.agents.len());
        for (id, agent) in self.agents {
            if agent.sleeps_through(dt) {
                all.push(Ticked {
                    agent: id,
                    status: Status::Running,
                    outbox: None,
                    lines: Vec::new(),
                });
                continue;
            }
            let group =
                agent.state.membership().and_then(|member| self.groups.get_mut(&member.group));
            let group = group.map(|group| &mut **group);
            let around = Surroundings {
                bindings,
                sources,
                host: HostRef::shared(host),
                log: &mut log,
                group,
            };
            let status = self.lane.tick(id, agent, around, dt);
            let outbox = &mut self.lane.scratch.outbox;
            let outbox =
                if outbox.is_empty() { None } else { Some(Box::new(std::mem::take(outbox))) };
            all.push(Ticked { agent: id, status, outbox, lines: log.lines.drain(..).collect() });
        }
        all
    }
}

impl Engine {
    pub fn tick_all(
        &mut self,
        host: &mut (dyn Any + Sync),
        dt: Duration,
    ) -> Vec<(AgentId, Status)> {
        self.forget_looks();
        let mut all = self.tick_lanes(host, dt);
        all.sort_by_key(|ticked| ticked.agent);
        let mut statuses = Vec::with_capacity(all.len());
        for Ticked { agent, status, outbox, lines } in all {
            for line in lines {
                self.log.add(line);
            }
            if let Some(mut outbox) = outbox {
                self.send(agent, &mut outbox, host);
            }
            statuses.push((agent, status));
        }
        statuses
    }

    fn tick_lanes(&mut self, host: &(dyn Any + Sync), dt: Duration) -> Vec<Ticked> {
        let share = |lane| LaneWork { lane, agents: Vec::new(), groups: FxHashMap::default() };
        let mut shares: Vec<_> = self.lanes.iter_mut().map(share).collect();
        for (id, agent) in self.agents.iter_undisturbed() {
            shares[usize::from(agent.lane)].agents.push((id, agent));
        }
        for (&number, group) in &mut self.groups {
            shares[usize::from(group.lane)].groups.insert(number, group);
        }
        shares.retain(|share| !share.agents.is_empty());
        let bindings = &self.bindings;
        let sources = self.project.sources();
        let tick = |share: LaneWork<'_>| share.tick(bindings, sources, host, dt);
        let Some(own) = shares.pop() else { return Vec::new() };
        std::thread::scope(|scope| {
            let others: Vec<_> =
                shares.into_iter().map(|share| scope.spawn(move || tick(share))).collect();
            let mut all = tick(own);
            for thread in others {
                all.extend(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            }
            all
        })
    }
}
