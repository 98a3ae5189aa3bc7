//! The match on the table: its line of play, the place in it that is being looked at, and an old
//! line to compare it with. Looking at the past reads the replay; only rewinding plays it again.

mod actors;
mod breakpoints;
mod fed;
mod frame;
mod keys;
mod log;
mod lua;
mod names;
mod rewind;
mod searches;
mod seek;
mod timers;

use std::collections::BTreeMap;

use tickwright_arena::replay::{Feed, Input, Profile, Recorder, Replay};
use tickwright_arena::{Arena, Cancel, Finding, Manner, PlayerSpec, Step, TICK};
use tickwright_runtime::FileKind;

pub use self::lua::Record;
use super::{Event, Reload};
use crate::editor::model::{Breakpoints, NodeRef};
use crate::text::words::some_of;

pub(super) enum Line {
    Live(Box<Recorder>),
    /// A replay from a file. It becomes live when it is rewound.
    Recorded(Box<Replay>),
    /// One agent of a game that is not ours. It grows while that game is running.
    Fed {
        feed: Box<Feed>,
        is_growing: bool,
    },
}

impl Line {
    fn replay(&self) -> &Replay {
        match self {
            Self::Live(recorder) => recorder.replay(),
            Self::Recorded(replay) => replay,
            Self::Fed { feed, .. } => feed.replay(),
        }
    }

    /// Whether all of it is the past, its last moment too.
    fn is_over(&self) -> bool {
        matches!(self, Self::Recorded(_) | Self::Fed { is_growing: false, .. })
    }
}

/// What came of one step forward.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pace {
    Moved,
    Thinking,
    /// The match is waiting for a person, or for a fault to be mended.
    Waiting,
    /// A seat's search was stopped, and will begin again.
    Interrupted,
    /// There is something to look at.
    Pause,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Cursor {
    moment: usize,
    /// If the cursor is part of the way through the moment's tick, it is just after this note.
    note: Option<usize>,
}

/// Why the match is paused where it is.
struct Remark {
    text: String,
    /// The value that a key has just been given, which may be a secret.
    value: Option<String>,
}

struct OldLine {
    replay: Replay,
    /// The last moment that both lines share.
    fork: usize,
    /// While the lines agree, a person's moves are made again for them, until they make one themselves.
    repeats_moves: bool,
}

/// What each node has cost over the match so far.
#[derive(Default)]
struct Profiles {
    by_seat: BTreeMap<usize, Profile<NodeRef>>,
    /// How many of the replay's moments have been counted.
    moments_added: usize,
}

pub(super) struct LiveMatch<'a> {
    emit: &'a dyn Fn(Event),
    cancel: Cancel,
    line: Line,
    old: Option<OldLine>,
    /// The place in the past that is being looked at, or `None` to follow the present.
    cursor: Option<Cursor>,
    pub watched: usize,
    remark: Option<Remark>,
    /// The moment that an analysis was last asked for, and what it found.
    analysis: Option<(usize, Finding)>,
    names: names::Names,
    lua: lua::LuaDebugger,
    /// How many moments the editor has had the log of.
    told: usize,
    profiles: Profiles,
}

impl<'a> LiveMatch<'a> {
    pub fn new(line: Line, watched: usize, emit: &'a dyn Fn(Event), cancel: Cancel) -> Self {
        let cursor = line.is_over().then_some(Cursor { moment: 0, note: None });
        let watched = watched.min(line.replay().setup().seats() - 1);
        let mut game = Self {
            emit,
            cancel,
            analysis: None,
            line,
            old: None,
            cursor,
            watched,
            remark: None,
            names: Default::default(),
            lua: Default::default(),
            told: 0,
            profiles: Default::default(),
        };
        game.announce();
        game
    }

    /// Forgets all that was worked out from the line that was here before.
    fn announce(&mut self) {
        self.names = Default::default();
        self.told = 0;
        self.profiles = Profiles::default();
        self.remark = None;
        self.analysis = None;
        self.lua = Default::default();
        if let Line::Live(recorder) = &mut self.line {
            recorder.set_cancel(&self.cancel);
        }
        (self.emit)(Event::Started(
            self.replay().setup().clone(),
            self.replay().spec().cloned().map(Box::new),
        ));
        (self.emit)(Event::OldLine(
            self.old.as_ref().map(|old| (old.fork, log::moves_after(&old.replay, old.fork))),
        ));
    }

