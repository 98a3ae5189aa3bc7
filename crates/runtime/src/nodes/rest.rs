//! Finds how long an agent's ticks would do nothing, if nothing reached it from outside.
//!
//! This mirrors the rules beside it, and answers `None` wherever it is not sure. A property test holds it to them, by
//! comparing an agent that may sleep with a traced one, which never does.

use super::guard::{self, HELD, KNOWN};
use super::length::{self, Unit};
use crate::agent::{Cell, Mark, State};
use crate::clock::{Nanos, not_before};
use crate::host::{Bindings, RustLeaf};
use crate::program::op::Outcome::{self, Failure, Running, Success};
use crate::program::op::{Call, Guard, Length, Number, Op, Target, Test};
use crate::program::{Children, Program};

/// The agent's latest tick must have left it running, with no key changed and no event seen or waiting.
pub(crate) fn rests_until(program: &Program, state: &State, bindings: &Bindings) -> Option<Nanos> {
    let mut rest = Rest { program, state, bindings, until: Nanos::MAX };
    rest.goes_on(0)?;
    Some(rest.until)
}

struct Rest<'a> {
    program: &'a Program,
    state: &'a State,
    bindings: &'a Bindings,
    /// When the first of the timers that have been met may be due.
    until: Nanos,
}

fn only_if(condition: bool) -> Option<()> {
    condition.then_some(())
}

impl<'a> Rest<'a> {
    /// Gives `Some` if a node is running, and a tick would leave it so and change nothing.
    fn goes_on(&mut self, node: u32) -> Option<()> {
        only_if(self.is_running(node))?;
        let op = self.op(node);
        match op {
            Op::Action(call) => return self.action_waits(node, call),
            Op::WaitForEvent { .. } => return Some(()),
            Op::Wait(length) => return self.timer(node, self.length(node, length)?),
            Op::Delay(length) if self.cell(node).count == 0 => {
                return self.timer(node, self.length(node, length)?);
            }
            Op::Parallel(_) | Op::ReactiveParallel(_) => return self.parallel_goes_on(node),
            Op::State(_) => return self.state_goes_on(node),
            Op::Utility { .. } => return None,
            _ => {}
        }
        let child = self.children(node).find(|&child| self.is_running(child))?;
        self.goes_on(child)?;
        let mut earlier = self.children(node).take_while(|&other| other != child);
        match op {
            Op::Ordered { .. } if self.program.nodes[node as usize].has_aborting_guards => {
                let mut aborting_guards =
                    earlier.flat_map(|branch| self.program.aborting_guards(branch));
                aborting_guards
                    .try_for_each(|(guard_node, guard)| self.keeps_its_answer(guard_node, guard))
            }
            Op::Reactive { go_on } => {
                earlier.try_for_each(|other| only_if(self.outcome(other)? == *go_on))
            }
            Op::WhileDoElse => {
                let place = if self.outcome(node + 1)? == Success { 1 } else { 2 };
                only_if(self.children(node).nth(place) == Some(child))
            }
            Op::Machine => self.takes_no_transition(node, Some(child)),
            Op::Guard(guard) if guard.aborts_own => self.keeps_its_answer(node, guard),
            Op::Timeout(seconds) => self.timer(node, self.number(node, seconds)?),
            Op::Service { call, .. } if self.cell(node).count == 1 => self.action_waits(node, call),
            Op::Service { every, .. } => self.timer(node, self.length(node, every)?),
            Op::Ordered { .. }
            | Op::Random { .. }
            | Op::SequenceWithMemory
            | Op::IfThenElse
            | Op::Switch(_)
            | Op::Recast { .. }
            | Op::Repeat { .. }
            | Op::Quota(_)
            | Op::Cooldown(_)
            | Op::Delay(_)
            | Op::Chance(_)
            | Op::Guard(_)
            | Op::ForEach { .. }
            | Op::PickBest(_)
            | Op::Subtree { .. }
            | Op::ChooseTree(_) => Some(()),
            _ => None,
        }
    }

    fn action_waits(&mut self, node: u32, call: &Call) -> Option<()> {
        let task = self.state.rare.as_ref().and_then(|rare| rare.tasks.of(node));
        let awaits_task = task.is_some_and(|task| task.ending.is_none());
        match call.target {
            Target::Rust(leaf) => {
                let is_task = matches!(self.bindings.leaves[leaf as usize], RustLeaf::Task(_));
                only_if(is_task && awaits_task)
            }
            Target::Script(_) | Target::Inline(_) if awaits_task => Some(()),
            Target::Script(_) | Target::Inline(_) => {
                let (start, seconds) = self.state.runs.get(&node)?.wait()?;
                self.wake_by(start, seconds)
            }
            Target::Mock(_) => None,
        }
    }

