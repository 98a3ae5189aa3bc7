//! What a compiled node does, with its fields checked and resolved.

use std::sync::Arc;

use super::expression::Expression;
pub(crate) use super::key_ref::KeyRef;
use crate::kinds::Field;
use crate::{Status, Text, Value};

/// How a node's tick ended, when it did not fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    Success,
    Failure,
    Running,
}

impl Outcome {
    pub fn of(succeeded: bool) -> Self {
        if succeeded { Self::Success } else { Self::Failure }
    }

    pub fn status(self) -> Status {
        match self {
            Self::Success => Status::Success,
            Self::Failure => Status::Failure,
            Self::Running => Status::Running,
        }
    }
}

/// Kinds that mirror each other share a variant: `go_on` is the outcome that moves to the next
/// child, success for a sequence and failure for a fallback.
#[derive(Debug, PartialEq)]
#[repr(u8)] // A plain tag is quicker to branch on than one folded into a field's spare values.
pub(crate) enum Op {
    Ordered {
        go_on: Outcome,
    },
    Reactive {
        go_on: Outcome,
    },
    Random {
        go_on: Outcome,
    },
    SequenceWithMemory,
    Parallel(Thresholds),
    ReactiveParallel(Thresholds),
    IfThenElse,
    WhileDoElse,
    Utility {
        inertia: Number,
        temperature: Number,
    },
    Switch(KeyRef),
    Machine,
    State(Box<State>),
    Transition(Box<Transition>),
    /// What the child's success and failure become.
    Recast {
        success: Outcome,
        failure: Outcome,
    },
    Repeat {
        go_on: Outcome,
        times: Option<Number>,
    },
    Quota(Quota),
    Cooldown(Cooldown),
    Timeout(Number),
    Delay(Length),
    Chance(Number),
    Guard(Guard),
    Service {
        call: Call,
        every: Length,
    },
    ForEach {
        list: Source,
        into: KeyRef,
        skip_failures: bool,
    },
    PickBest(Box<PickBest>),
    Condition(Call),
    Action(Call),
    Subtree {
        tree: Text,
        args: Vec<(Text, Operand)>,
    },
    /// A `Subtree` whose tree is named by a key. It has a `Subtree` as a child for each tree that it may call.
    ChooseTree(KeyRef),
    Wait(Length),
    WaitForEvent {
        event: Text,
        into: Option<KeyRef>,
    },
    Set {
        key: KeyRef,
        value: Source,
    },
    Log {
        message: Text,
        value: Option<Operand>,
    },
    Constant(Outcome),
}

impl Op {
    /// Whether what the rule keeps in its cell still matters once its run has ended.
    pub fn outlasts_its_run(&self) -> bool {
        use Op::*;
        matches!(
            self,
            Quota(_) | Cooldown(_) | Guard(_) | Utility { .. } | SequenceWithMemory | Machine
        )
    }

    /// Whether the rule keeps anything between ticks, and so needs a cell in each agent.
    pub fn needs_cell(&self) -> bool {
        use Op::*;
        matches!(
            self,
            Ordered { .. }
                | Random { .. }
                | SequenceWithMemory
                | IfThenElse
                | Utility { .. }
                | Repeat { .. }
                | Quota(_)
                | Cooldown(_)
                | Timeout(_)
                | Delay(_)
                | Guard(_)
                | Service { .. }
                | ForEach { .. }
                | Wait(_)
                | Machine
                | State(_)
        )
    }

    /// The leaves that it calls.
    pub fn calls(&self) -> impl Iterator<Item = &Call> {
        match self {
            Self::Condition(call) | Self::Action(call) | Self::Service { call, .. } => {
                [Some(call), None]
            }
            Self::Guard(Guard { test: Test::Condition(call), .. }) => [Some(call), None],
            Self::ForEach { list: source, .. } | Self::Set { value: source, .. } => {
                [source.call(), None]
            }
            Self::State(state) => [state.enter.as_ref(), state.exit.as_ref()],
            Self::Transition(transition) if let Some(Test::Condition(call)) = &transition.test => {
                [Some(call), None]
            }
            Self::PickBest(pick) => [pick.list.call(), pick.score.call()],
            _ => [None, None],
        }
        .into_iter()
        .flatten()
    }

    /// The event that it listens for, and the key that it puts the payload in.
    pub fn event(&self) -> Option<(&Text, Option<&KeyRef>)> {
        let test = match self {
            Self::WaitForEvent { event, into } => return Some((event, into.as_ref())),
            Self::Cooldown(cooldown) => return Some((cooldown.resets_on_event.as_ref()?, None)),
            Self::Guard(guard) => &guard.test,
            Self::Transition(transition) => transition.test.as_ref()?,
            _ => return None,
        };
        match test {
            Test::Event { name, into } => Some((name, into.as_ref())),
            Test::Condition(_) => None,
        }
    }

