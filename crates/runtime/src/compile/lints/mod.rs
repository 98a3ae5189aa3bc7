//! Warnings about trees that run, but not as their author can have meant.

mod dead;
mod events;
mod keys;
mod parameters;
mod reach;
mod restarts;
mod saves;

use std::collections::BTreeMap;

pub(super) use dead::dead_branches;
pub(super) use events::events;
pub(super) use keys::unused_keys;
pub(super) use saves::restarted_by_loading;

use super::declared::Declared;
use super::report::{Place, Report};
use super::scripts::Scripts;
use crate::Text;
use crate::lua::lint::KeyUse;
use crate::program::Unit;
use crate::program::op::Outcome;

/// What checking a tree on its own has found out, for the lints that look into subtrees.
#[derive(Default)]
pub(super) struct Findings {
    /// The ways in which each node might finish.
    pub endings: Vec<Endings>,
    pub key_uses: BTreeMap<Text, KeyUse>,
}

/// One tree, as those lints see it.
struct Tree<'a> {
    unit: &'a Unit,
    findings: &'a Findings,
    report: &'a Report<'a>,
}

impl Tree<'_> {
    fn warn(&self, code: &str, node: usize, message: String, help: String) {
        let node = &self.unit.nodes[node];
        self.report.warning(code, Place::in_node(node.position, node.span), message, Some(help));
    }

    /// Names a node for a message, such as "the Wait on line 4".
    fn describe(&self, node: usize) -> String {
        let node = &self.unit.nodes[node];
        format!("the {} on line {}", node.kind.name, node.line)
    }
}

/// Runs the lints that look into subtrees. Each sums a tree up for its callers, so none is expanded.
///
/// The slices go together, and `callees_first` has the places of the trees to look at, each after all that it calls.
pub(super) fn across_subtrees(
    units: &[Unit],
    findings: &[Findings],
    declared: &[Declared<'_>],
    callees_first: &[usize],
    scripts: &Scripts,
) {
    let (mut guards, mut paces, mut parameters) = Default::default();
    for &place in callees_first.iter().filter(|&&place| !units[place].nodes.is_empty()) {
        let tree = Tree {
            unit: &units[place],
            findings: &findings[place],
            report: &declared[place].report,
        };
        reach::check(&tree, &mut guards);
        restarts::check(&tree, scripts, &mut paces);
        parameters::check(&tree, &mut parameters);
    }
}

/// The ways in which a node might finish.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Endings {
    success: bool,
    failure: bool,
}

impl Endings {
    const ANY: Self = Self { success: true, failure: true };
    const NONE: Self = Self { success: false, failure: false };

    fn only(outcome: Outcome) -> Self {
        Self { success: outcome == Outcome::Success, failure: outcome == Outcome::Failure }
    }

    fn or(self, other: Self) -> Self {
        Self { success: self.success || other.success, failure: self.failure || other.failure }
    }

    /// Gives the endings after a decorator has turned a success and a failure into these outcomes.
    fn recast(self, success: Outcome, failure: Outcome) -> Self {
        let turned =
            |is_possible, outcome| if is_possible { Self::only(outcome) } else { Self::NONE };
        turned(self.success, success).or(turned(self.failure, failure))
    }

    fn can(self, outcome: Outcome) -> bool {
        if outcome == Outcome::Success { self.success } else { self.failure }
    }

    fn without(self, outcome: Outcome) -> Self {
        Self {
            success: self.success && outcome != Outcome::Success,
            failure: self.failure && outcome != Outcome::Failure,
        }
    }
}
