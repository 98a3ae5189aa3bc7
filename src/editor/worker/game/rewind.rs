//! Changes the past: takes decisions back, goes between lines, and intervenes in what an agent does.

use tickwright_arena::Arena;
use tickwright_arena::replay::{Recorder, Replay};

use super::{Line, LiveMatch, OldLine};
use crate::editor::model::NodeRef;
use crate::editor::worker::{Event, Intervention};

pub(super) fn resume(replay: &Replay, at: usize) -> Result<Recorder, String> {
    Recorder::resume(replay, at)
        .map_err(|mismatch| format!("this match cannot be played on: {mismatch}"))
}

impl LiveMatch<'_> {
    /// To just before the decision being looked at, with today's trees and scripts.
    pub fn rewind(&mut self, arena: &Arena) -> Result<(), String> {
        let replay = self.replay().clone();
        let fork = replay.decision(self.at()).map_or(0, |first| first - 1);
        let mut recorder = resume(&replay, fork)?;
        let is_stale = !recorder.runs_on(arena);
        if is_stale {
            recorder.reload(arena).map_err(|errors| {
                let first = errors
                    .diagnostics()
                    .first()
                    .map(|first| format!("{}: {}", first.file(), first.message()));
                format!("mend this first: {}", first.unwrap_or_default())
            })?;
        }
        // What a designer set during this decision, or since the last step, was meant for what comes next.
        let at = self.at();
        let last = replay.last_step(usize::MAX).unwrap_or(0);
        for (_, moment) in replay
            .moments()
            .iter()
            .enumerate()
            .skip(fork + 1)
            .filter(|&(place, _)| place <= at || place > last)
        {
            recorder.intervene(moment.seat.unwrap_or(0), &moment.input).ok();
        }
        // A second try at one decision is still compared with what first happened there.
        let is_fuller = |old: &OldLine| {
            replay
                .first_difference(&old.replay)
                .map_or(old.replay.moves().count() >= replay.moves().count(), |(at, _)| at > fork)
        };
        let first_try = self.old.take().filter(|old| old.fork <= fork && is_fuller(old));
        let (replay, shared) = first_try.map_or((replay, fork), |old| (old.replay, old.fork));
        self.old = Some(OldLine { replay, fork: shared, repeats_moves: true });
        self.take_up(recorder);
        Ok(())
    }

    pub fn switch_lines(&mut self, arena: &Arena) -> Result<(), String> {
        let old = self.old.as_mut().ok_or("there is no old line")?;
        let mut recorder = resume(&old.replay, old.replay.end())?;
        let refusal = if recorder.runs_on(arena) { None } else { recorder.reload(arena).err() };
        old.replay = self.line.replay().clone();
        old.repeats_moves = false;
        let difference = recorder.replay().first_difference(&old.replay);
        self.take_up(recorder);
        if let Some(first) = refusal.and_then(|errors| errors.diagnostics().first().cloned()) {
            (self.emit)(Event::Reloaded(Err(first)));
        }
        if let Some((at, _)) = difference {
            self.go_to(at);
        }
        Ok(())
    }

    pub fn forget_old_line(&mut self) {
        self.old = None;
        (self.emit)(Event::OldLine(None));
    }

    fn take_up(&mut self, recorder: Recorder) {
        self.line = Line::Live(Box::new(recorder));
        self.cursor = None;
        self.announce();
    }

    /// Intervenes in the watched seat. In the past, or part of the way through a tick, it acts on the decision being
    /// looked at.
    pub fn intervene(&mut self, intervention: Intervention, arena: &Arena) -> Result<(), String> {
        if self.cursor.is_some() {
            self.rewind(arena)?;
        }
        let Line::Live(recorder) = &mut self.line else { return Ok(()) };
        match intervention {
            Intervention::Set { tree, key, value } => {
                recorder.set(self.watched, &tree, &key, value)
            }
            Intervention::Emit { event, payload } => recorder.emit(self.watched, &event, payload),
            Intervention::Answer { name, value } => recorder.answer(&name, value),
            Intervention::Force(node, succeeds) => self.force(self.watched, &node, succeeds),
        }
    }

    pub fn force(
        &mut self,
        seat: usize,
        node: &NodeRef,
        succeeds: Option<bool>,
    ) -> Result<(), String> {
        let Line::Live(recorder) = &mut self.line else { return Ok(()) };
        let position = self.names.position(recorder.replay(), recorder.replay().end(), node);
        let position = position.ok_or("that node is not in the version that is running")?;
        recorder.force(seat, &node.0, position, succeeds)
    }
}
