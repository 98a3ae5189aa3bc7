//! What a replay holds of one input. These types are the stored format.
//!
//! Values are kept as the short texts that a debugger shows. Playing on works from the inputs alone.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tickwright_runtime::{Fault, LogKind, Text, Value};

use super::Files;
use super::note::Note;
use super::pictures::Drawn;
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
        /// The name of the key.
        key: String,
        /// The value that the key was given.
        value: Value,
        /// In real time, the actor that it was done to.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        agent: Option<usize>,
    },
    /// A node's result was forced, or with `None` set free.
    Force {
        /// The file that the node is written in.
        tree: String,
        /// Its place in that file's nodes.
        position: usize,
        /// Whether the node is made to succeed or to fail. `None` lets it run as written.
        succeeds: Option<bool>,
        /// In real time, the actor that it was done to.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        agent: Option<usize>,
    },
    /// An event was sent, for the next tick to see.
    Emit {
        /// The name of the event.
        event: String,
        /// The value that was sent with the event.
        payload: Value,
        /// In real time, the actor that it was sent to.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        agent: Option<usize>,
    },
    /// A sandbox was told what to answer.
    Answer {
        /// The name of the query, the leaf or the task.
        name: String,
        /// What it gives from now on.
        value: Value,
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
    /// The seat that did it, or that it was done to.
    pub seat: Option<usize>,
    /// The turn in which it was done.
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
    /// A hash of the world and the agents, in hexadecimal.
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
    /// Whether a reader of the first version of the format can read it.
    pub(super) fn fits_first_format(&self) -> bool {
        let mut notes = self.detail.iter().flat_map(|detail| &detail.notes);
        let is_plain =
            |played: &Played| !played.concedes() && played.mood.is_none() && played.emote.is_none();
        self.played.iter().all(is_plain)
            && !matches!(self.input, Input::Emit { .. })
            && notes.all(|(_, note)| note.fits_first_format())
    }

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
    /// The agent's clock, in seconds. Release 0.1.0 did not record it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub time: Option<f64>,
}

impl Detail {
    /// Estimates how much memory it takes.
    pub(super) fn bytes(&self) -> usize {
        let texts = self.notes.iter().map(|(_, note)| note.text_bytes());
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
    /// Where there are many agents, the name of the one that it came from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub agent: Option<Text>,
    /// The kind of message that the line holds.
    pub kind: LogKind,
    /// The file of its node, and the node's place there.
    pub node: Option<(String, usize)>,
    /// The text of the line.
    pub text: String,
}
