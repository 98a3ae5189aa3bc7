//! Goes through an agent's entries, doing to a fresh agent all that the game did, and answering it as the game did.

use std::time::Duration;

use super::Obstacle;
use super::difference::{Difference, Played};
use crate::carry::{Checkpoint, LuaActions};
use crate::recorder::Reader;
use crate::recording::{Cause, Entry, Part, Piece, RecordedProgram, RunStarts, Step, Track};
use crate::trace::{Given, Input, OnRecord};
use crate::{
    AgentId, Api, Errors, Keep, Limits, Options, Project, Recording, Runtime, Sources, Spawn, Text,
    Traced, Value,
};

pub(super) struct Player<'a> {
    pub recording: &'a Recording,
    pub track: &'a Track,
    pub runtime: Runtime<()>,
    pub agent: AgentId,
    /// The place of the next entry.
    pub place: usize,
    /// The program that the agent on record had there.
    pub program: &'a RecordedProgram,
    /// Whether it runs other files than those on record, and so takes no recorded reload.
    pub is_edited: bool,
    /// The tick in which each running Lua action began.
    pub runs: RunStarts,
    /// What has been recorded of its own agent.
    pub pieces: Vec<Piece>,
    reader: Reader,
}

impl Recording {
    pub(super) fn compile(&self, sources: &Sources) -> Result<Project, Obstacle> {
        let usual = Limits::default();
        // A file from someone else must not be able to lift the guard.
        if self.limits.instructions / 20 > usual.instructions
            || self.limits.memory_bytes / 20 > usual.memory_bytes
        {
            return Err(Obstacle::TooCostly);
        }
        let options = Options { limits: self.limits, ..Options::default() };
        Ok(Project::compile_with(sources, &self.manifest, &options))
    }

    /// Finds an agent's tick by its number, and gives the place of its entry.
    pub(super) fn find_tick(&self, agent: u64, tick: u64) -> Result<(&Track, usize), Obstacle> {
        let track = self.tracks.get(&agent).ok_or(Obstacle::NotOnRecord)?;
        let found = track.ticks().rfind(|(_, step)| step.tick == tick);
        Ok((track, found.ok_or(Obstacle::NotOnRecord)?.0))
    }
}

impl<'a> Player<'a> {
    /// Begins at the start that is at a place in the track, with the files on record.
    pub fn at(recording: &'a Recording, track: &'a Track, place: usize) -> Result<Self, Obstacle> {
        let start = track.start_before(place).ok_or(Obstacle::NotOnRecord)?;
        let program = &recording.programs[&start.program];
        let project = recording.compile(&recording.sources_of(program))?;
        let mut player = Self::new(recording, track, program, &project, &start.checkpoint)
            .map_err(Obstacle::OldFiles)?;
        player.place = place + 1;
        player.force(&start.forced);
        Ok(player)
    }

    fn new(
        recording: &'a Recording,
        track: &'a Track,
        program: &'a RecordedProgram,
        project: &Project,
        checkpoint: &Checkpoint,
    ) -> Result<Self, Errors> {
        let mut runtime = Runtime::new(&Api::standing_in(&recording.manifest), project)?;
        let agent = runtime.spawn(&program.layout.tree, Spawn::default())?;
        checkpoint.resume(&mut runtime.engine, agent, &program.layout, LuaActions::ArePlayed)?;
        runtime.start_recording(Keep::last(Duration::from_secs(1)).within_bytes(usize::MAX));
        Ok(Self {
            recording,
            track,
            runtime,
            agent,
            place: 0,
            program,
            is_edited: false,
            runs: RunStarts::default(),
            pieces: Vec::new(),
            reader: Reader::default(),
        })
    }

    fn force(&mut self, forced: &[(u32, bool)]) {
        for &(node, succeeds) in forced {
            self.apply(&Input::Force { node, succeeds: Some(succeeds) });
        }
    }

