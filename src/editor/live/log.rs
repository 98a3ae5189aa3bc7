//! The log of the match: its moves, and what its agents have printed and been told.

use std::collections::VecDeque;

use crate::editor::worker::{LogEntry, Tone};

const MOST_ENTRIES: usize = 2000;

#[derive(Default)]
pub struct MatchLog {
    /// The entries of the line of play that is on the table, oldest first.
    pub entries: VecDeque<LogEntry>,
    /// After a rewind, this holds the last moment that the old line shares with this one, and its moves after that.
    pub old_line: Option<(usize, Vec<LogEntry>)>,
}

impl MatchLog {
    /// Adds entries, and drops the oldest that are over the limit. Moves are kept, because the timeline is made of them.
    pub(super) fn extend(&mut self, entries: Vec<LogEntry>) {
        self.entries.extend(entries);
        let mut excess = self.entries.len().saturating_sub(MOST_ENTRIES);
        self.entries.retain(|entry| {
            let is_dropped = excess > 0 && entry.tone != Tone::Move;
            if is_dropped {
                excess -= 1;
            }
            !is_dropped
        });
    }
}
