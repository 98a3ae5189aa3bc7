//! The forms of a runtime's methods that give an error for a stale id, where the plain ones panic.

use std::time::Duration;

use crate::{Agent, AgentId, NodeId, Rejected, Runtime, SavedAgent, Status};

/// Each of these fails if the agent has been despawned, or belongs to another runtime.
impl<H: 'static> Runtime<H> {
    /// Does what [`agent`](Self::agent) does, but gives an error for a stale id.
    pub fn try_agent(&self, agent: AgentId) -> Result<&Agent, Rejected> {
        self.engine.agents.check(agent).map(|()| self.agent(agent))
    }

    /// Does what [`tick`](Self::tick) does, but gives an error for a stale id.
    pub fn try_tick(
        &mut self,
        agent: AgentId,
        host: &mut H,
        dt: Duration,
    ) -> Result<Status, Rejected> {
        self.engine.agents.check(agent).map(|()| self.tick(agent, host, dt))
    }

    /// Does what [`halt`](Self::halt) does, but gives an error for a stale id.
    pub fn try_halt(&mut self, agent: AgentId, host: &mut H) -> Result<(), Rejected> {
        self.engine.agents.check(agent).map(|()| self.halt(agent, host))
    }

    /// Does what [`end_turn`](Self::end_turn) does, but gives an error for a stale id.
    pub fn try_end_turn(&mut self, agent: AgentId, host: &mut H) -> Result<(), Rejected> {
        self.engine.agents.check(agent).map(|()| self.end_turn(agent, host))
    }

    /// Does what [`reset`](Self::reset) does, but gives an error for a stale id.
    pub fn try_reset(&mut self, agent: AgentId, host: &mut H) -> Result<(), Rejected> {
        self.engine.agents.check(agent).map(|()| self.reset(agent, host))
    }

    /// Does what [`despawn`](Self::despawn) does, but gives an error for a stale id.
    pub fn try_despawn(&mut self, agent: AgentId, host: &mut H) -> Result<(), Rejected> {
        self.engine.agents.check(agent).map(|()| self.despawn(agent, host))
    }

    /// Does what [`save`](Self::save) does, but gives an error for a stale id.
    pub fn try_save(&self, agent: AgentId) -> Result<SavedAgent, Rejected> {
        self.engine.agents.check(agent).map(|()| self.save(agent))
    }

    /// Does what [`set_tracing`](Self::set_tracing) does, but gives an error for a stale id.
    pub fn try_set_tracing(&mut self, agent: AgentId, on: bool) -> Result<(), Rejected> {
        self.engine.agents.check(agent).map(|()| self.set_tracing(agent, on))
    }

    /// Does what [`force`](Self::force) does, but gives an error for a stale id or a node of another program.
    pub fn try_force(
        &mut self,
        agent: AgentId,
        node: NodeId,
        succeeds: Option<bool>,
    ) -> Result<(), Rejected> {
        node.within(self.try_agent(agent)?.program())?;
        self.force(agent, node, succeeds);
        Ok(())
    }
}
