//! A tree in a seat.

use tickwright_runtime::{AgentId, Errors, Reloaded, Runtime, Spawn, Status, Value, tree_name};

use super::{Acted, Player};
use crate::TICK;
use crate::arena::Venue;
use crate::world::Stage;

/// A tree has stalled once it has finished this often, or ticked this often (120 s), without a move.
const STALL_FINISHES: u32 = 20;
const STALL_TICKS: u32 = 1200;

/// Each has a runtime of its own, so that no Lua state passes between seats or matches.
pub(crate) struct TreePlayer {
    pub runtime: Runtime<Stage>,
    pub agent: AgentId,
    spawn: Spawn,
    /// Since the last move.
    finishes: u32,
    ticks: u32,
}

/// All that a seat needs to run a tree.
pub(crate) struct Part<'a> {
    pub venue: &'a Venue,
    pub tree: String,
    pub profile: Value,
}

impl TreePlayer {
    pub fn new(part: Part<'_>, seat: usize, seed: u64) -> Result<Self, Errors> {
        let mut runtime = Runtime::loading_on_demand(&part.venue.api, &part.venue.project)?;
        let spawn = Spawn::seed(seed).entity(seat as u64);
        let agent = runtime.spawn(&part.tree, spawn.clone().profile(part.profile))?;
        Ok(Self::of(runtime, agent, spawn))
    }

    pub fn of(runtime: Runtime<Stage>, agent: AgentId, spawn: Spawn) -> Self {
        Self { runtime, agent, spawn, finishes: 0, ticks: 0 }
    }

    /// An NPC that has been given another tree starts afresh in it.
    pub fn reload(&mut self, part: Part<'_>, stage: &mut Stage) -> Result<Reloaded, Errors> {
        if self.runtime.agent(self.agent).program().tree() == tree_name(&part.tree) {
            let report = self.runtime.reload(&part.venue.project, stage)?;
            // Its file was read within the same limits.
            self.runtime.set_profile(self.agent, part.profile).ok();
            return Ok(report);
        }
        let mut runtime = Runtime::loading_on_demand(&part.venue.api, &part.venue.project)?;
        let agent = runtime.spawn(&part.tree, self.spawn.clone().profile(part.profile))?;
        self.runtime.halt(self.agent, stage);
        (self.runtime, self.agent) = (runtime, agent);
        Ok(Reloaded::default())
    }
}

impl Player for TreePlayer {
    fn act(&mut self, stage: &mut Stage) -> Acted {
        if (self.finishes >= STALL_FINISHES || self.ticks >= STALL_TICKS) && stage.world.has_moves()
        {
            return Acted::Stalled;
        }
        self.ticks += 1;
        stage.thinking.spend(TICK.as_secs_f64(), None);
        let status = self.runtime.tick(self.agent, stage, TICK);
        self.finishes += u32::from(matches!(status, Status::Success | Status::Failure));
        Acted::Stepped
    }

    fn moved(&mut self, stage: &mut Stage, turn_passed: bool) {
        (self.finishes, self.ticks) = (0, 0);
        if turn_passed {
            self.runtime.end_turn(self.agent, stage);
        }
    }

    fn tree(&self) -> Option<&TreePlayer> {
        Some(self)
    }

    fn tree_mut(&mut self) -> Option<&mut TreePlayer> {
        Some(self)
    }
}
