//! Does to a scenario's tree what the scenario says the game does: its answers, its events and its changes, each before
//! the tick that it names.

use std::time::Duration;

use tickwright_runtime::rerun::{Call, Question};
use tickwright_runtime::{Diagnostic, SavedAgent, Value};
use tickwright_world::data::{File, Plain};

use super::{Match, Seats};
use crate::scenario_file::{Answers, Change, Scenario, TimedEvent};

#[derive(Default)]
pub(crate) struct Cues {
    /// The seat of the scenario's tree.
    seat: usize,
    /// How many ticks that tree has had since the scenario began.
    pub ticks: u16,
    /// Events and changes are both kept in reverse order, so that the next can be popped.
    events: Vec<TimedEvent>,
    changes: Vec<Change>,
    /// A scenario that does not deal in calls has none.
    answers: Option<Answers>,
    /// Each change that could not be made.
    pub mistakes: Vec<String>,
}

impl Cues {
    /// Gives the last tick that has a cue.
    pub fn last_tick(&self) -> u16 {
        let events = self.events.iter().map(|event| event.tick);
        let changes = self.changes.iter().map(|change| change.tick);
        events.chain(changes).chain(self.answers.iter().map(Answers::last_tick)).max().unwrap_or(0)
    }
}

impl Match {
    /// Puts the tree that moves next as a scenario has it, and keeps the scenario's cues for that tree.
    pub(super) fn take_cues(
        &mut self,
        scenario: &Scenario,
        file: &File<'_>,
    ) -> Result<(), Diagnostic> {
        let seat = self.to_move().unwrap_or(0);
        self.cues = Cues { seat, ..Cues::default() };
        let has_game = self.world.is_some();
        if let Some(saved) = &scenario.saved {
            self.resume(saved, has_game).map_err(|why| file.error_at("saved", why))?;
        }
        for (name, Plain(value)) in &scenario.blackboard.0 {
            self.set_named(name, value).map_err(|why| file.error(name, why))?;
        }
        // What a game really sent need not be anything that the tree listens for.
        for event in scenario.events.iter().filter(|_| scenario.saved.is_none()) {
            self.check_event(seat, &event.name, event.payload())
                .map_err(|why| file.error(&event.name, why))?;
        }
        let is_sound =
            |change: &Change| change.seconds.is_none_or(|seconds| (0.0..1e9).contains(&seconds));
        if !scenario.changes.iter().all(is_sound) {
            return Err(file.error_at(
                "changes",
                "`seconds` is the length of a tick, which cannot be negative".to_owned(),
            ));
        } else if has_game && !scenario.changes.iter().all(only_sets_keys) {
            let why = "this world is played, so a change can only `set` keys; for the rest, add `alone: true`";
            return Err(file.error_at("changes", why.to_owned()));
        }
        if let Some(project) =
            self.project_in(seat).filter(|_| scenario.deals_in_calls() || !has_game)
        {
            self.cues.answers = Some(Answers::of(scenario, project.manifest(), has_game, file)?);
        }
        self.cues.events = next_last(&scenario.events, |event| event.tick);
        self.cues.changes = next_last(&scenario.changes, |change| change.tick);
        Ok(())
    }

    fn resume(&mut self, saved: &str, has_game: bool) -> Result<(), String> {
        let saved: SavedAgent = serde_json::from_str(saved)
            .map_err(|error| format!("this is no saved agent: {error}"))?;
        let (runtime, agent, _) = self.find_mut(self.cues.seat, None)?;
        let resumed = runtime.resume_as(agent, &saved, has_game);
        resumed.map_err(|errors| {
            errors.diagnostics().first().map(|first| first.message().to_owned()).unwrap_or_default()
        })
    }

    /// A subtree's key is named `tree:key`.
    fn set_named(&mut self, name: &str, value: &Value) -> Result<(), String> {
        let seat = self.cues.seat;
        let root =
            self.agent(seat).map(|agent| agent.program().tree().to_owned()).unwrap_or_default();
        let (tree, key) = name.rsplit_once(':').unwrap_or((&root, name));
        self.set(seat, None, tree, key, value)
    }

