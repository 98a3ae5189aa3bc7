//! All the agents of the yard, in one seat and one Lua VM, as a game would have them.

use tickwright_runtime::{AgentId, Fault, Runtime, Spawn, Status, tree_name};

use super::{Acted, Player, TreePlayer};
use crate::arena::Venue;
use crate::seed::{Stream, derive};
use crate::world::Stage;
use crate::yard::{Kind, Yard};
use crate::{Error, MatchSetup, PlayerSpec, TICK};

pub(crate) struct Crowd {
    /// Its agent is the one being watched.
    watched: TreePlayer,
    /// By actor.
    agents: Vec<Option<AgentId>>,
    /// The last to fault.
    faulted: Option<AgentId>,
}

impl Crowd {
    /// A tree in the first seat is the one to watch, and if the map has no use for it, the guards run it. One in the
    /// second is the intruder's.
    pub fn new(venue: &Venue, setup: &MatchSetup, yard: &mut Yard) -> Result<Self, Error> {
        let [first, second] = setup.players.each_ref().map(|player| {
            if let PlayerSpec::Tree(tree) = player { Some(tree_name(tree)) } else { None }
        });
        let is_new = first
            .as_ref()
            .is_some_and(|first| yard.map().trees().all(|tree| tree_name(tree) != *first));
        let trees = yard.cast().map(|(kind, own)| match kind {
            Kind::Guard if is_new => first.clone(),
            Kind::Intruder if setup.players[1] == PlayerSpec::Human => None,
            Kind::Intruder if second.is_some() => second.clone(),
            _ => own.map(tree_name),
        });
        let (trees, mut runtime): (Vec<_>, _) =
            (trees.collect(), Runtime::loading_on_demand(&venue.api, &venue.project)?);
        let spawn = |actor: usize| {
            Spawn::seed(derive(setup.seed, Stream::Player, actor)).entity(actor as u64)
        };
        let agents = trees.iter().enumerate().map(|(actor, tree)| {
            tree.as_ref().map(|tree| runtime.spawn(tree, spawn(actor))).transpose()
        });
        let agents = agents.collect::<Result<Vec<_>, _>>()?;
        let usual = trees
            .iter()
            .position(|tree| tree.is_some() && *tree == first)
            .or(trees.iter().position(Option::is_some));
        // Before the first step a reload may paint agents on or off the map, so one that is missing is no error.
        let actor = setup
            .watched
            .filter(|&actor| trees.get(actor).is_some_and(Option::is_some))
            .or(usual)
            .ok_or(Error::Unknown("no agent on this map has a tree".to_owned()))?;
        let agent = agents[actor].expect("it has a tree");
        yard.watched = Some(actor);
        Ok(Self { watched: TreePlayer::of(runtime, agent, spawn(actor)), agents, faulted: None })
    }
}

impl Player for Crowd {
    fn act(&mut self, stage: &mut Stage) -> Acted {
        let runtime = &mut self.watched.runtime;
        for (actor, event, payload) in stage.yard_mut().events.drain(..) {
            self.agents[actor].map(|agent| runtime.emit(agent, event, payload));
        }
        for &agent in self.agents.iter().flatten() {
            if runtime.tick(agent, stage, TICK) == Status::Fault {
                self.faulted = Some(agent);
            }
        }
        stage.yard_mut().advance();
        Acted::Stepped
    }

    fn tree(&self) -> Option<&TreePlayer> {
        Some(&self.watched)
    }

    fn tree_mut(&mut self) -> Option<&mut TreePlayer> {
        Some(&mut self.watched)
    }

    fn fault(&self) -> Option<&Fault> {
        self.watched.runtime.agent(self.faulted?).fault()
    }

    fn agent_of(&self, actor: usize) -> Option<AgentId> {
        *self.agents.get(actor)?
    }
}
