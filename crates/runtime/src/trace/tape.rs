//! What a trace lacks for running its agent again with no game: what the game did to the agent between ticks, and what
//! the leaves that only the game has saw and did. A recording stores these types.

use std::cell::RefCell;
use std::sync::Weak;

use serde::{Deserialize, Serialize};

use super::{Act, LeafRun, StandIn};
use crate::{LogKind, Text, Value};

/// An agent that is never ticked is not recorded either, so only so many inputs wait for it.
const MOST_WAITING_INPUTS: usize = 4096;

/// A paused agent that is ticked this often between two exchanges with the editor is in a loop that waits for it.
const MOST_HELD_TICKS: u32 = 1000;

/// Something that was done to an agent from outside, between two of its ticks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Input {
    /// An event was sent. It is the agent's own if the agent sent it to its group.
    Event { name: Text, payload: Value, is_own: bool },
    /// A task was completed, or failed.
    TaskEnded { name: Text, serial: u32, ending: Result<Value, String> },
    /// A key was written, as a node knows it.
    Set { node: u32, key: Text, value: Value },
    /// The agent's copy of one of its group's keys was brought up to date.
    GroupKey { key: Text, value: Value },
    /// The agent was given another profile.
    Profile(Value),
    /// A node's result was forced, or set free.
    Force { node: u32, succeeds: Option<bool> },
}

/// A line of the log, and the node that it came from.
pub(crate) type Logged = (LogKind, u32, String);

/// Where a step began.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StepStart {
    /// How many of the waiting inputs came before it.
    pub inputs: usize,
    /// How many entries, details and costs the trace had.
    pub lengths: [usize; 3],
}

#[derive(Debug, Default)]
pub(crate) struct Tape {
    /// Whether a recorder takes it in. If not, it is here only for its stand-in.
    pub is_recorded: bool,
    pub stand_in: Option<StandIn>,
    /// The inputs that the recorder has yet to take in.
    pub inputs: Vec<Input>,
    pub has_lost_inputs: bool,
    /// The step that the recorder has yet to take in. The next four are of that step.
    pub begun: Option<StepStart>,
    pub leaves: Vec<LeafRun>,
    /// How many details had been traced each time that the game was changed at once, by a move or a Rust action.
    pub changes: Vec<u32>,
    /// The places among the details of the searches that were given a script's function.
    pub evaluated: Vec<u32>,
    pub log: Vec<Logged>,
    /// The acts of the leaf that is being noted, if one is. Some are noted through a shared reference.
    pub acts: RefCell<Option<Vec<Act>>>,
    /// An attached editor has paused the agent, for as long as this is alive.
    pub hold: Weak<()>,
    /// How many ticks that has held back since the editor last had its turn.
    pub held_ticks: u32,
}

impl Tape {
    pub fn note_input(&mut self, input: Input) {
        if self.inputs.len() == MOST_WAITING_INPUTS {
            self.inputs.clear();
            self.has_lost_inputs = true;
        }
        self.inputs.push(input);
    }

    #[inline]
    pub fn note_act(&self, act: impl FnOnce() -> Act) {
        if let Some(acts) = &mut *self.acts.borrow_mut() {
            acts.push(act());
        }
    }

    pub(super) fn begin_step(&mut self, lengths: [usize; 3]) {
        self.forget_step();
        self.begun = Some(StepStart { inputs: self.inputs.len(), lengths });
    }

    pub(super) fn forget_step(&mut self) {
        self.begun = None;
        self.leaves.clear();
        self.changes.clear();
        self.evaluated.clear();
        self.log.clear();
    }

    /// Turns a count of all the trace's details into a count of the step's.
    pub fn within_step(&self, details: usize) -> u32 {
        (details - self.begun.map_or(0, |begun| begun.lengths[1])) as u32
    }

    /// Says whether a tick is to do nothing, because the agent is paused.
    pub fn holds_back_tick(&mut self) -> bool {
        if self.hold.strong_count() == 0 {
            return false;
        }
        self.held_ticks = self.held_ticks.saturating_add(1);
        !self.is_overrun()
    }

    /// Whether the game has waited for the paused agent with no way to hear that it may go on.
    pub fn is_overrun(&self) -> bool {
        self.held_ticks > MOST_HELD_TICKS
    }
}
