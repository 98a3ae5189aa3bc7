//! Moves a match to a new version of the project.

use tickwright_runtime::{Diagnostic, Errors, Reloaded};
use tickwright_world::engine::{Choice, Play, Turns, Unfit};
use tickwright_world::{Error, Host, World};

use super::start::beginning_of;
use super::{Match, Seats};
use crate::Arena;
use crate::arena::CompiledWorld;
use crate::players::Part;
use crate::scenario_file::Scenario;

impl Match {
    /// Moves every tree in the match, and the world's own files, to a new version of the project. A change to how the
    /// game begins, such as another deck or an agent added to a map, counts only if nothing has happened yet.
    ///
    /// Where the rules are in Lua and have changed, a game of turns is played again under the new ones, move for move.
    /// One in real time goes on from its state as it stands.
    ///
    /// # Errors
    /// If a script, a seat's tree, or a file that the game needs has an error, nothing changes. The same goes if the new
    /// rules could not have led to the match so far, and the error's code is then `impossible-match`.
    pub fn reload(&mut self, arena: &Arena) -> Result<Reloaded, Errors> {
        let arena = &*arena.hosting(&self.setup);
        let world = self.setup.world.clone();
        let as_files = |error| in_files(error, &world);
        let next_world = arena.worlds().get(&world).ok();
        let is_rewritten = self.is_rewritten_as(next_world);
        if is_rewritten && self.progress() == 0 {
            return self.restart(arena).map_err(|error| self.explain(unfit(error)));
        }
        let compiled = arena.compiled_for(&world, self.scenario.as_ref()).map_err(as_files)?;
        let rules =
            self.world.as_ref().map(|_| arena.rules(&world)).transpose().map_err(as_files)?;
        let fresh = if is_rewritten { None } else { self.fresh_game(arena)? };
        let part = |seat| {
            let name = self.setup.player(seat).to_string();
            Part::of(&self.setup, seat, arena, &compiled).map_err(|error| in_files(error, &name))
        };
        let parts = (0..self.setup.seats()).map(part).collect::<Result<Vec<_>, _>>()?;
        if let Some((_, broken)) =
            arena.models().errors().find(|(name, _)| self.models.is_good(name))
        {
            return Err(broken.clone().into());
        }
        let fresh = fresh.filter(|_| self.progress() == 0);
        if fresh.as_ref().is_some_and(|fresh| beginning_of(fresh) != self.beginning) {
            return self.restart(arena).map_err(as_files);
        }
        let carried = is_rewritten.then(|| self.carried_over(arena)).transpose();
        let carried = carried.map_err(|unfit| self.explain(unfit))?;
        // The trees' clean-up must act on the game that goes on.
        let old_play = carried.map(|carried| std::mem::replace(&mut self.host.play, carried));
        let report = self.seats.reload(&compiled, parts, &mut self.host).inspect_err(|_| {
            if let Some(old_play) = old_play {
                self.host.play = old_play;
            }
        })?;
        self.world = next_world.cloned().or(self.world.take());
        self.models = arena.models().clone();
        self.host.searches.models.replace(vec![self.models.in_world(&world); self.setup.seats()]);
        self.trace(self.tracing);
        match (fresh, rules) {
            (Some(fresh @ Play::Turns(_)), _) => self.host.play = fresh,
            (_, Some(rules)) => rules.refresh(&mut self.host.play),
            _ => {}
        }
        self.host.done = None;
        Ok(report)
    }

    /// Whether the rules must be loaded again. They must after a mistake too, since a tree may have led them into it.
    fn is_rewritten_as(&self, next: Option<&World>) -> bool {
        let Some((now, next)) = self.world.as_ref().zip(next) else { return false };
        now.script() != next.script() || (now.script().is_some() && self.mistake().is_some())
    }

    /// Sets up the game as the new files would begin it. A file that has gone is no error, since the match has what it
    /// needs of it. A turn-based scenario keeps the position that it began with.
    fn fresh_game(&self, arena: &Arena) -> Result<Option<Play>, Errors> {
        if self.setup.scenario.is_some() && !self.is_real_time() {
            return Ok(None);
        }
        match self.begin_again(arena) {
            Err(Error::Files(errors)) => Err(errors),
            other => Ok(other.ok()),
        }
    }