    /// Puts the agent, as it stands, into other files. The Lua actions that are running end as they did on record.
    pub fn moved_to(&self, project: &Project) -> Result<Self, Obstacle> {
        let checkpoint = Checkpoint::of(&self.runtime.engine, self.agent);
        let mut moved = Self::new(self.recording, self.track, self.program, project, &checkpoint)
            .map_err(Obstacle::NewFiles)?;
        moved.place = self.place;
        moved.is_edited = true;
        let forced = self.runtime.agent(self.agent).forced();
        moved.force(&forced.map(|(node, succeeds)| (node.node, succeeds)).collect::<Vec<_>>());
        Ok(moved)
    }

    /// Plays until just after the tick before this one, and checks that each step that can be exact is.
    pub fn run_up_to(&mut self, tick: u64) -> Result<(), Obstacle> {
        let before = self.track.ticks().take_while(|(_, step)| step.tick < tick).last();
        let end = before.map_or(0, |(place, _)| place + 1);
        let began = self.place.saturating_sub(1);
        while self.place < end
            && let Some(played) = self.next(&[])?
        {
            let is_exact =
                self.track.origin_of(self.place - 1).is_some_and(|origin| origin >= began);
            if is_exact
                && let Some(difference) = Difference::between(self.recording, self.program, &played)
            {
                return Err(Obstacle::Differs(difference));
            }
        }
        Ok(())
    }

