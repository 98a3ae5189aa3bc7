//! How a tick begins: the clock moves on, the events come, and the agent catches up with what it has missed.

use std::time::Duration;

use super::{Tick, Walk};
use crate::agent::Owed;
use crate::clock::nanos;
use crate::limits::MAX_EVENTS;
use crate::program::op::{Op, Target};
use crate::{LogKind, Status, Traced, nodes};

impl Tick<'_> {
    /// Ticks the tree once. What it asks of the host is left in the outbox. Also gives the work that it took.
    #[inline]
    pub fn run(mut self, dt: Duration) -> (Status, u64) {
        if let Some(status) = self.prepare(dt) {
            return (status, self.work);
        }
        match self.state.trace {
            Some(_) => Walk::<true>(self).visit_root(),
            None => Walk::<false>(self).visit_root(),
        }
    }

    /// Gives the tick's status if the tree is not to be visited.
    #[inline]
    fn prepare(&mut self, dt: Duration) -> Option<Status> {
        let state = &mut *self.state;
        if let Some(trace) = &mut state.trace {
            if state.fault.is_none()
                && trace.tape.as_mut().is_some_and(|tape| tape.holds_back_tick())
            {
                return Some(Status::Running);
            }
            trace.clear();
            if state.fault.is_none() {
                trace.begin_step();
            }
        }
        if state.fault.is_some() {
            return Some(Status::Fault);
        }
        if state.rare.is_some() {
            self.catch_up();
        }
        let state = &mut *self.state;
        state.dt = nanos(dt);
        if std::mem::replace(&mut state.has_ticked, true) {
            state.now = state.now.saturating_add(state.dt);
        }
        self.scratch.heard.clear();
        state.events.clear();
        if !state.inbox.is_empty() {
            self.open_inbox();
        }
        self.state.fault.is_some().then_some(Status::Fault)
    }

    fn open_inbox(&mut self) {
        let state = &mut *self.state;
        std::mem::swap(&mut state.events, &mut state.inbox);
        if let Some(trace) = &mut state.trace {
            for (name, payload) in &state.events {
                trace.detail(0, Traced::Event(name.clone(), payload.clone()));
            }
        }
        nodes::reset_by_events(self);
    }

    /// Takes in the group's writes, and does any clean-up that a loaded game owes.
    pub fn catch_up(&mut self) {
        let Some(rare) = &mut self.state.rare else { return };
        let owed = std::mem::take(&mut rare.owed);
        let dropped = std::mem::take(&mut rare.dropped_events);
        if let (Some(group), Some(member)) = (&self.group, &mut rare.membership) {
            for slot in group.update(member, self.program, &mut self.state.blackboard) {
                let name = &self.program.slots[slot as usize].key.name;
                let value = self.state.blackboard.get(slot).clone();
                self.trace(0, || Traced::GroupWrote(name.as_str().into(), value));
            }
        }
        if dropped > 0 {
            let notice = format!(
                "{dropped} events were dropped, since only {MAX_EVENTS} can wait for one tick"
            );
            self.log(0, LogKind::Refusal, &notice);
        }
        for item in owed {
            self.do_owed(item);
        }
    }

    fn do_owed(&mut self, owed: Owed) {
        match owed {
            Owed::Interrupt { node } => match &*self.nodes[node as usize].op {
                Op::Action(call) | Op::Service { call, .. }
                    if matches!(call.target, Target::Rust(_)) =>
                {
                    self.halt_action(node, call)
                }
                Op::State(_) => nodes::interrupt(self, node),
                _ => {}
            },
            Owed::Cancel { call, serial } => self.queue_cancel(0, call, serial),
            Owed::Lua { node, clean_up } => self.vm.run_saved(self, node, &clean_up),
        }
    }
}
