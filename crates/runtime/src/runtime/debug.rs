//! What a debugger does to an agent between ticks.

use crate::trace::Input;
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
        let written = self.engine.write_key(agent, node, key, value.into());
        self.record_input(agent);
        written
    }

    /// Makes a node succeed or fail without running, or with `None` sets it free. If it is running,
    /// its next tick halts it first. A force outlives reloads. It turns tracing on, and ends with it.
    pub fn force(&mut self, agent: AgentId, node: NodeId, succeeds: Option<bool>) {
        let state = &mut self.engine.agents[agent].state;
        let trace = state.trace.get_or_insert_default();
        trace.is_wanted = true;
        trace.forced.retain(|&(other, _)| other != node.node);
        trace.forced.extend(succeeds.map(|succeeds| (node.node, succeeds)));
        state.note_input(|| Input::Force { node: node.node, succeeds });
        self.record_input(agent);
    }

    /// Stops an agent as a fault at its root would. It is for an exception that a game in another language has met
    /// after the agent's tick, in an intent or a task.
    #[doc(hidden)]
    pub fn fault(&mut self, agent: AgentId, host: &mut H, message: &str) {
        self.engine.with_tick(agent, host, |tick| {
            tick.fault(0, message);
            tick.halt(0);
        });
        self.record(agent, crate::recording::Cause::Halt);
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
        let node = node.within(&self.try_agent(agent)?.program)?;
        let value = self.engine.inspect((agent, node), host, None, expression);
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
