//! What a tick asks of others: intents and tasks for the host, and events for the group. It all waits until the tick
//! is over.

use std::any::Any;
use std::ops::Range;

use crate::agent::State;
use crate::host::{Bindings, HostCall, Progress, Request};
use crate::{TaskId, Text, Value};

#[derive(Debug, Default)]
pub(crate) struct Outbox {
    pub(super) orders: Vec<Order>,
    /// The arguments of the orders, end to end, followed by those of a call in progress.
    pub(super) args: Vec<Value>,
    pub group_events: Vec<(Text, Value)>,
}

#[derive(Debug)]
pub(super) struct Order {
    pub kind: OrderKind,
    pub call: usize,
    pub args: Range<usize>,
    pub node: u32,
    /// Whether it is clean-up, which the host gets before the rest.
    pub goes_first: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum OrderKind {
    Intent,
    Start(TaskId),
    Cancel(TaskId),
}

impl Outbox {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.orders.is_empty() && self.group_events.is_empty()
    }

    /// Says where the arguments of the orders end.
    pub(super) fn args_end(&self) -> usize {
        self.orders.last().map_or(0, |order| order.args.end)
    }

    /// Gives the host the orders of the agent whose state this is, and forgets them.
    pub fn give_orders(&mut self, state: &mut State, bindings: &Bindings, host: &mut dyn Any) {
        for first in [true, false] {
            for order in self.orders.iter().filter(|order| order.goes_first == first) {
                let request =
                    Request { entity: state.entity, args: &self.args[order.args.clone()] };
                match (&bindings.calls[order.call], order.kind) {
                    (HostCall::Intent { apply, .. }, _) => apply(host, &request),
                    (HostCall::Task { cancel, .. }, OrderKind::Cancel(task)) => cancel(host, task),
                    (HostCall::Task { start, .. }, OrderKind::Start(task)) => {
                        let ending = match start(host, &request, task) {
                            Progress::Running => continue,
                            Progress::Completed(result) => Ok(result),
                            Progress::Failed(reason) => Err(reason),
                        };
                        // The task is open, so only a result that is past the limits can be refused.
                        let manifest = &bindings.manifest;
                        if let Err(why) = state.end_task(task, ending, manifest) {
                            _ = state.end_task(task, Err(why), manifest);
                        }
                    }
                    _ => {}
                }
            }
        }
        self.orders.clear();
        self.args.clear();
    }
}
