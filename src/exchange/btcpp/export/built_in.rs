//! Our nodes that BehaviorTree.CPP's built-in ones can stand for.

use tickwright_runtime::{Arity, Kind, Literal, Node, Scope, Value};

use super::Writer;
use super::keys::{Use, in_attribute, is_taken_for_key, type_of};
use super::markup::{after, element, leaf};
use crate::exchange::btcpp::xml::Element;
use crate::exchange::leaves::Type;

/// `Switch6` is the largest.
const MOST_CASES: usize = 6;

impl Writer<'_> {
    /// Gives `None` if nothing there does the same. The node's children are written only once that is sure.
    pub(super) fn built_in(&mut self, node: &Node) -> Option<Element> {
        let kind = Kind::named(node.kind())?;
        let count = node.children().len();
        let has_its_children = match kind.arity {
            Arity::Many => true,
            Arity::Slots(_) => (2..=3).contains(&count),
            arity => count == arity.most(),
        };
        if !has_its_children || ["up_to", "into"].iter().any(|field| node.field(field).is_some()) {
            return None;
        }
        Some(match kind.name {
            "Sequence" | "ReactiveSequence" | "SequenceWithMemory" => {
                composite(kind.name, &[], self.children(node), "AlwaysSuccess")
            }
            "Fallback" | "ReactiveFallback" => {
                composite(kind.name, &[], self.children(node), "AlwaysFailure")
            }
            "Inverter" | "ForceSuccess" | "ForceFailure" => {
                element(kind.name, &[], self.children(node))
            }
            "UntilFailure" => element("KeepRunningUntilFailure", &[], self.children(node)),
            "UntilSuccess" => {
                let inverted = element("Inverter", &[], self.children(node));
                element(
                    "Inverter",
                    &[],
                    vec![element("KeepRunningUntilFailure", &[], vec![inverted])],
                )
            }
            "IfThenElse" | "WhileDoElse" => self.branching(node),
            "Parallel" => self.parallel(node)?,
            "Repeat" | "Retry" => self.repeat(node)?,
            "Timeout" | "Delay" | "Wait" => self.timer(node)?,
            "Guard" => self.guard(node)?,
            "Switch" => self.switch(node)?,
            "Set" => self.set(node)?,
            "Condition" | "Action" => self.call(node, kind.name)?,
            "Subtree" => self.subtree(node)?,
            "Succeed" => leaf("AlwaysSuccess", &[]),
            "Fail" => leaf("AlwaysFailure", &[]),
            _ => return None,
        })
    }

    /// Gives the children that count. A disabled one does only where it holds a place.
    pub(super) fn present<'n>(&mut self, node: &'n Node) -> Vec<&'n Node> {
        let keeps_places = Kind::named(node.kind()).is_some_and(|kind| kind.arity != Arity::Many);
        let present: Vec<_> =
            node.children().iter().filter(|child| keeps_places || !child.is_disabled()).collect();
        if present.len() < node.children().len() {
            self.warn("disabled nodes are left out");
        }
        present
    }

    fn children(&mut self, node: &Node) -> Vec<Element> {
        self.present(node).into_iter().map(|child| self.node(child)).collect()
    }

    /// Writes what a node calls, as a `Condition` or an `Action`.
    fn call(&mut self, node: &Node, category: &str) -> Option<Element> {
        let Some(lua) = node.text("lua") else { return self.own_leaf(node, category) };
        Some(match category {
            "Condition" => leaf("ScriptCondition", &[("code", &self.condition_script(lua)?)]),
            _ => leaf("Script", &[("code", &self.action_script(lua)?)]),
        })
    }

    /// There, a test that has ended is not always reset before it is asked again, and an action then repeats its old
    /// answer. A `Sequence` around it sees to the reset.
    fn branching(&mut self, node: &Node) -> Element {
        let mut children = self.children(node);
        if matches!(children[0].tag.as_str(), "Action" | "Sleep") {
            children[0] = element("Sequence", &[], vec![children[0].clone()]);
        }
        element(node.kind(), &[], children)
    }

    fn guard(&mut self, node: &Node) -> Option<Element> {
        let tag = match node.field("abort").and_then(Literal::as_word).unwrap_or("Never") {
            "Never" => "Sequence",
            "Own" if node.field("watch").is_none() => "ReactiveSequence",
            _ => return None,
        };
        let test = self.call(node, "Condition")?;
        Some(element(tag, &[], [vec![test], self.children(node)].concat()))
    }

    /// Gives the attribute for a count, which is a number or a key.
    fn count(&mut self, count: &Literal, steps: &mut Vec<Element>) -> Option<String> {
        match count {
            Literal::Number(count) => Some(count.to_string()),
            _ => Some(self.built_in_port(count.as_key()?, Type::Whole, steps)),
        }
    }

    fn warn_if_count_changes(&mut self, node: &Node, count: &Literal) {
        if let Some(name) = count.as_key()
            && self.known.entries.has(&self.key(name), Use::Changed)
        {
            let kind = node.kind();
            self.warn(format!(
                "if `{name}` changes while its {kind} runs, that may end a tick sooner or later there"
            ));
        }
    }

    fn repeat(&mut self, node: &Node) -> Option<Element> {
        let (tag, port) = match node.kind() {
            "Repeat" => ("Repeat", "num_cycles"),
            _ => ("RetryUntilSuccessful", "num_attempts"),
        };
        let mut steps = Vec::new();
        let times = match node.field("times") {
            Some(times) => self.count(times, &mut steps)?,
            None => "-1".to_owned(),
        };
        if let Some(times) = node.field("times").filter(|_| node.kind() == "Retry") {
            self.warn_if_count_changes(node, times);
        }
        Some(after("ReactiveSequence", steps, element(tag, &[(port, &times)], self.children(node))))
    }

    fn parallel(&mut self, node: &Node) -> Option<Element> {
        let mut steps = Vec::new();
        let mut threshold = |field| match node.field(field) {
            Some(count) if let Some(count) = count.unwrap_call("Count") => {
                self.warn_if_count_changes(node, count);
                self.count(count, &mut steps)
            }
            Some(any) if any.as_word() == Some("Any") => Some("1".to_owned()),
            _ => Some("-1".to_owned()),
        };
        let success = threshold("success")?;
        let failure = threshold("failure")?;
        let ports = [("success_count", &*success), ("failure_count", &*failure)];
        let parallel = composite("Parallel", &ports, self.children(node), "AlwaysSuccess");
        Some(after("ReactiveSequence", steps, parallel))
    }

    fn timer(&mut self, node: &Node) -> Option<Element> {
        let &Literal::Number(seconds) = node.field("seconds")? else { return None };
        // Rounding first keeps 0.3 s from becoming 301 ms.
        let milliseconds = ((seconds * 1e6).round() / 1e3).ceil();
        if milliseconds > f64::from(u32::MAX) {
            return None;
        }
        let children = self.children(node);
        Some(match node.kind() {
            "Wait" => leaf("Sleep", &[("msec", &milliseconds.to_string())]),
            // There, a timeout of 0 is none, and a delay of 0 takes a tick.
            "Timeout" => {
                element("Timeout", &[("msec", &milliseconds.max(1.0).to_string())], children)
            }
            _ if milliseconds == 0.0 => element("Sequence", &[], children),
            _ => element("Delay", &[("delay_msec", &milliseconds.to_string())], children),
        })
    }

    fn set(&mut self, node: &Node) -> Option<Element> {
        let name = node.text("key")?;
        let key = self.key(name);
        if let Some(lua) = node.text("lua") {
            return Some(leaf("Script", &[("code", &self.set_script(&key, lua)?)]));
        }
        self.note_write(&key);
        let there = self.spelt(&key);
        if let Some(source) = node.field("value").and_then(Literal::as_key) {
            let source = self.key(source);
            self.learnt.types.join(&key, &source);
            let code = format!("{there} := {}", self.read_in_script(&source, true));
            return Some(leaf("Script", &[("code", &code)]));
        }
        let value = node.field("value").map_or(Some(Value::Nil), Literal::to_value)?;
        if !value.is_nil() {
            return Some(self.assignment(&key, &there, &value));
        }
        self.learnt.entries.note(&key, Use::Unset);
        let declared = self.trees[self.tree].keys.get(name);
        if self.tree > 0
            && declared.is_none_or(|key| key.scope != Scope::Local || !key.default.is_nil())
        {
            self.warn(format!(
                "`{name}` is not cleared there, where a subtree can clear only a key that it has made itself"
            ));
        }
        Some(leaf("UnsetBlackboard", &[("key", &self.spelt_nearby(&key))]))
    }

    /// More cases than one node takes go on in its default.
    fn switch(&mut self, node: &Node) -> Option<Element> {
        let name = node.text("key")?;
        let (cased, defaults): (Vec<_>, Vec<_>) =
            self.present(node).into_iter().partition(|child| child.field("case").is_some());
        let mut steps = Vec::new();
        let variable = self.built_in_port(name, Type::Text, &mut steps);
        let mut cases = Vec::new();
        for child in &cased {
            cases.push(self.case(name, child.field("case")?, &mut steps)?);
        }
        let branches: Vec<_> =
            cases.into_iter().zip(cased).map(|(case, child)| (case, self.node(child))).collect();
        let fail = || leaf("AlwaysFailure", &[]);
        let mut written = defaults.first().map_or_else(fail, |default| self.node(default));
        for chunk in branches.chunks(MOST_CASES).rev() {
            let mut switch =
                leaf(&format!("Switch{}", chunk.len().max(2)), &[("variable", &variable)]);
            for (number, (case, child)) in (1..).zip(chunk) {
                switch.set(&format!("case_{number}"), case.clone());
                switch.children.push(child.clone());
            }
            // The smallest has two cases, and one that is not given never matches.
            switch.children.resize_with(chunk.len().max(2), fail);
            switch.children.push(written);
            written = switch;
        }
        // The parent names and describes what it is given, which must not be the default itself.
        let tag =
            if branches.is_empty() { element("Sequence", &[], vec![written]) } else { written };
        Some(after("ReactiveSequence", steps, tag))
    }

    /// There, the variable and a case match if they are the same text, or spell numbers that are all but equal.
    fn case(&mut self, variable: &str, case: &Literal, steps: &mut Vec<Element>) -> Option<String> {
        let key = self.key(variable);
        let Some(value) = case.to_value() else {
            self.warn(format!(
                "the Switch on `{variable}` compares it with a key as text there, and never matches a key that is not set"
            ));
            return Some(self.built_in_port(case.as_key()?, Type::Text, steps));
        };
        self.learnt.types.note(&key, type_of(&value));
        if let Some(kept) = self.text_through_key(case, steps) {
            return Some(kept);
        }
        let text = match &value {
            Value::Bool(flag) => u8::from(*flag).to_string(),
            other => in_attribute(other),
        };
        let is_exact = match self.known.type_of(&key) {
            Type::Bool | Type::Whole => true,
            Type::Text => text.parse::<f64>().is_err() && !is_taken_for_key(&text),
            Type::Real | Type::Unknown => false,
        };
        if !is_exact {
            self.warn(format!(
                "the Switch on `{variable}` compares text there, or numbers to six decimals, so its case {case} may match other values"
            ));
        }
        Some(text)
    }
}

/// Writes a control node. There it needs a child, so one without is the leaf `when_empty`.
fn composite(
    tag: &str,
    ports: &[(&str, &str)],
    children: Vec<Element>,
    when_empty: &str,
) -> Element {
    if children.is_empty() { leaf(when_empty, &[]) } else { element(tag, ports, children) }
}
