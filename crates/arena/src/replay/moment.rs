//! What a replay holds of one input. These types are the stored format.
//!
//! Values are kept as the short texts that a debugger shows. Playing on works from the inputs alone.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tickwright_runtime::{
    Agent, Document, Fault, Literal, LogKind, Node, Sources, Status, Text, Traced, Value,
};

use super::Files;
use crate::{Finding, Played, View};

/// Something that was done to a match.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Input {
    /// The deal, or a reload: the files that changed, with `None` for one that has gone.
    Load(BTreeMap<String, Option<Arc<str>>>),
    /// A tree ticked, or a built-in player moved.
    Step,
    /// A person moved.
    Move(String),
    /// A key was written.
    Set {
        /// The file of a tree that can see it.
        tree: String,
        /// Its name.
        key: String,
        /// What it was given.
        value: Value,
        /// In the yard: whose.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        agent: Option<usize>,
    },
    /// A node's result was forced, or with `None` set free.
    Force {
        /// Its file.
        tree: String,
        /// Its place in that file's nodes.
        position: usize,
        /// Whether it succeeds.
        succeeds: Option<bool>,
        /// In the yard: whose.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        agent: Option<usize>,
    },
}

impl Input {
    /// Whether it is a player's doing, and not a designer's.
    pub fn is_step(&self) -> bool {
        matches!(self, Self::Step | Self::Move(_))
    }

    pub(super) fn apply_to(&self, files: &mut Files) {
        let Self::Load(changes) = self else { return };
        for (path, text) in changes {
            match text {
                Some(text) => files.insert(path.clone(), text.clone()),
                None => files.remove(path),
            };
        }
    }
}

/// One input, and how things stood after it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Moment {
    /// What was done.
    pub input: Input,
    /// By or to whom.
    pub seat: Option<usize>,
    /// In which turn.
    pub turn: u32,
    /// The move that came of it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub played: Option<Played>,
    /// Who must move next, unless the game is over.
    pub to_move: Option<usize>,
    /// Who has won.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub winner: Option<usize>,
    /// After a move, the first seat's chance of winning, by the model that has the world's name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub win_chance: Option<f64>,
    /// The fault that the match is waiting on, and whose it is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fault: Option<Box<(usize, Fault)>>,
    /// Of the world and the agents, in hexadecimal.
    pub hash: Text,
    /// What the trees did. The oldest are dropped once a match has too many.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<Detail>,
    /// Each key that changed: its seat, its place in that seat's chart, and its value.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) keys: Vec<(usize, usize, String)>,
    /// By seat, where the tree changed.
    #[serde(default, skip_serializing_if = "has_none")]
    pub(super) charts: [Option<Arc<Chart>>; 2],
    /// If the position changed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) view: Option<Arc<View>>,
}

fn has_none(charts: &[Option<Arc<Chart>>; 2]) -> bool {
    charts.iter().all(Option::is_none)
}

/// A tick, in full. Nodes go by their place in the seat's [`Chart`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Detail {
    /// What happened at each node, in order.
    pub notes: Vec<(usize, Note)>,
    /// About how many Lua instructions each call took.
    pub costs: Vec<(usize, u64)>,
    /// What was printed, refused or went wrong.
    pub log: Vec<Line>,
    /// What its searches found, or that of a seat which is a search.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub findings: Vec<Finding>,
}

impl Detail {
    /// Roughly.
    pub(super) fn bytes(&self) -> usize {
        let texts = self.notes.iter().map(|(_, note)| match note {
            Note::Read(a, b) | Note::Wrote(a, b) | Note::Asked(a, b) | Note::Refused(a, b) => {
                a.len() + b.len()
            }
            Note::Did(text) | Note::Scored(text, _) | Note::Reason(text) => text.len(),
            _ => 0,
        });
        let lines = self.log.iter().map(|line| size_of::<Line>() + line.text.len());
        size_of_val(&self.notes[..])
            + size_of_val(&self.costs[..])
            + texts.chain(lines).chain(self.findings.iter().map(Finding::bytes)).sum::<usize>()
    }

    /// The place among the notes of the command that made this tick's move.
    pub fn mover(&self) -> Option<usize> {
        self.notes.iter().position(|(_, note)| matches!(note, Note::Moved))
    }
}

/// A line of the log.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Line {
    /// Whose tree it came from.
    pub seat: usize,
    /// What sort it is.
    pub kind: LogKind,
    /// The file of its node, and the node's place there.
    pub node: Option<(String, usize)>,
    /// What it says.
    pub text: String,
}

/// Something that happened at a node.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Note {
    /// It was ticked while not running.
    Entered,
    /// Its tick ended.
    Ticked(Status),
    /// It was running, and was stopped.
    Halted,
    /// A designer forced its result.
    Forced,
    /// A key, and the value read.
    Read(String, String),
    /// A key, and its new value.
    Wrote(String, String),
    /// A query, and its answer.
    Asked(String, String),
    /// A command that was accepted.
    Did(String),
    /// That command was the tick's move.
    Moved,
    /// A command, and why it was refused.
    Refused(String, String),
    /// An item, or with no name the node itself, and its score. None rules it out.
    Scored(String, Option<f64>),
    /// Its action gave a reason along with its result.
    Reason(String),
}

