//! One attached editor, as the game's own thread serves it.

use std::sync::Arc;
use std::sync::mpsc::{TryRecvError, TrySendError};
use std::time::{Duration, Instant};

use super::protocol::{AgentInfo, Breakpoints, Files, Tick, ToEditor, ToGame, Tree, Written};
use super::server::{Peer, Request};
use crate::{Agent, AgentId, FileKind, NodeId, Program, Runtime, Status, Traced, Value};

const MOST_LISTED: usize = 1000;
const LISTING_PAUSE: Duration = Duration::from_millis(500);

pub(super) struct Session {
    peer: Peer,
    watch: Option<Watch>,
    breakpoints: Breakpoints,
    listed: (Option<ToEditor>, Instant),
}

struct Watch {
    agent: AgentId,
    was_traced: bool,
    /// These three are as the editor was last told.
    program: Option<Arc<Program>>,
    keys: Vec<Value>,
    told_paused: Option<bool>,
    is_paused: bool,
    /// Paused, and not about to step.
    hold: Option<Arc<()>>,
}

impl Session {
    pub fn new<H>(peer: Peer, runtime: &mut Runtime<H>) -> Self {
        runtime.engine.log.tap = Some((None, Vec::new()));
        Self {
            peer,
            watch: None,
            breakpoints: Breakpoints::default(),
            listed: (None, Instant::now()),
        }
    }

    pub fn is_held(&self) -> bool {
        self.watch.as_ref().is_some_and(|watch| watch.hold.is_some())
    }

