//! Runs a recorded agent's ticks again one at a time, for a debugger to watch.

use super::Obstacle;
use super::player::Player;
use crate::recording::Step;
use crate::trace::OnRecord;
use crate::{Recording, Sources, Value};

pub struct Again<'a> {
    player: Player<'a>,
    /// The tick that was last played.
    latest: Option<&'a Step>,
}

#[doc(hidden)]
impl Recording {
    /// Gives an agent that is about to take one of its ticks.
    ///
    /// # Errors
    /// Says why that tick cannot be run again.
    pub fn again_from(&self, agent: u64, tick: u64) -> Result<Again<'_>, Obstacle> {
        let (track, place) = self.find_tick(agent, tick)?;
        let mut player =
            Player::at(self, track, track.origin_of(place).ok_or(Obstacle::InMidRun)?)?;
        player.run_up_to(tick)?;
        Ok(Again { player, latest: None })
    }
}

impl Again<'_> {
    /// Plays the next tick, with any halts before it. Says whether there was one.
    ///
    /// # Errors
    /// Fails if files that are on record do not load.
    pub fn tick(&mut self) -> Result<bool, Obstacle> {
        while let Some(played) = self.player.next(&[])? {
            if played.then.is_tick() {
                self.latest = Some(played.then);
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Gives the files that it runs on.
    pub fn sources(&self) -> Sources {
        self.player.runtime.engine.project.sources().clone()
    }

    /// Works out an expression as a node would after the latest tick. The game's answers are those of that tick.
    ///
    /// # Errors
    /// Gives the expression's mistake, or the question whose answer is not on record.
    pub fn inspect(&mut self, node: usize, expression: &str) -> Result<Value, String> {
        let Player { runtime, agent, .. } = &mut self.player;
        let node =
            runtime.agent(*agent).program().nodes().nth(node).ok_or("there is no such node")?;
        let record =
            self.latest.map(|step| OnRecord::new(&step.details, &step.leaves, &step.changes, &[]));
        let value = runtime.engine.inspect(
            (*agent, node.node),
            &mut (),
            Some(record.unwrap_or_default()),
            expression,
        );
        value.map_err(|error| error.message)
    }
}
