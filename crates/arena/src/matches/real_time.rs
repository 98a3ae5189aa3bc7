//! What a match does differently in the yard, where nobody takes turns.

use tickwright_runtime::{Errors, Reloaded};

use crate::players::{Crowd, Human, Player};
use crate::world::{Choice, Stage};
use crate::{Arena, Error, Match, MatchSetup, Step};

pub(super) fn seats(
    venue: &crate::arena::Venue,
    setup: &MatchSetup,
    stage: &mut Stage,
) -> Result<[Box<dyn Player>; 2], Error> {
    Ok([Box::new(Crowd::new(venue, setup, stage.yard_mut())?), Box::new(Human)])
}

impl Match {
    /// The intruder's orders, and `wait TICKS` between them. A fault ends it early, and stays to be seen.
    pub(super) fn lead_in_real_time(&mut self, orders: &str) -> Result<(), String> {
        for order in orders.split([',', ';', '\n']).map(str::trim).filter(|order| !order.is_empty())
        {
            match order.strip_prefix("wait ").map(|ticks| ticks.trim().parse::<u32>()) {
                Some(Ok(ticks)) => {
                    _ = (0..ticks).all(|_| matches!(self.step(), Step::Moved(_) | Step::Thinking))
                }
                Some(Err(_)) => return Err(format!("`{order}` needs a whole number of ticks")),
                None => self
                    .stage
                    .world
                    .play(Choice::Written(order))
                    .map_err(|why| format!("`{order}` cannot be obeyed: {why}"))?,
            }
        }
        self.stage.world.take_move();
        Ok(())
    }

    /// Before the first step, the map's agents are placed afresh. After it, only the ground changes.
    pub(super) fn reload_real_time(&mut self, arena: &Arena) -> Result<Reloaded, Errors> {
        match Self::start([arena; 2], &self.setup, self.narrated) {
            Err(Error::Files(errors)) => return Err(errors),
            Ok(fresh)
                if self.stage.world.moves() == 0
                    && self.stage.yard().map() != fresh.stage.yard().map() =>
            {
                (self.stage.world, self.players) = (fresh.stage.world, fresh.players);
                self.set_tracing(self.is_traced);
                return Ok(Reloaded::default());
            }
            _ => {}
        }
        let venue =
            arena.staged(&self.setup.world, self.scenario.as_ref()).expect("the yard is built in");
        let report = self
            .tree_in(0)
            .map(|(crowd, stage)| crowd.runtime.reload(&venue.project, stage))
            .transpose()?;
        venue.dealer.clone()?.refresh(&mut *self.stage.world);
        self.stage.world.take_move();
        Ok(report.unwrap_or_default())
    }

    /// In the yard: the agent whose tree the first seat shows.
    pub fn watched(&self) -> Option<usize> {
        self.setup.is_real_time().then(|| self.stage.yard().watched).flatten()
    }
}
