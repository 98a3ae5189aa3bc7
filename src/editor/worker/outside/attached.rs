//! What is said to a running game, and what is made of its answers.

use tickwright_arena::Cancel;
use tickwright_arena::replay::Feed;
use tickwright_runtime::attach::protocol::{self, AgentInfo, EVENTS, ToEditor, ToGame};
use tickwright_runtime::{FileKind, Limits, Recording, Sources};

use super::remote::{Remote, RemoteEvent};
use super::{Game, Outside};
use crate::editor::model::Breakpoints;
use crate::editor::worker::game::{Line, LiveMatch};
use crate::editor::worker::{Attachment, Event, Intervention, Reload, Request, Seek};

/// About how many of each agent's ticks are kept.
const KEPT_TICKS: u64 = 4000;
/// How many despawned agents stay in the list.
const MOST_GONE: usize = 100;

pub(super) struct Connection {
    remote: Remote,
    /// The features that the game has beyond the first version of the protocol.
    offers: Vec<String>,
    /// The agent whose ticks the debugger holds, in a game that sends no record.
    fed: Option<u64>,
    /// The breakpoints as they were last sent to the game.
    breakpoints: Option<protocol::Breakpoints>,
    /// An agent that the game has chosen, and has yet to list.
    selected: Option<u64>,
    /// Whether the game has yet to list its agents, since connecting or beginning again.
    is_fresh: bool,
}

impl Connection {
    pub fn push(&self, sources: &Sources) {
        let kinds = [FileKind::Tree, FileKind::Script, FileKind::Data];
        let files = kinds.into_iter().flat_map(|kind| sources.files(kind));
        let texts = files.filter_map(|(path, text)| Some((path.to_owned(), text.ok()?.to_owned())));
        self.remote.send(ToGame::Push(texts.collect()));
    }

    pub fn watch(&mut self, agent: u64) {
        self.remote.send(ToGame::Watch(agent));
        self.forget_breakpoints();
    }

    /// Has them sent again, since the game drops those on nodes when its tree changes.
    pub fn forget_breakpoints(&mut self) {
        self.breakpoints = None;
    }
}

impl<'a> Outside<'a> {
    pub fn attach(address: String, token: String, emit: &'a dyn Fn(Event)) -> Self {
        let trouble = Some("Connecting…".to_owned());
        let status = Attachment { address: address.clone(), trouble, ..Attachment::default() };
        let connection = Connection {
            remote: Remote::start(address, token),
            offers: Vec::new(),
            fed: None,
            breakpoints: None,
            selected: None,
            is_fresh: true,
        };
        Self { connection: Some(connection), ..Self::new(status, emit) }
    }

    pub(super) fn offers(&self, feature: &str) -> bool {
        self.connection
            .iter()
            .flat_map(|connection| &connection.offers)
            .any(|offered| offered == feature)
    }

    fn send(&self, message: ToGame) -> Result<(), String> {
        let connection = self.connection.as_ref().filter(|_| self.status.trouble.is_none());
        connection.ok_or("the game is not connected")?.remote.send(message);
        Ok(())
    }

    /// Gives back a request that needs nothing of the game.
    pub(super) fn ask_game(
        &mut self,
        request: Request,
        mut game: Option<&mut LiveMatch<'a>>,
    ) -> Result<Option<Request>, String> {
        if let (Request::Play(Some(_)) | Request::Intervene(_), Some(game)) =
            (&request, game.as_deref_mut())
        {
            self.end_trial(game);
        }
        let is_at_present =
            self.trial.is_none() && game.as_ref().is_some_and(|game| game.is_at_present());
        let message = match (request, game) {
            (Request::Play(speed), game) => {
                if let Some(game) = game.filter(|_| speed.is_some()) {
                    game.seek(Seek::To(usize::MAX), &Breakpoints::default());
                }
                ToGame::Pause(speed.is_none())
            }
            (Request::Seek(Seek::Forward(_)), _) if is_at_present => ToGame::Step,
            (Request::Intervene(Intervention::Set { tree, key, value }), _) => {
                ToGame::Set(tree, key, value)
            }
            (Request::Intervene(Intervention::Emit { .. }), _) if !self.offers(EVENTS) => {
                return Err(
                    "this game cannot be sent events; build it with a newer runtime".to_owned()
                );
            }
            (Request::Intervene(Intervention::Emit { event, payload }), _) => {
                ToGame::Emit(event, payload)
            }
            (Request::Intervene(Intervention::Force(node, succeeds)), Some(game)) => {
                let node =
                    game.written(&node).ok_or("that node is not in the version that is running")?;
                ToGame::Force(node, succeeds)
            }
            (request, _) => return Ok(Some(request)),
        };
        self.send(message).map(|()| None)
    }

