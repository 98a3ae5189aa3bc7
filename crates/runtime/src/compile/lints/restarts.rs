//! Branches that a reactive parent halts and starts again for ever.
//!
//! A reactive sequence or fallback starts from its first child on every tick. If an early child cannot give the answer
//! that moves on twice running, a later child never gets a second tick.

use rustc_hash::FxHashMap;

use super::{Endings, Tree};
use crate::Text;
use crate::compile::scripts::Scripts;
use crate::lua::lint::Pauses;
use crate::program::op::{Call, Op, Outcome, Target};

/// How a node spends time. What is not known counts as quick, so that a warning is always deserved.
#[derive(Clone, Copy)]
pub(super) struct Pace {
    /// The ways in which it might finish on the tick after it last did, with nothing carried over.
    at_once: Endings,
    /// Whether it is known that it can take more than one tick.
    lasts: bool,
}

impl Pace {
    const QUICK: Self = Self { at_once: Endings::ANY, lasts: false };
    const SLOW: Self = Self { at_once: Endings::NONE, lasts: true };
}

/// `known` has the trees that this one calls, and gains this one.
pub(super) fn check(tree: &Tree<'_>, scripts: &Scripts, known: &mut FxHashMap<Text, Pace>) {
    let unit = tree.unit;
    let mut paces = vec![Pace::QUICK; unit.nodes.len()];
    for (node, source) in unit.nodes.iter().enumerate().rev() {
        let children = || unit.children(node).map(|child| paces[child]);
        let child = children().next().unwrap_or(Pace::QUICK);
        let may_refuse = Endings::only(Outcome::Failure);
        paces[node] = match &*source.op {
            Op::Wait(length) | Op::Delay(length) if !length.is_zero() => Pace::SLOW,
            Op::WaitForEvent { .. } => Pace::SLOW,
            Op::Action(call) => pace_of_action(call, scripts),
            Op::Subtree { tree: callee, .. } => known.get(callee).copied().unwrap_or(Pace::QUICK),
            Op::Ordered { go_on } | Op::Reactive { go_on } => pace_in_order(children(), *go_on),
            Op::Recast { success, failure } => {
                Pace { at_once: child.at_once.recast(*success, *failure), ..child }
            }
            Op::Cooldown(cooldown) if !cooldown.length.is_zero() => {
                Pace { at_once: may_refuse, ..child }
            }
            Op::Repeat { times: None, .. } => Pace { lasts: true, ..child },
            Op::Guard(_)
            | Op::Timeout(_)
            | Op::Chance(_)
            | Op::Service { .. }
            | Op::PickBest(_) => Pace { at_once: child.at_once.or(may_refuse), ..child },
            _ => Pace { lasts: children().any(|child| child.lasts), ..Pace::QUICK },
        };
        if let Op::Reactive { go_on } = *source.op {
            warn_of_restart(tree, node, go_on, &paces);
        }
    }
    known.insert(unit.name.clone(), paces[0]);
}

fn pace_of_action(call: &Call, scripts: &Scripts) -> Pace {
    let pauses = match &call.target {
        Target::Script(leaf) => scripts.facts_of(leaf).map(|facts| facts.pauses),
        Target::Inline(chunk) => scripts.outline_inline(chunk).ok().map(|outline| outline.pauses()),
        Target::Rust(leaf) => {
            let name = &scripts.manifest.leaves[*leaf as usize].signature.name;
            scripts.manifest.has_task(name).then_some(Pauses::Always)
        }
        Target::Mock(_) => None,
    };
    match pauses.unwrap_or_default() {
        Pauses::Never => Pace::QUICK,
        Pauses::Sometimes => Pace { lasts: true, ..Pace::QUICK },
        Pauses::Always => Pace::SLOW,
    }
}

fn pace_in_order(children: impl Iterator<Item = Pace>, go_on: Outcome) -> Pace {
    let mut pace = Pace { at_once: Endings::NONE, lasts: false };
    let mut is_reached_at_once = true;
    for child in children {
        if is_reached_at_once {
            pace.at_once = pace.at_once.or(child.at_once.without(go_on));
        }
        is_reached_at_once &= child.at_once.can(go_on);
        pace.lasts |= child.lasts;
    }
    if is_reached_at_once {
        pace.at_once = pace.at_once.or(Endings::only(go_on));
    }
    pace
}

fn warn_of_restart(tree: &Tree<'_>, parent: usize, go_on: Outcome, paces: &[Pace]) {
    let mut children = tree.unit.children(parent);
    let Some(early) = children.find(|&child| !paces[child].at_once.can(go_on)) else { return };
    // If it never moves on at all, the later children are reported as unreachable.
    if !tree.findings.endings[early].can(go_on) {
        return;
    }
    let Some(late) = children.find(|&child| paces[child].lasts) else { return };
    let (reactive, resuming) = match go_on {
        Outcome::Success => ("ReactiveSequence", "Sequence"),
        _ => ("ReactiveFallback", "Fallback"),
    };
    let message =
        format!("this branch is halted after one tick, each time, by {}", tree.describe(early));
    let help = format!(
        "a {reactive} starts that node again on every tick; to run it only once, put the two in a {resuming}"
    );
    tree.warn("restarts", late, message, help);
}