    pub fn replay(&self) -> &Replay {
        self.line.replay()
    }

    pub fn at(&self) -> usize {
        self.cursor.map_or(self.replay().end(), |cursor| cursor.moment)
    }

    /// The moment of the watched seat's latest tick, up to the one being looked at.
    pub fn subject(&self) -> Option<usize> {
        self.replay().ticks(self.at(), self.watched).next().map(|(at, _)| at)
    }

    /// A replay stays as it was recorded.
    pub fn reload(&mut self, arena: &Arena) {
        let Line::Live(recorder) = &mut self.line else { return };
        let spec = recorder.replay().spec().cloned();
        let reloaded = recorder.reload(arena);
        if self.replay().spec() != spec.as_ref() {
            self.announce();
        }
        (self.emit)(Event::Reloaded(match reloaded {
            Ok(report) if report.changes.is_empty() => Ok(self.reach_of_load()),
            Ok(report) => Ok(Reload::Report(report.to_string())),
            Err(errors) => match errors.diagnostics().first() {
                Some(first) => Err(first.clone()),
                None => return,
            },
        }));
    }

    /// Says whether the files that have just been loaded are any that the match runs.
    fn reach_of_load(&self) -> Reload {
        let replay = self.replay();
        let (Line::Live(recorder), Input::Load(changes)) =
            (&self.line, &replay.moments()[replay.end()].input)
        else {
            return Reload::Report(String::new());
        };
        let in_play = recorder.game().files_in_play();
        let rules = format!("{}{}/", tickwright_world::lua::FOLDER, replay.setup().world);
        if changes.keys().any(|path| in_play.contains_key(path) || path.starts_with(&rules)) {
            return Reload::InPlay;
        }
        let paths: Vec<_> = changes.keys().cloned().collect();
        let are_trees = paths.iter().all(|path| FileKind::of(path) == Some(FileKind::Tree));
        Reload::Report(
            some_of(&paths) + if are_trees { ", which this match does not run" } else { "" },
        )
    }

    pub fn submit(&mut self, seat: usize, notation: &str, manner: Manner) -> Result<(), String> {
        let (Line::Live(recorder), None) = (&mut self.line, self.cursor) else {
            return Err("this is the past; rewind to play from here".to_owned());
        };
        self.lua.refused_move = Some((seat, notation.to_owned()));
        recorder.submit_after(manner, seat, notation)?;
        self.lua.refused_move = None;
        self.lua.unchecked_move = Some(recorder.replay().end());
        self.lua.stepping = None;
        if let Some(old) = &mut self.old {
            old.repeats_moves = false;
        }
        self.remark = None;
        Ok(())
    }

    /// The thinking behind the move being looked at, apart from the ticks that have been seen already.
    pub fn pondering(&self) -> Option<(usize, Manner)> {
        let replay = self.replay();
        let at = self.at();
        let played = replay.moments()[at]
            .played
            .as_ref()
            .filter(|_| self.remark.is_none() && !replay.is_real_time())?;
        // At the present, a person's move is one that is being made again for them.
        let is_repeated = self.cursor.is_none()
            && self.old.is_some()
            && *replay.setup().player(played.seat) == PlayerSpec::Human;
        let mut manner = played.manner();
        let seen = (at - replay.decision(at)?) as f64 * TICK.as_secs_f64();
        manner.seconds -= seen;
        for gesture in &mut manner.gestures {
            gesture.at -= seen;
        }
        (manner.seconds > 1.5 * TICK.as_secs_f64() && !is_repeated).then_some((played.seat, manner))
    }

    /// Goes one step on, unless there is a breakpoint in what is left of this one.
    pub fn advance(&mut self, breakpoints: &Breakpoints) -> Pace {
        self.remark = None;
        let stepping = self.lua.stepping.take();
        let stops = match (&stepping, self.lua.unchecked_move.take()) {
            (Some(line), _) if line.moment <= self.replay().end() => {
                self.stops_at_line(line.moment, line.step + 1, breakpoints)
                    || (line.began_at_breakpoint && self.stops_at_node(line.moment, breakpoints))
            }
            (None, Some(moment)) if moment == self.at() => {
                self.stops_at_line(moment, 0, breakpoints)
            }
            _ => false,
        };
        if stops {
            return Pace::Pause;
        }
        let before = self.at();
        let pace = self.take_step(breakpoints);
        if self.at() == before
            && self.lua.stepping.is_none()
            && pace == Pace::Waiting
            && self.is_broken()
        {
            self.lua.stepping = stepping;
        }
        pace
    }

