//! Starts a match, and moves one to a new version of the project.

use std::borrow::Cow;

use tickwright_runtime::{Diagnostic, Errors, Reloaded};
use tickwright_world::data::File;
use tickwright_world::engine::{Play, Stream, derive};
use tickwright_world::{Actor, Error, Host};

use super::{Match, Seats};
use crate::arena::CompiledWorld;
use crate::players::{Crowd, Part, Player, Tracing};
use crate::scenario_file::Scenario;
use crate::{Arena, MatchSetup};

/// All that can be seen of how a real-time game begins: its hash, its actors and its written state.
pub(super) type Beginning = (u64, Vec<Actor>, Option<String>);

fn beginning_of(play: &Play) -> Option<Beginning> {
    play.simulation()
        .map(|simulation| (simulation.hash(), simulation.actors(), simulation.written_state()))
}

impl Match {
    /// Sets up the game, and seats the players.
    ///
    /// # Errors
    /// Fails if a world, deck, option or player is unknown, or the files that the match needs have errors.
    pub fn new(arena: &Arena, setup: &MatchSetup) -> Result<Self, Error> {
        Self::start(arena, &[], setup, true)
    }

    /// `by_seat` has the files that each seat's player runs on, and is empty if all run on `arena`. Unless the match is
    /// `narrated`, its moves come with no notation or story.
    pub(crate) fn start(
        arena: &Arena,
        by_seat: &[&Arena],
        setup: &MatchSetup,
        narrated: bool,
    ) -> Result<Self, Error> {
        let read = setup
            .scenario
            .as_ref()
            .map(|path| Scenario::read(arena.sources(), path))
            .transpose()?;
        let scenario = read.as_ref().map(|(scenario, file)| (scenario, file));
        let compiled = arena.compiled_for(&setup.world, scenario.map(|(scenario, _)| scenario))?;
        let mut play = arena.start_game(setup, by_seat, scenario, narrated)?;
        if let Some(turns) = play.turns_mut() {
            turns.lead_in(&setup.moves).map_err(Error::Unknown)?;
        }
        let arenas: Vec<_> =
            (0..setup.seats()).map(|seat| by_seat.get(seat).copied().unwrap_or(arena)).collect();
        let mut parts = Vec::new();
        for (seat, &own) in arenas.iter().enumerate() {
            let compiled =
                if std::ptr::eq(own, arena) { &*compiled } else { own.compiled(&setup.world)? };
            parts.push(Part::of(setup, seat, own, compiled)?);
        }
        let beginning = if narrated { beginning_of(&play) } else { None };
        let mut host = Host::new(play, setup.seed, narrated);
        host.searches
            .models
            .replace(arenas.iter().map(|own| own.models().in_world(&setup.world)).collect());
        let mut game = Self {
            seats: Seats::new(&compiled, parts, setup, &mut host)?,
            host,
            world: arena.worlds().get(&setup.world).ok().cloned(),
            setup: setup.clone(),
            models: arena.models().clone(),
            narrated,
            tracing: Tracing::Nobody,
            scenario: None,
            due: Default::default(),
            beginning,
        };
        game.lead_in_real_time(&setup.moves).map_err(Error::Unknown)?;
        if let Some((scenario, file)) = read {
            game.lead_in_real_time(&scenario.after).map_err(|why| file.error_at("after", why))?;
            game.fill_blackboard(arena, &scenario, &file)?;
            game.schedule(&scenario.events, &file)?;
            game.scenario = Some(scenario);
        }
        Ok(game)
    }

    fn fill_blackboard(
        &mut self,
        arena: &Arena,
        scenario: &Scenario,
        file: &File<'_>,
    ) -> Result<(), Diagnostic> {
        let seat = self.to_move().unwrap_or(0);
        let root = arena.tree_of(self.setup.player(seat)).unwrap_or_default();
        for (name, value) in &scenario.blackboard.0 {
            let (tree, key) = name.rsplit_once(':').unwrap_or((&root, name));
            self.set(seat, None, tree, key, &value.0).map_err(|why| file.error(name, why))?;
        }
        Ok(())
    }

    /// Moves every tree in the match, and the world's own files, to a new version of the project. A change to how the
    /// game begins, such as another deck or an agent added to a map, counts only if nothing has happened yet.
    ///
    /// # Errors
    /// If a script, a seat's tree, or a file that the game needs has an error, nothing changes.
    pub fn reload(&mut self, arena: &Arena) -> Result<Reloaded, Errors> {
        let world = self.setup.world.clone();
        let as_files = |error| in_files(error, &world);
        let compiled: Cow<'_, CompiledWorld> =
            arena.compiled_for(&world, self.scenario.as_ref()).map_err(as_files)?;
        let rules =
            self.world.as_ref().map(|_| arena.rules(&world)).transpose().map_err(as_files)?;
        let fresh = self.fresh_game(arena)?;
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
        let report = self.seats.reload(&compiled, parts, &mut self.host)?;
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

    /// Sets up the game as the new files would begin it. A file that has gone is no error, since the match has what it
    /// needs of it. A turn-based scenario keeps the position that it began with.
    fn fresh_game(&self, arena: &Arena) -> Result<Option<Play>, Errors> {
        let started = match &self.setup.scenario {
            None => arena.start_game(&self.setup, &[], None, self.narrated),
            Some(path) if self.is_real_time() => {
                Scenario::read(arena.sources(), path).and_then(|(scenario, file)| {
                    arena.start_game(&self.setup, &[], Some((&scenario, &file)), self.narrated)
                })
            }
            Some(_) => return Ok(None),
        };
        match started {
            Err(Error::Files(errors)) => Err(errors),
            other => Ok(other.ok()),
        }
    }

    fn restart(&mut self, arena: &Arena) -> Result<Reloaded, Error> {
        let mut fresh = Self::start(arena, &[], &self.setup, self.narrated)?;
        fresh.set_cancel(&self.host.searches.cancel.borrow());
        fresh.trace(self.tracing);
        *self = fresh;
        Ok(Reloaded::default())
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
    fn new(
        compiled: &CompiledWorld,
        parts: Vec<Option<Part<'_>>>,
        setup: &MatchSetup,
        host: &mut Host,
    ) -> Result<Self, Error> {
        if host.play.simulation().is_none() {
            let player = |(seat, part)| {
                Player::new(
                    setup.player(seat),
                    part,
                    seat,
                    derive(setup.seed, Stream::Player, seat),
                )
            };
            return Ok(Self::Players(
                parts.into_iter().enumerate().map(player).collect::<Result<_, _>>()?,
            ));
        }
        let mut crowd = Crowd::new(compiled, parts, setup.seed, setup.watched)?;
        crowd.muster(host)?;
        if host.watched.is_none() {
            return Err(Error::Unknown("no agent has a tree when this game begins".to_owned()));
        }
        Ok(Self::Crowd(Box::new(crowd)))
    }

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