    /// Gives the step that comes next, unless a gap or the end comes first.
    pub fn peek(&self) -> Option<&'a Step> {
        let entries = self.track.entries.iter().skip(self.place);
        let mut before_gap =
            entries.take_while(|entry| !matches!(entry, Entry::Start(start) if start.follows_gap));
        before_gap.find_map(|entry| if let Entry::Step(step) = entry { Some(step) } else { None })
    }

    /// Plays the next step, with the inputs before it. `given` answers what the record does not.
    pub fn next(&mut self, given: &[Given]) -> Result<Option<Played<'a>>, Obstacle> {
        let Some(then) = self.peek() else { return Ok(None) };
        loop {
            self.place += 1;
            match &self.track.entries[self.place - 1] {
                Entry::Start(start) => self.program = &self.recording.programs[&start.program],
                Entry::Input(input) => self.apply(input),
                Entry::Keys(_) => {}
                Entry::Step(_) => break,
            }
        }
        self.answer_as_in(then, given);
        for traced in &then.details {
            if let Traced::GroupWrote(key, value) = traced {
                self.write_to_group(key, value);
            }
        }
        let Self { runtime, agent, .. } = self;
        match then.cause {
            Cause::Tick { dt, is_shared } => {
                let dt = Duration::from_nanos(dt.max(0).cast_unsigned());
                if is_shared {
                    runtime.tick_all(&mut (), dt);
                } else {
                    runtime.tick(*agent, &mut (), dt);
                }
            }
            Cause::Halt => runtime.halt(*agent, &mut ()),
            Cause::EndTurn => runtime.end_turn(*agent, &mut ()),
            Cause::Reset => runtime.reset(*agent, &mut ()),
            Cause::Regroup(group) => _ = runtime.set_group(*agent, group, &mut ()),
            Cause::Reload if self.is_edited => {}
            Cause::Reload => self.reload_as_recorded()?,
        }
        Ok(Some(self.take_played(then)))
    }

    pub fn answer_as_in(&mut self, step: &Step, given: &[Given]) {
        // What a search found depends on the script's function, which an edit may have changed.
        let unsure = if self.is_edited { &step.evaluated[..] } else { &[] };
        let record = OnRecord::new(&step.details, &step.leaves, &step.changes, unsure);
        let tape = self.runtime.engine.agents[self.agent].state.with_tape();
        tape.stand_in.get_or_insert_default().begin_step(Some(record), given.to_vec());
    }

    pub fn take_played(&mut self, then: &'a Step) -> Played<'a> {
        let known = self.pieces.len();
        if let Some(recorder) = &self.runtime.recorder {
            self.reader.read(recorder, self.agent, &mut self.pieces, usize::MAX);
        }
        let now = self.pieces[known..].iter().find_map(|piece| match &piece.0 {
            Part::Entry(Entry::Step(step)) => Some(step.clone()),
            _ => None,
        });
        let agent = &mut self.runtime.engine.agents[self.agent];
        if let Some(now) = &now {
            self.runs.update(agent, now, then.tick);
            if agent.group().is_some() {
                take_back_own_events(&mut agent.state.inbox, now);
            }
        }
        let stand_in = agent.state.tape().and_then(|tape| tape.stand_in.as_mut());
        Played { then, now, unanswered: stand_in.and_then(|stand_in| stand_in.unanswered.take()) }
    }

    fn reload_as_recorded(&mut self) -> Result<(), Obstacle> {
        let next = self.track.entries[self.place..].iter().find_map(|entry| match entry {
            Entry::Start(start) => Some(&self.recording.programs[&start.program]),
            _ => None,
        });
        let sources = self.recording.sources_of(next.ok_or(Obstacle::NotOnRecord)?);
        let project = self.recording.compile(&sources)?;
        self.runtime.reload(&project, &mut ()).map_err(Obstacle::OldFiles)?;
        Ok(())
    }

    /// An edited tree may have no use for an input, so one that is refused is passed over.
    fn apply(&mut self, input: &Input) {
        let agent = self.agent;
        let program = self.runtime.agent(agent).program().clone();
        let find =
            |node| self.program.layout.find_node(node, &program).map(|node| program.id(node));
        match input {
            Input::Event { name, payload, is_own } => {
                let state = &mut self.runtime.engine.agents[agent].state;
                _ = state.receive_event(name, payload.clone(), *is_own);
            }
            Input::TaskEnded { name, serial, ending } => {
                // A task that an edit has started again has another number.
                let tasks = self.runtime.named_tasks(agent);
                let namesakes = tasks.iter().filter(|(open, _)| **open == **name);
                if let Some(&(_, task)) = namesakes.min_by_key(|(_, task)| task.serial != *serial) {
                    _ = self.runtime.end_task(agent, task, ending.clone());
                }
            }
            Input::Set { node, key, value } => {
                if let Some(node) = find(*node) {
                    _ = self.runtime.set_at(agent, node, key, value.clone());
                }
            }
            Input::GroupKey { key, value } => self.write_to_group(key, value),
            Input::Profile(profile) => _ = self.runtime.set_profile(agent, profile.clone()),
            Input::Force { node, succeeds } => {
                if let Some(node) = find(*node) {
                    self.runtime.force(agent, node, *succeeds);
                }
            }
        }
    }

    fn write_to_group(&mut self, key: &str, value: &Value) {
        let engine = &mut self.runtime.engine;
        let declared = engine.project.0.group_keys.get(key);
        let fits = declared.is_some_and(|declared| declared.check(value.clone()).is_ok());
        let group =
            engine.agents[self.agent].group().and_then(|group| engine.groups.get_mut(&group));
        if let Some(group) = group.filter(|_| fits) {
            group.write_from_outside(key, value.clone());
        }
    }

    /// Forgets what has been recorded of its agent before the latest start.
    pub fn forget_pieces(&mut self) {
        let is_start = |piece: &Piece| matches!(piece.0, Part::Entry(Entry::Start(_)));
        let latest = self.pieces.iter().rposition(is_start).unwrap_or(0);
        let kept = self.pieces.split_off(latest);
        self.pieces.retain(|piece| !matches!(piece.0, Part::Entry(_)));
        self.pieces.extend(kept);
    }

    pub fn is_in_group(&self) -> bool {
        self.runtime.agent(self.agent).group().is_some()
    }
}

/// What an agent sends to its group comes back to it. The record has those events too, in their true place among the
/// other agents', so the ones that have just come back are taken out.
fn take_back_own_events(inbox: &mut Vec<(Text, Value)>, step: &Step) {
    let is_to_group = |traced: &&Traced| matches!(traced, Traced::Sent { to_group: true, .. });
    inbox.truncate(inbox.len().saturating_sub(step.details.iter().filter(is_to_group).count()));
}
