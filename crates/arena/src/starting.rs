//! Sets up the game that a match or a scenario begins with.

use std::borrow::Cow;

use tickwright_runtime::{Api, tree_name};
use tickwright_world::data::File;
use tickwright_world::engine::{Play, Stream, derive};
use tickwright_world::{Error, Host, Seated, Start, WorldSpec};

use crate::arena::CompiledWorld;
use crate::scenario_file::Scenario;
use crate::{Arena, MatchSetup, PlayerSpec};

/// What the name of a world ends in when it is here, and a scenario does not play it.
const ALONE: &str = " (alone)";

impl Arena {
    /// Compiles for a world with a scenario's mocks, if it has any. Only a scenario can be in a world that we lack.
    pub(crate) fn compiled_for(
        &self,
        world: &str,
        scenario: Option<&Scenario>,
    ) -> Result<Cow<'_, CompiledWorld>, Error> {
        let found = self.worlds().get(world);
        let Some(scenario) =
            scenario.filter(|scenario| found.is_err() || !scenario.mocks.0.is_empty())
        else {
            return self.compiled(world).map(Cow::Borrowed);
        };
        let mut options = self.options.clone();
        for (name, statuses) in &scenario.mocks.0 {
            options.mocks.insert(name.clone(), statuses.iter().map(|mocked| mocked.0).collect());
        }
        let api = found.map_or_else(|_| self.stand_in_for(world, scenario), |world| world.api());
        Ok(Cow::Owned(CompiledWorld::new(api, self.sources(), &options)))
    }

    /// Offers a scenario's tree all that a world which is not played would. With no manifest, that is whatever the tree is
    /// seen to use, if the scenario deals in calls.
    fn stand_in_for(&self, world: &str, scenario: &Scenario) -> Api<Host> {
        let world = world.strip_suffix(ALONE).unwrap_or(world);
        match self.declared().into_iter().find(|manifest| manifest.world == world) {
            Some(manifest) => Api::standing_in(&manifest),
            None if scenario.deals_in_calls() => {
                Api::standing_in(&self.guessed_manifest(world, scenario))
            }
            None => Api::new(world),
        }
    }

    /// Gives the deck that a seat names or, for an NPC that names none, the one of its own that the seed picks.
    pub(crate) fn deck_of(&self, setup: &MatchSetup, seat: usize) -> Option<String> {
        if let Some(named) = setup.deck(seat) {
            return Some(named.to_owned());
        }
        let PlayerSpec::Npc(name) = setup.player(seat) else { return None };
        self.worlds().spec(&setup.world).ok()?.decks.as_ref()?;
        let decks = self.npc(name).ok()?.0.decks;
        let place = derive(setup.seed, Stream::Deck, 0).checked_rem(decks.len() as u64)?;
        decks.into_iter().nth(place as usize)
    }

    /// Starts a match's game. `by_seat` has the files that each seat's player runs on, and is empty if all run on these.
    /// A scenario's moves are made, unless it is in real time. The setup's own moves are not.
    pub(crate) fn start_game(
        &self,
        setup: &MatchSetup,
        by_seat: &[&Self],
        scenario: Option<(&Scenario, &File<'_>)>,
        narrated: bool,
    ) -> Result<Play, Error> {
        if scenario.is_some() && !self.worlds().contains(&setup.world) {
            return Ok(Play::Blank);
        }
        let spec = self.worlds().playable(&setup.world)?;
        spec.seats.check(&spec.name, setup.seats())?;
        let mut chosen = setup.options.clone();
        if let Some(map) = setup.map.as_ref().filter(|_| spec.option_named("map").is_some()) {
            chosen.insert("map".to_owned(), map.clone());
        }
        let mut start = Start::default();
        if let Some((scenario, file)) = scenario {
            chosen.extend(scenario.options());
            start.scenario = Some(*file);
        }
        start.seed = setup.seed;
        start.options = spec.resolve_options(&chosen)?;
        for seat in 0..setup.seats() {
            let written = scenario.and_then(|(scenario, _)| scenario.decks.get(seat));
            start
                .seats
                .push(by_seat.get(seat).unwrap_or(&self).seated(spec, setup, seat, written)?);
        }
        let mut play = self.rules(&spec.name)?.start(&start, narrated)?;
        if let Some(((scenario, file), turns)) = scenario.zip(play.turns_mut()) {
            let led = turns.lead_in(&scenario.after).map_err(|why| file.error_at("after", why));
            turns.mistake().map_or(led, Err)?;
            if turns.to_move().is_none() && !scenario.after.is_empty() {
                return Err(file.error_at("after", "these moves end the game".to_owned()).into());
            }
        }
        Ok(play)
    }

    /// `written` is the deck that a scenario gives the seat.
    fn seated(
        &self,
        spec: &WorldSpec,
        setup: &MatchSetup,
        seat: usize,
        written: Option<&String>,
    ) -> Result<Seated, Error> {
        let mut seated = Seated::default();
        seated.deck = match (&spec.decks, written.cloned().or_else(|| self.deck_of(setup, seat))) {
            (Some(decks), deck) => Some(deck.unwrap_or_else(|| decks.default.clone())),
            (None, Some(deck)) if !spec.is_real_time() => {
                let world = &spec.name;
                return Err(Error::Unknown(format!(
                    "`{world}` is played without decks, so not with `{deck}`"
                )));
            }
            (None, _) => None,
        };
        // The rules of a turn-based game must not depend on who plays, or its moves could not be gone through again.
        if spec.is_real_time() {
            seated.tree = self.tree_of(setup.player(seat)).map(|tree| tree_name(&tree));
            seated.is_person = *setup.player(seat) == PlayerSpec::Human;
        }
        Ok(seated)
    }

    /// Gives a scenario's world: the one that it or its tree names. With neither, a `position` is of the default world.
    /// Otherwise it is the project's own, unless that would be played for a scenario that only has mocks.
    pub(crate) fn world_of_scenario(&self, scenario: &Scenario) -> String {
        let named = scenario.world.clone().or_else(|| self.world_of(&scenario.player()));
        let world = named.or_else(|| match scenario.state_field() {
            Some("state") if let Some(own) = self.own_world() => Some(own),
            Some(_) => Some(self.worlds().default_world().name.clone()),
            None => self
                .own_world()
                .filter(|own| scenario.deals_in_calls() || !self.worlds().contains(own)),
        });
        let world = world.unwrap_or_default();
        if scenario.alone && self.worlds().contains(&world) { world + ALONE } else { world }
    }

    /// Gives the match that plays a scenario. Its tree has the seat that moves first, and `greedy` has the others. In real
    /// time its tree has the first seat.
    pub(crate) fn setup_of(
        &self,
        scenario: &Scenario,
        file: &File<'_>,
    ) -> Result<MatchSetup, Error> {
        let mut setup = MatchSetup::new([scenario.player(), PlayerSpec::Greedy], scenario.seed);
        setup.world = self.world_of_scenario(scenario);
        setup.scenario = Some(file.path.to_owned());
        let is_here = self.worlds().contains(&setup.world);
        let spec = is_here.then(|| self.worlds().playable(&setup.world)).transpose()?;
        scenario.check_fields(spec, file)?;
        let Some(spec) = spec else { return Ok(setup) };
        let mut players = vec![scenario.player()];
        players.extend(scenario.others(file)?);
        let seats = scenario.seats.map_or(spec.seats.usual.max(players.len()), usize::from);
        spec.seats
            .check(&spec.name, seats)
            .map_err(|error| file.error_at("seats", error.to_string()))?;
        for seat in players.len()..seats {
            players.push(if spec.steerable.contains(&seat) {
                PlayerSpec::Human
            } else {
                PlayerSpec::Greedy
            });
        }
        setup.set_players(players);
        setup.watched = scenario.agent;
        let play =
            self.start_game(&setup, &[], Some((scenario, file)), true).map_err(
                |error| match error {
                    Error::Unknown(why) => file.error_at("options", why).into(),
                    other => other,
                },
            )?;
        Ok(setup.rotated(play.to_move().unwrap_or(0)))
    }

    /// Gives each seat's usual tree, where it has one: the one that its actors run when nobody brings another, or else one
    /// that is named after its role.
    ///
    /// # Errors
    /// Fails if the game cannot be set up.
    pub fn usual_trees(&self, setup: &MatchSetup) -> Result<Vec<Option<String>>, Error> {
        let mut unmanned = setup.clone();
        unmanned.set_players(vec![PlayerSpec::Greedy; setup.seats()]);
        let play = self.start_game(&unmanned, &[], None, false)?;
        let actors = play.simulation().map(|simulation| simulation.actors()).unwrap_or_default();
        let seats = &self.worlds().spec(&setup.world)?.seats;
        let tree_of = |seat| {
            let mut own = actors.iter().filter(|actor| actor.seat == Some(seat));
            let named_after_it = |tree: &&str| {
                seats.named_by(tree) == Some(seat)
                    && self.world_named_by(tree) == Some(&setup.world)
            };
            let of_actors = own.find_map(|actor| actor.tree.as_deref().map(tree_name));
            of_actors.or_else(|| self.tree_names().find(named_after_it).map(str::to_owned))
        };
        Ok((0..setup.seats()).map(tree_of).collect())
    }

    /// Starts a game with each of a world's decks, and gives what is wrong with them.
    pub(crate) fn try_decks(&self, spec: &WorldSpec) -> Vec<Error> {
        let mut setup = MatchSetup::of(&spec.name, vec![PlayerSpec::Greedy; spec.seats.usual], 1);
        let try_deck = |deck| {
            *setup.deck_mut(0) = Some(deck);
            self.start_game(&setup, &[], None, false).err()
        };
        self.decks_in(&spec.name).into_iter().filter_map(try_deck).collect()
    }
}
