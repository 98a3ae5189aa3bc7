//! What a leaf written in Rust can reach: the same things as `ctx` in Lua.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use rand::RngExt;

use crate::clock::seconds;
use crate::program::op::Call;
use crate::suggest::with_hint;
use crate::tick::{Phase, TaskState, Tick};
use crate::trace::Act;
use crate::{CallKind, Drawing, LogKind, Status, Value};

/// The context of a condition, list or score.
///
/// A mistake, such as using an undeclared key, faults the agent once the leaf returns. Until then
/// the call gives nil or does nothing.
pub struct Leaf<'a, 't, H> {
    tick: &'a mut Tick<'t>,
    node: u32,
    call: &'t Call,
    host: PhantomData<fn(&H)>,
}

impl<'a, 't, H: 'static> Leaf<'a, 't, H> {
    #[inline]
    pub(super) fn new(tick: &'a mut Tick<'t>, node: u32, call: &'t Call) -> Self {
        Self { tick, node, call, host: PhantomData }
    }

    /// Gives the game, for reading.
    #[inline]
    pub fn host(&self) -> &H {
        self.tick.host.downcast().expect(super::SAME_HOST)
    }

    /// Gives this agent's [entity](crate::Spawn::entity).
    #[inline]
    pub fn entity(&self) -> u64 {
        self.tick.state.entity
    }

    /// Gives this agent's [profile](crate::Spawn::profile).
    pub fn profile(&self) -> &Value {
        &self.tick.state.profile
    }

    /// Gives the game seconds since this agent's first tick.
    pub fn time(&self) -> f64 {
        seconds(self.tick.state.now)
    }

    /// Gives the game seconds since the previous tick.
    pub fn dt(&self) -> f64 {
        seconds(self.tick.state.dt)
    }

    /// Gives the argument that the tree gives for a parameter.
    pub fn arg(&mut self, name: &str) -> Value {
        self.tick.note_act(|| Act::Argument(name.into()));
        let found = self.tick.argument(self.node, self.call, name);
        self.or_fault(found)
    }

    /// Reads a blackboard key.
    pub fn get(&mut self, key: &str) -> Value {
        let found = self.tick.read_named(self.node, key);
        self.or_fault(found)
    }

    /// Writes a blackboard key.
    pub fn set(&mut self, key: &str, value: impl Into<Value>) {
        let done = self.tick.write_named(self.node, key, value.into());
        self.or_fault(done);
    }

    /// Reads what this node [remembered](Self::remember).
    pub fn recall(&self, name: &str) -> Value {
        let value = self.tick.recall(self.node, name);
        self.tick.note_act(|| Act::Recall(name.into(), value.clone()));
        value
    }

    /// Keeps a value for this agent and node, through halts, reloads and saves.
    pub fn remember(&mut self, name: &str, value: impl Into<Value>) {
        let done = self.tick.remember(self.node, name, value.into());
        self.or_fault(done);
    }

    /// Gives the payload of an event that came for this tick. Of several, it is the last.
    pub fn event(&self, name: &str) -> Option<&Value> {
        self.note_heard(name);
        self.tick.state.event(name)
    }

    /// Gives the payloads of all the events of this name that came for this tick, in order.
    pub fn events(&self, name: &str) -> impl Iterator<Item = &Value> {
        self.note_heard(name);
        self.tick.state.events_named(name)
    }

    fn note_heard(&self, name: &str) {
        let payloads = || self.tick.state.events_named(name).cloned().collect();
        self.tick.note_act(|| Act::Hear(name.into(), payloads()));
    }

    /// Sends this agent an event for its next tick.
    pub fn emit(&mut self, name: &str, payload: impl Into<Value>) {
        let done = self.tick.emit(self.node, name, payload.into(), false);
        self.or_fault(done);
    }

    /// Sends an event to every agent of this one's group, itself included.
    pub fn emit_group(&mut self, name: &str, payload: impl Into<Value>) {
        let done = self.tick.emit(self.node, name, payload.into(), true);
        self.or_fault(done);
    }

    /// Keeps a drawing with this tick's trace. `drawing` is called only if the agent is being traced.
    #[inline]
    pub fn draw(&mut self, drawing: impl FnOnce() -> Drawing) {
        if let Some(trace) = &mut self.tick.state.trace {
            let drawing = drawing();
            if let Some(tape) = trace.tape.as_ref().filter(|_| drawing.is_finite()) {
                tape.note_act(|| Act::Draw(Box::new(drawing.clone())));
            }
            trace.draw(self.node, drawing);
        }
    }

    /// Draws a number from 0 up to 1, from this agent's own seeded stream.
    pub fn random(&mut self) -> f64 {
        self.tick.state.rng.random()
    }

    /// Writes a line to the log.
    pub fn log(&mut self, text: &str) {
        self.tick.note_act(|| Act::Log(text.to_owned()));
        self.tick.log(self.node, LogKind::Print, text);
    }

    /// Stops the agent with this message once the leaf returns.
    pub fn fault(&mut self, message: &str) -> Status {
        self.tick.note_act(|| Act::Fault(message.to_owned()));
        self.tick.fault(self.node, message);
        Status::Fault
    }

    fn or_fault<T: Default>(&mut self, result: Result<T, String>) -> T {
        result.unwrap_or_else(|message| {
            self.fault(&message);
            T::default()
        })
    }
}