    /// Has the game play itself again up to the tick that is being looked at, or the one where a trial began, and then
    /// go on with today's files.
    pub(super) fn rewind(&mut self, game: &mut LiveMatch<'a>) -> Result<(), String> {
        let here = game.place().ok_or("no tick is being looked at")?;
        let tried_from = self.trial.as_ref().and_then(|trial| game.place_of(trial.first_tick()));
        self.send(ToGame::Rewind(
            tried_from.map_or(here.frame, |first| first.frame.min(here.frame)),
        ))
    }

    /// Takes in what the game has said, and says whether the debugger has anything new to show.
    pub fn poll(
        &mut self,
        game: &mut Game<'a>,
        sources: &Sources,
        breakpoints: &Breakpoints,
    ) -> bool {
        let Some(connection) = &self.connection else { return false };
        let events: Vec<_> = connection.remote.events.try_iter().take(512).collect();
        let is_chatter = |event: &RemoteEvent| {
            matches!(event, RemoteEvent::Message(ToEditor::Ping | ToEditor::Agents(..)))
        };
        let has_news = !events.iter().all(is_chatter);
        for event in events {
            match event {
                RemoteEvent::Connected(manifest) => {
                    self.manifest = (*manifest).clone();
                    (self.emit)(Event::Described(manifest));
                    self.connected(sources);
                }
                RemoteEvent::Lost(why) => {
                    self.status.trouble = Some(why);
                    self.status.is_paused = false;
                }
                RemoteEvent::Message(message) => {
                    if let Err(why) = self.hear(message, game) {
                        (self.emit)(Event::Told(Err(why)));
                    }
                }
            }
        }
        if let Err(why) = self.catch_up(game) {
            (self.emit)(Event::Told(Err(why)));
        }
        if let Some(record) = self.record.as_mut().filter(|_| has_news && self.trial.is_none()) {
            record.keep_latest(KEPT_TICKS);
        }
        self.send_breakpoints(game, breakpoints);
        has_news
    }

    fn connected(&mut self, sources: &Sources) {
        self.status.trouble = None;
        self.record = None;
        self.viewer = None;
        self.trial = None;
        if let Some(connection) = &mut self.connection {
            connection.offers.clear();
            connection.fed = None;
            connection.breakpoints = None;
            connection.is_fresh = true;
            connection.push(sources);
        }
    }

    fn send_breakpoints(&mut self, game: &mut Game<'a>, breakpoints: &Breakpoints) {
        let Some((connection, game)) = self.connection.as_mut().zip(game.as_mut()) else { return };
        // Nodes go by their places in the version that the game runs, which a trial's need not be.
        if self.trial.is_some() || (connection.fed.is_none() && self.viewer.is_none()) {
            return;
        }
        let wanted = game.breakpoints_for_game(breakpoints);
        if connection.breakpoints.as_ref() != Some(&wanted) {
            connection.remote.send(ToGame::Breakpoints(wanted.clone()));
            connection.breakpoints = Some(wanted);
        }
    }

