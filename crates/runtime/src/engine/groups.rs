//! Keeps agents in their groups, and each group in one lane.

use std::collections::BTreeMap;

use super::Engine;
use crate::agent::State;
use crate::group::{Group, Membership};
use crate::trace::Input;
use crate::{Agent, AgentId, Rejected, Scope, Text, Value};

impl Engine {
    /// Puts an agent in its group, if it has one, and in that group's lane or else the emptiest.
    pub(super) fn place(&mut self, id: AgentId) {
        let lanes = (0..).zip(&self.lanes);
        let emptiest = lanes.min_by_key(|(_, lane)| lane.population).map_or(0, |(place, _)| place);
        let agent = &mut self.agents[id];
        agent.lane = emptiest;
        if let Some(member) = agent.state.membership() {
            let group = self.groups.entry(member.group).or_default();
            if group.members.is_empty() {
                group.lane = emptiest;
            }
            group.members.insert(id);
            agent.lane = group.lane;
        }
        self.lanes[usize::from(agent.lane)].population += 1;
    }

    /// Undoes [`place`](Self::place). A group ends when its last member leaves.
    pub(super) fn unplace(&mut self, id: AgentId) {
        let agent = &self.agents[id];
        self.lanes[usize::from(agent.lane)].population -= 1;
        if let Some(member) = agent.state.membership()
            && let Some(group) = self.groups.get_mut(&member.group)
        {
            group.members.remove(&id);
            if group.members.is_empty() {
                self.groups.remove(&member.group);
            }
        }
    }

    /// Moves an agent that has been halted, and so has no coroutine in its lane's VM.
    pub fn set_group(&mut self, id: AgentId, group: Option<u64>) {
        self.unplace(id);
        let Agent { program, state, .. } = &mut self.agents[id];
        // It takes nothing of its old group along.
        Group::default().update(&mut Membership::of(0), program, &mut state.blackboard);
        state.rare().membership = group.map(Membership::of);
        self.place(id);
    }

    /// Gives an agent another state for the same program. Its own copy of its group's keys becomes the group's.
    pub fn replace_state(&mut self, id: AgentId, state: State) {
        self.forget_looks();
        self.unplace(id);
        self.agents[id].state = state;
        self.place(id);
        let Agent { program, state, .. } = &self.agents[id];
        let Some(group) = state.membership().and_then(|member| self.groups.get_mut(&member.group))
        else {
            return;
        };
        for &slot in &program.group_slots {
            let stored = &state.blackboard.slots[slot as usize];
            if stored.written {
                group.write_from_outside(
                    &program.slots[slot as usize].key.name,
                    stored.value.clone(),
                );
            }
        }
    }

    /// Gives a group these keys, but for those that the project's cannot hold, and has its members look again.
    pub fn fill_group(&mut self, group: u64, mut keys: BTreeMap<Text, Value>) {
        self.forget_looks();
        let Some(group) = self.groups.get_mut(&group) else { return };
        let declared = &self.project.0.group_keys;
        keys.retain(|name, value| {
            declared.get(&**name).is_some_and(|key| key.check(value.clone()).as_ref() == Ok(value))
        });
        group.keys = keys;
        for &member in &group.members {
            if let Some(membership) = &mut self.agents[member].state.rare().membership {
                membership.seen = None;
            }
        }
    }

    /// Fits every group to a project that has been reloaded.
    pub fn refit_groups(&mut self) {
        let all = self
            .groups
            .iter_mut()
            .map(|(&number, group)| (number, std::mem::take(&mut group.keys)));
        for (number, keys) in all.collect::<Vec<_>>() {
            self.fill_group(number, keys);
        }
    }

    pub(super) fn tell_group_of(&mut self, sender: AgentId, event: &str, payload: &Value) {
        let Some(member) = self.agents[sender].state.membership() else { return };
        for &listener in self.groups.get(&member.group).into_iter().flat_map(|group| &group.members)
        {
            let state = &mut self.agents[listener].state;
            if state.receive_event(event, payload.clone(), listener == sender).is_err() {
                state.rare().dropped_events += 1;
            }
        }
    }

    /// Writes a key from outside, as a node knows it.
    pub fn write_key(
        &mut self,
        id: AgentId,
        node: u32,
        name: &str,
        value: Value,
    ) -> Result<(), Rejected> {
        self.forget_looks();
        let Agent { program, state, .. } = &mut self.agents[id];
        let slot = program
            .slot_named(node, name)
            .ok_or_else(|| Rejected(program.undeclared(node, name)))?;
        let key = &program.slots[slot as usize].key;
        let member = state.rare.as_mut().and_then(|rare| rare.membership.as_mut());
        let group = member.and_then(|member| Some((self.groups.get_mut(&member.group)?, member)));
        let mut caught_up = Vec::new();
        let written = match group.filter(|_| key.scope == Scope::Group) {
            None => state.blackboard.set(slot, key, value.clone()).map(drop),
            Some((group, member)) => {
                for slot in group.update(member, program, &mut state.blackboard) {
                    caught_up.push((slot, state.blackboard.get(slot).clone()));
                }
                let changed = state.blackboard.set(slot, key, value.clone());
                if changed == Ok(true) {
                    group.write(member, &key.name, state.blackboard.get(slot).clone());
                }
                changed.map(drop)
            }
        };
        for (slot, value) in caught_up {
            let key = program.slots[slot as usize].key.name.as_str();
            state.note_input(|| Input::GroupKey { key: key.into(), value });
        }
        written.map_err(Rejected)?;
        state.note_input(|| Input::Set { node, key: name.into(), value });
        Ok(())
    }

    /// Gives an agent to be looked at, with its group's keys as they are now.
    pub fn look_at(&self, id: AgentId) -> &Agent {
        let agent = &self.agents[id];
        if let Some(mut member) = agent.state.membership()
            && let Some(group) =
                self.groups.get(&member.group).filter(|group| group.has_news_for(member))
        {
            agent.caught_up.get_or_init(|| {
                self.looked_at.borrow_mut().push(id);
                let mut keys = Box::new(agent.state.blackboard.clone());
                group.update(&mut member, &agent.program, &mut keys);
                keys
            });
        }
        agent
    }

    /// Call this before anything that may write a key.
    #[inline]
    pub(super) fn forget_looks(&mut self) {
        while let Some(id) = self.looked_at.get_mut().pop() {
            if let Some(agent) = self.agents.get_mut(id) {
                agent.caught_up.take();
            }
        }
    }
}