    /// Tells it why, so that two editors do not take the game from each other for ever.
    pub fn dismiss<H: 'static>(&mut self, runtime: &mut Runtime<H>) {
        self.tell(ToEditor::Refused("another editor has attached".to_owned()));
        self.end(runtime);
    }

    pub fn end<H: 'static>(&mut self, runtime: &mut Runtime<H>) {
        self.unwatch(runtime);
        runtime.engine.log.tap = None;
    }

    fn unwatch<H: 'static>(&mut self, runtime: &mut Runtime<H>) {
        if let Some(watch) = self.watch.take().filter(|watch| runtime.contains(watch.agent)) {
            runtime.set_tracing(watch.agent, false);
            runtime.set_tracing(watch.agent, watch.was_traced);
        }
    }

    /// `None` if the editor is gone, or so far behind that it would miss more than ticks.
    fn tell(&self, message: ToEditor) -> Option<()> {
        self.peer.replies.try_send(message).ok()
    }

    /// `None` once the editor is gone.
    pub fn exchange<H: 'static>(&mut self, runtime: &mut Runtime<H>, host: &mut H) -> Option<()> {
        self.watch.take_if(|watch| !runtime.contains(watch.agent));
        // The tick first, while its nodes are still those of the tree that the editor has.
        self.stream(runtime, host)?;
        // A flood of requests gets only so much of each frame.
        for _ in 0..8 {
            match self.peer.requests.try_recv() {
                Ok(Request::Reload(project)) => {
                    let reloaded = runtime.reload(&project, host);
                    self.tell(ToEditor::Reloaded(
                        reloaded
                            .map(|report| report.to_string())
                            .map_err(|errors| errors.diagnostics().to_vec()),
                    ))?;
                    break;
                }
                Ok(Request::Other(request)) => self
                    .obey(request, runtime)
                    .err()
                    .map_or(Some(()), |why| self.tell(ToEditor::Failed(why)))?,
                Err(TryRecvError::Empty) => break,
                Err(TryRecvError::Disconnected) => return None,
            }
        }
        self.stream(runtime, host)?;
        self.list(runtime)
    }

    fn obey<H: 'static>(
        &mut self,
        request: ToGame,
        runtime: &mut Runtime<H>,
    ) -> Result<(), String> {
        match (request, &mut self.watch) {
            (ToGame::Watch(id), _) => {
                let agent = Some(AgentId::from_bits(id))
                    .filter(|&agent| runtime.contains(agent))
                    .ok_or("that agent is gone")?;
                self.unwatch(runtime);
                let was_traced = runtime.agent(agent).state.trace.is_some();
                runtime.set_tracing(agent, true);
                runtime.engine.log.tap = Some((Some(agent), Vec::new()));
                self.watch = Some(Watch {
                    agent,
                    was_traced,
                    program: None,
                    keys: Vec::new(),
                    told_paused: None,
                    is_paused: false,
                    hold: None,
                });
            }
            (ToGame::Breakpoints(breakpoints), _) => self.breakpoints = breakpoints,
            (_, None) => return Err("no agent is being watched".to_owned()),
            (ToGame::Pause(is_paused), Some(watch)) => {
                (watch.is_paused, watch.hold) = (is_paused, is_paused.then(Arc::default))
            }
            (ToGame::Step, Some(watch)) => (watch.is_paused, watch.hold) = (true, None),
            (ToGame::Set(file, key, value), Some(watch)) => {
                for node in expansions(runtime.agent(watch.agent), &(file, 0))? {
                    runtime
                        .set_at(watch.agent, node, &key, value.clone())
                        .map_err(|why| why.to_string())?;
                }
            }
            (ToGame::Force(written, succeeds), Some(watch)) => {
                expansions(runtime.agent(watch.agent), &written)?
                    .into_iter()
                    .for_each(|node| runtime.force(watch.agent, node, succeeds));
            }
            (ToGame::Emit(event, payload), Some(watch)) => {
                runtime.emit(watch.agent, &event, payload)?
            }
            (ToGame::Ping | ToGame::Push(_), _) => {}
        }
        Ok(())
    }

    /// Sends whatever is new of the watched agent.
    fn stream<H: 'static>(&mut self, runtime: &mut Runtime<H>, host: &mut H) -> Option<()> {
        let Some(watch) = &mut self.watch else { return Some(()) };
        let agent = runtime.agent(watch.agent);
        let replies = &self.peer.replies;
        if watch.program.as_ref().is_none_or(|known| !Arc::ptr_eq(known, agent.program())) {
            (watch.program, watch.keys) = (
                Some(agent.program().clone()),
                agent.blackboard().map(|entry| entry.value.clone()).collect(),
            );
            self.breakpoints.nodes.clear();
            replies.try_send(ToEditor::Tree(Box::new(tree(runtime, watch.agent)))).ok()?;
        }
        let has_ticked = std::mem::take(
            &mut runtime.engine.agents[watch.agent].state.trace.get_or_insert_default().is_new,
        );
        let lines = runtime.engine.log.tap.iter_mut().flat_map(|(_, lines)| lines.drain(..));
        let log: Vec<_> = lines
            .map(|line| {
                (line.kind, line.origin.map(|(_, node)| (node.file, node.position)), line.text)
            })
            .collect();
        let hit =
            if has_ticked { hit(&self.breakpoints, runtime, watch.agent, host) } else { None };
        if has_ticked && (hit.is_some() || watch.is_paused) {
            (watch.is_paused, watch.hold) = (true, Some(Arc::default()));
        }
        let agent = runtime.agent(watch.agent);
        let changed = agent
            .blackboard()
            .zip(&watch.keys)
            .enumerate()
            .filter(|(_, (entry, known))| entry.value != *known);
        let keys: Vec<_> =
            changed.map(|(place, (entry, _))| (place, entry.value.clone())).collect();
        if has_ticked || !log.is_empty() || !keys.is_empty() {
            let is_sent = |traced: &Traced| {
                has_ticked && (self.peer.knows_events || traced.is_in_first_format())
            };
            let sent_before = |place: usize| {
                agent.trace().take(place).filter(|(_, traced)| is_sent(traced)).count()
            };
            let tick = Tick {
                time: agent.state.now as f64 / 1e9,
                trace: agent
                    .trace()
                    .filter(|(_, traced)| is_sent(traced))
                    .map(|(node, traced)| (node.index(), traced.clone()))
                    .collect(),
                costs: agent
                    .costs()
                    .filter(|_| has_ticked)
                    .map(|(node, cost)| (node.index(), cost))
                    .collect(),
                fault: agent.fault().cloned(),
                forced: agent.forced().map(|(node, succeeds)| (node.index(), succeeds)).collect(),
                keys: keys.clone(),
                log,
                hit: hit.map(sent_before),
            };
            match replies.try_send(ToEditor::Tick(Box::new(tick))) {
                Ok(()) => keys.into_iter().for_each(|(place, value)| watch.keys[place] = value),
                Err(TrySendError::Full(_)) => {}
                Err(TrySendError::Disconnected(_)) => return None,
            }
        }
        if watch.told_paused != Some(watch.is_paused)
            && replies.try_send(ToEditor::Paused(watch.is_paused)).is_ok()
        {
            watch.told_paused = Some(watch.is_paused);
        }
        runtime.engine.agents[watch.agent].state.trace.get_or_insert_default().hold =
            watch.hold.as_ref().map(Arc::downgrade).unwrap_or_default();
        Some(())
    }

    fn list<H: 'static>(&mut self, runtime: &Runtime<H>) -> Option<()> {
        if self.listed.0.is_none() || self.listed.1.elapsed() >= LISTING_PAUSE {
            let agents =
                runtime.engine.agents.iter().take(MOST_LISTED).map(|(id, agent)| AgentInfo {
                    id: id.to_bits(),
                    entity: agent.entity(),
                    tree: agent.program().tree().to_owned(),
                    fault: agent.fault().map(ToString::to_string),
                });
            let listing = Some(ToEditor::Agents(agents.collect(), runtime.engine.agents.len()));
            self.listed.1 = Instant::now();
            if listing != self.listed.0 && self.tell(listing.clone()?).is_some() {
                self.listed.0 = listing;
            }
        }
        Some(())
    }
}

