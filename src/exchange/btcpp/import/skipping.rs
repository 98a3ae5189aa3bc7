//! The status `SKIPPED`, which we lack.
//!
//! A skipped node ends with the status on which its parent goes on as if it were absent: it succeeds under a sequence,
//! and fails under a fallback. A parent whose children are all skipped is skipped itself. Where that must look different
//! from how it would end anyway, the children count their skips in a key, and the parent looks at the count.

use tickwright_runtime::{Literal, MAX_DEPTH, Node, Scope};

use super::lua::bb;
use super::{Outline, Translator};
use crate::exchange::btcpp::vocabulary::{BuiltIn, SCRIPT_ATTRIBUTES};
use crate::exchange::btcpp::xml::Element;
use crate::exchange::nodes::{Building, action, childless, parent};

/// The parameter in which a subtree counts that all of it was skipped.
pub const SUBTREE_COUNTER: &str = "_skipped";

/// Whether a `RunOnce` is skipped after its one run, and does not repeat its status.
pub fn skips_after_once(element: &Element) -> bool {
    element.get("then_skip").is_none() || element.is_true("then_skip")
}

/// How a node must show that it was skipped.
#[derive(Clone, PartialEq)]
pub struct Skip {
    /// Whether it is to succeed, or to fail.
    pub succeeds: bool,
    /// The key to which it is to add 1.
    pub counter: Option<String>,
}

impl Skip {
    pub const SUCCEEDS: Self = Self { succeeds: true, counter: None };
    pub const FAILS: Self = Self { succeeds: false, counter: None };

    pub fn inverted(&self) -> Self {
        Self { succeeds: !self.succeeds, counter: self.counter.clone() }
    }

    /// Gives the Lua statement that counts a skip, if it is to be counted.
    pub fn counting(&self) -> Option<String> {
        let counter = bb(self.counter.as_ref()?);
        Some(format!("{counter} = {counter} + 1"))
    }

    /// Gives the Lua with which an action is skipped.
    fn lua(&self) -> String {
        let ending = format!("return {}", self.succeeds);
        self.counting().into_iter().chain([ending]).collect::<Vec<_>>().join("; ")
    }

    /// Gives a leaf that is always skipped.
    pub fn node(&self) -> Node {
        let node = match (&self.counter, self.succeeds) {
            (Some(_), _) => action(&self.lua()),
            (None, true) => childless("Succeed"),
            (None, false) => childless("Fail"),
        };
        node.with("name", "Skip")
    }
}

impl Outline<'_> {
    pub(super) fn find_skippable_trees(&mut self) {
        // A round finds the callers of the last round's trees, and a longer chain of calls could not run.
        for _ in 0..MAX_DEPTH {
            let trees = self.library.trees.iter().enumerate();
            let found: std::collections::BTreeSet<_> = trees
                .filter(|(_, (tree, _))| matches!(&tree.children[..], [root] if self.may_be_skipped(root)))
                .map(|(place, _)| place)
                .collect();
            if found == self.skippable {
                return;
            }
            self.skippable = found;
        }
    }

    pub(super) fn may_be_skipped(&self, element: &Element) -> bool {
        element.script("_skipIf").or(element.script("_while")).is_some()
            || self.may_skip_itself(element)
    }

    /// Whether it may be skipped even if its own pre-conditions let it run.
    pub(super) fn may_skip_itself(&self, element: &Element) -> bool {
        if let Some(callee) = self.callee(element) {
            return self.skippable.contains(&callee);
        } else if !BuiltIn::named(element.id()).is_some_and(|node| node.fits(element)) {
            return false;
        }
        let children = &element.children[..];
        let all = |children: &[Element]| {
            !children.is_empty() && children.iter().all(|child| self.may_be_skipped(child))
        };
        let any = |children: &[Element]| children.iter().any(|child| self.may_be_skipped(child));
        let says_skipped =
            |port| element.get(port).is_some_and(|status| status.trim() == "SKIPPED");
        match element.id() {
            "KeepRunningUntilFailure" | "Parallel" | "ParallelAll" => false,
            "SkipUnlessUpdated" => true,
            "RunOnce" => skips_after_once(element) || any(children),
            "Precondition" => says_skipped("else") || any(children),
            "TryCatch" => all(&children[..children.len() - 1]),
            "IfThenElse" | "WhileDoElse" => any(&children[1..]),
            id if id.starts_with("Switch") => any(children),
            id if id.starts_with("Loop") => says_skipped("if_empty"),
            _ => all(children),
        }
    }

    /// Whether it has something to forget after it has skipped itself. There, such a node counts as running until its
    /// parent resets it, so it does not ask its pre-conditions again, and keeps its count or its timer.
    fn lingers_when_skipped(&self, element: &Element) -> bool {
        let has_conditions = SCRIPT_ATTRIBUTES.iter().any(|name| element.script(name).is_some());
        let is_plain = element.id().ends_with("Sequence")
            || element.id().ends_with("Fallback")
            || matches!(element.id(), "Inverter" | "ForceSuccess" | "ForceFailure" | "RunOnce");
        self.may_skip_itself(element)
            && (has_conditions
                || !is_plain
                || element.children.iter().any(|child| self.lingers_when_skipped(child)))
    }
}

