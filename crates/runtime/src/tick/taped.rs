//! Calls a leaf for an agent that has a tape. What only the game can work out is noted as it happens or, where there is
//! a stand-in, played from what that has.

use rand::RngExt;
use rand_pcg::Pcg32;

use super::{Flow, Phase, Tick};
use crate::program::op::{Call, Operand, Outcome, Target};
use crate::trace::{Act, Given, LeafRun, Luck, Question, Role, StandIn, Tape, Trace};
use crate::{LogKind, Status, Text, Traced, Value};

/// What a stand-in has a leaf do.
struct Part {
    acts: Vec<Act>,
    draws: u32,
    result: Value,
    /// Whether it was given, and is not what the game said.
    is_given: bool,
}

impl Part {
    fn still_running() -> Self {
        Self { acts: Vec::new(), draws: 0, result: name_of(Status::Running), is_given: false }
    }

    fn given(given: Given) -> Result<Self, String> {
        Ok(Self { acts: given.acts, draws: given.draws, result: given.result?, is_given: true })
    }
}

impl From<LeafRun> for Part {
    fn from(run: LeafRun) -> Self {
        let draws = run.luck.map_or(0, |luck| luck.draws);
        Self { acts: run.acts, draws, result: run.result, is_given: false }
    }
}

pub(super) fn name_of(status: Status) -> Value {
    status.name().into()
}

/// Reads what a stand-in gives for an action.
pub(super) fn status_named(result: &Value) -> Status {
    match result.as_text() {
        Some("running") => Status::Running,
        Some("failure") => Status::Failure,
        Some("fault") => Status::Fault,
        _ => result.is_truthy().into(),
    }
}

fn luck_between(before: &Pcg32, after: &Pcg32) -> Option<Luck> {
    if before == after {
        return None;
    }
    let mut probe = before.clone();
    let mut luck = Luck { first: probe.random(), draws: 1 };
    while probe != *after {
        probe.random::<u32>();
        luck.draws += 1;
    }
    Some(luck)
}

impl<'t> Tick<'t> {
    #[inline]
    pub fn tape(&self) -> Option<&Tape> {
        self.state.trace.as_ref()?.tape.as_deref()
    }

    pub(super) fn stand_in(&mut self) -> Option<&mut StandIn> {
        self.state.tape()?.stand_in.as_mut()
    }

    #[inline]
    pub fn note_act(&self, act: impl FnOnce() -> Act) {
        if let Some(tape) = self.tape() {
            tape.note_act(act);
        }
    }

    /// Notes that the game has been changed at once, so that it may answer otherwise from here on. `traced_next` counts
    /// the details that are yet to be traced and still come before the change.
    pub fn note_change(&mut self, traced_next: usize) {
        if let Some(Trace { tape: Some(tape), details, .. }) = self.state.trace.as_deref_mut() {
            tape.changes.push(tape.within_step(details.len() + traced_next));
        }
    }

    /// Notes that the search which is traced next was given a script's function.
    pub fn note_evaluated(&mut self) {
        if let Some(Trace { tape: Some(tape), details, .. }) = self.state.trace.as_deref_mut() {
            tape.evaluated.push(tape.within_step(details.len()));
        }
    }

