//! Sends a scenario's events to its tree, each before the tick that it names.

use tickwright_runtime::Diagnostic;
use tickwright_world::data::File;

use super::Match;
use crate::scenario_file::TimedEvent;

#[derive(Default)]
pub(super) struct DueEvents {
    /// The seat of the scenario's tree.
    seat: usize,
    /// How many ticks that tree has had since the scenario began.
    ticks: u16,
    /// The next to be sent is last.
    events: Vec<TimedEvent>,
}

impl Match {
    /// Checks a scenario's events, and keeps them for the tree that moves next.
    pub(super) fn schedule(
        &mut self,
        events: &[TimedEvent],
        file: &File<'_>,
    ) -> Result<(), Diagnostic> {
        let seat = self.to_move().unwrap_or(0);
        for event in events {
            self.check_event(seat, &event.name, event.payload())
                .map_err(|why| file.error(&event.name, why))?;
        }
        let mut events = events.to_vec();
        events.sort_by_key(|event| event.tick);
        events.reverse();
        self.due = DueEvents { seat, ticks: 0, events };
        Ok(())
    }

    /// It is called before each step of a seat.
    pub(super) fn send_due_events(&mut self, seat: usize) {
        if self.due.events.is_empty() || seat != self.due.seat {
            return;
        }
        self.due.ticks = self.due.ticks.saturating_add(1);
        while let Some(event) = self.due.events.pop_if(|event| event.tick <= self.due.ticks) {
            // It was checked, so it fails only if a reload has since taken away all that listened for it.
            self.emit(seat, None, &event.name, event.payload()).ok();
        }
    }
}
