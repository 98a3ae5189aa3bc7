//! A scenario's file, and the game that it sets up. The format is in docs/debugging.md.

use std::borrow::Cow;

use serde::{Deserialize, Deserializer};
use tickwright_runtime::{FileKind, Sources, Status, tree_name};

use crate::arena::Venue;
use crate::data::{File, Format, Listed, Plain};
use crate::error::failure;
use crate::markets::Scene;
use crate::world::World;
use crate::world::blank::Blank;
use crate::{Arena, Error, MatchSetup, PlayerSpec, WORLDS, WorldInfo, yard};

/// Where a project keeps its scenarios.
pub const FOLDER: &str = "data/scenarios/";

/// How much of the game a scenario plays.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub(crate) enum Span {
    Move,
    #[default]
    Turn,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Scenario {
    #[serde(rename = "format")]
    _format: Format,
    pub tree: String,
    /// For a tree that names none.
    #[serde(default)]
    pub world: Option<String>,
    #[serde(default)]
    pub position: Option<Scene>,
    /// These four are for the yard: a map, rows to use in place of its own, the agent to watch, and the intruder's tree.
    #[serde(default)]
    map: Option<String>,
    #[serde(default)]
    rows: Vec<String>,
    #[serde(default)]
    agent: Option<usize>,
    #[serde(default)]
    intruder: Option<String>,
    /// The moves so far. The tree sits in the seat that moves next.
    #[serde(default)]
    pub after: String,
    #[serde(default)]
    pub blackboard: Listed<Plain>,
    #[serde(default)]
    pub mocks: Listed<Vec<Mocked>>,
    #[serde(default = "one")]
    pub seed: u64,
    #[serde(default)]
    pub within: Span,
    /// For a tree of a world that is not built in, which has no moves to end on.
    #[serde(default)]
    pub ticks: Option<u16>,
    #[serde(default)]
    pub must_play: Vec<String>,
    #[serde(default)]
    pub must_not_play: Vec<String>,
    #[serde(default)]
    pub must_run: Vec<String>,
    #[serde(default)]
    pub must_not_run: Vec<String>,
    #[serde(default)]
    pub must_win: bool,
}

fn one() -> u64 {
    1
}

/// A status, in quotes as in a mock file.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mocked(pub Status);

impl<'de> Deserialize<'de> for Mocked {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Status::deserialize(serde::de::value::StringDeserializer::new(String::deserialize(
            deserializer,
        )?))
        .map(Self)
    }
}

/// The paths of a project's scenarios, in order.
pub fn paths(sources: &Sources) -> impl Iterator<Item = &str> {
    sources.files(FileKind::Data).map(|(path, _)| path).filter(|path| path.starts_with(FOLDER))
}

impl Scenario {
    pub fn read<'a>(sources: &'a Sources, path: &'a str) -> Result<(Self, File<'a>), Error> {
        let file = File::at(sources, path)
            .ok_or_else(|| Error::unknown("scenario", path, paths(sources).collect::<Vec<_>>()))?;
        Ok((file.parse().map_err(failure)?, file))
    }

    fn player(&self) -> PlayerSpec {
        let npc = self.tree.parse().ok().filter(|player| matches!(player, PlayerSpec::Npc(_)));
        npc.unwrap_or_else(|| PlayerSpec::Tree(tree_name(&self.tree)))
    }

    /// What plays it: its tree in the seat that moves first, against `greedy`.
    pub fn setup(&self, arena: &Arena, file: &File<'_>) -> Result<MatchSetup, Error> {
        let mut setup = MatchSetup::new([self.player(), PlayerSpec::Greedy], self.seed);
        (setup.world, setup.scenario) = (self.world(arena), Some(file.path.to_owned()));
        if setup.is_real_time() {
            (setup.players[1], setup.watched) =
                (self.intruder.clone().map_or(PlayerSpec::Human, PlayerSpec::Tree), self.agent);
        }
        Ok(if self.stage(arena, file)?.to_move() == Some(1) { setup.swapped() } else { setup })
    }

    /// The game that it starts with.
    pub fn stage(&self, arena: &Arena, file: &File<'_>) -> Result<Box<dyn World>, Error> {
        if self.world(arena) == yard::NAME {
            return yard::stage(arena.data(), self.map.as_deref(), &self.rows, file)
                .map_err(failure);
        } else if self.map.is_some()
            || !self.rows.is_empty()
            || self.agent.is_some()
            || self.intruder.is_some()
        {
            return Err(failure(file.error_at(
                "tree",
                "`map`, `rows`, `agent` and `intruder` are for the yard".to_owned(),
            )));
        }
        let mut world = match WorldInfo::of(&self.world(arena)) {
            None => Box::new(Blank),
            Some(world) => arena.dealer(world)?.stage(self.position.as_ref(), self.seed).map_err(
                |(text, why)| {
                    failure(if text.is_empty() {
                        file.error_at("position", why)
                    } else {
                        file.error(&text, why)
                    })
                },
            )?,
        };
        world.lead_in(&self.after).map_err(|why| failure(file.error_at("after", why)))?;
        if world.to_move().is_none() && !self.after.is_empty() {
            return Err(failure(file.error_at("after", "these moves end the game".to_owned())));
        }
        Ok(world)
    }

    /// The world that its tree names. One that names none is in Fantasy Markets if it is given a position.
    pub fn world(&self, arena: &Arena) -> String {
        let unnamed = if self.position.is_some() { WORLDS[0] } else { "" };
        self.world
            .clone()
            .or_else(|| arena.world_of(&self.player()))
            .unwrap_or_else(|| unnamed.to_owned())
    }
}

impl Arena {
    /// With a scenario's mocks, if there is one. Only a scenario can be in a world that is not built in.
    pub(crate) fn staged(
        &self,
        world: &str,
        scenario: Option<&Scenario>,
    ) -> Result<Cow<'_, Venue>, Error> {
        let Some(scenario) =
            scenario.filter(|scenario| !scenario.mocks.0.is_empty() || !WORLDS.contains(&world))
        else {
            return self.venue(world).map(Cow::Borrowed);
        };
        let mut options = self.options.clone();
        let mocks = scenario.mocks.0.iter();
        options.mocks.extend(mocks.map(|(name, statuses)| {
            (name.clone(), statuses.iter().map(|mocked| mocked.0).collect())
        }));
        Ok(Cow::Owned(self.open(world, &options)))
    }
}
