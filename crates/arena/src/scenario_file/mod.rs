//! A scenario's file. The format is in docs/scenarios.md.

mod answers;
mod pattern;

use std::collections::BTreeMap;

pub(crate) use answers::{Answers, Effects};
pub(crate) use pattern::{Key, Pattern, is_close};

use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer};
use tickwright_runtime::{Diagnostic, FileKind, Sources, Status, Value, tree_name};
use tickwright_world::data::{File, Format, Listed, Plain};
use tickwright_world::{Error, WorldSpec};

use crate::PlayerSpec;

/// Where a project keeps its scenarios.
pub const FOLDER: &str = tickwright_world::data::SCENARIOS;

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
    /// The world, for a tree that names none.
    #[serde(default)]
    pub world: Option<String>,
    /// These are three spellings of the state to start from, which the world reads for itself.
    #[serde(default)]
    state: Option<IgnoredAny>,
    #[serde(default)]
    position: Option<IgnoredAny>,
    #[serde(default)]
    rows: Option<IgnoredAny>,
    #[serde(default)]
    options: Listed<Plain>,
    /// This is short for the option `map`.
    #[serde(default)]
    map: Option<String>,
    #[serde(default)]
    pub seats: Option<u8>,
    #[serde(default)]
    pub decks: Vec<String>,
    /// In real time, the actor to watch.
    #[serde(default)]
    pub agent: Option<usize>,
    /// In real time, the players of the seats after the first.
    #[serde(default)]
    others: Vec<String>,
    /// This is short for one tree in `others`.
    #[serde(default)]
    intruder: Option<String>,
    /// The moves so far. The tree sits in the seat that moves next.
    #[serde(default)]
    pub after: String,
    #[serde(default)]
    pub blackboard: Listed<Plain>,
    #[serde(default)]
    pub events: Vec<TimedEvent>,
    #[serde(default)]
    pub changes: Vec<Change>,
    /// What the game says, why it refuses, and what else its leaves do, each by a [`Key`].
    #[serde(default)]
    pub answers: Listed<Plain>,
    #[serde(default)]
    pub refusals: Listed<String>,
    #[serde(default)]
    pub effects: Listed<Effects>,
    /// The agent as a saved game has it, in JSON.
    #[serde(default)]
    pub saved: Option<String>,
    /// Whether its world is not played, even if it is here.
    #[serde(default)]
    pub alone: bool,
    #[serde(default)]
    pub mocks: Listed<Vec<Mocked>>,
    #[serde(default = "one")]
    pub seed: u64,
    #[serde(default)]
    pub within: Span,
    /// How long to play, where there are no moves to end on.
    #[serde(default)]
    pub ticks: Option<u16>,
    /// The first tick that its expectations are of.
    #[serde(default)]
    pub from_tick: u16,
    #[serde(default)]
    pub must_call: Vec<String>,
    #[serde(default)]
    pub must_not_call: Vec<String>,
    #[serde(default)]
    pub must_set: Listed<Plain>,
    /// Every scenario fails on a fault. This is for one that expects nothing more.
    #[serde(default)]
    pub must_not_fault: bool,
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

/// An event that a scenario sends to its tree.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct TimedEvent {
    /// The tick that sees it, counted from 1. A 0 means the first too.
    #[serde(default)]
    pub tick: u16,
    pub name: String,
    #[serde(default)]
    payload: Option<Plain>,
}

impl TimedEvent {
    pub fn payload(&self) -> Value {
        self.payload.as_ref().map_or(Value::Nil, |payload| payload.0.clone())
    }
}

/// What the game does to a scenario's tree before a tick, in the order of these fields.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Change {
    pub tick: u16,
    /// The length of this tick and those after it.
    pub seconds: Option<f64>,
    pub set: Listed<Plain>,
    /// The tasks that end well and badly, each with its result or the reason.
    pub complete: Listed<Plain>,
    pub fail: Listed<String>,
    pub halt: bool,
    pub end_turn: bool,
    pub reset: bool,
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

/// Gives the paths of a project's scenarios, in order.
pub fn paths(sources: &Sources) -> impl Iterator<Item = &str> {
    sources.files(FileKind::Data).map(|(path, _)| path).filter(|path| path.starts_with(FOLDER))
}

impl Scenario {
    pub fn read<'a>(sources: &'a Sources, path: &'a str) -> Result<(Self, File<'a>), Error> {
        let file = File::at(sources, path)
            .ok_or_else(|| Error::unknown("scenario", path, paths(sources).collect::<Vec<_>>()))?;
        Ok((file.parse()?, file))
    }

    pub fn player(&self) -> PlayerSpec {
        let npc = self.tree.parse().ok().filter(|player| matches!(player, PlayerSpec::Npc(_)));
        npc.unwrap_or_else(|| PlayerSpec::Tree(tree_name(&self.tree)))
    }

    pub fn others(&self, file: &File<'_>) -> Result<Vec<PlayerSpec>, Diagnostic> {
        let parse = |name: &String| {
            name.parse().map_err(|error: Error| file.error(name, error.to_string()))
        };
        self.intruder.iter().chain(&self.others).map(parse).collect()
    }

    pub fn options(&self) -> BTreeMap<String, String> {
        let written =
            |value: &Value| value.as_text().map_or_else(|| value.to_string(), str::to_owned);
        let options = self.options.0.iter().map(|(name, value)| (name.clone(), written(&value.0)));
        options.chain(self.map.clone().map(|map| ("map".to_owned(), map))).collect()
    }

    /// Whether it speaks of what its tree asks of the game and tells it.
    pub fn deals_in_calls(&self) -> bool {
        let counts = [
            self.answers.0.len(),
            self.refusals.0.len(),
            self.effects.0.len(),
            self.must_call.len(),
            self.must_not_call.len(),
        ];
        counts.iter().any(|&count| count > 0) || self.saved.is_some()
    }

    /// Gives the field under which it gives a state, if it does.
    pub fn state_field(&self) -> Option<&'static str> {
        let fields = [("state", self.state), ("position", self.position), ("rows", self.rows)];
        fields.into_iter().find_map(|(name, given)| given.map(|_| name))
    }

    /// Checks that its world has a use for each of its fields. `spec` is `None` for a world that is not here.
    pub fn check_fields(
        &self,
        spec: Option<&WorldSpec>,
        file: &File<'_>,
    ) -> Result<(), Diagnostic> {
        let for_real_time = [
            ("agent", self.agent.is_some()),
            ("intruder", self.intruder.is_some()),
            ("others", !self.others.is_empty()),
        ];
        if let Some((field, _)) = for_real_time.into_iter().find(|(_, is_given)| *is_given)
            && !spec.is_some_and(WorldSpec::is_real_time)
        {
            return Err(
                file.error_at(field, format!("`{field}` is for worlds that run in real time"))
            );
        }
        match (self.state_field(), spec) {
            (Some(field), None) => {
                let why = "this tree's world is not built in, so it has no position and no moves";
                Err(file.error_at(field, why.to_owned()))
            }
            (Some(field), Some(WorldSpec { name, state_field: None, .. })) => {
                let why = format!(
                    "`{name}` takes no `{field}`; give the moves so far as `after`, or give the world `scenario_state`"
                );
                Err(file.error_at(field, why))
            }
            _ => Ok(()),
        }
    }
}
