//! Merges two versions of a tree, node by node and field by field.
//!
//! What only one side has changed is taken from that side. Where both have, there is a [`Conflict`], and [`Picks`] say
//! which side is used, so the result is always a whole tree. With no ancestor, every difference is a conflict. That makes
//! the same merge a comparison, and a pick the way to revert one change.

mod fields;
mod flat;
mod matching;
mod order;
mod places;
mod versions;
mod words;

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Document, Node};
use places::Places;
use versions::{TOP, Versions};

/// One of the two versions that are merged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// The version that is merged into.
    Ours,
    /// The version that is merged in.
    Theirs,
}

impl Side {
    /// Both sides, in the order in which a [`Conflict`] describes them.
    pub const BOTH: [Self; 2] = [Self::Ours, Self::Theirs];

    /// Gives the opposite side.
    pub fn other(self) -> Self {
        if self == Self::Ours { Self::Theirs } else { Self::Ours }
    }

    /// Gives this side's part of what is held for the base, ours and theirs.
    fn of<T: Copy>(self, all: [T; 3]) -> T {
        all[self as usize + 1]
    }
}

/// What the two sides' changes are measured from.
#[derive(Clone, Copy)]
pub enum Base<'a> {
    /// The version that both began as.
    Ancestor(&'a Document),
    /// Nothing. Every difference is a conflict, and the comments of both sides are kept.
    Unknown,
    /// Ours. Every difference is a conflict, and only our comments are kept.
    Ours,
}

/// What a conflict is about. It means the same in every merge of the same versions.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Topic {
    node: usize,
    aspect: Aspect,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Aspect {
    /// Whether the node is there, and under which parent.
    Place,
    /// Where it is among its siblings.
    Rank,
    /// The order of all its children.
    Order,
    /// The node's kind, and with that all its fields.
    Kind,
    /// One field, by the names that lead to it.
    Field(Vec<String>),
}

/// Which side is used in each conflict.
#[derive(Clone, Debug, PartialEq)]
pub struct Picks {
    /// The side for all but the `exceptions`.
    pub usual: Side,
    /// The conflicts in which the other side is used.
    pub exceptions: Vec<Topic>,
}

impl Picks {
    /// Picks one side throughout.
    pub fn all(side: Side) -> Self {
        Self { usual: side, exceptions: Vec::new() }
    }

    fn side(&self, topic: &Topic) -> Side {
        if self.exceptions.contains(topic) { self.usual.other() } else { self.usual }
    }
}

/// How ours differs from theirs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Difference {
    /// Only ours has the node.
    Added,
    /// Only theirs has the node.
    Removed,
    /// The node is in another place.
    Moved,
    /// The node has another kind or field.
    Changed,
}

/// Something that the two sides have in different ways.
#[derive(Clone, Debug, PartialEq)]
pub struct Conflict {
    /// What to give [`Picks`].
    pub topic: Topic,
    /// How ours differs from theirs.
    pub difference: Difference,
    /// What it is about, in words: "`seconds` of Wait".
    pub about: String,
    /// How ours has it, and how theirs has it.
    pub sides: [String; 2],
    /// The nodes that it is about, as places among the result's [`nodes`](Document::nodes).
    pub nodes: Vec<usize>,
    /// If none of the conflict's nodes is in the result, the place of the node that they would be under.
    pub under: Option<usize>,
}

/// The result of a merge.
#[derive(Clone, Debug)]
pub struct Merged {
    /// The tree, with each conflict settled as it was picked.
    pub document: Document,
    /// Every conflict.
    pub conflicts: Vec<Conflict>,
}

/// Merges two versions of a tree.
pub fn merge(base: Base<'_>, ours: &Document, theirs: &Document, picks: &Picks) -> Merged {
    let versions = Versions::of(base, ours, theirs);
    let places = Places::settle(&versions, picks);
    let mut merger = Merger {
        versions: &versions,
        places: &places,
        picks,
        conflicts: places.conflicts(&versions),
        positions: vec![None; versions.count()],
        built: 0,
        ids: FxHashSet::default(),
    };
    let documents = versions.documents;
    let document = Document {
        fields: merger.entries(TOP, &[], documents.map(|document| Some(&document.fields))),
        root: merger.children(TOP).pop(),
        opening: merger.comments(documents.map(|document| &document.opening[..])),
        closing: merger.comments(documents.map(|document| &document.closing[..])),
    };
    let mut merged = Merged { document, conflicts: merger.located_conflicts() };
    merged.document.sort_fields();
    merged
}

struct Merger<'a> {
    versions: &'a Versions<'a>,
    places: &'a Places,
    picks: &'a Picks,
    /// Until the conflicts are located, their `nodes` are numbered as in [`Versions`].
    conflicts: Vec<Conflict>,
    /// Where each node is in the result.
    positions: Vec<Option<usize>>,
    built: usize,
    /// The ids in the result so far.
    ids: FxHashSet<String>,
}

impl Merger<'_> {
    /// Notes a conflict about one node, and gives the side that is picked in it.
    fn conflict(&mut self, topic: Topic, about: String, sides: [String; 2]) -> Side {
        let side = self.picks.side(&topic);
        let difference = match topic.aspect {
            Aspect::Rank | Aspect::Order => Difference::Moved,
            _ => Difference::Changed,
        };
        let nodes = vec![topic.node];
        self.conflicts.push(Conflict { topic, difference, about, sides, nodes, under: None });
        side
    }

    fn children(&mut self, parent: usize) -> Vec<Node> {
        self.ordered_children(parent).into_iter().filter_map(|child| self.node(child)).collect()
    }

    fn node(&mut self, node: usize) -> Option<Node> {
        self.positions[node] = Some(self.built);
        self.built += 1;
        let mut merged = self.contents(node)?;
        // The two sides may have given one id to different nodes. The editor gives the second a new one.
        if merged.id().is_some_and(|id| !self.ids.insert(id.to_owned())) {
            merged.set_field("id", None);
        }
        merged.children = Arc::new(self.children(node));
        Some(merged)
    }

    /// Gives the conflicts with their nodes' places in the result.
    fn located_conflicts(self) -> Vec<Conflict> {
        let mut conflicts = self.conflicts;
        for conflict in &mut conflicts {
            conflict.nodes =
                conflict.nodes.iter().filter_map(|&node| self.positions[node]).collect();
            if conflict.nodes.is_empty() {
                let parent =
                    |&node: &usize| self.versions.parents(node).into_iter().rev().flatten().next();
                let above = std::iter::successors(Some(conflict.topic.node), parent);
                conflict.under = above.take(crate::MAX_DEPTH).find_map(|node| self.positions[node]);
            }
        }
        conflicts
    }
}