/// The notes of a tick. `kind_of` tells a move from an intent, and both from a query.
pub(super) fn notes<'a>(
    trace: impl Iterator<Item = (usize, &'a Traced)>,
    kind_of: impl Fn(&str) -> Option<tickwright_runtime::CallKind>,
) -> Vec<(usize, Note)> {
    use tickwright_runtime::CallKind;
    let mut notes = Vec::new();
    for (node, traced) in trace {
        let mut add = |note| notes.push((node, note));
        match traced {
            Traced::Entered => add(Note::Entered),
            Traced::Ticked(status) => add(Note::Ticked(*status)),
            Traced::Halted => add(Note::Halted),
            Traced::Forced => add(Note::Forced),
            Traced::Read(key, value) => add(Note::Read(key.to_string(), shown(value))),
            Traced::Wrote(key, value) => add(Note::Wrote(key.to_string(), shown(value))),
            Traced::Scored(item, score) => {
                add(Note::Scored(if item.is_nil() { String::new() } else { shown(item) }, *score))
            }
            Traced::Reason(reason) => add(Note::Reason(reason.clone())),
            Traced::Called { name, args, result } => {
                let given = args.iter().rposition(|arg| !arg.is_nil()).map_or(0, |last| last + 1);
                let call = format!(
                    "{name}({})",
                    args[..given].iter().map(shown).collect::<Vec<_>>().join(", ")
                );
                match (result, kind_of(name)) {
                    (Err(reason), _) => add(Note::Refused(call, reason.clone())),
                    (Ok(_), Some(CallKind::Move)) => {
                        [Note::Did(call), Note::Moved].into_iter().for_each(add)
                    }
                    (Ok(_), Some(CallKind::Intent)) => add(Note::Did(call)),
                    (Ok(answer), _) => add(Note::Asked(call, shown(answer))),
                }
            }
            _ => {}
        }
    }
    notes
}

/// A value in a few words. A map with a `name` goes by that, and a number within another value by two decimals.
pub(super) fn shown(value: &Value) -> String {
    const LONGEST: usize = 160;
    fn write(text: &mut String, value: &Value) {
        let entries: &mut dyn Iterator<Item = (&str, &Value)> = match value {
            Value::Number(number) if number.abs() >= 0.1 && number.abs() < 1e12 => {
                return write!(text, "{}", (number * 100.0).round() / 100.0).unwrap_or_default();
            }
            Value::Map(_) if let Some(name) = value.get("name").as_text() => {
                return write!(text, "“{}”", &name[..name.floor_char_boundary(LONGEST)])
                    .unwrap_or_default();
            }
            Value::Text(long) => {
                return write!(text, "{:?}", &long[..long.floor_char_boundary(LONGEST)])
                    .unwrap_or_default();
            }
            Value::Map(map) => &mut map.iter(),
            Value::List(items) => &mut items.iter().map(|item| ("", item)),
            _ => return write!(text, "{value}").unwrap_or_default(),
        };
        text.push('{');
        for (place, (name, item)) in entries.enumerate() {
            if text.len() > LONGEST {
                return;
            }
            text.extend([
                if place == 0 { "" } else { ", " },
                name,
                if name.is_empty() { "" } else { " = " },
            ]);
            write(text, item);
        }
        text.push('}');
    }
    let mut text = String::new();
    match value {
        Value::Number(number) => return number.to_string(),
        _ => write(&mut text, value),
    }
    if text.len() > LONGEST {
        text.truncate(text.floor_char_boundary(LONGEST));
        text.push('…');
    }
    text
}

/// The tree in a seat, with its subtrees expanded.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Chart {
    /// Each parent before its children.
    pub nodes: Vec<Charted>,
    /// The tree that declares each key, and its name.
    pub keys: Vec<(String, String)>,
}

/// One node of a [`Chart`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Charted {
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

impl Chart {
    pub(super) fn of(agent: &Agent, sources: &Sources) -> Self {
        let program = agent.program();
        let nodes = program.nodes().map(|node| program.node(node)).map(|info| Charted {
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

    /// Adds what the files say of each node: its constant arguments, and its Lua where it has no other label.
    pub(super) fn explained(
        nodes: impl Iterator<Item = Charted>,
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
            let lua = node.and_then(|node| node.text("lua")).filter(|_| info.label == info.kind);
            let label = lua.map(|lua| {
                lua.split_whitespace()
                    .collect::<Vec<_>>()
                    .join(" ")
                    .chars()
                    .take(60)
                    .collect::<String>()
            });
            let arguments = node.and_then(|node| node.field("args")).and_then(|args| {
                if let Literal::Map(entries) = args { Some(entries) } else { None }
            });
            let constants = arguments.into_iter().flat_map(|entries| entries.named()).filter_map(
                |(name, value)| Some(format!("{name} = {}", shown(&value.to_value()?))),
            );
            Charted {
                label: label.map_or(info.label, Into::into),
                given: constants.collect::<Vec<_>>().join(", "),
                ..info
            }
        });
        Self { nodes: nodes.collect(), keys }
    }

    /// A node, then its parent, and so on up to the root.
    pub fn lineage(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&node| self.nodes.get(node)?.parent)
    }

    /// Each expansion of a node of a file.
    pub fn find<'a>(&'a self, file: &'a str, position: usize) -> impl Iterator<Item = usize> + 'a {
        (0..self.nodes.len()).filter(move |&node| {
            self.nodes[node].position == position && *self.nodes[node].file == *file
        })
    }
}
