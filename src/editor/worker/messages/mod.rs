//! What the editor and its worker say to each other. All of it but the list of worlds is plain, serialisable data.

mod lua;
mod outside;

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use tickwright_arena::lab::Batch;
use tickwright_arena::markets::CardView;
use tickwright_arena::replay::NodeProfile;
use tickwright_arena::scenario::{Captured, Expect, Verdict};
use tickwright_arena::tells::Habit;
use tickwright_arena::{Finding, Manner, MatchSetup, Outcome, Search, View, Worlds};
use tickwright_runtime::picture::Picture;
use tickwright_runtime::probe::LineCounts;
use tickwright_runtime::{Diagnostic, Drawing, Manifest, Sources, Status, Value};
use tickwright_world::WorldSpec;

pub use self::lua::*;
pub use self::outside::*;
use crate::editor::model::{Breakpoints, Files, Id, NodeRef};
use crate::lab::line_coverage::LineCoverage;

#[derive(Clone, Debug, Serialize, Deserialize)]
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
    /// A person's move, in the world's notation.
    Move {
        seat: usize,
        notation: String,
        manner: Manner,
    },
    /// The seat whose nodes and blackboard to report.
    Watch(usize),
    /// The agent to report, in real time or in an attached game.
    Follow(u64),
    /// In real time, follows the first actor of a seat.
    FollowSeat(usize),
    /// Leaves the match for a game in another process, until the next `Start`.
    Attach {
        address: String,
        token: String,
    },
    /// What else to put in each frame, and where to pause.
    Attend(Attention),
    Seek(Seek),
    Lua(LuaRequest),
    /// Takes back the decision being looked at, and all after it, and keeps them as the old line.
    /// With a speed, it then plays.
    Rewind(Option<f32>),
    /// Changes what is being tried on a game that is on record.
    Trial(TrialChange),
    /// Makes the old line the one that is looked at and played on, and this one the old.
    SwitchLines,
    ForgetOldLine,
    /// Intervenes in the watched seat. In the past, it rewinds first.
    Intervene(Intervention),
    /// Writes the decision being looked at as a scenario.
    Capture(Expect),
    /// Searches the position being looked at.
    Analyse(Search),
    OpenScenario(String),
    /// Opens a replay, a link to a move in one, or a recording.
    OpenReplay(PathBuf),
    /// Plays a game of a batch again, with the files that it was played with, and shows it after so many moves.
    OpenGame {
        batch: Batch,
        sources: Sources,
        old: Option<Sources>,
        pairing: [usize; 2],
        game: usize,
        /// Whose tree to watch: 0 for A.
        side: usize,
        moves: usize,
    },
    SaveReplay(PathBuf),
    /// Says what the moment that has just been opened is about.
    Caption(String),
    /// Acts as a bug in the worker would.
    #[cfg(test)]
    Panic,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Attention {
    /// The node to explain.
    pub node: Option<NodeRef>,
    pub wants_profile: bool,
    /// Whether to count the lines that the scenarios run.
    pub wants_coverage: bool,
    /// The Lua expressions to evaluate at the moment being looked at.
    pub watches: Vec<String>,
    /// Whether a person who is playing wants to see what the other seats hold.
    pub peeks: bool,
    pub breakpoints: Breakpoints,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stride {
    Node,
    Tick,
    #[default]
    Move,
    Turn,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Seek {
    /// Goes to a moment. Any past the last is the present.
    To(usize),
    /// Goes to the moment at which the players had taken this many steps.
    Step(usize),
    Back(Stride),
    /// Goes forward. From the present, that plays on.
    Forward(Stride),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Intervention {
    Set {
        tree: String,
        key: String,
        value: Value,
    },
    Force(NodeRef, Option<bool>),
    Emit {
        event: String,
        payload: Value,
    },
    /// Tells the sandbox what to answer.
    Answer {
        name: String,
        value: Value,
    },
}

#[derive(Debug, Serialize, Deserialize)]
#[allow(clippy::large_enum_variant, reason = "only a few are ever waiting")]
pub enum Event {
    Checked(Box<Checked>),
    /// What a load did to the match, or why the last good version plays on.
    Reloaded(Result<Reload, Diagnostic>),
    /// What the moment that has just been opened is about.
    Caption(String),
    /// There is no match, for this reason.
    NoMatch(String),
    /// Another match, or another line of this one, is on the table. Its log follows.
    Started(MatchSetup, Option<Box<WorldSpec>>),
    /// The last moment that the old line shares with this one, and its moves after that.
    OldLine(Option<(usize, Vec<LogEntry>)>),
    Frame(Box<Frame>),
    Logged(Vec<LogEntry>),
    /// This search has begun. A frame follows when it ends.
    Searching(Search),
    /// This seat is thinking. A frame with its move follows when it is done.
    Pondering(usize, Manner),
    /// The match has stopped playing of its own accord.
    Paused,
    /// How things stand with the attached game, or that there no longer is one.
    Attached(Option<Attachment>),
    /// What that game offers to trees, for the project to keep.
    Described(Box<Manifest>),
    /// This node should come into view.
    Reached(NodeRef),
    /// A replay has been opened, whose first tree is in this file.
    ReplayOpened(Option<String>),
    /// These are the project's scenarios. They are about to be played, unless a script does not parse.
    Testing(Vec<String>),
    Tested(String, Verdict),
    /// Every scenario has been played, and these are the lines that they ran.
    Covered(LineCoverage),
    /// The console's answer.
    Evaluated(Evaluated),
    Watched(Vec<Evaluated>),
    Captured(Captured),
    /// Something for the user: what was done, or why it could not be.
    Told(Result<String, String>),
}

/// What a load did to the match.
#[derive(Debug, Serialize, Deserialize)]
pub enum Reload {
    /// A file that it runs has changed, and no node that was running was touched.
    InPlay,
    Report(String),
}

/// What the compiler made of the project.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Checked {
    pub problems: Vec<Problem>,
    /// A script that does not parse. While there is one, the manifests keep the leaves that they last had.
    pub unparsed: Option<String>,
    /// Every leaf and call of any world, for looking one up by its name.
    pub manifest: Manifest,
    pub worlds: Vec<CheckedWorld>,
    /// The worlds themselves, with the project's own. The window reads their specs, and gives them to the lab.
    #[serde(skip)]
    pub playable: Worlds,
    /// The decks and the cards of the deck builder.
    pub decks: Vec<String>,
    pub cards: Vec<CardView>,
}

/// What the project has for one world.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct CheckedWorld {
    /// The calls and leaves that suit it.
    pub manifest: Manifest,
    pub decks: Vec<String>,
    pub habits: Vec<Habit>,
    /// For each option that is a file, the names to choose from.
    pub files: BTreeMap<String, Vec<String>>,
}

impl Checked {
    pub fn world(&self, name: &str) -> Option<&CheckedWorld> {
        self.worlds.iter().find(|world| world.manifest.world == name)
    }

    pub fn decks_in(&self, world: &str) -> &[String] {
        self.world(world).map_or(&[], |world| &world.decks)
    }
}

/// A move that a person may make.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LegalMove {
    pub notation: String,
    pub words: String,
}

