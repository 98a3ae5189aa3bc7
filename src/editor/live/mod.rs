//! The editor's view of the live match: what the worker last said, and the transport's settings.

pub mod seating;
pub mod stopwatch;
mod words;

use std::collections::{BTreeMap, VecDeque};
use std::time::Instant;

use rustc_hash::FxHashMap;
use tickwright_arena::scenario::{Captured, Verdict};
use tickwright_arena::{Arena, Manner, MatchSetup, PlayerSpec, Search, Worlds};
use tickwright_runtime::{Diagnostic, tree_name};
use tickwright_world::WorldSpec;

use self::seating::Seating;
use self::stopwatch::{Stopwatch, Touch};
use super::model::npcs::{self, NpcFiles};
use super::model::{Edit, Id, NodeRef, Workspace};
use super::worker::{
    Attachment, Attention, Checked, Evaluated, Event, Frame, LogEntry, LuaRequest, LuaStop,
    Meddling, Problem, Reload, Request, Seek, Stride, Tone, Worker,
};
use crate::lab::line_coverage::LineCoverage;
use tickwright_arena::npc::Npc;

const MOST_LOG_ENTRIES: usize = 2000;
const MOST_CONSOLE_ENTRIES: usize = 50;

/// A use of the transport bar or the table.
#[derive(Clone, Debug)]
pub enum Control {
    Playing(bool),
    Step,
    Speed(f32),
    Deal(MatchSetup),
    Move(String),
    /// A move that is known not to be legal, for the world to say why.
    Refused(String),
    /// What a person's pointer is doing while they think.
    Touch(Touch),
    Watch(usize),
    /// Rewinds, and plays.
    PlayOn,
    /// Something to be done with the match paused.
    Debug(Request),
}

/// Something that work in the background wants of the editor.
pub enum News {
    /// Files for the project.
    Made(Edit),
    /// The debugger has stopped at a node.
    Reached(NodeRef),
    /// The debugger has stopped at a line of Lua. `is_first` is whether it was at none before.
    Stepped {
        is_first: bool,
    },
    /// A replay has opened, with this tree.
    Replayed(String),
    Captured(Captured),
    Told(Result<String, String>),
}

pub struct Live {
    worker: Worker,
    /// The revision of the workspace that the worker has been sent.
    sent: u64,
    pub worlds: Worlds,
    pub setup: MatchSetup,
    /// The spec of the world on the table. A replay brings its own, and an attached game has none.
    pub spec: Option<WorldSpec>,
    pub playing: bool,
    pub speed: f32,
    pub watched: usize,
    pub checked: Checked,
    /// Set whenever `checked` is replaced, until the editor has taken note.
    pub is_freshly_checked: bool,
    /// The problems of each node, by tree, as places in `checked.problems`.
    by_node: FxHashMap<String, FxHashMap<Id, Vec<usize>>>,
    /// The match, or why there is none.
    pub frame: Result<Box<Frame>, String>,
    /// The search that the worker is busy with, and since when.
    pub searching: Option<(Search, Instant)>,
    /// The seat whose thinking is being played back, and since when.
    pub pondering: Option<(usize, Manner, Instant)>,
    /// Runs from when the position on the table was first shown.
    pub stopwatch: Stopwatch,
    timed: (u64, usize),
    pub npcs: NpcFiles,
    /// While a game in another process, or a recording of one, takes the match's place.
    pub attachment: Option<Attachment>,
    /// The file in which the project has been given that game's manifest.
    pub manifest_file: Option<String>,
    /// Whether what is on the table, or about to be, was opened and not dealt.
    pub is_opened: bool,
    /// Counts the games dealt.
    pub games: u64,
    pub last_reload: Option<Result<Reload, Diagnostic>>,
    /// What the moment that was opened is about.
    pub caption: Option<String>,
    pub log: VecDeque<LogEntry>,
    /// The last moment that it shares with this line, and its moves after that.
    pub old_line: Option<(usize, Vec<LogEntry>)>,
    /// By path. A scenario keeps its last verdict until it has a new one.
    pub tests: BTreeMap<String, Option<Verdict>>,
    /// The lines that the scenarios run, once they have been counted for this version of the project.
    pub coverage: Option<LineCoverage>,
    /// The latest last.
    pub console: VecDeque<Evaluated>,
    pub watches: Vec<Evaluated>,
    /// As last sent.
    attention: Attention,
}

