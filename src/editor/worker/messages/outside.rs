//! What is said of a game that is not ours: one that is attached, or a recording of one.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use tickwright_runtime::Value;
use tickwright_runtime::attach::protocol::AgentInfo;
use tickwright_runtime::rerun::Question;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Attachment {
    /// Where the game listens, or the name of the recording's file.
    pub address: String,
    pub is_recording: bool,
    /// Why it is not connected, or what the recording lacks.
    pub trouble: Option<String>,
    /// The first of the game's, and how many it has.
    pub agents: Vec<AgentInfo>,
    pub total: usize,
    /// Those that have been despawned lately, and may still be on record.
    pub gone: Vec<AgentInfo>,
    pub watched: Option<AgentInfo>,
    pub is_paused: bool,
}

/// What the record allows at the tick that is being looked at.
#[derive(Debug, Serialize, Deserialize)]
pub struct OnRecord {
    /// Whether the agent can be run again from here, with no game.
    pub can_rerun: bool,
    /// Whether the game itself can be played again.
    pub can_rewind: bool,
    /// The steps whose ticks cannot be run again.
    pub only_viewed: Vec<Range<usize>>,
    pub trial: Option<TrialReport>,
}

/// What the agent would have done with today's files.
#[derive(Debug, Serialize, Deserialize)]
pub struct TrialReport {
    pub state: TrialState,
    pub headline: String,
    pub remarks: Vec<String>,
    /// The answers that the designer has given for the game, in words.
    pub supplied: Vec<String>,
    /// The first step of the timeline that is not what happened.
    pub first_step: Option<usize>,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum TrialState {
    Same,
    Differs,
    Unanswered(Question),
    /// The files do not load, or the agent faults.
    Broken,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum TrialChange {
    /// Says what the game would answer.
    Answer(Question, Value),
    ForgetAnswers,
    /// Goes back to what happened.
    End,
}
