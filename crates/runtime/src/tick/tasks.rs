//! A node's task: an order that runs until the host ends it, or a halt cancels it.

use super::outbox::{Order, OrderKind};
use super::{Flow, Tick};
use crate::program::op::{Call, Outcome};
use crate::trace::Act;
use crate::{Text, Traced, Value};

/// What has become of a node's task.
pub(crate) enum TaskState {
    /// The node has no task.
    None,
    Running,
    Ended(Result<Value, String>),
}

impl<'t> Tick<'t> {
    /// Ticks an action that is nothing but the host's call at `task`.
    pub(super) fn run_task_leaf(&mut self, node: u32, call: &'t Call, task: usize) -> Flow {
        match self.poll_task(node) {
            TaskState::Running => Ok(Outcome::Running),
            TaskState::Ended(Err(_)) => Ok(Outcome::Failure),
            TaskState::Ended(Ok(result)) => {
                if let Some(key) = &call.into {
                    self.write(node, key, result)?;
                }
                Ok(Outcome::Success)
            }
            TaskState::None => {
                let params = &self.bindings.manifest.calls[task].signature.params;
                let args: Result<Vec<_>, _> =
                    params.iter().map(|param| self.argument(node, call, &param.name)).collect();
                match args.and_then(|args| self.call_host(node, task, args.into_iter())) {
                    Ok(_) => Ok(Outcome::Running),
                    Err(mistake) => Err(self.fault(node, &mistake)),
                }
            }
        }
    }

    /// Opens a task whose arguments are in the outbox from `first_argument` on.
    pub(super) fn start_task(&mut self, node: u32, call: usize, first_argument: usize) {
        self.cancel_task(node);
        let entity = self.state.entity;
        let tasks = &mut self.state.rare().tasks;
        let serial = tasks.start(self.agent.birth, node, call);
        let kind = OrderKind::Start(tasks.id(entity, serial));
        let outbox = &mut self.scratch.outbox;
        let args = first_argument..outbox.args.len();
        outbox.orders.push(Order { kind, call, args, node, goes_first: false });
    }

    /// Gives the place among the host's calls of the node's task, and whether it is still running.
    #[inline]
    pub fn open_task(&self, node: u32) -> Option<(usize, bool)> {
        let task = self.state.rare.as_ref()?.tasks.of(node)?;
        Some((task.call, task.ending.is_none()))
    }

    /// Says how the node's task stands. An ending is given only once.
    pub fn poll_task(&mut self, node: u32) -> TaskState {
        let Some((call, _)) = self.open_task(node) else { return TaskState::None };
        let tasks = &mut self.state.rare().tasks;
        let Some(ending) = tasks.of(node).and_then(|task| task.ending.clone()) else {
            return TaskState::Running;
        };
        tasks.take(node);
        self.note_act(|| Act::Poll);
        let name = self.call_name(call);
        self.trace(node, || Traced::TaskEnded(name, ending.clone()));
        TaskState::Ended(ending)
    }

    /// Gives up the node's task, if it has one. The host is told only of one that it has started and not ended.
    #[inline]
    pub fn cancel_task(&mut self, node: u32) {
        let task = self.state.rare.as_mut().and_then(|rare| rare.tasks.take(node));
        if let Some(task) = task.filter(|task| task.ending.is_none()) {
            self.queue_cancel(node, task.call, task.serial);
        }
    }

    pub(super) fn queue_cancel(&mut self, node: u32, call: usize, serial: u32) {
        let name = self.call_name(call);
        self.trace(node, || Traced::TaskCancelled(name));
        let entity = self.state.entity;
        let tasks = &mut self.state.rare().tasks;
        tasks.note_cancelled(serial);
        let task = tasks.id(entity, serial);
        let outbox = &mut self.scratch.outbox;
        if let Some(start) =
            outbox.orders.iter().position(|order| order.kind == OrderKind::Start(task))
        {
            outbox.orders.remove(start);
            return;
        }
        let no_args = outbox.args_end()..outbox.args_end();
        let kind = OrderKind::Cancel(task);
        outbox.orders.push(Order { kind, call, args: no_args, node, goes_first: true });
    }

    fn call_name(&self, call: usize) -> Text {
        self.bindings.manifest.calls[call].signature.name.as_str().into()
    }
}
