//! Takes in the worker's events, and works out what the rest of the editor should do about them.

use std::time::Instant;

use tickwright_arena::scenario::Captured;
use tickwright_arena::{Arena, MatchSetup, PlayerSpec};
use tickwright_runtime::tree_name;
use tickwright_world::WorldSpec;

use super::problems::ProblemsByNode;
use super::stopwatch::Stopwatch;
use super::{Live, Position};
use crate::editor::model::{Edit, NodeRef};
use crate::editor::worker::{Attachment, Checked, Event, Frame, LuaStop};

/// Something that the editor should do because of work in the background. Each becomes an action.
pub enum FollowUp {
    /// Puts files that were made in the background into the project.
    Edit(Edit),
    /// Shows the node that the debugger has stopped at.
    ShowNode(NodeRef),
    /// Shows the line of Lua that the debugger has stopped at. `is_first` is whether it was at no line before.
    ShowLuaStop { is_first: bool },
    /// Shows this tree as it was in the replay that has just opened.
    ShowReplayedTree(String),
    /// Writes a scenario that was captured from the match.
    KeepTest(Captured),
    /// Shows a notice or a warning.
    Tell(Result<String, String>),
}

impl Live {
    /// Takes in all that the worker has said, and adds what the editor should do about it.
    pub fn poll(&mut self, follow_ups: &mut Vec<FollowUp>) {
        while let Some(event) = self.worker.poll() {
            self.on_event(event, follow_ups);
        }
    }

    fn on_event(&mut self, event: Event, follow_ups: &mut Vec<FollowUp>) {
        match event {
            Event::Checked(checked) => self.on_checked(*checked),
            Event::Reloaded(result) => self.last_reload = Some(result),
            Event::Caption(text) => self.caption = Some(text),
            Event::NoMatch(why) => {
                self.frame = Err(why);
                self.searching = None;
            }
            Event::Searching(search) => self.searching = Some((search, Instant::now())),
            Event::Started(setup, spec) => self.on_started(setup, spec.map(|spec| *spec)),
            Event::OldLine(line) => self.log.old_line = line,
            Event::Pondering(seat, manner) => self.pondering = Some((seat, manner, Instant::now())),
            Event::Frame(frame) => self.on_frame(frame, follow_ups),
            Event::Logged(entries) => self.log.extend(entries),
            Event::Paused => self.playing = false,
            Event::Attached(attachment) => self.on_attached(attachment),
            Event::Described(manifest) => {
                let file = format!("{}{}.ron", Arena::WORLDS_FOLDER, manifest.world);
                self.manifest_file = Some(file.clone());
                let write = Edit::Write("the game's manifest", vec![(file, manifest.to_ron())]);
                follow_ups.push(FollowUp::Edit(write));
            }
            Event::Reached(node) => follow_ups.push(FollowUp::ShowNode(node)),
            Event::ReplayOpened(tree) => follow_ups.extend(tree.map(FollowUp::ShowReplayedTree)),
            Event::Testing(paths) => {
                self.scenarios.begin_run(paths, self.checked.unparsed.is_none())
            }
            Event::Tested(path, verdict) => self.scenarios.record(path, verdict),
            Event::Covered(lines) => self.scenarios.coverage = Some(lines),
            Event::Evaluated(evaluated) => self.console.push(evaluated),
            Event::Watched(watches) => self.console.watches = watches,
            Event::Captured(captured) => follow_ups.push(FollowUp::KeepTest(captured)),
            Event::Told(told) => follow_ups.push(FollowUp::Tell(told)),
        }
    }

    fn on_checked(&mut self, checked: Checked) {
        self.worlds = checked.playable.clone();
        self.problems_by_node = ProblemsByNode::of(&checked.problems);
        self.checked = checked;
        self.is_freshly_checked = true;
    }

    fn on_frame(&mut self, frame: Box<Frame>, follow_ups: &mut Vec<FollowUp>) {
        let position = Position { game: self.games, moves: frame.moves };
        if position != self.shown {
            self.shown = position;
            self.stopwatch = Stopwatch::start(Instant::now());
        }
        let before = self.lua_stop().map(LuaStop::place);
        if frame.lua.as_ref().is_some_and(|stop| before != Some(stop.place())) {
            follow_ups.push(FollowUp::ShowLuaStop { is_first: before.is_none() });
        }
        self.pondering = None;
        self.searching = None;
        self.watched = frame.watched;
        self.frame = Ok(frame);
    }

    fn on_attached(&mut self, attachment: Option<Attachment>) {
        if attachment.as_ref().is_none_or(|attachment| !attachment.is_recording) {
            let is_running = |game: &Attachment| game.trouble.is_none() && !game.is_paused;
            self.playing = attachment.as_ref().is_some_and(is_running);
        }
        self.attachment = attachment;
    }

    /// Takes up a new match. A replay or a scenario brings a setup of its own, which is put in the transport bar's terms.
    fn on_started(&mut self, mut setup: MatchSetup, spec: Option<WorldSpec>) {
        for seat in 0..setup.seats() {
            if let PlayerSpec::Tree(tree) = setup.player_mut(seat) {
                *tree = tree_name(tree);
            }
            if let Some(decks) = spec.as_ref().and_then(|spec| spec.decks.as_ref())
                && !matches!(setup.player(seat), PlayerSpec::Npc(_))
            {
                setup.deck_mut(seat).get_or_insert_with(|| decks.default.clone());
            }
        }
        self.setup = setup;
        self.spec = spec;
        self.games += 1;
        self.last_reload = None;
        self.caption = None;
        self.log.entries.clear();
    }
}
