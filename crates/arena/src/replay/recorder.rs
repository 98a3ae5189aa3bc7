//! A match that keeps its own replay.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use tickwright_runtime::{Errors, FileKind, Reloaded, Value};
use tickwright_search::Outcome;
use xxhash_rust::xxh3::Xxh3;

use super::note::notes;
use super::pictures::Drawn;
use super::shown::shown;
use super::{Detail, Files, Header, Input, Line, Moment, RULES, RecordedTree, Replay, STARTER};
use crate::{Arena, Cancel, Error, Manner, Match, MatchSetup, Played, PlayerSpec, Step, View};
use tickwright_runtime::picture::Picture;

/// How much detail a replay keeps.
const MOST_DETAIL_BYTES: usize = 32 << 20;

/// A [`Match`], and the [`Replay`] of all that has been done to it.
///
/// ```
/// use tickwright_arena::replay::Recorder;
/// use tickwright_arena::{Arena, MatchSetup, PlayerSpec, Step};
/// use tickwright_runtime::{Options, Sources};
///
/// let arena = Arena::new(&Sources::new(), &Sources::new(), &Options::default());
/// let setup = MatchSetup::of("nim", vec![PlayerSpec::Random; 2], 1);
/// let mut recorder = Recorder::new(&arena, &setup)?;
/// while let Step::Moved(_) = recorder.step() {}
///
/// // A replay holds all that is needed to play the match again, with the same result.
/// assert!(Recorder::verify(recorder.replay()).is_ok());
/// # Ok::<(), tickwright_arena::Error>(())
/// ```
#[derive(Debug)]
pub struct Recorder {
    pub(super) game: Match,
    pub(super) replay: Replay,
    arena: Arena,
    files: Files,
    /// Each seat's keys, as they were last recorded.
    keys: Vec<Vec<Value>>,
    /// Each viewer's picture, as it was last recorded. The viewers are a spectator and the people who play.
    pictures: Vec<(Option<usize>, Option<Picture>)>,
    /// The actor whose tree was last recorded.
    watched: Option<usize>,
    detail_bytes: usize,
    pub(super) most_detail_bytes: usize,
    /// No moment before this has any detail left.
    oldest_detail: usize,
}

impl Recorder {
    /// Deals, and seats the players.
    ///
    /// # Errors
    /// Fails as [`Match::new`] does.
    pub fn new(arena: &Arena, setup: &MatchSetup) -> Result<Self, Error> {
        let mut game = Match::new(arena, setup)?;
        game.set_tracing(true);
        let header = Header {
            rules: RULES,
            release: env!("CARGO_PKG_VERSION").to_owned(),
            setup: setup.clone(),
            instructions: arena.options.limits.instructions,
            memory_bytes: arena.options.limits.memory_bytes,
            mocks: arena.options.mocks.clone(),
            spec: game.spec().cloned(),
        };
        let people = (0..setup.seats()).filter(|&seat| *setup.player(seat) == PlayerSpec::Human);
        let viewers = [None].into_iter().chain(people.map(Some));
        let mut recorder = Self {
            game,
            replay: Replay { header, moments: Vec::new(), worlds: arena.worlds().clone() },
            arena: arena.clone(),
            files: Files::new(),
            keys: vec![Vec::new(); setup.seats()],
            pictures: viewers.map(|viewer| (viewer, None)).collect(),
            watched: None,
            detail_bytes: 0,
            most_detail_bytes: MOST_DETAIL_BYTES,
            oldest_detail: 0,
        };
        recorder.record_load();
        Ok(recorder)
    }

    /// The match as it stands.
    pub fn game(&self) -> &Match {
        &self.game
    }

    /// Gives the replay of all that has happened so far.
    pub fn replay(&self) -> &Replay {
        &self.replay
    }

    /// Whether these are the files that the match is running on.
    pub fn runs_on(&self, arena: &Arena) -> bool {
        self.arena.sources() == arena.sources()
            && files_of(arena, self.replay.setup()) == self.files
    }

    /// Steps the match as [`Match::step`] does. A step in which nothing happens is not recorded.
    pub fn step(&mut self) -> Step {
        let seat = self.game.to_move();
        let turn = self.game.turn();
        let was_stuck = self.game.fault().is_some();
        let step = self.game.step();
        match &step {
            Step::Moved(played) => self.record(Input::Step, seat, turn, Some(played.clone())),
            Step::Thinking | Step::Faulted(..) if !was_stuck => {
                self.record(Input::Step, seat, turn, None)
            }
            _ => {}
        }
        step
    }

    /// Lets another thread stop the match's searches, as [`Match::set_cancel`] does.
    pub fn set_cancel(&mut self, cancel: &Cancel) {
        self.game.set_cancel(cancel);
    }

