//! What a game holds in place of an agent, and of a task.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

use serde::{Deserialize, Serialize};

/// An agent of one [`Runtime`](crate::Runtime). It is never reused for another.
///
/// A game may keep it in its own saves: it names the same agent after
/// [`restore_all`](crate::Runtime::restore_all).
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct AgentId {
    pub(crate) slot: u32,
    /// How many agents its runtime had made before it.
    pub(crate) birth: u32,
    /// Tells its runtime from the process's others, or is 0 if that is not known. It is only for catching mistakes, and
    /// is neither compared nor stored, so that two runs of one game give equal ids.
    #[serde(skip)]
    pub(crate) runtime: u32,
}

impl AgentId {
    /// Gives it as one number, for another language to hold.
    #[doc(hidden)]
    pub fn to_bits(self) -> u64 {
        u64::from(self.birth) << 32 | u64::from(self.slot)
    }

    #[doc(hidden)]
    pub fn from_bits(bits: u64) -> Self {
        Self { slot: bits as u32, birth: (bits >> 32) as u32, runtime: 0 }
    }
}

impl PartialEq for AgentId {
    fn eq(&self, other: &Self) -> bool {
        self.to_bits() == other.to_bits()
    }
}

impl Eq for AgentId {}

impl PartialOrd for AgentId {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for AgentId {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.slot, self.birth).cmp(&(other.slot, other.birth))
    }
}

impl Hash for AgentId {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.to_bits().hash(hasher);
    }
}

/// One run of a [task](crate::Api::task). The game keeps it until it completes or fails the task, in its own saves too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct TaskId {
    pub(crate) entity: u64,
    /// Tells its agent from others that have had the same entity.
    pub(crate) series: u32,
    /// How many tasks that agent had started before it.
    pub(crate) serial: u32,
}

impl TaskId {
    /// The [entity](crate::Spawn::entity) of the agent that started it.
    pub fn entity(self) -> u64 {
        self.entity
    }

    /// Gives it as its entity and one more number, for another language to hold.
    #[doc(hidden)]
    pub fn to_bits(self) -> [u64; 2] {
        [self.entity, u64::from(self.series) << 32 | u64::from(self.serial)]
    }

    #[doc(hidden)]
    pub fn from_bits([entity, bits]: [u64; 2]) -> Self {
        Self { entity, series: (bits >> 32) as u32, serial: bits as u32 }
    }
}
