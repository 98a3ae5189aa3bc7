//! Checks how states and transitions fit together. A running machine relies on all of this.

use rustc_hash::FxHashSet;

use super::report::{Place, Report, help};
use crate::program::Unit;
use crate::program::op::Op;

/// Nothing is concluded about a machine that holds one of the `placeholders`.
pub(super) fn check(unit: &Unit, placeholders: &FxHashSet<usize>, report: &Report<'_>) {
    let op = |node: usize| &*unit.nodes[node].op;
    let place = |node: usize| Place::in_node(unit.nodes[node].position, unit.nodes[node].span);
    let misplaced = |node: usize, message: &str, fix: &str| {
        report.error("misplaced", place(node), message.to_owned(), help(fix))
    };
    let parents = (0..unit.nodes.len()).filter(|parent| !placeholders.contains(parent));
    let all = parents
        .flat_map(|parent| unit.children(parent).map(move |child| (Some(op(parent)), child)));
    for (parent, node) in all.chain([(None, 0)]).filter(|(_, node)| !placeholders.contains(node)) {
        match (parent, op(node)) {
            (Some(Op::Machine), Op::State(_)) | (Some(Op::State(_)), Op::Transition(_)) => {}
            (Some(Op::Machine), Op::Transition(transition)) if transition.after.is_empty() => {}
            (Some(Op::Machine), Op::Transition(_)) => misplaced(
                node,
                "only a state has a body to wait for",
                "move it into a State, or leave out `when`",
            ),
            (Some(Op::Machine), _) => misplaced(
                node,
                "a StateMachine holds only States and Transitions",
                "wrap it in a State",
            ),
            (_, Op::State(_)) => {
                misplaced(node, "a State belongs directly under a StateMachine", "wrap it in one")
            }
            (_, Op::Transition(_)) => misplaced(
                node,
                "a Transition belongs directly under a State or a StateMachine",
                "move it there",
            ),
            _ => {}
        }
    }
    for machine in (0..unit.nodes.len()).filter(|&node| *op(node) == Op::Machine) {
        let states: Vec<_> =
            unit.children(machine).filter(|&child| matches!(op(child), Op::State(_))).collect();
        let is_whole = unit
            .children(machine)
            .chain(states.iter().flat_map(|&state| unit.children(state)))
            .all(|node| !placeholders.contains(&node));
        let mut names = FxHashSet::default();
        let mut targets = FxHashSet::default();
        for &state in &states {
            match unit.nodes[state].name.as_deref() {
                None => report.error(
                    "missing-field",
                    place(state),
                    "a State needs a `name`".to_owned(),
                    None,
                ),
                Some(name) if !names.insert(name) => report.error(
                    "duplicate-state",
                    place(state),
                    format!("this machine has another state called `{name}`"),
                    None,
                ),
                Some(_) => {}
            }
            let mut bodies = unit.children(state).filter(|child| {
                !matches!(op(*child), Op::Transition(_)) && !placeholders.contains(child)
            });
            if let Some(second) = bodies.nth(1) {
                report.error(
                    "extra-child",
                    place(second),
                    "a State has one body, beside its Transitions".to_owned(),
                    help("put them in a Sequence"),
                );
            }
        }
        for node in unit
            .children(machine)
            .chain(states.iter().flat_map(|&state| unit.children(state)))
            .filter(|_| is_whole)
        {
            let Op::Transition(transition) = op(node) else { continue };
            targets.insert(&*transition.to);
            if !names.contains(&*transition.to) {
                let known = states.iter().filter_map(|&state| unit.nodes[state].name.as_deref());
                report.error(
                    "unknown-state",
                    place(node),
                    format!("this machine has no state `{}`", transition.to),
                    report.suggest(&transition.to, known),
                );
            }
        }
        for &state in states.iter().skip(1).filter(|&&state| {
            is_whole
                && unit.nodes[state].name.as_deref().is_some_and(|name| !targets.contains(name))
        }) {
            report.warning(
                "unreachable",
                place(state),
                "this state can never be entered".to_owned(),
                help("add a Transition to it"),
            );
        }
    }
}
