//! What a debugger does to an agent between ticks.

use crate::agent::State;
use crate::program::op::Call;
use crate::{Agent, AgentId, NodeId, Rejected, Runtime, Value};

impl<H: 'static> Runtime<H> {
    /// Writes a key as a node knows it, which may be in a subtree.
    ///
    /// # Errors
    /// Fails if the agent or the node is stale, or the key is not declared or cannot hold the value.
    pub fn set_at(
        &mut self,
        agent: AgentId,
        node: NodeId,
        key: &str,
        value: impl Into<Value>,
    ) -> Result<(), Rejected> {
        let node = node.within(self.try_agent(agent)?.program())?;
        self.engine.write_key(agent, node, key, value.into())
    }

    /// Makes a node succeed or fail without running, or with `None` sets it free. If it is running,
    /// its next tick halts it first. A force outlives reloads. It turns tracing on, and ends with it.
    pub fn force(&mut self, agent: AgentId, node: NodeId, succeeds: Option<bool>) {
        let forced = &mut self.engine.agents[agent].state.trace.get_or_insert_default().forced;
        forced.retain(|&(other, _)| other != node.node);
        forced.extend(succeeds.map(|succeeds| (node.node, succeeds)));
    }

    /// Works out a Lua expression as a condition at a node would. It runs on a copy of the agent, so
    /// keys, memory, luck and the trace stay as they are.
    ///
    /// # Errors
    /// Gives the expression's mistake. The agent does not fault.
    pub fn inspect(
        &mut self,
        agent: AgentId,
        node: NodeId,
        host: &mut H,
        expression: &str,
    ) -> Result<Value, Rejected> {
        let real = self.try_agent(agent)?;
        let node = node.within(&real.program)?;
        let state = State {
            blackboard: real.keys().clone(),
            extras: real.state.extras.clone(),
            rng: real.state.rng.clone(),
            events: real.state.events.clone(),
            now: real.state.now,
            dt: real.state.dt,
            ..State::new(&real.program, real.state.spawn())
        };
        let mut copy = Agent { lane: real.lane, ..Agent::new(real.program.clone(), state) };
        let call = Call::inline(&format!("return ({expression}\n)"));
        let value = self.engine.work_out((agent, node), &mut copy, host, &call, &[]);
        value.map_err(|error| Rejected(error.message))
    }
}

impl Agent {
    /// The nodes that are [forced](Runtime::force), and whether each succeeds.
    pub fn forced(&self) -> impl Iterator<Item = (NodeId, bool)> {
        self.state
            .trace
            .iter()
            .flat_map(|trace| &trace.forced)
            .map(|&(node, succeeds)| (self.program.id(node), succeeds))
    }

    /// What each call into Lua in the [traced](Self::trace) tick took of the budget. Instructions are
    /// counted 127 at a time, so only sums over many calls are near the truth.
    pub fn costs(&self) -> impl Iterator<Item = (NodeId, u64)> {
        self.state
            .trace
            .iter()
            .flat_map(|trace| &trace.costs)
            .map(|&(node, cost)| (self.program.id(node), cost as u64))
    }
}
