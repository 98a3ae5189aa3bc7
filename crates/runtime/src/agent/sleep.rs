//! An agent that has only to wait sleeps: its ticks move its clock on, and do not visit its tree.
//!
//! That changes nothing that it does. It falls asleep only if `nodes::rest` finds that its next ticks would do nothing. It
//! wakes when a timer may be due, when its group writes a key, and when anything at all is done to it.

use std::time::Duration;

use super::Agent;
use crate::clock::{Nanos, nanos};
use crate::group::{Group, GroupWatch};
use crate::host::Bindings;
use crate::nodes;

/// What wakes a sleeping agent: a time, or a write to its group's keys.
#[derive(Debug)]
pub(crate) struct Sleep {
    until: Nanos,
    group: Option<GroupWatch>,
}

impl Sleep {
    /// The agent's latest tick must have left it running, with no key changed and nothing in the outbox.
    pub fn of(agent: &Agent, bindings: &Bindings, group: Option<&Group>) -> Option<Self> {
        let state = &agent.state;
        if state.trace.is_some() || !state.events.is_empty() || !state.inbox.is_empty() {
            return None;
        }
        let until = nodes::rests_until(&agent.program, state, bindings)?;
        Some(Self { until, group: group.map(Group::watch) })
    }
}

impl Agent {
    /// Passes a tick, and says so, if the agent is asleep for all of it.
    #[inline]
    pub(crate) fn sleeps_through(&mut self, dt: Duration) -> bool {
        let Some(sleep) = &self.sleep else { return false };
        let dt = nanos(dt);
        let now = self.state.now.saturating_add(dt);
        if now >= sleep.until || sleep.group.as_ref().is_some_and(GroupWatch::has_changed) {
            return false;
        }
        self.state.now = now;
        self.state.dt = dt;
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Api, Project, Runtime, Sources, Spawn};

    fn falls_asleep(root: &str) -> bool {
        let api = Api::<()>::new("camp").query("ready", |_, _| false).task(
            "walk",
            |_, _, _| {},
            |_, _| {},
        );
        let mut sources = Sources::new();
        let keys = r#""health": Number(default: 50)"#;
        sources.insert(
            "trees/main.ron",
            format!("Tree(format: 1, blackboard: {{{keys}}}, root: {root})"),
        );
        let mut runtime =
            Runtime::new(&api, &Project::compile(&sources, api.manifest())).expect("it loads");
        let agent = runtime.spawn("main", Spawn::seed(1).group(1)).expect("it compiles");
        for _ in 0..3 {
            runtime.tick(agent, &mut (), Duration::from_millis(100));
        }
        runtime.agent(agent).sleep.is_some()
    }

    #[test]
    fn an_agent_sleeps_only_if_nothing_has_to_be_asked() {
        let under = |test: &str| {
            format!(r#"ReactiveFallback(children: [Condition(lua: "{test}"), Wait(seconds: 9)])"#)
        };
        for root in [
            "Wait(seconds: 9)",
            r#"WaitForEvent(event: "dawn")"#,
            r#"Timeout(seconds: 9, child: Action(leaf: "walk"))"#,
            r#"Action(lua: "ctx:wait(9)")"#,
            r#"Action(lua: "world:walk()")"#,
            &under("bb.health < 10"),
        ] {
            assert!(falls_asleep(root), "{root}");
        }
        for root in [r#"Action(lua: "while true do ctx:yield() end")"#, &under("world:ready()")] {
            assert!(!falls_asleep(root), "{root}");
        }
    }
}