impl Translator<'_> {
    pub(super) fn only_root(&mut self, root: &Element) -> Node {
        if !self.outline.skippable.contains(&self.tree) {
            return self.node(root, &Skip::SUCCEEDS);
        } else if !self.outline.called.contains(&self.tree) {
            let node = self.node(root, &Skip::SUCCEEDS);
            let why = "when all of this tree is skipped, it now succeeds, and starts afresh on the next tick";
            return self.draft.flag(node, &root.place, why);
        }
        let counter = self.draft.trees[self.tree].key(SUBTREE_COUNTER);
        counter.scope = Scope::Param;
        counter.default = 0.into();
        counter.doc = "Goes up by 1 when all of this tree is skipped.".to_owned();
        self.node(root, &Skip { succeeds: true, counter: Some(SUBTREE_COUNTER.to_owned()) })
    }

    /// Builds a node that is skipped when `count` of its children are. Each of those must then end as `within` says,
    /// and the node that `build` gives must then end that way too.
    pub(super) fn gathering(
        &mut self,
        element: &Element,
        (within, count): (Skip, usize),
        skip: &Skip,
        build: impl FnOnce(&mut Self, &Skip) -> Node,
    ) -> Node {
        if within == *skip || !self.outline.may_skip_itself(element) {
            return build(self, &within);
        }
        let (counter, reset) = self.new_counter();
        let node = build(self, &Skip { succeeds: within.succeeds, counter: Some(counter.clone()) });
        let lua = format!(
            "if {} == {count} then {} end\nreturn {}",
            bb(&counter),
            skip.lua(),
            within.succeeds
        );
        let check = action(&lua).with("name", "Was all of it skipped?");
        // A reactive node counts afresh on every tick.
        let kind =
            if element.id().starts_with("Reactive") { "ReactiveSequence" } else { "Sequence" };
        if within.succeeds {
            parent(kind, [reset, node, check])
        } else {
            parent(kind, [reset, parent("Fallback", [node, check])])
        }
    }

    /// Gives a key for counting skips, and the node that sets it to 0.
    pub(super) fn new_counter(&mut self) -> (String, Node) {
        let counter = self.make_up("skips");
        let reset = childless("Set").with("key", &*counter).with("value", Literal::Number(0.0));
        (counter, reset)
    }

    /// Translates a child whose parent does with a skip what we cannot. It succeeds instead, and `difference` says so.
    pub(super) fn unskippable(&mut self, child: &Element, difference: &str) -> Node {
        let node = self.node(child, &Skip::SUCCEEDS);
        if !self.outline.may_be_skipped(child) {
            return node;
        }
        let why = format!("when this node is skipped, it now succeeds; {difference}");
        self.draft.flag(node, &child.place, why)
    }

    /// Translates a child whose parent does not reset it after a skip.
    pub(super) fn never_reset(&mut self, child: &Element, skip: &Skip) -> Node {
        let node = self.node(child, skip);
        if !self.outline.lingers_when_skipped(child) {
            return node;
        }
        let why = "after being skipped, this node now starts afresh; there, its parent leaves it as it was";
        self.draft.flag(node, &child.place, why)
    }
}