impl Live {
    pub fn start(
        worlds: &Worlds,
        workspace: &Workspace,
        tree: Option<&str>,
        wake: impl Fn() + Send + 'static,
    ) -> Self {
        let setup = Seating { worlds, files: &workspace.files, npcs: &NpcFiles::new() }.first(tree);
        let mut live = Self {
            worker: Worker::start(worlds.clone(), wake),
            worlds: worlds.clone(),
            spec: None,
            sent: u64::MAX,
            setup: setup.clone(),
            playing: false,
            speed: 1.0,
            watched: 0,
            checked: Checked::default(),
            is_freshly_checked: false,
            by_node: FxHashMap::default(),
            frame: Err("Dealing…".to_owned()),
            searching: None,
            pondering: None,
            attachment: None,
            manifest_file: None,
            stopwatch: Stopwatch::start(Instant::now()),
            timed: (0, 0),
            npcs: BTreeMap::new(),
            is_opened: false,
            games: 0,
            last_reload: None,
            caption: None,
            log: VecDeque::new(),
            old_line: None,
            tests: BTreeMap::new(),
            coverage: None,
            console: VecDeque::new(),
            watches: Vec::new(),
            attention: Attention::default(),
        };
        live.follow(workspace);
        live.control(Control::Deal(setup));
        let role = tree
            .zip(live.spec.as_ref())
            .and_then(|(tree, spec)| spec.seats.named_by(&tree_name(tree)));
        if let Some(seat) = role.filter(|&seat| seat > 0 && live.is_real_time()) {
            live.worker.send(Request::FollowSeat(seat));
        }
        live
    }

    /// Sends the worker the project, if it has changed.
    pub fn follow(&mut self, workspace: &Workspace) {
        if std::mem::replace(&mut self.sent, workspace.revision) != workspace.revision {
            self.npcs = npcs::updated(&workspace.files, std::mem::take(&mut self.npcs));
            self.worker.send(Request::Load {
                disk: workspace.disk.clone(),
                files: workspace.files.clone(),
            });
        }
    }

    pub fn attend(&mut self, attention: Attention) {
        if attention != self.attention {
            self.attention = attention.clone();
            self.worker.send(Request::Attend(attention));
        }
    }

    pub fn control(&mut self, control: Control) {
        match control {
            Control::Playing(playing) => {
                self.playing = playing;
                self.worker.send(Request::Play(playing.then_some(self.speed)));
            }
            Control::Step => {
                self.control(Control::Debug(Request::Seek(Seek::Forward(Stride::Tick))))
            }
            Control::Debug(request) => {
                let plays_on = matches!(
                    request,
                    Request::Follow(_)
                        | Request::Lua(LuaRequest::OpenFault | LuaRequest::Level(_))
                        | Request::Meddle(Meddling::Answer { .. })
                );
                if self.playing && !plays_on {
                    self.control(Control::Playing(false));
                }
                self.is_opened |= matches!(
                    request,
                    Request::OpenReplay(_) | Request::OpenGame { .. } | Request::Attach { .. }
                );
                self.worker.send(request);
            }
            Control::PlayOn => {
                self.playing = true;
                self.worker.send(Request::Rewind(Some(self.speed)));
            }
            Control::Speed(speed) => {
                self.speed = speed;
                self.control(Control::Playing(self.playing));
            }
            Control::Deal(mut setup) => {
                // A scenario is restarted as it is, and left by any other change.
                if setup != self.setup {
                    setup.scenario = None;
                    if !setup.all_players().eq(self.setup.all_players()) {
                        setup.watched = None;
                    }
                }
                self.spec = self.worlds.spec(&setup.world).ok().cloned();
                self.setup = setup.clone();
                self.is_opened = false;
                self.worker.send(Request::Start(setup));
                self.control(Control::Watch(
                    self.find_seat(|seat| self.tree_in(seat).is_some()).unwrap_or(0),
                ));
            }
            // Someone who makes a move expects an answer.
            Control::Move(notation) => {
                let manner = self.stopwatch.stop(Instant::now());
                self.worker.send(Request::Move {
                    seat: self.person_to_move().unwrap_or(0),
                    notation,
                    manner,
                });
                self.control(Control::Playing(true));
            }
            Control::Refused(notation) => {
                let seat = self.person_to_move().unwrap_or(0);
                self.worker.send(Request::Move { seat, notation, manner: Manner::default() });
            }
            Control::Touch(touch) => self.stopwatch.note(touch, Instant::now()),
            Control::Watch(seat) => {
                self.watched = seat;
                self.worker.send(Request::Watch(seat));
            }
        }
    }

