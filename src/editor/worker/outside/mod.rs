//! A game that is not ours, in the match's place: one that runs in another process, or a recording of one. The watched
//! agent's ticks go into the same debugger.

mod attached;
mod remote;
mod trial;

use std::path::Path;

use attached::Connection;
use tickwright_arena::replay::Feed;
use tickwright_arena::{Arena, Cancel};
use tickwright_runtime::attach::protocol::{AgentInfo, REWIND};
use tickwright_runtime::attach::view::{Shown, Viewer};
use tickwright_runtime::{Manifest, Recording};
use trial::Trial;

use super::game::{Line, LiveMatch, Record};
use super::{Attachment, Event, Frame, LogEntry, OnRecord, Reasons, Request, Seek};
use crate::disk::recordings;
use crate::editor::model::Breakpoints;

const NO_RECORD: &str = "this game keeps no record to run again; build it with a newer runtime";

/// The debugger's match, while there is an agent to show.
type Game<'a> = Option<LiveMatch<'a>>;

pub(super) struct Outside<'a> {
    emit: &'a dyn Fn(Event),
    /// A recording has none.
    connection: Option<Connection>,
    manifest: Manifest,
    status: Attachment,
    /// The status as it was last sent.
    told: Option<Attachment>,
    /// All that is on record, of every agent that has been watched. A game with the first release's runtime sends none.
    record: Option<Recording>,
    /// How far the debugger has been given the watched agent's record.
    viewer: Option<Viewer>,
    /// While there is one, the debugger shows what an edit would have done.
    trial: Option<Trial>,
}

impl<'a> Outside<'a> {
    fn new(status: Attachment, emit: &'a dyn Fn(Event)) -> Self {
        let manifest = Manifest::default();
        Self {
            emit,
            connection: None,
            manifest,
            status,
            told: None,
            record: None,
            viewer: None,
            trial: None,
        }
    }

    /// Opens a recording at its first fault, or else at its end.
    pub fn open(file: &Path, game: &mut Game<'a>, emit: &'a dyn Fn(Event)) -> Result<Self, String> {
        let record = recordings::read(file).map_err(|error| format!("{error:#}"))?;
        let agents = record.agents_around(u64::MAX);
        let first = agents.iter().find(|agent| agent.fault.is_some()).or(agents.first()).cloned();
        let first = first.ok_or_else(|| format!("{} has no agent on record", file.display()))?;
        let status = Attachment {
            address: file.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            is_recording: true,
            trouble: recordings::cut_in_words(&record),
            total: agents.len(),
            agents,
            ..Attachment::default()
        };
        let manifest = record.manifest().clone();
        let mut outside = Self { manifest, record: Some(record), ..Self::new(status, emit) };
        *game = None;
        outside.watch(first, game)?;
        Ok(outside)
    }

    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// Whether a game is running, or is being waited for.
    pub fn is_attached(&self) -> bool {
        self.connection.is_some()
    }

    pub fn is_running(&self) -> bool {
        self.is_attached() && !self.status.is_paused && self.status.trouble.is_none()
    }

    /// Gives the debugger its own copy of the watched agent's ticks, unless it has them all.
    pub fn lend_record(&self, game: &mut LiveMatch<'a>) {
        let Some((recording, agent)) = self.record.as_ref().zip(self.status.watched.as_ref())
        else {
            return;
        };
        let ticks = [0, recording.last_tick(agent.id).unwrap_or(0)];
        if game.records().first().is_none_or(|known| known.ticks != ticks) {
            let real = Record { recording: recording.clone(), agent: agent.id, ticks };
            *game.records() =
                [real].into_iter().chain(self.trial.as_ref().and_then(Trial::record)).collect();
        }
    }

    /// Takes in a new version of the project. An edit that is made in the past is tried there at once.
    pub fn reload(&mut self, arena: &Arena, is_edit: bool, game: &mut Game<'a>) {
        if let Some(connection) = &self.connection {
            connection.push(arena.sources());
        }
        let is_in_past =
            game.as_ref().is_some_and(|game| !self.is_attached() || !game.is_at_present());
        let can_rerun =
            game.as_ref().and_then(LiveMatch::place).is_some_and(|place| place.can_rerun);
        if let Some(game) = game.as_mut().filter(|_| is_edit)
            && (self.trial.is_some() || (is_in_past && can_rerun))
            && let Err(why) = self.try_again(arena, game)
        {
            (self.emit)(Event::Told(Err(why)));
        }
    }

