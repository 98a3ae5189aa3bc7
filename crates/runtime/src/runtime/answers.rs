//! Runs an agent on answers that are given for the game. Scenarios are built on this.

use crate::agent::{Cell, State};
use crate::carry::LuaActions;
use crate::program::Step;
use crate::trace::{Call, Given, Question, calls_in};
use crate::{AgentId, Errors, Runtime, SavedAgent, Scope, Value};

#[doc(hidden)]
impl<H: 'static> Runtime<H> {
    /// Answers an agent's questions from now on. If there is a game behind, it is asked the rest. If not, any other
    /// question faults the agent. Of several answers that cover a question, the last counts.
    pub fn give_answers(&mut self, agent: AgentId, answers: Vec<Given>, has_game: bool) {
        let stand_in = self.engine.agents[agent].state.with_tape().stand_in.get_or_insert_default();
        stand_in.has_game = has_game;
        stand_in.begin_step(None, answers);
    }

    /// Gives the question that has had no answer since answers were last given.
    pub fn unanswered(&self, agent: AgentId) -> Option<&Question> {
        let tape = self.engine.agents[agent].state.trace.as_ref()?.tape.as_ref()?;
        Some(&tape.stand_in.as_ref()?.unanswered.as_ref()?.0)
    }

    /// Lists what an agent that is given answers has asked and done since its last tick began.
    pub fn calls(&self, agent: AgentId) -> Vec<Call> {
        let agent = &self.engine.agents[agent];
        let Some(trace) = &agent.state.trace else { return Vec::new() };
        let leaves = trace.tape.as_ref().map_or(&[][..], |tape| &tape.leaves);
        let is_shared = |name: &str| {
            let mut keys = agent.blackboard().map(|entry| entry.key);
            agent.group().is_some() && keys.any(|key| key.scope == Scope::Group && key.name == name)
        };
        calls_in(&trace.details, leaves, &self.engine.bindings.manifest, is_shared)
    }

    /// Gives an agent a saved one's running nodes, keys, memory, cooldowns and luck. It keeps its own tree.
    ///
    /// If there is a game, it also keeps its entity and its profile, and Lua actions in mid-run start again. If not, the
    /// answers that it is given play the rest of those.
    ///
    /// # Errors
    /// Fails if the saved data is damaged.
    pub fn resume_as(
        &mut self,
        agent: AgentId,
        saved: &SavedAgent,
        has_game: bool,
    ) -> Result<(), Errors> {
        let (layout, mut checkpoint) = saved.to_checkpoint();
        let own = &self.engine.agents[agent].state;
        if has_game {
            checkpoint.adopt(own.entity, &own.profile);
        }
        let lua_actions = if has_game { LuaActions::Restart } else { LuaActions::ArePlayed };
        checkpoint.resume(&mut self.engine, agent, &layout, lua_actions)
    }

    /// Sends an event with no check of its name or its payload.
    ///
    /// # Errors
    /// Fails if too many events are waiting.
    pub fn raise(&mut self, agent: AgentId, event: &str, payload: Value) -> Result<(), String> {
        self.engine.agents[agent].state.receive_event(event, payload, false)
    }

    /// Whether an agent holds nothing but its keys: no node is running or remembers anything, and it has drawn no luck.
    pub fn holds_only_keys(&self, agent: AgentId) -> bool {
        let agent = &self.engine.agents[agent];
        let fresh = State::new(&agent.program, agent.state.spawn());
        let counts = |node: u32| agent.program.nodes[node as usize].op.outlasts_its_run();
        let is_idle = |(node, step): (u32, &Step)| {
            let cell = agent.state.cells.get(step.cell as usize).filter(|_| counts(node));
            cell.is_none_or(|cell| *cell == Cell::default())
        };
        agent.state.rng == fresh.rng
            && agent.state.marks == fresh.marks
            && agent.state.inbox.is_empty()
            && agent.state.extras.values().all(|extra| extra.memory.is_empty())
            && (0..).zip(&agent.program.nodes).all(is_idle)
    }

    /// Gives the name of each task that an agent is waiting for, with its id, the oldest first.
    pub fn named_tasks(&self, agent: AgentId) -> Vec<(&str, crate::TaskId)> {
        let state = &self.engine.agents[agent].state;
        let Some(rare) = &state.rare else { return Vec::new() };
        let running = rare.tasks.open.iter().filter(|task| task.ending.is_none());
        let name = |call: usize| self.engine.bindings.manifest.calls[call].signature.name.as_str();
        running.map(|task| (name(task.call), rare.tasks.id(state.entity, task.serial))).collect()
    }
}
