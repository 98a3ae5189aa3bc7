//! The editor's view of the live match: what the worker last said, and the transport's settings.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;
use tickwright_arena::{MatchSetup, PlayerSpec};
use tickwright_runtime::{Diagnostic, tree_name};

use super::model::{Id, Workspace};
use super::worker::{Checked, Event, Frame, LogEntry, Problem, Request, Tone, Worker};
use crate::words::capitalised;

const MOST_LOG_ENTRIES: usize = 2000;

/// A use of the transport bar or the table.
#[derive(Clone, Debug, PartialEq)]
pub enum Control {
    Playing(bool),
    Step,
    Speed(f32),
    Deal(MatchSetup),
    Move(String),
    Watch(usize),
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
    /// Counts the games dealt.
    pub games: u64,
    pub last_reload: Option<Result<String, Diagnostic>>,
    pub log: VecDeque<LogEntry>,
}

impl Live {
    pub fn start(
        workspace: &Workspace,
        tree: Option<&str>,
        wake: impl Fn() + Send + 'static,
    ) -> Self {
        let first = tree.map_or(PlayerSpec::Human, |tree| PlayerSpec::Tree(tree_name(tree)));
        let mut setup = MatchSetup::new([first, PlayerSpec::Greedy], 1);
        setup.decks = ["clone", "reborn"].map(|deck| Some(deck.to_owned()));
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
            games: 0,
            last_reload: None,
            log: VecDeque::new(),
        };
        live.follow(workspace);
        live.control(Control::Deal(setup));
        live
    }

    /// Sends the worker the project, if it has changed.
    pub fn follow(&mut self, workspace: &Workspace) {
        if std::mem::replace(&mut self.sent, workspace.revision) != workspace.revision {
            self.worker.send(Request::Load {
                disk: workspace.disk.clone(),
                files: workspace.files.clone(),
            });
        }
    }

    pub fn control(&mut self, control: Control) {
        match control {
            Control::Playing(playing) => {
                self.playing = playing;
                self.worker.send(Request::Play(playing.then_some(self.speed)));
            }
            Control::Step => {
                self.control(Control::Playing(false));
                self.worker.send(Request::Step);
            }
            Control::Speed(speed) => {
                self.speed = speed;
                self.control(Control::Playing(self.playing));
            }
            Control::Deal(setup) => {
                self.setup = setup.clone();
                self.worker.send(Request::Start(setup));
                let seats = [self.watched, 1 - self.watched];
                self.control(Control::Watch(
                    seats.into_iter().find(|&seat| self.tree_in(seat).is_some()).unwrap_or(0),
                ));
            }
            // Someone who makes a move expects an answer.
            Control::Move(notation) => {
                self.worker
                    .send(Request::Move { seat: self.person_to_move().unwrap_or(0), notation });
                self.control(Control::Playing(true));
            }
            Control::Watch(seat) => {
                self.watched = seat;
                self.worker.send(Request::Watch(seat));
            }
        }
    }

    /// Takes in all that the worker has said.
    pub fn poll(&mut self) {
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
                Event::NoMatch(why) => self.frame = Err(why),
                Event::Started => {
                    (self.games, self.last_reload) = (self.games + 1, None);
                    self.log.clear();
                }
                Event::Frame(frame) => {
                    if frame.result.is_some()
                        && self.playing
                        && self.frame.as_ref().is_ok_and(|last| last.result.is_none())
                    {
                        self.control(Control::Playing(false));
                    }
                    self.frame = Ok(frame);
                }
                Event::Logged(entry) => {
                    if self.log.len() == MOST_LOG_ENTRIES {
                        self.log.pop_front();
                    }
                    self.log.push_back(entry);
                }
            }
        }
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
    pub fn tree_in(&self, seat: usize) -> Option<&str> {
        match &self.setup.players[seat] {
            PlayerSpec::Tree(tree) => Some(tree),
            _ => None,
        }
    }

    pub fn person_to_move(&self) -> Option<usize> {
        self.frame()?.to_move.filter(|&seat| self.setup.players[seat] == PlayerSpec::Human)
    }

    /// What the table and the log call a seat.
    pub fn name(&self, seat: usize) -> String {
        let name = match &self.setup.players[seat] {
            PlayerSpec::Human => "Player".to_owned(),
            other => capitalised(other.to_string().rsplit('/').next().unwrap_or_default()),
        };
        if self.setup.players[0] == self.setup.players[1] {
            format!("{name} {}", seat + 1)
        } else {
            name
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
