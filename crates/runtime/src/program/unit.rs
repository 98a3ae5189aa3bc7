//! One tree file, compiled. Its subtree calls are not yet expanded.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::op::{Call, Carried, Op};
use crate::kinds::Kind;
use crate::{Key, Text};

/// One tree file, compiled, whose subtree calls are not yet expanded.
#[derive(Debug, Default)]
pub(crate) struct Unit {
    pub file: String,
    pub name: Text,
    /// The nodes in preorder, without the disabled ones.
    pub nodes: Vec<UnitNode>,
    /// The tree's own keys, then the shared keys of other trees that it uses.
    pub keys: Vec<Arc<Key>>,
    /// How many of them are its own.
    pub own_keys: usize,
    pub key_index: FxHashMap<Text, u32>,
}

#[derive(Debug)]
pub(crate) struct UnitNode {
    /// Shared by every expansion of the tree.
    pub op: Arc<Op>,
    pub carried: Carried,
    /// One past its last descendant.
    pub end: u32,
    pub kind: &'static Kind,
    pub id: Option<Text>,
    pub name: Option<Text>,
    /// The leaf or tree that it names.
    pub leaf: Option<Text>,
    /// A hash of it and all below it, ids aside. Tells id-less siblings apart across a reload.
    pub shape: u64,
    /// The same kind of hash, for this node alone.
    pub own_shape: u64,
    /// The node's place among the document's nodes, disabled ones included.
    pub position: u32,
    pub line: u32,
    /// Where its kind is written.
    pub span: crate::document::Span,
}

impl UnitNode {
    /// The leaves that it calls, or that its parent calls for it.
    pub fn calls(&self) -> impl Iterator<Item = &Call> {
        let utility = match &self.carried {
            Carried::Utility(source) => source.call(),
            _ => None,
        };
        self.op.calls().chain(utility)
    }
}

impl Unit {
    pub fn children(&self, parent: usize) -> impl Iterator<Item = usize> {
        let end = self.nodes[parent].end as usize;
        let next =
            move |&child: &usize| Some(self.nodes[child].end as usize).filter(|&next| next < end);
        std::iter::successors(Some(parent + 1).filter(|&first| first < end), next)
    }

    /// Lists the tree's `Subtree` nodes, each with the tree that it calls.
    pub fn subtree_calls(&self) -> impl Iterator<Item = (usize, &Text)> {
        self.nodes.iter().enumerate().filter_map(|(index, node)| match &*node.op {
            Op::Subtree { tree, .. } => Some((index, tree)),
            _ => None,
        })
    }
}