    /// The former name of [`set_cancel`](Self::set_cancel).
    #[deprecated(since = "0.1.1", note = "it is now called `set_cancel`")]
    pub fn set_brake(&mut self, cancel: &Cancel) {
        self.set_cancel(cancel);
    }

    /// Makes the move that a seat's search once made, without searching again.
    pub(super) fn repeat(
        &mut self,
        played: &Played,
        detail: Option<&Detail>,
    ) -> Result<(), String> {
        let turn = self.game.turn();
        let played = self.game.submit(played.seat, &played.notation)?;
        self.record(Input::Step, Some(played.seat), turn, Some(played));
        self.detail_bytes += detail.map_or(0, Detail::bytes);
        if let Some(moment) = self.replay.moments.last_mut() {
            Arc::make_mut(moment).detail = detail.cloned();
        }
        Ok(())
    }

    /// Makes a person's move as [`Match::submit`] does, and records it.
    ///
    /// # Errors
    /// Says why the move is not legal. Nothing changes.
    pub fn submit(&mut self, seat: usize, notation: &str) -> Result<Played, String> {
        self.submit_after(Manner::default(), seat, notation)
    }

    /// Makes a person's move as [`Match::submit_after`] does, and records it.
    ///
    /// # Errors
    /// Says why the move is not legal. Nothing changes.
    pub fn submit_after(
        &mut self,
        manner: Manner,
        seat: usize,
        notation: &str,
    ) -> Result<Played, String> {
        let turn = self.game.turn();
        let played = self.game.submit_after(manner, seat, notation)?;
        self.record(Input::Move(played.notation.clone()), Some(seat), turn, Some(played.clone()));
        Ok(played)
    }

    /// Takes up new files as [`Match::reload`] does, and records them.
    ///
    /// # Errors
    /// If the new version has an error, nothing changes and nothing is recorded.
    pub fn reload(&mut self, arena: &Arena) -> Result<Reloaded, Errors> {
        let report = self.game.reload(arena)?;
        self.arena = arena.clone();
        self.replay.header.spec = self.game.spec().cloned();
        self.record_load();
        Ok(report)
    }

    /// Writes a key that the tree in this file can see, wherever that tree is called.
    ///
    /// # Errors
    /// Says why the key cannot be written.
    pub fn set(&mut self, seat: usize, tree: &str, key: &str, value: Value) -> Result<(), String> {
        self.intervene(
            seat,
            &Input::Set {
                tree: tree.to_owned(),
                key: key.to_owned(),
                value,
                agent: self.game.watched(),
            },
        )
    }

    /// Makes a node succeed or fail without running, until it is set free with `None`.
    ///
    /// # Errors
    /// Fails if that seat runs no such node.
    pub fn force(
        &mut self,
        seat: usize,
        tree: &str,
        position: usize,
        succeeds: Option<bool>,
    ) -> Result<(), String> {
        self.intervene(
            seat,
            &Input::Force { tree: tree.to_owned(), position, succeeds, agent: self.game.watched() },
        )
    }

    /// Sends an event to a seat's agent, for its next tick.
    ///
    /// # Errors
    /// Fails if the event is neither declared nor listened for, or its payload does not fit.
    pub fn emit(&mut self, seat: usize, event: &str, payload: Value) -> Result<(), String> {
        let agent = self.game.watched();
        self.intervene(seat, &Input::Emit { event: event.to_owned(), payload, agent })
    }

    /// Sets what a [sandbox](crate::sandbox) answers. A tree that has faulted, as on the last answer, goes on.
    ///
    /// # Errors
    /// Fails if there is nothing of that name to answer, or the answer does not suit it.
    pub fn answer(&mut self, name: &str, value: Value) -> Result<(), String> {
        self.intervene(0, &Input::Answer { name: name.to_owned(), value })
    }

    /// Sets, forces, emits or answers as a replay once did. Any other input is passed over.
    ///
    /// # Errors
    /// Fails as [`set`](Self::set), [`force`](Self::force), [`emit`](Self::emit) and [`answer`](Self::answer) do.
    pub fn intervene(&mut self, seat: usize, input: &Input) -> Result<(), String> {
        match input {
            Input::Set { tree, key, value, agent } => {
                self.game.set(seat, *agent, tree, key, value)?
            }
            Input::Force { tree, position, succeeds, agent } => {
                self.game.force(seat, *agent, tree, *position, *succeeds)?
            }
            Input::Emit { event, payload, agent } => {
                self.game.emit(seat, *agent, event, payload.clone())?
            }
            Input::Answer { name, value } => {
                self.game.answer(name, value.clone())?;
                if self.game.fault().is_some() {
                    // It is running on these files, so they have no error.
                    self.game.reload(&self.arena).ok();
                }
            }
            _ => return Ok(()),
        }
        self.record(input.clone(), Some(seat), self.game.turn(), None);
        Ok(())
    }

