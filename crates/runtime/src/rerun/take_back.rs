//! What an agent would have done with other trees and scripts, for as long as the record can tell.

use serde::{Deserialize, Serialize};

use super::Obstacle;
use super::difference::Played;
use super::player::Player;
use crate::recording::{Entry, Part, Piece, Step};
use crate::trace::{Call, Given, Question};
use crate::{Fate, Fault, LogKind, Project, Recording, Scope, Sources};

/// An answer that a designer gives where the record has none. It holds from a tick on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Supplied {
    pub from_tick: u64,
    pub answer: Given,
}

impl Supplied {
    pub(super) fn in_force(all: &[Self], tick: u64) -> Vec<Given> {
        all.iter().filter(|one| one.from_tick <= tick).map(|one| one.answer.clone()).collect()
    }
}

/// Why the record can tell no more.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Ending {
    /// The agent gave the same commands until the record ends.
    Same,
    /// The agent gave other commands, or did not fault as it once did. The game would have gone another way from here.
    Differs {
        then: Vec<Call>,
        had_faulted: bool,
        now: Vec<Call>,
    },
    /// The agent asked something that was never recorded.
    Unanswered(Question),
    Faults(Box<Fault>),
}

#[derive(Clone, Debug)]
pub struct TakeBack {
    /// The first tick that ran on the new files. Where the edit is to a Lua action that was running, it is the one in
    /// which that action began.
    pub first_tick: u64,
    pub last_tick: u64,
    /// The agent's clock in the last, in seconds.
    pub time: f64,
    pub ending: Ending,
    /// The group's keys that only the new tree has. What the group held in them is not on record.
    pub unrecorded_keys: Vec<String>,
    /// The agent's ticks from the first to the last, as the only agent of a recording.
    pub ticks: Recording,
}

#[doc(hidden)]
impl Recording {
    /// Runs an agent on other files from one of its ticks on, up to its first different command.
    ///
    /// # Errors
    /// Says why that tick cannot be run again, or what is wrong with the files.
    pub fn take_back(
        &self,
        agent: u64,
        tick: u64,
        sources: &Sources,
        supplied: &[Supplied],
    ) -> Result<TakeBack, Obstacle> {
        let project = self.compile(sources)?;
        let (mut player, first_tick, clean_up) = self.edited_at(agent, tick, &project, supplied)?;
        let agent = player.runtime.agent(player.agent);
        let is_unrecorded = |key: &&crate::Key| {
            player.is_in_group()
                && key.scope == Scope::Group
                && !player.program.has_group_key(&key.name)
        };
        let keys = agent.blackboard().map(|entry| entry.key).filter(is_unrecorded);
        let unrecorded_keys = keys.map(|key| key.name.clone()).collect();

        let mut comparison = Comparison { then: Vec::new(), now: clean_up };
        let mut last = None;
        let mut ending = Ending::Same;
        while let Some(step) = player.peek()
            && let Some(played) = player.next(&Supplied::in_force(supplied, step.tick))?
        {
            last = Some(step);
            if let Some(end) = comparison.add(&mut player, played) {
                ending = end;
                break;
            }
        }
        let mut ticks = Self::new(&self.manifest, self.limits);
        for piece in player.pieces {
            ticks.push(piece).expect("a recorder's own pieces hold together");
        }
        let last = last.ok_or(Obstacle::NotOnRecord)?;
        let time = crate::clock::seconds(last.clock);
        Ok(TakeBack { first_tick, last_tick: last.tick, time, ending, unrecorded_keys, ticks })
    }

    /// Gives an agent that is about to take its first tick on the new files, the number of that tick, and the commands of
    /// any clean-up that the edit has caused.
    fn edited_at(
        &self,
        agent: u64,
        tick: u64,
        project: &Project,
        supplied: &[Supplied],
    ) -> Result<(Player<'_>, u64, Vec<Call>), Obstacle> {
        let (track, place) = self.find_tick(agent, tick)?;
        let origin = track.origin_of(place).ok_or(Obstacle::InMidRun)?;
        let mut player = Player::at(self, track, origin)?;
        player.run_up_to(tick)?;
        let step = player.peek().ok_or(Obstacle::NotOnRecord)?;
        let oldest_run = player.runs.oldest();
        let agent = player.runtime.agent(player.agent);
        let in_lua: Vec<_> = agent
            .state
            .runs
            .keys()
            .map(|&node| crate::NodePlace::of(&agent.program, node))
            .collect();

        player.is_edited = true;
        player.answer_as_in(step, &Supplied::in_force(supplied, tick));
        let report = player.runtime.reload(project, &mut ()).map_err(Obstacle::NewFiles)?;
        let restarts_lua = report.with_fate(Fate::Restarted).any(|node| in_lua.contains(node));
        if let Some(began) = oldest_run.filter(|_| restarts_lua) {
            let mut earlier = Player::at(self, track, origin)?;
            earlier.run_up_to(began)?;
            return Ok((earlier.moved_to(project)?, began, Vec::new()));
        }
        let clean_up = player.take_played(step).now.map(|now| commands(&player, &now));
        player.forget_pieces();
        Ok((player, tick, clean_up.unwrap_or_default()))
    }
}

fn commands(player: &Player<'_>, step: &Step) -> Vec<Call> {
    let is_shared = |key: &str| player.is_in_group() && player.program.has_group_key(key);
    step.commands(&player.recording.manifest, is_shared)
}

/// The commands of the tick in hand, with those of any halts before it.
struct Comparison {
    then: Vec<Call>,
    now: Vec<Call>,
}

impl Comparison {
    fn add(&mut self, player: &mut Player<'_>, played: Played<'_>) -> Option<Ending> {
        let Played { then, mut now, unanswered } = played;
        if let Some((now, (_, entries))) = now.as_mut().zip(unanswered.as_ref()) {
            cut_short(now, if now.is_tick() { *entries } else { 0 });
            let is_step = |piece: &&mut Piece| matches!(piece.0, Part::Entry(Entry::Step(_)));
            if let Some(piece) = player.pieces.iter_mut().rfind(is_step) {
                piece.0 = Part::Entry(Entry::Step(now.clone()));
            }
        }
        self.then.extend(commands(player, then));
        self.now.extend(now.iter().flat_map(|now| commands(player, now)));
        let had_faulted = then.fault.is_some();
        let is_same = match (unanswered, now.and_then(|now| now.fault)) {
            (Some((question, _)), _) if self.then.starts_with(&self.now) => {
                return Some(Ending::Unanswered(question));
            }
            (Some(_), _) => false,
            (None, Some(fault)) => return Some(Ending::Faults(fault)),
            (None, None) if !then.is_tick() => return None,
            (None, None) => self.then == self.now && !had_faulted,
        };
        let then = std::mem::take(&mut self.then);
        let now = std::mem::take(&mut self.now);
        (!is_same).then_some(Ending::Differs { then, had_faulted, now })
    }
}

/// Drops what came after a question that had no answer. The fault that stopped the agent there was none of its own.
fn cut_short(step: &mut Step, entries: usize) {
    step.trace.truncate(entries);
    let details = crate::trace::count_details(&step.trace);
    step.details.truncate(details);
    step.leaves.retain(|leaf| leaf.after_details as usize <= details && !leaf.result.is_nil());
    step.log.retain(|&(kind, ..)| kind != LogKind::Fault);
    step.fault = None;
}