    fn hear(&mut self, message: ToEditor, game: &mut Game<'a>) -> Result<(), String> {
        let Some(connection) = &mut self.connection else { return Ok(()) };
        match (message, game.as_mut()) {
            (ToEditor::Agents(agents, total), _) => self.listed(agents, total, game)?,
            (ToEditor::Selected(agent), _) => {
                connection.selected = Some(agent);
                self.follow_selection(game)?;
            }
            (ToEditor::RecordBegins(instructions, memory_bytes), _) => {
                let mut limits = Limits::default();
                limits.instructions = instructions;
                limits.memory_bytes = memory_bytes;
                connection.is_fresh = true;
                self.record = Some(Recording::new(&self.manifest, limits));
                self.viewer = None;
                self.trial = None;
            }
            (ToEditor::Recorded(pieces), _) => {
                let Some(record) = &mut self.record else { return Ok(()) };
                for piece in pieces {
                    record
                        .push(piece)
                        .map_err(|why| format!("the game's record is garbled: {why}"))?;
                }
            }
            (ToEditor::Logged(agent, kind, text), Some(game)) => {
                game.feed(|feed| {
                    feed.add_line(agent.unwrap_or_default().into(), kind, text);
                    Ok(None)
                })?;
            }
            (ToEditor::Rewound(None), _) => connection.remote.send(ToGame::Pause(false)),
            (ToEditor::Rewound(Some(tick)), _) => {
                return Err(format!(
                    "the game does not repeat: played again, its hash first differs after tick {tick}, where it now waits"
                ));
            }
            (ToEditor::Tree(tree), Some(game)) if connection.fed == Some(tree.agent) => {
                connection.breakpoints = None;
                game.feed(|feed| feed.load(*tree).map(|()| None))?;
            }
            (ToEditor::Tree(tree), _) => {
                connection.fed = Some(tree.agent);
                connection.breakpoints = None;
                let line = Line::Fed {
                    feed: Box::new(Feed::new(&self.manifest, *tree)?),
                    is_growing: true,
                };
                game.insert(LiveMatch::new(line, 0, self.emit, Cancel::default())).reveal_root();
            }
            (ToEditor::Tick(tick), Some(game)) if connection.fed.is_some() => {
                game.feed(|feed| feed.tick(*tick))?
            }
            (ToEditor::Offers(features), _) => connection.offers = features,
            (ToEditor::Paused(is_paused), _) => self.status.is_paused = is_paused,
            (ToEditor::Reloaded(Ok(report)), _) => {
                (self.emit)(Event::Reloaded(Ok(Reload::Report(report))))
            }
            (ToEditor::Reloaded(Err(errors)), _) => {
                if let Some(first) = errors.into_iter().next() {
                    (self.emit)(Event::Reloaded(Err(first)));
                }
            }
            (ToEditor::Failed(why), _) => return Err(why),
            _ => {}
        }
        Ok(())
    }

    fn listed(
        &mut self,
        mut agents: Vec<AgentInfo>,
        total: usize,
        game: &mut Game<'a>,
    ) -> Result<(), String> {
        let is_fresh = self
            .connection
            .as_mut()
            .is_some_and(|connection| std::mem::take(&mut connection.is_fresh));
        // After a reload, the game cannot say what an agent is doing until its next tick.
        for (agent, old) in agents.iter_mut().zip(&self.status.agents).filter(|_| !is_fresh) {
            if agent.id == old.id && agent.activity.as_ref().is_some_and(|now| now.status.is_none())
            {
                agent.activity.clone_from(&old.activity);
            }
        }
        let is_listed = |id: u64| agents.iter().any(|agent| agent.id == id);
        let status = &mut self.status;
        if is_fresh {
            status.gone.clear();
        } else if self.record.is_some() && agents.len() == total {
            status.gone.extend(status.agents.drain(..).filter(|old| !is_listed(old.id)));
            status.gone.drain(..status.gone.len().saturating_sub(MOST_GONE));
        }
        // With a record, an agent that is gone can still be looked at.
        let keeps_watching =
            |watched: &AgentInfo| !is_fresh && (self.viewer.is_some() || is_listed(watched.id));
        // A game that has started again may have new ids, and most likely the same entities.
        let is_same = |agent: &&AgentInfo| {
            status
                .watched
                .as_ref()
                .is_some_and(|old| (old.entity, &old.tree) == (agent.entity, &agent.tree))
        };
        let next = agents.iter().find(is_same).or(agents.first()).cloned();
        let next = next.filter(|_| !status.watched.as_ref().is_some_and(keeps_watching));
        status.agents = agents;
        status.total = total;
        if let Some(next) = next {
            self.watch(next, game)?;
        }
        self.follow_selection(game)
    }

    /// Watches the agent that the game has chosen. One that is past the end of the list is known only by its record.
    fn follow_selection(&mut self, game: &mut Game<'a>) -> Result<(), String> {
        let Some(connection) = &mut self.connection else { return Ok(()) };
        let Some(id) = connection.selected else { return Ok(()) };
        let listed = self.status.agents.iter().find(|agent| agent.id == id).cloned();
        let recorded = || {
            self.record.as_ref()?.agents_around(u64::MAX).into_iter().find(|agent| agent.id == id)
        };
        let Some(agent) = listed.or_else(recorded) else { return Ok(()) };
        connection.selected = None;
        self.watch(agent, game)
    }
}
