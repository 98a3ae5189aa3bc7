//! All the agents of a real-time match.
//!
//! They share one Lua VM, as they would in a game. There is a second only where a seat runs on other files, as the old side
//! of a comparison does.

use std::time::Duration;

use tickwright_runtime::{
    Agent, AgentId, Diagnostic, Errors, Fault, LogLine, Reloaded, Runtime, Schedule, Spawn, Status,
    Text, Value, tree_name,
};
use tickwright_world::engine::{Stream, derive};
use tickwright_world::{Actor, Events, Host};

use super::{Part, reloading};
use crate::arena::CompiledWorld;

pub(crate) struct Crowd {
    /// The first runs the actors that are on no side.
    runtimes: Vec<Runtime<Host>>,
    /// One for each runtime, for a world that sets a budget.
    schedules: Vec<Schedule>,
    sides: Vec<Side>,
    /// One for each actor, in the order of their ids.
    members: Vec<Member>,
    /// Whether those are known to be all that there will be.
    is_complete: bool,
    events: Events,
    seed: u64,
    /// The actor that the designer wants to watch, whenever it is there.
    wanted: Option<usize>,
    /// The last actor to fault.
    faulted: Option<usize>,
    /// What the world has done wrong, such as ending a task twice. The match waits on it until a reload.
    mistake: Option<String>,
    tracing: Tracing,
}

/// Whose ticks are traced.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tracing {
    Nobody,
    Watched,
    /// Every actor that is on a side.
    Sides,
}

/// What a seat's player brings to its actors.
#[derive(Default)]
struct Side {
    runtime: usize,
    tree: Option<String>,
    profile: Value,
}

struct Member {
    actor: Actor,
    runtime: usize,
    /// An actor that has no tree has no agent.
    agent: Option<AgentId>,
}

impl Crowd {
    /// `parts` has each seat's tree, if it has one. The agents are made by the first [`muster`](Self::muster).
    pub fn new(
        shared: &CompiledWorld,
        parts: Vec<Option<Part<'_>>>,
        seed: u64,
        wanted: Option<usize>,
    ) -> Result<Self, Errors> {
        let mut versions = vec![shared];
        let mut sides = Vec::new();
        for part in parts {
            let Some(part) = part else {
                sides.push(Side::default());
                continue;
            };
            let known = versions.iter().position(|known| std::ptr::eq(*known, part.compiled));
            let runtime = known.unwrap_or_else(|| {
                versions.push(part.compiled);
                versions.len() - 1
            });
            sides.push(Side { runtime, tree: Some(tree_name(&part.tree)), profile: part.profile });
        }
        let runtimes = versions
            .iter()
            .map(|compiled| Runtime::loading_on_demand(&compiled.api, &compiled.project));
        Ok(Self {
            runtimes: runtimes.collect::<Result<_, _>>()?,
            schedules: vec![Schedule::default(); versions.len()],
            sides,
            members: Vec::new(),
            is_complete: false,
            events: Events::default(),
            seed,
            wanted,
            faulted: None,
            mistake: None,
            tracing: Tracing::Nobody,
        })
    }

    /// Makes the agents match the world's actors. If a new one's tree cannot be run, it is tried again the next time.
    pub fn muster(&mut self, host: &mut Host) -> Result<(), Errors> {
        if let Some(mistake) = &self.mistake {
            let world = &self.runtimes[0].project().manifest().world;
            return Err(Diagnostic::error("broken-world", world, mistake.clone()).into());
        }
        if self.is_complete {
            return Ok(());
        }
        let mut actors =
            host.play.simulation().map(|simulation| simulation.actors()).unwrap_or_default();
        if actors.iter().eq(self.members.iter().map(|member| &member.actor)) {
            self.is_complete =
                host.play.simulation().is_some_and(|simulation| simulation.has_fixed_cast());
            return Ok(());
        }
        actors.sort_by_key(|actor| actor.id);
        actors.dedup_by_key(|actor| actor.id);
        for member in std::mem::take(&mut self.members) {
            let now = actors
                .binary_search_by_key(&member.actor.id, |actor| actor.id)
                .map(|place| &actors[place]);
            match now {
                Ok(now) if (now.seat, &now.tree) == (member.actor.seat, &member.actor.tree) => {
                    if let Some(agent) = member.agent {
                        // This fails only for an agent that is not there.
                        self.runtimes[member.runtime].set_group(agent, now.group, host).ok();
                    }
                    self.members.push(Member { actor: now.clone(), ..member });
                }
                _ if let Some(agent) = member.agent => {
                    self.runtimes[member.runtime].despawn(agent, host)
                }
                _ => {}
            }
        }
        actors.retain(|actor| self.member(actor.id).is_none());
        let enlisted = actors.into_iter().try_for_each(|actor| self.enlist(actor));
        self.members.sort_by_key(|member| member.actor.id);
        self.pick_watched(host);
        enlisted
    }

