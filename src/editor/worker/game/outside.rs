//! What the debugger does for the ticks of an attached game, and for the many agents of the yard.

use tickwright_arena::replay::{Feed, Recorder};
use tickwright_runtime::attach::protocol::{self, Written};
use tickwright_runtime::{Status, Traced};

use super::{Cursor, Line, LiveMatch};
use crate::editor::model::{Breakpoints, NodeRef, When};
use crate::editor::worker::Event;

impl LiveMatch<'_> {
    /// Adds to the feed. `add` gives the note at which a breakpoint was hit.
    pub fn feed(
        &mut self,
        add: impl FnOnce(&mut Feed) -> Result<Option<usize>, String>,
    ) -> Result<(), String> {
        let Line::Attached(feed) = &mut self.line else { return Ok(()) };
        let hit = add(feed)?;
        if feed.trim() {
            self.cursor = None;
            self.announce();
        }
        let end = self.replay().end();
        match hit {
            Some(note) => self.stop_at(Cursor { moment: end, note: Some(note) }, "Breakpoint: "),
            // A step from a breakpoint goes on to the new tick.
            None if self
                .cursor
                .is_some_and(|cursor| cursor.note.is_some() && cursor.moment + 1 == end)
                && self.replay().moments()[end].input.is_step() =>
            {
                (self.cursor, self.remark) = (None, None)
            }
            None => {}
        }
        Ok(())
    }

    /// Whether no later tick has been recorded.
    pub fn is_at_present(&self) -> bool {
        self.cursor.is_none_or(|cursor| {
            cursor.note.is_none() && Some(cursor.moment) >= self.replay().last_step(usize::MAX)
        })
    }

    /// A node's place in the version that is running.
    pub fn written(&mut self, node: &NodeRef) -> Option<Written> {
        let replay = self.line.replay();
        Some((node.0.clone(), self.names.position(replay, replay.end(), node)?))
    }

    /// The game has to look for them itself, since by the time that we saw a tick it would have taken others.
    pub fn breakpoints_for_game(&mut self, breakpoints: &Breakpoints) -> protocol::Breakpoints {
        let traced = |when: &When| match when {
            When::Enter => Traced::Entered,
            When::Success => Traced::Ticked(Status::Success),
            When::Failure => Traced::Ticked(Status::Failure),
            When::Halt => Traced::Halted,
        };
        let mut theirs = protocol::Breakpoints::default();
        theirs.nodes.extend(breakpoints.nodes.iter().filter_map(|ours| {
            Some((
                self.written(&ours.node)?,
                ours.when.iter().map(traced).collect(),
                ours.condition.clone(),
            ))
        }));
        (theirs.keys, theirs.on_fault) =
            (breakpoints.keys.iter().cloned().collect(), breakpoints.on_fault);
        theirs
    }

    pub fn reveal_root(&mut self) {
        let at = self.at();
        self.names
            .of_charted(self.line.replay(), at, 0, 0)
            .into_iter()
            .for_each(|root| (self.emit)(Event::Reached(root)));
    }

    pub fn follow_seat(&mut self, seat: usize) -> Result<(), String> {
        let Line::Live(recorder) = &self.line else { return Ok(()) };
        recorder.game().actor_of(seat).map_or(Ok(()), |actor| self.follow(actor))
    }

    /// Only one actor of a real-time match is on record, so the match is played again with another's tree traced.
    pub fn follow(&mut self, agent: usize) -> Result<(), String> {
        let recorder = Recorder::watching(self.replay(), agent)
            .map_err(|mismatch| format!("this match cannot be played again: {mismatch}"))?;
        if recorder.game().watched() != Some(agent) {
            return Err("that agent has no tree to watch".to_owned());
        }
        self.line = if matches!(self.line, Line::Live(_)) {
            Line::Live(Box::new(recorder))
        } else {
            Line::Recorded(Box::new(recorder.replay().clone()))
        };
        (self.old, self.cursor) = (None, self.cursor.map(|cursor| Cursor { note: None, ..cursor }));
        self.announce();
        self.reveal_root();
        Ok(())
    }
}