    /// The former name of [`intervene`](Self::intervene).
    ///
    /// # Errors
    /// Fails as that does.
    #[deprecated(since = "0.1.1", note = "it is now called `intervene`")]
    pub fn meddle(&mut self, seat: usize, input: &Input) -> Result<(), String> {
        self.intervene(seat, input)
    }

    /// Works out a Lua expression as a node of the seat's [`RecordedTree`] would see it. Nothing is changed or recorded.
    ///
    /// # Errors
    /// Gives the expression's mistake.
    pub fn inspect(&mut self, seat: usize, node: usize, expression: &str) -> Result<Value, String> {
        self.game.inspect(seat, None, node, expression)
    }

    fn record_load(&mut self) {
        let files = files_of(&self.arena, self.replay.setup());
        let changed = files
            .iter()
            .filter(|&(path, text)| self.files.get(path) != Some(text))
            .map(|(path, text)| (path.clone(), Some(text.clone())));
        let gone = self
            .files
            .keys()
            .filter(|&path| !files.contains_key(path))
            .map(|path| (path.clone(), None));
        let input = Input::Load(changed.chain(gone).collect());
        input.apply_to(&mut self.files);
        self.record(input, None, self.game.turn(), None);
    }

    fn record(&mut self, input: Input, seat: Option<usize>, turn: u32, played: Option<Played>) {
        let is_load = matches!(input, Input::Load(_));
        let mut trees = self.changed_trees(is_load);
        if trees.iter().all(Option::is_none) {
            trees.clear();
        }
        let may_have_changed = is_load || played.is_some() || self.game.is_real_time();
        let view = if may_have_changed { self.changed_view(is_load) } else { None };
        let pictures = if may_have_changed { self.changed_pictures() } else { Vec::new() };
        let ticked = seat.filter(|_| {
            input == Input::Step && !played.as_ref().is_some_and(|played| played.stalled)
        });
        let outcome = self.game.outcome();
        let winners = outcome
            .filter(|outcome| matches!(outcome, Outcome::Shared(_)))
            .map(|outcome| (0..self.keys.len()).filter(|&seat| outcome.is_won_by(seat)).collect());
        let moment = Moment {
            detail: Some(self.detail(ticked)).filter(|detail| *detail != Detail::default()),
            keys: self.changed_keys(&trees),
            hash: format!("{:016x}", self.hash()).into(),
            to_move: self.game.to_move(),
            win_chance: played
                .as_ref()
                .and_then(|_| self.game.host.win_chance(0, &self.replay.setup().world).ok()),
            winner: if let Some(Outcome::Win(seat)) = outcome { Some(seat) } else { None },
            winners,
            pictures,
            fault: self.game.fault().map(|(seat, fault)| Box::new((seat, fault.clone()))),
            view: view.map(Arc::new),
            input,
            seat,
            turn,
            played,
            trees,
        };
        self.detail_bytes += moment.detail.as_ref().map_or(0, Detail::bytes);
        self.replay.moments.push(Arc::new(moment));
        // The latest tick stays whatever its size, which the Lua budget bounds.
        while self.detail_bytes > self.most_detail_bytes && self.oldest_detail < self.replay.end() {
            let dropped = Arc::make_mut(&mut self.replay.moments[self.oldest_detail]).detail.take();
            self.detail_bytes -= dropped.as_ref().map_or(0, Detail::bytes);
            self.oldest_detail += 1;
        }
    }

    /// A tree changes with a reload, or when another actor comes to be watched.
    fn changed_trees(&mut self, is_load: bool) -> Vec<Option<Arc<RecordedTree>>> {
        let is_other_actor =
            std::mem::replace(&mut self.watched, self.game.watched()) != self.watched;
        if !is_load && !is_other_actor {
            return Vec::new();
        }
        let changed = |seat| {
            let mut tree =
                RecordedTree::of(self.game.agent(seat)?, self.game.project_in(seat)?.sources());
            tree.actor = self.game.watched_actor().map(|actor| (actor.id, actor.name.to_string()));
            let known = if self.replay.moments.is_empty() {
                None
            } else {
                self.replay.tree(self.replay.end(), seat)
            };
            known.is_none_or(|known| **known != tree).then(|| Arc::new(tree))
        };
        (0..self.keys.len()).map(changed).collect()
    }

    fn changed_view(&self, is_load: bool) -> Option<View> {
        let mut view = self.game.view();
        if let View::Yard(scene) = &mut view
            && !is_load
        {
            scene.ground = None;
        }
        (self.replay.moments.is_empty() || view != *self.replay.view(self.replay.end()))
            .then_some(view)
    }

