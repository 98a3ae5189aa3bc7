//! All that one decision depended on, taken out of a recording to be kept as a test.

use std::collections::BTreeMap;
use std::time::Duration;

use super::player::Player;
use super::{Obstacle, Supplied};
use crate::carry::Checkpoint;
use crate::recording::{Cause, Entry, RecordedProgram, Step};
use crate::trace::{Act, Call, Given, Input, OnRecord, Question, Role};
use crate::{Recording, SavedAgent, Scope, Sources, Traced, Value, tree_name};

#[derive(Clone, Debug)]
pub struct Excerpt {
    pub tree: String,
    /// The trees and scripts that were running in its last tick.
    pub sources: Sources,
    /// The agent before its first tick.
    pub saved: SavedAgent,
    /// The agent's keys that do not hold their defaults then. A subtree's are named `tree:key`.
    pub keys: BTreeMap<String, Value>,
    pub ticks: Vec<ExcerptTick>,
    /// What it did in the last, on record.
    pub commands: Vec<Call>,
    pub has_faulted: bool,
    /// The agent's clock in the last, in seconds.
    pub time: f64,
}

#[derive(Clone, Debug, Default)]
pub struct ExcerptTick {
    pub dt: Duration,
    pub before: Vec<Happening>,
    /// What the game said.
    pub answers: Vec<Given>,
    /// What the designer has said where the game did not.
    pub supplied: Vec<Given>,
}

/// Something that the game did to an agent between two ticks.
#[derive(Clone, Debug, PartialEq)]
pub enum Happening {
    Event(String, Value),
    Set(String, Value),
    TaskEnded(String, Result<Value, String>),
    Halt,
    EndTurn,
    Reset,
}

#[doc(hidden)]
impl Recording {
    /// Takes out an agent's ticks from `first` to `last`. If it `leads_in`, it begins where the oldest Lua action that is
    /// running at `first` did, so that the action itself is tested. If not, the rest of that action is played as it went.
    ///
    /// # Errors
    /// Says why those ticks cannot be run again.
    pub fn excerpt(
        &self,
        agent: u64,
        [first, last]: [u64; 2],
        leads_in: bool,
        supplied: &[Supplied],
    ) -> Result<Excerpt, Obstacle> {
        let (track, end) = self.find_tick(agent, last)?;
        let place = self.find_tick(agent, first)?.1;
        // A take-back may begin in a tick that only ends an action from before the record.
        let origin =
            (place..=end).find_map(|place| track.origin_of(place)).filter(|&origin| origin < place);
        let origin = origin.ok_or(Obstacle::InMidRun)?;
        let mut player = Player::at(self, track, origin)?;
        player.run_up_to(first)?;
        if let Some(began) = player.runs.oldest().filter(|_| leads_in) {
            player = Player::at(self, track, origin)?;
            player.run_up_to(began)?;
        }
        let checkpoint = Checkpoint::of(&player.runtime.engine, player.agent);
        let mut in_mid_run = checkpoint.in_lua().to_vec();
        let is_in_group = checkpoint.is_in_group();
        let mut program = player.program;
        let mut excerpt = Excerpt {
            tree: program.layout.tree.clone(),
            sources: Sources::new(),
            saved: SavedAgent::from_parts(program.layout.clone(), checkpoint, BTreeMap::new()),
            keys: player.runtime.agent(player.agent).changed_keys(),
            ticks: Vec::new(),
            commands: Vec::new(),
            has_faulted: false,
            time: 0.0,
        };
        let mut tick = ExcerptTick::default();
        for entry in &track.entries[player.place..=end] {
            match entry {
                Entry::Start(start) => program = &self.programs[&start.program],
                Entry::Input(input) => tick.before.extend(happening_of(input, program)),
                Entry::Keys(_) => {}
                Entry::Step(step) => {
                    tick.add(step, self, &mut in_mid_run);
                    if let Cause::Tick { dt, .. } = step.cause {
                        tick.dt = Duration::from_nanos(dt.max(0).cast_unsigned());
                        tick.supplied = Supplied::in_force(supplied, step.tick);
                        excerpt.ticks.push(std::mem::take(&mut tick));
                        let is_shared = |key: &str| is_in_group && program.has_group_key(key);
                        excerpt.commands = step.commands(&self.manifest, is_shared);
                        excerpt.has_faulted = step.fault.is_some();
                        excerpt.time = crate::clock::seconds(step.clock);
                    }
                }
            }
        }
        excerpt.sources = self.sources_of(program);
        Ok(excerpt)
    }
}