    /// Whether it is waiting on a fault, or on a mistake of the rules.
    fn is_broken(&self) -> bool {
        self.replay().moments()[self.at()].fault.is_some() || self.mistake().is_some()
    }

    /// Takes one step: through the replay in the past, or by playing the match itself at the present.
    fn take_step(&mut self, breakpoints: &Breakpoints) -> Pace {
        match self.cursor.and_then(|cursor| self.next_step(cursor)) {
            Some(next) => self.step_through_replay(next, breakpoints),
            None => self.play_step(breakpoints),
        }
    }

    fn step_through_replay(&mut self, next: usize, breakpoints: &Breakpoints) -> Pace {
        let is_new_tick = next > self.at();
        self.go_to(next);
        if is_new_tick && self.stops_at(next, breakpoints) {
            Pace::Pause
        } else if self.replay().moments()[next].played.is_some() {
            Pace::Moved
        } else {
            Pace::Thinking
        }
    }

    fn play_step(&mut self, breakpoints: &Breakpoints) -> Pace {
        let Line::Live(recorder) = &mut self.line else { return Pace::Pause };
        self.cursor = None;
        let end = recorder.replay().end();
        let moves = recorder.replay().moves().count();
        if let Some(PlayerSpec::Search(search)) =
            recorder.game().to_move().map(|seat| recorder.replay().setup().player(seat))
        {
            (self.emit)(Event::Searching(search.clone()));
        }
        // In real time nobody waits for a person, so their orders are given again at the ticks that they first were.
        if let Some(old) =
            self.old.as_ref().filter(|old| old.repeats_moves && old.replay.is_real_time())
        {
            let taken =
                recorder.replay().moments().iter().filter(|moment| moment.input.is_step()).count();
            if let Some(then) =
                old.replay.moments().iter().filter(|moment| moment.input.is_step()).nth(taken)
                && let (Input::Move(order), Some(seat)) = (&then.input, then.seat)
                && recorder.submit(seat, order).is_ok()
            {
                return Pace::Moved;
            }
        }
        let step = recorder.step();
        if let Step::Blocked(errors) = &step {
            // A frame shows a mistake of the rules as it does a fault.
            if recorder.game().mistake().is_some() {
                return Pace::Waiting;
            }
            let why = errors.diagnostics().first().map_or("", |first| first.message());
            (self.emit)(Event::Told(Err(format!("the match cannot go on: {why}"))));
            return Pace::Pause;
        } else if step == Step::Interrupted {
            return Pace::Interrupted;
        } else if step == Step::NeedsHuman
            && let Some(old) = self.old.as_ref().filter(|old| {
                old.repeats_moves && recorder.replay().first_difference(&old.replay).is_none()
            })
            && let Some((_, played)) = old.replay.moves().nth(moves)
        {
            recorder.submit_after(played.manner(), played.seat, &played.notation).ok();
        }
        self.pace_after_step(end, breakpoints)
    }

    /// Says what came of a step that was played when the replay's last moment was `end`.
    fn pace_after_step(&mut self, end: usize, breakpoints: &Breakpoints) -> Pace {
        let replay = self.replay();
        let now = self.replay().end();
        let moment = replay.moments()[now].clone();
        let differs = self
            .old
            .as_ref()
            .and_then(|old| replay.first_difference(&old.replay))
            .is_some_and(|(at, _)| at == now);
        let is_over = moment.to_move.is_none();
        if now == end {
            if is_over { Pace::Pause } else { Pace::Waiting }
        } else if self.stops_at(now, breakpoints) {
            Pace::Pause
        } else if differs {
            self.watch_actor(now);
            Pace::Pause
        } else if is_over {
            Pace::Pause
        } else if moment.played.is_some() {
            Pace::Moved
        } else {
            Pace::Thinking
        }
    }
}
