//! What searches found at the moment being looked at, and searching it on request.

use tickwright_arena::Search;

use super::rewind::resume;
use super::{Line, LiveMatch};
use crate::editor::worker::{Event, Searched};

impl LiveMatch<'_> {
    pub fn analyse(&mut self, search: &Search) -> Result<(), String> {
        (self.emit)(Event::Searching(search.clone()));
        let finding = match (&self.line, self.cursor) {
            (Line::Live(recorder), None) => recorder.game().analyse(search),
            _ => {
                let mut then = resume(self.replay(), self.at())?;
                then.set_cancel(&self.cancel);
                then.game().analyse(search)
            }
        };
        let finding = finding.map_err(|error| error.to_string())?;
        self.analysis = Some((
            self.step_at(),
            finding.ok_or("the game is over, so there is nothing to search")?,
        ));
        Ok(())
    }

    /// A reload makes a new moment, and leaves the position as it was.
    fn step_at(&self) -> usize {
        self.replay().last_step(self.at()).unwrap_or(0)
    }

    pub(super) fn searched(&self) -> Option<Searched> {
        let moments = &self.replay().moments()[..=self.at()];
        if let Some((_, finding)) = self.analysis.as_ref().filter(|(at, _)| *at == self.step_at()) {
            let seat = moments.last()?.to_move?;
            return Some(Searched {
                seat,
                turn: 0,
                was_asked_for: true,
                findings: vec![finding.clone()],
            });
        }
        moments.iter().rev().find_map(|moment| {
            let findings =
                Some(&moment.detail.as_ref()?.findings).filter(|findings| !findings.is_empty())?;
            Some(Searched {
                seat: moment.seat?,
                turn: moment.turn,
                was_asked_for: false,
                findings: findings.clone(),
            })
        })
    }
}
