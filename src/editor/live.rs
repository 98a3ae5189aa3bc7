//! The editor's view of the live match: what the worker last said, and the transport's settings.

use std::collections::{BTreeMap, VecDeque};
use std::time::Instant;

use rustc_hash::FxHashMap;
use tickwright_arena::scenario::{Captured, Verdict};
use tickwright_arena::{Arena, Manner, MatchSetup, PlayerSpec, Search, View, WORLDS};
use tickwright_runtime::{Diagnostic, tree_name};

use super::model::npcs::{self, NpcFiles};
use super::model::{Edit, Id, NodeRef, Workspace};
use super::stopwatch::{Stopwatch, Touch};
use super::worker::{
    Attachment, Attention, Checked, Event, Frame, LogEntry, Problem, Request, Seek, Stride, Tone,
    Worker,
};
use crate::words::capitalised;
use tickwright_arena::npc::Npc;

const MOST_LOG_ENTRIES: usize = 2000;

/// A use of the transport bar or the table.
#[derive(Clone, Debug)]
pub enum Control {
    Playing(bool),
    Step,
    Speed(f32),
    Deal(MatchSetup),
    Move(String),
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
    /// A replay has opened, with this tree.
    Replayed(String),
    Captured(Captured),
    Told(Result<String, String>),
}

pub struct Live {
    worker: Worker,
    /// The revision of the workspace that the worker has been sent.
    sent: u64,
    pub setup: MatchSetup,
    pub playing: bool,
    pub speed: f32,
    pub watched: usize,
    pub checked: Checked,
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
    /// While a game in another process takes the match's place.
    pub attachment: Option<Attachment>,
    /// Counts the games dealt.
    pub games: u64,
    pub last_reload: Option<Result<String, Diagnostic>>,
    pub log: VecDeque<LogEntry>,
    /// The last moment that it shares with this line, and its moves after that.
    pub old_line: Option<(usize, Vec<LogEntry>)>,
    /// By path. A scenario keeps its last verdict until it has a new one.
    pub tests: BTreeMap<String, Option<Verdict>>,
    /// As last sent.
    attention: Attention,
}

impl Live {
    pub fn start(
        workspace: &Workspace,
        tree: Option<&str>,
        wake: impl Fn() + Send + 'static,
    ) -> Self {
        let setup = super::seating::first(&workspace.files, tree);
        let mut live = Self {
            worker: Worker::start(wake),
            sent: u64::MAX,
            setup: setup.clone(),
            playing: false,
            speed: 1.0,
            watched: 0,
            checked: Checked::default(),
            by_node: FxHashMap::default(),
            frame: Err("Dealing…".to_owned()),
            searching: None,
            pondering: None,
            attachment: None,
            stopwatch: Stopwatch::start(Instant::now()),
            timed: (0, 0),
            npcs: BTreeMap::new(),
            games: 0,
            last_reload: None,
            log: VecDeque::new(),
            old_line: None,
            tests: BTreeMap::new(),
            attention: Attention::default(),
        };
        live.follow(workspace);
        live.control(Control::Deal(setup));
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
                if self.playing && !matches!(request, Request::Follow(_)) {
                    self.control(Control::Playing(false));
                }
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
                    (setup.scenario, setup.watched) =
                        (None, setup.watched.filter(|_| setup.players == self.setup.players));
                }
                self.setup = setup.clone();
                self.worker.send(Request::Start(setup));
                let seats = [self.watched, 1 - self.watched];
                self.control(Control::Watch(
                    seats.into_iter().find(|&seat| self.tree_in(seat).is_some()).unwrap_or(0),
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
                Event::NoMatch(why) => (self.frame, self.searching) = (Err(why), None),
                Event::Searching(search) => self.searching = Some((search, Instant::now())),
                Event::Started(setup) => self.started(setup),
                Event::OldLine(line) => self.old_line = line,
                Event::Pondering(seat, manner) => {
                    self.pondering = Some((seat, manner, Instant::now()))
                }
                Event::Frame(frame) => {
                    if std::mem::replace(&mut self.timed, (self.games, frame.moves)) != self.timed {
                        self.stopwatch = Stopwatch::start(Instant::now());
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
                    self.playing = attachment.as_ref().is_some_and(|attachment| {
                        attachment.trouble.is_none() && !attachment.is_paused
                    });
                    self.attachment = attachment;
                }
                Event::Described(manifest) => {
                    let file = format!("{}{}.ron", Arena::WORLDS_FOLDER, manifest.world);
                    news.push(News::Made(Edit::Write(
                        "the game's manifest",
                        vec![(file, manifest.to_ron())],
                    )));
                }
                Event::Reached(node) => news.push(News::Reached(node)),
                Event::ReplayOpened(tree) => news.extend(tree.map(News::Replayed)),
                Event::Testing(paths) => {
                    self.tests = paths
                        .into_iter()
                        .map(|path| (path.clone(), self.tests.remove(&path).flatten()))
                        .collect()
                }
                Event::Tested(path, verdict) => drop(self.tests.insert(path, Some(verdict))),
                Event::Captured(captured) => news.push(News::Captured(captured)),
                Event::Told(told) => news.push(News::Told(told)),
            }
        }
    }