    fn begin_again(&self, arena: &Arena) -> Result<Play, Error> {
        let path = self.setup.scenario.as_ref();
        let read = path.map(|path| Scenario::read(arena.sources(), path)).transpose()?;
        let scenario = read.as_ref().map(|(scenario, file)| (scenario, file));
        arena.start_game(&self.setup, &[], scenario, self.narrated)
    }

    /// Gives the game so far, under new rules.
    fn carried_over(&self, arena: &Arena) -> Result<Play, Unfit> {
        let mut fresh = self.begin_again(arena).map_err(unfit)?;
        match (&mut fresh, &self.host.play) {
            (Play::Turns(fresh), Play::Turns(old)) => repeat_moves(&mut **fresh, &**old)?,
            (Play::RealTime(fresh), Play::RealTime(old)) => fresh.take_over(&**old)?,
            _ => {
                let why = "one is played in turns, and the other in real time";
                return Err(Unfit::Impossible(why.to_owned()));
            }
        }
        Ok(fresh)
    }

    fn explain(&self, unfit: Unfit) -> Errors {
        let why = match unfit {
            Unfit::Broken(errors) => return errors,
            Unfit::Impossible(why) => why,
        };
        let script = self.world.as_ref().and_then(World::script);
        let file = script.map_or(&self.setup.world, |script| &script.entry);
        let message = format!("the match so far is impossible under the new rules: {why}");
        let help = "restart the match to play by them".to_owned();
        Diagnostic::error("impossible-match", file, message).with_help(help).into()
    }

    fn restart(&mut self, arena: &Arena) -> Result<Reloaded, Error> {
        let mut fresh = Self::start(arena, &[], &self.setup, self.narrated)?;
        fresh.set_cancel(&self.host.searches.cancel.borrow());
        fresh.trace(self.tracing);
        *self = fresh;
        Ok(Reloaded::default())
    }
}

/// Makes the moves of `old` that `fresh` did not begin with.
fn repeat_moves(fresh: &mut dyn Turns, old: &dyn Turns) -> Result<(), Unfit> {
    for (place, (seat, notation)) in old.moves_made().into_iter().enumerate().skip(fresh.progress())
    {
        let obstacle = match fresh.to_move() {
            None => Some("comes after the end of the game"),
            Some(mover) if mover != seat => Some("is made out of turn"),
            Some(_) => fresh.play(Choice::Written(&notation)).err().map(|_| "is not legal"),
        };
        Errors::check(fresh.mistake()).map_err(Unfit::Broken)?;
        if let Some(obstacle) = obstacle {
            return Err(Unfit::Impossible(format!("move {}, `{notation}`, {obstacle}", place + 1)));
        }
    }
    // It has all been printed once.
    fresh.take_output();
    Ok(())
}

fn unfit(error: Error) -> Unfit {
    match error {
        Error::Files(errors) => Unfit::Broken(errors),
        other => Unfit::Impossible(other.to_string()),
    }
}

/// Turns an error into one that has a place. `about` stands in for the file of one that has none.
fn in_files(error: Error, about: &str) -> Errors {
    match error {
        Error::Files(errors) => errors,
        gone => Diagnostic::error("unknown-tree", about, gone.to_string()).into(),
    }
}

impl Seats {
    fn reload(
        &mut self,
        compiled: &CompiledWorld,
        parts: Vec<Option<Part<'_>>>,
        host: &mut Host,
    ) -> Result<Reloaded, Errors> {
        let players = match self {
            Self::Crowd(crowd) => return crowd.reload(compiled, parts, host),
            Self::Players(players) => players,
        };
        let mut report = Reloaded::default();
        for (player, part) in players.iter_mut().zip(parts) {
            if let Some((tree, part)) = player.tree_mut().zip(part) {
                report.changes.extend(tree.reload(part, host)?.changes);
            }
        }
        Ok(report)
    }
}