    /// Calls the Rust leaf at a place in the manifest. `real` runs the game's own code. Only a score has an `item`.
    pub(super) fn call_taped(
        &mut self,
        (node, call): (u32, &'t Call),
        (leaf, role): (u32, Role),
        item: &Value,
        real: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        let signature = &self.bindings.manifest.leaves[leaf as usize].signature;
        let mut run = self.new_run(node, signature.name.as_str().into(), role);
        run.args.extend((!item.is_nil()).then(|| item.clone()));
        run.args.extend(call.args.iter().map(|argument| self.peek(node, &argument.value)));
        let part = self.part_for(&run, call);
        if matches!(part, Ok(Some(Part { is_given: true, .. }))) {
            self.note_supplied(node, &run.name, &run.args);
        }
        let run = self.noted(run, |tick| match part {
            Ok(Some(part)) => tick.play(node, call, part),
            Ok(None) => real(tick),
            Err(message) => {
                tick.fault(node, &message);
                Value::Nil
            }
        });
        let result = run.result.clone();
        self.keep(run);
        result
    }

    /// Resumes or halts a Lua action, which `real` does unless the action began before the stand-in's record.
    pub(super) fn go_on_taped(
        &mut self,
        (node, call): (u32, &'t Call),
        role: Role,
        real: impl FnOnce(&mut Self) -> Flow,
    ) -> Flow {
        let name =
            if let Target::Script(name) = &call.target { name.clone() } else { "lua".into() };
        let run = LeafRun { is_lua: true, ..self.new_run(node, name, role) };
        let part = self.part_in_mid_run(&run);
        let is_played = part.is_some();
        let run = self.noted(run, |tick| match part {
            Some(part) => {
                tick.phase = Phase::Acting;
                tick.play(node, call, part)
            }
            None => name_of(real(tick).map_or(Status::Fault, Outcome::status)),
        });
        let status = status_named(&run.result);
        if is_played
            && run.ends_action()
            && let Some(stand_in) = self.stand_in()
        {
            stand_in.in_mid_run.retain(|&(other, _)| other != node);
        }
        if run.ends_action() || !run.acts.is_empty() || run.luck.is_some() {
            self.keep(run);
        }
        if status == Status::Fault || is_played {
            self.check()?;
        }
        self.outcome(node, status, "it faulted here when it was recorded")
    }

    fn new_run(&self, node: u32, name: Text, role: Role) -> LeafRun {
        let details = self.state.trace.as_ref().map_or(0, |trace| trace.details.len());
        LeafRun {
            node,
            name,
            role,
            is_lua: false,
            args: Vec::new(),
            after_details: self.tape().map_or(0, |tape| tape.within_step(details)),
            after_changes: self.tape().map_or(0, |tape| tape.changes.len() as u32),
            acts: Vec::new(),
            luck: None,
            result: Value::Nil,
        }
    }

    /// Fills in a run with all that `work` sees and does.
    fn noted(&mut self, mut run: LeafRun, work: impl FnOnce(&mut Self) -> Value) -> LeafRun {
        let luck = self.state.rng.clone();
        if let Some(tape) = self.state.tape() {
            *tape.acts.get_mut() = Some(Vec::new());
        }
        run.result = work(self);
        run.acts = self.state.tape().and_then(|tape| tape.acts.take()).unwrap_or_default();
        run.luck = luck_between(&luck, &self.state.rng);
        run
    }

    fn keep(&mut self, run: LeafRun) {
        if let Some(tape) = self.state.tape() {
            tape.leaves.push(run);
        }
    }

    fn peek(&self, node: u32, operand: &Operand) -> Value {
        match operand {
            Operand::Value(value) => value.clone(),
            Operand::Key(key) => self.state.blackboard.get(self.slot(node, key)).clone(),
        }
    }

    /// Gives `None` if the game is to be asked, and an error if nobody can answer.
    fn part_for(&mut self, run: &LeafRun, call: &Call) -> Result<Option<Part>, String> {
        // It is taken out for a moment, so that it can look at the agent.
        let Some(mut stand_in) = self.state.tape().and_then(|tape| tape.stand_in.take()) else {
            return Ok(None);
        };
        let part = self.ask_for_part(&mut stand_in, run, call);
        if let Some(tape) = self.state.tape() {
            tape.stand_in = Some(stand_in);
        }
        part
    }

    fn ask_for_part(
        &self,
        stand_in: &mut StandIn,
        run: &LeafRun,
        call: &Call,
    ) -> Result<Option<Part>, String> {
        let saw_the_same = |recorded: &LeafRun| self.would_see_as(run.node, recorded);
        if let Some(recorded) = stand_in.recorded_leaf(run, saw_the_same) {
            return Ok(Some(recorded.into()));
        }
        if run.role != Role::Ask {
            stand_in.go_astray();
        }
        if let Some(mut given) = stand_in.given(&run.name, &run.args) {
            let reads = call.args.iter().map(|argument| Act::Argument(argument.name.clone()));
            given.acts.splice(..0, reads);
            return Part::given(given).map(Some);
        } else if stand_in.has_game {
            return Ok(None);
        }
        // These are commands that were not given then, so what comes of them does not matter.
        let is_another_command = match run.role {
            Role::Ask => false,
            Role::Start => !stand_in.has_leaf(run, Role::Start),
            Role::Resume => !stand_in.has_record() || stand_in.has_leaf(run, Role::Halt),
            Role::Halt => true,
        };
        if is_another_command {
            return Ok(Some(Part::still_running()));
        }
        Err(stand_in.give_up(&run.name, &run.args, self.entries_so_far()))
    }

    pub(super) fn entries_so_far(&self) -> usize {
        self.state.trace.as_ref().map_or(0, |trace| trace.entries.len())
    }

    fn part_in_mid_run(&mut self, run: &LeafRun) -> Option<Part> {
        let stand_in = self.stand_in()?;
        let &(_, on_record) = stand_in.in_mid_run.iter().find(|&&(node, _)| node == run.node)?;
        if let Some(recorded) = stand_in.recorded_lua(on_record, run.role) {
            return Some(recorded.into());
        }
        let given = stand_in.given(&run.name, &[]).and_then(|given| Part::given(given).ok());
        Some(given.unwrap_or_else(Part::still_running))
    }

    /// Says in the trace that an answer is the designer's, wherever it stands among the game's own.
    pub(super) fn note_supplied(&mut self, node: u32, name: &str, args: &[Value]) {
        if self.stand_in().is_some_and(|stand_in| stand_in.has_record()) {
            let question = Question::new(name, args);
            let remark = format!("the answer to {question} is yours, and not the game's");
            self.trace(node, || Traced::Reason(remark));
        }
    }

    /// Whether a leaf at this node would find the keys, the memory, the events and the luck that a recorded run found.
    fn would_see_as(&self, node: u32, recorded: &LeafRun) -> bool {
        let is_as_then = |(place, act): (usize, &Act)| {
            let mut earlier = recorded.acts[..place].iter();
            match act {
                Act::Read(key, value) => {
                    earlier.any(|act| matches!(act, Act::Set(set, _) if set == key))
                        || (self.program.slot_named(node, key))
                            .is_some_and(|slot| self.state.blackboard.get(slot) == value)
                }
                Act::Recall(name, value) => {
                    earlier.any(|act| matches!(act, Act::Remember(kept, _) if kept == name))
                        || self.recall(node, name) == *value
                }
                Act::Hear(name, payloads) => self.state.events_named(name).eq(payloads),
                _ => true,
            }
        };
        recorded.luck.is_none_or(|luck| self.state.rng.clone().random::<u32>() == luck.first)
            && recorded.acts.iter().enumerate().all(is_as_then)
    }

    fn play(&mut self, node: u32, call: &'t Call, part: Part) -> Value {
        // No leaf can have drawn more within its budget.
        const MOST_DRAWS: u32 = 1 << 24;
        for act in part.acts {
            if let Err(mistake) = self.perform(node, call, act)
                && self.check().is_ok()
            {
                self.note_act(|| Act::Fault(mistake.clone()));
                self.fault(node, &mistake);
            }
        }
        self.state.rng.advance(part.draws.min(MOST_DRAWS).into());
        part.result
    }

    fn perform(&mut self, node: u32, call: &'t Call, act: Act) -> Result<(), String> {
        match &act {
            Act::Read(key, _) => {
                self.read_named(node, key)?;
                return Ok(());
            }
            Act::Set(key, value) => return self.write_named(node, key, value.clone()),
            Act::Remember(name, value) => return self.remember(node, name, value.clone()),
            Act::Emit { name, payload, to_group } => {
                return self.emit(node, name, payload.clone(), *to_group);
            }
            Act::Command(name, args) => {
                let mut calls = self.bindings.manifest.calls.iter();
                let place = calls
                    .position(|call| call.kind.is_command() && call.signature.name == **name)
                    .ok_or_else(|| format!("there is no command `{name}`"))?;
                // A refusal by the host is no mistake of the leaf's.
                _ = self.call_host(node, place, args.iter().cloned())?;
                return Ok(());
            }
            Act::Poll => {
                self.poll_task(node);
                return Ok(());
            }
            Act::Fault(message) => return Err(message.clone()),
            // The ones above are noted by what they call, and the rest below.
            Act::Argument(name) => _ = self.argument(node, call, name)?,
            Act::Log(text) => self.log(node, LogKind::Print, text),
            Act::Draw(drawing) => {
                if let Some(trace) = &mut self.state.trace {
                    trace.draw(node, (**drawing).clone());
                }
            }
            Act::Touch => self.note_change(0),
            Act::Recall(..) | Act::Hear(..) => {}
        }
        self.note_act(|| act);
        Ok(())
    }
}