    /// A replay or a scenario brings a setup of its own, in words that the transport bar may not use.
    fn started(&mut self, mut setup: MatchSetup) {
        for (player, deck) in setup.players.iter_mut().zip(&mut setup.decks) {
            if let PlayerSpec::Tree(tree) = player {
                *tree = tree_name(tree);
            }
            *deck = deck.take().or_else(|| {
                self.checked
                    .decks
                    .first()
                    .filter(|_| setup.world == WORLDS[0] && !matches!(player, PlayerSpec::Npc(_)))
                    .cloned()
            });
        }
        (self.setup, self.games, self.last_reload) = (setup, self.games + 1, None);
        self.log.clear();
    }

    pub fn frame(&self) -> Option<&Frame> {
        self.frame.as_deref().ok()
    }

    /// The fault that the match is waiting on, and then every error and warning.
    pub fn problems(&self) -> impl Iterator<Item = &Problem> {
        self.frame()
            .and_then(|frame| frame.fault.as_ref())
            .into_iter()
            .chain(&self.checked.problems)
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

    /// The name of the tree in a seat.
    pub fn tree_in(&self, seat: usize) -> Option<String> {
        match &self.setup.players[seat] {
            // The intruder's tree is watched through the first seat, like any other agent's.
            _ if seat == 1 && self.setup.is_real_time() => None,
            PlayerSpec::Tree(tree) => Some(tree.clone()),
            _ => Some(tree_name(&self.npc_in(seat)?.tree)),
        }
    }

    pub fn npc_in(&self, seat: usize) -> Option<&Npc> {
        let PlayerSpec::Npc(name) = &self.setup.players[seat] else { return None };
        self.npcs.get(name)?.npc.as_ref().ok()
    }

    pub fn person_to_move(&self) -> Option<usize> {
        self.frame()
            .filter(|frame| frame.past.is_none())?
            .to_move
            .map(|seat| if self.setup.is_real_time() { 1 } else { seat })
            .filter(|&seat| self.setup.players[seat] == PlayerSpec::Human)
    }

    /// What the table and the log call a seat.
    pub fn name(&self, seat: usize) -> String {
        if let Some(View::Yard(scene)) = self.frame().map(|frame| &frame.view) {
            return scene
                .actors
                .get(scene.watched)
                .filter(|_| seat == 0)
                .map_or("Intruder".to_owned(), |actor| actor.name.clone());
        }
        let name = |seat: usize| match &self.setup.players[seat] {
            PlayerSpec::Human => "Player".to_owned(),
            PlayerSpec::Npc(name) => capitalised(name),
            PlayerSpec::Search(search) => {
                search.to_string().split(',').next().unwrap_or_default().to_owned()
            }
            other => capitalised(other.to_string().rsplit('/').next().unwrap_or_default()),
        };
        if name(0) == name(1) { format!("{} {}", name(seat), seat + 1) } else { name(seat) }
    }

    /// "In turn 4", or where the turns are seconds, "At 4 s".
    pub fn when(&self, turn: u32) -> String {
        if self.setup.is_real_time() || self.attachment.is_some() {
            format!("At {turn} s")
        } else {
            format!("In turn {turn}")
        }
    }

    /// A line of the log, as a sentence.
    pub fn sentence(&self, entry: &LogEntry) -> String {
        match (entry.seat, entry.tone) {
            (Some(seat), Tone::Move | Tone::Note) => format!("{} {}.", self.name(seat), entry.text),
            (Some(seat), _) => format!("{}: {}", self.name(seat), entry.text),
            (None, _) => entry.text.clone(),
        }
    }
}
