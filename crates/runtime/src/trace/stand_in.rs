//! Answers an agent in the game's place, from what the game once said or from what a designer has given.
//!
//! It never guesses. What the game said holds only for the same question, in the same tick, after the same changes to
//! the game. Any other question stops the agent, unless there is a real game behind to ask.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Act, LeafRun, Role, Traced};
use crate::{Text, Value};

/// A query, a command or a leaf, with its arguments.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Question {
    /// The name of the query, command or leaf.
    pub name: Text,
    /// The arguments, without any nils at the end. A score's item comes first.
    pub args: Vec<Value>,
}

impl Question {
    /// Leaves out the arguments at the end that are nil.
    pub fn new(name: &str, args: &[Value]) -> Self {
        let given = args.iter().rposition(|arg| !arg.is_nil()).map_or(0, |last| last + 1);
        Self { name: name.into(), args: args[..given].to_vec() }
    }
}

/// Written as a call: `dog_is_near(5)`.
impl fmt::Display for Question {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let args: Vec<_> = self.args.iter().map(Value::to_string).collect();
        write!(f, "{}({})", self.name, args.join(", "))
    }
}

/// An answer that a scenario or a designer gives.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Given {
    /// The answer is for every question of this name whose arguments begin with these.
    pub to: Question,
    /// The answer holds from this asking on, counted from 1 in each tick.
    pub from_asking: usize,
    /// The answer, or why a query fails or a command is refused. An action's is the name of a status.
    pub result: Result<Value, String>,
    /// What else a leaf does.
    pub acts: Vec<Act>,
    /// How many numbers a leaf takes from the agent's random stream.
    pub draws: u32,
}

impl Given {
    /// Gives a plain answer.
    pub fn new(to: Question, answer: Value) -> Self {
        Self { to, from_asking: 1, result: Ok(answer), acts: Vec::new(), draws: 0 }
    }

    fn covers(&self, name: &str, args: &[Value]) -> bool {
        let arg = |place| args.get(place).unwrap_or(&Value::Nil);
        *self.to.name == *name
            && self.to.args.iter().enumerate().all(|(place, wanted)| wanted == arg(place))
    }
}

/// A query or a command that is on record.
#[derive(Clone, Debug)]
pub(crate) struct RecordedCall {
    pub name: Text,
    pub args: Vec<Value>,
    pub result: Result<Value, String>,
    pub after_changes: u32,
}

/// What the game said in one step.
#[derive(Debug, Default)]
pub(crate) struct OnRecord {
    calls: Pool<RecordedCall>,
    leaves: Pool<LeafRun>,
}

impl OnRecord {
    /// `unsure` has the places of the details that must not be used.
    pub fn new(details: &[Traced], leaves: &[LeafRun], changes: &[u32], unsure: &[u32]) -> Self {
        let heard = (0..).zip(details).filter_map(|(place, detail)| match detail {
            Traced::Called { name, args, result } if !unsure.contains(&place) => {
                Some(RecordedCall {
                    name: name.clone(),
                    args: args.clone(),
                    result: result.clone(),
                    // A move is traced after it has been made, and was asked for before.
                    after_changes: changes.partition_point(|&change| change <= place) as u32,
                })
            }
            _ => None,
        });
        Self { calls: Pool::of(heard.collect()), leaves: Pool::of(leaves.to_vec()) }
    }

    pub fn calls(&self) -> &[RecordedCall] {
        &self.calls.items
    }

    pub fn leaves(&self) -> &[LeafRun] {
        &self.leaves.items
    }
}

/// Answers in the order in which they were first given.
#[derive(Debug)]
struct Pool<T> {
    items: Vec<T>,
    is_used: Vec<bool>,
    first_unused: usize,
}

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self::of(Vec::new())
    }
}

impl<T> Pool<T> {
    fn of(items: Vec<T>) -> Self {
        Self { is_used: vec![false; items.len()], items, first_unused: 0 }
    }

