//! Calls a leaf, whether it is Rust, Lua or a mock.

use super::taped::{name_of, status_named};
use super::{Flow, Phase, Tick};
use crate::host::RustLeaf;
use crate::program::expression::Expression;
use crate::program::op::{Call, Outcome, Source, Target};
use crate::trace::Role;
use crate::{Status, Traced, Value};

/// The compiler matched each call to a leaf of the right kind, in the manifest that the runtime holds.
const RIGHT_KIND: &str = "a call is compiled against a leaf of its own kind";

impl<'t> Tick<'t> {
    /// Asks a condition.
    pub fn ask(&mut self, node: u32, call: &'t Call) -> Flow<bool> {
        match call.expression.as_deref().and_then(|expression| self.work_out(node, expression)) {
            Some(holds) => Ok(holds),
            None => self.ask_leaf(node, call),
        }
    }

    #[inline(never)]
    fn ask_leaf(&mut self, node: u32, call: &'t Call) -> Flow<bool> {
        match &call.target {
            Target::Rust(index) => {
                let leaf = &self.leaves[*index as usize];
                if self.tape().is_none() {
                    return self.ask_rust(node, call, leaf);
                }
                let real =
                    |tick: &mut Self| (tick.ask_rust(node, call, leaf).ok() == Some(true)).into();
                let answer = self.call_taped((node, call), (*index, Role::Ask), &Value::Nil, real);
                self.check().map(|()| answer.is_truthy())
            }
            Target::Mock(statuses) => Ok(self.mock(node, statuses)? == Outcome::Success),
            Target::Script(_) | Target::Inline(_) => {
                self.current = Some((node, call));
                self.phase = Phase::Asking;
                self.vm.ask(self, call).map_err(|error| self.script_fault(node, &error))
            }
        }
    }

    /// Asks a condition that is written in Rust, and puts nothing on the agent's tape.
    #[inline(always)]
    pub(super) fn ask_rust(&mut self, node: u32, call: &'t Call, leaf: &RustLeaf) -> Flow<bool> {
        let RustLeaf::Condition(condition) = leaf else { unreachable!("{RIGHT_KIND}") };
        self.work += 1;
        let answer = (condition.ask)(self, node, call);
        self.check()?;
        Ok(answer)
    }

    /// Gives the answer of a simple condition, unless Lua has to be asked.
    #[inline(always)]
    fn work_out(&mut self, node: u32, expression: &'t Expression) -> Option<bool> {
        if self.state.trace.is_some() {
            return self.work_out_traced(node, expression);
        }
        let slots = &self.program.frame(node).slots;
        expression.holds(&mut |key| self.state.blackboard.get(slots[key.index as usize]))
    }

    #[inline(never)]
    fn work_out_traced(&mut self, node: u32, expression: &'t Expression) -> Option<bool> {
        let mut read = Vec::new();
        let holds = expression.holds(&mut |key| {
            read.push(key.clone());
            self.state.blackboard.get(self.slot(node, key))
        })?;
        for key in &read {
            self.read(node, key);
        }
        Some(holds)
    }

    /// Starts or resumes an action.
    pub fn act(&mut self, node: u32, call: &'t Call, fresh: bool) -> Flow {
        self.act_in(Phase::Acting, node, call, fresh)
    }

    #[inline]
    pub fn act_in(&mut self, phase: Phase, node: u32, call: &'t Call, fresh: bool) -> Flow {
        self.phase = phase;
        let flow = match &call.target {
            Target::Rust(index) => match &self.leaves[*index as usize] {
                RustLeaf::Action { tick, .. } => {
                    self.work += 1;
                    let status = if self.tape().is_none() {
                        tick(self, node, call, fresh)
                    } else {
                        let role = if fresh { Role::Start } else { Role::Resume };
                        let real = |this: &mut Self| name_of(tick(this, node, call, fresh));
                        let leaf = (*index, role);
                        status_named(&self.call_taped((node, call), leaf, &Value::Nil, real))
                    };
                    self.check()
                        .and_then(|()| self.outcome(node, status, "the leaf returned a fault"))
                }
                RustLeaf::Task(task) => self.run_task_leaf(node, call, *task),
                _ => unreachable!("{RIGHT_KIND}"),
            },
            Target::Mock(statuses) => self.mock(node, statuses),
            Target::Script(_) | Target::Inline(_) => {
                self.current = Some((node, call));
                if fresh || self.tape().is_none() {
                    self.vm.act(self, node, call)
                } else {
                    let real = |tick: &mut Self| tick.vm.act(tick, node, call);
                    self.go_on_taped((node, call), Role::Resume, real)
                }
            }
        };
        if !matches!(flow, Ok(Outcome::Running)) {
            self.cancel_task(node);
        }
        flow
    }

