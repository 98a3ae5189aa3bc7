//! A game that can be played again from a seed, and the history by which it is.

use std::error::Error;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::intervention::Intervention;
use crate::engine::{Engine, Scripts};
use crate::{AgentId, Errors, Project, Runtime, Value};

/// Whatever has gone wrong in a game's own code.
pub type GameError = Box<dyn Error + Send + Sync>;

/// A game that can start again from a seed and be stepped with no window. It gains true rewinding in the editor,
/// through [`Link::step`](super::Link::step), and `simulate`, `compare` and `tune`, through [`LabCopy`](super::LabCopy).
///
/// The same [`Start`] must always give the same game. So read no clock and no player's input, and take all luck from the
/// seed. The example `pasture` is a whole game of this kind.
pub trait Repeatable: Sized + 'static {
    /// The sides that a tree can play, such as `["guard", "thief"]`. There must be at least one. Unless the lab names
    /// another, each is played by the tree that has its name.
    const ROLES: &[&str];

    /// The game time that one step takes. The lab gives the lengths of games by it.
    const STEP: Duration;

    /// Sets up a new game, and spawns its agents in `runtime`, which has none. It is called for each game of a batch,
    /// and each time that the editor rewinds.
    ///
    /// # Errors
    /// An error ends a batch, or is shown in the editor.
    fn restart(&mut self, start: &Start, runtime: &mut Runtime<Self>) -> Result<(), GameError>;

    /// Ticks the agents, and moves the world on.
    ///
    /// # Errors
    /// An error costs a batch that one game.
    fn step(&mut self, runtime: &mut Runtime<Self>) -> Result<(), GameError>;

    /// Says how the game has ended, if it has. The lab asks after each step, and gives up on a game after a million.
    fn outcome(&self) -> Option<Outcome>;

    /// Hashes all that changes in the game. It is called after each step. A step that hashes otherwise when the game
    /// is played again is reported, so the more that this covers, the nearer that report is to the cause.
    fn hash(&self) -> u64;

    /// Gives the number that the role at this place in [`ROLES`](Self::ROLES) plays for, such as points. The lab shows
    /// its mean.
    ///
    /// By default it is 1 for a role that has won, and otherwise 0.
    fn score(&self, role: usize) -> f64 {
        matches!(self.outcome(), Some(Outcome::WonBy(roles)) if roles.contains(&role)).into()
    }

    /// Gives the roles and the step, for a game in another language, whose own are not known until it runs.
    #[doc(hidden)]
    fn roles_and_step(&self) -> (Vec<String>, Duration) {
        (Self::ROLES.iter().map(|&role| role.to_owned()).collect(), Self::STEP)
    }
}

/// How a [`Repeatable`] game has ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// The roles at these places have won. With none, all have lost.
    WonBy(Vec<usize>),
    /// Nobody has won or lost.
    Draw,
}

/// All that decides how a [`Repeatable`] game begins.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Start {
    seed: u64,
    players: Vec<(String, Value)>,
}

impl Start {
    /// Begins a game in which each role is played by the tree that has its name.
    pub fn usual<G: Repeatable>(seed: u64) -> Self {
        Self::with_players(
            seed,
            G::ROLES.iter().map(|&role| (role.to_owned(), Value::Nil)).collect(),
        )
    }

    /// `players` has each role's tree and profile.
    #[doc(hidden)]
    pub fn with_players(seed: u64, players: Vec<(String, Value)>) -> Self {
        Self { seed, players }
    }

    pub(super) fn roles(&self) -> usize {
        self.players.len()
    }

    /// What all the game's luck must follow from, its agents' seeds included.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Gives the tree to spawn for the role at a place in [`ROLES`](Repeatable::ROLES). It panics if there is no such
    /// role.
    pub fn tree(&self, role: usize) -> &str {
        &self.players[role].0
    }

