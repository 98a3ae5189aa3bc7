//! Chooses the translation of each built-in node, and has those of the control nodes.

use tickwright_runtime::Node;

use super::Translator;
use super::conditions::{Conditions, PRE_CONDITIONS, ending};
use super::skipping::Skip;
use crate::exchange::btcpp::script::Expression;
use crate::exchange::btcpp::vocabulary::{BuiltIn, key_in};
use crate::exchange::btcpp::xml::Element;
use crate::exchange::nodes::{action, childless, condition, parent};

/// Whether an element may halt a node that is running.
pub fn may_halt(element: &Element) -> bool {
    let halting = ["Reactive", "Parallel", "Switch", "Timeout", "WhileDoElse", "BlackboardCheck"];
    halting.iter().any(|start| element.id().starts_with(start))
        || element.script("_while").is_some()
        || (!element.children.is_empty() && BuiltIn::named(element.id()).is_none())
}

impl Translator<'_> {
    /// Gives `None` if the element is no built-in node, or is not used as one. Its children are translated only once
    /// that is sure.
    pub(super) fn built_in(&mut self, element: &Element, skip: &Skip) -> Option<Node> {
        let id = element.id();
        BuiltIn::named(id).filter(|node| node.fits(element))?;
        let children = &element.children[..];
        Some(match id {
            "Sequence" | "ReactiveSequence" | "ForceSuccess" => {
                self.composite(id, element, Skip::SUCCEEDS, skip)
            }
            "Fallback" | "ReactiveFallback" | "ForceFailure" => {
                self.composite(id, element, Skip::FAILS, skip)
            }
            "AsyncSequence" | "AsyncFallback" => {
                let why = "an Async node now goes from child to child within one tick";
                self.draft.warn_once(&element.place, why);
                let within = if id == "AsyncSequence" { Skip::SUCCEEDS } else { Skip::FAILS };
                self.composite(id.trim_start_matches("Async"), element, within, skip)
            }
            "SequenceWithMemory" | "SequenceStar" => self.sequence_with_memory(element, skip),
            "IfThenElse" | "WhileDoElse" => self.branching(element, skip),
            "TryCatch" => self.try_catch(element, skip),
            "Inverter" => parent(id, self.nodes(children, &skip.inverted())),
            "KeepRunningUntilFailure" => {
                parent("UntilFailure", [self.never_reset(&children[0], &Skip::SUCCEEDS)])
            }
            "Root" => self.node(&children[0], skip),
            "Precondition" => self.precondition(element, skip)?,
            "Parallel" => self.parallel(element)?,
            "ParallelAll" => self.parallel_all(element)?,
            "Repeat" | "RetryUntilSuccessful" | "RetryUntilSuccesful" => {
                self.repeat(element, skip)?
            }
            "Timeout" | "Delay" | "Sleep" => self.timer(element, skip)?,
            "RunOnce" => self.run_once(element, skip)?,
            "SetBlackboard" => self.set(element)?,
            "UnsetBlackboard" => self.unset(element)?,
            "WasEntryUpdated" | "SkipUnlessUpdated" | "WaitValueUpdate" => {
                self.on_update(element, skip)?
            }
            "AlwaysSuccess" => childless("Succeed"),
            "AlwaysFailure" => childless("Fail"),
            "Script" => match self.block(element, "code")?.lines.join("\n") {
                lua if lua.is_empty() => childless("Succeed"),
                lua => action(&lua),
            },
            "ScriptCondition" => condition(&self.test(element, "code")?.code),
            _ if id.starts_with("Switch") => self.switch(element, skip)?,
            _ if id.starts_with("Loop") => self.queue_loop(element, skip)?,
            _ => self.blackboard_check(element, skip)?,
        })
    }

    /// Translates a node that has no ports. `within` is how its skipped children must end.
    fn composite(&mut self, kind: &str, element: &Element, within: Skip, skip: &Skip) -> Node {
        self.gathering(element, (within, element.children.len()), skip, |this, within| {
            parent(kind, this.nodes(&element.children, within))
        })
    }

    fn sequence_with_memory(&mut self, element: &Element, skip: &Skip) -> Node {
        self.warn_of_version_3(element);
        let all_but_last = element.children.iter().rev().skip(1);
        for child in all_but_last.filter(|child| self.outline.may_be_skipped(child)) {
            self.draft.warn(&child.place, "skipping this step now takes a tick");
        }
        self.composite("SequenceWithMemory", element, Skip::SUCCEEDS, skip)
    }

    pub(super) fn warn_of_version_3(&mut self, element: &Element) {
        if self.is_version_3() {
            let why = "SequenceStar, Repeat and Retry now do as in version 4: a child that ends at once takes a tick";
            self.draft.warn_once(&element.place, why);
        }
    }

    fn branching(&mut self, element: &Element, skip: &Skip) -> Node {
        let test = &element.children[0];
        let mut asking = self.unskippable(test, "there, a skipped test is an error");
        let is_asked_again = element.id() == "WhileDoElse" || element.children.len() == 2;
        let remembers = PRE_CONDITIONS.iter().any(|name| test.script(name).is_some())
            || test.id().starts_with("Loop")
            || test.id() == "Sleep";
        if is_asked_again && remembers {
            let why = "this test now starts afresh each time; there, its parent may ask it again without a reset, which passes over its pre-conditions";
            asking = self.draft.flag(asking, &test.place, why);
        }
        let branches = self.nodes(&element.children[1..], skip);
        parent(element.id(), [asking].into_iter().chain(branches))
    }

    fn try_catch(&mut self, element: &Element, skip: &Skip) -> Node {
        let (tried, catch) = element.children.split_at(element.children.len() - 1);
        let node = self.gathering(element, (Skip::SUCCEEDS, tried.len()), skip, |this, within| {
            let tried = parent("Sequence", this.nodes(tried, within));
            let catch = parent("ForceFailure", this.nodes(catch, &Skip::FAILS));
            parent("Fallback", [tried, catch])
        });
        let on_halt = element.get("catch_on_halt").unwrap_or("false").trim();
        if on_halt == "0" || on_halt.eq_ignore_ascii_case("false") {
            return node;
        }
        let why = "`catch_on_halt` is not carried over, so the last child runs only after a failure; put clean-up in a leaf's `ctx:on_halt`";
        self.draft.flag(node, &element.place, why)
    }

    fn precondition(&mut self, element: &Element, skip: &Skip) -> Option<Node> {
        let otherwise = element.get("else").unwrap_or("FAILURE").trim();
        ending(otherwise, skip)?;
        let test = self.test(element, "if")?;
        let child = &element.children[0];
        let ends_at_once =
            ["Always", "Script", "SetBlackboard"].iter().any(|id| child.id().starts_with(id));
        if self.outline.may_be_skipped(child) || (self.outline.has_halts && !ends_at_once) {
            let why = "a Precondition now asks again after its child is halted or skipped; version 4.10 lets that child in once more without asking";
            self.draft.warn_once(&element.place, why);
        }
        let mut conditions = Conditions::default();
        match otherwise {
            "FAILURE" => conditions.fails_if = Some(test.negated()),
            "SUCCESS" => conditions.succeeds_if = Some(test.negated()),
            "SKIPPED" => conditions.skips_if = Some(test.negated()),
            _ => {
                let wait = parent("UntilSuccess", [condition(&test.code)]);
                return Some(parent("Sequence", [wait, self.node(child, skip)]));
            }
        }
        Some(self.conditioned(conditions, false, skip, |this, skip| this.node(child, skip)))
    }

    /// Translates version 3's `BlackboardCheckInt` and its kin.
    fn blackboard_check(&mut self, element: &Element, skip: &Skip) -> Option<Node> {
        let operand = |port| {
            let written = element.get(port)?;
            Some(match (key_in(port, written), super::facts::spelt(written)) {
                (Some(key), _) => Expression::Key(key),
                _ if element.id().ends_with("String") => Expression::Text(written),
                (_, spelt) if element.id().ends_with("Bool") => Expression::Bool(spelt?.1 != 0.0),
                (_, spelt) => Expression::Number { value: spelt?.1, is_integer: false },
            })
        };
        let comparison =
            Expression::Comparison(operand("value_A")?.into(), vec![("==", operand("value_B")?)]);
        let mismatch = element.get("return_on_mismatch").unwrap_or("FAILURE");
        let otherwise = ending(mismatch, skip)?;
        let test = self.expression(&comparison, &element.place)?;
        let child = self.node(&element.children[0], skip);
        Some(parent("WhileDoElse", [condition(&test.code), child, otherwise]))
    }
}