    fn changed_pictures(&mut self) -> Vec<Drawn> {
        let mut changed = Vec::new();
        for (viewer, known) in &mut self.pictures {
            let Some(now) = self.game.picture(*viewer) else { continue };
            changed.extend(Drawn::of(*viewer, known.as_ref(), &now));
            *known = Some(now);
        }
        changed
    }

    fn detail(&mut self, ticked: Option<usize>) -> Detail {
        let findings = self.game.take_findings();
        let mut detail = Detail::default();
        if ticked.is_some() {
            detail.findings = findings;
        }
        if let Some((agent, project)) =
            ticked.and_then(|seat| self.game.agent(seat).zip(self.game.project_in(seat)))
        {
            let calls = &project.manifest().calls;
            let kind_of = |name: &str| {
                calls.iter().find(|call| call.signature.name == name).map(|call| call.kind)
            };
            let program = agent.program();
            let fields_read = |node: usize, query: &str| {
                let written = program.nodes().nth(node).map(|node| program.node(node));
                written
                    .map(|written| project.fields_read(written.file, written.position, query))
                    .unwrap_or_default()
            };
            let trace = agent.trace().map(|(node, traced)| (node.index(), traced));
            detail.notes = notes(trace, kind_of, fields_read);
            detail.time = Some(agent.time());
            detail.costs = agent.costs().map(|(node, cost)| (node.index(), cost)).collect();
        }
        for seat in 0..self.keys.len() {
            let lines = self.game.take_log(seat).into_iter();
            detail.log.extend(lines.map(|(agent, line)| Line {
                seat,
                agent,
                kind: line.kind,
                node: line.origin.map(|(_, node)| (node.file, node.position)),
                text: line.text,
            }));
        }
        detail
    }

    /// Gives the keys that have changed since they were last recorded. A seat with a new tree gives all of its keys.
    fn changed_keys(&mut self, trees: &[Option<Arc<RecordedTree>>]) -> Vec<(usize, usize, String)> {
        let mut changed = Vec::new();
        for (seat, known) in self.keys.iter_mut().enumerate() {
            let now: Vec<_> = self
                .game
                .agent(seat)
                .into_iter()
                .flat_map(|agent| agent.blackboard())
                .map(|entry| entry.value.clone())
                .collect();
            let is_news = |&(key, value): &(usize, &Value)| {
                trees.get(seat).is_some_and(Option::is_some) || known.get(key) != Some(value)
            };
            changed.extend(
                now.iter()
                    .enumerate()
                    .filter(is_news)
                    .map(|(key, value)| (seat, key, shown(value))),
            );
            *known = now;
        }
        changed
    }

    fn hash(&self) -> u64 {
        let mut hasher = Xxh3::new();
        self.game.hash().hash(&mut hasher);
        for value in self.keys.iter().flatten() {
            value.to_string().hash(&mut hasher);
        }
        for agent in (0..self.keys.len()).filter_map(|seat| self.game.agent(seat)) {
            for node in agent.running() {
                node.hash(&mut hasher);
            }
        }
        hasher.finish()
    }
}

/// A file that cannot be decoded is left out: if the match needed it, it could not be running.
fn files_of(arena: &Arena, setup: &MatchSetup) -> Files {
    const KINDS: [FileKind; 3] = [FileKind::Data, FileKind::Tree, FileKind::Script];
    let ours = FileKind::ALL.iter().flat_map(|&kind| arena.sources().files(kind));
    // Otherwise a run of all the scenarios would copy each of them once for every other.
    let is_other_scenario = |path: &str| {
        path.starts_with(crate::scenario_file::FOLDER)
            && setup.scenario.as_deref().is_some_and(|played| played != path)
    };
    let ours = ours.filter(|(path, _)| !is_other_scenario(path));
    let ours = ours.map(|(path, text)| (path.to_owned(), text));
    let is_borrowed = |player: &PlayerSpec| {
        arena.tree_of(player).is_some_and(|tree| arena.tree_file(&tree).is_none())
    };
    let needed = if setup.all_players().any(is_borrowed) { &KINDS[..] } else { &KINDS[..1] };
    let behind = needed.iter().flat_map(|&kind| arena.starter.files(kind));
    let behind = behind.map(|(path, text)| (format!("{STARTER}{path}"), text));
    let scenarios = format!("{STARTER}{}", crate::scenario_file::FOLDER);
    ours.chain(behind.filter(|(path, _)| !path.starts_with(&scenarios)))
        .filter_map(|(path, text)| Some((path, text.ok()?.into())))
        .collect()
}
