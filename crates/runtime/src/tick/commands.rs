//! Calls to the host: queries and moves at once, intents after the tick.

use std::ops::Range;

use super::{Phase, Tick};
use crate::host::{HostCall, PendingSearch, Request};
use crate::{LogKind, Traced, Value};

const ONLY_SEARCHES: &str = "searches, and no other calls, go through `start_search`";

/// The intents issued in this tick.
#[derive(Debug, Default)]
pub(crate) struct Intents {
    queue: Vec<Intent>,
    /// Their arguments, end to end, followed by those of a call in progress.
    args: Vec<Value>,
}

#[derive(Debug)]
struct Intent {
    call: usize,
    args: Range<usize>,
    node: u32,
    goes_first: bool,
}

impl Tick<'_> {
    /// Makes a query that takes no arguments, with none of the bookkeeping unless it is traced.
    #[inline]
    pub fn ask_host(&mut self, node: u32, call: usize) -> Result<Value, String> {
        match &self.bindings.calls[call] {
            HostCall::Query(answer) if self.state.trace.is_none() => {
                Ok(answer(&*self.host, &Request { entity: self.state.entity, args: &[] }))
            }
            _ => self.call_host(node, call, std::iter::empty()).flatten(),
        }
    }

    /// The outer error is the caller's mistake; the inner one is the host's refusal.
    pub fn call_host(
        &mut self,
        node: u32,
        call: usize,
        given: impl Iterator<Item = Value>,
    ) -> Result<Result<Value, String>, String> {
        let start = self.scratch.intents.args.len();
        let result = self.admit(call, given).and_then(|()| self.dispatch(node, call, start));
        if let Ok(result) = &result {
            let name = &self.bindings.manifest.calls[call].signature.name;
            if let Some(trace) = &mut self.state.trace {
                let args = self.scratch.intents.args[start..].to_vec();
                trace.detail(
                    node,
                    Traced::Called { name: name.as_str().into(), args, result: result.clone() },
                );
            }
            if let Err(reason) = result {
                self.log(node, LogKind::Refusal, &format!("`{name}` was refused: {reason}"));
            }
        }
        let Intents { queue, args } = &mut self.scratch.intents;
        args.truncate(queue.last().map_or(0, |intent| intent.args.end));
        result
    }

    /// Checks a search's arguments, and gives them with the search to run.
    pub fn start_search(
        &mut self,
        call: usize,
        given: impl Iterator<Item = Value>,
    ) -> Result<(Vec<Value>, PendingSearch), String> {
        let start = self.scratch.intents.args.len();
        let admitted = self.admit(call, given);
        let args = self.scratch.intents.args.split_off(start);
        let HostCall::Search(begin) = &self.bindings.calls[call] else {
            unreachable!("{ONLY_SEARCHES}")
        };
        admitted?;
        let job = begin(&*self.host, &Request { entity: self.state.entity, args: &args });
        Ok((args, job))
    }

    fn admit(&mut self, call: usize, mut given: impl Iterator<Item = Value>) -> Result<(), String> {
        let signature = &self.bindings.manifest.calls[call].signature;
        for param in &signature.params {
            let value = param.admit(given.next().unwrap_or_default());
            self.scratch.intents.args.push(
                value.map_err(|misfit| format!("in `{}`, {}", signature.name, misfit.message))?,
            );
        }
        if given.any(|extra| !extra.is_nil()) {
            return Err(format!(
                "`{}` was given more arguments than the {} it takes",
                signature.name,
                signature.params.len()
            ));
        }
        Ok(())
    }

    fn dispatch(
        &mut self,
        node: u32,
        call: usize,
        start: usize,
    ) -> Result<Result<Value, String>, String> {
        let Intents { queue, args } = &mut self.scratch.intents;
        let request = Request { entity: self.state.entity, args: &args[start..] };
        let name = &self.bindings.manifest.calls[call].signature.name;
        let verdict = match (&self.bindings.calls[call], self.phase) {
            (HostCall::Query(answer), _) => return Ok(Ok(answer(&*self.host, &request))),
            (HostCall::Search(_), _) => unreachable!("{ONLY_SEARCHES}"),
            (_, Phase::Asking) => {
                return Err(format!("`{name}` changes the world, which only an action may do"));
            }
            (HostCall::Move(_), Phase::CleaningUp) => {
                return Err(format!("`{name}` is a move, and clean-up may issue only intents"));
            }
            (HostCall::Move(apply), Phase::Acting) => {
                apply(self.host, &request).inspect(|()| self.moved = true)
            }
            (HostCall::Intent { check, .. }, phase) => check(&*self.host, &request).inspect(|()| {
                queue.push(Intent {
                    call,
                    args: start..args.len(),
                    node,
                    goes_first: phase == Phase::CleaningUp,
                });
            }),
        };
        Ok(verdict.map(|()| Value::Bool(true)))
    }

    /// Runs a leaf's clean-up. Whatever that leaf asked for earlier in this tick moves ahead with
    /// it, or a "walk" would be applied after the "stop" that was meant to end it.
    pub fn cleaning_up(&mut self, node: u32, clean: impl FnOnce(&mut Self)) {
        let issued = self.scratch.intents.queue.len();
        self.phase = Phase::CleaningUp;
        self.scratch.writes.begin_clean_up();
        clean(self);
        let queue = &mut self.scratch.intents.queue;
        if queue.len() > issued {
            queue
                .iter_mut()
                .filter(|intent| intent.node == node)
                .for_each(|intent| intent.goes_first = true);
        }
    }

    #[inline]
    pub fn apply_intents(&mut self) {
        let Intents { queue, args } = &mut self.scratch.intents;
        if queue.is_empty() {
            return;
        }
        for first in [true, false] {
            for intent in queue.iter().filter(|intent| intent.goes_first == first) {
                if let HostCall::Intent { apply, .. } = &self.bindings.calls[intent.call] {
                    apply(
                        self.host,
                        &Request { entity: self.state.entity, args: &args[intent.args.clone()] },
                    );
                }
            }
        }
        queue.clear();
        args.clear();
    }
}
