//! Branches that can never run, and guards that have nothing to abort.

use rustc_hash::FxHashSet;

use super::Endings;
use crate::compile::report::{Place, Report, help};
use crate::program::Unit;
use crate::program::op::{Carried, Number, Op, Operand, Outcome, Quota};

/// Gives the ways in which each node might finish.
pub(in crate::compile) fn dead_branches(
    unit: &Unit,
    placeholders: &FxHashSet<usize>,
    report: &Report<'_>,
) -> Vec<Endings> {
    let mut lint = Lint { unit, report, endings: vec![Endings::ANY; unit.nodes.len()] };
    for node in (0..unit.nodes.len()).rev().filter(|node| !placeholders.contains(node)) {
        lint.endings[node] = lint.node(node);
        lint.idle_guards(node);
    }
    lint.endings
}

struct Lint<'a> {
    unit: &'a Unit,
    report: &'a Report<'a>,
    /// Known for the nodes after the current one, and so for its children.
    endings: Vec<Endings>,
}

impl Lint<'_> {
    fn node(&self, node: usize) -> Endings {
        const ZERO: Number = Number::Constant(0.0);
        let child = self.endings.get(node + 1).copied().unwrap_or(Endings::ANY);
        match &*self.unit.nodes[node].op {
            Op::Constant(outcome) => Endings::only(*outcome),
            Op::Wait(_) | Op::WaitForEvent { .. } | Op::Set { .. } | Op::Log { .. } => {
                Endings::only(Outcome::Success)
            }
            Op::Ordered { go_on } | Op::Reactive { go_on } => self.in_order(node, *go_on),
            Op::SequenceWithMemory => self.in_order(node, Outcome::Success),
            Op::Recast { success, failure } => child.recast(*success, *failure),
            Op::Repeat { go_on, times: None } => child.without(*go_on),
            Op::Repeat { times: Some(number), .. }
            | Op::Quota(Quota { times: number, .. })
            | Op::Chance(number)
                if *number == ZERO =>
            {
                self.never_runs(
                    node + 1,
                    format!("the {} above it is set to 0", self.unit.nodes[node].kind.name),
                );
                Endings::ANY
            }
            Op::Delay(_) | Op::Service { .. } => child,
            Op::IfThenElse | Op::WhileDoElse => self.branches(node, child),
            Op::Switch(_) | Op::Random { .. } => self.choices(node),
            _ => Endings::ANY,
        }
    }

    fn in_order(&self, node: usize, go_on: Outcome) -> Endings {
        let mut all = Endings::NONE;
        let mut children = self.unit.children(node);
        while let Some(child) = children.next() {
            all = all.or(self.endings[child].without(go_on));
            if !self.endings[child].can(go_on) {
                if let Some(next) = children.next() {
                    let blocker = &self.unit.nodes[child];
                    let verb = if go_on == Outcome::Success { "succeeds" } else { "fails" };
                    self.never_runs(
                        next,
                        format!("the {} on line {} never {verb}", blocker.kind.name, blocker.line),
                    );
                }
                return all;
            }
        }
        all.or(Endings::only(go_on))
    }

    fn branches(&self, node: usize, test: Endings) -> Endings {
        for (branch, (possible, verb)) in self
            .unit
            .children(node)
            .skip(1)
            .zip([(test.success, "succeeds"), (test.failure, "fails")])
        {
            if !possible {
                self.never_runs(branch, format!("the test never {verb}"));
            }
        }
        Endings::ANY
    }

    fn choices(&self, node: usize) -> Endings {
        let is_switch = matches!(*self.unit.nodes[node].op, Op::Switch(_));
        let mut cases = FxHashSet::default();
        for child in self.unit.children(node) {
            match &self.unit.nodes[child].carried {
                Carried::Weight(weight) if **weight == Number::Constant(0.0) => {
                    self.never_runs(child, "its weight is 0".into())
                }
                Carried::Case(case)
                    if let Operand::Value(value) = &**case
                        && !cases.insert(Some(value.to_string())) =>
                {
                    self.never_runs(child, format!("an earlier child has the case {value} too"));
                }
                Carried::Nothing if is_switch && !cases.insert(None) => {
                    self.never_runs(
                        child,
                        "an earlier child without a `case` is already the default".into(),
                    );
                }
                _ => {}
            }
        }
        Endings::ANY
    }

    /// Only a resuming sequence or fallback looks for guards among its children. A reactive one
    /// asks them on every tick anyway, and a tree's root may be called from either.
    fn idle_guards(&self, node: usize) {
        let parent = &self.unit.nodes[node];
        if parent.passes_through() || matches!(*parent.op, Op::Ordered { .. } | Op::Reactive { .. })
        {
            return;
        }
        for child in self.unit.children(node) {
            let mut chain = self.unit.nodes[child..self.unit.nodes[child].end as usize]
                .iter()
                .take_while(|node| node.passes_through());
            if let Some(guard) =
                chain.find(|node| matches!(&*node.op, Op::Guard(guard) if guard.aborts_lower))
            {
                let message =
                    format!("this guard cannot abort lower branches of a {}", parent.kind.name);
                let hint =
                    help("that works under a Fallback or a Sequence; here, use `abort: Own`");
                self.report.warning(
                    "no-effect",
                    Place::in_node(guard.position, guard.span),
                    message,
                    hint,
                );
            }
        }
    }

    fn never_runs(&self, node: usize, why: String) {
        let node = &self.unit.nodes[node];
        self.report.warning(
            "unreachable",
            Place::in_node(node.position, node.span),
            "this branch can never run".into(),
            Some(why),
        );
    }
}
