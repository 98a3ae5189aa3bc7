//! Taking it back: what the watched agent would have done with today's files, as far as the record can tell.

use tickwright_arena::Arena;
use tickwright_arena::replay::Feed;
use tickwright_arena::scenario::{self, Captured, Expect};
use tickwright_runtime::attach::view::{Shown, Viewer};
use tickwright_runtime::rerun::{Call, Ending, Given, Question, Supplied, TakeBack};

use super::{NO_RECORD, Outside};
use crate::editor::worker::game::{LiveMatch, Record};
use crate::editor::worker::{TrialChange, TrialReport, TrialState};
use crate::text::words::{capitalised, listed};

pub(super) struct Trial {
    /// The tick that the designer has gone back to.
    from: u64,
    supplied: Vec<Supplied>,
    /// What came of it, or why the files cannot be run.
    outcome: Result<TakeBack, String>,
    /// What really happened.
    original: Feed,
}

impl Outside<'_> {
    /// Tries today's files from the tick that is being looked at.
    pub(super) fn take_back(
        &mut self,
        arena: &Arena,
        game: &mut LiveMatch<'_>,
    ) -> Result<(), String> {
        if let Some((trial, place)) = self.trial.as_mut().zip(game.place()) {
            trial.from = place.tick;
        }
        self.try_again(arena, game)
    }

    /// Tries today's files from where the last trial began, or from the tick that is being looked at if that is earlier.
    pub(super) fn try_again(
        &mut self,
        arena: &Arena,
        game: &mut LiveMatch<'_>,
    ) -> Result<(), String> {
        let (record, agent) =
            self.record.as_ref().zip(self.status.watched.as_ref()).ok_or(NO_RECORD)?;
        let (feed, place) = game.fed().zip(game.place()).ok_or("go to a tick first")?;
        let trial = self.trial.get_or_insert_with(|| Trial {
            from: place.tick,
            supplied: Vec::new(),
            outcome: Err(String::new()),
            original: feed.clone(),
        });
        trial.from = trial.from.min(place.tick);
        trial.outcome = record
            .take_back(agent.id, trial.from, arena.sources(), &trial.supplied)
            .map_err(|why| why.to_string());
        let (feed, tick) = match &trial.outcome {
            Ok(tried) if tried.ending == Ending::Same => (trial.feed_of(tried)?, trial.from),
            Ok(tried) => (trial.feed_of(tried)?, tried.last_tick),
            Err(_) => (trial.original.clone(), trial.from),
        };
        game.show_feed(feed, false, tick);
        Ok(())
    }

    pub(super) fn change_trial(
        &mut self,
        change: TrialChange,
        arena: &Arena,
        game: &mut LiveMatch<'_>,
    ) -> Result<(), String> {
        let trial = self.trial.as_mut().ok_or("nothing has been taken back")?;
        match change {
            TrialChange::Answer(question, answer) => {
                trial.supplied.push(Supplied {
                    from_tick: trial.first_tick(),
                    answer: Given::new(question, answer),
                });
            }
            TrialChange::ForgetAnswers => trial.supplied.clear(),
            TrialChange::End => {
                self.end_trial(game);
                return Ok(());
            }
        }
        self.try_again(arena, game)
    }

    /// Goes back to what really happened.
    pub(super) fn end_trial(&mut self, game: &mut LiveMatch<'_>) {
        if let Some(trial) = self.trial.take() {
            let tick = game.place().map_or(trial.from, |place| place.tick);
            game.show_feed(trial.original, self.is_attached(), tick);
        }
    }

    /// Writes the tick that is being looked at as a scenario.
    pub(super) fn keep(
        &self,
        arena: &Arena,
        game: &LiveMatch<'_>,
        expect: &Expect,
    ) -> Result<Captured, String> {
        let (recording, agent) =
            self.record.as_ref().zip(self.status.watched.as_ref()).ok_or(NO_RECORD)?;
        let tick = game.place().ok_or("go to a tick first")?.tick;
        let tried = self.trial.as_ref().and_then(|trial| trial.outcome.as_ref().ok());
        let edited = tried.filter(|tried| tried.first_tick <= tick).map(|tried| TakeBack {
            ending: if tick < tried.last_tick { Ending::Same } else { tried.ending.clone() },
            ..tried.clone()
        });
        let on_record = scenario::OnRecord {
            recording,
            agent: agent.id,
            ticks: [edited.as_ref().map_or(tick, |edited| edited.first_tick), tick],
            edited: edited.as_ref(),
            supplied: self.trial.as_ref().map_or(&[], |trial| &trial.supplied),
        };
        scenario::keep(arena, &on_record, expect)
    }
}

