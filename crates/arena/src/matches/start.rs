//! Starts a match: sets up its game, and seats its players.

use tickwright_world::engine::{Play, Stream, derive};
use tickwright_world::{Actor, Error, Host};

use super::{Match, Seats};
use crate::arena::CompiledWorld;
use crate::players::{Crowd, Part, Player, Tracing};
use crate::scenario_file::Scenario;
use crate::{Arena, MatchSetup};

/// All that can be seen of how a real-time game begins: its hash, its actors and its written state.
pub(super) type Beginning = (u64, Vec<Actor>, Option<String>);

pub(super) fn beginning_of(play: &Play) -> Option<Beginning> {
    play.simulation()
        .map(|simulation| (simulation.hash(), simulation.actors(), simulation.written_state()))
}

impl Match {
    /// Sets up the game, and seats the players.
    ///
    /// # Errors
    /// Fails if a world, deck, option or player is unknown, or the files that the match needs have errors.
    pub fn new(arena: &Arena, setup: &MatchSetup) -> Result<Self, Error> {
        Self::start(&arena.hosting(setup), &[], setup, true)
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
            let led = turns.lead_in(&setup.moves).map_err(Error::Unknown);
            turns.mistake().map_or(led, |mistake| Err(mistake.into()))?;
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
            cues: Default::default(),
            beginning,
        };
        let led = game.lead_in_real_time(&setup.moves).map_err(Error::Unknown);
        game.check_rules().and(led)?;
        if let Some((scenario, file)) = read {
            let led = game.lead_in_real_time(&scenario.after);
            game.check_rules()?;
            led.map_err(|why| file.error_at("after", why))?;
            game.take_cues(&scenario, &file)?;
            game.scenario = Some(scenario);
        }
        Ok(game)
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
}
