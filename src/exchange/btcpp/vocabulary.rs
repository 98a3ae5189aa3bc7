//! The nodes that BehaviorTree.CPP has built in, and how an attribute names a key.

use std::ops::RangeInclusive;

use super::xml::Element;

/// The attributes in which any node may have a script, to run before or after it.
pub const SCRIPT_ATTRIBUTES: [&str; 8] = [
    "_failureIf",
    "_successIf",
    "_skipIf",
    "_while",
    "_onSuccess",
    "_onFailure",
    "_onHalted",
    "_post",
];

pub struct BuiltIn {
    pub id: &'static str,
    pub children: RangeInclusive<usize>,
    pub ports: &'static [&'static str],
}

const fn leaf(id: &'static str, ports: &'static [&'static str]) -> BuiltIn {
    BuiltIn { id, children: 0..=0, ports }
}

const fn decorator(id: &'static str, ports: &'static [&'static str]) -> BuiltIn {
    BuiltIn { id, children: 1..=1, ports }
}

const fn control(id: &'static str, ports: &'static [&'static str]) -> BuiltIn {
    BuiltIn { id, children: 0..=usize::MAX, ports }
}

const fn switch(id: &'static str, cases: usize) -> BuiltIn {
    let ports = &["variable", "case_1", "case_2", "case_3", "case_4", "case_5", "case_6"];
    BuiltIn { id, children: cases + 1..=cases + 1, ports }
}

const THRESHOLDS: &[&str] =
    &["success_count", "failure_count", "success_threshold", "failure_threshold", "threshold"];
const LOOP: &[&str] = &["queue", "value", "if_empty"];
const CHECK: &[&str] = &["value_A", "value_B", "return_on_mismatch"];

/// Those of version 4.10.
const CURRENT: &[BuiltIn] = &[
    control("Sequence", &[]),
    control("Fallback", &[]),
    control("ReactiveSequence", &[]),
    control("ReactiveFallback", &[]),
    control("SequenceWithMemory", &[]),
    control("SequenceStar", &[]),
    control("AsyncSequence", &[]),
    control("AsyncFallback", &[]),
    control("Parallel", THRESHOLDS),
    control("ParallelAll", &["max_failures"]),
    BuiltIn { id: "IfThenElse", children: 2..=3, ports: &[] },
    BuiltIn { id: "WhileDoElse", children: 2..=3, ports: &[] },
    BuiltIn { id: "TryCatch", children: 2..=usize::MAX, ports: &["catch_on_halt"] },
    switch("Switch2", 2),
    switch("Switch3", 3),
    switch("Switch4", 4),
    switch("Switch5", 5),
    switch("Switch6", 6),
    decorator("Inverter", &[]),
    decorator("ForceSuccess", &[]),
    decorator("ForceFailure", &[]),
    decorator("KeepRunningUntilFailure", &[]),
    decorator("Repeat", &["num_cycles"]),
    decorator("RetryUntilSuccessful", &["num_attempts"]),
    decorator("Timeout", &["msec"]),
    decorator("Delay", &["delay_msec"]),
    decorator("RunOnce", &["then_skip"]),
    decorator("Precondition", &["if", "else"]),
    decorator("SkipUnlessUpdated", &["entry"]),
    decorator("WaitValueUpdate", &["entry"]),
    decorator("LoopInt", LOOP),
    decorator("LoopDouble", LOOP),
    decorator("LoopBool", LOOP),
    decorator("LoopString", LOOP),
    leaf("Sleep", &["msec"]),
    leaf("AlwaysSuccess", &[]),
    leaf("AlwaysFailure", &[]),
    leaf("Script", &["code"]),
    leaf("ScriptCondition", &["code"]),
    leaf("SetBlackboard", &["output_key", "value"]),
    leaf("UnsetBlackboard", &["key"]),
    leaf("WasEntryUpdated", &["entry"]),
];

/// Those that only earlier versions had. The first editor put a `Root` above every tree.
const FORMER: &[BuiltIn] = &[
    decorator("Root", &[]),
    decorator("RetryUntilSuccesful", &["num_attempts"]),
    decorator("BlackboardCheckInt", CHECK),
    decorator("BlackboardCheckDouble", CHECK),
    decorator("BlackboardCheckBool", CHECK),
    decorator("BlackboardCheckString", CHECK),
];

impl BuiltIn {
    pub fn named(id: &str) -> Option<&'static Self> {
        CURRENT.iter().chain(FORMER).find(|node| node.id == id)
    }

    /// Finds `Inverter` for `inverter`.
    pub fn in_other_case(id: &str) -> Option<&'static Self> {
        CURRENT.iter().find(|node| node.id != id && node.id.eq_ignore_ascii_case(id))
    }

    /// Whether an element has the children that this node takes, and no port that it lacks.
    pub fn fits(&self, element: &Element) -> bool {
        self.children.contains(&element.children.len())
            && element.ports().all(|(name, _)| self.ports.contains(&name))
    }
}

/// Gives the key in `{k}`, `${k}`, `{=}` or `=`. The last two stand for the key that has the port's own name.
pub fn key_in<'a>(port: &'a str, value: &'a str) -> Option<&'a str> {
    if value == "=" {
        return Some(port);
    }
    let trimmed = value.trim();
    let inner =
        trimmed.strip_prefix('$').unwrap_or(trimmed).strip_prefix('{')?.strip_suffix('}')?.trim();
    // Text in braces may also be JSON or YAML for the node to read.
    let is_name = !inner.is_empty() && !inner.contains(['{', '}', '"', ':', ',']);
    is_name.then_some(if inner == "=" { port } else { inner })
}
