//! The built-in nodes that have a kind here which behaves the same.

use std::ops::RangeInclusive;

use tickwright_runtime::{Literal, Node};

use super::Translator;
use super::conditions::Skip;
use super::keys::named_by;
use super::script::{Names, Type};
use super::xml::{Element, GROUP};
use crate::exchange::nodes::{
    Building, action, childless, condition, inferred, number, parent, word,
};
use crate::text::lua_text;

const NONE: RangeInclusive<usize> = 0..=0;
const ONE: RangeInclusive<usize> = 1..=1;
const MANY: RangeInclusive<usize> = 0..=usize::MAX;
const CASES: &[&str] = &["variable", "case_1", "case_2", "case_3", "case_4", "case_5", "case_6"];
const LOOP: &[&str] = &["queue", "value", "if_empty"];

/// Its ID, our kind, how many children it takes, and its ports. An export uses the first ID of a kind.
pub const NODES: &[(&str, &str, RangeInclusive<usize>, &[&str])] = &[
    ("Sequence", "Sequence", MANY, &[]),
    ("Fallback", "Fallback", MANY, &[]),
    ("ReactiveSequence", "ReactiveSequence", MANY, &[]),
    ("ReactiveFallback", "ReactiveFallback", MANY, &[]),
    ("SequenceWithMemory", "SequenceWithMemory", MANY, &[]),
    ("SequenceStar", "SequenceWithMemory", MANY, &[]),
    ("AsyncSequence", "Sequence", MANY, &[]),
    ("AsyncFallback", "Fallback", MANY, &[]),
    ("IfThenElse", "IfThenElse", 2..=3, &[]),
    ("WhileDoElse", "WhileDoElse", 2..=3, &[]),
    (
        "Parallel",
        "Parallel",
        MANY,
        &["success_count", "failure_count", "success_threshold", "failure_threshold", "threshold"],
    ),
    ("Switch2", "Switch", 3..=3, CASES),
    ("Switch3", "Switch", 4..=4, CASES),
    ("Switch4", "Switch", 5..=5, CASES),
    ("Switch5", "Switch", 6..=6, CASES),
    ("Switch6", "Switch", 7..=7, CASES),
    ("Inverter", "Inverter", ONE, &[]),
    ("ForceSuccess", "ForceSuccess", ONE, &[]),
    ("ForceFailure", "ForceFailure", ONE, &[]),
    ("KeepRunningUntilFailure", "UntilFailure", ONE, &[]),
    ("Repeat", "Repeat", ONE, &["num_cycles"]),
    ("RetryUntilSuccessful", "Retry", ONE, &["num_attempts"]),
    ("RetryUntilSuccesful", "Retry", ONE, &["num_attempts"]),
    ("Timeout", "Timeout", ONE, &["msec"]),
    ("Delay", "Delay", ONE, &["delay_msec"]),
    ("LoopInt", "ForEach", ONE, LOOP),
    ("LoopDouble", "ForEach", ONE, LOOP),
    ("LoopBool", "ForEach", ONE, LOOP),
    ("LoopString", "ForEach", ONE, LOOP),
    ("Sleep", "Wait", NONE, &["msec"]),
    ("AlwaysSuccess", "Succeed", NONE, &[]),
    ("AlwaysFailure", "Fail", NONE, &[]),
    ("Script", "Action", NONE, &["code"]),
    ("ScriptCondition", "Condition", NONE, &["code"]),
    ("SetBlackboard", "Set", NONE, &["output_key", "value"]),
    ("UnsetBlackboard", "Set", NONE, &["key"]),
];

pub fn is_known(id: &str) -> bool {
    NODES.iter().any(|(known, ..)| *known == id)
}

/// `Inverter` for `inverter`.
pub fn other_case(id: &str) -> Option<&'static str> {
    NODES
        .iter()
        .map(|(known, ..)| *known)
        .find(|known| *known != id && known.eq_ignore_ascii_case(id))
}