    /// Gives the [profile](crate::Spawn::profile) to spawn that tree with.
    pub fn profile(&self, role: usize) -> Value {
        self.players[role].1.clone()
    }
}

impl<H: 'static> Runtime<H> {
    /// Drops every agent and the Lua VM, and loads a project afresh. So a new game's agents get the ids that the first
    /// game's had.
    pub(super) fn start_over(&mut self, project: &Project) -> Result<(), Errors> {
        let lanes = self.engine.lanes.len();
        let mut engine = Engine::new(self.engine.bindings.clone(), project, Scripts::All, lanes)?;
        engine.log.tap = self.engine.log.tap.take();
        self.engine = engine;
        if let Some(recorder) = &mut self.recorder {
            recorder.start_over();
            if let Some(debugger) = &mut recorder.debugger {
                debugger.watched =
                    debugger.watched.map(|agent| AgentId::from_bits(agent.to_bits()));
            }
        }
        Ok(())
    }
}

/// All that it takes to play a game again.
pub(super) struct History {
    start: Start,
    first_project: Project,
    /// The one that the latest intervention has left running.
    project: Project,
    /// The hash after each step.
    hashes: Vec<u64>,
    /// Each with the number of steps before it.
    interventions: Vec<(usize, Intervention)>,
}

impl History {
    pub fn begin<G: Repeatable>(
        start: Start,
        runtime: &mut Runtime<G>,
        game: &mut G,
    ) -> Result<Self, GameError> {
        let project = runtime.project().clone();
        runtime.start_over(&project)?;
        game.restart(&start, runtime)?;
        Ok(Self {
            start,
            first_project: project.clone(),
            project,
            hashes: Vec::new(),
            interventions: Vec::new(),
        })
    }

    pub fn add(&mut self, intervention: Intervention) {
        if let Intervention::Reload(project) = &intervention {
            self.project = project.clone();
        }
        self.interventions.push((self.hashes.len(), intervention));
    }

    pub fn step<G: Repeatable>(
        &mut self,
        runtime: &mut Runtime<G>,
        game: &mut G,
    ) -> Result<u64, GameError> {
        self.notice_reload(runtime);
        if let Some(recorder) = &mut runtime.recorder {
            recorder.frame = self.hashes.len() as u64;
        }
        game.step(runtime)?;
        let hash = game.hash();
        self.hashes.push(hash);
        Ok(hash)
    }

    /// The game may reload by itself, too.
    fn notice_reload<G: 'static>(&mut self, runtime: &Runtime<G>) {
        if !Arc::ptr_eq(&self.project.0, &runtime.project().0) {
            self.add(Intervention::Reload(runtime.project().clone()));
        }
    }

    /// Plays the first steps again, and then puts the latest project back. If a step hashes otherwise, it stops there and
    /// gives that step's number, from 1.
    pub fn rewind<G: Repeatable>(
        &mut self,
        steps: usize,
        runtime: &mut Runtime<G>,
        game: &mut G,
    ) -> Result<Option<u64>, GameError> {
        let latest = runtime.project().clone();
        runtime.start_over(&self.first_project)?;
        game.restart(&self.start, runtime)?;
        self.project = self.first_project.clone();
        let hashes = std::mem::take(&mut self.hashes);
        let mut interventions = std::mem::take(&mut self.interventions).into_iter().peekable();
        let mut diverged = None;
        for (step, hash) in hashes.into_iter().map(Some).take(steps).chain([None]).enumerate() {
            while let Some((_, intervention)) = interventions.next_if(|&(before, _)| before == step)
            {
                // If the intervention is refused now, the game has already gone another way, and its hash says so.
                if intervention.apply(runtime, game).is_ok() {
                    self.add(intervention);
                }
            }
            if let Some(hash) = hash
                && self.step(runtime, game)? != hash
            {
                diverged = Some(step as u64 + 1);
                break;
            }
        }
        runtime.reload(&latest, game)?;
        self.notice_reload(runtime);
        Ok(diverged)
    }
}
