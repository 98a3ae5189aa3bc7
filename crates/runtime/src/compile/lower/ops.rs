//! Makes the op of each kind of node from its fields.

use super::fields::Fields;
use crate::compile::report::help;
use crate::document::Entry;
use crate::kinds::Kind;
use crate::program::op::Outcome::{Failure, Running, Success};
use crate::program::op::{
    Call, Carried, Cooldown, Guard, Length, Op, Operand, Outcome, PickBest, Quota, Reach, Source,
    State, Target, Test, Thresholds, Transition,
};
use crate::{KeyType, LeafKind, Literal, Value};

impl<'f> Fields<'f, '_> {
    pub fn op(&mut self) -> Option<Op> {
        Some(match self.kind.name {
            "Sequence" => Op::Ordered { go_on: Success },
            "Fallback" => Op::Ordered { go_on: Failure },
            "Parallel" => Op::Parallel(self.thresholds()?),
            "SequenceWithMemory" => Op::SequenceWithMemory,
            "IfThenElse" => Op::IfThenElse,
            "ReactiveSequence" => Op::Reactive { go_on: Success },
            "ReactiveFallback" => Op::Reactive { go_on: Failure },
            "ReactiveParallel" => Op::ReactiveParallel(self.thresholds()?),
            "WhileDoElse" => Op::WhileDoElse,
            "Utility" => {
                let inertia = self.number_or_zero("inertia");
                let temperature = self.number_or_zero("temperature");
                Op::Utility { inertia: inertia?, temperature: temperature? }
            }
            "RandomFallback" => Op::Random { go_on: Failure },
            "RandomSequence" => Op::Random { go_on: Success },
            "Switch" => self.switch()?,
            "StateMachine" => Op::Machine,
            "State" => {
                let enter = self.optional("enter", Self::action);
                let exit = self.optional("exit", Self::action);
                Op::State(Box::new(State { enter: enter?, exit: exit? }))
            }
            "Transition" => self.transition()?,
            "Inverter" => Op::Recast { success: Failure, failure: Success },
            "ForceSuccess" => Op::Recast { success: Success, failure: Success },
            "ForceFailure" => Op::Recast { success: Failure, failure: Failure },
            "UntilFailure" => Op::Recast { success: Running, failure: Failure },
            "UntilSuccess" => Op::Recast { success: Success, failure: Running },
            "Repeat" => Op::Repeat { go_on: Success, times: self.optional("times", Self::number)? },
            "Retry" => Op::Repeat { go_on: Failure, times: self.optional("times", Self::number)? },
            "MaxTries" => self.quota(Some(Failure))?,
            "Limit" => {
                let counting = self.choice("counting");
                self.quota((counting == Some("Successes")).then_some(Success))
                    .filter(|_| counting.is_some())?
            }
            "Cooldown" => self.cooldown()?,
            "Timeout" => Op::Timeout(self.required("seconds", Self::number)?),
            "Delay" => Op::Delay(self.seconds()?),
            "Chance" => Op::Chance(self.required("probability", Self::number)?),
            "Guard" => self.guard()?,
            "Service" => {
                let call = self.own_call(LeafKind::Action);
                let every = self.number_or_zero("every");
                let every = self.length(every);
                Op::Service { call: call?, every: every? }
            }
            "ForEach" => self.for_each()?,
            "PickBest" => self.pick_best()?,
            "Condition" => Op::Condition(self.own_call(LeafKind::Condition)?),
            "Action" => self.action_node()?,
            "Subtree" => self.subtree()?,
            "Wait" => Op::Wait(self.seconds()?),
            "WaitForEvent" => {
                let event = self.required("event", |f, e| f.text(e));
                let into = self.optional("into", Self::key_name);
                Op::WaitForEvent { event: event?, into: into? }
            }
            "Set" => self.set()?,
            "Log" => {
                let message = self.required("message", |f, e| f.text(e));
                let value = self.optional("value", |f, e| f.operand(e, KeyType::Any));
                Op::Log { message: message?, value: value? }
            }
            "Succeed" => Op::Constant(Success),
            "Fail" => Op::Constant(Failure),
            other => unreachable!("the kind {other} is in the table but has no op"),
        })
    }

    /// Reads the field that this node holds for its parent.
    pub fn carried(&mut self, parent: &Kind) -> Option<Carried> {
        let field = parent.child_field?;
        let Some(entry) = self.entry(field.name) else {
            if !field.required {
                return None;
            }
            let message = format!("each child of a {} needs `{}`", parent.name, field.name);
            let example = Some(format!("for example: {}", parent.example));
            return self.error("missing-field", self.node.span, message, example);
        };
        Some(match field.name {
            "utility" => Carried::Utility(Box::new(self.source(entry, LeafKind::Score)?)),
            "weight" => Carried::Weight(Box::new(self.number(entry)?)),
            _ => Carried::Case(Box::new(self.operand(entry, KeyType::Any)?)),
        })
    }

    fn thresholds(&mut self) -> Option<Thresholds> {
        let success = self.threshold("success");
        let failure = self.threshold("failure");
        Some(Thresholds { success: success?, failure: failure? })
    }

    fn quota(&mut self, counts: Option<Outcome>) -> Option<Op> {
        let times = self.required("times", Self::number);
        let per = self.choice("per");
        Some(Op::Quota(Quota { times: times?, per_turn: per? == "Turn", counts }))
    }

    fn cooldown(&mut self) -> Option<Op> {
        let after = self.choice("after");
        let resets_on_halt = self.flag("reset_on_halt");
        let resets_on_event = self.optional("reset_on_event", |f, e| f.text(e));
        let entry = self.one_of(&["seconds", "turns"])?;
        let least = self.number(entry);
        Some(Op::Cooldown(Cooldown {
            length: self.length(least)?,
            in_turns: entry.name() == "turns",
            after_any_ending: after? == "AnyEnding",
            resets_on_halt: resets_on_halt?,
            resets_on_event: resets_on_event?,
        }))
    }

    fn seconds(&mut self) -> Option<Length> {
        let least = self.required("seconds", Self::number);
        self.length(least)
    }

    fn switch(&mut self) -> Option<Op> {
        let key = self.required("key", Self::key_name)?;
        let cases = self.node.children.iter().filter_map(|child| child.fields.entry("case"));
        for case in cases {
            if let Some(text) = case.value.as_text() {
                self.check_compared(&key.name, text, case.span);
            }
        }
        Some(Op::Switch(key))
    }

    fn action_node(&mut self) -> Option<Op> {
        let into = self.optional("into", Self::key_name);
        let call = self.own_call(LeafKind::Action)?;
        let manifest = &self.lowering.context.scripts.manifest;
        let may_be_task = match call.target {
            Target::Rust(leaf) => manifest.has_task(&manifest.leaves[leaf as usize].signature.name),
            Target::Mock(_) => true,
            Target::Script(_) | Target::Inline(_) => false,
        };
        if !may_be_task {
            self.has_no_effect(
                "into",
                "only a task has a result; a script can write the key itself",
            );
        }
        Some(Op::Action(Call { into: into?, ..call }))
    }

    /// `entry` is the one of `leaf`, `lua` and `event` that is given.
    fn test(&mut self, entry: &Entry) -> Option<Test> {
        if entry.name() != "event" {
            self.has_no_effect("into", "only an event has a payload");
            return self.own_call(LeafKind::Condition).map(Test::Condition);
        }
        self.has_no_effect("args", "only a leaf takes arguments");
        let name = self.text(entry);
        let into = self.optional("into", Self::key_name);
        Some(Test::Event { name: name?, into: into? })
    }

    fn action(&mut self, entry: &'f Entry) -> Option<Call> {
        match &entry.value {
            Literal::Text(_) => {}
            Literal::Call(call, _) if call == "Leaf" || call == "Lua" => {}
            _ => return self.wrong(entry, "an action's name in quotes, `Leaf(…)` or `Lua(…)`"),
        }
        if let Source::Call(call) = self.source(entry, LeafKind::Action)? {
            Some(call)
        } else {
            None
        }
    }

    fn transition(&mut self) -> Option<Op> {
        const TESTS: [&str; 3] = ["leaf", "lua", "event"];
        let to = self.required("to", |f, e| f.text(e));
        let when = self.choice("when");
        let test = match TESTS.iter().any(|name| self.entry(name).is_some()) {
            true => Some(self.test(self.one_of(&TESTS)?)?),
            false => None,
        };
        let after: &[_] = match when? {
            "Succeeded" => &[Success],
            "Failed" => &[Failure],
            "Finished" => &[Success, Failure],
            _ => &[],
        };
        Some(Op::Transition(Box::new(Transition { to: to?, test, after })))
    }

    fn guard(&mut self) -> Option<Op> {
        let abort = self.choice("abort");
        let watch = self.optional("watch", Self::key_names);
        let reach = self.choice("reach");
        let entry = self.one_of(&["leaf", "lua", "event"])?;
        if entry.name() == "event" {
            self.has_no_effect("watch", "a guard on an event does not look at keys");
        }
        let test = self.test(entry)?;
        let abort = abort?;
        if abort == "Never" && entry.name() != "event" {
            self.has_no_effect("watch", "without `abort`, a guard asks only on entry");
        }
        let aborts_lower = matches!(abort, "Lower" | "Both");
        if !aborts_lower {
            self.has_no_effect("reach", "it applies only with `abort: Lower` or `abort: Both`");
        }
        let reach = match reach? {
            "Outer" => Reach::Outer,
            "Siblings" => Reach::Siblings,
            _ => Reach::Auto,
        };
        Some(Op::Guard(Guard {
            test,
            aborts_own: matches!(abort, "Own" | "Both"),
            aborts_lower,
            reach,
            watch: watch?.unwrap_or_default(),
        }))
    }

    pub fn has_no_effect(&self, name: &str, why: &str) {
        if let Some(entry) = self.entry(name) {
            self.report().warning(
                "no-effect",
                self.place(entry.name_span),
                format!("`{name}` does nothing here"),
                help(why),
            );
        }
    }

    fn for_each(&mut self) -> Option<Op> {
        let list = self.required("list", |f, e| f.source(e, LeafKind::List));
        let into = self.required("into", Self::key_name);
        let on_failure = self.choice("on_failure");
        Some(Op::ForEach { list: list?, into: into?, skip_failures: on_failure? == "Skip" })
    }

    fn pick_best(&mut self) -> Option<Op> {
        let list = self.required("list", |f, e| f.source(e, LeafKind::List));
        let score = self.required("score", |f, e| f.source(e, LeafKind::Score));
        let into = self.required("into", Self::key_name);
        Some(Op::PickBest(Box::new(PickBest { list: list?, score: score?, into: into? })))
    }

    fn set(&mut self) -> Option<Op> {
        let key = self.required("key", |f, e| f.named_key(e, e));
        let value = if self.entry("value").or(self.entry("lua")).is_none() {
            Source::Operand(Operand::Value(Value::Nil))
        } else {
            match self.one_of(&["value", "lua"])? {
                entry if entry.name() == "lua" => {
                    Source::Call(self.inline(entry, &entry.value, LeafKind::List)?)
                }
                entry if let Some((_, key)) = &key => {
                    Source::Operand(self.operand_for(entry, key)?)
                }
                entry => Source::Operand(self.operand(entry, KeyType::Any)?),
            }
        };
        Some(Op::Set { key: key?.0, value })
    }
}
