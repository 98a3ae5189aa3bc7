//! One attached editor, as the game's own thread serves it. While it lasts, the runtime's recorder has its debugger.

use std::sync::Arc;
use std::sync::mpsc::TryRecvError;
use std::time::{Duration, Instant};

use super::intervention::Intervention;
use super::protocol::{Activity, AgentInfo, EVENTS, RECORDING, REWIND, ToEditor, ToGame};
use super::server::{Peer, Request, known};
use super::stream::Stream;
use crate::recorder::Debugger;
use crate::{AgentId, NodeId, Project, Recording, Runtime};

const MOST_LISTED: usize = 1000;
const LISTING_PAUSE: Duration = Duration::from_millis(250);

const CANNOT_PAUSE: &str = "this game waits for the agent in a loop, so pausing it would hang the game; that loop should end when `Runtime::is_paused` is true";

pub(super) struct Session {
    peer: Peer,
    /// The debugger, and any pause, lapse when this is dropped.
    _alive: Arc<()>,
    stream: Stream,
    /// These three are as the editor was last told, or last said.
    watched: Option<AgentId>,
    told_paused: Option<bool>,
    listed: (Option<ToEditor>, Instant),
    /// The project that the breakpoints were meant for.
    project: Project,
    /// Whether the watched agent was paused at the end of the last exchange.
    pub is_held: bool,
    /// What the editor has done since this was last emptied.
    pub interventions: Vec<Intervention>,
    /// The step that the editor has asked to go back to.
    pub rewind: Option<u64>,
}

fn debugger_of<H>(runtime: &mut Runtime<H>) -> &mut Debugger {
    runtime.recorder.get_or_insert_default().debugger.get_or_insert_default()
}

