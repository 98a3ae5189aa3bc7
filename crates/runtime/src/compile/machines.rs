//! Checks how states and transitions fit together. A running machine relies on all of this.

use rustc_hash::FxHashSet;

use super::report::{Place, Report, help};
use crate::program::Unit;
use crate::program::op::Op;

/// Checks every machine in a tree. The transitions of one that holds any of the `placeholders` are not checked.
pub(super) fn check(unit: &Unit, placeholders: &FxHashSet<usize>, report: &Report<'_>) {
    let checker = Checker { unit, placeholders, report };
    checker.check_parents();
    for machine in (0..unit.nodes.len()).filter(|&node| *checker.op(node) == Op::Machine) {
        let states: Vec<_> = unit
            .children(machine)
            .filter(|&child| matches!(checker.op(child), Op::State(_)))
            .collect();
        let names = checker.check_states(&states);
        checker.check_transitions(machine, &states, &names);
    }
}

struct Checker<'a, 'r> {
    unit: &'a Unit,
    placeholders: &'a FxHashSet<usize>,
    report: &'a Report<'r>,
}

impl<'a> Checker<'a, '_> {
    fn op(&self, node: usize) -> &'a Op {
        &self.unit.nodes[node].op
    }

    fn place(&self, node: usize) -> Place {
        let node = &self.unit.nodes[node];
        Place::in_node(node.position, node.span)
    }

    /// Checks that states and transitions are under the right parents, and that machines hold nothing else.
    fn check_parents(&self) {
        let Self { unit, placeholders, report } = *self;
        let misplaced = |node: usize, message: &str, fix: &str| {
            report.error("misplaced", self.place(node), message.to_owned(), help(fix))
        };
        let parents = (0..unit.nodes.len()).filter(|parent| !placeholders.contains(parent));
        let all = parents.flat_map(|parent| {
            unit.children(parent).map(move |child| (Some(self.op(parent)), child))
        });
        for (parent, node) in
            all.chain([(None, 0)]).filter(|(_, node)| !placeholders.contains(node))
        {
            match (parent, self.op(node)) {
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
                (_, Op::State(_)) => misplaced(
                    node,
                    "a State belongs directly under a StateMachine",
                    "wrap it in one",
                ),
                (_, Op::Transition(_)) => misplaced(
                    node,
                    "a Transition belongs directly under a State or a StateMachine",
                    "move it there",
                ),
                _ => {}
            }
        }
    }

    /// Checks that each state has a name of its own and at most one body. Gives the names.
    fn check_states(&self, states: &[usize]) -> FxHashSet<&'a str> {
        let Self { unit, placeholders, report } = *self;
        let mut names = FxHashSet::default();
        for &state in states {
            match unit.nodes[state].name.as_deref() {
                None => report.error(
                    "missing-field",
                    self.place(state),
                    "a State needs a `name`".to_owned(),
                    None,
                ),
                Some(name) if !names.insert(name) => report.error(
                    "duplicate-state",
                    self.place(state),
                    format!("this machine has another state called `{name}`"),
                    None,
                ),
                Some(_) => {}
            }
            let mut bodies = unit.children(state).filter(|child| {
                !matches!(self.op(*child), Op::Transition(_)) && !placeholders.contains(child)
            });
            if let Some(second) = bodies.nth(1) {
                report.error(
                    "extra-child",
                    self.place(second),
                    "a State has one body, beside its Transitions".to_owned(),
                    help("put them in a Sequence"),
                );
            }
        }
        names
    }

    /// Checks that each transition leads to a state, and that one leads to each state after the first.
    fn check_transitions(&self, machine: usize, states: &[usize], names: &FxHashSet<&str>) {
        let Self { unit, placeholders, report } = *self;
        let members =
            || unit.children(machine).chain(states.iter().flat_map(|&state| unit.children(state)));
        if members().any(|node| placeholders.contains(&node)) {
            return;
        }
        let mut targets = FxHashSet::default();
        for node in members() {
            let Op::Transition(transition) = self.op(node) else { continue };
            targets.insert(&*transition.to);
            if !names.contains(&*transition.to) {
                let known = states.iter().filter_map(|&state| unit.nodes[state].name.as_deref());
                report.error(
                    "unknown-state",
                    self.place(node),
                    format!("this machine has no state `{}`", transition.to),
                    report.suggest(&transition.to, known),
                );
            }
        }
        for &state in states.iter().skip(1) {
            if unit.nodes[state].name.as_deref().is_some_and(|name| !targets.contains(name)) {
                report.warning(
                    "unreachable",
                    self.place(state),
                    "this state can never be entered".to_owned(),
                    help("add a Transition to it"),
                );
            }
        }
    }
}
