//! What the editor and its worker say to each other. All of it is plain, serialisable data.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tickwright_arena::markets::CardView;
use tickwright_arena::{MatchSetup, View};
use tickwright_runtime::{Diagnostic, Manifest, Sources, Status, Value};

use crate::editor::model::{Files, Id};

#[derive(Debug, Serialize, Deserialize)]
pub enum Request {
    /// The project as the editor has it: what is on disk, and the edits on top.
    Load {
        disk: Sources,
        files: Files,
    },
    /// Deals a new game.
    Start(MatchSetup),
    /// Steps by itself at this speed, or with `None` pauses.
    Play(Option<f32>),
    Step,
    /// A person's move, in the world's notation.
    Move {
        seat: usize,
        notation: String,
    },
    /// The seat whose nodes and blackboard to report.
    Watch(usize),
    /// A bug in the worker.
    #[cfg(test)]
    Panic,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Event {
    Checked(Box<Checked>),
    /// What a load did to the match, or why the last good version plays on.
    Reloaded(Result<String, Diagnostic>),
    /// There is no match, for this reason.
    NoMatch(String),
    Started,
    Frame(Box<Frame>),
    Logged(LogEntry),
}

/// What the compiler made of the project.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Checked {
    pub problems: Vec<Problem>,
    pub manifest: Manifest,
    pub decks: Vec<String>,
    pub cards: Vec<CardView>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Problem {
    pub diagnostic: Diagnostic,
    /// The tree and node that it is about. For a fault, that need not be the diagnostic's file.
    pub node: Option<(String, Id)>,
}

/// The match as it stands.
#[derive(Debug, Serialize, Deserialize)]
pub struct Frame {
    pub view: View,
    pub to_move: Option<usize>,
    /// Once the game is over: the winner, or `None` for a draw.
    pub result: Option<Option<usize>>,
    pub fault: Option<Problem>,
    /// How many moves have been made.
    pub moves: usize,
    /// Of the watched seat only, by tree file.
    pub lights: BTreeMap<String, BTreeMap<Id, Light>>,
    pub blackboard: Vec<LiveKey>,
}

/// What a node last did.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Light {
    /// `None` if it was halted.
    pub status: Option<Status>,
    /// How many of its agent's ticks ago.
    pub age: u8,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct LiveKey {
    /// The tree that declares it.
    pub tree: String,
    pub name: String,
    pub value: Value,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tone {
    Move,
    Print,
    Warning,
    Error,
    Note,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LogEntry {
    pub tone: Tone,
    pub seat: Option<usize>,
    pub text: String,
    /// The tree and node that it came from.
    pub node: Option<(String, Id)>,
}
