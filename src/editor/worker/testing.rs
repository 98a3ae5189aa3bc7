//! Plays the project's scenarios after each change, one at a time and between other work.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use tickwright_arena::{Arena, scenario};

use super::Event;
use crate::lab::line_coverage::LineCoverage;
use crate::project;

/// The scenarios wait for a pause in the edits.
const PAUSE: Duration = Duration::from_millis(250);

pub(super) struct Testing {
    untested: VecDeque<String>,
    starts: Instant,
    /// While lines are being counted, the scenarios play in an arena whose Lua can be watched.
    coverage: Option<(Arena, LineCoverage)>,
}

impl Testing {
    pub fn start(arena: &Arena, counts_lines: bool) -> Self {
        let coverage = counts_lines.then(|| {
            let mut lines = LineCoverage::of(arena.sources());
            (lines.count(|| project::arena(arena.worlds(), arena.sources())), lines)
        });
        let untested = scenario::paths(arena.sources()).map(str::to_owned).collect();
        Self { untested, starts: Instant::now() + PAUSE, coverage }
    }

    pub fn due(&self) -> Option<Instant> {
        (!self.untested.is_empty() || self.coverage.is_some()).then_some(self.starts)
    }

    /// Does the next thing, if it is due.
    pub fn next(&mut self, arena: &Arena) -> Option<Event> {
        self.due().filter(|due| *due <= Instant::now())?;
        let Some(path) = self.untested.pop_front() else {
            return self.coverage.take().map(|(_, lines)| Event::Covered(lines));
        };
        let verdict = match &mut self.coverage {
            Some((watched, lines)) => lines.count(|| scenario::run(watched, &path).0),
            None => scenario::run(arena, &path).0,
        };
        Some(Event::Tested(path, verdict))
    }
}
