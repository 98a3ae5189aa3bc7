//! An attached editor's breakpoints. They are looked for as each tick ends, so that no further tick slips through before
//! the editor has its turn.

use std::any::Any;
use std::sync::Weak;

use crate::engine::Engine;
use crate::{AgentId, Status, Traced};

/// A node's file and its place there, what must happen at it, and a Lua expression that must then hold.
type NodeBreakpoint = ((String, usize), Vec<Traced>, String);

/// What an attached editor has asked for: the agent that it watches, its breakpoints and any pause.
#[derive(Debug, Default)]
pub(crate) struct Debugger {
    /// The breakpoints lapse when the editor's session ends.
    pub alive: Weak<()>,
    /// Whether the editor wants every agent recorded, and not only the one that it watches.
    pub wants_everyone: bool,
    pub watched: Option<AgentId>,
    pub is_paused: bool,
    /// Whether the watched agent, though paused, may take one tick.
    pub may_step: bool,
    pub nodes: Vec<NodeBreakpoint>,
    pub keys: Vec<String>,
    pub on_fault: bool,
    /// Whether any agent that hits a breakpoint is paused and watched.
    pub on_any_agent: bool,
    /// Whether the game takes no step while it is paused, so that no tick need be held back.
    pub stops_whole_game: bool,
    /// This is set while a game is being played again, so that no breakpoint stops it.
    pub is_disarmed: bool,
}

impl Debugger {
    pub(super) fn wants(&self, id: AgentId) -> bool {
        self.wants_everyone || self.watched == Some(id)
    }

    pub fn is_holding(&self) -> bool {
        self.is_paused && !self.may_step
    }

    /// Makes the watched agent's ticks do nothing, or lets them go on, as it now should be.
    pub fn apply(&self, engine: &mut Engine) {
        let watched = self.watched.and_then(|id| engine.agents.get_mut(id));
        if let Some(tape) = watched.and_then(|agent| agent.state.tape()) {
            tape.hold = if self.is_holding() && !self.stops_whole_game {
                self.alive.clone()
            } else {
                Weak::new()
            };
        }
    }

    /// Lets the watched agent go on, and watches another.
    pub fn watch(&mut self, engine: &mut Engine, id: Option<AgentId>) {
        self.is_paused = false;
        self.apply(engine);
        self.watched = id;
    }

    /// Gives the place in an agent's trace of the breakpoint that it has hit.
    pub(super) fn after_tick(
        &mut self,
        engine: &mut Engine,
        id: AgentId,
        host: &mut dyn Any,
    ) -> Option<usize> {
        let is_watched = self.watched == Some(id);
        if self.is_disarmed || !(is_watched || (self.on_any_agent && !self.is_paused)) {
            return None;
        }
        let hit = self.hit(engine, id, host);
        if hit.is_some() {
            self.watched = Some(id);
            self.is_paused = true;
        }
        if self.watched == Some(id) && self.is_paused {
            self.may_step = false;
            self.apply(engine);
        }
        hit
    }

    /// A condition that cannot be asked counts as true.
    fn hit(&self, engine: &mut Engine, id: AgentId, host: &mut dyn Any) -> Option<usize> {
        if self.nodes.is_empty() && self.keys.is_empty() && !self.on_fault {
            return None;
        }
        let agent = &engine.agents[id];
        let mut candidates = Vec::new();
        for (place, (node, traced)) in agent.trace().enumerate() {
            let is_here = |((file, position), when, _): &&NodeBreakpoint| {
                let written = agent.program.node(node);
                when.contains(traced) && written.position == *position && written.file == file
            };
            let condition = match traced {
                Traced::Wrote(key, _) => {
                    self.keys.iter().any(|wanted| **wanted == **key).then_some("")
                }
                Traced::Ticked(Status::Fault) => self.on_fault.then_some(""),
                _ => self.nodes.iter().find(is_here).map(|(.., condition)| condition.trim()),
            };
            candidates.extend(condition.map(|condition| (place, node.node, condition)));
        }
        let holds = |&(_, node, condition): &(usize, u32, &str)| {
            condition.is_empty()
                || engine
                    .inspect((id, node), host, None, condition)
                    .ok()
                    .is_none_or(|value| value.is_truthy())
        };
        candidates.into_iter().find(holds).map(|(place, ..)| place)
    }
}