    /// Takes in all that the worker has said, and adds what the editor should do about it.
    pub fn poll(&mut self, news: &mut Vec<News>) {
        while let Some(event) = self.worker.poll() {
            match event {
                Event::Checked(checked) => {
                    self.checked = *checked;
                    self.worlds = self.checked.playable.clone();
                    self.is_freshly_checked = true;
                    self.by_node.clear();
                    for (place, (tree, node)) in self
                        .checked
                        .problems
                        .iter()
                        .enumerate()
                        .filter_map(|(place, problem)| Some((place, problem.node.clone()?)))
                    {
                        self.by_node.entry(tree).or_default().entry(node).or_default().push(place);
                    }
                }
                Event::Reloaded(result) => self.last_reload = Some(result),
                Event::Caption(text) => self.caption = Some(text),
                Event::NoMatch(why) => (self.frame, self.searching) = (Err(why), None),
                Event::Searching(search) => self.searching = Some((search, Instant::now())),
                Event::Started(setup, spec) => self.started(setup, spec.map(|spec| *spec)),
                Event::OldLine(line) => self.old_line = line,
                Event::Pondering(seat, manner) => {
                    self.pondering = Some((seat, manner, Instant::now()))
                }
                Event::Frame(frame) => {
                    if std::mem::replace(&mut self.timed, (self.games, frame.moves)) != self.timed {
                        self.stopwatch = Stopwatch::start(Instant::now());
                    }
                    let before = self.lua_stop().map(LuaStop::place);
                    if frame.lua.as_ref().is_some_and(|stop| before != Some(stop.place())) {
                        news.push(News::Stepped { is_first: before.is_none() });
                    }
                    self.pondering = None;
                    (self.watched, self.frame, self.searching) = (frame.watched, Ok(frame), None)
                }
                Event::Logged(entries) => {
                    self.log.extend(entries);
                    // Moves are what the timeline is made of, so only chatter goes.
                    let mut excess = self.log.len().saturating_sub(MOST_LOG_ENTRIES);
                    self.log.retain(|entry| {
                        entry.tone == Tone::Move
                            || excess.checked_sub(1).map(|left| excess = left).is_none()
                    });
                }
                Event::Paused => self.playing = false,
                Event::Attached(attachment) => {
                    if attachment.as_ref().is_none_or(|attachment| !attachment.is_recording) {
                        let is_running =
                            |game: &Attachment| game.trouble.is_none() && !game.is_paused;
                        self.playing = attachment.as_ref().is_some_and(is_running);
                    }
                    self.attachment = attachment;
                }
                Event::Described(manifest) => {
                    let file = format!("{}{}.ron", Arena::WORLDS_FOLDER, manifest.world);
                    self.manifest_file = Some(file.clone());
                    news.push(News::Made(Edit::Write(
                        "the game's manifest",
                        vec![(file, manifest.to_ron())],
                    )));
                }
                Event::Reached(node) => news.push(News::Reached(node)),
                Event::ReplayOpened(tree) => news.extend(tree.map(News::Replayed)),
                Event::Testing(paths) => self.testing(paths),
                Event::Covered(lines) => self.coverage = Some(lines),
                Event::Evaluated(evaluated) => {
                    self.console
                        .drain(..(self.console.len() + 1).saturating_sub(MOST_CONSOLE_ENTRIES));
                    self.console.push_back(evaluated);
                }
                Event::Watched(watches) => self.watches = watches,
                Event::Tested(path, verdict) => drop(self.tests.insert(path, Some(verdict))),
                Event::Captured(captured) => news.push(News::Captured(captured)),
                Event::Told(told) => news.push(News::Told(told)),
            }
        }
    }

    /// While a script does not parse, no scenario has a verdict.
    fn testing(&mut self, paths: Vec<String>) {
        let mut known = std::mem::take(&mut self.tests);
        if self.checked.unparsed.is_some() {
            known.clear();
        }
        self.tests =
            paths.into_iter().map(|path| (path.clone(), known.remove(&path).flatten())).collect();
        self.coverage = None;
    }

