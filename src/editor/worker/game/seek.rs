//! Moves the place that is being looked at.

use tickwright_arena::replay::Note;

use super::{Cursor, LiveMatch, Pace, Remark};
use crate::editor::model::Breakpoints;
use crate::editor::worker::{Event, Seek, Stride};

/// No move takes more ticks than a stall allows. A world with no moves would never end a stride.
const LONGEST_STRIDE: usize = 20_000;

impl LiveMatch<'_> {
    pub fn seek(&mut self, seek: Seek, breakpoints: &Breakpoints) {
        self.remark = None;
        self.lua.stepping = None;
        match seek {
            Seek::To(moment) => {
                self.go_to(moment);
                self.watch_actor(self.at());
            }
            Seek::Step(step) => {
                let moments = self.replay().moments();
                let mut steps =
                    (0..moments.len()).filter(|&at| at == 0 || moments[at].input.is_step());
                self.go_to(steps.nth(step).unwrap_or(usize::MAX));
            }
            Seek::Back(Stride::Node) => self.back_a_node(),
            Seek::Forward(Stride::Node) => self.on_a_node(breakpoints),
            Seek::Back(stride) => {
                let moments = self.replay().moments();
                let from = self.replay().last_step(self.at()).unwrap_or(0);
                let fits = |&at: &usize| match stride {
                    Stride::Turn => {
                        moments[at].input.is_step() && moments[at].turn < moments[from].turn
                    }
                    Stride::Move => moments[at].played.is_some(),
                    _ => moments[at].input.is_step(),
                };
                self.go_to((0..from).rfind(fits).unwrap_or(0));
            }
            Seek::Forward(stride) => {
                let turn = self.replay().moments()[self.at()].turn;
                for _ in 0..LONGEST_STRIDE {
                    let pace = self.advance(breakpoints);
                    let moment = &self.replay().moments()[self.at()];
                    let has_arrived = match stride {
                        Stride::Turn if self.replay().is_real_time() => moment.turn != turn,
                        Stride::Turn => moment.to_move != moment.seat,
                        Stride::Move => pace == Pace::Moved,
                        _ => true,
                    };
                    if has_arrived
                        || matches!(pace, Pace::Pause | Pace::Waiting | Pace::Interrupted)
                    {
                        break;
                    }
                }
            }
        }
    }

    /// After the last step of a live match comes the present, whatever has been reloaded since.
    pub(super) fn go_to(&mut self, moment: usize) {
        let moment = moment.min(self.replay().end());
        let last = self.replay().last_step(usize::MAX).unwrap_or(0);
        self.cursor =
            (moment < last || self.line.is_over()).then_some(Cursor { moment, note: None });
    }

    /// The rest of a tick that is partly shown counts as a step.
    pub(super) fn next_step(&self, cursor: Cursor) -> Option<usize> {
        let moments = self.replay().moments();
        (cursor.moment + usize::from(cursor.note.is_none())..moments.len())
            .find(|&at| moments[at].input.is_step())
    }

    /// Watches whoever acted at a moment, if that was a tree.
    pub(super) fn watch_actor(&mut self, moment: usize) {
        let replay = self.replay();
        self.watched = replay.moments()[moment]
            .seat
            .filter(|&seat| replay.tree(moment, seat).is_some())
            .unwrap_or(self.watched);
    }

    /// The notes of a moment at which a node starts or ends.
    fn stops(&self, moment: usize) -> impl DoubleEndedIterator<Item = Cursor> {
        let notes =
            self.replay().moments()[moment].detail.as_ref().map_or(&[][..], |detail| &detail.notes);
        let stops = notes.iter().enumerate().filter(|(_, (_, note))| {
            matches!(note, Note::Entered | Note::Ticked(_) | Note::Halted)
        });
        stops.map(move |(place, _)| Cursor { moment, note: Some(place) })
    }

    fn back_a_node(&mut self) {
        let at = self.at();
        let note = self.cursor.and_then(|cursor| cursor.note).unwrap_or(usize::MAX);
        let earlier = (0..=at)
            .rev()
            .flat_map(|moment| self.stops(moment).rev())
            .find(|stop| stop.moment < at || stop.note < Some(note));
        match earlier {
            Some(stop) => self.stop_at(stop, ""),
            None => self.go_to(0),
        }
    }

    fn on_a_node(&mut self, breakpoints: &Breakpoints) {
        let at = self.at();
        let note = self.cursor.and_then(|cursor| cursor.note).unwrap_or(usize::MAX);
        for _ in 0..LONGEST_STRIDE {
            let later = (at..=self.replay().end())
                .flat_map(|moment| self.stops(moment))
                .find(|stop| stop.moment > at || stop.note > Some(note));
            if let Some(stop) = later {
                return self.stop_at(stop, "");
            }
            let end = self.replay().end();
            self.go_to(end);
            self.advance(breakpoints);
            if self.replay().end() == end {
                return;
            }
        }
    }

    /// Goes to a note within a tick, says what it is, and brings its node into view.
    pub(super) fn stop_at(&mut self, stop: Cursor, preface: &str) {
        self.cursor = Some(stop);
        self.watch_actor(stop.moment);
        let replay = self.line.replay();
        let noted = replay.moments()[stop.moment]
            .detail
            .as_ref()
            .zip(stop.note)
            .and_then(|(detail, note)| detail.notes.get(note));
        let Some(((node, note), chart)) = noted.zip(replay.tree(stop.moment, self.watched)) else {
            return;
        };
        let deed = match note {
            Note::Entered => "starts".to_owned(),
            Note::Ticked(status) => format!("gives {status}"),
            Note::Wrote(key, _) => format!("sets {key}"),
            _ => "is halted".to_owned(),
        };
        self.remark = Some(Remark {
            text: format!("{preface}“{}” {deed}", chart.nodes[*node].label),
            value: if let Note::Wrote(_, value) = note { Some(value.clone()) } else { None },
        });
        if let Some(node) = self.names.of_charted(replay, stop.moment, self.watched, *node) {
            (self.emit)(Event::Reached(node));
        }
    }
}
