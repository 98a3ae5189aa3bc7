//! The record of one tick, for debuggers.

mod calls;
mod leaf_run;
mod stand_in;
mod tape;

pub(crate) use calls::calls_in;
pub use calls::{Call, CallRole};
pub use leaf_run::Act;
pub(crate) use leaf_run::{LeafRun, Luck, Role};
pub use stand_in::{Given, Question};
pub(crate) use stand_in::{OnRecord, StandIn};
pub(crate) use tape::{Input, Logged, Tape};

use crate::{Drawing, Status, Text, Value};

/// Something that happened at a node.
///
/// Each `Entered` is followed, in that tick or a later one, by exactly one `Halted` or one `Ticked`
/// with a status other than running.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum Traced {
    /// The node was ticked while not running.
    Entered,
    /// The node's tick ended.
    Ticked(Status),
    /// The node was running, and was stopped.
    Halted,
    /// The node did not run, since its result is [forced](crate::Runtime::force).
    Forced,
    /// The node read a key. A parameter that is bound to its caller's key goes by the caller's name.
    Read(Text, Value),
    /// The node changed a key.
    Wrote(Text, Value),
    /// The node called the host.
    Called {
        /// The query or command.
        name: Text,
        /// The call's arguments.
        args: Vec<Value>,
        /// What it returned, or why it was refused.
        result: Result<Value, String>,
    },
    /// An item was scored, or with a nil item, the node itself was. No score is a veto.
    Scored(Value, Option<f64>),
    /// The node's action gave a reason along with its result.
    Reason(String),
    /// An event came for this tick, with this payload. These are at the root, before anything is ticked.
    Event(Text, Value),
    /// The node acted on an event of this name, or its leaf read one.
    Heard(Text),
    /// The node sent an event.
    Sent {
        /// The event's name.
        name: Text,
        /// What goes with it.
        payload: Value,
        /// Whether it is for the whole group, and not only for this agent.
        to_group: bool,
    },
    /// Another agent of the group, or the game, has changed a key. These are at the root too.
    GroupWrote(Text, Value),
    /// The node learnt that the host has completed its task with this result, or failed it for this reason.
    TaskEnded(Text, Result<Value, String>),
    /// The node gave up a task that was still running.
    TaskCancelled(Text),
    /// The node drew this length, between its own and its `up_to`.
    Timed(f64),
    /// The node's cooldown was ended early.
    Reset,
    /// The node's leaf drew something.
    Drew(Box<Drawing>),
}

impl Traced {
    /// Whether a reader of the first version of the attach protocol knows this kind of entry.
    #[cfg(feature = "attach")]
    pub(crate) fn is_in_first_format(&self) -> bool {
        use Traced::*;
        matches!(
            self,
            Entered
                | Ticked(_)
                | Halted
                | Forced
                | Read(..)
                | Wrote(..)
                | Called { .. }
                | Scored(..)
                | Reason(_)
        )
    }
}

/// Most entries are one of these, so an entry is two numbers and only the rest need `details`.
static COMMON: [Traced; 6] = [
    Traced::Ticked(Status::Success),
    Traced::Ticked(Status::Failure),
    Traced::Ticked(Status::Running),
    Traced::Ticked(Status::Fault),
    Traced::Entered,
    Traced::Halted,
];
const ENTERED: u32 = 4;
const HALTED: u32 = 5;

/// A node, and the code of what happened there: a place among the common entries, or past those, among the details.
pub(crate) type Coded = (u32, u32);

/// Reads coded entries. One whose code is out of range is left out.
pub(crate) fn decoded<'a>(
    entries: &'a [Coded],
    details: &'a [Traced],
) -> impl DoubleEndedIterator<Item = (u32, &'a Traced)> {
    entries.iter().filter_map(|&(node, code)| {
        let code = code as usize;
        Some((node, COMMON.get(code).or_else(|| details.get(code - COMMON.len()))?))
    })
}

/// Counts the details that some entries name.
pub(crate) fn count_details(entries: &[Coded]) -> usize {
    entries.iter().filter(|&&(_, code)| code as usize >= COMMON.len()).count()
}

#[derive(Debug, Default)]
pub(crate) struct Trace {
    pub entries: Vec<Coded>,
    pub details: Vec<Traced>,
    /// What each call into Lua took of the budget.
    pub costs: Vec<(u32, usize)>,
    /// Each node that is forced, and whether it succeeds. Kept here so that an untraced tick never looks.
    pub forced: Vec<(u32, bool)>,
    /// Whether the game has turned tracing on. If not, this is here only for its tape.
    pub is_wanted: bool,
    pub tape: Option<Box<Tape>>,
    drawings: usize,
}

impl Trace {
    pub fn clear(&mut self) {
        self.entries.clear();
        self.details.clear();
        self.costs.clear();
        self.drawings = 0;
        if let Some(tape) = &mut self.tape {
            tape.forget_step();
        }
    }

    /// Whether the agent is being recorded.
    pub fn is_recorded(&self) -> bool {
        self.tape.as_ref().is_some_and(|tape| tape.is_recorded)
    }

    /// Has the tape begin a step after what has been traced so far.
    pub fn begin_step(&mut self) {
        let lengths = [self.entries.len(), self.details.len(), self.costs.len()];
        if let Some(tape) = self.tape.as_mut().filter(|tape| tape.is_recorded) {
            tape.begin_step(lengths);
        }
    }

    /// Copies what the tape's step has added, as if nothing had come before.
    pub fn of_step(&self, [entries, details, costs]: [usize; 3]) -> Self {
        let recoded = |&(node, code): &Coded| match code as usize {
            common if common < COMMON.len() => (node, code),
            _ => (node, code - details as u32),
        };
        Self {
            entries: self.entries[entries..].iter().map(recoded).collect(),
            details: self.details[details..].to_vec(),
            costs: self.costs[costs..].to_vec(),
            ..Self::default()
        }
    }

    #[inline]
    pub fn entered(&mut self, node: u32) {
        self.entries.push((node, ENTERED));
    }

    #[inline]
    pub fn ticked(&mut self, node: u32, status: Status) {
        self.entries.push((node, status as u32));
    }

    pub fn halted(&mut self, node: u32) {
        self.entries.push((node, HALTED));
    }

    pub fn detail(&mut self, node: u32, detail: Traced) {
        self.entries.push((node, (COMMON.len() + self.details.len()) as u32));
        self.details.push(detail);
    }

    /// Keeps a drawing, unless the tick has too many.
    pub fn draw(&mut self, node: u32, drawing: Drawing) {
        if self.drawings < crate::limits::MAX_DRAWINGS && drawing.is_finite() {
            self.drawings += 1;
            self.detail(node, Traced::Drew(Box::new(drawing)));
        }
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (u32, &Traced)> {
        decoded(&self.entries, &self.details)
    }
}
