//! The live match, and the project that it is played from.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use tickwright_arena::{
    Arena, Error, Match, MatchSetup, Outcome, Played, Step, TICK, WORLDS, check,
};
use tickwright_runtime::{Agent, Diagnostic, LogKind, Options, Sources, Status, Traced};

use super::{Checked, Event, Frame, Light, LiveKey, LogEntry, Problem, Request, Tone};
use crate::editor::model::{Files, Id};
use crate::project;

/// How long a move stays on the table before the next, at normal speed.
const MOVE_PAUSE: Duration = Duration::from_millis(900);
/// A node stays lit for this many ticks.
const OLDEST_LIGHT: u8 = 2;

/// The ids of each tree's nodes, by position. The editor has ids that files on disk may not.
#[derive(Clone, Default)]
struct NodeIds(BTreeMap<String, Vec<Id>>);

impl NodeIds {
    fn of(files: &Files) -> Self {
        let trees = files.trees().map(|(path, tree)| {
            (
                path.to_owned(),
                tree.nodes().map(|node| node.id().unwrap_or_default().into()).collect(),
            )
        });
        Self(trees.collect())
    }

    fn get(&self, file: &str, position: usize) -> Option<(String, Id)> {
        Some((file.to_owned(), self.0.get(file)?.get(position)?.clone()))
    }
}

struct Game {
    game: Match,
    /// Of the version that is running, which is the last good one.
    ids: NodeIds,
    lights: [BTreeMap<(String, Id), Light>; 2],
    moves: usize,
}

pub(super) struct Session<'a> {
    emit: &'a dyn Fn(Event),
    latest: Option<(Arena, NodeIds)>,
    setup: Option<MatchSetup>,
    game: Option<Game>,
    speed: Option<f32>,
    watched: usize,
    /// When to take the next step.
    pub due: Option<Instant>,
}

impl<'a> Session<'a> {
    pub fn new(emit: &'a dyn Fn(Event)) -> Self {
        Self { emit, latest: None, setup: None, game: None, speed: None, watched: 0, due: None }
    }

    pub fn handle(&mut self, request: Request) {
        match request {
            Request::Load { disk, files } => self.load(disk, &files),
            Request::Start(setup) => {
                self.setup = Some(setup);
                self.deal();
            }
            Request::Play(speed) => {
                let resumed = self.speed.is_none();
                self.speed = speed;
                self.schedule(if resumed { Duration::ZERO } else { MOVE_PAUSE / 2 });
            }
            // A tree may think for many ticks, and a step is one of them.
            Request::Step => drop(self.step()),
            Request::Move { seat, notation } => {
                match self.game.as_mut().map(|live| live.game.submit(seat, &notation)) {
                    Some(Ok(played)) => {
                        self.tell(&played, None);
                        self.schedule(MOVE_PAUSE);
                    }
                    Some(Err(why)) => {
                        self.log(Tone::Warning, Some(seat), format!("cannot do that: {why}"), None)
                    }
                    None => {}
                }
            }
            Request::Watch(seat) => self.watched = seat.min(1),
            #[cfg(test)]
            Request::Panic => panic!("on purpose"),
        }
        self.show();
    }

    pub fn step_if_due(&mut self) {
        if self.due.is_some_and(|due| due <= Instant::now()) {
            self.due = None;
            if let Some(pause) = self.step() {
                self.schedule(pause);
            }
            self.show();
        }
    }

    /// After a panic the match may be in any state, so it goes.
    pub fn abandon(&mut self, cause: &str) {
        (self.game, self.setup, self.due) = (None, None, None);
        (self.emit)(Event::NoMatch(format!(
            "The match ended on an error in Tickwright itself ({cause}). Your work is safe. Restart to play again."
        )));
    }

    fn schedule(&mut self, pause: Duration) {
        self.due = self.speed.map(|speed| Instant::now() + pause.div_f32(speed.max(0.01)));
    }

    fn load(&mut self, mut sources: Sources, files: &Files) {
        for (path, file) in files.dirty() {
            match &file.content {
                Some(content) => sources.insert(path, &*content.text()),
                None => sources.remove(path),
            }
        }
        if self.latest.as_ref().is_some_and(|(arena, _)| *arena.project().sources() == sources) {
            return;
        }
        let Ok(arena) = project::arena(WORLDS[0], &sources, &Options::default()) else { return };
        let ids = NodeIds::of(files);
        let problem = |diagnostic: Diagnostic| Problem {
            node: diagnostic.node().and_then(|node| ids.get(diagnostic.file(), node)),
            diagnostic,
        };
        let problems = check(&arena).diagnostics.into_iter().map(problem).collect();
        (self.emit)(Event::Checked(Box::new(Checked {
            problems,
            manifest: arena.project().manifest().clone(),
            decks: arena.decks(),
            cards: arena.cards(),
        })));

        let reloaded = self
            .game
            .as_mut()
            .map(|live| live.game.reload(&arena).inspect(|_| live.ids = ids.clone()));
        self.latest = Some((arena, ids));
        match reloaded {
            Some(Ok(report)) if report.changes.is_empty() => {
                (self.emit)(Event::Reloaded(Ok("the next move uses your edit".to_owned())))
            }
            Some(Ok(report)) => (self.emit)(Event::Reloaded(Ok(report.to_string()))),
            Some(Err(errors)) => errors
                .diagnostics()
                .iter()
                .take(1)
                .for_each(|first| (self.emit)(Event::Reloaded(Err(first.clone())))),
            None => self.deal(),
        }
        // A match that was waiting on a fault goes on.
        if self.due.is_none() {
            self.schedule(TICK);
        }
    }