impl crate::Agent {
    /// Gives the keys that do not hold their defaults. A subtree's are named `tree:key`.
    #[doc(hidden)]
    pub fn changed_keys(&self) -> BTreeMap<String, Value> {
        let mut keys = BTreeMap::new();
        for entry in self.blackboard().filter(|entry| *entry.value != entry.key.default) {
            let name = match entry.subtree {
                Some(_) if entry.key.scope == Scope::Param => continue,
                Some(tree) => format!("{tree}:{}", entry.key.name),
                None => entry.key.name.clone(),
            };
            keys.entry(name).or_insert_with(|| entry.value.clone());
        }
        keys
    }
}

fn happening_of(input: &Input, program: &RecordedProgram) -> Option<Happening> {
    Some(match input {
        // The agent sends its own again.
        Input::Event { is_own: true, .. } | Input::Profile(_) | Input::Force { .. } => return None,
        Input::Event { name, payload, .. } => Happening::Event(name.to_string(), payload.clone()),
        Input::TaskEnded { name, ending, .. } => {
            Happening::TaskEnded(name.to_string(), ending.clone())
        }
        Input::GroupKey { key, value } | Input::Set { node: 0, key, value } => {
            Happening::Set(key.to_string(), value.clone())
        }
        Input::Set { node, key, value } => {
            let tree = tree_name(&program.nodes.get(*node as usize)?.file);
            Happening::Set(format!("{tree}:{key}"), value.clone())
        }
    })
}

impl ExcerptTick {
    /// `in_mid_run` has the nodes whose Lua action began before the excerpt, and loses those that end.
    fn add(&mut self, step: &Step, recording: &Recording, in_mid_run: &mut Vec<u32>) {
        for traced in &step.details {
            if let Traced::GroupWrote(key, value) = traced {
                self.before.push(Happening::Set(key.to_string(), value.clone()));
            }
        }
        self.before.extend(match step.cause {
            Cause::Halt | Cause::Regroup(_) => Some(Happening::Halt),
            Cause::EndTurn => Some(Happening::EndTurn),
            Cause::Reset => Some(Happening::Reset),
            Cause::Tick { .. } | Cause::Reload => None,
        });
        let record = OnRecord::new(&step.details, &step.leaves, &step.changes, &[]);
        for heard in record.calls() {
            let mut calls = recording.manifest.calls.iter();
            let is_command =
                calls.any(|call| call.kind.is_command() && call.signature.name == *heard.name);
            if !is_command || heard.result.is_err() {
                let question = Question::new(&heard.name, &heard.args);
                self.answer(Given {
                    result: heard.result.clone(),
                    ..Given::new(question, Value::Nil)
                });
            }
        }
        for run in
            record.leaves().iter().filter(|run| !run.is_lua || in_mid_run.contains(&run.node))
        {
            let has_effect = |act: &&Act| {
                matches!(
                    act,
                    Act::Set(..) | Act::Remember(..) | Act::Emit { .. } | Act::Command(..)
                )
            };
            let result = if run.role == Role::Halt { "running".into() } else { run.result.clone() };
            self.answer(Given {
                acts: run.acts.iter().filter(has_effect).cloned().collect(),
                draws: run.luck.map_or(0, |luck| luck.draws),
                ..Given::new(Question::new(&run.name, &run.args), result)
            });
        }
        let has_ended = |node: &u32| {
            step.leaves.iter().any(|run| run.is_lua && run.node == *node && run.ends_action())
        };
        in_mid_run.retain(|node| !has_ended(node));
    }

    /// Numbers an answer among those to the same question.
    fn answer(&mut self, given: Given) {
        let earlier = self.answers.iter().rfind(|earlier| earlier.to == given.to);
        let from_asking = earlier.map_or(1, |earlier| earlier.from_asking + 1);
        self.answers.push(Given { from_asking, ..given });
    }
}