impl Session {
    pub fn new<H: 'static>(peer: Peer, runtime: &mut Runtime<H>) -> Self {
        let knows = |feature| !known(&[feature], &peer.knows).is_empty();
        let alive = Arc::new(());
        let debugger = Debugger {
            alive: Arc::downgrade(&alive),
            wants_everyone: knows(RECORDING),
            ..Debugger::default()
        };
        runtime.change_recorder(|recorder| recorder.debugger = Some(debugger));
        runtime.engine.log.tap = Some(Vec::new());
        let empty = Recording::new(&runtime.engine.bindings.manifest, runtime.project().0.limits);
        let mut session = Self {
            stream: if knows(RECORDING) {
                Stream::of_record()
            } else {
                Stream::of_ticks(empty, knows(EVENTS))
            },
            peer,
            _alive: alive,
            watched: None,
            told_paused: None,
            listed: (None, Instant::now()),
            project: runtime.project().clone(),
            is_held: false,
            interventions: Vec::new(),
            rewind: None,
        };
        session.begin_record(runtime);
        session
    }

    fn has_record(&self) -> bool {
        matches!(self.stream, Stream::Record { .. })
    }

    /// Has the editor forget what it has been sent, for a game that has begun again.
    pub fn begin_record<H: 'static>(&mut self, runtime: &Runtime<H>) {
        self.listed.0 = None;
        self.stream.switch();
        if self.has_record() {
            let limits = runtime.project().0.limits;
            self.stream = Stream::of_record();
            self.tell(ToEditor::RecordBegins(limits.instructions, limits.memory_bytes));
        }
    }

    /// Says that the game can be played again, and so stands still while it is paused.
    pub fn offer_rewinding<H>(&mut self, runtime: &mut Runtime<H>) {
        let offers = known(&[EVENTS, RECORDING, REWIND], &self.peer.knows);
        if !std::mem::replace(&mut debugger_of(runtime).stops_whole_game, true)
            && !offers.is_empty()
        {
            self.tell(ToEditor::Offers(offers));
        }
    }

    /// Nothing stops a game while it is played again, and it is paused once it has been.
    pub fn set_disarmed<H>(&mut self, runtime: &mut Runtime<H>, is_disarmed: bool) {
        let debugger = debugger_of(runtime);
        debugger.is_disarmed = is_disarmed;
        debugger.is_paused = !is_disarmed;
        debugger.may_step = false;
    }

    /// Tells it why, so that two editors do not take the game from each other for ever.
    pub fn dismiss(&self) {
        self.tell(ToEditor::Refused("another editor has attached".to_owned()));
    }

    pub fn end<H: 'static>(&mut self, runtime: &mut Runtime<H>, host: &mut H) {
        self.watch(runtime, host, None);
        runtime.change_recorder(|recorder| recorder.debugger = None);
        runtime.engine.log.tap = None;
    }

    /// Watches an agent that the game has chosen, if the editor can be told so.
    pub fn select<H: 'static>(&mut self, runtime: &mut Runtime<H>, host: &mut H, agent: AgentId) {
        if self.has_record() && runtime.contains(agent) {
            self.watch(runtime, host, Some(agent));
            self.tell(ToEditor::Selected(agent.to_bits()));
        }
    }

    fn watch<H: 'static>(
        &mut self,
        runtime: &mut Runtime<H>,
        host: &mut H,
        agent: Option<AgentId>,
    ) {
        // The id must still hold once the game has been played again.
        let agent = agent.map(|agent| AgentId::from_bits(agent.to_bits()));
        if debugger_of(runtime).watched != agent
            && let Some(debugger) =
                runtime.recorder.as_mut().and_then(|recorder| recorder.debugger.as_mut())
        {
            debugger.watch(&mut runtime.engine, agent);
        }
        if let Some(old) =
            std::mem::replace(&mut self.watched, agent).filter(|&old| Some(old) != agent)
        {
            // An agent that is gone has no forced nodes.
            _ = self.intervene(Intervention::Free(old), runtime, host);
        }
        self.told_paused = None;
        self.stream.switch();
        if !self.has_record() {
            runtime.change_recorder(|_| {});
        }
    }

    /// Gives `None` if the editor is gone, or so far behind that it would miss more than ticks.
    pub fn tell(&self, message: ToEditor) -> Option<()> {
        self.peer.replies.try_send(message).ok()
    }

    /// Gives `None` once the editor is gone.
    pub fn exchange<H: 'static>(&mut self, runtime: &mut Runtime<H>, host: &mut H) -> Option<()> {
        if let Some(hit) = debugger_of(runtime).watched.filter(|&hit| Some(hit) != self.watched) {
            self.select(runtime, host, hit);
        }
        self.notice_overrun(runtime);
        self.notice_reload(runtime);
        // A flood of requests gets only so much of each frame.
        for _ in 0..8 {
            match self.peer.requests.try_recv() {
                Ok(Request::Reload(project)) => {
                    self.reload(project, runtime, host)?;
                    break;
                }
                Ok(Request::Other(request)) => {
                    if let Err(why) = self.obey(request, runtime, host) {
                        self.tell(ToEditor::Failed(why))?;
                    }
                }
                Err(TryRecvError::Empty) => break,
                Err(TryRecvError::Disconnected) => return None,
            }
            if self.rewind.is_some() {
                break;
            }
        }
        self.report(runtime)
    }

    /// Sends whatever is new.
    pub fn report<H: 'static>(&mut self, runtime: &mut Runtime<H>) -> Option<()> {
        let engine = &mut runtime.engine;
        for line in engine.log.tap.replace(Vec::new()).unwrap_or_default() {
            let whose = line.origin.as_ref().map(|&(agent, _)| agent);
            if whose.is_none() || whose != self.watched {
                let name = whose
                    .filter(|&agent| engine.agents.get(agent).is_some())
                    .map(|agent| engine.name_of(agent));
                self.stream.add_line(name, line, &self.peer.replies);
            }
        }
        let recorder = runtime.recorder.as_mut()?;
        let debugger = recorder.debugger.as_mut()?;
        debugger.is_paused &=
            debugger.watched.is_some_and(|agent| engine.agents.get(agent).is_some());
        debugger.apply(engine);
        self.is_held = debugger.is_holding();
        let is_paused = debugger.is_paused;
        self.stream.send(recorder, self.watched, &self.peer.replies)?;
        if self.watched.is_some()
            && self.told_paused != Some(is_paused)
            && self.tell(ToEditor::Paused(is_paused)).is_some()
        {
            self.told_paused = Some(is_paused);
        }
        self.list(runtime);
        Some(())
    }

    fn reload<H: 'static>(
        &mut self,
        project: Project,
        runtime: &mut Runtime<H>,
        host: &mut H,
    ) -> Option<()> {
        let reloaded = runtime.reload(&project, host);
        if reloaded.is_ok() {
            self.interventions.push(Intervention::Reload(project));
        }
        self.notice_reload(runtime);
        let report = reloaded.map(|report| report.to_string());
        self.tell(ToEditor::Reloaded(report.map_err(|errors| errors.diagnostics().to_vec())))
    }

    /// Nodes go by their places in a file, which a reload may have changed.
    fn notice_reload<H: 'static>(&mut self, runtime: &mut Runtime<H>) {
        if !Arc::ptr_eq(&self.project.0, &runtime.project().0) {
            self.project = runtime.project().clone();
            debugger_of(runtime).nodes.clear();
        }
    }

    fn notice_overrun<H>(&mut self, runtime: &mut Runtime<H>) {
        let agent = self.watched.and_then(|agent| runtime.engine.agents.get_mut(agent));
        let Some(tape) = agent.and_then(|agent| agent.state.tape()) else { return };
        let was_overrun = tape.is_overrun();
        tape.held_ticks = 0;
        if was_overrun {
            debugger_of(runtime).is_paused = false;
            self.tell(ToEditor::Failed(CANNOT_PAUSE.to_owned()));
        }
    }

    fn obey<H: 'static>(
        &mut self,
        request: ToGame,
        runtime: &mut Runtime<H>,
        host: &mut H,
    ) -> Result<(), String> {
        let watched = self.watched.filter(|&agent| runtime.contains(agent));
        let debugger = debugger_of(runtime);
        let intervention = match (request, watched) {
            (ToGame::Watch(id), _) => {
                let agent = AgentId::from_bits(id);
                // The record of one that is gone is kept for a while.
                if !runtime.contains(agent) && !self.has_record() {
                    return Err("that agent is gone".to_owned());
                }
                self.watch(runtime, host, Some(agent));
                return Ok(());
            }
            (ToGame::Breakpoints(breakpoints), _) => {
                debugger.nodes = breakpoints.nodes;
                debugger.keys = breakpoints.keys;
                debugger.on_fault = breakpoints.on_fault;
                debugger.on_any_agent = breakpoints.on_any_agent && debugger.wants_everyone;
                return Ok(());
            }
            (ToGame::Rewind(step), _) if debugger.stops_whole_game => {
                self.rewind = Some(step);
                return Ok(());
            }
            (ToGame::Rewind(_), _) => return Err("this game cannot be played again".to_owned()),
            (ToGame::Ping | ToGame::Push(_), _) => return Ok(()),
            (_, None) => return Err("no agent is being watched".to_owned()),
            (request @ (ToGame::Pause(_) | ToGame::Step), Some(_)) => {
                debugger.is_paused = request != ToGame::Pause(false);
                debugger.may_step = request == ToGame::Step;
                return Ok(());
            }
            (ToGame::Set(file, key, value), Some(agent)) => {
                Intervention::Set { agent, file, key, value }
            }
            (ToGame::Force(node, succeeds), Some(agent)) => {
                Intervention::Force { agent, node, succeeds }
            }
            (ToGame::Emit(event, payload), Some(agent)) => {
                Intervention::Emit { agent, event, payload }
            }
        };
        self.intervene(intervention, runtime, host)
    }

    fn intervene<H: 'static>(
        &mut self,
        intervention: Intervention,
        runtime: &mut Runtime<H>,
        host: &mut H,
    ) -> Result<(), String> {
        intervention.apply(runtime, host)?;
        self.interventions.push(intervention);
        Ok(())
    }

    fn list<H: 'static>(&mut self, runtime: &Runtime<H>) {
        if self.listed.0.is_some() && self.listed.1.elapsed() < LISTING_PAUSE {
            return;
        }
        let engine = &runtime.engine;
        let agents = engine.agents.iter().take(MOST_LISTED).map(|(id, agent)| {
            let node_at = |node: usize| {
                let node = agent.program.node(agent.program.id(node as u32));
                (node.parent.map(NodeId::index), node.kind.name, node.label)
            };
            let trace = agent.state.trace.iter().flat_map(|trace| trace.iter());
            AgentInfo {
                id: id.to_bits(),
                entity: agent.entity(),
                tree: agent.program().tree().to_owned(),
                fault: agent.fault().map(ToString::to_string),
                activity: self
                    .has_record()
                    .then(|| Activity::of(engine.name_of(id), trace, node_at)),
            }
        });
        let listing = ToEditor::Agents(agents.collect(), engine.agents.len());
        self.listed.1 = Instant::now();
        if Some(&listing) != self.listed.0.as_ref() && self.tell(listing.clone()).is_some() {
            self.listed.0 = Some(listing);
        }
    }
}
