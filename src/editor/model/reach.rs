//! Which branches a guard's `abort` can interrupt.

use tickwright_runtime::{Arity, Literal};

use super::Outline;

/// The branches that a guard can interrupt, as rows of the outline.
#[derive(Debug, Default, PartialEq)]
pub struct Reach {
    /// The guard's own branch, which it halts when its answer turns to no.
    pub own: Option<usize>,
    /// The later branches that it takes over from when its answer changes.
    pub lower: Vec<usize>,
}

impl Reach {
    /// Finds the reach of the node in a row, which is empty for anything but a guard that aborts.
    pub fn of(outline: &Outline, guard: usize) -> Self {
        let node = &outline.rows[guard].node;
        let word =
            |field| node.field(field).and_then(Literal::as_word).filter(|_| node.kind() == "Guard");
        let mut reach = Self::default();
        if matches!(word("abort"), Some("Own" | "Both")) {
            reach.own = outline.children(guard).next();
        }
        if !matches!(word("abort"), Some("Lower" | "Both")) {
            return reach;
        }
        let mut is_nearest = true;
        for branch in outline.lineage(guard) {
            let Some(parent) = outline.rows[branch].parent else { break };
            let above = &outline.rows[parent];
            if above.is_call() || above.kind.is_some_and(|kind| kind.arity == Arity::One) {
                continue;
            }
            let is_reached = match above.node.kind() {
                "Fallback" | "ReactiveFallback" => true,
                "Sequence" | "ReactiveSequence" => is_nearest,
                _ => break,
            };
            if is_reached {
                let later = outline.children(parent).filter(|&sibling| sibling > branch);
                reach.lower.extend(later.filter(|&sibling| !outline.rows[sibling].disabled));
            }
            if word("reach") != Some("Outer") {
                break;
            }
            is_nearest = false;
        }
        reach
    }
}