    /// Takes the first that fits and has not been used. Failing that, it gives the last that fits again.
    fn take(&mut self, fits: impl Fn(&T) -> bool) -> Option<&T> {
        let mut unused = (self.first_unused..self.items.len()).filter(|&at| !self.is_used[at]);
        let place = unused.find(|&at| fits(&self.items[at]));
        let place = place.or_else(|| self.items.iter().rposition(fits))?;
        self.is_used[place] = true;
        while self.is_used.get(self.first_unused) == Some(&true) {
            self.first_unused += 1;
        }
        Some(&self.items[place])
    }
}

#[derive(Debug, Default)]
pub(crate) struct StandIn {
    /// Whether there is a game behind it, to ask what it cannot answer.
    pub has_game: bool,
    /// What the game said in this step, if the step is on record.
    record: Option<OnRecord>,
    /// The answers that have been given. Of several that cover a question, the last counts.
    given: Vec<Given>,
    /// The questions so far that it has been given several answers to.
    asked: Vec<Question>,
    /// Whether the agent has done something in this step that leaves the game unlike the one on record.
    is_astray: bool,
    /// The nodes whose Lua action began before the record did, each with the node that it has on record.
    pub in_mid_run: Vec<(u32, u32)>,
    /// The first question that had no answer, and how many entries the trace had by then.
    pub unanswered: Option<(Question, usize)>,
}

impl StandIn {
    pub fn begin_step(&mut self, record: Option<OnRecord>, given: Vec<Given>) {
        self.record = record;
        self.given = given;
        self.asked.clear();
        self.is_astray = false;
        self.unanswered = None;
    }

    pub fn has_record(&self) -> bool {
        self.record.is_some()
    }

    pub fn go_astray(&mut self) {
        self.is_astray = true;
    }

    pub fn recorded_call(
        &mut self,
        name: &str,
        args: &[Value],
        after_changes: u32,
    ) -> Option<Result<Value, String>> {
        let record = self.record.as_mut().filter(|_| !self.is_astray)?;
        let is_it = |heard: &RecordedCall| {
            *heard.name == *name && heard.args == args && heard.after_changes == after_changes
        };
        Some(record.calls.take(is_it)?.result.clone())
    }

    /// Finds a Rust leaf's run that was called as `like` is, and `saw_the_same`.
    pub fn recorded_leaf(
        &mut self,
        like: &LeafRun,
        saw_the_same: impl Fn(&LeafRun) -> bool,
    ) -> Option<LeafRun> {
        let record = self.record.as_mut().filter(|_| !self.is_astray)?;
        let is_it = |run: &LeafRun| {
            run.after_changes == like.after_changes
                && is_called_alike(run, like, like.role)
                && saw_the_same(run)
        };
        record.leaves.take(is_it).cloned()
    }

    /// Whether the record has a leaf called as `like` is, but in some role.
    pub fn has_leaf(&self, like: &LeafRun, role: Role) -> bool {
        let mut runs = self.record.iter().flat_map(OnRecord::leaves);
        runs.any(|run| is_called_alike(run, like, role))
    }

    /// Finds what a Lua action in mid-run did, by the node that it has on record.
    pub fn recorded_lua(&self, node: u32, role: Role) -> Option<LeafRun> {
        let mut runs = self.record.iter().flat_map(OnRecord::leaves);
        runs.find(|run| run.is_lua && run.node == node && run.role == role).cloned()
    }

    pub fn given(&mut self, name: &str, args: &[Value]) -> Option<Given> {
        let mut covering = self.given.iter().filter(|given| given.covers(name, args));
        let mut asking = 1;
        if covering.clone().any(|given| given.from_asking > 1) {
            let question = Question::new(name, args);
            asking += self.asked.iter().filter(|&asked| *asked == question).count();
            self.asked.push(question);
        }
        covering.rfind(|given| given.from_asking <= asking).cloned()
    }

    /// Notes a question that has no answer, and gives the message to stop the agent with.
    pub fn give_up(&mut self, name: &str, args: &[Value], entries: usize) -> String {
        let question = Question::new(name, args);
        let message =
            format!("there is no answer to `{question}`, and the game is not here to ask");
        self.unanswered.get_or_insert((question, entries));
        message
    }
}

fn is_called_alike(run: &LeafRun, like: &LeafRun, role: Role) -> bool {
    !run.is_lua && run.role == role && run.name == like.name && run.args == like.args
}
