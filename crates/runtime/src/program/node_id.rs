//! What a tool holds in place of a node.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};

use serde::{Deserialize, Serialize};

use super::Program;
use crate::Rejected;

/// A node of a [`Program`]. It means nothing in another program, such as the one after a reload.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(from = "Place", into = "Place")]
pub struct NodeId {
    pub(crate) node: u32,
    /// The fingerprint of the node's program, or 0 if that is not known. It is only for catching mistakes, and is
    /// neither compared nor stored.
    pub(super) program: u32,
}

/// All that is stored of a [`NodeId`].
#[derive(Serialize, Deserialize)]
#[serde(rename = "NodeId")]
struct Place(u32);

impl From<Place> for NodeId {
    fn from(Place(node): Place) -> Self {
        Self { node, program: 0 }
    }
}

impl From<NodeId> for Place {
    fn from(id: NodeId) -> Self {
        Self(id.node)
    }
}

impl NodeId {
    /// The root of any program.
    pub(crate) const ROOT: Self = Self { node: 0, program: 0 };

    /// Gives the node's place in [`Program::nodes`].
    pub fn index(self) -> usize {
        self.node as usize
    }

    /// Gives its place, if it is a node of this program.
    pub(crate) fn within(self, program: &Program) -> Result<u32, Rejected> {
        if self.index() < program.nodes.len() && [0, program.fingerprint].contains(&self.program) {
            return Ok(self.node);
        }
        Err(Rejected(format!(
            "this node is not one of `{}` as it is now: it is from another tree, or from before a reload",
            program.tree()
        )))
    }
}

impl PartialEq for NodeId {
    fn eq(&self, other: &Self) -> bool {
        self.node == other.node
    }
}

impl Eq for NodeId {}

impl PartialOrd for NodeId {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for NodeId {
    fn cmp(&self, other: &Self) -> Ordering {
        self.node.cmp(&other.node)
    }
}

impl Hash for NodeId {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.node.hash(hasher);
    }
}

impl fmt::Debug for NodeId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("NodeId").field(&self.node).finish()
    }
}
