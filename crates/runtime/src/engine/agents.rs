//! An engine's agents, by their ids.
//!
//! A new agent takes the lowest free slot. So ids, and the order of the agents, follow from nothing but which slots are
//! taken, and a game that has been loaded goes on just as the one that was saved.

use std::collections::BTreeSet;
use std::ops::{Index, IndexMut};
use std::sync::atomic::{AtomicU32, Ordering};

use crate::{Agent, AgentId, Rejected};

pub(crate) struct Agents {
    runtime: u32,
    slots: Vec<Option<Box<Agent>>>,
    free: BTreeSet<u32>,
    /// How many agents there have been.
    pub births: u32,
}

impl Agents {
    pub fn new() -> Self {
        /// A runtime's number only tells a foreign id from an own one, and has no effect on any result.
        static RUNTIMES: AtomicU32 = AtomicU32::new(1);
        let runtime = RUNTIMES.fetch_add(1, Ordering::Relaxed);
        Self { runtime, slots: Vec::new(), free: BTreeSet::new(), births: 0 }
    }

    /// Puts those of a saved game in place of all others.
    pub fn replace_all(&mut self, slots: Vec<Option<Box<Agent>>>, births: u32) {
        self.free =
            (0..).zip(&slots).filter(|(_, agent)| agent.is_none()).map(|(slot, _)| slot).collect();
        self.slots = slots;
        self.births = births;
    }

    pub fn insert(&mut self, mut agent: Agent) -> AgentId {
        let slot = self.free.pop_first().unwrap_or_else(|| {
            self.slots.push(None);
            self.slots.len() as u32 - 1
        });
        agent.birth = self.births;
        self.births = self.births.wrapping_add(1);
        let id = AgentId { slot, birth: agent.birth, runtime: self.runtime };
        self.slots[slot as usize] = Some(Box::new(agent));
        id
    }

    pub fn remove(&mut self, id: AgentId) {
        if self.get(id).is_some() {
            self.slots[id.slot as usize] = None;
            self.free.insert(id.slot);
        }
    }

    pub fn len(&self) -> usize {
        self.slots.len() - self.free.len()
    }

    #[inline]
    fn is_ours(&self, id: AgentId) -> bool {
        id.runtime == self.runtime || id.runtime == 0
    }

    #[inline]
    pub fn get(&self, id: AgentId) -> Option<&Agent> {
        let agent = self.slots.get(id.slot as usize)?.as_deref()?;
        (agent.birth == id.birth && self.is_ours(id)).then_some(agent)
    }

    /// Wakes the agent, since whatever is done to it may change what its next tick does.
    #[inline]
    pub fn get_mut(&mut self, id: AgentId) -> Option<&mut Agent> {
        let agent = self.get_undisturbed(id)?;
        agent.sleep = None;
        Some(agent)
    }

    /// Gives an agent only to be ticked, and so leaves it asleep.
    #[inline]
    pub fn get_undisturbed(&mut self, id: AgentId) -> Option<&mut Agent> {
        let is_ours = self.is_ours(id);
        let agent = self.slots.get_mut(id.slot as usize)?.as_deref_mut()?;
        (agent.birth == id.birth && is_ours).then_some(agent)
    }

    /// Says why an id names no agent here, if it does not.
    pub fn check(&self, id: AgentId) -> Result<(), Rejected> {
        match self.get(id) {
            Some(_) => Ok(()),
            None => Err(Rejected(why_gone(self.is_ours(id)).to_owned())),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (AgentId, &Agent)> {
        (0..).zip(&self.slots).filter_map(|(slot, agent)| {
            let agent = agent.as_deref()?;
            Some((AgentId { slot, birth: agent.birth, runtime: self.runtime }, agent))
        })
    }

    /// Gives every agent, in the way that [`get_undisturbed`](Self::get_undisturbed) gives one.
    pub fn iter_undisturbed(&mut self) -> impl Iterator<Item = (AgentId, &mut Agent)> {
        let runtime = self.runtime;
        (0..).zip(&mut self.slots).filter_map(move |(slot, agent)| {
            let agent = agent.as_deref_mut()?;
            Some((AgentId { slot, birth: agent.birth, runtime }, agent))
        })
    }

    pub fn ids(&self) -> Vec<AgentId> {
        self.iter().map(|(id, _)| id).collect()
    }
}

fn why_gone(is_ours: bool) -> &'static str {
    if is_ours { "the agent has been despawned" } else { "the agent belongs to another runtime" }
}

impl Index<AgentId> for Agents {
    type Output = Agent;

    #[inline]
    fn index(&self, id: AgentId) -> &Agent {
        self.get(id).unwrap_or_else(|| panic!("{}", why_gone(self.is_ours(id))))
    }
}

impl IndexMut<AgentId> for Agents {
    #[inline]
    fn index_mut(&mut self, id: AgentId) -> &mut Agent {
        let is_ours = self.is_ours(id);
        self.get_mut(id).unwrap_or_else(|| panic!("{}", why_gone(is_ours)))
    }
}