/// How a game ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    Draw,
    /// These seats won. With none, everyone lost.
    WonBy(Vec<usize>),
}

impl Ending {
    pub fn of(outcome: Outcome, seats: usize) -> Self {
        match outcome {
            Outcome::Draw => Self::Draw,
            _ => Self::WonBy((0..seats).filter(|&seat| outcome.is_won_by(seat)).collect()),
        }
    }

    /// Gives the seat that won, if one did alone.
    pub fn winner(&self) -> Option<usize> {
        match self {
            Self::WonBy(seats) if let [only] = seats[..] => Some(only),
            _ => None,
        }
    }

    /// Describes the ending by the seats' roles. A role's name may be a plural, so the words have no verb.
    pub fn of_roles(&self, role: impl Fn(usize) -> String) -> String {
        match self {
            Self::WonBy(seats) if !seats.is_empty() => {
                let roles: Vec<_> =
                    seats.iter().map(|&seat| format!("the {}", role(seat))).collect();
                format!("A win for {}", crate::text::words::listed(&roles))
            }
            _ => self.in_words(role),
        }
    }

    pub fn in_words(&self, name: impl Fn(usize) -> String) -> String {
        match self {
            Self::Draw => "A draw".to_owned(),
            Self::WonBy(seats) => match seats[..] {
                [] => "The game is lost".to_owned(),
                [only] => format!("{} wins", name(only)),
                _ => format!(
                    "{} win",
                    crate::text::words::listed(&Vec::from_iter(seats.iter().copied().map(name)))
                ),
            },
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Problem {
    pub diagnostic: Diagnostic,
    /// The tree and node that it is about. For a fault, that need not be the diagnostic's file.
    pub node: Option<NodeRef>,
    /// Whether the match ran into it, and not the compiler.
    pub is_of_match: bool,
}

/// Something for each of some nodes, by tree file.
pub type ByNode<T> = BTreeMap<String, BTreeMap<Id, T>>;

/// The match at the moment that is being looked at.
#[derive(Debug, Serialize, Deserialize)]
pub struct Frame {
    pub view: View,
    /// The picture as the person at the table sees it, or else as a spectator does.
    pub picture: Option<Picture>,
    /// Whether a person is playing a game in which the other seats hold something that they may not see.
    pub has_secrets: bool,
    /// That person's seat, unless they have asked to see. Nothing may show what another seat holds.
    pub kept_from: Option<usize>,
    /// Who runs each tree that is in play, by its path.
    pub runners: BTreeMap<String, Runner>,
    pub to_move: Option<usize>,
    /// What the mover may do, if that is a person and this is the present.
    pub legal: Vec<LegalMove>,
    /// In real time, the name of the actor that is being watched.
    pub actor: Option<String>,
    /// The id of the actor that is being watched.
    pub actor_id: Option<usize>,
    pub ending: Option<Ending>,
    pub fault: Option<Problem>,
    /// What each seat shows of itself.
    pub faces: Vec<Face>,
    /// How many moves have been made.
    pub moves: usize,
    /// The number of the moment that is being looked at.
    pub at: usize,
    /// How many steps the players have taken by this moment. `steps` is how many they have taken in all.
    pub step: usize,
    pub steps: usize,
    /// The project as it was then, if this is the past or a replay.
    pub past: Option<Sources>,
    /// Why it is paused here, or which step of a tick this is.
    pub remark: Option<String>,
    /// The first move that is not the old line's: its moment, and what was played in its place.
    pub difference: Option<(usize, LogEntry)>,
    pub searched: Option<Searched>,
    /// The seat that is being watched. The fields below are of this seat only.
    pub watched: usize,
    pub lights: ByNode<Light>,
    pub timers: ByNode<Timer>,
    /// What its leaves drew in its latest tick.
    pub drawings: Vec<Drawing>,
    pub blackboard: Vec<LiveKey>,
    pub forced: Vec<(NodeRef, bool)>,
    pub profile: ByNode<NodeProfile>,
    pub why: Reasons,
    /// The line of Lua that is being looked at.
    pub lua: Option<LuaStop>,
    /// What each line of Lua has cost, over every seat. These come only with the profile.
    pub line_costs: LineCounts,
    /// What can be done with the record of a game that is not ours, if it keeps one.
    pub on_record: Option<OnRecord>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Face {
    pub mood: tickwright_arena::Mood,
    /// What it has said in this turn or the last.
    pub emote: Option<String>,
    pub has_conceded: bool,
}

impl Frame {
    /// Whether what a seat holds, and all that may give that away, is being kept from a person.
    pub fn hides(&self, seat: usize) -> bool {
        self.kept_from.is_some_and(|person| person != seat)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Runner {
    Watched,
    /// A seat, or in real time an actor.
    Other(usize),
}

/// A wait or a cooldown that is under way.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Timer {
    pub gone: f64,
    pub length: f64,
    /// Whether it is measured in turns, and not in seconds.
    pub in_turns: bool,
    pub is_cooling: bool,
}

impl Timer {
    /// How much of it has gone, from 0 to 1.
    pub fn share(&self) -> f32 {
        (self.gone / self.length).clamp(0.0, 1.0) as f32
    }
}

impl std::fmt::Display for Timer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.length - self.gone {
            left if self.in_turns => {
                write!(f, "{} left", crate::text::words::count(left.ceil() as usize, "turn"))
            }
            left => write!(f, "{left:.1} s left"),
        }
    }
}

/// The analysis that was asked for of this position, or else the latest searches before it.
#[derive(Debug, Serialize, Deserialize)]
pub struct Searched {
    pub seat: usize,
    pub turn: u32,
    pub was_asked_for: bool,
    pub findings: Vec<Finding>,
}

/// What a node last did.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Light {
    /// The status that the node gave, or `None` if it was halted.
    pub status: Option<Status>,
    /// How many of its agent's ticks ago that was.
    pub age: u8,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LiveKey {
    /// The tree that declares it.
    pub tree: String,
    pub name: String,
    /// The value, in a few words.
    pub value: String,
    /// The value in full. A replay keeps only the few words, so this is known only at the present.
    pub whole: Option<String>,
}

impl LiveKey {
    /// Finds a tree's own key, or else one of that name that its caller shares with it.
    pub fn find<'a>(keys: &'a [Self], tree: &str, name: &str) -> Option<&'a Self> {
        keys.iter().filter(|key| key.name == name).min_by_key(|key| key.tree != tree)
    }
}

/// The watched seat's latest tick, explained.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Reasons {
    /// The move that it made, or that it made none. `None` if there is no such tick.
    pub subject: Option<LogEntry>,
    pub path: Vec<Reason>,
    /// The node that was asked about, and the reason for what it did.
    pub node: Option<(NodeRef, Reason)>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Reason {
    pub node: Option<NodeRef>,
    pub status: Option<Status>,
    pub depth: usize,
    pub is_aside: bool,
    pub text: String,
    pub evidence: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tone {
    Move,
    Print,
    Warning,
    Error,
    Note,
    /// An event that a tree was sent.
    Event,
    /// Something that a designer did to the match, such as setting a key.
    Intervention,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LogEntry {
    pub moment: usize,
    /// How many steps the players had taken by then.
    pub step: usize,
    pub turn: u32,
    pub tone: Tone,
    pub seat: Option<usize>,
    /// The name of the agent that it is about, where a seat does not tell. It is empty for a line that is nobody's.
    pub agent: Option<String>,
    pub text: String,
    /// The node that it came from.
    pub node: Option<NodeRef>,
    /// For a move, this is the first seat's chance of winning after it.
    pub win_chance: Option<f64>,
}
