//! An agent as a recording holds it from time to time. It is a save that is quick to take, since it has neither the
//! layout of the tree nor the clean-up of running Lua actions.

use serde::{Deserialize, Serialize};

use super::record::{Layout, Record, owed_records};
use super::revive::{Resuming, Revived, Reviver};
use crate::engine::Engine;
use crate::lua::Script;
use crate::{AgentId, Errors, Value};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Checkpoint {
    pub(super) record: Record,
    pub(super) profile: Value,
    /// The scripts of any clean-up that the agent still owes from a loaded game.
    pub(super) scripts: Vec<Script>,
}

/// What becomes of the Lua actions that were in mid-run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum LuaActions {
    Restart,
    /// The agent's stand-in plays the rest of each.
    ArePlayed,
}

impl Checkpoint {
    pub fn of(engine: &Engine, id: AgentId) -> Self {
        let agent = &engine.agents[id];
        let mut scripts = Vec::new();
        let mut record = Record::without_clean_up(engine, agent);
        record.more.owed = owed_records(engine, agent, &[], &mut scripts);
        let tape = agent.state.trace.as_ref().and_then(|trace| trace.tape.as_ref());
        let stand_in = tape.and_then(|tape| tape.stand_in.as_ref());
        let played = stand_in.into_iter().flat_map(|stand_in| &stand_in.in_mid_run);
        record.more.in_lua.extend(played.map(|&(node, _)| node));
        record.more.in_lua.sort_unstable();
        Self { record, profile: agent.state.profile.clone(), scripts }
    }

    /// The nodes whose Lua action is in mid-run.
    pub fn in_lua(&self) -> &[u32] {
        &self.record.more.in_lua
    }

    /// What each key holds, in the order of the layout's.
    pub fn keys(&self) -> impl Iterator<Item = &Value> {
        self.record.keys.iter().map(|key| &key.value)
    }

    pub fn is_in_group(&self) -> bool {
        self.record.more.group.is_some()
    }

    /// Gives it an entity and a profile in place of its own.
    pub fn adopt(&mut self, entity: u64, profile: &Value) {
        self.record.entity = entity;
        self.profile = profile.clone();
    }

    /// Puts it in the place of one of an engine's agents, which keeps its id, its tree and its trace, and is not halted.
    /// Its own copy of its group's keys becomes the group's.
    pub fn resume(
        &self,
        engine: &mut Engine,
        id: AgentId,
        layout: &Layout,
        lua_actions: LuaActions,
    ) -> Result<(), Errors> {
        let tree = engine.agents[id].program.tree().to_owned();
        let layout = Layout { tree, ..layout.clone() };
        let resuming =
            if lua_actions == LuaActions::ArePlayed { Resuming::All } else { Resuming::Rust };
        let reviver = Reviver::new(engine, &layout, &self.scripts, resuming)?;
        let Revived { agent, in_mid_run, .. } = reviver.revive(&self.record, &self.profile)?;
        let mut state = agent.state;
        state.trace = engine.agents[id].state.trace.take();
        if lua_actions == LuaActions::ArePlayed {
            state.with_tape().stand_in.get_or_insert_default().in_mid_run = in_mid_run;
        }
        engine.replace_state(id, state);
        Ok(())
    }
}
