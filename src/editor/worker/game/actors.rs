//! Chooses which actor of a real-time match is watched.

use tickwright_arena::replay::Recorder;

use super::{Cursor, Line, LiveMatch};
use crate::editor::worker::Event;

impl LiveMatch<'_> {
    pub fn reveal_root(&mut self) {
        let at = self.at();
        if let Some(root) = self.names.of_charted(self.line.replay(), at, 0, 0) {
            (self.emit)(Event::Reached(root));
        }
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
        self.old = None;
        self.cursor = self.cursor.map(|cursor| Cursor { note: None, ..cursor });
        self.announce();
        self.reveal_root();
        Ok(())
    }
}
