//! Random trees, for property tests.

use proptest::prelude::*;
use proptest::sample::select;

const DECORATORS: &[&str] = &[
    "Inverter(",
    "ForceSuccess(",
    "ForceFailure(",
    "UntilFailure(",
    "UntilSuccess(",
    "Repeat(times: 2,",
    "Retry(times: 3,",
    "MaxTries(times: 3, per: Turn,",
    "Limit(times: 4,",
    "Cooldown(seconds: 0.3, after: AnyEnding,",
    "Timeout(seconds: 0.2,",
    "Delay(seconds: 0.1,",
    "Delay(seconds: 0, up_to: 0.4,",
    r#"Cooldown(seconds: 0.2, up_to: 0.9, reset_on_halt: true, reset_on_event: "ping","#,
    r#"Service(leaf: "probe", every: 0.1, up_to: 0.5,"#,
    "Chance(probability: 0.8,",
    r#"Guard(lua: "bb.flag", abort: Both,"#,
    r#"Guard(event: "ping", abort: Both,"#,
    r#"Guard(lua: "bb.n > 0", abort: Lower, watch: ["n"],"#,
    r#"Service(leaf: "probe", every: 0.2,"#,
    r#"ForEach(list: [1, 2], into: "any","#,
    r#"PickBest(list: [1, 2], score: Lua("math.random()"), into: "any","#,
];
const COMPOSITES: &[&str] = &[
    "Sequence(",
    "Fallback(",
    "SequenceWithMemory(",
    "Parallel(",
    "ReactiveSequence(",
    "ReactiveFallback(",
    "ReactiveParallel(",
    "IfThenElse(",
    "WhileDoElse(",
    "RandomSequence(",
    "RandomFallback(",
    "Utility(temperature: 0.5,",
    r#"Switch(key: "n","#,
];

/// `leaves` are nodes. The project must have an action `probe`, and the keys of the rig.
pub fn root_of(leaves: &'static [&'static str]) -> impl Strategy<Value = String> {
    select(leaves).prop_map(str::to_owned).prop_recursive(5, 40, 3, |inner| {
        let composite = (select(COMPOSITES), prop::collection::vec(inner.clone(), 2..=3)).prop_map(|(open, children)| {
            let children = children.iter().enumerate().map(|(place, child)| match &open[..3] {
                "Uti" => child.replacen('(', r#"(utility: Lua("math.random()"), "#, 1),
                "Swi" => child.replacen('(', &format!("(case: {place}, "), 1),
                _ => child.clone(),
            });
            format!("{open} children: [{}])", children.collect::<Vec<_>>().join(", "))
        });
        prop_oneof![2 => composite, 1 => (select(DECORATORS), inner).prop_map(|(open, child)| format!("{open} child: {child})"))]
    })
}