    fn enlist(&mut self, actor: Actor) -> Result<(), Errors> {
        let side = actor.seat.and_then(|seat| self.sides.get(seat));
        let runtime = side.map_or(0, |side| side.runtime);
        let mut spawn =
            Spawn::seed(derive(self.seed, Stream::Player, actor.id)).entity(actor.id as u64);
        let tree = actor.tree.as_deref().map(tree_name).or_else(|| side?.tree.clone());
        if let Some(side) = side.filter(|side| side.tree == tree) {
            spawn = spawn.profile(side.profile.clone());
        }
        if let Some(group) = actor.group {
            spawn = spawn.group(group);
        }
        let agent = tree.map(|tree| self.runtimes[runtime].spawn(&tree, spawn)).transpose()?;
        self.members.push(Member { actor, runtime, agent });
        Ok(())
    }

    /// Watches the actor that is wanted. Failing that, it keeps to the one that it watches, or else takes the first that
    /// runs the first seat's tree, or else the first that runs any.
    fn pick_watched(&mut self, host: &mut Host) {
        let first_tree = self.sides.first().and_then(|side| side.tree.as_deref());
        let runs_it = |member: &&Member| {
            self.agent_of(member).is_some_and(|agent| Some(agent.program().tree()) == first_tree)
        };
        let named = [self.wanted, host.watched]
            .into_iter()
            .flatten()
            .filter_map(|actor| self.member(actor));
        let mut candidates = named.chain(self.members.iter().filter(runs_it)).chain(&self.members);
        host.watched =
            candidates.find(|member| member.agent.is_some()).map(|member| member.actor.id);
        if let Some((simulation, actor)) = host.play.simulation_mut().zip(host.watched) {
            simulation.watch(actor);
        }
        self.set_tracing(self.tracing, host.watched);
    }

    /// Delivers the events, ticks every agent, and moves the world on.
    pub fn step(&mut self, host: &mut Host, tick: Duration) {
        let mut events = std::mem::take(&mut self.events);
        for (actor, event, payload) in events.drain() {
            self.deliver(actor, &event, payload);
        }
        match host.play.simulation().and_then(|simulation| simulation.work_budget()) {
            Some(work) => self.tick_within(host, tick, work),
            None => self.tick_each(host, tick),
        }
        if let Some(simulation) = host.play.simulation_mut() {
            simulation.advance(&mut events);
        }
        for (task, ending) in events.drain_endings() {
            let actor = task.entity() as usize;
            let Some((runtime, agent)) = self.runtime_of(actor) else { continue };
            let ended = match ending {
                Ok(result) => runtime.complete(agent, task, result),
                Err(reason) => runtime.fail(agent, task, &reason),
            };
            if let Err(why) = ended {
                self.mistake = Some(format!("the world cannot end a task of actor {actor}: {why}"));
            }
        }
        self.events = events;
    }

    fn tick_each(&mut self, host: &mut Host, tick: Duration) {
        for member in &self.members {
            if let Some(agent) = member.agent
                && self.runtimes[member.runtime].tick(agent, host, tick) == Status::Fault
            {
                self.faulted = Some(member.actor.id);
            }
        }
    }

    fn tick_within(&mut self, host: &mut Host, tick: Duration, work: u64) {
        for (runtime, schedule) in self.runtimes.iter_mut().zip(&mut self.schedules) {
            let ticked = runtime.tick_within(schedule, host, tick, work);
            if let Some(&(agent, _)) = ticked.iter().rfind(|(_, status)| *status == Status::Fault) {
                self.faulted = Some(runtime.agent(agent).entity() as usize);
            }
        }
    }

    fn deliver(&mut self, actor: usize, event: &str, payload: Value) {
        let Some((runtime, agent)) = self.runtime_of(actor) else { return };
        // An agent that has too many events waiting goes without, which is no mistake of the world's.
        if runtime.emit(agent, event, payload.clone()).is_err()
            && let Err(why) = runtime.project().check_event(event, payload)
        {
            self.mistake = Some(format!("the world cannot send actor {actor} its event: {why}"));
        }
    }