    /// It is called before each step of a seat.
    pub(super) fn give_cues(&mut self, seat: usize) {
        if self.scenario.is_none() || seat != self.cues.seat {
            return;
        }
        let mut cues = std::mem::take(&mut self.cues);
        self.cues.seat = seat;
        cues.ticks = cues.ticks.saturating_add(1);
        let tick = cues.ticks;
        if let Some(answers) = &cues.answers {
            self.answer_in(tick, answers);
        }
        while let Some(change) = cues.changes.pop_if(|change| change.tick <= tick) {
            let made = self.make_change(&change);
            cues.mistakes.extend(
                made.err().map(|why| format!("the change for tick {tick} cannot be made: {why}")),
            );
        }
        while let Some(event) = cues.events.pop_if(|event| event.tick <= tick) {
            let sent = self.find_mut(seat, None).and_then(|(runtime, agent, _)| {
                let checked = runtime.project().check_event(&event.name, event.payload());
                runtime.raise(agent, &event.name, checked.unwrap_or(event.payload()))
            });
            cues.mistakes.extend(sent.err());
        }
        self.cues = cues;
    }

    fn answer_in(&mut self, tick: u16, answers: &Answers) {
        let has_game = self.world.is_some();
        let Ok((runtime, agent, _)) = self.find_mut(self.cues.seat, None) else { return };
        runtime.give_answers(agent, answers.in_tick(tick), has_game);
        let tasks = runtime.named_tasks(agent).into_iter();
        let endings: Vec<_> =
            tasks.filter_map(|(name, task)| Some((task, answers.ending_of(name, tick)?))).collect();
        for (task, succeeds) in endings {
            // The task is running, so neither can fail.
            _ = if succeeds {
                runtime.complete(agent, task, Value::Nil)
            } else {
                runtime.fail(agent, task, "the scenario fails it")
            };
        }
    }

    fn make_change(&mut self, change: &Change) -> Result<(), String> {
        let seat = self.cues.seat;
        if let (Some(seconds), Seats::Players(players)) = (change.seconds, &mut self.seats)
            && let Some(tree) = players[seat].tree_mut()
        {
            tree.dt = Duration::from_secs_f64(seconds);
        }
        for (name, Plain(value)) in &change.set.0 {
            self.set_named(name, value)?;
        }
        let (runtime, agent, host) = self.find_mut(seat, None)?;
        let well = change.complete.0.iter().map(|(name, Plain(result))| (name, Ok(result.clone())));
        for (name, ending) in
            well.chain(change.fail.0.iter().map(|(name, reason)| (name, Err(reason))))
        {
            if !runtime.project().manifest().has_task(name) {
                return Err(format!("the game has no task `{name}`"));
            }
            // A tree that has been edited may have no such task running.
            let task = runtime.named_tasks(agent).into_iter().find(|(open, _)| open == name);
            match (task.map(|(_, task)| task), ending) {
                (Some(task), Ok(result)) => runtime.complete(agent, task, result)?,
                (Some(task), Err(reason)) => runtime.fail(agent, task, reason)?,
                (None, _) => {}
            }
        }
        if change.halt {
            runtime.halt(agent, host);
        }
        if change.end_turn {
            runtime.end_turn(agent, host);
        }
        if change.reset {
            runtime.reset(agent, host);
        }
        Ok(())
    }

    /// Lists what a scenario's tree has asked and done in its latest tick.
    pub(crate) fn calls(&self) -> Vec<Call> {
        self.find(self.cues.seat).map(|(runtime, agent)| runtime.calls(agent)).unwrap_or_default()
    }

    /// Gives the question of that tick which the scenario has no answer to.
    pub(crate) fn unanswered(&self) -> Option<&Question> {
        let (runtime, agent) = self.find(self.cues.seat)?;
        runtime.unanswered(agent)
    }
}

fn only_sets_keys(change: &Change) -> bool {
    let Change { seconds, complete, fail, halt, end_turn, reset, .. } = change;
    seconds.is_none()
        && complete.0.is_empty()
        && fail.0.is_empty()
        && !(*halt || *end_turn || *reset)
}

fn next_last<T: Clone>(cues: &[T], tick: impl Fn(&T) -> u16) -> Vec<T> {
    let mut cues = cues.to_vec();
    cues.sort_by_key(tick);
    cues.reverse();
    cues
}