    /// A replay or a scenario brings a setup of its own, in words that the transport bar may not use.
    fn started(&mut self, mut setup: MatchSetup, spec: Option<WorldSpec>) {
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
        self.log.clear();
    }

    pub fn frame(&self) -> Option<&Frame> {
        self.frame.as_deref().ok()
    }

    /// Counts the deals up to that of the frame. It is behind `games` until a new deal's first frame has come.
    pub fn games_shown(&self) -> u64 {
        self.timed.0
    }

    pub fn lua_stop(&self) -> Option<&LuaStop> {
        self.frame()?.lua.as_ref()
    }

    /// The fault that the match is waiting on, and then every error and warning.
    pub fn problems(&self) -> impl Iterator<Item = &Problem> {
        let fault = self.frame().and_then(|frame| frame.fault.as_ref());
        let others =
            self.checked.problems.iter().filter(move |found| {
                fault.is_none_or(|fault| fault.diagnostic != found.diagnostic)
            });
        fault.into_iter().chain(others)
    }

    /// Gives the error with which the last reload was refused, if it is that only a new match can play by the new rules.
    pub fn impossibility(&self) -> Option<&Diagnostic> {
        self.last_reload.as_ref()?.as_ref().err().filter(|error| error.code() == "impossible-match")
    }

    pub fn problems_of<'a>(
        &'a self,
        tree: &'a str,
        node: &'a str,
    ) -> impl Iterator<Item = &'a Diagnostic> {
        let fault = self.frame().and_then(|frame| frame.fault.as_ref());
        let fault = fault.filter(|fault| {
            fault.node.as_ref().is_some_and(|(file, id)| file == tree && **id == *node)
        });
        let places = self.by_node.get(tree).and_then(|nodes| nodes.get(node)).into_iter().flatten();
        fault
            .into_iter()
            .chain(places.map(|&place| &self.checked.problems[place]))
            .map(|problem| &problem.diagnostic)
    }

    pub fn is_real_time(&self) -> bool {
        self.spec.as_ref().is_some_and(WorldSpec::is_real_time)
    }

    /// Finds a seat, trying the one that is watched before the others.
    pub fn find_seat(&self, is_wanted: impl Fn(usize) -> bool) -> Option<usize> {
        [self.watched]
            .into_iter()
            .chain(0..self.setup.seats())
            .find(|&seat| seat < self.setup.seats() && is_wanted(seat))
    }

    /// A frame of the last match may name a seat that the next does not have.
    fn player(&self, seat: usize) -> Option<&PlayerSpec> {
        self.setup.all_players().nth(seat)
    }

    /// Gives the name of the tree in a seat.
    pub fn tree_in(&self, seat: usize) -> Option<String> {
        match self.player(seat)? {
            // In real time, every agent's tree is watched through the first seat.
            _ if seat > 0 && self.is_real_time() => None,
            PlayerSpec::Tree(tree) => Some(tree.clone()),
            _ => Some(tree_name(&self.npc_in(seat)?.tree)),
        }
    }

    pub fn npc_in(&self, seat: usize) -> Option<&Npc> {
        let PlayerSpec::Npc(name) = self.player(seat)? else { return None };
        self.npcs.get(name)?.npc.as_ref().ok()
    }

    /// Gives the seat of a person who may move now. In real time, that is the first who can give orders.
    pub fn person_to_move(&self) -> Option<usize> {
        let mover = self.frame().filter(|frame| frame.past.is_none())?.to_move?;
        let is_person = |&seat: &usize| self.player(seat) == Some(&PlayerSpec::Human);
        match &self.spec {
            Some(spec) if spec.is_real_time() => spec.steerable.iter().copied().find(is_person),
            _ => Some(mover).filter(is_person),
        }
    }

    /// Whether the table shows something that a place could be picked on.
    pub fn has_places(&self) -> bool {
        let is_drawn = |frame: &Frame| {
            let has_own_panel =
                self.is_real_time() && !self.setup.is_sandbox && self.attachment.is_none();
            frame.picture.is_some() || has_own_panel
        };
        self.frame().is_some_and(is_drawn)
    }
}
