//! The three versions of a tree, with one number for each node whichever of them it is in.

use rustc_hash::FxHashMap;

use super::flat::{Row, rows_of};
use super::matching::matched;
use super::{Base, Side};
use crate::{Document, Node};

/// The number of what stands above the root.
pub const TOP: usize = 0;

/// Each array holds the base, ours and theirs. With no ancestor, the base is ours.
pub struct Versions<'a> {
    pub base: Base<'a>,
    pub documents: [&'a Document; 3],
    rows: [Vec<Row<'a>>; 3],
    /// Each node's row in each version.
    nodes: Vec<[Option<usize>; 3]>,
    /// The node in each row of each version.
    numbers: [Vec<usize>; 3],
}

impl<'a> Versions<'a> {
    pub fn of(base: Base<'a>, ours: &'a Document, theirs: &'a Document) -> Self {
        let ancestor = if let Base::Ancestor(ancestor) = base { ancestor } else { ours };
        let documents = [ancestor, ours, theirs];
        let rows = documents.map(rows_of);
        let in_ours = match base {
            Base::Ancestor(_) => matched(&rows[0], &rows[1]),
            _ => (0..rows[0].len()).map(Some).collect(),
        };
        let in_theirs = matched(&rows[0], &rows[2]);
        let nodes =
            (0..rows[0].len()).map(|row| [Some(row), in_ours[row], in_theirs[row]]).collect();
        let numbers = rows.each_ref().map(|rows| vec![usize::MAX; rows.len()]);
        let mut versions = Self { base, documents, rows, nodes, numbers };
        for (node, rows) in versions.nodes.iter().enumerate() {
            for (version, row) in rows.iter().enumerate() {
                if let Some(row) = *row {
                    versions.numbers[version][row] = node;
                }
            }
        }
        versions.number_additions();
        versions
    }

    /// A node that both sides have added under one parent is one node, if it has the same id and purpose in both, or has
    /// no id and is the same branch after the same sibling.
    fn number_additions(&mut self) {
        let mut ours_added = FxHashMap::default();
        for version in [1, 2] {
            let mut earlier_sibling = FxHashMap::default();
            for place in 1..self.rows[version].len() {
                let row = &self.rows[version][place];
                let parent = self.numbers[version][row.parent];
                let before = earlier_sibling.get(&parent).copied();
                if self.numbers[version][place] == usize::MAX {
                    let sign = match row.text("id") {
                        Some(id) => (parent, Some((id, row.kind(), row.target())), None),
                        None => (parent, None, Some((before, row.whole))),
                    };
                    let twin = if version == 2 { ours_added.remove(&sign) } else { None };
                    let node = twin.unwrap_or(self.nodes.len());
                    if twin.is_none() {
                        self.nodes.push([None; 3]);
                    }
                    if version == 1 {
                        ours_added.insert(sign, node);
                    }
                    self.nodes[node][version] = Some(place);
                    self.numbers[version][place] = node;
                }
                earlier_sibling.insert(parent, self.numbers[version][place]);
            }
        }
    }

    pub fn has_ancestor(&self) -> bool {
        matches!(self.base, Base::Ancestor(_))
    }

    /// Gives the side that has changed something, given how each version has it. `None` is a conflict.
    pub fn verdict<T: PartialEq>(&self, [base, ours, theirs]: &[T; 3]) -> Option<Side> {
        if ours == theirs || theirs == base {
            Some(Side::Ours)
        } else {
            (ours == base && self.has_ancestor()).then_some(Side::Theirs)
        }
    }

    pub fn count(&self) -> usize {
        self.nodes.len()
    }

    pub fn rows(&self, node: usize) -> [Option<&Row<'a>>; 3] {
        std::array::from_fn(|version| Some(&self.rows[version][self.nodes[node][version]?]))
    }

    pub fn nodes(&self, node: usize) -> [Option<&'a Node>; 3] {
        self.rows(node).map(|row| row?.node)
    }

    /// Gives a node's parent in each version that has the node. [`TOP`] is its own.
    pub fn parents(&self, node: usize) -> [Option<usize>; 3] {
        let rows = self.rows(node);
        std::array::from_fn(|version| Some(self.numbers[version][rows[version]?.parent]))
    }

    pub fn children(&self, node: usize) -> [Vec<usize>; 3] {
        let rows = self.rows(node);
        std::array::from_fn(|version| {
            let children = rows[version].iter().flat_map(|row| &row.children);
            children.map(|&child| self.numbers[version][child]).collect()
        })
    }

    /// Gives the child of `parent` in the base that a side has wrapped in `child`, or has taken `child` out of.
    pub fn replaced_by(&self, child: usize, parent: usize, side: Side) -> Option<usize> {
        let was_child = |&node: &usize| self.parents(node)[0] == Some(parent);
        if self.nodes[child][0].is_some() {
            let above = std::iter::successors(Some(child), |&node| self.parents(node)[0]);
            let wrapper = above.take_while(|&node| node != TOP).find(was_child)?;
            return side.of(self.nodes[wrapper]).is_none().then_some(wrapper);
        }
        let version = side as usize + 1;
        let row = self.nodes[child][version]?;
        self.numbers[version][row..self.rows[version][row].end].iter().copied().find(was_child)
    }

    /// Whether only one of the two sides has a node.
    pub fn is_one_sided(&self, node: usize) -> bool {
        let [_, ours, theirs] = self.nodes[node];
        ours.is_some() != theirs.is_some()
    }

    /// Whether a side has changed a node's fields or comments, or the order of its children.
    pub fn is_edited(&self, node: usize, side: Side) -> bool {
        let rows = self.rows(node);
        let (Some(before), Some(after)) = (rows[0], side.of(rows)) else { return false };
        let comments =
            |row: &Row<'_>| row.node.map(|node| (node.comments.clone(), node.fields.comments()));
        let children = self.children(node);
        // The base's nodes are numbered in its own order.
        let kept = side
            .of(children.each_ref())
            .iter()
            .filter(|&&child| self.parents(child)[0] == Some(node));
        before.own != after.own || comments(before) != comments(after) || !kept.is_sorted()
    }
}
