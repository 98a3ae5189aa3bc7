//! A tree ready to run: a flat preorder array with its subtrees expanded and its keys given slots.
//!
//! A program is immutable, holds no Lua handles, and is shared by every agent that runs it.

pub(crate) mod expression;
mod key_ref;
mod link;
mod node_id;
pub(crate) mod op;
mod unit;

use std::sync::Arc;

pub use node_id::NodeId;
use rustc_hash::FxHashMap;
pub(crate) use unit::{Unit, UnitNode};

use crate::kinds::Kind;
use crate::{Key, Rejected, Text, Value};

/// Stands for "no node" where an `Option` would double the size.
pub(crate) const NO_NODE: u32 = u32::MAX;

/// A compiled tree. Get one from [`Project::program`](crate::Project::program).
#[derive(Debug, Default)]
pub struct Program {
    /// What a tick reads. The rest is for tools, errors and reloads.
    pub(crate) nodes: Vec<Step>,
    pub(crate) origins: Vec<Origin>,
    /// The root tree's first.
    pub(crate) frames: Vec<Frame>,
    pub(crate) slots: Vec<Slot>,
    pub(crate) shared: FxHashMap<Text, u32>,
    pub(crate) cells: u32,
    /// For each child of a sequence or fallback, the guards within it that abort the children after it.
    pub(crate) aborting_guards: FxHashMap<u32, Vec<u32>>,
    /// The cooldowns that a halt or an event can end early, in order.
    pub(crate) resettable: Vec<u32>,
    /// The slots of the keys that have the scope `Group`.
    pub(crate) group_slots: Vec<u32>,
    /// A hash of its nodes, by which it knows their ids from those of other programs. It is never 0.
    fingerprint: u32,
}

#[derive(Debug)]
pub(crate) struct Step {
    pub op: Arc<op::Op>,
    /// One past its last descendant, which is its next sibling if it has one.
    pub end: u32,
    /// The node's cell in an agent, if its rule needs one.
    pub cell: u32,
    pub frame: u32,
    /// Whether one of its children is among the [`Program::aborting_guards`].
    pub has_aborting_guards: bool,
    /// If the node is a `Condition` whose leaf is written in Rust, that leaf's place in the manifest. Otherwise it is
    /// past the end of any manifest.
    pub rust_condition: u32,
}

#[derive(Debug)]
pub(crate) struct Origin {
    /// The node's place in its frame's unit.
    pub index: u32,
    pub parent: u32,
}

/// One expansion of a tree.
#[derive(Debug)]
pub(crate) struct Frame {
    pub unit: Arc<Unit>,
    /// The `Subtree` node that calls it.
    pub caller: u32,
    /// The slot of each of the unit's keys.
    pub slots: Vec<u32>,
}

#[derive(Debug)]
pub(crate) struct Slot {
    pub key: Arc<Key>,
    /// The key's default, or the value that the caller gives.
    pub initial: Value,
    /// The frame that it belongs to. Shared keys belong to the root's.
    pub frame: u32,
}

/// What a running node is, and where it was written.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct NodeInfo<'a> {
    /// The node's kind. A disabled node that holds a place counts as `Fail`.
    pub kind: &'static Kind,
    /// The node's name, or else the leaf or tree that it names, or else its kind.
    pub label: &'a str,
    /// The node above it.
    pub parent: Option<NodeId>,
    /// The file that it is written in.
    pub file: &'a str,
    /// The node's line in its file.
    pub line: usize,
    /// The node's place in that file's [`Document::nodes`](crate::Document::nodes).
    pub position: usize,
}

impl Program {
    /// The name of its root tree.
    pub fn tree(&self) -> &str {
        &self.frames[0].unit.name
    }

    /// Lists every node, each parent before its children.
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = NodeId> + use<> {
        let program = self.fingerprint;
        (0..self.nodes.len() as u32).map(move |node| NodeId { node, program })
    }

    pub(crate) fn id(&self, node: u32) -> NodeId {
        NodeId { node, program: self.fingerprint }
    }

    /// Describes a node that may be stale.
    ///
    /// # Errors
    /// Fails if `node` is from another program.
    pub fn try_node(&self, node: NodeId) -> Result<NodeInfo<'_>, Rejected> {
        node.within(self).map(|_| self.node(node))
    }

    /// Describes a node.
    ///
    /// # Panics
    /// May panic if `node` is from another program.
    pub fn node(&self, node: NodeId) -> NodeInfo<'_> {
        let source = self.source(node.node);
        let parent = self.origins[node.index()].parent;
        NodeInfo {
            kind: source.kind,
            label: source.name.as_deref().or(source.leaf.as_deref()).unwrap_or(source.kind.name),
            parent: (parent != NO_NODE).then_some(self.id(parent)),
            file: &self.frame(node.node).unit.file,
            line: source.line as usize,
            position: source.position as usize,
        }
    }

    pub(crate) fn frame(&self, node: u32) -> &Frame {
        &self.frames[self.nodes[node as usize].frame as usize]
    }

    pub(crate) fn source(&self, node: u32) -> &UnitNode {
        &self.frame(node).unit.nodes[self.origins[node as usize].index as usize]
    }

    /// Gives the slot of the key that `node` knows by this name.
    pub(crate) fn slot_named(&self, node: u32, name: &str) -> Option<u32> {
        let frame = self.frame(node);
        match frame.unit.key_index.get(name) {
            Some(&index) => Some(frame.slots[index as usize]),
            None => self.shared.get(name).copied(),
        }
    }

    /// Lists the names of the keys that `node` can see, in order.
    pub(crate) fn key_names(&self, node: u32) -> Vec<&str> {
        let own = self.frame(node).unit.key_index.keys();
        let mut names: Vec<_> = own.chain(self.shared.keys()).map(|name| &**name).collect();
        names.sort_unstable();
        names.dedup();
        names
    }

    /// Gives what to say of a name that is none of the keys that `node` can see.
    #[cold]
    pub(crate) fn undeclared(&self, node: u32, name: &str) -> String {
        let message = format!("the key `{name}` is not declared in {}", self.frame(node).unit.file);
        crate::suggest::with_hint(message, name, self.key_names(node))
    }

    /// Lists the guards in `branch` that abort its later siblings.
    pub(crate) fn aborting_guards(&self, branch: u32) -> impl Iterator<Item = (u32, &op::Guard)> {
        let nodes = self.aborting_guards.get(&branch).into_iter().flatten();
        nodes.filter_map(|&node| match &*self.nodes[node as usize].op {
            op::Op::Guard(guard) => Some((node, guard)),
            _ => None,
        })
    }
}

impl UnitNode {
    /// Whether it has exactly one child once subtrees are expanded.
    pub fn passes_through(&self) -> bool {
        self.kind.arity == crate::Arity::One || matches!(*self.op, op::Op::Subtree { .. })
    }
}

/// The children of a node, in order.
#[derive(Clone)]
pub(crate) struct Children<'a> {
    nodes: &'a [Step],
    next: u32,
    end: u32,
}

impl<'a> Children<'a> {
    #[inline]
    pub fn of(nodes: &'a [Step], parent: u32) -> Self {
        Self { nodes, next: parent + 1, end: nodes[parent as usize].end }
    }

    /// Starts at `child` rather than at the first.
    #[inline]
    pub fn from(self, child: u32) -> Self {
        Self { next: child, ..self }
    }
}

impl Iterator for Children<'_> {
    type Item = u32;

    #[inline]
    fn next(&mut self) -> Option<u32> {
        let child = self.next;
        if child < self.end {
            self.next = self.nodes[child as usize].end;
            Some(child)
        } else {
            None
        }
    }
}
