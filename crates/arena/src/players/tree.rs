//! A tree in a seat of a turn-based match.

use std::time::Duration;

use tickwright_runtime::{AgentId, Errors, Reloaded, Runtime, Spawn, Status, tree_name};
use tickwright_world::{Host, TICK};

use super::{Acted, Part, reloading};

/// A tree has stalled once it has finished this often, or ticked this often (120 s), without a move.
const STALL_FINISHES: u32 = 20;
const STALL_TICKS: u32 = 1200;

/// Each has a runtime of its own, so that no Lua state passes between seats or matches.
pub(crate) struct TreePlayer {
    pub runtime: Runtime<Host>,
    pub agent: AgentId,
    /// The game time of each tick.
    pub dt: Duration,
    spawn: Spawn,
    /// Finishes and ticks are both counted from the last move.
    finishes: u32,
    ticks: u32,
}

impl TreePlayer {
    pub fn new(part: Part<'_>, seat: usize, seed: u64) -> Result<Self, Errors> {
        Self::spawned(part, Spawn::seed(seed).entity(seat as u64))
    }

    fn spawned(part: Part<'_>, spawn: Spawn) -> Result<Self, Errors> {
        let mut runtime = Runtime::loading_on_demand(&part.compiled.api, &part.compiled.project)?;
        let agent = runtime.spawn(&part.tree, spawn.clone().profile(part.profile))?;
        Ok(Self { runtime, agent, dt: TICK, spawn, finishes: 0, ticks: 0 })
    }

    /// An NPC that has been given another tree starts afresh in it.
    pub fn reload(&mut self, part: Part<'_>, host: &mut Host) -> Result<Reloaded, Errors> {
        if self.runtime.agent(self.agent).program().tree() == tree_name(&part.tree) {
            let report =
                reloading::reload(&mut self.runtime, [&mut self.agent], part.compiled, host)?;
            // This cannot fail, since the NPC's file was read within the same limits.
            self.runtime.set_profile(self.agent, part.profile).ok();
            return Ok(report);
        }
        let fresh = Self::spawned(part, self.spawn.clone())?;
        self.runtime.halt(self.agent, host);
        self.runtime = fresh.runtime;
        self.agent = fresh.agent;
        Ok(Reloaded::default())
    }

    pub fn act(&mut self, host: &mut Host) -> Acted {
        // In a blank world there are no moves to wait for.
        if (self.finishes >= STALL_FINISHES || self.ticks >= STALL_TICKS)
            && host.play.turns().is_some()
        {
            return Acted::Stalled;
        }
        self.ticks += 1;
        host.think(TICK.as_secs_f64(), None);
        let status = self.runtime.tick(self.agent, host, self.dt);
        self.finishes += u32::from(matches!(status, Status::Success | Status::Failure));
        Acted::Stepped
    }

    /// It is told of each move that is made for its seat.
    pub fn moved(&mut self, host: &mut Host, turn_passed: bool) {
        self.finishes = 0;
        self.ticks = 0;
        if turn_passed {
            self.runtime.end_turn(self.agent, host);
        }
    }
}
