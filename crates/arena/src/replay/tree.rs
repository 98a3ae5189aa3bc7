//! A seat's tree as a replay keeps it. These types are part of the stored format.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tickwright_runtime::{Agent, Document, Literal, Node, Sources, Text};

use super::shown::shown;

/// The tree in a seat, with its subtrees expanded.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RecordedTree {
    /// The tree's nodes, with each parent before its children.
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
    /// The place of the node's parent. The root has none.
    pub parent: Option<usize>,
    /// The name of the node's kind.
    pub kind: Text,
    /// Its name, or else its leaf, tree, Lua or kind.
    pub label: Text,
    /// The arguments that its leaf is given as constants.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub given: String,
    /// What a guard or a transition goes by. Release 0.1.0 did not record it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) trigger: Option<Trigger>,
    /// The file that it is written in.
    pub file: Text,
    /// Its place in that file's nodes.
    pub position: usize,
}

/// The test of a guard or a transition.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Trigger {
    /// The state that a transition leads to.
    pub to: String,
    pub event: Option<String>,
    /// The name of its leaf, or its Lua.
    pub condition: Option<String>,
    /// How the state's body must have ended: "finished", "succeeded" or "failed".
    pub ending: Option<String>,
}

impl Trigger {
    fn of(node: &Node) -> Option<Self> {
        let ending =
            node.field("when").and_then(Literal::as_word).filter(|&when| when != "EveryTick");
        matches!(node.kind(), "Guard" | "Transition").then(|| Self {
            to: node.text("to").unwrap_or_default().to_owned(),
            event: node.text("event").map(str::to_owned),
            condition: node.text("leaf").map(str::to_owned).or_else(|| lua_of(node)),
            ending: ending.map(str::to_lowercase),
        })
    }

    /// Says why it did or did not hold, unless it always holds.
    pub fn cause(&self, held: bool) -> Option<String> {
        let test = match (&self.event, &self.condition) {
            (Some(event), _) if held => Some(format!("the event {event} came")),
            (Some(event), _) => Some(format!("the event {event} did not come")),
            (None, Some(condition)) => Some(format!("“{condition}” was {held}")),
            (None, None) => None,
        };
        match (self.ending.as_ref().filter(|_| held), test) {
            (Some(ending), Some(test)) => Some(format!("its body had {ending} and {test}")),
            (Some(ending), None) => Some(format!("its body had {ending}")),
            (None, test) => test,
        }
    }

    /// "Guard: on saw", "to chase, if in_reach".
    fn label(&self) -> String {
        let ending = self.ending.as_ref().map(|ending| format!("once {ending}"));
        let event = self.event.as_ref().map(|event| format!("on {event}"));
        let condition = self.condition.as_ref().map(|condition| format!("if {condition}"));
        let tests: Vec<_> = [ending, event, condition].into_iter().flatten().collect();
        match (self.to.as_str(), tests.join(" ").as_str()) {
            ("", tests) => format!("Guard: {tests}"),
            (state, "") => format!("to {state}"),
            (state, tests) => format!("to {state}, {tests}"),
        }
    }
}

impl RecordedTree {
    pub(super) fn of(agent: &Agent, sources: &Sources) -> Self {
        let program = agent.program();
        let nodes = program.nodes().map(|node| program.node(node)).map(|info| RecordedNode {
            parent: info.parent.map(|parent| parent.index()),
            kind: info.kind.name.into(),
            label: info.label.into(),
            given: String::new(),
            trigger: None,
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
            // A disabled node that holds a place runs as another kind.
            let node = node.filter(|node| *node.kind() == *info.kind);
            let trigger = node.and_then(Trigger::of);
            let label = match (node.filter(|node| node.text("name").is_none()), &trigger) {
                (Some(_), Some(trigger)) => Some(trigger.label()),
                (Some(node), None) if info.label == info.kind => label_of(node),
                _ => None,
            };
            let arguments = node.and_then(|node| node.field("args")).and_then(|args| {
                if let Literal::Map(entries) = args { Some(entries) } else { None }
            });
            let constants = arguments.into_iter().flat_map(|entries| entries.named()).filter_map(
                |(name, value)| Some(format!("{name} = {}", shown(&value.to_value()?))),
            );
            RecordedNode {
                label: label.map_or(info.label, Into::into),
                given: constants.collect::<Vec<_>>().join(", "),
                trigger,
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

    /// Finds each node that was expanded from one node of a file.
    pub fn find<'a>(&'a self, file: &'a str, position: usize) -> impl Iterator<Item = usize> + 'a {
        (0..self.nodes.len()).filter(move |&node| {
            self.nodes[node].position == position
                && *self.nodes[node].file == *file
                && !self.is_choice(node)
        })
    }
}

/// Tells a node with no name or leaf from others of its kind, by its Lua or its event.
fn label_of(node: &Node) -> Option<String> {
    lua_of(node).or_else(|| Some(format!("on {}", node.text("event")?)))
}

/// Gives the start of a node's inline Lua, on one line.
fn lua_of(node: &Node) -> Option<String> {
    let words: Vec<_> = node.text("lua")?.split_whitespace().collect();
    Some(words.join(" ").chars().take(60).collect())
}