    /// Gives back a request that the debugger can meet by itself.
    pub fn handle(
        &mut self,
        request: Request,
        arena: &Arena,
        game: &mut Game<'a>,
    ) -> Result<Option<Request>, String> {
        if let Request::Rewind(_) = request {
            // The window has taken it for granted that the game will play on.
            self.told = None;
        }
        match (request, game.as_mut()) {
            (Request::Follow(id), _) => {
                let mut known = self.status.agents.iter().chain(&self.status.gone);
                let agent =
                    known.find(|agent| agent.id == id).ok_or("there is no such agent")?.clone();
                self.watch(agent, game)?;
            }
            (Request::Rewind(Some(_)), Some(game)) if self.offers(REWIND) => self.rewind(game)?,
            (Request::Rewind(_), Some(game)) => {
                (self.emit)(Event::Paused);
                self.take_back(arena, game)?;
            }
            (Request::Trial(change), Some(game)) => self.change_trial(change, arena, game)?,
            (Request::Capture(expect), Some(game)) => {
                (self.emit)(Event::Captured(self.keep(arena, game, &expect)?));
            }
            (Request::SaveReplay(file), _) => {
                let file = file.with_extension(Recording::EXTENSION);
                let record = self.record.as_ref().ok_or(NO_RECORD)?;
                recordings::write(&file, record).map_err(|error| format!("{error:#}"))?;
                (self.emit)(Event::Told(Ok(format!("wrote {}", file.display()))));
            }
            (Request::Analyse(_), _) => {
                return Err("a search needs the game's rules, which only the game has".to_owned());
            }
            (request, game) if self.is_attached() => return self.ask_game(request, game),
            (Request::Intervene(_), _) => {
                return Err(
                    "a recording cannot be changed; edit the tree to see what it would have done"
                        .to_owned(),
                );
            }
            (request, _) => return Ok(Some(request)),
        }
        self.catch_up(game).map(|()| None)
    }

    /// Shows another agent, with all that is on record of it.
    fn watch(&mut self, agent: AgentInfo, game: &mut Game<'a>) -> Result<(), String> {
        let looked_at = game.as_ref().and_then(LiveMatch::place).filter(|_| !self.is_attached());
        if let Some(connection) = &mut self.connection {
            connection.watch(agent.id);
        }
        self.trial = None;
        self.viewer = self.record.as_ref().map(|_| Viewer::of(agent.id));
        if self.viewer.is_some() {
            *game = None;
            (self.emit)(Event::NoMatch("Nothing is on record of this agent yet.".to_owned()));
        }
        let has_fault = agent.fault.is_some();
        self.status.watched = Some(agent);
        self.catch_up(game)?;
        if let Some(game) = game {
            game.seek(Seek::To(usize::MAX), &Breakpoints::default());
            if let Some(place) = looked_at.filter(|_| !has_fault) {
                game.go_near(place.order);
            }
        }
        Ok(())
    }

    /// Gives the debugger what is new in the watched agent's record.
    fn catch_up(&mut self, game: &mut Game<'a>) -> Result<(), String> {
        let Some((viewer, record)) =
            self.viewer.as_mut().zip(self.record.as_ref()).filter(|_| self.trial.is_none())
        else {
            return Ok(());
        };
        let mut unseen = viewer.catch_up(record).into_iter().peekable();
        if game.is_none()
            && let Some(Shown::Tree(tree)) = unseen.next()
        {
            let agent = record.agents().find(|agent| agent.id == tree.agent);
            let feed =
                Feed::named(&self.manifest, tree, agent.map(|agent| (agent.entity, &*agent.name)))?;
            let line = Line::Fed { feed: Box::new(feed), is_growing: self.connection.is_some() };
            game.insert(LiveMatch::new(line, 0, self.emit, Cancel::default())).reveal_root();
        }
        let Some(game) = game else { return Ok(()) };
        // A paused agent takes no tick that would show a key that has just been set.
        let keys = if self.status.is_paused { viewer.take_keys() } else { None };
        game.feed(|feed| {
            let mut hit = None;
            for shown in unseen {
                match (&shown, &mut self.connection) {
                    (Shown::Tree(_), Some(connection)) => connection.forget_breakpoints(),
                    (Shown::Tree(_), None) => {}
                    (Shown::Tick(..), _) => hit = None,
                }
                hit = hit.or(feed.show(shown)?);
            }
            if let Some(keys) = keys {
                feed.tick(keys)?;
            }
            feed.forced = viewer.forced();
            Ok(hit)
        })
    }

    /// Adds what only the record can tell to a frame, and sends how things stand.
    pub fn complete(&mut self, frame: &mut Frame, game: &LiveMatch<'a>) {
        let Some(record) = &self.record else { return };
        let place = game.place();
        let is_now = self.is_attached() && self.trial.is_none() && frame.past.is_none();
        let mut order = if is_now { u64::MAX } else { place.map_or(0, |place| place.order) };
        if self.trial.as_ref().zip(place).is_some_and(|(trial, place)| trial.parts_at(place.tick)) {
            // What the game drew after that tick is not what it would have drawn.
            order = game.place_before().map_or(0, |before| before.order);
            if let Some(question) = self.trial.as_ref().and_then(Trial::unanswered) {
                // The tick stops short, so its nodes have no results to explain.
                let text = format!("asks {question}, whose answer is not on record");
                let subject = frame.why.subject.take().map(|subject| LogEntry { text, ..subject });
                frame.why = Reasons { subject, ..Reasons::default() };
            }
        }
        frame.picture = record.picture_after(order).cloned();
        frame.on_record = Some(OnRecord {
            can_rerun: place.is_some_and(|place| place.can_rerun),
            can_rewind: self.offers(REWIND),
            only_viewed: game.only_viewed(),
            trial: self
                .trial
                .as_ref()
                .map(|trial| trial.report(game, frame.actor.as_deref().unwrap_or_default())),
        });
        if !self.is_attached() {
            self.status.agents = record.agents_around(order);
        }
    }

    pub fn send_status(&mut self) {
        if self.told.as_ref() != Some(&self.status) {
            self.told = Some(self.status.clone());
            (self.emit)(Event::Attached(self.told.clone()));
        }
    }
}
