//! The keys that a group of agents shares.
//!
//! Each member has its own copy of them in its blackboard, so that rules read and watch them like any others. A write
//! goes to the group as well, and each member catches up as its next tick begins. So a write costs the same however
//! large the group is.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::blackboard::Blackboard;
use crate::program::Program;
use crate::{AgentId, Text, Value};

#[derive(Debug, Default)]
pub(crate) struct Group {
    /// The keys that have been written. The others hold their defaults.
    pub keys: BTreeMap<Text, Value>,
    /// How many writes there have been.
    version: Arc<AtomicU64>,
    pub members: BTreeSet<AgentId>,
    /// The lane that all its members are in.
    pub lane: u16,
}

/// An agent's place in a group.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Membership {
    pub group: u64,
    /// The version that the agent's copy is of, if that is known.
    pub seen: Option<u64>,
}

impl Membership {
    pub fn of(group: u64) -> Self {
        Self { group, seen: None }
    }
}

/// Lets a sleeping member learn of a write without looking its group up.
#[derive(Debug)]
pub(crate) struct GroupWatch {
    version: Arc<AtomicU64>,
    seen: u64,
}

impl GroupWatch {
    #[inline]
    pub fn has_changed(&self) -> bool {
        self.version.load(Ordering::Relaxed) != self.seen
    }
}

impl Group {
    /// All of a group's members are ticked on one thread, so no ordering is needed.
    fn version(&self) -> u64 {
        self.version.load(Ordering::Relaxed)
    }

    pub fn watch(&self) -> GroupWatch {
        GroupWatch { version: self.version.clone(), seen: self.version() }
    }

    pub fn has_news_for(&self, member: Membership) -> bool {
        member.seen != Some(self.version())
    }

    /// Takes a write from a member whose copy was up to date.
    pub fn write(&mut self, member: &mut Membership, key: &str, value: Value) {
        self.write_from_outside(key, value);
        member.seen = Some(self.version());
    }

    /// Takes a write that no member has seen yet.
    pub fn write_from_outside(&mut self, key: &str, value: Value) {
        self.keys.insert(key.into(), value);
        self.version.fetch_add(1, Ordering::Relaxed);
    }

    /// Brings a member's copy up to date, and gives the slots that this changed.
    pub fn update(
        &self,
        member: &mut Membership,
        program: &Program,
        copy: &mut Blackboard,
    ) -> Vec<u32> {
        if !self.has_news_for(*member) {
            return Vec::new();
        }
        member.seen = Some(self.version());
        let mut changed = Vec::new();
        for &slot in &program.group_slots {
            let declared = &program.slots[slot as usize];
            let written = self.keys.get(&*declared.key.name);
            if copy.put(slot, written.unwrap_or(&declared.initial).clone()) {
                changed.push(slot);
            }
            copy.slots[slot as usize].written = written.is_some();
        }
        changed
    }
}
