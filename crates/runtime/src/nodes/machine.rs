//! `StateMachine`, `State` and `Transition`.
//!
//! The machine's cell has the state that it is in as `child`, and the flags below in `count`. A state's `count` is 1
//! from its `enter` until its `exit`. A state that takes a transition succeeds.

use crate::program::NO_NODE;
use crate::program::op::Outcome::{self, Failure, Running, Success};
use crate::program::op::{Call, Op, State, Test, Transition};
use crate::tick::{At, Flow, Phase, Tick, Walk};

/// A transition has been taken in this tick. No more are asked before a body, so that an event is used once and a
/// ring of states cannot spin.
const HOPPED: u32 = 1;
/// The state that has just ended did so by a transition, before or after its body.
const LEFT_BEFORE: u32 = 2;
const LEFT_AFTER: u32 = 4;

pub(super) fn machine<const T: bool>(walk: &mut Walk<'_, T>, at: At) -> Flow {
    let current = walk.cell(at.node).child;
    let first = || {
        walk.children(at.node).find(|&child| matches!(*walk.nodes[child as usize].op, Op::State(_)))
    };
    let Some(current) = (if at.fresh || current == NO_NODE { first() } else { Some(current) })
    else {
        return Ok(Failure);
    };
    walk.cell(at.node).child = current;
    walk.cell(at.node).count = 0;
    let began = walk.stamp();
    if take_transition(walk, at.node, at.node, None)? {
        walk.cell(at.node).count = HOPPED;
        let target = walk.cell(at.node).child;
        walk.give_way_to(at.node, target, began)?;
    }
    loop {
        let state = walk.cell(at.node).child;
        let outcome = walk.switch_to(at.node, state)?;
        match std::mem::replace(&mut walk.cell(at.node).count, HOPPED) {
            flags if flags & LEFT_BEFORE != 0 => {}
            flags if flags & LEFT_AFTER != 0 => return Ok(Running),
            _ => return Ok(outcome),
        }
    }
}

pub(super) fn state<'t, const T: bool>(walk: &mut Walk<'t, T>, at: At, state: &'t State) -> Flow {
    let machine = walk.program.origins[at.node as usize].parent;
    if at.fresh {
        walk.cell(at.node).count = 1;
        if let Some(enter) = &state.enter {
            run_whole(walk, at.node, enter, Phase::Acting)?;
        }
    }
    // A transition may store its event's payload for the next state, which this one's clean-up must leave alone.
    let mut began = walk.stamp();
    let (left, outcome) = if walk.cell(machine).count & HOPPED == 0
        && take_transition(walk, machine, at.node, None)?
    {
        (LEFT_BEFORE, Success)
    } else {
        let body = walk
            .children(at.node)
            .find(|&child| !matches!(*walk.nodes[child as usize].op, Op::Transition(_)));
        let ending = body.map_or(Ok(Running), |body| walk.visit(body))?;
        began = walk.stamp();
        match ending {
            Running => return Ok(Running),
            ending if take_transition(walk, machine, at.node, Some(ending))? => {
                (LEFT_AFTER, Success)
            }
            ending => (0, ending),
        }
    };
    walk.cell(machine).count |= left;
    walk.displace(began, |tick| tick.halt_children(at.node, None))?;
    walk.displace(began, |tick| leave(tick, at.node, state))?;
    Ok(outcome)
}

/// Runs a state's `exit`, if it is owed.
pub(super) fn leave<'t>(tick: &mut Tick<'t>, node: u32, state: &'t State) {
    if let (1, Some(exit)) = (std::mem::take(&mut tick.cell(node).count), &state.exit) {
        // A fault in it is kept on the agent, where the caller finds it.
        tick.cleaning_up(node, |tick| _ = run_whole(tick, node, exit, Phase::CleaningUp));
    }
}

fn run_whole<'t>(tick: &mut Tick<'t>, node: u32, call: &'t Call, phase: Phase) -> Flow<()> {
    if tick.act_in(phase, node, call, true)? != Running {
        return Ok(());
    }
    tick.halt_action(node, call);
    Err(tick.fault(node, "a state's `enter` and `exit` must end in the tick that they start in; put longer work in its body"))
}

/// Asks the transitions under `owner` that are for this `ending` of a body, or with none for before it, and
/// points the machine at the target of the first that holds.
fn take_transition<const T: bool>(
    walk: &mut Walk<'_, T>,
    machine: u32,
    owner: u32,
    ending: Option<Outcome>,
) -> Flow<bool> {
    for child in walk.children(owner) {
        let Op::Transition(transition) = &*walk.nodes[child as usize].op else { continue };
        let program = walk.program;
        let is_target = |&state: &u32| {
            matches!(*program.nodes[state as usize].op, Op::State(_))
                && program.source(state).name.as_ref() == Some(&transition.to)
        };
        let is_due =
            ending.map_or(transition.after.is_empty(), |ending| transition.after.contains(&ending));
        if is_due
            && !(owner == machine && is_target(&walk.cell(machine).child))
            && walk.visit(child)? == Success
        {
            walk.cell(machine).child =
                walk.children(machine).find(is_target).unwrap_or(walk.cell(machine).child);
            return Ok(true);
        }
    }
    Ok(false)
}

pub(super) fn transition<'t>(tick: &mut Tick<'t>, at: At, transition: &'t Transition) -> Flow {
    let holds = match &transition.test {
        Some(Test::Condition(call)) => tick.ask(at.node, call)?,
        Some(Test::Event { name, into }) => {
            super::simple::receive(tick, at.node, name, into.as_ref())?
        }
        None => true,
    };
    Ok(Outcome::of(holds))
}
