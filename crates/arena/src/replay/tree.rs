//! A seat's tree as a replay keeps it. These types are part of the stored format.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tickwright_runtime::{Agent, Document, Literal, Node, Sources, Text};

use super::shown::shown;

/// The tree in a seat, with its subtrees expanded.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RecordedTree {
    /// Each parent before its children.
    pub nodes: Vec<RecordedNode>,
    /// The tree that declares each key, and its name.
    pub keys: Vec<(String, String)>,
    /// In real time, the id and the name of the actor that runs it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub actor: Option<(usize, String)>,
}

/// One node of a [`RecordedTree`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RecordedNode {
    /// The node above it.
    pub parent: Option<usize>,
    /// Its kind's name.
    pub kind: Text,
    /// Its name, or else its leaf, tree, Lua or kind.
    pub label: Text,
    /// The arguments that its leaf is given as constants.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub given: String,
    /// The file that it is written in.
    pub file: Text,
    /// Its place in that file's nodes.
    pub position: usize,
}

impl RecordedTree {
    pub(super) fn of(agent: &Agent, sources: &Sources) -> Self {
        let program = agent.program();
        let nodes = program.nodes().map(|node| program.node(node)).map(|info| RecordedNode {
            parent: info.parent.map(|parent| parent.index()),
            kind: info.kind.name.into(),
            label: info.label.into(),
            given: String::new(),
            file: info.file.into(),
            position: info.position,
        });
        let keys = agent.blackboard().map(|entry| {
            (entry.subtree.unwrap_or(program.tree()).to_owned(), entry.key.name.clone())
        });
        Self::explained(nodes, keys.collect(), sources)
    }

    /// Adds what the files say of each node: its constant arguments, and a label where it has none but its kind.
    pub(super) fn explained(
        nodes: impl Iterator<Item = RecordedNode>,
        keys: Vec<(String, String)>,
        sources: &Sources,
    ) -> Self {
        let mut written = BTreeMap::<_, Vec<Node>>::new();
        let nodes = nodes.map(|info| {
            let parse = || Document::parse(&info.file, sources.get(&info.file)?.ok()?).ok();
            let node = written
                .entry(info.file.clone())
                .or_insert_with(|| parse().iter().flat_map(Document::nodes).cloned().collect())
                .get(info.position);
            let label = node.filter(|_| info.label == info.kind).and_then(label_of);
            let arguments = node.and_then(|node| node.field("args")).and_then(|args| {
                if let Literal::Map(entries) = args { Some(entries) } else { None }
            });
            let constants = arguments.into_iter().flat_map(|entries| entries.named()).filter_map(
                |(name, value)| Some(format!("{name} = {}", shown(&value.to_value()?))),
            );
            RecordedNode {
                label: label.map_or(info.label, Into::into),
                given: constants.collect::<Vec<_>>().join(", "),
                ..info
            }
        });
        Self { nodes: nodes.collect(), keys, actor: None }
    }

    /// A node, then its parent, and so on up to the root.
    pub fn lineage(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&node| self.nodes.get(node)?.parent)
    }

    /// Whether a node is one of the calls that a `Subtree` chooses among. It is not written itself, and has its parent's
    /// file and position.
    pub fn is_choice(&self, node: usize) -> bool {
        let Some(own) = self.nodes.get(node) else { return false };
        let parent = own.parent.and_then(|parent| self.nodes.get(parent));
        parent.is_some_and(|parent| (parent.position, &parent.file) == (own.position, &own.file))
    }

    /// Each expansion of a node of a file.
    pub fn find<'a>(&'a self, file: &'a str, position: usize) -> impl Iterator<Item = usize> + 'a {
        (0..self.nodes.len()).filter(move |&node| {
            self.nodes[node].position == position
                && *self.nodes[node].file == *file
                && !self.is_choice(node)
        })
    }
}

/// Tells a node with no name or leaf from others of its kind, by its Lua, its event or the state that it leads to.
fn label_of(node: &Node) -> Option<String> {
    let lua = node.text("lua").map(|lua| {
        lua.split_whitespace().collect::<Vec<_>>().join(" ").chars().take(60).collect::<String>()
    });
    let test = lua.or_else(|| Some(format!("on {}", node.text("event")?)));
    match (node.text("to"), test) {
        (Some(state), Some(test)) => Some(format!("to {state}, {test}")),
        (Some(state), None) => Some(format!("to {state}")),
        (None, test) => test,
    }
}
