//! Ticks are atomic, so a breakpoint is looked for once the tick is over, and then shown at its place in it.

use tickwright_arena::replay::Note;
use tickwright_runtime::Status;

use super::{Cursor, Line, LiveMatch};
use crate::editor::model::{Breakpoints, When};

impl LiveMatch<'_> {
    /// Says whether a tick hit one, and if so goes to it. Those on lines come first.
    pub(super) fn stops_at(&mut self, at: usize, breakpoints: &Breakpoints) -> bool {
        if self.stops_at_line(at, 0, breakpoints) {
            return true;
        }
        let stops = self.stops_at_node(at, breakpoints);
        if stops && breakpoints.on_fault {
            // Where its line cannot be found, its node is still shown.
            self.open_fault().ok();
        }
        stops
    }

    /// A condition can be asked only of the live match as it stands, so in the past its breakpoint does not stop.
    pub(super) fn stops_at_node(&mut self, at: usize, breakpoints: &Breakpoints) -> bool {
        let moment = self.replay().moments()[at].clone();
        let Some((seat, detail)) = moment.seat.zip(moment.detail.as_ref()) else { return false };
        let hit = detail.notes.iter().enumerate().find_map(|(place, (node, note))| {
            let when = match note {
                Note::Wrote(key, _) if breakpoints.keys.contains(key) => {
                    return Some((place, String::new()));
                }
                Note::Ticked(Status::Fault) if breakpoints.on_fault => {
                    return Some((place, String::new()));
                }
                _ if breakpoints.nodes.is_empty() => return None,
                Note::Entered => When::Enter,
                Note::Ticked(Status::Success) => When::Success,
                Note::Ticked(Status::Failure) => When::Failure,
                Note::Halted => When::Halt,
                _ => return None,
            };
            let breakpoint = breakpoints
                .on(&self.names.of_charted(self.line.replay(), at, seat, *node)?)
                .filter(|breakpoint| breakpoint.when.contains(&when))?;
            let answer = match &mut self.line {
                _ if breakpoint.condition.trim().is_empty() => Ok(true.into()),
                Line::Live(recorder) if recorder.replay().last_step(usize::MAX) == Some(at) => {
                    recorder.inspect(seat, *node, &breakpoint.condition)
                }
                _ => return None,
            };
            // A condition that cannot be asked must not pass for one that is false.
            answer.map_or_else(
                |mistake| Some((place, format!(", whose condition has a mistake ({mistake})"))),
                |answer| answer.is_truthy().then(|| (place, String::new())),
            )
        });
        hit.map(|(note, trouble)| {
            self.stop_at(Cursor { moment: at, note: Some(note) }, &format!("Breakpoint{trouble}: "))
        })
        .is_some()
    }
}