    /// Moves every agent to a new version of the project. An NPC's new settings reach its agents, and its new tree reaches
    /// those that are made from now on.
    pub fn reload(
        &mut self,
        shared: &CompiledWorld,
        parts: Vec<Option<Part<'_>>>,
        host: &mut Host,
    ) -> Result<Reloaded, Errors> {
        let mut versions = vec![shared; self.runtimes.len()];
        for (side, part) in self.sides.iter().zip(&parts) {
            if let Some(part) = part.as_ref().filter(|_| side.runtime > 0) {
                versions[side.runtime] = part.compiled;
            }
        }
        let mut report = Reloaded::default();
        for (place, (runtime, compiled)) in self.runtimes.iter_mut().zip(versions).enumerate() {
            let own = self.members.iter_mut().filter(|member| member.runtime == place);
            let ids = own.filter_map(|member| member.agent.as_mut());
            report.changes.extend(reloading::reload(runtime, ids, compiled, host)?.changes);
        }
        self.mistake = None;
        self.is_complete = false;
        for (seat, part) in parts.into_iter().enumerate() {
            let Some(part) = part else { continue };
            let tree = tree_name(&part.tree);
            for member in self.members.iter().filter(|member| member.actor.seat == Some(seat)) {
                let runtime = &mut self.runtimes[member.runtime];
                if let Some(agent) =
                    member.agent.filter(|&agent| runtime.agent(agent).program().tree() == tree)
                {
                    // This cannot fail, since the NPC's file was read within the same limits.
                    runtime.set_profile(agent, part.profile.clone()).ok();
                }
            }
            self.sides[seat].tree = Some(tree);
            self.sides[seat].profile = part.profile;
        }
        Ok(report)
    }

    pub fn set_tracing(&mut self, tracing: Tracing, watched: Option<usize>) {
        self.tracing = tracing;
        for Member { actor, runtime, agent } in &self.members {
            let is_traced = match tracing {
                Tracing::Nobody => false,
                Tracing::Watched => Some(actor.id) == watched,
                Tracing::Sides => actor.seat.is_some(),
            };
            // Tracing that is turned off takes any forced results with it, so a debugger leaves the others as they are.
            if let Some(agent) = agent.filter(|_| is_traced || tracing == Tracing::Nobody) {
                self.runtimes[*runtime].set_tracing(agent, is_traced);
            }
        }
    }

    fn member(&self, actor: usize) -> Option<&Member> {
        let place = self.members.binary_search_by_key(&actor, |member| member.actor.id).ok()?;
        Some(&self.members[place])
    }

    fn agent_of(&self, member: &Member) -> Option<&Agent> {
        Some(self.runtimes[member.runtime].agent(member.agent?))
    }

    pub fn actors(&self) -> impl Iterator<Item = usize> {
        self.members.iter().map(|member| member.actor.id)
    }

    pub fn actor(&self, actor: usize) -> Option<&Actor> {
        Some(&self.member(actor)?.actor)
    }

    /// Gives an actor's agent, with the runtime that it is in.
    pub fn find(&self, actor: usize) -> Option<(&Runtime<Host>, AgentId)> {
        let member = self.member(actor)?;
        Some((&self.runtimes[member.runtime], member.agent?))
    }

    pub fn runtime_of(&mut self, actor: usize) -> Option<(&mut Runtime<Host>, AgentId)> {
        let &Member { runtime, agent, .. } = self.member(actor)?;
        Some((&mut self.runtimes[runtime], agent?))
    }

    /// Gives the actors of a seat that run its player's tree, each with its agent.
    pub fn playing_for(&self, seat: usize) -> impl Iterator<Item = (usize, &Agent)> {
        let own = self.members.iter().filter(move |member| member.actor.seat == Some(seat));
        let agents = own.filter_map(|member| Some((member.actor.id, self.agent_of(member)?)));
        agents.filter(move |(_, agent)| {
            Some(agent.program().tree()) == self.sides[seat].tree.as_deref()
        })
    }

    /// Gives the fault that the crowd is waiting on, with its actor.
    pub fn fault(&self) -> Option<(&Actor, &Fault)> {
        let member = self.member(self.faulted?)?;
        Some((&member.actor, self.agent_of(member)?.fault()?))
    }

    /// Gives each line with the name of its actor, unless that has gone.
    pub fn take_log(&mut self) -> Vec<(Option<Text>, LogLine)> {
        let mut lines = Vec::new();
        for (place, runtime) in self.runtimes.iter_mut().enumerate() {
            for line in runtime.drain_log() {
                let agent = line.origin.as_ref().map(|&(agent, _)| agent);
                let is_its = |member: &&Member| {
                    agent.is_some() && (member.runtime, member.agent) == (place, agent)
                };
                lines.push((
                    self.members.iter().find(is_its).map(|member| member.actor.name.clone()),
                    line,
                ));
            }
        }
        lines
    }
}
