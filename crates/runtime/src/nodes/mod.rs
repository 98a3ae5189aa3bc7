//! The rule of each kind of node, and nothing of the life cycle, which `tick::walk` owns.

mod branch;
mod guard;
mod length;
mod lists;
mod machine;
mod parallel;
mod quota;
mod random;
mod repeat;
mod rest;
mod sequence;
mod service;
mod simple;
mod timing;
mod utility;

pub(crate) use rest::rests_until;
pub(crate) use timing::{reset_by_events, reset_by_halt};

use crate::program::Step;
use crate::program::op::{Op, Outcome};
use crate::tick::{At, Flow, Tick, Walk};

/// Ticks a node by its rule.
#[inline(always)]
pub(crate) fn tick<const T: bool>(walk: &mut Walk<'_, T>, at: At) -> Flow {
    // Sequences and fallbacks are most of all inner nodes. Keeping the other rules out of line
    // keeps the stack frame of this path small.
    match &*walk.nodes[at.node as usize].op {
        Op::Ordered { go_on } => sequence::resuming(walk, at, *go_on),
        Op::Reactive { go_on } => sequence::reactive(walk, at, *go_on),
        _ => tick_other(walk, at),
    }
}

#[inline(never)]
fn tick_other<const T: bool>(walk: &mut Walk<'_, T>, at: At) -> Flow {
    match &*walk.nodes[at.node as usize].op {
        Op::Ordered { .. } | Op::Reactive { .. } | Op::Condition(_) => {
            unreachable!("these have quicker paths")
        }
        Op::Random { go_on } => random::order(walk, at, *go_on),
        Op::SequenceWithMemory => sequence::with_memory(walk, at),
        Op::Parallel(thresholds) => parallel::resuming(walk, at, thresholds),
        Op::ReactiveParallel(thresholds) => parallel::reactive(walk, at, thresholds),
        Op::IfThenElse => branch::if_then_else(walk, at),
        Op::WhileDoElse => branch::while_do_else(walk, at),
        Op::Utility { inertia, temperature } => utility::tick(walk, at, inertia, temperature),
        Op::Switch(key) => branch::switch(walk, at, key),
        Op::Machine => machine::machine(walk, at),
        Op::State(state) => machine::state(walk, at, state),
        Op::Transition(transition) => machine::transition(walk, at, transition),
        Op::Recast { success, failure } => Ok(match walk.visit(at.child())? {
            Outcome::Success => *success,
            Outcome::Failure => *failure,
            Outcome::Running => Outcome::Running,
        }),
        Op::Repeat { go_on, times } => repeat::tick(walk, at, *go_on, times.as_ref()),
        Op::Quota(quota) => quota::tick(walk, at, quota),
        Op::Cooldown(cooldown) => timing::cooldown(walk, at, cooldown),
        Op::Timeout(seconds) => timing::timeout(walk, at, seconds),
        Op::Delay(length) => timing::delay(walk, at, length),
        Op::Chance(probability) => random::chance(walk, at, probability),
        Op::Guard(guard) => guard::tick(walk, at, guard),
        Op::Service { call, every } => service::tick(walk, at, call, every),
        Op::ForEach { list, into, skip_failures } => {
            lists::for_each(walk, at, list, into, *skip_failures)
        }
        Op::PickBest(pick) => lists::pick_best(walk, at, pick),
        Op::Action(call) => simple::action(walk, at, call),
        Op::Subtree { args, .. } => simple::subtree(walk, at, args),
        Op::ChooseTree(key) => branch::choose_tree(walk, at, key),
        Op::Wait(length) => timing::wait(walk, at, length),
        Op::WaitForEvent { event, into } => simple::wait_for_event(walk, at, event, into.as_ref()),
        Op::Set { key, value } => simple::set(walk, at, key, value),
        Op::Log { message, value } => Ok(simple::log(walk, at, message, value.as_ref())),
        Op::Constant(outcome) => Ok(*outcome),
    }
}

/// A plain sequence or fallback finishes only when its one running child has, so the search for
/// children to halt can be skipped.
#[inline(always)]
pub(crate) fn may_leave_children_running(step: &Step) -> bool {
    step.has_aborting_guards || !matches!(*step.op, Op::Ordered { .. })
}

/// Lets go of what a node holds when a halt or a fault ends it. Its children have been halted.
pub(crate) fn interrupt(tick: &mut Tick<'_>, node: u32) {
    match &*tick.nodes[node as usize].op {
        Op::Action(call) if tick.is_running(node) => tick.halt_action(node, call),
        Op::Service { call, .. } => service::stop(tick, node, call),
        Op::Cooldown(cooldown) if cooldown.after_any_ending => {
            timing::start_cooling(tick, node, cooldown)
        }
        Op::State(state) => machine::leave(tick, node, state),
        Op::ForEach { .. } => lists::release(tick, node),
        _ => {}
    }
}
