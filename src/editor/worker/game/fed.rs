//! What the debugger does for ticks that are fed to it, from an attached game or a recording.

use std::ops::Range;

use tickwright_arena::replay::Feed;
use tickwright_runtime::attach::protocol::{self, Written};
use tickwright_runtime::attach::view::TickPlace;
use tickwright_runtime::{Status, Traced};

use super::{Cursor, Line, LiveMatch, Record};
use crate::editor::model::{Breakpoints, NodeRef, When};

impl LiveMatch<'_> {
    /// Adds to the feed. `add` gives the note at which the last tick that it adds hit a breakpoint.
    pub fn feed(
        &mut self,
        add: impl FnOnce(&mut Feed) -> Result<Option<usize>, String>,
    ) -> Result<(), String> {
        let Line::Fed { feed, is_growing } = &mut self.line else { return Ok(()) };
        let last_tick = |feed: &Feed| feed.replay().ticks(usize::MAX, 0).next().map(|(at, _)| at);
        let before = last_tick(feed);
        let hit = add(feed)?;
        // A line that is being looked at stays in view as the game goes on.
        if let Some(stepping) = self.lua.stepping.as_ref().filter(|_| last_tick(feed) != before) {
            self.cursor = Some(Cursor { moment: stepping.moment, note: None });
        }
        let is_trimmed = *is_growing && self.cursor.is_none() && feed.trim();
        let last = last_tick(feed);
        if is_trimmed {
            self.announce();
        }
        match (last, hit, self.cursor) {
            (Some(moment), Some(note), _) => {
                self.stop_at(Cursor { moment, note: Some(note) }, "Breakpoint: ")
            }
            // A step from a breakpoint goes on to the new tick.
            (_, None, Some(cursor))
                if last != before && cursor.note.is_some() && Some(cursor.moment) == before =>
            {
                self.seek_present();
            }
            _ => {}
        }
        Ok(())
    }

    fn seek_present(&mut self) {
        self.remark = None;
        self.go_to(usize::MAX);
    }

    pub fn fed(&self) -> Option<&Feed> {
        if let Line::Fed { feed, .. } = &self.line { Some(feed) } else { None }
    }

    /// Gives what its ticks are run again from, to step through their Lua.
    pub fn records(&mut self) -> &mut Vec<Record> {
        &mut self.lua.records
    }

    /// Shows other ticks of the same agent, at the one with this number.
    pub fn show_feed(&mut self, feed: Feed, is_growing: bool, tick: u64) {
        self.line = Line::Fed { feed: Box::new(feed), is_growing };
        self.announce();
        let moment =
            self.places().find(|(_, place)| place.tick >= tick).map_or(usize::MAX, |(at, _)| at);
        self.go_to(moment);
    }

    /// Gives each tick's moment, with where it is in the record.
    fn places(&self) -> impl DoubleEndedIterator<Item = (usize, TickPlace)> {
        let places = self.fed().map_or(&[][..], Feed::places);
        places.iter().enumerate().filter_map(|(at, place)| Some((at, (*place)?)))
    }

    /// Gives where the tick that is being looked at is in the record.
    pub fn place(&self) -> Option<TickPlace> {
        self.places().rfind(|&(at, _)| at <= self.at()).map(|(_, place)| place)
    }

    pub fn place_before(&self) -> Option<TickPlace> {
        self.place_of(self.place()?.tick.checked_sub(1)?)
    }

    pub fn place_of(&self, tick: u64) -> Option<TickPlace> {
        self.places().map(|(_, place)| place).rfind(|place| place.tick == tick)
    }

    /// Goes to the tick that is nearest to another agent's, by that tick's order among all the agents'.
    pub fn go_near(&mut self, order: u64) {
        let nearest = self.places().min_by_key(|(_, place)| place.order.abs_diff(order));
        self.go_to(nearest.map_or(0, |(at, _)| at));
    }

    /// Gives each step of the timeline, from 1, that is a tick of the record.
    fn steps(&self) -> impl Iterator<Item = (usize, TickPlace)> {
        let places = self.fed().map_or(&[][..], Feed::places);
        let steps =
            self.replay().moments().iter().zip(places).filter(|(moment, _)| moment.input.is_step());
        (1..).zip(steps).filter_map(|(step, (_, place))| Some((step, (*place)?)))
    }

    pub fn step_of(&self, tick: u64) -> Option<usize> {
        self.steps().find(|(_, place)| place.tick >= tick).map(|(step, _)| step)
    }

    /// Gives the stretches of the timeline whose ticks cannot be run again.
    pub fn only_viewed(&self) -> Vec<Range<usize>> {
        let mut stretches: Vec<Range<usize>> = Vec::new();
        for (step, _) in self.steps().filter(|(_, place)| !place.can_rerun) {
            match stretches.last_mut() {
                Some(last) if last.end == step => last.end += 1,
                _ => stretches.push(step..step + 1),
            }
        }
        stretches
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
        theirs.keys = breakpoints.keys.iter().cloned().collect();
        theirs.on_fault = breakpoints.on_fault;
        theirs.on_any_agent = breakpoints.on_any_agent;
        theirs
    }
}
