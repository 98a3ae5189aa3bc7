//! Calls to the host: queries and moves at once, intents and tasks after the tick.

use super::outbox::{Order, OrderKind};
use super::{Phase, Tick};
use crate::host::{HostCall, PendingSearch, Request};
use crate::trace::Act;
use crate::{CallKind, LogKind, Traced, Value};

const ONLY_SEARCHES: &str = "searches, and no other calls, go through `start_search`";

impl Tick<'_> {
    /// Makes a query that takes no arguments, with none of the bookkeeping. That cannot be done for a traced agent.
    #[inline]
    pub fn ask_untraced(&mut self, call: usize) -> Option<Value> {
        let HostCall::Query(answer) = &self.bindings.calls[call] else { return None };
        if self.state.trace.is_some() {
            return None;
        }
        self.work += 1;
        Some(answer(self.host.get(), &Request { entity: self.state.entity, args: &[] }))
    }

    /// The outer error is the caller's mistake; the inner one is the host's refusal.
    pub fn call_host(
        &mut self,
        node: u32,
        call: usize,
        given: impl Iterator<Item = Value>,
    ) -> Result<Result<Value, String>, String> {
        self.work += 1;
        let start = self.scratch.outbox.args.len();
        let mut result = self.admit(call, given).and_then(|()| self.dispatch(node, call, start));
        if let Ok(Err(reason)) = &result
            && let Some(message) = crate::host::fault_in(reason)
        {
            result = Err(message.to_owned());
        }
        if let Ok(result) = &result {
            let name = &self.bindings.manifest.calls[call].signature.name;
            if let Some(trace) = &mut self.state.trace {
                let args = self.scratch.outbox.args[start..].to_vec();
                trace.detail(
                    node,
                    Traced::Called { name: name.as_str().into(), args, result: result.clone() },
                );
            }
            if let Err(reason) = result {
                let verb = if self.bindings.manifest.calls[call].kind.is_command() {
                    "was refused"
                } else {
                    "failed"
                };
                self.log(node, LogKind::Refusal, &format!("`{name}` {verb}: {reason}"));
            }
        }
        let outbox = &mut self.scratch.outbox;
        outbox.args.truncate(outbox.args_end());
        result
    }

    /// Checks a search's arguments, and gives them with the search to run.
    pub fn start_search(
        &mut self,
        call: usize,
        given: impl Iterator<Item = Value>,
    ) -> Result<(Vec<Value>, PendingSearch), String> {
        let start = self.scratch.outbox.args.len();
        let admitted = self.admit(call, given);
        let args = self.scratch.outbox.args.split_off(start);
        let HostCall::Search(begin) = &self.bindings.calls[call] else {
            unreachable!("{ONLY_SEARCHES}")
        };
        admitted?;
        if let Some(found) = self.ask_stand_in(call, &args)? {
            return Ok((args, Box::new(|_| found)));
        }
        let job = begin(self.host.get(), &Request { entity: self.state.entity, args: &args });
        Ok((args, job))
    }

    fn admit(&mut self, call: usize, mut given: impl Iterator<Item = Value>) -> Result<(), String> {
        let signature = &self.bindings.manifest.calls[call].signature;
        for param in &signature.params {
            let value = param.admit(given.next().unwrap_or_default());
            self.scratch.outbox.args.push(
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
        if self.tape().is_some()
            && let Some(settled) = self.offer_to_tape(call, start)?
        {
            return Ok(settled);
        }
        let outbox = &mut self.scratch.outbox;
        let request = Request { entity: self.state.entity, args: &outbox.args[start..] };
        let name = &self.bindings.manifest.calls[call].signature.name;
        let verdict = match (&self.bindings.calls[call], self.phase) {
            (HostCall::Query(answer), _) => return Ok(Ok(answer(self.host.get(), &request))),
            (HostCall::FallibleQuery(answer), _) => return Ok(answer(self.host.get(), &request)),
            (HostCall::Search(_), _) => unreachable!("{ONLY_SEARCHES}"),
            (_, Phase::Asking) => {
                return Err(format!("`{name}` changes the world, which only an action may do"));
            }
            (HostCall::Move(_), Phase::CleaningUp) => {
                return Err(format!("`{name}` is a move, and clean-up may issue only intents"));
            }
            (HostCall::Task { .. }, Phase::CleaningUp) => {
                return Err(format!("`{name}` is a task, and clean-up may issue only intents"));
            }
            (HostCall::Move(apply), Phase::Acting) => {
                let host = self.host.get_mut().ok_or_else(|| {
                    format!(
                        "`{name}` is a move, which changes the world at once, and this agent is being ticked along with others; the game should make it an intent or a task"
                    )
                })?;
                let verdict = apply(host, &request);
                if verdict.is_ok() {
                    self.moved = true;
                    self.note_change(1);
                }
                verdict
            }
            (HostCall::Task { .. }, Phase::Acting) => {
                self.start_task(node, call, start);
                Ok(())
            }
            (HostCall::Intent { check, .. }, phase) => {
                let verdict = check(self.host.get(), &request);
                if verdict.is_ok() {
                    let args = start..outbox.args.len();
                    let goes_first = phase == Phase::CleaningUp;
                    outbox.orders.push(Order {
                        kind: OrderKind::Intent,
                        call,
                        args,
                        node,
                        goes_first,
                    });
                }
                verdict
            }
        };
        Ok(verdict.map(|()| Value::Bool(true)))
    }

    /// Notes a command, and gives the stand-in's answer to a query or its refusal of a command. The arguments are in the
    /// outbox from `start` on.
    fn offer_to_tape(
        &mut self,
        call: usize,
        start: usize,
    ) -> Result<Option<Result<Value, String>>, String> {
        let info = &self.bindings.manifest.calls[call];
        let is_command = info.kind.is_command();
        if is_command {
            let args = &self.scratch.outbox.args[start..];
            self.note_act(|| Act::Command(info.signature.name.as_str().into(), args.to_vec()));
        }
        // A command in a condition is the script's mistake, whatever the game would say.
        if self.stand_in().is_none() || (is_command && self.phase == Phase::Asking) {
            return Ok(None);
        }
        let args = self.scratch.outbox.args[start..].to_vec();
        Ok(self.ask_stand_in(call, &args)?.filter(|result| !is_command || result.is_err()))
    }

    /// Gives `None` if the call is to go to the game, and an error if nobody can answer it.
    fn ask_stand_in(
        &mut self,
        call: usize,
        args: &[Value],
    ) -> Result<Option<Result<Value, String>>, String> {
        let info = &self.bindings.manifest.calls[call];
        let name = &info.signature.name;
        let changes = self.tape().map_or(0, |tape| tape.changes.len() as u32);
        let entries = self.entries_so_far();
        let Some(stand_in) = self.stand_in() else { return Ok(None) };
        if let Some(recorded) = stand_in.recorded_call(name, args, changes) {
            return Ok(Some(recorded));
        } else if info.kind == CallKind::Move {
            stand_in.go_astray();
        }
        match stand_in.given(name, args) {
            Some(given) => {
                self.note_supplied(self.current.map_or(0, |(node, _)| node), name, args);
                Ok(Some(given.result))
            }
            None if stand_in.has_game || info.kind.is_command() => Ok(None),
            None => Err(stand_in.give_up(name, args, entries)),
        }
    }

    /// Runs a leaf's clean-up. Whatever that leaf asked for earlier in this tick moves ahead with
    /// it, or a "walk" would be applied after the "stop" that was meant to end it.
    pub fn cleaning_up(&mut self, node: u32, clean: impl FnOnce(&mut Self)) {
        let issued = self.scratch.outbox.orders.len();
        self.phase = Phase::CleaningUp;
        self.scratch.writes.begin_clean_up();
        clean(self);
        let orders = &mut self.scratch.outbox.orders;
        if orders.len() > issued {
            for order in orders.iter_mut().filter(|order| order.node == node) {
                order.goes_first |= order.kind == OrderKind::Intent;
            }
        }
    }
}