    /// Halts an action that is running.
    pub fn halt_action(&mut self, node: u32, call: &'t Call) {
        self.cancel_task(node);
        match call.target {
            Target::Rust(index) => {
                if let RustLeaf::Action { halt, .. } = &self.leaves[index as usize] {
                    let real = |tick: &mut Self| {
                        halt(tick, node, call, ());
                        Value::Nil
                    };
                    self.cleaning_up(node, |tick| match tick.tape() {
                        None => _ = real(tick),
                        Some(_) => {
                            _ = tick.call_taped(
                                (node, call),
                                (index, Role::Halt),
                                &Value::Nil,
                                real,
                            )
                        }
                    });
                }
            }
            Target::Mock(_) => {}
            Target::Script(_) | Target::Inline(_) => {
                self.current = Some((node, call));
                if self.tape().is_none() {
                    return self.vm.halt(self, node);
                }
                let real = |tick: &mut Self| {
                    tick.vm.halt(tick, node);
                    Ok(Outcome::Running)
                };
                // A halt has no result, and a fault in it is kept by the agent.
                _ = self.go_on_taped((node, call), Role::Halt, real);
            }
        }
    }

    /// Works out a list, a score or a value. Only a score looks at `item`.
    pub fn evaluate(&mut self, node: u32, source: &'t Source, item: &Value) -> Flow<Value> {
        let call = match source {
            Source::Operand(operand) => return Ok(self.operand(node, operand)),
            Source::Call(call) => call,
        };
        if let Target::Rust(index) = call.target {
            let RustLeaf::Valued(evaluate) = &self.leaves[index as usize] else {
                unreachable!("{RIGHT_KIND}")
            };
            self.work += 1;
            let real = |tick: &mut Self| evaluate(tick, node, call, item.clone());
            let value = match self.tape() {
                None => real(self),
                Some(_) => self.call_taped((node, call), (index, Role::Ask), item, real),
            };
            return self.check().map(|()| value);
        }
        self.current = Some((node, call));
        self.phase = Phase::Asking;
        self.vm.evaluate(self, call, item).map_err(|error| self.script_fault(node, &error))
    }

    /// Gives a list's items. Nil is as good as an empty list.
    pub fn items(&mut self, node: u32, source: &'t Source) -> Flow<Value> {
        match self.evaluate(node, source, &Value::Nil)? {
            items @ (Value::Nil | Value::List(_)) => match items.weigh() {
                Ok(_) => Ok(items),
                Err(why) => Err(self.fault(node, &format!("this list cannot be used: {why}"))),
            },
            other => Err(self.fault(
                node,
                &format!("`list` must give a list, but it gave {}", other.described()),
            )),
        }
    }

    /// Gives an item's score, or `None` for a veto.
    pub fn score(&mut self, node: u32, source: &'t Source, item: &Value) -> Flow<Option<f64>> {
        let score = match self.evaluate(node, source, item)? {
            Value::Number(score) if score.is_finite() => Some(score),
            Value::Nil | Value::Bool(false) => None,
            other => {
                return Err(self.fault(
                    node,
                    &format!("a score must be a finite number or nil, but it is {other}"),
                ));
            }
        };
        self.trace(node, || Traced::Scored(item.clone(), score));
        Ok(score)
    }

    /// Counts one round of a loop against the budget, which loops within loops could otherwise outrun.
    /// `nodes` is about how many the round looks at.
    pub fn spend_round(&mut self, node: u32, nodes: usize) -> Flow<()> {
        self.vm.charge(8 + nodes).map_err(|message| self.fault(node, &message))
    }

    fn mock(&mut self, node: u32, statuses: &[Status]) -> Flow {
        let ticks = &mut self.state.extras.entry(node).or_default().mock_ticks;
        let status = statuses[*ticks % statuses.len()];
        *ticks += 1;
        self.outcome(node, status, "its mock says to fault")
    }

    #[inline]
    pub(super) fn outcome(&mut self, node: u32, status: Status, fault: &str) -> Flow {
        match status {
            Status::Success => Ok(Outcome::Success),
            Status::Failure => Ok(Outcome::Failure),
            Status::Running => Ok(Outcome::Running),
            Status::Fault => Err(self.fault(node, fault)),
        }
    }
}
