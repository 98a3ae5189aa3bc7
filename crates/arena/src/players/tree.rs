//! A tree in a seat.

use std::time::Duration;

use tickwright_runtime::{AgentId, Errors, Runtime, Spawn, Status};

use super::{Acted, Player};
use crate::arena::Venue;
use crate::world::Stage;

/// The game time of one tick in a turn-based world.
pub const TICK: Duration = Duration::from_millis(100);
/// A tree has stalled once it has finished this often, or ticked this often (120 s), without a move.
const STALL_FINISHES: u32 = 20;
const STALL_TICKS: u32 = 1200;

/// Each has a runtime of its own, so that no Lua state passes between seats or matches.
pub(crate) struct TreePlayer {
    pub runtime: Runtime<Stage>,
    pub agent: AgentId,
    /// Since the last move.
    finishes: u32,
    ticks: u32,
}

impl TreePlayer {
    pub fn new(venue: &Venue, tree: &str, seat: usize, seed: u64) -> Result<Self, Errors> {
        // Asking for the program first gives the errors of the tree along with those of the scripts.
        venue.project.program(tree)?;
        let mut runtime = Runtime::new(&venue.api, &venue.project)?;
        let agent = runtime.spawn(tree, Spawn::seed(seed).entity(seat as u64))?;
        Ok(Self { runtime, agent, finishes: 0, ticks: 0 })
    }
}

impl Player for TreePlayer {
    fn act(&mut self, stage: &mut Stage) -> Acted {
        if (self.finishes >= STALL_FINISHES || self.ticks >= STALL_TICKS) && stage.world.has_moves()
        {
            return Acted::Stalled;
        }
        self.ticks += 1;
        stage.thinking += TICK.as_secs_f64();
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