    fn parallel_goes_on(&mut self, node: u32) -> Option<()> {
        for child in self.children(node) {
            // Only the resuming parallel marks the children that have finished.
            if matches!(self.state.marks[child as usize], Mark::Idle | Mark::Running) {
                self.goes_on(child)?;
            }
        }
        only_if(self.children(node).any(|child| self.is_running(child)))
    }

    fn state_goes_on(&mut self, node: u32) -> Option<()> {
        let body = self.children(node).find(|&child| !matches!(self.op(child), Op::Transition(_)));
        if let Some(body) = body {
            self.goes_on(body)?;
        }
        self.takes_no_transition(node, None)
    }

    /// A machine does not ask its own transitions into the `current` state.
    fn takes_no_transition(&self, owner: u32, current: Option<u32>) -> Option<()> {
        let current = current.and_then(|state| self.program.source(state).name.as_ref());
        for child in self.children(owner) {
            if let Op::Transition(transition) = self.op(child)
                && transition.after.is_empty()
                && current != Some(&transition.to)
                && let Test::Condition(call) = transition.test.as_ref()?
            {
                only_if(!self.holds(child, call)?)?;
            }
        }
        Some(())
    }

    /// Gives the outcome of a node that is not running, if a tick would end it at once and change nothing.
    fn outcome(&mut self, node: u32) -> Option<Outcome> {
        only_if(!self.is_running(node))?;
        let outcome = match self.op(node) {
            Op::Condition(call) => Outcome::of(self.holds(node, call)?),
            Op::Constant(outcome) => *outcome,
            Op::Recast { success, failure } => {
                if self.outcome(node + 1)? == Success {
                    *success
                } else {
                    *failure
                }
            }
            Op::Subtree { args, .. } if args.is_empty() => self.outcome(node + 1)?,
            Op::Ordered { go_on } | Op::Reactive { go_on } => {
                let mut outcomes = self.children(node).map(|child| self.outcome(child));
                outcomes.find(|outcome| *outcome != Some(*go_on)).unwrap_or(Some(*go_on))?
            }
            Op::Guard(Guard { test: Test::Event { .. }, .. }) => Failure,
            Op::Guard(Guard { test: Test::Condition(call), .. }) => {
                if self.same_answer(node, call)? { self.outcome(node + 1)? } else { Failure }
            }
            Op::Cooldown(cooldown) if !cooldown.in_turns && self.cell(node).count > 0 => {
                self.timer(node, self.length(node, &cooldown.length)?)?;
                Failure
            }
            _ => return None,
        };
        (outcome != Running).then_some(outcome)
    }

    fn keeps_its_answer(&self, node: u32, guard: &Guard) -> Option<()> {
        match &guard.test {
            Test::Condition(call) if guard::is_due_in(self.program, self.state, node, guard) => {
                self.same_answer(node, call)?;
                Some(())
            }
            _ => Some(()),
        }
    }

    /// Gives a guard's answer, if asking again would leave its cell as it is.
    fn same_answer(&self, node: u32, call: &Call) -> Option<bool> {
        let holds = self.holds(node, call)?;
        let cell = self.cell(node);
        let flags = KNOWN | if holds { HELD } else { 0 };
        (cell.count == flags && cell.time == self.state.blackboard.changes).then_some(holds)
    }

    /// Only a simple condition is known to depend on nothing but keys.
    fn holds(&self, node: u32, call: &Call) -> Option<bool> {
        let slots = &self.program.frame(node).slots;
        let expression = call.expression.as_ref()?;
        expression.holds(&mut |key| self.state.blackboard.get(slots[key.index as usize]))
    }

    fn timer(&mut self, node: u32, seconds: f64) -> Option<()> {
        self.wake_by(self.cell(node).time, seconds)
    }

    fn wake_by(&mut self, start: Nanos, seconds: f64) -> Option<()> {
        self.until = self.until.min(not_before(start, seconds));
        only_if(self.until > self.state.now)
    }

    fn length(&self, node: u32, length: &Length) -> Option<f64> {
        let least = self.number(node, &length.least)?;
        let Some(up_to) = &length.up_to else { return Some(least) };
        let most = self.number(node, up_to)?;
        (most >= least).then(|| length::between(self.state, node, [least, most], Unit::Seconds))
    }

    fn number(&self, node: u32, number: &Number) -> Option<f64> {
        match number {
            Number::Constant(constant) => Some(*constant),
            Number::Key(key, field) => {
                let slot = self.program.frame(node).slots[key.index as usize];
                let number = self.state.blackboard.get(slot).as_number()?;
                field.check_number(number).is_ok().then_some(number)
            }
        }
    }

    fn op(&self, node: u32) -> &'a Op {
        &self.program.nodes[node as usize].op
    }

    fn children(&self, node: u32) -> Children<'a> {
        Children::of(&self.program.nodes, node)
    }

    fn cell(&self, node: u32) -> Cell {
        self.state.cells[self.program.nodes[node as usize].cell as usize]
    }

    fn is_running(&self, node: u32) -> bool {
        self.state.marks[node as usize] == Mark::Running
    }
}
