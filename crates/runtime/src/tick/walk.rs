//! The life cycle of a node, enforced here and nowhere else.
//!
//! Every start ends in exactly one finish, halt or fault. Only running nodes are halted, and a node
//! that ends leaves no child running. A rule decides only which children to visit and what to return.

use std::ops::{Deref, DerefMut};

use super::{Faulted, Flow, Tick};
use crate::agent::Mark;
use crate::program::op::{Op, Outcome};
use crate::{Status, Traced, nodes};

/// The node that a rule is working on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct At {
    pub node: u32,
    /// Whether this tick starts it, so that it must set up whatever it keeps for one run.
    pub fresh: bool,
}

impl At {
    /// The child of a decorator, or the root of a subtree.
    pub fn child(self) -> u32 {
        self.node + 1
    }
}

/// A tick that can visit nodes. The rules are compiled once with tracing and once without, so an
/// untraced tick does not even test for it.
pub(crate) struct Walk<'t, const TRACED: bool>(pub Tick<'t>);

impl<const TRACED: bool> Walk<'_, TRACED> {
    /// Gives the status of the whole tree, and the work that it took.
    #[inline]
    pub(super) fn visit_root(mut self) -> (Status, u64) {
        (self.visit(0).map_or(Status::Fault, Outcome::status), self.work)
    }

    /// Ticks a node.
    #[inline(always)]
    pub fn visit(&mut self, node: u32) -> Flow {
        if TRACED
            && self.state.trace.as_ref().is_some_and(|trace| !trace.forced.is_empty())
            && let Some(flow) = self.visit_forced(node)
        {
            return flow;
        }
        // Conditions are most of all visits, and never run on, so they skip the bookkeeping.
        let step = &self.0.nodes[node as usize];
        let Op::Condition(call) = &*step.op else {
            return self.visit_stateful(node);
        };
        self.entered(node);
        let answer = match self.0.leaves.get(step.rust_condition as usize) {
            Some(leaf) if !TRACED || self.0.tape().is_none() => self.0.ask_rust(node, call, leaf),
            _ => self.0.ask(node, call),
        };
        let flow = answer.map(Outcome::of);
        self.ticked(node, flow);
        flow
    }

    #[cold]
    fn visit_forced(&mut self, node: u32) -> Option<Flow> {
        let &(_, succeeds) =
            self.state.trace.as_ref()?.forced.iter().find(|&&(forced, _)| forced == node)?;
        self.halt(node);
        self.entered(node);
        self.trace(node, || Traced::Forced);
        let flow = self.check().map(|()| Outcome::of(succeeds));
        self.state.marks[node as usize] = Mark::Idle;
        self.ticked(node, flow);
        Some(flow)
    }

    fn visit_stateful(&mut self, node: u32) -> Flow {
        let at = At { node, fresh: !self.is_running(node) };
        if at.fresh {
            self.entered(node);
        }
        let mut flow = nodes::tick(self, at);
        if !matches!(flow, Ok(Outcome::Running)) {
            if flow.is_err() || nodes::may_leave_children_running(&self.nodes[node as usize]) {
                self.halt_children(node, None);
            }
            debug_assert!(self.children(node).all(|child| !self.is_running(child)));
            if flow.is_err() {
                nodes::interrupt(&mut self.0, node);
            } else if self.check().is_err() {
                flow = Err(Faulted);
            }
        }
        self.state.marks[node as usize] =
            if matches!(flow, Ok(Outcome::Running)) { Mark::Running } else { Mark::Idle };
        self.ticked(node, flow);
        flow
    }

    /// Halts every other running child of `parent`, and then ticks `child`.
    pub fn switch_to(&mut self, parent: u32, child: u32) -> Flow {
        self.halt_children(parent, Some(child));
        self.check()?;
        self.visit(child)
    }

    #[inline(always)]
    fn entered(&mut self, node: u32) {
        if TRACED && let Some(trace) = &mut self.state.trace {
            trace.entered(node);
        }
    }

    #[inline(always)]
    fn ticked(&mut self, node: u32, flow: Flow) {
        if TRACED && let Some(trace) = &mut self.state.trace {
            trace.ticked(node, flow.map_or(Status::Fault, Outcome::status));
        }
    }
}

impl Tick<'_> {
    /// Stops a node if it is running, innermost first. A fault in clean-up does not end the halt.
    pub fn halt(&mut self, node: u32) {
        if !self.is_running(node) {
            return;
        }
        self.halt_children(node, None);
        nodes::interrupt(self, node);
        if !self.program.resettable.is_empty() {
            nodes::reset_by_halt(self, node);
        }
        self.state.marks[node as usize] = Mark::Idle;
        if let Some(trace) = &mut self.state.trace {
            trace.halted(node);
        }
    }

    /// Halts every running child of `parent`, with perhaps one exception.
    pub fn halt_children(&mut self, parent: u32, except: Option<u32>) {
        for child in self.children(parent) {
            if self.is_running(child) && Some(child) != except {
                self.halt(child);
            }
        }
    }
}

impl<'t, const TRACED: bool> Deref for Walk<'t, TRACED> {
    type Target = Tick<'t>;

    #[inline]
    fn deref(&self) -> &Tick<'t> {
        &self.0
    }
}

impl<'t, const TRACED: bool> DerefMut for Walk<'t, TRACED> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Tick<'t> {
        &mut self.0
    }
}
