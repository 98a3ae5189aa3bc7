//! How often each node ran, how it ended, and what its Lua cost.

use tickwright_runtime::Status;

use super::{Detail, Note};

/// How often one node has run, with what results, and at what cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct NodeProfile {
    /// How often it was ticked. Those that did not end it left it running.
    pub ticks: u64,
    /// How often it ended in success.
    pub successes: u64,
    /// How often in failure or a fault.
    pub failures: u64,
    /// How often it was halted.
    pub halts: u64,
    /// About how many Lua instructions its own leaves took.
    pub instructions: u64,
}

/// Counts for the nodes of a tree, under whatever names outlive its reloads.
#[derive(Clone, Debug)]
pub struct Profile<K>(std::collections::BTreeMap<K, NodeProfile>);

impl<K> Default for Profile<K> {
    fn default() -> Self {
        Self(Default::default())
    }
}

impl<K: Ord> Profile<K> {
    /// Adds a tick. `name` gives the name of a node of its tree.
    pub fn add(&mut self, tick: &Detail, mut name: impl FnMut(usize) -> Option<K>) {
        let mut count = |node, count: &dyn Fn(&mut NodeProfile)| {
            if let Some(name) = name(node) {
                count(self.0.entry(name).or_default());
            }
        };
        for (node, note) in &tick.notes {
            match note {
                Note::Halted => count(*node, &|counts| counts.halts += 1),
                Note::Ticked(status) => count(*node, &|counts| {
                    counts.ticks += 1;
                    counts.successes += u64::from(*status == Status::Success);
                    counts.failures += u64::from(matches!(status, Status::Failure | Status::Fault));
                }),
                _ => {}
            }
        }
        for &(node, cost) in &tick.costs {
            count(node, &|counts| counts.instructions = counts.instructions.saturating_add(cost));
        }
    }

    /// Gives each node that has run, with its counts.
    pub fn iter(&self) -> impl Iterator<Item = (&K, &NodeProfile)> {
        self.0.iter()
    }
}