/// The context of an action: a [`Leaf`] that may also change the world.
pub struct Action<'a, 't, H> {
    leaf: Leaf<'a, 't, H>,
    fresh: bool,
}

/// What became of a command.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Answer {
    /// The move was made, the intent will apply after the tick, or the task has been completed.
    Accepted,
    /// The host refused, or failed the task, for this reason.
    Refused(String),
    /// This tick's move has been made, or the task is still running. Return running, and ask again on the next.
    NextTick,
}

/// Success, failure or running, for an action that is nothing but one command.
impl From<Answer> for Status {
    fn from(answer: Answer) -> Self {
        match answer {
            Answer::Accepted => Self::Success,
            Answer::Refused(_) => Self::Failure,
            Answer::NextTick => Self::Running,
        }
    }
}

impl<'a, 't, H: 'static> Action<'a, 't, H> {
    #[inline]
    pub(super) fn new(leaf: Leaf<'a, 't, H>, fresh: bool) -> Self {
        Self { leaf, fresh }
    }

    /// Whether this is the first tick of a run.
    pub fn is_starting(&self) -> bool {
        self.fresh
    }

    /// Gives the game, to change directly. Such changes are not traced, and clean-up does not go first:
    /// where two branches can undo each other's work, issue an intent with [`command`](Self::command).
    ///
    /// # Panics
    /// Panics under [`tick_all`](crate::Runtime::tick_all), where all agents share the game.
    #[inline]
    pub fn host_mut(&mut self) -> &mut H {
        self.try_host_mut()
            .expect("under `tick_all` an action changes the game only by intents and tasks")
    }

    /// Gives the game like [`host_mut`](Self::host_mut), but gives `None` where that would panic.
    #[inline]
    pub fn try_host_mut(&mut self) -> Option<&mut H> {
        let tick = &mut *self.leaf.tick;
        if tick.tape().is_some() && tick.host.get_mut().is_some() {
            tick.note_act(|| Act::Touch);
            tick.note_change(0);
        }
        tick.host.get_mut().map(super::typed_mut)
    }

    /// Issues one of the host's commands, under the same rules as a script. A task is started by the first call, and
    /// later calls say how it stands.
    pub fn command(&mut self, name: &str, args: &[Value]) -> Answer {
        let Leaf { tick, node, .. } = &mut self.leaf;
        let calls = &tick.bindings.manifest.calls;
        let commands = calls.iter().enumerate().filter(|(_, call)| call.kind.is_command());
        let outcome = match commands.clone().find(|(_, call)| call.signature.name == name) {
            Some((_, call))
                if call.kind == CallKind::Move && tick.moved && tick.phase == Phase::Acting =>
            {
                return Answer::NextTick;
            }
            Some((index, call)) if call.kind == CallKind::Task => {
                let is_open = tick.open_task(*node).is_some_and(|(open, _)| open == index);
                match if is_open { tick.poll_task(*node) } else { TaskState::None } {
                    TaskState::Running => return Answer::NextTick,
                    TaskState::Ended(ending) => Ok(ending),
                    TaskState::None => match tick.call_host(*node, index, args.iter().cloned()) {
                        Ok(_) => return Answer::NextTick,
                        mistake => mistake,
                    },
                }
            }
            Some((index, _)) => tick.call_host(*node, index, args.iter().cloned()),
            None => Err(with_hint(
                format!("there is no command `{name}`"),
                name,
                commands.map(|(_, call)| &*call.signature.name),
            )),
        };
        if let Err(mistake) = &outcome {
            self.leaf.fault(mistake);
        }
        match outcome.flatten() {
            Ok(_) => Answer::Accepted,
            Err(reason) => Answer::Refused(reason),
        }
    }
}

impl<'a, 't, H> Deref for Action<'a, 't, H> {
    type Target = Leaf<'a, 't, H>;

    fn deref(&self) -> &Self::Target {
        &self.leaf
    }
}

impl<H> DerefMut for Action<'_, '_, H> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.leaf
    }
}