impl Trial {
    pub fn first_tick(&self) -> u64 {
        self.outcome.as_ref().map_or(self.from, |tried| tried.first_tick)
    }

    /// Gives the ticks that ran on today's files.
    pub fn record(&self) -> Option<Record> {
        let tried = self.outcome.as_ref().ok()?;
        let agent = tried.ticks.agents().next()?.id;
        Some(Record {
            recording: tried.ticks.clone(),
            agent,
            ticks: [tried.first_tick, tried.last_tick],
        })
    }

    /// Whether it is in this tick that the game would have gone another way.
    pub fn parts_at(&self, tick: u64) -> bool {
        self.outcome
            .as_ref()
            .is_ok_and(|tried| tried.last_tick == tick && tried.ending != Ending::Same)
    }

    pub fn unanswered(&self) -> Option<&Question> {
        if let Ending::Unanswered(question) = &self.outcome.as_ref().ok()?.ending {
            Some(question)
        } else {
            None
        }
    }

    /// Gives the real ticks up to where a trial began, and then its own in the places of those that followed.
    fn feed_of(&self, tried: &TakeBack) -> Result<Feed, String> {
        let agent = tried.ticks.agents().next().map_or(0, |agent| agent.id);
        let shown = Viewer::of(agent).catch_up(&tried.ticks);
        let ticks = shown.iter().filter(|shown| matches!(shown, Shown::Tick(..))).count();
        let first = (tried.last_tick + 1).saturating_sub(ticks as u64);
        let mut places =
            self.original.places().iter().flatten().filter(|place| place.tick >= first);
        let mut feed = self.original.before_tick(first);
        for mut shown in shown {
            if let Shown::Tick(_, place) = &mut shown {
                *place = *places.next().ok_or("that tick is no longer on record")?;
            }
            feed.show(shown)?;
        }
        Ok(feed)
    }

    pub fn report(&self, game: &LiveMatch<'_>, name: &str) -> TrialReport {
        let supplied = self.supplied.iter().map(|Supplied { answer, .. }| {
            format!("{} gives {}", answer.to, answer.result.clone().unwrap_or_default())
        });
        let mut report = TrialReport {
            state: TrialState::Broken,
            headline: String::new(),
            remarks: Vec::new(),
            supplied: supplied.collect(),
            first_step: game.step_of(self.first_tick()),
        };
        let tried = match &self.outcome {
            Ok(tried) => tried,
            Err(why) => return TrialReport { headline: capitalised(why), ..report },
        };
        let time = tried.time;
        let (state, what) = match &tried.ending {
            Ending::Same => (
                TrialState::Same,
                format!("gives the same commands until the record ends, at {time:.1} s"),
            ),
            Ending::Differs { then, had_faulted, now } => {
                let did = if *had_faulted {
                    "it faulted".to_owned()
                } else {
                    format!("it gave {}", commands(then))
                };
                report
                    .remarks
                    .push(format!("In the game {did}. What would follow, only the game can tell."));
                (TrialState::Differs, format!("gives {} at {time:.1} s", commands(now)))
            }
            Ending::Unanswered(question) => (
                TrialState::Unanswered(question.clone()),
                format!(
                    "asks {question} at {time:.1} s. The game was never asked that, so its answer is not on record"
                ),
            ),
            Ending::Faults(fault) => (
                TrialState::Broken,
                format!("faults at {time:.1} s: {}", fault.diagnostic.message()),
            ),
        };
        if tried.first_tick < self.from {
            report.remarks.push("The edit is to a Lua action that was running, so it is tried from where that began.".to_owned());
        }
        if !tried.unrecorded_keys.is_empty() {
            let keys = listed(&tried.unrecorded_keys);
            report.remarks.push(format!(
                "What the group held in {keys} is not on record, so the default stands in."
            ));
        }
        TrialReport { state, headline: format!("With today's files, {name} {what}."), ..report }
    }
}

fn commands(calls: &[Call]) -> String {
    match calls {
        [] => "no command".to_owned(),
        calls => listed(&Vec::from_iter(calls.iter().map(ToString::to_string))),
    }
}
