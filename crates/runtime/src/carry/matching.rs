//! Decides which node of a new program is which node of an old one.
//!
//! A node is its chain of subtree calls plus its id. Without an id it is found among its parent's
//! children: first by its whole shape, then by name, then by kind and leaf, each in order.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::Text;
use crate::program::{NO_NODE, Program};

/// All that matching needs to know of a node. Saved agents hold these, so this is a stored format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Identity {
    /// The parent always comes before the node itself.
    pub parent: Option<u32>,
    pub kind: Text,
    pub id: Option<Text>,
    pub name: Option<Text>,
    pub leaf: Option<Text>,
    /// Hashes of its whole branch and of it alone. 32 bits, since JSON readers elsewhere round larger numbers.
    pub shape: u32,
    pub own_shape: u32,
}

/// Lists the identities of a program's nodes, in order.
pub(super) fn outline(program: &Program) -> Vec<Identity> {
    let identities = program.origins.iter().zip(0..).map(|(origin, node)| {
        let source = program.source(node);
        Identity {
            parent: (origin.parent != NO_NODE).then_some(origin.parent),
            kind: source.kind.name.into(),
            id: source.id.clone(),
            name: source.name.clone(),
            leaf: source.leaf.clone(),
            shape: source.shape as u32,
            own_shape: source.own_shape as u32,
        }
    });
    identities.collect()
}

/// Says what has become of each node of the old program.
pub(super) struct Matching {
    /// The new node of the same identity and kind, wherever it now is.
    pub to_new: Vec<Option<u32>>,
    /// Whether that node is under the same parent as before.
    pub in_place: Vec<bool>,
}

/// An outline with the links that matching follows. `None` stands for what is above the root.
struct LinkedOutline<'a> {
    nodes: &'a [Identity],
    children: FxHashMap<Option<u32>, Vec<u32>>,
    /// The `Subtree` node that each node's tree is called from.
    callers: Vec<Option<u32>>,
}

impl<'a> LinkedOutline<'a> {
    fn new(nodes: &'a [Identity]) -> Self {
        let mut linked = Self {
            nodes,
            children: FxHashMap::default(),
            callers: Vec::with_capacity(nodes.len()),
        };
        for (node, index) in nodes.iter().zip(0..) {
            linked.children.entry(node.parent).or_default().push(index);
            let caller = node.parent.and_then(|parent| match &*nodes[parent as usize].kind {
                "Subtree" => Some(parent),
                _ => linked.callers[parent as usize],
            });
            linked.callers.push(caller);
        }
        linked
    }

    fn children(&self, parent: Option<u32>) -> &[u32] {
        self.children.get(&parent).map_or(&[], Vec::as_slice)
    }

