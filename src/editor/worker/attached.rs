//! A game in another process, in the match's place. Its ticks go into the same debugger.

use tickwright_arena::Cancel;
use tickwright_arena::replay::Feed;
use tickwright_runtime::attach::protocol::{self, AgentInfo, ToEditor, ToGame};
use tickwright_runtime::{FileKind, Manifest, Sources};

use super::game::{Line, LiveMatch};
use super::remote::{Remote, RemoteEvent};
use super::{Attachment, Event, Meddling, Request, Seek};
use crate::editor::model::Breakpoints;

pub(super) struct Attached<'a> {
    emit: &'a dyn Fn(Event),
    remote: Remote,
    manifest: Manifest,
    status: Attachment,
    /// The features that the game has beyond the first version of the protocol.
    offers: Vec<String>,
    /// Whose ticks the debugger holds.
    fed: Option<u64>,
    /// These two are as they were last sent.
    told: Option<Attachment>,
    breakpoints: Option<protocol::Breakpoints>,
}

impl<'a> Attached<'a> {
    pub fn start(address: String, token: String, emit: &'a dyn Fn(Event)) -> Self {
        let status = Attachment {
            address: address.clone(),
            trouble: Some("Connecting…".to_owned()),
            ..Attachment::default()
        };
        Self {
            emit,
            remote: Remote::start(address, token),
            manifest: Manifest::default(),
            status,
            offers: Vec::new(),
            fed: None,
            told: None,
            breakpoints: None,
        }
    }

    pub fn push(&self, sources: &Sources) {
        let files = [FileKind::Tree, FileKind::Script, FileKind::Data]
            .into_iter()
            .flat_map(|kind| sources.files(kind));
        self.remote.send(ToGame::Push(
            files
                .filter_map(|(path, text)| Some((path.to_owned(), text.ok()?.to_owned())))
                .collect(),
        ));
    }

    fn watch(&mut self, agent: Option<AgentInfo>) {
        agent.iter().for_each(|agent| self.remote.send(ToGame::Watch(agent.id)));
        self.status.watched = agent.or(self.status.watched.take());
    }

    /// Gives back a request that needs nothing of the game.
    pub fn handle(
        &mut self,
        request: Request,
        game: Option<&mut LiveMatch<'a>>,
    ) -> Result<Option<Request>, String> {
        let is_at_present = game.as_ref().is_some_and(|game| game.is_at_present());
        let message = match (request, game) {
            (Request::Follow(id), _) => {
                self.watch(self.status.agents.iter().find(|agent| agent.id == id).cloned());
                return Ok(None);
            }
            (Request::Play(speed), game) => {
                game.into_iter()
                    .filter(|_| speed.is_some())
                    .for_each(|game| game.seek(Seek::To(usize::MAX), &Breakpoints::default()));
                ToGame::Pause(speed.is_none())
            }
            (Request::Seek(Seek::Forward(_)), _) if is_at_present => ToGame::Step,
            (Request::Meddle(Meddling::Set { tree, key, value }), _) => {
                ToGame::Set(tree, key, value)
            }
            (Request::Meddle(Meddling::Emit { event, payload }), _) => {
                if !self.offers.iter().any(|feature| feature == protocol::EVENTS) {
                    return Err(
                        "this game cannot be sent events; build it with a newer runtime".to_owned()
                    );
                }
                ToGame::Emit(event, payload)
            }
            (Request::Meddle(Meddling::Force(node, succeeds)), Some(game)) => ToGame::Force(
                game.written(&node).ok_or("that node is not in the version that is running")?,
                succeeds,
            ),
            (Request::Rewind(_) | Request::Capture(_) | Request::Analyse(_), _) => {
                self.told = None;
                return Err(
                    "an attached game cannot be played again, since only that game has its world"
                        .to_owned(),
                );
            }
            (request, _) => return Ok(Some(request)),
        };
        self.remote.send(message);
        Ok(None)
    }

    /// Takes in what the game has said, and says whether there was anything.
    pub fn poll(
        &mut self,
        game: &mut Option<LiveMatch<'a>>,
        sources: &Sources,
        breakpoints: &Breakpoints,
    ) -> bool {
        let news: Vec<_> = self.remote.news.try_iter().take(512).collect();
        let has_news = news.iter().any(|news| {
            matches!(news, RemoteEvent::Message(ToEditor::Tick(_) | ToEditor::Tree(_)))
        });
        for news in news {
            match news {
                RemoteEvent::Connected(manifest) => {
                    (self.status.trouble, self.manifest, self.fed, self.status.agents) =
                        (None, (*manifest).clone(), None, Vec::new());
                    self.offers.clear();
                    (self.emit)(Event::Described(manifest));
                    self.push(sources);
                }
                RemoteEvent::Lost(why) => {
                    (self.status.trouble, self.status.is_paused) = (Some(why), false)
                }
                RemoteEvent::Message(message) => self
                    .hear(message, game)
                    .unwrap_or_else(|why| (self.emit)(Event::Told(Err(why)))),
            }
        }
        let wanted = game
            .as_mut()
            .filter(|_| self.fed.is_some())
            .map(|game| game.breakpoints_for_game(breakpoints));
        if wanted != self.breakpoints {
            wanted.iter().for_each(|wanted| self.remote.send(ToGame::Breakpoints(wanted.clone())));
            self.breakpoints = wanted;
        }
        if self.told.as_ref() != Some(&self.status) {
            self.told = Some(self.status.clone());
            (self.emit)(Event::Attached(self.told.clone()));
        }
        has_news
    }

    fn hear(&mut self, message: ToEditor, game: &mut Option<LiveMatch<'a>>) -> Result<(), String> {
        match (message, game.as_mut()) {
            (ToEditor::Agents(agents, total), _) => {
                let before = self.status.watched.as_ref();
                // A game that has started again has new ids, and most likely the same entities.
                if self.status.agents.is_empty()
                    || agents.iter().all(|agent| before.is_none_or(|before| before.id != agent.id))
                {
                    let same = agents.iter().find(|agent| {
                        before.is_some_and(|before| {
                            (before.entity, &before.tree) == (agent.entity, &agent.tree)
                        })
                    });
                    self.watch(same.or(agents.first()).cloned());
                }
                (self.status.agents, self.status.total) = (agents, total);
            }
            (ToEditor::Tree(tree), Some(game)) if self.fed == Some(tree.agent) => {
                self.breakpoints = None;
                game.feed(|feed| feed.load(*tree).map(|()| None))?;
            }
            (ToEditor::Tree(tree), _) => {
                let agent = tree.agent;
                let feed = Feed::new(&self.manifest, *tree)?;
                (self.fed, self.breakpoints) = (Some(agent), None);
                game.insert(LiveMatch::new(
                    Line::Attached(Box::new(feed)),
                    0,
                    self.emit,
                    Cancel::default(),
                ))
                .reveal_root();
            }
            (ToEditor::Tick(tick), Some(game)) if self.fed.is_some() => {
                game.feed(|feed| feed.tick(*tick))?
            }
            (ToEditor::Offers(features), _) => self.offers = features,
            (ToEditor::Paused(is_paused), _) => self.status.is_paused = is_paused,
            (ToEditor::Reloaded(Ok(report)), _) => (self.emit)(Event::Reloaded(Ok(report))),
            (ToEditor::Reloaded(Err(errors)), _) => errors
                .into_iter()
                .take(1)
                .for_each(|first| (self.emit)(Event::Reloaded(Err(first)))),
            (ToEditor::Failed(why), _) => return Err(why),
            _ => {}
        }
        Ok(())
    }
}
