//! What a debugger does to an agent between ticks.

use crate::agent::State;
use crate::program::op::{Call, Target};
use crate::{Agent, AgentId, NodeId, Rejected, Runtime, Value};

impl<H: 'static> Runtime<H> {
    /// Writes a key as a node knows it, which may be in a subtree.
    ///
    /// # Errors
    /// Fails if the key is not declared, or cannot hold the value.
    pub fn set_at(
        &mut self,
        agent: AgentId,
        node: NodeId,
        key: &str,
        value: impl Into<Value>,
    ) -> Result<(), Rejected> {
        let Agent { program, state } = self.engine.agent_mut(agent);
        let slot = program
            .slot_named(node.0, key)
            .ok_or_else(|| Rejected(program.undeclared(node.0, key)))?;
        state
            .blackboard
            .set(slot, &program.slots[slot as usize].key, &value.into())
            .map(drop)
            .map_err(Rejected)
    }

    /// Makes a node succeed or fail without running, or with `None` sets it free. If it is running,
    /// its next tick halts it first. A force outlives reloads. It turns tracing on, and ends with it.
    pub fn force(&mut self, agent: AgentId, node: NodeId, succeeds: Option<bool>) {
        let forced = &mut self.engine.agent_mut(agent).state.trace.get_or_insert_default().forced;
        forced.retain(|&(other, _)| other != node.0);
        forced.extend(succeeds.map(|succeeds| (node.0, succeeds)));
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
        let call = Call {
            target: Target::Inline(format!("return ({expression}\n)").into()),
            args: Vec::new(),
            serial: 0,
        };
        let Agent { program, state } = self.engine.agent_mut(agent);
        let blackboard = state.blackboard.clone();
        let extras = state.extras.clone();
        let rng = state.rng.clone();
        let events = state.events.clone();
        let copy = State {
            blackboard,
            extras,
            rng,
            events,
            now: state.now,
            dt: state.dt,
            ..State::new(program, state.spawn())
        };
        let real = std::mem::replace(state, copy);
        let mut tick = self.engine.begin(agent, host);
        tick.current = Some((node.0, &call));
        let value = tick.vm.inspect(&mut tick, &call, &[]);
        self.engine.agent_mut(agent).state = real;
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
            .map(|&(node, succeeds)| (NodeId(node), succeeds))
    }

    /// What each call into Lua in the [traced](Self::trace) tick took of the budget. Instructions are
    /// counted 127 at a time, so only sums over many calls are near the truth.
    pub fn costs(&self) -> impl Iterator<Item = (NodeId, u64)> {
        self.state
            .trace
            .iter()
            .flat_map(|trace| &trace.costs)
            .map(|&(node, cost)| (NodeId(node), cost as u64))
    }
}