    fn deal(&mut self) {
        let (Some((arena, ids)), Some(setup)) = (&self.latest, &self.setup) else { return };
        self.game = None;
        match Match::new(arena, setup) {
            Ok(mut game) => {
                game.set_tracing(true);
                self.game =
                    Some(Game { game, ids: ids.clone(), lights: Default::default(), moves: 0 });
                (self.emit)(Event::Started);
                self.schedule(MOVE_PAUSE);
            }
            Err(Error::Files(errors)) => {
                let first = errors
                    .diagnostics()
                    .first()
                    .map(|first| format!("{}: {}", first.file(), first.message()));
                (self.emit)(Event::NoMatch(format!(
                    "The game will be dealt once this is mended.\n{}",
                    first.unwrap_or_default()
                )));
            }
            Err(other) => {
                (self.emit)(Event::NoMatch(crate::words::capitalised(&other.to_string())))
            }
        }
    }

    /// Gives the pause before the next step, unless there is none to take.
    fn step(&mut self) -> Option<Duration> {
        let live = self.game.as_mut()?;
        let seat = live.game.to_move()?;
        let had_fault =
            (0..2).any(|seat| live.game.agent(seat).is_some_and(|agent| agent.fault().is_some()));
        let step = live.game.step();
        let ticked = !had_fault && !matches!(&step, Step::Moved(played) if played.stalled);
        let mover = live
            .game
            .agent(seat)
            .filter(|_| ticked)
            .and_then(|agent| light_up(&mut live.lights[seat], agent, &live.ids));
        let logged: Vec<_> = live
            .game
            .drain_log(seat)
            .map(|line| {
                let tone = match line.kind {
                    LogKind::Fault => Tone::Error,
                    LogKind::Refusal => Tone::Warning,
                    _ => Tone::Print,
                };
                (
                    tone,
                    line.text,
                    line.origin.and_then(|(_, node)| live.ids.get(&node.file, node.position)),
                )
            })
            .collect();
        logged.into_iter().for_each(|(tone, text, node)| self.log(tone, Some(seat), text, node));
        match step {
            Step::Moved(played) => {
                self.tell(&played, mover);
                Some(MOVE_PAUSE)
            }
            Step::Thinking => Some(TICK),
            _ => None,
        }
    }

    fn tell(&mut self, played: &Played, node: Option<(String, Id)>) {
        self.game.iter_mut().for_each(|live| live.moves += 1);
        if played.stalled {
            self.log(
                Tone::Warning,
                Some(played.seat),
                "the tree has stalled, so a move is made for it".to_owned(),
                None,
            );
        }
        self.log(Tone::Move, Some(played.seat), played.story.clone(), node);
        match self.game.as_ref().and_then(|live| live.game.outcome()) {
            Some(Outcome::Win(seat)) => self.log(Tone::Note, Some(seat), "wins".to_owned(), None),
            Some(_) => self.log(Tone::Note, None, "The game is a draw".to_owned(), None),
            None => {}
        }
    }

    fn log(&self, tone: Tone, seat: Option<usize>, text: String, node: Option<(String, Id)>) {
        (self.emit)(Event::Logged(LogEntry { tone, seat, text, node }));
    }

    fn show(&self) {
        let Some(Game { game, ids, lights, moves }) = &self.game else { return };
        let fault = (0..2).find_map(|seat| game.agent(seat)?.fault());
        let keys = game.agent(self.watched).into_iter().flat_map(|agent| {
            agent.blackboard().map(|entry| LiveKey {
                tree: entry.subtree.unwrap_or(agent.program().tree()).to_owned(),
                name: entry.key.name.clone(),
                value: entry.value.clone(),
            })
        });
        let mut by_file = BTreeMap::<_, BTreeMap<_, _>>::new();
        for ((file, id), light) in &lights[self.watched] {
            by_file.entry(file.clone()).or_default().insert(id.clone(), *light);
        }
        (self.emit)(Event::Frame(Box::new(Frame {
            view: game.view(),
            to_move: game.to_move(),
            result: game
                .outcome()
                .map(|outcome| if let Outcome::Win(seat) = outcome { Some(seat) } else { None }),
            fault: fault.map(|fault| Problem {
                diagnostic: fault.diagnostic.clone(),
                node: ids.get(&fault.node.file, fault.node.position),
            }),
            moves: *moves,
            lights: by_file,
            blackboard: keys.collect(),
        })));
    }
}

/// Ages the lights by the tick just taken, and gives the node that last issued a command in it.
fn light_up(
    lights: &mut BTreeMap<(String, Id), Light>,
    agent: &Agent,
    ids: &NodeIds,
) -> Option<(String, Id)> {
    lights.retain(|_, light| {
        light.age += 1;
        light.age <= OLDEST_LIGHT
    });
    let mut mover = None;
    for (node, traced) in agent.trace() {
        let node = agent.program().node(node);
        let status: Option<Status> = match traced {
            Traced::Ticked(status) => Some(*status),
            Traced::Halted => None,
            Traced::Called { result: Ok(_), .. } if node.kind.name == "Action" => {
                mover = ids.get(node.file, node.position);
                continue;
            }
            _ => continue,
        };
        lights
            .extend(ids.get(node.file, node.position).map(|node| (node, Light { status, age: 0 })));
    }
    mover
}
