//! Lua actions: each run is a coroutine, with its clean-up kept beside it.
//!
//! The coroutine's body is `xpcall`, so no error ever kills it. In a coroutine that the hook has
//! killed the hook no longer fires, yet clearing its stack would run any `__close` left on it.

use mlua::{Function, MultiValue, Thread};

use super::{Bound, ScriptError, Vm};
use crate::clock::{Nanos, has_elapsed};
use crate::program::op::{Call, Outcome};
use crate::tick::{Flow, Tick};
use crate::{Traced, log::Log};

/// An action that has yielded.
#[derive(Debug)]
pub(crate) struct Run {
    thread: Thread,
    pub(super) pending: Pending,
}

impl Run {
    /// Gives the start and the length of the `ctx:wait` that it is in.
    pub fn wait(&self) -> Option<(Nanos, f64)> {
        self.pending.wait
    }
}

/// What an action has asked `ctx` for.
#[derive(Debug, Default)]
pub(super) struct Pending {
    /// The clean-up functions, each with whether it is only for a halt.
    pub cleanups: Vec<(Function, bool)>,
    /// The start and length of a `ctx:wait`, during which there is no need to resume.
    pub wait: Option<(Nanos, f64)>,
    /// Where its error arose, if it has had one.
    pub traceback: String,
}

impl Vm {
    /// Starts the node's action, or resumes it if it has a run.
    pub fn act(&self, tick: &mut Tick<'_>, node: u32, call: &Call) -> Flow {
        let now = tick.state.now;
        let asleep = |run: &Run| {
            run.pending.wait.is_some_and(|(start, length)| !has_elapsed(now, start, length))
        };
        let awaits_task = tick.open_task(node).is_some_and(|(_, is_running)| is_running);
        if awaits_task || tick.state.runs.get(&node).is_some_and(asleep) {
            return Ok(Outcome::Running);
        }
        let (run, fresh) = match tick.state.runs.remove(&node) {
            Some(run) => (Ok(run), false),
            None => (self.start(), true),
        };
        let Run { thread, mut pending } =
            self.checked(run, call).map_err(|error| tick.script_fault(node, &error))?;
        pending.wait = None;
        self.shared.pending.replace(pending);
        let results = self.run(tick, call, |bound| self.resume(&thread, fresh.then_some(bound)));
        let pending = self.shared.pending.take();
        if results.is_ok() && thread.is_resumable() {
            tick.state.runs.insert(node, Run { thread, pending });
            return Ok(Outcome::Running);
        }
        let ending = results.and_then(|results| self.ending(results, call));
        if ending.is_ok() {
            self.idle_threads.borrow_mut().push(thread);
        }
        let flow = match ending {
            Ok((outcome, reason)) => {
                if let Some(reason) = reason {
                    tick.trace(node, || Traced::Reason(reason));
                }
                Ok(outcome)
            }
            Err(error) => Err(tick.script_fault(node, &error)),
        };
        self.clean_up(tick, node, pending, false);
        tick.check().and(flow)
    }

    /// The coroutine is dropped, not closed: none of its own code runs again.
    pub fn halt(&self, tick: &mut Tick<'_>, node: u32) {
        if let Some(run) = tick.state.runs.remove(&node) {
            self.clean_up(tick, node, run.pending, true);
        }
    }

    /// Gives what the action returned, or nothing if it yielded.
    fn resume(&self, thread: &Thread, starting: Option<&Bound>) -> mlua::Result<MultiValue> {
        let handler = &self.shared.tools()?.note_traceback;
        let mut results: MultiValue = self.shared.meter.on_thread(thread, || match starting {
            Some(bound) => thread.resume((&bound.function, handler, &self.facade.ctx, &bound.args)),
            None => thread.resume(()),
        })?;
        if thread.is_resumable() || results.pop_front() == Some(mlua::Value::Boolean(true)) {
            return Ok(results);
        }
        let message = match results.pop_front() {
            Some(mlua::Value::Error(error)) => return Err(*error),
            Some(mlua::Value::String(message)) => message.to_string_lossy(),
            other => {
                let shown: mlua::LuaString =
                    self.shared.tools()?.shown.call(other.unwrap_or_default())?;
                format!("`error` was called with {}", shown.display())
            }
        };
        Err(match &*self.shared.pending.borrow().traceback {
            // Lua calls no handler for an allocation that was refused.
            "" if message == "not enough memory" => mlua::Error::MemoryError(message),
            traceback => mlua::Error::RuntimeError(format!("{message}\n{traceback}")),
        })
    }

    fn start(&self) -> mlua::Result<Run> {
        let function = self.shared.tools()?.xpcall.clone();
        let idle = self.idle_threads.borrow_mut().pop();
        let thread = match idle {
            Some(thread) => thread.reset(function).map(|()| thread)?,
            None => self.lua.create_thread(function)?,
        };
        Ok(Run { thread, pending: Pending::default() })
    }

    fn ending(
        &self,
        results: MultiValue,
        call: &Call,
    ) -> Result<(Outcome, Option<String>), Box<ScriptError>> {
        let outcome = match results.front() {
            None | Some(mlua::Value::Boolean(true)) => Outcome::Success,
            Some(mlua::Value::Boolean(false) | mlua::Value::Nil) => Outcome::Failure,
            Some(other) => {
                let message = format!(
                    "an action returns nothing or true to succeed, and false or nil to fail, but this one returned {}",
                    self.shared.show(&self.lua, other)
                );
                return Err(self.blame(&mlua::Error::RuntimeError(message), call));
            }
        };
        let reason = results.get(1).filter(|reason| !reason.is_nil()).map(|reason| {
            match reason.as_string() {
                Some(text) => Log::clip(&text.to_string_lossy()),
                None => self.shared.show(&self.lua, reason),
            }
        });
        Ok((outcome, reason))
    }

    /// An error in one clean-up faults the agent, and the others still run.
    fn clean_up(&self, tick: &mut Tick<'_>, node: u32, pending: Pending, halted: bool) {
        let Some((_, call)) = tick.current.filter(|_| !pending.cleanups.is_empty()) else { return };
        tick.cleaning_up(node, |tick| {
            for (cleanup, _) in
                pending.cleanups.iter().rev().filter(|&&(_, only_on_halt)| halted || !only_on_halt)
            {
                if let Err(error) = self.run(tick, call, |_| cleanup.call::<()>(())) {
                    tick.script_fault(node, &error);
                }
                if self.shared.meter.has_stopped() {
                    break;
                }
            }
        });
    }
}
