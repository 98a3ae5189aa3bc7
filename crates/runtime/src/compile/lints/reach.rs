//! Guards that seem to guard against a branch which they cannot abort.
//!
//! A guard aborts only its own later siblings. If it stands at the front of a group, and a `Fallback` goes on from that
//! group to a branch that takes time, a reader expects the guard to take over from that branch too.

use rustc_hash::FxHashMap;

use super::Tree;
use crate::Text;
use crate::program::op::{Op, Outcome, Reach};

/// A guard that aborts lower branches, and is asked whenever some node above it starts.
#[derive(Clone)]
struct FrontGuard {
    /// The guard, or the call of the subtree that holds it.
    node: usize,
    /// The guard's file and line, if it is in a subtree.
    elsewhere: Option<String>,
    /// Whether a composite lies between, which is as far as it reaches.
    is_grouped: bool,
}

#[derive(Clone, Default)]
pub(super) struct Summary {
    guards: Vec<FrontGuard>,
    may_run_on: bool,
}

/// `known` has the trees that this one calls, and gains this one.
pub(super) fn check(tree: &Tree<'_>, known: &mut FxHashMap<Text, Summary>) {
    let unit = tree.unit;
    let mut summaries = vec![Summary::default(); unit.nodes.len()];
    for (node, source) in unit.nodes.iter().enumerate().rev() {
        let mut children: Vec<_> = unit
            .children(node)
            .map(|child| (child, std::mem::take(&mut summaries[child])))
            .collect();
        let may_run_on =
            may_run_on(&source.op) || children.iter().any(|(_, child)| child.may_run_on);
        let mut summary = Summary { guards: Vec::new(), may_run_on };
        match &*source.op {
            Op::Subtree { tree: callee, .. } => {
                summary = known.get(callee).cloned().unwrap_or_default();
                for guard in &mut summary.guards {
                    guard.node = node;
                }
            }
            Op::Ordered { go_on } | Op::Reactive { go_on } => {
                if matches!(*source.op, Op::Ordered { go_on: Outcome::Failure }) {
                    warn_of_grouped(tree, &mut children);
                }
                // In a sequence, only the first child is sure to be asked.
                let in_front = if *go_on == Outcome::Failure { children.len() } else { 1 };
                let guards =
                    children.into_iter().take(in_front).flat_map(|(_, child)| child.guards);
                summary.guards =
                    guards.map(|guard| FrontGuard { is_grouped: true, ..guard }).collect();
            }
            op if source.passes_through() => {
                summary.guards = children.pop().map(|(_, child)| child.guards).unwrap_or_default();
                if matches!(op, Op::Guard(guard) if guard.aborts_lower && guard.reach == Reach::Auto)
                {
                    summary.guards.push(FrontGuard { node, elsewhere: None, is_grouped: false });
                }
            }
            _ => {}
        }
        summaries[node] = summary;
    }
    // One warning is enough for each call.
    let mut root = summaries.swap_remove(0);
    root.guards.sort_by_key(|guard| !guard.is_grouped);
    root.guards.truncate(1);
    for guard in &mut root.guards {
        guard
            .elsewhere
            .get_or_insert_with(|| format!("{}:{}", unit.file, unit.nodes[guard.node].line));
    }
    known.insert(unit.name.clone(), root);
}

/// Whether it can be running by its own rule, whatever its children do.
fn may_run_on(op: &Op) -> bool {
    use Op::*;
    match op {
        Recast { success, failure } => *success == Outcome::Running || *failure == Outcome::Running,
        Action(_)
        | Wait(_)
        | WaitForEvent { .. }
        | Delay(_)
        | Repeat { .. }
        | Machine
        | SequenceWithMemory => true,
        _ => false,
    }
}

/// Warns of the grouped guards in a fallback's children that have a lasting branch after them, and forgets those.
fn warn_of_grouped(tree: &Tree<'_>, children: &mut [(usize, Summary)]) {
    let mut lower = None;
    for (child, summary) in children.iter_mut().rev() {
        if let Some(lower) = lower {
            for guard in summary.guards.extract_if(.., |guard| guard.is_grouped) {
                let subject = match guard.elsewhere {
                    Some(place) => format!("the guard at {place}"),
                    None => "this guard".to_owned(),
                };
                let message = format!(
                    "{subject} aborts only its own siblings, so it cannot take over from {}",
                    tree.describe(lower)
                );
                let help = "give the guard `reach: Outer` to let it, or `reach: Siblings` if it should not";
                tree.warn("out-of-reach", guard.node, message, help.to_owned());
            }
        }
        if summary.may_run_on {
            lower = Some(*child);
        }
    }
}
