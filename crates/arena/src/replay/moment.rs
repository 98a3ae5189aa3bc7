//! What a replay holds of one input. These types are the stored format.
//!
//! Values are kept as the short texts that a debugger shows. Playing on works from the inputs alone.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tickwright_runtime::{Fault, LogKind, Status, Text, Traced, Value};

use super::Files;
use super::pictures::Drawn;
use super::shown::shown;
use super::tree::RecordedTree;
use crate::{Finding, Outcome, Played, View};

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
        /// In real time, the actor that it was done to.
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
        /// In real time, the actor that it was done to.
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
    /// Who has won, if one seat has won alone. See [`outcome`](Self::outcome).
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub winner: Option<usize>,
    /// Who has won, if several seats have, or if all have lost.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) winners: Option<Vec<usize>>,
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
    /// Each key that changed: its seat, its place in that seat's tree, and its value.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) keys: Vec<(usize, usize, String)>,
    /// Each seat's tree, where it changed.
    #[serde(default, rename = "charts", skip_serializing_if = "has_none")]
    pub(super) trees: Vec<Option<Arc<RecordedTree>>>,
    /// The pictures that changed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) pictures: Vec<Drawn>,
    /// The scene, if it changed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) view: Option<Arc<View>>,
}

impl Moment {
    /// Gives how the game had ended by this moment, if it had.
    pub fn outcome(&self) -> Option<Outcome> {
        match (self.winner, &self.winners, self.to_move) {
            (Some(seat), ..) => Some(Outcome::Win(seat)),
            (_, Some(seats), _) => Some(Outcome::won_by(seats.iter().copied())),
            (_, _, None) => Some(Outcome::Draw),
            (_, _, Some(_)) => None,
        }
    }
}

fn has_none(trees: &[Option<Arc<RecordedTree>>]) -> bool {
    trees.iter().all(Option::is_none)
}

/// A tick, in full. Nodes go by their place in the seat's [`RecordedTree`].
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
    /// Estimates how much memory it takes.
    pub(super) fn bytes(&self) -> usize {
        let texts = self.notes.iter().map(|(_, note)| match note {
            Note::Read(a, b) | Note::Wrote(a, b) | Note::Asked(a, b) | Note::Refused(a, b) => {
                a.len() + b.len()
            }
            Note::Did(text) | Note::Scored(text, _) | Note::Reason(text) => text.len(),
            _ => 0,
        });
        let lines = self.log.iter().map(|line| size_of::<Line>() + line.text.len());
        let findings = self.findings.iter().map(|found| {
            2 * (size_of_val(&found.candidates[..])
                + size_of_val(&found.line[..])
                + size_of_val(&found.tree[..]))
        });
        size_of_val(&self.notes[..])
            + size_of_val(&self.costs[..])
            + texts.chain(lines).chain(findings).sum::<usize>()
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
