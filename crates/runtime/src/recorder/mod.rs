//! The flight recorder. It takes in what agents' tapes have noted, and keeps the latest of it within a bound.
//!
//! Every recorded agent has a buffer, and a tape that says so. After anything that may have run or changed an agent, its
//! runtime calls [`Recorder::take_in`].
#![cfg_attr(not(feature = "attach"), allow(dead_code))]

mod buffer;
mod debugger;
mod reader;

use std::any::Any;
use std::collections::{BTreeMap, VecDeque};
use std::mem::take;
use std::sync::{Arc, Weak};
use std::time::Duration;

use buffer::{AgentBuffer, Segment, Version};
pub(crate) use debugger::Debugger;
pub(crate) use reader::Reader;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::carry::Checkpoint;
use crate::clock::Nanos;
use crate::engine::Engine;
use crate::picture::Picture;
use crate::recording::{Cause, Entry, RecordedAgent, RecordedProgram, Start, Step};
use crate::trace::Trace;
use crate::{Agent, AgentId};

/// How much a flight recorder keeps, and of whom. See [`Runtime::start_recording`](crate::Runtime::start_recording).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Keep {
    time: Duration,
    bytes: usize,
    is_everyone: bool,
}

impl Keep {
    /// Keeps so much game time of every agent, in at most 16 MiB.
    pub fn last(time: Duration) -> Self {
        Self { time, bytes: 16 << 20, is_everyone: true }
    }

    /// Keeps at most so many bytes. The oldest ticks go first, however young they are.
    #[must_use]
    pub fn within_bytes(self, bytes: usize) -> Self {
        Self { bytes, ..self }
    }