impl Translator<'_> {
    /// `None` if it is not one, or not used as one. Its children are translated only once that is sure.
    pub(super) fn built_in(&mut self, element: &Element, skip: Skip) -> Option<Node> {
        let id = element.id();
        if let (GROUP, [child]) = (id, &element.children[..]) {
            return Some(self.node(child, skip));
        }
        let (_, kind, children, ports) = NODES.iter().find(|(known, ..)| *known == id)?;
        if !children.contains(&element.children.len())
            || element.ports().any(|(name, _)| !ports.contains(&name))
        {
            return None;
        }
        let mut node = childless(kind);
        let mut before = None;
        let mut within = skip.within(id).unwrap_or(Skip::Unsure);
        match *kind {
            "Parallel" => {
                node = self.thresholds(node, element)?;
                if node.field("success").is_none() {
                    within = Skip::AsSuccess;
                }
            }
            "Repeat" | "Retry" => {
                let times =
                    self.value(element, ports[0]).filter(|times| times.as_text().is_none())?;
                node = node.with_some(
                    "times",
                    Some(times).filter(|times| !matches!(times, Literal::Number(..0.0))),
                );
            }
            "Timeout" | "Delay" | "Wait" => {
                let seconds;
                (seconds, before) = self.seconds(element, ports[0])?;
                node = match seconds {
                    // There, a timeout of 0 is none.
                    Literal::Number(0.0) if *kind == "Timeout" => childless("Sequence"),
                    seconds => node.with("seconds", seconds),
                };
            }
            "Action" => node = action(&self.block(element, "code")?),
            "Condition" => node = condition(&self.test(element, "code")?.code),
            "Set" => node = self.set(element, ports[0])?,
            "Switch" => node = node.with("key", self.value(element, "variable")?.as_key()?),
            "ForEach" => node = self.for_each(element)?,
            _ => {}
        }
        for (index, child) in element.children.iter().enumerate() {
            let has_case = *kind == "Switch" && index + 1 < element.children.len();
            let case = has_case.then(|| self.case(element, CASES[index + 1]));
            let child = self.node(child, within).with_some("case", case);
            node.children_mut().push(child);
        }
        if id.starts_with("Async") {
            self.draft.warn_once(
                &element.place,
                "an Async node now goes from child to child within one tick",
            );
        }
        if self.is_3 && matches!(*kind, "Repeat" | "Retry" | "SequenceWithMemory") {
            self.draft.warn_once(&element.place, "SequenceStar, Repeat and Retry now do as in version 4: a child that ends at once takes a tick");
        }
        Some(match before {
            Some(before) => parent("Sequence", [before, node]),
            None => node,
        })
    }

    fn value(&mut self, element: &Element, port: &str) -> Option<Literal> {
        let written = element.get(port)?;
        Some(
            named_by(port, written)
                .map_or_else(|| inferred(written), |key| Literal::key(&self.key(key))),
        )
    }

    /// It stays text if the variable has been seen to hold text.
    fn case(&mut self, element: &Element, port: &str) -> Literal {
        let variable = element
            .get("variable")
            .and_then(|written| named_by("variable", written))
            .unwrap_or_default();
        let is_text = self.types().get(variable) == Some(&Type::Text);
        let value = self.value(element, port).filter(|value| !is_text || value.as_key().is_some());
        value.unwrap_or(element.get(port).unwrap_or_default().into())
    }

    /// From milliseconds. Those in a key need a node first, to convert them.
    fn seconds(&mut self, element: &Element, port: &str) -> Option<(Literal, Option<Node>)> {
        let value = self.value(element, port)?;
        if let Literal::Number(milliseconds) = value {
            return Some((number(milliseconds / 1000.0)?, None));
        }
        let lua = format!("bb{} / 1000", lua_text::index(value.as_key()?));
        let name = self.make_up("seconds");
        let key = self.key(&name);
        Some((Literal::key(&key), Some(childless("Set").with("key", &*key).with("lua", &*lua))))
    }

    fn thresholds(&mut self, mut node: Node, element: &Element) -> Option<Node> {
        let all = element.children.len() as f64;
        let mut count = |ports: &[&str], default: f64| match ports
            .iter()
            .find_map(|port| self.value(element, port))
        {
            // -1 is all of them, and -2 all but one.
            Some(Literal::Number(count)) => {
                Some(Literal::Number(if count < 0.0 { all + 1.0 + count } else { count }))
            }
            Some(other) => other.as_key().map(Literal::key),
            None => Some(Literal::Number(default)),
        };
        let success = count(&["success_count", "success_threshold", "threshold"], all)?;
        // The oldest had one threshold, and failed once that was out of reach.
        let failure = count(
            &["failure_count", "failure_threshold"],
            if element.get("threshold").is_some() { all } else { 1.0 },
        )?;
        let is_implied = matches!((&success, &failure), (Literal::Number(success), Literal::Number(failure)) if success + failure > all);
        for (field, count, is_default) in [
            ("success", &success, success == Literal::Number(all)),
            ("failure", &failure, is_implied),
        ] {
            let threshold = if *count == Literal::Number(1.0) {
                word("Any")
            } else {
                Literal::call("Count", [count.clone()])
            };
            node = node.with_some(field, (!is_default).then_some(threshold));
            if matches!(count, Literal::Number(count) if !is_default && !(1.0..=all).contains(count))
            {
                node = self.draft.flag(
                    node,
                    &element.place,
                    format!("a Parallel of {all} cannot wait for {count}"),
                );
            }
        }
        Some(node)
    }

    fn set(&mut self, element: &Element, port: &str) -> Option<Node> {
        let written = element.get(port).filter(|key| !key.is_empty())?;
        let name = named_by(port, written).unwrap_or(written);
        let value = self.value(element, "value");
        if value.as_ref().is_some_and(|value| value.as_text().is_some()) {
            self.types().insert(name.to_owned(), Type::Text);
        }
        Some(childless("Set").with("key", &*self.key(name)).with_some("value", value))
    }

    fn for_each(&mut self, element: &Element) -> Option<Node> {
        element.get("if_empty").is_none_or(|status| status == "SUCCESS").then_some(())?;
        let into = self.value(element, "value")?;
        let queue = self.value(element, "queue")?;
        let node = childless("ForEach").with("into", into.as_key()?);
        if queue.as_key().is_some() {
            return Some(self.draft.flag(
                node.with("list", queue),
                &element.place,
                "this loop now leaves its queue full",
            ));
        }
        let item =
            |item: &str| if element.id() == "LoopString" { item.into() } else { inferred(item) };
        Some(node.with("list", Literal::List(element.get("queue")?.split(';').map(item).collect())))
    }
}