    /// Whether a run begun under `self` can go on under `edited`, a node of the same kind. Lengths,
    /// counts and thresholds apply from now on; what a leaf or subtree was given cannot be taken back.
    pub fn carries_over_to(&self, edited: &Self) -> bool {
        match (self, edited) {
            (Self::Service { call, .. }, Self::Service { call: edited, .. }) => call == edited,
            (Self::Guard(guard), Self::Guard(edited)) => guard.test == edited.test,
            (
                Self::ForEach { .. } | Self::PickBest(_) | Self::Action(_) | Self::Subtree { .. },
                _,
            ) => self == edited,
            _ => true,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Operand {
    Value(Value),
    Key(KeyRef),
}

#[derive(Debug)]
pub(crate) enum Number {
    Constant(f64),
    /// Checked against the field's range each time it is read.
    Key(KeyRef, &'static Field),
}

impl PartialEq for Number {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Constant(a), Self::Constant(b)) => a == b,
            (Self::Key(a, _), Self::Key(b, _)) => a == b,
            _ => false,
        }
    }
}

/// How long something takes: a number, or a draw between two.
#[derive(Debug, PartialEq)]
pub(crate) struct Length {
    pub least: Number,
    pub up_to: Option<Number>,
}

impl Length {
    pub fn is_zero(&self) -> bool {
        self.least == Number::Constant(0.0) && self.up_to.is_none()
    }
}

/// Where a list, score or value comes from.
#[derive(Debug, PartialEq)]
pub(crate) enum Source {
    Operand(Operand),
    Call(Call),
}

impl Source {
    pub fn call(&self) -> Option<&Call> {
        match self {
            Self::Call(call) => Some(call),
            Self::Operand(_) => None,
        }
    }
}

/// One use of a leaf.
#[derive(Debug)]
pub(crate) struct Call {
    pub target: Target,
    /// Every parameter, with defaults filled in.
    pub args: Vec<Argument>,
    /// Numbers the project's calls from zero, so that a VM can keep each one's function at hand.
    pub serial: u32,
    /// The key that receives a task's result.
    pub into: Option<KeyRef>,
    /// The call's inline Lua as an expression, if that is a simple condition.
    pub expression: Option<Box<Expression>>,
}

impl Call {
    pub const fn new(target: Target, args: Vec<Argument>, serial: u32) -> Self {
        Self { target, args, serial, into: None, expression: None }
    }

    /// Makes a call of Lua that is no part of the project.
    pub fn inline(chunk: &str) -> Self {
        Self::new(Target::Inline(chunk.into()), Vec::new(), 0)
    }
}

impl PartialEq for Call {
    fn eq(&self, other: &Self) -> bool {
        self.target == other.target && self.args == other.args
    }
}

#[derive(Debug, PartialEq)]
pub(crate) struct Argument {
    pub name: Text,
    pub value: Operand,
    /// What a key's value must fit. Constants were checked when compiled.
    pub param: Option<Box<crate::Param>>,
}

#[derive(Debug, PartialEq)]
#[repr(u8)]
pub(crate) enum Target {
    /// A Rust leaf, by its place in the host's manifest.
    Rust(u32),
    Script(Text),
    /// A whole Lua chunk.
    Inline(Text),
    /// A mock, with the statuses that it gives. The list is never empty.
    Mock(Arc<[Status]>),
}

#[derive(Debug, PartialEq)]
pub(crate) enum Threshold {
    All,
    Count(Number),
}

#[derive(Debug, PartialEq)]
pub(crate) struct Thresholds {
    pub success: Threshold,
    pub failure: Threshold,
}

/// The fields of a `MaxTries` or a `Limit`.
#[derive(Debug, PartialEq)]
pub(crate) struct Quota {
    pub times: Number,
    pub per_turn: bool,
    /// The outcome that uses up a time, or `None` when every start does.
    pub counts: Option<Outcome>,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Cooldown {
    pub length: Length,
    pub in_turns: bool,
    pub after_any_ending: bool,
    pub resets_on_halt: bool,
    pub resets_on_event: Option<Text>,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Guard {
    pub test: Test,
    pub aborts_own: bool,
    pub aborts_lower: bool,
    pub reach: Reach,
    pub watch: Vec<KeyRef>,
}

/// Which lower branches a guard aborts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reach {
    /// The guard reaches as far as with `Siblings`, and a warning is due if it seems meant for more.
    Auto,
    /// The guard aborts the lower branches of the nearest sequence or fallback.
    Siblings,
    /// The guard aborts the lower branches of each `Fallback` around that as well.
    Outer,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Test {
    Condition(Call),
    Event { name: Text, into: Option<KeyRef> },
}

#[derive(Debug, PartialEq)]
pub(crate) struct PickBest {
    pub list: Source,
    pub score: Source,
    pub into: KeyRef,
}

#[derive(Debug, PartialEq)]
pub(crate) struct State {
    pub enter: Option<Call>,
    pub exit: Option<Call>,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Transition {
    pub to: Text,
    pub test: Option<Test>,
    /// The endings of the body after which it is asked. With none, it is asked before the body.
    pub after: &'static [Outcome],
}

/// The field that a node holds for its parent to read.
#[derive(Debug, Default, PartialEq)]
pub(crate) enum Carried {
    #[default]
    Nothing,
    Utility(Box<Source>),
    Weight(Box<Number>),
    Case(Box<Operand>),
}