    /// Records only the agents that are [chosen](crate::Runtime::set_recorded).
    #[must_use]
    pub fn only_chosen(self) -> Self {
        Self { is_everyone: false, ..self }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Recorder {
    /// What the game has asked for.
    pub keep: Option<Keep>,
    pub chosen: FxHashSet<AgentId>,
    /// What an attached editor has.
    pub debugger: Option<Debugger>,
    /// How many steps a game that can be played again has taken.
    pub frame: u64,
    /// Whether an agent has faulted since the game last asked.
    pub has_new_fault: bool,
    buffers: FxHashMap<AgentId, AgentBuffer>,
    /// Whose each segment is, the oldest first.
    segments: BTreeMap<u64, AgentId>,
    serials: u64,
    /// Each as JSON, with its time and the count of ticks before it.
    pictures: VecDeque<(Nanos, u64, Box<[u8]>)>,
    picture_bytes: usize,
    /// What the segments take.
    bytes: usize,
    /// The latest time that any agent has come to, and the time at which the old was last forgotten.
    now: Nanos,
    swept: Nanos,
    /// How many ticks there have been.
    order: u64,
    /// The version of each tree of the project that is running.
    versions: FxHashMap<String, Arc<Version>>,
    /// How many trees and how many projects have been given numbers.
    numbers: (u32, u32),
}

impl Recorder {
    fn bound(&self) -> Keep {
        self.keep.unwrap_or(Keep::last(Duration::from_secs(60)).within_bytes(32 << 20))
    }

    pub fn is_idle(&self) -> bool {
        self.keep.is_none() && self.debugger.is_none()
    }

    fn wants(&self, id: AgentId) -> bool {
        self.keep.is_some_and(|keep| keep.is_everyone || self.chosen.contains(&id))
            || self.debugger.as_ref().is_some_and(|debugger| debugger.wants(id))
    }

    /// Starts or stops recording an agent, as is now wanted.
    pub fn consider(&mut self, engine: &mut Engine, id: AgentId) {
        let is_wanted = self.wants(id);
        let state = &mut engine.agents[id].state;
        if is_wanted == state.tape().is_some_and(|tape| tape.is_recorded) {
            return;
        }
        let tape = state.with_tape();
        tape.is_recorded = is_wanted;
        tape.inputs.clear();
        tape.begun = None;
        tape.hold = Weak::new();
        state.drop_idle_trace();
        if !is_wanted {
            return self.forget_buffer(id);
        }
        let entity = state.entity;
        let agent =
            RecordedAgent { id: id.to_bits(), name: engine.name_of(id), entity, is_gone: false };
        self.buffers.entry(id).or_insert(AgentBuffer::new(agent)).agent.is_gone = false;
        self.begin_segment(engine, id, true);
        self.stay_within_bound();
    }

    pub fn consider_all(&mut self, engine: &mut Engine) {
        for id in engine.agents.ids() {
            self.consider(engine, id);
        }
        self.stay_within_bound();
    }

    pub fn rename(&mut self, engine: &Engine, id: AgentId) {
        if let Some(buffer) = self.buffers.get_mut(&id) {
            buffer.agent.name = engine.name_of(id);
        }
    }

    /// Notes that an agent has been despawned. Its ticks stay until they are old.
    pub fn note_gone(&mut self, id: AgentId) {
        self.chosen.remove(&id);
        if let Some(buffer) = self.buffers.get_mut(&id) {
            buffer.agent.is_gone = true;
        }
    }

    /// Call this after a saved game has taken the place of all the agents.
    pub fn note_replaced(&mut self, engine: &mut Engine) {
        for buffer in self.buffers.values_mut() {
            buffer.agent.is_gone = true;
        }
        self.consider_all(engine);
    }

    /// Forgets all ticks and pictures, for a game that begins again. What is wanted stays.
    pub fn start_over(&mut self) {
        *self = Self {
            keep: self.keep,
            debugger: self.debugger.take(),
            numbers: (self.numbers.0, self.numbers.1 + 1),
            ..Self::default()
        };
    }

    /// Call this after a reload, and before taking in its clean-up.
    pub fn note_new_project(&mut self) {
        self.versions.clear();
        self.numbers.1 += 1;
    }

    /// Takes in a tick, and pauses the agent if it has hit a breakpoint.
    pub fn take_in_tick(
        &mut self,
        engine: &mut Engine,
        id: AgentId,
        cause: Cause,
        host: &mut dyn Any,
    ) {
        if engine.agents[id].state.tape().is_none_or(|tape| tape.begun.is_none()) {
            return;
        }
        let hit = self.debugger.as_mut().and_then(|debugger| debugger.after_tick(engine, id, host));
        self.take_in_with(engine, id, cause, hit);
    }

    /// Takes in all that an agent's tape has. `cause` is that of its step, if it has one.
    pub fn take_in(&mut self, engine: &mut Engine, id: AgentId, cause: Cause) {
        self.take_in_with(engine, id, cause, None);
    }

    fn take_in_with(&mut self, engine: &mut Engine, id: AgentId, cause: Cause, hit: Option<usize>) {
        let agent = &mut engine.agents[id];
        let Some((buffer, tape)) = self.buffers.get_mut(&id).zip(agent.state.tape()) else {
            return;
        };
        let begun = tape.begun.take();
        let mut inputs = take(&mut tape.inputs).into_iter();
        let is_broken = take(&mut tape.has_lost_inputs);
        if is_broken {
            return self.begin_segment(engine, id, true);
        }
        for input in inputs.by_ref().take(begun.map_or(usize::MAX, |begun| begun.inputs)) {
            self.bytes += buffer.add(&Entry::Input(input));
        }
        // After these causes, the keys are not those that the latest start had.
        let has_new_keys =
            begun.is_some() && matches!(cause, Cause::Reload | Cause::Reset | Cause::Regroup(_));
        let blackboard = &agent.state.blackboard;
        if blackboard.changes != buffer.changes && !has_new_keys {
            let changed =
                (0..).zip(&blackboard.slots).filter(|(_, slot)| slot.changed > buffer.changes);
            let keys = changed.map(|(place, slot)| (place, slot.value.clone())).collect();
            self.bytes += buffer.add(&Entry::Keys(keys));
            buffer.changes = blackboard.changes;
        }
        if let Some(begun) = begun {
            if let Cause::Tick { dt, .. } = cause {
                self.now =
                    buffer.time.map_or(self.now, |last| last.saturating_add(dt).max(self.now));
                self.order += 1;
                buffer.time = Some(self.now);
                buffer.ticks += 1;
            }
            let mut step = lend_step(agent, cause, begun.lengths);
            step.tick = buffer.ticks + u64::from(!step.is_tick());
            step.order = self.order;
            step.frame = self.frame;
            step.hit = hit;
            self.has_new_fault |= step.is_tick() && step.fault.is_some();
            if let Some(segment) = buffer.segments.back_mut() {
                segment.ticks += 1;
                buffer.runs.update(agent, &step, segment.serial);
            }
            let entry = Entry::Step(step);
            self.bytes += buffer.add(&entry);
            if let (Entry::Step(step), Some(trace)) = (entry, &mut agent.state.trace) {
                give_back(trace, step);
            }
        }
        for input in inputs {
            self.bytes += buffer.add(&Entry::Input(input));
        }
        if has_new_keys || (buffer.needs_new_segment() && agent.fault().is_none()) {
            self.begin_segment(engine, id, false);
        }
        if self.bytes + self.picture_bytes > self.bound().bytes || self.now - self.swept > 1 << 30 {
            self.stay_within_bound();
        }
    }

    fn begin_segment(&mut self, engine: &Engine, id: AgentId, follows_gap: bool) {
        let agent = &engine.agents[id];
        let version = self.version_of(engine, agent);
        let Some(buffer) = self.buffers.get_mut(&id) else { return };
        let start = Start {
            program: version.number,
            follows_gap: follows_gap || buffer.segments.is_empty(),
            checkpoint: Checkpoint::of(engine, id),
            forced: agent.state.trace.iter().flat_map(|trace| trace.forced.clone()).collect(),
        };
        let mut usual_size = 0;
        if let Some(last) = buffer.segments.back_mut() {
            self.bytes -= last.size();
            last.bytes.shrink_to_fit();
            self.bytes += last.size();
            usual_size = last.bytes.len();
        }
        self.serials += 1;
        let segment = Segment {
            serial: self.serials,
            follows: buffer.segments.back().map(|last| last.serial),
            needs: buffer.runs.oldest().unwrap_or(self.serials),
            time: self.now,
            version,
            bytes: Vec::with_capacity(usual_size + usual_size / 8),
            ticks: 0,
        };
        self.bytes += segment.size();
        self.segments.insert(segment.serial, id);
        buffer.segments.push_back(segment);
        buffer.changes = agent.state.blackboard.changes;
        self.bytes += buffer.add(&Entry::Start(Box::new(start)));
    }

    fn version_of(&mut self, engine: &Engine, agent: &Agent) -> Arc<Version> {
        if let Some(known) = self.versions.get(agent.program.tree()) {
            return known.clone();
        }
        self.numbers.0 += 1;
        let version = Arc::new(Version {
            number: self.numbers.0,
            program: RecordedProgram::of(agent, self.numbers.1),
            sources: engine.project.sources().clone(),
        });
        self.versions.insert(agent.program.tree().to_owned(), version.clone());
        version
    }

    /// Keeps the game's picture, unless no agent has ticked since the last. Pictures get at most half of the bound.
    pub fn add_picture(&mut self, draw: impl FnOnce() -> Picture) {
        if self.pictures.back().is_some_and(|&(_, order, _)| order == self.order) {
            return;
        }
        let Ok(json) = serde_json::to_vec(&draw()) else { return };
        self.picture_bytes += json.len();
        self.pictures.push_back((self.now, self.order, json.into()));
        let from = self.oldest_wanted();
        while let Some((time, _, json)) = self.pictures.front()
            && (*time < from || self.picture_bytes > self.bound().bytes / 2)
        {
            self.picture_bytes -= json.len();
            self.pictures.pop_front();
        }
        if self.bytes + self.picture_bytes > self.bound().bytes {
            self.stay_within_bound();
        }
    }

    fn oldest_wanted(&self) -> Nanos {
        self.now.saturating_sub(self.bound().time.as_nanos().try_into().unwrap_or(Nanos::MAX))
    }

    /// Forgets what is too old, about once in a second of game time, and then the oldest of the rest until it fits.
    fn stay_within_bound(&mut self) {
        if self.now - self.swept > 1 << 30 {
            self.swept = self.now;
            let from = self.oldest_wanted();
            let needless =
                |(&id, buffer): (&AgentId, &AgentBuffer)| (id, buffer.needless_segments(from));
            for (id, count) in self.buffers.iter().map(needless).collect::<Vec<_>>() {
                self.forget_segments(id, count);
            }
        }
        while self.bytes + self.picture_bytes > self.bound().bytes
            && let Some((_, &id)) = self.segments.first_key_value()
        {
            self.forget_segments(id, 1);
        }
    }

    /// Forgets a buffer's oldest segments.
    fn forget_segments(&mut self, id: AgentId, count: usize) {
        let Some(buffer) = self.buffers.get_mut(&id) else { return };
        for segment in buffer.segments.drain(..count.min(buffer.segments.len())) {
            self.bytes -= segment.size();
            self.segments.remove(&segment.serial);
        }
        if buffer.agent.is_gone && buffer.segments.is_empty() {
            self.buffers.remove(&id);
        }
    }

    fn forget_buffer(&mut self, id: AgentId) {
        self.forget_segments(id, usize::MAX);
        self.buffers.remove(&id);
    }
}

/// Makes a step of what an agent's trace and tape hold from some `lengths` on. A tick's lists are moved and not copied,
/// and [`give_back`] returns them.
fn lend_step(agent: &mut Agent, cause: Cause, lengths: [usize; 3]) -> Step {
    let state = &mut agent.state;
    let trace = state.trace.get_or_insert_default();
    let mut copy;
    let own = if let Cause::Tick { .. } = cause {
        &mut **trace
    } else {
        copy = trace.of_step(lengths);
        &mut copy
    };
    let entries = take(&mut own.entries);
    let details = take(&mut own.details);
    let costs = take(&mut own.costs);
    let tape = trace.tape.get_or_insert_default();
    Step {
        cause,
        tick: 0,
        order: 0,
        frame: 0,
        clock: state.now,
        trace: entries,
        details,
        costs,
        leaves: take(&mut tape.leaves),
        changes: take(&mut tape.changes),
        evaluated: take(&mut tape.evaluated),
        log: take(&mut tape.log),
        fault: state.fault.clone(),
        hit: None,
    }
}

fn give_back(trace: &mut Trace, step: Step) {
    match step.cause {
        Cause::Tick { .. } => {
            trace.entries = step.trace;
            trace.details = step.details;
            trace.costs = step.costs;
        }
        Cause::Reload => return trace.clear(),
        _ => {}
    }
    if let Some(tape) = &mut trace.tape {
        tape.leaves = step.leaves;
    }
}
