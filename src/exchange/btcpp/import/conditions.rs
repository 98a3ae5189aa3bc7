//! Pre- and post-conditions, as nodes around the one that had them.
//!
//! `_failureIf`, `_successIf`, `_skipIf` and `_while` are asked in that order. Post-conditions follow the first two
//! and the node's own endings, but no skip.

use tickwright_runtime::{Literal, Node};

use super::Translator;
use super::lua::{Lua, bb};
use super::scripts::Block;
use super::skipping::Skip;
use crate::exchange::btcpp::xml::Element;
use crate::exchange::nodes::{Building, action, childless, condition, parent, word};

pub const PRE_CONDITIONS: [&str; 4] = ["_failureIf", "_successIf", "_skipIf", "_while"];

#[derive(Default)]
pub struct Conditions {
    pub fails_if: Option<Lua>,
    pub succeeds_if: Option<Lua>,
    pub skips_if: Option<Lua>,
    pub runs_while: Option<Lua>,
    /// The lines of Lua that follow each ending.
    pub on_success: Vec<String>,
    pub on_failure: Vec<String>,
    pub on_halt: Option<Block>,
}

impl Translator<'_> {
    pub(super) fn conditions_of(&mut self, element: &Element) -> Conditions {
        let [fails_if, succeeds_if, skips_if, runs_while] =
            PRE_CONDITIONS.map(|name| self.test(element, name));
        let [on_success, on_failure, post] = ["_onSuccess", "_onFailure", "_post"]
            .map(|name| self.block(element, name).unwrap_or_default().lines);
        let on_halt = self.block(element, "_onHalted");
        if on_halt.is_some() && self.outline.may_skip_itself(element) {
            let why = "`_onHalted` now runs only on a halt; there, it may also run after this node is skipped";
            self.draft.warn(&element.place, why);
        }
        Conditions {
            fails_if,
            succeeds_if,
            skips_if,
            runs_while,
            on_success: [on_success, post.clone()].concat(),
            on_failure: [on_failure, post].concat(),
            on_halt,
        }
    }

    /// Puts conditions around the node that `body` builds. `may_skip` says whether that node may be skipped by itself.
    pub(super) fn conditioned(
        &mut self,
        mut conditions: Conditions,
        may_skip: bool,
        skip: &Skip,
        body: impl FnOnce(&mut Self, &Skip) -> Node,
    ) -> Node {
        let on_success = std::mem::take(&mut conditions.on_success);
        let on_failure = std::mem::take(&mut conditions.on_failure);
        let is_decided = conditions.fails_if.is_some() || conditions.succeeds_if.is_some();
        let skips_first = conditions.skips_if.is_some() || conditions.runs_while.is_some();
        let on_halt = conditions.on_halt.take();
        if (on_success.is_empty() && on_failure.is_empty()) || !(may_skip || is_decided) {
            let node = body(self, skip);
            let node = self.watched_for_halts(node, on_halt);
            return guarded(followed_up(node, on_success, on_failure), conditions, skip);
        } else if !may_skip && !skips_first {
            let node = body(self, skip);
            let node = self.watched_for_halts(node, on_halt);
            return followed_up(guarded(node, conditions, skip), on_success, on_failure);
        }
        // A skip looks like one of the two endings, so only a count can keep that ending's script from running.
        let (counter, reset) = self.new_counter();
        let within = Skip { succeeds: skip.succeeds, counter: Some(counter.clone()) };
        let node = body(self, &within);
        let node = guarded(self.watched_for_halts(node, on_halt), conditions, &within);
        let unless_skipped = |lines: Vec<String>| {
            let otherwise =
                skip.counting().map(|line| format!("\nelse\n{line}")).unwrap_or_default();
            vec![format!("if {} == 0 then\n{}{otherwise}\nend", bb(&counter), lines.join("\n"))]
        };
        let node = if skip.succeeds {
            followed_up(node, unless_skipped(on_success), on_failure)
        } else {
            followed_up(node, on_success, unless_skipped(on_failure))
        };
        parent("Sequence", [reset, node])
    }

    /// A state's `exit` runs however it ends, so a key says whether its body had ended first.
    fn watched_for_halts(&mut self, node: Node, on_halt: Option<Block>) -> Node {
        let Some(on_halt) = on_halt else { return node };
        let running = bb(&self.make_up("running"));
        let ended = vec![format!("{running} = false")];
        // Our clean-up may overwrite what a new branch has written only if it has read that first.
        let reads = on_halt.writes.iter().map(|key| format!("local _ = {}", bb(key)));
        let lines: Vec<_> = reads.chain(on_halt.lines).collect();
        let lua = |code: String| Literal::call("Lua", [Literal::Text(code)]);
        let state = parent("State", [followed_up(node, ended.clone(), ended)])
            .with("name", "Until it ends or is halted")
            .with("enter", lua(format!("{running} = true")))
            .with("exit", lua(format!("if {running} then\n{}\nend", lines.join("\n"))));
        parent("StateMachine", [state]).with("name", "On halt")
    }
}

/// Puts the pre-conditions around a node, the first to be asked outermost.
fn guarded(mut node: Node, conditions: Conditions, skip: &Skip) -> Node {
    let fails_if = |test: Lua, node| parent("Guard", [node]).with("lua", &*test.negated().code);
    let succeeds_if = |test: Lua, node| parent("Fallback", [condition(&test.code), node]);
    if let Some(test) = conditions.runs_while {
        node = if *skip == Skip::FAILS {
            parent("Guard", [node]).with("lua", &*test.code).with("abort", word("Own"))
        } else {
            parent("WhileDoElse", [condition(&test.code), node, skip.node()])
        };
    }
    if let Some(test) = conditions.skips_if {
        node = match (&skip.counter, skip.succeeds) {
            (None, true) => succeeds_if(test, node),
            (None, false) => fails_if(test, node),
            (Some(_), _) => parent("IfThenElse", [condition(&test.code), skip.node(), node]),
        };
    }
    if let Some(test) = conditions.succeeds_if {
        node = succeeds_if(test, node);
    }
    if let Some(test) = conditions.fails_if {
        node = fails_if(test, node);
    }
    node
}

/// Runs lines of Lua after each of a node's endings, and keeps its status.
pub fn followed_up(node: Node, on_success: Vec<String>, on_failure: Vec<String>) -> Node {
    let success = action(&on_success.join("\n"));
    let failure = action(&format!("{}\nreturn false", on_failure.join("\n")));
    match (on_success.is_empty(), on_failure.is_empty()) {
        (true, true) => node,
        (false, true) => parent("Sequence", [node, success]),
        (true, false) => parent("Fallback", [node, failure]),
        (false, false) => parent("IfThenElse", [node, success, failure]),
    }
}

/// Gives the leaf that ends with a status, as a port spells it.
pub fn ending(status: &str, skip: &Skip) -> Option<Node> {
    match status.trim() {
        "SUCCESS" => Some(childless("Succeed")),
        "FAILURE" => Some(childless("Fail")),
        "SKIPPED" => Some(skip.node()),
        "RUNNING" => Some(crate::exchange::nodes::endless()),
        _ => None,
    }
}