    /// Lists each node that has an id, under its caller and that id.
    fn ids(&self) -> impl Iterator<Item = ((Option<u32>, &'a str), u32)> {
        let nodes = self.nodes.iter().zip(&self.callers).zip(0..);
        nodes.filter_map(|((node, &caller), index)| Some(((caller, node.id.as_deref()?), index)))
    }
}

struct Matcher<'a> {
    old: LinkedOutline<'a>,
    new: LinkedOutline<'a>,
    old_ids: FxHashMap<(Option<u32>, &'a str), u32>,
    new_ids: FxHashSet<(Option<u32>, &'a str)>,
    to_new: Vec<Option<u32>>,
    to_old: Vec<Option<u32>>,
}

pub(super) fn match_nodes(old: &[Identity], new: &[Identity]) -> Matching {
    let old = LinkedOutline::new(old);
    let new = LinkedOutline::new(new);
    let mut matcher = Matcher {
        old_ids: old.ids().collect(),
        new_ids: new.ids().map(|(id, _)| id).collect(),
        to_new: vec![None; old.nodes.len()],
        to_old: vec![None; new.nodes.len()],
        old,
        new,
    };
    // Preorder, so a node's parent and caller are settled before it.
    for parent in std::iter::once(None).chain((0..matcher.to_old.len() as u32).map(Some)) {
        matcher.match_children(parent);
    }
    let Matcher { old, new, mut to_new, .. } = matcher;
    // A retyped node is matched so that its children can be, but it has nothing to hand over.
    for (node, matched) in old.nodes.iter().zip(&mut to_new) {
        if matched.is_some_and(|matched| new.nodes[matched as usize].kind != node.kind) {
            *matched = None;
        }
    }
    let mut in_place: Vec<bool> = Vec::with_capacity(to_new.len());
    for (node, matched) in old.nodes.iter().zip(&to_new) {
        in_place.push(matched.is_some_and(|matched| {
            match (node.parent, new.nodes[matched as usize].parent) {
                (Some(was), Some(is)) => to_new[was as usize] == Some(is),
                (was, is) => was == is,
            }
        }));
    }
    Matching { to_new, in_place }
}

impl<'a> Matcher<'a> {
    /// Finds the old node that a new one was, where `None` is above the root in both.
    fn earlier(&self, node: Option<u32>) -> Option<Option<u32>> {
        node.map_or(Some(None), |node| self.to_old[node as usize].map(Some))
    }

    fn pair(&mut self, old: u32, new: u32) {
        if self.to_new[old as usize].is_none() {
            self.to_new[old as usize] = Some(new);
            self.to_old[new as usize] = Some(old);
        }
    }

    fn match_children(&mut self, parent: Option<u32>) {
        let children = self.new.children(parent).to_vec();
        let Some(&first) = children.first() else { return };
        let caller = self.new.callers[first as usize];
        let Some(old_caller) = self.earlier(caller) else { return };
        let called = |side: &LinkedOutline<'a>, caller: Option<u32>| {
            caller.map(|node| &side.nodes[node as usize].leaf)
        };
        if called(&self.old, old_caller) != called(&self.new, caller) {
            return;
        }
        for &child in &children {
            let id = self.new.nodes[child as usize].id.as_deref();
            if let Some(&old) = id.and_then(|id| self.old_ids.get(&(old_caller, id))) {
                self.pair(old, child);
            }
        }
        let Some(old_parent) = self.earlier(parent) else { return };
        for exactness in (0..4).rev() {
            if children.iter().all(|&child| self.to_old[child as usize].is_some()) {
                break;
            }
            self.match_by_likeness(old_parent, &children, caller, exactness);
        }
    }

    /// `exactness` has a bit for the shape and a bit for the name.
    fn match_by_likeness(
        &mut self,
        old_parent: Option<u32>,
        children: &[u32],
        caller: Option<u32>,
        exactness: u8,
    ) {
        let looks = |node: &'a Identity| {
            let shape = (exactness & 2 != 0).then_some(node.shape);
            let name = (exactness & 1 != 0).then_some(&node.name);
            (&node.kind, &node.leaf, shape, name)
        };
        let mut waiting: FxHashMap<_, VecDeque<u32>> = FxHashMap::default();
        for &old in self.old.children(old_parent) {
            let node = &self.old.nodes[old as usize];
            let claimed = node.id.as_deref().is_some_and(|id| self.new_ids.contains(&(caller, id)));
            if self.to_new[old as usize].is_none() && !claimed {
                waiting.entry((looks(node), node.id.is_some())).or_default().push_back(old);
            }
        }
        for &child in children {
            let node = &self.new.nodes[child as usize];
            // Gaining or losing an id keeps a node's identity. Two different ids are two nodes.
            let had_id = [false, true].into_iter().filter(|&had_id| !(had_id && node.id.is_some()));
            if self.to_old[child as usize].is_none()
                && let Some(old) = had_id
                    .into_iter()
                    .find_map(|had_id| waiting.get_mut(&(looks(node), had_id))?.pop_front())
            {
                self.pair(old, child);
            }
        }
    }
}