fn is_written_at(program: &Program, node: NodeId, (file, position): &Written) -> bool {
    program.node(node).position == *position && program.node(node).file == file
}

fn expansions(agent: &Agent, written: &Written) -> Result<Vec<NodeId>, String> {
    let nodes: Vec<_> = agent
        .program()
        .nodes()
        .filter(|&node| is_written_at(agent.program(), node, written))
        .collect();
    if nodes.is_empty() {
        Err(format!("that part of {} is not in the tree that this agent runs", written.0))
    } else {
        Ok(nodes)
    }
}

/// The first place in an agent's trace that a breakpoint is on. A condition that cannot be asked counts as true.
fn hit<H: 'static>(
    breakpoints: &Breakpoints,
    runtime: &mut Runtime<H>,
    id: AgentId,
    host: &mut H,
) -> Option<usize> {
    let agent = runtime.agent(id);
    let mut candidates = Vec::new();
    for (place, (node, traced)) in agent.trace().enumerate() {
        let condition = match traced {
            Traced::Wrote(key, _) => {
                breakpoints.keys.iter().any(|wanted| **wanted == **key).then_some("")
            }
            Traced::Ticked(Status::Fault) => breakpoints.on_fault.then_some(""),
            _ => breakpoints
                .nodes
                .iter()
                .find(|(written, when, _)| {
                    when.contains(traced) && is_written_at(agent.program(), node, written)
                })
                .map(|(.., condition)| condition.trim()),
        };
        candidates.extend(condition.map(|condition| (place, node, condition)));
    }
    let holds = |&(_, node, condition): &(usize, NodeId, &str)| {
        condition.is_empty()
            || runtime.inspect(id, node, host, condition).ok().is_none_or(|value| value.is_truthy())
    };
    candidates.into_iter().find(holds).map(|(place, ..)| place)
}

fn tree<H: 'static>(runtime: &Runtime<H>, id: AgentId) -> Tree {
    let agent = runtime.agent(id);
    let sources = runtime.project().sources();
    let files = [FileKind::Tree, FileKind::Script].into_iter().flat_map(|kind| sources.files(kind));
    let nodes = agent.program().nodes().map(|node| agent.program().node(node));
    Tree {
        agent: id.to_bits(),
        files: files
            .filter_map(|(path, text)| Some((path.to_owned(), text.ok()?.to_owned())))
            .collect::<Files>(),
        nodes: nodes
            .map(|node| {
                (
                    node.parent.map(NodeId::index),
                    node.kind.name.to_owned(),
                    node.label.to_owned(),
                    (node.file.to_owned(), node.position),
                )
            })
            .collect(),
        keys: agent
            .blackboard()
            .map(|entry| {
                (
                    entry.subtree.unwrap_or(agent.program().tree()).to_owned(),
                    entry.key.name.clone(),
                    entry.value.clone(),
                )
            })
            .collect(),
    }
}
